package control

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/store"
)

const (
	usualHistoryLimit = 100
	// historyBatch is how many records of each kind are read at a time, and historyBatches how often for one answer.
	historyBatch   = 500
	historyBatches = 40
)

// historyItem is an entry with its place in the history: its sortable time, "#" and its id.
type historyItem struct {
	place string
	api.Entry
	asked *entry
}

func (h *Handler) history(ctx context.Context, r api.Request) (api.History, error) {
	now := h.clock.Now()
	from, to, err := r.Period(now)
	if err != nil {
		return api.History{}, err
	}
	before := store.SortableTime(to.Add(time.Millisecond))
	if r.Page != "" {
		at, _, _ := strings.Cut(r.Page, "#")
		if _, err := time.Parse(time.RFC3339, at); err != nil {
			return api.History{}, badPage(r)
		}
		before = r.Page
	}
	state, err := h.table.State(ctx)
	if err != nil {
		return api.History{}, fmt.Errorf("reading the roller's records: %w", err)
	}
	if r.ID != "" {
		asked, err := h.knownRequest(ctx, r.ID)
		if err != nil {
			return api.History{}, err
		}
		from = slices.MaxFunc([]time.Time{from, asked.Origin.At.Add(-time.Minute)}, time.Time.Compare)
	}
	filter, mistake := newHistoryFilter(r, state)
	answer, found, err := h.searchHistory(ctx, store.SortableTime(from), before, cmp.Or(r.Limit, usualHistoryLimit), filter)
	if err != nil {
		return api.History{}, err
	}
	// A name that only the history still knows is no mistake.
	if mistake != nil && r.Page == "" && answer.Next == "" && !slices.ContainsFunc(found, filter.names) {
		return api.History{}, mistake
	}
	return answer, h.fillHistory(ctx, &answer, found, state)
}

func (h *Handler) searchHistory(ctx context.Context, from, before string, limit int, filter historyFilter) (answer api.History, found []historyItem, _ error) {
	for batch := 0; batch < historyBatches && before > from && len(found) <= limit; batch++ {
		entries, readTo, unreadable, err := h.readHistory(ctx, from, before)
		if err != nil {
			return api.History{}, nil, fmt.Errorf("reading the history: %w", err)
		}
		answer.Problems = append(answer.Problems, unreadableProblems(unreadable[:min(len(unreadable), mostListed)])...)
		for i := 0; i < len(entries) && len(found) <= limit; i++ {
			d := entries[i]
			if d.asked != nil {
				if err := h.loadWorkloads(ctx, d.asked); err != nil {
					return api.History{}, nil, err
				}
				d.Workloads = d.asked.Workloads
			}
			if filter.keeps(d) {
				found = append(found, d)
			}
		}
		before = readTo
	}
	if len(found) > limit {
		found = found[:limit]
		answer.Next = found[limit-1].place
	} else if before > from {
		answer.Next = before
	}
	return answer, found, nil
}

// readHistory merges the roller's events and people's requests, newest first. It has all of both from readTo up to before.
func (h *Handler) readHistory(ctx context.Context, from, before string) (entries []historyItem, readTo string, unreadable []store.Unreadable, _ error) {
	within := store.Range{Partition: store.HistoryPartition, From: from, To: before, NewestFirst: true, Limit: historyBatch}
	events, badEvents, err := store.List[rollout.Event](ctx, h.table, within)
	if err != nil {
		return nil, "", nil, err
	}
	within.Partition, within.From, within.To = store.RequestsPartition, byTime+from, byTime+before
	requests, badRequests, err := store.List[entry](ctx, h.table, within)
	if err != nil {
		return nil, "", nil, err
	}
	for _, event := range events {
		entries = append(entries, historyItem{place: event.Key.Sort, Entry: api.Entry{Event: event.Value}})
	}
	for _, record := range requests {
		asked := &record.Value
		event := rollout.Event{ID: asked.Origin.ID, At: asked.Origin.At, Kind: api.EventRequest, Reason: asked.Summary, Origin: &asked.Origin}
		entries = append(entries, historyItem{placeOf(record.Key), api.Entry{Event: event, Request: &asked.Request}, asked})
	}
	readTo = max(from, lastOfFullBatch(events, badEvents), lastOfFullBatch(requests, badRequests))
	entries = slices.DeleteFunc(entries, func(d historyItem) bool { return d.place < readTo || d.place >= before })
	slices.SortStableFunc(entries, func(a, b historyItem) int { return strings.Compare(b.place, a.place) })
	unreadable = slices.DeleteFunc(append(badEvents, badRequests...), func(u store.Unreadable) bool {
		return placeOf(u.Key) < readTo || placeOf(u.Key) >= before
	})
	return entries, readTo, unreadable, nil
}

func placeOf(key store.Key) string { return strings.TrimPrefix(key.Sort, byTime) }

// lastOfFullBatch is empty where the batch had room for more.
func lastOfFullBatch[T any](records []*store.Record[T], unreadable []store.Unreadable) string {
	var places []string
	for _, record := range records {
		places = append(places, placeOf(record.Key))
	}
	for _, record := range unreadable {
		places = append(places, placeOf(record.Key))
	}
	if len(places) < historyBatch {
		return ""
	}
	return slices.Min(places)
}

// fillHistory adds what has become of each request, and cuts the page to size.
func (h *Handler) fillHistory(ctx context.Context, answer *api.History, found []historyItem, state *store.State) error {
	answer.Entries = make([]api.Entry, len(found))
	for i, d := range found {
		if d.asked != nil {
			record, err := h.findRequest(ctx, d.ID)
			if err != nil {
				return err
			}
			d.Unconfirmed = record.Exists() && !record.Value.Done
			d.Outcomes = slices.DeleteFunc(progressOf(*d.asked, state, h.clock.Now()).Outcomes, func(o api.Outcome) bool { return o.State == api.Forgotten })
		}
		answer.Entries[i] = d.Entry
	}
	if n := fitting(answer.Entries, 0, pageSize); n < len(found) {
		answer.Entries, answer.Next = answer.Entries[:n], found[n-1].place
	}
	return nil
}
