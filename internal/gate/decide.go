package gate

import (
	"time"

	"github.com/amiroll/amiroll/internal/cloudinit"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/store"
)

const (
	// longestProbe is how long one probe waits on the instance; probeSlack is how much longer its result may take.
	longestProbe = 2 * time.Minute
	probeSlack   = time.Minute
	// leastLook is how long the gate looks before any deadline counts, however old the boot.
	leastLook = 90 * time.Second
	// staleAfter is how old a pending report may be at the deadline and still show that the boot hangs.
	staleAfter = 3 * time.Minute
)

// The findings that are the gate's own.
var (
	gateOff = cloudinit.Finding{
		Outcome: fleet.Unsupported, Cause: fleet.CauseGateOff,
		Reason: "the boot was not judged: the policy turns the gate off, or only observes",
	}
	bypassed = cloudinit.Finding{
		Outcome: fleet.Unsupported, Cause: fleet.CauseBypassed,
		Reason: "the boot was not judged: the gate is bypassed",
	}
	readyNotRun = cloudinit.Finding{
		Outcome: fleet.Unsupported, Cause: "ready-command-not-run",
		Reason: "the boot finished, but the report says nothing of the policy's ready_command",
		Remedy: "Apply the module, and in report mode put this policy's cloud-config part in the user data.",
	}
)

func judgeReport(report cloudinit.Report, instance string, gate policy.Gate) cloudinit.Finding {
	allowed := cloudinit.Allowances{Modules: gate.TolerateModules, IgnoredUserData: gate.ReadyOutranksIgnored}
	finding := allowed.Judge(report, instance)
	if finished(finding.Outcome) && gate.ReadyCommand != "" && report.Ready == "" {
		return readyNotRun
	}
	if !gate.LogTail {
		return finding.WithoutTail()
	}
	return finding
}

func finished(outcome fleet.Outcome) bool {
	return outcome == fleet.Passed || outcome == fleet.Degraded
}

// note keeps the first final finding, or else the latest pending one: reports come in any order.
func note(watch *store.Watch, finding cloudinit.Finding, at time.Time) {
	if old := watch.Finding; old == nil || (old.Pending() && (!finding.Pending() || at.After(watch.Heard))) {
		watch.Finding, watch.Heard = &finding, at
	}
}

// awaitRules reports whether to go on waiting for a policy that cannot be read, before the defaults are used.
func awaitRules(watch *store.Watch, unreadable bool, now time.Time) bool {
	switch {
	case unreadable && !watch.Unruled:
		watch.Unruled, watch.Since = true, now.Add(policy.DefaultGate().ReachTimeout)
	case !unreadable && watch.Unruled:
		watch.Unruled, watch.Since = false, now
	}
	return unreadable && now.Before(watch.Since)
}

// deadline is when the watch ends with no final report.
func deadline(boot store.Boot, gate policy.Gate) time.Time {
	watch := boot.Watch
	allowed := gate.ReachTimeout
	if watch.Finding != nil {
		allowed = gate.Timeout
	} else if boot.Windows {
		// EC2Launch starts the SSM agent only after the user data, so silence is what a slow boot sounds like.
		allowed = max(allowed, gate.Timeout)
	}
	due := later(later(boot.Launched, watch.Released).Add(allowed), watch.Since.Add(min(leastLook, allowed)))
	utmost := due.Add(gate.ReachTimeout)
	switch {
	case watch.Trouble == nil:
		return due
	case !watch.Failing():
		return later(due, earlier(watch.Recovered.Add(leastLook), utmost))
	case watch.Throttled:
		return utmost
	case watch.Finding != nil:
		// One failed call does not make a hung boot unreachable, which might admit it.
		return later(due, watch.Heard.Add(gate.ReachTimeout))
	}
	return due
}

// lastChance is later than any deadline, with time to act on it.
func lastChance(boot store.Boot, gate policy.Gate) time.Time {
	due := later(later(boot.Launched, boot.Watch.Released).Add(gate.LongestWait()), boot.Watch.Since.Add(leastLook))
	return due.Add(gate.ReachTimeout + probeSlack + lateAllowance)
}

// probeWait is in whole seconds, and lets the last probe end at the deadline.
func probeWait(due, now time.Time) time.Duration {
	return min(max(due.Sub(now)+time.Second-1, 0).Truncate(time.Second), longestProbe)
}

// ending is how a watch ends.
type ending struct {
	cloudinit.Finding
	// silent is set when the instance had stopped answering, or never did: the fault may lie elsewhere.
	silent bool
}

