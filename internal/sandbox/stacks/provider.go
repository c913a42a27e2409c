package stacks

import (
	"cmp"

	"github.com/amiroll/amiroll/internal/cfn"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
)

const providerType = "AWS::ECS::CapacityProvider"

// applyProvider hands a group to ECS. One that is not in this account's world is left alone, as any other resource is.
func (s *step) applyProvider() error {
	if s.creates {
		s.next.physicalID = s.name("Name")
	}
	cloud, given := s.op.service.compute, s.next.properties.Get("AutoScalingGroupProvider")
	provider := &compute.CapacityProvider{
		Name: s.next.physicalID, Drains: given.Get("ManagedDraining").Text != "DISABLED",
		Protects: given.Get("ManagedTerminationProtection").Text == "ENABLED", Scales: given.Get("ManagedScaling", "Status").Text == "ENABLED",
	}
	change := func(spec *compute.GroupSpec) { cloud.SetProvider(spec, provider) }
	for _, g := range cloud.Groups() {
		if named := given.Get("AutoScalingGroupArn").Text; named != g.Name && named != g.ARN {
			continue
		}
		if s.next.group = g; s.op.seeding {
			return g.Seed(change)
		}
		return g.Update(s.op.cause(compute.StackUpdate), change)
	}
	return nil
}

// deleteProvider takes it off its group, unless another has taken its place there.
func (op *operation) deleteProvider(r *resource) error {
	if r.group.Provider == nil || r.group.Provider.Name != r.physicalID {
		return nil
	}
	return r.group.Update(op.cause(compute.StackUpdate), func(spec *compute.GroupSpec) { op.service.compute.SetProvider(spec, nil) })
}

// clusterInMetadata is the one that cfn-init would configure, from the group's metadata or that of what it launches from.
func (s *step) clusterInMetadata(launch compute.Launch) (cluster string) {
	read := func(part cfn.Value) { cluster = cmp.Or(cluster, compute.ClusterIn(part.Text)) }
	s.next.metadata.Walk(read)
	for _, id := range sortedKeys(s.stack.resources) {
		if r := s.stack.resources[id]; r.physicalID == cmp.Or(launch.Configuration, launch.Template.ID) {
			r.metadata.Walk(read)
		}
	}
	return cluster
}
