package hooks

import (
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

// Reaction is how long a verdict may take to be given, and then to have a refresh cancelled.
const Reaction = 3 * time.Minute

// GuardsByWarmup reports whether only a refresh's warm-up keeps the group's old instances from ending for bad ones.
func GuardsByWarmup(d *rollout.Draft, group string) bool {
	settings := d.Record.Groups[group].Settings(d.Policy)
	return settings.Watched() && settings.Enforce && !d.Bypassed()
}

// Warmup is how long a refresh must wait after each batch is in service, where the group's own setting will not do.
// Waiting out the gate's timeout in every batch would take hours, so that is done only once a boot has been too slow.
func Warmup(d *rollout.Draft, member fleet.Member) time.Duration {
	if !GuardsByWarmup(d, member.Name) {
		return 0
	}
	gate := d.Record.Groups[member.Name]
	verdict := d.Policy.Gate.LongestWait() + Reaction
	if ro := d.Record.Rollout; !gate.SlowBoots || (ro != nil && ro.Undo != nil) {
		verdict = min(verdict, rollout.BootAllowance(slices.Max(append([]time.Duration{gate.BootTime}, d.Record.Boots...))))
	}
	return max(verdict+Reaction, member.Warmup).Round(time.Second)
}
