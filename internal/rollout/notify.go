package rollout

import (
	"fmt"
	"maps"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
)

func (d *Draft) Announce(kind string, problem fleet.Problem) {
	d.Record.Events++
	event := Event{
		ID: fmt.Sprintf("%s#%06d", d.Record.Name, d.Record.Events), At: d.Now, Kind: kind,
		Workload: d.Record.Name, Policy: d.Record.Subject.Policy, Reason: problem.Reason, Remedy: problem.Remedy,
	}
	if ro := d.Record.Rollout; ro != nil {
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
	d.Record.Outbox = append(d.Record.Outbox[max(0, len(d.Record.Outbox)+1-outboxLimit):], event)
}

// AnnounceOnce skips a block or failure that people have already been told of.
func (d *Draft) AnnounceOnce(kind string, problem fleet.Problem) {
	if told := kind + " " + problem.Code; d.Record.Told != told {
		d.Record.Told = told
		d.Announce(kind, problem)
	}
}

// clearFor is how long a block must have been gone for its return to be news. One that comes and goes with scaling is not.
const clearFor = time.Hour

func (d *Draft) Block(why fleet.Problem) {
	if (d.Was == Waiting || d.Was == RolledBack) && d.Since(d.Record.Since) >= clearFor {
		d.Record.Told = ""
	}
	d.Show(Blocked, why)
	d.AnnounceOnce(EventBlocked, why)
}
