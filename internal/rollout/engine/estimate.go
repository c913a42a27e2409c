package engine

import (
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/hooks"
)

const (
	// batchOverhead covers launching and terminating, and stackOverhead the change set and update.
	batchOverhead = time.Minute
	stackOverhead = 2 * time.Minute
	bootsKept     = 10
)

// estimate is how long the due rollout will take, bake aside.
func estimate(d *rollout.Draft) time.Duration {
	boot := rollout.AssumedBoot
	if len(d.Record.Boots) > 0 {
		boot = slices.Max(d.Record.Boots)
	}
	var longest time.Duration
	for _, member := range d.Workload.Members {
		batch := boot + member.Warmup
		if warmup := hooks.Warmup(d, member); warmup > 0 && member.RolledBy == fleet.ByAmiroll {
			batch = warmup
		}
		length := time.Duration(batches(d, member)) * (batch + batchOverhead)
		if pauses := len(d.Policy.Refresh.Checkpoints) - 1; pauses > 0 && member.RolledBy == fleet.ByAmiroll {
			length += time.Duration(pauses) * d.Policy.Refresh.CheckpointDelay
		}
		longest = max(longest, length)
	}
	return (longest + stackOverhead).Round(time.Minute)
}

func batches(d *rollout.Draft, member fleet.Member) int {
	replaced := 0
	for _, ref := range d.ImageRefs {
		for _, instance := range ref.Instances {
			if instance.Group == member.Name && (instance.Image != ref.Target || d.Forced() || !rollout.SkipsMatching(member)) {
				replaced++
			}
		}
	}
	// Instances are counted, as a weighted group gives its capacity in other units.
	size := len(member.Instances) * (d.Policy.Refresh.MaxHealthy - d.Policy.Refresh.MinHealthy) / 100
	switch member.RolledBy {
	case fleet.ByRollingUpdate:
		size = member.Batch
	case fleet.ByReplacingUpdate:
		size = replaced
	}
	size = max(size, 1)
	return (replaced + size - 1) / size
}

func noteBoots(d *rollout.Draft, verdicts []fleet.Verdict, watched bool) {
	for _, verdict := range slices.Backward(verdicts) {
		if verdict.Good() && (verdict.Held || watched && verdict.Launched.After(d.Record.Rollout.Started)) {
			d.Record.Boots = append(d.Record.Boots, verdict.Decided.Sub(verdict.Launched).Round(time.Second))
		}
	}
	d.Record.Boots = d.Record.Boots[max(0, len(d.Record.Boots)-bootsKept):]
}
