package rollout

import (
	"cmp"
	"slices"

	"github.com/amiroll/amiroll/internal/fleet"
)

// LiveTrack joins a stored Track to what was just observed of it.
type LiveTrack struct {
	*Track
	Feeds     []fleet.Feed
	Instances []Instance
}

// Instance is one of a track's.
type Instance struct {
	fleet.Instance
	Group string
}

// Track finds the one with the handle; nil if the workload has none now.
func (d *Draft) Track(handle string) *LiveTrack {
	if found := slices.IndexFunc(d.Tracks, func(t *LiveTrack) bool { return t.Handle == handle }); found >= 0 {
		return d.Tracks[found]
	}
	return nil
}

// Aim is the track's image among some. One with none stays where it is: an update would otherwise take its alias's newest value.
func (t *LiveTrack) Aim(images Images) string { return cmp.Or(images[t.Handle], t.Feed().Image) }

// FollowsOnly words why the image of a launch template that reads an alias cannot be chosen.
func (t *LiveTrack) FollowsOnly() fleet.Problem {
	return Problemf("follows-only", "Point the launch template at a pin (terraform/modules/pin), which amiroll can hold and move back.",
		"the launch template reads %s at each launch, so amiroll can neither hold it back nor roll it back", t.Alias)
}

// Feed stands for all of its feeds, which share their handle.
func (t *LiveTrack) Feed() fleet.Feed { return t.Feeds[0] }

// Launches reports whether every new instance would boot the image.
func (t *LiveTrack) Launches(image string) bool {
	return !slices.ContainsFunc(t.Feeds, func(feed fleet.Feed) bool { return feed.Image != image })
}

// SettledOn reports whether the launch templates and all instances have the image.
// One that EC2 does not list yet has only just been launched, from those templates.
func (t *LiveTrack) SettledOn(image string) bool {
	return t.Launches(image) &&
		!slices.ContainsFunc(t.Instances, func(i Instance) bool { return i.Image != image && (i.Image != "" || !i.Starting()) })
}

// Serves reports whether an instance of the image is in service.
func (t *LiveTrack) Serves(image string) bool {
	return slices.ContainsFunc(t.Instances, func(i Instance) bool { return i.Image == image && i.InService() })
}

// MakeGood makes the image the one to return to.
func (d *Draft) MakeGood(t *LiveTrack, image string) {
	if t.Good != image {
		t.Previous, t.Good, t.GoodSince = t.Good, image, d.Now
	}
}
