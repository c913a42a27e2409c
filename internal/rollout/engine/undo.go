package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/demand"
	"github.com/amiroll/amiroll/internal/rollout/evidence"
	"github.com/amiroll/amiroll/internal/rollout/mover"
	"github.com/amiroll/amiroll/internal/rollout/target"
	"github.com/amiroll/amiroll/internal/wording"
)

// haltToUndo cancels what is still going forward, and reports whether the launch templates may be moved back.
func haltToUndo(d *rollout.Draft) bool {
	d.Show(rollout.RollingBack, rollout.Problemf("rolling-back", rollout.NoRemedyNeeded, "stopping the rollout"))
	noteProgress(d)
	barLateFailures(d)
	evidence.WatchTargets(d)
	weighSuspicion(d)
	activity := effects(d).Halt()
	return activity == rollout.Ended || (activity == rollout.WindingDown && !d.RollsItself())
}

// barLateFailures is for an image whose boots fail while it is being undone for another cause.
func barLateFailures(d *rollout.Draft) {
	ro := d.Record.Rollout
	bad := evidence.BadBoots(d)
	if bad == nil || ro.Suspicion != nil {
		return
	}
	// One that this rollout has barred already may have been released since.
	if late := slices.DeleteFunc(ro.Culprits(bad.Suspects), func(image string) bool { return !d.Record.Bars[image].At.Before(ro.Started) }); len(late) > 0 {
		d.Blame(late, bad)
	}
}

// rollingBack is the same move, replace and verify as a rollout, aimed at the last good image.
// It heeds no window, pause or alarm.
func rollingBack(d *rollout.Draft) {
	ro := d.Record.Rollout
	if !followControl(d) {
		return
	}
	if why := cannotUndo(d); why != nil {
		stayFailed(d, why.Problem)
		return
	}
	resumeControl(d)
	if d.RollsItself() && !takeTurn(d) {
		return
	}
	arrived, failure := mover.Move(d, ro.From)
	if failure == nil && (!arrived || len(d.Actions) > 0 || effects(d).Halt() != rollout.Ended) {
		return
	}
	done := false
	if failure == nil {
		done, failure = replace(d, d.StackBusy() == nil)
	}
	switch suspension := controlSuspended(d); {
	case failure != nil && (failure.Cause == rollout.MovedOutside || failure.Cause == rollout.RevertedOutside):
		giveWay(d, failure.Problem)
	case failure != nil:
		getStuck(d, failure.Ending)
	case done && suspension != nil:
		why := suspension.Problem
		closeWithoutControl(d)
		why.Reason = fmt.Sprintf("back on %s, as %s; no control boot can show whether the image is at fault while %s", ro.From, ro.Undo.Problem.Reason, why.Reason)
		awaitPerson(d, why)
	case done && !controlBoot(d):
	case done && d.JustChanged():
		d.Wait(rollout.Problemf("verifying", rollout.NoRemedyNeeded, "checking that all is back"))
	case done && stackRefreshing(d):
		d.Wait(d.StackBusy().Problem)
	case done && len(leftOnBad(d)) > 0:
		stayFailed(d, rollout.Problemf("left-behind", rollout.KeptRemedy, "the policy tells refreshes to pass by protected or standby instances"))
	case done:
		finishUndo(d)
	}
}

// stackRefreshing reports whether a stack's own refresh is launching from a launch template that its group does not show yet.
func stackRefreshing(d *rollout.Draft) bool {
	return d.StackBusy() != nil && slices.ContainsFunc(d.Workload.Members, func(member fleet.Member) bool {
		return slices.ContainsFunc(d.Detail.Refreshes[member.Name], func(refresh fleet.Refresh) bool { return refresh.Active() && refresh.Reconfigures })
	})
}

func explainRollback(d *rollout.Draft) {
	if ro := d.Record.Rollout; ro != nil && d.Record.Phase == rollout.RollingBack {
		d.Record.Why.Reason = fmt.Sprintf("going back to %s, as %s; %s", ro.From, ro.Undo.Problem.Reason, d.Record.Why.Reason)
	}
}

// cannotUndo finds what stands in the way of a rollback that still has work to do.
func cannotUndo(d *rollout.Draft) *rollout.Obstacle {
	if d.Record.Rollout.Updating() {
		return nil
	}
	return rollout.FirstOf([]rollout.ObstacleFinder{goodImageGone, stuck, mover.BlocksUndo}, func(check rollout.ObstacleFinder) *rollout.Obstacle { return check(d) })
}

