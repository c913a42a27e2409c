package control

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-lambda-go/lambdacontext"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/inventory"
	"github.com/amiroll/amiroll/internal/store"
	"github.com/amiroll/amiroll/internal/wording"
)

// resumeWithin is how long a repeat may finish a change that was cut short.
const resumeWithin = directive.StartWithin

// proposal is a change that has been checked, with what to tell the person about it.
type proposal struct {
	entry
	effects          []api.Effect
	groups, warnings []string
	stranded         []api.Stranded
	imageNames       map[string]string
}

type (
	// prepareFunc checks a change and fills in the proposal. It writes nothing.
	prepareFunc func(context.Context, *proposal) error
	// applyFunc makes a change take effect. A repeat must be harmless, whatever has happened in between.
	applyFunc func(context.Context, entry) error
)

func (h *Handler) change(ctx context.Context, r api.Request, prepare prepareFunc, apply applyFunc) (api.Change, error) {
	p := &proposal{entry: entry{Request: r, Origin: directive.Origin{ID: h.idFor(ctx, r), By: r.By, Reason: r.Reason, At: h.clock.Now().UTC()}}}
	p.Request.Terraform = nil
	record, err := h.findRequest(ctx, p.Origin.ID)
	if err != nil {
		return api.Change{}, err
	}
	repeated := record.Exists()
	if !repeated {
		if err := prepare(ctx, p); err != nil {
			return api.Change{}, err
		}
		if r.DryRun {
			return p.answer(h.install()), nil
		}
		if record, err = h.reserve(ctx, record, p.entry); err != nil {
			return api.Change{}, err
		}
	}
	if first := record.Value; fingerprint(first.Request) != fingerprint(r) {
		return api.Change{}, api.Invalid("the id %q was used at %s for another request (%s): choose a new id", first.Origin.ID, wording.Timestamp(first.Origin.At), first.Summary)
	}
	p.entry = record.Value
	if err := h.loadWorkloads(ctx, &p.entry); err != nil {
		return api.Change{}, err
	}
	if !p.Done && !r.DryRun {
		if err := h.carryOut(ctx, record, p.entry, apply); err != nil {
			return api.Change{}, err
		}
	}
	if repeated {
		if p.effects, err = h.repeatedEffects(ctx, p.Workloads); err != nil {
			return api.Change{}, err
		}
	}
	answer := p.answer(h.install())
	answer.ID, answer.Repeated, answer.DryRun = p.Origin.ID, repeated, r.DryRun
	return answer, nil
}

// repeatedEffects name the workloads and their policies. What the change meant for each is not stored.
func (h *Handler) repeatedEffects(ctx context.Context, workloads []string) ([]api.Effect, error) {
	state, err := h.table.InstallState(ctx)
	if err == nil {
		err = h.table.ReadWorkloads(ctx, state, workloads)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the workloads of a request that has been taken already: %w", err)
	}
	effects := make([]api.Effect, len(workloads))
	for i, name := range workloads {
		effects[i] = api.Effect{Name: name, Policy: state.Workload(name).Value.Subject.Policy}
	}
	return effects, nil
}

func (p *proposal) answer(install api.Install) api.Change {
	shortenNotes(p.effects, func(e *api.Effect) *string { return &e.Note })
	return api.Change{
		Install: install, Action: p.Request.Action, At: p.Origin.At.Truncate(time.Second), DryRun: p.Request.DryRun, Summary: p.Summary,
		Workloads: append([]api.Effect{}, p.effects...), Groups: p.groups, Warnings: p.warnings, Stranded: p.stranded, ImageNames: p.imageNames,
	}
}

func (h *Handler) nothingToDo(r api.Request, why string) api.Change {
	return api.Change{Install: h.install(), Action: r.Action, At: h.clock.Now().UTC().Truncate(time.Second), Summary: "nothing to do: " + why, Workloads: []api.Effect{}}
}

// idFor falls back on Lambda's request id, which stays the same when Lambda retries an asynchronous invocation.
func (h *Handler) idFor(ctx context.Context, r api.Request) string {
	if r.ID != "" {
		return r.ID
	}
	if invocation, found := lambdacontext.FromContext(ctx); found && invocation.AwsRequestID != "" {
		return invocation.AwsRequestID
	}
	sum := sha256.Sum256([]byte(h.clock.Now().Format(time.RFC3339Nano) + fingerprint(r)))
	return hex.EncodeToString(sum[:8])
}

// fingerprint is what makes two requests the same. A colleague may repeat one, so who asks is no part of it.
func fingerprint(r api.Request) string {
	r.ID, r.By, r.DryRun, r.Partial, r.Limit, r.Terraform = "", "", false, false, 0, nil
	for _, names := range []*[]string{&r.Stacks, &r.Groups, &r.Workloads, &r.Policies, &r.Aliases} {
		*names = slices.Compact(slices.Sorted(slices.Values(*names)))
	}
	return fmt.Sprintf("%#v", r)
}

// carryOut writes the history first, so that nothing takes effect unrecorded.
func (h *Handler) carryOut(ctx context.Context, record *store.Record[entry], accepted entry, apply applyFunc) error {
	origin := accepted.Origin
	if h.clock.Now().Sub(origin.At) > resumeWithin {
		return api.Refused("the request %s was cut short at %s, which is too long ago to finish it now: see `amiroll status`, and ask with a new id if it is still wanted",
			origin.ID, wording.Timestamp(origin.At))
	}
	key := store.Key{Partition: store.RequestsPartition, Sort: byTime + store.SortableTime(origin.At) + "#" + origin.ID}
	err := store.Append(ctx, h.table, key, record.Value, record.Expires)
	if err == nil {
		err = apply(ctx, accepted)
	}
	if _, refused := errors.AsType[*api.RefusedError](err); refused {
		return err
	} else if err != nil {
		return fmt.Errorf("the request was cut short, and may have taken effect; sending it again with the id %s is safe: %w", origin.ID, err)
	}
	h.log.InfoContext(ctx, "request taken", "action", accepted.Request.Action, "id", origin.ID, "by", origin.By, "reason", origin.Reason, "summary", accepted.Summary)
	h.wakeRoller(ctx)
	record.Value.Done = true
	if err := store.Save(ctx, h.table, record); err != nil && !errors.Is(err, store.ErrConflict) {
		h.log.WarnContext(ctx, "request not marked as done", "id", origin.ID, "error", err)
	}
	if accepted.Request.Action == api.ActionBypass {
		// Otherwise what the gate holds follows within a minute.
		if err := inventory.RemindGate(ctx, h.cloud, h.settings.QueueURL); err != nil {
			h.log.WarnContext(ctx, "gate not woken", "error", err)
		}
	}
	return nil
}

// wakeRoller may fail: the next tick finds the ask, and the next survey finds the change even without one.
func (h *Handler) wakeRoller(ctx context.Context) {
	if err := errors.Join(h.table.Ask(ctx), h.cloud.WakeRoller(ctx, h.settings.Roller)); err != nil {
		h.log.WarnContext(ctx, "roller not woken", "error", err)
	}
}
