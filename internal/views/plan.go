package views

import (
	"context"
	"slices"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/engine"
)

// Planned is what a pass would decide now for one workload.
type Planned struct {
	// Record is as it would be after the decision. Its Rollout says from and to which images it would move.
	Record *rollout.Record
	// Actions are the first calls that the roller would make.
	Actions []rollout.Action
	// Receipt answers the order, if one was given. It is zero where the workload could not be read.
	Receipt rollout.Receipt
}

// Plan is a pass over the named workloads of a survey, without its third step. With an order, it decides as if
// they had been given that. The session is left with the records as they would be after the pass.
func (s *Session) Plan(ctx context.Context, survey *Survey, workloads []string, order *directive.Order) ([]Planned, error) {
	picked := slices.DeleteFunc(slices.Clone(survey.Workloads), func(w fleet.Workload) bool {
		return len(w.Policies) == 0 || !slices.Contains(workloads, w.Name)
	})
	if order != nil {
		for _, w := range picked {
			s.orders[w.Name] = append(s.orders[w.Name], *order)
		}
		wanted := names{}
		wanted.add(order.Image)
		if err := s.readImages(ctx, wanted); err != nil {
			return nil, err
		}
	}
	planned := make([]Planned, len(picked))
	for i, w := range picked {
		planned[i] = s.planFor(ctx, survey, w, order)
	}
	return planned, nil
}

func (s *Session) planFor(ctx context.Context, survey *Survey, w fleet.Workload, order *directive.Order) Planned {
	decision := engine.Decide(s.Record(w.Name), s.View(survey, w))
	if decision.NeedsDetail {
		decision = engine.Decide(s.Record(w.Name), s.Look(ctx, w.Name, w.Locator))
	}
	s.Adopt(decision.Record)
	planned := Planned{Record: decision.Record, Actions: decision.Actions}
	if order != nil {
		planned.Receipt, _ = decision.Record.Receipt(order.ID)
	}
	return planned
}
