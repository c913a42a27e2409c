package inventory

import (
	"fmt"
	"maps"
	"slices"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

// reportIdleExceptions reports each exception and override that names nothing. The workload that it
// was meant for would be rolled like any other.
func (s *survey) reportIdleExceptions(rules policy.Policy, stacks map[string]*stack, groups map[string]*fleet.Group) {
	for _, name := range rules.Select.Except {
		if stacks[name] == nil && groups[name] == nil {
			s.Problems = append(s.Problems, fleet.Problem{
				Code:   "no-such-exception",
				Reason: fmt.Sprintf("policy %s leaves out %s, but no stack or group in this account and region has that name", rules.Name, name),
				Remedy: "Correct the name, or take it out of `select.except`.",
			})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(rules.Overrides)) {
		selected := func(w fleet.Workload) bool {
			joined := w.Stack == nil && slices.ContainsFunc(w.Members, func(m fleet.Member) bool { return m.Name == name })
			return (w.Name == name || joined) && slices.Contains(w.Policies, rules.Name)
		}
		if !s.Complete || slices.ContainsFunc(s.Workloads, selected) {
			continue
		}
		remedy := "Correct the name, or take it out of `overrides`."
		for _, w := range s.Workloads {
			if w.Name != name && (slices.ContainsFunc(w.Members, func(m fleet.Member) bool { return m.Name == name }) ||
				slices.ContainsFunc(w.Nested, func(nested fleet.Stack) bool { return nested.Name == name })) {
				remedy = fmt.Sprintf("It is a part of the workload %s: put the override under that name.", w.Name)
			}
		}
		s.Problems = append(s.Problems, fleet.Problem{
			Code: "no-such-workload", Reason: fmt.Sprintf("policy %s has an override for %s, which is not among its workloads", rules.Name, name), Remedy: remedy,
		})
	}
}
