package stacks

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/amiroll/amiroll/internal/cfn"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// knownLater stands in a change set for a value that only its execution will tell.
const knownLater = "{{changeSet:KNOWN_AFTER_APPLY}}"

// bind evaluates the settings' template against the stack's resources as they are when asked.
// An answer from override, where there is one, comes first.
func (st *Stack) bind(settings Settings, override func(logicalID, attribute string) cfn.Value) *cfn.Stack {
	pending := map[string]bool{}
	for name, value := range settings.seen.given {
		if value == knownLater {
			pending[name] = true
		}
	}
	return settings.parsed.Bind(cfn.Env{
		Region: sim.Region, AccountID: sim.Account, StackName: st.Name, StackID: st.ID,
		Parameters: settings.seen.given, Resolved: settings.seen.resolved, Pending: pending,
		Zones: []string{sim.Region + "a", sim.Region + "b", sim.Region + "c"},
		Import: func(name string) cfn.Value {
			return cfn.Text(cmp.Or(st.service.exports[name], "imported-"+name))
		},
		Resource: func(logicalID, attribute string) cfn.Value {
			if override != nil {
				if value := override(logicalID, attribute); value.Kind != cfn.Absent {
					return value
				}
			}
			if r := st.resources[logicalID]; r != nil {
				return r.attribute(attribute)
			}
			return cfn.Value{}
		},
	})
}

// inOrder puts each resource after those that it refers to or depends on.
func inOrder(bound *cfn.Stack) ([]cfn.Resource, error) {
	var ordered []cfn.Resource
	placed := map[string]bool{}
	var place func(id string) error
	place = func(id string) error {
		r, exists := bound.Resource(id)
		done, met := placed[id]
		if !exists || done {
			return nil
		}
		if met {
			return invalid("Circular dependency between resources: [%s]", id)
		}
		placed[id] = false
		needs := slices.Clone(r.DependsOn)
		for _, reference := range bound.ReferencesOf(r) {
			if reference.Kind == cfn.ToResource {
				needs = append(needs, reference.Name)
			}
		}
		for _, need := range needs {
			if err := place(need); err != nil {
				return err
			}
		}
		placed[id], ordered = true, append(ordered, r)
		return nil
	}
	for _, r := range bound.Resources {
		if err := place(r.LogicalID); err != nil {
			return nil, err
		}
	}
	return ordered, bound.Err()
}

// changedProperties names the top-level properties that differ.
func changedProperties(before, after cfn.Value) []string {
	names := slices.Concat(before.Keys(), after.Keys())
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return before.Get(name).Equal(after.Get(name)) })
}

var dynamicReference = regexp.MustCompile(`\{\{resolve:ssm:([^{}]+)\}\}`)

// expand resolves the dynamic references in text. They are read only when their resource is created or updated.
func (op *operation) expand(text string) (string, error) {
	var failure error
	return dynamicReference.ReplaceAllStringFunc(text, func(reference string) string {
		value, err := op.service.resolve(dynamicReference.FindStringSubmatch(reference)[1], op.principal, op.root.Role)
		failure = cmp.Or(failure, err)
		return value
	}), failure
}