func goodImageGone(d *rollout.Draft) *rollout.Obstacle {
	return rollout.FirstOf(d.ImageRefs, func(ref *rollout.LiveImageRef) *rollout.Obstacle {
		good := ref.Aim(d.Record.Rollout.From)
		needed := !ref.Launches(good) || slices.ContainsFunc(ref.Instances, func(i rollout.Instance) bool { return outdated(d, ref, i) && !i.Starting() })
		if !needed || d.Images[good].State == "available" {
			return nil
		}
		return rollout.Blocks("good-image-gone", "Publish an image that works to the alias, or run "+d.Record.Command("refresh", "--image", "AMI")+" with one.",
			"the last good image, %s, can no longer be launched", good)
	})
}

// stuck keeps a failed attempt from being repeated until something has changed, or nothing is left to do.
func stuck(d *rollout.Draft) *rollout.Obstacle {
	stuck := d.Record.Rollout.Undo.Stuck
	if stuck == nil {
		return nil
	}
	retry := !stuck.RetryAt.IsZero() && !d.Now.Before(stuck.RetryAt)
	if retry || !stuck.StackUpdated.Equal(d.StackUpdated()) || (mover.IsBack(d) && len(leftOnBad(d)) == 0) {
		d.RetryUndo()
		return nil
	}
	return rollout.BlockedBy(stuck.Problem)
}

// giveWay ends a rollback whose launch template somebody else has put on a third image.
func giveWay(d *rollout.Draft, why fleet.Problem) {
	why.Reason = fmt.Sprintf("the rollback gave way: %s. Left: %s", why.Reason, whatIsLeft(d))
	if len(leftOnBad(d)) > 0 {
		why.Remedy = "Those instances are replaced in the next window. To replace them now, run " + d.Record.Command("refresh") + "."
	}
	end(d, rollout.EventStopped, rollout.Stopped, why)
}

func getStuck(d *rollout.Draft, ending rollout.Ending) {
	ro, why := d.Record.Rollout, ending.Problem
	stuck := &rollout.Stuck{Problem: why, StackUpdated: d.StackUpdated()}
	ro.Undo.Stuck = stuck
	ro.Undo.Tries++
	// A refresh that failed for want of capacity may work later; one that a person cancelled stays cancelled,
	// and the update of a stack that rolls itself may replace instances each time that it fails.
	cancelled := ending.Retry == rollout.RetryNextWindow
	failedUpdate := ending.Cause == rollout.UpdateFailed || ending.Cause == rollout.UpdateDenied
	harmless := !cancelled && (ending.Cause.Consequence().Undo != rollout.UndoAlways || (failedUpdate && !d.RollsItself()))
	if harmless && (ending.Cause == rollout.Denied || ro.Undo.Tries < rollout.AttemptsPerWindow) {
		stuck.RetryAt = d.Now.Add(rollout.RetryDelay(ro.Undo.Tries))
	} else {
		if cancelled {
			why.Remedy = "See why it was cancelled."
		}
		stuck.Problem.Remedy = why.Remedy + " Then run " + d.Record.Command("rollback") + ", or " + d.Record.Command("refresh", "--image", "AMI") + " with a good image."
	}
	if ro.Move != nil && ro.Move.Back && mover.OurUpdate(d) == nil {
		ro.Move = nil
	}
	if ro.Undo.Cause == rollout.ControlFailed {
		// No bar keeps the same rollout from starting again at once.
		d.BackOff(ro.Undo.Ending)
	}
	stayFailed(d, stuck.Problem)
}

// stayFailed says why the rollback cannot finish, and exactly what is left.
func stayFailed(d *rollout.Draft, why fleet.Problem) {
	ro := d.Record.Rollout
	closeWithoutControl(d)
	if !ro.Updating() && d.Record.Refused == nil {
		// The wait may be long. By its end a change set would be stale, and so would the sizes that were kept.
		ro.Move = nil
		mover.SettleCapacity(d)
	}
	why.Reason = fmt.Sprintf("could not go back to %s after %s: %s. Left: %s", ro.From, ro.Undo.Problem.Reason, why.Reason, whatIsLeft(d))
	awaitPerson(d, why)
}

func awaitPerson(d *rollout.Draft, why fleet.Problem) {
	d.Show(rollout.Failed, why)
	d.AnnounceOnce(rollout.EventFailed, why)
	demand.CloseServed(d, rollout.Unfinished, why.Reason)
}

func whatIsLeft(d *rollout.Draft) string {
	var left []string
	for _, ref := range d.ImageRefs {
		use := ref.AnyUse()
		if use.Image != "" {
			left = append(left, "new instances boot "+use.Image)
		}
		if use.Pin != "" && use.Key == use.Pin {
			left = append(left, fmt.Sprintf("the pin %s holds %s", use.Pin, d.Values[use.Pin]))
		}
	}
	if bad, images := leftOnBad(d), d.Record.Rollout.Changed(); len(bad) > 0 {
		left = append(left, fmt.Sprintf("%s on %s (%s)", wording.Count(len(bad), "instance"), images, rollout.Listed(bad)))
	} else {
		left = append(left, "no instance on "+images.String())
	}
	return strings.Join(left, "; ")
}

