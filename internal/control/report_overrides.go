package control

import (
	"context"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/store"
)

func (run *reportRun) addOverrides(ctx context.Context, after string) (next string, _ error) {
	within := store.Range{Partition: store.RequestsPartition, From: byTime, To: byTime + store.SortableTime(run.to) + "$"}
	requests, unreadable, err := store.List[entry](ctx, run.table, within)
	if err != nil {
		return "", err
	}
	run.unreadable(unreadable)
	standing := run.standingAtStart(requests)
	for _, record := range requests {
		asked, place := record.Value, placeOf(record.Key)
		if place <= after || (asked.Origin.At.Before(run.from) && !standing[asked.Origin.ID]) {
			continue
		}
		if err := run.loadWorkloads(ctx, &asked); err != nil {
			return "", err
		}
		// One for everything, or about an image, bears on any workload.
		named := historyItem{Entry: api.Entry{Workloads: asked.Workloads}, asked: &asked}
		if asked.Request.Selects() && !asked.Request.All && !run.filter.keeps(named) {
			continue
		}
		override := api.Override{Origin: asked.Origin, Action: asked.Request.Action, Summary: asked.Summary, Workloads: asked.Workloads}
		if run.room -= sizeOf(override); run.room < 0 && len(run.Overrides) > 0 {
			return after, nil
		}
		run.Overrides, after = append(run.Overrides, override), place
	}
	return "", nil
}

// standingAtStart marks, by id, the pauses, bypasses and quarantines that held when the period began.
func (run *reportRun) standingAtStart(requests []*store.Record[entry]) map[string]bool {
	var then directive.Overrides
	for _, record := range requests {
		if asked := record.Value; asked.Origin.At.Before(run.from) {
			applyOverride(&then, asked)
			pruneOverrides(&then, asked.Origin.At)
		}
	}
	standing := map[string]bool{}
	for _, pause := range standingPauses(then.At(run.from).Pauses, run.from) {
		standing[pause.ID] = true
	}
	for _, bypass := range standingBypasses(then.Bypasses, run.from) {
		standing[bypass.ID] = true
	}
	for _, origin := range then.Quarantined {
		standing[origin.ID] = true
	}
	return standing
}
