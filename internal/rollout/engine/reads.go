package engine

import (
	"maps"
	"slices"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/hooks"
	"github.com/amiroll/amiroll/internal/rollout/mover"
	"github.com/amiroll/amiroll/internal/rollout/target"
	"github.com/amiroll/amiroll/internal/trust"
)

// Reads says what Decide must be shown of a workload, in a survey or with the Detail.
func Reads(w fleet.Workload, record *rollout.Record, detailed bool) rollout.Reads {
	var reads rollout.Reads
	for _, member := range w.Members {
		for _, use := range member.ImageRefs {
			reads.Parameters = append(reads.Parameters, use.Alias)
		}
	}
	mover.Reads(&reads, w, record, detailed)
	ro := record.Rollout
	if ro != nil && ro.Undo == nil {
		reads.AlarmsSince = ro.Started
	}
	for _, member := range w.Members {
		reads.Balancers = append(reads.Balancers, member.Balancers...)
	}
	if !detailed {
		return reads
	}
	// While instances are being replaced, once in a pass is enough to see that an image has gone.
	reads.FreshImages = record.Phase != rollout.Refreshing
	reads.Groups = slices.Collect(maps.Keys(record.Groups))
	for _, member := range w.Members {
		reads.Groups = append(reads.Groups, member.Name)
		if (ro != nil && ro.Begun) || record.OnTrial != nil || member.Short() || hooks.InDeploy(w.Stack, record, member) {
			reads.Launching = append(reads.Launching, member.Name)
		}
	}
	if trial := record.OnTrial; trial != nil && ro == nil {
		reads.Unread = fleet.Later(trial.HistoryRead, trial.Started)
	}
	if reads.Overrides = ro == nil || !ro.Begun; ro != nil {
		reads.Since, reads.Parameters = ro.Started, slices.AppendSeq(reads.Parameters, maps.Keys(ro.Pins))
	}
	return reads
}

// Images lists those that Decide must be shown, once the aliases have been read. It may repeat some.
func Images(w fleet.Workload, record *rollout.Record, histories map[string]trust.History, orders []directive.Order) []string {
	var ids []string
	for _, member := range w.Members {
		for _, use := range member.ImageRefs {
			ids = append(ids, use.Image, histories[use.Alias].Present)
			if !slices.ContainsFunc(record.ImageRefs, func(ref rollout.ImageRef) bool { return ref.Alias == use.Alias && ref.Good != "" }) {
				ids = append(ids, target.Candidates(histories[use.Alias], rollout.ImageRef{Good: use.Image})...)
			}
		}
		for _, instance := range member.Instances {
			ids = append(ids, instance.Image)
		}
	}
	for _, ref := range record.ImageRefs {
		ids = append(append(ids, ref.Chosen.Image), target.Candidates(histories[ref.Alias], ref)...)
	}
	for _, ro := range []*rollout.Rollout{record.Rollout, record.OnTrial} {
		if ro != nil {
			ids = slices.Concat(ids, ro.From.List(), ro.To.List())
		}
	}
	for _, order := range record.Orders() {
		ids = append(ids, order.Image)
	}
	for _, order := range orders {
		ids = append(ids, order.Image)
	}
	return ids
}
