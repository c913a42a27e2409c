package rollout

import "slices"

// IsOnTrial reports whether the image has reached a launch template, and has yet to boot well there.
func (r *Record) IsOnTrial(image string) bool {
	return r.OnTrial != nil && slices.Contains(r.OnTrial.To.List(), image)
}

// UndoesOnTrial reports whether amiroll would go back from the image by itself, if it failed.
func (d *Draft) UndoesOnTrial(image string) bool {
	return d.Record.IsOnTrial(image) && !d.Policy.Observe && !d.Overrides.Retired && d.Unfit == nil
}
