// Package gate answers the launch lifecycle hook: it holds each new instance until its boot has been judged.
// The package admission decides; this one reads, stores and calls.
//
// A queue message only names an instance. What is done follows from the instance's record and from what
// AWS's APIs say, so messages may be lost, late, repeated or concurrent. Nothing here waits: a message
// with unfinished work is handed back to the queue, to be delivered again when it is next needed.
package gate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/amiroll/amiroll/internal/admission"
	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/metrics"
	"github.com/amiroll/amiroll/internal/settings"
	"github.com/amiroll/amiroll/internal/store"
)

// Handler is the gate function. It serves one invocation at a time.
type Handler struct {
	settings settings.Settings
	clock    settings.Clock
	log      *slog.Logger
	cloud    *cloud.Client
	table    *store.Table
	metrics  metrics.Writer
	rulebook *rulebook
	// seen holds records as this process left them.
	seen memo[admission.Boot]
}

// New returns the gate of an install.
func New(cfg aws.Config, s settings.Settings, clock settings.Clock) *Handler {
	h := &Handler{
		settings: s, clock: clock, log: s.Log,
		cloud: cloud.New(cfg), table: store.New(cfg, s.Table),
		metrics: metrics.New(s),
	}
	if h.log == nil {
		h.log = slog.New(slog.DiscardHandler)
	}
	h.rulebook = &rulebook{cloud: h.cloud, table: h.table, clock: clock}
	return h
}

// Invoke takes an SQS batch, and lists as failures the messages that are to be delivered again.
func (h *Handler) Invoke(ctx context.Context, payload []byte) ([]byte, error) {
	var event events.SQSEvent
	if err := json.Unmarshal(payload, &event); err != nil || event.Records == nil {
		return nil, errors.Join(errors.New("the payload is not an SQS batch: the gate takes messages only from its queue"), err)
	}
	started := h.clock.Now()
	b := newBatch(h.cloud, event.Records, started)
	h.readAhead(ctx, b)
	response := events.SQSEventResponse{BatchItemFailures: []events.SQSBatchItemFailure{}}
	var redeliveries []cloud.Redelivery
	for _, m := range b.messages {
		// Half of the time is kept for one slow message and for the call below.
		again := atOnce
		if h.clock.Now().Sub(started) <= h.settings.Timeout/2 {
			again = h.handle(ctx, b, m)
		}
		if again > 0 {
			response.BatchItemFailures = append(response.BatchItemFailures, events.SQSBatchItemFailure{ItemIdentifier: m.id})
		}
		if again > 0 && again != queueTimeout {
			redeliveries = append(redeliveries, cloud.Redelivery{Receipt: m.receipt, After: again})
		}
	}
	if err := h.cloud.Redeliver(ctx, h.settings.QueueURL, redeliveries); err != nil {
		b.noteFault(err)
		h.log.WarnContext(ctx, "messages will come back only after the queue's visibility timeout", "error", err)
	}
	// A message that is handed back is no error to Lambda, so only this shows a gate that cannot do its work.
	if b.faults > 0 {
		if err := h.metrics.Write(h.clock.Now(), "", metrics.Count("GateErrors", b.faults)); err != nil {
			h.log.WarnContext(ctx, "cannot write metrics", "error", err)
		}
	}
	return json.Marshal(response)
}

// batch is one invocation. Its messages share their reads.
type batch struct {
	cloud    *cloud.Client
	started  time.Time
	messages []message

	// boots holds the records that were read ahead.
	boots  map[string]*store.Record[admission.Boot]
	census *census
	peers  map[string][]peer
	// ssmDown is a failure of Run Command that the other messages need not wait for again.
	ssmDown error
	faults  int
}

// noteFault counts a failed call. Throttling only slows the gate down.
func (b *batch) noteFault(err error) {
	if !cloud.IsThrottle(err) {
		b.faults++
	}
}

func newBatch(client *cloud.Client, records []events.SQSMessage, now time.Time) *batch {
	b := &batch{cloud: client, started: now, peers: map[string][]peer{}}
	var rest, standIns []message
	var ids []string
	for _, record := range records {
		m := readMessage(record, now)
		if m.kind >= launchAction {
			ids = append(ids, m.instance)
		}
		switch m.kind {
		case commandEnded, selfReport:
			// Evidence goes first: an instance may be waiting for nothing else.
			b.messages = append(b.messages, m)
		case stateChange:
			standIns = append(standIns, m)
		default:
			rest = append(rest, m)
		}
	}
	b.messages, b.census = slices.Concat(b.messages, rest, standIns), newCensus(client, ids...)
	return b
}

// handle returns how soon the message is wanted again; zero deletes it.
func (h *Handler) handle(ctx context.Context, b *batch, m message) time.Duration {
	switch m.kind {
	case ignored:
		h.log.DebugContext(ctx, "ignoring a message", "message_id", m.id, "why", m.why)
		return 0
	case refused:
		h.log.WarnContext(ctx, "refusing a message", "message_id", m.id, "sender", m.sender, "why", m.why)
		return 0
	case malformed:
		again := pauseAfterMalformed(m.receives)
		h.log.ErrorContext(ctx, "cannot read a message", "message_id", m.id, "sender", m.sender, "why", m.why,
			"body", fmt.Sprintf("%.2000s", m.body), "deleted", again == 0)
		return again
	}
	if h.repeats(m, h.clock.Now()) {
		return 0
	}
	if again := standInPause(m, b.started); again > 0 {
		return again
	}
	for range conflictRetries {
		v := &visit{Handler: h, batch: b, msg: m, group: m.group}
		again, err := v.run(ctx)
		if errors.Is(err, store.ErrConflict) {
			// What the batch has read may be older than the record that won.
			b.census = newCensus(b.cloud, b.census.ids...)
			continue
		}
		if err != nil {
			return v.fail(ctx, err)
		}
		return again
	}
	return atOnce
}

// fail reports a visit that could not finish, and returns when to try again.
func (v *visit) fail(ctx context.Context, err error) time.Duration {
	fault := cloud.FaultOf(err)
	v.batch.noteFault(err)
	level := slog.LevelError
	if cloud.IsThrottle(err) {
		level = slog.LevelWarn
	}
	v.log.Log(ctx, level, "will try again", "instance", v.msg.instance, "action", fault.Action, "error", err)
	if fault.Kind == fleet.Denied {
		v.fileDenial(ctx, fault)
	}
	return pauseAfterFault(fault.Kind, v.msg.receives)
}
