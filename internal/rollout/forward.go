package rollout

import (
	"cmp"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/request"
	"github.com/amiroll/amiroll/internal/trust"
)

// lateLimit is how long after its window a rollout that has replaced nothing may still begin to.
const lateLimit = time.Hour

const (
	codeTooLate      = "too-late"
	codeWindowClosed = "window-closed"
)

// updating moves the launch templates to the target, and watches a stack that rolls itself.
func (d *decider) updating() {
	ro := d.r.Rollout
	if !d.carryOn() {
		return
	}
	arrived, failure := d.move(ro.To)
	switch {
	case failure != nil:
		d.fail(*failure)
	case arrived:
		d.show(Refreshing, problem("verifying", noRemedyNeeded, "checking which image the instances run"))
	}
}

// refreshing replaces instances until EC2 shows the target on all of them.
func (d *decider) refreshing() {
	ro := d.r.Rollout
	if !d.carryOn() {
		return
	}
	steady := d.stillLaunching()
	if ro.Stop != nil {
		return
	}
	done, failure := d.replace(steady && d.mayStillReplace())
	switch {
	case failure != nil:
		d.fail(*failure)
	case done && steady && ro.Stop == nil && d.allJudged():
		d.beginBake()
	}
}

// baking watches the alarms for a while before the image counts as good.
func (d *decider) baking() {
	ro := d.r.Rollout
	d.judgeBoots()
	if failure := cmp.Or(d.badBoots(), d.alarmed(), d.retracted()); failure != nil {
		d.needsLook = d.Detail == nil
		d.fail(*failure)
		return
	}
	if !d.stillLaunching() {
		d.needsLook = ro.Stop != nil && d.Detail == nil
		return
	}
	d.askAboutUnjudged()
	d.wait(problem("baking", noRemedyNeeded, "all instances run %s; baking until %s", ro.To, stamp(ro.BakeEnds)))
	if d.AlarmFault != nil {
		d.wait(d.AlarmFault.Problem())
	} else if !d.Now.Before(ro.BakeEnds) && d.Detail != nil && d.allJudged() {
		d.finish()
	}
}

// failure is why a rollout cannot go on. Blamed lists the images at fault, if any is.
type failure struct {
	Ending
	blamed []string
	// undo asks for a rollback although no image is to blame.
	undo bool
}

func (d *decider) fail(f failure) {
	changed := d.r.Rollout.changed().List()
	blamed := d.r.Rollout.culprits(f.blamed)
	switch {
	case len(blamed) > 0:
		d.bar(blamed, trust.Bar{Reason: f.Problem.Reason, Witness: !d.r.LastFailed})
		d.r.LastFailed = true
		d.undo(Ending{Problem: f.Problem})
	case f.undo && len(changed) > 0 && d.r.Rollout.mayHaveChanged():
		d.undo(f.Ending)
	case len(f.blamed) > 0:
		// The image was already running here, so something else has broken, and there is nothing to go back to.
		d.stop(Ending{Problem: f.Problem, Retry: RetryMended})
	default:
		d.stop(f.Ending)
	}
}

// carryOn checks what can end a rollout in either of its moving phases.
func (d *decider) carryOn() bool {
	d.noteBegun()
	d.judgeBoots()
	d.noteProgress()
	if d.sourceMissing() && d.since(d.r.Rollout.Stirred) < settle {
		// EC2 may not yet list the version that the update has just made.
		d.soon = true
		return false
	}
	if failure := cmp.Or(d.badBoots(), d.alarmed(), d.retracted(), d.calledOff(), d.windowClosed(), d.outrunsVerdicts()); failure != nil {
		d.fail(*failure)
		return false
	}
	if !d.r.Rollout.Begun && d.PolicyProblem != nil {
		d.wait(*d.PolicyProblem)
		return false
	}
	d.askAboutUnjudged()
	return true
}

func (d *decider) noteBegun() {
	ro := d.r.Rollout
	pinMoved := slices.ContainsFunc(d.tracks, func(t *track) bool {
		_, written := ro.Pins[t.feed().Pin]
		return written && t.Binding == fleet.LaunchTime && t.launches(ro.To[t.Handle])
	})
	ro.Begun = ro.Begun || pinMoved || d.ourUpdate() != nil
	for _, member := range d.Workload.Members {
		ro.Begun = d.ourRefresh(member.Name) != nil || ro.Begun
	}
}

