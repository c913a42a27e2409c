package binding

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/cfn"
	"github.com/amiroll/amiroll/internal/fleet"
)

// probeImage stands for any new AMI id.
const probeImage = "ami-0fedcba9876543210"

// maxTrialWork bounds all the trials of one template together, in budgets of a cfn.Stack.
const maxTrialWork = 8

// site is a place that can read a value. Exactly one of resource, pass and output is set.
type site struct {
	resource, pass, output string
	exported               bool
}

// sites gives the nodes behind each site. A nested stack's parameters are sites of their own.
func (r reader) sites() map[site][]*cfn.Node {
	sites := map[site][]*cfn.Node{}
	for _, resource := range r.Resources {
		nodes := []*cfn.Node{resource.Metadata, resource.UpdatePolicy, resource.CreationPolicy}
		passes := r.Find(resource.Properties, "Parameters")
		if resource.Type != stackType && resource.Type != applicationType || passes == nil {
			sites[site{resource: resource.LogicalID}] = append(nodes, resource.Properties)
			continue
		}
		for name, node := range passes.Fields() {
			sites[site{pass: resource.LogicalID + "." + name}] = []*cfn.Node{node}
		}
		for name, node := range r.Find(resource.Properties).Fields() {
			if name != "Parameters" {
				nodes = append(nodes, node)
			}
		}
		sites[site{resource: resource.LogicalID}] = nodes
	}
	for _, output := range r.Outputs {
		sites[site{output: output.Name, exported: output.Export != nil}] = []*cfn.Node{output.Value, output.Export}
	}
	return sites
}

// readers gives the sites that refer to each parameter, Ref and attribute, keyed as Analysis.Effects is.
func (r reader) readers() map[string][]site {
	readers := map[string][]site{}
	for at, nodes := range r.sites() {
		for _, node := range nodes {
			for _, reference := range r.References(node) {
				name := strings.TrimSuffix(reference.Name+"."+reference.Attribute, ".")
				readers[name] = append(readers[name], at)
			}
		}
	}
	return readers
}

// differences lists the sites that appear, vanish or take another value under other parameter values.
func (r reader) differences(other reader) []site {
	var differing []site
	before, after := r.sites(), other.sites()
	same := func(a, b *cfn.Node) bool { return r.Eval(a).Equal(other.Eval(b)) }
	for at, nodes := range before {
		if !slices.EqualFunc(nodes, after[at], same) {
			differing = append(differing, at)
		}
	}
	for at := range after {
		if before[at] == nil {
			differing = append(differing, at)
		}
	}
	return differing
}

// references gives every reference that may carry an image, by a name that is the same under any parameter values.
func (a *Analysis) references(visit func(at string, reference *Reference)) {
	inMap := func(prefix string, references map[string]Reference) {
		for name, reference := range references {
			visit(prefix+name, &reference)
			references[name] = reference
		}
	}
	for i := range a.Sources {
		visit("source "+a.Sources[i].LogicalID, &a.Sources[i].Image)
	}
	for _, group := range a.Groups {
		for i := range group.Uses {
			visit("group "+group.LogicalID+" "+strings.Join(group.Uses[i].InstanceTypes, " "), &group.Uses[i].Image)
		}
	}
	for _, child := range a.Children {
		inMap("pass "+child.LogicalID+".", child.Passes)
	}
	inMap("output ", a.Outputs)
}

// tryImage sets a parameter to an AMI id and notes each reference that it would take over.
// It reports whether the parameter is then behind any reference.
func (a *Analysis) tryImage(name string, trial reader) bool {
	taken := map[string]bool{}
	structure := trial.structure()
	structure.references(func(at string, reference *Reference) {
		if reference.Via == ViaParameter && reference.Name == name {
			taken[at] = true
		}
	})
	a.references(func(at string, reference *Reference) {
		if taken[at] && (reference.Via != ViaParameter || reference.Name != name) {
			reference.Overrides = append(reference.Overrides, name)
		}
	})
	return len(taken) > 0
}

