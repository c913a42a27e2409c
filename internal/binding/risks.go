package binding

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

// Risks lists what a rollout would put at stake for a member. Each Code is a name that a policy may accept.
// drains says whether the group has a termination hook.
func Risks(m fleet.Member, drains bool) []fleet.Problem {
	return append(UpdateRisks(m), DrainRisks(m, drains)...)
}

// UpdateRisks are those of updating the member's stack.
func UpdateRisks(m fleet.Member) []fleet.Problem {
	if !updatedByStack(m) {
		return nil
	}
	return with(with(nil, capacityRisk(m)), downtimeRisk(m))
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

func capacityRisk(m fleet.Member) *fleet.Problem {
	declared, live := m.Declared, m.Capacity
	var resets []string
	compare := func(property string, declared *int, live int) {
		if declared != nil && *declared != live {
			resets = append(resets, fmt.Sprintf("%s from %d to %d", property, live, *declared))
		}
	}
	compare("MinSize", declared.Min, live.Min)
	compare("MaxSize", declared.Max, live.Max)
	bounds := len(resets)
	compare("DesiredCapacity", declared.Desired, live.Desired)
	switch {
	case len(resets) > 0:
		edit := "Make the template's sizes match the group's"
		if bounds == 0 {
			edit = "Remove DesiredCapacity from the template"
		}
		return risk(policy.DeclaredCapacity, edit, "a stack update would reset the capacity of %s: %s", nameOf(m), strings.Join(resets, ", "))
	case declared.Unreadable != "":
		return risk(policy.DeclaredCapacity, "State it as a number or a plain parameter",
			"a stack update may reset the capacity of %s, as the template's %s cannot be compared with it", nameOf(m), declared.Unreadable)
	case m.RolledBy == fleet.ByReplacingUpdate && declared.Desired == nil && live.Min < live.Desired:
		return risk(policy.DeclaredCapacity, "Remove AutoScalingReplacingUpdate, so that amiroll refreshes the group at its live size",
			"a stack update would rebuild %s at its MinSize of %d, and its capacity is %d now", nameOf(m), live.Min, live.Desired)
	}
	return nil
}

// downtimeRisk holds where one batch, which a rolling update terminates before it launches, is the whole group.
func downtimeRisk(m fleet.Member) *fleet.Problem {
	size := m.Capacity.Desired
	if m.Declared.Desired != nil {
		size = min(size, *m.Declared.Desired)
	}
	if m.RolledBy != fleet.ByRollingUpdate || m.KeptInService > 0 || m.Capacity.Desired == 0 || max(m.Batch, 1) < size {
		return nil
	}
	return risk(policy.Downtime, "Set MinInstancesInService to 1 or more (below MaxSize), or remove AutoScalingRollingUpdate so that amiroll launches first",
		"the rolling update of %s would leave nothing in service: MinInstancesInService is 0, and a batch of %d takes the whole group", nameOf(m), max(m.Batch, 1))
}
