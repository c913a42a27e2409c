package fleet

import (
	"slices"
	"strings"
	"time"
)

// Outcome is the gate's finding on a boot.
type Outcome string

// The outcomes.
const (
	Passed      Outcome = "passed"
	Degraded    Outcome = "degraded"
	Failed      Outcome = "failed"
	TimedOut    Outcome = "timed-out"
	Unreachable Outcome = "unreachable"
	Unsupported Outcome = "unsupported"
)

// The causes of a verdict for which the gate did not look at the boot.
const (
	CauseGateOff  = "gate-off"
	CauseBypassed = "bypassed"
)

// Verdict is the gate's finding on one boot, with evidence. It is stored.
type Verdict struct {
	Instance string    `json:"instance"`
	Group    string    `json:"group,omitempty"`
	Image    string    `json:"image"`
	Launched time.Time `json:"launched"`
	Decided  time.Time `json:"decided"`
	Outcome  Outcome   `json:"outcome"`
	Cause    string    `json:"cause,omitempty"`
	// Reason and Remedy are amiroll's own words, with nothing from the instance, so may go into notifications.
	Reason string `json:"reason,omitempty"`
	Remedy string `json:"remedy,omitempty"`
	// Module, Detail and Tail come from the instance: cleaned and bounded, but never sent in a notification.
	Module string `json:"module,omitempty"`
	Detail string `json:"detail,omitempty"`
	Tail   string `json:"tail,omitempty"`
	// BootTime is how long the instance's first boot took, from the system's start; zero if that is not known.
	BootTime time.Duration `json:"boot_time,omitempty"`
	// Probation is ProbationPassed or ProbationFailed where the boot says something of a hook on probation.
	Probation string `json:"probation,omitempty"`
	// Held is set when the hook held the instance for this verdict.
	Held bool `json:"held"`
	// Paced is how long it was held after its boot, for its load balancer. Unregistered is why the gate could not register it meanwhile.
	Paced        time.Duration `json:"paced,omitempty"`
	Unregistered string        `json:"unregistered,omitempty"`
	// LaterBoot is set when the instance has come out of a warm pool, and so ran its scripts long before Launched.
	LaterBoot bool `json:"later_boot,omitempty"`
	// Acceptable is the policy's judgement of the outcome, before any waiver.
	Acceptable bool `json:"acceptable"`
	// Waived is set when enforce: false or a bypass lets an unacceptable boot in.
	Waived bool `json:"waived,omitempty"`
	// Blames is set when an unacceptable boot counts against the image. An SSM outage or a missing
	// permission never does, and a silent agent only while the group's other instances answer.
	Blames bool `json:"blames,omitempty"`
	// Unwitnessed is set where it would, had another instance answered.
	Unwitnessed bool `json:"unwitnessed,omitempty"`
}

// What a boot can show of a hook on probation.
const (
	ProbationPassed = "passed"
	ProbationFailed = "failed"
)

// Probation is the time in which an attached hook has yet to show that a group's boots work under it.
type Probation struct {
	Since time.Time `json:"since"`
	// Limit is how long a launch of an image that the group already runs may be held.
	Limit time.Duration `json:"limit"`
	// Runs are the images that the group serves on, beyond those known to be good.
	Runs []string `json:"runs,omitempty"`
	// Passed is set once it is over, to the sources whose scripts passed. It still covers launches from any
	// other, as a deploy launches from new scripts before the roller can read them.
	Passed []string `json:"passed,omitempty"`
}

// Covers reports whether a launch from the source is on probation.
func (p Probation) Covers(source string) bool {
	numbered := source != "" && !strings.Contains(source, "/$")
	return p.Limit > 0 && (len(p.Passed) == 0 || numbered && !slices.Contains(p.Passed, source))
}

// Good reports whether the boot was seen to finish acceptably.
func (v Verdict) Good() bool { return v.Acceptable && (v.Outcome == Passed || v.Outcome == Degraded) }

// Unjudged reports whether it only notes that the gate stood aside.
func (v Verdict) Unjudged() bool { return v.Cause == CauseGateOff || v.Cause == CauseBypassed }

// Refused reports whether the gate abandoned the instance, or would have, had it been held.
func (v Verdict) Refused() bool { return !v.Acceptable && !v.Waived }

// BootCheck is a queue message that asks the gate to look at an instance. Repeats are harmless.
type BootCheck struct {
	// Kind is CheckHeld or CheckRunning.
	Kind     string `json:"amiroll"`
	Instance string `json:"instance"`
	// Group is empty for an instance in no group.
	Group string `json:"group,omitempty"`
	// NotBefore asks for a new verdict on a running instance whose last one is older.
	NotBefore time.Time `json:"not_before,omitzero"`
}

// The kinds of BootCheck.
const (
	// CheckHeld stands in for a launch event that may have been lost.
	CheckHeld = "held"
	// CheckRunning asks for a verdict on an instance that no hook holds.
	CheckRunning = "running"
)
