// Package directive holds what a request leaves for the roller and the gate to obey: selectors, orders and overrides.
package directive

import (
	"slices"

	"github.com/amiroll/amiroll/internal/fleet"
)

// Selector picks workloads. Stacks and Groups add to each other; Policies and Aliases narrow
// the choice, so that naming two kinds never reaches further than naming one.
type Selector struct {
	Stacks   []string `json:"stacks,omitempty"`
	Groups   []string `json:"groups,omitempty"`
	Policies []string `json:"policies,omitempty"`
	Aliases  []string `json:"aliases,omitempty"`
	All      bool     `json:"all,omitempty"`
}

// Subject is what a selector can know of a workload.
type Subject struct {
	// Stack is the root stack's name; empty for a lone group.
	Stack   string   `json:"stack,omitempty"`
	Groups  []string `json:"groups,omitempty"`
	Policy  string   `json:"policy"`
	Aliases []string `json:"aliases,omitempty"`
}

// Empty reports whether the selector names nothing. It then matches nothing.
func (s Selector) Empty() bool {
	return !s.All && len(s.Stacks)+len(s.Groups)+len(s.Policies)+len(s.Aliases) == 0
}

// Matches reports whether the selector picks the subject.
func (s Selector) Matches(subject Subject) bool {
	named := len(s.Stacks)+len(s.Groups) == 0 ||
		slices.Contains(s.Stacks, subject.Stack) || overlap(s.Groups, subject.Groups)
	return !s.Empty() && named &&
		(len(s.Policies) == 0 || slices.Contains(s.Policies, subject.Policy)) &&
		(len(s.Aliases) == 0 || slices.ContainsFunc(subject.Aliases, func(alias string) bool { return NamesAlias(s.Aliases, alias) }))
}

// NamesAlias reports whether any of a person's words for aliases means this one: its whole name, or an image pattern's Name.
func NamesAlias(words []string, alias string) bool {
	pattern, isPattern := fleet.ParseImagePattern(alias)
	return slices.Contains(words, alias) || (isPattern && slices.Contains(words, pattern.Name))
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(name string) bool { return slices.Contains(b, name) })
}
