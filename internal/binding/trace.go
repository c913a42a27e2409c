package binding

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/fleet"
)

// ImageRef is how one AMI is bound, seen from the root stack.
type ImageRef struct {
	// Path is the launch template or configuration; for an override's own ImageId, the group.
	Path          string
	InstanceTypes []string
	Binding       fleet.Binding
	// Parameter is the root's parameter to drive. Key is the SSM parameter that is read.
	Parameter, Key string
	// Image is the AMI id, where the template or its parameters show it.
	Image          string
	AllowedValues  []string
	AllowedPattern string
	// Overrides are the root's plain parameters that a policy could name instead.
	Overrides []string
	// Problem is why the AMI cannot be moved, or nil.
	Problem *fleet.Problem
	// Mistyped is set where that is only a slip in a Ref.
	Mistyped bool
}

const imageParameterEdit = "add a parameter of type AWS::SSM::Parameter::Value<AWS::EC2::Image::Id>"

func problem(code, remedy, reason string, args ...any) *fleet.Problem {
	return &fleet.Problem{Code: code, Reason: fmt.Sprintf(reason, args...), Remedy: remedy}
}

func untraceable(path, why string) ImageRef {
	return ImageRef{Path: path, Binding: fleet.Unknown, Problem: problem("untraceable-image",
		"In the template that holds the launch template, "+imageParameterEdit+" and set ImageId to a !Ref of it.",
		"the AMI of %s cannot be traced: %s", path, why)}
}

// Source traces the AMI of the launch template or configuration at a path.
func (p *Composition) Source(path string) ImageRef {
	source, ok := p.sources[path]
	if ok {
		return p.traceImage(path, source.in, source.item.Image)
	}
	why := "the stack's original template does not declare it, so a macro or an include must make it"
	for _, stack := range p.stacks {
		if stack.Analysis.Unreadable != "" && strings.HasPrefix(path, stack.prefix) {
			why = "the template of " + stack.Stack.Name + " cannot be read (" + stack.Analysis.Unreadable + ")"
		}
	}
	return untraceable(path, why)
}

// Traces gives the AMIs of the group at a path, from the templates alone.
func (p *Composition) Traces(groupPath string) []ImageRef {
	group := p.groups[groupPath]
	var traces []ImageRef
	for _, use := range group.item.Uses {
		var traced ImageRef
		path, _ := group.in.resource(use.Source)
		if _, declared := p.sources[path]; use.Image.Via != "" {
			traced = p.traceImage(groupPath, group.in, use.Image)
		} else if declared {
			traced = p.Source(path)
		} else {
			_, reference := group.in.follow(use.Source)
			traced = untraceable(groupPath, "what it launches from "+elsewhere(reference))
			traced.Problem.Remedy = cmp.Or(reference.Remedy, "Look at the stack that holds the launch template. In an account, amiroll follows the group to it.")
		}
		traced.InstanceTypes = use.InstanceTypes
		traces = append(traces, traced)
	}
	return traces
}

// elsewhere words a reference that leads out of the templates at hand.
func elsewhere(reference Reference) string {
	switch {
	case reference.Via == ViaParameter:
		return "is passed in as parameter " + reference.Name
	case reference.Via == ViaImport:
		return "is imported from another stack"
	case reference.Via == ViaResource && strings.HasPrefix(reference.Attribute, outputPrefix):
		return "is the output " + strings.TrimPrefix(reference.Attribute, outputPrefix) + " of the nested stack " + reference.Name + ", whose template is not at hand"
	case reference.Via == ViaResource:
		return "is worked out by the resource " + reference.Name
	case reference.Why != "":
		return "is not known, as " + reference.Why
	}
	return "is not declared in the template"
}

func (p *Composition) traceImage(path string, in *relative, reference Reference) ImageRef {
	t := &tracer{path: path, wanted: p.rules.Parameter}
	traced := t.trace(in, reference)
	traced.Path, traced.Overrides = path, sortedSet(t.overrides)
	if traced.Problem != nil && len(traced.Overrides) > 0 {
		traced.Problem.Remedy += " Or leave the template as it is, and give the policy `parameter: " + traced.Overrides[0] + "` and an `alias`."
	}
	return traced
}

// tracer follows one ImageId through the family.
type tracer struct {
	path, wanted string
	overrides    []string
	hops         int
}

