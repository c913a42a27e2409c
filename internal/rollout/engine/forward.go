package engine

import (
	"cmp"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/request"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/demand"
	"github.com/amiroll/amiroll/internal/rollout/evidence"
	"github.com/amiroll/amiroll/internal/rollout/mover"
	"github.com/amiroll/amiroll/internal/rollout/status"
	"github.com/amiroll/amiroll/internal/trust"
)

// lateLimit is how long after its window a rollout that has replaced nothing may still begin to.
const lateLimit = time.Hour

const (
	codeTooLate      = "too-late"
	codeWindowClosed = "window-closed"
)

// updating moves the launch templates to the target, and watches a stack that rolls itself.
func updating(d *rollout.Draft) {
	ro := d.Record.Rollout
	if !carryOn(d) {
		return
	}
	arrived, failure := mover.Move(d, ro.To)
	switch {
	case failure != nil:
		fail(d, *failure)
	case arrived:
		d.Show(rollout.Refreshing, rollout.Problemf("verifying", rollout.NoRemedyNeeded, "checking which image the instances run"))
	}
}

// refreshing replaces instances until EC2 shows the target on all of them.
func refreshing(d *rollout.Draft) {
	ro := d.Record.Rollout
	if !carryOn(d) {
		return
	}
	steady := stillLaunching(d)
	if ro.Stop != nil {
		return
	}
	done, failure := replace(d, steady && mayStillReplace(d))
	switch {
	case failure != nil:
		fail(d, *failure)
	case done && steady && ro.Stop == nil && evidence.AllJudged(d):
		beginBake(d)
	}
}

// baking watches the alarms for a while before the image counts as good.
func baking(d *rollout.Draft) {
	ro := d.Record.Rollout
	evidence.JudgeBoots(d)
	if failure := cmp.Or(evidence.BadBoots(d), evidence.Alarmed(d), evidence.Retracted(d)); failure != nil {
		d.NeedsLook = d.Detail == nil
		fail(d, *failure)
		return
	}
	if !stillLaunching(d) {
		d.NeedsLook = ro.Stop != nil && d.Detail == nil
		return
	}
	evidence.AskAboutUnjudged(d)
	d.Wait(rollout.Problemf("baking", rollout.NoRemedyNeeded, "all instances run %s; baking until %s", ro.To, rollout.Stamp(ro.BakeEnds)))
	if d.AlarmFault != nil {
		d.Wait(d.AlarmFault.Problem())
	} else if !d.Now.Before(ro.BakeEnds) && d.Detail != nil && evidence.AllJudged(d) {
		finish(d)
	}
}

func fail(d *rollout.Draft, f rollout.Failure) {
	changed := d.Record.Rollout.Changed().List()
	blamed := d.Record.Rollout.Culprits(f.Blamed)
	switch {
	case len(blamed) > 0:
		d.Bar(blamed, trust.Bar{Reason: f.Problem.Reason, Witness: !d.Record.LastFailed})
		d.Record.LastFailed = true
		d.Undo(rollout.Ending{Problem: f.Problem})
	case f.Undo && len(changed) > 0 && d.Record.Rollout.MayHaveChanged():
		d.Undo(f.Ending)
	case len(f.Blamed) > 0:
		// The image was already running here, so something else has broken, and there is nothing to go back to.
		d.Stop(rollout.Ending{Problem: f.Problem, Retry: rollout.RetryMended})
	default:
		d.Stop(f.Ending)
	}
}

// carryOn checks what can end a rollout in either of its moving phases.
func carryOn(d *rollout.Draft) bool {
	noteBegun(d)
	evidence.JudgeBoots(d)
	noteProgress(d)
	if d.SourceMissing() && d.Since(d.Record.Rollout.Stirred) < rollout.Settle {
		// EC2 may not yet list the version that the update has just made.
		d.Soon = true
		return false
	}
	if failure := cmp.Or(evidence.BadBoots(d), evidence.Alarmed(d), evidence.Retracted(d), calledOff(d), windowClosed(d), evidence.OutrunsVerdicts(d)); failure != nil {
		fail(d, *failure)
		return false
	}
	if !d.Record.Rollout.Begun && d.PolicyProblem != nil {
		d.Wait(*d.PolicyProblem)
		return false
	}
	evidence.AskAboutUnjudged(d)
	return true
}

func noteBegun(d *rollout.Draft) {
	ro := d.Record.Rollout
	pinMoved := slices.ContainsFunc(d.Tracks, func(t *rollout.LiveTrack) bool {
		_, written := ro.Pins[t.Feed().Pin]
		return written && t.Binding == fleet.LaunchTime && t.Launches(ro.To[t.Handle])
	})
	ro.Begun = ro.Begun || pinMoved || mover.OurUpdate(d) != nil
	for _, member := range d.Workload.Members {
		ro.Begun = d.OurRefresh(member.Name) != nil || ro.Begun
	}
}

// calledOff asks again, up to the first change, all that allowed the rollout to start.
func calledOff(d *rollout.Draft) *rollout.Failure {
	ro := d.Record.Rollout
	if why := cmp.Or(retired(d), onlyObserves(d)); why != nil {
		return &rollout.Failure{Ending: rollout.Ending{Problem: why.Problem, InPlace: true}}
	}
	if ro.Begun {
		return nil
	}
	why := cmp.Or(d.Paused(), tooLate(d))
	if why == nil && (d.Workload.Stack == nil || !d.Workload.Stack.Busy()) {
		why = cmp.Or(rollout.FirstOf(d.Workload.Problems, func(p fleet.Problem) *rollout.Obstacle { return &rollout.Obstacle{Problem: p, Phase: rollout.Blocked} }),
			suspended(d), mover.Risk(d), mover.ForeignChangeSet(d), mover.StandingBy(d))
	}
	if why == nil {
		return nil
	}
	return &rollout.Failure{Ending: rollout.Ending{Problem: why.Problem}}
}

