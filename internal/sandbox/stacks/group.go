package stacks

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/cfn"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// movesInstances reports whether the change is one that sets off the group's update policy.
func (s *step) movesInstances() bool {
	return slices.ContainsFunc(s.changed, func(property string) bool { return slices.Contains(launchProperties, property) })
}

func (s *step) applyGroup(then func(error)) {
	policy := s.bound.Eval(s.declared.UpdatePolicy)
	launch, err := s.launchOf(s.next.properties)
	if err = cmp.Or(err, s.checkGroup(launch, policy)); err != nil {
		then(err)
		return
	}
	rolling, refresh := policy.Get("AutoScalingRollingUpdate"), policy.Get("AutoScalingInstanceRefresh")
	switch inPlace := s.movesInstances() && !replaces(policy); {
	case s.creates:
		s.createGroup(launch, then)
	// A launch configuration is not among what sets off the stack's refresh.
	case inPlace && present(refresh) && launch.Configuration == "":
		s.refresh(launch, refresh.Get("Preferences"), then)
	case inPlace && present(rolling):
		s.roll(launch, rolling, then)
	default:
		then(s.updateGroup(launch))
	}
}

func (s *step) checkGroup(launch compute.Launch, policy cfn.Value) error {
	op, cloud := s.op, s.op.service.compute
	if present(policy.Get("AutoScalingRollingUpdate")) && present(policy.Get("AutoScalingInstanceRefresh")) {
		return invalid("AutoScalingInstanceRefresh and AutoScalingRollingUpdate cannot both be in an UpdatePolicy.")
	}
	if op.root.Role == "" {
		if err := cloud.AuthorizeLaunch(op.principal, launch); err != nil {
			return err
		}
	}
	if err := cloud.CheckLaunch(launch); err != nil && (op.seeding || op.service.world.Either(GroupUpdateChecksLaunch)) {
		return err
	}
	return nil
}

// declaredSizes are reapplied by every update of the group, changed or not.
func (s *step) declaredSizes() fleet.Declared {
	properties := s.next.properties
	spared := !s.creates && !s.op.undoing && s.hasScheduledAction() &&
		truth(s.bound.Eval(s.declared.UpdatePolicy, "AutoScalingScheduledAction", "IgnoreUnmodifiedGroupSizeProperties"))
	size := func(property string) *int {
		if spared && !slices.Contains(s.changed, property) {
			return nil
		}
		return whole(properties.Get(property))
	}
	return fleet.Declared{Min: size("MinSize"), Max: size("MaxSize"), Desired: size("DesiredCapacity")}
}

func (s *step) hasScheduledAction() bool {
	for _, r := range s.stack.resources {
		if r.kind == "AWS::AutoScaling::ScheduledAction" && r.properties.Get("AutoScalingGroupName").Text == s.next.physicalID {
			return true
		}
	}
	return false
}

// declare writes the template's settings over a group's. Hooks and warm pools made elsewhere stay.
func (s *step) declare(spec *compute.GroupSpec, launch compute.Launch) {
	properties := s.next.properties
	spec.Launch, spec.Capacity = launch, compute.Resized(spec.Capacity, s.declaredSizes())
	spec.Tags, spec.Unpropagated = merged(s.stack.Tags, tagsOf(properties.Get("Tags")), s.ownerTags()), nil
	for _, tag := range properties.Get("Tags").Items {
		if !truth(tag.Get("PropagateAtLaunch")) {
			spec.Unpropagated = append(spec.Unpropagated, tag.Get("Key").Text)
		}
	}
	spec.Grace, spec.ProtectNew = seconds(properties.Get("HealthCheckGracePeriod")), truth(properties.Get("NewInstancesProtectedFromScaleIn"))
	spec.TargetGroups, spec.LoadBalancers = texts(properties.Get("TargetGroupARNs")), texts(properties.Get("LoadBalancerNames"))
	spec.TrafficSources, spec.HeedsBalancers = nil, strings.Contains(properties.Get("HealthCheckType").Text, "ELB")
	for _, source := range properties.Get("TrafficSources").Items {
		spec.TrafficSources = append(spec.TrafficSources, compute.Balancer{ID: source.Get("Identifier").Text, Type: source.Get("Type").Text})
	}
	spec.Operator, spec.Subnets = properties.Get("Operator", "Principal").Text, texts(properties.Get("VPCZoneIdentifier"))
	spec.Warmup, spec.Maintenance, spec.Cluster = nil, nil, s.clusterInMetadata(launch)
	if warmup := properties.Get("DefaultInstanceWarmup"); wholeOr(warmup, -1) >= 0 {
		spec.Warmup = new(seconds(warmup))
	}
	if bounds := properties.Get("InstanceMaintenancePolicy"); wholeOr(bounds.Get("MinHealthyPercentage"), -1) >= 0 {
		spec.Maintenance = &compute.Healthy{Min: wholeOr(bounds.Get("MinHealthyPercentage"), 0), Max: wholeOr(bounds.Get("MaxHealthyPercentage"), 100)}
	}
	const inline = "LifecycleHookSpecificationList"
	if !s.creates && !slices.Contains(s.changed, inline) {
		return
	}
	if !s.creates {
		for _, given := range s.old.properties.Get(inline).Items {
			spec.Hooks = compute.WithoutHook(spec.Hooks, given.Get("LifecycleHookName").Text)
		}
	}
	for _, given := range properties.Get(inline).Items {
		spec.Hooks = compute.WithHook(spec.Hooks, s.hookOf(given, given.Get("LifecycleHookName").Text))
	}
}

