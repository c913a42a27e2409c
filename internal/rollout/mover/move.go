package mover

import (
	"cmp"
	"slices"

	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/wording"
)

// Move takes the launch templates one step towards the images. It serves a rollout and its rollback alike.
func Move(d *rollout.Draft, to rollout.Images) (arrived bool, _ *rollout.Failure) {
	ro := d.Record.Rollout
	for _, m := range All {
		if idle, failure := m.Follow(d, refsOf(d, m), to); !idle || failure != nil {
			return false, failure
		}
	}
	if fault := d.Unreadable; fault != nil {
		return false, rollout.CauseOf(fault.Kind).Failure(fault.Problem())
	}
	if busy := d.StackBusy(); busy != nil && (ro.Undo == nil || !traced(d, to)) {
		waitForStack(d, busy)
		return false, nil
	}
	if failure := cmp.Or(untraceable(d, to), movedByOthers(d, to)); failure != nil {
		return false, failure
	}
	for _, m := range All {
		if arrived, failure := m.Step(d, refsOf(d, m), to); !arrived {
			return false, failure
		}
	}
	if d.JustChanged() && !d.AllLaunch(to) {
		// The reads of a group and of its launch template may differ in age.
		d.Soon = true
		return false, nil
	}
	for _, ref := range d.ImageRefs {
		ref.Launching, ref.Abandoned = ref.Aim(to), ""
	}
	ro.Arrived = cmp.Or(ro.Arrived, d.MovedBy())
	return true, nil
}

// IsBack reports whether a rollback has nothing left to move.
func IsBack(d *rollout.Draft) bool {
	return d.AllLaunch(d.Record.Rollout.From) && pinsRestored(d)
}

// traced reports whether each of the images still has its image reference, and each group its launch template.
func traced(d *rollout.Draft, images rollout.Images) bool {
	for refName := range images {
		if d.ImageRef(refName) == nil {
			return false
		}
	}
	return !d.Workload.SourceMissing
}

func untraceable(d *rollout.Draft, to rollout.Images) *rollout.Failure {
	switch {
	case traced(d, to):
		return nil
	case len(d.Workload.Problems) > 0 && (d.Workload.SourceMissing || d.Record.Rollout.Undo != nil):
		return rollout.NeedsFix.Failure(d.Workload.Problems[0])
	}
	return rollout.MovedOutside.Failure(rollout.Problemf("outside-change", "See "+wording.Command("status", d.Record.Name)+".",
		"the workload no longer takes its AMI as it did when the rollout started"))
}

// movedByOthers finds a launch template on an image that is no part of this rollout.
func movedByOthers(d *rollout.Draft, to rollout.Images) *rollout.Failure {
	ro := d.Record.Rollout
	for _, ref := range d.ImageRefs {
		if !slices.Contains([]string{"", ref.Aim(to), ro.Launched[ref.Name], ro.To[ref.Name], ro.From[ref.Name]}, ref.AnyUse().Image) {
			return rollout.Overtaken(ref, rollout.MovedOutside)
		}
	}
	return nil
}
