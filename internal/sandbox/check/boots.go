package check

import (
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
)

// bootsWell reports whether an instance's boot, left to finish, satisfies the gate's settings.
func (r *replay) bootsWell(subject compute.Subject, gate policy.Gate) bool {
	if gate.ReadyCommand != "" && r.account.Scenario.Images[subject.Image].Ready == "fails" {
		return false
	}
	switch subject.Boot {
	case compute.BootOK:
		return true
	case compute.BootDegraded:
		return gate.OnDegraded == policy.Admit
	case compute.BootNoAgent:
		return gate.Mode == policy.GateReport
	}
	return false
}

// passes is bootsWell for a boot that is also heard from, and in good time.
func (r *replay) passes(subject compute.Subject, gate policy.Gate) bool {
	image := r.account.Scenario.Images[subject.Image]
	return r.bootsWell(subject, gate) && !image.Silent && image.BootTime+image.ReadyTime+2*Grace < gate.Timeout
}

// sound reports whether an instance passes whichever settings the gate applies.
func (r *replay) sound(g *group, subject compute.Subject) bool {
	return every(r.gatesOf(g, r.noticed()), func(gate policy.Gate) bool { return r.passes(subject, gate) })
}

// fails reports whether a boot goes badly through no hook's doing.
func (r *replay) fails(subject compute.Subject) bool {
	return (subject.Boot == compute.BootFails || subject.Boot == compute.BootHangs) && len(r.account.Compute.Instance(subject.Instance).Outcome.Hooks) == 0
}

// cutOff reports whether the gate's way to the group's instances has been broken at some time after since.
func (r *replay) cutOff(g *group, gate policy.Gate, since time.Time) bool {
	// A self-report is sent only under a policy that asks for one, and a ready_command's document goes with its policy.
	edited := (gate.Mode == policy.GateReport || gate.ReadyCommand != "") && r.rulesChanged(g.workload, r.rulesSeen(since))
	if gate.Mode == policy.GateReport {
		return edited || r.down(since, "sqs")
	}
	return edited || r.down(since, "ssm") || r.denied(since, "ssm:SendCommand", "ssm:GetCommandInvocation")
}

// mayBeBlind reports whether the gate, having waited as long as it must, may have heard nothing of a held boot.
func (r *replay) mayBeBlind(g *group, fact compute.HookAnswered, gate policy.Gate) bool {
	live, since := r.account.Compute.Instance(fact.Instance), r.now.Add(-fact.Held)
	silent := fact.Boot == compute.BootNoAgent
	if gate.Mode == policy.GateReport {
		// Its one report may date from the warm pool.
		silent, since = r.account.Scenario.Images[fact.Image].Silent, live.Created
	}
	if r.mayBeOnProbation(g, fact.Hook, since) {
		gate.ReachTimeout = min(gate.ReachTimeout, shortestProbation)
	}
	waited := r.now.Sub(live.Created) >= gate.ReachTimeout-Grace
	return waited && (silent || r.cutOff(g, gate, since) || r.throttlingEnd.After(since))
}

// anyGate reports whether the test holds for some settings that the gate may have applied to a boot that began then.
func (r *replay) anyGate(g *group, then time.Time, test func(policy.Gate) bool) bool {
	return slices.ContainsFunc(r.gatesOf(g, r.rulesSeen(then)), test)
}
