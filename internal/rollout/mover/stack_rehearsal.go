package mover

import (
	"cmp"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/binding"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

// Nothing tells of a change to the file at a nested stack's URL, so a rehearsal is repeated: sooner if it found a problem.
const (
	rehearseEvery      = 24 * time.Hour
	rehearseFaultEvery = time.Hour
)

// rehearsalPrefix is in the roller's permissions too.
const rehearsalPrefix = fleet.ChangeSetPrefix + "rehearsal-"

// Rehearse makes, reads and deletes a change set while a workload with nested stacks is behind and waits for its window.
// It returns what that showed would stop the rollout. It holds none back: once the window is open, the real change set decides.
func Rehearse(d *rollout.Draft, waits *rollout.Obstacle) *rollout.Obstacle {
	last := &d.Record.Rehearsal
	if !mayRehearse(d, waits) {
		// A stale listing may not show the one in hand yet.
		d.Record.Reconciled.Again = d.Record.Reconciled.Again || last.ChangeSet != ""
		if last.ChangeSet != "" || waits.Phase == rollout.Current {
			*last = rollout.Rehearsal{}
		}
		return nil
	}
	images, every := "", rehearseEvery
	for _, ref := range refsOf(d, stack{}) {
		images += cmp.Or(ref.Target, ref.Present) + " "
	}
	if last.Problem.Exists() {
		every = rehearseFaultEvery
	}
	switch {
	case !last.StackUpdated.Equal(d.StackUpdated()):
		beginRehearsal(d, last, images)
	case last.ChangeSet != "" && d.Detailed:
		readRehearsal(d, last)
	case last.ChangeSet != "":
	case last.Images != images || d.Since(last.At) >= every:
		beginRehearsal(d, last, images)
	}
	d.Record.Reconciled.Again = d.Record.Reconciled.Again || last.ChangeSet != ""
	if last.Problem.Exists() {
		return rollout.BlockedBy(last.Problem)
	}
	return nil
}

func mayRehearse(d *rollout.Draft, waits *rollout.Obstacle) bool {
	if len(d.Workload.Nested) == 0 || waits.Phase != rollout.Waiting || d.Policy.Observe || d.Overrides.Retired || d.Paused() != nil {
		return false
	}
	_, open := rollout.Closing(d.Policy.Calendar, d.Now)
	behind := slices.ContainsFunc(refsOf(d, stack{}), func(ref *rollout.LiveImageRef) bool { return ref.Present != "" && !ref.Launches(ref.Present) })
	return behind && !open && d.Record.Order == nil && d.Unfit == nil && d.Workload.Stack.Updatable()
}

// rehearsed are the parameters as near to the rollout's as they can be without writing a pin.
func rehearsed(d *rollout.Draft) parameters {
	want := parameters{}
	for _, ref := range refsOf(d, stack{}) {
		use := ref.AnyUse()
		want[ref.Name] = fleet.StackParameter{Name: ref.Name, Value: cmp.Or(ref.Target, use.Image)}
		if ref.Binding == fleet.SSMParameter {
			want[ref.Name] = fleet.StackParameter{Name: ref.Name, Value: use.Key, Resolved: d.Values[use.Key]}
		}
	}
	return want
}

func beginRehearsal(d *rollout.Draft, r *rollout.Rehearsal, images string) {
	r.ChangeSet = rehearsalPrefix + d.Now.UTC().Format("20060102-150405")
	r.At, r.Images, r.StackUpdated = d.Now, images, d.StackUpdated()
	values := map[string]string{}
	for name, parameter := range rehearsed(d) {
		values[name] = parameter.Value
	}
	// An earlier refusal is not this call's.
	d.Record.Refused = nil
	d.Do(rollout.Action{Kind: rollout.CreateChangeSet, On: r.ChangeSet, Parameters: values, Rehearsal: true})
}

// readRehearsal lets go of the change set once it has shown what it can, and TidyChangeSets then deletes it.
func readRehearsal(d *rollout.Draft, r *rollout.Rehearsal) {
	var found *fleet.Problem
	switch set, refused, waited := d.Detail.ChangeSet, d.Record.Refused, d.Since(r.At); {
	case set == nil && refused != nil && refused.Kind == rollout.CreateChangeSet:
		found = &refused.Problem
	case set == nil && waited < rollout.StaleReads, set != nil && creating(*set) && waited < rollout.LostAfter:
		d.Soon = d.Soon || waited < rollout.StaleReads
		return
	case set != nil && set.Empty:
	case set != nil && set.Status == "FAILED" && !nestedValuesFailing(d):
		found = whyFailed(d, *set)
	case set != nil && set.ExecutionStatus == "AVAILABLE":
		if refusal := binding.CheckChangeSet(d.Workload, *set, rehearsed(d)); refusal != nil && !refusal.Stale {
			found = &refusal.Problem
		}
	default:
		// It showed nothing, so another is due.
		r.ChangeSet, r.Images, d.Record.Reconciled.Again = "", "", true
		return
	}
	// A stale listing may not show it yet.
	r.ChangeSet, r.Problem, d.Record.Reconciled.Again = "", fleet.Problem{}, true
	if found != nil {
		r.Problem = rollout.Problemf(found.Code, found.Remedy, "a rehearsal shows that its next rollout would fail: %s", found.Reason)
	}
}
