package rollout

import (
	"cmp"
	"maps"
	"slices"
)

// NoteImageNames keeps the names of the images that status mentions, but for those that Running has.
func (d *Draft) NoteImageNames() {
	r := d.Record
	var ids []string
	for _, ref := range r.ImageRefs {
		ids = append(ids, ref.Present, ref.Target, ref.Launching, ref.Good, ref.Previous)
	}
	if ro := r.Rollout; ro != nil {
		ids = slices.Concat(ids, ro.From.List(), ro.To.List())
	}
	known := r.ImageNames()
	r.Names = nil
	for _, id := range ids {
		runs := slices.ContainsFunc(r.Running, func(image RunningImage) bool { return image.ID == id })
		if name := cmp.Or(d.Images[id].Name, known[id]); name != "" && !runs {
			Put(&r.Names, id, name)
		}
	}
}

func (d *Draft) describeImages(ids []string) (images []RunningImage) {
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		if image, listed := d.Images[id]; listed {
			images = append(images, RunningImage{ID: id, Name: image.Name, Created: image.Created})
		}
	}
	return images
}

// ImageNames gives, by id, all that the record knows.
func (r *Record) ImageNames() map[string]string {
	names := maps.Clone(r.Names)
	for _, image := range r.Running {
		if image.Name != "" {
			Put(&names, image.ID, image.Name)
		}
	}
	return names
}
