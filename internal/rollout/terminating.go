package rollout

import (
	"time"

	"github.com/amiroll/amiroll/internal/binding"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

// Vacancy is the last time that the rollout ended instances ahead of their replacements. It has one at a time, over all its groups.
type Vacancy struct {
	Group string `json:"group,omitempty"`
	// Instances are those that amiroll has terminated itself, or is about to. There are none where a refresh does it.
	Instances []string  `json:"instances,omitempty"`
	Asked     time.Time `json:"asked,omitzero"`
	// First is when the first was asked for, in the direction that Back gives.
	First time.Time `json:"first,omitzero"`
	Back  bool      `json:"back,omitempty"`
	// Filled is when their replacements were seen in service, and Rest how long those must then stay before the next go.
	Filled time.Time     `json:"filled,omitzero"`
	Rest   time.Duration `json:"rest,omitempty"`
	// Short is since when a group has had no instance to spare.
	Short time.Time `json:"short,omitzero"`
}

// TerminatesFirst reports whether the group is one that must go one at a time: amiroll ends its instances before their
// replacements are ready, or its stack does and the group cannot spare them.
func (d *Draft) TerminatesFirst(member fleet.Member) bool {
	switch member.RolledBy {
	case fleet.ByAmiroll:
		return d.Policy.Refresh.TerminatesFirst(member.Group)
	case fleet.ByRollingUpdate:
		return d.Policy.Refresh.Strategy == policy.TerminateFirst || (member.Capacity.Desired == 1 && member.KeptInService == 0)
	case fleet.ByStackRefresh:
		return d.Policy.Refresh.Strategy == policy.TerminateFirst || binding.StackPace(member).EndedFirst > 0
	}
	return false
}

// MayTerminateFirst also counts what amiroll does where it replaces the instances of a stack that rolls itself, as in a forced refresh.
func (d *Draft) MayTerminateFirst(member fleet.Member) bool {
	return d.TerminatesFirst(member) || d.Policy.Refresh.TerminatesFirst(member.Group)
}

// OneByOne reports whether amiroll terminates the group's instances itself, and starts no refresh.
func (d *Draft) OneByOne(member fleet.Member) bool {
	return d.Policy.Refresh.Strategy == policy.TerminateFirst && member.RolledBy == fleet.ByAmiroll && !member.HasWarmPool
}

// Spare is how much more of the group's capacity may be out of service.
func (d *Draft) Spare(member fleet.Member) int {
	missing := member.Capacity.Desired
	for _, instance := range member.Instances {
		if instance.InService() && !instance.Unhealthy && instance.Image != "" {
			missing -= instance.Units()
		}
	}
	pace := d.Policy.Refresh.Pace(member.Group)
	if member.RolledBy == fleet.ByStackRefresh && pace.EndedFirst == 0 {
		pace = binding.StackPace(member)
	}
	return max(pace.EndedFirst, 1) - max(missing, 0)
}

// Ungated reports whether nothing says when a boot has ended.
func (d *Draft) Ungated() bool { return d.Policy.Gate.Mode == policy.GateOff || d.Bypassed() }

// TakesSeveral finds that the stack may take more than one node at a time, of the group or of it and another.
func (d *Draft) TakesSeveral(member fleet.Member) *fleet.Problem {
	held := !d.Ungated() && !d.Record.Groups[member.Name].Settings(d.Policy).Watched()
	return binding.TakesSeveral(member, d.Workload.Members, d.Policy.Refresh, held)
}

// ShortGroup names a group that terminates first and can spare no instance; empty if there is none.
func (d *Draft) ShortGroup() string {
	for _, member := range d.Workload.Members {
		if d.MayTerminateFirst(member) && d.Spare(member) <= 0 {
			return member.Name
		}
	}
	return ""
}
