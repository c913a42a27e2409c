package page

import (
	"fmt"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
)

// chart is lanes along one axis of time. Positions are percentages, so that it fits any width and its text stays crisp.
type chart struct {
	Ticks []tick
	Lanes []lane
	// Now is empty where it is not on the axis.
	Now string

	from, until time.Time
}

type tick struct{ X, Label string }

type lane struct {
	Class, Label, Link string
	// Note stands to the right of it.
	Note   string
	Tone   Tone
	Shapes []shape
	// begins orders the lanes of a rollout.
	begins time.Time
}

// shape is a stretch of a lane, or an instant of it. Its Kind is a branch of the template "shape".
type shape struct {
	Kind            string
	X, End, Width   string
	Tone            Tone
	Text, Tip, Link string
}

func percent(part float64) string { return fmt.Sprintf("%.2f%%", 100*part) }

func newChart(from, until time.Time, words Words) chart {
	c := chart{from: from, until: fleet.Later(until, from.Add(time.Minute))}
	const mostTicks, lastLabel = 12, 0.95
	span := c.until.Sub(from)
	step := 60 * day
	for _, shorter := range []time.Duration{
		28 * day, 14 * day, 7 * day, 2 * day, day, 12 * time.Hour, 6 * time.Hour, 2 * time.Hour, time.Hour,
		30 * time.Minute, 15 * time.Minute, 10 * time.Minute, 5 * time.Minute, 2 * time.Minute, time.Minute,
	} {
		if span/shorter <= mostTicks {
			step = shorter
		}
	}
	local := from.In(words.Zone())
	at := time.Date(local.Year(), local.Month(), local.Day(), 0, 0, 0, 0, words.Zone())
	for ; c.part(at) < lastLabel; at = advance(at, step) {
		layout := "15:04"
		if step >= day || span > 6*time.Hour && at.Hour() == 0 {
			layout = "Mon 2"
		}
		if step >= 7*day {
			layout = "2 Jan"
		}
		if !at.Before(from) {
			c.Ticks = append(c.Ticks, tick{percent(c.part(at)), at.Format(layout)})
		}
	}
	return c
}

// advance keeps daily ticks at midnight when the clocks change.
func advance(at time.Time, step time.Duration) time.Time {
	if step >= day {
		return at.AddDate(0, 0, int(step/day))
	}
	return at.Add(step)
}

func (c chart) part(at time.Time) float64 {
	return min(1, max(0, float64(at.Sub(c.from))/float64(c.until.Sub(c.from))))
}

func (c chart) holds(at time.Time) bool { return !at.Before(c.from) && !at.After(c.until) }

// place gives a shape its position, cut to the axis.
func (c chart) place(s shape, from, until time.Time) shape {
	left, right := c.part(from), c.part(fleet.Later(from, until))
	s.X, s.End, s.Width = percent(left), percent(right), percent(right-left)
	return s
}
