package roller

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/metrics"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/store"
	"github.com/amiroll/amiroll/internal/views"
)

const (
	// hookCycle is the most surveys between two checks of a quiet group's hooks, which cost a call each.
	hookCycle = 200
	// problemsKept bounds the schedule, which every tick reads.
	problemsKept = 50
)

// survey decides about every workload, and reconciles only those that need it.
func (p *pass) survey(ctx context.Context) error {
	began := p.clock.Now()
	// Half of the time is kept for deciding, so that a first survey of a large fleet shows results as it goes.
	until := began.Add(p.stopBy.Sub(began) / 2)
	if p.surveyLate() {
		until = p.stopBy
	}
	found, err := p.Survey(ctx, until)
	if err != nil {
		trouble := cloud.FaultOf(err).Problem()
		trouble.Reason = "the fleet cannot be surveyed: " + trouble.Reason
		p.keepProblems(append(p.Problems, trouble))
		return fmt.Errorf("surveying the fleet: %w", err)
	}
	if len(found.Held) > 0 {
		p.failures = append(p.failures, p.cloud.SendChecks(ctx, p.settings.QueueURL, found.Held))
	}
	drifted := p.checkHooks(ctx)
	complete, unserved := found.Complete, 0
	for _, w := range p.shortFirst(p.trialsLast(found.Workloads)) {
		if !p.serveSurveyed(ctx, found, w, drifted[w.Name]) {
			// One that has no record yet would be missing from status.
			complete, unserved = complete && p.Record(w.Name).Name != "", unserved+1
		}
	}
	p.publish(ctx)
	p.watchForecasts(ctx)
	p.keepProblems(p.Problems)
	if p.schedule.CutShort = !found.Complete; complete {
		p.schedule.Surveyed, p.schedule.Unserved = began, unserved
		p.measure(ctx)
		p.fileUnmanaged(ctx, found.Unselected)
	}
	// Otherwise the next pass surveys again. Those served need little or nothing then, so it gets further.
	if complete && unserved == 0 {
		p.schedule.Survey, p.surveyed = p.nextSurvey(began), true
		p.schedule.Surveys++
	}
	return p.forget(ctx)
}

// surveyLate reports whether a survey has been cut short since the last whole one, so that reading the fleet must now come first.
func (p *pass) surveyLate() bool {
	return !p.schedule.Surveyed.IsZero() && p.schedule.CutShort
}

// serveSurveyed decides about one workload. It reports false if that takes a call for which the pass has no time left.
func (p *pass) serveSurveyed(ctx context.Context, found *views.Survey, w fleet.Workload, drifted bool) bool {
	record := p.Record(w.Name)
	inHand := record.Rollout != nil && (p.reconciled[w.Name] || record.Phase.InFlight())
	if inHand && w.Locator.SameFindings(record.Locator) {
		return true
	}
	decision := p.decide(ctx, p.View(found, w))
	// The survey's picture of a workload is older than a reconcile taken since.
	needsDetail := decision.NeedsDetail || drifted || p.reconciled[w.Name]
	switch {
	case needsDetail && p.outOfTime():
		// One whose turn has come is serveQueue's.
		return record.Queued && p.Peers.HasTurn(record, p.Rules(record))
	case needsDetail:
		p.reconcile(ctx, w.Name, w.Locator)
	case p.pastOvertime(1):
		return p.State.Workload(w.Name).Holds(*decision.Record)
	default:
		if err := p.keep(ctx, decision.Record); err != nil {
			p.fail(w.Name, err)
		}
	}
	return true
}

// shortFirst has a node that is down recorded before a peer that terminates first is decided.
// Once it is, the workload goes by urgency again, or one that stays short would take the turn in every window.
func (p *pass) shortFirst(workloads []fleet.Workload) []fleet.Workload {
	lacks := func(member fleet.Member) bool {
		return member.Short() || slices.ContainsFunc(member.Instances, func(i fleet.Instance) bool { return i.Starting() || i.Leaving() || i.Unhealthy })
	}
	var short, rest []fleet.Workload
	for _, w := range workloads {
		if record := p.Record(w.Name); record.TerminatesFirst && record.ShortSince.IsZero() && slices.ContainsFunc(w.Members, lacks) {
			short = append(short, w)
		} else {
			rest = append(rest, w)
		}
	}
	return append(short, rest...)
}

