package functions

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/lambda/types"

	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

const (
	syncLimit  = 6 << 20
	asyncLimit = 1 << 20
	latest     = "$LATEST"
)

// Lambda holds the account's functions.
type Lambda struct {
	world     *sim.World
	functions map[string]*Function
	// Quota and Reserved are what the account says of its concurrency. No invocation is throttled by them.
	Quota, Reserved int
	Mappings        []Mapping
}

// New returns an account with no functions.
func New(world *sim.World) *Lambda {
	return &Lambda{world: world, functions: map[string]*Function{}, Quota: DefaultQuota}
}

// Deploy adds a function, and returns it ready to invoke.
func (l *Lambda) Deploy(function *Function) *Function {
	function.world = l.world
	l.functions[function.Name] = function
	return function
}

// find takes a name, a partial ARN or an ARN, each with or without a qualifier.
func (l *Lambda) find(in *lambda.InvokeInput) (*Function, string, error) {
	name := strings.TrimPrefix(aws.ToString(in.FunctionName), sim.ARN("lambda", "function:"))
	name, qualifier, _ := strings.Cut(strings.TrimPrefix(name, sim.Account+":function:"), ":")
	if in.Qualifier != nil {
		qualifier = *in.Qualifier
	}
	found := l.functions[name]
	if found == nil || qualifier != "" && qualifier != latest && !slices.Contains(found.Aliases, qualifier) {
		return nil, "", &types.ResourceNotFoundException{Message: new("Function not found: " + (&Function{Name: name}).ARN(qualifier))}
	}
	return found, qualifier, nil
}

// Invoke runs a function and waits for it, or with the type Event only queues it.
func (l *Lambda) Invoke(_ context.Context, in *lambda.InvokeInput) (*lambda.InvokeOutput, error) {
	function, qualifier, err := l.find(in)
	payload, limit := in.Payload, syncLimit
	if len(payload) == 0 {
		payload = []byte("{}")
	}
	if in.InvocationType == types.InvocationTypeEvent {
		limit = asyncLimit
	}
	switch {
	case err != nil:
		return nil, err
	case len(payload) > limit:
		return nil, &types.RequestTooLargeException{Message: new(fmt.Sprintf("Request must be smaller than %d bytes for the InvokeFunction operation", limit))}
	case !json.Valid(payload):
		return nil, &types.InvalidRequestContentException{Message: new("Could not parse request body into json")}
	case in.InvocationType == types.InvocationTypeDryRun:
		return &lambda.InvokeOutput{StatusCode: http.StatusNoContent}, nil
	case in.InvocationType == types.InvocationTypeEvent:
		function.Send(qualifier, payload)
		return &lambda.InvokeOutput{StatusCode: http.StatusAccepted}, nil
	}
	result := function.Call(qualifier, payload)
	if len(result.Payload) > syncLimit {
		result.Err = &Failure{"Function.ResponseSizeTooLarge", fmt.Sprintf("Response payload size exceeded maximum allowed payload size (%d bytes).", syncLimit)}
	}
	out := &lambda.InvokeOutput{StatusCode: http.StatusOK, ExecutedVersion: new(latest), Payload: result.Payload}
	if result.Err != nil {
		out.FunctionError = new("Unhandled")
		out.Payload, err = json.Marshal(map[string]string{"errorMessage": result.Err.Error(), "errorType": typeOf(result.Err)})
	}
	return out, err
}

// typeOf names an error as the Go runtime does.
func typeOf(err error) string {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure.Type
	}
	return reflect.Indirect(reflect.ValueOf(err)).Type().Name()
}
