package check

import (
	"path"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/sandbox/transport"
)

var forever = time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)

// weather is what ails the whole account. Any of it excuses a delay; to excuse more, it must be of the right kind.
type weather struct {
	// faultsEnd is the end of the random faults and crashes, and outageEnd that of outages and denials.
	faultsEnd, outageEnd time.Time
	// unsettled is when the latest spell of either began.
	unsettled time.Time
	// throttlingEnd is the end of the faults that make single calls fail.
	throttlingEnd time.Time
	// targetsFailUntil is the end of the last spell in which no target of any image is healthy.
	targetsFailUntil time.Time
	outages          []transport.Outage
	denials          []transport.Denial
}

func (w *weather) take(entry sim.Entry) {
	calm := entry.At.Sub(w.cleared()) >= Notice
	switch fact := entry.Fact.(type) {
	case account.FaultsSet:
		faults := fact.Faults
		faults.CrashAt, faults.Until = nil, 0
		w.faultsEnd = endOf(faults != (scenario.Faults{}), w.faultsEnd, entry.At)
		w.throttlingEnd = endOf(faults.Throttle+faults.LoseAnswers > 0, w.throttlingEnd, entry.At)
	case transport.Crashed:
		w.faultsEnd = latest(w.faultsEnd, entry.At)
	case transport.Outage:
		w.outages, w.outageEnd = append(w.outages, fact), latest(w.outageEnd, fact.Until)
	case transport.Denial:
		if fact.Until.IsZero() {
			fact.Until = forever
		}
		w.denials, w.outageEnd = append(w.denials, fact), latest(w.outageEnd, fact.Until)
	case account.StepTaken:
		if spell := fact.Step.FailTargets; spell != nil {
			w.targetsFailUntil = latest(w.targetsFailUntil, entry.At.Add(spell.For))
		}
		return
	default:
		return
	}
	if calm {
		w.unsettled = entry.At
	}
}

func endOf(goesOn bool, end, now time.Time) time.Time {
	if goesOn {
		return forever
	}
	return earliest(end, now)
}

func (w *weather) cleared() time.Time { return latest(w.faultsEnd, w.outageEnd) }

// down reports whether one of the services or functions has been out at some time after since.
func (w *weather) down(since time.Time, services ...string) bool {
	return slices.ContainsFunc(w.outages, func(o transport.Outage) bool { return o.Until.After(since) && slices.Contains(services, o.Service) })
}

// denied reports whether amiroll has lacked the permission for one of the actions at some time after since.
func (w *weather) denied(since time.Time, actions ...string) bool {
	return slices.ContainsFunc(w.denials, func(d transport.Denial) bool {
		return d.Until.After(since) && slices.ContainsFunc(d.Actions, func(pattern string) bool {
			return slices.ContainsFunc(actions, func(action string) bool {
				matched, _ := path.Match(strings.ToLower(pattern), strings.ToLower(action))
				return matched
			})
		})
	})
}

// calmFor reports whether so long has passed since then with nothing in amiroll's way.
func (r *replay) calmFor(d time.Duration, since time.Time) bool {
	return r.now.Sub(latest(since, r.cleared())) >= d
}

// noticed is a time such that amiroll must by now have seen whatever happened before it.
func (r *replay) noticed() time.Time {
	if r.calmFor(Notice, time.Time{}) {
		return r.now.Add(-Notice)
	}
	return r.unsettled.Add(-Notice)
}
