// Package trust remembers what each alias has named, and weighs what workloads have found of each image.
package trust

import (
	"slices"
	"time"
)

const (
	// staleFor is how long after a move a read may still show the earlier value.
	staleFor = time.Minute
	// SlipTime is how long an alias must stay back before a workload gives up an image for that.
	SlipTime = 30 * time.Minute
)

// History is what one alias has named. It is stored, as SSM keeps no history of public parameters.
type History struct {
	// Sightings are in the order first seen.
	Sightings []Sighting `json:"sightings"`
	Present   string     `json:"present"`
	Moved     time.Time  `json:"moved"`
}

// Sighting is an image that an alias has named.
type Sighting struct {
	// Unlisted is set while an image pattern does not offer it: it is deregistered or deprecated, or has lost a tag.
	Unlisted bool `json:"unlisted,omitempty"`

	Image string    `json:"image"`
	Seen  time.Time `json:"seen"`
	// Withdrawn is set once the alias has gone back from it to an earlier image. The first release stored no WithdrawnAt.
	Withdrawn   bool      `json:"withdrawn,omitempty"`
	WithdrawnAt time.Time `json:"withdrawn_at,omitzero"`
	// Stayed is set once the alias has been seen still back after SlipTime, and Slipped where it went on to a later image first.
	Stayed  bool `json:"stayed,omitempty"`
	Slipped bool `json:"slipped,omitempty"`
}

func (s Sighting) undecided() bool { return !s.WithdrawnAt.IsZero() && !s.Stayed && !s.Slipped }

// Undecided reports whether the alias has gone back from an image, and has yet to be seen to stay there or go on.
func (h History) Undecided() bool { return slices.ContainsFunc(h.Sightings, Sighting.undecided) }

// Observe returns the history after the alias was found to name image.
func (h History) Observe(image string, now time.Time) History {
	known := h.index(image)
	if known >= 0 && now.Sub(h.Moved) < staleFor {
		return h
	}
	sightings := slices.Clone(h.Sightings)
	if image == h.Present {
		for i, s := range sightings {
			// One that had only slipped is recalled with the later image that the alias has gone back from.
			if s.undecided() && now.Sub(s.WithdrawnAt) >= SlipTime || s.Slipped && i > known && now.Sub(h.Moved) >= SlipTime {
				sightings[i].Stayed, sightings[i].Slipped = true, false
			}
		}
		h.Sightings = sightings
		return h
	}
	for i, s := range sightings {
		switch {
		case known >= 0 && i > known && !s.Withdrawn:
			sightings[i].Withdrawn, sightings[i].WithdrawnAt = true, now
		case i == known, i < known && !s.WithdrawnAt.IsZero() && s.WithdrawnAt.Equal(h.Sightings[known].WithdrawnAt):
			// Coming back to an image also restores those that the alias only passed over when it left it.
			sightings[i] = Sighting{Image: s.Image, Seen: s.Seen}
		case known < 0, i < known:
			// While the alias could not be read, it may have been corrected at any time.
			sightings[i].Slipped = s.Slipped || s.undecided()
		}
	}
	if known < 0 {
		sightings = append(sightings, Sighting{Image: image, Seen: now})
	}
	return History{Sightings: sightings, Present: image, Moved: now}
}

// Withdrawn reports whether the alias has gone back from the image, which no workload should then take.
func (h History) Withdrawn(image string) bool {
	known := h.index(image)
	return known >= 0 && h.Sightings[known].Withdrawn
}

// Recalled reports whether the image has been seen withdrawn for long enough that those which run it should leave it.
func (h History) Recalled(image string) bool {
	if !h.Withdrawn(image) {
		return false
	}
	s := h.Sightings[h.index(image)]
	return !s.Slipped && !s.undecided()
}

// RecallDue is when an image that has only just been withdrawn will count as recalled, unless the alias returns to it.
func (h History) RecallDue(image string) (_ time.Time, undecided bool) {
	if !h.Withdrawn(image) {
		return time.Time{}, false
	}
	s := h.Sightings[h.index(image)]
	return s.WithdrawnAt.Add(SlipTime), s.undecided()
}

// Knows reports whether the alias is remembered to have named the image.
func (h History) Knows(image string) bool { return h.index(image) >= 0 }

// After lists, oldest first, what the alias has named since the image and not gone back from: all of it, for an image that it does not know.
func (h History) After(image string) []Sighting {
	return slices.DeleteFunc(slices.Clone(h.Sightings[h.index(image)+1:]), func(s Sighting) bool { return s.Withdrawn })
}

// Precedes reports whether the alias is known to have named the one image before the other.
func (h History) Precedes(earlier, later string) bool {
	first := h.index(earlier)
	return first >= 0 && first < h.index(later)
}

// Superseded is when the alias first named something after the image, or went back from it; zero if that is not known.
func (h History) Superseded(image string) time.Time {
	known := h.index(image)
	if known < 0 {
		return time.Time{}
	}
	if withdrawn := h.Sightings[known].WithdrawnAt; !withdrawn.IsZero() {
		// An alias that goes back past an image which it had left already does not start the deadline again.
		for _, later := range h.Sightings[known+1:] {
			if later.Seen.Before(withdrawn) && (!later.Withdrawn || !later.WithdrawnAt.Before(withdrawn)) {
				return later.Seen
			}
		}
		return withdrawn
	}
	for _, later := range h.Sightings[known+1:] {
		if !h.Recalled(later.Image) && (!later.Withdrawn || image != h.Present) {
			return later.Seen
		}
	}
	return time.Time{}
}

// NextMove is the earliest that the alias is likely to name a new image, by its last few; zero if it has never moved.
func (h History) NextMove() time.Time {
	const movesWeighed = 3
	recent := h.Sightings[max(0, len(h.Sightings)-1-movesWeighed):]
	var gaps []time.Duration
	for i := 1; i < len(recent); i++ {
		// A pattern's images may all be found in one look.
		if gap := recent[i].Seen.Sub(recent[i-1].Seen); gap > 0 {
			gaps = append(gaps, gap)
		}
	}
	if len(gaps) == 0 {
		return time.Time{}
	}
	return recent[len(recent)-1].Seen.Add(slices.Min(gaps))
}

func (h History) index(image string) int {
	return slices.IndexFunc(h.Sightings, func(s Sighting) bool { return s.Image == image })
}
