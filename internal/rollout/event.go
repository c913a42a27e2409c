package rollout

import (
	"fmt"
	"maps"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/request"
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
	Origin *request.Origin `json:"origin,omitempty"`
}

func (d *decider) announce(kind string, problem fleet.Problem) {
	d.r.Events++
	event := Event{
		ID: fmt.Sprintf("%s#%06d", d.r.Name, d.r.Events), At: d.Now, Kind: kind,
		Workload: d.r.Name, Policy: d.r.Subject.Policy, Reason: problem.Reason, Remedy: problem.Remedy,
	}
	if ro := d.r.Rollout; ro != nil {
		// A track that the rollout leaves alone stays where it was.
		to := maps.Clone(ro.From)
		maps.Copy(to, ro.To)
		event.From, event.To, event.Origin = ro.From.List(), to.List(), ro.Origin
		if ro.Undo != nil {
			event.From, event.To = event.To, event.From
		}
	}
	// A topic that refuses for weeks must not grow the record past what the table takes.
	const outboxLimit = 50
	d.r.Outbox = append(d.r.Outbox[max(0, len(d.r.Outbox)+1-outboxLimit):], event)
}

// announceOnce skips a block or failure that people have already been told of.
func (d *decider) announceOnce(kind string, problem fleet.Problem) {
	if told := kind + " " + problem.Code; d.r.Told != told {
		d.r.Told = told
		d.announce(kind, problem)
	}
}
