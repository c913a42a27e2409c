package cloud

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	scalingtypes "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/amiroll/amiroll/internal/fleet"
)

const membershipsPerCall = 50

// LifecycleAction names an action of the gate's hook. With no Token it is whichever one holds the instance now.
type LifecycleAction struct{ Group, Instance, Token string }

// Heartbeat restarts an action's timeout. It reports false for one that has been answered, has expired or never was.
func (c *Client) Heartbeat(ctx context.Context, action LifecycleAction) (active bool, err error) {
	_, err = c.autoscaling.RecordLifecycleActionHeartbeat(ctx, &autoscaling.RecordLifecycleActionHeartbeatInput{
		AutoScalingGroupName: &action.Group, LifecycleHookName: aws.String(fleet.HookName),
		InstanceId: &action.Instance, LifecycleActionToken: optional(action.Token),
	})
	return wasActive(err)
}

// Complete answers an action with fleet.Continue or fleet.Abandon. It reports false for one that was over already.
func (c *Client) Complete(ctx context.Context, action LifecycleAction, result string) (active bool, err error) {
	_, err = c.autoscaling.CompleteLifecycleAction(ctx, &autoscaling.CompleteLifecycleActionInput{
		AutoScalingGroupName: &action.Group, LifecycleHookName: aws.String(fleet.HookName),
		InstanceId: &action.Instance, LifecycleActionToken: optional(action.Token), LifecycleActionResult: &result,
	})
	return wasActive(err)
}

// wasActive takes any ValidationError for "no such action": the wording is undocumented, and
// differs when it is the hook or the group that has gone.
func wasActive(err error) (bool, error) {
	if hasCode(err, "ValidationError") && FaultOf(err).Kind == fleet.Rejected {
		return false, nil
	}
	return err == nil, err
}

// Membership is an instance's place in a group or its warm pool.
type Membership struct {
	Group, State string
	// Image is set only after an AMI override or a root volume replacement.
	Image string
	// Source is what it was launched from, as fleet.SourceID names it; empty where Auto Scaling does not say.
	Source string
}

// Memberships describes those of the instances that are in a group.
func (c *Client) Memberships(ctx context.Context, ids []string) (map[string]Membership, error) {
	found := map[string]Membership{}
	for batch := range slices.Chunk(distinct(ids), membershipsPerCall) {
		pages := autoscaling.NewDescribeAutoScalingInstancesPaginator(c.autoscaling, &autoscaling.DescribeAutoScalingInstancesInput{InstanceIds: batch})
		err := eachPage(ctx, pages, func(page *autoscaling.DescribeAutoScalingInstancesOutput) {
			for _, member := range page.AutoScalingInstances {
				template := cmp.Or(member.LaunchTemplate, &scalingtypes.LaunchTemplateSpecification{})
				found[aws.ToString(member.InstanceId)] = Membership{
					Source: fleet.SourceID(aws.ToString(member.LaunchConfigurationName), aws.ToString(template.LaunchTemplateId), aws.ToString(template.Version)),
					Group:  aws.ToString(member.AutoScalingGroupName), State: aws.ToString(member.LifecycleState), Image: aws.ToString(member.ImageId),
				}
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

// Machine is an instance as EC2 describes it.
type Machine struct {
	// State is pending, running, stopping, stopped, shutting-down or terminated.
	State, Image string
	// Group is from the tag that Auto Scaling puts on its instances.
	Group string
	// Launched is when it was last started.
	Launched            time.Time
	Windows, HasProfile bool
}

// Machines describes those of the instances that EC2 lists. A filter, unlike a list of ids, is not refused for an unknown one.
func (c *Client) Machines(ctx context.Context, ids []string) (map[string]Machine, error) {
	found := map[string]Machine{}
	for batch := range slices.Chunk(distinct(ids), valuesPerFilter) {
		pages := ec2.NewDescribeInstancesPaginator(c.ec2, &ec2.DescribeInstancesInput{
			Filters: []types.Filter{ec2Filter("instance-id", batch...)}, MaxResults: aws.Int32(instancesPerPage),
		})
		err := eachPage(ctx, pages, func(page *ec2.DescribeInstancesOutput) {
			for _, reservation := range page.Reservations {
				for i := range reservation.Instances {
					found[aws.ToString(reservation.Instances[i].InstanceId)] = machineOf(&reservation.Instances[i])
				}
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

func machineOf(instance *types.Instance) Machine {
	machine := Machine{
		Image: aws.ToString(instance.ImageId), Launched: instant(instance.LaunchTime),
		// The API sends "windows", where the SDK's constant has a capital.
		Windows: instance.Platform != "", HasProfile: instance.IamInstanceProfile != nil,
	}
	if instance.State != nil {
		machine.State = string(instance.State.Name)
	}
	for _, tag := range instance.Tags {
		if aws.ToString(tag.Key) == groupNameTag {
			machine.Group = aws.ToString(tag.Value)
		}
	}
	return machine
}
