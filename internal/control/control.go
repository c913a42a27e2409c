// Package control is the function that people talk to. It reads the roller's records, and leaves
// orders and overrides (pauses, bypasses and quarantines) for the roller and the gate.
// It moves no workload itself.
package control

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/aws/aws-lambda-go/lambdacontext"
	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/inventory"
	"github.com/amiroll/amiroll/internal/settings"
	"github.com/amiroll/amiroll/internal/store"
	"github.com/amiroll/amiroll/internal/views"
)

// Handler answers requests.
type Handler struct {
	settings settings.Settings
	clock    settings.Clock
	log      *slog.Logger
	config   aws.Config
	cloud    *cloud.Client
	table    *store.Table
	reader   *views.Reader
}

// New returns the handler.
func New(cfg aws.Config, given settings.Settings, clock settings.Clock) *Handler {
	h := &Handler{settings: given, clock: clock, config: cfg, cloud: cloud.New(cfg), table: store.New(cfg, given.Table)}
	h.log = cmp.Or(given.Log, slog.New(slog.DiscardHandler))
	h.reader = views.New(h.cloud, h.table, clock, inventory.New(h.cloud, h.table, clock))
	return h
}

// Invoke implements lambda.Handler.
func (h *Handler) Invoke(ctx context.Context, payload []byte) ([]byte, error) {
	r, err := api.Decode(payload)
	var answer any
	if err == nil {
		answer, err = h.answer(ctx, r)
	}
	if err != nil {
		h.logFailure(ctx, r, err)
		return nil, err
	}
	return json.Marshal(answer)
}

// logFailure keeps a failed wait's evidence, which comes from an instance, out of the log.
func (h *Handler) logFailure(ctx context.Context, r api.Request, err error) {
	text := err.Error()
	if isNotReady(err) {
		text, _, _ = strings.Cut(text, "\n")
	}
	h.log.WarnContext(ctx, "request not carried out", "action", r.Action, "id", r.ID, "error", text)
}

func (h *Handler) answer(ctx context.Context, r api.Request) (any, error) {
	if r.Changes() && !r.DryRun && throughReadOnlyAlias(ctx) {
		return nil, api.Refused("the alias %s refuses %s: invoke %s-control with no qualifier, which takes the operator's IAM policy",
			api.ReadOnlyAlias, r.Action, h.settings.Prefix)
	}
	if r.Destroying() && r.Action != api.ActionDetach && (r.Changes() || r.Action == api.ActionWait) {
		return h.nothingToDo(r, "Terraform is destroying the invocation, which is no reason to repeat it"), nil
	}
	switch r.Action {
	case api.ActionStatus:
		return h.status(ctx, r)
	case api.ActionPlan:
		return h.plan(ctx, r)
	case api.ActionHistory:
		return h.history(ctx, r)
	case api.ActionReport:
		return h.report(ctx, r)
	case api.ActionDoctor:
		return h.doctor(ctx, r)
	case api.ActionConcurrency:
		return h.concurrency(ctx)
	case api.ActionWait:
		return h.wait(ctx, r)
	case api.ActionRefresh:
		return h.change(ctx, r, h.prepareRefresh, h.storeOrder)
	case api.ActionRollback:
		return h.change(ctx, r, h.prepareRollback, h.storeOrder)
	case api.ActionCancel:
		return h.change(ctx, r, h.prepareCancel, h.storeOrder)
	case api.ActionPause, api.ActionResume, api.ActionBypass:
		return h.change(ctx, r, h.preparePauseOrBypass, h.storeOverride)
	case api.ActionQuarantine:
		return h.change(ctx, r, h.prepareQuarantine, h.storeOverride)
	case api.ActionRelease:
		return h.change(ctx, r, h.prepareRelease, h.storeOverride)
	case api.ActionDetach:
		return h.detach(ctx, r)
	}
	return nil, fmt.Errorf("the action %s has no handler", r.Action)
}

// throughReadOnlyAlias reads the qualifier of arn:partition:lambda:region:account:function:name:qualifier.
func throughReadOnlyAlias(ctx context.Context) bool {
	invocation, found := lambdacontext.FromContext(ctx)
	if !found {
		return false
	}
	parts := strings.Split(invocation.InvokedFunctionArn, ":")
	return len(parts) == 8 && parts[7] == api.ReadOnlyAlias
}

func (h *Handler) install() api.Install {
	return api.Install{Account: h.settings.Account(), Region: h.settings.Region()}
}

// deadline is when an invocation that begins now must stop waiting, to have time to answer.
func (h *Handler) deadline() time.Time { return h.clock.Now().Add(h.settings.Timeout * 9 / 10) }
