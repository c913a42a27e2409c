package recordings

import (
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
)

const anyImage = "ami-0aaaaaaaaaaaaaaaa"

func (r *replay) groups() {
	output := decode[autoscaling.DescribeAutoScalingGroupsOutput](r, r.answer)
	groups, err := Answering(output, nil).AllGroups(r.ctx, len(output.AutoScalingGroups))
	r.ok(err)
	for i, group := range groups {
		described := output.AutoScalingGroups[i]
		r.read("groups", group, group.Name != "" && !group.Created.IsZero() && len(group.Sources) > 0 && len(group.Instances) == len(described.Instances))
		sandbox := newTwin()
		if !r.ok(sandbox.addGroup(described)) {
			continue
		}
		simulated, err := sandbox.client.GroupsNamed(r.ctx, []string{group.Name})
		if r.ok(err) {
			r.compare("groups", groups[i:i+1], simulated, cmpopts.IgnoreFields(fleet.Instance{}, "ID"), cmpopts.IgnoreFields(fleet.SourceRef{}, "TemplateID"))
		}
		if described.MixedInstancesPolicy != nil {
			r.distribution(sandbox, described.MixedInstancesPolicy.InstancesDistribution)
		}
	}
}

// distribution compares what amiroll reads of one only to send it back.
func (r *replay) distribution(sandbox twin, recorded *types.InstancesDistribution) {
	listed, err := sandbox.Compute.AutoScaling.DescribeAutoScalingGroups(r.ctx, &autoscaling.DescribeAutoScalingGroupsInput{})
	if r.ok(err) && recorded != nil {
		simulated := listed.AutoScalingGroups[0].MixedInstancesPolicy.InstancesDistribution
		r.compare("distributions", []any{recorded.SpotAllocationStrategy, recorded.SpotInstancePools}, []any{simulated.SpotAllocationStrategy, simulated.SpotInstancePools})
	}
}

func number(n *int32) int { return int(aws.ToInt32(n)) }

func (t twin) addGroup(described types.AutoScalingGroup) error {
	launch, err := t.addLaunch(described)
	if err != nil {
		return err
	}
	size := len(described.Instances)
	spec := compute.GroupSpec{
		Name: aws.ToString(described.AutoScalingGroupName), Launch: launch, Capacity: fleet.Capacity{Desired: size, Max: size}, Tags: map[string]string{},
		Subnets: strings.Split(aws.ToString(described.VPCZoneIdentifier), ","), Grace: time.Duration(number(described.HealthCheckGracePeriod)) * time.Second,
		TargetGroups: described.TargetGroupARNs, LoadBalancers: described.LoadBalancerNames, HeedsBalancers: aws.ToString(described.HealthCheckType) == "ELB",
	}
	for _, tag := range described.Tags {
		spec.Tags[aws.ToString(tag.Key)] = aws.ToString(tag.Value)
	}
	group, err := t.Compute.SeedGroup(spec)
	if err != nil {
		return err
	}
	// The clock stands still, so the group stays as it is put.
	group.Capacity = fleet.Capacity{Min: number(described.MinSize), Max: number(described.MaxSize), Desired: number(described.DesiredCapacity)}
	group.ProtectNew = aws.ToBool(described.NewInstancesProtectedFromScaleIn)
	if pool := described.WarmPoolConfiguration; pool != nil {
		group.WarmPool = &compute.WarmPool{Min: number(pool.MinSize)}
	}
	for _, process := range described.SuspendedProcesses {
		group.Suspended = append(group.Suspended, aws.ToString(process.ProcessName))
	}
	for i, member := range described.Instances {
		instance := group.Instances[i]
		instance.Lifecycle, instance.Protected = string(member.LifecycleState), aws.ToBool(member.ProtectedFromScaleIn)
		instance.Unhealthy = aws.ToString(member.HealthStatus) == "Unhealthy"
	}
	return nil
}

func (t twin) addLaunch(described types.AutoScalingGroup) (launch compute.Launch, err error) {
	data := compute.LaunchData{Image: anyImage, InstanceType: "t3.small"}
	if name := described.LaunchConfigurationName; name != nil {
		_, err = t.Compute.CreateConfiguration(*name, data)
		return compute.Launch{Configuration: *name}, err
	}
	named := described.LaunchTemplate
	if mixed := described.MixedInstancesPolicy; mixed != nil {
		launch.Mixed, named = true, mixed.LaunchTemplate.LaunchTemplateSpecification
		if mixed.InstancesDistribution != nil {
			launch.SpotStrategy = aws.ToString(mixed.InstancesDistribution.SpotAllocationStrategy)
		}
		for _, override := range mixed.LaunchTemplate.Overrides {
			launch.Overrides = append(launch.Overrides, compute.Override{
				InstanceType: aws.ToString(override.InstanceType), Image: aws.ToString(override.ImageId), ByAttributes: override.InstanceRequirements != nil,
			})
		}
	}
	if named == nil {
		return launch, nil
	}
	template, err := t.addTemplate("template", data, aws.ToString(named.Version))
	if err == nil {
		launch.Template = template.Ref(aws.ToString(named.Version))
	}
	return launch, err
}
