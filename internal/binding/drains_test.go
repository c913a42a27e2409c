package binding

import (
	"testing"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

func TestUndrainedNodesAreGivenTheRemedyForWhatTheyLack(t *testing.T) {
	provider := func(settings string) []string {
		return []string{"@RESOURCE", "Provider: {Type: AWS::ECS::CapacityProvider, Properties: {AutoScalingGroupProvider: {AutoScalingGroupArn: !Ref Group, " + settings + "}}}"}
	}
	group := func(tag, hook string) []string {
		if hook != "" {
			hook = "\n      LifecycleHookSpecificationList: [{LifecycleHookName: " + hook + ", LifecycleTransition: 'autoscaling:EC2_INSTANCE_TERMINATING'}]"
		}
		return []string{"@GROUP", "Tags: [{Key: " + tag + "}]" + hook}
	}
	for name, c := range map[string]struct {
		edits          []string
		lacks, protect string
	}{
		"managed draining by default": {provider(""), "", "wait"},
		"draining and protection":     {provider("ManagedTerminationProtection: ENABLED"), "", "refresh"},
		"protection alone":            {provider("ManagedTerminationProtection: ENABLED, ManagedDraining: DISABLED"), "off in its capacity provider, Provider", "wait"},
		"a hook with only ECS's name": {group("AmazonECSManaged", fleet.ManagedDrainingHook), "Create an ECS capacity provider", "wait"},
		"Kubernetes with no handler":  {group("kubernetes.io/cluster/shop", ""), "in queue mode", "wait"},
		"the handler with no hook":    {group(fleet.TerminationHandlerTag, ""), "no hook to answer", "wait"},
		"the handler with its hook":   {group(fleet.TerminationHandlerTag, "drain"), "", "wait"},
	} {
		t.Run(name, func(t *testing.T) {
			family := deployed(t, "web", edit(c.edits...))
			member, code := filled(family, Rules{}).Members[0], ""
			if c.lacks != "" {
				code = policy.UndrainedNodes
			}
			expect(t, DrainRisks(member, family.Analysis.Groups[0].Drains), code, c.lacks)
			if got := (policy.Refresh{Protected: "wait"}).ForProtected(member.Provider); got != c.protect {
				t.Errorf("protected instances: got %s, want %s", got, c.protect)
			}
		})
	}
}
