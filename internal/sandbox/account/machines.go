package account

import (
	"cmp"
	"slices"

	"github.com/amiroll/amiroll/internal/cloudinit"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/sandbox/commands"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
)

// machines shows the account's instances to Run Command.
type machines struct{ *Account }

var endings = map[compute.Boot]cloudinit.Boot{
	compute.BootDegraded: cloudinit.BootDegraded,
	compute.BootFails:    cloudinit.BootFailed,
	compute.BootHangs:    cloudinit.BootHung,
}

func (m machines) Machine(id string) (commands.Machine, bool) {
	instance := m.Compute.Instance(id)
	if instance == nil {
		return commands.Machine{}, false
	}
	machine := commands.Machine{
		ID: id, Running: instance.State == "running", Windows: instance.Image.Windows,
		Booted: instance.LastBoot, Boots: instance.Boots, Interrupted: instance.Interrupted,
		HasAgent: instance.Boot != compute.BootNoAgent, Ends: cmp.Or(endings[instance.Boot], cloudinit.BootOK),
		AwaitsService: instance.AwaitsService(), SignalRefused: instance.Outcome.SignalRefused,
	}
	if finished, ends := instance.Finished(); ends {
		machine.Finished = finished
		if image := m.Scenario.Images[instance.Image.ID]; image.Ready != "fails" {
			machine.Ready = finished.Add(image.ReadyTime)
		}
		if machine.Ends == cloudinit.BootHung {
			// A later boot does not run the script that hung again.
			machine.Ends, machine.Interrupted = cloudinit.BootOK, true
		}
	}
	return machine, true
}

func (m machines) MachineIDs() []string {
	var ids []string
	for _, instance := range m.Compute.Instances() {
		ids = append(ids, instance.ID)
	}
	return ids
}

func (a *Account) bootOf(instance *compute.Instance) compute.Boot {
	if len(a.failsOn) > 0 {
		if group := a.Compute.Group(instance.Group); group != nil && slices.Contains(a.failsOn[cmp.Or(group.Stack, group.Name)], instance.Image.ID) {
			return compute.BootFails
		}
	}
	return instance.Image.Boot
}

// booted starts the self-report on an instance that a policy in report mode selects, as its user data would.
func (a *Account) booted(instance *compute.Instance) {
	if a.Scenario.Images[instance.Image.ID].Silent {
		return
	}
	workload := instance.Group
	if group := a.Compute.Group(instance.Group); group != nil {
		workload = cmp.Or(group.Stack, group.Name)
	}
	for _, name := range scenario.Names(a.Policies) {
		if rules := a.Policies[name].For(workload); rules.Gate.Mode == policy.GateReport && a.selects(rules.Select, instance) {
			probe := commands.Probe{ReadyCommand: rules.Gate.ReadyCommand != "", Tail: rules.Gate.LogTail}
			a.Commands.SelfReport(instance.ID, probe, func(body string) {
				if a.Queue.Down() == 0 {
					a.Queue.Send(body, scenario.InstanceRole+":"+instance.ID, 0)
				}
			})
			return
		}
	}
}

func (a *Account) selects(selection policy.Select, instance *compute.Instance) bool {
	group := a.Compute.Group(instance.Group)
	if group == nil {
		return selection.MatchesGroup("", instance.Tags)
	}
	if stack := a.Stacks.Stack(group.Stack); stack != nil {
		return selection.Selects(&fleet.Stack{Name: stack.Name, Tags: stack.Tags}, group.Name, group.Tags)
	}
	return selection.MatchesGroup(group.Name, group.Tags)
}
