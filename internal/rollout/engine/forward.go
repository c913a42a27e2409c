package engine

import (
	"cmp"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/demand"
	"github.com/amiroll/amiroll/internal/rollout/evidence"
	"github.com/amiroll/amiroll/internal/rollout/hooks"
	"github.com/amiroll/amiroll/internal/rollout/mover"
	"github.com/amiroll/amiroll/internal/wording"
)

// lateLimit is how long after its window a rollout that has replaced nothing may still begin to.
const lateLimit = time.Hour

// mayGoOn checks what can end a rollout in either of its moving phases.
func mayGoOn(d *rollout.Draft) bool {
	ro := d.Record.Rollout
	noteBegun(d)
	noteProgress(d)
	if !nothingAgainst(d) || failedOn(d, calledOff(d)) || waitsOutSlip(d) || failedOn(d, windowClosed(d)) {
		return false
	}
	if !ro.Begun && d.PolicyProblem != nil {
		d.Wait(*d.PolicyProblem)
		return false
	}
	// A group that was empty at the start can have the hook by now, and its stack will not wait for that.
	if why := hooks.Pending(d); why != nil && !ro.Begun && !ro.Updating() && d.RollsItself() {
		d.Wait(why.Problem)
		if blocked := hooks.Blocked(d); blocked != nil {
			failedOn(d, rollout.NeedsFix.Failure(blocked.Problem))
		}
		return false
	}
	return true
}

func nothingAgainst(d *rollout.Draft) bool {
	if ro := d.Record.Rollout; d.Detailed {
		ro.LastLaunch = fleet.Later(ro.LastLaunch, lastLaunch(d))
	}
	if failedOn(d, evidence.Against(d)) {
		return false
	}
	evidence.AskAboutUnjudged(d)
	return true
}

// updating moves the launch templates to the target, and watches a stack that rolls itself.
func updating(d *rollout.Draft) {
	if arrived, failure := mover.Move(d, d.Record.Rollout.To); !failedOn(d, failure) && arrived {
		d.Show(rollout.Refreshing, rollout.Problemf("verifying", rollout.NoRemedyNeeded, "checking which image the instances run"))
	}
}

// refreshing replaces instances until EC2 shows the target on all of them.
func refreshing(d *rollout.Draft) {
	steady, failure := stillLaunching(d)
	if failedOn(d, failure) {
		return
	}
	done, failure := replace(d, steady && mayStillReplace(d))
	if !failedOn(d, failure) && done && steady && evidence.AllJudged(d) && evidence.AllJoined(d) && allServing(d) && evidence.TargetsJudged(d) {
		beginBake(d)
	}
}

// baking watches the alarms and the launches for a while before the image counts as good.
func baking(d *rollout.Draft) {
	ro := d.Record.Rollout
	if steady, failure := stillLaunching(d); failedOn(d, failure) || !steady {
		return
	}
	d.Wait(bakingUntil(ro))
	if d.AlarmFault != nil {
		d.Wait(d.AlarmFault.Problem())
	} else if !d.Now.Before(ro.BakeEnds) && evidence.AllJudged(d) && evidence.TargetsJudged(d) && evidence.FirstHostsJoined(d) && evidence.RefusalsMadeGood(d) {
		finish(d)
	}
}

// failedOn ends the rollout as the failure's cause says, and reports whether there was one.
func failedOn(d *rollout.Draft, f *rollout.Failure) bool {
	if f == nil {
		return false
	}
	ro := d.Record.Rollout
	if ro.Origin != nil && f.Cause == rollout.Transient {
		f.Problem.Remedy += d.Record.RequestEnds()
	}
	switch blamed := ro.Culprits(f.Suspects); {
	case len(blamed) > 0:
		d.Blame(blamed, f)
		// The bar takes the place of a backoff.
		f.Retry = rollout.RetryFreely
		d.Undo(f.Ending)
	case mustUndo(d, f.Cause):
		d.Undo(f.Ending)
	case len(f.Suspects) > 0:
		// The image was already running here, so something else has broken, and there is nothing to go back to.
		d.Stop(rollout.NeedsFix.Ending(f.Problem))
	default:
		d.Stop(f.Ending)
	}
	return true
}

// mustUndo reports whether the cause turns the rollout round though it blames no image.
func mustUndo(d *rollout.Draft, cause rollout.Cause) bool {
	changed := d.Record.Rollout.Changed()
	movable := slices.ContainsFunc(d.ImageRefs, func(ref *rollout.LiveImageRef) bool { return changed[ref.Name] != "" && !ref.AnyUse().FollowsOnly() })
	if cause == rollout.Unjudged && !movable && d.Unknown == nil {
		// The rollback would wait for the alias to go back from an image that may be sound, while a stop is tried again.
		return false
	}
	return cause.Consequence().Undo == rollout.UndoAlways && len(changed) > 0 && mayHaveChanged(d)
}

// mayStillReplace keeps a long outage of amiroll from moving a window's work into the working day.
func mayStillReplace(d *rollout.Draft) bool {
	ro := d.Record.Rollout
	_, open := rollout.Closing(d.Policy.Calendar, d.Now)
	underWay := (d.RollsItself() && servesTarget(d)) || vacancyOpened(d)
	for _, intent := range ro.Refreshes {
		underWay = underWay || intent.ID != ""
	}
	return open || underWay || d.Since(cmp.Or(ro.Closes, ro.Started.Add(directive.StartWithin))) < lateLimit
}

