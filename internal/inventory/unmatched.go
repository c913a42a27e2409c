package inventory

import (
	"fmt"
	"slices"

	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

// unreadable reports a doubt that a failed call has left.
func unreadable(doubt string, err error) fleet.Problem {
	problem := cloud.FaultOf(err).Problem()
	problem.Reason = doubt + ", but " + problem.Reason
	return problem
}

// reportUnmatched reports each part of a `select` that brings in no group.
func (s *survey) reportUnmatched() {
	stacks := make(map[string]*stack, len(s.stacks))
	for _, listed := range s.stacks {
		stacks[listed.Name] = listed
	}
	groups := make(map[string]*fleet.Group, len(s.groups))
	for _, group := range s.groups {
		groups[group.Name] = group
	}
	for _, rules := range s.policies {
		report := func(code, reason, remedy string) {
			s.Problems = append(s.Problems, fleet.Problem{Code: code, Reason: "policy " + rules.Name + " selects " + reason, Remedy: remedy})
		}
		for _, name := range rules.Select.Stacks {
			switch named := stacks[name]; {
			case named == nil && groups[name] != nil:
				report("no-such-stack", "stack "+name+", but that is the name of a group", "Move it to `select.groups`.")
			case named == nil:
				report("no-such-stack", "stack "+name+", which does not exist in this account and region", "Correct the name, or take it out of `select.stacks`.")
			case named.RootID != "" && s.rootOf(named.ID) != nil:
				report("nested-stack", "stack "+name+", which is nested and can be updated only through its root", "Put "+s.rootOf(named.ID).Name+" in `select.stacks` instead.")
			}
		}
		for _, name := range rules.Select.Groups {
			switch {
			case groups[name] != nil:
			case stacks[name] != nil:
				report("no-such-group", "group "+name+", but that is the name of a stack", "Move it to `select.stacks`.")
			default:
				report("no-such-group", "group "+name+", which does not exist in this account and region", "Correct the name, or take it out of `select.groups`.")
			}
		}
		if len(rules.Select.Tags) > 0 && !s.anyTagged(rules.Select.Tags) {
			report("no-such-tags", "by tags that no group, and no stack that feeds one, has all of", "Correct `select.tags`: keys and values are case-sensitive.")
		}
		s.reportIdleExceptions(rules, stacks, groups)
		for _, root := range s.roots {
			if reason, remedy, idle := s.feedsNothing(root, rules.Select, groups); idle {
				report("no-groups", "stack "+root.Name+", "+reason, remedy)
			}
		}
	}
}

func (s *survey) anyTagged(tags map[string]string) bool {
	byTags := policy.Select{Tags: tags}
	return slices.ContainsFunc(s.groups, func(group *fleet.Group) bool { return byTags.MatchesGroup(group.Name, group.Tags) }) ||
		slices.ContainsFunc(s.roots, func(root *stack) bool {
			return byTags.MatchesStack(root.Name, root.Tags) && (root.err != nil || len(s.units[root].groups) > 0)
		})
}

// feedsNothing reports whether a selected stack leaves out something that its owner expects to be rolled.
// Tags also match networks, databases and the like: those launch nothing, so nothing is missed.
func (s *survey) feedsNothing(root *stack, selection policy.Select, groups map[string]*fleet.Group) (reason, remedy string, idle bool) {
	u := s.units[root]
	if u == nil || root.err != nil || !selection.MatchesStack(root.Name, root.Tags) {
		return "", "", false
	}
	for _, name := range u.foreign {
		feeders, _ := s.feedersOf(groups[name])
		if !s.selectsGroup(groups[name]) && !s.selectsStack(feeders[0]) {
			return fmt.Sprintf("whose group %s launches from a template of stack %s, and so moves with that stack", name, feeders[0].Name),
				fmt.Sprintf("Put %s in `select.stacks`.", feeders[0].Name), true
		}
	}
	if len(u.groups)+len(u.foreign) > 0 || root.Status == "CREATE_IN_PROGRESS" {
		return "", "", false
	}
	if slices.Contains(selection.Stacks, root.Name) || slices.ContainsFunc(root.family, launchesAnything) {
		return "which feeds no Auto Scaling group", "amiroll replaces only the instances of groups: add a group, or take the stack out of the policy.", true
	}
	return "", "", false
}

func launchesAnything(s *stack) bool {
	return slices.ContainsFunc(s.facts.Resources, func(declared resource) bool { return declared.Kind != stackKind })
}
