package inventory

import (
	"slices"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

// unit is a workload before its templates are read: a root stack and the groups that move with it, or a lone group.
type unit struct {
	name string
	root *stack
	// groups are those that it feeds, selected or not, less those being deleted.
	groups []*fleet.Group
	// foreign, conflicts and templates are as in fleet.Locator.
	foreign   []string
	conflicts []fleet.Problem
	templates map[string]fleet.TemplateUsers

	// choose sets the rest. The policies are as they hold for this workload.
	policies            []*policy.Policy
	members, bystanders []*fleet.Group
}

func (p *pass) selectsStack(root *stack) bool {
	return root != nil && slices.ContainsFunc(p.policies, func(rules policy.Policy) bool { return rules.Select.MatchesStack(root.Name, root.Tags) })
}

func (p *pass) selectsGroup(group *fleet.Group) bool {
	return slices.ContainsFunc(p.policies, func(rules policy.Policy) bool { return rules.Select.MatchesGroup(group.Name, group.Tags) })
}

// choose finds the policies that select any of a unit, and sorts its groups into selected and not.
func (p *pass) choose(u *unit) {
	var root *fleet.Stack
	if u.root != nil {
		root = &u.root.Stack
	}
	for i := range p.policies {
		rules := &p.policies[i]
		if (root != nil && len(u.groups) == 0 && rules.Select.MatchesStack(root.Name, root.Tags)) ||
			slices.ContainsFunc(u.groups, func(group *fleet.Group) bool { return rules.Select.Selects(root, group.Name, group.Tags) }) {
			u.policies = append(u.policies, new(rules.For(u.name)))
		}
	}
	for _, group := range u.groups {
		if slices.ContainsFunc(u.policies, func(rules *policy.Policy) bool { return rules.Select.Selects(root, group.Name, group.Tags) }) {
			u.members = append(u.members, group)
		} else {
			u.bystanders = append(u.bystanders, group)
		}
	}
}

// outline is as much of the workload as is known without reading its templates.
func (p *pass) outline(u *unit) fleet.Workload {
	w := fleet.Workload{Name: u.name, Locator: fleet.Locator{Foreign: u.foreign, Conflicts: u.conflicts, Templates: u.templates}}
	for _, rules := range u.policies {
		w.Policies = append(w.Policies, rules.Name)
	}
	for _, group := range u.bystanders {
		w.Bystanders = append(w.Bystanders, group.Name)
	}
	for _, group := range u.groups {
		if u.root == nil || p.holderOf(group) != u.root {
			w.Locator.Groups = append(w.Locator.Groups, group.Name)
		}
	}
	if u.root == nil {
		return w
	}
	w.Stack = &u.root.Stack
	for _, s := range u.root.family {
		w.Locator.Stacks = append(w.Locator.Stacks, s.ID)
		if s != u.root {
			w.Nested = append(w.Nested, s.Stack)
		}
	}
	return w
}