// leftOnBad goes by group, not by image reference, so that it is true of a workload whose AMI can no longer be traced.
func leftOnBad(d *rollout.Draft) []string {
	var left []string
	for _, member := range d.Workload.Members {
		for _, instance := range member.Instances {
			ref := d.ImageRef(mover.RefName(useOf(d, member, instance)))
			bad := ref == nil && slices.Contains(d.Record.Rollout.Changed().List(), instance.Image) || ref != nil && outdated(d, ref, rollout.Instance{Instance: instance})
			if bad && !instance.Starting() && !instance.Leaving() {
				left = append(left, instance.ID)
			}
		}
	}
	return left
}

func finishUndo(d *rollout.Draft) {
	ro := d.Record.Rollout
	for _, ref := range d.ImageRefs {
		if _, aimed := ro.From[ref.Name]; !aimed {
			continue
		}
		if d.MakeGood(ref, ref.Aim(ro.From)); ref.Previous == ro.Changed()[ref.Name] {
			// What was just left is nothing to go back to.
			ref.Previous = ""
		}
	}
	state := rollout.Unfinished
	if order := d.Record.Order; order != nil && order.Action == directive.Rollback {
		state = rollout.Done
	}
	ending := ro.Undo.Ending
	d.BackOff(ending)
	end(d, rollout.EventRolledBack, state, rollout.Problemf(ending.Problem.Code, ending.Problem.Remedy, "back on %s, as %s", ro.From, ending.Problem.Reason))
	d.NoteRollbackTold()
}

// failed waits for a person, but takes up the rollback again once it can, and lets a better image roll over it.
func failed(d *rollout.Draft) {
	if hasWayForward(d) {
		for refName, image := range d.Record.Rollout.To {
			if ref := d.ImageRef(refName); ref != nil && ref.Launches(image) {
				ref.Abandoned = image
			}
			if d.Barred(image) && d.Record.IsOnTrial(image) {
				// Its trial would only begin the same rollback again.
				endTrial(d, refName)
			}
		}
		if !target.Due(d) {
			// No rollout's start will tell whoever heard of the failure that it is over.
			d.Announce(rollout.EventStopped, rollout.Problemf("rollback-given-up", rollout.NoRemedyNeeded,
				"the rollback that had failed is given up, and nothing is due to roll. Left: %s", whatIsLeft(d)))
		}
		d.Record.Rollout = nil
		d.Show(rollout.Waiting, fleet.Problem{})
	} else if haltToUndo(d) {
		rollingBack(d)
	}
}

func hasWayForward(d *rollout.Draft) bool {
	ro, order := d.Record.Rollout, d.Record.Order
	if why := cmp.Or(d.Unfit, d.BadAlias, d.AnyRefresh()); why != nil {
		demand.Wait(d, cannotChoose(d, why))
		return false
	}
	objection := target.Choose(d)
	noteBehind(d)
	dropCuredBackoff(d)
	if order != nil && order.Action == directive.Refresh && objection != nil {
		demand.CloseIdle(d, objection)
		return false
	}
	var why *rollout.Obstacle
	if target.Due(d) {
		why = mayStart(d)
	}
	if order != nil && order.Action == directive.Refresh {
		if why != nil {
			demand.Wait(d, why)
		}
		return why == nil
	}
	demand.Wait(d, &rollout.Obstacle{Problem: d.Record.Why})
	released := slices.ContainsFunc(ro.Changed().List(), func(image string) bool {
		_, wasBarred := d.Record.Bars[image]
		return wasBarred && !d.Barred(image)
	})
	another := slices.ContainsFunc(d.ImageRefs, func(ref *rollout.LiveImageRef) bool {
		return ref.Target != "" && ref.Target != ro.From[ref.Name] && ref.Target != ro.To[ref.Name]
	})
	// An image that had gone, or been recalled, is the target again only once that has been put right.
	restored := ro.Undo.Cause == rollout.Retracted && slices.ContainsFunc(d.ImageRefs, func(ref *rollout.LiveImageRef) bool {
		return ref.Target != "" && ref.Target == ro.Changed()[ref.Name]
	})
	cleared := (restored || ro.Suspicion != nil && ro.Suspicion.Finding == rollout.Cleared) && target.Due(d)
	return released || ((another || cleared) && why == nil)
}
