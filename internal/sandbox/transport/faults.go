package transport

import (
	"errors"
	"fmt"
	"time"

	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// Everything names all three of amiroll's functions in an outage.
const Everything = "amiroll"

// Faults are what can go wrong with a call that amiroll makes. The numbers are chances per attempt.
type Faults struct {
	Throttle float64
	// Crash kills the invocation, as often just before the call's effect as just after it.
	Crash float64
	// LoseAnswers breaks the connection after the effect, so that the SDK sends the call again.
	LoseAnswers float64
	// Timeout leaves the call unanswered, after its effect, until the function runs out of time.
	Timeout float64
	// CrashAt kills the invocation that makes one chosen call.
	CrashAt *CrashPoint
}

// CrashPoint counts calls down to a crash.
type CrashPoint struct {
	// Call is 1 for the next call.
	Call int
	// Function, if set, is the only one whose calls count.
	Function    string
	AfterEffect bool
}

// Crashed is the journal's fact for an invocation killed at a call.
type Crashed struct {
	Principal, Action string
	AfterEffect       bool
}

func (c Crashed) String() string {
	if c.AfterEffect {
		return fmt.Sprintf("the %s crashes just after %s", c.Principal, c.Action)
	}
	return fmt.Sprintf("the %s crashes just before %s", c.Principal, c.Action)
}

// Outage is the journal's fact for the start of an outage.
type Outage struct {
	// Service is an IAM prefix, "events", one of amiroll's functions, or Everything.
	Service string
	Until   time.Time
}

func (o Outage) String() string {
	return o.Service + " is down until " + o.Until.Format(time.RFC3339)
}

// ErrAnswerLost is what a caller sees of a call whose connection broke.
var ErrAnswerLost = &smithyhttp.RequestSendError{Err: errors.New("connection reset by peer")}

// StartOutage takes a service, or amiroll's functions, down for a time.
func (g *Gateway) StartOutage(service string, length time.Duration) {
	until := g.world.Now().Add(max(length, g.Down(service)))
	g.downUntil[service] = until
	g.world.Note(Outage{service, until})
}

// Down returns how long a service's outage still lasts; zero if it is up.
func (g *Gateway) Down(service string) time.Duration {
	until, ok := g.downUntil[service]
	if !ok {
		return 0
	}
	return max(until.Sub(g.world.Now()), 0)
}

// FunctionDown reports whether one of amiroll's functions cannot run now.
func (g *Gateway) FunctionDown(function string) bool { return g.Down(function)+g.Down(Everything) > 0 }

type fault int

const (
	fine fault = iota
	throttled
	crashBefore
	crashAfter
	answerLost
	unanswered
)

func (g *Gateway) draw(principal string) fault {
	// Only an invocation can die; a test's own calls and those of a real process cannot.
	task := g.world.Running()
	mortal := task != nil && !task.Deadline.IsZero()
	if point := g.Faults.CrashAt; mortal && point != nil && (point.Function == "" || point.Function == principal) {
		if point.Call--; point.Call == 0 {
			return crash(point.AfterEffect)
		}
	}
	switch {
	case mortal && g.FunctionDown(principal):
		return crashBefore
	case mortal && g.world.Chance(g.Faults.Crash):
		return crash(g.world.Chance(0.5))
	case g.world.Chance(g.Faults.Throttle):
		return throttled
	case g.world.Chance(g.Faults.LoseAnswers):
		return answerLost
	case mortal && g.world.Chance(g.Faults.Timeout):
		return unanswered
	}
	return fine
}

func crash(afterEffect bool) fault {
	if afterEffect {
		return crashAfter
	}
	return crashBefore
}

func (g *Gateway) injectBefore(what fault, principal string, operation *Operation) error {
	if what == crashBefore || what == crashAfter && g.Down(operation.Service) > 0 {
		g.world.Note(Crashed{principal, operation.Action, false})
		g.world.Kill(sim.Crashed)
	}
	if g.Down(operation.Service) > 0 {
		return &smithy.GenericAPIError{Code: "ServiceUnavailable", Message: "Service is unavailable. Try again later.", Fault: smithy.FaultServer}
	}
	if what == throttled {
		return throttling(operation.Service)
	}
	return nil
}

func (g *Gateway) injectAfter(what fault, principal string, operation *Operation) error {
	switch what {
	case crashAfter:
		g.world.Note(Crashed{principal, operation.Action, true})
		g.world.Kill(sim.Crashed)
	case unanswered:
		g.world.Sleep(g.world.Running().Deadline.Sub(g.world.Now()))
	case answerLost:
		return ErrAnswerLost
	}
	return nil
}

func throttling(service string) error {
	switch service {
	case "ec2":
		return sim.Refuse("RequestLimitExceeded", "Request limit exceeded.")
	case "lambda":
		return sim.Refuse("TooManyRequestsException", "Rate Exceeded.")
	case "dynamodb", "sqs", "ssm":
		return sim.Refuse("ThrottlingException", "Rate exceeded")
	}
	return sim.Refuse("Throttling", "Rate exceeded")
}
