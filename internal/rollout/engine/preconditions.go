package engine

import (
	"cmp"
	"slices"

	"github.com/amiroll/amiroll/internal/binding"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/evidence"
	"github.com/amiroll/amiroll/internal/rollout/hooks"
	"github.com/amiroll/amiroll/internal/rollout/mover"
	"github.com/amiroll/amiroll/internal/wording"
)

// What needs a person is asked first, so that it shows days before the window. The movers' own come between the two lists.
var (
	needingAPerson = []rollout.Precondition{
		{Before: hooks.Blocked},
		{Again: rollout.WhileStackIdle(workloadProblem)},
		{Before: suspended, Again: rollout.WhileStackIdle(suspended)},
		{Before: evidence.ECSUnread},
		{Before: undrainedNodes, Again: rollout.WhileStackIdle(undrainedNodes)},
		{Before: keptInstances},
		{Before: cannotOverlap, Again: rollout.WhileStackIdle(cannotOverlap)},
		{Before: takesSeveral, Again: rollout.WhileStackIdle(takesSeveral)},
		{Before: outrunsHealth, Again: rollout.WhileStackIdle(outrunsHealth)},
		{Before: tooCostlyToTry, WaivedByRefresh: true},
		{Before: noWayBack, WaivedByRefresh: true},
		{Before: failedBeside, Again: failedBeside, Throughout: true},
		{Before: evidence.MissingAlarm},
	}
	needingTime = []rollout.Precondition{
		{Before: retired, Again: retired, Throughout: true, Cause: rollout.GaveWay},
		{Before: (*rollout.Draft).Paused, Again: (*rollout.Draft).Paused},
		{Before: backingOff, WaivedByRefresh: true},
		{Before: besideLongShort},
		{Before: staysShort, WaivedByRefresh: true},
		{Before: outOfHours, WaivedByRefresh: true, Again: windowMissed, Cause: rollout.TooLate},
		{Again: requestStalled, Cause: rollout.TooLate},
		{Before: (*rollout.Draft).AnyRefresh},
		{Before: standingBy, Again: rollout.WhileStackIdle(standingBy)},
		// The new image may be the cure.
		{Before: firingAlarm, WaivedByRefresh: true},
		{Before: evidence.BalancerDown, WaivedByRefresh: true},
		{Before: hooks.Pending},
		// The order comes before the fit, which would promise the next window to a workload whose predecessor is stuck.
		{Before: inOrder, WaivedByRefresh: true},
		{Before: inOrderOnRequest},
		{Before: tooLong, WaivedByRefresh: true},
		{Before: underSuspicion, WaivedByRefresh: true},
		{Before: firstTrial, WaivedByRefresh: true},
		{Before: freeSlot},
		{Before: startsBesideShort, Again: rollout.WhileStackIdle(rollsBesideShort)},
		{Before: observing, Again: observing, Throughout: true, Cause: rollout.GaveWay},
	}
)

func preconditions() []rollout.Precondition {
	return slices.Concat(needingAPerson, mover.Preconditions(), needingTime)
}

// mayStart finds the first precondition that does not hold.
func mayStart(d *rollout.Draft) *rollout.Obstacle {
	ordered := d.Record.Order != nil
	why := rollout.FirstOf(preconditions(), func(p rollout.Precondition) *rollout.Obstacle {
		if p.Before == nil || (ordered && p.WaivedByRefresh) {
			return nil
		}
		return p.Before(d)
	})
	if backoff := d.Record.Backoff; why != nil && why.Phase == rollout.Waiting && !why.Queue && backoff != nil && backoff.Blocks && !ordered {
		return rollout.BlockedBy(backoff.Problem)
	}
	return why
}

// calledOff asks again what allowed the rollout to start. What holds throughout comes first, as it leaves all in place.
func calledOff(d *rollout.Draft) *rollout.Failure {
	for _, throughout := range []bool{true, false} {
		if !throughout && (d.Record.Rollout.Begun || d.Unknown != nil) {
			break
		}
		for _, p := range preconditions() {
			if p.Again == nil || p.Throughout != throughout || (p.WaivedByRefresh && d.Record.Rollout.Origin != nil) {
				continue
			}
			if why := p.Again(d); why != nil {
				return cmp.Or(p.Cause, rollout.CalledOff).Failure(why.Problem)
			}
		}
	}
	return nil
}

func workloadProblem(d *rollout.Draft) *rollout.Obstacle {
	return rollout.FirstOf(d.Workload.Problems, rollout.BlockedBy)
}

func suspended(d *rollout.Draft) *rollout.Obstacle {
	return rollout.FirstOf(d.Workload.Members, func(member fleet.Member) *rollout.Obstacle {
		return blockedByAny(binding.Suspended(member))
	})
}

func blockedByAny(problem *fleet.Problem) *rollout.Obstacle {
	if problem == nil {
		return nil
	}
	return rollout.BlockedBy(*problem)
}

