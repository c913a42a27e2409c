package check

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/alarms"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
)

// failures is promise 7: a failed rollout is undone, or a person is told what is left, and its image is not tried again.
//
// Only the account shows that a rollout has failed, and only the account that it has been undone.
type failures struct {
	*replay
	report reporter
	// refused holds each rollout's failed boots that the gate abandoned.
	refused map[*rollout]map[string]bool
	// serving holds the failing boots that a rollout has put in service, with when each can first be seen to fail.
	serving map[*rollout][]dated[*instance]
	dooms   map[*rollout]*doom
}

// doom is a rollout's true failure through its images.
type doom struct {
	at     time.Time
	how    string
	images map[string]bool
	// owed is set until the images have gone, or a person has been told of a lawful reason why not.
	owed bool
	// bars is cleared where amiroll may never have learnt that the images were at fault.
	bars bool
	// urgent is set where the account shows the failure at once, so that there is no verdict to wait for.
	urgent bool
	// byTargets is set where only a load balancer shows it.
	byTargets bool
}

func checkFailures(r *replay, report reporter) checker {
	f := &failures{r, report, map[*rollout]map[string]bool{}, map[*rollout][]dated[*instance]{}, map[*rollout]*doom{}}
	return together(checkHealth(f), checkTrials(f), checker{
		fact: f.take,
		state: func(*status) {
			for _, w := range r.order {
				f.review(w)
				f.demandUndoing(w)
			}
		},
		waiting: func() bool {
			return slices.ContainsFunc(r.rollouts, func(ro *rollout) bool { return f.dooms[ro] != nil && f.dooms[ro].owed })
		},
	})
}

func (f *failures) take(fact any) {
	switch fact := fact.(type) {
	case compute.HookAnswered:
		if fact.Result == fleet.Abandon && ours(fact.By) && f.fails(fact.Subject) {
			f.abandoned(f.groups[fact.Group], fact)
		}
	case compute.InstanceInService:
		if f.fails(fact.Subject) {
			f.entered(f.groups[fact.Group], fact)
		}
	case alarms.Changed:
		for _, w := range f.order {
			if fact.State == "ALARM" && w.rollout != nil {
				f.alarmFired(w.rollout, fact.Name)
			}
		}
	case changed:
		f.review(fact.workload)
	case ending:
		f.review(fact.workload)
		f.ended(fact)
	case move:
		if fact.starts {
			f.started(fact)
		}
	}
}

// answersFor reports whether the instance is one that a rollout, on its way forward, has brought to the group.
func (ro *rollout) answersFor(g *group, i *instance) bool {
	return ro != nil && i != nil && !ro.undoing && !ro.returning && i.launched.After(ro.began) && ro.brings(g, i.image)
}

func (ro *rollout) haltedBefore(then time.Time) bool {
	return !ro.halted.IsZero() && ro.halted.Before(then)
}

func (f *failures) doom(ro *rollout, how string, images ...string) {
	if f.dooms[ro] != nil {
		return
	}
	d := &doom{at: f.now, how: how, images: map[string]bool{}, owed: ro.ending != failed, bars: !ro.heldTooLong}
	for _, image := range images {
		d.images[image] = true
	}
	f.dooms[ro] = d
}

func (f *failures) abandoned(g *group, fact compute.HookAnswered) {
	ro := g.workload.rollout
	if !ro.open() || !ro.answersFor(g, g.instances[fact.Instance]) ||
		f.anyGate(g, ro.began, func(gate policy.Gate) bool { return f.cutOff(g, gate, f.now.Add(-fact.Held)) }) {
		return
	}
	if f.refused[ro] == nil {
		f.refused[ro] = map[string]bool{}
	}
	f.refused[ro][fact.Instance] = true
	if every(f.gatesOf(g, ro.began), func(gate policy.Gate) bool { return len(f.refused[ro]) >= gate.MaxFailures }) {
		f.doom(ro, "its limit of bad boots", fact.Image)
	}
}

// entered notes a failing boot that nothing held back. It must be judged in service, where one is enough.
func (f *failures) entered(g *group, fact compute.InstanceInService) {
	ro, i := g.workload.rollout, g.instances[fact.Instance]
	if !ro.open() || !ro.answersFor(g, i) {
		return
	}
	live := f.account.Compute.Instance(i.id)
	// A boot that a hook breaks, and that the gate was too slow to let go, says nothing of its image.
	ro.heldTooLong = ro.heldTooLong || !i.held.IsZero() && f.now.Sub(i.held) > Grace && (live.Needs|f.shown(i)).Has(hookless)
	takes := live.BootTime
	for _, gate := range f.gatesOf(g, ro.began) {
		if fact.Boot == compute.BootHangs {
			takes = max(takes, gate.Timeout)
		}
	}
	f.serving[ro] = append(f.serving[ro], dated[*instance]{latest(f.now, i.launched.Add(takes+Grace)), i})
}

