package admission

import (
	"time"

	"github.com/amiroll/amiroll/internal/cloudinit"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

// staleAfter is how old a pending report may be at the deadline and still show that the boot hangs.
const staleAfter = 3 * time.Minute

// Basis is what an ending rests on. The finding's words are for people.
type Basis int

// The bases of an ending.
const (
	// Reported is what the instance said, in this boot or its first.
	Reported Basis = iota
	// ReadyNotRun is a finished boot whose report leaves the policy's ready_command out.
	ReadyNotRun
	// Silence is an instance that stopped answering or never did. With NoAgent, Run Command never knew of it.
	Silence
	NoAgent
	// GateOff and Bypassed are the gate standing aside.
	GateOff
	Bypassed
)

// Ending is how an evaluation ends.
type Ending struct {
	cloudinit.Finding
	Basis Basis
}

// Silent reports whether the instance was out of touch, for which the fault may lie elsewhere.
func (e Ending) Silent() bool { return e.Basis == Silence || e.Basis == NoAgent }

// StoodAside reports whether the boot was not judged at all.
func (e Ending) StoodAside() bool { return e.Basis == GateOff || e.Basis == Bypassed }

// WithoutProfile explains a missing agent by the instance's having no instance profile.
func (e Ending) WithoutProfile() Ending {
	if e.Basis == NoAgent {
		e.Finding = cloudinit.Unreachable(cloudinit.Silence{NoProfile: true})
	}
	return e
}

var (
	gateOff = Ending{Basis: GateOff, Finding: cloudinit.Finding{
		Outcome: fleet.Unsupported, Cause: fleet.CauseGateOff,
		Reason: "the boot was not judged: the policy turns the gate off, or only observes",
	}}
	bypassed = Ending{Basis: Bypassed, Finding: cloudinit.Finding{
		Outcome: fleet.Unsupported, Cause: fleet.CauseBypassed,
		Reason: "the boot was not judged: the gate is bypassed",
	}}
)

// StandsAside reports whether the rules leave the boot unjudged.
func (b *Boot) StandsAside(rules Rules) bool {
	return rules.Gate.Mode == policy.GateOff || (rules.Bypassed && b.Held())
}

// End reports whether the evaluation is over, and how.
func (b *Boot) End(rules Rules, now time.Time) (Ending, bool) {
	eval, gate := b.Evaluation, rules.Gate
	if first, decides := b.firstBoot(gate); decides {
		return Ending{first, Reported}, true
	}
	switch final := eval.Finding != nil && !eval.Finding.Pending(); {
	case final && eval.Finding.Cause == causeReadyNotRun:
		return Ending{*eval.Finding, ReadyNotRun}, true
	case final:
		return Ending{*eval.Finding, Reported}, true
	case gate.Mode == policy.GateOff:
		return gateOff, true
	case b.StandsAside(rules):
		return bypassed, true
	}
	due := b.Deadline(gate)
	stillLooking := eval.Tried.Before(due) || (eval.Probe != nil && !eval.Failing())
	if now.Before(due) || (gate.Mode == policy.GateProbe && stillLooking) {
		return Ending{}, false
	}
	return eval.overdue(gate, due), true
}

// firstBoot is the earlier verdict, where that decides: a second boot forgets the first one's failure.
func (b *Boot) firstBoot(gate policy.Gate) (cloudinit.Finding, bool) {
	eval, first := b.Evaluation, b.Verdict
	if first == nil || Blind(first.Outcome) || gate.Mode == policy.GateOff {
		return cloudinit.Finding{}, false
	}
	nothingToRecheck := eval.Resumed && (!Finished(first.Outcome) || gate.ReadyCommand == "")
	// An instance reports once in a boot, and cannot be asked.
	cannotAsk := gate.Mode == policy.GateReport && !eval.Restarted && eval.Finding == nil
	return cloudinit.Finding{
		Outcome: first.Outcome, Cause: first.Cause, Reason: first.Reason, Remedy: first.Remedy,
		Module: first.Module, Detail: first.Detail, Tail: first.Tail, BootTime: first.BootTime,
	}, nothingToRecheck || cannotAsk
}

func (e *Evaluation) overdue(gate policy.Gate, due time.Time) Ending {
	ended := Ending{Basis: Silence}
	switch {
	case e.Failing():
		ended.Finding = cloudinit.Finding{Cause: e.Trouble.Code, Reason: e.Trouble.Reason, Remedy: e.Trouble.Remedy}
	case e.Finding != nil && due.Sub(e.Heard) > staleAfter:
		return Ending{e.Finding.TimedOut(), Silence}
	case e.Finding != nil:
		return Ending{e.Finding.TimedOut(), Reported}
	case e.Garbled:
		ended.Finding = cloudinit.Unreadable()
	case gate.Mode == policy.GateReport || e.Accepted:
		ended.Finding = cloudinit.Unreachable(cloudinit.Silence{SelfReport: gate.Mode == policy.GateReport, Registered: e.Accepted})
	default:
		ended = Ending{cloudinit.Unreachable(cloudinit.Silence{}), NoAgent}
	}
	ended.Outcome = fleet.Unreachable
	return ended
}
