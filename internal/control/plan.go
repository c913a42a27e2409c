package control

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/request"
	"github.com/amiroll/amiroll/internal/rollout"
)

// A close look at one workload takes about half a second. These keep a plan within the function's
// time, and spare a person in a hurry a long wait for the question.
const (
	mostPlanned    = 250
	usualRehearsed = 25
)

func (h *Handler) plan(ctx context.Context, r api.Request) (api.Plan, error) {
	live, err := h.readAccount(ctx)
	if err != nil {
		return api.Plan{}, err
	}
	picked, err := live.roster.pick(r)
	if err != nil {
		return api.Plan{}, err
	}
	r.Limit = min(cmp.Or(r.Limit, mostPlanned), mostPlanned)
	names, next := paged(picked.names, r, pageSize, func(name string) string { return name })
	if len(names) == 0 {
		return api.Plan{Workloads: []api.Planned{}, Now: h.clock.Now().UTC().Truncate(time.Second), Problems: append([]fleet.Problem{}, live.Problems...)}, nil
	}
	plan, err := live.Plan(ctx, live.survey, names, nil)
	if err != nil {
		return api.Plan{}, fmt.Errorf("planning: %w", err)
	}
	actions := map[string][]string{}
	for _, workload := range plan {
		actions[workload.Record.Name] = texts(workload.Actions)
	}
	now := h.clock.Now()
	identifyAll(live.State)
	var planned []api.Planned
	for _, status := range rollout.Statuses(live.State.Records(), live.Policies.Policies, live.Switches, now) {
		if calls, picked := actions[status.Name]; picked {
			planned = append(planned, api.Planned{Status: status, Actions: calls})
		}
	}
	answer := api.Plan{Now: now.UTC().Truncate(time.Second), Problems: append([]fleet.Problem{}, live.Problems...)}
	answer.Workloads, answer.Next = paged(planned, r, pageSize, func(p api.Planned) string { return p.Name })
	answer.Next = cmp.Or(answer.Next, next)
	return answer, nil
}

// rehearse fills in what the first workloads would make of an order.
func (p *proposal) rehearse(ctx context.Context, live account) error {
	order, tried := p.order(), min(len(p.Workloads), cmp.Or(p.Request.Limit, usualRehearsed), mostPlanned)
	if tried < len(p.Workloads) {
		p.warnings = append(p.warnings, fmt.Sprintf("only the first %d were tried out; of the other %d, only what is already known to be in the way is shown. A dry run's limit may be up to %d.",
			tried, len(p.Workloads)-tried, mostPlanned))
	}
	plan, err := live.Plan(ctx, live.survey, p.Workloads[:tried], &order)
	if err != nil {
		return fmt.Errorf("planning: %w", err)
	}
	effects := map[string]*api.Effect{}
	for i := range p.effects {
		effects[p.effects[i].Name] = &p.effects[i]
	}
	for _, planned := range plan {
		effect, record := effects[planned.Record.Name], planned.Record
		if effect == nil {
			continue
		}
		effect.Outcome, effect.Note, effect.Actions = planned.Receipt.State, planned.Receipt.Reason, texts(planned.Actions)
		if effect.Outcome == "" {
			effect.Outcome = rollout.Queued
		}
		if effect.Outcome == rollout.Queued && effect.Note == "" {
			effect.Note = record.Why.Reason
			if record.Trouble != nil {
				effect.Note = record.Trouble.Reason
			}
		}
		if !effect.Outcome.Final() {
			effect.From, effect.To = ends(record, order)
		}
	}
	return nil
}

// ends says from and to which images an order moves a workload.
func ends(record *rollout.Record, order request.Order) (from, to []string) {
	if ro := record.Rollout; ro != nil && ro.Origin != nil && ro.Origin.ID == order.ID {
		if ro.Undo != nil {
			return ro.To.List(), ro.From.List()
		}
		return ro.From.List(), ro.To.List()
	}
	leaving, target := rollout.Images{}, rollout.Images{}
	for _, track := range record.Tracks {
		leaving[track.Handle], target[track.Handle] = track.Launching, track.Target
		switch {
		case order.Action == request.Rollback && track.Launching != track.Good:
			target[track.Handle] = track.Good
		case order.Action == request.Rollback:
			target[track.Handle] = track.Previous
		case record.Rollout != nil && order.Image != "":
			target[track.Handle] = order.Image
		case record.Rollout != nil:
			target[track.Handle] = track.Present
		}
	}
	return leaving.List(), target.List()
}