// calledOff asks again, up to the first change, all that allowed the rollout to start.
func (d *decider) calledOff() *failure {
	ro := d.r.Rollout
	if why := cmp.Or(d.retired(), d.onlyObserves()); why != nil {
		return &failure{Ending: Ending{Problem: why.Problem, InPlace: true}}
	}
	if ro.Begun {
		return nil
	}
	why := cmp.Or(d.paused(), d.tooLate())
	if why == nil && (d.Workload.Stack == nil || !d.Workload.Stack.Busy()) {
		why = cmp.Or(firstOf(d.Workload.Problems, func(p fleet.Problem) *obstacle { return &obstacle{p, Blocked} }),
			d.suspended(), d.risk(), d.foreignChangeSet(), d.standingBy())
	}
	if why == nil {
		return nil
	}
	return &failure{Ending: Ending{Problem: why.Problem}}
}

func (d *decider) onlyObserves() *obstacle {
	if d.Policy.Observe {
		return waits(codeObserving, "Set the policy's mode to roll.", "the policy now only observes")
	}
	return nil
}

func (d *decider) tooLate() *obstacle {
	ro := d.r.Rollout
	if ro.Origin != nil {
		if d.since(ro.Started) > request.StartWithin {
			return waits(codeTooLate, "Send the request again.", "the request could not get under way in time")
		}
		return nil
	}
	if closes, open := closing(d.Policy.Calendar, d.Now); !open || closes.Sub(d.Now) <= margin {
		return waits(codeTooLate, "None needed: it goes in the next window.", "the window closed before anything was changed")
	}
	return nil
}

// mayStillReplace keeps a long outage of amiroll from moving a window's work into the working day.
func (d *decider) mayStillReplace() bool {
	ro := d.r.Rollout
	_, open := closing(d.Policy.Calendar, d.Now)
	underWay := slices.ContainsFunc(d.tracks, func(t *track) bool {
		image, changes := ro.changed()[t.Handle]
		return changes && t.serves(image) && d.rollsItself()
	})
	for _, intent := range ro.Refreshes {
		underWay = underWay || intent.ID != ""
	}
	return open || underWay || d.since(cmp.Or(ro.Closes, ro.Started.Add(request.StartWithin))) < lateLimit
}

func (d *decider) windowClosed() *failure {
	ro := d.r.Rollout
	if !d.Policy.StopAtClose || ro.Origin != nil || d.r.Phase != Refreshing || !d.resumable() || ro.Progress.Done == ro.Progress.Total {
		return nil
	}
	if _, open := closing(d.Policy.Calendar, d.Now); open {
		return nil
	}
	return &failure{Ending: Ending{Problem: problem(codeWindowClosed, "None needed: it goes on in the next window.",
		"the window closed with %d of %s replaced", ro.Progress.Done, count(ro.Progress.Total, "instance"))}}
}

// resumable reports whether a stopped rollout could go on later without replacing finished instances.
func (d *decider) resumable() bool {
	return !slices.ContainsFunc(d.Workload.Members, func(m fleet.Member) bool { return m.RolledBy != fleet.ByAmiroll || !skipsMatching(m) })
}

// retracted finds a target that has been quarantined or withdrawn since the start.
func (d *decider) retracted() *failure {
	for _, t := range d.tracks {
		image, changes := d.r.Rollout.changed()[t.Handle]
		if !changes {
			continue
		}
		if why := d.quarantined(image); why != nil {
			return &failure{Ending: Ending{Problem: why.Problem}, undo: true}
		}
		if why := d.withdrawn(t, image); why != nil {
			return &failure{Ending: Ending{Problem: why.Problem}, undo: true}
		}
	}
	return nil
}

