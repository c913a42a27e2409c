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
	names := d.ImageNames(ids)
	for _, image := range r.Running {
		delete(names, image.ID)
	}
	if r.Names = nil; len(names) > 0 {
		r.Names = names
	}
}

// ImageNames gives, by id, the names that are known of some images.
func (d *Draft) ImageNames(ids []string) (names map[string]string) {
	known := d.Record.ImageNames()
	for _, id := range ids {
		if name := cmp.Or(d.Images[id].Name, known[id]); name != "" {
			Put(&names, id, name)
		}
	}
	return names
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
