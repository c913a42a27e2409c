package policy

import (
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/fleet"
)

// Risks that block a workload until its policy accepts them.
const (
	CannotOverlap       = "cannot-overlap"
	DeclaredCapacity    = "declared-capacity"
	Downtime            = "downtime"
	OutrunsHealth       = "stack-outruns-health"
	UndrainedNodes      = "undrained-nodes"
	UnreadableAttribute = "unreadable-attribute"
)

// Risks lists them.
var Risks = []string{CannotOverlap, DeclaredCapacity, Downtime, OutrunsHealth, UndrainedNodes, UnreadableAttribute}

const workloadPlaceholder = "{workload}"

// Selects reports whether a group is selected, by itself or with its root stack, which is nil if it has none.
func (s Select) Selects(root *fleet.Stack, group string, tags map[string]string) bool {
	if root == nil {
		return s.MatchesGroup(group, tags)
	}
	return !slices.Contains(s.Except, root.Name) && !s.exceptsGroup(group, tags) && (s.MatchesStack(root.Name, root.Tags) || s.MatchesGroup(group, tags))
}

// exceptsGroup also knows the stack that the group is in, which may be a nested one.
func (s Select) exceptsGroup(name string, tags map[string]string) bool {
	return slices.Contains(s.Except, name) || slices.Contains(s.Except, tags[fleet.StackNameTag])
}

// MatchesStack reports whether a stack is listed or has all of the tags, and is not left out.
func (s Select) MatchesStack(name string, tags map[string]string) bool {
	return (slices.Contains(s.Stacks, name) || s.matchesTags(tags)) && !slices.Contains(s.Except, name)
}

// MatchesGroup reports whether a group is listed or has all of the tags, and is not left out.
func (s Select) MatchesGroup(name string, tags map[string]string) bool {
	return (slices.Contains(s.Groups, name) || s.matchesTags(tags)) && !s.exceptsGroup(name, tags)
}

func (s Select) matchesTags(tags map[string]string) bool {
	for key, want := range s.Tags {
		if got, ok := tags[key]; !ok || got != want {
			return false
		}
	}
	return len(s.Tags) > 0
}

// Accepts reports whether the policy waives a risk.
func (p Policy) Accepts(risk string) bool { return slices.Contains(p.Accept, risk) }

// AlarmNames are the alarms that watch a workload, each once.
func (p Policy) AlarmNames(workload string) []string {
	var names []string
	for _, pattern := range p.Alarms {
		if name := strings.ReplaceAll(pattern, workloadPlaceholder, workload); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
