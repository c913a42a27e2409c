package api

import "fmt"

// Lambda gives the caller the name of an error's type, as errorType.
const (
	InvalidRequestType = "InvalidRequestError"
	RefusedType        = "RefusedError"
	NotReadyType       = "NotReadyError"
)

// InvalidRequestError is a mistake in a request, which has changed nothing.
type InvalidRequestError struct{ Message string }

func (e *InvalidRequestError) Error() string { return e.Message }

// Invalid words a mistake in a request.
func Invalid(format string, args ...any) error {
	return &InvalidRequestError{fmt.Sprintf(format, args...)}
}

// RefusedError answers a sound request that must not be carried out as things stand.
type RefusedError struct{ Message string }

func (e *RefusedError) Error() string { return e.Message }

// Refused words a refusal.
func Refused(format string, args ...any) error { return &RefusedError{fmt.Sprintf(format, args...)} }

// NotReadyError ends a wait that has failed. Its message holds the evidence.
type NotReadyError struct{ Message string }

func (e *NotReadyError) Error() string { return e.Message }

// Lambda gives a caller only an error's type and message, so these phrases tell the command what to do next.
const (
	// DetachUnfinished is in a NotReadyError for a detach that goes on when it is sent again.
	DetachUnfinished = "the detach needs another turn"
	// NeedsOperator is in an error for a wait that would tell or do more if it did not come through ReadOnlyAlias.
	NeedsOperator = "needs the operator's IAM policy"
)
