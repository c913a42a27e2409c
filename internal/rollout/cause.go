package rollout

import (
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
)

// Cause is why a rollout ends early. It is stored. Decisions go by it, and never by a problem's code or words.
type Cause string

// The causes.
const (
	// InstancesFailed covers bad boots, an alarm and a failed refresh: all that an image can do to its instances.
	InstancesFailed Cause = "instances-failed"
	// Unjudged is for instances in service that nobody can vouch for.
	Unjudged Cause = "unjudged"
	// ControlFailed takes the place of a cause that blames, once the last good image has done no better.
	ControlFailed Cause = "control-failed"
	// Retracted is for a target that has been quarantined or withdrawn, or can no longer be launched.
	Retracted Cause = "retracted"

	UpdateFailed    Cause = "update-failed"
	UpdateDenied    Cause = "update-denied"
	UpdateCancelled Cause = "update-cancelled"

	// Transient may pass by itself. NeedsFix and Denied wait for a person, and NeedsStackEdit for one to change the stack.
	Transient      Cause = "transient"
	NeedsFix       Cause = "needs-fix"
	Denied         Cause = "denied"
	NeedsStackEdit Cause = "needs-stack-edit"

	// CalledOff is for a precondition that no longer holds, and TooLate for the window or request that allowed the start.
	CalledOff    Cause = "called-off"
	TooLate      Cause = "too-late"
	WindowClosed Cause = "window-closed"

	// GaveWay is for another request, or a policy that no longer lets amiroll act.
	GaveWay           Cause = "gave-way"
	Cancelled         Cause = "cancelled"
	RollbackRequested Cause = "rollback-requested"
	// MovedOutside is for somebody's move to a third image, and RevertedOutside for one back to the old.
	MovedOutside    Cause = "moved-outside"
	RevertedOutside Cause = "reverted-outside"
)

// Undoing says what becomes of a rollout's changes when no image is to blame.
type Undoing int

// The kinds of Undoing.
const (
	// UndoIfUnproved stops where it stands, unless no instance of the target serves yet.
	UndoIfUnproved Undoing = iota
	UndoAlways
	LeaveInPlace
)

// Consequence is what follows from a Cause.
type Consequence struct {
	// Blames lets a failure's suspects be barred, which always undoes the rollout.
	Blames bool
	Undo   Undoing
	Retry  Retry
}

var consequences = map[Cause]Consequence{
	InstancesFailed: {Blames: true, Retry: RetrySpaced},
	// Each attempt puts more such instances in service, so one a window is enough.
	Unjudged:      {Undo: UndoAlways, Retry: RetryEdited},
	ControlFailed: {Undo: UndoAlways, Retry: RetrySpaced},
	Retracted:     {Undo: UndoAlways},

	UpdateFailed:    {Blames: true, Undo: UndoAlways, Retry: RetrySpaced},
	UpdateDenied:    {Undo: UndoAlways, Retry: RetryOnceFixed},
	UpdateCancelled: {Undo: UndoAlways, Retry: RetryNextWindow},

	Transient:      {Retry: RetrySpaced},
	NeedsFix:       {Retry: RetryOnceFixed},
	Denied:         {Retry: RetryOnceFixed},
	NeedsStackEdit: {Retry: RetryEdited},

	CalledOff:    {},
	TooLate:      {},
	WindowClosed: {},

	GaveWay:           {Undo: LeaveInPlace},
	Cancelled:         {Undo: LeaveInPlace, Retry: RetryNextWindow},
	RollbackRequested: {Undo: UndoAlways},
	MovedOutside:      {Undo: LeaveInPlace},
	// Whoever put it back would only do so again.
	RevertedOutside: {Undo: LeaveInPlace, Retry: RetryNextWindow},
}

// Consequence looks the cause up.
func (c Cause) Consequence() Consequence { return consequences[c] }

// Ending is an early end for this cause.
func (c Cause) Ending(why fleet.Problem) Ending {
	follows := c.Consequence()
	return Ending{Cause: c, Problem: why, Retry: follows.Retry, InPlace: follows.Undo == LeaveInPlace}
}

// Failure is why a rollout cannot go on.
type Failure struct {
	Ending
	// Suspects are the images that may be at fault.
	Suspects []string
	// Suspicion is set where a control boot can tell whether they are.
	Suspicion *Suspicion
}

// Failure is a failure for this cause.
func (c Cause) Failure(why fleet.Problem, suspects ...string) *Failure {
	if !c.Consequence().Blames {
		suspects = nil
	}
	return &Failure{Ending: c.Ending(why), Suspects: suspects}
}

// CauseOf is the cause for a call that AWS denied or rejected.
func CauseOf(fault fleet.FaultKind) Cause {
	if fault == fleet.Denied {
		return Denied
	}
	return NeedsFix
}

// AttemptsPerWindow bounds retries after failures that are no fault of the image.
const AttemptsPerWindow = 3

// RetryDelay is the pause after so many failed attempts at anything: a rollout, a rollback or attaching a hook.
func RetryDelay(attempts int) time.Duration { return 15 * time.Minute << min(max(attempts-1, 0), 2) }
