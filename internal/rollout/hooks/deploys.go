package hooks

import (
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/trust"
)

// LeastTimeToServe is what a stack that does not wait for its targets still gives them. One that has failed
// checks while it booted needs five passes, 30 seconds apart by default.
const LeastTimeToServe = 3 * time.Minute

// InDeploy reports whether somebody's stack update may be replacing the group's instances.
func InDeploy(stack *fleet.Stack, record *rollout.Record, member fleet.Member) bool {
	return stack != nil && stack.Status == "UPDATE_IN_PROGRESS" && member.RolledBy != fleet.ByAmiroll && record.Rollout == nil
}

func deploying(d *rollout.Draft, member fleet.Member) bool {
	return InDeploy(d.Workload.Stack, d.Record, member) && !d.Policy.Observe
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
	works := map[string]bool{}
	for _, instance := range deployed(d, member) {
		image := instance.Image
		if works[image] = works[image] || worksIn(d, member, gate, image); works[image] {
			continue
		}
		if sign := signAgainst(d, member, instance); sign != "" {
			return rollout.GroupTrouble{Kind: rollout.DeployFails, Image: image, Problem: rollout.Problemf("deploy-failing",
				"amiroll does not cancel an update that it did not start. To keep the old instances, run `aws cloudformation cancel-update-stack --stack-name "+
					d.Workload.Stack.Name+"`. A stack on a pin takes a new AMI only from amiroll.",
				"somebody's update of the stack is replacing the instances of %s with %s, which %s", member.Name, image, sign)}
		}
	}
	return rollout.GroupTrouble{}
}

func worksIn(d *rollout.Draft, member fleet.Member, gate rollout.GroupGate, image string) bool {
	return !d.Barred(image) && (servesOn(d, member, image) && !wearsOut(d, member, image) || gate.BootedWell == image && len(d.Balancers(member)) == 0)
}

// wearsOut reports whether the deploy's instances of the image fail their checks once they have had their time. Its newest batch may be healthy all along.
func wearsOut(d *rollout.Draft, member fleet.Member, image string) bool {
	verdicts, _ := d.Verdicts(member.Name)
	failed, healthy := map[string]bool{}, 0
	for _, instance := range deployed(d, member) {
		switch health, _ := d.Target(member, instance.ID); {
		case instance.Image != image:
		case health.State == fleet.TargetHealthy:
			healthy++
		case health.State == fleet.TargetUnhealthy && d.Since(bootEnd(instance, verdicts)) > TimeToServe(d, member):
			failed[instance.ID] = true
		}
	}
	for _, ended := range d.Detail.Activities[member.Name] {
		if ended.Fault == fleet.FailedBalancerChecks && d.LaunchedSince(member.Name, ended.Instance, d.StackUpdated()) {
			failed[ended.Instance] = true
		}
	}
	return TooManyUnhealthy(d, len(failed), healthy)
}

// TooManyUnhealthy lets a large group have its odd sick instance.
func TooManyUnhealthy(d *rollout.Draft, bad, healthy int) bool {
	const half, tenth = 2, 10
	return bad > 0 && (bad*half >= bad+healthy || (bad >= d.Policy.Gate.MaxFailures && bad*tenth >= bad+healthy))
}

func signAgainst(d *rollout.Draft, member fleet.Member, instance fleet.Instance) string {
	if d.Barred(instance.Image) {
		return "has failed here"
	}
	if failed := d.Peers.Ledger.FailedByItself(instance.Image); len(failed) > 0 && !d.Peers.Ledger.Working(instance.Image) {
		return "has failed in " + rollout.Listed(failed)
	}
	verdicts, _ := d.Verdicts(member.Name)
	if instance.InService() && slices.ContainsFunc(verdicts, func(v fleet.Verdict) bool { return v.Instance == instance.ID && v.Blames }) {
		return "has failed a boot in service"
	}
	if wearsOut(d, member, instance.Image) {
		return "does not stay healthy behind its load balancer"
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

// firstBootEnd is when the deploy's first boot of the instance's image ended, as Auto Scaling may have replaced that one since.
func firstBootEnd(d *rollout.Draft, instance fleet.Instance, verdicts []fleet.Verdict) time.Time {
	first := bootEnd(instance, verdicts)
	for _, verdict := range verdicts {
		if verdict.Image == instance.Image && verdict.Good() && verdict.Launched.After(d.StackUpdated()) {
			first = fleet.Earlier(first, verdict.Decided)
		}
	}
	return first
}

// bootEnd is, with no verdict, the latest that a boot which goes well would end.
func bootEnd(instance fleet.Instance, verdicts []fleet.Verdict) time.Time {
	if at := slices.IndexFunc(verdicts, func(v fleet.Verdict) bool { return v.Instance == instance.ID && v.Good() }); at >= 0 {
		return verdicts[at].Decided
	}
	return instance.Launched.Add(rollout.BootAllowance(0))
}

// noteFailedDeploy is for new trouble with an image that a deploy is bringing in. If the stack rolls itself back, there will be no trial to remember that.
// The deploy's other changes may be the cause and are rolled back too, so no control boot could tell, and the image is kept only from empty workloads.
func noteFailedDeploy(d *rollout.Draft, member fleet.Member, trouble rollout.GroupTrouble, verdicts []fleet.Verdict) {
	image := trouble.Image
	failed := trouble.Kind == rollout.DeployFails || trouble.Kind == rollout.LaunchesDie ||
		trouble.Kind == rollout.LaunchesRefused && slices.ContainsFunc(verdicts, func(v fleet.Verdict) bool { return v.Image == image && v.Blames })
	if failed && deploying(d, member) && !slices.Contains(d.Record.Known(member.Name), image) && len(d.Peers.Ledger.FailedByItself(image)) == 0 {
		rollout.Put(&d.Record.Hearsay, image, trust.Bar{At: d.Now, Reason: trouble.Problem.Reason, Untested: true, InDeploy: true})
		trust.ForgetBars(d.Record.Hearsay)
	}
}
