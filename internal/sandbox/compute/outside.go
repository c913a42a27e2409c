package compute

import (
	"slices"

	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// This file holds what people and scaling policies do to a group.

var byOutsider = Cause{Why: ByHand, By: sim.Outsider}

// SetDesired scales a group within its bounds.
func (c *Cloud) SetDesired(g *Group, desired int) error {
	return g.Update(byOutsider, func(spec *GroupSpec) { spec.Capacity.Desired = desired })
}

// SetProtected sets an instance's protection from scale-in.
func (c *Cloud) SetProtected(i *Instance, protected bool) {
	i.Protected = protected
	if i.group != nil {
		i.group.wake()
	}
}

// SetStandby sets an instance in service aside, or brings one back. The desired capacity follows where
// the group's bounds allow; where they do not, the group launches or terminates another.
func (c *Cloud) SetStandby(i *Instance, standby bool) {
	g, step := i.group, 0
	switch {
	case standby && i.Lifecycle == InService:
		step = -1
		i.move(Standby)
		i.drain(func() {})
	case !standby && i.Lifecycle == Standby:
		step = 1
		i.move(InService)
	default:
		return
	}
	c.world.Note(InstanceStandby{i.subject(), standby, g.InService()})
	_ = c.SetDesired(g, g.Capacity.Desired+step) // refused only at a bound
}

// Suspend stops scaling processes, such as "Launch", "Terminate" or "InstanceRefresh".
func (c *Cloud) Suspend(g *Group, processes ...string) {
	all := slices.Concat(g.Suspended, processes)
	slices.Sort(all)
	g.setSuspended(slices.Compact(all))
}

// Resume lets suspended processes run again.
func (c *Cloud) Resume(g *Group, processes ...string) {
	g.setSuspended(slices.DeleteFunc(slices.Clone(g.Suspended), func(p string) bool { return slices.Contains(processes, p) }))
}

func (g *Group) setSuspended(processes []string) {
	g.past.Keep(g.cloud.world, g.GroupSpec)
	g.Suspended = processes
	g.wake()
}
