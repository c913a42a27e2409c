package binding

import (
	"fmt"
	"slices"

	"github.com/amiroll/amiroll/internal/cfn"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/wording"
)

// The codes of what is known to fail. No policy can accept them.
const (
	NamedConfiguration = "named-configuration"
	NamedGroup         = "named-group"
	ReplacedProvider   = "replaced-provider"
	RollingInvalid     = "rolling-update-invalid"
	InstancesKept      = "instances-kept"
)

// fixedName reports whether a resource is given a name that stays the same when its image changes.
func (r reader) fixedName(resource cfn.Resource, property string, image cfn.Value) bool {
	name := r.Eval(resource.Properties, property)
	return name.Kind != cfn.Absent && (image.Origin.Kind != cfn.ToParameter || !slices.Contains(name.AllInputs(), image.Origin))
}

// updateFailures finds what CloudFormation would have to replace for a new image, and cannot.
func updateFailures(m fleet.Member) []fleet.Problem {
	var failures []fleet.Problem
	for _, ref := range m.ImageRefs {
		if ref.NamedConfiguration {
			failures = with(failures, problem(NamedConfiguration, "Remove LaunchConfigurationName from "+lastID(ref.Path)+", so that CloudFormation names each new one.",
				"the launch configuration %s has a fixed name, and CloudFormation cannot replace it by another of the same name", ref.Path))
		}
	}
	if m.RolledBy != fleet.ByReplacingUpdate {
		return failures
	}
	const remedy = "Remove AutoScalingReplacingUpdate, so that amiroll refreshes the group in place."
	if m.FixedName {
		failures = with(failures, problem(NamedGroup, remedy,
			"the replacing update of %s would build a second group of the same AutoScalingGroupName", nameOf(m)))
	}
	if m.Provider.Name != "" {
		failures = with(failures, problem(ReplacedProvider, remedy,
			"the replacing update of %s would build a new group, and its capacity provider %s cannot be moved to one", nameOf(m), m.Provider.Name))
	}
	return failures
}

// RollingUpdateInvalid finds a rolling update that CloudFormation refuses to start.
func RollingUpdateInvalid(m fleet.Member) *fleet.Problem {
	most := m.Declared.Max
	if most == nil || m.RolledBy != fleet.ByRollingUpdate || m.KeptInService == 0 || m.KeptInService < *most {
		return nil
	}
	return problem(RollingInvalid, fmt.Sprintf("Raise MaxSize to %d or more, or remove AutoScalingRollingUpdate so that amiroll launches first.", m.KeptInService+1),
		"CloudFormation refuses the rolling update of %s: MinInstancesInService (%d) must be below MaxSize (%d)", m.Path, m.KeptInService, *most)
}

// KeptInstances finds protected and standby instances for which the member's refresh would wait an hour, and then fail.
func KeptInstances(m fleet.Member, rules policy.Refresh) *fleet.Problem {
	const shown = 5
	if m.RolledBy == fleet.ByRollingUpdate || m.RolledBy == fleet.ByReplacingUpdate {
		return nil
	}
	protected, standby := rules.ForProtected(m.Provider), rules.Standby
	where := "the policy's refresh.protected or refresh.standby"
	if m.RolledBy == fleet.ByStackRefresh {
		// Those that the stack's refresh ignores are left to amiroll's.
		if m.StackKeeps.Protected != "ignore" {
			protected = m.StackKeeps.Protected
		}
		if m.StackKeeps.Standby != "ignore" {
			standby = m.StackKeeps.Standby
		}
		where = "ScaleInProtectedInstances or StandbyInstances in the Preferences of its AutoScalingInstanceRefresh"
	}
	var kept []string
	for _, instance := range m.Instances {
		if !instance.Leaving() && (instance.Protected && protected == "wait" || instance.Standby() && standby == "wait") {
			kept = append(kept, instance.ID)
		}
	}
	if len(kept) == 0 {
		return nil
	}
	return problem(InstancesKept, "Lift their protection or return them from standby, or set "+where+".",
		"a refresh of %s would wait an hour for protected or standby instances, and then fail: %s", nameOf(m), wording.Listed(kept, shown))
}

// Suspended finds a process without which the member's instances cannot be replaced.
func Suspended(m fleet.Member) *fleet.Problem {
	for _, process := range m.Suspended {
		// Without AddToLoadBalancer, a refresh would swap serving instances for ones that get no traffic.
		if process == "Launch" || process == "Terminate" || process == "InstanceRefresh" || (process == "AddToLoadBalancer" && m.LoadBalanced) {
			return problem("process-suspended", "Resume the group's "+process+" process.", "%s has its %s process suspended", m.Name, process)
		}
	}
	return nil
}

func operatorManaged(name, operator string) *fleet.Problem {
	if operator == "" {
		return nil
	}
	return problem("operator-managed", "Add it to the policy's `select.except`, and update it through that service.",
		"%s has the operator %s, and Auto Scaling lets nobody else change it", name, operator)
}

func warmPoolOnAlias(name string, ref fleet.ImageRef) *fleet.Problem {
	if ref.Binding != fleet.LaunchTime {
		return nil
	}
	return problem("warm-pool-alias", "Give the launch template an AMI id: from a stack's parameter, or with the policy's edit_launch_templates.",
		"%s has a warm pool, which AWS does not support with a launch template that reads resolve:ssm:%s", name, ref.Key)
}
