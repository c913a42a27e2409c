package cloud

import (
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/smithy-go"

	"github.com/amiroll/amiroll/internal/fleet"
)

var deniedCodes = []string{
	"AccessDenied", "AccessDeniedException", "UnauthorizedOperation", "AuthorizationError",
	"KMSAccessDenied", "KMS.AccessDeniedException", "KmsAccessDenied",
}

// transientCodes, beyond the SDK's throttling codes, say that a resource is busy or that AWS is unwell.
var transientCodes = []string{
	"InstanceRefreshInProgress", "ResourceContention", "ScalingActivityInProgress",
	"InvalidChangeSetStatus", "TokenAlreadyExistsException", "TokenAlreadyExists", "TooManyUpdates",
	"InternalError", "InternalFailure", "InternalServerError", "InternalServiceError",
	"ServiceUnavailable", "ServiceUnavailableException", "Unavailable", "Throttled",
	"RequestTimeout", "RequestTimeoutException", "RequestExpired", "ExpiredToken", "ExpiredTokenException",
}

var (
	missingAction = regexp.MustCompile(`not authorized to perform:? \(?([a-z0-9-]+:[A-Z][A-Za-z0-9]*)`)
	busyStack     = regexp.MustCompile(`is in [A-Z_]+_IN_PROGRESS state`)
)

// iamNames are the calls whose IAM action has another name.
var iamNames = map[string]string{
	"elasticloadbalancingv2:DescribeTargetHealth": "elasticloadbalancing:DescribeTargetHealth",
	"elasticloadbalancingv2:RegisterTargets":      "elasticloadbalancing:RegisterTargets",

	"lambda:Invoke":                    "lambda:InvokeFunction",
	"sqs:SendMessageBatch":             "sqs:SendMessage",
	"sqs:ChangeMessageVisibilityBatch": "sqs:ChangeMessageVisibility",
}

// FaultOf classifies an error from this package or from store. It returns nil for nil.
// An error that is no answer from AWS, such as a broken connection, is Transient.
func FaultOf(err error) *fleet.Fault {
	if err == nil {
		return nil
	}
	if fault, ok := errors.AsType[*fleet.Fault](err); ok {
		return fault
	}
	call, ok := errors.AsType[*smithy.OperationError](err)
	if !ok {
		return &fleet.Fault{Kind: fleet.Transient, Action: "amiroll", Code: err.Error(), Message: err.Error()}
	}
	fault := &fleet.Fault{Kind: fleet.Transient, Action: actionOf(call), Code: "NoAnswer", Message: call.Err.Error()}
	if answer, ok := errors.AsType[smithy.APIError](err); ok {
		fault.Code, fault.Message = answer.ErrorCode(), answer.ErrorMessage()
		// EC2 ends a denial with a long token that differs each time, which would make each repeat look new.
		fault.Message, _, _ = strings.Cut(fault.Message, " Encoded authorization failure message")
		fault.Kind = kindOf(answer, statusOf(err))
	} else if _, ok := errors.AsType[smithy.InvalidParamsError](err); ok {
		fault.Kind, fault.Code = fleet.Rejected, "InvalidParameters"
	}
	if fault.Kind == fleet.Denied {
		fault.Action = deniedAction(fault)
	}
	return fault
}

func actionOf(call *smithy.OperationError) string {
	action := strings.ToLower(strings.ReplaceAll(call.ServiceID, " ", "")) + ":" + call.OperationName
	if name, differs := iamNames[action]; differs {
		return name
	}
	return action
}

func statusOf(err error) int {
	var response interface{ HTTPStatusCode() int }
	if errors.As(err, &response) {
		return response.HTTPStatusCode()
	}
	return 0
}

func kindOf(answer smithy.APIError, status int) fleet.FaultKind {
	code, message := answer.ErrorCode(), answer.ErrorMessage()
	_, throttled := retry.DefaultThrottleErrorCodes[code]
	switch {
	// CloudFormation passes on another service's denial as a ValidationError.
	case slices.Contains(deniedCodes, code), missingAction.MatchString(message):
		return fleet.Denied
	case throttled, slices.Contains(transientCodes, code), busyStack.MatchString(message):
		return fleet.Transient
	case answer.ErrorFault() == smithy.FaultServer, status >= http.StatusInternalServerError, status == http.StatusTooManyRequests:
		return fleet.Transient
	}
	return fleet.Rejected
}

// deniedAction is the action that is missing, which need not be the one that was called.
func deniedAction(fault *fleet.Fault) string {
	if named := missingAction.FindStringSubmatch(fault.Message); named != nil {
		return named[1]
	}
	// Auto Scaling tries RunInstances as the caller, and does not say which part of it was denied.
	if strings.Contains(fault.Message, "not authorized to use launch template") {
		return "ec2:RunInstances"
	}
	return fault.Action
}

// hasCode reports whether AWS answered with one of the error codes.
func hasCode(err error, codes ...string) bool {
	answer, ok := errors.AsType[smithy.APIError](err)
	return ok && slices.Contains(codes, answer.ErrorCode())
}

// isValidation matches the refusals that AWS tells apart only by their text.
func isValidation(err error, phrase string) bool {
	answer, ok := errors.AsType[smithy.APIError](err)
	return ok && answer.ErrorCode() == "ValidationError" && strings.Contains(strings.ToLower(answer.ErrorMessage()), phrase)
}