func (r reader) addParameters(analysis *Analysis, env cfn.Env) error {
	readers, tested := r.readers(), r.ConditionParameters()
	referenced := map[string]bool{}
	analysis.references(func(_ string, reference *Reference) { referenced[reference.Name] = true })
	analysis.Parameters = map[string]Parameter{}
	work := 0.0
	for _, declared := range r.Template.Parameters {
		name, isTested := declared.Name, slices.Contains(tested, declared.Name)
		parameter := Parameter{
			SSM: declared.FromSSM(), NoEcho: declared.NoEcho, Unused: len(readers[name]) == 0 && !isTested, Tested: isTested,
			ImageType: strings.Contains(declared.Type, "AWS::EC2::Image::Id"),
		}
		if takesImageID(declared) && (referenced[name] || isTested) {
			trial := r.with(env, name)
			if analysis.tryImage(name, trial) {
				referenced[name] = true
				// Only through a condition can a parameter change what does not refer to it.
				if _, given := env.Parameters[name]; isTested && (given || declared.HasDefault && !env.Pending[name]) {
					readers[name] = append(readers[name], r.differences(trial)...)
					parameter.Frees = trial.freed(readers, tested)
				}
			}
			if work += trial.Work(); work > maxTrialWork || trial.Err() != nil {
				return errors.New("the template is too intricate to try each of its parameters as an AMI; split it into nested stacks")
			}
		}
		referenced[name] = referenced[name] || slices.ContainsFunc(analysis.Groups, func(group Group) bool { return group.Sizing[name] != nil })
		if referenced[name] && !declared.NoEcho {
			parameter.Constraint = fleet.Constraint{
				AllowedValues: declared.AllowedValues, AllowedPattern: declared.AllowedPattern, MinValue: declared.MinValue, MaxValue: declared.MaxValue,
			}
		}
		if referenced[name] || parameter.SSM || parameter.ImageType {
			analysis.Parameters[name] = parameter
		}
	}
	r.addEffects(analysis, readers)
	return nil
}

// freed names the SSM-typed parameters that had readers before, and have none now.
func (r reader) freed(before map[string][]site, tested []string) []string {
	var names []string
	after := r.readers()
	for _, declared := range r.Template.Parameters {
		if name := declared.Name; declared.FromSSM() && len(before[name]) > 0 && len(after[name]) == 0 && !slices.Contains(tested, name) {
			names = append(names, name)
		}
	}
	return names
}

func takesImageID(declared cfn.Parameter) bool {
	otherResource := strings.HasPrefix(declared.Type, "AWS::") && declared.Type != "AWS::EC2::Image::Id"
	listsOthers := declared.AllowedValues != nil && !slices.ContainsFunc(declared.AllowedValues, fleet.IsImageID)
	return !otherResource && !listsOthers && !declared.IsList() && declared.Type != "Number"
}

// with binds the template again, with one parameter set to an AMI id.
func (r reader) with(env cfn.Env, name string) reader {
	values := map[string]string{}
	maps.Copy(values, env.Parameters)
	values[name] = probeImage
	env.Parameters, env.Pending = values, maps.Clone(env.Pending)
	delete(env.Pending, name)
	return reader{r.Template.Bind(env)}
}

// addEffects keeps the readers of whatever a new image can change. Any parameter can, in a nested stack.
func (r reader) addEffects(analysis *Analysis, readers map[string][]site) {
	analysis.Effects = map[string]Effect{}
	for name, sites := range readers {
		id, attribute, _ := strings.Cut(name, ".")
		_, isParameter := r.Template.Parameter(name)
		resource, _ := r.Resource(id)
		if !isParameter && resource.Type != configurationType && attribute != latestVersion && !strings.HasPrefix(attribute, outputPrefix) {
			continue
		}
		var effect Effect
		for _, at := range sites {
			switch {
			case at.resource != "":
				effect.Resources = append(effect.Resources, at.resource)
			case at.pass != "":
				effect.Passes = append(effect.Passes, at.pass)
			case at.exported:
				effect.Exports = append(effect.Exports, at.output)
				fallthrough
			default:
				effect.Outputs = append(effect.Outputs, at.output)
			}
		}
		analysis.Effects[name] = Effect{sortedSet(effect.Resources), sortedSet(effect.Passes), sortedSet(effect.Outputs), sortedSet(effect.Exports)}
	}
}
