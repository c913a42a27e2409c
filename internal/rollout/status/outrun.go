package status

import (
	"github.com/amiroll/amiroll/internal/binding"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/hooks"
)

// outrunsHealth warns of a stack that may end more than one batch of healthy targets, or the last, for an image
// that does not serve. What counts as a risk needs none: it blocks the workload, or has been accepted.
func outrunsHealth(d *rollout.Draft, member fleet.Member) fleet.Problem {
	cost := hooks.CostOfNotServing(d, member)
	if cost == "" || hooks.OutrunRisk(d, member) != nil {
		return fleet.Problem{}
	}
	why := rollout.Problemf(policy.OutrunsHealth,
		"Take out the group's UpdatePolicy, so that amiroll sets the pace; or have the stack await a signal that follows the health check.",
		"the stack replaces the instances of %s without waiting for its load balancer, so an image that does not serve may cost %s before it is undone", member.Name, cost)
	if member.RolledBy == fleet.ByReplacingUpdate {
		why.Remedy = binding.KeepsOldGroup(hooks.TimeToJudge(d, member)) + "."
	}
	if refusal := d.Record.Registering.Refusal; refusal != "" && hooks.HoldsFirstBatch(d, member) {
		why.Reason += "; the gate could not register them: " + refusal
	}
	return why
}
