package rollout

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
)

// attemptsPerWindow bounds retries after failures that are no fault of the image; retryDelay doubles between them.
const (
	attemptsPerWindow = 3
	retryDelay        = 15 * time.Minute
)

func (d *decider) stop(ending Ending) {
	ro := d.r.Rollout
	ro.Stop = &ending
	if d.r.Phase == Baking {
		d.r.Phase = Refreshing
	}
	d.wait(problem("stopping", ending.Problem.Remedy, "stopping: %s", ending.Problem.Reason))
}

// stopping ends a rollout where it stands, leaving nothing half done.
func (d *decider) stopping() {
	ro, ending := d.r.Rollout, *d.r.Rollout.Stop
	wasBegun := ro.Begun
	if d.noteBegun(); ro.Begun && !wasBegun && ending.Problem.Code == codeTooLate {
		// The call was made in time after all; only its effect was slow to show.
		ro.Stop = nil
		return
	}
	d.judgeBoots()
	d.noteProgress()
	if bad := d.badBoots(); bad != nil && len(ro.culprits(bad.blamed)) > 0 {
		d.fail(*bad)
		return
	}
	if _, quiet := d.quiesce(); !quiet {
		return
	}
	unjudged := d.unjudgedWhereWatched()
	if unjudged && d.since(ro.Stirred) < d.Policy.Gate.LongestWait()+fleet.HookTimeout {
		d.askAboutUnjudged()
		return
	}
	// A launch template left on an image that nobody has seen boot would spoil the next scale-out.
	unproven := slices.ContainsFunc(d.tracks, func(t *track) bool {
		image, changes := ro.changed()[t.Handle]
		_, pinned := ro.Pins[t.feed().Key]
		// An update by somebody else that took the image from its alias is not amiroll's to undo.
		return changes && (ro.Begun || pinned) && image != ro.Launched[t.Handle] && t.launches(image) && (unjudged || !t.serves(image))
	})
	served := slices.ContainsFunc(d.tracks, func(t *track) bool { return t.serves(ro.changed()[t.Handle]) })
	if blamed := ro.culprits(d.blamedByBoots()); !served && ending.Problem.Code == codeWindowClosed && len(blamed) > 0 {
		// A window too short for max_failures bad boots would otherwise see the image tried again for ever.
		d.fail(failure{Ending: Ending{Problem: describeBoots("bad-boots", ro.BadBoots)}, blamed: blamed, undo: true})
		return
	}
	if unproven && !ending.InPlace {
		d.undo(ending)
		return
	}
	if d.since(ro.Stirred) < settle || !d.restorePins() || d.holdsTarget() {
		return
	}
	if refused := d.r.Refused; d.Policy.Observe && (refused == nil || refused.Kind != DeleteChangeSet) && slices.ContainsFunc(d.Detail.Pending, unexecuted) {
		// Once the rollout is over, a policy that only observes would delete nothing.
		return
	}
	for _, t := range d.tracks {
		if image := ro.To[t.Handle]; t.launches(image) {
			t.Launching = image
			if len(ro.BadBoots) > 0 || ro.Waived || unjudged {
				t.Doubted = image
			}
		}
	}
	d.noteSetback(ending)
	d.end(EventStopped, Stopped, ending.Problem)
}

func unexecuted(set fleet.ChangeSet) bool {
	return ours(set) && !strings.HasPrefix(set.ExecutionStatus, "EXECUTE_")
}

// holdsTarget keeps the hook strict while an instance of the target is still being judged.
func (d *decider) holdsTarget() bool {
	return slices.ContainsFunc(d.tracks, func(t *track) bool {
		image, changes := d.r.Rollout.changed()[t.Handle]
		return changes && d.since(d.r.Rollout.Stirred) < d.Policy.Gate.Timeout+fleet.HookTimeout &&
			slices.ContainsFunc(t.instances, func(i placed) bool { return i.Starting() && (i.Image == image || i.Image == "") })
	})
}

