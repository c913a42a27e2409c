package binding

import (
	"cmp"
	"maps"
	"slices"

	"github.com/amiroll/amiroll/internal/fleet"
)

// Foresee gives the image reference that a declared group would have once deployed, and all that would keep its image from moving.
func (p *Composition) Foresee(groupPath string, traced ImageRef) (fleet.ImageRef, []fleet.Problem) {
	ref := fleet.ImageRef{
		Path: traced.Path, Binding: traced.Binding, Parameter: traced.Parameter, Key: traced.Key, HomeKey: traced.Key,
		AllowedValues: traced.AllowedValues, AllowedPattern: traced.AllowedPattern,
	}
	found := &Findings{}
	found.block(traced.Problem)
	if _, declared := p.sources[traced.Path]; declared && groupPath != "" && ref.Binding != fleet.LaunchTime {
		found.block(p.NotFollowed(groupPath, groupPath, traced.Path, ""))
	}
	if ref.Parameter != "" {
		found.block(Constrained(ref))
	}
	if aliased := ref; ref.Binding == fleet.LaunchTime && fleet.NamesVersion(ref.Key) {
		p.chooseAlias("STACK-NAME", cmp.Or(groupPath, ref.Path), &aliased, found)
	}
	return ref, found.Problems
}

// Sized returns a group as its template would make it, with the size that it would start at. Where a parameter
// has no value yet, the group starts at one and has room to scale, as the most can go wrong then.
func (p *Composition) Sized(path string, refs []fleet.ImageRef, found *Findings) fleet.Member {
	const room = 10
	group := p.groups[path].item
	declared := group.Declared
	least := *cmp.Or(declared.Min, new(min(1, *cmp.Or(declared.Desired, declared.Max, new(1)))))
	desired := *cmp.Or(declared.Desired, &least)
	size := fleet.Capacity{Min: least, Desired: desired, Max: *cmp.Or(declared.Max, new(max(desired, group.KeptInService)+room))}
	for _, properties := range group.Sizing {
		if slices.Contains(properties, fleet.MinSize) && slices.Contains(properties, fleet.MaxSize) && declared.Max == nil {
			fixed := max(desired, group.KeptInService+1)
			size = fleet.Capacity{Min: fixed, Desired: fixed, Max: fixed}
		}
	}
	member := p.Member(fleet.Group{Name: path, Capacity: size}, path, refs, found)
	if member.Declared.Unreadable != "" && len(group.Unvalued) > 0 {
		member.Declared.Unreadable = ""
		for _, property := range group.Unvalued {
			*member.Declared.Of(property) = new(size.Of(property))
		}
	}
	return member
}

// ForeseeMoves finds the root's SSM-typed parameters that MovedParameters will one day name: those that read an
// alias of the members without being driven, and those that read another image. unused is what Review gave.
func (p *Composition) ForeseeMoves(members []fleet.Member, unused map[string][]string, found *Findings) {
	root := p.stacks[0]
	driven, aliases := map[string]bool{}, map[string]bool{}
	for _, member := range members {
		for _, ref := range member.ImageRefs {
			if ref.Parameter != "" {
				driven[ref.Parameter], aliases[ref.Key] = true, ref.Key != ""
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(root.Analysis.Parameters)) {
		switch declared, key := root.Analysis.Parameters[name], root.value(name); {
		case len(driven) == 0 || !declared.SSM || driven[name] || slices.Contains(unused[root.Stack.ID], name):
		case aliases[key]:
			found.block(problem("parameter-moved", "Point "+name+" at a parameter that moves only when you deploy, or make it a plain AWS::EC2::Image::Id.",
				"parameter %s reads the alias %s too, so each new image would also change what is no selected group", name, key))
		case declared.ImageType:
			found.warn(problem("other-alias", "Deploy the stack whenever that moves, or make "+name+" a plain AWS::EC2::Image::Id.",
				"parameter %s reads another image from SSM; once that moves, any update would take it, and rollouts are blocked", name))
		}
	}
}