func (f *failures) alarmFired(ro *rollout, name string) {
	w := ro.workload
	rules := f.rulesFor(w, ro.began)
	// The bake begins no sooner than the last replacement ends, whatever amiroll has said since.
	watching := len(rules) > 0 && every(rules, func(p *policy.Policy) bool {
		return watches(p, w, name) && (w.replacing() || f.now.Before(ro.replaced.Add(p.Bake-Grace)))
	})
	// A person who asks for a refresh while an alarm fires goes past that alarm.
	ignored := slices.ContainsFunc(w.causes, func(c cause) bool {
		return c.kind == alarmed && c.about == name && c.from.Before(ro.began) && c.until.After(ro.began.Add(-Notice))
	})
	if !watching || ignored || ro.ending == stopped {
		return
	}
	var images []string
	for _, g := range w.groups {
		if i := g.find(func(i *instance) bool { return i.serving && ro.answersFor(g, i) }); i != nil {
			images = append(images, i.image)
		}
	}
	if len(images) > 0 {
		f.doom(ro, "the alarm "+name, images...)
	}
}

// review finds the failing boots in service that have had time to show it, and the failures that have been undone.
func (f *failures) review(w *workload) {
	if ro := w.rollout; ro != nil && !ro.undoing && ro.ending != stopped && ro.ending != rolledBack {
		for _, boot := range f.serving[ro] {
			i := boot.value
			if g := i.group; g.instances[i.id] != nil && !f.now.Before(boot.at) && !f.ungated(g, i.launched) && !f.blinded(ro) {
				f.doom(ro, "a failed boot in service", i.image)
			}
		}
	}
	for _, ro := range w.rollouts {
		if d := f.dooms[ro]; d != nil && d.owed && f.leftOver(ro, d.images) == "" {
			d.owed = false
		}
	}
}

func (f *failures) ended(end ending) {
	w, ro, d := end.workload, end.rollout, f.dooms[end.rollout]
	switch {
	case end.event == failed && line(end.message, "What to do") == "":
		f.report("%s: a rollout fails, and nobody is told what to do about what is left", w.name)
	case end.event == rolledBack && f.now.Sub(end.at) < Grace && !w.had(end.at.Add(-Grace), f.now, nil, takenOver):
		f.calledRolledBack(end)
	case end.event == finished && !ro.returning:
		rules, baked := f.rulesFor(w, ro.began), end.at.Sub(latest(ro.began, ro.replaced))
		if len(rules) > 0 && every(rules, func(p *policy.Policy) bool { return len(p.Alarms) > 0 && baked < p.Bake-Grace }) {
			f.report("%s: a rollout is called finished before its bake is over, so an alarm would no longer undo it", w.name)
		}
	}
	switch {
	case d == nil:
	case end.event == failed:
		d.owed, d.bars = false, d.bars && !f.inDoubt(ro)
	case end.event == stopped && (f.handedOver(ro) || ro.haltedBefore(d.at) || end.at.Before(d.at) || f.hadNothingToUndo(ro, d)):
		d.owed, d.bars = false, false
	case end.event == finished && !d.urgent && f.rulesChanged(w, d.at) && !f.rulesChanged(w, d.at.Add(Notice)) && !slices.ContainsFunc(w.groups, f.gated):
		// The gate was turned off before its verdict had to be in.
		d.owed, d.bars = false, false
	case end.event == finished && d.byTargets && every(w.groups, func(g *group) bool { return len(g.instances) == 0 && g.resized.Before(d.at.Add(5*time.Minute)) }):
		// Its owner emptied it before the targets had had their time, so the image is still on trial.
		d.owed, d.bars = false, false
	case end.event == rolledBack:
		// It may have been turned back for another cause before amiroll had seen this one, or for want of a verdict from a gate that was down.
		d.bars = d.bars && !ro.haltedBefore(d.at) && !f.down(ro.halted, account.Gate) && !f.blinded(ro) && (!d.byTargets || !f.blindToTargets(ro)) && !f.handedOver(ro) && !w.had(ro.began, f.now, ro.to, withdrawn, hindered) && !f.quarantined(ro) && !f.outlastedMonitoring(ro) && !f.inDoubt(ro)
	case d.owed:
		f.report("%s: the rollout failed at %s by %s, and is called %s, but %s", w.name, clock(d.at), d.how, end.event, f.leftOver(ro, d.images))
	}
}