// restorePins makes each pin that a stack reads agree with the stack, so that no later update takes the target by surprise.
func (d *decider) restorePins() (restored bool) {
	restored = true
	for _, t := range d.tracks {
		feed := t.feed()
		before, written := d.r.Rollout.Pins[feed.Pin]
		// A launch template that cannot be read shows no image.
		image := cmp.Or(feed.Image, before)
		neverMade := feed.Key != feed.Pin && d.Values[feed.Pin] == "" && d.blind == nil
		if !written || neverMade || t.Binding != fleet.SSMParameter || d.Values[feed.Pin] == image {
			continue
		}
		if restored = false; d.blind == nil {
			d.do(Action{Kind: WritePin, On: feed.Pin, Value: image})
		} else {
			d.wait(problem("stopping", noRemedyNeeded, "stopping: %s; the pin must still be checked, but %s",
				d.r.Rollout.Stop.Problem.Reason, d.blind.Problem().Reason))
		}
	}
	return restored
}

// quiesce cancels what the rollout has under way. It is stilled once nothing more will be replaced,
// and quiet once all has ended.
func (d *decider) quiesce() (stilled, quiet bool) {
	ro := d.r.Rollout
	stilled = d.quiesceUpdate()
	quiet = stilled
	for _, group := range slices.Sorted(maps.Keys(ro.Refreshes)) {
		intent := ro.Refreshes[group]
		if intent.Back || intent.Over {
			continue
		}
		switch refresh := d.ourRefresh(group); {
		case refresh == nil && d.since(intent.Last) < settle:
			stilled, quiet = false, false
		case refresh == nil || !refresh.Active():
			d.closeRefresh(group)
		case refresh.Status == "Cancelling":
			quiet = false
		default:
			stilled, quiet = false, false
			d.terminateSurplus(group)
			d.do(Action{Kind: CancelRefresh, On: group})
		}
	}
	return stilled, quiet
}

func (d *decider) quiesceUpdate() bool {
	ro := d.r.Rollout
	if ro.Move == nil || ro.Move.Back {
		return true
	}
	update, set := d.ourUpdate(), d.Detail.ChangeSet
	switch {
	case update != nil && running(*update):
		latest := d.Detail.Updates[len(d.Detail.Updates)-1].Token == update.Token
		if update.Status == "UPDATE_IN_PROGRESS" && latest && d.rollsItself() {
			d.rememberCapacity()
			d.do(Action{Kind: CancelUpdate, On: ro.Move.ChangeSet})
		}
		return false
	case update != nil:
		ro.Stirred = d.Now
	case ro.Move.Executed.IsZero():
	case d.since(ro.Move.Executed) < settle:
		return false
	case set != nil && strings.HasPrefix(set.ExecutionStatus, "EXECUTE_") && d.since(ro.Move.Executed) < lostAfter:
		return false
	}
	ro.Move = nil
	return true
}

func (d *decider) rollsItself() bool {
	return slices.ContainsFunc(d.Workload.Members, func(m fleet.Member) bool { return m.RolledBy != fleet.ByAmiroll })
}

// noteSetback decides when the next attempt may be.
func (d *decider) noteSetback(ending Ending) {
	if ending.Retry == RetryFreely {
		return
	}
	closes, _ := closing(d.Policy.Calendar, d.Now)
	setback := Setback{Problem: ending.Problem, Count: 1, Closes: closes, Targets: d.r.targets(), NotBefore: closes}
	if before := d.r.Setback; before != nil && before.Closes.Equal(closes) {
		setback.Count += before.Count
	}
	switch ending.Retry {
	case RetryNextWindow:
		setback.Targets = ""
	case RetryEdited:
		setback.Blocks, setback.StackUpdated = true, d.stackUpdated()
	default:
		setback.Blocks = ending.Retry == RetryMended || setback.Count >= attemptsPerWindow
		if setback.Count < attemptsPerWindow {
			setback.NotBefore = d.Now.Add(retryDelay << (setback.Count - 1))
		}
	}
	d.r.Setback = &setback
}

func (d *decider) dropCuredSetback() {
	setback := d.r.Setback
	if setback == nil {
		return
	}
	newTarget := setback.Targets != "" && setback.Targets != d.r.targets()
	edited := !setback.StackUpdated.IsZero() && !setback.StackUpdated.Equal(d.stackUpdated())
	if newTarget || edited || (!d.due() && !d.Now.Before(setback.NotBefore)) {
		d.r.Setback = nil
	}
}
