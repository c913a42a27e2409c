package control

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/store"
)

// The requests partition holds each change twice: by its id, to know a repeat, and by its time, for the history.
// The names of more workloads than fit in an item are kept in parts beside them.
const (
	byID   = "id#"
	byTime = "at#"
	byPart = "names#"
)

// entry is a change as it was accepted. It is stored before it takes effect, so that a repeat does the very same thing.
type entry struct {
	Origin   directive.Origin   `json:"origin"`
	Request  api.Request        `json:"request"`
	Selector directive.Selector `json:"selector,omitzero"`
	// Workloads are sorted. The rest of them are under the sort keys in Parts, until loadWorkloads has run.
	Workloads []string `json:"workloads,omitempty"`
	Parts     []string `json:"parts,omitempty"`
	Summary   string   `json:"summary"`
	// Done is set, on the copy by id, once the change has taken effect.
	Done bool `json:"done,omitempty"`
}

func (e entry) isOrder() bool {
	return slices.Contains([]string{directive.Refresh, directive.Rollback, directive.Cancel}, e.Request.Action)
}

func (h *Handler) findRequest(ctx context.Context, id string) (*store.Record[entry], error) {
	record, err := store.Get[entry](ctx, h.table, store.Key{Partition: store.RequestsPartition, Sort: byID + id})
	if err != nil {
		return nil, fmt.Errorf("looking up the request %s: %w", id, err)
	}
	return record, nil
}

func (h *Handler) knownRequest(ctx context.Context, id string) (entry, error) {
	record, err := h.findRequest(ctx, id)
	if err != nil {
		return entry{}, err
	}
	if !record.Exists() {
		return entry{}, api.Invalid("no request has the id %q: `amiroll history` lists them", id)
	}
	err = h.loadWorkloads(ctx, &record.Value)
	return record.Value, err
}

// reserve claims the id. If another invocation has just done so, its entry stands.
func (h *Handler) reserve(ctx context.Context, record *store.Record[entry], accepted entry) (*store.Record[entry], error) {
	record.Value, record.Expires = accepted, accepted.Origin.At.Add(store.HistoryLife)
	err := h.storeParts(ctx, record)
	if err == nil {
		err = store.Save(ctx, h.table, record)
	}
	switch {
	case errors.Is(err, store.ErrConflict):
		return h.findRequest(ctx, accepted.Origin.ID)
	case err != nil:
		return nil, fmt.Errorf("recording the request, which has changed nothing: %w", err)
	}
	return record, nil
}

// storeParts keys each part by its content too, as two invocations with one id may select different workloads.
func (h *Handler) storeParts(ctx context.Context, record *store.Record[entry]) error {
	e := &record.Value
	parts := store.SplitNames(e.Workloads)
	e.Workloads = parts[0]
	for _, names := range parts[1:] {
		sortKey := fmt.Sprintf("%s%s#%x", byPart, store.SortableTime(e.Origin.At), sha256.Sum256([]byte(strings.Join(names, "\n"))))
		if err := store.Append(ctx, h.table, store.Key{Partition: store.RequestsPartition, Sort: sortKey}, names, record.Expires); err != nil {
			return err
		}
		e.Parts = append(e.Parts, sortKey)
	}
	return nil
}

func (h *Handler) loadWorkloads(ctx context.Context, e *entry) error {
	for _, sortKey := range e.Parts {
		// A part is stored before its entry, so is missing only once both have expired.
		part, err := store.Get[[]string](ctx, h.table, store.Key{Partition: store.RequestsPartition, Sort: sortKey})
		if err != nil {
			return fmt.Errorf("reading the workloads of the request %s: %w", e.Origin.ID, err)
		}
		e.Workloads = slices.Concat(e.Workloads, part.Value)
	}
	e.Parts = nil
	return nil
}
