package hooks

import (
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

// LeastTimeToServe is what a stack that does not wait for its targets still gives them. One that has failed
// checks while it booted needs five passes, 30 seconds apart by default.
const LeastTimeToServe = 3 * time.Minute

// deploying reports whether somebody's stack update may be replacing the group's instances.
func deploying(d *rollout.Draft, member fleet.Member) bool {
	stack := d.Workload.Stack
	return stack != nil && stack.Status == "UPDATE_IN_PROGRESS" && member.RolledBy != fleet.ByAmiroll && d.Record.Rollout == nil && !d.Policy.Observe
}

// deployed lists the instances that it has launched, of another image than the last good one.
func deployed(d *rollout.Draft, member fleet.Member) []fleet.Instance {
	if !deploying(d, member) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(member.Instances), func(i fleet.Instance) bool {
		return i.Image == "" || !i.Launched.After(d.StackUpdated()) || slices.ContainsFunc(d.Record.ImageRefs, func(ref rollout.ImageRef) bool { return ref.Good == i.Image })
	})
}

// WatchesDeploy reports whether there are such instances, whose verdicts a survey would not read.
func WatchesDeploy(d *rollout.Draft) bool {
	return slices.ContainsFunc(d.Workload.Members, func(member fleet.Member) bool { return len(deployed(d, member)) > 0 })
}

// deployFails finds that their image does not work. amiroll cancels only its own updates, so whoever can must hear
// before the last old instance has gone.
func deployFails(d *rollout.Draft, member fleet.Member, gate rollout.GroupGate) rollout.GroupTrouble {
	// Between two refused launches, the group has no instance of the image.
	if standing := gate.Trouble; standing.Kind == rollout.DeployFails && deploying(d, member) && !worksIn(d, member, gate, standing.Image) {
		return standing
	}
	for _, instance := range deployed(d, member) {
		image := instance.Image
		if sign := signAgainst(d, member, instance); sign != "" && !worksIn(d, member, gate, image) {
			return rollout.GroupTrouble{Kind: rollout.DeployFails, Image: image, Problem: rollout.Problemf("deploy-failing",
				"amiroll does not cancel an update that it did not start. To keep the old instances, run `aws cloudformation cancel-update-stack --stack-name "+
					d.Workload.Stack.Name+"`. A stack on a pin takes a new AMI only from amiroll.",
				"somebody's update of the stack is replacing the instances of %s with %s, which %s", member.Name, image, sign)}
		}
	}
	return rollout.GroupTrouble{}
}

func worksIn(d *rollout.Draft, member fleet.Member, gate rollout.GroupGate, image string) bool {
	return !d.Barred(image) && (servesOn(d, member, image) || gate.BootedWell == image && len(d.Balancers(member)) == 0)
}

func signAgainst(d *rollout.Draft, member fleet.Member, instance fleet.Instance) string {
	if d.Barred(instance.Image) {
		return "has failed here"
	}
	if failed := d.Peers.Ledger.Failed(instance.Image); len(failed) > 0 && !d.Peers.Ledger.Running(instance.Image) {
		return "has failed in " + rollout.Listed(failed)
	}
	verdicts, _ := d.Verdicts(member.Name)
	if instance.InService() && slices.ContainsFunc(verdicts, func(v fleet.Verdict) bool { return v.Instance == instance.ID && v.Blames }) {
		return "has failed a boot in service"
	}
	allowed := max(LeastTimeToServe, member.Grace, member.Warmup)
	if d.Record.Groups[member.Name].SlowTargets || d.Policy.Refresh.Warmup > 0 {
		allowed = TimeToServe(d, member)
	}
	if health, balancer := d.Target(member, instance.ID); health.State == fleet.TargetUnhealthy && d.Since(firstBootEnd(d, instance, verdicts)) > allowed {
		return "has yet to pass the checks of " + balancer.Name()
	}
	return ""
}

// firstBootEnd is when the deploy's first boot of the instance's image ended, as Auto Scaling may have replaced that one
// since. With no verdict, it is the latest that a boot which goes well would.
func firstBootEnd(d *rollout.Draft, instance fleet.Instance, verdicts []fleet.Verdict) time.Time {
	first := instance.Launched.Add(rollout.BootAllowance(0))
	for _, verdict := range verdicts {
		if verdict.Image == instance.Image && verdict.Good() && verdict.Launched.After(d.StackUpdated()) {
			first = fleet.Earlier(first, verdict.Decided)
		}
	}
	return first
}
