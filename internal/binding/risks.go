package binding

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

// Risks lists all that would keep a member's next rollout from starting under a policy, whatever the policy accepts.
// The roller, status and inspect all go by it. drains says whether the group has a termination hook.
func Risks(m fleet.Member, rules policy.Policy, drains bool) []fleet.Problem {
	return slices.Concat(UpdateRisks(m, rules), OverlapRisks(m, rules.Refresh), DrainRisks(m, drains), with(with(nil, KeptInstances(m, rules.Refresh)), Suspended(m)))
}

// UpdateRisks are those of updating the member's stack. What is sure to fail comes first, and cannot be accepted.
func UpdateRisks(m fleet.Member, rules policy.Policy) []fleet.Problem {
	if !updatedByStack(m) {
		return with(nil, AttributeRisk(m))
	}
	if rules.KeepCapacity {
		m, _ = keepSizes(m)
	}
	return with(with(with(updateFailures(m), capacityRisk(m, rules)), downtimeRisk(m)), AttributeRisk(m))
}

func risk(name, edit, reason string, args ...any) *fleet.Problem {
	return problem(name, edit+", or add "+name+" to the policy's `accept`.", reason, args...)
}

func nameOf(m fleet.Member) string { return cmp.Or(m.Path, m.Name) }

func updatedByStack(m fleet.Member) bool {
	for _, ref := range m.ImageRefs {
		if ref.Binding != fleet.LaunchTime {
			return m.Path != ""
		}
	}
	return false
}

// resets are the properties whose declared size is not the live one.
func resets(m fleet.Member) []string {
	return slices.DeleteFunc(slices.Clone(fleet.SizeProperties), func(property string) bool {
		declared := *m.Declared.Of(property)
		return declared == nil || *declared == m.Capacity.Of(property)
	})
}

func rebuiltSmaller(m fleet.Member) bool {
	return m.RolledBy == fleet.ByReplacingUpdate && m.Declared.Desired == nil && m.Capacity.Min < m.Capacity.Desired
}

func capacityRisk(m fleet.Member, rules policy.Policy) *fleet.Problem {
	live, properties := m.Capacity, resets(m)
	switch {
	case len(properties) > 0:
		var changes []string
		for _, property := range properties {
			changes = append(changes, fmt.Sprintf("%s from %d to %d", property, live.Of(property), **m.Declared.Of(property)))
		}
		return risk(policy.DeclaredCapacity, capacityRemedy(m, rules, properties), "a stack update would reset the capacity of %s: %s", nameOf(m), strings.Join(changes, ", "))
	case m.Declared.Unreadable != "":
		return risk(policy.DeclaredCapacity, "State it as a number or a plain parameter",
			"a stack update may reset the capacity of %s, as the template's %s cannot be compared with it", nameOf(m), m.Declared.Unreadable)
	case rebuiltSmaller(m):
		return risk(policy.DeclaredCapacity, capacityRemedy(m, rules, nil),
			"a stack update would rebuild %s at its MinSize of %d, and its capacity is %d now", nameOf(m), live.Min, live.Desired)
	}
	return nil
}

// downtimeRisk holds where one batch, which a rolling update terminates before it launches, leaves under half of the group.
func downtimeRisk(m fleet.Member) *fleet.Problem {
	size, batch := m.Capacity.Desired, max(m.Batch, 1)
	if m.Declared.Desired != nil {
		size = min(size, *m.Declared.Desired)
	}
	left := max(size-batch, min(m.KeptInService, size))
	const otherwise = ", or remove AutoScalingRollingUpdate so that amiroll launches first"
	switch {
	case m.RolledBy != fleet.ByRollingUpdate || 2*left >= size:
		return nil
	case m.Provider.Drains && left > 0:
		// ECS keeps each host of the batch until its tasks have moved.
		return nil
	case size == 1:
		return risk(policy.Downtime, "Set MinInstancesInService to 1 (below MaxSize)"+otherwise,
			"the rolling update of %s would leave nothing in service: it is a group of one, and MinInstancesInService is 0", nameOf(m))
	}
	return risk(policy.Downtime, fmt.Sprintf("Lower MaxBatchSize to %d or less, raise MinInstancesInService to %d", size/2, (size+1)/2)+otherwise,
		"the rolling update of %s would leave %d of its %d instances in service: MaxBatchSize is %d, and MinInstancesInService %d", nameOf(m), left, size, batch, m.KeptInService)
}