// trialsLast keeps groups that wait for a silent gate, each of which costs a reconcile, from using up every survey.
func (p *pass) trialsLast(workloads []fleet.Workload) []fleet.Workload {
	var first, last []fleet.Workload
	for _, w := range workloads {
		if record := p.Record(w.Name); record.Rollout == nil && record.NeedsReconcile(p.clock.Now()) && !p.gateHeard(record) {
			last = append(last, w)
		} else {
			first = append(first, w)
		}
	}
	return append(first, last...)
}

// gateHeard is true while a trial is young enough for its answer to be on the way.
func (p *pass) gateHeard(record *rollout.Record) bool {
	for _, gate := range record.Groups {
		if p.clock.Now().Sub(gate.Trial.Started) < surveyEvery {
			return true
		}
	}
	return false
}

func (p *pass) keepProblems(problems []fleet.Problem) {
	p.schedule.Problems = problems[:min(len(problems), problemsKept)]
	if more := len(problems) - problemsKept; more > 0 {
		p.schedule.Problems = append(slices.Clone(p.schedule.Problems), fleet.Problem{
			Code: "more-problems", Reason: fmt.Sprintf("and %d more", more), Remedy: "`amiroll plan` lists them all.",
		})
	}
}

// checkHooks reads a few groups' hooks in turn, and names the workloads whose hooks somebody has changed.
func (p *pass) checkHooks(ctx context.Context) map[string]bool {
	type owned struct{ group, workload string }
	var groups []owned
	for _, record := range p.State.Records() {
		for _, group := range slices.Sorted(maps.Keys(record.Groups)) {
			groups = append(groups, owned{group, record.Name})
		}
	}
	drifted := map[string]bool{}
	share := (len(groups) + hookCycle - 1) / hookCycle
	for i := range share {
		next := groups[(p.schedule.Surveys*share+i)%len(groups)]
		hooks, err := p.cloud.Hooks(ctx, next.group)
		if err != nil || rollout.HookStateOf(hooks) != p.Record(next.workload).Groups[next.group].HookState {
			drifted[next.workload] = true
		}
	}
	return drifted
}

func (p *pass) forget(ctx context.Context) error {
	for _, record := range p.State.Records() {
		if record.Forgettable(p.clock.Now()) {
			if err := store.Delete(ctx, p.table, p.State.Workload(record.Name)); err != nil {
				return fmt.Errorf("forgetting workload %s: %w", record.Name, err)
			}
		}
	}
	return nil
}

type tally struct{ workloads, behind, overdue, blocked, failed, inFlight, actionNeeded int }

func (t *tally) add(record *rollout.Record) {
	one := func(holds bool) int {
		if holds {
			return 1
		}
		return 0
	}
	t.workloads++
	t.behind += one(!record.BehindSince.IsZero())
	t.overdue += one(record.Overdue || record.Aging.Passed())
	t.blocked += one(record.ShownPhase() == rollout.Blocked)
	t.actionNeeded += one(record.ActionNeeded())
	t.failed += one(record.Phase == rollout.Failed)
	t.inFlight += one(record.Phase.InFlight())
}

func (t tally) metrics() []metrics.Value {
	return []metrics.Value{
		metrics.Count("Workloads", t.workloads), metrics.Count("Behind", t.behind), metrics.Count("Overdue", t.overdue),
		metrics.Count("Blocked", t.blocked), metrics.Count("Failed", t.failed), metrics.Count("InFlight", t.inFlight),
	}
}

func (p *pass) measure(ctx context.Context) {
	now, records := p.clock.Now(), p.State.Records()
	var total tally
	byPolicy := map[string]tally{}
	for _, record := range records {
		if record.Left.IsZero() {
			counted := byPolicy[record.Subject.Policy]
			record = record.CaughtUp(p.History)
			counted.add(record)
			total.add(record)
			byPolicy[record.Subject.Policy] = counted
		}
	}
	for _, name := range p.Policies.Names() {
		p.measured(ctx, p.metrics.WritePolicy(now, name, byPolicy[name].metrics()...))
	}
	p.measured(ctx, p.metrics.Write(now, "", append(total.metrics(), metrics.Count("ActionNeeded", total.actionNeeded), metrics.Count("Surveys", 1), metrics.Count("Problems", len(p.Problems)))...))
}
