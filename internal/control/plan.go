package control

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout/status"
)

// mostPlanned keeps a plan within the function's time, as reading one workload afresh takes about half a second.
const mostPlanned = 250

func (h *Handler) plan(ctx context.Context, r api.Request) (api.Plan, error) {
	live, err := h.surveyFleet(ctx)
	if err != nil {
		return api.Plan{}, err
	}
	picked, err := live.known.pick(r)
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
	for _, status := range status.Statuses(live.State.Records(), live.Policies.Policies, live.Overrides, now) {
		if calls, picked := actions[status.Name]; picked {
			planned = append(planned, api.Planned{Status: status, Actions: calls})
		}
	}
	answer := api.Plan{Now: now.UTC().Truncate(time.Second), Problems: append([]fleet.Problem{}, live.Problems...)}
	answer.Workloads, answer.Next = paged(planned, r, pageSize, func(p api.Planned) string { return p.Name })
	answer.Next = cmp.Or(answer.Next, next)
	return answer, nil
}
