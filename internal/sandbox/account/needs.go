package account

import (
	"cmp"

	"github.com/amiroll/amiroll/internal/cfn"
	"github.com/amiroll/amiroll/internal/sandbox/bootscript"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
)

// needsOf is what the scenario says that a group's boots need, or else what their scripts show. A lone instance has no group.
func (a *Account) needsOf(group *compute.Group, userData string) compute.Needs {
	if stated := a.statedNeeds(group); stated != nil {
		return compute.NeedsNamed(stated...)
	}
	return a.NeedsShown(group, userData)
}

// NeedsShown is what a boot's scripts show it to need, whatever the scenario says.
func (a *Account) NeedsShown(group *compute.Group, userData string) compute.Needs {
	if userData == "" {
		return 0
	}
	return bootscript.Needs(userData, func(name, logicalID string) cfn.Value {
		// A script may hold its stack's name in a variable.
		if stack := cmp.Or(a.Stacks.Stack(name), a.Stacks.StackOf(group)); stack != nil {
			return stack.Metadata(logicalID)
		}
		return cfn.Value{}
	})
}

func (a *Account) statedNeeds(group *compute.Group) []string {
	switch stack := a.Stacks.StackOf(group); {
	case stack != nil:
		return stack.Root().BootNeeds
	case group != nil:
		return a.Scenario.Groups[group.Name].BootNeeds
	}
	return nil
}

func (a *Account) acceptsSignal(group *compute.Group) bool {
	stack := a.Stacks.StackOf(group)
	return stack != nil && stack.Busy()
}
