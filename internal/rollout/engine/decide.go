package engine

import (
	"slices"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/demand"
	"github.com/amiroll/amiroll/internal/rollout/hooks"
	"github.com/amiroll/amiroll/internal/rollout/mover"
	"github.com/amiroll/amiroll/internal/rollout/status"
)

// Decision is what to store, and then what to do.
type Decision struct {
	Record  *rollout.Record
	Actions []rollout.Action
	// NeedsLook is set when the view lacks the Detail to decide. The rest must then be dropped.
	NeedsLook bool
	// Soon is set while waiting for something quick that sends no event, such as a change set.
	Soon bool
}

// Decide works out a workload's next step. It changes neither argument.
func Decide(record *rollout.Record, view *rollout.View) Decision {
	d := &rollout.Draft{View: view, Record: record.Clone(), Was: record.Phase}
	d.Record.Name, d.Record.Trouble = view.Workload.Name, nil
	switch {
	case view.Unread != nil:
		unread(d)
	case len(view.Workload.Policies) == 0:
		leave(d)
	default:
		manage(d)
	}
	if d.Detail == nil && len(d.Actions) > 0 {
		d.NeedsLook = true
	}
	if d.Record.Phase != record.Phase {
		d.Record.Since = d.Now
	}
	return Decision{Record: d.Record, Actions: d.Actions, NeedsLook: d.NeedsLook, Soon: d.Soon}
}

// Undecided stands in for a decision that could not be made: it does nothing, and tells a person.
func Undecided(record *rollout.Record, view *rollout.View) Decision {
	d := &rollout.Draft{View: view, Record: record.Clone()}
	why := rollout.Problemf("internal-error", `Report the roller's log line "decision panicked".`, "amiroll hit a bug, and does nothing here until it is mended")
	d.Record.Name, d.Record.Trouble = view.Workload.Name, &why
	if d.Record.Rollout == nil {
		d.Show(rollout.Blocked, why)
	}
	d.AnnounceOnce(rollout.EventBlocked, why)
	return Decision{Record: d.Record}
}

func manage(d *rollout.Draft) {
	observe(d)
	if d.Detail == nil && mustLook(d) {
		d.NeedsLook = true
		return
	}
	hooks.ObserveGates(d)
	demand.TakeOrders(d)
	advance(d)
	hooks.KeepHooks(d)
	heedRefusal(d)
	mover.TidyChangeSets(d)
	watchDeadline(d)
	d.Record.Warnings = status.Warnings(d)
}

// advance runs the phase's function, and the next one's whenever the phase can move on at once.
func advance(d *rollout.Draft) {
	const longestChain = 6
	for range longestChain {
		before := d.Step()
		switch before {
		case rollout.Updating:
			updating(d)
		case rollout.Refreshing:
			refreshing(d)
		case rollout.Baking:
			baking(d)
		case rollout.RollingBack:
			rollingBack(d)
		case rollout.Failed:
			failed(d)
		case rollout.Stopping:
			stopping(d)
		default:
			resting(d)
		}
		if d.Step() == before || len(d.Actions) > 0 || d.NeedsLook {
			return
		}
	}
}

func mustLook(d *rollout.Draft) bool {
	if ro := d.Record.Rollout; ro != nil {
		return d.Record.Phase != rollout.Baking || !d.Now.Before(ro.BakeEnds)
	}
	return d.Record.Looked.Again || !d.Record.Looked.StackUpdated.Equal(d.StackUpdated())
}

// unread leaves everything as it is, but says so: only a missing permission needs a person.
func unread(d *rollout.Draft) {
	trouble := d.Unread.Problem()
	if d.Policy.Name == "" && d.PolicyProblem != nil {
		trouble = *d.PolicyProblem
	}
	d.Record.Trouble = &trouble
	if len(d.Workload.Policies) > 0 {
		d.Record.Subject.Policy = d.Policy.Name
	}
	if len(d.Record.Locator.Stacks)+len(d.Record.Locator.Groups) == 0 {
		d.Record.Locator = d.Workload.Locator
	}
	switch {
	case d.Unread.Kind != fleet.Transient && d.Record.Rollout == nil:
		d.Block(trouble)
	case d.Unread.Kind != fleet.Transient:
		d.AnnounceOnce(rollout.EventBlocked, trouble)
	case d.Record.Phase == "":
		d.Show(rollout.Waiting, trouble)
	}
	demand.NewOrders(d)
	if d.Record.Rollout == nil {
		demand.KeepOrderWaiting(d, &rollout.Obstacle{Problem: trouble, Phase: rollout.Waiting})
	}
	watchDeadline(d)
}

// heedRefusal ends an attempt whose next call is one that AWS has just refused.
func heedRefusal(d *rollout.Draft) {
	refused := d.Record.Refused
	if refused == nil || d.Detail == nil {
		return
	}
	if !slices.ContainsFunc(d.Actions, func(a rollout.Action) bool { return a.Kind == refused.Kind }) {
		if len(d.Actions) > 0 || d.Record.Rollout == nil {
			d.Record.Refused = nil
		}
		return
	}
	d.Record.Refused = nil
	switch step := d.Step(); {
	case rollout.Action{Kind: refused.Kind}.Optional():
		d.AnnounceOnce(rollout.EventBlocked, refused.Problem)
	case refused.Kind == rollout.AttachHook || refused.Kind == rollout.DetachHook:
		hooks.HookRefused(d, refused.Problem)
	case step == rollout.RollingBack:
		d.Actions = nil
		getStuck(d, refused.Problem, true)
	case step == rollout.Stopping && refused.Kind == rollout.WritePin:
		d.Actions, d.Record.Rollout.Pins = nil, nil
		refused := rollout.Problemf(refused.Problem.Code, "Put the pin back by hand. "+refused.Problem.Remedy,
			"the pin still holds %s, which the stack did not take: %s", d.Record.Rollout.To, refused.Problem.Reason)
		d.Stop(rollout.Ending{Problem: refused, Retry: rollout.RetryMended})
	case step == rollout.Stopping:
		d.AnnounceOnce(rollout.EventBlocked, refused.Problem)
	case step != rollout.AtRest:
		d.Actions = nil
		d.Stop(rollout.Ending{Problem: refused.Problem, Retry: rollout.RetryMended})
	}
}
