package account

import (
	"errors"
	"fmt"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/stacks"
	"github.com/amiroll/amiroll/internal/sandbox/transport"
)

// StepTaken is the journal's fact for a step of the scenario, noted just before its effect.
type StepTaken struct{ Step scenario.Step }

// StepRefused is the journal's fact for a step that the account refused, such as an update of a busy stack.
type StepRefused struct {
	Step scenario.Step
	Err  error
}

func (s StepRefused) String() string { return s.Step.Actions()[0] + " is refused: " + plainly(s.Err) }

func (a *Account) planTimeline() error {
	for i, step := range a.Scenario.Timeline {
		// A stack that the timeline creates or changes may gain its group later.
		if target, onGroup := step.Target(); onGroup && !a.reshapedBy(step.After) {
			if _, err := a.group(target); err != nil {
				return a.Scenario.Mistake(fmt.Sprintf("timeline[%d].%s", i, step.Actions()[0]), "%v", err)
			}
		}
		a.World.After(step.After, func() { _ = a.Do(step) }) // a refusal is in the journal
	}
	return nil
}

// Do takes a step now, whatever its After says.
func (a *Account) Do(step scenario.Step) error {
	if actions := step.Actions(); len(actions) != 1 {
		return fmt.Errorf("a step needs exactly one action, and this has %d", len(actions))
	}
	a.World.Note(StepTaken{step})
	var err error
	if target, onGroup := step.Target(); onGroup {
		err = a.actOnGroup(target, step)
	} else {
		err = a.act(step)
	}
	if err != nil {
		a.World.Note(StepRefused{step, err})
	}
	return err
}

func (a *Account) act(step scenario.Step) (err error) {
	const tries = 5
	switch {
	case step.SetParameter != nil:
		a.Parameters.Set(step.SetParameter.Name, step.SetParameter.Value, a.dataTypes[step.SetParameter.Name])
	case step.DeleteParameter != nil:
		return a.deleteParameter(step.DeleteParameter.Name)
	case step.SetImage != nil:
		return a.Compute.SetImageState(step.SetImage.ID, step.SetImage.State)
	case step.SetAlarm != nil && step.SetAlarm.State == "deleted":
		a.Alarms.Delete(step.SetAlarm.Name)
	case step.SetAlarm != nil:
		a.Alarms.Ensure(step.SetAlarm.Name, step.SetAlarm.Composite)
		a.Alarms.Set(step.SetAlarm.Name, step.SetAlarm.State)
	case step.Invoke != "" && a.Functions[Control] == nil:
		return errors.New("the control function is not installed")
	case step.Invoke != "":
		a.ask([]byte(step.Invoke), tries)
	case step.SetPolicy != nil:
		a.Parameters.Set(fleet.PolicyPath+step.SetPolicy.Name, scenario.Deployed(step.SetPolicy.Policy), "")
	case step.RemovePolicy != nil:
		return a.deleteParameter(fleet.PolicyPath + step.RemovePolicy.Name)
	case step.LaunchInstance != nil:
		_, err = a.Compute.RunInstance(loneData(step.LaunchInstance.Name, step.LaunchInstance.Instance))
	case step.Outage != nil:
		a.Gateway.StartOutage(step.Outage.Service, step.Outage.For)
		a.ticker.outagesEnd = append(a.ticker.outagesEnd, a.World.Now().Add(step.Outage.For))
	case step.CapacityShortage != nil:
		a.Compute.Shortage(step.CapacityShortage.For)
	case step.FailLaunches != nil:
		a.Compute.FailLaunches(compute.Hindrance(step.FailLaunches.Because), step.FailLaunches.For)
	case step.FailJoins != nil:
		a.Compute.FailJoins(step.FailJoins.For)
	case step.FailBoots != nil:
		a.Compute.FailBoots(step.FailBoots.For)
	case step.FailTargets != nil:
		a.Compute.FailTargets(step.FailTargets.For)
	case step.Deny != nil:
		denial := transport.Denial{Actions: step.Deny.Actions, Function: step.Deny.Function}
		if step.Deny.For > 0 {
			denial.Until = a.World.Now().Add(step.Deny.For)
		}
		a.Gateway.Deny(denial)
	case step.SetFaults != nil:
		a.SetFaults(*step.SetFaults)
	default:
		return a.actOnStack(step)
	}
	return err
}

func (a *Account) deleteParameter(name string) error {
	if !a.Parameters.Delete(name) {
		return fmt.Errorf("there is no parameter %s", name)
	}
	return nil
}

func (a *Account) actOnStack(step scenario.Step) (err error) {
	switch update := step.UpdateStack; {
	case update != nil:
		return a.Stacks.Apply(update.Name, stacks.Change{
			Parameters: update.Parameters, Template: update.Template.Text, Tags: update.Tags, BootNeeds: update.BootNeeds,
		})
	case step.CreateStack != nil:
		_, err = a.Stacks.Create(a.stackSpec(step.CreateStack.Name, step.CreateStack.Stack))
	case step.CreateChangeSet != nil:
		return a.Stacks.Propose(step.CreateChangeSet.Stack, step.CreateChangeSet.Name, step.CreateChangeSet.Parameters)
	case step.SetNestedTemplate != nil:
		return a.Stacks.SetNestedTemplate(step.SetNestedTemplate.Stack, step.SetNestedTemplate.Name, step.SetNestedTemplate.Template.Text)
	case step.FailRollback != nil:
		return a.Stacks.FailRollback(step.FailRollback.Name)
	case step.DeleteStack != nil:
		return a.Stacks.Delete(step.DeleteStack.Name)
	}
	return err
}
