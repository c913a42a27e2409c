package check

import (
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// aliasesOf returns the aliases that a group follows: its policy's, or else those behind its launch template.
//
// They are traced by value, not through the template as amiroll does it: a key that the stack is given, or that
// the launch template reads, feeds the group if it has ever named an image that the group launches.
func (r *replay) aliasesOf(g *group) []string {
	for _, rules := range r.rulesOf(g, r.now) {
		if alias := rules.For(g.workload.name).Alias; alias != "" {
			return r.narrowed(alias, g)
		}
	}
	var aliases []string
	for _, key := range r.keysOf(g) {
		if slices.ContainsFunc(g.images, func(image string) bool { return r.hasNamed(key, image, time.Time{}) }) {
			aliases = append(aliases, behind(key))
		}
	}
	if len(aliases) > 0 {
		g.aliases = aliases
	}
	// While its stack is changing, or once it has gone, the last trace stands.
	return g.aliases
}

// keysOf returns whatever may be the key of an SSM parameter that a group depends on.
func (r *replay) keysOf(g *group) []string {
	return append(slices.Sorted(maps.Values(g.workload.given)), r.launchKeys(g)...)
}

// launchKeys returns those that its launch templates read at each launch.
func (r *replay) launchKeys(g *group) []string {
	live := r.account.Compute.Group(g.Group)
	if live == nil {
		return nil
	}
	var keys []string
	for _, source := range append([]compute.Override{{Template: live.Launch.Template}}, live.Launch.Overrides...) {
		if template := r.account.Compute.Template(source.Template.ID); template != nil {
			if pin := template.Tags[fleet.PinTag]; pin != "" {
				keys = append(keys, pin)
			}
			for _, version := range template.Versions {
				if key, read := strings.CutPrefix(version.Image, "resolve:ssm:"); read {
					keys = append(keys, key)
				}
			}
		}
	}
	return keys
}

// pinSpelling is how the last part of a pin's name spells an SSM name or ARN.
var pinSpelling = strings.NewReplacer("__", "_", "_.", ".", "_c", ":", ".", "/")

// behind gives the alias that a pin is named after. Any other key is its own alias.
func behind(key string) string {
	if !fleet.IsPin(key) {
		return key
	}
	if bare, noSlash := strings.CutPrefix(path.Base(key), "_n"); noSlash {
		return pinSpelling.Replace(bare)
	}
	return "/" + pinSpelling.Replace(path.Base(key))
}

// hasNamed reports whether a parameter has named the image at some time from since on.
func (r *replay) hasNamed(key, image string, since time.Time) bool {
	return slices.ContainsFunc(during(r.values[parameterName(key)], since), func(value string) bool { return imageIn(value) == image })
}

// named reports whether an alias of the group has named the image at some time from since on.
func (r *replay) named(g *group, image string, since time.Time) bool {
	return slices.ContainsFunc(r.aliasesOf(g), func(alias string) bool { return r.hasNamed(alias, image, since) })
}

func (r *replay) presentImages(g *group) []string {
	var images []string
	for _, alias := range r.aliasesOf(g) {
		for _, value := range during(r.values[parameterName(alias)], r.now) {
			images = append(images, imageIn(value))
		}
	}
	return images
}

// follows reports whether the parameter is an alias of any of the workload's groups.
func (r *replay) follows(w *workload, name string) bool {
	return slices.ContainsFunc(w.groups, func(g *group) bool {
		return slices.ContainsFunc(r.aliasesOf(g), func(alias string) bool { return parameterName(alias) == name })
	})
}

// parameterName gives the name under which the journal has a key. Only another account's parameter keeps its ARN.
func parameterName(key string) string {
	if owner, name, isARN := strings.Cut(key, ":parameter"); isARN && (strings.HasSuffix(owner, ":") || strings.HasSuffix(owner, sim.Account)) {
		return name
	}
	return key
}

func imageIn(value string) string {
	image, _ := fleet.ImageOfAlias(value)
	return image
}
