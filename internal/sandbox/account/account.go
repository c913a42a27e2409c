// Package account builds a scenario's AWS account, with amiroll installed in it as the Terraform module would.
// The functions' code is handed in, so that each can be tested alone; package sandbox hands in the real three.
package account

import (
	"cmp"
	"io"
	"maps"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/sandbox/alarms"
	"github.com/amiroll/amiroll/internal/sandbox/bus"
	"github.com/amiroll/amiroll/internal/sandbox/commands"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/functions"
	"github.com/amiroll/amiroll/internal/sandbox/identity"
	"github.com/amiroll/amiroll/internal/sandbox/params"
	"github.com/amiroll/amiroll/internal/sandbox/queue"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/sandbox/stacks"
	"github.com/amiroll/amiroll/internal/sandbox/table"
	"github.com/amiroll/amiroll/internal/sandbox/topic"
	"github.com/amiroll/amiroll/internal/sandbox/transport"
)

// Options say what is installed. A function with no Factory is not.
type Options struct {
	Roller, Gate, Control Factory
	// Prefix defaults to "amiroll".
	Prefix string
	// Logs takes the functions' JSON log lines, and Metrics their embedded-format lines. Both may be nil.
	Logs, Metrics io.Writer
	// Remote replaces a function's code, by its short name, for every invocation but the report's own.
	Remote map[string]Factory
	// LeftOut, if set, is told of each stack or group that cannot be created, which is then no mistake.
	LeftOut func(stack, group, why string)
	// Check finds broken promises for the report.
	Check func(*Account) []sim.Violation
}

// Account is the simulated account. It is used from one goroutine at a time, and must be closed.
type Account struct {
	Scenario *scenario.Scenario
	World    *sim.World
	Gateway  *transport.Gateway
	// Authorize, if set, judges what CloudFormation and Auto Scaling do on behalf of one of amiroll's functions.
	// Gateway.Permit judges the functions' own calls.
	Authorize func(principal, action, resource string) error

	Compute    *compute.Cloud
	Stacks     *stacks.Service
	Parameters *params.Store
	Commands   *commands.RunCommand
	Table      *table.Table
	Queue      *queue.Queue
	Topic      *topic.Topic
	Alarms     *alarms.Alarms
	Bus        *bus.Bus
	Lambda     *functions.Lambda
	// Functions holds those installed, by short name.
	Functions map[string]*functions.Function
	// Policies are those now stored that can be read.
	Policies map[string]policy.Policy

	options Options
	ticker  ticker
	// schedules deletes each policy's window schedules.
	schedules map[string][]func()
	// failsOn lists, by stack or lone group, the images that boot badly there.
	failsOn map[string][]string
	// dataTypes are those that parameters have, or take when the timeline creates them.
	dataTypes map[string]string
	// faultsSet counts changes of the faults, so that an end planned for earlier ones spares later ones.
	faultsSet int
}

// New builds the account as it stands at the scenario's start. A mistake in the scenario is a *scenario.Error.
func New(s *scenario.Scenario, options Options) (*Account, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	options.Prefix = cmp.Or(options.Prefix, "amiroll")
	world := sim.New(s.Start.UTC(), s.Seed)
	maps.Copy(world.Readings, s.Readings)
	maps.Copy(world.Latencies, s.UsualLatencies)
	maps.Copy(world.Latencies, s.Latencies)
	a := &Account{
		Scenario: s, World: world, Gateway: transport.New(world), options: options,
		Functions: map[string]*functions.Function{}, Policies: map[string]policy.Policy{},
		schedules: map[string][]func(){}, failsOn: map[string][]string{},
	}
	a.buildServices()
	if err := a.seed(); err != nil {
		return nil, err
	}
	if err := a.storePassRoles(); err != nil {
		return nil, err
	}
	a.install()
	if err := a.planTimeline(); err != nil {
		return nil, err
	}
	a.SetFaults(s.Faults)
	return a, nil
}

