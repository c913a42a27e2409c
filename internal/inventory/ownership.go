package inventory

import (
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/fleet"
)

// homeOf finds a group in the indexed stacks. A stack lists one group under a logical id, so
// while it replaces one, the other is known only by its tags. At rest the tags are not enough:
// a group that a stack has let go of keeps them.
func (p *pass) homeOf(group *fleet.Group) (declaration, bool) {
	if home, listed := p.owners[physical{groupKind, group.Name}]; listed {
		return home, true
	}
	tagged := p.stacks[group.Tags[fleet.StackIDTag]]
	if tagged == nil || tagged.facts == nil {
		return declaration{}, false
	}
	changing := tagged.root.Busy() || tagged.facts.Provisional || group.Created.After(tagged.read)
	return declaration{tagged, group.Tags[fleet.LogicalIDTag]}, changing
}

func physicalOf(source fleet.SourceRef) physical {
	if source.Configuration != "" {
		return physical{configurationKind, source.Configuration}
	}
	return physical{templateKind, source.TemplateID}
}

// ownerOf finds a group's launch template or configuration in the indexed stacks.
func (p *pass) ownerOf(group *fleet.Group, source fleet.SourceRef) (declaration, bool) {
	used := physicalOf(source)
	if owner, listed := p.owners[used]; listed {
		return owner, true
	}
	// Each update replaces a launch configuration, and the stack stops listing the old one while groups still use it.
	home, inStack := p.homeOf(group)
	if !inStack || !home.stack.root.Busy() || (used.Kind == templateKind && !home.stack.facts.metBusy) {
		return declaration{}, false
	}
	return successorOf(used, home.stack.root)
}

// successorOf finds the resource that has taken the place of one no longer listed: the only one
// of its kind, or the one whose logical id is in the name that CloudFormation made up for it.
func successorOf(replaced physical, root *stack) (declaration, bool) {
	var candidates []declaration
	for _, s := range root.family {
		if s.facts == nil {
			continue
		}
		for _, declared := range s.facts.Resources {
			if declared.Kind == replaced.Kind {
				candidates = append(candidates, declaration{s, declared.LogicalID})
			}
		}
	}
	if len(candidates) > 1 {
		candidates = slices.DeleteFunc(candidates, func(candidate declaration) bool {
			return !strings.HasPrefix(replaced.ID, candidate.stack.Name+"-"+candidate.logicalID+"-")
		})
	}
	if len(candidates) != 1 {
		return declaration{}, false
	}
	return candidates[0], true
}

// feedersOf returns the root stacks that own a group's sources, and whether some source has no known owner.
func (p *pass) feedersOf(group *fleet.Group) (roots []*stack, unowned bool) {
	for _, source := range group.Sources {
		if owner, owned := p.ownerOf(group, source); !owned {
			unowned = true
		} else if !slices.Contains(roots, owner.stack.root) {
			roots = append(roots, owner.stack.root)
		}
	}
	return roots, unowned
}

// holderOf returns the root of the stack that a group is in, or nil. Where that stack could
// not be read, the group's tags have to do.
func (p *pass) holderOf(group *fleet.Group) *stack {
	if home, inStack := p.homeOf(group); inStack {
		return home.stack.root
	}
	if root := p.rootOf(group.Tags[fleet.StackIDTag]); root != nil && root.err != nil {
		return root
	}
	return nil
}
