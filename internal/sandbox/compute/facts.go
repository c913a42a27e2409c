package compute

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

// Where names a group. Stack and Path stay the same when a stack replaces the group.
type Where struct {
	Group string
	// Stack is the root stack's name, or empty. Path is the logical id from there down, or the group's name.
	Stack, Path string
}

// Place returns the Where of any fact that has one.
func (w Where) Place() Where { return w }

// Label is the group's name for a timeline.
func (w Where) Label() string {
	if w.Stack == "" {
		return cmp.Or(w.Group, "no group")
	}
	return w.Stack + "/" + w.Path
}

// Subject is the instance that a fact is about, with how it truly boots.
type Subject struct {
	Where
	Instance, Image string
	Boot            Boot
	Needs           Needs
}

func (s Subject) says(format string, args ...any) string {
	return s.Label() + ": " + s.Instance + " " + fmt.Sprintf(format, args...)
}

// Why is a reason for launching, terminating or changing.
type Why string

// The reasons.
const (
	ScaleOut      Why = "scale-out"
	ScaleIn       Why = "scale-in"
	PoolSize      Why = "warm pool size"
	Refreshing    Why = "instance refresh"
	RollingUpdate Why = "rolling update"
	StackUpdate   Why = "stack update"
	Abandoned     Why = "abandoned"
	Unhealthy     Why = "unhealthy"
	FailedChecks  Why = "failed its load balancer's checks"
	DiedAtLaunch  Why = "died at launch"
	GroupDeletion Why = "group deleted"
	ByHand        Why = "on request"
)

// Cause says why something happened. A launch is put down to whatever was replacing instances at the time.
type Cause struct {
	Why Why
	// By is the principal behind it; empty where the group acted alone or a hook timed out.
	By string
	// Refresh is the refresh's id, and Update the root stack operation's.
	Refresh, Update string
}

// InstanceLaunched is a new instance, into the group or, if Warm, its warm pool.
type InstanceLaunched struct {
	Subject
	Cause
	Warm bool
}

func (f InstanceLaunched) String() string {
	if f.Warm {
		return f.says("launched from %s into the warm pool (%s)", f.Image, f.Why)
	}
	return f.says("launched from %s (%s)", f.Image, f.Why)
}

// InstanceHeld is the start of a lifecycle action. State is such as "Warmed:Pending:Wait".
type InstanceHeld struct {
	Subject
	Hook  Hook
	State string
}

func (f InstanceHeld) String() string { return f.says("is held by %s in %s", f.Hook.Name, f.State) }

// Answer is how a lifecycle action ended.
type Answer string

// The ways in which it can end.
const (
	Completed   Answer = "completed"
	TimedOut    Answer = "timed out"
	HookRemoved Answer = "hook deleted"
)

// HookAnswered is the end of a lifecycle action, other than by the instance's termination.
type HookAnswered struct {
	Subject
	// Hook is as it was when the action began, and State is the one it held the instance in.
	Hook  Hook
	State string
	// Result is CONTINUE or ABANDON. By is empty for a timeout.
	Result, By string
	How        Answer
	Held       time.Duration
	// Finished is when cloud-init ended in this boot, well or badly; zero if it had not.
	Finished time.Time
	Boots    int
}

func (f HookAnswered) String() string {
	held := f.Held.Round(time.Second)
	if f.How == Completed {
		return f.says("gets %s from %s on %s after %s", f.Result, f.By, f.Hook.Name, held)
	}
	return f.says("gets %s on %s after %s (%s)", f.Result, f.Hook.Name, held, f.How)
}

// InstanceInService is an instance entering service.
type InstanceInService struct {
	Subject
	// InService counts the group's instances in service, this one included.
	InService int
	// Booted says whether cloud-init had ended by then, well or badly.
	Booted bool
}

func (f InstanceInService) String() string {
	return f.says("is in service on %s (%d in service)", f.Image, f.InService)
}

// NeedUnmet is an otherwise good boot failing, or starting to wait, for want of one need.
type NeedUnmet struct {
	Subject
	Need Needs
	// Hooks are the launch hooks that are the cause, if any are.
	Hooks []string
}

func (f NeedUnmet) String() string {
	switch hooks := strings.Join(f.Hooks, " and "); {
	case f.Need == NeedsToBeAlone:
		return f.says("fails its boot, as another instance is in service")
	case f.Need == NeedsNoHook:
		return f.says("fails its boot, as %s holds it", hooks)
	case hooks != "":
		return f.says("cannot finish its boot until it is in service, and %s holds it", hooks)
	}
	return f.says("cannot finish its boot until it is in service")
}

// BootSpoilt is a first boot that would have worked, starting at a time when all boots fail.
type BootSpoilt struct{ Subject }

func (f BootSpoilt) String() string { return f.says("starts its boot while all boots fail") }

// BootEnded is the end of an instance's first boot. Each instance launched in a run has at most one.
type BootEnded struct {
	Subject
	Outcome
}

func (f BootEnded) String() string { return f.says("ends its first boot: %s", f.Ending) }

// InstanceWarmed is an instance settling in the warm pool.
type InstanceWarmed struct {
	Subject
	Booted bool
}

func (f InstanceWarmed) String() string { return f.says("rests in the warm pool on %s", f.Image) }

// InstanceLeftPool is a warm instance starting on its way into service.
type InstanceLeftPool struct {
	Subject
	Cause
}

func (f InstanceLeftPool) String() string { return f.says("leaves the warm pool (%s)", f.Why) }

// InstanceStandby is a person setting an instance aside, or bringing it back.
type InstanceStandby struct {
	Subject
	Standby   bool
	InService int
}

func (f InstanceStandby) String() string {
	if f.Standby {
		return f.says("goes into standby")
	}
	return f.says("comes back from standby")
}

// InstanceTerminated is noted when an instance starts to leave.
type InstanceTerminated struct {
	Subject
	Cause
	// Was is its lifecycle state until then.
	Was string
	// InService is how many the group still has in service, and Desired how many it should.
	InService, Desired int
}

func (f InstanceTerminated) String() string {
	return f.says("on %s is terminated (%s; %d in service)", f.Image, f.Why, f.InService)
}
