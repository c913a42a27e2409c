package api

import (
	"cmp"

	"github.com/amiroll/amiroll/internal/rollout"
)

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

// NeedsAttention reports whether something has gone wrong with a workload, or it is late.
func NeedsAttention(w rollout.Status) bool {
	return w.ActionNeeded || w.Overdue || UrgencyOf(w) <= Overdue
}

// ByUrgency orders workloads: those that need a person come first, even in mid-rollout.
func ByUrgency(a, b rollout.Status) int {
	switch {
	case a.ActionNeeded == b.ActionNeeded:
		return cmp.Compare(UrgencyOf(a), UrgencyOf(b))
	case a.ActionNeeded:
		return -1
	}
	return 1
}
