package check

import (
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
)

const (
	// shortestProbation is the least that a launch on probation is held for, and longestUnknown the most where no boot time is known.
	shortestProbation = 5 * time.Minute
	longestUnknown    = 15 * time.Minute
	// hookless are the needs that no boot can have met under a launch hook.
	hookless = compute.NeedsService | compute.NeedsNoHook
)

// probation is what launches have shown of a group's attached hook.
type probation struct {
	// passed is when a held launch first passed, since the hook was put on and the scripts could last have changed.
	passed time.Time
	// lost is when a launch of an image that the group had run last failed it; zero once the hook is put on again.
	lost time.Time
	// blamed is when the gate first answered for such a launch that the hook alone had spoilt.
	blamed time.Time
	// slowest is the longest boot of any instance that the group has had.
	slowest time.Duration
}

// limit is the longest that a launch on probation may be held.
func (p probation) limit() time.Duration { return max(longestUnknown, 2*p.slowest+shortestProbation) }

// mayBeOnProbation reports whether amiroll may not yet know that a launch has passed under the group's hook.
func (r *replay) mayBeOnProbation(g *group, hook compute.Hook, then time.Time) bool {
	return isAttached(hook) && (g.passed.IsZero() || g.passed.After(r.rulesSeen(then))) &&
		r.anyGate(g, then, func(gate policy.Gate) bool { return gate.Hold == policy.HoldAuto })
}

func (r *replay) followProbation(g *group, fact any) {
	switch fact := fact.(type) {
	case compute.HookPut:
		if isAttached(fact.Hook) && fact.Before == nil {
			g.probation = probation{slowest: g.slowest}
		}
	case compute.BootEnded:
		if live := r.account.Compute.Instance(fact.Instance); fact.Ending == compute.EndedWell {
			g.slowest = max(g.slowest, fact.Ended.Sub(live.Created))
		}
	case compute.HookAnswered:
		held := r.now.Add(-fact.Held)
		if !isAttached(fact.Hook) || fact.How == compute.HookRemoved {
			return
		}
		waited := r.anyGate(g, held, func(gate policy.Gate) bool {
			return r.now.Sub(r.account.Compute.Instance(fact.Instance).Created) >= min(shortestProbation, gate.Timeout)-Grace
		})
		// The last good image of a group that was empty has never served there.
		ro := g.workload.rollout
		wayBack := ro.open() && ro.undoing && !ro.to[fact.Image]
		switch finished := !fact.Finished.IsZero() && r.sound(g, fact.Subject) && !r.account.Compute.Instance(fact.Instance).Interrupted; {
		case finished && fact.Result == fleet.Continue && ours(fact.By) && fact.Boots == 1 && g.passed.IsZero() && !r.ungated(g, held):
			g.passed = r.now
		case !finished && (waited || !fact.Finished.IsZero()) && (g.known[fact.Image] || fact.Needs.Has(hookless) || wayBack) && r.mayBeOnProbation(g, fact.Hook, held):
			if g.lost = r.now; g.blamed.IsZero() && ours(fact.By) && g.known[fact.Image] && fact.Needs.Has(hookless) &&
				!r.account.Compute.Instance(fact.Instance).Interrupted && r.sound(g, r.butForTheHook(fact.Subject)) && r.calmFor(fact.Held, time.Time{}) &&
				!r.anyGate(g, held, func(gate policy.Gate) bool { return gate.Hold == policy.HoldAlways }) {
				g.blamed = r.now
			}
			// A refresh that counted on the hook must be stopped.
			r.noteCause(g.workload, unreplaced, "")
		}
	}
}

// shown returns the needs that an instance's scripts show, which amiroll can read too.
func (r *replay) shown(i *instance) compute.Needs {
	return r.account.NeedsShown(r.account.Compute.Group(i.group.Group), r.account.Compute.Instance(i.id).UserData)
}

// mayWatch reports whether the group's launches may have been judged in service, and not held, from then on.
func (r *replay) mayWatch(g *group, then time.Time) bool {
	return r.anyGate(g, then, func(gate policy.Gate) bool {
		return gate.Hold == policy.HoldNever || gate.Hold == policy.HoldAuto && (!g.lost.IsZero() || r.cannotHold(g, then))
	})
}

// cannotHold reports whether the group's boots, or their scripts, have ruled a hook out at some time from then on.
func (r *replay) cannotHold(g *group, then time.Time) bool {
	if live := r.account.Compute.Group(g.Group); live != nil && live.BootNeeds().Has(hookless) {
		g.ruledOut = true
		return true
	}
	if g.ruledOut && g.workload.meddled.After(r.rulesSeen(then)) {
		return true
	}
	return g.find(func(i *instance) bool { return (r.account.Compute.Instance(i.id).Needs | r.shown(i)).Has(hookless) }) != nil
}

// butForTheHook gives an instance as it would have booted had the gate's hook not held it.
func (r *replay) butForTheHook(subject compute.Subject) compute.Subject {
	live := r.account.Compute.Instance(subject.Instance)
	if live.Outcome.Unmet == compute.NeedsNoHook && slices.Equal(live.Outcome.Hooks, []string{fleet.HookName}) {
		subject.Boot = live.Image.Boot
	}
	return subject
}
