package cloud

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	scaling "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/amiroll/amiroll/internal/fleet"
)

// TargetHealth returns what a balancer makes of each instance that is registered with it, whichever group that is in.
// A balancer that has gone has none.
func (c *Client) TargetHealth(ctx context.Context, balancer fleet.Balancer) (map[string]fleet.TargetHealth, error) {
	read := c.targetGroupHealth
	if balancer.Classic {
		read = c.classicHealth
	}
	health, err := read(ctx, balancer.ID)
	if hasCode(err, "TargetGroupNotFound", "LoadBalancerNotFound") {
		return nil, nil
	}
	return health, err
}

// Register adds an instance to a balancer as Auto Scaling would, on the balancer's own port. Doing so twice is harmless.
func (c *Client) Register(ctx context.Context, balancer fleet.Balancer, instance string) (err error) {
	if balancer.Classic {
		_, err = c.elb().RegisterInstancesWithLoadBalancer(ctx, &elb.RegisterInstancesWithLoadBalancerInput{
			LoadBalancerName: &balancer.ID, Instances: []elbtypes.Instance{{InstanceId: &instance}},
		})
	} else {
		_, err = c.elbv2().RegisterTargets(ctx, &elbv2.RegisterTargetsInput{TargetGroupArn: &balancer.ID, Targets: []types.TargetDescription{{Id: &instance}}})
	}
	return err
}

func (c *Client) elb() *elb.Client {
	if c.builtELB == nil {
		c.builtELB = elb.NewFromConfig(c.config)
	}
	return c.builtELB
}

func (c *Client) elbv2() *elbv2.Client {
	if c.builtELBv2 == nil {
		c.builtELBv2 = elbv2.NewFromConfig(c.config)
	}
	return c.builtELBv2
}

// worstFirst decides for an instance that is registered on several ports.
var worstFirst = []fleet.TargetState{fleet.TargetUnhealthy, fleet.TargetInitial, fleet.TargetHealthy, fleet.TargetDraining, fleet.TargetUnchecked}

func (c *Client) targetGroupHealth(ctx context.Context, arn string) (map[string]fleet.TargetHealth, error) {
	out, err := c.elbv2().DescribeTargetHealth(ctx, &elbv2.DescribeTargetHealthInput{TargetGroupArn: &arn})
	if err != nil {
		return nil, err
	}
	health := map[string]fleet.TargetHealth{}
	for _, described := range out.TargetHealthDescriptions {
		if described.Target == nil || described.TargetHealth == nil {
			continue
		}
		id, found := aws.ToString(described.Target.Id), targetHealthOf(described.TargetHealth)
		if other, seen := health[id]; !seen || slices.Index(worstFirst, found.State) < slices.Index(worstFirst, other.State) {
			health[id] = found
		}
	}
	return health, nil
}

func targetHealthOf(described *types.TargetHealth) fleet.TargetHealth {
	health := fleet.TargetHealth{State: fleet.TargetUnchecked, Reason: cmp.Or(aws.ToString(described.Description), string(described.Reason))}
	switch described.State {
	case types.TargetHealthStateEnumHealthy:
		health.State = fleet.TargetHealthy
	case types.TargetHealthStateEnumInitial:
		health.State = fleet.TargetInitial
	case types.TargetHealthStateEnumDraining:
		health.State = fleet.TargetDraining
	// A network load balancer says unhealthy.draining of a target that has failed its checks and keeps its connections.
	case types.TargetHealthStateEnumUnhealthy, types.TargetHealthStateEnumUnhealthyDraining:
		if !strings.HasPrefix(string(described.Reason), "Elb.") {
			health.State = fleet.TargetUnhealthy
		}
	}
	return health
}

func (c *Client) classicHealth(ctx context.Context, name string) (map[string]fleet.TargetHealth, error) {
	out, err := c.elb().DescribeInstanceHealth(ctx, &elb.DescribeInstanceHealthInput{LoadBalancerName: &name})
	if err != nil {
		return nil, err
	}
	health := map[string]fleet.TargetHealth{}
	for _, described := range out.InstanceStates {
		health[aws.ToString(described.InstanceId)] = classicHealthOf(described)
	}
	return health, nil
}

// classicHealthOf goes by the description, as OutOfService covers everything from registering to having stopped.
func classicHealthOf(described elbtypes.InstanceState) fleet.TargetHealth {
	health := fleet.TargetHealth{State: fleet.TargetUnchecked, Reason: aws.ToString(described.Description)}
	switch says := func(phrase string) bool { return strings.Contains(health.Reason, phrase) }; {
	case says("deregistration currently in progress"):
		health.State = fleet.TargetDraining
	case aws.ToString(described.State) == "InService":
		return fleet.TargetHealth{State: fleet.TargetHealthy}
	case says("UnhealthyThreshold"):
		health.State = fleet.TargetUnhealthy
	case says("HealthyThreshold"), says("registration is still in progress"), says("pending state"):
		health.State = fleet.TargetInitial
	}
	return health
}

// balancersOf leaves out VPC Lattice, whose health amiroll does not read.
func balancersOf(described *scaling.AutoScalingGroup) []fleet.Balancer {
	var balancers []fleet.Balancer
	add := func(id string, classic bool) {
		if balancer := (fleet.Balancer{ID: id, Classic: classic}); id != "" && !slices.Contains(balancers, balancer) {
			balancers = append(balancers, balancer)
		}
	}
	for _, arn := range described.TargetGroupARNs {
		add(arn, false)
	}
	for _, name := range described.LoadBalancerNames {
		add(name, true)
	}
	for _, source := range described.TrafficSources {
		if kind := aws.ToString(source.Type); kind == "elb" || kind == "elbv2" {
			add(aws.ToString(source.Identifier), kind == "elb")
		}
	}
	return balancers
}
