package gate

import (
	"time"

	"github.com/amiroll/amiroll/internal/admission"
	"github.com/amiroll/amiroll/internal/fleet"
)

const (
	atOnce = time.Second
	// poll is the usual time between two deliveries of a message.
	poll     = admission.Poll
	slowPoll = time.Minute

	// The queue gives a message up after 1,000 deliveries. The first go at full speed, and the rest are spread out.
	quickReceives   = 400
	plannedReceives = 900
	// listingReceives is how often a message waits for AWS to list its instance, and pendingReceives for the hook to hold it.
	listingReceives = 12
	pendingReceives = 180
	resultReceives  = 3

	conflictRetries = 3

	// dueMargin lets several deliveries pass between two writes of a record's Due.
	dueMargin = time.Minute
	// longestBeat is the longest time between heartbeats, which also notice an instance that has gone.
	longestBeat = 3 * time.Minute
)

// pause is the time to the next delivery of a message whose work may last for so much longer.
func pause(receives int, remaining time.Duration, boot admission.Boot) time.Duration {
	wait := poll
	if receives > quickReceives {
		wait = remaining / time.Duration(max(plannedReceives-receives, 10))
	}
	if boot.Held() {
		wait = min(wait, boot.Hold.Timeout/3)
	}
	return max(wait, poll)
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

// beatDue allows two heartbeats in a row to fail.
func beatDue(hold admission.Hold, now time.Time) bool {
	return now.Sub(hold.Beat) >= min(hold.Timeout/3, longestBeat)
}

// tracked reports whether some message is still coming back for the instance.
func tracked(boot admission.Boot, now time.Time) bool {
	return boot.Tracker != "" && now.Before(boot.Due.Add(admission.LateAllowance))
}
