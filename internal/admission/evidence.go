package admission

import (
	"time"

	"github.com/amiroll/amiroll/internal/cloudinit"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

// causeReadyNotRun is stored in an evaluation's finding.
const causeReadyNotRun = "ready-command-not-run"

// JudgeReport says what an instance's report shows, under the gate's settings.
func JudgeReport(report cloudinit.Report, instance string, gate policy.Gate) cloudinit.Finding {
	allowed := cloudinit.Allowances{Modules: gate.TolerateModules, IgnoredUserData: gate.ReadyOutranksIgnored}
	finding := allowed.Judge(report, instance)
	if Finished(finding.Outcome) && gate.ReadyCommand != "" && report.Ready == "" {
		return cloudinit.Finding{
			Outcome: fleet.Unsupported, Cause: causeReadyNotRun,
			Reason: "the boot finished, but the report says nothing of the policy's ready_command",
			Remedy: "Apply the module, and in report mode put this policy's cloud-config part in the user data.",
		}
	}
	if !gate.LogTail {
		return finding.WithoutTail()
	}
	return finding
}

// Note keeps the first final finding, or else the latest pending one: reports come in any order.
func (e *Evaluation) Note(finding cloudinit.Finding, at time.Time) {
	if old := e.Finding; old == nil || (old.Pending() && (!finding.Pending() || at.After(e.Heard))) {
		e.Finding, e.Heard = &finding, at
	}
}

// WantsReport reports whether an instance's own report is reason to open an evaluation.
// A later boot forgets the first one's failure, so it adds only to a verdict that saw no end.
func (b *Boot) WantsReport(finding cloudinit.Finding) bool {
	sawEnd := b.Verdict != nil && !Blind(b.Verdict.Outcome) && b.Verdict.Outcome != fleet.TimedOut
	return !b.Judging() && (b.Verdict == nil || (!sawEnd && !finding.Pending()))
}

// HearReport notes an instance's own report, unless it is older than the last verdict.
func (b *Boot) HearReport(finding cloudinit.Finding, sent time.Time) {
	if eval := b.Evaluation; eval != nil && sent.After(eval.After) {
		b.Reports = true
		eval.Note(finding, sent)
	}
}

// ProbeWait is how long a probe sent now is to wait on the instance. It is in whole seconds, and lets the last probe end when due.
func (b *Boot) ProbeWait(gate policy.Gate, now time.Time) time.Duration {
	due := b.Deadline(gate)
	// The first report may bring the deadline forward.
	if timeout := b.allowedUntil(gate.Timeout); timeout.After(now) {
		due = fleet.Earlier(due, timeout)
	}
	return min(max(due.Sub(now)+time.Second-1, 0).Truncate(time.Second), longestProbe)
}

// ProbeSent notes an attempt to probe, which Run Command has not taken if the command is empty.
func (e *Evaluation) ProbeSent(command, document string, wait time.Duration, due, now time.Time) {
	covered := now
	if command != "" {
		covered = now.Add(wait)
		e.Probe, e.Accepted = &Probe{Command: command, Document: document, Sent: now, Until: covered}, true
	}
	if !covered.Before(due) {
		e.Tried = covered
	}
}

// Lost reports whether it is too late for the probe's result to come.
func (p Probe) Lost(now time.Time) bool { return !now.Before(p.Until.Add(probeSlack)) }

// ProbeEnded lets go of the probe, and returns the time that its result speaks for.
func (e *Evaluation) ProbeEnded(now time.Time) (asOf time.Time) {
	until := e.Probe.Until
	if e.Probe = nil; now.Before(until) {
		e.Tried = time.Time{}
		return now
	}
	return until
}

// CallWorked notes a call to Systems Manager that succeeded.
func (e *Evaluation) CallWorked(now time.Time) {
	if e.Failing() {
		e.Recovered = now
	}
}

// CallFailed notes one that failed, which is evidence too.
func (b *Boot) CallFailed(problem fleet.Problem, throttled bool, gate policy.Gate, now time.Time) {
	eval := b.Evaluation
	eval.Trouble, eval.Throttled, eval.Recovered = &problem, throttled, time.Time{}
	if !now.Before(b.Deadline(gate)) {
		eval.Tried = now
	}
}
