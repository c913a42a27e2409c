package status

import (
	"slices"

	"github.com/amiroll/amiroll/internal/binding"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/hooks"
)

// outrunsHealth warns of a stack that may end more than one batch of healthy targets, or the last, for an image that does not serve.
func outrunsHealth(d *rollout.Draft, member fleet.Member) fleet.Problem {
	cost := costOfNotServing(d, member)
	if cost == "" {
		return fleet.Problem{}
	}
	why := rollout.Problemf("stack-outruns-health",
		"Take out the group's UpdatePolicy, so that amiroll sets the pace; or have each boot wait for its load balancer before it signals.",
		"the stack replaces the instances of %s without waiting for its load balancer, so an image that does not serve may cost %s before it is undone", member.Name, cost)
	if refusal := d.Record.Registering.Refusal; refusal != "" && hooks.HoldsFirstBatch(d, member) {
		why.Reason += "; the gate could not register them: " + refusal
	}
	return why
}

func costOfNotServing(d *rollout.Draft, member fleet.Member) string {
	awaitsHealth := slices.ContainsFunc(member.Boot.Calls, func(call fleet.BootCall) bool { return call.Need == fleet.NeedsService })
	if len(d.Balancers(member)) == 0 || member.RolledBy == fleet.ByAmiroll || awaitsHealth {
		return ""
	}
	paced, size, batch := hooks.KeepsPace(d, member), member.Capacity.Desired, max(binding.StackBatch(member), 1)
	firstWaits := paced && hooks.Registers(d, member) || member.RolledBy == fleet.ByStackRefresh && member.HeedsBalancers
	switch {
	case firstWaits && !binding.StackEndsAllFirst(member), paced && binding.StackLaunchesFirst(member) && size > batch:
		return ""
	case paced && size > 2*batch:
		return "two batches of healthy targets"
	}
	return "every healthy target"
}
