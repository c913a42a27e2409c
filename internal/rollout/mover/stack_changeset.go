package mover

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/binding"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

// missLimit is how many change sets may come to nothing before amiroll stops making them.
const missLimit = 5

var stackUpdating = rollout.Problemf("stack-updating", rollout.NoRemedyNeeded, "the stack is being updated")

// parameters are the values, by name, that give a stack some images.
type parameters map[string]fleet.StackParameter

func parametersFor(d *rollout.Draft, refs ImageRefs, to rollout.Images) parameters {
	want := parameters{}
	for _, ref := range refs {
		image := ref.Aim(to)
		want[ref.Name] = fleet.StackParameter{Name: ref.Name, Value: image}
		if ref.Binding == fleet.SSMParameter {
			want[ref.Name] = fleet.StackParameter{Name: ref.Name, Value: keyFor(d, ref, image), Resolved: image}
		}
	}
	addSizes(d, want)
	return want
}

func updateStack(d *rollout.Draft, refs ImageRefs, to rollout.Images) *rollout.Failure {
	ro, set, want := d.Record.Rollout, d.Detail.ChangeSet, parametersFor(d, refs, to)
	if why := stackStuck(d); why != nil {
		return rollout.NeedsStackEdit.Failure(why.Problem)
	}
	if ro.Move == nil {
		createChangeSet(d, want)
		return nil
	}
	waited := d.Since(cmp.Or(ro.Move.Executed, ro.Move.Created))
	d.Soon = waited < rollout.StaleReads
	waitForChangeSet(d)
	switch {
	case set == nil:
		if waited >= rollout.RetryCall && !d.JustExecuted() {
			createChangeSet(d, want)
		}
	case set.Empty && ro.Move.Resizes:
		return miss(d, want, "CloudFormation finds no size to change", "See the stack's change sets.")
	case set.Empty && ro.Moves > 1 && !ro.Resubmit && waited < rollout.StaleReads:
		// The earlier update may have done the work, and only a stale read have hidden that.
	case set.Empty && d.Workload.MayResubmit && !ro.Resubmit:
		ro.Resubmit = true
		createChangeSet(d, want)
	case set.Empty:
		return rollout.NeedsStackEdit.Failure(rollout.Problemf("no-change", "Check that the launch template's ImageId follows the parameter.",
			"CloudFormation finds nothing to change, although new instances would not boot %s", to))
	case set.Status == "FAILED":
		return changeSetFailed(d, *set, want)
	case set.ExecutionStatus == "AVAILABLE":
		return execute(d, *set, want)
	case set.ExecutionStatus == "OBSOLETE" || waited >= rollout.LostAfter:
		return miss(d, want, "the change set did not become ready, or was overtaken by another update", "See the stack's events.")
	}
	return nil
}

// changeSetFailed tries the root alone where that will do: CloudFormation fails the change sets of some sound nested stacks.
// They are asked for first all the same, as an update enters them either way, and only they show an edited template.
func changeSetFailed(d *rollout.Draft, set fleet.ChangeSet, want parameters) *rollout.Failure {
	if set.NestedFailed && nestedValuesFailing(d) {
		return nil
	}
	if why := whyFailed(d, set); why != nil {
		return rollout.NeedsFix.Failure(*why)
	}
	action := changeSetAction(d, want)
	action.RootOnly = true
	d.Do(action)
	return nil
}

// whyFailed is nil for a failure that a change set of the root alone gets round.
func whyFailed(d *rollout.Draft, set fleet.ChangeSet) *fleet.Problem {
	remedy := "Correct what the message names."
	switch edited := binding.EditedNested(set); {
	case edited != nil:
		return edited
	case set.NestedFailed && binding.NothingNestedMoves(d.Workload, d.Values):
		return nil
	case set.NestedFailed:
		remedy += " If the template is sound, a change set may not know a value that it takes from another stack's output: pass that as a plain value."
	}
	return new(rollout.Problemf("change-set-failed", remedy, "CloudFormation could not make the change set: %s", set.Reason))
}

func nestedValuesFailing(d *rollout.Draft) bool {
	return slices.ContainsFunc(otherKeys(d.Workload), func(key string) bool { return d.ValueFaults[key] != nil && d.ValueFaults[key].Kind == fleet.Transient })
}

func createChangeSet(d *rollout.Draft, want parameters) { d.Do(changeSetAction(d, want)) }

