package rollout

import (
	"cmp"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/window"
	"github.com/amiroll/amiroll/internal/wording"
)

const (
	// StaleReads is how long after a change a read may still show what was there before.
	StaleReads = time.Minute
	// RetryCall is how long to wait for a call's effect to show before making the call again.
	RetryCall = 15 * time.Second
)

// Draft is a decision being made: what was seen, the record as it will be stored, and the calls to make then.
type Draft struct {
	View
	// Detailed is false in a survey, whose Detail is empty. Nothing is ever changed on a survey's word.
	Detailed bool
	Record   *Record
	Actions  []Action
	// Soon is set while waiting for something quick that sends no event, such as a change set.
	Soon bool

	// The rest is settled once, before any step runs.
	ImageRefs []*LiveImageRef
	// Unknown is why it cannot be told, for now, what new instances would boot. Nothing then starts, moves or ends.
	Unknown *fleet.Problem
	// Unreadable is a parameter that AWS will go on refusing to show.
	Unreadable *fleet.Fault
	// Unfit keeps any rollout from starting, and BadAlias any but a rollback.
	Unfit, BadAlias *Obstacle

	raised []string
}

// NewDraft begins a decision, which changes neither argument.
func NewDraft(record *Record, view *View) *Draft {
	d := &Draft{View: *view, Detailed: view.Detail != nil, Record: record.Clone()}
	d.Detail = cmp.Or(d.Detail, &Detail{Verdicts: view.RecentVerdicts})
	d.Record.upgrade(d.Now)
	d.Record.Name, d.Record.Trouble = view.Workload.Name, nil
	return d
}

// These are steps that status shows under the name of a phase.
const (
	AtRest   Phase = ""
	Stopping Phase = "stopping"
)

// Step is where the state machine stands.
func (r *Record) Step() Phase {
	switch ro := r.Rollout; {
	case ro == nil:
		return AtRest
	case ro.Stop != nil:
		return Stopping
	default:
		return r.Phase
	}
}

// Show sets the phase, and the reason for it.
func (d *Draft) Show(phase Phase, why fleet.Problem) {
	d.Record.Phase, d.Record.Why, d.Record.Queued = phase, why, false
}

// Wait gives the reason why the present phase goes on.
func (d *Draft) Wait(why fleet.Problem) { d.Record.Why = why }

// Do asks for a call, which is made once the record is stored.
func (d *Draft) Do(action Action) {
	d.Actions = append(d.Actions, action)
	if ro := d.Record.Rollout; ro != nil && !action.Optional() && !action.OnHook() {
		ro.LastChange = d.Now
	}
}

// Since is the time that has passed.
func (d *Draft) Since(at time.Time) time.Duration { return d.Now.Sub(at) }

// JustChanged reports whether reads may not yet show the rollout's last change.
func (d *Draft) JustChanged() bool { return d.Since(d.Record.Rollout.LastChange) < StaleReads }

// MovedBy is since when launches have had the images that the launch templates now show. A pin or a launch template
// takes an image soon after the call, however late the next look. A stack's move is dated by its events, once its update has ended.
func (d *Draft) MovedBy() time.Time {
	if ro := d.Record.Rollout; ro.Move == nil && !ro.LastChange.IsZero() && d.StackUpdated().Before(ro.Started) {
		return fleet.Earlier(d.Now, ro.LastChange.Add(StaleReads))
	}
	return d.Now
}

// JustExecuted reports whether amiroll has started a stack update that a stale read may not show yet.
func (d *Draft) JustExecuted() bool {
	ro := d.Record.Rollout
	return ro != nil && ro.Updating() && d.Since(ro.Move.Executed) < StaleReads
}

// StackUpdated is when the stack last was; zero for a lone group.
func (d *Draft) StackUpdated() time.Time {
	if d.Workload.Stack == nil {
		return time.Time{}
	}
	return d.Workload.Stack.Updated
}

// StackBusy finds an operation on the stack.
func (d *Draft) StackBusy() *Obstacle {
	if stack := d.Workload.Stack; stack != nil && stack.Busy() {
		return Waits("stack-busy", "None needed: amiroll waits for it.", "somebody else is changing the stack (%s)", stack.Status)
	}
	return nil
}

// Paused finds a person's pause.
func (d *Draft) Paused() *Obstacle {
	if pause, found := d.Overrides.Paused(d.Record.Subject); found {
		if !pause.Until.IsZero() {
			return Waits("paused", "None needed. To end it early, run "+d.Record.Command("resume")+".", "paused until %s %s", wording.Timestamp(pause.Until), Asked(pause.Origin))
		}
		return Waits("paused", "Run "+d.Record.Command("resume")+".", "paused %s", Asked(pause.Origin))
	}
	return nil
}

// Bypassed reports whether a person has told the gate to admit everything.
func (d *Draft) Bypassed() bool {
	_, found := d.Overrides.Bypassed(d.Record.Subject, d.Now)
	return found
}

// Verdicts are the group's, newest first. A survey reads those of only some groups.
func (d *Draft) Verdicts(group string) (_ []fleet.Verdict, read bool) {
	verdicts, read := d.Detail.Verdicts[group]
	return verdicts, read || d.Detailed
}

// Firing lists the workload's alarms that are.
func (d *Draft) Firing() []string {
	return slices.DeleteFunc(d.Policy.AlarmNames(d.Record.Name), func(name string) bool { return !d.Alarms[name].Firing })
}

// Forced reports whether a person has asked for current instances to be replaced too.
func (d *Draft) Forced() bool { return d.Record.Order != nil && d.Record.Order.Force }

// Barred reports whether the image has failed here, and has not been released since.
func (d *Draft) Barred(image string) bool {
	bar, found := d.Record.Bars[image]
	return found && d.Peers.Ledger.Stands(image, bar)
}

// Unaccepted keeps those of some risks that the policy has not accepted.
func (d *Draft) Unaccepted(risks []fleet.Problem) []fleet.Problem {
	return slices.DeleteFunc(risks, func(risk fleet.Problem) bool { return d.Policy.Accepts(risk.Code) })
}

// Fits reports whether a rollout of that length may start now. At a window's opening any may: there will be no better time.
func Fits(length time.Duration, now, opens, closes time.Time) bool {
	const opening = 15 * time.Minute
	return !now.Add(length).After(closes) || now.Sub(opens) <= opening
}

// WindowMargin keeps a rollout's first call clear of a window's end, as a call follows its decision by some seconds.
const WindowMargin = 30 * time.Second

// Closing is when the window that holds now ends, or a freeze cuts it short.
func Closing(calendar window.Calendar, now time.Time) (time.Time, bool) {
	opening, open := calendar.Open(now)
	if _, frozen := calendar.Frozen(now); !open || frozen {
		return time.Time{}, false
	}
	closes := opening.Closes
	for _, freeze := range calendar.Freezes {
		if freeze.From.After(now) && freeze.From.Before(closes) {
			closes = freeze.From
		}
	}
	return closes, true
}
