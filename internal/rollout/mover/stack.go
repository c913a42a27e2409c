package mover

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/binding"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

func ours(set fleet.ChangeSet) bool { return strings.HasPrefix(set.Name, fleet.ChangeSetPrefix) }

func wanted(d *rollout.Draft, to rollout.Images) map[string]fleet.StackParameter {
	want := map[string]fleet.StackParameter{}
	for _, t := range d.Tracks {
		switch image := Aim(to, t); t.Binding {
		case fleet.IDParameter:
			want[t.Handle] = fleet.StackParameter{Name: t.Handle, Value: image}
		case fleet.SSMParameter:
			want[t.Handle] = fleet.StackParameter{Name: t.Handle, Value: KeyFor(d, t, image), Resolved: image}
		}
	}
	return want
}

func updateStack(d *rollout.Draft, to rollout.Images) *rollout.Failure {
	ro, set := d.Record.Rollout, d.Detail.ChangeSet
	if stack := d.Workload.Stack; !stack.Updatable() {
		return rollout.Edit(NotUpdatable(*stack))
	}
	if ro.Move == nil {
		createChangeSet(d, to)
		return nil
	}
	latest := cmp.Or(ro.Move.Executed, ro.Move.Created)
	d.Soon = d.Since(latest) < rollout.Settle
	d.Wait(rollout.Problemf("change-set", rollout.NoRemedyNeeded, "waiting for the change set %s", ro.Move.ChangeSet))
	switch {
	case set == nil:
		if d.Since(latest) >= rollout.RetryCall && (ro.Move.Executed.IsZero() || d.Since(latest) >= rollout.Settle) {
			createChangeSet(d, to)
		}
	case set.Empty() && d.Workload.MayResubmit && !ro.Resubmit:
		ro.Resubmit = true
		createChangeSet(d, to)
	case set.Empty():
		return rollout.Edit(rollout.Problemf("no-change", "Check that the launch template's ImageId follows the parameter.",
			"CloudFormation finds nothing to change, although new instances would not boot %s", to))
	case set.Status == "FAILED":
		return rollout.Mend(rollout.Problemf("change-set-failed", "Correct what the message names.", "CloudFormation could not make the change set: %s", set.Reason))
	case set.ExecutionStatus == "AVAILABLE":
		return execute(d, *set, to)
	case set.ExecutionStatus == "OBSOLETE" || d.Since(latest) >= rollout.LostAfter:
		return miss(d, to, "the change set did not become ready, or was overtaken by another update", "See the stack's events.")
	}
	return nil
}

func createChangeSet(d *rollout.Draft, to rollout.Images) {
	ro := d.Record.Rollout
	ro.Moves++
	ro.Move = &rollout.Move{ChangeSet: fmt.Sprintf("%s%s-%d", fleet.ChangeSetPrefix, ro.ID, ro.Moves), Created: d.Now, Back: ro.Undo != nil}
	values := map[string]string{}
	for name, parameter := range wanted(d, to) {
		values[name] = parameter.Value
	}
	d.Do(rollout.Action{Kind: rollout.CreateChangeSet, On: ro.Move.ChangeSet, Parameters: values, Resubmit: ro.Resubmit})
	d.Wait(rollout.Problemf("change-set", rollout.NoRemedyNeeded, "waiting for the change set %s", ro.Move.ChangeSet))
}

func miss(d *rollout.Draft, to rollout.Images, why, remedy string) *rollout.Failure {
	ro := d.Record.Rollout
	if ro.Misses++; ro.Misses >= rollout.MissLimit {
		return &rollout.Failure{Ending: rollout.Ending{Retry: rollout.RetrySpaced, Problem: rollout.Problemf("change-set-missed", remedy, "%s", why)}}
	}
	createChangeSet(d, to)
	return nil
}

func execute(d *rollout.Draft, set fleet.ChangeSet, to rollout.Images) *rollout.Failure {
	move := d.Record.Rollout.Move
	if !move.Executed.IsZero() && d.Since(move.Executed) < rollout.RetryCall {
		return nil
	}
	if refusal := binding.CheckChangeSet(d.Workload, set, wanted(d, to)); refusal != nil {
		if refusal.Code == binding.ChangeSetStale {
			// An alias that has just moved explains one stale change set, but hardly two.
			d.Record.Rollout.Resubmit = d.Record.Rollout.Resubmit || (d.Workload.MayResubmit && d.Record.Rollout.Misses > 0)
			return miss(d, to, refusal.Reason, refusal.Remedy)
		}
		return rollout.Edit(*refusal)
	}
	why := PendingChangeSet(d)
	if d.Record.Rollout.Undo == nil {
		why = cmp.Or(why, Risk(d))
	}
	if why != nil {
		return &rollout.Failure{Ending: rollout.Ending{Problem: why.Problem}}
	}
	// Somebody's refresh would carry the new image off unwatched, or fail the update.
	if why := d.ForeignRefresh(); why != nil && d.Record.Rollout.Undo == nil {
		d.Wait(why.Problem)
		return nil
	}
	rememberCapacity(d)
	move.Executed = d.Now
	d.Do(rollout.Action{Kind: rollout.ExecuteChangeSet, On: move.ChangeSet})
	d.Wait(rollout.Problemf("stack-updating", rollout.NoRemedyNeeded, "the stack is being updated"))
	return nil
}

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

