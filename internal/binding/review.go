package binding

import (
	"cmp"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/cfn"
	"github.com/amiroll/amiroll/internal/fleet"
)

// Review foresees the stack update that would move the members, and adds what it would run into.
// It returns the workload's ResubmitTemplate and Unused.
func (p *Composition) Review(members []fleet.Member, found *Findings) (resubmit bool, unused map[string][]string) {
	var driven []string
	ours := map[string]bool{}
	for _, member := range members {
		ours[member.Path] = true
		for _, ref := range member.ImageRefs {
			ours[ref.Path] = true
			if ref.Binding.ThroughStack() && ref.Parameter != "" {
				driven = append(driven, ref.Parameter)
			}
		}
	}
	if name := p.rules.Parameter; name != "" && len(p.stacks) > 0 && len(members) > 0 && !slices.Contains(driven, name) {
		found.block(problem("parameter-not-bound", "Name the root stack's parameter that becomes the ImageId, or remove `parameter` from the policy.",
			"the policy names parameter %s, but setting it to an AMI id would not reach any selected group of %s", name, p.stacks[0].Stack.Name))
	}
	if len(driven) == 0 {
		return false, nil
	}
	s := &spread{composed: p, seen: map[string]bool{}, unused: map[string][]string{}}
	for _, parameter := range sortedSet(driven) {
		s.cause = parameter
		s.from(p.stacks[0], parameter)
	}
	s.report(ours, found)
	for _, stack := range p.stacks {
		for name, parameter := range stack.Analysis.Parameters {
			if parameter.SSM && parameter.Unused {
				s.unused[stack.Stack.ID] = append(s.unused[stack.Stack.ID], name)
			}
		}
	}
	for id, names := range s.unused {
		s.unused[id] = sortedSet(names)
	}
	return p.reviewTransforms(found), s.unused
}

func (p *Composition) reviewTransforms(found *Findings) (resubmit bool) {
	root := p.stacks[0]
	for _, name := range root.Analysis.Transforms {
		if !strings.HasPrefix(name, "AWS::") {
			found.warn(problem("macro", "None needed: each change set is checked before it is executed.",
				"the macro %s may change the template in ways that amiroll cannot foresee", name))
		}
	}
	resubmit = slices.Contains(root.Analysis.Transforms, cfn.LanguageExtensions)
	if resubmit && root.Analysis.Size > cfn.MaxInlineBytes {
		found.block(problem("template-too-large",
			"Shorten the template to 51,200 bytes, move the part that needs the transform into a nested stack, or drop the transform.",
			"with %s an update must send the template again, and at %d bytes it is over the 51,200 that CloudFormation takes inline",
			cfn.LanguageExtensions, root.Analysis.Size))
	}
	return resubmit
}

// spread follows a changed parameter through the family to everything that changes with it.
type spread struct {
	composed *Composition
	cause    string
	seen     map[string]bool
	// reached and exports are in the order found.
	reached, exports []consequence
	unused           map[string][]string
}

type consequence struct{ path, cause string }

func (s *spread) from(stack *relative, name string) {
	if s.seen[stack.prefix+name] {
		return
	}
	s.seen[stack.prefix+name] = true
	if frees := stack.Analysis.Parameters[name].Frees; frees != nil {
		s.unused[stack.Stack.ID] = append(s.unused[stack.Stack.ID], frees...)
	}
	effect := stack.Analysis.Effects[name]
	for _, id := range effect.Resources {
		s.reached = append(s.reached, consequence{stack.prefix + id, s.cause})
		// A launch template keeps its id and gains a version; a launch configuration is replaced.
		if source, ok := s.composed.sources[stack.prefix+id]; ok && source.item.Configuration {
			s.from(stack, id)
		} else if ok {
			s.from(stack, id+"."+latestVersion)
		}
	}
	for _, pass := range effect.Passes {
		if id, parameter, _ := strings.Cut(pass, "."); stack.children[id] != nil {
			s.from(stack.children[id], parameter)
		}
	}
	if stack.parent != nil {
		for _, output := range effect.Outputs {
			s.from(stack.parent, stack.logicalID+"."+outputPrefix+output)
		}
	}
	for _, output := range effect.Exports {
		s.exports = append(s.exports, consequence{stack.prefix + output, s.cause})
	}
}

func (s *spread) report(ours map[string]bool, found *Findings) {
	for _, c := range s.reached {
		if _, isGroup := s.composed.groups[c.path]; isGroup && !ours[c.path] {
			found.block(unselectedGroup("unselected-group", c.path, "parameter "+c.cause))
		}
	}
	for _, c := range s.reached {
		group, isGroup := s.composed.groups[c.path]
		if !isGroup && !ours[c.path] {
			found.block(problem("collateral-change", "Give "+lastID(c.path)+" an AMI parameter or a launch template of its own.",
				"changing parameter %s would also change %s, which is not part of a selected group", c.cause, c.path))
		}
		for _, key := range slices.Concat(group.item.Floating, s.composed.sources[c.path].item.Floating) {
			found.warn(problem("floating-reference", "Name a version, as in {{resolve:ssm:"+key+":1}}, or use an SSM-typed parameter, which amiroll checks.",
				"updating %s reads {{resolve:ssm:%s}} again, and a change set does not show whether that has moved", c.path, key))
		}
	}
	for _, c := range s.exports {
		found.warn(problem("export-changes", "Remove the Export, unless no stack imports it.",
			"the exported output %s changes with parameter %s, and CloudFormation fails an update that changes an export in use", c.path, c.cause))
	}
}

func unselectedGroup(code, path, cause string) *fleet.Problem {
	return problem(code, "Select "+lastID(path)+" in the same policy, or give it an AMI parameter and a launch template of its own.",
		"%s would also move the group %s, which the policy does not select", cmp.Or(cause, "the change set"), path)
}
