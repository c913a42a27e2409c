package policy

import (
	"slices"
	"strings"
)

// Risks that block a workload until its policy accepts them.
const (
	CannotOverlap    = "cannot-overlap"
	DeclaredCapacity = "declared-capacity"
	Downtime         = "downtime"
	UndrainedNodes   = "undrained-nodes"
)

const workloadPlaceholder = "{workload}"

// MatchesStack reports whether a stack is listed or has all of the tags.
func (s Select) MatchesStack(name string, tags map[string]string) bool {
	return slices.Contains(s.Stacks, name) || s.matchesTags(tags)
}

// MatchesGroup reports whether a group is listed or has all of the tags.
func (s Select) MatchesGroup(name string, tags map[string]string) bool {
	return slices.Contains(s.Groups, name) || s.matchesTags(tags)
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
