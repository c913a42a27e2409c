package evidence

import (
	"cmp"

	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/target"
)

// retraction finds a target that has been quarantined or withdrawn since the start.
func retraction(d *rollout.Draft) *rollout.Failure {
	for _, ref := range d.ImageRefs {
		image, changes := d.Record.Rollout.Changed()[ref.Name]
		if !changes {
			continue
		}
		if why := cmp.Or(quarantined(d, image), target.Withdrawn(d, ref, image)); why != nil {
			return rollout.Retracted.Failure(why.Problem)
		}
	}
	return nil
}

// quarantined leaves alone a workload that is baking well, unless a person asked: going back would only unpatch it.
func quarantined(d *rollout.Draft, image string) *rollout.Obstacle {
	if quarantine, _ := d.Peers.Ledger.Quarantine(image); quarantine.Origin == nil && d.Record.Phase == rollout.Baking {
		return nil
	}
	return target.Quarantined(d, image)
}