func onlyObserves(d *rollout.Draft) *rollout.Obstacle {
	if d.Policy.Observe {
		return rollout.Waits(rollout.CodeObserving, "Set the policy's mode to roll.", "the policy now only observes")
	}
	return nil
}

func tooLate(d *rollout.Draft) *rollout.Obstacle {
	ro := d.Record.Rollout
	if ro.Origin != nil {
		if d.Since(ro.Started) > request.StartWithin {
			return rollout.Waits(codeTooLate, "Send the request again.", "the request could not get under way in time")
		}
		return nil
	}
	if closes, open := rollout.Closing(d.Policy.Calendar, d.Now); !open || closes.Sub(d.Now) <= margin {
		return rollout.Waits(codeTooLate, "None needed: it goes in the next window.", "the window closed before anything was changed")
	}
	return nil
}

// mayStillReplace keeps a long outage of amiroll from moving a window's work into the working day.
func mayStillReplace(d *rollout.Draft) bool {
	ro := d.Record.Rollout
	_, open := rollout.Closing(d.Policy.Calendar, d.Now)
	underWay := slices.ContainsFunc(d.Tracks, func(t *rollout.LiveTrack) bool {
		image, changes := ro.Changed()[t.Handle]
		return changes && t.Serves(image) && d.RollsItself()
	})
	for _, intent := range ro.Refreshes {
		underWay = underWay || intent.ID != ""
	}
	return open || underWay || d.Since(cmp.Or(ro.Closes, ro.Started.Add(request.StartWithin))) < lateLimit
}

func windowClosed(d *rollout.Draft) *rollout.Failure {
	ro := d.Record.Rollout
	if !d.Policy.StopAtClose || ro.Origin != nil || d.Record.Phase != rollout.Refreshing || !d.Resumable() || ro.Progress.Done == ro.Progress.Total {
		return nil
	}
	if _, open := rollout.Closing(d.Policy.Calendar, d.Now); open {
		return nil
	}
	return &rollout.Failure{Ending: rollout.Ending{Problem: rollout.Problemf(codeWindowClosed, "None needed: it goes on in the next window.",
		"the window closed with %d of %s replaced", ro.Progress.Done, rollout.Count(ro.Progress.Total, "instance"))}}
}

// stillLaunching checks that the launch templates keep the target, and stops the rollout if somebody has moved them.
func stillLaunching(d *rollout.Draft) bool {
	ro := d.Record.Rollout
	if d.Blind != nil {
		d.Wait(d.Blind.Problem())
		return false
	}
	for _, t := range d.Tracks {
		if image, aimed := ro.To[t.Handle]; aimed && !t.Launches(image) {
			reverted := t.Feed().Image == ro.Launched[t.Handle]
			if !reverted || d.Since(ro.Stirred) >= rollout.Settle {
				d.Stop(d.Overtaken(t, reverted))
			}
			return false
		}
	}
	if stack := d.Workload.Stack; stack != nil && stack.Busy() {
		d.Wait(rollout.StackBusy(*stack).Problem)
		d.Soon = d.Since(ro.Stirred) < rollout.Settle
		return false
	}
	return true
}

func beginBake(d *rollout.Draft) {
	ro := d.Record.Rollout
	for _, member := range d.Workload.Members {
		gate := d.Record.Groups[member.Name]
		status.NoteBoots(d, d.Detail.Verdicts[member.Name], gate.Settings(d.Policy).Watched())
		gate.SlowBoots = false
		d.Record.Groups[member.Name] = gate
	}
	ro.BakeEnds = d.Now.Add(d.Policy.Bake)
	d.Record.Estimate = 0
	noteBehind(d)
	d.Show(rollout.Baking, fleet.Problem{})
}

func finish(d *rollout.Draft) {
	ro := d.Record.Rollout
	for _, t := range d.Tracks {
		image, aimed := ro.To[t.Handle]
		if !aimed {
			continue
		}
		d.MakeGood(t, image)
		delete(d.Record.Bars, image)
		if ro.Waived {
			t.Doubted = image
		} else if t.Serves(image) && len(d.Firing()) == 0 {
			prove(d, image)
		}
	}
	d.Record.LastFailed, d.Record.Setback, d.Record.Told = false, nil, ""
	outcome := rollout.Problemf("finished", "", "now runs %s", ro.To)
	if left := ro.Progress.Total - ro.Progress.Done; left > 0 {
		outcome.Reason += ", but for " + rollout.Count(left, "instance") + " that the policy leaves alone"
	}
	end(d, rollout.EventFinished, rollout.Done, outcome)
}

// end closes the rollout; the resting phase that follows says what the workload now is.
func end(d *rollout.Draft, event string, state rollout.ReceiptState, outcome fleet.Problem) {
	d.Announce(event, outcome)
	demand.CloseOwnOrder(d, state, outcome.Reason)
	d.Record.Rollout, d.Record.Refused = nil, nil
	for name, gate := range d.Record.Groups {
		gate.RestingSince = d.Now
		d.Record.Groups[name] = gate
	}
	d.Show(rollout.Waiting, outcome)
}
