package scan

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

// This file chooses what a workload is to follow, where it names no alias itself.

const followRemedy = "Publish each new image's id to an SSM parameter and set that as the policy's `alias`, or give the policy an `image` of your own."

// ownAlias is the parameter that an image reference follows, or of which it reads one version; empty if there is none.
func ownAlias(ref fleet.ImageRef) string {
	if alias := cmp.Or(ref.Alias, fleet.ParameterName(ref.Key)); !fleet.IsPin(alias) {
		return alias
	}
	return ""
}

// aliasesInUse lists those that name an image, the most followed first.
func (s *scanner) aliasesInUse(workloads []fleet.Workload) []string {
	followers := map[string]int{}
	for _, w := range workloads {
		for _, ref := range imageRefs(w) {
			if s.Present(ownAlias(ref)) != "" {
				followers[ownAlias(ref)]++
			}
		}
	}
	return slices.SortedFunc(maps.Keys(followers), func(a, b string) int { return cmp.Or(followers[b]-followers[a], cmp.Compare(a, b)) })
}

// Present is the image that an alias names; empty if it names none.
func (f Facts) Present(alias string) string {
	id, _ := fleet.ImageOfAlias(f.Values[alias])
	return id
}

// chooseRules says how the workload's images are to be moved, and after what. The problem is why nothing can be proposed.
func (s *scanner) chooseRules(ctx context.Context, w fleet.Workload, aliases []string) (rules Rules, _ fleet.Problem) {
	refs, needsAlias := imageRefs(w), false
	for _, ref := range refs {
		if len(ref.Overrides) > 0 {
			rules.Parameter, needsAlias = cmp.Or(rules.Parameter, ref.Overrides[0]), true
		}
		rules.EditLaunchTemplates = rules.EditLaunchTemplates || ref.Binding == fleet.LaunchTemplate
		needsAlias = needsAlias || (ref.Alias == "" && (ref.Binding.ThroughStack() || ref.Binding == fleet.LaunchTemplate || ref.Pin != ""))
	}
	if !needsAlias {
		return rules, fleet.Problem{}
	}
	if rules.Alias = s.bestAlias(refs, aliases); rules.Alias != "" {
		return rules, fleet.Problem{}
	}
	var why fleet.Problem
	rules.Image, why = s.patternFor(ctx, refs)
	return rules, why
}

// bestAlias prefers one that the workload names, then one that names its very image, then one that names a later build of it.
func (s *scanner) bestAlias(refs []fleet.ImageRef, aliases []string) (best string) {
	const none, later, same, own = 0, 1, 2, 3
	fit := func(alias string, ref fleet.ImageRef) int {
		launches, present := s.Images[ref.Image], s.Images[s.Present(alias)]
		switch {
		case ownAlias(ref) == alias:
			return own
		case ref.Alias != "":
			// The policy's alias would take it off its own.
			return none
		case s.Present(alias) == ref.Image:
			return same
		case sameFamily(launches, present) && !present.Created.Before(launches.Created):
			return later
		}
		return none
	}
	bestFit := none
	for _, alias := range aliases {
		worst := own
		for _, ref := range refs {
			worst = min(worst, fit(alias, ref))
		}
		if worst > bestFit {
			best, bestFit = alias, worst
		}
	}
	return best
}

func sameFamily(a, b fleet.Image) bool {
	return a.Owner == b.Owner && a.Architecture == b.Architecture && a.Windows == b.Windows && a.Name != "" &&
		namePattern(a.Name) != "" && namePattern(a.Name) == namePattern(b.Name)
}

func (s *scanner) patternFor(ctx context.Context, refs []fleet.ImageRef) (*Pattern, fleet.Problem) {
	if hidden := s.snapshot.failure(listImages); hidden.Exists() {
		return nil, hidden
	}
	var images []fleet.Image
	for _, ref := range refs {
		image, listed := s.Images[ref.Image]
		switch {
		case ref.Alias != "":
			return nil, severalFamilies(ref.Alias, "another image")
		case !listed:
			return nil, rollout.Problemf("no-alias", followRemedy, "it launches %s, which EC2 no longer lists, so nothing shows which images come after it", cmp.Or(ref.Image, "an image"))
		case namePattern(image.Name) == "":
			return nil, rollout.Problemf("no-alias", followRemedy, "no alias in use names %s, and its name has no date or version to tell its later builds by", image.Name)
		}
		images = append(images, image)
	}
	first, name := images[0], namePattern(images[0].Name)
	for _, image := range images {
		switch {
		case image.Owner != first.Owner || image.Windows != first.Windows || anyArchitecture(namePattern(image.Name)) != anyArchitecture(name):
			return nil, severalFamilies(first.Name, image.Name)
		case namePattern(image.Name) != name:
			name = anyArchitecture(name)
		}
	}
	pattern := &Pattern{Owners: []string{first.Owner}, Name: name}
	if first.Owner == s.Account {
		pattern.Owners = []string{"self"}
	}
	for _, match := range s.matching(ctx, pattern.fleet()) {
		mayBeTaken := slices.ContainsFunc(images, func(image fleet.Image) bool { return image.Architecture == match.Architecture })
		if mayBeTaken && !slices.ContainsFunc(images, func(image fleet.Image) bool { return sameFamily(image, match) }) {
			return nil, rollout.Problemf("no-alias", followRemedy, "no alias in use names %s, and the pattern %s would match %s too", first.Name, name, match.Name)
		}
	}
	return pattern, fleet.Problem{}
}

func severalFamilies(one, other string) fleet.Problem {
	return rollout.Problemf("one-alias", "Have each launch template read an alias of its own: in a stack, by a parameter of type AWS::SSM::Parameter::Value<AWS::EC2::Image::Id>.",
		"it launches both %s and %s, and a policy gives a workload only one alias or image to follow", one, other)
}
