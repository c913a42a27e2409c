package binding

import (
	"maps"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/fleet"
)

// EditedNested names a nested stack whose URL no longer holds the template that was deployed.
func EditedNested(cs fleet.ChangeSet) *fleet.Problem { return editedBelow(cs, "") }

func editedBelow(cs fleet.ChangeSet, prefix string) *fleet.Problem {
	for _, id := range slices.Sorted(maps.Keys(cs.Nested)) {
		if edit := cs.Nested[id].Edit; edit != "" {
			return refused("Deploy the root stack yourself to take the edit, or restore the file at the nested stack's TemplateURL.",
				"the template of the nested stack %s has been edited since it was deployed, in %s; any update would take that too", prefix+id, edit)
		}
		if found := editedBelow(cs.Nested[id], prefix+id+"/"); found != nil {
			return found
		}
	}
	return nil
}

// NothingNestedMoves reports whether a change set of the root alone shows all that an update would do: the image stays
// in the root, and each SSM value that a nested stack would read again is as it was. values holds the present ones.
func NothingNestedMoves(w fleet.Workload, values map[string]string) bool {
	for _, member := range w.Members {
		for _, ref := range member.ImageRefs {
			driver, _ := parameterNamed(w.Stack.Parameters, ref.Parameter)
			resolvedBelow := ref.Binding == fleet.SSMParameter && driver.Resolved == ""
			if ref.Binding.ThroughStack() && (resolvedBelow || strings.Contains(member.Path+ref.Path, "/")) {
				return false
			}
		}
	}
	for _, stack := range w.Nested {
		for _, parameter := range stack.Parameters {
			now, exists := values[parameter.Value]
			steady := exists && (now == parameter.Resolved || slices.Contains(w.Unused[stack.ID], parameter.Name))
			if parameter.Resolved != "" && !masked(parameter.Resolved) && !steady {
				return false
			}
		}
	}
	return true
}

// takesMoved reports whether a detail names what an update really moves: a launch template's version, or a group that is replaced.
func (c *check) takesMoved(l level, detail fleet.ChangeDetail) bool {
	id, _ := causeOf(detail)
	return isReference(detail) && !l.isSteady(detail) && (c.sources[l.prefix+id] || c.members[l.prefix+id].RolledBy == fleet.ByReplacingUpdate)
}
