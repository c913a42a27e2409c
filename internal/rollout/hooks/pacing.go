package hooks

import (
	"cmp"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/binding"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

// KeepsPace reports whether the gate can hold the group's stack for as long as a boot and its load balancer may take.
func KeepsPace(d *rollout.Draft, member fleet.Member) bool {
	return canPace(d, member) && d.Policy.Gate.LongestPacing() >= TimeToJudge(d, member)
}

// TimeToJudge is how long after its launch an instance that fails has had its rollout stopped.
func TimeToJudge(d *rollout.Draft, member fleet.Member) time.Duration {
	judged := cmp.Or(d.Record.Groups[member.Name].BootTime, rollout.AssumedBoot) + Reaction
	if len(d.Balancers(member)) > 0 {
		judged += TimeToServe(d, member)
	}
	return judged
}

// HoldsFirstBatch reports whether the gate is to register what it holds. It must not while another hook may be at work on that,
// and need not where the stack has ended every old instance by then.
func HoldsFirstBatch(d *rollout.Draft, member fleet.Member) bool {
	return !d.Policy.Gate.NeverRegisters && !binding.StackEndsAllFirst(member) &&
		!hasHooks(d, member, func(hooks rollout.HookState) bool { return hooks.SharesLaunch })
}

// Registers is HoldsFirstBatch, unless the gate's last try to register an instance was refused.
func Registers(d *rollout.Draft, member fleet.Member) bool {
	return HoldsFirstBatch(d, member) && d.Record.Registering.Refusal == ""
}

// canPace reports whether the gate can make the group's stack wait at all.
func canPace(d *rollout.Draft, member fleet.Member) bool {
	gate := d.Record.Groups[member.Name]
	holds := member.RolledBy.InBatches() && gate.Hook != rollout.HookNone
	if member.RolledBy == fleet.ByReplacingUpdate {
		// The new group has only the hooks that the template declares, and only one batch.
		holds = hasHooks(d, member, func(hooks rollout.HookState) bool { return hooks.Hook == rollout.HookInline }) && HoldsFirstBatch(d, member)
	}
	return holds && len(d.Balancers(member)) > 0 && WantsHook(d, member) && gate.Settings(d.Policy).Enforce && !d.Bypassed()
}

// hasHooks also asks the group that this one is replacing, as the hooks of a new one may not be listed yet.
func hasHooks(d *rollout.Draft, member fleet.Member, test func(rollout.HookState) bool) bool {
	return slices.ContainsFunc(d.Workload.Members, func(m fleet.Member) bool { return m.Path == member.Path && test(d.Record.Groups[m.Name].HookState) })
}

func pacing(d *rollout.Draft, member fleet.Member) fleet.Pacing {
	if !canPace(d, member) {
		return fleet.Pacing{}
	}
	paced := fleet.Pacing{Images: slices.Concat(awaitedTargets(d, member), heldControls(d, member))}
	if len(paced.Images) > 0 && HoldsFirstBatch(d, member) {
		paced.RegisterWith = d.Balancers(member)
	}
	return paced
}

// awaitedTargets are held from the start of the stack's update until the group has a healthy target on one, or the stack turns back.
func awaitedTargets(d *rollout.Draft, member fleet.Member) []string {
	ro, stack := d.Record.Rollout, d.Workload.Stack
	if ro == nil || !ro.Updating() || ro.Move.Back || stack == nil || stack.Status == "UPDATE_ROLLBACK_IN_PROGRESS" {
		return nil
	}
	images := ro.Changed().List()
	if slices.ContainsFunc(member.Instances, func(i fleet.Instance) bool {
		health, _ := d.Target(member, i.ID)
		return slices.Contains(images, i.Image) && (i.InService() && !d.Unready(member, i.ID) || i.Held() && health.State == fleet.TargetHealthy)
	}) {
		return nil
	}
	return images
}

// heldControls gives the control the conditions under which its suspects failed, as some services start only once they are in service.
func heldControls(d *rollout.Draft, member fleet.Member) []string {
	if s := d.Record.OpenSuspicion(); s != nil && s.Held && s.Passed.IsZero() && s.Path == member.Path && d.HealthFault == nil && Registers(d, member) {
		return d.Record.Rollout.From.List()
	}
	return nil
}

// noteRefusal learns from the gate's latest try whether it may register instances.
func noteRefusal(d *rollout.Draft, verdicts []fleet.Verdict) {
	last := &d.Record.Registering
	for _, verdict := range verdicts {
		if (verdict.Paced > 0 || verdict.Unregistered != "") && verdict.Decided.After(last.Tried) {
			last.Refusal, last.Tried = verdict.Unregistered, verdict.Decided
		}
	}
}

// EndPacing is for a workload whose targets nobody will read any more.
func EndPacing(d *rollout.Draft) {
	for name, gate := range d.Record.Groups {
		gate.Pacing = fleet.Pacing{}
		d.Record.Groups[name] = gate
	}
}
