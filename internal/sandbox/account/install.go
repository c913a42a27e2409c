package account

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/amiroll/amiroll/internal/sandbox/bus"
	"github.com/amiroll/amiroll/internal/sandbox/functions"
	"github.com/amiroll/amiroll/internal/sandbox/queue"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/sandbox/transport"
	"github.com/amiroll/amiroll/internal/settings"
	"github.com/amiroll/amiroll/internal/store"
)

// The functions' short names, which are also their principals.
const (
	Roller  = bus.Roller
	Gate    = bus.Gate
	Control = "control"
)

// ReadOnlyAlias is the control function's alias that refuses changes.
const ReadOnlyAlias = "read-only"

var timeouts = map[string]time.Duration{Roller: 300 * time.Second, Gate: 60 * time.Second, Control: 300 * time.Second}

// Factory makes a function's handler, at each cold start.
type Factory func(aws.Config, settings.Settings, settings.Clock) functions.Handler

// Of makes a Factory of a constructor such as gate.New.
func Of[H functions.Handler](constructor func(aws.Config, settings.Settings, settings.Clock) H) Factory {
	return func(cfg aws.Config, given settings.Settings, clock settings.Clock) functions.Handler {
		return constructor(cfg, given, clock)
	}
}

// Requested is the journal's fact for a request that reaches the control function.
type Requested struct {
	Qualifier string
	Request   json.RawMessage
}

func (r Requested) String() string { return "somebody asks amiroll: " + string(r.Request) }

// Answered is the journal's fact for the end of a request, made at Asked: with an answer, or an error.
type Answered struct {
	Requested
	Asked  time.Time
	Answer json.RawMessage
	Err    error
}

// Settings are what the module gives a function.
func (a *Account) Settings(function string) settings.Settings {
	given := settings.Settings{
		Prefix: a.options.Prefix, Table: a.options.Prefix, QueueURL: a.Queue.URL, TopicARN: a.Topic.ARN,
		ChatTopicARN: a.Topic.ChatARN, ChatSeverity: a.Scenario.Chat,
		Roller: a.options.Prefix + "-" + Roller, Timeout: timeouts[function],
		Log: slog.New(slog.DiscardHandler), Metrics: a.options.Metrics,
	}
	if a.options.Logs != nil {
		given.Log = slog.New(slog.NewJSONHandler(a.options.Logs, &slog.HandlerOptions{ReplaceAttr: a.virtualTime})).With("function", function)
	}
	return given
}

func (a *Account) virtualTime(groups []string, attribute slog.Attr) slog.Attr {
	if attribute.Key == slog.TimeKey && len(groups) == 0 {
		return slog.Time(slog.TimeKey, a.World.Now())
	}
	return attribute
}

// storePassRoles writes the module's copy of the list, if the scenario gives one.
func (a *Account) storePassRoles() error {
	if a.Scenario.PassRoles == nil {
		return nil
	}
	table := store.New(a.Gateway.Config(transport.Caller{Principal: sim.Outsider, Unseen: true}), a.options.Prefix)
	return store.Append(context.Background(), table, store.PassRolesKey, a.Scenario.PassRoles, time.Time{})
}

func (a *Account) install() {
	a.Lambda = functions.New(a.World)
	a.Gateway.Serve(a.Lambda)
	for name, factory := range map[string]Factory{Roller: a.options.Roller, Gate: a.options.Gate, Control: a.options.Control} {
		if remote := a.options.Remote[name]; remote != nil {
			factory = remote
		}
		if factory == nil {
			continue
		}
		start := func() functions.Handler { return factory(a.Config(name), a.Settings(name), a.Clock()) }
		a.Functions[name] = a.Lambda.Deploy(&functions.Function{
			Name: a.options.Prefix + "-" + name, Timeout: timeouts[name], Start: start,
			Down: func() bool { return a.Gateway.FunctionDown(name) },
		})
	}
	if a.Functions[Roller] != nil {
		a.ticker.longest = a.World.Latency("idle-tick", 0)
		a.Bus.ScheduleIf(a.wantsTick, `{"trigger":"tick"}`, bus.Every(a.World.Latency("tick", time.Minute), a.World.Now()))
	}
	if gate := a.Functions[Gate]; gate != nil {
		// This is the module's default.
		a.Queue.MaxConcurrency = a.Lambda.Quota / 2
		a.Lambda.Mappings = []functions.Mapping{{Function: gate.Name, QueueARN: a.Queue.ARN, MaxConcurrency: &a.Queue.MaxConcurrency}}
		a.Queue.Feed(gate)
	}
	if control := a.Functions[Control]; control != nil {
		control.Aliases, control.Observe = []string{ReadOnlyAlias}, a.observeRequest
	}
}

func (a *Account) observeRequest(qualifier string, payload []byte) func(functions.Result) {
	request, asked := Requested{qualifier, payload}, a.World.Now()
	a.World.Note(request)
	return func(result functions.Result) { a.World.Note(Answered{request, asked, result.Payload, result.Err}) }
}

func (a *Account) deliver(target string, payload []byte) {
	if target == Gate {
		a.Queue.Send(string(payload), queue.SenderID("events"), 0)
	} else if roller := a.Functions[Roller]; roller != nil {
		roller.Send("", payload)
	}
}

// notify takes the notification of a hook whose target is the gate's queue.
func (a *Account) notify(target string, body any) {
	if text, err := json.Marshal(body); err == nil && target == a.Queue.ARN {
		a.Bus.Carry(Gate, text)
	}
}

// Invoke calls a function by its short name, and lets time pass until it has answered.
func (a *Account) Invoke(function string, payload []byte) ([]byte, error) {
	return a.InvokeAlias(function, "", payload)
}

// InvokeAlias is Invoke through an alias, such as ReadOnlyAlias.
func (a *Account) InvokeAlias(function, alias string, payload []byte) ([]byte, error) {
	installed := a.Functions[function]
	if installed == nil {
		return nil, fmt.Errorf("no function %q is installed", function)
	}
	result := installed.Call(alias, payload)
	return result.Payload, result.Err
}

// Request sends JSON to the control function, and lets time pass until it has answered.
func (a *Account) Request(request string) ([]byte, error) { return a.Invoke(Control, []byte(request)) }

// ask sends a request as a person would, who tries again a few times if the function dies without answering.
func (a *Account) ask(request []byte, triesLeft int) {
	a.Functions[Control].Begin("", request, func(result functions.Result) {
		if _, died := errors.AsType[*functions.Failure](result.Err); died && triesLeft > 1 {
			a.World.After(10*time.Second, func() { a.ask(request, triesLeft-1) })
		}
	})
}
