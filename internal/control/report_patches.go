package control

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/status"
	"github.com/amiroll/amiroll/internal/store"
	"github.com/amiroll/amiroll/internal/wording"
)

// patchBatch is how many records of closed patches one page reads.
const patchBatch = 10000

// spell is one time for which a patch was open. A rollback after the rollout begins another.
type spell struct {
	rollout.Patch
	// in holds it. Its At is zero for a patch that is open still.
	in rollout.ClosedPatches
}

func (run *reportRun) addPatches(ctx context.Context, after string) (next string, _ error) {
	batch, err := run.table.Patches(ctx, after, patchBatch)
	if err != nil {
		return "", err
	}
	run.unreadable(batch.Unreadable)
	byOrder := func(a, b string) int { return cmp.Compare(store.PatchOrder(a), store.PatchOrder(b)) }
	for _, record := range run.kept.Records() {
		if (after == "" || byOrder(record.Name, after) > 0) && (batch.Last == "" || byOrder(record.Name, batch.Last) <= 0) {
			batch.ByWorkload[record.Name] = slices.Concat(batch.ByWorkload[record.Name], record.Patching.Outbox, []rollout.ClosedPatches{run.stillOpen(record)})
		}
	}
	for i, name := range slices.SortedFunc(maps.Keys(batch.ByWorkload), byOrder) {
		patches := run.patchesOf(batch.ByWorkload[name])
		if run.room -= sizeOf(patches); run.room < 0 && i > 0 {
			return after, nil
		}
		run.Patches, after = append(run.Patches, patches...), name
	}
	return batch.Last, nil
}

// stillOpen words the last delay as status does now: its times and counts may have moved on since it began.
func (run *reportRun) stillOpen(record *rollout.Record) rollout.ClosedPatches {
	delays := slices.Clone(record.Patching.Delays)
	if last := len(delays) - 1; run.endsNow && last >= 0 && delays[last].Code == record.Why.Code {
		delays[last].Reason = record.Why.Reason
	}
	return rollout.ClosedPatches{Workload: record.Name, Policy: record.Subject.Policy, Patches: record.Patching.Open, Delays: delays}
}

// patchesOf gives one workload's patches that were open at some time in the period, oldest first.
func (run *reportRun) patchesOf(all []rollout.ClosedPatches) (patches []api.Patch) {
	type identity struct {
		available    int64
		kind         rollout.PatchKind
		alias, image string
	}
	spells := map[identity][]spell{}
	for _, closed := range all {
		for _, patch := range closed.Patches {
			same := identity{patch.Available.UnixMilli(), patch.Kind, patch.Alias, patch.Image}
			spells[same] = append(spells[same], spell{patch, closed})
		}
	}
	for _, same := range slices.SortedFunc(maps.Keys(spells), func(a, b identity) int {
		return cmp.Or(cmp.Compare(a.available, b.available), cmp.Compare(a.alias, b.alias), cmp.Compare(a.image, b.image), cmp.Compare(a.kind, b.kind))
	}) {
		first, then := spells[same][0], spells[same][0]
		for _, later := range spells[same] {
			if !later.Opened.After(run.to) {
				then = later
			}
		}
		if then.Available.After(run.to) || cmp.Or(then.ended(), run.to).Before(run.from) || !run.selects(then.in.Workload, then.in.Policy) {
			continue
		}
		patch := then.asOf(run.to)
		if !first.Patched.IsZero() && first.Opened.Before(then.Opened) {
			patch.Notes = append(patch.Notes, "it was patched at "+wording.Timestamp(first.Patched)+", and went back at "+wording.Timestamp(then.Opened))
		}
		if then.Thinned {
			run.gap("thinned", "%s was over 100 images behind %s, and not all of them are listed", then.in.Workload, then.Alias)
		}
		patches = append(patches, patch)
	}
	return patches
}

func (run *reportRun) selects(workload, policy string) bool {
	return run.filter.keeps(historyItem{Entry: api.Entry{Event: rollout.Event{Workload: workload, Policy: policy}}})
}

// ended is zero while it is open.
func (s spell) ended() time.Time { return cmp.Or(s.Patched, s.in.At) }

var whyDropped = map[rollout.Dropped]string{
	rollout.Withdrawn:  "the alias went back from it",
	rollout.Unfollowed: "the workload left its policy, or that alias",
	rollout.Allowed:    "the policy then allowed the image's age",
	rollout.Traced:     "amiroll could then tell what it should run",
}

func (s spell) asOf(at time.Time) api.Patch {
	patch := api.Patch{
		Workload: s.in.Workload, Policy: s.in.Policy, Kind: s.Kind, Alias: s.Alias, Image: s.Image, ImageName: s.Name,
		State: api.PatchOpen, Available: status.Optional(s.Available), Due: status.Optional(s.Due),
	}
	open := s.ended().IsZero() || s.ended().After(at)
	if !open {
		at = s.ended()
	}
	late := !s.Due.IsZero() && at.After(s.Due)
	patch.Days = daysBetween(s.Available, at)
	if late || (!open && s.Dropped == "") {
		patch.Met = new(!late)
	}
	switch {
	case open && late:
		patch.State = api.PatchOverdue
	case open:
	case s.Dropped != "":
		patch.State = api.PatchState(s.Dropped)
	default:
		if patch.State, patch.Patched = api.PatchDone, status.Optional(s.Patched); late {
			patch.State = api.PatchLate
		}
		if s.By != s.Image {
			patch.PatchedBy = s.By
		}
	}
	if s.Found {
		patch.Notes = append(patch.Notes, "the alias named it before amiroll first looked, so it was available for longer")
	}
	if patch.State != api.PatchDone {
		s.explain(&patch, at, open)
	}
	return patch
}

// explain gives an open patch what held it up at the end, and any other what did so for longest.
func (s spell) explain(patch *api.Patch, until time.Time, open bool) {
	var why rollout.Delay
	lasted := map[string]time.Duration{}
	for i, delay := range s.in.Delays {
		ends := until
		if i+1 < len(s.in.Delays) {
			ends = fleet.Earlier(until, s.in.Delays[i+1].Since)
		}
		if delay.Since.After(until) || ends.Before(s.Available) {
			continue
		}
		patch.Delays = append(patch.Delays, delay)
		if lasted[delay.Code] += ends.Sub(fleet.Later(delay.Since, s.Available)); open || lasted[delay.Code] >= lasted[why.Code] {
			why = delay
		}
	}
	patch.Code, patch.Reason = why.Code, cmp.Or(why.Reason, "the history does not say why")
	if s.Reason != "" {
		patch.Code, patch.Reason, patch.Delays = string(s.Kind), s.Reason, nil
	}
	if !open && s.Dropped != "" {
		patch.Reason = whyDropped[s.Dropped] + "; until then: " + patch.Reason
	}
}

func daysBetween(from, to time.Time) *float64 {
	return new(math.Round(to.Sub(from).Hours()/24*100) / 100)
}
