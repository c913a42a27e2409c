package account

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-lambda-go/lambdacontext"

	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/sandbox/stacks"
	"github.com/amiroll/amiroll/internal/sandbox/topic"
	"github.com/amiroll/amiroll/internal/sandbox/transport"
)

// Report is how a run stands. Only Status, Answers and Notifications are amiroll's own words.
type Report struct {
	Start  time.Time        `json:"start"`
	End    time.Time        `json:"end"`
	Seed   uint64           `json:"seed"`
	Groups []compute.Tally  `json:"groups"`
	Stacks []stacks.Summary `json:"stacks"`
	// Status is the control function's answer to status; null if it gave none, and StatusError then says why.
	Status      json.RawMessage `json:"status"`
	StatusError string          `json:"status_error,omitempty"`
	// Calls counts amiroll's attempts by IAM action.
	Calls         map[string]int  `json:"calls"`
	Violations    []sim.Violation `json:"violations"`
	Answers       []Answer        `json:"answers"`
	Notifications []Notification  `json:"notifications"`
	// Chat holds the messages to the chat topic, if the scenario has one.
	Chat []topic.Chatted `json:"chat,omitempty"`
	// Readings are those of the unconfirmed facts that the run met.
	Readings map[string]bool `json:"readings"`
	// Warnings are about the scenario: steps that were refused or never came, and settings that nothing used.
	Warnings []string `json:"warnings"`
}

// Answer is a request to the control function, and what came of it.
type Answer struct {
	At      time.Time       `json:"at"`
	Request json.RawMessage `json:"request"`
	Answer  json.RawMessage `json:"answer,omitempty"`
	Error   string          `json:"error,omitempty"`
}

// Notification is a message that amiroll published.
type Notification struct {
	At       time.Time `json:"at"`
	Event    string    `json:"event"`
	Severity string    `json:"severity"`
	Workload string    `json:"workload,omitempty"`
	Policy   string    `json:"policy,omitempty"`
	Subject  string    `json:"subject"`
	Message  string    `json:"message"`
}

// Report describes the run so far, without disturbing it. The account must not be closed yet.
func (a *Account) Report() Report {
	report := Report{
		Start: a.Scenario.Start.UTC(), End: a.World.Now(), Seed: a.Scenario.Seed, Calls: a.Gateway.Counts(),
		Groups: append([]compute.Tally{}, a.Compute.Tallies()...), Stacks: append([]stacks.Summary{}, a.Stacks.Summaries()...),
		Violations: []sim.Violation{}, Answers: []Answer{}, Notifications: []Notification{},
		Readings: map[string]bool{}, Warnings: []string{},
	}
	status, err := a.Status()
	if report.Status = status; err != nil {
		report.Status, report.StatusError = nil, err.Error()
	}
	for _, entry := range a.World.Journal {
		report.add(entry)
	}
	if a.options.Check != nil {
		report.Violations = append(report.Violations, a.options.Check(a)...)
	}
	slices.SortStableFunc(report.Violations, func(x, y sim.Violation) int { return x.At.Compare(y.At) })
	a.noteSettings(&report)
	return report
}

func (r *Report) add(entry sim.Entry) {
	switch fact := entry.Fact.(type) {
	case sim.Violation:
		r.Violations = append(r.Violations, fact)
	case Answered:
		answer := Answer{At: fact.Asked, Request: asJSON(fact.Request), Answer: asJSON(fact.Answer)}
		if fact.Err != nil {
			answer.Error = fact.Err.Error()
		}
		r.Answers = append(r.Answers, answer)
	case topic.Published:
		tags := fact.Attributes
		r.Notifications = append(r.Notifications, Notification{entry.At, tags["event"], tags["severity"], tags["workload"], tags["policy"], fact.Subject, fact.Message})
	case topic.Chatted:
		r.Chat = append(r.Chat, fact)
	case StepRefused:
		r.Warnings = append(r.Warnings, "at "+entry.At.Format(time.RFC3339)+", "+fact.String())
	}
}

// asJSON quotes a payload that is not JSON, so that the report always is.
func asJSON(payload []byte) json.RawMessage {
	if len(payload) > 0 && !json.Valid(payload) {
		payload, _ = json.Marshal(string(payload)) // a string always can be
	}
	return payload
}

// settledReadings are those that a scenario for an earlier release may still choose.
var settledReadings = []string{
	"execute-disables-rollback-by-default", "executed-change-set-stays-listed", "group-replacement-is-conditional",
	"pending-refresh-has-start-time", "refresh-echoes-default-preferences",
}

func (a *Account) noteSettings(report *Report) {
	for _, name := range scenario.Names(a.World.Readings) {
		switch {
		case a.World.Consulted(name):
			report.Readings[name] = a.World.Readings[name]
		case slices.Contains(settledReadings, name):
			report.Warnings = append(report.Warnings, "readings."+name+" has no effect, as AWS's behaviour is known; remove it")
		default:
			report.Warnings = append(report.Warnings, "nothing in this run used readings."+name+"; check its spelling")
		}
	}
	for _, name := range scenario.Names(a.Scenario.Latencies) {
		if !a.World.Consulted(name) {
			report.Warnings = append(report.Warnings, "nothing in this run used latencies."+name+"; check its spelling")
		}
	}
	for i, step := range a.Scenario.Timeline {
		if step.After > a.Scenario.RunFor {
			report.Warnings = append(report.Warnings, fmt.Sprintf("timeline[%d] comes after the end; lengthen run_for", i))
		}
	}
}

// Status is what Peek answers to a request for status.
func (a *Account) Status() (json.RawMessage, error) { return a.Peek([]byte(`{"action":"status"}`)) }

// Peek sends a request that only reads to a control function of its own: in no time, past any fault or outage, and uncounted.
func (a *Account) Peek(request []byte) (answer json.RawMessage, err error) {
	if a.options.Control == nil {
		return nil, fmt.Errorf("no function %q is installed", Control)
	}
	world := a.World
	stale, short := world.StaleReads, world.ShortPages
	world.StaleReads, world.ShortPages = 0, 0
	defer func() { world.StaleReads, world.ShortPages = stale, short }()

	ctx := lambdacontext.NewContext(context.Background(), &lambdacontext.LambdaContext{
		AwsRequestID: "report", InvokedFunctionArn: a.Functions[Control].ARN(ReadOnlyAlias),
	})
	ended := false
	world.Go(0, func() {
		cfg := a.Gateway.Config(transport.Caller{Principal: Control, Unseen: true})
		answer, err = a.options.Control(cfg, a.Settings(Control), a.Clock()).Invoke(ctx, request)
	}, func(task *sim.Task) {
		if ended = true; task.Panic != nil {
			err = a.Functions[Control].FailureOf(task)
		}
	})
	world.Await(func() bool { return ended })
	return answer, err
}
