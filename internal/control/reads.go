package control

import (
	"context"
	"fmt"
	"time"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/store"
	"github.com/amiroll/amiroll/internal/trust"
	"github.com/amiroll/amiroll/internal/views"
)

// records is what the table holds. Reading it needs no other service, so works through their outages.
type records struct {
	*store.State
	overrides directive.Overrides
	schedule  store.Schedule
}

func (h *Handler) readRecords(ctx context.Context) (records, error) {
	state, err := h.table.State(ctx)
	if err != nil {
		return records{}, fmt.Errorf("reading the roller's records: %w", err)
	}
	return h.withOverrides(ctx, state)
}

// withOverrides adds the overrides and the schedule to the state.
func (h *Handler) withOverrides(ctx context.Context, state *store.State) (records, error) {
	overrides, err := h.table.Overrides(ctx)
	if err != nil {
		return records{}, fmt.Errorf("reading pauses, bypasses and quarantines: %w", err)
	}
	schedule, err := h.table.Schedule(ctx)
	if err != nil {
		return records{}, fmt.Errorf("reading the roller's schedule: %w", err)
	}
	identifyAll(state)
	return records{state, overrides.Value.At(h.clock.Now()), schedule}, nil
}

func (k records) ledger() *trust.Ledger {
	peers := rollout.NewPeers(k.overrides)
	for _, record := range k.Records() {
		peers.Set(record)
	}
	return peers.Ledger
}

// liveFleet is the fleet as it is now.
type liveFleet struct {
	*views.Session
	survey *views.Survey
	known  knownWorkloads
}

func (h *Handler) surveyFleet(ctx context.Context) (liveFleet, error) {
	s, err := h.reader.Begin(ctx)
	if err != nil {
		return liveFleet{}, err
	}
	survey, err := s.Survey(ctx, time.Time{})
	if err != nil {
		return liveFleet{}, fmt.Errorf("reading the fleet: %w", err)
	}
	known := recordedWorkloads(s.State)
	known.others.Policies = append(known.others.Policies, s.Policies.Names()...)
	for _, w := range survey.Workloads {
		_, recorded := known.subjects[w.Name]
		switch {
		case len(w.Policies) == 0:
			delete(known.subjects, w.Name)
			delete(known.unread, w.Name)
		case !recorded || (w.Unread == nil && len(w.Policies) == 1):
			known.subjects[w.Name] = identified(rollout.SubjectOf(w, w.Policies[0]), w.Name, w.Locator)
			known.unread[w.Name] = w.Unread != nil
		}
	}
	return liveFleet{s, survey, known}, nil
}
