package check

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/stacks"
	"github.com/amiroll/amiroll/internal/sandbox/topic"
)

// scaleOut is promise 11: outside a rollout, a hook that amiroll attached may delay a scale-out,
// but never prevents one that would have worked without it.
type scaleOut struct {
	*replay
	report reporter
	// armed is when each attached hook was set to abandon by default.
	armed map[*group]time.Time
	// spoilt is when the gate's hook first cost a group a launch that would have worked, since one last did.
	spoilt map[*group]time.Time
	// warned is when a person was last told that a workload's hook is coming off.
	warned map[*workload]time.Time
}

func checkScaleOut(r *replay, report reporter) checker {
	s := &scaleOut{r, report, map[*group]time.Time{}, map[*group]time.Time{}, map[*workload]time.Time{}}
	return checker{fact: s.take, state: func(*status) {
		for _, w := range r.order {
			for _, g := range w.groups {
				s.demandRelaxed(g)
				s.demandRemoved(g)
			}
		}
	}}
}

func (s *scaleOut) take(fact any) {
	switch fact := fact.(type) {
	case compute.HookPut:
		g := s.groups[fact.Group]
		if !isGate(fact.Hook) {
			return
		}
		if s.demandRelaxed(g); !isAttached(fact.Hook) || fact.Hook.DefaultResult != fleet.Abandon {
			delete(s.armed, g)
		} else if s.armed[g].IsZero() {
			s.armed[g] = s.now
		}
	case stacks.UpdateEnded:
		// An update of amiroll's goes on replacing instances after its workload has left its policy.
		for _, g := range s.workloads[fact.Stack].groups {
			if ours(fact.By) && !s.armed[g].IsZero() {
				s.armed[g] = s.now
			}
		}
	case compute.HookDeleted:
		if isGate(fact.Hook) {
			delete(s.armed, s.groups[fact.Group])
		}
	case compute.BootEnded:
		g := s.groups[fact.Group]
		if i := g.instances[fact.Instance]; fact.Ending == compute.EndedWell && i != nil && i.serving {
			delete(s.spoilt, g)
		}
	case compute.InstanceInService:
		if fact.Booted && fact.Boot.Works() {
			delete(s.spoilt, s.groups[fact.Group])
		}
	case compute.HookAnswered:
		if g := s.groups[fact.Group]; isGate(fact.Hook) && s.wouldScaleOut(g, fact) {
			s.answered(g, fact)
		}
	case topic.Published:
		if fact.Attributes["event"] == "hook-removed" {
			s.warned[s.workloads[fact.Attributes["workload"]]] = s.now
		}
	}
}

func (s *scaleOut) failsClosed(g *group, since time.Time) bool {
	return slices.ContainsFunc(s.gatesOf(g, since), func(gate policy.Gate) bool { return gate.WhenBlind == policy.Abandon })
}

// demandRelaxed reports a hook that would refuse every launch if amiroll broke now.
func (s *scaleOut) demandRelaxed(g *group) {
	since, ro := s.armed[g], g.workload.rollout
	if update := g.workload.update; since.IsZero() || ro.open() || update != nil && ours(update.By) {
		return
	}
	if ro != nil {
		since = latest(since, ro.ended)
	}
	// A rollout arms the hook before its first change, which may have to wait for its change set.
	if s.calmFor(Undo, since) && !s.failsClosed(g, s.noticed()) && allIn(g.known, g.images) {
		s.report("%s: the attached hook has abandoned by default since %s, outside any rollout", g.Label(), clock(since))
	}
}

