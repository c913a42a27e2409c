package mover

import (
	"cmp"
	"slices"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

func rememberCapacity(d *rollout.Draft) {
	if undo := d.Record.Rollout.Undo; undo != nil {
		for _, member := range d.Workload.Members {
			// Mid-replacement there are two groups at one path, and the older has the live size.
			if _, known := undo.Capacity[member.Path]; member.Path != "" && (!known || !d.Workload.Stack.Busy()) {
				size := chosenCapacity(d, oldestAt(d, member.Path))
				supersedeKeptSize(d, member, size)
				// A size that the update will leave alone is not kept, lest a later change by its owner be taken for a reset.
				if size != resized(member, size) {
					rollout.Put(&undo.Capacity, member.Path, size)
				} else {
					delete(undo.Capacity, member.Path)
				}
			}
		}
	}
}

// chosenCapacity leaves out what a rolling update with no instance to spare adds to MinSize and DesiredCapacity for a while.
func chosenCapacity(d *rollout.Draft, member fleet.Member) fleet.Capacity {
	size, least := member.Capacity, member.Declared.Min
	if member.RolledBy == fleet.ByRollingUpdate && d.Workload.Stack.Busy() && least != nil && size.Min > *least && size.Min == size.Desired {
		size.Min, size.Desired = *least, max(*least, size.Desired-max(member.Batch, 1))
	}
	return size
}

func oldestAt(d *rollout.Draft, path string) fleet.Member {
	same := slices.DeleteFunc(slices.Clone(d.Workload.Members), func(m fleet.Member) bool { return m.Path != path })
	return slices.MinFunc(same, func(a, b fleet.Member) int { return a.Created.Compare(b.Created) })
}

// resized is the size that an update of its stack gives a group.
func resized(member fleet.Member, size fleet.Capacity) fleet.Capacity {
	declared := member.Declared
	if member.RolledBy == fleet.ByReplacingUpdate {
		declared.Desired = cmp.Or(declared.Desired, declared.Min)
	}
	size.Min, size.Max = *cmp.Or(declared.Min, &size.Min), *cmp.Or(declared.Max, &size.Max)
	size.Desired = min(max(*cmp.Or(declared.Desired, &size.Desired), size.Min), size.Max)
	return size
}

// SettleCapacity is for a rollback that waits for a person.
func SettleCapacity(d *rollout.Draft) {
	d.ForgetOldSizes()
	yieldBounds(d)
	restoreCapacity(d)
}

// restoreCapacity undoes what a rollback's own stack update has done to a group's size.
func restoreCapacity(d *rollout.Draft) {
	ro := d.Record.Rollout
	if ro.Move != nil && (ro.Move.Executed.IsZero() || d.RollsItself()) {
		return
	}
	for _, member := range d.Workload.Members {
		if before, known := ro.Undo.Capacity[member.Path]; known {
			restoreSize(d, member, before)
		}
	}
	if ro.Move == nil && !d.JustChanged() && d.Workload.Stack != nil && !d.Workload.Stack.Busy() {
		// Any later change of size is somebody's scaling.
		ro.Undo.Capacity = nil
	}
}

// restoreSize sets back each size that is still what an update has reset it to, and reports whether there was one.
// A scale-in to that very size looks the same, and too many instances do less harm than too few.
func restoreSize(d *rollout.Draft, member fleet.Member, before fleet.Capacity) bool {
	reset, live := resized(member, before), member.Capacity
	restored := func(live, reset, before int) int {
		if live == reset {
			return before
		}
		return live
	}
	size := fleet.Capacity{Min: restored(live.Min, reset.Min, before.Min), Max: restored(live.Max, reset.Max, before.Max)}
	size.Desired = min(max(restored(live.Desired, reset.Desired, before.Desired), size.Min), size.Max)
	asked := slices.ContainsFunc(d.Actions, func(a rollout.Action) bool { return a.Kind == rollout.SetCapacity && a.On == member.Name })
	if size != live && !asked {
		d.Do(rollout.Action{Kind: rollout.SetCapacity, On: member.Name, Capacity: size})
		d.Wait(rollout.Problemf("restoring-capacity", rollout.NoRemedyNeeded, "restoring the size of %s, which the stack's update reset", member.Name))
	}
	return size != live
}

// yieldBounds forgets each MinSize and MaxSize that somebody's later update has set anyway, perhaps to a new value on purpose.
func yieldBounds(d *rollout.Draft) {
	undo := d.Record.Rollout.Undo
	if undo == nil || !updatedByOthers(d) {
		return
	}
	for _, member := range d.Workload.Members {
		if size, known := undo.Capacity[member.Path]; known {
			bounds := resized(member, size)
			size.Min, size.Max = bounds.Min, bounds.Max
			undo.Capacity[member.Path] = size
		}
	}
}

// updatedByOthers reports whether the stack has had an update since amiroll's last.
func updatedByOthers(d *rollout.Draft) bool {
	if update := OurUpdate(d); update != nil {
		return !isLatest(d, *update)
	}
	return d.StackUpdated().After(d.Record.Rollout.LastChange)
}
