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

func (stack) Handle(feed fleet.Feed) string {
	if feed.Binding.ThroughStack() {
		return feed.Parameter
	}
	return ""
}

func (stack) Reads(reads *rollout.Reads, feed fleet.Feed, detailed bool) {
	if detailed {
		reads.Parameters = append(reads.Parameters, feed.HomeKey, feed.Pin)
	}
}

// stackReads is by workload, as a change set outlasts the feed that it was made for.
func stackReads(reads *rollout.Reads, w fleet.Workload, record *rollout.Record, detailed bool) {
	ro := record.Rollout
	mayStart := ro == nil || record.Phase == rollout.Failed
	if w.Stack != nil && mayStart && (detailed || record.Estimate > 0) {
		reads.Parameters = append(reads.Parameters, otherKeys(w)...)
	}
	if !detailed {
		return
	}
	if ro != nil && ro.Move != nil {
		if reads.ChangeSet = ro.Move.ChangeSet; ro.Updating() {
			reads.UpdatesSince = ro.Move.Created
		}
	}
	onlyReplacing := record.Step() == rollout.Refreshing && ro.Begun && ro.Move == nil && w.Stack != nil
	reads.PendingChangeSets = record.Looked.Again || (!onlyReplacing && (w.Stack != nil || ro != nil))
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

func (stack) Launches(feed fleet.Feed, _ map[string]string) string { return feed.Image }

func (stack) BlocksUndo(d *rollout.Draft, tracks Tracks) *rollout.Obstacle {
	ro, root := d.Record.Rollout, *d.Workload.Stack
	moves := !tracks.launch(ro.From)
	if why := pinNotAllowed(d, tracks, ro.From); moves && why != nil && !root.Busy() {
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

func (stack) Follow(d *rollout.Draft, tracks Tracks, to rollout.Images) (idle bool, failure *rollout.Failure) {
	idle = true
	if update := OurUpdate(d); update != nil {
		idle, failure = followUpdate(d, tracks, *update, to)
	}
	if d.Record.Rollout.Undo != nil {
		restoreCapacity(d)
	}
	return idle, failure
}

func (stack) Step(d *rollout.Draft, tracks Tracks, to rollout.Images) (arrived bool, _ *rollout.Failure) {
	ro, needsUpdate := d.Record.Rollout, !tracks.launch(to)
	if busy := d.StackBusy(); busy != nil && needsUpdate {
		waitForStack(d, busy)
		return false, nil
	}
	if why := pinNotAllowed(d, tracks, to); why != nil && needsUpdate {
		return false, rollout.NeedsStackEdit.Failure(why.Problem)
	}
	pinned := slices.DeleteFunc(slices.Clone(tracks), func(t *rollout.LiveTrack) bool {
		key := t.Feed().Key
		if needsUpdate {
			key = keyFor(d, t, t.Aim(to))
		}
		return t.Feed().Pin == "" || (key != t.Feed().Pin && (ro.Undo == nil || !written(d, t)))
	})
	if held, failure := writePins(d, pinned, to); !held {
		return false, failure
	}
	if needsUpdate {
		return false, updateStack(d, tracks, to)
	}
	if justExecuted(d) {
		// The update's events have yet to show, and it may still be replacing instances.
		d.Soon = true
		return false, nil
	}
	ro.Move = nil
	return true, nil
}

func justExecuted(d *rollout.Draft) bool {
	ro := d.Record.Rollout
	return ro.Updating() && d.Since(ro.Move.Executed) < rollout.StaleReads
}

func waitForStack(d *rollout.Draft, busy *rollout.Obstacle) {
	if d.Wait(busy.Problem); justExecuted(d) {
		d.Wait(stackUpdating)
	}
	d.Soon = d.JustChanged()
}

// keyFor is the SSM key that gives a stack the image: its own where that names it now, else a pin.
func keyFor(d *rollout.Draft, t *rollout.LiveTrack, image string) string {
	if feed := t.Feed(); !fleet.IsPin(feed.HomeKey) && d.Values[feed.HomeKey] != image {
		return feed.Pin
	}
	return t.Feed().HomeKey
}

func pinNotAllowed(d *rollout.Draft, tracks Tracks, to rollout.Images) *rollout.Obstacle {
	return rollout.FirstOf(tracks, func(t *rollout.LiveTrack) *rollout.Obstacle {
		feed, image := t.Feed(), t.Aim(to)
		borrows := t.Binding == fleet.SSMParameter && keyFor(d, t, image) == feed.Pin && feed.Key != feed.Pin
		if !borrows || d.Unreadable != nil || (feed.Pin != "" && binding.Allows(feed, feed.Pin)) {
			return nil
		}
		return rollout.Blocks("pin-not-allowed", "Let the parameter take keys under "+fleet.PinPath+", or point "+feed.HomeKey+" at that image.",
			"%s does not name %s, and the parameter %s cannot be switched to a pin", feed.HomeKey, image, feed.Parameter)
	})
}

func (stack) Effects(d *rollout.Draft, tracks Tracks) rollout.Effects {
	ro := d.Record.Rollout
	var effects rollout.Effects
	for _, t := range tracks {
		if written(d, t) {
			effects = append(effects, rollout.Effect{Stage: rollout.Requested, Revert: func() bool { return matchPinToStack(d, t) }})
		}
	}
	if ro.Move != nil {
		update := rollout.Effect{Stage: rollout.Prepared}
		if OurUpdate(d) != nil {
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
func matchPinToStack(d *rollout.Draft, t *rollout.LiveTrack) (matches bool) {
	feed := t.Feed()
	// A launch template that cannot be read shows no image.
	image := cmp.Or(feed.Image, d.Record.Rollout.Pins[feed.Pin])
	if d.Unreadable != nil {
		d.Wait(rollout.Problemf("stopping", d.Unreadable.Problem().Remedy, "stopping: %s; the pin must still be checked, but %s",
			d.Record.Rollout.Stop.Problem.Reason, d.Unreadable.Problem().Reason))
		return false
	}
	if neverMade := feed.Key != feed.Pin && d.Values[feed.Pin] == ""; neverMade || d.Values[feed.Pin] == image {
		return true
	}
	d.Do(rollout.Action{Kind: rollout.WritePin, On: feed.Pin, Value: image})
	return false
}
