// Package functions plays Lambda: execution environments, time limits, and invocations of both kinds.
package functions

import (
	"context"
	"fmt"
	"time"

	"github.com/aws/aws-lambda-go/lambdacontext"

	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// Handler is a function's code, as aws-lambda-go takes it.
type Handler interface {
	Invoke(ctx context.Context, payload []byte) ([]byte, error)
}

// Function is a deployed function.
type Function struct {
	Name    string
	Timeout time.Duration
	Aliases []string
	// Start makes the handler of a new execution environment.
	Start func() Handler
	// Down, if set, reports whether the function cannot run now.
	Down func() bool
	// Observe, if set, sees each invocation begin, and returns what sees it end.
	Observe func(qualifier string, payload []byte) func(Result)
	// Invocations and ColdStarts count them.
	Invocations, ColdStarts int
	// Busy is the time that the invocations which have ended took.
	Busy time.Duration

	world *sim.World
	warm  []*environment
}

type environment struct {
	handler Handler
	retires time.Time
}

// Result is how an invocation ended: with a payload, or an error.
type Result struct {
	Payload []byte
	Err     error
}

// Failure is an invocation's error that its handler did not return.
type Failure struct{ Type, Message string }

func (f *Failure) Error() string { return f.Message }

// Failed is the journal's fact for an invocation that returned an error or ran out of time.
type Failed struct {
	Function string
	Err      error
}

func (f Failed) String() string { return f.Function + " fails: " + f.Err.Error() }

// ARN names the function, with a qualifier if there is one.
func (f *Function) ARN(qualifier string) string {
	if qualifier != "" {
		qualifier = ":" + qualifier
	}
	return sim.ARN("lambda", "function:"+f.Name+qualifier)
}

// Begin starts an invocation, which overlaps any others, and calls done once it has ended.
func (f *Function) Begin(qualifier string, payload []byte, done func(Result)) {
	if f.Down != nil && f.Down() {
		f.world.After(0, func() { done(Result{Err: &Failure{"Runtime.ExitError", f.Name + " is down"}}) })
		return
	}
	f.Invocations++
	place, delay := f.environment(), f.world.Latency("invoke", 5*time.Millisecond)
	if place.handler == nil {
		f.ColdStarts++
		delay += f.world.Latency("cold-start", 100*time.Millisecond)
	}
	observed := func(Result) {}
	if f.Observe != nil {
		observed = f.Observe(qualifier, payload)
	}
	ctx := lambdacontext.NewContext(context.Background(), &lambdacontext.LambdaContext{
		AwsRequestID: f.world.UUID(), InvokedFunctionArn: f.ARN(qualifier),
	})
	var result Result
	began := f.world.Now()
	task := f.world.Go(delay, func() {
		if place.handler == nil {
			place.handler = f.Start()
		}
		result.Payload, result.Err = place.handler.Invoke(ctx, payload)
	}, func(task *sim.Task) {
		f.Busy += f.world.Now().Sub(began)
		if failure := f.FailureOf(task); failure != nil {
			result = Result{Err: failure}
		} else {
			f.warm = append(f.warm, place)
		}
		if result.Err != nil && task.Death != sim.Crashed {
			f.world.Note(Failed{f.Name, result.Err})
		}
		observed(result)
		done(result)
	})
	task.Deadline = f.world.Now().Add(delay + f.Timeout)
}

// Retire ends the idle environments, so that the next invocation starts a new one.
func (f *Function) Retire() { f.warm = nil }

// environment returns the warmest idle one. Lambda retires even a busy function's after a few hours.
func (f *Function) environment() *environment {
	for len(f.warm) > 0 {
		last := f.warm[len(f.warm)-1]
		f.warm = f.warm[:len(f.warm)-1]
		if f.world.Now().Before(last.retires) {
			return last
		}
	}
	return &environment{retires: f.world.Now().Add(f.world.Latency("environment-life", 2*time.Hour))}
}

// FailureOf returns the error of a task that panicked or was killed, else nil. A panic is also a violation.
func (f *Function) FailureOf(task *sim.Task) error {
	switch {
	case task.Panic != nil:
		f.world.Violate("panic", "%s panicked: %v%s", f.Name, task.Panic, callers(task.Stack))
		return &Failure{"Runtime.ExitError", fmt.Sprintf("panic: %v", task.Panic)}
	case task.Death == sim.TimedOut:
		return &Failure{"Sandbox.Timedout", fmt.Sprintf("Task timed out after %.2f seconds", f.Timeout.Seconds())}
	case task.Death != "":
		return &Failure{"Runtime.ExitError", "Runtime exited with error: signal: killed"}
	}
	return nil
}

// Call invokes the function and waits for its result.
func (f *Function) Call(qualifier string, payload []byte) Result {
	var result *Result
	f.Begin(qualifier, payload, func(ended Result) { result = &ended })
	f.world.Await(func() bool { return result != nil })
	return *result
}

// Send invokes the function asynchronously: a failure is tried again after one minute, then after two.
func (f *Function) Send(qualifier string, payload []byte) { f.attempt(qualifier, payload, 1) }

func (f *Function) attempt(qualifier string, payload []byte, number int) {
	const attempts = 3
	f.Begin(qualifier, payload, func(result Result) {
		if result.Err != nil && number < attempts {
			f.world.After(time.Duration(number)*time.Minute, func() { f.attempt(qualifier, payload, number+1) })
		}
	})
}
