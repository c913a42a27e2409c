package engine

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/request"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/demand"
	"github.com/amiroll/amiroll/internal/rollout/mover"
	"github.com/amiroll/amiroll/internal/rollout/target"
)

// stuckFor is the pause before a rollback is tried again, where trying changes nothing unless it works.
const stuckFor = 15 * time.Minute

const undoAgain = " Then send a rollback request, or a refresh request with a good image."

// rollingBack is the same move, replace and verify as a rollout, aimed at the last good image.
// It heeds no window, pause or alarm.
func rollingBack(d *rollout.Draft) {
	ro := d.Record.Rollout
	d.Show(rollout.RollingBack, rollout.Problemf("rolling-back", rollout.NoRemedyNeeded, "stopping the rollout"))
	defer explainRollback(d)
	noteProgress(d)
	stilled, quiet := quiesce(d)
	if !stilled || (!quiet && d.RollsItself()) {
		return
	}
	if why := cannotUndo(d); why != nil {
		stayFailed(d, why.Problem)
		return
	}
	arrived, failure := mover.Move(d, ro.From)
	if mover.RestoreCapacity(d); failure == nil && (!arrived || !quiet || len(d.Actions) > 0) {
		return
	}
	done := false
	if failure == nil {
		done, failure = replace(d, d.Workload.Stack == nil || !d.Workload.Stack.Busy())
	}
	switch {
	case failure != nil:
		undoFailed(d, *failure)
	case done && d.Since(ro.Stirred) < rollout.Settle:
		d.Wait(rollout.Problemf("verifying", rollout.NoRemedyNeeded, "checking that all is back"))
	case done && len(leftOnBad(d)) > 0:
		stayFailed(d, rollout.Problemf("left-behind", rollout.KeptRemedy, "the policy tells refreshes to pass by protected or standby instances"))
	case done:
		finishUndo(d)
	}
}

func explainRollback(d *rollout.Draft) {
	if ro := d.Record.Rollout; ro != nil && d.Record.Phase == rollout.RollingBack {
		d.Record.Why.Reason = fmt.Sprintf("going back to %s, as %s; %s", ro.From, ro.Undo.Problem.Reason, d.Record.Why.Reason)
	}
}

// cannotUndo finds what stands in the way of a rollback that still has work to do.
func cannotUndo(d *rollout.Draft) *rollout.Obstacle {
	ro := d.Record.Rollout
	if ro.Move != nil && !ro.Move.Executed.IsZero() {
		return nil
	}
	moves := false
	for _, t := range d.Tracks {
		good := mover.Aim(ro.From, t)
		stays := t.Launches(good) || (t.Feed().Image == "" && d.Blind != nil)
		if stays && !slices.ContainsFunc(t.Instances, func(i rollout.Instance) bool { return outdated(d, t, i) && !i.Starting() }) {
			continue
		}
		moves = moves || (!stays && t.Binding.ThroughStack())
		if t.Feed().FollowsOnly() && t.Feed().Image == ro.To[t.Handle] {
			why := target.FollowsOnly(t)
			why.Remedy = fmt.Sprintf("Point %s back at %s, or at a mended image. %s", t.Alias, good, why.Remedy)
			return &rollout.Obstacle{Problem: why, Phase: rollout.Failed}
		}
		if image, listed := d.Images[good]; !listed || image.State != "available" {
			return rollout.Blocks("good-image-gone", "Send a refresh request with an image that works, or publish one to the alias.",
				"the last good image, %s, can no longer be launched", good)
		}
	}
	if len(d.Tracks) == 0 && len(d.Workload.Problems) > 0 && (d.Workload.Stack == nil || !d.Workload.Stack.Busy()) {
		return &rollout.Obstacle{Problem: d.Workload.Problems[0], Phase: rollout.Failed}
	}
	if why := stuck(d, moves); why != nil {
		return why
	}
	if stack := d.Workload.Stack; stack != nil && !stack.Busy() && !stack.Updatable() && mover.PinsRestored(d) &&
		(moves || stack.Status == "UPDATE_ROLLBACK_FAILED") {
		why := mover.NotUpdatable(*stack)
		why.Remedy = strings.TrimSpace(fleet.DeniedRemedy(ro.Undo.Problem.Reason, "") + " " + why.Remedy)
		return &rollout.Obstacle{Problem: why, Phase: rollout.Failed}
	}
	if moves && mover.PinsRestored(d) {
		return mover.PendingChangeSet(d)
	}
	return nil
}

// stuck keeps a failed attempt from being repeated until something has changed, or nothing is left to do.
func stuck(d *rollout.Draft, moves bool) *rollout.Obstacle {
	undo := d.Record.Rollout.Undo
	if undo.Stuck == nil {
		return nil
	}
	retry := !undo.Stuck.RetryAt.IsZero() && !d.Now.Before(undo.Stuck.RetryAt)
	edited := !undo.Stuck.StackUpdated.Equal(d.StackUpdated())
	// An alias that names the good image again spares the stack the pin that it cannot take.
	aliasBack := undo.Stuck.Problem.Code == mover.CodePinNotAllowed && !slices.ContainsFunc(d.Tracks, func(t *rollout.LiveTrack) bool {
		return t.Binding == fleet.SSMParameter && mover.KeyFor(d, t, mover.Aim(d.Record.Rollout.From, t)) != t.Feed().Key
	})
	if retry || edited || aliasBack || (!moves && mover.PinsRestored(d) && len(leftOnBad(d)) == 0) {
		d.Unstick()
		return nil
	}
	return &rollout.Obstacle{Problem: undo.Stuck.Problem, Phase: rollout.Failed}
}

