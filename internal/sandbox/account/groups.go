package account

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"

	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// reshapedBy reports whether the timeline creates a stack, or changes one's template, by then.
func (a *Account) reshapedBy(after time.Duration) bool {
	return slices.ContainsFunc(a.Scenario.Timeline, func(step scenario.Step) bool {
		return step.After <= after && (step.CreateStack != nil || step.UpdateStack != nil && step.UpdateStack.Template.Text != "")
	})
}

// group finds the group that a step names.
func (a *Account) group(target scenario.Target) (*compute.Group, error) {
	name := cmp.Or(target.Group, target.LogicalID)
	var choices []string
	for _, group := range a.Compute.Groups() {
		if group.Stack == target.Stack && !slices.Contains(choices, group.Path) {
			choices = append(choices, group.Path)
		}
	}
	if name == "" && len(choices) == 1 {
		name = choices[0]
	}
	if found := a.Compute.GroupAt(target.Stack, name); found != nil {
		return found, nil
	}
	if target.Stack == "" {
		return nil, fmt.Errorf("there is no group %q outside a stack; %s", name, scenario.Suggest(name, choices))
	}
	return nil, fmt.Errorf("stack %s has no group with the logical_id %q; %s", target.Stack, name, scenario.Suggest(name, choices))
}

func (a *Account) actOnGroup(target scenario.Target, step scenario.Step) error {
	group, err := a.group(target)
	if err != nil {
		return err
	}
	switch api, ctx := a.Compute.AutoScaling, context.Background(); {
	case step.SetCapacity != nil:
		return a.Compute.SetDesired(group, step.SetCapacity.Desired)
	case step.UpdateGroup != nil:
		return a.updateGroup(group, *step.UpdateGroup)
	case step.StartRefresh != nil:
		_, err = api.StartInstanceRefresh(ctx, &autoscaling.StartInstanceRefreshInput{AutoScalingGroupName: &group.Name})
	case step.CancelRefresh != nil:
		_, err = api.CancelInstanceRefresh(ctx, &autoscaling.CancelInstanceRefreshInput{AutoScalingGroupName: &group.Name})
	case step.PutHook != nil:
		return a.Compute.PutHook(sim.Outsider, group, a.hook(step.PutHook.Hook))
	case step.Suspend != nil:
		a.Compute.Suspend(group, step.Suspend.Processes...)
	case step.Resume != nil:
		a.resume(group.Where(), step.Resume.Processes)
	case step.SetProtected != nil:
		a.setProtected(group, step.SetProtected.Count)
	case step.SetStandby != nil:
		a.setStandby(group, step.SetStandby.Count)
	case step.Terminate != nil:
		for _, instance := range oldest(group, step.Terminate.Count) {
			a.Compute.Kill(instance)
		}
	case step.Reboot != nil:
		for _, instance := range oldest(group, step.Reboot.Count) {
			a.Compute.Reboot(instance)
		}
	}
	return err
}

// resume also reaches a group that its stack is replacing, which a rollback would bring back.
func (a *Account) resume(where compute.Where, processes []string) {
	for _, group := range a.Compute.Groups() {
		if group.Stack == where.Stack && group.Path == where.Path {
			a.Compute.Resume(group, processes...)
		}
	}
}

// oldest returns up to count of a group's instances, leaving out its warm pool and those on their way out.
func oldest(group *compute.Group, count int) []*compute.Instance {
	members := slices.DeleteFunc(slices.Clone(group.Instances), func(instance *compute.Instance) bool {
		return instance.Warm() || instance.Leaving()
	})
	return members[:min(count, len(members))]
}

func (a *Account) setProtected(group *compute.Group, count int) {
	for i, instance := range oldest(group, len(group.Instances)) {
		a.Compute.SetProtected(instance, i < count)
	}
}

func (a *Account) setStandby(group *compute.Group, count int) {
	for i, instance := range oldest(group, len(group.Instances)) {
		if wanted := i < count; wanted != (instance.Lifecycle == compute.Standby) {
			a.Compute.SetStandby(instance, wanted)
		}
	}
}
