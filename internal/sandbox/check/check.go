// Package check holds amiroll to its promises, with one checker for each.
//
// A checker judges from the sandbox's journal and its true state. What amiroll says in status and in notifications
// is a claim that is checked against those. No checker reads a stored record or calls the roller's code.
package check

import (
	"fmt"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// The allowances. All but Grace count only time with no fault, outage or denial.
const (
	// Grace is how long a decision may take to become a call: past a window's end, a pause, or somebody's change.
	Grace = time.Minute
	// Notice is how long amiroll may take to see what nobody told it of: two surveys and a lost lease.
	Notice = 20 * time.Minute
	// Undo is how long a rollout that has met its limit of bad boots may take to end, once nothing is being replaced.
	Undo = time.Hour
)

// checker watches one promise. Any function may be nil.
type checker struct {
	// fact sees each entry of the journal after the replay has taken it in, and each move and ending.
	fact func(fact any)
	// state sees the present, and what status says of it.
	state func(told *status)
	// waiting reports whether amiroll owes something, and still has time for it.
	waiting func() bool
}

var promises = []struct {
	kind  string
	begin func(*replay, reporter) checker
}{
	{"started-unpermitted", checkStarts},
	{"changed-more-than-the-image", checkUpdates},
	{"terminated-first", checkRefreshes},
	{"admitted-unjudged", checkAdmissions},
	{"not-current", checkCurrent},
	{"replaced-twice", checkReplacements},
	{"failure-not-undone", checkFailures},
	{"touched-what-is-not-ours", checkOwnership},
	{"changed-by-faults", checkProgress},
	{"wait-unexplained", checkExplanations},
	{"scale-out-prevented", checkScaleOut},
	{"missed-in-silence", checkMisses},
	{"wrongly-blamed", checkBlame},
}

// together makes one checker of those that watch the parts of a promise.
func together(parts ...checker) checker {
	return checker{
		fact: func(fact any) {
			for _, each := range parts {
				if each.fact != nil {
					each.fact(fact)
				}
			}
		},
		state: func(told *status) {
			for _, each := range parts {
				if each.state != nil {
					each.state(told)
				}
			}
		},
		waiting: func() bool {
			return slices.ContainsFunc(parts, func(each checker) bool { return each.waiting != nil && each.waiting() })
		},
	}
}

// reporter notes a breach of one promise.
type reporter func(format string, args ...any)

// Watch checks one account's run.
type Watch struct {
	replay   *replay
	all      checker
	read     int
	found    []sim.Violation
	reported map[string]bool
}

// Begin starts to watch an account that has not run yet.
func Begin(a *account.Account) *Watch {
	w := &Watch{reported: map[string]bool{}}
	w.replay = newReplay(a, func(fact any) { w.all.fact(fact) })
	var checkers []checker
	for i, promise := range promises {
		checkers = append(checkers, promise.begin(w.replay, func(format string, args ...any) {
			message := fmt.Sprintf(format, args...)
			if !w.reported[message] {
				w.reported[message] = true
				w.found = append(w.found, sim.Violation{At: w.replay.now, Promise: i + 1, Kind: promise.kind, Message: message})
			}
		}))
	}
	w.all = together(checkers...)
	return w
}

// Violations returns the breaches so far. Status is judged at each call, so calling it often checks more.
func (w *Watch) Violations() []sim.Violation {
	world := w.replay.account.World
	told := askStatus(w.replay.account)
	for ; w.read < len(world.Journal); w.read++ {
		w.replay.take(world.Journal[w.read])
	}
	w.replay.patternsUntil(world.Now())
	w.replay.now = world.Now()
	w.replay.noteListed(told)
	for _, each := range w.replay.order {
		w.replay.lapse(each)
	}
	w.all.state(told)
	return slices.Clone(w.found)
}

// Waiting reports whether a checker needs more time to pass before it can say that its promise is kept.
func (w *Watch) Waiting() bool { return w.all.waiting() }

// ours reports whether a principal is one of amiroll's functions.
func ours(principal string) bool {
	return principal == account.Roller || principal == account.Gate || principal == account.Control
}

func latest(times ...time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }

func earliest(times ...time.Time) time.Time { return slices.MinFunc(times, time.Time.Compare) }

func every[T any](items []T, test func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}

func clock(at time.Time) string { return at.UTC().Format(time.RFC3339) }