func standAside(boot store.Boot, rules rules) (cloudinit.Finding, bool) {
	if rules.gate.Mode == policy.GateOff {
		return gateOff, true
	}
	return bypassed, rules.bypassed && boot.Held()
}

// end reports whether the watch is over, and how.
func end(boot store.Boot, rules rules, now time.Time) (ending, bool) {
	watch, gate := boot.Watch, rules.gate
	if first, ok := firstBoot(boot, gate); ok {
		return ending{Finding: first}, true
	}
	if watch.Finding != nil && !watch.Finding.Pending() {
		return ending{Finding: *watch.Finding}, true
	}
	if finding, aside := standAside(boot, rules); aside {
		return ending{Finding: finding}, true
	}
	due := deadline(boot, gate)
	stillLooking := watch.Tried.Before(due) || (watch.Probe != nil && !watch.Failing())
	if now.Before(due) || (gate.Mode == policy.GateProbe && stillLooking) {
		return ending{}, false
	}
	return overdue(*watch, gate, due), true
}

// firstBoot is the earlier verdict, where that decides: a second boot forgets the first one's failure.
func firstBoot(boot store.Boot, gate policy.Gate) (cloudinit.Finding, bool) {
	watch, first := boot.Watch, boot.Verdict
	if first == nil || blind(first.Outcome) || gate.Mode == policy.GateOff {
		return cloudinit.Finding{}, false
	}
	nothingToRecheck := watch.Resumed && (!finished(first.Outcome) || gate.ReadyCommand == "")
	// An instance reports once in a boot, and cannot be asked.
	cannotAsk := gate.Mode == policy.GateReport && !watch.Restarted && watch.Finding == nil
	return cloudinit.Finding{
		Outcome: first.Outcome, Cause: first.Cause, Reason: first.Reason, Remedy: first.Remedy,
		Module: first.Module, Detail: first.Detail, Tail: first.Tail, BootTime: first.BootTime,
	}, nothingToRecheck || cannotAsk
}

func overdue(watch store.Watch, gate policy.Gate, due time.Time) ending {
	var finding cloudinit.Finding
	switch {
	case watch.Failing():
		finding = cloudinit.Finding{Cause: watch.Trouble.Code, Reason: watch.Trouble.Reason, Remedy: watch.Trouble.Remedy}
	case watch.Finding != nil:
		return ending{watch.Finding.TimedOut(), due.Sub(watch.Heard) > staleAfter}
	case watch.Garbled:
		finding = cloudinit.Unreadable()
	default:
		finding = cloudinit.Unreachable(cloudinit.Silence{SelfReport: gate.Mode == policy.GateReport, Registered: watch.Accepted})
	}
	finding.Outcome = fleet.Unreachable
	return ending{finding, true}
}

// circumstances are what is known of the group, where the ending needs it.
type circumstances struct {
	// known is set when the group has run the image before.
	known bool
	// othersAnswer is set when older instances, on other images, are in touch while this one is silent.
	othersAnswer bool
}

// weigh applies the rules to an ending.
func weigh(boot store.Boot, ended ending, rules rules, around circumstances) fleet.Verdict {
	verdict := fleet.Verdict{
		Group: boot.Group, Image: boot.Image, Launched: boot.Launched, Held: boot.Held(),
		Outcome: ended.Outcome, Cause: ended.Cause, Reason: ended.Reason, Remedy: ended.Remedy,
		Module: ended.Module, Detail: ended.Detail, Tail: ended.Tail, BootTime: ended.BootTime,
	}
	gate := rules.gate
	switch {
	case ended.Finding == bypassed:
	case ended.Finding == gateOff, ended.Outcome == fleet.Passed:
		verdict.Acceptable = true
	case ended.Outcome == fleet.Degraded:
		verdict.Acceptable = gate.OnDegraded == policy.Admit
	case blind(ended.Outcome):
		verdict.Acceptable = gate.WhenBlind == policy.AdmitKnown && around.known
	}
	if verdict.Acceptable {
		return verdict
	}
	verdict.Waived = rules.bypassed || !gate.Enforce
	switch {
	case ended.Finding == bypassed, ended.Finding == readyNotRun:
	case ended.Cause == cloudinit.CauseSignalNotLast:
		// Any image would fail so outside a stack operation.
	case ended.silent:
		verdict.Blames = boot.Watch.Trouble == nil && !boot.Watch.Unruled && around.othersAnswer
	case ended.Outcome == fleet.Unsupported:
		verdict.Blames = !around.known
	default:
		verdict.Blames = true
	}
	return verdict
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}