func (a *Account) buildServices() {
	world, prefix := a.World, a.options.Prefix
	a.Parameters = params.New(world)
	a.Compute = compute.New(world, a.Parameters.Lookup)
	a.Stacks = stacks.New(world, a.Compute, a.Parameters.Lookup)
	a.Commands = commands.New(world, machines{a})
	a.Table = table.New(world, prefix)
	a.Queue = queue.New(world, prefix+"-gate")
	a.Topic = topic.New(world, prefix)
	if a.Scenario.Chat != "" {
		a.Topic.ChatARN = a.Topic.ARN + "-chat"
	}
	a.Gateway.Serve(identity.STS{}, compute.IAM{Cloud: a.Compute})
	a.Alarms = alarms.New(world)
	a.Bus = bus.New(world, prefix, a.deliver)
	a.Gateway.Serve(a.Compute.EC2, a.Compute.AutoScaling, a.Compute.ECS, a.Compute.LoadBalancing, a.Stacks.CloudFormation, a.Parameters, a.Commands, a.Table, a.Queue, a.Topic, a.Alarms)

	world.Bus, world.Authorize = a.Bus.Put, a.authorize
	a.Bus.Down = func() bool { return a.Gateway.Down("events") > 0 }
	a.Queue.Down = func() time.Duration { return a.Gateway.Down("sqs") }
	a.Commands.Down = func() time.Duration { return a.Gateway.Down("ssm") }
	a.Parameters.OnChange = a.parameterChanged
	a.Parameters.ImageExists = func(id string) bool {
		image := a.Compute.Image(id)
		return image != nil && image.State == "available"
	}
	a.Compute.OnBoot, a.Compute.OnNotify, a.Compute.BootOf = a.booted, a.notify, a.bootOf
	a.Compute.NeedsOf, a.Compute.AcceptsSignal = a.needsOf, a.acceptsSignal
}

func (a *Account) authorize(principal, action, resource string) error {
	if a.Gateway.Denies(principal, action) {
		return transport.AccessDenied(principal, action, "")
	}
	if a.Authorize != nil && principal != sim.Outsider {
		if err := a.Authorize(principal, action, resource); err != nil {
			return transport.AccessDenied(principal, action, " ("+err.Error()+")")
		}
	}
	return nil
}

// Run runs to the scenario's end. On the way it has the promises checked about once a day, as a forecast is judged by what follows it.
func (a *Account) Run() {
	const every = 23*time.Hour + 17*time.Minute
	end := a.Scenario.Start.Add(a.Scenario.RunFor)
	for a.options.Check != nil && end.Sub(a.World.Now()) > every {
		a.RunFor(every - catchup)
		a.Catchup()
		a.options.Check(a)
	}
	a.World.RunUntil(end)
}

// RunFor lets time pass.
func (a *Account) RunFor(d time.Duration) { a.World.RunUntil(a.World.Now().Add(d)) }

// Together runs jobs side by side in virtual time, and returns once all have ended.
func (a *Account) Together(jobs []func()) {
	running := len(jobs)
	for _, job := range jobs {
		a.World.Go(0, job, func(task *sim.Task) {
			if running--; task.Panic != nil {
				panic(task.Panic)
			}
		})
	}
	a.World.Await(func() bool { return running == 0 })
}

// Close ends the invocations still running. The account can then be read, but not run.
func (a *Account) Close() { a.World.Close() }

// Clock is the account's virtual time.
func (a *Account) Clock() sim.Clock { return sim.Clock{World: a.World} }

// Config is the SDK configuration of a principal: Roller, Gate, Control or sim.Outsider. Its calls let time pass.
func (a *Account) Config(principal string) aws.Config {
	return a.Gateway.Config(transport.Caller{Principal: principal})
}

// FaultsSet is the journal's fact for a change of the faults; they are zero once they have stopped.
type FaultsSet struct{ Faults scenario.Faults }

// SetFaults replaces the chances of every kind of fault.
func (a *Account) SetFaults(faults scenario.Faults) {
	a.Gateway.Faults = transport.Faults{Throttle: faults.Throttle, Crash: faults.Crash, LoseAnswers: faults.LoseAnswers, Timeout: faults.Timeout}
	if point := faults.CrashAt; point != nil {
		a.Gateway.Faults.CrashAt = new(transport.CrashPoint(*point))
	}
	a.Bus.Faults = bus.Faults{Lose: faults.LoseEvents, Repeat: faults.RepeatEvents, Late: faults.LateEvents}
	// A message that is delivered again can be so yet again, so certainty would never end.
	a.Queue.Repeats = faults.RepeatEvents / 2
	a.World.StaleReads, a.World.ShortPages = faults.StaleReads, faults.ShortPages
	a.World.Note(FaultsSet{faults})
	a.faultsSet++
	if set := a.faultsSet; faults.Until > 0 {
		a.World.After(a.Scenario.Start.Add(faults.Until).Sub(a.World.Now()), func() {
			if a.faultsSet == set {
				a.SetFaults(scenario.Faults{})
			}
		})
	}
}
