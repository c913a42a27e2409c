package rollout

import "slices"

// IsOnTrial reports whether the image has reached a launch template, and has yet to work in any group there.
func (r *Record) IsOnTrial(image string) bool {
	return r.OnTrial != nil && len(r.OnTrial.Passed) == 0 && slices.Contains(r.OnTrial.To.List(), image)
}

// IsOnTrialIn is IsOnTrial for one group, as what works in one may not serve in another.
func (r *Record) IsOnTrialIn(group, image string) bool {
	return r.OnTrial != nil && !slices.Contains(r.OnTrial.Passed, group) && slices.Contains(r.OnTrial.To.List(), image)
}

// UndoesOnTrial reports whether amiroll would go back from the image by itself, if it failed in the group.
func (d *Draft) UndoesOnTrial(group, image string) bool {
	return d.Record.IsOnTrialIn(group, image) && !d.Policy.Observe && !d.Overrides.Retired && d.Unfit == nil
}
