package compute

import (
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
)

// This file holds Auto Scaling's own use of target health, under HealthCheckType ELB.

// planHealthCheck has the group look at an unhealthy target once its grace period is over.
func (i *Instance) planHealthCheck() {
	if g := i.group; g.HeedsBalancers && i.Target == TargetUnhealthy {
		g.WakeAfter(max(i.condemnedAt().Sub(i.cloud.world.Now()), 0))
	}
}

// condemnedAt is when the group hears that a target is unhealthy. The grace period counts from entering service.
func (i *Instance) condemnedAt() time.Time {
	return fleet.Later(i.TargetSince, i.Entered.Add(i.group.Grace)).Add(i.cloud.world.Latency("health-check", 30*time.Second))
}

// countsAsHealthy says whether a refresh may count on an instance that is in service.
func (i *Instance) countsAsHealthy() bool {
	return !i.Unhealthy && (!i.group.HeedsBalancers || i.Target == TargetHealthy || i.Target == "")
}

// replaceUnhealthy terminates first, and has at most a tenth of the group being replaced at a time.
func (g *Group) replaceUnhealthy() {
	if !g.HeedsBalancers {
		return
	}
	checked := g.Count(func(i *Instance) bool { return i.Lifecycle == InService && i.Target != TargetInitial })
	room := max(g.Capacity.Desired/10, 1) - max(g.wanted()-checked, 0)
	for _, i := range g.Instances {
		if i.Lifecycle != InService {
			continue
		}
		if i.Target == TargetUnhealthy && !g.suspended("HealthCheck") && !g.cloud.world.Now().Before(i.condemnedAt()) {
			i.Unhealthy = true
		}
		if !i.Unhealthy || room <= 0 || g.suspended("ReplaceUnhealthy") || g.suspended("Terminate") {
			continue
		}
		room--
		g.Terminate(i, Cause{Why: FailedChecks})
		if refresh := g.ActiveRefresh(); refresh != nil && i.Entered.After(refresh.Requested) {
			refresh.launchFailed(i.ID + " is unhealthy.")
		}
	}
}
