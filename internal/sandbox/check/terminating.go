package check

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/topic"
)

// terminating is the second half of promise 3: groups that terminate first go one at a time, keep their policy's order
// and limit on request, and lose one node to a bad image.
type terminating struct {
	*replay
	report reporter
	// vacated holds the groups that lack what amiroll has ended ahead of its replacement.
	vacated map[*group]bool
	// disturbed is when anybody else last took an instance out of a group's service.
	disturbed map[*group]time.Time
	// began is when each rollout first ended an instance so.
	began map[*rollout]time.Time
	// decided is when each workload's last rollout was, by its notification. Its first change may come much later.
	decided map[string]time.Time
}

func checkTerminating(r *replay, report reporter) func(fact any) {
	t := &terminating{r, report, map[*group]bool{}, map[*group]time.Time{}, map[*rollout]time.Time{}, map[string]time.Time{}}
	return func(fact any) {
		switch fact := fact.(type) {
		case compute.InstanceTerminated:
			t.terminated(r.groups[fact.Group], fact)
		case compute.InstanceStandby:
			t.disturbed[r.groups[fact.Group]] = r.now
		case topic.Published:
			if at, err := time.Parse(time.RFC3339, line(fact.Message, "Time")); err == nil && fact.Attributes["event"] == "started" {
				t.decided[fact.Attributes["workload"]] = at
			}
		case changed:
			for _, g := range fact.workload.groups {
				t.vacated[g] = t.vacated[g] && t.short(g)
			}
		case move:
			if fact.starts && !fact.workload.rollout.onTrial {
				t.keepsLimit(fact.workload)
			}
		}
	}
}

// leastHealthy is the percentage of the group that the rules keep in service; -1 for one instance at a time.
func (r *replay) leastHealthy(g *group, rules *policy.Policy) int {
	// The replay runs behind the account, where the group may have been deleted by now.
	live := cmp.Or(r.account.Compute.GroupAt(g.Stack, g.Path), g.lastLive)
	switch given := rules.Refresh; {
	case given.Strategy == policy.TerminateFirst:
		return -1
	case given.Strategy == policy.LaunchFirst:
		return 100
	case !given.StatesPercentages && live != nil && live.Maintenance != nil:
		return live.Maintenance.Min
	default:
		return given.MinHealthy
	}
}

func (r *replay) rulesInForce(g *group) []*policy.Policy {
	since := r.now
	if ro := g.workload.rollout; ro != nil {
		since = ro.began
	}
	return r.rulesOf(g, r.rulesSeen(since))
}

// mayTerminateFirst reports whether a policy, or the group's own maintenance policy, waives launching first.
func (r *replay) mayTerminateFirst(g *group) bool {
	return slices.ContainsFunc(r.rulesInForce(g), func(rules *policy.Policy) bool { return r.leastHealthy(g, rules) < 100 })
}

func (r *replay) oneByOne(g *group) bool {
	rules := r.rulesInForce(g)
	return len(rules) > 0 && every(rules, func(rules *policy.Policy) bool { return r.leastHealthy(g, rules) < 0 })
}

// replacesByHand tells a termination in the place of a refresh from one that clears up after a refresh.
func (r *replay) replacesByHand(g *group, fact compute.InstanceTerminated) bool {
	return fact.Why == compute.ByHand && ours(fact.By) && g.refresh == nil && r.mayTerminateFirst(g)
}

// failedBeside reports whether the rollout terminates first, and its image has failed in another workload.
func (r *replay) failedBeside(ro *rollout) bool {
	for image := range ro.to {
		for _, other := range r.order {
			failed := r.failedIn(other, image, badBoot, alarmed, unreplaced) || len(r.asked(other, time.Time{}, directive.Rollback)) > 0
			if other != ro.workload && failed && slices.ContainsFunc(ro.workload.groups, r.mayTerminateFirst) {
				return true
			}
		}
	}
	return false
}

