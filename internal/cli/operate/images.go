package operate

import (
	"cmp"
	"maps"
	"regexp"
	"slices"

	"github.com/amiroll/amiroll/internal/rollout"
)

// names are those of images, by id.
type names map[string]string

func namesOf(workloads ...rollout.Status) names {
	all := names{}
	for _, w := range workloads {
		maps.Copy(all, w.ImageNames)
		for _, image := range w.Runs {
			all[image.ID] = image.Name
		}
	}
	return all
}

// of is the image's name, or its id if it has none.
func (n names) of(id string) string { return cmp.Or(n[id], id) }

// full is its name and its id.
func (n names) full(id string) string {
	if n[id] == "" {
		return id
	}
	return n[id] + " (" + id + ")"
}

func (n names) list(ids []string) string {
	named := make([]string, len(ids))
	for i, id := range ids {
		named[i] = n.of(id)
	}
	return joined(named)
}

func (n names) change(from, to []string) string {
	if len(from)+len(to) == 0 {
		return ""
	}
	return n.list(from) + " -> " + n.list(to)
}

// A command in backticks matches whole, and so keeps the ids that it needs.
var imageOrCommand = regexp.MustCompile("`[^`]*`|\\bami-[0-9a-f]{8,17}\\b")

// in names the images in a sentence.
func (n names) in(text string) string { return imageOrCommand.ReplaceAllStringFunc(text, n.of) }

// targetOf is the image that a workload is on its way to, if any. The one that it stays on is no target.
func targetOf(w rollout.Status, image rollout.ImageStatus) string {
	switch stays := image.Target == image.LastGood && (image.Target != image.Present || w.BehindSince == nil); {
	case image.Target != "" && !stays:
		return image.Target
	case w.Forecast != nil && image.Present != image.LastGood:
		return image.Present
	}
	return ""
}

func targetsOf(w rollout.Status) (ids []string) {
	for _, image := range w.Images {
		if target := targetOf(w, image); target != "" && !slices.Contains(ids, target) {
			ids = append(ids, target)
		}
	}
	return ids
}
