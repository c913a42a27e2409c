package store

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/rollout"
)

// These share the history's partition, and sort after its events, whose keys start with a year.
const (
	patchesPrefix   = "patches#"
	unmanagedPrefix = "unmanaged#"
)

// PatchOrder is where a workload's patches lie among others'. No name holds a colon, so each workload's are together.
func PatchOrder(workload string) string { return workload + ":" }

// AddPatches appends to the history. A repeat changes nothing.
func (t *Table) AddPatches(ctx context.Context, closed rollout.ClosedPatches) error {
	first := closed.Patches[0]
	sortKey := patchesPrefix + PatchOrder(closed.Workload) + SortableTime(closed.At) + "#" + string(first.Kind) + first.Image
	return Append(ctx, t, Key{HistoryPartition, sortKey}, closed, closed.At.Add(HistoryLife))
}

// PatchBatch is all the closed patches of some workloads that follow each other in PatchOrder.
type PatchBatch struct {
	ByWorkload map[string][]rollout.ClosedPatches
	Unreadable []Unreadable
	// Last is the last of those workloads, if others may follow.
	Last string
}

// Patches reads about so many records, beginning after a workload or, if that is empty, with the first.
func (t *Table) Patches(ctx context.Context, after string, limit int) (PatchBatch, error) {
	within := Prefixed(HistoryPartition, patchesPrefix)
	if within.Limit = limit; after != "" {
		within.From += PatchOrder(after) + lastRune
	}
	batch, read, last := PatchBatch{ByWorkload: map[string][]rollout.ClosedPatches{}}, 0, ""
	take := func(found item) {
		read, last = read+1, keyOf(found).Sort
		if record := decodeOrNote[rollout.ClosedPatches](found, &batch.Unreadable); record != nil {
			batch.ByWorkload[record.Value.Workload] = append(batch.ByWorkload[record.Value.Workload], record.Value)
		}
	}
	if err := t.each(ctx, within, take); err != nil || read < limit {
		return batch, err
	}
	batch.Last, _, _ = strings.Cut(strings.TrimPrefix(last, patchesPrefix), ":")
	rest := Range{Partition: HistoryPartition, From: last + " ", To: patchesPrefix + PatchOrder(batch.Last) + lastRune}
	err := t.each(ctx, rest, take)
	return batch, err
}

// Unmanaged lists the groups that were in no policy from a time on. A long list is stored in parts.
type Unmanaged struct {
	At     time.Time `json:"at"`
	Groups []string  `json:"groups"`
}

// UnmanagedLog is what the roller remembers of the lists that it has stored.
type UnmanagedLog struct {
	// First is when it stored the first, and so since when the history holds all that a report needs.
	First  time.Time `json:"first"`
	Last   time.Time `json:"last"`
	Digest string    `json:"digest"`
}

// AddUnmanaged appends to the history. The part by which a list is found goes last, so that none is found half written.
func (t *Table) AddUnmanaged(ctx context.Context, list Unmanaged) error {
	for i, names := range slices.Backward(SplitNames(list.Groups)) {
		sortKey := unmanagedPrefix + SortableTime(list.At)
		if i > 0 {
			sortKey = fmt.Sprintf("more-%s#%d", sortKey, i)
		}
		if err := Append(ctx, t, Key{HistoryPartition, sortKey}, Unmanaged{list.At, names}, list.At.Add(HistoryLife)); err != nil {
			return err
		}
	}
	return nil
}

// UnmanagedAt reads the list that held at a time. Its At is zero if there was none yet.
func (t *Table) UnmanagedAt(ctx context.Context, at time.Time) (Unmanaged, error) {
	latest := Range{Partition: HistoryPartition, From: unmanagedPrefix, To: unmanagedPrefix + SortableTime(at), NewestFirst: true, Limit: 1}
	parts, unreadable, err := List[Unmanaged](ctx, t, latest)
	if err == nil && len(parts) > 0 {
		var more []*Record[Unmanaged]
		more, unreadable, err = List[Unmanaged](ctx, t, Prefixed(HistoryPartition, "more-"+parts[0].Key.Sort))
		parts = append(parts, more...)
	}
	if len(unreadable) > 0 {
		err = unreadable[0].Err
	}
	var list Unmanaged
	for _, part := range parts {
		list.At, list.Groups = part.Value.At, append(list.Groups, part.Value.Groups...)
	}
	slices.Sort(list.Groups)
	return list, err
}
