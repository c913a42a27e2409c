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
	// Until is zero for one that lasts until it is resumed.
	Until time.Time `json:"until,omitzero"`
}

// Bypass makes the gate admit everything for a time.
type Bypass struct {
	Origin
	Selector Selector  `json:"selector"`
	Until    time.Time `json:"until"`
}

// At leaves out the pauses that have run out. Such a one ends no other.
func (s Overrides) At(now time.Time) Overrides {
	s.Pauses = slices.DeleteFunc(slices.Clone(s.Pauses), func(pause Pause) bool { return !pause.Until.IsZero() && !now.Before(pause.Until) })
	return s
}

// Paused returns the pause that holds the subject for longest, if any does. The overrides must have been through At.
func (s Overrides) Paused(subject Subject) (longest Pause, paused bool) {
	for _, pause := range slices.Backward(s.Pauses) {
		switch {
		case !pause.Selector.Matches(subject):
		case pause.Resume:
			return longest, paused
		case pause.Until.IsZero():
			return pause, true
		case pause.Until.After(longest.Until):
			longest, paused = pause, true
		}
	}
	return longest, paused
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
