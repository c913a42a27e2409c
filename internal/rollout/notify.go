package rollout

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
)

const (
	// outboxLimit keeps a topic that refuses for weeks from growing the record past what the table takes.
	outboxLimit = 50
	// clearFor is how long a condition must have been gone for its return to be news. One that comes and goes with scaling is not.
	clearFor = time.Hour
)

// Notice is a lasting condition that people have been told of.
type Notice struct {
	// Key is the rollout, the event and the code.
	Key string `json:"key"`
	// Gone is when the condition was first missed; zero while it lasts.
	Gone time.Time `json:"gone,omitzero"`
}

// Announce puts an event in the outbox.
func (d *Draft) Announce(kind string, problem fleet.Problem) {
	d.Record.Events++
	event := Event{
		ID: fmt.Sprintf("%s#%06d", d.Record.Name, d.Record.Events), At: d.Now, Kind: kind, Severity: SeverityOf(kind),
		Workload: d.Record.Name, Policy: d.Record.Subject.Policy, Reason: problem.Reason, Remedy: problem.Remedy,
	}
	if ro := d.Record.Rollout; ro != nil {
		// An image reference that the rollout leaves alone stays where it was.
		to := maps.Clone(ro.From)
		maps.Copy(to, ro.To)
		event.From, event.To, event.Origin = ro.From.List(), to.List(), ro.Origin
		event.Rollout, event.Images = ro.ID, d.describeImages(slices.Concat(event.From, event.To))
		if ro.Undo != nil {
			event.From, event.To = event.To, event.From
		}
	}
	d.Record.Outbox = append(d.Record.Outbox[max(0, len(d.Record.Outbox)+1-outboxLimit):], event)
}

// AnnounceOnce is for a lasting condition, which each decision that finds it raises again.
func (d *Draft) AnnounceOnce(kind string, problem fleet.Problem) {
	if d.raise(d.Record.attempt() + kind + " " + problem.Code) {
		d.Announce(kind, problem)
	}
}

// raise notes that a condition holds, and reports whether that is news.
func (d *Draft) raise(key string) bool {
	d.raised = append(d.raised, key)
	known := slices.IndexFunc(d.Record.Notified, func(n Notice) bool { return n.Key == key && !n.stale(d.Now) })
	if known >= 0 {
		d.Record.Notified[known].Gone = time.Time{}
		return false
	}
	d.Record.Notified = append(d.Record.Notified, Notice{Key: key})
	return true
}

// forgetNotices is for a rollout that begins in the same second as another, and so has its id.
func (d *Draft) forgetNotices(rolloutID string) {
	d.Record.Notified = slices.DeleteFunc(d.Record.Notified, func(n Notice) bool { return strings.HasPrefix(n.Key, rolloutID) })
}

func (n Notice) stale(now time.Time) bool { return !n.Gone.IsZero() && now.Sub(n.Gone) >= clearFor }

// attempt names the rollout, if there is one. That a request has taken it over, or that amiroll has given up undoing it, is news.
func (r *Record) attempt() string {
	ro := r.Rollout
	if ro == nil {
		return ""
	}
	name := ro.ID
	if ro.Origin != nil {
		name += "/" + ro.Origin.ID
	}
	if ro.Undo != nil && ro.Undo.Stuck != nil && ro.Undo.Stuck.RetryAt.IsZero() {
		name += "/given-up"
	}
	return name + " "
}

// NoteGoneConditions is for the end of a decision that saw the whole workload: what it has not raised has gone.
func (d *Draft) NoteGoneConditions() {
	d.Record.Notified = slices.DeleteFunc(d.Record.Notified, func(n Notice) bool { return n.stale(d.Now) })
	for i, notice := range d.Record.Notified {
		if notice.Gone.IsZero() && !slices.Contains(d.raised, notice.Key) {
			d.Record.Notified[i].Gone = d.Now
		}
	}
}

// Block shows that the workload needs a person, and tells one.
func (d *Draft) Block(why fleet.Problem) {
	d.Show(Blocked, why)
	d.AnnounceOnce(EventBlocked, why)
}

// ShowRolledBack is Block for a workload that is kept from its alias's image. A rollback is only one of the ways to get there.
func (d *Draft) ShowRolledBack(why fleet.Problem) {
	if d.raise(d.Record.rolledBackKey()) && d.Record.Phase != RolledBack {
		d.Announce(EventBlocked, why)
	}
	d.Show(RolledBack, why)
}

// NoteRollbackTold keeps ShowRolledBack from repeating the rollback's own event.
func (d *Draft) NoteRollbackTold() { d.raise(d.Record.rolledBackKey()) }

func (r *Record) rolledBackKey() string { return EventRolledBack + " " + r.Presents() }
