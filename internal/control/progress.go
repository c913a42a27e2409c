package control

import (
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/store"
)

// progressOf gathers the workloads' receipts. Only an order has any: an override holds from the moment it is stored.
func progressOf(asked entry, state *store.State, now time.Time) *api.Progress {
	progress := &api.Progress{Origin: asked.Origin, Action: asked.Request.Action, Final: true, Succeeded: asked.Done, Outcomes: []api.Outcome{}}
	if !asked.isOrder() {
		return progress
	}
	progress.Succeeded = true
	unseenLimit := directive.StartWithin
	if slices.ContainsFunc(state.Records(), func(r *rollout.Record) bool { return r.Began(asked.Origin.ID) }) {
		// The roller then takes it that the others have only waited their turn.
		unseenLimit = directive.RollerAway
	}
	for _, name := range asked.Workloads {
		outcome := outcomeOf(name, asked.Origin, state, now, unseenLimit)
		if record := state.Workloads[name]; record != nil {
			qualify(&outcome, &record.Value, asked)
		}
		progress.Outcomes = append(progress.Outcomes, outcome)
		progress.Final = progress.Final && outcome.State.Final()
		progress.Succeeded = progress.Succeeded && outcome.State == rollout.Done
	}
	shortenNotes(progress.Outcomes, func(o *api.Outcome) *string { return &o.Reason })
	shortenNotes(progress.Outcomes, func(o *api.Outcome) *string { return &o.Remedy })
	return progress
}

// qualify says that a workload is blocked even before the roller has seen the request. Only a refresh is sure to wait for that.
func qualify(outcome *api.Outcome, record *rollout.Record, asked entry) {
	_, seen := record.Receipt(asked.Origin.ID)
	waits := outcome.State == rollout.Queued && (seen || asked.Request.Action == directive.Refresh)
	// A refresh goes past the pause after a failed attempt.
	backedOff := !seen && record.Backoff != nil && record.Backoff.Problem.Code == record.Why.Code
	if waits && record.Phase == rollout.Blocked && !backedOff {
		outcome.Blocked, outcome.Reason, outcome.Remedy = true, record.Why.Reason, record.Why.Remedy
	}
	outcome.Replaced = outcome.State == rollout.Running && record.Step() == rollout.Baking && record.Serving() && record.Order.ID == asked.Origin.ID
}

func outcomeOf(name string, origin directive.Origin, state *store.State, now time.Time, unseenLimit time.Duration) api.Outcome {
	if record := state.Workloads[name]; record != nil {
		if receipt, answered := record.Value.Receipt(origin.ID); answered {
			return api.Outcome{Workload: name, State: receipt.State, Reason: receipt.Reason}
		}
	}
	switch age := now.Sub(origin.At); {
	case age > 2*rollout.OrderMemory:
		return api.Outcome{Workload: name, State: api.Forgotten, Reason: "the workload's record no longer says; see the history"}
	case age > unseenLimit:
		return api.Outcome{Workload: name, State: rollout.Expired, Reason: "the roller did not see the request in time"}
	}
	return api.Outcome{Workload: name, State: rollout.Queued, Reason: "the roller has not seen it yet"}
}
