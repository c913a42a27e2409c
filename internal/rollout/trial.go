package rollout

import (
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
)

// LongestTrial is the most of a bake for which an image on trial must stay healthy.
const LongestTrial = time.Hour

// TrialLength is how long an instance must have run well to show that its image works in the group.
func (d *Draft) TrialLength() time.Duration { return min(d.Policy.Bake, LongestTrial) }

// IsOnTrial reports whether the image has reached a launch template, and has yet to work in any group there.
func (r *Record) IsOnTrial(image string) bool {
	return r.OnTrial != nil && len(r.OnTrial.Passed) == 0 && slices.Contains(r.OnTrial.To.List(), image)
}

// IsOnTrialIn is IsOnTrial for one group, as what works in one may not serve in another.
func (r *Record) IsOnTrialIn(group, image string) bool {
	return r.OnTrial != nil && !slices.Contains(r.OnTrial.Passed, group) && slices.Contains(r.OnTrial.To.List(), image)
}

// UndoesOnTrial reports whether amiroll would go back from the image by itself, if it failed in the group.
func (d *Draft) UndoesOnTrial(group, image string) bool {
	return d.Record.IsOnTrialIn(group, image) && !d.Policy.Observe && !d.Overrides.Retired && d.Unfit == nil
}

// NoteServed remembers that the image has worked behind the group's load balancers.
func (g *GroupGate) NoteServed(member fleet.Member, image string) {
	g.Served = withLatest(g.Served, image, member)
}

// Unserved names an image that the group has in service behind a load balancer, and that has not worked there; empty if there is none.
func (g GroupGate) Unserved(member fleet.Member) string {
	for _, instance := range member.Instances {
		if len(member.Balancers) > 0 && instance.InService() && instance.Image != "" && !slices.Contains(g.Served, instance.Image) {
			return instance.Image
		}
	}
	return ""
}

// AwaitsHealth reports whether a survey must ask the workload's load balancers about an image that has yet to work in a group.
func (r *Record) AwaitsHealth(w fleet.Workload) bool {
	return r.Rollout == nil && slices.ContainsFunc(w.Members, func(member fleet.Member) bool { return r.Groups[member.Name].Unserved(member) != "" })
}

// withLatest adds an image to a short list of them, from which none goes that the group runs.
func withLatest(images []string, image string, member fleet.Member) []string {
	const imagesKept = 5
	if image == "" || slices.Contains(images, image) {
		return images
	}
	spare := len(images) + 1 - imagesKept
	return append(slices.DeleteFunc(slices.Clone(images), func(old string) bool {
		if spare <= 0 || slices.ContainsFunc(member.Instances, func(i fleet.Instance) bool { return i.Image == old }) {
			return false
		}
		spare--
		return true
	}), image)
}