func (d *decider) alarmed() *failure {
	ro := d.r.Rollout
	if d.Alarms == nil && (d.AlarmFault == nil || d.AlarmFault.Kind == fleet.Transient) {
		return nil
	}
	if why := d.missingAlarm(); why != nil {
		return &failure{Ending: Ending{Problem: why.Problem}}
	}
	for _, name := range d.Policy.AlarmNames(d.r.Name) {
		alarm := d.Alarms[name]
		if alarm.Firing && !alarm.Changed.IsZero() && alarm.Changed.Before(ro.Started.Add(-settle)) && !slices.Contains(ro.Firing, name) {
			// It has been added to the policy since the start, and says nothing of this image.
			ro.Firing = append(slices.Clone(ro.Firing), name)
		}
		if slices.Contains(ro.Firing, name) || (!alarm.Firing && !alarm.LastFired.After(ro.Started)) {
			continue
		}
		found := &failure{Ending: Ending{Retry: RetrySpaced, Problem: problem("alarm", "Find out why it fired.", "the alarm %s fired", name)}}
		for _, t := range d.tracks {
			// An image that has yet to serve cannot have caused it.
			if t.serves(ro.To[t.Handle]) {
				found.blamed = append(found.blamed, ro.To[t.Handle])
			}
		}
		return found
	}
	return nil
}

// stillLaunching checks that the launch templates keep the target, and stops the rollout if somebody has moved them.
func (d *decider) stillLaunching() bool {
	ro := d.r.Rollout
	if d.blind != nil {
		d.wait(d.blind.Problem())
		return false
	}
	for _, t := range d.tracks {
		if image, aimed := ro.To[t.Handle]; aimed && !t.launches(image) {
			reverted := t.feed().Image == ro.Launched[t.Handle]
			if !reverted || d.since(ro.Stirred) >= settle {
				d.stop(d.overtaken(t, reverted))
			}
			return false
		}
	}
	if stack := d.Workload.Stack; stack != nil && stack.Busy() {
		d.wait(stackBusy(*stack).Problem)
		d.soon = d.since(ro.Stirred) < settle
		return false
	}
	return true
}

func (d *decider) overtaken(t *track, reverted bool) Ending {
	ending := Ending{InPlace: true, Problem: problem("outside-change", "None needed if that was meant.",
		"new instances now boot %s, by a change that amiroll did not make", t.feed().Image)}
	if reverted {
		// Whoever put it back would only do so again.
		ending.Retry = RetryNextWindow
	}
	return ending
}

func (d *decider) beginBake() {
	ro := d.r.Rollout
	for _, member := range d.Workload.Members {
		gate := d.r.Groups[member.Name]
		d.noteBoots(d.Detail.Verdicts[member.Name], gate.Settings(d.Policy).Watched())
		gate.SlowBoots = false
		d.r.Groups[member.Name] = gate
	}
	ro.BakeEnds = d.Now.Add(d.Policy.Bake)
	d.r.Estimate = 0
	d.noteBehind()
	d.show(Baking, fleet.Problem{})
}

func (d *decider) finish() {
	ro := d.r.Rollout
	for _, t := range d.tracks {
		image, aimed := ro.To[t.Handle]
		if !aimed {
			continue
		}
		d.makeGood(t, image)
		delete(d.r.Bars, image)
		if ro.Waived {
			t.Doubted = image
		} else if t.serves(image) && len(d.firing()) == 0 {
			d.prove(image)
		}
	}
	d.r.LastFailed, d.r.Setback, d.r.Told = false, nil, ""
	outcome := problem("finished", "", "now runs %s", ro.To)
	if left := ro.Progress.Total - ro.Progress.Done; left > 0 {
		outcome.Reason += ", but for " + count(left, "instance") + " that the policy leaves alone"
	}
	d.end(EventFinished, Done, outcome)
}

// end closes the rollout; the resting phase that follows says what the workload now is.
func (d *decider) end(event string, state ReceiptState, outcome fleet.Problem) {
	d.announce(event, outcome)
	d.closeOwnOrder(state, outcome.Reason)
	d.r.Rollout, d.r.Refused = nil, nil
	for name, gate := range d.r.Groups {
		gate.RestingSince = d.Now
		d.r.Groups[name] = gate
	}
	d.show(Waiting, outcome)
}
