package compute

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/amiroll/amiroll/internal/sandbox/reads"
)

// DescribeAutoScalingGroups leaves out names that it does not know, and the warm pool's instances.
func (s *AutoScaling) DescribeAutoScalingGroups(_ context.Context, in *autoscaling.DescribeAutoScalingGroupsInput) (*autoscaling.DescribeAutoScalingGroupsOutput, error) {
	c, then := s.cloud, reads.AsOf(s.cloud.world)
	size, err := scalingPageSize(in.MaxRecords, 100)
	if err != nil {
		return nil, err
	}
	if limit := max(size, 50); len(in.AutoScalingGroupNames) > limit {
		return nil, invalid("The number of group names that may be passed in is limited to %d", limit)
	}
	var filters []filter
	for _, f := range in.Filters {
		filters = append(filters, filter{name: aws.ToString(f.Name), values: f.Values})
	}
	matches, err := compileFilters(filters, func(g *Group) map[string]string { return g.Tags }, nil)
	if err != nil {
		return nil, err
	}
	groups, _ := c.groups.named(in.AutoScalingGroupNames)
	page, next, err := reads.Listing[*Group]{
		Items: groups, Key: placeOf[*Group], Token: in.NextToken, Size: size,
		Keep: func(g *Group) bool { return !g.Created.After(then) && matches(g) },
	}.Page(c.world)
	if err != nil {
		return nil, err
	}
	out := &autoscaling.DescribeAutoScalingGroupsOutput{NextToken: next, AutoScalingGroups: make([]types.AutoScalingGroup, len(page))}
	for at, g := range page {
		out.AutoScalingGroups[at] = g.describe(then)
		if in.IncludeInstances != nil && !*in.IncludeInstances {
			continue
		}
		for _, i := range g.Instances {
			if i.shown(then, false) {
				out.AutoScalingGroups[at].Instances = append(out.AutoScalingGroups[at].Instances, i.describeMember(then))
			}
		}
	}
	return out, nil
}

func (g *Group) describe(then time.Time) types.AutoScalingGroup {
	spec := g.past.At(then, g.GroupSpec)
	size := spec.Capacity
	if g.steering != nil && g.steering.Surge > 0 {
		// A rolling update makes room by raising both, for all to see.
		size.Desired += g.steering.Surge
		size.Min = size.Desired
	}
	described := types.AutoScalingGroup{
		AutoScalingGroupName:             new(g.Name),
		AutoScalingGroupARN:              new(g.ARN),
		CreatedTime:                      new(g.Created),
		AvailabilityZones:                []string{zone},
		VPCZoneIdentifier:                new(strings.Join(spec.Subnets, ",")),
		MinSize:                          new(int32(size.Min)),
		MaxSize:                          new(int32(size.Max)),
		DesiredCapacity:                  new(int32(size.Desired)),
		DefaultCooldown:                  new(int32(300)),
		HealthCheckType:                  new("EC2"),
		HealthCheckGracePeriod:           inSeconds(spec.Grace),
		NewInstancesProtectedFromScaleIn: new(spec.ProtectNew),
		LaunchConfigurationName:          optional(spec.Launch.Configuration),
		TargetGroupARNs:                  spec.TargetGroups,
		LoadBalancerNames:                spec.LoadBalancers,
		WarmPoolConfiguration:            spec.WarmPool.describe(),
	}
	described.LaunchTemplate, described.MixedInstancesPolicy = g.cloud.describeLaunch(spec.Launch)
	if spec.Operator != "" {
		described.Operator = &types.Operator{Principal: new(spec.Operator)}
	}
	if spec.HeedsBalancers {
		described.HealthCheckType = new("ELB")
	}
	for _, b := range spec.Balancers() {
		described.TrafficSources = append(described.TrafficSources, types.TrafficSourceIdentifier{Identifier: new(b.ID), Type: new(b.Type)})
	}
	if spec.WarmPool != nil {
		described.WarmPoolSize = new(int32(g.Count((*Instance).pooled)))
	}
	if spec.Warmup != nil {
		described.DefaultInstanceWarmup = inSeconds(*spec.Warmup)
	}
	if bounds := spec.Maintenance; bounds != nil {
		described.InstanceMaintenancePolicy = &types.InstanceMaintenancePolicy{
			MinHealthyPercentage: new(int32(bounds.Min)), MaxHealthyPercentage: new(int32(bounds.Max)),
		}
	}
	if g.Deleting {
		described.Status = new("Delete in progress")
	}
	for _, process := range spec.Suspended {
		described.SuspendedProcesses = append(described.SuspendedProcesses, types.SuspendedProcess{ProcessName: new(process)})
	}
	for _, key := range slices.Sorted(maps.Keys(spec.shownTags())) {
		described.Tags = append(described.Tags, types.TagDescription{
			Key: new(key), Value: new(spec.Tags[key]), PropagateAtLaunch: new(!slices.Contains(spec.Unpropagated, key)),
			ResourceId: described.AutoScalingGroupName, ResourceType: new("auto-scaling-group"),
		})
	}
	return described
}

func (p *WarmPool) describe() *types.WarmPoolConfiguration {
	if p == nil {
		return nil
	}
	described := &types.WarmPoolConfiguration{MinSize: new(int32(p.Min)), PoolState: types.WarmPoolState(p.state())}
	if p.MaxPrepared != nil {
		described.MaxGroupPreparedCapacity = new(int32(*p.MaxPrepared))
	}
	return described
}

func (c *Cloud) describeRef(ref TemplateRef) *types.LaunchTemplateSpecification {
	if ref.ID == "" {
		return nil
	}
	described := &types.LaunchTemplateSpecification{LaunchTemplateId: new(ref.ID), Version: new(cmp.Or(ref.Version, "$Default"))}
	if t := c.Template(ref.ID); t != nil {
		described.LaunchTemplateName = new(t.Name)
	}
	return described
}

const lowestPrice = "lowest-price"

func (c *Cloud) describeLaunch(l Launch) (*types.LaunchTemplateSpecification, *types.MixedInstancesPolicy) {
	if !l.Mixed && len(l.Overrides) == 0 {
		return c.describeRef(l.Template), nil
	}
	mixed := &types.LaunchTemplate{LaunchTemplateSpecification: c.describeRef(l.Template)}
	for _, override := range l.Overrides {
		described := types.LaunchTemplateOverrides{
			InstanceType: optional(override.InstanceType), ImageId: optional(override.Image),
			LaunchTemplateSpecification: c.describeRef(override.Template),
		}
		if override.ByAttributes {
			described.InstanceRequirements = &types.InstanceRequirements{
				VCpuCount: &types.VCpuCountRequest{Min: new(int32(1))}, MemoryMiB: &types.MemoryMiBRequest{Min: new(int32(0))},
			}
		}
		mixed.Overrides = append(mixed.Overrides, described)
	}
	distribution := &types.InstancesDistribution{OnDemandPercentageAboveBaseCapacity: new(int32(100 - l.SpotPercent))}
	if distribution.SpotAllocationStrategy = new(cmp.Or(l.SpotStrategy, lowestPrice)); *distribution.SpotAllocationStrategy == lowestPrice {
		distribution.SpotInstancePools = new(int32(2))
	}
	return nil, &types.MixedInstancesPolicy{LaunchTemplate: mixed, InstancesDistribution: distribution}
}
