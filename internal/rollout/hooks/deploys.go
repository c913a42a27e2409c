package hooks

import (
	"cmp"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

// LeastTimeToServe is what a stack that does not wait for its targets still gives them. One that has failed
// checks while it booted needs five passes, 30 seconds apart by default.
const LeastTimeToServe = 3 * time.Minute

// deployFails finds somebody's stack update that is replacing the group's instances with an image that does not work.
// amiroll cancels only its own, so whoever can must hear before the last old instance has gone.
func deployFails(d *rollout.Draft, member fleet.Member, gate rollout.GroupGate) rollout.GroupTrouble {
	stack := d.Workload.Stack
	if stack == nil || stack.Status != "UPDATE_IN_PROGRESS" || member.RolledBy == fleet.ByAmiroll || d.Record.Rollout != nil || d.Policy.Observe {
		return rollout.GroupTrouble{}
	}
	for _, instance := range member.Instances {
		image := instance.Image
		ran := slices.ContainsFunc(d.Record.ImageRefs, func(ref rollout.ImageRef) bool { return ref.Good == image })
		if image == "" || ran || !instance.Launched.After(stack.Updated) || servesOn(d, member, image) {
			continue
		}
		if gate.Trouble.Kind == rollout.DeployFails && gate.Trouble.Image == image {
			return gate.Trouble
		}
		if sign := signAgainst(d, member, gate, instance); sign != "" {
			return rollout.GroupTrouble{Kind: rollout.DeployFails, Image: image, Problem: rollout.Problemf("deploy-failing",
				"amiroll does not cancel an update that it did not start. To keep the old instances, run `aws cloudformation cancel-update-stack --stack-name "+stack.Name+"`. A stack on a pin takes a new AMI only from amiroll.",
				"somebody's update of the stack is replacing the instances of %s with %s, which %s", member.Name, image, sign)}
		}
	}
	return rollout.GroupTrouble{}
}

func signAgainst(d *rollout.Draft, member fleet.Member, gate rollout.GroupGate, instance fleet.Instance) string {
	if d.Barred(instance.Image) {
		return "has failed here"
	}
	if failed := d.Peers.Ledger.Failed(instance.Image); len(failed) > 0 {
		return "has failed in " + rollout.Listed(failed)
	}
	allowed := LeastTimeToServe
	if gate.SlowTargets || d.Policy.Refresh.Warmup > 0 {
		allowed = TimeToServe(d, member)
	}
	health, balancer := d.Target(member, instance.ID)
	if health.State == fleet.TargetUnhealthy && d.Since(instance.Launched) > cmp.Or(gate.BootTime, rollout.AssumedBoot)+allowed {
		return "has yet to pass the checks of " + balancer.Name()
	}
	return ""
}
