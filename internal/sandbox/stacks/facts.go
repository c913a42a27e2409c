package stacks

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/cfn"
	"github.com/amiroll/amiroll/internal/fleet"
)

// Update names one update of a root stack. compute.Cause.Update holds the same ID.
type Update struct {
	Stack, ID, By, Token string
	// ChangeSet is empty for a direct update.
	ChangeSet string
}

// State is a root stack and those below it, at one moment. Secrets are not masked.
type State struct {
	// Parameters and Resolved are by name; a nested stack's come after its path, as in "Cluster/Image".
	Parameters, Resolved map[string]string
	Tags                 map[string]string
	Role, Template       string
	Monitoring           time.Duration
	// Capacity is each group's live size, by path.
	Capacity map[string]fleet.Capacity
}

func (st *Stack) state() State {
	state := State{map[string]string{}, map[string]string{}, st.Tags, st.Role, st.Template, st.Monitoring, map[string]fleet.Capacity{}}
	for _, member := range st.family() {
		for name, value := range member.Parameters {
			state.Parameters[member.pathOf(name)] = value
		}
		for name, value := range member.Resolved {
			state.Resolved[member.pathOf(name)] = value
		}
		for id, r := range member.resources {
			if r.kind == groupType {
				state.Capacity[member.pathOf(id)] = r.group.Capacity
			}
		}
	}
	return state
}

// unread names the SSM-typed parameters that no resource or output takes a value from.
func (st *Stack) unread() []string {
	var unread []string
	for _, member := range st.family() {
		bound := member.bind(member.Settings, nil)
		var read []cfn.Reference
		for _, r := range bound.Resources {
			read = append(read, bound.ReferencesOf(r)...)
		}
		for _, output := range bound.Outputs {
			read = append(read, bound.References(output.Value)...)
		}
		for _, name := range sortedKeys(member.Resolved) {
			if !slices.Contains(read, cfn.Reference{Kind: cfn.ToParameter, Name: name}) {
				unread = append(unread, member.pathOf(name))
			}
		}
	}
	return unread
}

// UpdateStarted is the start of an update. Asked has the root's new settings; nested stacks have yet to follow.
type UpdateStarted struct {
	Update
	Before, Asked State
	// Unread are the keys of Resolved that no resource or output takes a value from, as it is asked.
	Unread []string
}

// String names the parameters that change, and gives the values only of images.
func (f UpdateStarted) String() string {
	before, after := values{f.Before.Parameters, f.Before.Resolved}, values{f.Asked.Parameters, f.Asked.Resolved}
	var changes []string
	for _, name := range sortedKeys(after.given) {
		switch value := after.of(name); {
		case value == before.of(name) && after.given[name] == before.given[name]:
		case fleet.IsImageID(value):
			changes = append(changes, name+" to "+value)
		default:
			changes = append(changes, name)
		}
	}
	if len(changes) == 0 {
		return fmt.Sprintf("%s: %s starts a stack update", f.Stack, f.By)
	}
	return fmt.Sprintf("%s: %s starts a stack update, changing %s", f.Stack, f.By, strings.Join(changes, ", "))
}

// UpdateCancelled is Canceller cancelling the update that By started.
type UpdateCancelled struct {
	Update
	Canceller string
}

func (f UpdateCancelled) String() string {
	return f.Stack + ": " + f.Canceller + " cancels the stack update"
}

// UpdateEnded is an update, with any rollback, coming to rest.
type UpdateEnded struct {
	Update
	// Failure is the first thing that failed; empty after a success or a cancellation.
	Status, Failure string
	Before, After   State
	// Changed is what it did on the way forward, even if it then rolled back.
	Changed []ResourceChanged
	// Unread are the keys of Resolved that no resource or output takes a value from.
	Unread []string
}

func (f UpdateEnded) String() string {
	return strings.TrimSuffix(f.Stack+": the stack update ends "+f.Status+": "+f.Failure, ": ")
}

// ResourceChanged is what an update did to one resource.
type ResourceChanged struct {
	// Action is "Add", "Modify" or "Remove".
	Path, Type, Action string
	Replaced           bool
	Differences        []Difference
}

// Difference is one changed value, at a path such as "LaunchTemplateData.ImageId".
type Difference struct{ Property, Before, After string }

func differences(found []Difference, path string, before, after cfn.Value) []Difference {
	switch {
	case before.Equal(after):
	case before.Kind == cfn.Map && after.Kind == cfn.Map:
		for _, key := range changedProperties(before, after) {
			found = differences(found, strings.TrimPrefix(path+"."+key, "."), before.Get(key), after.Get(key))
		}
	case before.Kind == cfn.List && after.Kind == cfn.List && len(before.Items) == len(after.Items):
		for at := range before.Items {
			found = differences(found, path+"."+strconv.Itoa(at), before.Items[at], after.Items[at])
		}
	default:
		found = append(found, Difference{path, fmt.Sprint(before.Plain()), fmt.Sprint(after.Plain())})
	}
	return found
}

// ChangeSetCreated is an accepted request for a change set.
type ChangeSetCreated struct{ Stack, Name, By string }

func (f ChangeSetCreated) String() string {
	return f.Stack + ": " + f.By + " creates the change set " + f.Name
}

// ChangeSetDeleted is By deleting the change set that Owner made.
type ChangeSetDeleted struct {
	Stack, Name, By, Owner string
	// ByExecution is set when it went because another was executed. Usable says whether it could still have been.
	ByExecution, Usable bool
}

func (f ChangeSetDeleted) String() string {
	if f.ByExecution {
		return f.Stack + ": the change set " + f.Name + " is deleted, as " + f.By + " executes another"
	}
	return f.Stack + ": " + f.By + " deletes the change set " + f.Name
}
