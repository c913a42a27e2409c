// Package engine is the state machine: Decide, and a function for each step of a rollout and its undoing.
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
	// NeedsDetail is set where a survey's view is not enough. There is then no record and no action.
	NeedsDetail bool
	// Soon is set while waiting for something quick that sends no event, such as a change set.
	Soon bool
}

// Decide works out a workload's next step. It changes neither argument.
func Decide(record *rollout.Record, view *rollout.View) Decision {
	d := rollout.NewDraft(record, view)
	switch {
	case view.Unread != nil:
		unread(d)
	case !d.Detailed && !surveyWillDo(d):
		return Decision{NeedsDetail: true}
	case len(view.Workload.Policies) == 0:
		leave(d)
	default:
		manage(d)
		if !d.Detailed && !surveyStands(d, record) {
			return Decision{NeedsDetail: true}
		}
	}
	d.NoteImageNames()
	watchImageAge(d)
	status.NotePatches(d, d.Record.Patching)
	if d.Record.Phase != record.Phase {
		d.Record.Since = d.Now
	}
	return Decision{Record: d.Record, Actions: d.Actions, Soon: d.Soon}
}

// Undecided stands in for a decision that could not be made: it does nothing, and tells a person.
func Undecided(record *rollout.Record, view *rollout.View) Decision {
	d := rollout.NewDraft(record, view)
	why := rollout.Problemf("internal-error", `Report the roller's log line "decision panicked".`, "amiroll hit a bug, and does nothing here until it is fixed")
	d.Record.Trouble = &why
	if d.Record.Rollout == nil {
		d.Show(rollout.Blocked, why)
	}
	d.AnnounceOnce(rollout.EventBlocked, why)
	return Decision{Record: d.Record}
}

func manage(d *rollout.Draft) {
	forgetNamesake(d)
	announceGroupsLeaving(d)
	observe(d)
	hooks.Observe(d)
	demand.Take(d)
	advance(d)
	noteTurn(d)
	hooks.Keep(d)
	heedRefusal(d)
	mover.TidyChangeSets(d)
	noteOutlook(d)
	watchDeadline(d)
	if d.Unknown == nil {
		d.NoteGoneConditions()
		d.Record.Warnings = status.Warnings(d)
	}
}

// step is one state of the machine.
type step struct {
	// guard runs first, even while the view is unknown: it may end or halt things, and never moves any. It reports whether to proceed.
	guard   func(*rollout.Draft) bool
	proceed func(*rollout.Draft)
}

var steps = map[rollout.Phase]step{
	rollout.AtRest:      {always, resting},
	rollout.Updating:    {mayGoOn, updating},
	rollout.Refreshing:  {mayGoOn, refreshing},
	rollout.Baking:      {nothingAgainst, baking},
	rollout.Stopping:    {haltToStop, stopping},
	rollout.RollingBack: {haltToUndo, rollingBack},
	rollout.Failed:      {always, failed},
}

func always(*rollout.Draft) bool { return true }

// advance takes a step, and the next whenever the record can move on at once.
func advance(d *rollout.Draft) {
	const longestChain = 6
	for range longestChain {
		before := d.Record.Step()
		next, known := steps[before]
		if !known {
			next = steps[rollout.AtRest]
		}
		switch {
		case !next.guard(d):
		case d.Unknown != nil:
			waitForView(d)
		default:
			next.proceed(d)
		}
		if before == rollout.RollingBack || before == rollout.Failed {
			explainRollback(d)
		}
		if d.Record.Step() == before || len(d.Actions) > 0 || !d.Detailed {
			return
		}
	}
}

// unread leaves everything as it is, but says so: a fault that will not pass needs a person.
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
	demand.WaitUnread(d, trouble)
	watchDeadline(d)
}

// heedRefusal ends an attempt whose next call is one that AWS has just refused.
func heedRefusal(d *rollout.Draft) {
	refused := d.Record.Refused
	if refused == nil || !d.Detailed {
		return
	}
	if !slices.ContainsFunc(d.Actions, func(a rollout.Action) bool { return a.Kind == refused.Kind }) {
		if len(d.Actions) > 0 || d.Record.Rollout == nil {
			d.Record.Refused = nil
		}
		return
	}
	d.Record.Refused = nil
	switch step, call := d.Record.Step(), (rollout.Action{Kind: refused.Kind}); {
	case call.Optional():
		d.AnnounceOnce(rollout.EventBlocked, refused.Problem)
	case call.OnHook():
		hooks.Refused(d, *refused)
	case step == rollout.RollingBack:
		d.Actions = nil
		getStuck(d, refused.Cause.Ending(refused.Problem))
	case step == rollout.Stopping && refused.Kind == rollout.WritePin:
		d.Actions, d.Record.Rollout.Pins = nil, nil
		d.Stop(refused.Cause.Ending(rollout.Problemf(refused.Problem.Code, "Put the pin back by hand. "+refused.Problem.Remedy,
			"the pin still holds %s, which the stack did not take: %s", d.Record.Rollout.To, refused.Problem.Reason)))
	case step == rollout.Stopping:
		d.Wait(refused.Problem)
		d.AnnounceOnce(rollout.EventBlocked, refused.Problem)
	case step != rollout.AtRest:
		d.Actions = nil
		d.Stop(refused.Cause.Ending(refused.Problem))
	}
}
