package compute

import (
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/amiroll/amiroll/internal/sandbox/reads"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// LoadBalancing serves both versions of Elastic Load Balancing's API.
type LoadBalancing struct{ cloud *Cloud }

// TargetGroupARN names a target group in the sandbox's account.
func TargetGroupARN(name string) string {
	return sim.ARN("elasticloadbalancing", "targetgroup/"+name+"/0123456789abcdef")
}

// eachTarget visits what is registered with a balancer, from every group that names it.
func (c *Cloud) eachTarget(b Balancer, visit func(*Instance, TargetState)) {
	then := reads.AsOf(c.world)
	for _, g := range c.groups.all {
		if !slices.Contains(g.Balancers(), b) {
			continue
		}
		for _, i := range g.Instances {
			if state := i.standingAt(then).target; state != "" && (i.byHand == nil || slices.Contains(i.byHand, b)) {
				visit(i, state)
			}
		}
	}
}

// DescribeTargetHealth lists a target group's targets. It has no pages.
func (s *LoadBalancing) DescribeTargetHealth(_ context.Context, in *elbv2.DescribeTargetHealthInput) (*elbv2.DescribeTargetHealthOutput, error) {
	b := Balancer{aws.ToString(in.TargetGroupArn), TargetGroup}
	if len(in.Targets) > 0 {
		return nil, sim.Unmodelled("asking for the health of named targets")
	}
	if !s.cloud.balancers[b] {
		return nil, sim.Refuse("TargetGroupNotFound", "Target groups '%s' not found", b.ID)
	}
	out := &elbv2.DescribeTargetHealthOutput{}
	s.cloud.eachTarget(b, func(i *Instance, state TargetState) {
		health := &types.TargetHealth{State: types.TargetHealthStateEnum(state)}
		switch {
		case state == TargetInitial && i.checks.made == 0:
			health.Reason, health.Description = types.TargetHealthReasonEnumRegistrationInProgress, new("Target registration is in progress")
		case state == TargetInitial:
			health.Reason, health.Description = types.TargetHealthReasonEnumInitialHealthChecking, new("Initial health checks in progress")
		case state == TargetDraining:
			health.Reason, health.Description = types.TargetHealthReasonEnumDeregistrationInProgress, new("Target deregistration is in progress")
		case state == TargetUnhealthy && i.Outcome.Ending == EndedWell:
			health.Reason, health.Description = types.TargetHealthReasonEnumResponseCodeMismatch, new("Health checks failed with these codes: [503]")
		case state == TargetUnhealthy:
			health.Reason, health.Description = types.TargetHealthReasonEnumFailedHealthChecks, new("Health checks failed")
		}
		out.TargetHealthDescriptions = append(out.TargetHealthDescriptions, types.TargetHealthDescription{
			Target: &types.TargetDescription{Id: &i.ID, Port: new(int32(80))}, HealthCheckPort: new("80"), TargetHealth: health,
		})
	})
	return out, nil
}

// classicStates are a classic balancer's state, reason code and description for each state of a target.
// It calls an instance that is draining InService.
var classicStates = map[TargetState][3]string{
	TargetInitial:   {"OutOfService", "ELB", "Instance registration is still in progress."},
	TargetHealthy:   {"InService", "N/A", "N/A"},
	TargetUnhealthy: {"OutOfService", "Instance", "Instance has failed at least the UnhealthyThreshold number of health checks consecutively."},
	TargetDraining:  {"InService", "N/A", "Instance deregistration currently in progress."},
}

// DescribeInstanceHealth lists a classic load balancer's instances.
func (s *LoadBalancing) DescribeInstanceHealth(_ context.Context, in *elb.DescribeInstanceHealthInput) (*elb.DescribeInstanceHealthOutput, error) {
	b := Balancer{aws.ToString(in.LoadBalancerName), Classic}
	if len(in.Instances) > 0 {
		return nil, sim.Unmodelled("asking for the health of named instances")
	}
	if !s.cloud.balancers[b] {
		return nil, sim.Refuse("LoadBalancerNotFound", "There is no ACTIVE Load Balancer named '%s'", b.ID)
	}
	out := &elb.DescribeInstanceHealthOutput{}
	s.cloud.eachTarget(b, func(i *Instance, state TargetState) {
		words := classicStates[state]
		if state == TargetInitial && i.checks.made > 0 {
			words[1], words[2] = "Instance", "Instance has not passed the configured HealthyThreshold number of health checks consecutively."
		}
		out.InstanceStates = append(out.InstanceStates, elbtypes.InstanceState{InstanceId: &i.ID, State: &words[0], ReasonCode: &words[1], Description: &words[2]})
	})
	return out, nil
}
