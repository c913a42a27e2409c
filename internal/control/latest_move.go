package control

import (
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/demand"
	"github.com/amiroll/amiroll/internal/store"
)

// narrowToLatestMove keeps, of a rollback's several workloads, those that made their alias's latest move.
// In the middle of a wave the others still run the good image, and must not go back from it.
func (p *proposal) narrowToLatestMove(state *store.State) error {
	if len(p.Workloads) < 2 {
		return nil
	}
	latest := latestMoves(state, p.Workloads)
	if len(latest) == 0 {
		return nil
	}
	var moved, spared []string
	for _, name := range p.Workloads {
		record := &state.Workloads[name].Value
		if slices.ContainsFunc(record.ImageRefs, func(ref rollout.ImageRef) bool {
			return latest[ref.Alias] != "" && p.wouldLeave(record, latest[ref.Alias])
		}) {
			moved = append(moved, name)
		} else {
			spared = append(spared, name)
		}
	}
	images := listed(slices.Compact(slices.Sorted(maps.Values(latest))))
	if len(moved) == 0 {
		return api.Invalid(`the latest move was to %s, and no selected workload is still on it: to leave another image, name it as "image"`, images)
	}
	if len(spared) > 0 {
		p.warnings = append(p.warnings, "left alone, as they are not on "+images+": "+listed(spared))
	}
	p.Workloads = moved
	return nil
}

// latestMoves gives, by alias, the image that some of the workloads last moved to, or tried to.
func latestMoves(state *store.State, workloads []string) map[string]string {
	images, times := map[string]string{}, map[string]time.Time{}
	note := func(alias, image string, at time.Time) {
		if at.After(times[alias]) {
			images[alias], times[alias] = image, at
		}
	}
	for _, name := range workloads {
		record := &state.Workloads[name].Value
		for _, move := range demand.LastMoves(record) {
			note(move.Alias, move.Leaving, move.At)
		}
		for _, ref := range record.ImageRefs {
			note(ref.Alias, ref.Present, record.Bars[ref.Present].At)
		}
	}
	return images
}
