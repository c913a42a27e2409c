package gate

import (
	"time"

	"github.com/amiroll/amiroll/internal/admission"
	"github.com/amiroll/amiroll/internal/fleet"
)

const (
	atOnce = time.Second
	poll   = admission.Poll
	// idlePoll is the time between two deliveries of a message while only an event is awaited, and so the most that its loss costs.
	idlePoll = 55 * time.Second
	slowPoll = time.Minute
	// queueTimeout is the queue's own visibility timeout, which takes no call.
	queueTimeout = 90 * time.Second
	// hookEventWait is how long a stand-in gives the hook's own event to arrive.
	hookEventWait = 20 * time.Second

	// The queue gives a message up after 1,000 deliveries. The first go at full speed, and the rest are spread out.
	quickReceives   = 400
	plannedReceives = 900
	// listingReceives is how often a message waits for AWS to list its instance, and pendingReceives for the hook to hold it.
	listingReceives = 12
	pendingReceives = 180
	resultReceives  = 3

	conflictRetries = 3

	// dueMargin lets several quick deliveries pass between two writes of a record's Due.
	dueMargin = time.Minute
	// longestBeat is the longest time between heartbeats, which also notice an instance that has gone.
	longestBeat = 3 * time.Minute
)

// pause is the time to the next delivery of a message whose work can next move on at look, and ends by limit.
func pause(receives int, boot admission.Boot, now, look, limit time.Time) time.Duration {
	until := func(at time.Time) time.Duration {
		if !at.After(now) {
			return poll
		}
		// A visibility timeout is in whole seconds.
		return (at.Sub(now) + time.Second - 1).Truncate(time.Second)
	}
	wait := min(until(look), idlePoll)
	if receives > quickReceives {
		wait = max(wait, limit.Sub(now)/time.Duration(max(plannedReceives-receives, 10)))
	}
	if boot.Held() {
		wait = min(wait, until(boot.Hold.Beat.Add(boot.Hold.Timeout/3)))
	}
	return wait
}

// standInPause puts off the first look at a state change, which the hook's event will most likely make needless.
func standInPause(m message, now time.Time) time.Duration {
	switch {
	case m.kind != stateChange || m.receives > 1 || now.Sub(m.sent) >= hookEventWait:
		return 0
	case m.pending:
		// The second state change stands in first.
		return queueTimeout
	}
	return hookEventWait
}

func pauseAfterFault(kind fleet.FaultKind, receives int) time.Duration {
	if kind == fleet.Transient && receives <= quickReceives {
		return poll
	}
	return slowPoll
}

// pauseAfterMalformed keeps a message for long enough that a newer gate, being deployed, can read it.
func pauseAfterMalformed(receives int) time.Duration {
	if receives >= 3 {
		return 0
	}
	return 5 * time.Minute
}

// beatDue allows two heartbeats in a row to fail. An instance that has just been heard from has not gone.
func beatDue(hold admission.Hold, heard bool, now time.Time) bool {
	since := now.Sub(hold.Beat)
	return since >= hold.Timeout/3 || (!heard && since >= longestBeat)
}

// tracked reports whether some message is still coming back for the instance.
func tracked(boot admission.Boot, now time.Time) bool {
	return boot.Tracker != "" && now.Before(boot.Due.Add(admission.LateAllowance))
}
