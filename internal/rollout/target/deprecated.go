package target

import (
	"cmp"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

// A deprecation takes an image out of a pattern's listing, but is no recall: it is a date, usually set when the image was made.

// deprecated allows for a listing that was read a moment after the decision's time.
func deprecated(d *rollout.Draft, ref *rollout.LiveImageRef, image string) bool {
	return fleet.IsImagePattern(ref.Alias) && d.Images[image].DeprecatedBy(d.Now.Add(rollout.StaleReads))
}

// KeepDeprecated has a pattern go on naming, to this workload, a deprecated image that it has taken, until a newer one is offered.
func KeepDeprecated(d *rollout.Draft, ref *rollout.LiveImageRef) {
	taken := []string{ref.Good}
	if ro := d.Record.Rollout; ro != nil && ro.Undo == nil {
		taken = append(taken, ro.To[ref.Name])
	}
	for _, image := range taken {
		if ref.Present != "" && deprecated(d, ref, image) && d.Images[ref.Present].Created.Before(d.Images[image].Created) && unwanted(d, ref, image) == nil {
			ref.Present, ref.Offered = image, cmp.Or(ref.Offered, ref.Present)
		}
	}
}
