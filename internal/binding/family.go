package binding

import (
	"maps"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/fleet"
)

const (
	latestVersion = "LatestVersionNumber"
	outputPrefix  = "Outputs."
	// maxHops bounds a trace through stacks, whose parameters and outputs could form a ring in files never deployed.
	maxHops = 32
)

// Family is a stack with the stacks below it.
type Family struct {
	Stack    fleet.Stack
	Analysis Analysis
	// Children are by the logical id of their stack resource.
	Children map[string]*Family
}

// Rules are the parts of a policy that decide how images are driven.
type Rules struct {
	Alias, Parameter string
}

// relative is a stack in its place in the family.
type relative struct {
	*Family
	parent *relative
	// logicalID is that of its resource in the parent. prefix is its path from the root, with a final slash.
	logicalID, prefix string
	children          map[string]*relative
}

// Composition is a family composed: each launch template's AMI traced to a parameter of the root stack.
// Its paths are logical ids from the root down, such as "Cluster/Group".
type Composition struct {
	rules Rules
	// stacks has the root first, and is empty for a group with no stack.
	stacks  []*relative
	sources map[string]placed[Source]
	groups  map[string]placed[Group]
	// GroupPaths and SourcePaths list the groups, and the launch templates and configurations, in the templates' order.
	GroupPaths, SourcePaths []string
}

type placed[T any] struct {
	in   *relative
	item T
}

// Compose joins the analyses of a root stack and its nested stacks. root is nil where there is no stack.
func Compose(root *Family, rules Rules) *Composition {
	p := &Composition{rules: rules, sources: map[string]placed[Source]{}, groups: map[string]placed[Group]{}}
	if root != nil {
		p.add(&relative{Family: root})
	}
	return p
}

func (p *Composition) add(stack *relative) {
	p.stacks = append(p.stacks, stack)
	for _, source := range stack.Analysis.Sources {
		p.sources[stack.prefix+source.LogicalID] = placed[Source]{stack, source}
		p.SourcePaths = append(p.SourcePaths, stack.prefix+source.LogicalID)
	}
	for _, group := range stack.Analysis.Groups {
		p.groups[stack.prefix+group.LogicalID] = placed[Group]{stack, group}
		p.GroupPaths = append(p.GroupPaths, stack.prefix+group.LogicalID)
	}
	stack.children = map[string]*relative{}
	for _, id := range slices.Sorted(maps.Keys(stack.Children)) {
		if family := stack.Children[id]; family != nil {
			stack.children[id] = &relative{Family: family, parent: stack, logicalID: id, prefix: stack.prefix + id + "/"}
			p.add(stack.children[id])
		}
	}
}

// Group returns what the templates declare for the group at a path.
func (p *Composition) Group(path string) Group { return p.groups[path].item }

// SourcesOf gives the paths of what a group launches from; an empty one for what the templates do not declare.
func (p *Composition) SourcesOf(groupPath string) []string {
	group := p.groups[groupPath]
	var paths []string
	for _, use := range group.item.Uses {
		path, _ := group.in.resource(use.Source)
		if _, declared := p.sources[path]; !declared {
			path = ""
		}
		paths = append(paths, path)
	}
	return sortedSet(paths)
}

// IsConfiguration reports whether the source at a path is a launch configuration.
func (p *Composition) IsConfiguration(path string) bool { return p.sources[path].item.Configuration }

func (s *relative) value(parameter string) string {
	found, _ := parameterNamed(s.Stack.Parameters, parameter)
	return found.Value
}

func parameterNamed(parameters []fleet.StackParameter, name string) (fleet.StackParameter, bool) {
	at := slices.IndexFunc(parameters, func(p fleet.StackParameter) bool { return p.Name == name })
	if at < 0 {
		return fleet.StackParameter{}, false
	}
	return parameters[at], true
}

// passed is what the parent gives one of this stack's parameters.
func (s *relative) passed(parameter string) (Reference, bool) {
	if s.parent == nil {
		return Reference{}, false
	}
	for _, child := range s.parent.Analysis.Children {
		if child.LogicalID == s.logicalID {
			reference, ok := child.Passes[parameter]
			return reference, ok
		}
	}
	return Reference{}, false
}

// output follows a reference to a nested stack's output, where it is one.
func (s *relative) output(reference Reference) (*relative, Reference, bool) {
	name, isOutput := strings.CutPrefix(reference.Attribute, outputPrefix)
	child := s.children[reference.Name]
	if reference.Via != ViaResource || !isOutput || child == nil {
		return nil, Reference{}, false
	}
	output, ok := child.Analysis.Outputs[name]
	return child, output, ok
}

// follow passes through parameters and outputs to the stack in which a value begins.
func (s *relative) follow(reference Reference) (*relative, Reference) {
	for range maxHops {
		if child, output, ok := s.output(reference); ok {
			s, reference = child, output
		} else if passed, ok := s.passed(reference.Name); ok && reference.Via == ViaParameter {
			s, reference = s.parent, passed
		} else {
			break
		}
	}
	return s, reference
}

// resource gives the path and attribute that a reference ends at; the path is empty if that is no resource.
func (s *relative) resource(reference Reference) (path, attribute string) {
	s, reference = s.follow(reference)
	if reference.Via != ViaResource {
		return "", ""
	}
	return s.prefix + reference.Name, reference.Attribute
}

// movesWith reports whether a stack update that changes a source also moves the group onto it.
func (p *Composition) movesWith(groupPath, sourcePath string) bool {
	group, tracked := p.groups[groupPath], false
	for _, use := range group.item.Uses {
		source, _ := group.in.resource(use.Source)
		versioned, attribute := group.in.resource(use.Version)
		switch {
		case versioned == sourcePath && attribute == latestVersion:
			tracked = true
		case source == sourcePath && p.sources[sourcePath].item.Configuration:
			tracked = true
		case source == sourcePath:
			return false
		}
	}
	return tracked
}
