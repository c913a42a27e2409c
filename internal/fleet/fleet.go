// Package fleet describes what exists in an account, in plain values that need no SDK.
package fleet

import (
	"regexp"
	"strings"
)

// Names that are the same in every install.
const (
	HookName = "amiroll-gate"
	// AttachedMark is the notification metadata of a hook that amiroll attached.
	// A hook without it belongs to the group's owner and is never changed.
	AttachedMark = "attached-by-amiroll"
	PolicyPath   = "/amiroll/policies/"
	PinPath      = "/amiroll/pins/"
	// ChangeSetPrefix starts the name of every change set that amiroll creates.
	ChangeSetPrefix = "amiroll-"
)

// Problem is something that holds a workload up, or that its owner should know.
type Problem struct {
	Code   string `json:"code"`
	Reason string `json:"reason"`
	Remedy string `json:"remedy,omitempty"`
}

// Exists reports whether there is a problem at all.
func (p Problem) Exists() bool { return p != Problem{} }

// FaultKind says whether repeating a failed call can help.
type FaultKind string

// The kinds of failed call.
const (
	Transient FaultKind = "transient" // throttling, an outage, a timeout, or a resource that is busy
	Denied    FaultKind = "denied"    // a missing permission
	Rejected  FaultKind = "rejected"  // AWS understood the call and refused it
)

// The codes under which a failed call is stored and shown.
const (
	codeTransient = "aws-unavailable"
	CodeDenied    = "missing-permission"
	codeRejected  = "call-rejected"
)

// FaultKindOf reads the kind of failed call back from a stored code, which is all that a record keeps of it.
// It is empty for any other code.
func FaultKindOf(code string) FaultKind {
	switch code {
	case codeTransient:
		return Transient
	case CodeDenied:
		return Denied
	case codeRejected:
		return Rejected
	}
	return ""
}

// FaultKind is the kind of failed call that the problem reports, if it reports one.
func (p Problem) FaultKind() FaultKind { return FaultKindOf(p.Code) }

// The codes of faults that are amiroll's own, not AWS's.
const (
	TooManyGroups    = "TooManyGroups"
	UnreadableRecord = "UnreadableRecord"
)

// Fault is a failed AWS call.
type Fault struct {
	Kind FaultKind
	// Action is the IAM action, such as "ec2:RunInstances": for Denied, the one that is missing.
	Action  string
	Code    string
	Message string
}

func (f *Fault) Error() string { return f.Action + ": " + f.Code + ": " + f.Message }

// Problem words the fault for status.
func (f *Fault) Problem() Problem {
	switch f.Kind {
	case Denied:
		return Problem{
			Code:   CodeDenied,
			Reason: "amiroll is not allowed to call " + f.Action + ": " + f.Message,
			Remedy: DeniedRemedy(f.Message, "Grant "+f.Action+" to amiroll's role. For a launch template, or a stack or group that no policy names, use the module's also_writable."),
		}
	case Rejected:
		if f.Code == UnreadableRecord {
			return Problem{Code: "record-unreadable", Reason: f.Message, Remedy: "Deploy the release that wrote it, or a later one. If it is damaged, delete that item from the table."}
		}
		if f.Code == TooManyGroups {
			return Problem{Code: "too-many-groups", Reason: f.Message, Remedy: "Delete unused groups, or move some to another account."}
		}
		return Problem{
			Code:   codeRejected,
			Reason: "AWS refused " + f.Action + ": " + f.Message,
			Remedy: "Correct what the message names; amiroll then tries again.",
		}
	default:
		return Problem{
			Code:   codeTransient,
			Reason: f.Action + " is failing (" + f.Code + ")",
			Remedy: "None needed: amiroll keeps trying.",
		}
	}
}

// DeniedRemedy is the usual remedy, except for the one denial in which Auto Scaling hides the action that it lacks.
func DeniedRemedy(message, usual string) string {
	if strings.Contains(message, "use launch template") {
		return "Auto Scaling does not say which permission is missing. Most often it is iam:PassRole: " +
			"list the instances' role in the module's pass_roles, or let the stack's service role pass it."
	}
	return usual
}

var imageID = regexp.MustCompile(`^ami-([0-9a-f]{8}|[0-9a-f]{17})$`)

// IsImageID reports whether text is a well-formed AMI id.
func IsImageID(text string) bool { return imageID.MatchString(text) }

// IsPin reports whether an SSM parameter name is one that amiroll may write.
func IsPin(name string) bool { return strings.HasPrefix(name, PinPath) }
