package check

import (
	"cmp"
	"regexp"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/topic"
)

// blame is promise 13: an image is barred only where the last good one does better under the same conditions.
//
// The account knows which images are truly worse. A sound one may still be barred where the trouble that it met
// ended just before another image was tried, as no control can tell that from a flaw.
type blame struct {
	*replay
	report reporter
	tests  map[*workload][]test
	// spoilt holds the images that boot badly in a workload at any time.
	spoilt map[*workload]map[string]bool
	// unselected says when a rollout stopped for its workload's having left its policy.
	unselected map[*workload][]time.Time
}

// test is an instance's passing or failing one stage of its life.
type test struct {
	group        *group
	instance     string
	image        string
	stage        stage
	launched, at time.Time
	passed       bool
	// byScripts is set for a failure that an update of the stack may have put an end to.
	byScripts bool
	// byPool is set for a boot that a warm pool cut off, as it would on any image.
	byPool bool
	// inDeploy is set for an instance that somebody else's stack update launched.
	inDeploy bool
}

type stage int

const (
	launching stage = iota
	booting
	serving
	joining
)

// sameOutage is how much sooner than another one target may be found unhealthy for the same cause.
const sameOutage = time.Minute

var imageNamed = regexp.MustCompile(`ami-[0-9a-f]+`)

func checkBlame(r *replay, report reporter) checker {
	b := &blame{r, report, map[*workload][]test{}, map[*workload]map[string]bool{}, map[*workload][]time.Time{}}
	return checker{fact: b.take, state: func(told *status) {
		for _, said := range told.Workloads {
			if w := r.workloads[said.Name]; w != nil {
				b.hear(w, said.Code, said.Reason)
				for _, warning := range said.Warnings {
					b.hear(w, warning.Code, warning.Reason)
				}
			}
		}
	}}
}

func (b *blame) take(fact any) {
	switch fact := fact.(type) {
	case compute.InstanceLaunched:
		if g := b.groups[fact.Group]; !b.sound(g, fact.Subject) {
			if b.spoilt[g.workload] == nil {
				b.spoilt[g.workload] = map[string]bool{}
			}
			b.spoilt[g.workload][fact.Image] = true
		}
	case compute.InstanceHeld:
		b.note(fact.Subject, test{stage: launching, passed: true})
	case compute.InstanceInService:
		b.note(fact.Subject, test{stage: launching, passed: true})
	case compute.InstanceTerminated:
		switch fact.Why {
		case compute.DiedAtLaunch:
			b.note(fact.Subject, test{stage: launching})
		case compute.Unhealthy:
			b.note(fact.Subject, test{stage: booting})
		}
	case compute.NeedUnmet:
		b.note(fact.Subject, test{stage: booting, byScripts: fact.Need != compute.NeedsToBeAlone && !underOthersHooks(fact)})
	case compute.BootEnded:
		// A boot that is cut short by its instance's termination shows nothing.
		if fact.Unmet == 0 && (fact.Ending != compute.EndedCutShort || b.groups[fact.Group].instances[fact.Instance] != nil) {
			byPool := fact.Ending == compute.EndedCutShort && b.account.Compute.Instance(fact.Instance).Warm()
			b.note(fact.Subject, test{stage: booting, passed: fact.Ending == compute.EndedWell, byPool: byPool})
		}
		if fact.Ending == compute.EndedWell && b.account.Compute.Instance(fact.Instance).Cluster() != "" {
			b.note(fact.Subject, test{stage: joining, passed: !b.staysOut(fact.Instance)})
		}
	case compute.TargetChanged:
		if outage := b.targetsFailUntil.After(b.now.Add(-Grace)); fact.Is == compute.TargetHealthy || fact.Is == compute.TargetUnhealthy && outage {
			b.note(fact.Subject, test{stage: serving, passed: fact.Is == compute.TargetHealthy})
		}
	case topic.Published:
		if fact.Attributes["event"] == "quarantined" {
			b.demandWitnesses(imageNamed.FindString(fact.Message))
		}
	case ending:
		if w := fact.workload; fact.event == stopped && b.wasUnselected(w, fact.rollout.began) {
			b.unselected[w] = append(b.unselected[w], b.now)
		}
	case retreat:
		b.demandOwnCause(fact.rollout)
	}
}

// underOthersHooks reports whether only hooks that are not the gate's spoilt the boot. A slower image may outlast those.
func underOthersHooks(unmet compute.NeedUnmet) bool {
	return len(unmet.Hooks) > 0 && !slices.Contains(unmet.Hooks, fleet.HookName)
}

