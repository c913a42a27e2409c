package binding

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

// SeveralAtOnce is the code of a stack that would take several nodes which must go one at a time. No policy can accept it.
const SeveralAtOnce = "several-at-once"

// StackPace is that of the stack's own refresh: by its preferences, then by the group's maintenance policy.
func StackPace(m fleet.Member) policy.Pace {
	m.Maintenance = cmp.Or(m.StackRefresh, m.Maintenance)
	return policy.Refresh{MinHealthy: 100}.Pace(m.Group)
}

// TakesSeveral finds that the stack, once its update has begun, may take more than one node of those that must go one at a time.
// all are the workload's groups, and held says whether the gate keeps this one's launches out of service until they have passed.
func TakesSeveral(m fleet.Member, all []fleet.Member, rules policy.Refresh, held bool) *fleet.Problem {
	stated := rules.Strategy == policy.TerminateFirst
	inTurn := func(m fleet.Member) bool {
		return m.Capacity.Desired > 0 && m.RolledBy != fleet.ByAmiroll && m.RolledBy != "" &&
			(stated || (m.RolledBy == fleet.ByStackRefresh && StackPace(m).EndedFirst > 0))
	}
	if !inTurn(m) {
		return nil
	}
	var how string
	switch beside := slices.IndexFunc(all, func(other fleet.Member) bool { return nameOf(other) != nameOf(m) && inTurn(other) }); {
	case beside >= 0:
		how = "CloudFormation may update it side by side with " + nameOf(all[beside])
	case !stated || m.Capacity.Desired == 1:
		return nil
	case StackBatch(m) > 1:
		how = fmt.Sprintf("its stack replaces %d instances at once", StackBatch(m))
	case !held && !m.AwaitsSignals:
		how = "its stack waits neither for the gate nor for a signal before it takes the next instance"
	default:
		return nil
	}
	return problem(SeveralAtOnce, "Remove the group's UpdatePolicy, so that amiroll replaces its instances.", "%s must go one node at a time, but %s", nameOf(m), how)
}

// StackBatch is how many of the group's instances its stack may replace together.
func StackBatch(m fleet.Member) int {
	switch size := m.Capacity.Desired; m.RolledBy {
	case fleet.ByRollingUpdate:
		return min(m.Batch, size)
	case fleet.ByStackRefresh:
		pace := StackPace(m)
		return max(pace.EndedFirst, min(size*(pace.Max-pace.Min)/100, size))
	default:
		return size
	}
}

// StackLaunchesFirst reports whether the group's stack has each new instance running before it ends an old one.
func StackLaunchesFirst(m fleet.Member) bool {
	return m.RolledBy == fleet.ByReplacingUpdate || (m.RolledBy == fleet.ByStackRefresh && StackPace(m).EndedFirst == 0)
}

// StackEndsAllFirst reports whether the group's stack may end every instance before it has a new one in service.
func StackEndsAllFirst(m fleet.Member) bool {
	if m.RolledBy == fleet.ByRollingUpdate {
		return m.KeptInService == 0 && m.Batch >= m.Capacity.Desired
	}
	return m.RolledBy == fleet.ByStackRefresh && StackPace(m).EndedFirst >= m.Capacity.Desired
}
