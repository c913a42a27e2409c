package hooks

import (
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/rollout"
)

const (
	// Reaction is how long a verdict may take to be given, and then to have a refresh cancelled.
	Reaction = 3 * time.Minute
	// usualTimeToServe covers a network load balancer, which is the slowest to register a target.
	usualTimeToServe = 5 * time.Minute
	// slowTargets is how many times as long a group is given whose good image has needed more.
	slowTargets = 3
)

// GuardsByWarmup reports whether only a refresh's warm-up keeps the group's old instances from ending for bad ones.
func GuardsByWarmup(d *rollout.Draft, group string) bool {
	settings := d.Record.Groups[group].Settings(d.Policy)
	return settings.Watched() && settings.Enforce && !d.Bypassed()
}

// Warmup is how long a refresh must wait after each batch is in service; zero where the group's own setting will do.
// It covers what is not known by then: the boot of a watched group, and going forward the load balancers' word.
func Warmup(d *rollout.Draft, member fleet.Member) time.Duration {
	ro := d.Record.Rollout
	if ro == nil || ro.Undo == nil {
		return warmup(d, member, true)
	}
	return max(warmup(d, member, false), rollbackWarmup(d, member))
}

// leastStart is added to the time for which a service was seen unhealthy, which misses its registration and its last checks.
const leastStart = 2 * time.Minute

// rollbackWarmup is for a rollback that replaces healthy targets: those of an image that serves, or of the last good one,
// which is on a new launch template version. It is only as long as the service is known to need.
func rollbackWarmup(d *rollout.Draft, member fleet.Member) time.Duration {
	ro, needs := d.Record.Rollout, d.Record.StartsUnhealthy
	atStake := slices.ContainsFunc(member.Instances, func(i fleet.Instance) bool {
		return i.InService() && (slices.Contains(ro.From.List(), i.Image) || servesOn(d, member, i.Image))
	})
	if ro.Targets.Served {
		needs = max(needs, ro.Targets.Ailed)
	}
	if !atStake || len(d.Balancers(member)) == 0 || d.Policy.Refresh.Warmup > 0 {
		return 0
	}
	return max(needs+leastStart, member.Warmup).Round(time.Second)
}

// ControlWarmup leaves time to end a control boot that has failed, before an instance is ended for it.
func ControlWarmup(d *rollout.Draft, member fleet.Member) time.Duration {
	return max(warmup(d, member, true), Reaction+rollout.StaleReads)
}

func warmup(d *rollout.Draft, member fleet.Member, forward bool) time.Duration {
	var needed time.Duration
	if GuardsByWarmup(d, member.Name) {
		needed = timeToVerdict(d, member, forward)
	}
	if forward && len(d.Balancers(member)) > 0 {
		if needed += TimeToServe(d, member); !awaitsBoot(d, member) && d.Policy.Refresh.Warmup == 0 {
			needed += rollout.AssumedBoot
		}
	}
	switch stated := d.Policy.Refresh.Warmup; {
	case needed == 0 || (stated > 0 && !GuardsByWarmup(d, member.Name)):
		return stated
	default:
		return max(needed+Reaction, member.Warmup, stated).Round(time.Second)
	}
}

// timeToVerdict covers the gate's whole timeout only once a boot has been too slow, as that in every batch would take hours.
func timeToVerdict(d *rollout.Draft, member fleet.Member, forward bool) time.Duration {
	gate, longest := d.Record.Groups[member.Name], d.Policy.Gate.LongestWait()+Reaction
	if gate.SlowBoots && forward {
		return longest
	}
	return min(longest, rollout.BootAllowance(slices.Max(append([]time.Duration{gate.BootTime}, d.Record.Boots...))))
}

// awaitsBoot reports whether a hook or the warm-up already covers the boot.
func awaitsBoot(d *rollout.Draft, member fleet.Member) bool {
	settings := d.Record.Groups[member.Name].Settings(d.Policy)
	return GuardsByWarmup(d, member.Name) || (settings.Mode != policy.GateOff && !settings.Watched() && !d.Bypassed())
}

// TimeToServe is how long an instance that has booted may be in service and not healthy.
func TimeToServe(d *rollout.Draft, member fleet.Member) time.Duration {
	if stated := d.Policy.Refresh.Warmup; stated > 0 {
		return max(stated-Reaction, stated/2)
	}
	usual := max(usualTimeToServe, member.Warmup, member.Grace)
	if d.Record.Groups[member.Name].SlowTargets {
		return max(usual, slowTargets*usualTimeToServe)
	}
	return usual
}
