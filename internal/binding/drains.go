package binding

import (
	"github.com/amiroll/amiroll/internal/cfn"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

// providerOf reads a capacity provider's AutoScalingGroupProvider. Draining is on unless it is turned off, and protection the reverse.
func providerOf(logicalID string, given cfn.Value) fleet.CapacityProvider {
	return fleet.CapacityProvider{
		Name: logicalID, Drains: given.Get("ManagedDraining").Text != "DISABLED", Protects: given.Get("ManagedTerminationProtection").Text == "ENABLED",
	}
}

// ownDrain reports whether a declared hook is a termination hook of the owner's.
func ownDrain(hook cfn.Value) bool {
	return hook.Get("LifecycleTransition").Text == terminating && hook.Get("LifecycleHookName").Text != fleet.ManagedDrainingHook
}

// DrainRisks are those of replacing the member's instances, however the image moves.
// drains says whether the group has a termination hook other than ECS's.
func DrainRisks(m fleet.Member, drains bool) []fleet.Problem {
	if m.Nodes == "" || drains || m.Provider.Drains {
		return nil
	}
	lack, edit := drainRemedy(m)
	return with(nil, risk(policy.UndrainedNodes, edit, "the instances of %s are %s nodes, and no termination hook drains them first: %s", nameOf(m), m.Nodes, lack))
}

func drainRemedy(m fleet.Member) (lack, edit string) {
	const hook = "a lifecycle hook on " + terminating + " with a heartbeat timeout of 300 and the default result CONTINUE"
	switch {
	case m.Provider.Name != "":
		return "managed draining is off in its capacity provider, " + m.Provider.Name,
			"Set the capacity provider's ManagedDraining (Terraform's managed_draining) to ENABLED"
	case m.Nodes == fleet.ECS:
		return "it has no capacity provider",
			"Create an ECS capacity provider for the group with ManagedDraining ENABLED and associate it with the cluster, or add a termination hook that your own code answers"
	case m.TerminationHandler:
		return "it is tagged for the node termination handler, which has no hook to answer", "Give the group " + hook
	}
	return "nothing shows a node termination handler",
		"Run aws-node-termination-handler in queue mode, tag the group and its instances " + fleet.TerminationHandlerTag + ", and give the group " + hook
}
