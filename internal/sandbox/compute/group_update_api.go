package compute

import (
	"cmp"
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// launchOf reads a request's template or mixed-instances policy. It returns nil if there is neither.
func (c *Cloud) launchOf(template *types.LaunchTemplateSpecification, mixed *types.MixedInstancesPolicy) *Launch {
	refOf := func(given *types.LaunchTemplateSpecification) TemplateRef {
		if given == nil {
			return TemplateRef{}
		}
		id := aws.ToString(cmp.Or(given.LaunchTemplateId, given.LaunchTemplateName))
		if t := c.Template(id); t != nil {
			id = t.ID
		}
		return TemplateRef{id, aws.ToString(given.Version)}
	}
	if template != nil {
		return &Launch{Template: refOf(template)}
	}
	if mixed == nil || mixed.LaunchTemplate == nil {
		return nil
	}
	l := &Launch{Mixed: true, Template: refOf(mixed.LaunchTemplate.LaunchTemplateSpecification)}
	if given := mixed.InstancesDistribution; given != nil && given.OnDemandPercentageAboveBaseCapacity != nil {
		l.SpotPercent = 100 - int(*given.OnDemandPercentageAboveBaseCapacity)
	}
	if given := mixed.InstancesDistribution; given != nil && aws.ToString(given.SpotAllocationStrategy) != lowestPrice {
		l.SpotStrategy = aws.ToString(given.SpotAllocationStrategy)
	}
	for _, o := range mixed.LaunchTemplate.Overrides {
		l.Overrides = append(l.Overrides,
			Override{aws.ToString(o.InstanceType), refOf(o.LaunchTemplateSpecification), aws.ToString(o.ImageId), o.InstanceRequirements != nil})
	}
	return l
}

// UpdateAutoScalingGroup changes a group's size, or what it launches from.
func (s *AutoScaling) UpdateAutoScalingGroup(ctx context.Context, in *autoscaling.UpdateAutoScalingGroupInput) (*autoscaling.UpdateAutoScalingGroupOutput, error) {
	g, err := s.changeable(in.AutoScalingGroupName)
	if err != nil {
		return nil, err
	}
	if namedTwice(in.LaunchTemplate, in.MixedInstancesPolicy) {
		return nil, invalid("Valid requests must contain either launchTemplateId or LaunchTemplateName")
	}
	launch := cmp.Or(s.cloud.launchOf(in.LaunchTemplate, in.MixedInstancesPolicy), &g.Launch)
	if in.LaunchConfigurationName != nil {
		launch = &Launch{Configuration: *in.LaunchConfigurationName}
	}
	if err := s.cloud.AuthorizeLaunch(sim.Principal(ctx), *launch); err != nil {
		return nil, err
	}
	before := g.Launch
	if !launch.Equal(before) {
		if err := s.cloud.CheckLaunch(*launch); err != nil {
			return nil, err
		}
	}
	whole := func(n *int32) *int {
		if n == nil {
			return nil
		}
		return new(int(*n))
	}
	err = g.Update(Cause{Why: ByHand, By: sim.Principal(ctx)}, func(spec *GroupSpec) {
		spec.Launch = *launch
		spec.Capacity = Resized(spec.Capacity, fleet.Declared{Min: whole(in.MinSize), Max: whole(in.MaxSize), Desired: whole(in.DesiredCapacity)})
		spec.ProtectNew = *cmp.Or(in.NewInstancesProtectedFromScaleIn, &spec.ProtectNew)
		if in.HealthCheckGracePeriod != nil {
			spec.Grace = seconds(in.HealthCheckGracePeriod)
		}
		if in.DefaultInstanceWarmup != nil {
			spec.Warmup = new(seconds(in.DefaultInstanceWarmup))
		}
	})
	if err != nil {
		return nil, err
	}
	if !g.Launch.Equal(before) {
		s.cloud.world.Note(LaunchChanged{g.Where(), sim.Principal(ctx), before, g.Launch})
	}
	return &autoscaling.UpdateAutoScalingGroupOutput{}, nil
}

// LaunchChanged is a call that gave a group something else to launch from.
type LaunchChanged struct {
	Where
	By            string
	Before, After Launch
}

// namedTwice reports whether a request names a launch template by both its id and its name, as a description does.
func namedTwice(template *types.LaunchTemplateSpecification, mixed *types.MixedInstancesPolicy) bool {
	all := []*types.LaunchTemplateSpecification{template}
	if mixed != nil && mixed.LaunchTemplate != nil {
		all = append(all, mixed.LaunchTemplate.LaunchTemplateSpecification)
		for _, override := range mixed.LaunchTemplate.Overrides {
			all = append(all, override.LaunchTemplateSpecification)
		}
	}
	return slices.ContainsFunc(all, func(given *types.LaunchTemplateSpecification) bool {
		return given != nil && given.LaunchTemplateId != nil && given.LaunchTemplateName != nil
	})
}

// Resized applies the sizes given. Where no desired capacity is given, the present one is brought within the new bounds.
func Resized(size fleet.Capacity, given fleet.Declared) fleet.Capacity {
	size.Min, size.Max = *cmp.Or(given.Min, &size.Min), *cmp.Or(given.Max, &size.Max)
	size.Desired = *cmp.Or(given.Desired, new(min(max(size.Desired, size.Min), size.Max)))
	return size
}

// SetDesiredCapacity scales a group within its bounds.
func (s *AutoScaling) SetDesiredCapacity(ctx context.Context, in *autoscaling.SetDesiredCapacityInput) (*autoscaling.SetDesiredCapacityOutput, error) {
	g, err := s.changeable(in.AutoScalingGroupName)
	if err != nil {
		return nil, err
	}
	err = g.Update(Cause{Why: ByHand, By: sim.Principal(ctx)}, func(spec *GroupSpec) { spec.Capacity.Desired = int(aws.ToInt32(in.DesiredCapacity)) })
	if err != nil {
		return nil, err
	}
	return &autoscaling.SetDesiredCapacityOutput{}, nil
}

// TerminateInstanceInAutoScalingGroup models the call for several instances of a named group, whose capacity stays.
func (s *AutoScaling) TerminateInstanceInAutoScalingGroup(ctx context.Context, in *autoscaling.TerminateInstanceInAutoScalingGroupInput) (*autoscaling.TerminateInstanceInAutoScalingGroupOutput, error) {
	if in.InstanceId != nil || aws.ToBool(in.ShouldDecrementDesiredCapacity) {
		return nil, sim.Unmodelled("a termination by InstanceId, or one that lowers the capacity")
	}
	g, err := s.changeable(in.AutoScalingGroupName)
	if err != nil {
		return nil, err
	}
	var ending []*Instance
	for _, id := range in.InstanceIds {
		i := s.cloud.Instance(id)
		if i == nil || i.group != g || i.Warm() {
			return nil, sim.Refuse("ValidationError", "The instance %s is not part of Auto Scaling group %s.", id, g.Name)
		}
		ending = append(ending, i)
	}
	for _, i := range ending {
		g.Terminate(i, Cause{Why: ByHand, By: sim.Principal(ctx)})
	}
	g.wake()
	return &autoscaling.TerminateInstanceInAutoScalingGroupOutput{}, nil
}
