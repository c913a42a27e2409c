package check

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/alarms"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/params"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/stacks"
	"github.com/amiroll/amiroll/internal/sandbox/transport"
)

// cause is something in the account, in one workload and for a span of time, that may lawfully end a rollout there.
type cause struct {
	kind causeKind
	// about is the image, where the cause is about only one; for a cause that stands, it is what will be fixed.
	about       string
	from, until time.Time
}

type causeKind int

const (
	// badBoot is a launch that dies, or does not satisfy the gate or a load balancer, and withdrawn an image that its alias has gone back from.
	badBoot causeKind = iota
	withdrawn
	// alarmed is one of the workload's alarms firing, or missing.
	alarmed
	// unreplaced is a launch, a hook, a refresh or a stack update that failed.
	unreplaced
	// takenOver is somebody else changing its image, cancelling amiroll's work or deleting it.
	takenOver
	// hindered is a suspended process, somebody's change set, or a parameter or image that it needs and cannot have.
	hindered
	// kept is an instance that is protected or in standby.
	kept
)

func (r *replay) noteCause(w *workload, kind causeKind, image string) {
	if w != nil {
		w.causes = append(w.causes, cause{kind, image, r.now, r.now})
	}
}

// noteStanding begins or ends a cause that lasts until it is fixed.
func (r *replay) noteStanding(w *workload, kind causeKind, about string, stands bool) {
	if w == nil {
		return
	}
	for i, c := range w.causes {
		if c.kind == kind && c.about == about && c.until.Equal(forever) {
			w.causes[i].until = r.now
		}
	}
	if stands {
		w.causes = append(w.causes, cause{kind, about, r.now, forever})
	}
}

// had reports whether the workload had a cause of one of these kinds, about the images, at some time from since to until.
func (w *workload) had(since, until time.Time, images map[string]bool, kinds ...causeKind) bool {
	return slices.ContainsFunc(w.causes, func(c cause) bool {
		return slices.Contains(kinds, c.kind) && !c.until.Before(since) && !c.from.After(until) && (c.kind > withdrawn || images[c.about])
	})
}

func (r *replay) noteCausesIn(g *group, fact any) {
	w := g.workload
	switch fact := fact.(type) {
	case compute.InstanceLaunched:
		if !r.sound(g, fact.Subject) || r.staysOut(fact.Instance) {
			r.noteCause(w, badBoot, fact.Image)
		}
	case compute.BootSpoilt:
		r.noteCause(w, badBoot, fact.Image)
	case compute.TargetChanged:
		// A target may be unhealthy for a while only because it is still booting.
		image := r.account.Compute.Image(fact.Image)
		outlived := image.ServesFor > 0 && r.now.Sub(r.account.Compute.Instance(fact.Instance).Created) > image.ServesFor
		if fact.Is == compute.TargetUnhealthy && (fact.Was == compute.TargetHealthy || outlived || r.targetsFailUntil.After(r.now.Add(-Grace))) ||
			fact.Is == compute.TargetInitial && (image.NeverServes || image.ServesAfter > slowToServe) ||
			fact.Is == compute.TargetUnhealthy && image.AwaitsService && !g.instances[fact.Instance].isServing() {
			r.noteCause(w, badBoot, fact.Image)
		}
	case compute.NeedUnmet:
		if len(fact.Hooks) > 0 || fact.Need == compute.NeedsToBeAlone {
			r.noteCause(w, badBoot, fact.Image)
		}
	case compute.BootEnded:
		// It has been rebooted or stopped, and not terminated.
		if fact.Ending == compute.EndedCutShort && g.instances[fact.Instance] != nil {
			r.noteCause(w, badBoot, fact.Image)
		}
	case compute.InstanceWarmed:
		// With no hook, the pool stops an instance in the middle of its user data.
		if !fact.Booted {
			r.noteCause(w, badBoot, fact.Image)
		}
	case compute.HookAnswered:
		if r.account.Compute.Instance(fact.Instance).Interrupted {
			r.noteCause(w, badBoot, fact.Image)
		} else if fact.Result == fleet.Abandon && !ours(fact.By) {
			r.noteCause(w, unreplaced, "")
		}
	case compute.LaunchFailed:
		r.noteCause(w, unreplaced, "")
	case compute.RefreshEnded:
		if fact.Status == "Failed" {
			r.noteCause(w, unreplaced, "")
		}
	case compute.RefreshCancelAsked:
		if !ours(fact.By) && ours(fact.Owner) {
			r.noteCause(w, takenOver, "")
			if ro := w.rollout; ro != nil && (ro.undoing || ro.returning) {
				ro.undoCancelled = true
			}
		} else if r.verdictIsLate(g) {
			r.noteCause(w, unreplaced, "")
		}
	case compute.LaunchImageChanged:
		if !ours(cmp.Or(fact.By, r.written.Principal)) {
			r.noteCause(w, takenOver, "")
			w.noteDeployed(fact.After)
		}
	case compute.InstanceStandby:
		r.noteStanding(w, kept, fact.Instance, fact.Standby)
	case compute.InstanceTerminated:
		if r.noteStanding(w, kept, fact.Instance, false); fact.Why == compute.ByHand && ours(fact.By) && r.verdictIsLate(g) {
			r.noteCause(w, unreplaced, "")
		}
		// One that is found unhealthy before it is in service is a failed launch to Auto Scaling, whatever did that to it.
		if i := g.instances[fact.Instance]; fact.Why == compute.DiedAtLaunch || fact.Why == compute.FailedChecks || fact.Why == compute.Unhealthy && i != nil && !i.serving && fact.Was != compute.Standby {
			r.noteCause(w, badBoot, fact.Image)
		}
	}
}

