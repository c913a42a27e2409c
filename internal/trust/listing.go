package trust

import (
	"slices"
	"time"
)

// ObserveListing is Observe for an image pattern, which offers all of these images, oldest first, and names the last.
// Those that came between two looks are recorded too, so that a workload can fall back on them.
func (h History) ObserveListing(offered []string, now time.Time) (_ History, changed bool) {
	listed := make(map[string]bool, len(offered))
	for _, image := range offered {
		listed[image] = true
	}
	first := len(offered) - 1
	for first > 0 && len(offered)-first < keptWhole && h.index(offered[first]) < 0 && h.index(offered[first-1]) < 0 {
		first--
	}
	next := h
	for _, image := range offered[first:] {
		next = next.Observe(image, now)
	}
	next.Sightings = slices.Clone(next.Sightings)
	for i, sighting := range next.Sightings {
		next.Sightings[i].Unlisted = !listed[sighting.Image]
	}
	return next, next.Present != h.Present || !slices.Equal(next.Sightings, h.Sightings)
}
