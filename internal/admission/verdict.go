package admission

import (
	"time"

	"github.com/amiroll/amiroll/internal/cloudinit"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/wording"
)

// harmlessHold is how long a hook may hold a launch before its user data can have noticed.
const harmlessHold = time.Minute

// Circumstances are what is known of the group, where the ending needs it.
type Circumstances struct {
	// Known is set when the group has run the image before.
	Known bool
	// OthersAnswer is set when older instances, on other images, are in touch while this one is silent.
	OthersAnswer bool
}

// Weigh applies the rules to an ending.
func (b *Boot) Weigh(instance string, ended Ending, rules Rules, around Circumstances, now time.Time) fleet.Verdict {
	verdict := fleet.Verdict{
		Instance: instance, Decided: now, Group: b.Group, Image: b.Image, Launched: b.Launched, Held: b.Held(), LaterBoot: b.laterBoot(),
		Outcome: ended.Outcome, Cause: ended.Cause, Reason: ended.Reason, Remedy: wording.ForWorkload(ended.Remedy, rules.Workload),
		Module: ended.Module, Detail: ended.Detail, Tail: ended.Tail, BootTime: ended.BootTime, Unregistered: b.Evaluation.Refusal,
	}
	if since := b.Evaluation.Paced; !since.IsZero() {
		verdict.Paced = now.Sub(since)
	}
	gate := rules.Gate
	switch {
	case ended.Basis == Bypassed:
	case ended.Basis == GateOff, wentWell(ended.Outcome, gate):
		verdict.Acceptable = true
	case Blind(ended.Outcome):
		verdict.Acceptable = gate.WhenBlind == policy.AdmitKnown && around.Known
	}
	if !verdict.Acceptable {
		verdict.Waived, verdict.Blames = rules.Bypassed || !gate.Enforce, b.blamesImage(ended, around)
		around.OthersAnswer = true
		verdict.Unwitnessed = !verdict.Blames && b.blamesImage(ended, around)
	}
	if verdict.Probation = b.probationResult(verdict, rules); FailsHook(verdict) {
		verdict.Blames, verdict.Unwitnessed = false, false
	}
	return verdict
}

func (b *Boot) blamesImage(ended Ending, around Circumstances) bool {
	switch {
	case ended.Basis == Bypassed, ended.Basis == ReadyNotRun:
		return false
	case ended.Cause == cloudinit.CauseSignalNotLast:
		// Any image would fail so outside a stack operation.
		return false
	case b.Evaluation.Released.Sub(b.Launched) > harmlessHold:
		// The boot is one that a hook breaks, and this one was not let go in time.
		return false
	case ended.Silent():
		return b.Evaluation.Trouble == nil && !b.Evaluation.Unruled && around.OthersAnswer
	case ended.Outcome == fleet.Unsupported:
		return !around.Known
	}
	return true
}

// Conclude ends the evaluation with a verdict, and with the answer to the hook that follows from it.
func (b *Boot) Conclude(verdict fleet.Verdict, rules Rules) {
	b.Verdict, b.Unfiled, b.Evaluation = &verdict, true, nil
	b.Workload, b.Policy = rules.Workload, rules.Subject.Policy
	if b.Held() {
		b.Hold.Answer = fleet.Continue
		if verdict.Refused() {
			b.Hold.Answer = fleet.Abandon
		}
	}
}

// GiveUp ends the evaluation of an instance that has gone.
func (b *Boot) GiveUp(instance, why string, now time.Time) {
	if b.Judging() && b.Evaluation.FailedProbation {
		// The roller learns of a failed probation only from a verdict.
		b.Verdict, b.Unfiled = &fleet.Verdict{
			Instance: instance, Group: b.Group, Image: b.Image, Launched: b.Launched, Decided: now,
			Outcome: fleet.Unsupported, Cause: "gone", Reason: "the boot was not judged: " + why, Acceptable: true, Probation: fleet.ProbationFailed,
		}, true
	}
	b.Evaluation, b.Gone, b.GoneAt = nil, why, now
	if b.Held() {
		b.Hold.Over = true
	}
}

// Finished reports whether the boot ran to its end without failing.
func Finished(outcome fleet.Outcome) bool {
	return outcome == fleet.Passed || outcome == fleet.Degraded
}

func wentWell(outcome fleet.Outcome, gate policy.Gate) bool {
	return outcome == fleet.Passed || (outcome == fleet.Degraded && gate.OnDegraded == policy.Admit)
}

// Blind reports whether the gate could not see how the boot went, which is when gate.when_blind decides.
func Blind(outcome fleet.Outcome) bool {
	return outcome == fleet.Unreachable || outcome == fleet.Unsupported
}

// AdmittedBlind reports whether an instance was let in although the gate tried to see its boot and could not.
func AdmittedBlind(verdict fleet.Verdict) bool {
	return Blind(verdict.Outcome) && !verdict.Refused() && !verdict.Unjudged()
}
