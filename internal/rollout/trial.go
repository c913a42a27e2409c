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
	return d.Record.IsOnTrialIn(group, image) && !d.Record.ProvedBeside(image) && !d.Policy.Observe && !d.Overrides.Retired && d.Unfit == nil
}

// ProvedBeside reports whether another of the workload's groups has proved, in a rollout, an image that is on trial.
// Going back would take it from that one too, so its failure is only told of.
func (r *Record) ProvedBeside(image string) bool {
	_, proved := r.Proofs[image]
	return proved && r.OnTrial != nil && r.OnTrial.Beside
}

// FailsOnTrial reports whether the image has failed in the group, and has been left there.
func (r *Record) FailsOnTrial(group, image string) bool {
	return r.IsOnTrialIn(group, image) && r.OnTrial.Failed.Exists()
}
