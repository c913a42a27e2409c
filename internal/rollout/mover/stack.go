package mover

import (
	"cmp"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/binding"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

// stack is for an image that comes from a stack's parameter: a change set moves it. Where the parameter
// is an SSM key that does not name the image, the stack is given a pin that does.
type stack struct{}

func (stack) RefName(use fleet.ImageRef) string {
	if use.Binding.ThroughStack() {
		return use.Parameter
	}
	return ""
}

func (stack) Reads(reads *rollout.Reads, use fleet.ImageRef, detailed bool) {
	if detailed {
		reads.Parameters = append(reads.Parameters, use.HomeKey, use.Pin)
	}
}

// stackReads is by workload, as a change set outlasts the image reference that it was made for.
func stackReads(reads *rollout.Reads, w fleet.Workload, record *rollout.Record, detailed bool) {
	ro := record.Rollout
	mayStart := ro == nil || record.Phase == rollout.Failed
	// A change set of the root alone does not show a nested stack's values.
	mayBeRootOnly := detailed && len(w.Nested) > 0 && ro != nil && ro.Move != nil && !ro.Updating()
	if w.Stack != nil && (mayBeRootOnly || mayStart && (detailed || record.Estimate > 0)) {
		reads.Parameters = append(reads.Parameters, otherKeys(w)...)
	}
	if !detailed {
		return
	}
	if ro == nil {
		reads.ChangeSet = record.Rehearsal.ChangeSet
	} else if ro.Move != nil {
		if reads.ChangeSet = ro.Move.ChangeSet; ro.Updating() {
			reads.UpdatesSince = ro.Move.Created
		}
	}
	onlyReplacing := record.Step() == rollout.Refreshing && ro.Begun && ro.Move == nil && w.Stack != nil
	reads.PendingChangeSets = record.Reconciled.Again || (!onlyReplacing && (w.Stack != nil || ro != nil))
}

// otherKeys are those that an update of the stack would read again.
func otherKeys(w fleet.Workload) []string {
	var keys []string
	for _, stack := range append([]fleet.Stack{*w.Stack}, w.Nested...) {
		for _, parameter := range stack.Parameters {
			if parameter.Resolved != "" && !fleet.IsPin(parameter.Value) {
				keys = append(keys, parameter.Value)
			}
		}
	}
	return keys
}

func (stack) Launches(use fleet.ImageRef, _ map[string]string) string { return use.Image }

func (stack) BlocksUndo(d *rollout.Draft, refs ImageRefs) *rollout.Obstacle {
	ro, root := d.Record.Rollout, *d.Workload.Stack
	moves := !refs.launch(ro.From)
	if why := pinNotAllowed(d, refs, ro.From); moves && why != nil && !root.Busy() {
		return why
	}
	switch {
	case !pinsRestored(d):
		// A pin can go back whatever holds the stack up, and must.
	case !root.Busy() && !root.Updatable() && (moves || root.Status == "UPDATE_ROLLBACK_FAILED"):
		why := notUpdatable(root)
		why.Remedy = strings.TrimSpace(fleet.DeniedRemedy(ro.Undo.Problem.Reason, "") + " " + why.Remedy)
		return rollout.BlockedBy(why)
	case moves:
		return pendingChangeSet(d)
	}
	return nil
}

func (stack) Follow(d *rollout.Draft, refs ImageRefs, to rollout.Images) (idle bool, failure *rollout.Failure) {
	idle = true
	yieldBounds(d)
	if update := OurUpdate(d); update != nil {
		idle, failure = followUpdate(d, refs, *update, to)
	}
	if d.Record.Rollout.Undo != nil {
		restoreCapacity(d)
	}
	return idle, failure
}

func (stack) Step(d *rollout.Draft, refs ImageRefs, to rollout.Images) (arrived bool, _ *rollout.Failure) {
	ro, needsUpdate := d.Record.Rollout, !refs.launch(to)
	if busy := d.StackBusy(); busy != nil && needsUpdate {
		waitForStack(d, busy)
		return false, nil
	}
	if why := pinNotAllowed(d, refs, to); why != nil && needsUpdate {
		return false, rollout.NeedsStackEdit.Failure(why.Problem)
	}
	resizes := needsUpdate && resizesFirst(d, refs)
	if resizes {
		to = refs.launched()
	}
	pinned := slices.DeleteFunc(slices.Clone(refs), func(ref *rollout.LiveImageRef) bool {
		key := ref.AnyUse().Key
		if needsUpdate {
			key = keyFor(d, ref, ref.Aim(to))
		}
		return ref.AnyUse().Pin == "" || (key != ref.AnyUse().Pin && (ro.Undo == nil || !written(d, ref)))
	})
	if held, failure := writePins(d, pinned, to); !held {
		return false, failure
	}
	if needsUpdate {
		failure := updateStack(d, refs, to)
		if ro.Move != nil {
			ro.Move.Resizes = resizes
		}
		return false, failure
	}
	if d.JustExecuted() {
		// The update's events have yet to show, and it may still be replacing instances.
		d.Soon = true
		return false, nil
	}
	ro.Move = nil
	return true, nil
}

func waitForStack(d *rollout.Draft, busy *rollout.Obstacle) {
	if d.Wait(busy.Problem); d.JustExecuted() {
		d.Wait(stackUpdating)
	}
	d.Soon = d.JustChanged()
}

// keyFor is the SSM key that gives a stack the image: its own where that names it now, else a pin.
func keyFor(d *rollout.Draft, ref *rollout.LiveImageRef, image string) string {
	if use := ref.AnyUse(); !fleet.IsPin(use.HomeKey) && d.Values[use.HomeKey] != image {
		return use.Pin
	}
	return ref.AnyUse().HomeKey
}

func pinNotAllowed(d *rollout.Draft, refs ImageRefs, to rollout.Images) *rollout.Obstacle {
	return rollout.FirstOf(refs, func(ref *rollout.LiveImageRef) *rollout.Obstacle {
		use, image := ref.AnyUse(), ref.Aim(to)
		borrows := ref.Binding == fleet.SSMParameter && keyFor(d, ref, image) == use.Pin && use.Key != use.Pin
		if !borrows || d.Unreadable != nil || (use.Pin != "" && binding.Allows(use, use.Pin)) {
			return nil
		}
		return rollout.Blocks("pin-not-allowed", "Let the parameter take keys under "+fleet.PinPath+", or point "+use.HomeKey+" at that image.",
			"%s does not name %s, and the parameter %s cannot be switched to a pin", use.HomeKey, image, use.Parameter)
	})
}

func (stack) Effects(d *rollout.Draft, refs ImageRefs) rollout.Effects {
	ro := d.Record.Rollout
	var effects rollout.Effects
	for _, ref := range refs {
		if written(d, ref) {
			effects = append(effects, rollout.Effect{Stage: rollout.Requested, Revert: func() bool { return matchPinToStack(d, ref) }})
		}
	}
	if ro.Move != nil {
		update := rollout.Effect{Stage: rollout.Prepared}
		if OurUpdate(d) != nil && !ro.Move.Resizes {
			update.Stage = rollout.Seen
		} else if ro.Updating() {
			update.Stage = rollout.Requested
		}
		if !ro.Move.Back {
			update.Halt = func() rollout.Activity { return haltUpdate(d) }
		}
		effects = append(effects, update)
	}
	// Once the rollout is over, a policy that only observes would delete nothing.
	if refused := d.Record.Refused; d.Policy.Observe && (refused == nil || refused.Kind != rollout.DeleteChangeSet) {
		effects = append(effects, rollout.Effect{Revert: func() bool { return !slices.ContainsFunc(d.Detail.Pending, unexecuted) }})
	}
	return effects
}

// matchPinToStack keeps a later update from taking the target by surprise.
func matchPinToStack(d *rollout.Draft, ref *rollout.LiveImageRef) (matches bool) {
	use := ref.AnyUse()
	// A launch template that cannot be read shows no image.
	image := cmp.Or(use.Image, d.Record.Rollout.Pins[use.Pin])
	if d.Unreadable != nil {
		d.Wait(rollout.Problemf("stopping", d.Unreadable.Problem().Remedy, "stopping: %s; the pin must still be checked, but %s",
			d.Record.Rollout.Stop.Problem.Reason, d.Unreadable.Problem().Reason))
		return false
	}
	if neverMade := use.Key != use.Pin && d.Values[use.Pin] == ""; neverMade || d.Values[use.Pin] == image {
		return true
	}
	d.Do(rollout.Action{Kind: rollout.WritePin, On: use.Pin, Value: image})
	return false
}
