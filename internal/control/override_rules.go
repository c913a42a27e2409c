package control

import (
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/directive"
)

// endingsKept is how long a resume, a release or the end of a bypass is kept though it hides nothing:
// until then, a repeat could still finish an earlier request that it must overrule.
const endingsKept = 2 * resumeWithin

// applyOverride places a change by the time at which it was first asked for, so that a late repeat never overrules what came after it.
func applyOverride(s *directive.Overrides, e entry) {
	origin, image := e.Origin, e.Request.Image
	switch e.Request.Action {
	case api.ActionPause, api.ActionResume:
		pause := directive.Pause{Origin: origin, Selector: e.Selector, Resume: e.Request.Action == api.ActionResume}
		if e.Request.For != "" {
			pause.Until = origin.At.Add(e.Request.Duration())
		}
		s.Pauses = inserted(s.Pauses, pause, func(p directive.Pause) directive.Origin { return p.Origin })
	case api.ActionBypass:
		bypass := directive.Bypass{Origin: origin, Selector: e.Selector, Until: origin.At.Add(e.Request.Duration())}
		s.Bypasses = inserted(s.Bypasses, bypass, func(b directive.Bypass) directive.Origin { return b.Origin })
	case api.ActionQuarantine:
		if !origin.At.Before(s.Released[image].At) {
			s.Quarantined = withLatest(s.Quarantined, image, origin)
		}
	case api.ActionRelease:
		s.Released = withLatest(s.Released, image, origin)
		if !s.Quarantined[image].At.After(origin.At) {
			delete(s.Quarantined, image)
		}
	}
}

func inserted[T any](list []T, item T, originOf func(T) directive.Origin) []T {
	origin := originOf(item)
	if slices.ContainsFunc(list, func(other T) bool { return originOf(other).ID == origin.ID }) {
		return list
	}
	if later := slices.IndexFunc(list, func(other T) bool { return originOf(other).At.After(origin.At) }); later >= 0 {
		return slices.Insert(list, later, item)
	}
	return append(list, item)
}

func withLatest(byImage map[string]directive.Origin, image string, origin directive.Origin) map[string]directive.Origin {
	if byImage == nil {
		byImage = map[string]directive.Origin{}
	}
	if !byImage[image].At.After(origin.At) {
		byImage[image] = origin
	}
	return byImage
}

// rule is a pause or a bypass, as far as pruning goes.
type rule struct {
	selector *directive.Selector
	at       time.Time
	// on is false for one that only ends earlier ones.
	on bool
	// passing is set for a pause with an end, after which earlier ones decide again.
	passing bool
}

func pauseRule(p *directive.Pause) rule { return rule{&p.Selector, p.At, !p.Resume, !p.Until.IsZero()} }

func bypassRule(now time.Time) func(*directive.Bypass) rule {
	return func(b *directive.Bypass) rule { return rule{&b.Selector, b.At, now.Before(b.Until), false} }
}

// pruneOverrides drops what can no longer decide anything, as the gate reads this record for every launch.
func pruneOverrides(s *directive.Overrides, now time.Time) {
	s.Pauses = inEffect(s.At(now).Pauses, pauseRule, now.Add(-endingsKept))
	s.Bypasses = inEffect(s.Bypasses, bypassRule(now), now.Add(-endingsKept))
}

func standingPauses(pauses []directive.Pause, now time.Time) []directive.Pause {
	return inEffect(pauses, pauseRule, now)
}

func standingBypasses(bypasses []directive.Bypass, now time.Time) []directive.Bypass {
	return inEffect(bypasses, bypassRule(now), now)
}

// inEffect trims each rule by the later ones, and drops endings that end nothing, unless they came after keepAfter.
func inEffect[T any](list []T, ruleOf func(*T) rule, keepAfter time.Time) []T {
	var kept []T
	for i, item := range list {
		this := ruleOf(&item)
		for j := i + 1; j < len(list) && !this.selector.Empty(); j++ {
			if later := ruleOf(&list[j]); !later.passing {
				*this.selector = without(*this.selector, *later.selector)
			}
		}
		ends := slices.ContainsFunc(kept, func(earlier T) bool {
			other := ruleOf(&earlier)
			return other.on && !disjoint(*other.selector, *this.selector)
		})
		if !this.selector.Empty() && (this.on || ends || this.at.After(keepAfter)) {
			kept = append(kept, item)
		}
	}
	return kept
}

// without takes from a selector the names for which a later one decides; it is empty if that leaves nothing.
func without(s, later directive.Selector) directive.Selector {
	within := func(names, wider []string) bool {
		return len(wider) == 0 || (len(names) > 0 && len(except(names, wider)) == 0)
	}
	laterNamed, named := len(later.Stacks)+len(later.Groups) > 0, len(s.Stacks)+len(s.Groups) > 0
	namesWithin := !laterNamed || (named && len(except(s.Stacks, later.Stacks))+len(except(s.Groups, later.Groups)) == 0)
	policiesWithin, aliasesWithin := within(s.Policies, later.Policies), within(s.Aliases, later.Aliases)
	switch {
	case later.Empty():
	case namesWithin && policiesWithin && aliasesWithin:
		return directive.Selector{}
	case policiesWithin && aliasesWithin:
		s.Stacks, s.Groups = except(s.Stacks, later.Stacks), except(s.Groups, later.Groups)
	case namesWithin && aliasesWithin:
		s.Policies = except(s.Policies, later.Policies)
	case namesWithin && policiesWithin:
		s.Aliases = except(s.Aliases, later.Aliases)
	}
	return s
}

// disjoint reports whether no workload can match both: each has one stack and one policy, but may have many groups and aliases.
func disjoint(a, b directive.Selector) bool {
	noneShared := func(x, y []string) bool { return len(x) > 0 && len(y) > 0 && len(except(x, y)) == len(x) }
	return noneShared(a.Policies, b.Policies) || (len(a.Groups)+len(b.Groups) == 0 && noneShared(a.Stacks, b.Stacks))
}

func except(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}
