package rollout

import (
	"time"

	"github.com/amiroll/amiroll/internal/directive"
)

// QueuedOrder is a person's order as one workload holds it, less its list of workloads.
// Its Aliases shrink as later orders take some of them over.
type QueuedOrder struct {
	directive.Order
	// Accepted is set once it is known not to be refused. Only then does it take the place of earlier ones.
	Accepted bool `json:"accepted,omitempty"`
	// Stalled is how long it has waited for anything but its turn, less the wait that began at StalledSince.
	Stalled      time.Duration `json:"stalled,omitempty"`
	StalledSince time.Time     `json:"stalled_since,omitzero"`
	// Seen is, to the hour, when a decision last had it in hand.
	Seen time.Time `json:"seen,omitzero"`
}

// Orders lists those that have no final answer, the one being served first.
func (r *Record) Orders() []*QueuedOrder {
	var orders []*QueuedOrder
	if r.Order != nil {
		orders = append(orders, r.Order)
	}
	return append(orders, r.Backlog...)
}

// Serving reports whether the rollout is that of the first order.
func (r *Record) Serving() bool {
	return r.Order != nil && r.Rollout != nil && r.Rollout.Origin != nil && r.Rollout.Origin.ID == r.Order.ID
}
