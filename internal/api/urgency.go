package api

import "github.com/amiroll/amiroll/internal/rollout"

// Urgency is where a workload stands, for one who must decide what to look at first.
type Urgency int

// The urgencies, the most urgent first.
const (
	Failed Urgency = iota
	Blocked
	RolledBack
	Overdue
	Rolling
	Behind
	Current
)

// UrgencyOf ranks a workload.
func UrgencyOf(w rollout.Status) Urgency {
	switch {
	case w.Phase == rollout.Failed:
		return Failed
	case w.Phase == rollout.Blocked:
		return Blocked
	case w.Phase == rollout.RolledBack:
		return RolledBack
	case w.Phase.InFlight() || w.Phase == rollout.Baking:
		return Rolling
	case w.Overdue:
		return Overdue
	case w.Phase == rollout.Current:
		return Current
	}
	return Behind
}

// NeedsAttention reports whether something has gone wrong or is late.
func (u Urgency) NeedsAttention() bool { return u <= Overdue }
