package engine

import (
	"slices"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/demand"
)

// onlyImmovable reports whether all that is wrong with the workload is that amiroll cannot move its images. It can still judge them.
func onlyImmovable(d *rollout.Draft) bool {
	isImmovable := func(problem fleet.Problem) bool {
		return slices.ContainsFunc(d.ImageRefs, func(ref *rollout.LiveImageRef) bool {
			return slices.ContainsFunc(ref.Uses, func(use fleet.ImageRef) bool { return use.Immovable == problem })
		})
	}
	problems := d.Workload.Problems
	return len(problems) > 0 && !slices.ContainsFunc(problems, func(problem fleet.Problem) bool { return !isImmovable(problem) }) &&
		d.PolicyProblem == nil && d.StackBusy() == nil && d.Unreadable == nil && d.BadAlias == nil
}

// judgeImmovable blocks such a workload only while it is behind.
func judgeImmovable(d *rollout.Draft) *rollout.Obstacle {
	for _, ref := range d.ImageRefs {
		// Its owner is the one to change it, so that is no outside change.
		ref.Launching, ref.Outside, ref.Target = ref.AnyUse().Image, "", ""
		noteGood(d, ref)
	}
	d.Record.Estimate = 0
	if noteBehind(d); !d.Record.BehindSince.IsZero() {
		return d.Unfit
	}
	demand.Wait(d, d.Unfit)
	d.Show(rollout.Current, fleet.Problem{})
	return nil
}
