package policy

import (
	"maps"
	"slices"
	"strings"
)

// Set is all of an install's policies. Each name is in one of the two maps.
type Set struct {
	Policies map[string]Policy
	// Broken holds an *Error for each policy that cannot be used.
	Broken map[string]error
}

// Load decodes policies by name. A broken one takes with it only those that come after it:
// they could not tell whether an image has been proved.
func Load(texts map[string]string) Set {
	set := Set{Policies: map[string]Policy{}, Broken: map[string]error{}}
	names := slices.Sorted(maps.Keys(texts))
	for i, name := range names {
		if i >= MaxPolicies {
			set.Broken[name] = refuse(name, "", "there are %d policies and only the first %d by name are read: merge some", len(names), MaxPolicies)
		} else if policy, err := Decode(name, []byte(texts[name])); err != nil {
			set.Broken[name] = err
		} else {
			set.Policies[name] = policy
		}
	}
	for {
		refused := map[string]error{}
		for name := range set.Policies {
			if err := set.checkAfter(name, names); err != nil {
				refused[name] = err
			}
		}
		if len(refused) == 0 {
			return set
		}
		maps.Copy(set.Broken, refused)
		maps.DeleteFunc(set.Policies, func(name string, _ Policy) bool { return refused[name] != nil })
	}
}

// Names are those of the usable policies, sorted.
func (s Set) Names() []string { return slices.Sorted(maps.Keys(s.Policies)) }

func (s Set) checkAfter(name string, all []string) error {
	for _, earlier := range s.Policies[name].After {
		if _, usable := s.Policies[earlier]; usable {
			continue
		}
		if s.Broken[earlier] != nil {
			return refuse(name, "after", "it waits for %q, which is broken: correct that policy", earlier)
		}
		others := slices.DeleteFunc(slices.Clone(all), func(other string) bool { return other == name })
		if near, ok := Nearest(earlier, others); ok {
			return refuse(name, "after", "there is no policy %q: did you mean %q?", earlier, near)
		}
		return refuse(name, "after", "there is no policy %q: add it, or remove the name", earlier)
	}
	if cycle := s.pathTo(name, name, map[string]bool{}); cycle != nil {
		return refuse(name, "after", "the policies wait for each other (%s): remove one of these links", strings.Join(cycle, " after "))
	}
	return nil
}

// pathTo follows `after` from one policy to another, and is nil if it does not lead there.
func (s Set) pathTo(goal, from string, seen map[string]bool) []string {
	seen[from] = true
	for _, earlier := range s.Policies[from].After {
		if earlier == goal {
			return []string{from, goal}
		}
		if seen[earlier] {
			continue
		}
		if rest := s.pathTo(goal, earlier, seen); rest != nil {
			return append([]string{from}, rest...)
		}
	}
	return nil
}
