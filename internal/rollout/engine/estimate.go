package engine

import (
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/hooks"
	"github.com/amiroll/amiroll/internal/rollout/mover"
)

const (
	// batchOverhead covers launching and terminating, and stackOverhead the change set and update.
	batchOverhead = time.Minute
	stackOverhead = 2 * time.Minute
	bootsKept     = 10
)

// estimate is how long the due rollout will take, bake aside. Groups go side by side, but for those that terminate first.
func estimate(d *rollout.Draft) time.Duration {
	var longest, inTurn time.Duration
	for _, member := range d.Workload.Members {
		length := time.Duration(batches(d, member)) * batchLength(d, member)
		if pauses := len(d.Policy.Refresh.Checkpoints) - 1; pauses > 0 && member.RolledBy == fleet.ByAmiroll {
			length += time.Duration(pauses) * d.Policy.Refresh.CheckpointDelay
		}
		if hooks.KeepsPace(d, member) {
			length += hooks.TimeToServe(d, member)
		}
		if d.TerminatesFirst(member) {
			inTurn += length
		}
		longest = max(longest, length, inTurn)
	}
	if mover.UpdatesStack(d) {
		longest += d.MonitoringTime()
	}
	return (longest + stackOverhead).Round(time.Minute)
}

func usualBoot(d *rollout.Draft) time.Duration {
	if len(d.Record.Boots) == 0 {
		return rollout.AssumedBoot
	}
	return slices.Max(d.Record.Boots)
}

func batchLength(d *rollout.Draft, member fleet.Member) time.Duration {
	gate := d.Record.Groups[member.Name]
	length := usualBoot(d) + member.Warmup
	switch warmup := warmup(d, member); {
	case warmup == 0 || member.RolledBy != fleet.ByAmiroll:
	case gate.Settings(d.Policy).Watched():
		// The instance boots while it warms up.
		length = warmup
	default:
		length = usualBoot(d) + warmup
	}
	if d.OneByOne(member) {
		// Each step waits for the roller's next look.
		length += batchOverhead
	}
	return length + batchOverhead + gate.Drain()
}

func batches(d *rollout.Draft, member fleet.Member) int {
	replaced := 0
	for _, ref := range d.ImageRefs {
		for _, instance := range ref.Instances {
			if instance.Group == member.Name && (instance.Image != ref.Target || d.Forced() || (!rollout.SkipsMatching(member) && !d.OneByOne(member))) {
				replaced++
			}
		}
	}
	// Instances are counted, as a weighted group gives its capacity in other units.
	pace := d.Policy.Refresh.Pace(member.Group)
	size := len(member.Instances) * (pace.Max - pace.Min) / 100
	if d.OneByOne(member) {
		size = 1
	}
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
			d.Record.Boots = append(d.Record.Boots, (verdict.Decided.Sub(verdict.Launched) - verdict.Paced).Round(time.Second))
		}
	}
	d.Record.Boots = d.Record.Boots[max(0, len(d.Record.Boots)-bootsKept):]
}