func (s *step) updateGroup(launch compute.Launch) error {
	g := s.next.group
	err := cmp.Or(s.op.may(g.ARN, "autoscaling:UpdateAutoScalingGroup"), g.CheckOperator())
	if err == nil {
		err = g.Update(s.op.cause(compute.StackUpdate), func(spec *compute.GroupSpec) { s.declare(spec, launch) })
	}
	if err == nil {
		s.commit()
	}
	return err
}

// createGroup sizes a replacement by the template alone: the old group's live capacity is lost.
func (s *step) createGroup(launch compute.Launch, then func(error)) {
	op, cloud := s.op, s.op.service.compute
	spec := compute.GroupSpec{Name: s.name("AutoScalingGroupName"), Stack: op.root.Name, Path: s.stack.pathOf(s.next.logicalID)}
	s.declare(&spec, launch)
	signals, err := s.creationSignals()
	err = cmp.Or(err, op.may(sim.ARN("autoscaling", "autoScalingGroup:*:autoScalingGroupName/"+spec.Name), "autoscaling:CreateAutoScalingGroup"))
	switch sizes := s.declaredSizes(); {
	case err != nil:
	case sizes.Min == nil || sizes.Max == nil:
		err = invalid("MinSize and MaxSize must be whole numbers.")
	case s.old != nil && s.old.physicalID == spec.Name:
		err = invalid("CloudFormation cannot update a stack when a custom-named resource requires replacing. Rename %s and update the stack again.", spec.Name)
	case op.seeding:
		s.next.group, err = cloud.SeedGroup(spec)
	default:
		s.next.group, err = cloud.CreateGroupAs(op.principal, spec)
	}
	if err != nil {
		then(err)
		return
	}
	s.next.physicalID = spec.Name
	s.commit()
	if op.seeding {
		then(nil)
		return
	}
	arrival := s.await(signals)
	op.watch(s.next.group, compute.StackUpdate, func(*compute.Steering) (bool, error) { return arrival.check(s.next.group.Capacity.Desired) }, then)
}

// hookOf has the owner of any hook but the gate answer it in good time.
func (s *step) hookOf(given cfn.Value, name string) compute.Hook {
	hook := compute.Hook{
		Name: name, Terminating: given.Get("LifecycleTransition").Text == compute.Terminating,
		DefaultResult: given.Get("DefaultResult").Text, Timeout: seconds(given.Get("HeartbeatTimeout")),
		Metadata: given.Get("NotificationMetadata").Text, Target: given.Get("NotificationTargetARN").Text, Role: given.Get("RoleARN").Text,
	}
	if name != fleet.HookName {
		hook.AnswerAfter = s.op.service.world.Latency("foreign-hook", 20*time.Second)
	}
	return hook
}

// adjustGroup makes a change to the group that a hook or warm pool names.
func (s *step) adjustGroup(action string, change func(*compute.GroupSpec)) error {
	name := s.next.properties.Get("AutoScalingGroupName").Text
	g := s.op.service.compute.Group(name)
	if g == nil {
		return invalid("AutoScalingGroup name not found - AutoScalingGroup %s not found", name)
	}
	s.next.group = g
	if s.op.seeding {
		return g.Seed(change)
	}
	if err := s.op.may(g.ARN, action); err != nil {
		return err
	}
	return g.Update(s.op.cause(compute.StackUpdate), change)
}

func (s *step) applyHook() error {
	if s.creates {
		s.next.physicalID = s.name("LifecycleHookName")
	}
	return s.adjustGroup("autoscaling:PutLifecycleHook", func(spec *compute.GroupSpec) {
		spec.Hooks = compute.WithHook(spec.Hooks, s.hookOf(s.next.properties, s.next.physicalID))
	})
}

func (s *step) applyWarmPool() error {
	given := s.next.properties
	s.next.physicalID = given.Get("AutoScalingGroupName").Text
	return s.adjustGroup("autoscaling:PutWarmPool", func(spec *compute.GroupSpec) {
		spec.WarmPool = &compute.WarmPool{
			Min: wholeOr(given.Get("MinSize"), 0), MaxPrepared: whole(given.Get("MaxGroupPreparedCapacity")), State: given.Get("PoolState").Text,
		}
	})
}
