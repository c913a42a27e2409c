package check

import (
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/topic"
)

// refusals is the part of promise 5 that is about new instances: where the gate refuses one after another at rest, a person is told.
type refusals struct {
	*replay
	report  reporter
	streaks map[*group]*streak
	// told is when a person last heard that a workload is blocked.
	told map[*workload]time.Time
	// passed is when a launch of each group last got in and did not fail.
	passed map[*group]time.Time
	// blind holds the instances that the gate may have admitted unseen, and that so make later refusals no news.
	blind map[string]bool
}

// streak is a group's refused launches in a row, outside any rollout.
type streak struct {
	instances []string
	// unheld are those of them that failed in service, which count only once they are judged.
	unheld []*instance
	// full is when there were max_failures of them; zero until then.
	full time.Time
	// events are those of the notifications that name one of them.
	events map[string]bool
}

func newRefusals(r *replay, report reporter) *refusals {
	return &refusals{r, report, map[*group]*streak{}, map[*workload]time.Time{}, map[*group]time.Time{}, map[string]bool{}}
}

func (f *refusals) take(fact any) {
	switch fact := fact.(type) {
	case compute.HookAnswered:
		if g := f.groups[fact.Group]; isGate(fact.Hook) && fact.Result == fleet.Continue && !f.knownWatched(g, f.now) {
			f.blind[fact.Instance] = f.anyGate(g, f.now, func(gate policy.Gate) bool { return f.mayBeBlind(g, fact, gate) })
			f.pass(g, fact.Instance)
		} else if isGate(fact.Hook) && fact.Result == fleet.Abandon && fact.How == compute.Completed && ours(fact.By) {
			f.refused(g, g.instances[fact.Instance])
		}
	case compute.InstanceInService:
		if g := f.groups[fact.Group]; fact.Booted || !f.knownWatched(g, f.now) {
			f.pass(g, fact.Instance)
		}
	case compute.BootEnded:
		g := f.groups[fact.Group]
		if i := g.instances[fact.Instance]; i != nil && i.serving && fact.Ending == compute.EndedBadly && f.knownWatched(g, i.launched) {
			f.refused(g, i)
		} else if i != nil && i.serving {
			f.pass(g, fact.Instance)
		}
	case compute.LaunchImageChanged:
		delete(f.streaks, f.groups[fact.Group])
	case move:
		for _, g := range fact.workload.groups {
			delete(f.streaks, g)
		}
	case topic.Published:
		if w := f.workloads[fact.Attributes["workload"]]; w != nil && fact.Attributes["event"] == "blocked" {
			f.heard(w, fact.Message)
		}
	}
}

func (f *refusals) pass(g *group, instance string) {
	if delete(f.streaks, g); !f.blind[instance] {
		f.passed[g] = f.now
	}
}

// judged reports whether the gate must have found out that an instance failed in service.
func (f *refusals) judged(i *instance) bool {
	g := i.group
	return g.instances[i.id] != nil && f.judges(g, i.launched) && !f.anyGate(g, i.launched, func(gate policy.Gate) bool { return f.cutOff(g, gate, i.launched) })
}

func (f *refusals) refused(g *group, i *instance) {
	w := g.workload
	// amiroll counts from when it came to know the group, or a rollout ended. The launch that fails probation is told of otherwise.
	if i == nil || w.rollout.open() || w.rollout != nil && w.rollout.ended.After(i.launched) || !slices.Contains(g.images, i.image) ||
		!f.enrolled(g, i.launched) || g.lost.Equal(f.now) {
		return
	}
	if f.streaks[g] == nil {
		f.streaks[g] = &streak{events: map[string]bool{}}
	}
	s := f.streaks[g]
	if s.instances = append(s.instances, i.id); i.serving {
		s.unheld = append(s.unheld, i)
	}
	if s.full.IsZero() && !f.anyGate(g, i.launched, func(gate policy.Gate) bool { return len(s.instances) < gate.MaxFailures }) {
		s.full = f.now
	}
}

func (f *refusals) heard(w *workload, message string) {
	f.told[w] = f.now
	for _, g := range w.groups {
		s := f.streaks[g]
		// A rollout's stop, or a hook that cannot be attached, may name the same boots. Each is other news, with another remedy.
		if s == nil || !strings.Contains(strings.Replace(message, " launches of ", " launch of ", 1), " launch of "+g.Group) || !slices.ContainsFunc(s.instances, func(id string) bool { return strings.Contains(message, id) }) {
			continue
		}
		if s.events[line(message, "Event")] = true; len(s.events) > 1 && !f.rulesChanged(w, f.rulesSeen(s.full)) {
			f.report("%s: a person is told more than once of one run of refused launches", g.Label())
		}
	}
}

func (f *refusals) demandBlocked(told *status) {
	for _, said := range told.Workloads {
		w := f.workloads[said.Name]
		if w == nil || said.inFlight() {
			continue
		}
		for _, g := range w.groups {
			s := f.streaks[g]
			switch {
			case s == nil || s.full.IsZero() || !f.calmFor(Notice, s.full) || f.rulesChanged(w, f.rulesSeen(s.full)) || f.waitsOnMissing(w, s.full):
			case !every(s.unheld, f.judged):
			case said.Phase != "blocked" && said.Phase != "failed" || !said.ActionNeeded:
				f.report("%s: the gate has refused its launches since %s, and status calls it %s, with action_needed %t", g.Label(), clock(s.full), said.Phase, said.ActionNeeded)
			case said.Phase == "blocked" && !f.told[w].After(f.passed[g]):
				f.report("%s: the gate has refused its launches since %s, and nobody is told", g.Label(), clock(s.full))
			}
		}
	}
}
