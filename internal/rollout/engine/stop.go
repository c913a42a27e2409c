package engine

import (
	"maps"
	"slices"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/evidence"
	"github.com/amiroll/amiroll/internal/rollout/mover"
	"github.com/amiroll/amiroll/internal/rollout/target"
)

// stopping ends a rollout where it stands, leaving nothing half done.
func stopping(d *rollout.Draft) {
	ro, ending := d.Record.Rollout, *d.Record.Rollout.Stop
	wasBegun := ro.Begun
	if noteBegun(d); ro.Begun && !wasBegun && ending.Problem.Code == codeTooLate {
		// The call was made in time after all; only its effect was slow to show.
		ro.Stop = nil
		return
	}
	evidence.JudgeBoots(d)
	noteProgress(d)
	if bad := evidence.BadBoots(d); bad != nil && len(ro.Culprits(bad.Blamed)) > 0 {
		fail(d, *bad)
		return
	}
	if _, quiet := quiesce(d); !quiet {
		return
	}
	unjudged := evidence.UnjudgedWhereWatched(d)
	if unjudged && d.Since(ro.Stirred) < d.Policy.Gate.LongestWait()+fleet.HookTimeout {
		evidence.AskAboutUnjudged(d)
		return
	}
	// A launch template left on an image that nobody has seen boot would spoil the next scale-out.
	unproven := slices.ContainsFunc(d.Tracks, func(t *rollout.LiveTrack) bool {
		image, changes := ro.Changed()[t.Handle]
		_, pinned := ro.Pins[t.Feed().Key]
		// An update by somebody else that took the image from its alias is not amiroll's to undo.
		return changes && (ro.Begun || pinned) && image != ro.Launched[t.Handle] && t.Launches(image) && (unjudged || !t.Serves(image))
	})
	served := slices.ContainsFunc(d.Tracks, func(t *rollout.LiveTrack) bool { return t.Serves(ro.Changed()[t.Handle]) })
	if blamed := ro.Culprits(d.BlamedByBoots()); !served && ending.Problem.Code == codeWindowClosed && len(blamed) > 0 {
		// A window too short for max_failures bad boots would otherwise see the image tried again for ever.
		fail(d, rollout.Failure{Ending: rollout.Ending{Problem: evidence.DescribeBoots("bad-boots", ro.BadBoots)}, Blamed: blamed, Undo: true})
		return
	}
	if unproven && !ending.InPlace {
		d.Undo(ending)
		return
	}
	if d.Since(ro.Stirred) < rollout.Settle || !mover.RestorePins(d) || holdsTarget(d) {
		return
	}
	if refused := d.Record.Refused; d.Policy.Observe && (refused == nil || refused.Kind != rollout.DeleteChangeSet) && slices.ContainsFunc(d.Detail.Pending, mover.Unexecuted) {
		// Once the rollout is over, a policy that only observes would delete nothing.
		return
	}
	for _, t := range d.Tracks {
		if image := ro.To[t.Handle]; t.Launches(image) {
			t.Launching = image
			if len(ro.BadBoots) > 0 || ro.Waived || unjudged {
				t.Doubted = image
			}
		}
	}
	d.NoteSetback(ending)
	end(d, rollout.EventStopped, rollout.Stopped, ending.Problem)
}

// holdsTarget keeps the hook strict while an instance of the target is still being judged.
func holdsTarget(d *rollout.Draft) bool {
	return slices.ContainsFunc(d.Tracks, func(t *rollout.LiveTrack) bool {
		image, changes := d.Record.Rollout.Changed()[t.Handle]
		return changes && d.Since(d.Record.Rollout.Stirred) < d.Policy.Gate.Timeout+fleet.HookTimeout &&
			slices.ContainsFunc(t.Instances, func(i rollout.Instance) bool { return i.Starting() && (i.Image == image || i.Image == "") })
	})
}

// quiesce cancels what the rollout has under way. It is stilled once nothing more will be replaced,
// and quiet once all has ended.
func quiesce(d *rollout.Draft) (stilled, quiet bool) {
	ro := d.Record.Rollout
	stilled = mover.QuiesceUpdate(d)
	quiet = stilled
	for _, group := range slices.Sorted(maps.Keys(ro.Refreshes)) {
		intent := ro.Refreshes[group]
		if intent.Back || intent.Over {
			continue
		}
		switch refresh := d.OurRefresh(group); {
		case refresh == nil && d.Since(intent.Last) < rollout.Settle:
			stilled, quiet = false, false
		case refresh == nil || !refresh.Active():
			closeRefresh(d, group)
		case refresh.Status == "Cancelling":
			quiet = false
		default:
			stilled, quiet = false, false
			terminateSurplus(d, group)
			d.Do(rollout.Action{Kind: rollout.CancelRefresh, On: group})
		}
	}
	return stilled, quiet
}

func dropCuredSetback(d *rollout.Draft) {
	setback := d.Record.Setback
	if setback == nil {
		return
	}
	newTarget := setback.Targets != "" && setback.Targets != d.Record.Targets()
	edited := !setback.StackUpdated.IsZero() && !setback.StackUpdated.Equal(d.StackUpdated())
	if newTarget || edited || (!target.Due(d) && !d.Now.Before(setback.NotBefore)) {
		d.Record.Setback = nil
	}
}
