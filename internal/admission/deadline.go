package admission

import (
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

const (
	// Poll is the time between two of the gate's tries at something of which no event will tell.
	Poll = 10 * time.Second
	// LateAllowance covers a crash of the gate, after which a message stays hidden for the queue's 90 seconds.
	LateAllowance = 2 * time.Minute
	// longestProbe is how long one probe waits on the instance; probeSlack is how much longer its result may take.
	longestProbe = 3 * time.Minute
	probeSlack   = time.Minute
	// probeLag is how long after the end of its wait a probe's result is usually there.
	probeLag = 5 * time.Second
	// agentStart is how long after an instance's start its agent is worth trying again.
	agentStart = 40 * time.Second
	// leastLook is how long the gate looks before any deadline counts, however old the boot.
	leastLook = 90 * time.Second
)

// AwaitRules reports whether to go on waiting for a policy that cannot be read, before the defaults are used.
func (e *Evaluation) AwaitRules(rules Rules, now time.Time) bool {
	unreadable := rules.Unreadable != nil
	switch {
	case unreadable && !e.Unruled:
		e.Unruled, e.Since = true, now.Add(policy.DefaultGate().ReachTimeout)
	case !unreadable && e.Unruled:
		e.Unruled, e.Since = false, now
	}
	return unreadable && now.Before(e.Since)
}

// Deadline is when the evaluation ends with no final report.
func (b *Boot) Deadline(gate policy.Gate) time.Time {
	eval := b.Evaluation
	allowed := gate.ReachTimeout
	if eval.Finding != nil {
		allowed = gate.Timeout
	} else if b.Windows {
		// EC2Launch starts the SSM agent only after the user data, so silence is what a slow boot sounds like.
		allowed = max(allowed, gate.Timeout)
	}
	due := b.allowedUntil(allowed)
	utmost := due.Add(gate.ReachTimeout)
	switch {
	case eval.Trouble == nil:
		return due
	case !eval.Failing():
		return fleet.Later(due, fleet.Earlier(eval.Recovered.Add(leastLook), utmost))
	case eval.Throttled:
		return utmost
	case eval.Finding != nil:
		// One failed call does not make a hung boot unreachable, which might admit it.
		return fleet.Later(due, eval.Heard.Add(gate.ReachTimeout))
	}
	return due
}

func (b *Boot) allowedUntil(allowed time.Duration) time.Time {
	return fleet.Later(fleet.Later(b.Launched, b.Evaluation.Released).Add(allowed), b.Evaluation.Since.Add(min(leastLook, allowed)))
}

// LastChance is later than any deadline, with time to act on it.
func (b *Boot) LastChance(gate policy.Gate) time.Time {
	due := fleet.Later(fleet.Later(b.Launched, b.Evaluation.Released).Add(gate.LongestWait()), b.Evaluation.Since.Add(leastLook))
	return due.Add(gate.ReachTimeout + probeSlack + LateAllowance)
}

// NextLook is when the evaluation can next move on without an event. It may be past.
func (b *Boot) NextLook(rules Rules, now time.Time) time.Time {
	eval, next := b.Evaluation, b.Deadline(rules.Gate)
	if b.testsHook(rules) {
		next = fleet.Earlier(next, fleet.Later(b.Launched.Add(rules.Probation.Limit-Poll), eval.Since.Add(leastLook)))
	}
	switch {
	case eval.Unruled && now.Before(eval.Since):
		return eval.Since
	case eval.booted():
		// It is paced, and no event tells of the end of that.
		return now
	case rules.Gate.Mode != policy.GateProbe:
		return next
	case eval.Failing():
		return now
	case eval.Probe != nil:
		return fleet.Earlier(next, eval.Probe.Until.Add(probeLag))
	case eval.Accepted:
		return now
	}
	return fleet.Earlier(next, b.Launched.Add(agentStart))
}
