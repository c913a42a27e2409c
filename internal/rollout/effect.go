package rollout

// Effect is something that a rollout has done, or asked for, in the account. Effects are never stored:
// they follow from the rollout's intents and from what is seen.
type Effect struct {
	Stage Stage
	// Halt cancels what is still going forward, and says how far that has come. It is nil where nothing runs.
	Halt func() Activity
	// Revert takes back what would be left half done by a rollout that stops where it stands, and
	// reports whether that is so. It is nil where nothing would be.
	Revert func() bool
}

// Stage is how far an Effect has come.
type Stage int

// The stages.
const (
	// Prepared changes nothing by itself, as with a change set.
	Prepared Stage = iota
	// Requested may have changed something.
	Requested
	// Seen has changed what instances boot, or is replacing them.
	Seen
)

// Activity is what an Effect is still doing. Of several, the greatest counts.
type Activity int

// The kinds of Activity.
const (
	Ended Activity = iota
	// WindingDown replaces no more instances, but is not over.
	WindingDown
	Active
)

// Effects are all of one rollout's.
type Effects []Effect

// Reached reports whether any has come as far as the stage.
func (all Effects) Reached(stage Stage) bool {
	for _, effect := range all {
		if effect.Stage >= stage {
			return true
		}
	}
	return false
}

// Halt cancels them all.
func (all Effects) Halt() Activity {
	activity := Ended
	for _, effect := range all {
		if effect.Halt != nil {
			activity = max(activity, effect.Halt())
		}
	}
	return activity
}

// Revert reports whether nothing is left half done.
func (all Effects) Revert() bool {
	reverted := true
	for _, effect := range all {
		if effect.Revert != nil && !effect.Revert() {
			reverted = false
		}
	}
	return reverted
}
