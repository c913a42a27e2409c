package hooks

import (
	"slices"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

// KeepsPace reports whether the gate can hold the group's stack for as long as its load balancer may take.
func KeepsPace(d *rollout.Draft, member fleet.Member) bool {
	return canPace(d, member) && d.Policy.Gate.LongestPacing() >= TimeToServe(d, member)+Reaction
}

// canPace reports whether the gate can make the group's stack wait at all, by holding the next batch.
func canPace(d *rollout.Draft, member fleet.Member) bool {
	gate := d.Record.Groups[member.Name]
	return member.RolledBy.InBatches() && len(d.Balancers(member)) > 0 && WantsHook(d, member) && gate.Hook != rollout.HookNone && gate.Settings(d.Policy).Enforce && !d.Bypassed()
}

// pacedImages are those whose later batches the gate must hold: from the start of the stack's update
// until the group has a healthy target on one, or the stack turns back.
func pacedImages(d *rollout.Draft, member fleet.Member) []string {
	ro, stack := d.Record.Rollout, d.Workload.Stack
	if ro == nil || !ro.Updating() || ro.Move.Back || stack == nil || stack.Status == "UPDATE_ROLLBACK_IN_PROGRESS" || !canPace(d, member) {
		return nil
	}
	images := ro.Changed().List()
	healthy := func(i fleet.Instance) bool {
		return i.InService() && slices.Contains(images, i.Image) && !d.Unready(member, i.ID)
	}
	if slices.ContainsFunc(member.Instances, healthy) {
		return nil
	}
	return images
}

// EndPacing is for a workload whose targets nobody will read any more.
func EndPacing(d *rollout.Draft) {
	for name, gate := range d.Record.Groups {
		gate.Paced = nil
		d.Record.Groups[name] = gate
	}
}
