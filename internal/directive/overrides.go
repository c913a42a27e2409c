package directive

import (
	"slices"
	"time"
)

// Overrides are the pauses, bypasses and quarantines. Control writes them, and they hold from that moment.
type Overrides struct {
	// Pauses and Bypasses are in the order given: the last one that matches decides.
	Pauses   []Pause  `json:"pauses,omitempty"`
	Bypasses []Bypass `json:"bypasses,omitempty"`
	// Quarantined and Released are by image. A release forgives all that was held against the image before it.
	Quarantined map[string]Origin `json:"quarantined,omitempty"`
	Released    map[string]Origin `json:"released,omitempty"`
	// Retired is set while amiroll is being removed: no hook is attached and no rollout starts.
	Retired bool `json:"retired,omitempty"`
}

// Pause is a pause, or with Resume the end of one.
type Pause struct {
	Origin
	Selector Selector `json:"selector"`
	Resume   bool     `json:"resume,omitempty"`
}

// Bypass makes the gate admit everything for a time.
type Bypass struct {
	Origin
	Selector Selector  `json:"selector"`
	Until    time.Time `json:"until"`
}

// Paused returns the pause that holds the subject, if any.
func (s Overrides) Paused(subject Subject) (Pause, bool) {
	for _, pause := range slices.Backward(s.Pauses) {
		if pause.Selector.Matches(subject) {
			return pause, !pause.Resume
		}
	}
	return Pause{}, false
}

// Bypassed returns the bypass that covers the subject now, if any.
func (s Overrides) Bypassed(subject Subject, now time.Time) (Bypass, bool) {
	for _, bypass := range slices.Backward(s.Bypasses) {
		if bypass.Selector.Matches(subject) {
			return bypass, now.Before(bypass.Until)
		}
	}
	return Bypass{}, false
}
