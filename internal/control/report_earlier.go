package control

import (
	"context"
	"slices"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/status"
	"github.com/amiroll/amiroll/internal/store"
	"github.com/amiroll/amiroll/internal/wording"
)

// addEarlierPatches makes what it can of the first release's history, which has only rollouts.
func (run *reportRun) addEarlierPatches(ctx context.Context, after string) (next string, _ error) {
	until, first := run.to, run.kept.schedule.Unmanaged.First
	if !first.IsZero() && first.Before(until) {
		until = first
	}
	within := store.Range{Partition: store.HistoryPartition, From: max(store.SortableTime(run.from), after+" "), To: store.SortableTime(until) + "$", Limit: patchBatch}
	if within.From > within.To {
		return "", nil
	}
	events, unreadable, err := store.List[rollout.Event](ctx, run.table, within)
	if err != nil {
		return "", err
	}
	run.unreadable(unreadable)
	for i, record := range events {
		if event := record.Value; event.Severity == "" {
			run.gap("older-history", "until %s an earlier release kept the history. It has the rollouts that finished, but no due times, "+
				"and nothing of the images that a workload skipped or never took", wording.Timestamp(until))
			patches := run.finishedBy(event)
			if run.room -= sizeOf(patches); run.room < 0 && i > 0 {
				return after, nil
			}
			run.Patches = append(run.Patches, patches...)
		}
		after = record.Key.Sort
	}
	if len(events)+len(unreadable) < patchBatch {
		return "", nil
	}
	return after, nil
}

func (run *reportRun) finishedBy(event rollout.Event) (patches []api.Patch) {
	for _, image := range event.To {
		if event.Kind != rollout.EventFinished || slices.Contains(event.From, image) || !run.selects(event.Workload, event.Policy) {
			continue
		}
		patch := api.Patch{
			Workload: event.Workload, Policy: event.Policy, Kind: rollout.NewImage, Image: image, State: api.PatchDone, Patched: status.Optional(event.At),
			Notes: []string{"from an earlier release's history: its due time is not known, and it counts as patched at the end of the bake"},
		}
		if record := run.kept.Workloads[event.Workload]; record != nil {
			patch.ImageName = record.Value.ImageNames()[image]
			run.findAvailable(&patch, record.Value.Subject.Aliases)
		}
		patches = append(patches, patch)
	}
	return patches
}

// findAvailable looks in the aliases' own histories, which may reach back that far.
func (run *reportRun) findAvailable(patch *api.Patch, aliases []string) {
	for _, alias := range aliases {
		history := run.kept.Aliases[alias]
		if history == nil {
			continue
		}
		for _, sighting := range history.Value.Sightings {
			if sighting.Image == patch.Image && !sighting.Seen.After(*patch.Patched) {
				patch.Alias, patch.Available, patch.Days = alias, status.Optional(sighting.Seen), daysBetween(sighting.Seen, *patch.Patched)
			}
		}
	}
}
