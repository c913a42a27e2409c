package evidence

import (
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/hooks"
)

// outrunVerdicts finds a refresh of a watched group that is about to end an instance for one that has not been judged.
func outrunVerdicts(d *rollout.Draft) *rollout.Failure {
	for _, member := range d.Workload.Members {
		refresh := d.OurRefresh(member.Name)
		if refresh == nil || !refresh.Active() || !hooks.GuardsByWarmup(d, member.Name) {
			continue
		}
		warmup := time.Duration(d.Record.Rollout.Refreshes[member.Name].Preferences.Warmup) * time.Second
		if warmup == 0 {
			return rollout.Transient.Failure(rollout.Problemf("now-watched", "The next attempt has a warm-up that covers the boot.",
				"launches of %s are no longer held, and its refresh would not wait for their verdicts", member.Name))
		}
		for _, instance := range member.Instances {
			late := d.Since(instance.Launched) >= warmup-hooks.Reaction
			if late && slices.ContainsFunc(unjudged(d), func(check fleet.BootCheck) bool { return check.Instance == instance.ID }) {
				gate := d.Record.Groups[member.Name]
				gate.SlowBoots = true
				d.Record.Groups[member.Name] = gate
				return rollout.Transient.Failure(rollout.Problemf("boot-unjudged", "The next attempt has a longer warm-up. Check that the gate is running.",
					"%s had no verdict as the warm-up of %s was running out", instance.ID, member.Name))
			}
		}
	}
	return nil
}

// UnjudgedWhereWatched reports whether the rollout has put an instance in service, in a watched group, that has no verdict.
func UnjudgedWhereWatched(d *rollout.Draft) bool {
	return slices.ContainsFunc(unjudged(d), func(check fleet.BootCheck) bool { return hooks.GuardsByWarmup(d, check.Group) })
}
