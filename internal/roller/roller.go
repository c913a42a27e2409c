// Package roller is the function that moves workloads. It is level-triggered: an event only says
// "look now", and each pass observes, decides and then acts.
package roller

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/inventory"
	"github.com/amiroll/amiroll/internal/metrics"
	"github.com/amiroll/amiroll/internal/settings"
	"github.com/amiroll/amiroll/internal/store"
	"github.com/amiroll/amiroll/internal/views"
)

const (
	// leaseMargin makes the lease outlast the function's timeout.
	leaseMargin = 5 * time.Second
	// workShare is the percentage of the timeout in which new work is begun. The rest is for ending it.
	workShare = 70
)

// Handler answers the roller's invocations.
type Handler struct {
	settings settings.Settings
	clock    settings.Clock
	log      *slog.Logger
	cloud    *cloud.Client
	table    *store.Table
	reader   *views.Reader
	metrics  metrics.Writer
}

// New returns the handler.
func New(cfg aws.Config, given settings.Settings, clock settings.Clock) *Handler {
	client, table := cloud.New(cfg), store.New(cfg, given.Table)
	workloads := inventory.New(client, table, clock)
	workloads.SaveCache = true
	return &Handler{
		settings: given, clock: clock, log: cmp.Or(given.Log, slog.New(slog.DiscardHandler)), cloud: client, table: table,
		reader: views.New(client, table, clock, workloads), metrics: metrics.New(given),
	}
}

// Invoke implements lambda.Handler.
func (h *Handler) Invoke(ctx context.Context, payload []byte) ([]byte, error) {
	cause, err := parseTrigger(payload)
	if err == nil {
		err = h.serve(ctx, cause)
	}
	if err != nil {
		h.log.ErrorContext(ctx, "pass failed", "error", err)
		return nil, err
	}
	return []byte("{}"), nil
}

func (h *Handler) serve(ctx context.Context, cause trigger) error {
	started := h.clock.Now()
	if cause.tick {
		schedule, err := h.table.Schedule(ctx)
		if err != nil {
			return fmt.Errorf("reading the schedule: %w", err)
		}
		if left := schedule.LeasedUntil.Sub(started); left > h.settings.Timeout/2 {
			return nil
		} else if left > 0 {
			// A dead pass keeps the lease for minutes, and a few in a row would let the hook time out on a good boot whose events were lost.
			return inventory.RemindGate(ctx, h.cloud, h.settings.QueueURL)
		}
		if !schedule.Asked && schedule.LeasedUntil.IsZero() && started.Before(schedule.Due) {
			h.heartbeat(ctx)
			return nil
		}
	}
	holder, stopBy := rand.Text(), started.Add(h.settings.Timeout*workShare/100)
	for {
		schedule, err := h.table.Lease(ctx, holder, h.clock.Now(), started.Add(h.settings.Timeout+leaseMargin))
		if errors.Is(err, store.ErrLeaseTaken) {
			return h.askForAnother(ctx, cause)
		}
		if err != nil {
			return fmt.Errorf("taking the lease: %w", err)
		}
		again, err := h.underLease(ctx, holder, schedule, cause, stopBy)
		if err != nil || !again || !h.clock.Now().Before(stopBy) {
			return err
		}
		cause = trigger{}
	}
}

// underLease makes passes while a change set is awaited, then gives the lease up. It reports whether another pass was asked for.
func (h *Handler) underLease(ctx context.Context, holder string, schedule store.Schedule, cause trigger, stopBy time.Time) (again bool, _ error) {
	// What a dead pass had been asked to do died with it, so everything is looked at.
	died := !schedule.LeasedUntil.IsZero()
	cause.survey = cause.survey || schedule.AskedSurvey || died || !h.clock.Now().Before(schedule.Survey)
	if schedule.Asked || !h.clock.Now().Before(schedule.Due) {
		cause.only = ""
	}
	p := &pass{Handler: h, schedule: schedule, stopBy: stopBy}
	passErr := p.run(ctx, cause)
	before, err := h.table.Release(ctx, holder, p.schedule)
	if err != nil {
		return false, errors.Join(passErr, fmt.Errorf("giving up the lease: %w", err))
	}
	if passErr == nil {
		h.heartbeat(ctx)
	}
	return before.Asked, passErr
}

func (h *Handler) askForAnother(ctx context.Context, cause trigger) error {
	switch {
	case cause.tick:
		return nil
	case cause.survey:
		return h.table.Ask(ctx)
	}
	return h.table.AskPass(ctx)
}

func (h *Handler) heartbeat(ctx context.Context) {
	h.measured(ctx, h.metrics.Write(h.clock.Now(), "", metrics.Count("Heartbeat", 1)))
}

func (h *Handler) measured(ctx context.Context, err error) {
	if err != nil {
		h.log.WarnContext(ctx, "metrics not written", "error", err)
	}
}
