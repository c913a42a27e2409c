package inventory

import (
	"context"
	"fmt"
	"slices"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

// Look reads one workload afresh, from where a survey found it. If it has gone, or nothing
// selects it any more, it has no Members and no Policies. A failed read of a stack's resources,
// a template or a warm pool is left in Unread, as in a survey; any other is the error.
func (r *Reader) Look(ctx context.Context, set policy.Set, name string, at fleet.Locator) (fleet.Workload, error) {
	p := r.newPass(set)
	u := &unit{name: name, foreign: at.Foreign, conflicts: at.Conflicts, templates: at.Templates}
	unselected := fleet.Workload{Name: name, Locator: at}
	if len(at.Stacks) > 0 {
		var err error
		if u.root, err = p.readStack(ctx, at.Stacks[0]); u.root == nil {
			return unselected, err
		}
		p.index(ctx, u.root)
		unselected.Stack = &u.root.Stack
	}
	if err := p.findGroups(ctx, u.root, at); err != nil {
		return unselected, fmt.Errorf("reading the groups of %s: %w", name, err)
	}
	for _, group := range p.groups {
		if !group.Deleting && !slices.Contains(at.Foreign, group.Name) && p.stillBelongs(group, u.root) {
			u.groups = append(u.groups, group)
		}
	}
	p.choose(u)
	if u.root != nil && u.root.err != nil {
		// With part of the family unread, that nothing is selected would be a guess.
		unselected.Policies, unselected.Unread = p.outline(u).Policies, u.root.err
		return unselected, nil //nolint:nilerr // The error is the workload's own, as in a survey.
	}
	if len(u.members) == 0 {
		return unselected, nil
	}
	p.readPools(ctx, u.members)
	if err := p.readLaunches(ctx, u.members); err != nil {
		return unselected, err
	}
	return p.build(ctx, u), nil
}

// findGroups reads the groups in the stacks by tag, which finds a replacement too, and the others by name.
func (p *pass) findGroups(ctx context.Context, root *stack, at fleet.Locator) error {
	var stackIDs, declared []string
	for used, owner := range p.owners {
		if used.Kind == groupKind {
			stackIDs, declared = append(stackIDs, owner.stack.ID), append(declared, used.ID)
		}
	}
	if root != nil && root.err != nil {
		stackIDs = append(stackIDs, at.Stacks...)
	}
	groups, err := p.cloud.GroupsTagged(ctx, fleet.StackIDTag, stackIDs)
	if err != nil {
		return err
	}
	// A group that was imported into a stack may lack its tags.
	names := slices.DeleteFunc(append(declared, at.Groups...), func(name string) bool {
		return slices.ContainsFunc(groups, func(group fleet.Group) bool { return group.Name == name })
	})
	others, err := p.cloud.GroupsNamed(ctx, names)
	p.setGroups(append(groups, others...))
	return err
}

// stillBelongs reports whether the stack holds or feeds the group. Only a survey can find that
// a lone group has been given a stack's launch template.
func (p *pass) stillBelongs(group *fleet.Group, root *stack) bool {
	if root == nil || root.err != nil || p.holderOf(group) == root {
		return true
	}
	feeders, _ := p.feedersOf(group)
	return len(feeders) > 0
}
