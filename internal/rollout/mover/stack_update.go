package mover

import (
	"cmp"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

// OurUpdate is the stack update that carries the token of the rollout's change set.
func OurUpdate(d *rollout.Draft) *fleet.Update {
	if move := d.Record.Rollout.Move; move != nil {
		for i, update := range d.Detail.Updates {
			if update.Token == move.ChangeSet {
				return &d.Detail.Updates[i]
			}
		}
	}
	return nil
}

func running(update fleet.Update) bool { return strings.HasSuffix(update.Status, "_IN_PROGRESS") }

func isLatest(d *rollout.Draft, update fleet.Update) bool {
	return d.Detail.Updates[len(d.Detail.Updates)-1].Token == update.Token
}

func followUpdate(d *rollout.Draft, refs ImageRefs, update fleet.Update, to rollout.Images) (over bool, _ *rollout.Failure) {
	ro := d.Record.Rollout
	if running(update) {
		d.Wait(d.Explained(rollout.Problemf("stack-updating", rollout.NoRemedyNeeded, "the stack is being updated (%s)", update.Status)))
		return false, nil
	}
	if ro.Move.Ended.IsZero() {
		ro.Move.Ended, ro.LastChange = d.Now, d.Now
	}
	if !restoreKeptSizes(d, update) {
		return false, nil
	}
	if update.Status != "UPDATE_COMPLETE" {
		ro.Move = nil
		return true, updateFailed(d, update)
	}
	if ro.Move.Resizes {
		return resizeOver(d), nil
	}
	for _, ref := range refs {
		if ref.Launches(ref.Aim(to)) {
			continue
		}
		if d.Since(ro.Move.Ended) < rollout.StaleReads {
			d.Soon = true
			return false, nil
		}
		if ro.Move = nil; !isLatest(d, update) {
			ref.Launching = ref.Aim(to)
			return true, rollout.Overtaken(ref, rollout.RevertedOutside)
		}
		return true, rollout.NeedsStackEdit.Failure(rollout.Problemf("image-did-not-move", "Check that the group's launch template version follows the template's latest.",
			"the stack's update finished, but new instances boot %s", ref.AnyUse().Image))
	}
	if len(refs) == len(d.ImageRefs) {
		// A late look must not hide the launches since then.
		ro.Arrived = cmp.Or(ro.Arrived, update.StatusAt)
	}
	ro.Move = nil
	return true, nil
}

// updateFailed suspects the image only of what an image can cause.
func updateFailed(d *rollout.Draft, update fleet.Update) *rollout.Failure {
	ro := d.Record.Rollout
	why := rollout.Problemf("update-failed", "See the stack's events.", "the stack's update ended in %s: %s", update.Status, update.Failure)
	switch cancelled := cancelledRefresh(d, update); {
	case len(ro.BlamedByBoots()) > 0 && (ro.Undo == nil || update.Fault != fleet.UpdateDenied):
		return ro.BootFailure(rollout.UpdateFailed, why)
	case update.Fault == fleet.UpdateDenied:
		why.Code = fleet.CodeDenied
		why.Remedy = fleet.DeniedRemedy(update.Failure, "Grant that action to the stack's service role, or to amiroll's role if the stack has none.")
		return rollout.UpdateDenied.Failure(why)
	case update.Fault == fleet.UpdateCancelled:
		return rollout.UpdateCancelled.Failure(d.CancelledByPerson("the stack's update"))
	case cancelled != "":
		return rollout.UpdateCancelled.Failure(d.CancelledByPerson("the stack's instance refresh of " + cancelled))
	case (update.Fault == fleet.UpdateUnsignalled || ro.Unhealthy) && len(ro.BadBoots) == 0 && ro.Booted:
		symptom := rollout.FailsToBoot
		if ro.Unhealthy {
			symptom = rollout.FailsToServe
		}
		named := slices.IndexFunc(d.Workload.Members, func(member fleet.Member) bool { return member.Path == update.Resource })
		if named >= 0 && update.Fault == fleet.UpdateUnsignalled {
			member := d.Workload.Members[named]
			return rollout.UpdateFailed.Failure(why, d.TargetsOf(member)...).WithControl(symptom, member, ro.Started)
		}
		// The update does not say which group it was, so a control counts in any.
		return rollout.UpdateFailed.Failure(why, ro.To.List()...).WithControl(symptom, fleet.Member{}, ro.Started)
	}
	return rollout.UpdateFailed.Failure(d.Explained(why))
}

// cancelledRefresh names a group whose refresh by the update was cancelled, which fails the update.
func cancelledRefresh(d *rollout.Draft, update fleet.Update) string {
	for _, member := range d.Workload.Members {
		if member.RolledBy == fleet.ByStackRefresh && slices.ContainsFunc(d.Detail.Refreshes[member.Name], func(r fleet.Refresh) bool {
			return r.Status == "Cancelled" && r.Ended.After(update.Started)
		}) {
			return member.Name
		}
	}
	return ""
}

// haltUpdate cancels the update if it replaces instances, and otherwise waits it out.
func haltUpdate(d *rollout.Draft) rollout.Activity {
	ro := d.Record.Rollout
	yieldBounds(d)
	switch update, set := OurUpdate(d), d.Detail.ChangeSet; {
	case update != nil && running(*update):
		if update.Status == "UPDATE_IN_PROGRESS" && isLatest(d, *update) && d.RollsItself() && !ro.Move.Resizes {
			rememberCapacity(d)
			d.Do(rollout.Action{Kind: rollout.CancelUpdate, On: ro.Move.ChangeSet})
		}
		return rollout.Active
	case update != nil && !restoreKeptSizes(d, *update):
		return rollout.Active
	case update != nil:
		ro.LastChange = d.Now
	case d.JustExecuted(), ro.Updating() && set != nil && executed(*set) && d.Since(ro.Move.Executed) < rollout.LostAfter:
		return rollout.Active
	}
	ro.Move = nil
	return rollout.Ended
}
