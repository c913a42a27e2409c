package binding

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/fleet"
)

// Trace is how one AMI is bound, seen from the root stack.
type Trace struct {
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
}

const imageParameterEdit = "add a parameter of type AWS::SSM::Parameter::Value<AWS::EC2::Image::Id>"

func problem(code, remedy, reason string, args ...any) *fleet.Problem {
	return &fleet.Problem{Code: code, Reason: fmt.Sprintf(reason, args...), Remedy: remedy}
}

func untraceable(path, why string) Trace {
	return Trace{Path: path, Binding: fleet.Unknown, Problem: problem("untraceable-image",
		"In the template that holds the launch template, "+imageParameterEdit+" and set ImageId to a !Ref of it.",
		"the AMI of %s cannot be traced: %s", path, why)}
}

// Source traces the AMI of the launch template or configuration at a path.
func (p *Composition) Source(path string) Trace {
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
func (p *Composition) Traces(groupPath string) []Trace {
	group := p.groups[groupPath]
	var traces []Trace
	for _, use := range group.item.Uses {
		var trace Trace
		path, _ := group.in.resource(use.Source)
		if _, declared := p.sources[path]; use.Image.Via != "" {
			trace = p.traceImage(groupPath, group.in, use.Image)
		} else if declared {
			trace = p.Source(path)
		} else {
			_, link := group.in.follow(use.Source)
			trace = untraceable(groupPath, "what it launches from "+elsewhere(link))
			trace.Problem.Remedy = "Look at the stack that holds the launch template. In an account, amiroll follows the group to it."
		}
		trace.InstanceTypes = use.InstanceTypes
		traces = append(traces, trace)
	}
	return traces
}

// elsewhere words a link that leads out of the templates at hand.
func elsewhere(link Link) string {
	switch {
	case link.Via == ViaParameter:
		return "is passed in as parameter " + link.Name
	case link.Via == ViaImport:
		return "is imported from another stack"
	case link.Via == ViaResource && strings.HasPrefix(link.Attribute, outputPrefix):
		return "is the output " + strings.TrimPrefix(link.Attribute, outputPrefix) + " of the nested stack " + link.Name + ", whose template is not at hand"
	case link.Via == ViaResource:
		return "is worked out by the resource " + link.Name
	case link.Why != "":
		return "is not known, as " + link.Why
	}
	return "is not declared in the template"
}

func (p *Composition) traceImage(path string, in *relative, link Link) Trace {
	t := &tracer{path: path, wanted: p.rules.Parameter}
	trace := t.trace(in, link)
	trace.Path, trace.Overrides = path, sortedSet(t.overrides)
	if trace.Problem != nil && len(trace.Overrides) > 0 {
		trace.Problem.Remedy += " Or leave the template as it is, and give the policy `parameter: " + trace.Overrides[0] + "` and an `alias`."
	}
	return trace
}

// tracer follows one ImageId through the family.
type tracer struct {
	path, wanted string
	overrides    []string
	hops         int
}

func (t *tracer) trace(in *relative, link Link) Trace {
	if t.hops++; t.hops > maxHops*maxHops {
		return untraceable(t.path, "parameters and outputs lead in a circle")
	}
	for _, name := range link.Overrides {
		if trace := t.parameter(in, name); trace.Problem == nil && trace.Binding == fleet.IDParameter {
			if trace.Parameter == t.wanted {
				return trace
			}
			t.overrides = append(t.overrides, trace.Parameter)
		}
	}
	if child, output, ok := in.output(link); ok {
		return t.trace(child, output)
	}
	switch link.Via {
	case ViaParameter:
		trace := t.parameter(in, link.Name)
		trace.Image = link.Image
		return trace
	case ViaLaunchTime:
		return Trace{Binding: fleet.LaunchTime, Key: link.Key}
	case ViaDynamic:
		edit := "In the template, " + imageParameterEdit + " with the default " + cmp.Or(link.Key, "of your alias") + ", and set ImageId to a !Ref of it."
		return Trace{Binding: fleet.DynamicReference, Key: link.Key, Problem: problem("dynamic-reference", edit,
			"%s takes its AMI from a {{resolve:…}} reference, and CloudFormation sees no change when the value behind one moves", t.path)}
	case ViaLiteral, ViaMapping:
		where := "written into the template"
		if link.Via == ViaMapping {
			where = "fixed in the mapping " + link.Name
		}
		edit := "In the template, " + imageParameterEdit + " whose value is your alias, and set ImageId to a !Ref of it."
		return Trace{Binding: fleet.Fixed, Image: link.Image, Problem: problem("fixed-image", edit, "the AMI of %s is %s", t.path, where)}
	case ViaUnknown:
		return untraceable(t.path, link.Why)
	}
	return untraceable(t.path, "it "+elsewhere(link))
}

func (t *tracer) parameter(in *relative, name string) Trace {
	declared := in.Analysis.Parameters[name]
	own := Trace{Binding: fleet.IDParameter, AllowedValues: declared.AllowedValues, AllowedPattern: declared.AllowedPattern}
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
			// The root's constraints test the key and this stack's the id; the former are the feed's.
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
