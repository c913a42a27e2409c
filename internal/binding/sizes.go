package binding

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/amiroll/amiroll/internal/cfn"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

// sizing gives, by parameter, the sizes of a group that take it whole, unless the group also reads it in another way.
func (r reader) sizing(group cfn.Resource) map[string][]string {
	sizing := map[string][]string{}
	others := []*cfn.Node{group.Metadata, group.UpdatePolicy}
	for property, node := range r.Find(group.Properties).Fields() {
		if !slices.Contains(fleet.SizeProperties, property) {
			others = append(others, node)
		} else if origin := r.Eval(node).Origin; origin.Kind == cfn.ToParameter {
			sizing[origin.Name] = append(sizing[origin.Name], property)
		} else {
			others = append(others, node)
		}
	}
	// The CreationPolicy is not among the others: a new group should wait for as many signals as it has instances.
	for _, node := range others {
		for _, reference := range r.References(node) {
			delete(sizing, reference.Name)
		}
	}
	return sizing
}

// scheduledSizes are those that the template's scheduled actions give a group.
func (r reader) scheduledSizes(group string) []fleet.Declared {
	var scheduled []fleet.Declared
	for _, resource := range r.Resources {
		if resource.Type != "AWS::AutoScaling::ScheduledAction" || r.Eval(resource.Properties, "AutoScalingGroupName").Origin.Name != group {
			continue
		}
		var sizes fleet.Declared
		for _, property := range fleet.SizeProperties {
			if size, ok := r.Eval(resource.Properties, property).Int(); ok {
				*sizes.Of(property) = &size
			}
		}
		scheduled = append(scheduled, sizes)
	}
	return scheduled
}

func (p *Composition) sizeParameters(path string) []fleet.SizeParameter {
	group := p.groups[path]
	var found []fleet.SizeParameter
	for _, name := range slices.Sorted(maps.Keys(group.item.Sizing)) {
		if parameter, ok := group.in.soleUse(name, Effect{Resources: []string{group.item.LogicalID}}); ok {
			parameter.Properties = group.item.Sizing[name]
			found = append(found, parameter)
		}
	}
	return found
}

// soleUse follows a parameter up to the root, so long as it has just that use and can be read and set.
func (s *relative) soleUse(name string, use Effect) (fleet.SizeParameter, bool) {
	declared, effect := s.Analysis.Parameters[name], s.Analysis.Effects[name]
	// A root's output only shows the value, unless it is exported.
	handedOn := len(effect.Exports) > 0 || s.parent != nil && len(effect.Outputs) > 0
	if declared.SSM || declared.NoEcho || declared.Tested || handedOn || !slices.Equal(effect.Resources, use.Resources) || !slices.Equal(effect.Passes, use.Passes) {
		return fleet.SizeParameter{}, false
	}
	parameter, ok := fleet.SizeParameter{Name: name}, true
	if s.parent != nil {
		passed, _ := s.passed(name)
		if passed.Via != ViaParameter {
			return fleet.SizeParameter{}, false
		}
		parameter, ok = s.parent.soleUse(passed.Name, Effect{Passes: []string{s.logicalID + "." + name}})
	}
	parameter.Constraints = append(parameter.Constraints, declared.Constraint)
	return parameter, ok
}

func takesSize(parameter fleet.SizeParameter, size int) bool {
	return !slices.ContainsFunc(parameter.Constraints, func(c fleet.Constraint) bool {
		return c.MinValue != nil && size < *c.MinValue || c.MaxValue != nil && size > *c.MaxValue || !admits(c.AllowedValues, c.AllowedPattern, strconv.Itoa(size))
	})
}

// keepSizes gives the member as an update would declare it with its live sizes passed in, and the parameters that this changes.
func keepSizes(m fleet.Member) (fleet.Member, map[string]int) {
	kept, changed := m, map[string]int{}
	for _, parameter := range m.Sizing {
		size, declared := m.Capacity.Of(parameter.Properties[0]), *m.Declared.Of(parameter.Properties[0])
		differs := func(property string) bool { return m.Capacity.Of(property) != size }
		if declared != nil && *declared == size || slices.ContainsFunc(parameter.Properties, differs) || !takesSize(parameter, size) {
			continue
		}
		changed[parameter.Name] = size
		for _, property := range parameter.Properties {
			*kept.Declared.Of(property) = &size
		}
	}
	// With a bound that cannot be passed too, CloudFormation might refuse the result.
	ordered := func(low, high *int) bool { return low == nil || high == nil || *low <= *high }
	if d := kept.Declared; !ordered(d.Min, d.Desired) || !ordered(d.Desired, d.Max) || !ordered(d.Min, d.Max) || RollingUpdateInvalid(kept) != nil {
		return m, nil
	}
	return kept, changed
}

// KeptSizes gives the parameters that an update must change so that the member keeps its live size.
func KeptSizes(m fleet.Member, rules policy.Policy) map[string]int {
	if !rules.KeepCapacity {
		return nil
	}
	_, changed := keepSizes(m)
	return changed
}

// capacityRemedy is the one change after which no update resets the size. properties are those that differ.
func capacityRemedy(m fleet.Member, rules policy.Policy, properties []string) string {
	if kept, _ := keepSizes(m); !rules.KeepCapacity && len(resets(kept)) == 0 && !rebuiltSmaller(kept) {
		return "Set keep_capacity in the policy, so that amiroll passes the live size"
	}
	for _, parameter := range m.Sizing {
		if size := m.Capacity.Of(parameter.Properties[0]); len(parameter.Properties) == 1 && slices.Contains(properties, parameter.Properties[0]) && !takesSize(parameter, size) {
			return "Widen the constraints of parameter " + parameter.Name + " to allow " + strconv.Itoa(size) + " and set keep_capacity in the policy"
		}
	}
	var edits []string
	if bounds := slices.DeleteFunc(slices.Clone(properties), func(property string) bool { return property == fleet.DesiredCapacity }); len(bounds) > 0 {
		edits = append(edits, "make the template's "+strings.Join(bounds, " and ")+" match the group's")
	}
	switch scaled := slices.Contains(properties, fleet.DesiredCapacity); {
	case m.RolledBy == fleet.ByReplacingUpdate && scaled:
		edits = append(edits, "remove both DesiredCapacity and AutoScalingReplacingUpdate from the template")
	case rebuiltSmaller(m):
		edits = append(edits, "remove AutoScalingReplacingUpdate, so that amiroll refreshes the group at its live size")
	case scaled:
		edits = append(edits, "remove DesiredCapacity from the template")
	}
	edit := strings.Join(edits, ", and ")
	return strings.ToUpper(edit[:1]) + edit[1:]
}
