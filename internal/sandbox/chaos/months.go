package chaos

import (
	"fmt"
	"slices"
	"time"
)

const (
	day  = 24 * time.Hour
	week = 7 * day
	// rolloutsPerPlot keeps a long seed to a second or so: a fleet that rolls often is played for less time.
	rolloutsPerPlot = 20
	shortestRun     = 2 * week
)

// GenerateLong makes up the plot of a long seed: weeks to months of an alias that keeps moving, a fleet in waves, and its owners' habits.
func GenerateLong(seed uint64) Plot {
	a := newAuthor(seed, 0x6d6f6e746873)
	a.cadence = pick(a, time.Hour, day, day, day, day, day, 3*day, 3*day, week, week, week, 30*day)
	a.addWaves()
	a.chooseLength()
	a.addReleases()
	a.addHabits()
	a.addIncidents()
	a.Latencies["idle-tick"] = seconds(max(a.RunFor/80, 5*time.Hour).Truncate(time.Hour))
	return a.finish()
}

func (a *author) chooseLength() {
	perWeek, longest := 0.0, 120*day
	for _, w := range a.waves {
		perWeek += float64(len(w.members)) * min(float64(week)/float64(a.cadence), float64(len(w.days)))
		// Each window costs a few surveys, whether or not anything is behind.
		longest = min(longest, 28*week/time.Duration(len(w.days)))
	}
	if a.cadence < day {
		longest = shortestRun
	}
	a.RunFor = min(max(time.Duration(rolloutsPerPlot/perWeek*float64(week)), shortestRun), longest).Truncate(day)
}

// addReleases has the alias move at its cadence, mostly to good images.
func (a *author) addReleases() {
	bad, bootTime := pick(a, 0, 0, 0.1, 0.1, 0.25), pick(a, "30s", "40s", "90s", "3m")
	for after := a.between(10*time.Minute, min(a.cadence, 3*day)); after < a.RunFor; after += a.cadence {
		image := object{"boot_time": bootTime}
		if a.chance(bad) {
			image = a.someImage(1)
		}
		a.publish(mainAlias, after, image)
		a.released = append(a.released, after)
	}
	if a.chance(0.2) {
		// One service breaks on one image, or on a run of them.
		first := 1 + a.rand.IntN(len(a.released))
		last := min(first+pick(a, 1, 1, int(week/a.cadence)+2), len(a.released)+1)
		a.entryOf(pick(a, a.cast...))["fails_on"] = a.published[mainAlias][first:last]
	}
}

// namedAt is the place, among the main alias's images, of the one that it names so long after the start.
func (a *author) namedAt(after time.Duration) int {
	place, _ := slices.BinarySearch(a.released, after)
	return place
}

// imageID is an alias's nth image, of which its first is the zeroth.
func imageID(first string, n int) string {
	digits := fmt.Sprint(n)
	return first[:len(first)-len(digits)] + digits
}

// longMoment is mostly just after a window has opened on a new image.
func (a *author) longMoment() time.Duration {
	opens := pick(a, a.waves...).opensAfter(pick(a, a.released...))
	if opens > a.RunFor-day || a.chance(0.15) {
		return a.between(time.Hour, a.RunFor-day)
	}
	return opens + a.between(0, pick(a, 45*time.Second, 6*time.Minute, 6*time.Minute, 25*time.Minute))
}
