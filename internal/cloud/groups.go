package cloud

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/amiroll/amiroll/internal/fleet"
)

const (
	groupsPerPage = 100
	// tagValuesPerFilter is the most that Auto Scaling takes in one filter.
	tagValuesPerFilter = 5
	warmPerPage        = 50
)

// TooManyGroupsError means that a listing was given up at its limit.
type TooManyGroupsError struct{ Limit int }

func (e TooManyGroupsError) Error() string {
	return fmt.Sprintf("this account and region hold more than %d Auto Scaling groups, which is the most that amiroll surveys", e.Limit)
}

// AllGroups lists every group, unless there are more than limit. Here and in the other listings of
// groups, instances lack what EC2 knows (see Launches) and the warm pool (see WarmPool).
func (c *Client) AllGroups(ctx context.Context, limit int) ([]fleet.Group, error) {
	var groups []fleet.Group
	input := &autoscaling.DescribeAutoScalingGroupsInput{MaxRecords: aws.Int32(groupsPerPage)}
	for pages := autoscaling.NewDescribeAutoScalingGroupsPaginator(c.autoscaling, input); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, err
		}
		if groups = appendGroups(groups, page); len(groups) > limit {
			return nil, TooManyGroupsError{limit}
		}
	}
	return groups, nil
}

// GroupsNamed returns those of the groups that exist.
func (c *Client) GroupsNamed(ctx context.Context, names []string) ([]fleet.Group, error) {
	var inputs []*autoscaling.DescribeAutoScalingGroupsInput
	for batch := range slices.Chunk(distinct(names), groupsPerPage) {
		inputs = append(inputs, &autoscaling.DescribeAutoScalingGroupsInput{AutoScalingGroupNames: batch})
	}
	return c.listGroups(ctx, inputs)
}

// GroupsTagged returns the groups on which the tag has one of the values.
func (c *Client) GroupsTagged(ctx context.Context, key string, values []string) ([]fleet.Group, error) {
	var inputs []*autoscaling.DescribeAutoScalingGroupsInput
	for batch := range slices.Chunk(distinct(values), tagValuesPerFilter) {
		inputs = append(inputs, &autoscaling.DescribeAutoScalingGroupsInput{Filters: []types.Filter{{Name: aws.String("tag:" + key), Values: batch}}})
	}
	return c.listGroups(ctx, inputs)
}

func (c *Client) listGroups(ctx context.Context, inputs []*autoscaling.DescribeAutoScalingGroupsInput) ([]fleet.Group, error) {
	var groups []fleet.Group
	for _, input := range inputs {
		input.MaxRecords = aws.Int32(groupsPerPage)
		pages := autoscaling.NewDescribeAutoScalingGroupsPaginator(c.autoscaling, input)
		err := eachPage(ctx, pages, func(page *autoscaling.DescribeAutoScalingGroupsOutput) { groups = appendGroups(groups, page) })
		if err != nil {
			return nil, err
		}
	}
	return groups, nil
}

// WarmPool lists the instances in a group's warm pool; none if the group has gone.
func (c *Client) WarmPool(ctx context.Context, group string) ([]fleet.Instance, error) {
	var instances []fleet.Instance
	pages := autoscaling.NewDescribeWarmPoolPaginator(c.autoscaling, &autoscaling.DescribeWarmPoolInput{
		AutoScalingGroupName: &group, MaxRecords: aws.Int32(warmPerPage),
	})
	err := eachPage(ctx, pages, func(page *autoscaling.DescribeWarmPoolOutput) {
		instances = append(instances, instancesOf(page.Instances)...)
	})
	if err != nil && !isValidation(err, "not found") {
		return nil, err
	}
	return instances, nil
}

// SetCapacity sets a group's three sizes and nothing else.
func (c *Client) SetCapacity(ctx context.Context, group string, capacity fleet.Capacity) error {
	_, err := c.autoscaling.UpdateAutoScalingGroup(ctx, &autoscaling.UpdateAutoScalingGroupInput{
		AutoScalingGroupName: &group,
		MinSize:              aws.Int32(int32(capacity.Min)),
		MaxSize:              aws.Int32(int32(capacity.Max)),
		DesiredCapacity:      aws.Int32(int32(capacity.Desired)),
	})
	return err
}