// servesTarget reports whether an image that the rollout has brought in is in service.
func servesTarget(d *rollout.Draft) bool {
	return slices.ContainsFunc(d.ImageRefs, func(ref *rollout.LiveImageRef) bool {
		image, changes := d.Record.Rollout.Changed()[ref.Name]
		return changes && ref.Serves(image)
	})
}

// stillLaunching checks that the launch templates keep the target, and that nobody is changing them.
func stillLaunching(d *rollout.Draft) (steady bool, _ *rollout.Failure) {
	ro := d.Record.Rollout
	if d.Unreadable != nil {
		d.Wait(d.Unreadable.Problem())
		d.AnnounceOnce(rollout.EventBlocked, d.Unreadable.Problem())
		return false, nil
	}
	for _, ref := range d.ImageRefs {
		switch image := ref.Aim(ro.To); {
		case ref.Launches(image):
		case bakesOn(d, ref, image):
			noteLaunching(d, ref)
		case ref.AnyUse().Image == ro.Launched[ref.Name]:
			return false, rollout.Overtaken(ref, rollout.RevertedOutside)
		default:
			return false, rollout.Overtaken(ref, rollout.MovedOutside)
		}
	}
	if busy := d.StackBusy(); busy != nil {
		d.Wait(busy.Problem)
		d.Soon = d.JustChanged()
		return false, nil
	}
	return true, nil
}

// bakesOn reports whether a deploy has only read the alias again: the instances keep the image, so its bake is as good as before.
func bakesOn(d *rollout.Draft, ref *rollout.LiveImageRef, image string) bool {
	moved := func(i rollout.Instance) bool { return i.Image != image }
	return d.Record.Phase == rollout.Baking && d.Histories[ref.Alias].Precedes(image, ref.AnyUse().Image) &&
		ref.Serves(image) && !slices.ContainsFunc(ref.Instances, moved) && !slices.ContainsFunc(d.Workload.Members, fleet.Member.Short)
}

// allServing holds the bake back until each group that should serve does.
func allServing(d *rollout.Draft) bool {
	for _, member := range d.Workload.Members {
		if member.Capacity.Desired > 0 && !slices.ContainsFunc(member.Instances, fleet.Instance.InService) {
			d.Wait(rollout.Problemf("none-in-service", "See the group's activity history.", "%s has no instance in service yet", member.Name))
			return false
		}
	}
	return true
}

func beginBake(d *rollout.Draft) {
	for _, member := range d.Workload.Members {
		gate := d.Record.Groups[member.Name]
		noteBoots(d, d.Detail.Verdicts[member.Name], gate.Settings(d.Policy).Watched())
		gate.SlowBoots = false
		d.Record.Groups[member.Name] = gate
	}
	d.Record.Rollout.BakeEnds = d.Now.Add(d.Policy.Bake)
	d.Record.Estimate = 0
	noteBehind(d)
	d.Show(rollout.Baking, bakingUntil(d.Record.Rollout))
}

func bakingUntil(ro *rollout.Rollout) fleet.Problem {
	return rollout.Problemf("baking", rollout.NoRemedyNeeded, "all instances run %s; baking until %s", ro.To, wording.Timestamp(ro.BakeEnds))
}

func finish(d *rollout.Draft) {
	ro := d.Record.Rollout
	for _, ref := range d.ImageRefs {
		image, aimed := ro.To[ref.Name]
		if !aimed {
			continue
		}
		d.MakeGood(ref, image)
		delete(d.Record.Bars, image)
		if ro.Waived {
			ref.Doubted = image
		} else if ref.Serves(image) && len(d.Firing()) == 0 {
			prove(d, image)
		}
	}
	for _, ref := range d.ImageRefs {
		if image, aimed := ro.To[ref.Name]; aimed {
			tryIfUnseen(d, ref, image, ro.From[ref.Name])
		}
	}
	if ro.Targets.Served {
		d.Record.StartsUnhealthy = ro.Targets.Ailed
	}
	if d.Record.LastFailed, d.Record.Excused, d.Record.InVain, d.Record.FailedControls = false, "", "", 0; ro.Origin == nil {
		// An order has cleared, at its start, the backoff that was its to clear.
		d.Record.Backoff = nil
	}
	outcome := rollout.Problemf("finished", "", "now runs %s", ro.To)
	if left := ro.Progress.Total - ro.Progress.Done; left > 0 {
		outcome.Reason += ", but for " + wording.Count(left, "instance") + " that the policy leaves alone"
	}
	end(d, rollout.EventFinished, rollout.Done, outcome)
}

// end closes the rollout; the resting phase that follows says what the workload now is.
func end(d *rollout.Draft, event string, state rollout.ReceiptState, outcome fleet.Problem) {
	d.Uphold(rollout.Untested)
	d.Announce(event, outcome)
	demand.CloseServed(d, state, outcome.Reason)
	if trial, ro := d.Record.OnTrial, d.Record.Rollout; trial != nil && ro.Undo != nil {
		// A group's history names no image, and what was launched until the move back was another's.
		trial.Started = fleet.Later(trial.Started, ro.Arrived)
	}
	d.Record.Rollout, d.Record.Refused = nil, nil
	for name, gate := range d.Record.Groups {
		gate.RolloutEnded(event == rollout.EventStopped, d.Now)
		d.Record.Groups[name] = gate
	}
	d.Show(rollout.Waiting, outcome)
}