// slowToServe is the longest that a target may take to pass its checks after its boot, and still be sure to be waited for.
const slowToServe = time.Minute

// verdictIsLate reports whether a refresh of a watched group has put an instance in service whose verdict a slow boot,
// or trouble in amiroll's way, may have held up for as long as the warm-up allows.
func (r *replay) verdictIsLate(g *group) bool {
	return g.refresh != nil && r.mayWatch(g, r.now) && g.find(func(i *instance) bool {
		image := r.account.Scenario.Images[i.image]
		slow := image.BootTime+image.ReadyTime > shortestProbation-Grace
		return i.serving && i.cause.Refresh == g.refresh.ID && r.now.Sub(i.launched) > shortestProbation-Grace && (slow || r.cleared().After(i.launched))
	}) != nil
}

// outrunsTargets reports whether a stack that no hook holds has launched more, though a new target is unhealthy and none has been healthy.
func (ro *rollout) outrunsTargets(g *group) bool {
	return g.hook == nil && g.find(func(first *instance) bool {
		return first.unhealthy && ro.answersFor(g, first) && g.worked[first.image].IsZero() &&
			g.find(func(next *instance) bool { return ro.answersFor(g, next) && next.launched.After(first.launched) }) != nil
	}) != nil
}

func (r *replay) noteCauses(fact any) {
	switch fact := fact.(type) {
	case stacks.UpdateStarted:
		if !ours(fact.By) && (fact.Before.Template != fact.Asked.Template || len(imagesSet(fact.Before, fact.Asked)) > 0) {
			r.noteCause(r.workloads[fact.Stack], takenOver, "")
		}
	case stacks.UpdateEnded:
		if fact.Failure != "" {
			r.noteCause(r.workloads[fact.Stack], unreplaced, "")
		} else if fact.Status == "UPDATE_COMPLETE" {
			r.nestedDeployed(fact.Stack)
		}
	case stacks.UpdateCancelled:
		if !ours(fact.Canceller) {
			r.noteCause(r.workloads[fact.Stack], takenOver, "")
		} else if w := r.workloads[fact.Stack]; w != nil && w.rollout.open() {
			w.rollout.outrun = w.rollout.outrun || slices.ContainsFunc(w.groups, w.rollout.outrunsTargets)
		}
	case stacks.ChangeSetCreated:
		r.noteStanding(r.workloads[fact.Stack], hindered, fact.Name, !ours(fact.By))
	case stacks.ChangeSetDeleted:
		r.noteStanding(r.workloads[fact.Stack], hindered, fact.Name, false)
	case params.Written:
		// Promise 12's checker sees to it that a policy's publish_to goes back only for cause.
		if fact.Previous != "" && (!ours(fact.Principal) || !fleet.IsPin(fact.Name)) {
			r.parameterChanged(fact.Name, fact.Previous, fact.Value)
		}
	case params.Deleted:
		r.parameterChanged(fact.Name, "", "")
	case alarms.Changed:
		for _, w := range r.order {
			watched := slices.ContainsFunc(r.rulesFor(w, r.noticed()), func(p *policy.Policy) bool { return watches(p, w, fact.Name) })
			r.noteStanding(w, alarmed, fact.Name, watched && (fact.State == "ALARM" || fact.State == ""))
		}
	case account.StepTaken:
		r.stepTaken(fact.Step)
	}
}

