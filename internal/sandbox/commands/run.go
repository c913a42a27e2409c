// Package commands plays SSM Run Command, and the instances that answer amiroll's probe or report on themselves.
package commands

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ssm/types"

	"github.com/amiroll/amiroll/internal/cloudinit"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// executionTimeout is that of the probe documents' steps.
const executionTimeout = time.Hour

// Fleet is where Run Command finds instances.
type Fleet interface {
	Machine(id string) (Machine, bool)
	// MachineIDs lists the instances that are not terminated, in a fixed order.
	MachineIDs() []string
}

// RunCommand holds the documents, and the commands sent so far.
type RunCommand struct {
	// Documents says, by name, whether each runs a ready_command.
	Documents map[string]bool
	// Down returns how long SSM is still out. Agents hear and say nothing meanwhile.
	Down func() time.Duration

	world       *sim.World
	fleet       Fleet
	invocations map[invocationKey]*invocation
}

type invocationKey struct{ command, instance string }

type invocation struct {
	invocationKey
	document, comment    string
	probe                Probe
	wait, deliverWithin  time.Duration
	sent, started, ended time.Time
	status               types.CommandInvocationStatus
	details, output      string
	// step is the one that the instance's platform runs, and boot the start of its system that it ran in.
	step string
	boot int
}

// New returns Run Command with no documents.
func New(world *sim.World, fleet Fleet) *RunCommand {
	return &RunCommand{
		Documents: map[string]bool{}, Down: func() time.Duration { return 0 },
		world: world, fleet: fleet, invocations: map[invocationKey]*invocation{},
	}
}

func (r *RunCommand) registered(machine Machine) bool {
	// EC2Launch runs the user data first, and starts the agent after it.
	if machine.Windows && !machine.finished(r.world.Now()) {
		return false
	}
	agentStart := r.world.Latency("agent", 20*time.Second)
	return machine.Running && machine.HasAgent && !machine.Booted.IsZero() && !r.world.Now().Before(machine.Booted.Add(agentStart))
}

// deliver starts the probe, if the agent is there to take it.
func (r *RunCommand) deliver(run *invocation) {
	const retry = 10 * time.Second
	machine, _ := r.fleet.Machine(run.instance)
	now := r.world.Now()
	switch {
	case now.Sub(run.sent) > run.deliverWithin:
		r.giveUp(run, "DeliveryTimedOut")
	case r.Down() > 0 || !r.registered(machine):
		r.world.After(retry, func() { r.deliver(run) })
	default:
		run.status, run.details = types.CommandInvocationStatusInProgress, "InProgress"
		run.started, run.boot = now, machine.Boots
		r.announce(run)
		r.whenProbeEnds(run.instance, run.probe, now.Add(run.wait), func() { r.finish(run) })
	}
}

// whenProbeEnds runs do, a moment after the probe has nothing more to wait for or has waited until the deadline.
func (r *RunCommand) whenProbeEnds(id string, probe Probe, deadline time.Time, do func()) {
	machine, _ := r.fleet.Machine(id)
	waits := deadline.Sub(r.world.Now())
	if machine.AwaitsService && waits > 0 {
		r.world.After(min(waits, time.Second), func() { r.whenProbeEnds(id, probe, deadline, do) })
		return
	}
	if ends, ok := machine.probeEnds(probe); ok {
		waits = min(waits, max(ends.Sub(r.world.Now()), 0))
	}
	r.world.After(waits+r.world.Latency("probe", 500*time.Millisecond), do)
}

func (r *RunCommand) finish(run *invocation) {
	machine, _ := r.fleet.Machine(run.instance)
	if !machine.Running || machine.Boots != run.boot {
		r.giveUp(run, "ExecutionTimedOut")
		return
	}
	output := machine.Report(run.probe, r.world.Now()).Encode()
	r.world.After(r.Down(), func() {
		run.output = output[:min(len(output), cloudinit.MaxReport)]
		r.end(run, types.CommandInvocationStatusSuccess, "Success")
	})
}

// giveUp ends a command whose agent fell silent, which SSM does only once both timeouts have passed.
func (r *RunCommand) giveUp(run *invocation, details string) {
	due := run.sent.Add(run.deliverWithin + executionTimeout)
	r.world.After(due.Sub(r.world.Now()), func() { r.end(run, types.CommandInvocationStatusTimedOut, details) })
}

func (r *RunCommand) end(run *invocation, status types.CommandInvocationStatus, details string) {
	run.status, run.details, run.ended = status, details, r.world.Now()
	r.announce(run)
}

func (r *RunCommand) announce(run *invocation) {
	r.world.Emit(sim.Event{
		Source: "aws.ssm", DetailType: "EC2 Command Invocation Status-change Notification",
		Resources: []string{sim.ARN("ec2", "instance/"+run.instance)},
		Detail: map[string]string{
			"command-id": run.command, "document-name": run.document, "instance-id": run.instance,
			"requested-date-time": timestamp(run.sent), "status": string(run.status),
		},
	})
}

func timestamp(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return at.UTC().Format("2006-01-02T15:04:05.000Z")
}
