package rollout

import (
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/window"
)

func StackBusy(stack fleet.Stack) *Obstacle {
	return Waits("stack-busy", "None needed: amiroll waits for it.", "somebody else is changing the stack (%s)", stack.Status)
}

func (d *Draft) Firing() []string {
	return slices.DeleteFunc(slices.Clone(d.Policy.AlarmNames(d.Record.Name)), func(name string) bool { return !d.Alarms[name].Firing })
}

func (d *Draft) Paused() *Obstacle {
	if pause, found := d.Switches.Paused(d.Record.Subject); found {
		return Waits(CodePaused, "Send a resume request.", "paused %s", Asked(pause.Origin))
	}
	return nil
}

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

func (d *Draft) ForeignRefresh() *Obstacle {
	if d.Detail == nil {
		return nil
	}
	return FirstOf(d.Workload.Members, func(member fleet.Member) *Obstacle {
		return d.ActiveRefresh(member.Name)
	})
}

func (d *Draft) ActiveRefresh(group string) *Obstacle {
	return FirstOf(d.Detail.Refreshes[group], func(refresh fleet.Refresh) *Obstacle {
		if !refresh.Active() {
			return nil
		}
		return Waits("refresh-running", "None needed: amiroll waits for it.", "the instance refresh %s of %s has yet to end", refresh.ID, group)
	})
}

func (d *Draft) Turn() *Obstacle { return d.Peers.turn(d.Record, d.Policy) }

const (
	// Settle is how long after a change a read may still show what was there before.
	Settle = time.Minute
	// RetryCall is how long to wait for a call's effect to show before making the call again.
	RetryCall = 15 * time.Second
)

type Draft struct {
	*View
	Record *Record
	// Was is the phase before this decision.
	Was    Phase
	Tracks []*LiveTrack
	// Blind is why a parameter that the workload depends on could not be read.
	Blind   *fleet.Fault
	Actions []Action
	// LateChecks are launches of watched groups that the gate must be asked about.
	LateChecks []fleet.Check
	NeedsLook  bool
	Soon       bool
}

// These are steps that status shows under the name of a phase.
const (
	AtRest   Phase = ""
	Stopping Phase = "stopping"
)

func (d *Draft) Step() Phase {
	switch ro := d.Record.Rollout; {
	case ro == nil:
		return AtRest
	case ro.Stop != nil:
		return Stopping
	default:
		return d.Record.Phase
	}
}

func (d *Draft) StackUpdated() time.Time {
	if d.Workload.Stack == nil {
		return time.Time{}
	}
	return d.Workload.Stack.Updated
}

func (d *Draft) Show(phase Phase, why fleet.Problem) {
	d.Record.Phase, d.Record.Why = phase, why
}

// Wait gives the reason why the present phase goes on.
func (d *Draft) Wait(why fleet.Problem) { d.Record.Why = why }

func (d *Draft) Do(action Action) {
	d.Actions = append(d.Actions, action)
	if ro := d.Record.Rollout; ro != nil && !action.Optional() && action.Kind != AttachHook && action.Kind != DetachHook {
		ro.Stirred = d.Now
	}
}

func (d *Draft) Since(at time.Time) time.Duration { return d.Now.Sub(at) }

func (d *Draft) Bypassed() bool {
	_, found := d.Switches.Bypassed(d.Record.Subject, d.Now)
	return found
}

// Verdicts are the group's, newest first, where they were read.
func (d *Draft) Verdicts(group string) (_ []fleet.Verdict, read bool) {
	if d.Detail != nil {
		return d.Detail.Verdicts[group], true
	}
	verdicts, read := d.RecentVerdicts[group]
	return verdicts, read
}

func (d *Draft) SourceMissing() bool {
	return slices.ContainsFunc(d.Workload.Problems, func(p fleet.Problem) bool { return p.Code == "source-missing" })
}

func (d *Draft) Ignored(instance fleet.Instance) bool {
	return (instance.Protected && d.Policy.Refresh.Protected == "ignore") || (instance.Standby() && d.Policy.Refresh.Standby == "ignore")
}

func (d *Draft) RollsItself() bool {
	return slices.ContainsFunc(d.Workload.Members, func(m fleet.Member) bool { return m.RolledBy != fleet.ByAmiroll })
}

func (d *Draft) Forced() bool { return d.Record.Order != nil && d.Record.Order.Force }

func (d *Draft) Barred(image string) bool {
	bar, found := d.Record.Bars[image]
	return found && d.Peers.Ledger.Stands(image, bar)
}
