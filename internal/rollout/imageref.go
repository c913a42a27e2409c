package rollout

import (
	"cmp"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
)

// LiveImageRef joins a stored image reference to what was just observed of it.
type LiveImageRef struct {
	*ImageRef
	// Uses has one for each group and launch template that reads it.
	Uses      []fleet.ImageRef
	Instances []Instance
}

// Instance is one that was launched through an image reference.
type Instance struct {
	fleet.Instance
	Group string
}

// ImageRef finds the one with the name; nil if the workload has none now.
func (d *Draft) ImageRef(refName string) *LiveImageRef {
	if found := slices.IndexFunc(d.ImageRefs, func(ref *LiveImageRef) bool { return ref.Name == refName }); found >= 0 {
		return d.ImageRefs[found]
	}
	return nil
}

// Aim is the image reference's image among some. One with none stays where it is: an update would otherwise take its alias's newest value.
func (ref *LiveImageRef) Aim(images Images) string {
	return cmp.Or(images[ref.Name], ref.AnyUse().Image)
}

// FollowsOnly words why the image of a launch template that reads an alias cannot be chosen.
func (ref *LiveImageRef) FollowsOnly() fleet.Problem {
	return Problemf("follows-only", "Point the launch template at a pin (terraform/modules/pin), which amiroll can hold and move back.",
		"the launch template reads %s at each launch, so amiroll can neither hold it back nor roll it back", ref.Alias)
}

// Immovable is why amiroll can only judge its image, and not move it; zero if it can.
func (ref *LiveImageRef) Immovable() (why fleet.Problem) {
	for _, use := range ref.Uses {
		why = cmp.Or(why, use.Immovable)
	}
	return why
}

// ApplyRemedy says how to keep Terraform from changing the image of a launch template that amiroll edits. It is empty for any other.
func (ref *LiveImageRef) ApplyRemedy() string {
	if ref.AnyUse().Binding != fleet.LaunchTemplate {
		return ""
	}
	return "To keep terraform apply from doing that, add lifecycle { ignore_changes = [image_id] } to the aws_launch_template, " +
		"or put it on a pin: set image_id and tags to the outputs image and template_tags of terraform/modules/pin."
}

// AnyUse stands for all of its Uses, which read the same parameter or key.
func (ref *LiveImageRef) AnyUse() fleet.ImageRef { return ref.Uses[0] }

// Launches reports whether every new instance would boot the image.
func (ref *LiveImageRef) Launches(image string) bool {
	return !slices.ContainsFunc(ref.Uses, func(use fleet.ImageRef) bool { return use.Image != image })
}

// AllLaunch reports whether each image reference Launches its Aim among the images.
func (d *Draft) AllLaunch(images Images) bool {
	return !slices.ContainsFunc(d.ImageRefs, func(ref *LiveImageRef) bool { return !ref.Launches(ref.Aim(images)) })
}

// SettledOn reports whether the launch templates and all instances have the image.
// One that EC2 does not list yet has only just been launched, from those templates.
func (ref *LiveImageRef) SettledOn(image string) bool {
	return ref.Launches(image) &&
		!slices.ContainsFunc(ref.Instances, func(i Instance) bool { return i.Image != image && (i.Image != "" || !i.Starting()) })
}

// Serves reports whether an instance of the image is in service.
func (ref *LiveImageRef) Serves(image string) bool {
	return slices.ContainsFunc(ref.Instances, func(i Instance) bool { return i.Image == image && i.InService() })
}

// MakeGood makes the image the one to return to.
func (d *Draft) MakeGood(ref *LiveImageRef, image string) {
	if ref.Good != image {
		ref.UnprovedSince = cmp.Or(ref.UnprovedSince, ref.GoodSince)
		if _, proved := d.Record.Proofs[ref.Good]; proved {
			ref.UnprovedSince = time.Time{}
		}
		ref.Previous, ref.Good, ref.GoodSince = ref.Good, image, d.Now
	}
}

// TargetsOf lists the rollout's targets for one group.
func (d *Draft) TargetsOf(member fleet.Member) []string {
	var images []string
	for _, ref := range d.ImageRefs {
		used := slices.ContainsFunc(member.ImageRefs, func(use fleet.ImageRef) bool {
			return slices.ContainsFunc(ref.Uses, func(other fleet.ImageRef) bool {
				return other.Path == use.Path && other.Source.TemplateID == use.Source.TemplateID && other.Alias == use.Alias
			})
		})
		if image := d.Record.Rollout.To[ref.Name]; used && image != "" {
			images = append(images, image)
		}
	}
	return images
}
