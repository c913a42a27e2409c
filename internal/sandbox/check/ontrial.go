package check

import (
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
)

// onTrial is the part of promise 7 that is about an image that reached a launch template without booting there.
type onTrial struct {
	*failures
	trials map[*group]*trial
}

// trial is a group's launch image while no instance of it has served there.
type trial struct {
	image, back string
	lost        int
	// failed is when max_failures of its launches had been lost at rest; zero until then.
	failed time.Time
}

func checkTrials(f *failures) checker {
	t := &onTrial{f, map[*group]*trial{}}
	return checker{fact: t.take, state: func(told *status) {
		for _, said := range told.Workloads {
			if w := f.workloads[said.Name]; w != nil && said.Phase != failed {
				t.demandUndone(w)
			}
		}
	}}
}

func (t *onTrial) take(fact any) {
	switch fact := fact.(type) {
	case compute.LaunchImageChanged:
		g := t.groups[fact.Group]
		delete(t.trials, g)
		// Any image but the alias's present one was somebody's choice.
		if len(fact.Before) == 1 && len(fact.After) == 1 && !g.known[fact.After[0]] && slices.Contains(t.presentImages(g), fact.After[0]) {
			t.trials[g] = &trial{image: fact.After[0], back: fact.Before[0]}
		}
	case compute.InstanceInService:
		delete(t.trials, t.groups[fact.Group])
	case compute.HookAnswered:
		if fact.Result == fleet.Abandon && ours(fact.By) && t.fails(fact.Subject) && !t.account.Compute.Image(fact.Image).Boot.Works() {
			t.lose(fact.Subject)
		}
	case compute.InstanceTerminated:
		if fact.Why == compute.DiedAtLaunch && t.account.Compute.Instance(fact.Instance).DiedOfItsImage() {
			t.lose(fact.Subject)
		}
	case move:
		if fact.starts {
			t.demandCaution(fact)
		}
	}
}

func (t *onTrial) lose(subject compute.Subject) {
	g := t.groups[subject.Group]
	each, ro, i := t.trials[g], g.workload.rollout, g.instances[subject.Instance]
	if each == nil || each.image != subject.Image || i == nil || ro.open() || ro != nil && ro.ended.After(i.launched) || !t.enrolled(g, g.aimed) {
		return
	}
	if each.lost++; each.failed.IsZero() && !t.anyGate(g, i.launched, func(gate policy.Gate) bool { return each.lost < gate.MaxFailures || t.cutOff(g, gate, g.aimed) }) {
		each.failed = t.now
	}
}

func (t *onTrial) demandUndone(w *workload) {
	for _, g := range w.groups {
		each := t.trials[g]
		if each == nil || each.failed.IsZero() || w.busy() || (Evidence{t.replay, w}).FollowsOnly() || !t.rolls(w, t.rulesSeen(g.aimed)) {
			continue
		}
		back := t.account.Compute.Image(each.back)
		if t.calmFor(Undo, latest(each.failed, w.meddled)) && back != nil && back.State == "available" && !t.flawed(g, each.back) {
			t.report("%s: %s, which had never booted there, failed at %s and is still its launch image", g.Label(), each.image, clock(each.failed))
		}
	}
}

// demandCaution keeps an empty workload, which could not find out for itself, from an image that has failed in another and that none runs.
func (t *onTrial) demandCaution(first move) {
	w := first.workload
	if ro := w.rollout; ro.order != nil || ro.undoing || !every(w.groups, func(g *group) bool {
		return t.onlyWarm(g) && g.capacity.Desired == 0 && g.resized.Before(t.noticed())
	}) {
		return
	}
	for _, image := range first.images() {
		runs := slices.ContainsFunc(slices.Collect(maps.Values(t.groups)), func(g *group) bool { return !g.deleted && g.onlyOn(image) })
		released := slices.ContainsFunc(t.requests, func(each *asking) bool { return each.Action == "release" && each.Image == image })
		failed := slices.ContainsFunc(t.rollouts, func(other *rollout) bool {
			d := t.dooms[other]
			return d != nil && d.bars && d.images[image] && other.ending == rolledBack && other.ended.Before(t.noticed()) && len(other.workload.groups) > 0
		})
		if failed && !runs && !released && !w.rollout.before[image] {
			t.report("%s: it is empty, and %s takes %s, which has failed in another workload", w.name, first.what, image)
		}
	}
}
