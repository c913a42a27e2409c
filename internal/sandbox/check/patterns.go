package check

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/params"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// patterns turns each change in what an image pattern names into the write of a parameter, so that every checker takes it for an alias.
type patterns struct {
	// images are the scenario's, oldest first, and states holds each one's state as of the replay.
	images []*compute.Image
	states map[string]string
	// instants are those still to come at which an image is created or deprecated.
	instants []time.Time
	// named holds what each pattern of a policy names now, for each kind of machine.
	named map[string]string
	// matching holds the images that each of those could ever name.
	matching map[string][]*compute.Image
}

func newPatterns(a *account.Account) *patterns {
	p := &patterns{states: map[string]string{}, named: map[string]string{}, matching: map[string][]*compute.Image{}}
	for id := range a.Scenario.Images {
		image := a.Compute.Image(id)
		p.images, p.states[id] = append(p.images, image), image.State
		p.instants = append(p.instants, image.Created, image.Deprecated)
	}
	slices.SortFunc(p.images, func(a, b *compute.Image) int {
		return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
	})
	p.instants = slices.DeleteFunc(p.instants, func(at time.Time) bool { return !at.After(a.World.Now()) })
	slices.SortFunc(p.instants, time.Time.Compare)
	return p
}

// forMachine is the alias that a pattern is to a group on the image.
func forMachine(pattern fleet.ImagePattern, image *compute.Image) string {
	if pattern.Architecture = image.Architecture; image.Windows {
		pattern.Architecture += "-windows"
	}
	return pattern.String()
}

// narrowed gives the aliases that a policy's alias is to a group: itself, unless it is a pattern.
func (r *replay) narrowed(alias string, g *group) []string {
	pattern, isPattern := fleet.ParseImagePattern(alias)
	if !isPattern {
		return []string{alias}
	}
	var aliases []string
	// An outside update may since have given it an image that its instance types cannot boot.
	for _, id := range g.firstImages {
		if image := r.account.Compute.Image(id); image != nil && !slices.Contains(aliases, forMachine(pattern, image)) {
			aliases = append(aliases, forMachine(pattern, image))
		}
	}
	return aliases
}

// patternsUntil plays the images that are created or deprecated up to a time.
func (r *replay) patternsUntil(now time.Time) {
	for p := r.patterns; len(p.instants) > 0 && !p.instants[0].After(now); {
		at := p.instants[0]
		p.instants = p.instants[1:]
		r.rename(at)
	}
}

// patternsAfter plays what a fact has changed: a policy's patterns, or an image's state.
func (r *replay) patternsAfter(entry sim.Entry) {
	p := r.patterns
	switch fact := entry.Fact.(type) {
	case account.StepTaken:
		if set := fact.Step.SetImage; set != nil {
			p.states[set.ID] = set.State
			r.rename(entry.At)
		}
	case account.PolicySet:
		aliases := []string{fact.Policy.Alias}
		for _, own := range fact.Policy.Overrides {
			aliases = append(aliases, own.Alias)
		}
		for _, alias := range aliases {
			if pattern, isPattern := fleet.ParseImagePattern(alias); isPattern {
				p.follow(pattern)
			}
		}
		r.rename(entry.At)
	}
}

func (r *replay) rename(at time.Time) {
	p := r.patterns
	for _, alias := range slices.Sorted(maps.Keys(p.matching)) {
		offered, before := p.offered(alias, at), p.named[alias]
		if len(r.values[alias]) > 0 && len(offered) > 0 {
			// When a pattern is first followed, it is taken to have named each of its images in turn.
			offered = offered[len(offered)-1:]
		}
		if len(offered) == 0 && before != "" {
			p.named[alias] = ""
			r.take(sim.Entry{At: at, Fact: params.Deleted{Name: alias}})
		}
		for _, image := range offered {
			if before = p.named[alias]; image != before {
				p.named[alias] = image
				r.take(sim.Entry{At: at, Fact: params.Written{Name: alias, Value: image, Previous: before, Principal: sim.Outsider}})
			}
		}
	}
}

var wildcards = strings.NewReplacer(`\*`, ".*", `\?`, ".?")

func globbed(pattern, text string) bool {
	return regexp.MustCompile("^" + wildcards.Replace(regexp.QuoteMeta(pattern)) + "$").MatchString(text)
}

func (p *patterns) follow(pattern fleet.ImagePattern) {
	matching := map[string][]*compute.Image{}
	for _, image := range p.images {
		own := image.Owner == sim.Account
		matches := (slices.Contains(pattern.Owners, image.Owner) || slices.Contains(pattern.Owners, image.OwnerID()) || (own && slices.Contains(pattern.Owners, "self"))) && globbed(pattern.Name, image.Name)
		for key, value := range pattern.Tags {
			tag, has := image.Tags[key]
			matches = matches && has && (own || strings.HasPrefix(key, "ec2:SharedTag/")) && globbed(value, tag)
		}
		if alias := forMachine(pattern, image); matches {
			matching[alias] = append(matching[alias], image)
		}
	}
	maps.Copy(p.matching, matching)
}

func (p *patterns) offered(alias string, at time.Time) []string {
	var ids []string
	for _, image := range p.matching[alias] {
		if p.states[image.ID] == "available" && !image.Created.After(at) && (image.Deprecated.IsZero() || image.Deprecated.After(at)) {
			ids = append(ids, image.ID)
		}
	}
	return ids
}

// onlyDeprecated reports whether a pattern would still offer the image, but for its deprecation date.
func (r *replay) onlyDeprecated(alias, id string) bool {
	return r.patterns.states[id] == "available" && slices.ContainsFunc(r.patterns.matching[alias], func(image *compute.Image) bool {
		return image.ID == id && !image.Deprecated.IsZero() && !image.Deprecated.After(r.now)
	})
}

// newestButDeprecated reports whether the group's pattern has lately offered only an older image, to which it must not go back.
func (r *replay) newestButDeprecated(g *group, image string) bool {
	return slices.ContainsFunc(r.aliasesOf(g), func(alias string) bool {
		return r.onlyDeprecated(alias, image) && slices.ContainsFunc(during(r.values[alias], r.noticed()), func(offered string) bool { return r.older(offered, image) })
	})
}
