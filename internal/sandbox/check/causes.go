package check

import (
	"cmp"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/alarms"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/params"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/stacks"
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
		if len(fact.Hooks) > 0 || fact.Need == compute.NeedsToBeAlone || r.account.Compute.Instance(fact.Instance).Warm() && g.hook != nil {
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
			for _, id := range fact.After {
				if image := r.account.Compute.Image(id); image != nil && image.State != "available" {
					r.noteStanding(w, hindered, id, true)
				}
			}
		}
	case compute.InstanceStandby:
		r.noteStanding(w, kept, fact.Instance, fact.Standby)
	case compute.InstanceTerminated:
		if r.noteStanding(w, kept, fact.Instance, false); fact.Why == compute.ByHand && ours(fact.By) && r.verdictIsLate(g) {
			r.noteCause(w, unreplaced, "")
		}
		if i := g.instances[fact.Instance]; fact.Why == compute.DiedAtLaunch || fact.Why == compute.FailedChecks || fact.Why == compute.Unhealthy && r.midLaunch(i) && fact.Was != compute.Standby {
			r.noteCause(w, badBoot, fact.Image)
		}
	}
}

// midLaunch reports whether an instance is not yet in service, or may be booting. If it ends then, the account shows the same whatever did that to it.
func (r *replay) midLaunch(i *instance) bool {
	return i != nil && (!i.serving || r.now.Sub(i.launched) < r.account.Compute.Instance(i.id).BootTime+Grace)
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
