package rollout

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/wording"
)

// ActionKind names a change to make.
type ActionKind string

// The changes that the roller can make.
const (
	AttachHook       ActionKind = "attach-hook"
	DetachHook       ActionKind = "detach-hook"
	AskGate          ActionKind = "ask-gate"
	WritePin         ActionKind = "write-pin"
	CreateChangeSet  ActionKind = "create-change-set"
	ExecuteChangeSet ActionKind = "execute-change-set"
	DeleteChangeSet  ActionKind = "delete-change-set"
	CancelUpdate     ActionKind = "cancel-update"
	StartRefresh     ActionKind = "start-refresh"
	CancelRefresh    ActionKind = "cancel-refresh"
	Terminate        ActionKind = "terminate-instances"
	SetCapacity      ActionKind = "set-capacity"
	AddVersion       ActionKind = "add-template-version"
	SetDefault       ActionKind = "set-default-version"
	Repoint          ActionKind = "repoint-group"
	// Replace terminates too, but the rollout depends on it.
	Replace ActionKind = "replace-instances"
)

// Action is one call to make once the record that intends it is stored.
type Action struct {
	Kind ActionKind
	// On is the group, pin, change set or launch template that it concerns.
	On string
	// Value is a pin's or a new version's image, a default version, or a hook's default result.
	Value      string
	Parameters map[string]string
	// Resubmit sends a change set's template again, even if the workload does not always need that.
	Resubmit bool
	// Monitoring is a change set's monitoring time; nil leaves it out.
	Monitoring *time.Duration
	// RootOnly keeps a change set from looking into nested stacks. One that is a Rehearsal is never executed.
	RootOnly, Rehearsal bool
	// AtOnce cancels a refresh without waiting for its launches and terminations.
	AtOnce      bool
	Preferences fleet.RefreshPreferences
	Capacity    fleet.Capacity
	Checks      []fleet.BootCheck
	Instances   []string
	// Source is the version to copy, or the default to leave. Token makes a repeated call add no second one.
	Source   fleet.SourceRef
	Token    string
	Repoints []fleet.Repoint
}

func (a Action) String() string {
	switch a.Kind {
	case AttachHook:
		return fmt.Sprintf("put the gate's hook on %s, with the default result %s", a.On, a.Value)
	case DetachHook:
		return "take the gate's hook off " + a.On
	case AskGate:
		return fmt.Sprintf("have the gate check %s of %s", wording.Count(len(a.Checks), "instance"), a.On)
	case WritePin:
		return fmt.Sprintf("write %s to the pin %s", a.Value, a.On)
	case CreateChangeSet:
		var changes []string
		for _, name := range slices.Sorted(maps.Keys(a.Parameters)) {
			changes = append(changes, name+"="+a.Parameters[name])
		}
		if a.Rehearsal {
			return "rehearse a change set with " + strings.Join(changes, ", ")
		}
		return "create a change set with " + strings.Join(changes, ", ")
	case AddVersion:
		return fmt.Sprintf("copy version %s of the launch template %s, with the image %s", a.Source.Version, a.On, a.Value)
	case SetDefault:
		return fmt.Sprintf("make version %s the default of the launch template %s", a.Value, a.On)
	case Repoint:
		return fmt.Sprintf("have %s launch from %s", a.On, cmp.Or(a.Repoints[0].Image, "version "+a.Repoints[0].Version+" of "+a.Repoints[0].From.TemplateID))
	case Terminate, Replace:
		return fmt.Sprintf("terminate %s of %s", Listed(a.Instances), a.On)
	case SetCapacity:
		return fmt.Sprintf("restore %s to %s", a.On, wording.Count(a.Capacity.Desired, "instance"))
	default:
		return strings.ReplaceAll(string(a.Kind), "-", " ") + " " + a.On
	}
}

// Optional reports whether the actions after this one may go ahead if it fails.
func (a Action) Optional() bool {
	return a.Kind == DeleteChangeSet || a.Kind == AskGate || a.Kind == Terminate
}

// OnHook reports whether it attaches, changes or detaches the gate's hook.
func (a Action) OnHook() bool { return a.Kind == AttachHook || a.Kind == DetachHook }

// RefusedCall is an action that AWS denied or rejected.
type RefusedCall struct {
	Kind    ActionKind    `json:"kind"`
	Problem fleet.Problem `json:"problem"`
	Cause   Cause         `json:"cause,omitempty"`
}

// NoteFault records that an action failed. A refusal ends the rollout only if the next decision
// needs the same call again, as many are the harmless result of a race.
func (r *Record) NoteFault(action Action, fault *fleet.Fault) {
	problem := fault.Problem()
	r.Trouble = &problem
	if fault.Kind != fleet.Transient {
		r.Refused = &RefusedCall{action.Kind, problem, CauseOf(fault.Kind)}
	}
}

// NoteRefresh records the id of a refresh that has just been started.
func (r *Record) NoteRefresh(group, id string) {
	intent := r.Rollout.Refreshes[group]
	intent.ID = id
	r.Rollout.Refreshes[group], r.Rollout.Begun = intent, true
}