func (b *blame) note(subject compute.Subject, t test) {
	w := b.groups[subject.Group].workload
	t.group, t.instance, t.image = b.groups[subject.Group], subject.Instance, subject.Image
	t.launched, t.at = b.account.Compute.Instance(subject.Instance).Created, b.now
	if i := t.group.instances[t.instance]; i != nil {
		t.inDeploy = i.cause.Update != "" && !ours(i.cause.By)
	}
	b.tests[w] = append(b.tests[w], t)
}

var imageBlamed = regexp.MustCompile(`ami-[0-9a-f]+ (failed in|was rolled back here|is quarantined)`)

// hear takes the image that a reason is about from its words. A missed forecast may name another one first.
func (b *blame) hear(w *workload, code, reason string) {
	switch image := imageNamed.FindString(cmp.Or(imageBlamed.FindString(reason), reason)); {
	case image == "":
	case code == "barred" && !b.deserved(w, image):
		b.report("%s: %s is barred, though the last good image did no better under the same conditions: %s", w.name, image, reason)
	case code == "withheld" && !b.deserved(w, image) && !b.controlWaived(w, image):
		b.report("%s: %s is withheld, though it has not failed there, or a control boot could have cleared it: %s", w.name, image, reason)
	case (code == "failed-earlier" || code == "failed-elsewhere" && !b.failedUntested(image)) && b.witnesses(image) == 0:
		b.report("%s: it is kept from %s, which has done no worse than the last good image anywhere: %s", w.name, image, reason)
	case code == "quarantined":
		b.demandWitnesses(image)
	}
}

func (b *blame) demandWitnesses(image string) {
	asked := slices.ContainsFunc(b.requests, func(each *asking) bool { return each.Action == "quarantine" && each.Image == image })
	if image != "" && !asked && b.witnesses(image) < 2 {
		b.report("%s is quarantined, though it has not done worse than the last good image in two workloads", image)
	}
}

func (b *blame) witnesses(image string) int {
	return len(slices.DeleteFunc(slices.Clone(b.order), func(w *workload) bool { return !b.deserved(w, image) }))
}

func (b *blame) deserved(w *workload, image string) bool {
	return b.spoilt[w][image] || slices.ContainsFunc(w.groups, func(g *group) bool { return b.flawed(g, image) }) ||
		len(w.groups) == 0 && w.run[image] || (Evidence{b.replay, w}).RolledBack(image) || b.alarmedOn(w, image) || b.seemedWorse(w, image)
}

// flawed reports whether the image is one that does not work in the group, whenever it is tried.
func (r *replay) flawed(g *group, id string) bool {
	image, live := r.account.Compute.Image(id), r.account.Compute.Group(g.Group)
	if image == nil {
		return true
	}
	unserving := image.NeverServes || image.ServesFor > 0 || image.ServesAfter > slowToServe
	unjoining := image.NeverJoins || image.JoinsAfter > slowToServe
	return image.DiesAtLaunch || !r.sound(g, compute.Subject{Image: id, Boot: image.Boot}) ||
		live != nil && (live.Balanced() && unserving || live.LaunchCluster() != "" && unjoining || !live.Fits(image))
}

// alarmedOn reports whether one of the workload's alarms has fired since it first launched the image.
func (b *blame) alarmedOn(w *workload, image string) bool {
	first := slices.IndexFunc(b.tests[w], func(t test) bool { return t.image == image })
	return b.failedIn(w, image, alarmed) || b.alarmedWhenOvertaken(w, image) || first >= 0 && (Evidence{b.replay, w}).FollowsOnly() && w.had(b.tests[w][first].launched, b.now, nil, alarmed)
}

// seemedWorse reports whether an instance of the image failed, and the next of another image to be put to that test passed it.
func (b *blame) seemedWorse(w *workload, image string) bool {
	return slices.ContainsFunc(b.tests[w], func(failure test) bool {
		if failure.image != image || failure.passed || failure.byScripts && w.meddled.Before(failure.launched) {
			return false
		}
		from := failure.launched
		if failure.stage == serving {
			from = failure.at.Add(-sameOutage)
		}
		next := slices.IndexFunc(b.tests[w], func(t test) bool {
			return t.image != image && t.stage == failure.stage && !t.byPool && t.at.After(from) && (t.launched.After(failure.launched) || !t.passed && t.stage == serving)
		})
		return next >= 0 && b.tests[w][next].passed
	})
}

