package starter

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/scan"
)

// addImages adds what the workload launches, and the parameters that name images. No other value is taken from SSM.
func (r *rehearsal) addImages(w *scan.Workload) {
	for _, member := range w.Members {
		for i, ref := range member.ImageRefs {
			r.addImage(ref.Image, ref)
			r.addImage(r.found.Facts.Details[member.Name].Sources[i].Image, ref)
			if image, added := r.Images[ref.Image]; added && r.found.Facts.Details[member.Name].Silent && !r.answersSomewhere(ref.Image) {
				image.Boot = "no-agent"
				r.Images[ref.Image] = image
			}
			for _, name := range []string{ref.Alias, ref.Key, ref.HomeKey, ref.Pin} {
				if id := r.found.Facts.Present(name); id != "" {
					if r.addImage(id, ref); !fleet.IsImagePattern(name) {
						r.setParameter(name, id)
					}
				}
			}
			if ref.Binding == fleet.DynamicReference && ref.Key != "" && fleet.IsImageID(ref.Image) {
				r.setParameter(ref.Key, ref.Image)
			}
		}
	}
}

// answersSomewhere reports whether a group that may have the agent launches the image. The sandbox has no agent by image, not by group.
func (r *rehearsal) answersSomewhere(image string) bool {
	return slices.ContainsFunc(r.found.Workloads, func(w *scan.Workload) bool {
		return slices.ContainsFunc(w.Members, func(member fleet.Member) bool {
			return !r.found.Facts.Details[member.Name].Silent && slices.ContainsFunc(member.ImageRefs, func(ref fleet.ImageRef) bool { return ref.Image == image })
		})
	})
}

func (r *rehearsal) addImage(id string, ref fleet.ImageRef) {
	if _, added := r.Images[id]; added || !fleet.IsImageID(id) {
		return
	}
	image, listed := r.found.Facts.Images[id]
	if !listed {
		image.Architecture = ref.Architecture()
		if !r.found.Facts.ImagesHidden {
			image.State = "deregistered"
		}
	}
	r.Images[id] = r.imageOf(image)
}

func (r *rehearsal) imageOf(image fleet.Image) scenario.Image {
	made := scenario.Image{
		Name: image.Name, Created: image.Created, Deprecated: image.Deprecated, Architecture: image.Architecture, BootMode: image.BootMode,
		RootDevice: image.RootDevice, RootSize: image.RootSize, Windows: image.Windows, Disallowed: image.Disallowed,
		SupportedTypes: image.SupportedTypes, UnsupportedTypes: image.UnsupportedTypes,
	}
	if image.Owner != r.found.Account {
		made.Owner = image.Owner
	}
	if slices.Contains([]string{"pending", "failed", "disabled", "deregistered"}, image.State) {
		made.State = image.State
	}
	return made
}

// firstVersion turns a key with a version or label to the only version that a parameter has when a run starts.
func firstVersion(key string) string {
	if name := fleet.ParameterName(key); name != key {
		return name + ":1"
	}
	return key
}

// setParameter keeps the oldest image that a parameter is given. The sandbox starts every stack on its parameter's value, and so none starts too new.
func (r *rehearsal) setParameter(key, value string) {
	name, images := fleet.ParameterName(key), r.found.Facts.Images
	if before, set := r.Parameters[name]; value != "" && (!set || (!images[value].Created.IsZero() && images[value].Created.Before(images[before].Created))) {
		r.Parameters[name] = value
	}
}

// publishNext makes up a next image for each alias and pattern that a rolling workload follows.
func (r *rehearsal) publishNext(workloads []*scan.Workload) {
	published := map[string]bool{}
	for _, w := range workloads {
		for _, member := range w.Members {
			for _, ref := range member.ImageRefs {
				if !scan.Rolls(w.Verdict) || published[ref.Alias] {
					continue
				}
				present := r.found.Facts.Images[r.found.Facts.Present(ref.Alias)]
				next := scan.NextImage(present, ref, len(published), r.Start.Add(publishAfter))
				if pattern, isPattern := fleet.ParseImagePattern(ref.Alias); isPattern {
					// Patterns may overlap, and one of their images must then be the newest.
					next.Name, next.Created = strings.ReplaceAll(pattern.Name, "*", "-next"), next.Created.Add(time.Duration(len(published))*time.Second)
				} else {
					next.Name = cmp.Or(present.Name, "image") + "-next"
					r.Timeline = append(r.Timeline, scenario.Step{After: publishAfter, SetParameter: &scenario.Parameter{Name: ref.Alias, Value: next.ID}})
				}
				r.Images[next.ID], published[ref.Alias] = r.imageOf(next), true
			}
		}
	}
}
