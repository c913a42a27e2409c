package account

import (
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/sandbox/compute"
)

// ticker leaves out ticks while the account is still, if the scenario gives the latency idle-tick. A run of months is
// otherwise nearly all surveys that find nothing. To amiroll these are lost ticks: what only the clock sets off comes late.
type ticker struct {
	// longest is the most between two ticks; zero if none is left out.
	longest time.Duration
	last    time.Time
}

const (
	// everyTickFor is how long after anything has happened no tick is left out. It holds a survey.
	everyTickFor = 6 * time.Minute
	// LongestGapInWindow is the most between two ticks while a policy's window is open.
	LongestGapInWindow = 20 * time.Minute
)

// Lateness is by how much ticks that are left out may delay what is due after the account has been still for so long.
func (a *Account) Lateness(still time.Duration) time.Duration { return min(2*still, a.ticker.longest) }

// Catchup lets two minutes pass in which a tick is not left out, so that status is as fresh as in a real install.
func (a *Account) Catchup() {
	a.ticker.last = time.Time{}
	a.RunFor(2 * time.Minute)
}

func (a *Account) wantsTick() bool {
	now, journal := a.World.Now(), a.World.Journal
	gap, still := now.Sub(a.ticker.last), time.Duration(0)
	if len(journal) > 0 {
		still = now.Sub(journal[len(journal)-1].At)
	}
	left := a.Scenario.Start.Add(a.Scenario.RunFor).Sub(now)
	// The calendar is slow to ask, so it is asked only now and then.
	wanted := gap >= min(still*2/3, a.ticker.longest) || still < everyTickFor || left < everyTickFor || a.replacing() ||
		gap >= LongestGapInWindow && gap%LongestGapInWindow < time.Minute && a.inWindow()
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

func (a *Account) inWindow() bool {
	for _, rules := range a.Policies {
		if _, open := rules.Calendar.Open(a.World.Now()); open {
			return true
		}
	}
	return false
}
