package mover

import (
	"cmp"
	"slices"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

// Move takes the pins and the stack to the images. It serves a rollout and its rollback alike.
func Move(d *rollout.Draft, to rollout.Images) (arrived bool, _ *rollout.Failure) {
	ro := d.Record.Rollout
	if update := OurUpdate(d); update != nil {
		if over, failure := followUpdate(d, *update, to); !over || failure != nil {
			return false, failure
		}
	}
	if d.Blind != nil {
		d.Wait(d.Blind.Problem())
		if d.Blind.Kind != fleet.Transient {
			return false, rollout.Mend(d.Blind.Problem())
		}
		return false, nil
	}
	if failure := movedByOthers(d, to); failure != nil {
		return false, failure
	}
	needsUpdate := slices.ContainsFunc(d.Tracks, func(t *rollout.LiveTrack) bool {
		return t.Binding.ThroughStack() && !t.Launches(Aim(to, t))
	})
	if stack := d.Workload.Stack; stack != nil && stack.Busy() && (needsUpdate || ro.Undo == nil) {
		d.Wait(rollout.StackBusy(*stack).Problem)
		if ro.Move != nil && !ro.Move.Executed.IsZero() && d.Since(ro.Move.Executed) < rollout.Settle {
			d.Wait(rollout.Problemf("stack-updating", rollout.NoRemedyNeeded, "the stack is being updated"))
		}
		d.Soon = d.Since(ro.Stirred) < rollout.Settle
		return false, nil
	}
	if written, failure := writePins(d, to, needsUpdate); written || failure != nil {
		return false, failure
	}
	if needsUpdate {
		return false, updateStack(d, to)
	}
	if ro.Move != nil && !ro.Move.Executed.IsZero() && d.Since(ro.Move.Executed) < rollout.Settle {
		// The update's events have yet to show, and it may still be replacing instances.
		d.Soon = true
		return false, nil
	}
	ro.Move = nil
	for _, t := range d.Tracks {
		t.Launching = Aim(to, t)
	}
	return true, nil
}

// Aim keeps a track with no target where it is: an update would otherwise take its alias's newest value.
func Aim(to rollout.Images, t *rollout.LiveTrack) string { return cmp.Or(to[t.Handle], t.Feed().Image) }

// movedByOthers finds a launch template on an image that is no part of this rollout.
func movedByOthers(d *rollout.Draft, to rollout.Images) *rollout.Failure {
	ro := d.Record.Rollout
	for _, t := range d.Tracks {
		image := t.Feed().Image
		if image != Aim(to, t) && (t.Feed().FollowsOnly() || (image != ro.Launched[t.Handle] && image != ro.To[t.Handle] && image != ro.From[t.Handle])) {
			return &rollout.Failure{Ending: d.Overtaken(t, false)}
		}
	}
	for handle := range to {
		if !slices.ContainsFunc(d.Tracks, func(t *rollout.LiveTrack) bool { return t.Handle == handle }) {
			if stack := d.Workload.Stack; stack != nil && stack.Busy() {
				return nil
			}
			return &rollout.Failure{Ending: rollout.Ending{InPlace: true, Problem: rollout.Problemf("outside-change", "See the workload's status.",
				"the workload no longer takes its AMI as it did when the rollout started")}}
		}
	}
	return nil
}

// UpdatesStack reports whether reaching the targets takes a stack update.
func UpdatesStack(d *rollout.Draft) bool {
	return slices.ContainsFunc(d.Tracks, func(t *rollout.LiveTrack) bool {
		return t.Binding.ThroughStack() && t.Target != "" && !t.Launches(t.Target)
	})
}
