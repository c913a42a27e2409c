package binding

import (
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/window"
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
	// Inline is set where it declares the gate's hook, which a group that replaces it then has too.
	Inline bool
	// TimeToJudge is how long after its launch an instance that fails has had its rollout stopped.
	TimeToJudge time.Duration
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

// MonitoringTimeFor is the one to advise where a failing image takes so long to be judged. It is zero if CloudFormation allows none so long.
func MonitoringTimeFor(judged time.Duration) time.Duration {
	const step = 5 * time.Minute
	if advised := judged.Truncate(step) + 2*step; advised <= policy.MaxMonitoringTime {
		return advised
	}
	return 0
}

// KeepsOldGroup is the remedy for a replacing update that does not wait, without its full stop.
func KeepsOldGroup(judged time.Duration) string {
	length := MonitoringTimeFor(judged)
	if length == 0 {
		return leaveToAmiroll
	}
	return "Set the policy's refresh.monitoring_time to " + window.FormatDuration(length) + ", which keeps the old group for that long. Or remove the group's UpdatePolicy"
}

const leaveToAmiroll = "Remove the group's UpdatePolicy so that amiroll sets the pace"

// OutrunRisk finds a stack that may end a second batch, or a whole group at once, for an image that does not serve.
// A policy that itself gives up the hold has chosen that.
func OutrunRisk(m fleet.Member, rules policy.Policy, group Holding) *fleet.Problem {
	gate, size, batch := rules.Gate, m.Capacity.Desired, TargetsPerBatch(m)
	givenUp := !rules.TargetHealth || gate.Mode == policy.GateOff || !gate.Enforce || gate.Hold == policy.HoldNever
	watched := rules.GateFor(group.CannotHold).Hold == policy.HoldNever
	if givenUp || !group.Balanced || m.RolledBy == fleet.ByAmiroll || StackAwaitsHealth(m) {
		return nil
	}
	why, cost := "", EveryTarget
	switch {
	case m.RolledBy == fleet.ByReplacingUpdate:
		if held := group.Inline && !watched && (!group.SharesLaunch || gate.NeverRegisters); held || size <= 1 || rules.Refresh.MonitoringTime > 0 {
			return nil
		}
		return risk(policy.OutrunsHealth, KeepsOldGroup(group.TimeToJudge),
			"the stack would delete %s without waiting for its load balancer to judge the group that replaces it: an image that does not serve may cost %s", nameOf(m), cost)
	case size <= batch:
		return nil
	case watched:
		why = "its boots cannot be held"
	case group.SharesLaunch && !gate.NeverRegisters && !StackLaunchesFirst(m):
		if why = "the gate must not register an instance that another launch hook holds"; size > 2*batch {
			cost = TwoBatches
		}
	default:
		return nil
	}
	return risk(policy.OutrunsHealth, leaveToAmiroll,
		"the stack would replace the instances of %s without waiting for its load balancer, as %s: an image that does not serve may cost %s", nameOf(m), why, cost)
}
