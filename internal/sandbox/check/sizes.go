package check

import (
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/stacks"
)

// sizes holds the part of promise 2 that is about live capacity.
type sizes struct {
	*replay
	report reporter
	// chosen is the size that each group's owner last gave it, and when, by its label.
	chosen map[string]dated[fleet.Capacity]
	// overridden is set where an update by amiroll has resized it since.
	overridden map[string]bool
	resetTo    map[string]fleet.Capacity
	// updated is when amiroll last began to update each stack.
	updated map[string]time.Time
	// replaced holds the numbers that each stack's latest update has replaced in its parameters.
	replaced map[string][]string
	// reset are the groups that an update resized, until they are restored.
	reset []*group
}

func newSizes(r *replay, report reporter) *sizes {
	s := &sizes{
		replay: r, report: report, resetTo: map[string]fleet.Capacity{}, replaced: map[string][]string{},
		chosen: map[string]dated[fleet.Capacity]{}, overridden: map[string]bool{}, updated: map[string]time.Time{},
	}
	for _, g := range r.groups {
		s.chosen[g.Label()] = dated[fleet.Capacity]{value: g.capacity}
	}
	return s
}

func (s *sizes) take(fact any) {
	switch fact := fact.(type) {
	case stacks.UpdateStarted:
		s.demand()
		s.updated[fact.Stack], s.replaced[fact.Stack] = s.now, numbersReplaced(fact.Before, fact.Asked)
	case compute.GroupCreated:
		s.resized(s.groups[fact.Group], fact.By, true)
	case compute.GroupDeleted:
		// A replacement that is rolled back takes its size with it.
		for _, old := range s.groups[fact.Group].workload.groups {
			if old.Path == fact.Path && old.created.Before(s.groups[fact.Group].created) {
				s.chosen[old.Label()] = dated[fleet.Capacity]{s.now, old.capacity}
			}
		}
	case compute.CapacityChanged:
		s.resized(s.groups[fact.Group], fact.By, fact.Update != "")
	}
}

func (s *sizes) resized(g *group, by string, byUpdate bool) {
	s.reset = slices.DeleteFunc(s.reset, func(other *group) bool { return other == g })
	chosen, ro := s.chosen[g.Label()], g.workload.rollout
	if !ours(by) || byUpdate {
		s.overridden[g.Label()] = ours(by)
	}
	if ours(by) && byUpdate {
		s.resetTo[g.Label()] = g.capacity
	}
	switch {
	case !ours(by):
		s.chosen[g.Label()] = dated[fleet.Capacity]{s.now, g.capacity}
	case g.capacity == chosen.value || ro == nil:
	case slices.ContainsFunc(s.rulesOf(g, ro.began.Add(-Grace)), func(p *policy.Policy) bool { return p.Accepts(policy.DeclaredCapacity) }):
		s.chosen[g.Label()] = dated[fleet.Capacity]{s.now, g.capacity}
	case !byUpdate && chosen.value == s.resetTo[g.Label()] && s.cleared().After(s.updated[g.Stack]):
		// While amiroll could not look, the owner chose the very size of the reset, which it cannot tell from the reset itself.
		s.chosen[g.Label()] = dated[fleet.Capacity]{s.now, g.capacity}
	case !byUpdate && s.now.Sub(chosen.at) > Grace && (!s.overridden[g.Label()] || chosen.at.Before(s.updated[g.Stack].Add(-Grace))):
		s.report("%s: amiroll sets the capacity to %+v, though its owner chose %+v", g.Label(), g.capacity, chosen.value)
	case chosen.at.After(s.updated[g.Stack].Add(-Grace)):
		// It was scaled just as the update began or while it ran, so amiroll may never have seen that size.
		s.chosen[g.Label()] = dated[fleet.Capacity]{s.now, g.capacity}
	case ro.undoing || ro.returning || byUpdate && s.takesBackKept(g):
		s.reset = append(s.reset, g)
	default:
		s.report("%s: amiroll's stack update resets the capacity from %+v to %+v", g.Label(), chosen.value, g.capacity)
	}
}

// demand reports each reset that amiroll has had time to restore.
func (s *sizes) demand() {
	for _, g := range s.reset {
		if !g.deleted && s.calmFor(Notice, g.workload.stirred) {
			s.report("%s: a rollback reset the capacity from %+v to %+v, and it is not restored", g.Label(), s.chosen[g.Label()].value, g.capacity)
		}
	}
}
