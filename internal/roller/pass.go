package roller

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/store"
	"github.com/amiroll/amiroll/internal/views"
)

const (
	surveyEvery = 5 * time.Minute
	// tickSlack lets the tick that falls just short of five minutes make the survey.
	tickSlack = 30 * time.Second
	// soonDelay is the pause between looks at a change set that is being made.
	soonDelay = 3 * time.Second
)

// pass is the work done under one lease.
type pass struct {
	*Handler
	*views.Session
	schedule store.Schedule
	stopBy   time.Time
	// soon names the workloads to look at again in a few seconds.
	soon map[string]bool
	// reconciled names the workloads that have been reconciled.
	reconciled map[string]bool
	// surveyed is set once the whole fleet has been seen, and muted once an announcement has failed.
	surveyed, muted bool
	// failures are records that could not be stored or sent. Other workloads go on.
	failures []error
}

func (p *pass) outOfTime() bool { return !p.clock.Now().Before(p.stopBy) }

// pastOvertime is outOfTime for single writes, which may go on a little longer so that reconciles cannot starve them.
func (p *pass) pastOvertime(shares int) bool {
	const share = 20
	return !p.clock.Now().Before(p.stopBy.Add(time.Duration(shares) * p.settings.Timeout / share))
}

// run leaves in the schedule when the next pass is due, which after a failure is at once.
func (p *pass) run(ctx context.Context, cause trigger) error {
	roster, wasDue := p.schedule.Roster, p.schedule.Due
	if !p.goesByRoster(cause) {
		roster = nil
	}
	p.schedule.Due, p.schedule.Roster = time.Time{}, nil
	if cause.survey {
		p.schedule.Survey = time.Time{}
	}
	p.soon, p.reconciled = map[string]bool{}, map[string]bool{}
	if err := p.begin(ctx, roster); err != nil {
		return err
	}
	p.serveInFlight(ctx, cause)
	if cause.survey {
		p.failures = append(p.failures, p.survey(ctx))
	} else {
		p.serveQueue(ctx)
	}
	p.serveSoon(ctx)
	p.failures = append(p.failures, p.notify(ctx))
	if p.schedule.Due = p.due(); p.Unread != nil {
		// The workloads that were not read are due when they were, and some may now have their turn.
		p.schedule.Due = fleet.Earlier(p.schedule.Due, wasDue)
	}
	if err := errors.Join(p.failures...); err != nil {
		return err
	}
	p.schedule.Roster = p.roster()
	return nil
}

func (p *pass) byUrgency(keep func(*rollout.Record) bool) []*rollout.Record {
	records := slices.DeleteFunc(p.State.Records(), func(r *rollout.Record) bool { return !keep(r) })
	slices.SortFunc(records, p.Peers.ByUrgency(p.Policies.Policies, p.clock.Now()))
	return records
}

// serveInFlight comes first, so that a failing rollout never waits for a survey.
func (p *pass) serveInFlight(ctx context.Context, cause trigger) {
	var alarmed map[string]bool
	if cause.only == "" {
		var err error
		if alarmed, err = p.Alarmed(ctx); err != nil {
			p.log.WarnContext(ctx, "alarms not read", "error", err)
		}
	}
	now, until := p.clock.Now(), p.stopBy
	if cause.survey {
		// Only the survey takes up new orders, so it keeps half of the time, or more if that was not enough.
		if until = now.Add(until.Sub(now) / 2); p.surveyLate() {
			until = now.Add(until.Sub(now) / 2)
		}
	}
	watched := slices.DeleteFunc(p.State.Records(), func(r *rollout.Record) bool {
		// One that waits only for the gate's trial is left to a survey, which goes by urgency.
		return !alarmed[r.Name] && (!r.NeedsReconcile(now) || !cause.concerns(r) || (r.Rollout == nil && cause.survey))
	})
	first := max(slices.IndexFunc(watched, func(r *rollout.Record) bool { return r.Name >= p.schedule.Cursor }), 0)
	for _, record := range slices.Concat(watched[first:], watched[:first]) {
		if !p.clock.Now().Before(until) {
			p.schedule.Cursor = record.Name
			return
		}
		p.reconcile(ctx, record.Name, record.Locator)
	}
}

// serveQueue gives free places to the workloads that wait for one.
func (p *pass) serveQueue(ctx context.Context) {
	for _, record := range p.byUrgency(func(r *rollout.Record) bool { return r.Queued }) {
		if !p.outOfTime() && p.Peers.HasTurn(record, p.Rules(record)) {
			p.reconcile(ctx, record.Name, record.Locator)
		}
	}
}

// serveSoon waits out change sets, which take seconds and send no event.
func (p *pass) serveSoon(ctx context.Context) {
	for len(p.soon) > 0 && !p.outOfTime() {
		if p.clock.Sleep(ctx, soonDelay) != nil {
			return
		}
		for _, record := range p.byUrgency(func(r *rollout.Record) bool { return p.soon[r.Name] }) {
			if !p.outOfTime() {
				p.reconcile(ctx, record.Name, record.Locator)
			}
		}
		// Whatever has been asked meanwhile gets a fresh pass, which takes these up too.
		if schedule, err := p.table.Schedule(ctx); err != nil || schedule.Asked {
			return
		}
	}
}

// due is when a tick next has work: the survey, a rollout, or the end of a bake.
func (p *pass) due() time.Time {
	now, due := p.clock.Now(), p.schedule.Survey
	for _, record := range p.State.Records() {
		if at := record.Due(p.Rules(record), now); !at.IsZero() && at.Before(due) {
			due = at
		}
	}
	return due
}

// nextSurvey is in five minutes, or when a window opens.
func (p *pass) nextSurvey(began time.Time) time.Time {
	next := began.Add(surveyEvery - tickSlack)
	for _, rules := range p.Policies.Policies {
		if opening, found := rules.Calendar.Next(began); found && opening.Opens.Before(next) {
			next = opening.Opens
		}
	}
	return next
}

func (p *pass) fail(workload string, err error) {
	p.failures = append(p.failures, fmt.Errorf("workload %s: %w", workload, err))
}
