package rollout

import (
	"time"

	"github.com/amiroll/amiroll/internal/directive"
)

// The kinds of Event.
const (
	EventStarted       = "started"
	EventFinished      = "finished"
	EventStopped       = "stopped"
	EventRolledBack    = "rolled-back"
	EventFailed        = "failed"
	EventBlocked       = "blocked"
	EventOverdue       = "overdue"
	EventOutsideChange = "outside-change"
	EventQuarantined   = "quarantined"
	EventHookRemoved   = "hook-removed"
)

// Event is a change of state: one entry in the history, and one notification. It is stored.
type Event struct {
	// ID is the same on a repeat, which a crash while sending can cause.
	ID   string    `json:"id"`
	At   time.Time `json:"at"`
	Kind string    `json:"event"`
	// Workload is empty for an event about the whole install.
	Workload string   `json:"workload,omitempty"`
	Policy   string   `json:"policy,omitempty"`
	From     []string `json:"from,omitempty"`
	To       []string `json:"to,omitempty"`
	Reason   string   `json:"reason"`
	Remedy   string   `json:"remedy,omitempty"`
	// Origin is who asked for the rollout, if anyone did.
	Origin *directive.Origin `json:"origin,omitempty"`
}
