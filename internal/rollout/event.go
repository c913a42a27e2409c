package rollout

import (
	"slices"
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
	EventStalled       = "stalled"
	EventLeft          = "left"
	EventOutsideChange = "outside-change"
	EventQuarantined   = "quarantined"
	EventAdmittedBlind = "admitted-blind"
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

	// The first release stored none of the rest.
	Severity Severity `json:"severity,omitempty"`
	// Rollout is the id of the one that the event is about, if any.
	Rollout string `json:"rollout,omitempty"`
	// Images has those of From and To that EC2 listed.
	Images []RunningImage `json:"images,omitempty"`
}

// Severity is how soon a person should read a notification.
type Severity string

// The severities.
const (
	// Info is routine.
	Info Severity = "info"
	// Warning did not go as planned, but amiroll carries on.
	Warning Severity = "warning"
	// Critical needs a person.
	Critical Severity = "critical"
)

// AtLeast reports whether it is as severe as another, or more.
func (s Severity) AtLeast(other Severity) bool {
	order := []Severity{Info, Warning, Critical}
	return slices.Index(order, s) >= slices.Index(order, other)
}

// SeverityOf is that of a kind of event.
func SeverityOf(kind string) Severity {
	switch kind {
	case EventStarted, EventFinished:
		return Info
	case EventStopped, EventOutsideChange, EventHookRemoved, EventLeft, EventAdmittedBlind:
		return Warning
	}
	return Critical
}
