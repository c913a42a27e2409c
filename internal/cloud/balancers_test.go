package cloud

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	scaling "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/amiroll/amiroll/internal/fleet"
)

func TestOnlyAFailedCheckMakesATargetUnhealthy(t *testing.T) {
	target := func(id string, state types.TargetHealthStateEnum, reason types.TargetHealthReasonEnum) types.TargetHealthDescription {
		return types.TargetHealthDescription{Target: &types.TargetDescription{Id: &id}, TargetHealth: &types.TargetHealth{State: state, Reason: reason}}
	}
	health, err := stubOf(func(*elbv2.DescribeTargetHealthInput) (*elbv2.DescribeTargetHealthOutput, error) {
		return &elbv2.DescribeTargetHealthOutput{TargetHealthDescriptions: []types.TargetHealthDescription{
			target("two ports", "unhealthy", "Target.Timeout"), target("two ports", "healthy", ""),
			target("balancer's fault", "unhealthy", "Elb.InternalError"), target("unused", "unused", "Target.NotInUse"),
		}}, nil
	}).TargetHealth(t.Context(), fleet.Balancer{ID: "arn"})
	check(t, err)
	equal(t, health, map[string]fleet.TargetHealth{
		"two ports":        {State: fleet.TargetUnhealthy, Reason: "Target.Timeout"},
		"balancer's fault": {State: fleet.TargetUnchecked, Reason: "Elb.InternalError"},
		"unused":           {State: fleet.TargetUnchecked, Reason: "Target.NotInUse"},
	})
	stray := elbtypes.InstanceState{State: aws.String("OutOfService"), Description: aws.String("A transient error occurred. Please try again later.")}
	equal(t, classicHealthOf(stray).State, fleet.TargetUnchecked)
}

func TestABalancerThatHasGoneHasNoTargetsAndADenialNamesItsAction(t *testing.T) {
	health, err := failing("LoadBalancerNotFound", "").TargetHealth(t.Context(), fleet.Balancer{ID: "web", Classic: true})
	check(t, err)
	equal(t, len(health), 0)
	_, err = failing("AccessDenied", "").TargetHealth(t.Context(), fleet.Balancer{ID: "arn"})
	equal(t, FaultOf(err).Action, "elasticloadbalancing:DescribeTargetHealth")
}

func TestAGroupsBalancersAreListedOnceHoweverAttached(t *testing.T) {
	source := func(id, kind string) scaling.TrafficSourceIdentifier {
		return scaling.TrafficSourceIdentifier{Identifier: &id, Type: &kind}
	}
	group := groupOf(&scaling.AutoScalingGroup{
		TargetGroupARNs: []string{"arn"}, HealthCheckType: aws.String("EBS,ELB"),
		TrafficSources: []scaling.TrafficSourceIdentifier{source("arn", "elbv2"), source("web", "elb"), source("mesh", "vpc-lattice")},
	})
	equal(t, group.Balancers, []fleet.Balancer{{ID: "arn"}, {ID: "web", Classic: true}})
	equal(t, group.HeedsBalancers, true)
}

func TestWordingsThatTheSandboxDoesNotUseAreKnownToo(t *testing.T) {
	for message, want := range map[string]fleet.ActivityFault{
		"Termination Reason: Server.InternalError: Internal error on launch":                  fleet.LaunchFailedOtherwise,
		"The AMI ID ami-0aaaaaaaaaaaaaaaa does not exist. Launching EC2 instance failed.":     fleet.LaunchImageGone,
		"AMI ami-0aaaaaaaaaaaaaaaa is pending, and cannot be run.":                            fleet.LaunchImageGone,
		"Not authorized for images: [ami-0aaaaaaaaaaaaaaaa]":                                  fleet.LaunchImageGone,
		"Could not launch Spot Instances. UnfulfillableCapacity - Unable to fulfill capacity": fleet.LaunchNoCapacity,
		"The security group 'sg-1' does not exist in VPC 'vpc-1'":                             fleet.LaunchFailedOtherwise,
	} {
		equal(t, launchFailureOf(message), want)
	}
}