func watches(rules *policy.Policy, w *workload, alarm string) bool {
	return slices.Contains(rules.AlarmNames(w.name), alarm)
}

// parameterChanged is called before the new value is in the parameter's history. An alias that moves on is no cause.
func (r *replay) parameterChanged(name, previous, value string) {
	for _, w := range r.order {
		followed := r.follows(w, name)
		switch {
		case imageIn(value) == "" && (followed || slices.ContainsFunc(w.groups, func(g *group) bool { return slices.Contains(r.keysOf(g), name) })):
			r.noteCause(w, hindered, name)
		case followed && value != previous && r.hasNamed(name, imageIn(value), time.Time{}):
			for _, later := range during(r.values[name], time.Time{}) {
				if later == value {
					break
				}
				r.noteCause(w, withdrawn, imageIn(later))
			}
		}
	}
}

func (r *replay) stepTaken(step scenario.Step) {
	target, _ := step.Target()
	w := r.workloads[target.Stack]
	if g := r.groups[target.Group]; g != nil {
		w = g.workload
	}
	place := target.Group + target.LogicalID
	switch {
	case step.Suspend != nil:
		for _, process := range step.Suspend.Processes {
			r.noteStanding(w, hindered, place+" "+process, true)
		}
	case step.Resume != nil:
		for _, process := range step.Resume.Processes {
			r.noteStanding(w, hindered, place+" "+process, false)
		}
	case step.SetProtected != nil:
		r.noteStanding(w, kept, place, step.SetProtected.Count > 0)
	case step.SetNestedTemplate != nil:
		r.nestedEdited(*step.SetNestedTemplate)
	case step.CreateStack != nil:
		r.nested[step.CreateStack.Name] = deployedFrom(step.CreateStack.Stack)
	case step.DeleteStack != nil:
		r.nestedDeployed(step.DeleteStack.Name)
		r.noteCause(r.workloads[step.DeleteStack.Name], takenOver, "")
	case step.SetImage != nil:
		for _, w := range r.order {
			r.noteStanding(w, hindered, step.SetImage.ID, step.SetImage.State != "available" && w.run[step.SetImage.ID])
		}
	}
}

// handedOver reports whether a person has taken a rollout out of amiroll's hands.
func (r *replay) handedOver(ro *rollout) bool {
	w, since := ro.workload, ro.began.Add(-Grace)
	later := slices.ContainsFunc(r.asked(w, r.rulesSeen(ro.began), directive.Cancel, directive.Refresh, directive.Rollback), func(each *asking) bool {
		if each != ro.order {
			return !each.spent[w] || each.asked.After(since)
		}
		return ro.returning || r.mayHaveOvertaken(ro)
	})
	return later || w.had(since, r.now, nil, takenOver) || r.rulesChanged(w, since) || r.detached(w, since) || len(w.groups) == 0
}

