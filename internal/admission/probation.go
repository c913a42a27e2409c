package admission

import (
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/cloudinit"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

// FailedProbation is the last probation that a launch of a group has failed, and what that was launched from.
type FailedProbation struct {
	Since  time.Time `json:"since"`
	Source string    `json:"source,omitempty"`
}

// testsHook reports whether the boot is a test of the hook rather than of its image: the hook is
// on probation, and the group already runs the image.
func (b *Boot) testsHook(rules Rules) bool {
	runs := slices.Contains(rules.Known, b.Image) || slices.Contains(rules.Probation.Runs, b.Image)
	return b.Held() && rules.Probation.Covers(b.Source) && runs
}

// Release is why a held instance goes into service before its verdict.
type Release int

// The reasons for a release.
const (
	KeepHolding Release = iota
	GroupIsWatched
	// ProbationLost follows the failure of another launch, and OutOfTime is this launch's own.
	ProbationLost
	OutOfTime
)

// ReleaseDue says whether to let a held instance go now, and judge it in service.
func (b *Boot) ReleaseDue(rules Rules, now time.Time) Release {
	ended, over := b.End(rules, now)
	eval := b.Evaluation
	// EC2Launch starts the SSM agent only after the user data.
	booting := (eval.Finding != nil && eval.Finding.Pending()) || (eval.Finding == nil && b.Windows && eval.Trouble == nil)
	switch {
	case !b.Held() || b.StandsAside(rules) || (over && !booting):
		return KeepHolding
	case rules.Gate.Watched():
		return GroupIsWatched
	case !b.testsHook(rules):
		return KeepHolding
	case rules.Failed.Since.Equal(rules.Probation.Since) && (len(rules.Probation.Passed) == 0 || rules.Failed.Source == b.Source):
		return ProbationLost
	case booting && (ended.Outcome != "" || (now.Sub(b.Launched) >= rules.Probation.Limit-Poll && now.Sub(eval.Since) >= leastLook)):
		// A gate that has only just come back may be reading old reports.
		return OutOfTime
	}
	return KeepHolding
}

// LetGo decides to answer the hook with no verdict. The evaluation goes on, and its deadlines count from now.
func (b *Boot) LetGo(why Release, now time.Time) {
	b.Hold.Answer = fleet.Continue
	eval := b.Evaluation
	eval.Released, eval.FailedProbation, eval.Tried = now, why != GroupIsWatched, time.Time{}
}

// FailsHook reports whether a verdict shows that the hook, and not the image, broke a held boot.
func FailsHook(verdict fleet.Verdict) bool {
	return verdict.Held && verdict.Probation == fleet.ProbationFailed
}

// laterBoot reports whether the instance ran its scripts long before, as one that leaves a warm pool did.
func (b *Boot) laterBoot() bool {
	return b.leavesPool() || (b.Evaluation.Finding != nil && b.Evaluation.Finding.LaterBoot)
}

// probationResult says what a boot shows of a hook that is on probation.
func (b *Boot) probationResult(verdict fleet.Verdict, rules Rules) string {
	firstBoot := b.Held() && !b.laterBoot()
	switch {
	case b.Evaluation.FailedProbation:
		return fleet.ProbationFailed
	case !rules.Probation.Covers(b.Source) || !firstBoot:
		return ""
	case verdict.Good() && b.Evaluation.Started.Before(rules.Probation.Since):
		return ""
	case verdict.Good():
		return fleet.ProbationPassed
	case verdict.Cause == cloudinit.CauseWaitsForService, b.testsHook(rules) && verdict.Outcome == fleet.Failed:
		return fleet.ProbationFailed
	}
	return ""
}

// WithinProbation ends the wait for a silent instance at the probation's limit, where that admits it.
// An inline hook is on none, though the roller may not have seen it yet.
func (b *Boot) WithinProbation(rules Rules) Rules {
	if b.Held() && b.Hold.Inline {
		rules.Probation = fleet.Probation{}
	}
	if b.testsHook(rules) && rules.Gate.WhenBlind == policy.AdmitKnown {
		rules.Gate.ReachTimeout = min(rules.Gate.ReachTimeout, rules.Probation.Limit-2*Poll)
	}
	return rules
}
