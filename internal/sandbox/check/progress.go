package check

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/stacks"
)

// progress is promise 9: lost events and crashes only delay. No rollout fails without a true cause, and nothing stays stuck.
type progress struct {
	*replay
	report reporter
	// inFlight is when status was first seen to call each workload so.
	inFlight map[*workload]time.Time
	// changeSets are amiroll's that still wait, by stack and name, and held the instances that the gate's hook holds.
	changeSets map[string]time.Time
	held       map[string]dated[*group]
}

func checkProgress(r *replay, report reporter) checker {
	p := &progress{
		replay: r, report: report, inFlight: map[*workload]time.Time{},
		changeSets: map[string]time.Time{}, held: map[string]dated[*group]{},
	}
	return checker{
		fact: func(fact any) {
			p.demandCauses(fact)
			p.noteWaits(fact)
		},
		state: func(told *status) {
			p.demandAnswers()
			p.demandPhases(told)
		},
		waiting: func() bool { return slices.ContainsFunc(r.rollouts, (*rollout).open) },
	}
}

// demandCauses holds each setback to a cause in the account, whether amiroll acts on it or only tells of it.
func (p *progress) demandCauses(fact any) {
	switch fact := fact.(type) {
	case retreat:
		p.demandCause(fact.rollout, "is turned back")
	case ending:
		if ro := fact.rollout; fact.event == lapsed {
			p.report("%s: the rollout that began at %s has neither gone on, nor been said to end", fact.workload.name, clock(ro.began))
		} else if fact.event != finished && !ro.returning {
			p.demandCause(ro, "ends "+fact.event)
		}
	case compute.HookAnswered:
		g, held := p.groups[fact.Group], p.now.Add(-fact.Held)
		if fact.Result == fleet.Abandon && fact.How == compute.Completed && ours(fact.By) &&
			!fact.Needs.Has(hookless) && !p.account.Compute.Instance(fact.Instance).Interrupted &&
			!p.anyGate(g, held, func(gate policy.Gate) bool { return !p.passes(fact.Subject, gate) || p.mayBeBlind(g, fact, gate) }) {
			p.report("%s: the gate abandons %s, though it boots well and can be reached", g.Label(), fact.Instance)
		}
	}
}

func (p *progress) demandCause(ro *rollout, what string) {
	if !ro.onlyResized && !p.hasCause(ro) {
		p.report("%s: the rollout that began at %s %s, though nothing was wrong with it", ro.workload.name, clock(ro.began), what)
	}
}

func (p *progress) noteWaits(fact any) {
	switch fact := fact.(type) {
	case stacks.ChangeSetCreated:
		if ours(fact.By) {
			p.changeSets[fact.Stack+": the change set "+fact.Name] = p.now
		}
	case stacks.ChangeSetDeleted:
		delete(p.changeSets, fact.Stack+": the change set "+fact.Name)
	case stacks.UpdateStarted:
		delete(p.changeSets, fact.Stack+": the change set "+fact.ChangeSet)
	case account.StepTaken:
		if deleted := fact.Step.DeleteStack; deleted != nil {
			maps.DeleteFunc(p.changeSets, func(key string, _ time.Time) bool { return strings.HasPrefix(key, deleted.Name+": ") })
		}
	case compute.InstanceHeld:
		if isGate(fact.Hook) {
			p.held[fact.Instance] = dated[*group]{p.now, p.groups[fact.Group]}
		}
	case compute.HookAnswered:
		if !isGate(fact.Hook) {
			return
		}
		if fact.How == compute.TimedOut && p.calmFor(fact.Held+Notice, time.Time{}) && fact.Held > 10*time.Minute && p.account.Functions[account.Gate] != nil {
			p.report("%s: the gate never answers for %s, which gets %s by default", fact.Label(), fact.Instance, fact.Result)
		}
		delete(p.held, fact.Instance)
	case compute.InstanceTerminated:
		delete(p.held, fact.Instance)
	}
}

func (p *progress) demandAnswers() {
	for _, key := range slices.Sorted(maps.Keys(p.changeSets)) {
		if p.calmFor(Undo, p.changeSets[key]) {
			p.report("%s is neither executed nor deleted", key)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(p.held)) {
		hold := p.held[id]
		if !slices.ContainsFunc(p.gatesOf(hold.value, p.rulesSeen(hold.at)), func(gate policy.Gate) bool {
			return !p.calmFor(gate.Timeout+gate.ReachTimeout+Notice, hold.at)
		}) {
			p.report("%s: %s is still held by %s, long past the gate's timeouts", hold.value.Label(), id, fleet.HookName)
		}
	}
}

// demandPhases reports a workload that is called in flight with nothing happening.
func (p *progress) demandPhases(told *status) {
	for _, said := range told.Workloads {
		w := p.workloads[said.Name]
		if w == nil || !said.inFlight() {
			delete(p.inFlight, w)
			continue
		}
		since := earliest(cmp.Or(p.inFlight[w], p.now), said.Since)
		p.inFlight[w] = since
		if !w.busy() && p.calmFor(p.idleLimit(w, since), latest(w.stirred, since)) {
			p.report("%s: it has been %s since %s, with nothing under way: %s", w.name, said.Phase, clock(since), said.Reason)
		}
	}
}
