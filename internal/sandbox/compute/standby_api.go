package compute

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"

	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// EnterStandby models the call that lowers the desired capacity.
func (s *AutoScaling) EnterStandby(_ context.Context, in *autoscaling.EnterStandbyInput) (*autoscaling.EnterStandbyOutput, error) {
	if !aws.ToBool(in.ShouldDecrementDesiredCapacity) {
		return nil, sim.Unmodelled("standby that keeps the desired capacity")
	}
	return &autoscaling.EnterStandbyOutput{}, s.moveStandby(in.AutoScalingGroupName, in.InstanceIds, InService)
}

// ExitStandby returns instances to service, through no hook.
func (s *AutoScaling) ExitStandby(_ context.Context, in *autoscaling.ExitStandbyInput) (*autoscaling.ExitStandbyOutput, error) {
	return &autoscaling.ExitStandbyOutput{}, s.moveStandby(in.AutoScalingGroupName, in.InstanceIds, Standby)
}

func (s *AutoScaling) moveStandby(group *string, ids []string, from string) error {
	g, err := s.changeable(group)
	if err != nil {
		return err
	}
	for _, id := range ids {
		if i := s.cloud.Instance(id); i == nil || i.group != g || i.Lifecycle != from {
			return invalid("The instance %s is not in %s.", id, from)
		}
	}
	if from == InService && g.Capacity.Desired-len(ids) < g.Capacity.Min {
		return invalid("AutoScalingGroup %s has min-size=%d. To place into standby %d instances, please lower the min-size.", g.Name, g.Capacity.Min, len(ids))
	}
	for _, id := range ids {
		s.cloud.SetStandby(s.cloud.Instance(id), from == InService)
	}
	return nil
}