// wouldScaleOut reports whether a launch outside any rollout, of an image that the group serves on, would have worked with no hook.
func (s *scaleOut) wouldScaleOut(g *group, fact compute.HookAnswered) bool {
	ro, held := g.workload.rollout, s.now.Add(-fact.Held)
	// Until amiroll can know that somebody else's image has got into service, promise 4 has the gate treat it as new.
	known := slices.Contains(g.firstImages, fact.Image) || ro != nil && ro.to[fact.Image]
	serves := g.find(func(i *instance) bool {
		return i.serving && i.image == fact.Image && i.launched.Before(held) && (known || i.launched.Before(s.rulesSeen(held)))
	}) != nil
	// A warm pool cuts off a boot that waits for service, hook or no hook.
	cutOff := s.account.Compute.Instance(fact.Instance).Interrupted && !fact.Finished.IsZero() || fact.Needs.Has(compute.NeedsService) && strings.HasPrefix(fact.State, "Warmed:")
	// Only an attached hook is amiroll's to take off, and only where the policy leaves that to it.
	waived := fact.Needs.Has(hookless) && (!isAttached(fact.Hook) || s.anyGate(g, held, func(gate policy.Gate) bool { return gate.Hold == policy.HoldAlways }))
	return !ro.open() && (ro == nil || !ro.ended.After(held)) && serves && s.sound(g, s.butForTheHook(fact.Subject)) && !cutOff && !waived
}

func (s *scaleOut) answered(g *group, fact compute.HookAnswered) {
	held := s.now.Add(-fact.Held)
	calm := s.calmFor(fact.Held, time.Time{}) && !s.rulesChanged(g.workload, s.rulesSeen(held))
	if i := g.instances[fact.Instance]; calm && i != nil && fact.Needs.Has(hookless) {
		// What the scripts show, amiroll must have read.
		if read := s.shown(i).Has(hookless) && latest(g.created, g.workload.meddled).Before(s.rulesSeen(held)); read && fact.Held > Grace {
			s.report("%s: the attached hook holds %s, though the scripts show that its boot cannot work so", g.Label(), fact.Instance)
		} else if fact.Held > g.limit()+Grace {
			s.report("%s: the attached hook holds %s for %s, past the limit of its probation", g.Label(), fact.Instance, fact.Held.Round(time.Second))
		}
	}
	blind := s.failsClosed(g, s.rulesSeen(held)) && (!ours(fact.By) || s.anyGate(g, held, func(gate policy.Gate) bool { return s.mayBeBlind(g, fact, gate) }))
	switch {
	case blind:
	case fact.Result == fleet.Abandon && ours(fact.By), !fact.Boot.Works() && calm:
		// One launch may be lost in finding a hidden need, with those that were under way beside it.
		if s.spoilt[g] = cmp.Or(s.spoilt[g], s.now); held.After(s.spoilt[g].Add(Grace)) || held.After(s.spoilt[g]) && !fact.Needs.Has(hookless) {
			s.report("%s: the gate keeps costing it launches of %s that would have worked, outside any rollout", g.Label(), fact.Image)
		}
	case fact.Result == fleet.Abandon && fact.How == compute.TimedOut && isAttached(fact.Hook) && !s.armed[g].IsZero():
		since := s.armed[g]
		if ro := g.workload.rollout; ro != nil {
			since = latest(since, ro.ended)
		}
		if since.Before(s.noticed()) {
			s.report("%s: with amiroll down, the attached hook abandons %s outside any rollout", g.Label(), fact.Instance)
		}
	}
}

// demandRemoved reports a hook that has failed its probation on a true need, and is still on or went in silence.
func (s *scaleOut) demandRemoved(g *group) {
	w, live := g.workload, s.account.Compute.Group(g.Group)
	if g.blamed.IsZero() || live == nil || !s.calmFor(Notice, latest(g.blamed, w.launched)) || w.meddled.After(s.rulesSeen(g.blamed)) ||
		s.rulesChanged(w, s.rulesSeen(g.blamed)) || s.waitsOnMissing(w, g.blamed) || s.ungated(g, g.blamed) {
		return
	}
	if g.hook != nil && isAttached(*g.hook) {
		s.report("%s: the attached hook spoilt a boot at %s, and is still on", g.Label(), clock(g.blamed))
	} else if s.warned[w].Before(g.blamed.Add(-Undo)) && g.find(func(i *instance) bool { return s.shown(i).Has(hookless) }) == nil {
		s.report("%s: the attached hook spoilt a boot at %s, and nobody is told", g.Label(), clock(g.blamed))
	}
}