func followUpdate(d *rollout.Draft, update fleet.Update, to rollout.Images) (over bool, _ *rollout.Failure) {
	ro := d.Record.Rollout
	if running(update) {
		d.Wait(rollout.Problemf("stack-updating", rollout.NoRemedyNeeded, "the stack is being updated (%s)", update.Status))
		return false, nil
	}
	if ro.Move.Ended.IsZero() {
		ro.Move.Ended, ro.Stirred, d.Record.Told = d.Now, d.Now, ""
	}
	if update.Status != "UPDATE_COMPLETE" {
		ro.Move = nil
		return true, updateFailed(d, update)
	}
	for _, t := range d.Tracks {
		if !t.Binding.ThroughStack() || t.Launches(Aim(to, t)) {
			continue
		}
		if d.Since(ro.Move.Ended) < rollout.Settle {
			d.Soon = true
			return false, nil
		}
		overtaken := d.Detail.Updates[len(d.Detail.Updates)-1].Token != update.Token
		if ro.Move = nil; overtaken {
			t.Launching = Aim(to, t)
			return true, &rollout.Failure{Ending: d.Overtaken(t, true)}
		}
		return true, rollout.Edit(rollout.Problemf("image-did-not-move", "Check that the group's launch template version follows the template's latest.",
			"the stack's update finished, but new instances boot %s", t.Feed().Image))
	}
	ro.Move = nil
	return true, nil
}

// updateFailed blames the image only for what an image can cause.
func updateFailed(d *rollout.Draft, update fleet.Update) *rollout.Failure {
	found := &rollout.Failure{Undo: true, Ending: rollout.Ending{Retry: rollout.RetrySpaced, Problem: rollout.Problemf("update-failed", "See the stack's events.",
		"the stack's update ended in %s: %s", update.Status, update.Failure)}}
	switch {
	case len(d.BlamedByBoots()) > 0:
		found.Blamed = d.BlamedByBoots()
	case rollout.Mentions(update.Failure, "not authorized", "accessdenied", "access denied"):
		found.Retry, found.Problem.Code = rollout.RetryMended, "missing-permission"
		found.Problem.Remedy = fleet.DeniedRemedy(update.Failure, "Grant that action to the stack's service role, or to amiroll's role if the stack has none.")
	case rollout.Mentions(update.Failure, "user initiated", "update cancelled", "update canceled") && !rollout.Mentions(update.Failure, "signal"):
		found.Retry, found.Problem = rollout.RetryNextWindow, rollout.CancelledByPerson("the stack's update")
	case cancelledRefresh(d, update) != "":
		found.Retry, found.Problem = rollout.RetryNextWindow, rollout.CancelledByPerson("the stack's instance refresh of "+cancelledRefresh(d, update))
	case rollout.Mentions(update.Failure, "signal", "health check") && len(d.Record.Rollout.BadBoots) == 0 && d.Record.Rollout.Booted:
		found.Blamed = d.Record.Rollout.To.List()
	}
	return found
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

// TidyChangeSets deletes amiroll's change sets that are no longer the one in hand.
func TidyChangeSets(d *rollout.Draft) {
	if d.Detail == nil || d.Policy.Observe && d.Record.Rollout == nil {
		return
	}
	for _, set := range d.Detail.Pending {
		inHand := d.Record.Rollout != nil && d.Record.Rollout.Move != nil && d.Record.Rollout.Move.ChangeSet == set.Name
		if ours(set) && !inHand && !strings.HasPrefix(set.ExecutionStatus, "EXECUTE_") && !strings.HasPrefix(set.Status, "DELETE_") {
			d.Do(rollout.Action{Kind: rollout.DeleteChangeSet, On: set.Name})
			d.Record.Looked.Again = true
		}
	}
}

func Unexecuted(set fleet.ChangeSet) bool {
	return ours(set) && !strings.HasPrefix(set.ExecutionStatus, "EXECUTE_")
}

func QuiesceUpdate(d *rollout.Draft) bool {
	ro := d.Record.Rollout
	if ro.Move == nil || ro.Move.Back {
		return true
	}
	update, set := OurUpdate(d), d.Detail.ChangeSet
	switch {
	case update != nil && running(*update):
		latest := d.Detail.Updates[len(d.Detail.Updates)-1].Token == update.Token
		if update.Status == "UPDATE_IN_PROGRESS" && latest && d.RollsItself() {
			rememberCapacity(d)
			d.Do(rollout.Action{Kind: rollout.CancelUpdate, On: ro.Move.ChangeSet})
		}
		return false
	case update != nil:
		ro.Stirred = d.Now
	case ro.Move.Executed.IsZero():
	case d.Since(ro.Move.Executed) < rollout.Settle:
		return false
	case set != nil && strings.HasPrefix(set.ExecutionStatus, "EXECUTE_") && d.Since(ro.Move.Executed) < rollout.LostAfter:
		return false
	}
	ro.Move = nil
	return true
}