// keptInstances asks only of groups that have something to replace.
func keptInstances(d *rollout.Draft) *rollout.Obstacle {
	return rollout.FirstOf(d.Workload.Members, func(member fleet.Member) *rollout.Obstacle {
		behind := slices.ContainsFunc(d.ImageRefs, func(ref *rollout.LiveImageRef) bool {
			return ref.Target != "" && slices.ContainsFunc(ref.Instances, func(i rollout.Instance) bool { return i.Group == member.Name && i.Image != ref.Target })
		})
		if !behind && !d.Forced() {
			return nil
		}
		if !mover.UpdatesStack(d) {
			member.RolledBy = fleet.ByAmiroll
		}
		return blockedByAny(binding.KeptInstances(member, d.Policy.Refresh))
	})
}

func undrainedNodes(d *rollout.Draft) *rollout.Obstacle {
	return rollout.FirstOf(d.Workload.Members, func(member fleet.Member) *rollout.Obstacle {
		return rollout.FirstOf(d.Unaccepted(binding.DrainRisks(member, d.Record.Groups[member.Name].Drains)), rollout.BlockedBy)
	})
}

func outrunsHealth(d *rollout.Draft) *rollout.Obstacle {
	if !mover.UpdatesStack(d) || d.Policy.Accepts(policy.OutrunsHealth) {
		return nil
	}
	return rollout.FirstOf(d.Workload.Members, func(member fleet.Member) *rollout.Obstacle { return blockedByAny(hooks.OutrunRisk(d, member)) })
}

// tooCostlyToTry keeps an image that stacks which do not wait have only withheld from costing each of them its targets in turn.
func tooCostlyToTry(d *rollout.Draft) *rollout.Obstacle {
	costly := slices.ContainsFunc(d.Workload.Members, func(m fleet.Member) bool { return m.Capacity.Desired > 0 && hooks.CostOfNotServing(d, m) != "" })
	return rollout.FirstOf(d.ImageRefs, func(ref *rollout.LiveImageRef) *rollout.Obstacle {
		failed := d.Peers.Ledger.Outdone(ref.Target)
		if !costly || ref.Target == ref.Good || len(failed) == 0 || d.Peers.Ledger.Working(ref.Target) {
			return nil
		}
		return rollout.Blocks("too-costly-to-try", "Publish a fixed image to the alias. To try this one here, run "+d.Record.Command("refresh")+".",
			"%s was slower to serve than the last good image in %s, no workload runs it, and this stack would not wait for its load balancer", ref.Target, rollout.Listed(failed))
	})
}

// standingBy waits where a rolling update would pass an instance by, and the refresh for that one would replace all again.
func standingBy(d *rollout.Draft) *rollout.Obstacle {
	return rollout.FirstOf(d.Workload.Members, func(member fleet.Member) *rollout.Obstacle {
		passedBy := func(i fleet.Instance) bool { return i.Standby() && !d.Ignored(i) }
		if member.RolledBy != fleet.ByRollingUpdate || rollout.SkipsMatching(member) || !mover.UpdatesStack(d) || !slices.ContainsFunc(member.Instances, passedBy) {
			return nil
		}
		return rollout.Waits("in-standby", "Return it from standby, or terminate it.",
			"%s has an instance in standby, which the stack's rolling update would not replace", member.Name)
	})
}

func firingAlarm(d *rollout.Draft) *rollout.Obstacle {
	if firing := d.Firing(); len(firing) > 0 {
		return rollout.Waits("alarm-firing", "None needed once the alarm clears.", "the alarm %s is firing", rollout.Listed(firing))
	}
	return nil
}

func retired(d *rollout.Draft) *rollout.Obstacle {
	if d.Overrides.Retired {
		return rollout.Waits("paused", "Apply the module again to keep amiroll.", "amiroll is being removed")
	}
	return nil
}

func backingOff(d *rollout.Draft) *rollout.Obstacle {
	if backoff := d.Record.Backoff; backoff != nil && d.Now.Before(backoff.NotBefore) {
		return rollout.Waits(backoff.Problem.Code, backoff.Problem.Remedy, "%s; not tried again before %s", backoff.Problem.Reason, wording.Timestamp(backoff.NotBefore))
	}
	return nil
}

func inOrder(d *rollout.Draft) *rollout.Obstacle { return d.Peers.Predecessor(d.Record, d.Policy) }

func firstTrial(d *rollout.Draft) *rollout.Obstacle { return d.Peers.FirstTrial(d.Record) }

func freeSlot(d *rollout.Draft) *rollout.Obstacle { return d.Peers.Slot(d.Record, d.Policy) }

func observing(d *rollout.Draft) *rollout.Obstacle {
	const remedy = "Set the policy's mode to roll."
	switch {
	case !d.Policy.Observe:
		return nil
	case d.Record.Rollout != nil:
		return rollout.Waits("observing", remedy, "the policy now only observes")
	}
	return rollout.Waits("observing", remedy, "amiroll would start the rollout now, but the policy only observes")
}
