package trust

import (
	"cmp"
	"slices"
	"time"
)

// These keep a workload's record and an alias's history small over the years.
const (
	barsKept   = 20
	proofsKept = 40
	// sightingsKept does not count those in use, which mostSightings bounds.
	sightingsKept = 200
	mostSightings = 2000
	// keptWhole is how many of the newest sightings are never thinned out.
	keptWhole = 50
	// usefulFor is longer than any sensible minimum age.
	usefulFor = 120 * 24 * time.Hour
)

// Thinned drops a sighting once there are too many. It spares the images in use, and the one after each, which says since when that is behind.
func (h History) Thinned(inUse func(image string) bool, now time.Time) History {
	if len(h.Sightings) <= sightingsKept {
		return h
	}
	spared, free := make([]bool, len(h.Sightings)), 0
	for i, s := range h.Sightings {
		spared[i] = len(h.Sightings) <= mostSightings && (inUse(s.Image) || (i > 0 && inUse(h.Sightings[i-1].Image)))
		if !spared[i] {
			free++
		}
	}
	if free > sightingsKept {
		dropped := leastMissed(h.Sightings, func(i int) bool { return spared[i] || i >= len(spared)-keptWhole }, now)
		h.Sightings = slices.Delete(slices.Clone(h.Sightings), dropped, dropped+1)
	}
	return h
}

// ForgetBars drops the oldest bar once there are too many.
func ForgetBars(bars map[string]Bar) {
	if len(bars) > barsKept {
		delete(bars, inOrderOfTime(bars, func(bar Bar) time.Time { return bar.At })[0].Image)
	}
}

// ForgetProofs drops one proof once there are too many.
func ForgetProofs(proofs map[string]time.Time, now time.Time) {
	if len(proofs) <= proofsKept {
		return
	}
	sorted := inOrderOfTime(proofs, func(at time.Time) time.Time { return at })
	delete(proofs, sorted[leastMissed(sorted, func(i int) bool { return i >= len(sorted)-proofsKept/4 }, now)].Image)
}

func inOrderOfTime[V any](byImage map[string]V, at func(V) time.Time) []Sighting {
	var sorted []Sighting
	for image, value := range byImage {
		sorted = append(sorted, Sighting{Image: image, Seen: at(value)})
	}
	slices.SortFunc(sorted, func(a, b Sighting) int { return cmp.Or(a.Seen.Compare(b.Seen), cmp.Compare(a.Image, b.Image)) })
	return sorted
}

// leastMissed picks one that is too old to matter, or else the one whose loss leaves the smallest gap. Always dropping
// the oldest would let an alias that moves often starve a long minimum age. The newest must be spared.
func leastMissed(sightings []Sighting, spared func(int) bool, now time.Time) int {
	gap := func(i int) time.Duration { return sightings[i+1].Seen.Sub(sightings[i-1].Seen) }
	closest := 0
	for i, s := range sightings {
		switch {
		case spared(i):
		case now.Sub(s.Seen) >= usefulFor:
			return i
		case i > 0 && (closest == 0 || gap(i) < gap(closest)):
			closest = i
		}
	}
	return closest
}
