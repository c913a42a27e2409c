package compute

import (
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"

	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// RegisterTargets registers instances on the target group's own port.
func (s *LoadBalancing) RegisterTargets(ctx context.Context, in *elbv2.RegisterTargetsInput) (*elbv2.RegisterTargetsOutput, error) {
	b := Balancer{aws.ToString(in.TargetGroupArn), TargetGroup}
	if !s.cloud.balancers[b] {
		return nil, sim.Refuse("TargetGroupNotFound", "Target groups '%s' not found", b.ID)
	}
	for _, target := range in.Targets {
		if target.Port != nil {
			return nil, sim.Unmodelled("registering a target on another port")
		}
		if err := s.cloud.registerByHand(ctx, b, aws.ToString(target.Id), "InvalidTarget"); err != nil {
			return nil, err
		}
	}
	return &elbv2.RegisterTargetsOutput{}, nil
}

// RegisterInstancesWithLoadBalancer is RegisterTargets for a classic load balancer.
func (s *LoadBalancing) RegisterInstancesWithLoadBalancer(ctx context.Context, in *elb.RegisterInstancesWithLoadBalancerInput) (*elb.RegisterInstancesWithLoadBalancerOutput, error) {
	b := Balancer{aws.ToString(in.LoadBalancerName), Classic}
	if !s.cloud.balancers[b] {
		return nil, sim.Refuse("LoadBalancerNotFound", "There is no ACTIVE Load Balancer named '%s'", b.ID)
	}
	for _, instance := range in.Instances {
		if err := s.cloud.registerByHand(ctx, b, aws.ToString(instance.InstanceId), "InvalidInstance"); err != nil {
			return nil, err
		}
	}
	return &elb.RegisterInstancesWithLoadBalancerOutput{}, nil
}

// registerByHand succeeds again for an instance that is registered already, as every call of Elastic Load Balancing is idempotent.
func (c *Cloud) registerByHand(ctx context.Context, b Balancer, id, invalid string) error {
	i := c.Instance(id)
	switch {
	case i == nil || i.State != "running":
		return sim.Refuse(invalid, "The following targets are not in a running state and cannot be registered: '%s'", id)
	case i.group == nil || !slices.Contains(i.group.Balancers(), b):
		return sim.Unmodelled("registering an instance with a load balancer that its group does not name")
	case i.Leaving(), i.registeredWith(b):
		return nil
	}
	i.byHand = append(i.byHand, b)
	c.world.Note(RegisteredByHand{i.subject(), b, sim.Principal(ctx)})
	i.beginChecks()
	return nil
}

// registeredWith is true of all its group's balancers, once Auto Scaling has registered the instance.
func (i *Instance) registeredWith(b Balancer) bool {
	return i.registered() && (i.byHand == nil || slices.Contains(i.byHand, b))
}

// RegisteredByHand is an instance's registration with a load balancer before its group has put it in service.
type RegisteredByHand struct {
	Subject
	Balancer Balancer
	By       string
}

func (f RegisteredByHand) String() string {
	return f.says("is registered with a load balancer by %s", f.By)
}
