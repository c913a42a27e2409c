package directive

import (
	"time"
)

// The actions that the roller carries out.
const (
	Refresh  = "refresh"
	Rollback = "rollback"
	Cancel   = "cancel"
)

const (
	// StartWithin is how long an order may wait for anything but its turn.
	StartWithin = time.Hour
	// RollerAway is how long the roller may leave an order that waits its turn unattended, before it is too old to act on.
	RollerAway = 12 * time.Hour
)

// Origin says who asked for something, as they claim, and why.
type Origin struct {
	ID     string    `json:"id"`
	By     string    `json:"by,omitempty"`
	Reason string    `json:"reason"`
	At     time.Time `json:"at"`
}

// Order is a refresh, rollback or cancel that control has checked and stored for the roller.
// The roller answers it with a receipt in each workload's record.
type Order struct {
	Origin
	Action string `json:"action"`
	// Workloads is what the selector matched when the order was taken.
	Workloads []string `json:"workloads"`
	// Aliases, if any, narrows the order to those of each workload's aliases.
	Aliases     []string `json:"aliases,omitempty"`
	Image       string   `json:"image,omitempty"`
	Force       bool     `json:"force,omitempty"`
	MaxParallel int      `json:"max_parallel,omitempty"`
}

// Covers reports whether the order is about the alias.
func (o Order) Covers(alias string) bool {
	return len(o.Aliases) == 0 || NamesAlias(o.Aliases, alias)
}
