package target

import (
	"slices"

	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/wording"
)

// FailedElsewhere keeps an image from a workload that has no instance outside a warm pool, and so could not find out for itself until it is needed.
func FailedElsewhere(d *rollout.Draft, ref *rollout.LiveImageRef, image string) *rollout.Obstacle {
	if slices.ContainsFunc(ref.Instances, func(i rollout.Instance) bool { return !i.Starting() && !i.Warm() }) || image == ref.Chosen.Image {
		return nil
	}
	failed := d.Peers.Ledger.Failed(image)
	if len(failed) == 0 {
		return nil
	}
	return rollout.Waits("failed-elsewhere", "Publish a fixed image to the alias, or run "+wording.Change("release", image)+".",
		"%s failed in %s, and there is no instance here to try it on", image, rollout.Listed(failed))
}
