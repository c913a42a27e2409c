package compute

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/amiroll/amiroll/internal/fleet"
)

// LaunchFailed is a launch that EC2 refused.
type LaunchFailed struct {
	Where
	Cause
	Image, Reason string
}

func (f LaunchFailed) String() string { return f.Label() + ": a launch failed: " + f.Reason }

// CapacityChanged is a change of a group's sizes.
type CapacityChanged struct {
	Where
	Cause
	Before, After fleet.Capacity
}

func (f CapacityChanged) String() string {
	return fmt.Sprintf("%s: desired capacity goes from %d to %d, within %d to %d (%s, %s)",
		f.Label(), f.Before.Desired, f.After.Desired, f.After.Min, f.After.Max, f.By, f.Why)
}

// LaunchImageChanged is a change in what a new instance would boot.
type LaunchImageChanged struct {
	Where
	// By is empty where the write of an SSM parameter moved it.
	By            string
	Before, After []string
}

func (f LaunchImageChanged) String() string {
	return f.Label() + ": new instances now boot " + cmp.Or(strings.Join(f.After, " or "), "nothing")
}

// RefreshStarted is an accepted request for a refresh.
type RefreshStarted struct {
	Where
	// Update is set where a stack operation started it on By's behalf.
	ID, By, Update string
	Preferences    Preferences
	// Reconfigures is set when it has a desired configuration.
	Reconfigures bool
	Images       []string
	Capacity     fleet.Capacity
}

func (f RefreshStarted) String() string {
	who := f.By
	if f.Update != "" {
		who = "the stack"
	}
	return fmt.Sprintf("%s: %s starts an instance refresh (%d%% to %d%% healthy)", f.Label(), who, f.Preferences.MinHealthy, f.Preferences.MaxHealthy)
}

// RefreshCancelAsked is By cancelling or rolling back the refresh that Owner started.
type RefreshCancelAsked struct {
	Where
	ID, By, Owner string
}

func (f RefreshCancelAsked) String() string {
	return f.Label() + ": " + f.By + " cancels the instance refresh"
}

// RefreshEnded is a refresh, which By started, reaching a final status.
type RefreshEnded struct {
	Where
	ID, By, Status, Reason string
	Replaced               int
}

func (f RefreshEnded) String() string {
	return strings.TrimSpace(fmt.Sprintf("%s: the instance refresh ends %s, with %d replaced. %s", f.Label(), f.Status, f.Replaced, f.Reason))
}

// HookPut is a hook created, or changed from Before.
type HookPut struct {
	Where
	Cause
	Hook   Hook
	Before *Hook
}

func (f HookPut) String() string {
	verb := "attaches"
	if f.Before != nil {
		verb = "changes"
	}
	return fmt.Sprintf("%s: %s %s the hook %s (%s if unanswered)", f.Label(), f.By, verb, f.Hook.Name, f.Hook.DefaultResult)
}

// HookDeleted is a hook deleted.
type HookDeleted struct {
	Where
	Cause
	Hook Hook
}

func (f HookDeleted) String() string {
	return f.Label() + ": " + f.By + " deletes the hook " + f.Hook.Name
}

// GroupCreated is a new group, with its inline hooks.
type GroupCreated struct {
	Where
	By       string
	Capacity fleet.Capacity
	Images   []string
	Hooks    []Hook
}

func (f GroupCreated) String() string {
	return fmt.Sprintf("%s: the group %s is created, for %d instances", f.Label(), f.Group, f.Capacity.Desired)
}

// GroupDeleted is noted when a group's deletion begins.
type GroupDeleted struct {
	Where
	Cause
}

func (f GroupDeleted) String() string { return f.Label() + ": the group " + f.Group + " is deleted" }
