package engine

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/demand"
	"github.com/amiroll/amiroll/internal/rollout/mover"
)

var awaitingRead = rollout.Problemf("verifying", rollout.NoRemedyNeeded, "waiting for AWS to show the group and its launch template")

// classifyView decides, once, whether the view can be acted on. No step asks that again.
func classifyView(d *rollout.Draft) {
	var fault, aliasFault *fleet.Fault
	for _, ref := range d.ImageRefs {
		for _, name := range mover.Parameters(ref.AnyUse()) {
			fault = cmp.Or(fault, d.ValueFaults[name])
		}
		// Where the alias points is nothing to a rollback.
		if ro := d.Record.Rollout; ro == nil || ro.Undo == nil || d.Record.Phase == rollout.Failed {
			aliasFault = cmp.Or(aliasFault, d.ValueFaults[ref.Alias], d.HistoryFaults[ref.Alias])
		}
	}
	fault = cmp.Or(fault, aliasFault)
	switch stale := mayBeStale(d, fellApart(d)); {
	case fault != nil && fault.Kind == fleet.Transient:
		d.Unknown = new(fault.Problem())
	case d.PolicyOutage && d.Record.Rollout == nil:
		d.Unknown = d.PolicyProblem
	case stale || (fault == nil && contradictsArrival(d)):
		d.Unknown, d.Soon = &awaitingRead, d.Record.Rollout != nil
	default:
		d.Unreadable = fault
	}
}

// fellApart reports whether a group, a launch template or the way from one to the other has gone from the view.
func fellApart(d *rollout.Draft) bool {
	ro := d.Record.Rollout
	untracked := func(refName string) bool { return d.ImageRef(refName) == nil }
	return d.Workload.SourceMissing || (ro != nil && slices.ContainsFunc(slices.Collect(maps.Keys(ro.To)), untracked))
}

// mayBeStale doubts an absence until it has lasted for longer than a stale read can. Just after any update,
// amiroll's or not, one service may still name what another has deleted, or not yet list what another has made.
func mayBeStale(d *rollout.Draft, absent bool) bool {
	if !absent {
		d.Record.AbsentSince = time.Time{}
		return false
	}
	d.Record.AbsentSince = cmp.Or(d.Record.AbsentSince, d.Now)
	return d.Since(d.Record.AbsentSince) < rollout.StaleReads
}

// contradictsArrival reports whether a launch template has lost an image that it was only just seen to take.
func contradictsArrival(d *rollout.Draft) bool {
	ro := d.Record.Rollout
	if ro == nil || d.Since(ro.Arrived) >= rollout.StaleReads {
		return false
	}
	return !d.AllLaunch(ro.Destination())
}

// waitForView stands in for any step while the view is unknown.
func waitForView(d *rollout.Draft) {
	switch d.Record.Step() {
	case rollout.AtRest:
		demand.Rest(d, lastKnown(d, *d.Unknown))
	case rollout.Failed:
		d.Record.Trouble = d.Unknown
		demand.Wait(d, &rollout.Obstacle{Problem: *d.Unknown})
	case rollout.Stopping:
		d.Wait(rollout.Problemf("stopping", d.Unknown.Remedy, "stopping: %s; nothing is being replaced, but what is left must still be checked: %s",
			d.Record.Rollout.Stop.Problem.Reason, d.Unknown.Reason))
	default:
		d.Wait(*d.Unknown)
	}
}

// lastKnown keeps a resting workload's phase through a passing fault.
func lastKnown(d *rollout.Draft, trouble fleet.Problem) *rollout.Obstacle {
	r := d.Record
	r.Trouble = &trouble
	if r.Phase == "" {
		return &rollout.Obstacle{Problem: trouble, Phase: rollout.Waiting}
	}
	return &rollout.Obstacle{Problem: r.Why, Phase: r.Phase, Queue: r.Queued}
}

// unfit finds what keeps amiroll from even choosing a target.
func unfit(d *rollout.Draft) *rollout.Obstacle {
	switch {
	case d.PolicyProblem != nil:
		return rollout.BlockedBy(*d.PolicyProblem)
	case d.StackBusy() != nil:
		return d.StackBusy()
	case len(d.Workload.Problems) > 0:
		return rollout.BlockedBy(d.Workload.Problems[0])
	case d.Unreadable != nil:
		return rollout.FaultObstacle(d.Unreadable)
	case len(d.ImageRefs) == 0:
		return rollout.Blocks("no-group", "Add a group to the stack, or take the stack out of the policy.", "amiroll found no group to roll")
	}
	return nil
}

func badAlias(d *rollout.Draft) *rollout.Obstacle {
	return rollout.FirstOf(d.ImageRefs, func(ref *rollout.LiveImageRef) *rollout.Obstacle {
		value, exists := d.Values[ref.Alias]
		if pattern, isPattern := fleet.ParseImagePattern(ref.Alias); isPattern && !exists {
			return nothingMatches(pattern)
		}
		if !exists {
			return rollout.Blocks("alias-missing", "Create the parameter, or name the right one as the policy's alias.",
				"the alias %s does not exist", ref.Alias)
		}
		if _, ok := fleet.ImageOfAlias(value); !ok {
			return rollout.Blocks("alias-unreadable", `Store an AMI id in it, or JSON with "image_id".`, "the alias %s does not name an AMI", ref.Alias)
		}
		return nil
	})
}
