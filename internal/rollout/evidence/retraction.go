package evidence

import (
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/target"
)

// Retracted finds a target that has been quarantined or withdrawn since the start.
func Retracted(d *rollout.Draft) *rollout.Failure {
	for _, t := range d.Tracks {
		image, changes := d.Record.Rollout.Changed()[t.Handle]
		if !changes {
			continue
		}
		if why := target.Quarantined(d, image); why != nil {
			return &rollout.Failure{Ending: rollout.Ending{Problem: why.Problem}, Undo: true}
		}
		if why := target.Withdrawn(d, t, image); why != nil {
			return &rollout.Failure{Ending: rollout.Ending{Problem: why.Problem}, Undo: true}
		}
	}
	return nil
}