// short reports whether the group lacks as much as its rules let it.
func (t *terminating) short(g *group) bool {
	missing := g.capacity.Desired
	for _, i := range g.instances {
		if i.serving {
			missing--
		}
	}
	return !g.deleted && every(t.rulesInForce(g), func(rules *policy.Policy) bool {
		least := t.leastHealthy(g, rules)
		return missing > 0 && (least < 0 || missing >= g.capacity.Desired*(100-least)/100)
	})
}

func (t *terminating) terminated(g *group, fact compute.InstanceTerminated) {
	ro := g.workload.rollout
	byUs := t.replacesByHand(g, fact) || (fact.Why == compute.Refreshing && ours(fact.By) && fact.Update == "")
	byStack := ours(fact.By) && ((fact.Why == compute.RollingUpdate && fact.Desired == 1) || (fact.Why == compute.Refreshing && fact.Update != ""))
	switch {
	case fact.Was != compute.InService:
		return
	case !byUs && !byStack:
		t.disturbed[g] = t.now
		return
	case fact.InService >= fact.Desired || ro == nil:
		return
	}
	t.vacated[g] = true
	if !t.steady(g) {
		return
	}
	t.goesAlone(g, fact)
	if _, begun := t.began[ro]; !begun && !ro.undoing && !ro.returning {
		t.began[ro] = t.now
		t.keepsOrder(g, ro)
	}
	if byUs && t.oneByOne(g) {
		t.endsOneNode(g, ro, fact)
		t.sparesSecondNode(g, ro, fact)
	}
}

// steady is false where the size or the rules by which a group terminates first have changed during its rollout.
func (t *terminating) steady(g *group) bool {
	began := g.workload.rollout.began
	return len(t.rulesInForce(g)) > 0 && !t.rulesChanged(g.workload, t.rulesSeen(began)) && (t.oneByOne(g) || g.resized.Before(began.Add(-Notice)))
}

func (t *terminating) policyOf(g *group) *policy.Policy { return t.rulesInForce(g)[0] }

func (t *terminating) goesAlone(g *group, fact compute.InstanceTerminated) {
	order := g.workload.rollout.order
	// Without the strategy, accepting downtime leaves the order of a stack's rolling updates to its template.
	byTemplate := fact.Why == compute.RollingUpdate && !t.oneByOne(g)
	for _, w := range t.order {
		for _, other := range w.groups {
			if other == g || !t.vacated[other] || !t.steady(other) || (byTemplate && w == g.workload) {
				continue
			}
			if t.policyOf(other).Name == t.policyOf(g).Name || (order != nil && w.rollout.order == order && w.rollout.open()) {
				t.report("%s: amiroll ends %s first, while %s still lacks what it ended there", g.Label(), fact.Instance, other.Label())
			}
		}
	}
}

// keepsOrder also looks back from an earlier workload's turn, as only that shows that the request was going to move it.
func (t *terminating) keepsOrder(g *group, ro *rollout) {
	names := t.policyOf(g).Order
	place := slices.Index(names, g.workload.name)
	if ro.order == nil || place < 0 {
		return
	}
	for _, name := range names[:place] {
		// The end of a rollout may be told late while anything is amiss.
		if earlier := t.workloads[name]; earlier != nil && earlier.rollout.open() && ro.sharesImage(earlier.rollout) &&
			earlier.rollout.began.Before(ro.began) && t.cleared().Before(ro.began) {
			t.report("%s: a request ends an instance there before %s, which the policy's order puts first, has finished", g.workload.name, name)
		}
	}
	for _, name := range names[place+1:] {
		later := t.workloads[name]
		if later == nil {
			continue
		}
		for _, other := range later.rollouts {
			if _, begun := t.began[other]; begun && other.order == ro.order && ro.sharesImage(other) &&
				other.began.After(ro.order.asked.Add(Grace)) && len(t.requests) == 1 {
				t.report("%s: a request has ended an instance there before %s, which the policy's order puts first", name, g.workload.name)
			}
		}
	}
}

// sharesImage is what the order is about: a workload that has been through an image may go on to the next.
func (ro *rollout) sharesImage(other *rollout) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(ro.to)), func(image string) bool { return other.to[image] })
}