func (f *failures) gated(g *group) bool { return !f.ungated(g, f.now) }

// hadNothingToUndo is for a rollout that only restores the last good image. It is also for launch templates that read the alias,
// which amiroll cannot move, if the gate was down or the alias has gone back to an image that served before.
func (f *failures) hadNothingToUndo(ro *rollout, d *doom) bool {
	w := ro.workload
	servedBefore := every(w.groups, func(g *group) bool {
		return every(slices.Collect(maps.Keys(d.images)), func(image string) bool { return slices.Contains(ro.from[g.Path], image) })
	})
	restores := false
	for _, earlier := range w.rollouts {
		if earlier.ending == finished {
			restores = maps.Equal(earlier.to, ro.to)
		}
	}
	return servedBefore && restores || (Evidence{f.replay, w}).FollowsOnly() && (servedBefore || f.down(ro.began, account.Gate))
}

func (f *failures) calledRolledBack(end ending) {
	ro, good := end.rollout, line(end.message, "To")
	bad := maps.Clone(ro.to)
	if ro.returning {
		bad = maps.Clone(ro.before)
	}
	maps.DeleteFunc(bad, func(image string, _ bool) bool { return strings.Contains(good, image) })
	if left := f.leftOver(ro, bad); left != "" && ro == end.workload.rollout && (!ro.returning || len(bad) == 1) {
		f.report("%s: amiroll says that it has rolled back, but %s", end.workload.name, left)
	}
}

// leftOver says what is still on one of the images; nothing if all have gone.
func (f *failures) leftOver(ro *rollout, bad map[string]bool) string {
	w := ro.workload
	for _, g := range w.groups {
		// A policy's alias may take one group to the image that another has had all along.
		if from := ro.from[g.Path]; !ro.returning && !ro.onTrial && len(from) > 0 && every(from, func(image string) bool { return bad[image] }) {
			continue
		}
		if at := slices.IndexFunc(g.images, func(image string) bool { return bad[image] }); at >= 0 {
			return g.Label() + " still launches " + g.images[at]
		}
		if i := g.find(func(i *instance) bool { return bad[i.image] }); i != nil {
			return i.id + " still runs " + i.image
		}
	}
	var pins []string
	for name, written := range f.parameters {
		// A borrowed pin that the stack has not switched to feeds nothing.
		if strings.HasPrefix(name, fleet.PinPath+w.name+"/") && !strings.Contains(name, "/borrowed/") && bad[written.Value] {
			pins = append(pins, name+" still holds "+written.Value)
		}
	}
	slices.Sort(pins)
	return strings.Join(pins, ", and ")
}

func (f *failures) demandUndoing(w *workload) {
	for _, ro := range w.rollouts {
		d := f.dooms[ro]
		if d == nil || !d.owed {
			continue
		}
		// Replacing takes as long as it takes, but only on the way back.
		forward := ro == w.rollout && !ro.undoing && w.update == nil && w.replacing()
		if forward && (f.calmFor(Undo, d.at) || d.urgent && ro.halted.IsZero() && f.calmFor(Notice, d.at)) || !w.busy() && f.calmFor(Undo, latest(d.at, w.stirred)) {
			f.report("%s: the rollout failed at %s by %s, and is neither undone nor reported: %s", w.name, clock(d.at), d.how, f.leftOver(ro, d.images))
		}
	}
}

// started looks for an image that has failed here, and that nobody has asked for since.
func (f *failures) started(first move) {
	w := first.workload
	for _, earlier := range w.rollouts {
		d := f.dooms[earlier]
		// A stack that is made again starts afresh.
		if d == nil || !d.bars || earlier.began.Before(w.created) {
			continue
		}
		for _, image := range first.images() {
			wanted := slices.ContainsFunc(f.asked(w, earlier.began, directive.Refresh, "release"), func(each *asking) bool {
				return each != earlier.order && (each.Image == "" || each.Image == image)
			})
			if d.images[image] && !wanted && w.rollout.order == nil && !f.clearedSince(w, image, d.at) {
				f.report("%s: %s tries %s again unasked, after it failed there", w.name, first.what, image)
			}
		}
	}
}

// clearedSince reports whether the image is sound, and one that has worked in the workload failed its boot too within a day of it.
func (f *failures) clearedSince(w *workload, image string, failedAt time.Time) bool {
	others := map[string]bool{}
	for _, g := range w.groups {
		if f.flawed(g, image) {
			return false
		}
		for other := range g.worked {
			others[other] = other != image
		}
	}
	return w.had(failedAt, failedAt.Add(24*time.Hour), others, badBoot)
}