func (t *tracer) trace(in *relative, reference Reference) ImageRef {
	if t.hops++; t.hops > maxHops*maxHops {
		return untraceable(t.path, "parameters and outputs lead in a circle")
	}
	for _, name := range reference.Overrides {
		if traced := t.parameter(in, name); traced.Problem == nil && traced.Binding == fleet.IDParameter {
			if traced.Parameter == t.wanted {
				return traced
			}
			t.overrides = append(t.overrides, traced.Parameter)
		}
	}
	if child, output, ok := in.output(reference); ok {
		return t.trace(child, output)
	}
	switch reference.Via {
	case ViaParameter:
		traced := t.parameter(in, reference.Name)
		traced.Image = reference.Image
		return traced
	case ViaLaunchTime:
		return ImageRef{Binding: fleet.LaunchTime, Key: reference.Key}
	case ViaDynamic:
		edit := "In the template, " + imageParameterEdit + " with the default " + cmp.Or(reference.Key, "of your alias") + ", and set ImageId to a !Ref of it."
		return ImageRef{Binding: fleet.DynamicReference, Key: reference.Key, Problem: problem("dynamic-reference", edit,
			"%s takes its AMI from a {{resolve:…}} reference, and CloudFormation sees no change when the value behind one moves", t.path)}
	case ViaLiteral, ViaMapping:
		where := "written into the template"
		if reference.Via == ViaMapping {
			where = "fixed in the mapping " + reference.Name
		}
		edit := "In the template, " + imageParameterEdit + " whose value is your alias, and set ImageId to a !Ref of it."
		return ImageRef{Binding: fleet.Fixed, Image: reference.Image, Problem: problem("fixed-image", edit, "the AMI of %s is %s", t.path, where)}
	case ViaUnknown:
		traced := untraceable(t.path, reference.Why)
		traced.Problem.Remedy, traced.Mistyped = cmp.Or(reference.Remedy, traced.Problem.Remedy), reference.Remedy != ""
		return traced
	}
	return untraceable(t.path, "it "+elsewhere(reference))
}

func (t *tracer) parameter(in *relative, name string) ImageRef {
	declared := in.Analysis.Parameters[name]
	own := ImageRef{Binding: fleet.IDParameter, AllowedValues: declared.AllowedValues, AllowedPattern: declared.AllowedPattern}
	if declared.SSM {
		own.Binding = fleet.SSMParameter
	}
	if declared.SSM && !declared.NoEcho {
		own.Key = in.value(name)
	}
	passed, isPassed := in.passed(name)
	switch {
	case in.parent == nil:
		own.Parameter = name
	case !isPassed:
		own.Problem = notPassed(in, name, declared, "does not pass it")
		return own
	default:
		above := t.trace(in.parent, passed)
		if declared.SSM && above.Binding != fleet.IDParameter {
			// What arrives is the key, so it has to be one that amiroll can set.
			own.Problem = notPassed(in, name, declared, "does not take its key from a plain parameter")
			return own
		}
		if !declared.SSM {
			own.Binding, own.Key = above.Binding, above.Key
		}
		own.Parameter, own.Problem = above.Parameter, above.Problem
		if above.Binding == fleet.SSMParameter {
			// The root's constraints test the key and this stack's the id; the former are the image reference's.
			own.AllowedValues, own.AllowedPattern = nil, ""
		}
		own.AllowedPattern = cmp.Or(above.AllowedPattern, own.AllowedPattern)
		if above.AllowedValues != nil {
			own.AllowedValues = slices.Clone(above.AllowedValues)
		}
	}
	if declared.NoEcho && own.Problem == nil {
		own.Problem = problem("hidden-parameter", "Remove NoEcho from "+name+": an AMI id or its key is no secret.",
			"parameter %s%s is NoEcho, so a change set cannot show which AMI it carries", in.prefix, name)
	}
	return own
}

func notPassed(child *relative, name string, declared Parameter, fault string) *fleet.Problem {
	kind := "AWS::EC2::Image::Id"
	if declared.SSM {
		kind = "String, holding the SSM key"
	}
	path := strings.TrimSuffix(child.prefix, "/")
	edit := fmt.Sprintf("Give the root template a parameter %s (type %s), and pass it down: under the Parameters of %s, write `%s: !Ref %s`.",
		name, kind, path, name, name)
	return problem("not-passed", edit,
		"the nested stack %s takes its AMI from parameter %s, but its parent %s, so an update of the root cannot choose the image", path, name, fault)
}
