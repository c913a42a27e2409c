package compute

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/amiroll/amiroll/internal/sandbox/reads"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

const maxHooks = 50

func (s *AutoScaling) group(name *string) (*Group, error) {
	if g := s.cloud.Group(aws.ToString(name)); g != nil {
		return g, nil
	}
	return nil, invalid("AutoScalingGroup name not found - AutoScalingGroup %s not found", aws.ToString(name))
}

// PutLifecycleHook creates a hook, or changes the fields given.
func (s *AutoScaling) PutLifecycleHook(ctx context.Context, in *autoscaling.PutLifecycleHookInput) (*autoscaling.PutLifecycleHookOutput, error) {
	g, err := s.changeable(in.AutoScalingGroupName)
	if err != nil {
		return nil, err
	}
	name := aws.ToString(in.LifecycleHookName)
	hook := g.Hook(name)
	switch transition := aws.ToString(in.LifecycleTransition); {
	case hook == nil && len(g.Hooks) >= maxHooks:
		return nil, &types.LimitExceededFault{Message: new("The group already has the most lifecycle hooks allowed.")}
	case transition == Launching || transition == Terminating:
		hook = cmp.Or(hook, &Hook{Name: name})
		hook.Terminating = transition == Terminating
	case hook == nil || in.LifecycleTransition != nil:
		return nil, invalid("'LifecycleTransition' must be %s or %s", Launching, Terminating)
	}
	if err := inRange("heartbeatTimeout", in.HeartbeatTimeout, 30, 7200); err != nil {
		return nil, err
	}
	hook.Timeout = cmp.Or(seconds(in.HeartbeatTimeout), hook.Timeout)
	hook.DefaultResult = *cmp.Or(in.DefaultResult, &hook.DefaultResult)
	hook.Metadata = *cmp.Or(in.NotificationMetadata, &hook.Metadata)
	hook.Target = *cmp.Or(in.NotificationTargetARN, &hook.Target)
	hook.Role = *cmp.Or(in.RoleARN, &hook.Role)
	if err := s.cloud.PutHook(sim.Principal(ctx), g, *hook); err != nil {
		return nil, err
	}
	return &autoscaling.PutLifecycleHookOutput{}, nil
}

func seconds(count *int32) time.Duration { return time.Duration(aws.ToInt32(count)) * time.Second }

func inSeconds(d time.Duration) *int32 { return new(int32(d / time.Second)) }

// DeleteLifecycleHook abandons the launches that the hook holds.
func (s *AutoScaling) DeleteLifecycleHook(ctx context.Context, in *autoscaling.DeleteLifecycleHookInput) (*autoscaling.DeleteLifecycleHookOutput, error) {
	g, err := s.changeable(in.AutoScalingGroupName)
	if err != nil {
		return nil, err
	}
	name := aws.ToString(in.LifecycleHookName)
	if g.Hook(name) == nil {
		return nil, invalid("No Lifecycle Hook found with name '%s' for group '%s'", name, g.Name)
	}
	err = g.Update(Cause{Why: ByHand, By: sim.Principal(ctx)}, func(spec *GroupSpec) { spec.Hooks = WithoutHook(spec.Hooks, name) })
	if err != nil {
		return nil, err
	}
	return &autoscaling.DeleteLifecycleHookOutput{}, nil
}

// DescribeLifecycleHooks lists a group's hooks.
func (s *AutoScaling) DescribeLifecycleHooks(_ context.Context, in *autoscaling.DescribeLifecycleHooksInput) (*autoscaling.DescribeLifecycleHooksOutput, error) {
	g, err := s.group(in.AutoScalingGroupName)
	if err != nil {
		return nil, err
	}
	out := &autoscaling.DescribeLifecycleHooksOutput{}
	for _, hook := range g.past.At(reads.AsOf(s.cloud.world), g.GroupSpec).Hooks {
		if len(in.LifecycleHookNames) > 0 && !slices.Contains(in.LifecycleHookNames, hook.Name) {
			continue
		}
		out.LifecycleHooks = append(out.LifecycleHooks, types.LifecycleHook{
			AutoScalingGroupName:  new(g.Name),
			LifecycleHookName:     new(hook.Name),
			LifecycleTransition:   new(hook.transition()),
			DefaultResult:         new(hook.DefaultResult),
			HeartbeatTimeout:      inSeconds(hook.Timeout),
			GlobalTimeout:         inSeconds(hook.globalTimeout()),
			NotificationMetadata:  optional(hook.Metadata),
			NotificationTargetARN: optional(hook.Target),
			RoleARN:               optional(hook.Role),
		})
	}
	return out, nil
}

// CompleteLifecycleAction answers a hook, by token or by instance.
func (s *AutoScaling) CompleteLifecycleAction(ctx context.Context, in *autoscaling.CompleteLifecycleActionInput) (*autoscaling.CompleteLifecycleActionOutput, error) {
	result := aws.ToString(in.LifecycleActionResult)
	if err := checkResult(result); err != nil {
		return nil, err
	}
	a, err := s.action(in.AutoScalingGroupName, in.LifecycleHookName, in.InstanceId, in.LifecycleActionToken)
	if err != nil {
		return nil, err
	}
	a.finish(result, sim.Principal(ctx), Completed)
	return &autoscaling.CompleteLifecycleActionOutput{}, nil
}

// RecordLifecycleActionHeartbeat restarts an action's timeout.
func (s *AutoScaling) RecordLifecycleActionHeartbeat(_ context.Context, in *autoscaling.RecordLifecycleActionHeartbeatInput) (*autoscaling.RecordLifecycleActionHeartbeatOutput, error) {
	a, err := s.action(in.AutoScalingGroupName, in.LifecycleHookName, in.InstanceId, in.LifecycleActionToken)
	if err != nil {
		return nil, err
	}
	a.extend()
	return &autoscaling.RecordLifecycleActionHeartbeatOutput{}, nil
}

func (s *AutoScaling) action(group, hook, instance, token *string) (*action, error) {
	switch {
	case instance == nil && token == nil:
		return nil, invalid("Either a lifecycle action token or an instance ID is required")
	case token != nil && len(*token) != 36:
		return nil, invalid("1 validation error detected: Value at 'lifecycleActionToken' failed to satisfy constraint: Member must have length 36")
	}
	g, err := s.group(group)
	if err != nil {
		return nil, err
	}
	for _, i := range g.Instances {
		a := i.action(aws.ToString(hook))
		if a != nil && (instance == nil || *instance == i.ID) && (token == nil || *token == a.token) {
			return a, nil
		}
	}
	if token != nil {
		return nil, invalid("No active Lifecycle Action found with token %s", *token)
	}
	return nil, invalid("No active Lifecycle Action found with instance ID %s", *instance)
}
