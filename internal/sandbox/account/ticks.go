package account

import (
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
)

// ticker leaves out ticks while the account is still, if the scenario gives the latency idle-tick. A run of months is
// otherwise nearly all surveys that find nothing. To amiroll these are lost ticks: what only the clock sets off comes late.
type ticker struct {
	// longest is the most between two ticks; zero if none is left out.
	longest time.Duration
	last    time.Time
	// opened is when a window last opened, and closes when the last that is open will.
	opened, closes time.Time
	// outagesEnd are when services and functions come back, after which amiroll has work to catch up on.
	outagesEnd []time.Time
}

const (
	// everyTickFor is how long after anything has happened no tick is left out. It holds a survey.
	everyTickFor = 6 * time.Minute
	catchup      = 2 * time.Minute
	// GapInWindow is for how long after a window opens no tick is left out, and then the most between two until it closes.
	GapInWindow = 20 * time.Minute
)

// Lateness is by how much ticks that are left out may delay what is due after the account has been still for so long.
func (a *Account) Lateness(still time.Duration) time.Duration {
	return 2 * min(still, a.ticker.longest/2)
}

// Catchup lets two minutes pass in which a tick is not left out, so that status is as fresh as in a real install.
func (a *Account) Catchup() {
	a.ticker.last = time.Time{}
	a.RunFor(catchup)
}

func (a *Account) wantsTick() bool {
	now, journal := a.World.Now(), a.World.Journal
	gap, still := now.Sub(a.ticker.last), time.Duration(0)
	if len(journal) > 0 {
		still = now.Sub(journal[len(journal)-1].At)
	}
	for _, end := range a.ticker.outagesEnd {
		if !end.After(now) {
			still = min(still, now.Sub(end))
		}
	}
	left := a.Scenario.Start.Add(a.Scenario.RunFor).Sub(now)
	wanted := gap >= min(still*2/3, a.ticker.longest) || still < everyTickFor || left < everyTickFor || a.replacing() || a.windowWants(gap)
	if wanted {
		a.ticker.last = now
	}
	return wanted
}

func (a *Account) replacing() bool {
	return slices.ContainsFunc(a.Compute.Groups(), func(g *compute.Group) bool {
		stack := a.Stacks.Stack(g.Stack)
		return g.ActiveRefresh() != nil || stack != nil && strings.HasSuffix(stack.Status, "_IN_PROGRESS")
	})
}

func (a *Account) windowWants(gap time.Duration) bool {
	now, t := a.World.Now(), &a.ticker
	return now.Before(t.closes) && (now.Sub(t.opened) < GapInWindow || gap >= GapInWindow)
}

// windowOpens notes an opening, so that no tick need ask a calendar.
func (t *ticker) windowOpens(now time.Time, length time.Duration) bool {
	t.opened, t.closes = now, fleet.Later(t.closes, now.Add(length))
	return true
}
