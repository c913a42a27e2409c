package engine

import (
	"cmp"
	"slices"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/wording"
)

// presentImage is what the alias names for the image reference. A pattern may match Windows and Linux images side by side.
// Any other misfit is a new image that the group cannot take, which a person must hear of.
func presentImage(d *rollout.Draft, ref *rollout.LiveImageRef) string {
	history := d.Histories[ref.Alias]
	runs, known := d.Images[cmp.Or(ref.Good, ref.AnyUse().Image)]
	if !known || !fleet.IsImagePattern(ref.Alias) || d.Images[history.Present].Windows == runs.Windows {
		return history.Present
	}
	for _, sighting := range slices.Backward(history.Sightings) {
		if image, read := d.Images[sighting.Image]; read && !sighting.Withdrawn && !sighting.Unlisted && image.Windows == runs.Windows {
			return image.ID
		}
	}
	return history.Present
}

func nothingMatches(pattern fleet.ImagePattern) *rollout.Obstacle {
	remedy := "Correct the policy's image, or have its owner share one with this account in this region. Deprecated images do not count."
	if len(pattern.Tags) > 0 {
		remedy += " Of another account's tags, only those under ec2:SharedTag/ show here."
	}
	return rollout.Blocks("no-image-matches", remedy,
		"no available %s image of %s matches %s", pattern.Architecture, wording.Listed(pattern.Owners, 3), pattern.Name)
}
