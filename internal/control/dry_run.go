package control

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/demand"
)

// usualDryRunLimit spares a person in a hurry a long wait for the question.
const usualDryRunLimit = 25

// dryRun fills in what the first workloads would make of an order.
func (p *proposal) dryRun(ctx context.Context, live liveFleet) error {
	order, tried := p.order(), min(len(p.Workloads), cmp.Or(p.Request.Limit, usualDryRunLimit), mostPlanned)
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
		for _, id := range slices.Concat(effect.From, effect.To) {
			if name := live.Image(id).Name; name != "" {
				rollout.Put(&p.imageNames, id, name)
			}
		}
	}
	return nil
}

// ends says from and to which images an order moves a workload.
func ends(record *rollout.Record, order directive.Order) (from, to []string) {
	if ro := record.Rollout; ro != nil && ro.Origin != nil && ro.Origin.ID == order.ID {
		if ro.Undo != nil {
			return ro.To.List(), ro.From.List()
		}
		return ro.From.List(), ro.To.List()
	}
	leaving, target := rollout.Images{}, rollout.Images{}
	if order.Action == directive.Rollback {
		for _, move := range demand.Reversals(record, order) {
			leaving[move.RefName], target[move.RefName] = move.Leaving, move.Back
		}
		return leaving.List(), target.List()
	}
	for _, ref := range record.ImageRefs {
		leaving[ref.Name], target[ref.Name] = ref.Launching, ref.Target
		switch {
		case record.Rollout != nil && order.Image != "":
			target[ref.Name] = order.Image
		case record.Rollout != nil:
			target[ref.Name] = ref.Present
		}
	}
	return leaving.List(), target.List()
}
