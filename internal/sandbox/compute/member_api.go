package compute

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/amiroll/amiroll/internal/sandbox/reads"
)

// shown reports whether the instance was then in its group's warm pool, or else in the group proper.
func (i *Instance) shown(then time.Time, inPool bool) bool {
	return !i.Created.After(then) && strings.HasPrefix(i.standingAt(then).lifecycle, warmed) == inPool
}

// describeMember shows an image only where an override chose it.
func (i *Instance) describeMember(then time.Time) types.Instance {
	described := types.Instance{
		InstanceId:              &i.ID,
		InstanceType:            &i.Type,
		AvailabilityZone:        new(zone),
		HealthStatus:            new("Healthy"),
		LifecycleState:          types.LifecycleState(i.standingAt(then).lifecycle),
		ProtectedFromScaleIn:    new(i.Protected),
		LaunchConfigurationName: optional(i.origin.configuration),
		ImageId:                 optional(i.origin.imageOverride),
	}
	if i.Unhealthy {
		described.HealthStatus = new("Unhealthy")
	}
	if t := i.origin.template; t != nil {
		described.LaunchTemplate = &types.LaunchTemplateSpecification{
			LaunchTemplateId: &t.ID, LaunchTemplateName: &t.Name, Version: new(strconv.Itoa(i.origin.version)),
		}
	}
	return described
}

// DescribeAutoScalingInstances leaves out ids that it does not know.
func (s *AutoScaling) DescribeAutoScalingInstances(_ context.Context, in *autoscaling.DescribeAutoScalingInstancesInput) (*autoscaling.DescribeAutoScalingInstancesOutput, error) {
	c, then := s.cloud, reads.AsOf(s.cloud.world)
	size, err := scalingPageSize(in.MaxRecords, 50)
	if err != nil {
		return nil, err
	}
	if len(in.InstanceIds) > 50 {
		return nil, invalid("The number of instance ids that may be passed in is limited to 50")
	}
	instances, _ := c.instances.named(in.InstanceIds)
	page, next, err := reads.Listing[*Instance]{
		Items: instances, Key: placeOf[*Instance], Token: in.NextToken, Size: size,
		Keep: func(i *Instance) bool {
			return i.group != nil && i.Lifecycle != Terminated &&
				(i.shown(then, false) || i.shown(then, true) && c.world.Either(InstanceListingHasWarmPool))
		},
	}.Page(c.world)
	if err != nil {
		return nil, err
	}
	out := &autoscaling.DescribeAutoScalingInstancesOutput{NextToken: next}
	for _, i := range page {
		member := i.describeMember(then)
		out.AutoScalingInstances = append(out.AutoScalingInstances, types.AutoScalingInstanceDetails{
			AutoScalingGroupName: new(i.Group), InstanceId: member.InstanceId, InstanceType: member.InstanceType,
			AvailabilityZone: member.AvailabilityZone, HealthStatus: new(strings.ToUpper(*member.HealthStatus)), ImageId: member.ImageId,
			LifecycleState: new(string(member.LifecycleState)), ProtectedFromScaleIn: member.ProtectedFromScaleIn,
			LaunchConfigurationName: member.LaunchConfigurationName, LaunchTemplate: member.LaunchTemplate,
		})
	}
	return out, nil
}

// DescribeWarmPool answers with nothing for a group that has no pool.
func (s *AutoScaling) DescribeWarmPool(_ context.Context, in *autoscaling.DescribeWarmPoolInput) (*autoscaling.DescribeWarmPoolOutput, error) {
	g, err := s.group(in.AutoScalingGroupName)
	if err != nil {
		return nil, err
	}
	size, err := scalingPageSize(in.MaxRecords, 50)
	if err != nil {
		return nil, err
	}
	then := reads.AsOf(s.cloud.world)
	page, next, err := reads.Listing[*Instance]{
		Items: g.Instances, Key: placeOf[*Instance], Token: in.NextToken, Size: size,
		Keep: func(i *Instance) bool { return i.shown(then, true) },
	}.Page(s.cloud.world)
	if err != nil {
		return nil, err
	}
	out := &autoscaling.DescribeWarmPoolOutput{NextToken: next, WarmPoolConfiguration: g.WarmPool.describe()}
	for _, i := range page {
		out.Instances = append(out.Instances, i.describeMember(then))
	}
	return out, nil
}
