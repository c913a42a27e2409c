package engine

import (
	"cmp"
	"slices"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/evidence"
	"github.com/amiroll/amiroll/internal/rollout/mover"
	"github.com/amiroll/amiroll/internal/rollout/target"
)

// haltToStop cancels what the rollout has under way, and reports whether all has ended.
func haltToStop(d *rollout.Draft) bool {
	ro := d.Record.Rollout
	wasBegun := ro.Begun
	if noteBegun(d); ro.Begun && !wasBegun && ro.Stop.Cause == rollout.TooLate {
		// The call was made in time after all; only its effect was slow to show.
		ro.Stop = nil
		return false
	}
	noteProgress(d)
	if bad := evidence.BadBoots(d); bad != nil && (len(ro.Culprits(bad.Suspects)) > 0 || (!ro.Stop.InPlace && mustUndo(d, bad.Cause))) {
		return !failedOn(d, bad)
	}
	if failedOn(d, cmp.Or(evidence.NotServingAfterAll(d), evidence.AlarmMisread(d))) {
		return false
	}
	activity := effects(d).Halt()
	if activity == rollout.WindingDown && turnsOver(d) {
		d.Undo(*ro.Stop)
	}
	return activity == rollout.Ended
}

// turnsOver finds a cancelled refresh that cannot end, as it waits for launches and Auto Scaling keeps replacing the target's unhealthy ones.
func turnsOver(d *rollout.Draft) bool {
	ro := d.Record.Rollout
	return d.Since(ro.LastChange) > rollout.LostAfter && !ro.Stop.InPlace && len(ro.Changed()) > 0 && evidence.NeverServed(d)
}

// stopping ends a rollout where it stands, leaving nothing half done.
func stopping(d *rollout.Draft) {
	ro, ending := d.Record.Rollout, *d.Record.Rollout.Stop
	unjudged := evidence.UnjudgedWhereWatched(d)
	if unjudged && verdictsDue(d) {
		evidence.AskAboutUnjudged(d)
		return
	}
	// A launch template left on an image that nobody has seen boot would spoil the next scale-out.
	unproved := slices.DeleteFunc(slices.Clone(d.ImageRefs), func(ref *rollout.LiveImageRef) bool {
		image, changes := ro.Changed()[ref.Name]
		return !changes || image == ro.Launched[ref.Name] || !ref.Launches(image) || (!unjudged && ref.Serves(image) && !evidence.NeverServed(d))
	})
	if ending.Cause == rollout.WindowClosed && (len(unproved) > 0 || !servesTarget(d)) && failedOn(d, anyFailedLaunch(d)) {
		return
	}
	// An update by somebody else that took the image from its alias is not amiroll's to undo.
	ours := slices.ContainsFunc(unproved, func(ref *rollout.LiveImageRef) bool {
		return ro.Begun || len(ro.Refreshes) > 0 || mover.MayHaveMoved(d, ref)
	})
	if ours && !ending.InPlace && mayHaveChanged(d) {
		d.Undo(ending)
		return
	}
	if d.JustChanged() || !effects(d).Revert() || (holdsTarget(d) && verdictsDue(d)) {
		return
	}
	for _, ref := range d.ImageRefs {
		if image := ro.To[ref.Name]; ref.Launches(image) {
			ref.Launching = image
			if !ref.Serves(image) || evidence.NeverServed(d) {
				putOnTrial(d, ref, image, ro.From[ref.Name], ro.Started)
			}
			if len(ro.BadBoots) > 0 || ro.Waived || unjudged {
				ref.Doubted = image
			}
		} else if left := ref.AnyUse().Image; left == ref.Abandoned && d.Barred(left) {
			// The rollout took the place of a rollback, which must not wait for the next window.
			putOnTrial(d, ref, left, ro.From[ref.Name], ro.Started)
		} else if ending.Cause == rollout.MovedOutside && bakedWell(d, ref, image) {
			// A deploy may have replaced its instances already. If that one's image fails, this is the one to go back to.
			d.MakeGood(ref, image)
		}
	}
	d.BackOff(ending)
	end(d, rollout.EventStopped, rollout.Stopped, ending.Problem)
}

// bakedWell reports whether the image has run in its bake for as long as would pass a trial, with nothing against it.
func bakedWell(d *rollout.Draft, ref *rollout.LiveImageRef, image string) bool {
	ro := d.Record.Rollout
	ran := slices.ContainsFunc(d.Workload.Members, func(member fleet.Member) bool {
		return slices.Contains(ro.Entered, member.Name) && slices.Contains(d.TargetsOf(member), image)
	})
	long := !ro.BakeEnds.IsZero() && d.Since(ro.BakeEnds)+d.Policy.Bake >= d.TrialLength()
	return ran && long && !ro.Waived && target.Quarantined(d, image) == nil && !d.Histories[ref.Alias].Withdrawn(image)
}

// anyFailedLaunch is for a window too short for max_failures of them, which would otherwise see the image tried again for ever.
func anyFailedLaunch(d *rollout.Draft) *rollout.Failure {
	ro := d.Record.Rollout
	if len(ro.Culprits(ro.BlamedByBoots())) > 0 {
		return ro.BootFailure(rollout.InstancesFailed, evidence.DescribeBoots("bad-boots", ro.BadBoots))
	}
	if died := evidence.DiedAtLaunch(d, 1); died != nil && len(ro.Culprits(died.Suspects)) > 0 {
		return died
	}
	return nil
}

// verdictsDue reports whether a working gate may yet judge what the rollout has launched.
func verdictsDue(d *rollout.Draft) bool {
	return d.Since(d.Record.Rollout.LastChange) < d.Policy.Gate.LongestWait()+fleet.HookTimeout
}

// holdsTarget reports whether an instance of the target is still starting, for which the hook must stay strict.
func holdsTarget(d *rollout.Draft) bool {
	return slices.ContainsFunc(d.ImageRefs, func(ref *rollout.LiveImageRef) bool {
		image, changes := d.Record.Rollout.Changed()[ref.Name]
		return changes && slices.ContainsFunc(ref.Instances, func(i rollout.Instance) bool { return i.Starting() && (i.Image == image || i.Image == "") })
	})
}
