package gate

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/cloudinit"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/store"
)

// testsHook reports whether the boot is a test of the hook rather than of its image: the hook is
// on probation, and the group already runs the image.
func testsHook(boot store.Boot, rules rules) bool {
	runs := slices.Contains(rules.known, boot.Image) || slices.Contains(rules.probation.Runs, boot.Image)
	return boot.Held() && rules.probation.Covers(boot.Source) && runs
}

// release is why a held instance goes into service before its verdict.
type release int

const (
	keepHolding release = iota
	groupIsWatched
	// probationLost follows the failure of another launch, and outOfTime is this launch's own.
	probationLost
	outOfTime
)

// releaseOf says whether to let a held instance go now, and judge it in service.
func releaseOf(boot store.Boot, rules rules, now time.Time) release {
	ended, over := end(boot, rules, now)
	watch := boot.Watch
	// EC2Launch starts the SSM agent only after the user data.
	booting := (watch.Finding != nil && watch.Finding.Pending()) || (watch.Finding == nil && boot.Windows && watch.Trouble == nil)
	_, aside := standAside(boot, rules)
	switch {
	case !boot.Held() || aside || (over && !booting):
		return keepHolding
	case rules.gate.Watched():
		return groupIsWatched
	case !testsHook(boot, rules):
		return keepHolding
	case rules.failed.Since.Equal(rules.probation.Since) && (len(rules.probation.Passed) == 0 || rules.failed.Source == boot.Source):
		return probationLost
	case booting && (ended.Outcome != "" || now.Sub(boot.Launched) >= rules.probation.Limit-poll):
		return outOfTime
	}
	return keepHolding
}

// letGo answers the hook with no verdict. The watch goes on, and its deadlines count from now.
func (v *visit) letGo(ctx context.Context, why release, rules rules) error {
	if why == outOfTime {
		if err := v.failProbation(ctx, rules); err != nil {
			return err
		}
	}
	v.boot.Hold.Answer = fleet.Continue
	watch := v.boot.Watch
	watch.Released, watch.FailedProbation, watch.Tried = v.clock.Now(), why != groupIsWatched, time.Time{}
	v.decided = true
	v.track()
	if err := v.save(ctx); err != nil {
		return err
	}
	return v.settle(ctx)
}

// failProbation stops the holding at once. The roller takes minutes to learn of it, and cannot remove
// a hook that is never empty, as Auto Scaling would abandon what it holds.
func (v *visit) failProbation(ctx context.Context, rules rules) error {
	record, err := v.table.FailedProbation(ctx, v.boot.Group)
	if err != nil {
		return err
	}
	record.Value, record.Expires = store.FailedProbation{Since: rules.probation.Since, Source: v.boot.Source}, v.clock.Now().Add(recordLife)
	v.rulebook.forget(v.boot.Group)
	if err := store.Save(ctx, v.table, record); !errors.Is(err, store.ErrConflict) {
		return err
	}
	return nil
}

// probationResult says what a boot shows of a hook that is on probation.
func probationResult(boot store.Boot, verdict fleet.Verdict, rules rules) string {
	// An instance that leaves a warm pool ran its scripts long before, whether or not its event said where it came from.
	firstBoot := boot.Held() && (!boot.Pooled || boot.Hold.Warm) && (boot.Watch.Finding == nil || !boot.Watch.Finding.LaterBoot)
	switch {
	case boot.Watch.FailedProbation:
		return fleet.ProbationFailed
	case !rules.probation.Covers(boot.Source) || !firstBoot:
		return ""
	case verdict.Good():
		return fleet.ProbationPassed
	case verdict.Cause == cloudinit.CauseWaitsForService, testsHook(boot, rules) && verdict.Outcome == fleet.Failed:
		return fleet.ProbationFailed
	}
	return ""
}

// withinProbation ends the wait for a silent instance at the probation's limit, where that admits it.
func withinProbation(boot store.Boot, rules rules) rules {
	if testsHook(boot, rules) && rules.gate.WhenBlind == policy.AdmitKnown {
		rules.gate.ReachTimeout = min(rules.gate.ReachTimeout, rules.probation.Limit-2*poll)
	}
	return rules
}
