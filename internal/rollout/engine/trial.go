package engine

import (
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/evidence"
	"github.com/amiroll/amiroll/internal/trust"
)

// readFromAlias tells a deploy that has read the alias again from a person's choice of another image.
func readFromAlias(d *rollout.Draft, ref *rollout.LiveImageRef, image string) bool {
	named := slices.ContainsFunc(d.Histories[ref.Alias].Sightings, func(s trust.Sighting) bool { return s.Image == image })
	use := ref.AnyUse()
	return image == ref.Present || (named && use.Binding == fleet.SSMParameter && use.Key == ref.Alias)
}

// putOnTrial notes that a launch template has taken an image without booting it. Launches count from since.
func putOnTrial(d *rollout.Draft, ref *rollout.LiveImageRef, image, back string, since time.Time) {
	if earlier := d.Record.OnTrial; earlier != nil && earlier.To[ref.Name] == image {
		return
	} else if earlier != nil && earlier.To[ref.Name] == back && len(earlier.Passed) == 0 && !d.Gone(earlier.From[ref.Name]) {
		// That one never booted either.
		back = earlier.From[ref.Name]
	}
	endTrial(d, ref.Name)
	if _, proved := d.Record.Proofs[image]; (proved && !d.Barred(image)) || back == "" || back == image || ref.AnyUse().FollowsOnly() {
		return
	}
	// What an earlier rollout of it met has been weighed.
	since = fleet.Later(since, fleet.Later(d.Record.Bars[image].At, d.Record.Outage.Until))
	trial := &rollout.Rollout{Started: since, Begun: true, From: rollout.Images{ref.Name: back}, To: rollout.Images{ref.Name: image}}
	if others := d.Record.OnTrial; others != nil {
		maps.Copy(trial.From, others.From)
		maps.Copy(trial.To, others.To)
	}
	d.Record.OnTrial = trial
}

func endTrial(d *rollout.Draft, refName string) {
	trial := d.Record.OnTrial
	if trial == nil || trial.To[refName] == "" {
		return
	}
	trial.From, trial.To = maps.Clone(trial.From), maps.Clone(trial.To)
	delete(trial.From, refName)
	if delete(trial.To, refName); len(trial.To) == 0 {
		d.Record.OnTrial = nil
	}
}

// tryIfUnseen is for the end of a rollout. It puts the image on trial unless a group has shown that it works.
// Going back would take it from that one, so the others are only watched.
func tryIfUnseen(d *rollout.Draft, ref *rollout.LiveImageRef, image, back string) {
	seen := ref.Serves(image) || slices.ContainsFunc(d.Workload.Members, func(member fleet.Member) bool {
		return slices.Contains(d.TargetsOf(member), image) && evidence.HasWorked(d, member, image)
	})
	if !seen {
		putOnTrial(d, ref, image, back, d.Now)
	} else if ref.Launches(image) {
		endTrial(d, ref.Name)
	}
}

// untried lists the groups that launch an image on trial, and have yet to see it work.
func untried(d *rollout.Draft) []fleet.Member {
	return slices.DeleteFunc(slices.Clone(d.Workload.Members), func(member fleet.Member) bool {
		return slices.Contains(d.Record.OnTrial.Passed, member.Name) || len(evidence.OnTrialIn(d, member)) == 0
	})
}

// notePassed ends the trial of an image that is no longer launched, and all of it once each group has seen its images work.
func notePassed(d *rollout.Draft) {
	for refName, image := range d.Record.OnTrial.To {
		if ref := d.ImageRef(refName); ref == nil || !ref.Launches(image) || d.Policy.Observe {
			endTrial(d, refName)
		}
	}
	trial := d.Record.OnTrial
	if trial == nil {
		return
	}
	for _, member := range untried(d) {
		if !slices.ContainsFunc(evidence.OnTrialIn(d, member), func(image string) bool { return !evidence.PassedTrial(d, member, image) }) {
			trial.Passed = append(slices.Clone(trial.Passed), member.Name)
			trial.BadBoots = slices.DeleteFunc(trial.BadBoots, func(boot rollout.BadBoot) bool { return boot.Group == member.Name })
		}
	}
	if len(untried(d)) == 0 {
		d.Record.OnTrial = nil
	}
}

// trialHistoryEvery is for launches that die in a scale-out which is over before the next survey, and so leave no other trace.
const trialHistoryEvery = time.Hour

// trialHasNews reports whether an image on trial may have been launched, which a survey cannot judge.
func trialHasNews(d *rollout.Draft) bool {
	if d.Record.OnTrial == nil || d.Record.Rollout != nil || d.Policy.Observe {
		return false
	}
	unread := d.Since(d.Record.OnTrial.HistoryRead) >= trialHistoryEvery && d.Record.Phase != rollout.Blocked && !d.Overrides.Retired
	return unread || slices.ContainsFunc(untried(d), func(member fleet.Member) bool {
		news := d.News[member.Name]
		return member.Short() || (news != "" && news != d.Record.Groups[member.Name].NewsRead) ||
			slices.ContainsFunc(member.Instances, func(i fleet.Instance) bool { return !i.Warm() && d.Record.IsOnTrialIn(member.Name, i.Image) })
	})
}

// failedOnTrial weighs the evidence as for a rollout, and has the move undone as one if it fails. That heeds no window.
func failedOnTrial(d *rollout.Draft) bool {
	if d.Record.OnTrial == nil || d.Unfit != nil {
		return false
	}
	notePassed(d)
	trial := d.Record.OnTrial
	if trial == nil || d.Overrides.Retired {
		return false
	}
	d.Record.Rollout = trial
	tried := *d
	tried.Workload.Members = untried(d)
	failure := evidence.AgainstTrial(&tried)
	if failure != nil && (len(trial.Culprits(failure.Suspects)) > 0 || failure.Cause.Consequence().Undo == rollout.UndoAlways) {
		undoTrial(d, failure)
		return true
	}
	if d.Detailed {
		if d.Since(trial.HistoryRead) >= trialHistoryEvery && historyRead(d) {
			trial.HistoryRead = d.Now
		}
		noteProgress(d)
		trial.Progress, trial.LastLaunch = rollout.Progress{}, fleet.Later(trial.LastLaunch, lastLaunch(&tried))
		evidence.AskAboutUnjudged(d)
	}
	d.Record.Rollout = nil
	return false
}

// historyRead is also true where reading it again would not help.
func historyRead(d *rollout.Draft) bool {
	if fault := d.Detail.ActivityFault; fault != nil {
		return fault.Kind != fleet.Transient
	}
	return d.Detail.Activities != nil
}

func undoTrial(d *rollout.Draft, failure *rollout.Failure) {
	trial := d.Record.OnTrial
	d.Record.OnTrial = nil
	ro := d.NewRollout()
	for _, ref := range d.ImageRefs {
		if !ref.Launches(ref.Good) {
			// Another alias that is half moved has not failed.
			delete(ro.From, ref.Name)
		}
	}
	maps.Copy(ro.From, trial.From)
	ro.To, ro.Started, ro.Begun, ro.Booted, ro.BadBoots, ro.Targets = trial.To, trial.Started, true, trial.Booted, trial.BadBoots, trial.Targets
	failedOn(d, failure)
	d.Announce(rollout.EventStarted, rollout.Problemf("started", "", "rolling back to %s, as %s was on trial here and %s", trial.From, trial.To, failure.Problem.Reason))
}
