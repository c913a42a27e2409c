// Package transport carries SDK calls to the simulated services, with their latency, faults and permissions.
package transport

import (
	"context"
	"errors"
	"maps"
	"path"
	"reflect"
	"strings"
	"time"

	"github.com/aws/smithy-go"

	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// Gateway is the way in to every service.
type Gateway struct {
	Faults Faults
	// Permit, if set, sees each call that amiroll makes, before its effect. An error denies the call.
	Permit func(principal, action string, input any) error
	// OverQuota counts the calls, anyone's, that a quota has refused.
	OverQuota int

	world      *sim.World
	operations map[reflect.Type]*Operation
	byName     map[string]*Operation
	counts     map[string]int
	downUntil  map[string]time.Time
	denials    []Denial
	// parameterReads are those of the last second.
	parameterReads []time.Time
}

// Operation is one API call that a service serves.
type Operation struct {
	// Service is the IAM prefix, Name the API's name for the call, and Action its IAM name.
	Service, Name, Action string
	// Input is the SDK's input struct.
	Input reflect.Type

	method    reflect.Value
	journaled bool
}

// Caller is who a call comes from.
type Caller struct {
	Principal string
	// Unseen calls take no time, meet no fault and are not counted, so that a report does not disturb its run.
	Unseen bool
}

// New returns a gateway with no services yet.
func New(world *sim.World) *Gateway {
	return &Gateway{
		world:      world,
		operations: map[reflect.Type]*Operation{},
		byName:     map[string]*Operation{},
		counts:     map[string]int{},
		downUntil:  map[string]time.Time{},
	}
}

// Serve takes on each method of the services that has the form func(ctx, *XInput) (*XOutput, error).
func (g *Gateway) Serve(services ...any) {
	for _, service := range services {
		value := reflect.ValueOf(service)
		for i := range value.NumMethod() {
			method := value.Method(i)
			if shape := method.Type(); shape.NumIn() == 2 && shape.NumOut() == 2 && isInput(shape.In(1)) {
				operation := describe(shape.In(1).Elem())
				operation.method = method
				g.operations[shape.In(1)] = operation
				g.byName[operation.Service+":"+operation.Name] = operation
			}
		}
	}
}

func isInput(t reflect.Type) bool {
	return t.Kind() == reflect.Pointer && strings.HasSuffix(t.Elem().Name(), "Input")
}

func describe(input reflect.Type) *Operation {
	service, name := path.Base(input.PkgPath()), strings.TrimSuffix(input.Name(), "Input")
	service = strings.TrimSuffix(service, "v2") // both of Elastic Load Balancing's APIs have one IAM prefix
	action := service + ":" + name
	switch service {
	case "sqs":
		action = strings.TrimSuffix(action, "Batch")
	case "lambda":
		action = strings.Replace(action, ":Invoke", ":InvokeFunction", 1)
	}
	reads := strings.HasPrefix(name, "Describe") || strings.HasPrefix(name, "Get") || strings.HasPrefix(name, "List")
	return &Operation{
		Service: service, Name: name, Action: action, Input: input,
		journaled: !reads && service != "dynamodb" && service != "sqs",
	}
}

// Operation finds a call by service and name; nil if it is not modelled.
func (g *Gateway) Operation(service, name string) *Operation { return g.byName[service+":"+name] }

// Counts returns how often amiroll has tried each action, retries included.
func (g *Gateway) Counts() map[string]int { return maps.Clone(g.counts) }

// Call makes one attempt at the call that input belongs to. It waits, so a timer must not use it.
func (g *Gateway) Call(ctx context.Context, from Caller, input any) (any, error) {
	operation := g.operations[reflect.TypeOf(input)]
	if operation == nil {
		operation = describe(reflect.TypeOf(input).Elem())
	}
	if from.Unseen {
		return g.perform(ctx, from.Principal, operation, input)
	}
	// The effect falls in the middle, so that the world can change both before and after it.
	oneWay := g.latency(operation.Service) / 2
	g.world.Sleep(oneWay)
	drawn := fine
	if from.Principal != sim.Outsider {
		g.counts[operation.Action]++
		drawn = g.draw(from.Principal)
	}
	err := g.injectBefore(drawn, from.Principal, operation)
	// Where calls take no time the clock may stand still, and a quota would never come back.
	if err == nil && oneWay > 0 && g.overQuota(operation) {
		err = throttling(operation.Service)
	}
	var output any
	if err == nil {
		output, err = g.perform(ctx, from.Principal, operation, input)
		if lost := g.injectAfter(drawn, from.Principal, operation); lost != nil {
			output, err = nil, lost
		}
	}
	g.world.Sleep(oneWay)
	return output, err
}

func (g *Gateway) latency(service string) time.Duration {
	usual := 60 * time.Millisecond
	switch service {
	case "dynamodb":
		usual = 6 * time.Millisecond
	case "sqs", "sns", "ssm", "lambda", "cloudwatch":
		usual = 20 * time.Millisecond
	}
	return g.world.Latency(service, g.world.Latency("call", usual))
}

func (g *Gateway) perform(ctx context.Context, principal string, operation *Operation, input any) (any, error) {
	if !operation.method.IsValid() {
		return nil, g.Unmodelled(principal, operation.Service+":"+operation.Name)
	}
	if err := g.permit(principal, operation, input); err != nil {
		return nil, err
	}
	call := &sim.Call{Principal: principal, Action: operation.Action, Input: input}
	if operation.journaled && !isDryRun(input) {
		g.world.Note(call)
	}
	results := operation.method.Call([]reflect.Value{reflect.ValueOf(sim.As(ctx, principal)), reflect.ValueOf(input)})
	if results[1].IsNil() {
		call.Output = results[0].Interface()
		return call.Output, nil
	}
	call.Err = results[1].Interface().(error)
	if refusal, ok := errors.AsType[smithy.APIError](call.Err); ok && refusal.ErrorCode() == sim.UnmodelledCode && principal != sim.Outsider {
		g.world.Violate("unmodelled-call", "the %s called %s, but %s", principal, operation.Action, refusal.ErrorMessage())
	}
	return nil, call.Err
}

// isDryRun reports whether an EC2 call only asks if it would be allowed.
func isDryRun(input any) bool {
	flag := reflect.ValueOf(input).Elem().FieldByName("DryRun")
	return flag.Kind() == reflect.Pointer && !flag.IsNil() && flag.Elem().Bool()
}

// Unmodelled refuses a call that no service serves. From amiroll, that is a violation.
func (g *Gateway) Unmodelled(principal, call string) error {
	if principal != sim.Outsider {
		g.world.Violate("unmodelled-call", "the %s called %s, which the sandbox does not model", principal, call)
	}
	return sim.Unmodelled("%s", call)
}
