package check

import (
	"maps"
	"slices"
	"strconv"

	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/sandbox/stacks"
)

// keeps reports whether keep_capacity lets amiroll's latest update of the stack pass sizes.
func (s *sizes) keeps(stack string) bool {
	w := s.workloads[stack]
	return w != nil && slices.ContainsFunc(s.rulesFor(w, s.rulesSeen(s.updated[stack])), func(p *policy.Policy) bool { return p.KeepCapacity })
}

// withoutKept takes back each change from one number to another. Whatever else such a parameter feeds shows in
// the resources, and whether the number was the live size in the group's capacity.
func (s *sizes) withoutKept(stack string, before, after stacks.State) stacks.State {
	if !s.keeps(stack) {
		return after
	}
	after.Parameters = maps.Clone(after.Parameters)
	for name, is := range after.Parameters {
		if isNumber(is) && isNumber(before.Parameters[name]) {
			after.Parameters[name] = before.Parameters[name]
		}
	}
	return after
}

func isNumber(text string) bool {
	_, err := strconv.Atoi(text)
	return err == nil
}

// withoutKeptProperties leaves out the groups' sizes, which are judged by what becomes of their capacity.
func (s *sizes) withoutKeptProperties(stack string, resources []stacks.ResourceChanged) []stacks.ResourceChanged {
	if !s.keeps(stack) {
		return resources
	}
	resources = slices.Clone(resources)
	for i, resource := range resources {
		resources[i].Differences = slices.DeleteFunc(slices.Clone(resource.Differences), func(d stacks.Difference) bool {
			return resource.Type == groupType && slices.Contains([]string{"MinSize", "MaxSize", "DesiredCapacity"}, d.Property)
		})
	}
	return resources
}

func numbersReplaced(before, after stacks.State) []string {
	var replaced []string
	for name, was := range before.Parameters {
		if isNumber(was) && was != after.Parameters[name] {
			replaced = append(replaced, was)
		}
	}
	return replaced
}

// takesBackKept reports whether a group has the size that amiroll's update replaced: CloudFormation is rolling that back.
func (s *sizes) takesBackKept(g *group) bool {
	return s.keeps(g.Stack) && slices.Contains(s.replaced[g.Stack], strconv.Itoa(g.capacity.Desired))
}