// mayHaveOvertaken reports whether the request that a rollout is put down to may instead have overtaken one that a window had begun.
func (r *replay) mayHaveOvertaken(ro *rollout) bool {
	since := ro.began.Add(-Grace)
	return ro.order != nil && !ro.returning && (ro.order.Force || ro.order.Image != "") &&
		slices.ContainsFunc(r.rulesFor(ro.workload, since), func(p *policy.Policy) bool { return allows(p, since) || allows(p, ro.began) })
}

// hasCause reports whether the account shows any reason for a rollout not to have gone through.
func (r *replay) hasCause(ro *rollout) bool { return r.hasOwnCause(ro) || r.quarantined(ro) }

// hasOwnCause leaves out a quarantine, which other workloads may have caused.
func (r *replay) hasOwnCause(ro *rollout) bool {
	// A rollout is decided on some time before its first change.
	w, since := ro.workload, ro.began.Add(-Notice)
	unmoved := map[string]bool{}
	// A rollout that stops takes back what no instance has booted.
	unbooted := true
	for _, g := range w.groups {
		for _, image := range g.images {
			unmoved[image] = every(ro.from[g.Path], func(from string) bool { return from == image })
		}
		for image := range ro.to {
			unbooted = unbooted && (!ro.brings(g, image) || g.worked[image].IsZero())
		}
	}
	return w.had(since, r.now, ro.to, badBoot, withdrawn, alarmed, unreplaced, hindered) || w.had(ro.began, r.now, unmoved, badBoot) && (ro.ending == stopped && !ro.undoing || unbooted) || ro.onTrial || ro.outrun || r.handedOver(ro) || r.blindToTargets(ro) || r.blindToHosts(ro) ||
		r.pausedAtStart(ro) || r.keptFromEnding(ro) || r.onlyClearsUp(ro) || r.lostItsBypass(ro) || r.failedBeside(ro) || r.blinded(ro) || r.ranOutOfTime(ro) || r.outlastedMonitoring(ro) ||
		slices.ContainsFunc(r.denials, func(d transport.Denial) bool { return d.Until.After(since) })
}

// keptFromEnding reports whether a group that terminates first has had an instance that amiroll may not terminate.
func (r *replay) keptFromEnding(ro *rollout) bool {
	return ro.workload.had(ro.began, r.now, nil, kept) && slices.ContainsFunc(ro.workload.groups, r.mayTerminateFirst)
}

// onlyClearsUp reports whether amiroll has only replaced instances of an image that failed, after somebody else moved the launch templates back.
func (r *replay) onlyClearsUp(ro *rollout) bool {
	w, left := ro.workload, map[string]bool{}
	for image := range ro.before {
		left[image] = !ro.to[image] && ro.served(image)
	}
	return len(ro.sets) == 0 && ro.ending == rolledBack && w.had(w.created, r.now, left, badBoot)
}

// blindToTargets reports whether the health of a load balancer that the rollout needs may have been out of reach.
func (r *replay) blindToTargets(ro *rollout) bool {
	return r.lostSightOf(ro, "elasticloadbalancing", func(g *compute.Group) bool { return len(g.Balancers()) > 0 })
}

// blindToHosts reports whether ECS may have been out of reach when a host of the rollout had to be seen to join.
func (r *replay) blindToHosts(ro *rollout) bool {
	return r.lostSightOf(ro, "ecs", func(g *compute.Group) bool { return g.LaunchCluster() != "" })
}

func (r *replay) lostSightOf(ro *rollout, service string, needs func(*compute.Group) bool) bool {
	return r.down(ro.began.Add(-Grace), service) && slices.ContainsFunc(ro.workload.groups, func(g *group) bool {
		return needs(r.liveOf(g))
	})
}

// lostItsBypass reports whether a rollout may have begun under a bypass, and outlasted it: with no warm-up in a watched group,
// or with no hook where the running instances have never reported on themselves.
func (r *replay) lostItsBypass(ro *rollout) bool {
	w := ro.workload
	return slices.ContainsFunc(w.groups, func(g *group) bool {
		return r.bypassed(w, ro.began) && r.mayWatch(g, ro.began) || r.bypassed(w, ro.began.Add(-directive.StartWithin)) && g.hook == nil &&
			r.anyGate(g, ro.began, func(gate policy.Gate) bool { return gate.Mode == policy.GateReport })
	})
}

