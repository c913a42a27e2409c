package fleet

import (
	"strings"
	"time"
)

// CloudFormation puts these tags on the groups that it makes.
const (
	StackIDTag   = "aws:cloudformation:stack-id"
	StackNameTag = "aws:cloudformation:stack-name"
	LogicalIDTag = "aws:cloudformation:logical-id"
)

// Stack is a CloudFormation stack.
type Stack struct {
	ID, Name string
	// ParentID and RootID are empty for a root stack.
	ParentID, RootID string
	Status           string
	// Updated is the last update's time, or the creation's.
	Updated      time.Time
	Parameters   []StackParameter
	Capabilities []string
	Role         string
	Tags         map[string]string
}

// StackParameter is a parameter of a stack or change set. For an SSM type, Value is the key
// and Resolved is what was read from it. A NoEcho Value is a mask: never send one back.
type StackParameter struct {
	Name, Value, Resolved string
}

// Busy reports whether an operation is under way.
func (s Stack) Busy() bool {
	return strings.HasSuffix(s.Status, "_IN_PROGRESS")
}

// Deleting reports whether the stack is on its way out, or gone.
func (s Stack) Deleting() bool {
	return s.Status == "DELETE_IN_PROGRESS" || s.Status == "DELETE_COMPLETE"
}

// Updatable reports whether the stack accepts an update.
func (s Stack) Updatable() bool {
	switch s.Status {
	case "CREATE_COMPLETE", "UPDATE_COMPLETE", "UPDATE_ROLLBACK_COMPLETE", "IMPORT_COMPLETE", "IMPORT_ROLLBACK_COMPLETE":
		return true
	}
	return false
}

// Update is one update of a stack, put together from the stack's events.
type Update struct {
	// Token is the client request token on the event that began it.
	Token   string
	Started time.Time
	// Status is the stack's last status within this update, which it has had since StatusAt.
	Status   string
	StatusAt time.Time
	// Failure is "LogicalId: reason" of the first event that failed, followed into nested stacks;
	// else the reason given for the rollback.
	Failure string
	// Resource is the path of logical ids with which Failure begins, if it does.
	Resource string
	Fault    UpdateFault
}

// UpdateFault is the kind of an update's Failure; empty for any other.
type UpdateFault string

// The kinds of UpdateFault.
const (
	UpdateDenied    UpdateFault = "denied"
	UpdateCancelled UpdateFault = "cancelled"
	// UpdateUnsignalled is a signal from an instance that was FAILURE, or never came.
	UpdateUnsignalled UpdateFault = "unsignalled"
)

// ChangeSet is a change set with all pages of its changes, and those of its nested change sets.
type ChangeSet struct {
	ID, Name        string
	Status          string
	ExecutionStatus string
	Reason          string
	Created         time.Time
	Parameters      []StackParameter
	Changes         []Change
	// Empty is set where it failed only because it changes nothing.
	Empty bool
	// NestedFailed is set where it failed because a nested stack's did. Reason is then that one's.
	NestedFailed bool
	// StackID and StackName are its stack's. Edit is where a nested stack's template differs from the deployed one.
	StackID, StackName, Edit string
	// Nested are the change sets of nested stacks, by the stack resource's logical id; a failed one that is not listed, by its stack's name.
	Nested map[string]ChangeSet
}

// Change is what a change set does to one resource.
type Change struct {
	Action, LogicalID, PhysicalID, Type string
	// Replacement is "True", "False" or "Conditional".
	Replacement string
	Details     []ChangeDetail
}

// ChangeDetail is one cause of a Change.
type ChangeDetail struct {
	Attribute, Property, Source, Cause, Evaluation string
}
