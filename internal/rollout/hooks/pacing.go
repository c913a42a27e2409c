package hooks

import (
	"slices"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

// CanPace reports whether the gate can make the group's stack wait for its load balancer, by holding the next batch.
func CanPace(d *rollout.Draft, member fleet.Member) bool {
	gate := d.Record.Groups[member.Name]
	inBatches := member.RolledBy == fleet.ByRollingUpdate || member.RolledBy == fleet.ByStackRefresh
	return inBatches && len(d.Balancers(member)) > 0 && WantsHook(d, member) && gate.Hook != rollout.HookNone && gate.Settings(d.Policy).Enforce && !d.Bypassed()
}

// pacedImages are those whose later batches the gate must hold: from the start of the stack's update
// until the group has a healthy target on one, or the stack turns back.
func pacedImages(d *rollout.Draft, member fleet.Member) []string {
	ro, stack := d.Record.Rollout, d.Workload.Stack
	if ro == nil || !ro.Updating() || ro.Move.Back || stack == nil || stack.Status == "UPDATE_ROLLBACK_IN_PROGRESS" || !CanPace(d, member) {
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