// pausedAtStart reports whether a pause came so near the first change that amiroll could not tell which was first.
func (r *replay) pausedAtStart(ro *rollout) bool {
	return slices.ContainsFunc(r.asked(ro.workload, ro.began.Add(-Grace), "pause"), func(each *asking) bool { return each.asked.Before(ro.began.Add(Grace)) })
}

func (r *replay) quarantined(ro *rollout) bool {
	for image := range ro.to {
		if r.isQuarantined(image) {
			return true
		}
	}
	return false
}

// isQuarantined reports whether a person has quarantined the image, or it has failed in two workloads.
func (r *replay) isQuarantined(image string) bool {
	witnesses := slices.DeleteFunc(slices.Clone(r.order), func(w *workload) bool { return !r.failedIn(w, image, badBoot, alarmed, unreplaced) })
	return len(witnesses) >= 2 || slices.ContainsFunc(r.requests, func(each *asking) bool {
		return each.Action == "quarantine" && each.Image == image && !r.released(image, each.asked, r.noticed())
	})
}

// released reports whether a release of the image was asked for after since, and granted by until.
func (r *replay) released(image string, since, until time.Time) bool {
	return slices.ContainsFunc(r.requests, func(each *asking) bool {
		return each.Action == "release" && each.Image == image && each.asked.After(since.Add(Grace)) && !each.granted.IsZero() && !each.granted.After(until)
	})
}

// failedIn reports whether a rollout of the workload to the image met a cause of one of these kinds.
func (r *replay) failedIn(w *workload, image string, kinds ...causeKind) bool {
	return slices.ContainsFunc(w.rollouts, func(ro *rollout) bool {
		since := ro.began.Add(-Notice)
		if ro.onTrial {
			// Its failure came first, and faults may have put off its undoing.
			since = ro.triedFrom.Add(-Notice)
		}
		return ro.to[image] && w.had(since, ro.lastedUntil(r.now), map[string]bool{image: true}, kinds...)
	})
}

// blinded reports whether the rollout has launched instances that the gate may have had no way to reach.
func (r *replay) blinded(ro *rollout) bool {
	w := ro.workload
	return w.launched.After(ro.began) && slices.ContainsFunc(w.groups, func(g *group) bool {
		return r.anyGate(g, ro.began, func(gate policy.Gate) bool { return r.cutOff(g, gate, ro.began) })
	})
}

// ranOutOfTime reports whether a rollout may have been put off to the next window: by its policy, or by a long delay.
func (r *replay) ranOutOfTime(ro *rollout) bool {
	late := r.now.Sub(ro.began) > Undo && r.cleared().After(ro.began)
	return slices.ContainsFunc(r.rulesFor(ro.workload, ro.began), func(rules *policy.Policy) bool {
		opening, _ := rules.Calendar.Open(ro.began)
		return (rules.StopAtClose || late) && opening.Closes.Before(r.now)
	})
}

// outlastedMonitoring reports whether amiroll cancelled a replacing update as its monitoring time ended, with a slow boot or an outage in the way of a verdict.
func (r *replay) outlastedMonitoring(ro *rollout) bool {
	const reaction, toServe = 3 * time.Minute, 5 * time.Minute
	return slices.ContainsFunc(r.rulesFor(ro.workload, ro.began), func(rules *policy.Policy) bool {
		length := rules.Refresh.MonitoringTime
		slow := slices.ContainsFunc(slices.Collect(maps.Keys(ro.to)), func(image string) bool { return r.account.Compute.Image(image).BootTime+toServe+reaction > length })
		return length > 0 && ro.halted.After(ro.began.Add(length-reaction)) && (slow || r.cleared().After(ro.began))
	})
}
