package engine

import (
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/wording"
)

func nothingMatches(pattern fleet.ImagePattern) *rollout.Obstacle {
	remedy := "Correct the policy's image, or have its owner share one with this account in this region. Deprecated images do not count."
	if len(pattern.Tags) > 0 {
		remedy += " Of another account's tags, only those under ec2:SharedTag/ show here."
	}
	return rollout.Blocks("no-image-matches", remedy,
		"no available %s image of %s matches %s", pattern.Architecture, wording.Listed(pattern.Owners, 3), pattern.Name)
}