// changeSetAction takes a new change set in hand, and returns the call that makes it.
func changeSetAction(d *rollout.Draft, want parameters) rollout.Action {
	ro := d.Record.Rollout
	ro.Moves++
	ro.Move = &rollout.Move{ChangeSet: fmt.Sprintf("%s%s-%d", fleet.ChangeSetPrefix, ro.ID, ro.Moves), Created: d.Now, Back: ro.Undo != nil}
	values := map[string]string{}
	for name, parameter := range want {
		if !unchangedSize(d, parameter) {
			values[name] = parameter.Value
		}
	}
	waitForChangeSet(d)
	return rollout.Action{Kind: rollout.CreateChangeSet, On: ro.Move.ChangeSet, Parameters: values, Resubmit: ro.Resubmit, Monitoring: monitoringFor(d, want)}
}

// monitoringFor states zero for an update that goes back or only resizes, as the stack may have kept the last one's time.
func monitoringFor(d *rollout.Draft, want parameters) *time.Duration {
	ro, length := d.Record.Rollout, d.MonitoringTime()
	if length == 0 {
		return nil
	}
	for name, parameter := range want {
		if ro.Undo == nil && ro.To[name] == cmp.Or(parameter.Resolved, parameter.Value) {
			return &length
		}
	}
	return new(time.Duration)
}

func waitForChangeSet(d *rollout.Draft) {
	d.Wait(rollout.Problemf("change-set", rollout.NoRemedyNeeded, "waiting for the change set %s", d.Record.Rollout.Move.ChangeSet))
}

func miss(d *rollout.Draft, want parameters, why, remedy string) *rollout.Failure {
	ro := d.Record.Rollout
	if ro.Misses++; ro.Misses >= missLimit {
		return rollout.Transient.Failure(rollout.Problemf("change-set-missed", remedy, "%s", why))
	}
	createChangeSet(d, want)
	return nil
}

func execute(d *rollout.Draft, set fleet.ChangeSet, want parameters) *rollout.Failure {
	ro := d.Record.Rollout
	if ro.Updating() && d.Since(ro.Move.Executed) < rollout.RetryCall {
		return nil
	}
	if refusal := binding.CheckChangeSet(d.Workload, set, want); refusal != nil && refusal.Stale {
		// An alias that has just moved explains one stale change set, but hardly two.
		ro.Resubmit = ro.Resubmit || (d.Workload.MayResubmit && ro.Misses > 0)
		return miss(d, want, refusal.Reason, refusal.Remedy)
	} else if refusal != nil {
		return rollout.NeedsStackEdit.Failure(refusal.Problem)
	}
	// These are asked even of a rollout that has begun, with another mover or an earlier change set.
	why := pendingChangeSet(d)
	if ro.Undo == nil {
		why = cmp.Or(why, updateRisk(d))
	}
	if why != nil {
		return rollout.CalledOff.Failure(why.Problem)
	}
	// Somebody's refresh would carry the new image off unwatched, or fail the update.
	if why := d.AnyRefresh(); why != nil && ro.Undo == nil {
		d.Wait(why.Problem)
		return nil
	}
	rememberCapacity(d)
	rememberKeptSizes(d)
	ro.Move.Executed = d.Now
	d.Do(rollout.Action{Kind: rollout.ExecuteChangeSet, On: ro.Move.ChangeSet})
	d.Wait(stackUpdating)
	return nil
}

func ours(set fleet.ChangeSet) bool { return strings.HasPrefix(set.Name, fleet.ChangeSetPrefix) }

func creating(set fleet.ChangeSet) bool {
	return set.Status == "CREATE_PENDING" || set.Status == "CREATE_IN_PROGRESS"
}

func executed(set fleet.ChangeSet) bool { return strings.HasPrefix(set.ExecutionStatus, "EXECUTE_") }

func unexecuted(set fleet.ChangeSet) bool { return ours(set) && !executed(set) }

// TidyChangeSets deletes amiroll's change sets that are no longer the one in hand.
func TidyChangeSets(d *rollout.Draft) {
	ro := d.Record.Rollout
	if ro != nil || len(d.Workload.Policies) == 0 {
		d.Record.Rehearsal = rollout.Rehearsal{}
	}
	for _, set := range d.Detail.Pending {
		inHand := ro != nil && ro.Move != nil && ro.Move.ChangeSet == set.Name || d.Record.Rehearsal.ChangeSet == set.Name
		// A policy that only observes may have inherited a rehearsal, and has no other change set to answer for.
		mayDelete := !d.Policy.Observe || ro != nil || strings.HasPrefix(set.Name, rehearsalPrefix)
		if !unexecuted(set) || inHand || !mayDelete || strings.HasPrefix(set.Status, "DELETE_") {
			continue
		}
		// One that is still being made cannot be deleted yet.
		if d.Record.Reconciled.Again = true; !creating(set) {
			d.Do(rollout.Action{Kind: rollout.DeleteChangeSet, On: set.Name})
		}
	}
}
