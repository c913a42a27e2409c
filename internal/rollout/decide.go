package rollout

import (
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
)

const (
	// settle is how long after a change a read may still show what was there before.
	settle = time.Minute
	// retryCall is how long to wait for a call's effect to show before making the call again.
	retryCall = 15 * time.Second
)

// Decision is what to store, and then what to do.
type Decision struct {
	Record  *Record
	Actions []Action
	// NeedsLook is set when the view lacks the Detail to decide. The rest must then be dropped.
	NeedsLook bool
	// Soon is set while waiting for something quick that sends no event, such as a change set.
	Soon bool
}

type decider struct {
	*View
	r *Record
	// was is the phase before this decision.
	was    Phase
	tracks []*track
	// blind is why a parameter that the workload depends on could not be read.
	blind   *fleet.Fault
	actions []Action
	// lateChecks are launches of watched groups that the gate must be asked about.
	lateChecks []fleet.Check
	needsLook  bool
	soon       bool
}

// Decide works out a workload's next step. It changes neither argument.
func Decide(record *Record, view *View) Decision {
	d := &decider{View: view, r: record.Clone(), was: record.Phase}
	d.r.Name, d.r.Trouble = view.Workload.Name, nil
	switch {
	case view.Unread != nil:
		d.unread()
	case len(view.Workload.Policies) == 0:
		d.leave()
	default:
		d.manage()
	}
	if d.Detail == nil && len(d.actions) > 0 {
		d.needsLook = true
	}
	if d.r.Phase != record.Phase {
		d.r.Since = d.Now
	}
	return Decision{Record: d.r, Actions: d.actions, NeedsLook: d.needsLook, Soon: d.soon}
}

// Undecided stands in for a decision that could not be made: it does nothing, and tells a person.
func Undecided(record *Record, view *View) Decision {
	d := &decider{View: view, r: record.Clone()}
	why := problem("internal-error", `Report the roller's log line "decision panicked".`, "amiroll hit a bug, and does nothing here until it is mended")
	d.r.Name, d.r.Trouble = view.Workload.Name, &why
	if d.r.Rollout == nil {
		d.show(Blocked, why)
	}
	d.announceOnce(EventBlocked, why)
	return Decision{Record: d.r}
}

func (d *decider) manage() {
	d.observe()
	if d.Detail == nil && d.mustLook() {
		d.needsLook = true
		return
	}
	d.observeGates()
	d.takeOrders()
	d.advance()
	d.keepHooks()
	d.heedRefusal()
	d.tidyChangeSets()
	d.watchDeadline()
	d.r.Warnings = d.warnings()
}

// advance runs the phase's function, and the next one's whenever the phase can move on at once.
func (d *decider) advance() {
	const longestChain = 6
	for range longestChain {
		before := d.step()
		switch before {
		case Updating:
			d.updating()
		case Refreshing:
			d.refreshing()
		case Baking:
			d.baking()
		case RollingBack:
			d.rollingBack()
		case Failed:
			d.failed()
		case stopping:
			d.stopping()
		default:
			d.resting()
		}
		if d.step() == before || len(d.actions) > 0 || d.needsLook {
			return
		}
	}
}

// These are steps that status shows under the name of a phase.
const (
	resting  Phase = ""
	stopping Phase = "stopping"
)

func (d *decider) step() Phase {
	switch ro := d.r.Rollout; {
	case ro == nil:
		return resting
	case ro.Stop != nil:
		return stopping
	default:
		return d.r.Phase
	}
}

func (d *decider) mustLook() bool {
	if ro := d.r.Rollout; ro != nil {
		return d.r.Phase != Baking || !d.Now.Before(ro.BakeEnds)
	}
	return d.r.Looked.Again || !d.r.Looked.StackUpdated.Equal(d.stackUpdated())
}

func (d *decider) stackUpdated() time.Time {
	if d.Workload.Stack == nil {
		return time.Time{}
	}
	return d.Workload.Stack.Updated
}

func (d *decider) show(phase Phase, why fleet.Problem) {
	d.r.Phase, d.r.Why = phase, why
}

// wait gives the reason why the present phase goes on.
func (d *decider) wait(why fleet.Problem) { d.r.Why = why }

func (d *decider) do(action Action) {
	d.actions = append(d.actions, action)
	if ro := d.r.Rollout; ro != nil && !action.Optional() && action.Kind != AttachHook && action.Kind != DetachHook {
		ro.Stirred = d.Now
	}
}

func (d *decider) since(at time.Time) time.Duration { return d.Now.Sub(at) }

// unread leaves everything as it is, but says so: only a missing permission needs a person.
func (d *decider) unread() {
	trouble := d.Unread.Problem()
	if d.Policy.Name == "" && d.PolicyProblem != nil {
		trouble = *d.PolicyProblem
	}
	d.r.Trouble = &trouble
	if len(d.Workload.Policies) > 0 {
		d.r.Subject.Policy = d.Policy.Name
	}
	if len(d.r.Locator.Stacks)+len(d.r.Locator.Groups) == 0 {
		d.r.Locator = d.Workload.Locator
	}
	switch {
	case d.Unread.Kind != fleet.Transient && d.r.Rollout == nil:
		d.block(trouble)
	case d.Unread.Kind != fleet.Transient:
		d.announceOnce(EventBlocked, trouble)
	case d.r.Phase == "":
		d.show(Waiting, trouble)
	}
	d.newOrders()
	if d.r.Rollout == nil {
		d.keepOrderWaiting(&obstacle{trouble, Waiting})
	}
	d.watchDeadline()
}

// heedRefusal ends an attempt whose next call is one that AWS has just refused.
func (d *decider) heedRefusal() {
	refused := d.r.Refused
	if refused == nil || d.Detail == nil {
		return
	}
	if !slices.ContainsFunc(d.actions, func(a Action) bool { return a.Kind == refused.Kind }) {
		if len(d.actions) > 0 || d.r.Rollout == nil {
			d.r.Refused = nil
		}
		return
	}
	d.r.Refused = nil
	switch step := d.step(); {
	case Action{Kind: refused.Kind}.Optional():
		d.announceOnce(EventBlocked, refused.Problem)
	case refused.Kind == AttachHook || refused.Kind == DetachHook:
		d.hookRefused(refused.Problem)
	case step == RollingBack:
		d.actions = nil
		d.getStuck(refused.Problem, true)
	case step == stopping && refused.Kind == WritePin:
		d.actions, d.r.Rollout.Pins = nil, nil
		refused := problem(refused.Problem.Code, "Put the pin back by hand. "+refused.Problem.Remedy,
			"the pin still holds %s, which the stack did not take: %s", d.r.Rollout.To, refused.Problem.Reason)
		d.stop(Ending{Problem: refused, Retry: RetryMended})
	case step == stopping:
		d.announceOnce(EventBlocked, refused.Problem)
	case step != resting:
		d.actions = nil
		d.stop(Ending{Problem: refused.Problem, Retry: RetryMended})
	}
}
