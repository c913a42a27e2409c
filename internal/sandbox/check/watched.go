package check

import (
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
)

// watching is the part of promise 4 that is about boots that cannot be held: they are judged in service, and status says so.
type watching struct {
	*replay
	report reporter
	// unjudged holds the launches that were not held, until they are probed or gone.
	unjudged []dated[*instance]
	// unheld is when each group last let a launch in unjudged.
	unheld map[*group]time.Time
	// hooked holds the groups on which the gate's hook has been put.
	hooked map[*group]bool
}

func newWatching(r *replay, report reporter) *watching {
	return &watching{replay: r, report: report, unheld: map[*group]time.Time{}, hooked: map[*group]bool{}}
}

// letIn notes a launch that needed a verdict, and that has none only because its group may be watched.
func (w *watching) letIn(i *instance) {
	if i != nil {
		w.unjudged, w.unheld[i.group] = append(w.unjudged, dated[*instance]{w.now, i}), w.now
	}
}

func (w *watching) take(fact any) {
	switch fact := fact.(type) {
	case compute.InstanceInService:
		g := w.groups[fact.Group]
		if i := g.instances[fact.Instance]; i != nil && i.held.IsZero() && w.knownWatched(g, i.launched) {
			w.unjudged = append(w.unjudged, dated[*instance]{w.now, i})
		}
	case compute.HookPut:
		// What was let in before a hook went on says nothing of whether launches are held now.
		if g := w.groups[fact.Group]; isGate(fact.Hook) && !w.hooked[g] {
			delete(w.unheld, g)
			w.hooked[g] = true
		}
	case compute.HookDeleted:
		if isGate(fact.Hook) {
			delete(w.hooked, w.groups[fact.Group])
		}
	case compute.InstanceTerminated:
		w.demandProbes()
		if g := w.groups[fact.Group]; fact.Was == compute.InService && w.endedByRollout(g, fact) {
			w.replaced(g, fact)
		}
	}
}

func (r *replay) neverHolds(g *group, then time.Time) bool {
	return !r.anyGate(g, then, func(gate policy.Gate) bool { return gate.Hold != policy.HoldNever })
}

// knownWatched reports whether amiroll knew the group to be watched by then: by its policy, or by its own word on scripts that have not changed.
func (r *replay) knownWatched(g *group, then time.Time) bool {
	claimed := g.calledWatched
	return r.neverHolds(g, then) && r.enrolled(g, then) || !claimed.IsZero() && claimed.Before(then) && g.workload.meddled.Before(claimed.Add(-Notice))
}

// judges reports whether, from then on, the group's boots have surely been for amiroll to judge.
func (r *replay) judges(g *group, then time.Time) bool {
	return !r.ungated(g, then) && !r.rulesChanged(g.workload, r.rulesSeen(then)) && !r.waitsOnMissing(g.workload, r.rulesSeen(then)) && len(r.rulesOf(g, r.now)) > 0
}

func (w *watching) demandProbes() {
	w.unjudged = slices.DeleteFunc(w.unjudged, func(entry dated[*instance]) bool {
		i, g := entry.value, entry.value.group
		if i.probed || g.instances[i.id] == nil {
			return true
		}
		due := w.calmFor(Notice, entry.at)
		if due && w.judges(g, i.launched) && !w.anyGate(g, i.launched, func(gate policy.Gate) bool { return gate.Mode != policy.GateProbe || w.cutOff(g, gate, i.launched) }) {
			w.report("%s: %s entered service unheld at %s, and has not been probed", g.Label(), i.id, clock(entry.at))
		}
		return due
	})
}

// endedByRollout reports whether an old instance is ended by amiroll's refresh, or to make room once amiroll has cancelled that.
func (w *watching) endedByRollout(g *group, fact compute.InstanceTerminated) bool {
	ro := g.workload.rollout
	if ro == nil || ro.returning || ro.to[fact.Image] {
		return false
	}
	if refresh := g.refresh; fact.Why == compute.Refreshing {
		return refresh != nil && ours(refresh.By) && refresh.Update == "" && !ro.undoing && refresh.Preferences.MinHealthy >= 100
	}
	return fact.Why == compute.ScaleIn && w.now.Sub(ro.halted) < Notice && g.resized.Before(ro.began) && !g.workload.had(ro.began, w.now, nil, takenOver)
}

// replaced looks for new instances whose boots have not ended well, and that the group now counts on in an old one's place.
func (w *watching) replaced(g *group, fact compute.InstanceTerminated) {
	ro := g.workload.rollout
	if g.lost.After(w.rulesSeen(ro.began)) || !w.judges(g, ro.began) || !w.mayWatch(g, ro.began) {
		return
	}
	var unproved []string
	for _, i := range g.instances {
		outcome := w.account.Compute.Instance(i.id).Outcome
		booted := outcome.Ending == compute.EndedWell && !outcome.Ended.After(w.now)
		// The warm-up alone must cover a usual boot. For one that fails or hangs, amiroll must be able to act.
		blamed := fact.Why == compute.Refreshing && w.now.Sub(i.launched) < shortestProbation || w.calmFor(w.now.Sub(i.launched), time.Time{})
		if i.serving && ours(i.cause.By) && i.cause.Refresh != "" && i.cause.Update == "" && i.launched.After(ro.began) && !booted && blamed && i.id != fact.Instance {
			unproved = append(unproved, i.id)
		}
	}
	if len(unproved) > 0 && fact.InService-len(unproved) < fact.Desired {
		w.report("%s: amiroll's refresh ends %s for %s, whose boot has not ended well", g.Label(), fact.Instance, slices.Min(unproved))
	}
}

// checkClaims holds what status says of each group to the account, both ways.
func (w *watching) checkClaims(told *status) {
	for _, said := range told.Workloads {
		for _, claim := range said.Groups {
			g := w.groups[claim.Name]
			switch {
			case g == nil || g.deleted:
			case !claim.Watched:
				g.calledWatched = time.Time{}
				if w.mustSayWatched(g) {
					w.report("%s: its launches are not held, and status does not say so", g.Label())
				}
			case claim.Reason == "":
				w.report("%s: status calls it watched, and gives no reason", g.Label())
			case !w.mayWatch(g, w.now):
				w.report("%s: status calls it watched, though nothing keeps a hook from holding its launches", g.Label())
			case g.calledWatched.IsZero():
				g.calledWatched = w.now
			}
		}
	}
}

func (w *watching) mustSayWatched(g *group) bool {
	if !w.calmFor(Notice, g.created) || !w.judges(g, w.noticed()) {
		return false
	}
	// A hook is tried again after days, when the scripts change, and where a failure proves not to be its doing.
	since, live := w.unheld[g], w.account.Compute.Group(g.Group)
	unchanged := (g.hook == nil || isAttached(*g.hook)) && w.now.Sub(since) < 24*time.Hour && g.workload.meddled.Before(w.rulesSeen(since)) && live != nil && live.BootNeeds().Has(hookless)
	return w.neverHolds(g, w.now) || unchanged && w.calmFor(Notice, since) && !g.workload.had(since, w.now, g.workload.run, badBoot)
}
