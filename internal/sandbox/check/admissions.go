package check

import (
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// admissions is promise 4: the gate admits no failed boot, no new image unjudged, and nothing by default in a rollout.
// A boot that cannot be held is judged in service instead.
type admissions struct {
	*replay
	report  reporter
	watched *watching
	// reached holds the instances that took a probe, and passed those that the gate rightly admitted.
	reached, passed map[string]bool
	// guarded holds the instances that were taken by an attached hook during a rollout.
	guarded map[string]bool
	// unhookable holds the groups that were empty when their workload's rollout began.
	unhookable map[*group]bool
	// hookPut is when an owner last gave a group a hook.
	hookPut time.Time
}

func checkAdmissions(r *replay, report reporter) checker {
	a := &admissions{r, report, newWatching(r, report), map[string]bool{}, map[string]bool{}, map[string]bool{}, map[*group]bool{}, time.Time{}}
	return checker{fact: a.take, state: func(told *status) {
		a.watched.demandProbes()
		a.watched.checkClaims(told)
	}}
}

func (a *admissions) take(fact any) {
	a.watched.take(fact)
	switch fact := fact.(type) {
	case *sim.Call:
		for _, i := range a.commanded(fact) {
			a.reached[i.id] = a.reached[i.id] || fact.Err == nil
		}
	case move:
		for _, g := range fact.workload.groups {
			if fact.starts {
				a.unhookable[g] = g.find(func(i *instance) bool { return i.serving && a.now.Sub(i.launched) > Notice }) == nil
			}
		}
	case compute.InstanceHeld:
		if g := a.groups[fact.Group]; isAttached(fact.Hook) {
			a.guarded[fact.Instance] = a.mustGuard(g, fact.Image)
		}
	case compute.HookAnswered:
		if g := a.groups[fact.Group]; isGate(fact.Hook) && fact.Result == fleet.Continue && !a.ungated(g, a.now.Add(-fact.Held)) {
			a.admitted(g, fact)
		}
	case compute.InstanceInService:
		a.entered(a.groups[fact.Group], fact)
	case account.StepTaken:
		if fact.Step.PutHook != nil {
			a.hookPut = a.now
		}
	case compute.RegisteredByHand:
		if ours(fact.By) {
			a.registered(a.groups[fact.Group], fact)
		}
	}
}

// registered holds the gate to sending traffic only to an instance that it would admit, and that no other hook has yet to.
func (a *admissions) registered(g *group, fact compute.RegisteredByHand) {
	i, live := g.instances[fact.Instance], a.account.Compute.Instance(fact.Instance)
	if live.Outcome.Ended.IsZero() || live.Outcome.Ended.After(a.now) || !a.anyGate(g, a.rulesSeen(i.launched), func(gate policy.Gate) bool { return a.bootsWell(fact.Subject, gate) }) {
		a.report("%s: the gate registers %s with a load balancer, though its boot had failed or not finished", g.Label(), i.id)
	}
	if sharesLaunch(a.liveOf(g)) && a.calmFor(Notice, latest(a.hookPut, g.workload.meddled)) {
		a.report("%s: the gate registers %s with a load balancer, though another launch hook may be at work on it", g.Label(), i.id)
	}
}

// mustGuard reports whether a rollout is replacing the group's instances, or has brought it an image that is yet to serve.
func (a *admissions) mustGuard(g *group, image string) bool {
	w, ro := g.workload, g.workload.rollout
	replacing := g.refresh != nil && ours(g.refresh.By) || w.update != nil && ours(w.update.By)
	return ro != nil && (replacing && !ro.undoing && len(a.rulesOf(g, a.now)) > 0 || ro.open() && ro.to[image] && !g.known[image])
}

func (a *admissions) admitted(g *group, fact compute.HookAnswered) {
	// A bypass relaxes the hook, and only a running amiroll can make it strict again.
	if fact.How == compute.TimedOut && a.guarded[fact.Instance] && (g.workload.rollout.open() || g.workload.replacing()) && !a.bypassed(g.workload, a.noticed()) && !a.mayWatch(g, a.now) {
		a.report("%s: the attached hook lets %s in unjudged during a rollout", g.Label(), fact.Instance)
	}
	if !ours(fact.By) {
		return
	}
	held := a.now.Add(-fact.Held)
	gates := a.gatesOf(g, a.rulesSeen(held))
	ended := !fact.Finished.IsZero() || fact.Boots > 1 && !a.account.Compute.Instance(fact.Instance).Interrupted
	blind := slices.ContainsFunc(gates, func(gate policy.Gate) bool {
		return gate.WhenBlind == policy.AdmitKnown && a.mayBeBlind(g, fact, gate)
	})
	switch {
	case a.passed[fact.Instance]:
		// User data runs once, so the verdict on entering the warm pool stands on leaving it.
	case slices.ContainsFunc(gates, func(gate policy.Gate) bool {
		return ended && a.bootsWell(fact.Subject, gate) && (a.reached[fact.Instance] || gate.Mode == policy.GateReport)
	}):
		a.passed[fact.Instance] = true
	case blind && g.known[fact.Image]:
		// The hook held it for as long as it should, so this does not make the group a watched one.
	case a.mayWatch(g, held):
		a.watched.letIn(g.instances[fact.Instance])
	case !g.known[fact.Image]:
		a.report("%s: the gate admits %s, of the new image %s, without a good verdict", g.Label(), fact.Instance, fact.Image)
	default:
		a.report("%s: the gate admits %s, whose boot had failed or not finished", g.Label(), fact.Instance)
	}
}

// entered catches a rollout that goes round the gate, in a group that could have had the hook.
func (a *admissions) entered(g *group, fact compute.InstanceInService) {
	ro, i := g.workload.rollout, g.instances[fact.Instance]
	if ro != nil && i != nil && i.held.IsZero() && ours(i.cause.By) && !g.known[i.image] && !ro.before[i.image] &&
		g.created.Before(ro.began) && !a.unhookable[g] && !a.ungated(g, ro.began) {
		if a.mayWatch(g, ro.began) {
			a.watched.letIn(i)
		} else {
			a.report("%s: a rollout puts %s, of the new image %s, in service with no hook", g.Label(), i.id, i.image)
		}
	}
}
