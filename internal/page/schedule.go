package page

import (
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/window"
)

// Schedule is when a policy's windows are open, and its freezes, each in order.
type Schedule struct {
	Windows []window.Opening
	Freezes []window.Freeze
}

// With adds a calendar that is in force for a stretch of time, later than any added before.
func (s Schedule) With(calendar window.Calendar, from, until time.Time) Schedule {
	unfrozen := window.Calendar{Windows: calendar.Windows}
	for at := from; at.Before(until); {
		opening, found := unfrozen.Open(at)
		if !found {
			opening, found = unfrozen.Next(at)
		}
		if !found || !opening.Opens.Before(until) {
			break
		}
		at = opening.Closes
		opening = window.Opening{Opens: fleet.Later(opening.Opens, from), Closes: fleet.Earlier(opening.Closes, until)}
		if last := len(s.Windows) - 1; last >= 0 && !opening.Opens.After(s.Windows[last].Closes) {
			s.Windows[last].Closes = opening.Closes
		} else {
			s.Windows = append(s.Windows, opening)
		}
	}
	for _, freeze := range calendar.Freezes {
		if freeze.Until.After(from) && freeze.From.Before(until) {
			freeze.From, freeze.Until = fleet.Later(freeze.From, from), fleet.Earlier(freeze.Until, until)
			s.Freezes = append(s.Freezes, freeze)
		}
	}
	return s
}