func undoFailed(d *rollout.Draft, f rollout.Failure) {
	if f.Problem.Code == "outside-change" {
		end(d, rollout.EventStopped, rollout.Stopped, rollout.Problemf(f.Problem.Code, f.Problem.Remedy, "the rollback gave way: %s", f.Problem.Reason))
		return
	}
	// A refresh that failed for want of capacity may work later; one that a person cancelled stays cancelled,
	// and an update that failed may itself replace instances each time.
	getStuck(d, f.Problem, f.Retry != rollout.RetryNextWindow && !f.Undo)
}

func getStuck(d *rollout.Draft, why fleet.Problem, retry bool) {
	ro := d.Record.Rollout
	ro.Undo.Stuck = &rollout.Stuck{Problem: why, StackUpdated: d.StackUpdated()}
	if ro.Undo.Tries++; retry && (why.Code == "missing-permission" || ro.Undo.Tries < rollout.AttemptsPerWindow) {
		ro.Undo.Stuck.RetryAt = d.Now.Add(stuckFor << min(ro.Undo.Tries-1, 2))
	} else {
		if why.Code == "cancelled" {
			why.Remedy = "See why it was cancelled."
		}
		ro.Undo.Stuck.Problem.Remedy = why.Remedy + undoAgain
	}
	if ro.Move != nil && ro.Move.Back && mover.OurUpdate(d) == nil {
		ro.Move = nil
	}
	stayFailed(d, ro.Undo.Stuck.Problem)
}

// stayFailed says why the rollback cannot finish, and exactly what is left.
func stayFailed(d *rollout.Draft, why fleet.Problem) {
	ro := d.Record.Rollout
	why.Reason = fmt.Sprintf("could not go back to %s after %s: %s. Left: %s", ro.From, ro.Undo.Problem.Reason, why.Reason, whatIsLeft(d))
	d.Show(rollout.Failed, why)
	d.AnnounceOnce(rollout.EventFailed, why)
	demand.CloseOwnOrder(d, rollout.Unfinished, why.Reason)
}

func whatIsLeft(d *rollout.Draft) string {
	var left []string
	for _, t := range d.Tracks {
		feed := t.Feed()
		left = append(left, "new instances boot "+feed.Image)
		if feed.Pin != "" && feed.Key == feed.Pin {
			left = append(left, fmt.Sprintf("the pin %s holds %s", feed.Pin, d.Values[feed.Pin]))
		}
	}
	if bad := leftOnBad(d); len(bad) > 0 {
		left = append(left, fmt.Sprintf("%s on %s (%s)", rollout.Count(len(bad), "instance"), d.Record.Rollout.Changed(), rollout.Listed(bad)))
	} else {
		left = append(left, "no instance on "+d.Record.Rollout.Changed().String())
	}
	return strings.Join(left, "; ")
}

func leftOnBad(d *rollout.Draft) []string {
	var left []string
	for _, t := range d.Tracks {
		for _, instance := range t.Instances {
			if outdated(d, t, instance) && !instance.Starting() {
				left = append(left, instance.ID)
			}
		}
	}
	return left
}

func finishUndo(d *rollout.Draft) {
	ro := d.Record.Rollout
	for _, t := range d.Tracks {
		if d.MakeGood(t, mover.Aim(ro.From, t)); t.Previous == ro.Changed()[t.Handle] {
			// What was just left is nothing to go back to.
			t.Previous = ""
		}
	}
	state := rollout.Unfinished
	if order := d.Record.Order; order != nil && order.Action == request.Rollback {
		state = rollout.Done
	}
	ending := ro.Undo.Ending
	d.Record.Told = ""
	d.NoteSetback(ending)
	end(d, rollout.EventRolledBack, state, rollout.Problemf(ending.Problem.Code, ending.Problem.Remedy, "back on %s, as %s", ro.From, ending.Problem.Reason))
}

// failed waits for a person, but takes up the rollback again once it can, and lets a better image roll over it.
func failed(d *rollout.Draft) {
	if hasWayForward(d) {
		d.Record.Rollout = nil
		d.Show(rollout.Waiting, fleet.Problem{})
		return
	}
	rollingBack(d)
}

func hasWayForward(d *rollout.Draft) bool {
	ro := d.Record.Rollout
	if unfit(d) != nil || d.ForeignRefresh() != nil {
		return false
	}
	released := slices.ContainsFunc(ro.Changed().List(), func(image string) bool {
		_, wasBarred := d.Record.Bars[image]
		return wasBarred && !d.Barred(image)
	})
	objection := target.ChooseTargets(d)
	noteBehind(d)
	if order := d.Record.Order; order != nil && order.Action == request.Refresh {
		if objection != nil {
			demand.CloseIdleOrder(d, objection)
			return false
		}
		return !target.Due(d) || mayStart(d) == nil
	}
	another := slices.ContainsFunc(d.Tracks, func(t *rollout.LiveTrack) bool {
		return t.Target != "" && t.Target != ro.From[t.Handle] && t.Target != ro.To[t.Handle]
	})
	return released || (another && (!target.Due(d) || mayStart(d) == nil))
}
