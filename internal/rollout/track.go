package rollout

import (
	"slices"

	"github.com/amiroll/amiroll/internal/fleet"
)

// LiveTrack joins a stored Track to what was just observed of it.
type LiveTrack struct {
	*Track
	Feeds     []fleet.Feed
	Instances []Instance
}

type Instance struct {
	fleet.Instance
	Group string
}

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

func (t *LiveTrack) Serves(image string) bool {
	return slices.ContainsFunc(t.Instances, func(i Instance) bool { return i.Image == image && i.InService() })
}

func (d *Draft) MakeGood(t *LiveTrack, image string) {
	if t.Good != image {
		t.Previous, t.Good, t.GoodSince = t.Good, image, d.Now
	}
}
