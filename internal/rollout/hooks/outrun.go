package hooks

import (
	"github.com/amiroll/amiroll/internal/binding"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

// OutrunRisk finds that the group's stack may end more than one batch before its load balancer has judged the image.
func OutrunRisk(d *rollout.Draft, member fleet.Member) *fleet.Problem {
	gate := d.Record.Groups[member.Name]
	risk := binding.OutrunRisk(member, d.Policy, binding.Holding{
		Balanced: len(d.Balancers(member)) > 0, CannotHold: gate.CannotHold.Exists(), SharesLaunch: gate.SharesLaunch,
		Inline: gate.Hook == rollout.HookInline, TimeToJudge: TimeToJudge(d, member),
	})
	if risk != nil && !gate.Probation.Failed.IsZero() {
		risk.Remedy = "The hook failed its probation, which an outage can cause too. " + gate.CannotHold.Remedy + " " + risk.Remedy
	}
	return risk
}

// CostOfNotServing is what an image that does not serve may cost a stack that rolls itself; empty if that is one batch at most.
func CostOfNotServing(d *rollout.Draft, member fleet.Member) string {
	monitored := member.RolledBy == fleet.ByReplacingUpdate && d.Policy.Refresh.MonitoringTime >= TimeToJudge(d, member)
	if len(d.Balancers(member)) == 0 || member.RolledBy == fleet.ByAmiroll || monitored || binding.StackAwaitsHealth(member) {
		return ""
	}
	paced, size, batch := KeepsPace(d, member), member.Capacity.Desired, binding.TargetsPerBatch(member)
	switch {
	case paced && Registers(d, member), paced && binding.StackLaunchesFirst(member) && size > batch:
		return ""
	case paced && size > 2*batch:
		return binding.TwoBatches
	}
	return binding.EveryTarget
}
