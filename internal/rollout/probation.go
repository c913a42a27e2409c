package rollout

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

// probationRetry is how long a hook stays off after its first failed probation. It doubles three times.
const probationRetry = 7 * 24 * time.Hour

// Probation is how far an attached hook has shown that the group's boots work under it.
type Probation struct {
	// Scripts is the digest of the boot's scripts, a change of which begins probation again.
	Scripts string    `json:"scripts,omitempty"`
	Since   time.Time `json:"since"`
	Passed  bool      `json:"passed,omitempty"`
	// Failed is when a launch last failed it; zero while the hook is on, or is to be.
	Failed   time.Time `json:"failed,omitzero"`
	Failures int       `json:"failures,omitempty"`
	// Unrelated is set once a boot has failed with no hook to blame.
	Unrelated bool `json:"unrelated,omitempty"`
}

func (p Probation) retryAt() time.Time { return p.Failed.Add(probationRetry << min(p.Failures-1, 3)) }

// Settings are the gate's effective settings for the group.
func (g GroupGate) Settings(rules policy.Policy) policy.Gate {
	return rules.GateFor(g.CannotHold.Code != "")
}

// OnProbation is what the gate must know of the group's probation; zero if the hook is on none.
func (g GroupGate) OnProbation(rules policy.Policy) fleet.Probation {
	if gate := g.Settings(rules); gate.Mode == policy.GateOff || gate.Hold != policy.HoldAuto || g.Hook == HookInline || g.Probation.Passed {
		return fleet.Probation{}
	}
	return fleet.Probation{Since: g.Probation.Since, Limit: bootAllowance(g.BootTime)}
}

// bootAllowance is how long a boot that is going well may take, where others took so long.
func bootAllowance(usual time.Duration) time.Duration {
	return 2*cmp.Or(usual, assumedBoot) + 5*time.Minute
}

// readScripts decides from the boot's scripts whether a hook may hold it.
func (d *decider) readScripts(member fleet.Member, gate *GroupGate) {
	if d.sourceMissing() && !gate.Probation.Since.IsZero() {
		return
	}
	if gate.Probation.Since.IsZero() || gate.Probation.Scripts != member.Boot.Digest {
		gate.Probation, gate.CannotHold = Probation{Scripts: member.Boot.Digest, Since: d.Now}, fleet.Problem{}
	}
	if call, found := member.Boot.RulesOutHook(); found {
		trouble := "which fails while a launch hook holds the instance"
		if call.Need == fleet.NeedsService {
			trouble = "which waits for the instance to be in service"
		}
		gate.CannotHold = problem("boot-rules-out-hook",
			"None needed. To have launches held, move that call into a unit that cloud-init does not wait for.",
			"%s calls %s, %s", call.Where, call.Name, trouble)
	}
}

func (d *decider) sourceMissing() bool {
	return slices.ContainsFunc(d.Workload.Problems, func(p fleet.Problem) bool { return p.Code == "source-missing" })
}

// followProbation takes in the verdicts, newest first, that pass or fail the hook.
func (d *decider) followProbation(member fleet.Member, gate *GroupGate, verdicts []fleet.Verdict) {
	probation := &gate.Probation
	if !probation.Failed.IsZero() {
		d.retryProbation(gate, verdicts)
		return
	}
	if gate.OnProbation(d.Policy).Limit == 0 {
		return
	}
	var failed *fleet.Verdict
	for _, verdict := range verdicts {
		switch {
		case verdict.Probation == fleet.ProbationPassed && !verdict.Launched.Before(probation.Since):
			probation.Passed, probation.Failures = true, 0
			return
		case verdict.Probation == fleet.ProbationFailed && verdict.Decided.After(probation.Since):
			failed = &verdict
		}
	}
	if failed != nil {
		d.failProbation(member, gate, *failed)
		d.retryProbation(gate, verdicts)
	}
}

func (d *decider) failProbation(member fleet.Member, gate *GroupGate, verdict fleet.Verdict) {
	gate.Probation.Failed = d.Now
	gate.Probation.Failures++
	what := "was still booting when the hook had to let it go"
	if verdict.Held {
		what = "did not boot under the hook: " + verdict.Reason
	}
	gate.CannotHold = problem("probation-failed",
		"Look for a step of the boot that waits to be in service, or that a launch hook makes fail. The hook is tried again when the scripts change, "+
			"and after "+stamp(gate.Probation.retryAt())+". Set the policy's gate.hold to never or always to settle it.",
		"%s %s", verdict.Instance, what)
	notice := problem(gate.CannotHold.Code, gate.CannotHold.Remedy,
		"the hook is coming off %s, whose launches are now judged in service: %s", member.Name, gate.CannotHold.Reason)
	if barred := slices.DeleteFunc(slices.Sorted(maps.Keys(d.r.Bars)), func(image string) bool {
		return !d.barred(image) || d.r.Bars[image].Asked || d.r.Bars[image].At.Before(gate.Probation.Since)
	}); len(barred) > 0 {
		notice.Remedy += " The hook may also be why " + listed(barred) + " failed here: a release request tries it again."
	}
	d.announce(EventHookRemoved, notice)
}

// retryProbation puts the hook back in time, and as soon as boots work again if they also failed without it.
func (d *decider) retryProbation(gate *GroupGate, verdicts []fleet.Verdict) {
	probation := &gate.Probation
	for _, verdict := range verdicts {
		hookless := verdict.Launched.After(probation.Failed) || (verdict.Outcome == fleet.TimedOut && verdict.Decided.After(probation.Since))
		probation.Unrelated = probation.Unrelated || (!verdict.Held && hookless && !verdict.Acceptable && slices.Contains(gate.Ran, verdict.Image))
	}
	recovered := probation.Unrelated && len(verdicts) > 0 && verdicts[0].Good() && verdicts[0].Launched.After(probation.Failed)
	if d.r.Rollout == nil && (recovered || !d.Now.Before(probation.retryAt())) {
		*probation = Probation{Scripts: probation.Scripts, Since: d.Now, Failures: probation.Failures}
		gate.CannotHold = fleet.Problem{}
	}
}

func (g *GroupGate) noteBootTime(verdicts []fleet.Verdict) {
	var slowest time.Duration
	for _, verdict := range verdicts {
		// A boot that waited for the hook to let it go took as long as that.
		if verdict.Good() && verdict.Probation != fleet.ProbationFailed {
			slowest = max(slowest, verdict.BootTime)
		}
	}
	g.BootTime = cmp.Or(slowest, g.BootTime)
}
