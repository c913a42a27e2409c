package roller

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/notify"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/target"
	"github.com/amiroll/amiroll/internal/store"
)

// send puts events in the history and publishes them, in order, and returns how many are done.
// A topic that fails holds up no rollout: the rest stay in the outbox for the next pass.
func (p *pass) send(ctx context.Context, events []rollout.Event) int {
	for sent, event := range events {
		if p.muted {
			return sent
		}
		err := p.table.AddEvent(ctx, event)
		if err == nil {
			err = notify.Send(ctx, p.cloud, p.settings, event, p.clock.Now())
		}
		if err == nil {
			continue
		}
		p.failures = append(p.failures, fmt.Errorf("announcing %s: %w", event.ID, err))
		if _, published := errors.AsType[notify.ChatError](err); !published {
			p.muted = true
			return sent
		}
	}
	return len(events)
}

// notify announces, once each, new quarantines and new problems that belong to no workload.
func (p *pass) notify(ctx context.Context) error {
	record := p.State.Notices
	if record == nil {
		return nil
	}
	notices := &record.Value
	told := notices.Told
	notices.Told = nil
	tell := func(condition, kind string, problem fleet.Problem, images ...string) {
		if slices.Contains(notices.Told, condition) {
			return
		}
		if notices.Told = append(notices.Told, condition); !slices.Contains(told, condition) && len(notices.Outbox) < problemsKept {
			notices.Events++
			notices.Outbox = append(notices.Outbox, rollout.Event{
				ID: fmt.Sprintf("#%06d", notices.Events), At: p.clock.Now(), Kind: kind, Severity: rollout.SeverityOf(kind),
				To: images, Reason: problem.Reason, Remedy: problem.Remedy,
			})
		}
	}
	quarantines := p.Peers.Ledger.Quarantines()
	for _, image := range slices.Sorted(maps.Keys(quarantines)) {
		tell("quarantined "+image, rollout.EventQuarantined, target.QuarantineProblem(image, quarantines[image]), image)
	}
	for _, problem := range p.schedule.Problems {
		if problem.FaultKind() != fleet.Transient {
			tell(problem.Code+" "+digestOf(problem.Reason), rollout.EventBlocked, problem)
		}
	}
	if !p.surveyed {
		// Only a whole survey can show that a problem has gone.
		for _, condition := range told {
			if len(notices.Told) < 10*problemsKept && !strings.HasPrefix(condition, "quarantined ") && !slices.Contains(notices.Told, condition) {
				notices.Told = append(notices.Told, condition)
			}
		}
	}
	slices.Sort(notices.Told)
	if !record.Exists() && notices.Events == 0 {
		return nil
	}
	if err := store.Save(ctx, p.table, record); err != nil {
		return fmt.Errorf("storing notices: %w", err)
	}
	notices.Outbox = notices.Outbox[p.send(ctx, notices.Outbox):]
	return store.Save(ctx, p.table, record)
}
