package rollout

import (
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
)

const (
	// assumedBoot stands in until the workload has boots of its own to go by.
	assumedBoot = 5 * time.Minute
	// batchOverhead covers launching and terminating, and stackOverhead the change set and update.
	batchOverhead = time.Minute
	stackOverhead = 2 * time.Minute
	bootsKept     = 10
	// atTheOpening is how far into a window still counts as its opening.
	atTheOpening = 15 * time.Minute
)

// estimate is how long the due rollout will take, bake aside.
func (d *decider) estimate() time.Duration {
	boot := assumedBoot
	if len(d.r.Boots) > 0 {
		boot = slices.Max(d.r.Boots)
	}
	var longest time.Duration
	for _, member := range d.Workload.Members {
		batch := boot + member.Warmup
		if warmup := d.warmup(member); warmup > 0 && member.RolledBy == fleet.ByAmiroll {
			batch = warmup
		}
		length := time.Duration(d.batches(member)) * (batch + batchOverhead)
		if pauses := len(d.Policy.Refresh.Checkpoints) - 1; pauses > 0 && member.RolledBy == fleet.ByAmiroll {
			length += time.Duration(pauses) * d.Policy.Refresh.CheckpointDelay
		}
		longest = max(longest, length)
	}
	return (longest + stackOverhead).Round(time.Minute)
}

func (d *decider) batches(member fleet.Member) int {
	replaced := 0
	for _, t := range d.tracks {
		for _, instance := range t.instances {
			if instance.group == member.Name && (instance.Image != t.Target || d.forced() || !skipsMatching(member)) {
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

// fits reports whether a rollout of that length may start now. At the opening any may:
// there will be no better time.
func fits(length time.Duration, now, opens, closes time.Time) bool {
	return !now.Add(length).After(closes) || now.Sub(opens) <= atTheOpening
}

func (d *decider) noteBoots(verdicts []fleet.Verdict, watched bool) {
	for _, verdict := range slices.Backward(verdicts) {
		if verdict.Good() && (verdict.Held || watched && verdict.Launched.After(d.r.Rollout.Started)) {
			d.r.Boots = append(d.r.Boots, verdict.Decided.Sub(verdict.Launched).Round(time.Second))
		}
	}
	d.r.Boots = d.r.Boots[max(0, len(d.r.Boots)-bootsKept):]
}
