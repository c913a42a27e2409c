package rollout

import (
	"slices"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

// TerminatesFirst reports whether the group is one that must go one at a time: amiroll ends its instances before their
// replacements are ready, or its stack does and the group cannot spare them.
func (d *Draft) TerminatesFirst(member fleet.Member) bool {
	switch member.RolledBy {
	case fleet.ByAmiroll:
		return d.Policy.Refresh.TerminatesFirst(member.Group)
	case fleet.ByRollingUpdate:
		return d.Policy.Refresh.Strategy == policy.TerminateFirst || (member.Capacity.Desired == 1 && member.KeptInService == 0)
	}
	return false
}

// AnyTerminatesFirst reports whether one of the workload's groups does.
func (d *Draft) AnyTerminatesFirst() bool {
	return slices.ContainsFunc(d.Workload.Members, d.TerminatesFirst)
}
