package binding

import (
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

// What an image that does not serve may cost a stack that rolls itself, beyond the one batch that is allowed.
const (
	TwoBatches  = "two batches of healthy targets"
	EveryTarget = "every healthy target"
)

// Holding is what decides whether the gate can hold a group's stack until its load balancer has spoken.
type Holding struct {
	// CannotHold is set where its boots do not work under a hook, and SharesLaunch where it has a launch hook besides the gate's.
	Balanced, CannotHold, SharesLaunch bool
}

// StackAwaitsHealth reports whether the stack goes on only once its new instances are healthy, with no help from the gate.
func StackAwaitsHealth(m fleet.Member) bool {
	if m.RolledBy == fleet.ByStackRefresh {
		return m.HeedsBalancers && !StackEndsAllFirst(m)
	}
	return m.Boot.AwaitsBalancer() && m.AwaitsSignals
}

// TargetsPerBatch is how many healthy targets the stack ends at once. MinInstancesInService may leave room for fewer than MaxBatchSize.
func TargetsPerBatch(m fleet.Member) int {
	batch := StackBatch(m)
	if m.RolledBy == fleet.ByRollingUpdate {
		batch = min(batch, m.Capacity.Desired-m.KeptInService)
	}
	return max(batch, 1)
}

// OutrunRisk finds a stack that may end a second batch for an image that does not serve. A policy that
// itself gives up the hold has chosen that, and a replacing update has only one batch.
func OutrunRisk(m fleet.Member, rules policy.Policy, group Holding) *fleet.Problem {
	gate, size, batch := rules.Gate, m.Capacity.Desired, TargetsPerBatch(m)
	givenUp := !rules.TargetHealth || gate.Mode == policy.GateOff || !gate.Enforce || gate.Hold == policy.HoldNever
	if givenUp || !group.Balanced || !m.RolledBy.InBatches() || size <= batch || StackAwaitsHealth(m) {
		return nil
	}
	why, cost := "", EveryTarget
	switch {
	case rules.GateFor(group.CannotHold).Hold == policy.HoldNever:
		why = "its boots cannot be held"
	case group.SharesLaunch && !gate.NeverRegisters && !StackLaunchesFirst(m):
		if why = "the gate must not register an instance that another launch hook holds"; size > 2*batch {
			cost = TwoBatches
		}
	default:
		return nil
	}
	return risk(policy.OutrunsHealth, "Remove the group's UpdatePolicy so that amiroll sets the pace",
		"the stack would replace the instances of %s without waiting for its load balancer, as %s: an image that does not serve may cost %s", nameOf(m), why, cost)
}