// failedUntested reports whether the image has failed in a deploy, where it is withheld, or in a workload that could not go back and has tried no earlier one since.
// An empty group does not take such an image, as it could not find out for itself.
func (b *blame) failedUntested(image string) bool {
	return slices.ContainsFunc(b.order, func(w *workload) bool {
		tests := b.tests[w]
		failure := slices.IndexFunc(tests, func(t test) bool { return t.image == image && !t.passed })
		deployed := slices.ContainsFunc(tests, func(t test) bool { return t.image == image && !t.passed && t.inDeploy })
		return deployed || b.controlWaived(w, image) || failure >= 0 && slices.ContainsFunc(w.rollouts, func(ro *rollout) bool {
			return ro.ending == failed && ro.to[image] && !slices.ContainsFunc(tests[failure:], func(t test) bool {
				return t.image != image && ro.served(t.image) && t.stage == tests[failure].stage && t.launched.After(tests[failure].at)
			})
		})
	})
}

// controlWaived reports whether an instance of the image failed, and a person's request, setting, cancellation or scale-in, or a stack that does not wait,
// then left no room for a fair control boot.
// Promise 7 keeps the image from being tried there again, so it may be withheld, and never barred.
func (b *blame) controlWaived(w *workload, image string) bool {
	return slices.ContainsFunc(b.tests[w], func(failure test) bool {
		if failure.image != image || failure.passed {
			return false
		}
		overtaken := slices.ContainsFunc(b.asked(w, failure.launched, directive.Refresh, directive.Rollback), func(each *asking) bool {
			return each.asked.Before(failure.at.Add(Undo))
		}) || slices.ContainsFunc(b.unselected[w], func(at time.Time) bool { return at.After(failure.at) && at.Before(failure.at.Add(Undo)) })
		cancelled := slices.ContainsFunc(w.rollouts, func(ro *rollout) bool {
			return ro.to[image] && (ro.undoCancelled || ro.outrun) && ro.began.Before(failure.at)
		})
		emptied := failure.group.capacity.Desired == 0 && failure.group.resized.After(failure.launched) && failure.group.resized.Before(failure.at.Add(Undo))
		controlFailed := slices.ContainsFunc(b.tests[w], func(t test) bool {
			return t.image != image && !t.passed && !t.byPool && t.group.Path == failure.group.Path && t.launched.After(failure.at) && b.judged(w, t) && b.calmFor(Notice, t.at)
		})
		// Only a boot needs the gate to judge its control, and only a gate that was on can have refused it.
		unjudged := failure.stage == booting && slices.ContainsFunc(w.groups, func(g *group) bool {
			return b.ungated(g, failure.at) && b.anyGate(g, b.rulesSeen(failure.launched), func(gate policy.Gate) bool { return gate.Enforce })
		})
		// A group that terminates first gets no control of its own.
		noRoom := b.mayTerminateFirst(failure.group) && !slices.ContainsFunc(b.tests[w], func(t test) bool {
			control := t.group == failure.group && t.image != image && t.group.known[t.image] && t.launched.After(failure.launched) && !b.cutOffByPool(w, t)
			return control && (t.launched.Before(failure.at.Add(Undo)) || !t.passed && t.at.Before(failure.at.Add(24*time.Hour)) && b.calmFor(Notice, t.at))
		})
		return noRoom || !controlFailed && (overtaken || cancelled || emptied || unjudged)
	})
}

func (b *blame) cutOffByPool(w *workload, t test) bool {
	return slices.ContainsFunc(b.tests[w], func(boot test) bool { return boot.byPool && boot.instance == t.instance })
}

// judged reports whether amiroll has surely weighed a test as a control: the gate was on, and no request came in its way.
func (b *blame) judged(w *workload, t test) bool {
	return !slices.ContainsFunc(w.groups, func(g *group) bool { return b.ungated(g, t.launched) }) && len(b.asked(w, t.launched.Add(-Notice), directive.Refresh, directive.Rollback)) == 0
}

// wellIntoBake is how long after its last replacement a rollout has surely seen its instances work, and begun to bake.
const wellIntoBake = 5 * time.Minute

// demandOwnCause leaves a workload that is baking well alone, when failures elsewhere quarantine its image.
func (b *blame) demandOwnCause(ro *rollout) {
	w := ro.workload
	baking := !ro.replaced.IsZero() && ro.halted.IsZero() && b.calmFor(wellIntoBake, ro.replaced) && every(w.groups, func(g *group) bool {
		return len(g.instances) > 0 && g.find(func(i *instance) bool { return !ro.to[i.image] }) == nil
	})
	asked := slices.ContainsFunc(b.requests, func(each *asking) bool { return each.Action == "quarantine" && ro.to[each.Image] })
	if baking && !asked && b.quarantined(ro) && !b.hasOwnCause(ro) {
		b.report("%s: it is baking well, and is turned back because its image has failed elsewhere", w.name)
	}
}
