package stacks

import (
	"maps"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/cfn"
)

// plan is what deploying new settings would do to one stack, as far as can be told beforehand.
type plan struct {
	stack    *Stack
	settings Settings
	changes  []*change
	outputs  map[string]cfn.Value

	bound  *cfn.Stack
	byID   map[string]*change
	nested bool
}

type change struct {
	action, logicalID, physicalID, kind string
	// replacement is "True", "False" or "Conditional".
	replacement string
	details     []detail
	// nested is a nested stack's own plan, where that was asked for, and changeSet the id under which it shows.
	nested    *plan
	changeSet string
}

type detail struct {
	attribute, property, source, cause string
	// dynamic is set when only execution will tell whether the value changes.
	dynamic bool
	// recreation is "Never", "Conditionally" or "Always".
	recreation string
}

// plan previews the settings. With nested, it also looks into nested stacks, and so freezes their SSM values.
func (st *Stack) plan(settings Settings, nested bool, principal string) (*plan, error) {
	p := &plan{stack: st, settings: settings, nested: nested, byID: map[string]*change{}}
	p.bound = st.bind(settings, func(logicalID, attribute string) cfn.Value {
		if p.moves(logicalID, attribute) {
			return cfn.Unresolved("it is known only at execution")
		}
		return cfn.Value{}
	})
	ordered, err := inOrder(p.bound)
	if err != nil {
		return nil, err
	}
	for _, declared := range ordered {
		if err := p.consider(declared, principal); err != nil {
			return nil, err
		}
	}
	for _, id := range sortedKeys(st.resources) {
		if _, kept := p.bound.Resource(id); !kept {
			p.add(&change{action: "Remove", logicalID: id, physicalID: st.resources[id].physicalID, kind: st.resources[id].kind})
		}
	}
	slices.SortFunc(p.changes, func(a, b *change) int { return strings.Compare(a.logicalID, b.logicalID) })
	p.outputs = outputsOf(p.bound)
	return p, nil
}

func outputsOf(bound *cfn.Stack) map[string]cfn.Value {
	outputs := map[string]cfn.Value{}
	for _, output := range bound.Outputs {
		outputs[output.Name] = bound.Eval(output.Value)
	}
	return outputs
}

func (p *plan) add(c *change) { p.changes, p.byID[c.logicalID] = append(p.changes, c), c }

// empty reports whether CloudFormation would say that there is nothing to do.
func (p *plan) empty() bool {
	st, next := p.stack, p.settings
	if len(p.changes) > 0 || !maps.EqualFunc(st.outputs, p.outputs, cfn.Value.Equal) ||
		!maps.Equal(st.Tags, next.Tags) || st.Role != next.Role || !slices.Equal(st.Topics, next.Topics) {
		return false
	}
	return maps.Equal(st.Parameters, next.Parameters) && maps.Equal(st.Resolved, next.Resolved) ||
		st.service.world.Either(ParameterOnlyChangeIsEmpty)
}

// moves reports whether a Ref (for an empty attribute) or Fn::GetAtt may give something new.
func (p *plan) moves(logicalID, attribute string) bool {
	c := p.byID[logicalID]
	output, isOutput := strings.CutPrefix(attribute, "Outputs.")
	switch {
	case c == nil:
		return false
	case attribute == "":
		return c.replacement != "False"
	case isOutput && c.nested != nil && !p.stack.service.world.Either(NestedOutputsAlwaysUnknown):
		return !c.nested.outputs[output].Equal(c.nested.stack.outputs[output])
	}
	return true
}

func (p *plan) consider(declared cfn.Resource, principal string) error {
	old := p.stack.resources[declared.LogicalID]
	c := &change{action: "Add", logicalID: declared.LogicalID, kind: declared.Type}
	if old == nil {
		p.add(c)
		return nil
	}
	if old.kind != declared.Type {
		return invalid("Update of resource type is not permitted. The new template modifies resource type of the following resources: [%s]", c.logicalID)
	}
	c.action, c.physicalID = "Modify", old.physicalID
	properties := p.bound.Eval(declared.Properties)
	for _, name := range changedProperties(old.properties, properties) {
		target := detail{attribute: "Properties", property: name, recreation: recreation(old, properties, name)}
		c.details = append(c.details, p.explain(target, p.bound.Find(declared.Properties, name))...)
	}
	if !old.metadata.Equal(p.bound.Eval(declared.Metadata)) {
		c.details = append(c.details, p.explain(detail{attribute: "Metadata", recreation: "Never"}, declared.Metadata)...)
	}
	if !maps.Equal(old.stackTags, p.settings.Tags) && takesTags(old.kind) {
		c.details = append(c.details, detail{attribute: "Tags", recreation: "Never"})
	}
	if old.child != nil {
		c.details = append(c.details, detail{attribute: "Properties", source: "Automatic", dynamic: true, recreation: "Never"})
	}
	if old.child != nil && p.nested {
		var err error
		if c.nested, err = p.planNested(old.child, properties, principal); err != nil {
			return err
		}
	}
	if len(c.details) > 0 {
		c.replacement = replacementOf(c.details)
		p.add(c)
	}
	return nil
}

func takesTags(kind string) bool {
	return kind != templateType && kind != configurationType && kind != hookType && kind != warmPoolType
}

// explain gives a changed value's causes. A parameter that is given another value shows twice, as static and as dynamic,
// and the dynamic one hides any edit beside it. One that only resolves to another value shows as an edit would.
func (p *plan) explain(target detail, node *cfn.Node) []detail {
	var details []detail
	add := func(source, cause string, dynamic bool) {
		target.source, target.cause, target.dynamic = source, cause, dynamic
		if !slices.Contains(details, target) {
			details = append(details, target)
		}
	}
	before, after := p.stack.seen, p.settings.seen
	var given, resolved bool
	for _, reference := range p.bound.References(node) {
		name := reference.Name
		moved := reference.Kind == cfn.ToParameter && after.of(name) != before.of(name)
		switch {
		case moved && after.given[name] == before.given[name]:
			resolved = true
		case moved:
			given = true
			add("DirectModification", "", true)
			add("ParameterReference", name, false)
		case reference.Kind != cfn.ToResource || !p.moves(name, reference.Attribute):
		case reference.Attribute == "":
			add("ResourceReference", name, p.byID[name].replacement == "Conditional")
		default:
			add("ResourceAttribute", name+"."+reference.Attribute, p.byID[name].replacement != "True")
		}
	}
	if details == nil || resolved && !given {
		add("DirectModification", "", false)
	}
	return details
}

func replacementOf(details []detail) string {
	replacement := "False"
	for _, d := range details {
		if d.recreation == "Always" && !d.dynamic {
			return "True"
		}
		if d.recreation != "Never" {
			replacement = "Conditional"
		}
	}
	return replacement
}

// nestedSettings returns what each nested stack's plan froze, by stack.
func (p *plan) nestedSettings(into map[*Stack]Settings) map[*Stack]Settings {
	for _, c := range p.changes {
		if c.nested != nil {
			into[c.nested.stack] = c.nested.settings
			c.nested.nestedSettings(into)
		}
	}
	return into
}
