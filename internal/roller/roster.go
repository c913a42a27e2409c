package roller

import (
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/rollout"
)

const (
	// rosterLife is a little over the time between ticks. An event does the work of a tick that could not get the lease.
	rosterLife = 90 * time.Second
	// Past these, reading all the records costs less than the roster does: the schedule is written twice in each pass.
	mostNamed    = 1000
	largestAlike = 32 << 10
)

// goesByRoster reports whether a pass may read only the records that the roster names.
func (p *pass) goesByRoster(cause trigger) bool {
	roster, now := p.schedule.Roster, p.clock.Now()
	return roster != nil && !cause.tick && !cause.survey && (now.Before(p.schedule.Due) || now.Sub(roster.Taken) < rosterLife)
}

// roster describes the records as the pass leaves them; nil if that is not known, or not worth keeping.
func (p *pass) roster() *rollout.Roster {
	if len(p.State.Unreadable) > 0 {
		return nil
	}
	roster := rollout.Roster{Taken: p.clock.Now()}
	if p.Unread != nil {
		roster = *p.Unread
	}
	var stored []*rollout.Record
	for _, record := range p.State.Records() {
		if p.State.Workload(record.Name).Exists() {
			stored = append(stored, record)
		}
	}
	roster = roster.With(stored, p.nextInLine(), p.clock.Now())
	size := 0
	for like := range roster.Alike {
		size += len(like)
	}
	if len(roster.Named) > mostNamed || size > largestAlike {
		return nil
	}
	return &roster
}

// nextInLine names as many of each policy's queue as could start at once, so that an event can give them a place.
func (p *pass) nextInLine() map[string]bool {
	next, queue := map[string]bool{}, p.byUrgency(func(r *rollout.Record) bool { return r.Queued })
	// The event may be the end of a first trial, which changes the order.
	onceTried := slices.SortedFunc(slices.Values(queue), rollout.ByTurnOnceTried(p.Policies.Policies, p.clock.Now()))
	for _, order := range [][]*rollout.Record{queue, onceTried} {
		ahead := map[string]int{}
		for _, record := range order {
			places := p.Policies.Policies[record.Subject.Policy].MaxParallel
			if record.Order != nil {
				places = max(places, record.Order.MaxParallel)
			}
			next[record.Name] = next[record.Name] || ahead[record.Subject.Policy] < places
			ahead[record.Subject.Policy]++
		}
	}
	return next
}