func (t *terminating) keepsLimit(w *workload) {
	if len(w.groups) == 0 || !every(w.groups, t.oneByOne) || !t.steady(w.groups[0]) {
		return
	}
	rules, rolling := t.policyOf(w.groups[0]), 0
	for _, other := range t.order {
		// One that was decided on later, or is undoing, did not take its place.
		ro, decided := other.rollout, t.decided[other.name]
		if other != w && other.replacing() && ro.open() && !ro.undoing && !ro.returning && ro.began.Before(t.decided[w.name].Add(Grace)) &&
			ro.began.Sub(decided) < Grace && decided.Before(t.decided[w.name]) &&
			slices.ContainsFunc(t.rulesFor(other, t.now), func(p *policy.Policy) bool { return p.Name == rules.Name }) {
			rolling++
		}
	}
	if rolling >= rules.MaxParallel {
		t.report("%s: it terminates first, and starts beside %d others though its policy's max_parallel is %d", w.name, rolling, rules.MaxParallel)
	}
}

// endsOneNode holds the strategy to its word within the group.
func (t *terminating) endsOneNode(g *group, ro *rollout, fact compute.InstanceTerminated) {
	if fact.InService < fact.Desired-1 && latest(t.disturbed[g], g.resized).Before(t.now.Add(-2*Grace)) && (fact.Why == compute.ByHand || g.resized.Before(ro.began)) {
		t.report("%s: amiroll ends %s, which leaves %d of %d in service", g.Label(), fact.Instance, fact.InService, fact.Desired)
	}
	if live := t.account.Compute.GroupAt(g.Stack, g.Path); live == nil || live.WarmPool != nil {
		// It takes a refresh, which goes by the clock and by versions.
		return
	}
	if ro.undoing && slices.Contains(g.images, fact.Image) && len(t.asked(g.workload, time.Time{}, directive.Refresh)) == 0 {
		t.report("%s: while undoing, amiroll ends %s, which never left the good image", g.Label(), fact.Instance)
	}
	if ro.undoing || ro.returning || t.ungated(g, t.rulesSeen(ro.began)) {
		return
	}
	unready := g.find(func(i *instance) bool {
		outcome := t.account.Compute.Instance(i.id).Outcome
		return i.serving && i.launched.After(ro.began) && i.launched.Before(t.now.Add(-Grace)) && ro.brings(g, i.image) &&
			(outcome.Ending != compute.EndedWell || outcome.Ended.After(t.now))
	})
	if unready != nil {
		t.report("%s: amiroll ends %s before %s, the last replacement, has booted well", g.Label(), fact.Instance, unready.id)
	}
}

// sparesSecondNode is for an image that no instance can boot, and that another workload of the policy has been undone from.
func (t *terminating) sparesSecondNode(g *group, ro *rollout, fact compute.InstanceTerminated) {
	for _, other := range t.rollouts {
		if other.workload == g.workload || other.ending != rolledBack || ro.undoing || ro.returning || !t.calmFor(0, time.Time{}) || t.cleared().After(other.began) {
			continue
		}
		same := slices.ContainsFunc(t.rulesFor(other.workload, other.began), func(p *policy.Policy) bool { return p.Name == t.policyOf(g).Name })
		askedSince := slices.ContainsFunc(t.requests, func(each *asking) bool { return each.asked.After(other.began) })
		for _, image := range g.images {
			if same && !askedSince && other.to[image] && ro.brings(g, image) && t.account.Compute.Image(image).Boot == compute.BootFails && t.hadOnlyBadImage(other, image) {
				t.report("%s: amiroll ends %s for %s, which has failed in %s", g.Label(), fact.Instance, image, other.workload.name)
			}
		}
	}
}

// hadOnlyBadImage reports whether the image's boots are all that can have undone the rollout.
func (t *terminating) hadOnlyBadImage(ro *rollout, image string) bool {
	w := ro.workload
	return t.failedIn(w, image, badBoot) && !slices.ContainsFunc(w.causes, func(c cause) bool {
		return (c.kind != badBoot || c.about != image) && !c.until.Before(ro.began) && !c.from.After(ro.ended)
	}) && !slices.ContainsFunc(w.groups, func(g *group) bool { return t.ungated(g, ro.began) })
}
