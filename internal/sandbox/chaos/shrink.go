package chaos

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/sandbox/scenario"
)

// Shrink takes steps, faults and settings out of a plot for as long as it still fails. A long one also ends as soon as it can:
// fails says when its violation comes.
func Shrink(p Plot, fails func(Plot) (at time.Time, does bool)) Plot {
	try := func(smaller Plot) bool {
		at, does := fails(smaller)
		if does {
			p = smaller.endingBy(at)
		}
		return does
	}
	try(p)
	for shrunk := true; shrunk; {
		shrunk = slices.ContainsFunc(p.withFewerSettings(), try)
		if shrunk {
			continue
		}
		// Steps go in runs of half the timeline, then of a quarter, and so on: a long plot has hundreds.
		for run := max(len(p.Timeline)/2, 1); run > 0; run /= 2 {
			for end := len(p.Timeline); end > 0; end = min(end-run, len(p.Timeline)) {
				smaller := p
				smaller.Timeline = slices.Delete(slices.Clone(p.Timeline), max(end-run, 0), end)
				shrunk = try(smaller) || shrunk
			}
		}
	}
	// A name pattern uses images that nothing names.
	try(p.withoutUnusedImages())
	return p
}

// endingBy leaves a long plot long, which is what decides how it is played.
func (p Plot) endingBy(at time.Time) Plot {
	p.RunFor = min(p.RunFor, at.Sub(start).Truncate(day)+day)
	p.Timeline = slices.DeleteFunc(slices.Clone(p.Timeline), func(step object) bool {
		after, _ := time.ParseDuration(step["after"].(string)) // the author wrote it
		return after > p.RunFor
	})
	return p
}

func (p Plot) withoutUnusedImages() Plot {
	bare := p
	bare.Images = nil
	text := bare.Text()
	p.Images = maps.Clone(p.Images)
	maps.DeleteFunc(p.Images, func(id string, _ any) bool { return id != firstImage && !strings.Contains(text, id) })
	return p
}

func (p Plot) withFewerSettings() []Plot {
	var plots []Plot
	vary := func(change func(*Plot)) {
		varied := p
		change(&varied)
		plots = append(plots, varied)
	}
	if len(p.Faults) > 0 {
		vary(func(v *Plot) { v.Faults = nil })
	}
	for _, part := range []func(*Plot) *object{
		func(v *Plot) *object { return &v.Stacks }, func(v *Plot) *object { return &v.Groups },
		func(v *Plot) *object { return &v.Policies }, func(v *Plot) *object { return &v.Faults },
	} {
		for _, name := range scenario.Names(*part(&p)) {
			if name != "until" {
				vary(func(v *Plot) { *part(v) = without(*part(v), name) })
			}
		}
	}
	for _, name := range scenario.Names(p.Policies) {
		rules := p.Policies[name].(object)
		for _, key := range scenario.Names(without(rules, "select", "windows", "alias", "gate", "bake")) {
			vary(func(v *Plot) {
				v.Policies = maps.Clone(p.Policies)
				v.Policies[name] = without(rules, key)
			})
		}
	}
	return plots
}

func without(entries object, keys ...string) object {
	entries = maps.Clone(entries)
	maps.DeleteFunc(entries, func(key string, _ any) bool { return slices.Contains(keys, key) })
	return entries
}