// Terminate ends instances of a group, and leaves its desired capacity as it is.
func (c *Client) Terminate(ctx context.Context, group string, instances []string) error {
	const instancesPerCall = 100
	for some := range slices.Chunk(instances, instancesPerCall) {
		_, err := c.autoscaling.TerminateInstanceInAutoScalingGroup(ctx, &autoscaling.TerminateInstanceInAutoScalingGroupInput{
			AutoScalingGroupName: &group, InstanceIds: some, ShouldDecrementDesiredCapacity: aws.Bool(false),
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func appendGroups(groups []fleet.Group, page *autoscaling.DescribeAutoScalingGroupsOutput) []fleet.Group {
	for i := range page.AutoScalingGroups {
		groups = append(groups, groupOf(&page.AutoScalingGroups[i]))
	}
	return groups
}

func groupOf(described *types.AutoScalingGroup) fleet.Group {
	subnet, _, _ := strings.Cut(aws.ToString(described.VPCZoneIdentifier), ",")
	group := fleet.Group{
		Subnet:       strings.TrimSpace(subnet),
		Name:         aws.ToString(described.AutoScalingGroupName),
		Created:      instant(described.CreatedTime),
		Tags:         make(map[string]string, len(described.Tags)),
		Capacity:     fleet.Capacity{Min: whole(described.MinSize), Max: whole(described.MaxSize), Desired: whole(described.DesiredCapacity)},
		Instances:    instancesOf(described.Instances),
		Warmup:       seconds(described.HealthCheckGracePeriod),
		HasWarmPool:  described.WarmPoolConfiguration != nil,
		LoadBalanced: len(described.LoadBalancerNames)+len(described.TargetGroupARNs)+len(described.TrafficSources) > 0,
		Deleting:     strings.Contains(strings.ToLower(aws.ToString(described.Status)), "delet"),
	}
	group.Balancers, group.Grace = balancersOf(described), seconds(described.HealthCheckGracePeriod)
	group.HeedsBalancers = strings.Contains(aws.ToString(described.HealthCheckType), "ELB")
	group.ProtectsNew = aws.ToBool(described.NewInstancesProtectedFromScaleIn)
	if described.Operator != nil {
		group.Operator = aws.ToString(described.Operator.Principal)
	}
	// A default warm-up of -1 means that there is none.
	if warmup := described.DefaultInstanceWarmup; warmup != nil && *warmup >= 0 {
		group.Warmup = seconds(warmup)
	}
	// So do percentages of -1.
	if bounds := described.InstanceMaintenancePolicy; bounds != nil && whole(bounds.MaxHealthyPercentage) > 0 {
		group.Maintenance = &fleet.HealthyRange{Min: whole(bounds.MinHealthyPercentage), Max: whole(bounds.MaxHealthyPercentage)}
	}
	for _, tag := range described.Tags {
		group.Tags[aws.ToString(tag.Key)] = aws.ToString(tag.Value)
	}
	for _, process := range described.SuspendedProcesses {
		group.Suspended = append(group.Suspended, aws.ToString(process.ProcessName))
	}
	switch mixed := described.MixedInstancesPolicy; {
	case mixed != nil && mixed.LaunchTemplate != nil:
		group.Sources, group.AttributeBased = mixedSources(mixed.LaunchTemplate)
	case described.LaunchTemplate != nil:
		group.Sources = []fleet.SourceRef{sourceOf(described.LaunchTemplate)}
	case aws.ToString(described.LaunchConfigurationName) != "":
		group.Sources = []fleet.SourceRef{{Configuration: *described.LaunchConfigurationName}}
	}
	return group
}

// mixedSources gives one source for each template version and image that the policy can launch.
// The policy's own template is none if every override brings another.
func mixedSources(mixed *types.LaunchTemplate) (sources []fleet.SourceRef, attributeBased bool) {
	if len(mixed.Overrides) == 0 && mixed.LaunchTemplateSpecification != nil {
		return []fleet.SourceRef{sourceOf(mixed.LaunchTemplateSpecification)}, false
	}
	for _, override := range mixed.Overrides {
		attributeBased = attributeBased || override.InstanceRequirements != nil
		specification := override.LaunchTemplateSpecification
		if specification == nil {
			specification = mixed.LaunchTemplateSpecification
		}
		if specification == nil {
			continue
		}
		source := sourceOf(specification)
		source.Image = aws.ToString(override.ImageId)
		i := slices.IndexFunc(sources, func(known fleet.SourceRef) bool {
			return known.TemplateID == source.TemplateID && known.Version == source.Version && known.Image == source.Image
		})
		if i < 0 {
			i, sources = len(sources), append(sources, source)
		}
		if override.InstanceType != nil {
			sources[i].InstanceTypes = append(sources[i].InstanceTypes, *override.InstanceType)
		}
	}
	return sources, attributeBased
}

func sourceOf(specification *types.LaunchTemplateSpecification) fleet.SourceRef {
	source := fleet.SourceRef{TemplateID: aws.ToString(specification.LaunchTemplateId), Version: aws.ToString(specification.Version)}
	if source.Version == "" {
		source.Version = fleet.DefaultVersion
	}
	return source
}

func instancesOf(described []types.Instance) []fleet.Instance {
	instances := make([]fleet.Instance, len(described))
	for i, instance := range described {
		instances[i] = fleet.Instance{
			ID:        aws.ToString(instance.InstanceId),
			State:     string(instance.LifecycleState),
			Protected: aws.ToBool(instance.ProtectedFromScaleIn), Unhealthy: strings.EqualFold(aws.ToString(instance.HealthStatus), "Unhealthy"),
		}
		instances[i].Weight, _ = strconv.Atoi(aws.ToString(instance.WeightedCapacity))
	}
	return instances
}
