package engine

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/demand"
	"github.com/amiroll/amiroll/internal/rollout/evidence"
	"github.com/amiroll/amiroll/internal/rollout/hooks"
	"github.com/amiroll/amiroll/internal/rollout/mover"
)

// leave withdraws from a workload that no policy selects any more. It moves nothing: it only stops
// what amiroll began and takes back amiroll's hooks.
func leave(d *rollout.Draft) {
	if d.Record.Departed() {
		return
	}
	// In the middle of an update that replaces its groups, a workload can seem to have none.
	changing := d.Record.Rollout != nil || d.StackBusy() != nil
	if mayBeStale(d, changing && d.Policy.Name != "" && d.Record.Left.IsZero()) {
		d.Soon = true
		return
	}
	if d.Record.Left.IsZero() && d.Record.Rollout == nil {
		announceLeaving(d)
	}
	d.Record.Left, d.Record.Outlook = cmp.Or(d.Record.Left, d.Now), rollout.Outlook{}
	demand.RefuseAll(d, "the workload is in no policy any more")
	hooks.ObserveHooks(d)
	hooks.EndPacing(d)
	if d.Record.Rollout != nil && !abandonRollout(d) {
		return
	}
	d.Show(rollout.Waiting, rollout.Problemf("left", rollout.NoRemedyNeeded, "in no policy any more"))
	d.Record.BehindSince, d.Record.Overdue, d.Record.Estimate, d.Record.Backoff, d.Record.Reconciled = time.Time{}, false, 0, nil, rollout.Reconciled{}
	hooks.DropDepartedGroups(d)
	heedRefusal(d)
	mover.TidyChangeSets(d)
}

const leftRemedy = "None needed if that was meant. Otherwise check its tags and the policy's select."

// announceGroupsLeaving is announceLeaving for some of a workload's groups, while others stay.
func announceGroupsLeaving(d *rollout.Draft) {
	left := slices.DeleteFunc(slices.Clone(d.Workload.Bystanders), func(group string) bool { return !slices.Contains(d.Record.Subject.Groups, group) })
	if len(left) > 0 && d.Record.Left.IsZero() {
		d.Announce(rollout.EventLeft, rollout.Problemf("left", leftRemedy, "no policy selects these groups now, so they are not patched any more: %s", rollout.Listed(left)))
	}
}

// announceLeaving says that a workload will go unpatched, which a changed tag can bring about unnoticed. A deleted stack needs no patches.
func announceLeaving(d *rollout.Draft) {
	r, stack := d.Record, d.Workload.Stack
	if r.Subject.Policy == "" || d.Overrides.Retired || (len(r.Locator.Stacks) > 0 && (stack == nil || stack.Deleting())) {
		return
	}
	how := "the policy " + r.Subject.Policy + " no longer selects it"
	if stack == nil {
		how += ", or it has been deleted"
	}
	var running []string
	for _, image := range r.Running {
		running = append(running, image.ID)
	}
	d.Announce(rollout.EventLeft, rollout.Problemf("left", leftRemedy,
		"%s, so it is not patched any more; it last ran %s", how, cmp.Or(rollout.Listed(running), "no instance")))
}

func abandonRollout(d *rollout.Draft) (over bool) {
	ro := d.Record.Rollout
	if s := d.Record.OpenSuspicion(); s != nil {
		heedFailedControl(d, s, evidence.WeighControl(d, s))
	}
	for _, group := range slices.Sorted(maps.Keys(ro.Refreshes)) {
		if refresh := d.OurRefresh(group); refresh != nil && refresh.Active() && refresh.Status != "Cancelling" && (!ro.Refreshes[group].Back || ro.Refreshes[group].Control) {
			d.Do(rollout.Action{Kind: rollout.CancelRefresh, On: group})
		}
	}
	for group, intent := range ro.Refreshes {
		if !intent.Over && d.OurRefresh(group) == nil && d.Since(intent.Last) < rollout.StaleReads {
			// It would go on with no hook.
			d.Soon = true
			return false
		}
	}
	if ro.Begun = ro.Begun || mover.OurUpdate(d) != nil; !ro.Begun {
		for _, pin := range slices.Sorted(maps.Keys(ro.Pins)) {
			if d.Values[pin] != ro.Pins[pin] {
				d.Do(rollout.Action{Kind: rollout.WritePin, On: pin, Value: ro.Pins[pin]})
			}
		}
	}
	// The permission to make these calls may have left with the workload.
	if len(d.Actions) > 0 && d.Record.Refused == nil {
		return false
	}
	d.Actions = nil
	end(d, rollout.EventStopped, rollout.Stopped, fleet.Problem{
		Code:   "left",
		Reason: "left its policy during a rollout; its launch template, pin and instances may each be on " + ro.From.String() + " or " + ro.To.String(),
		Remedy: "Select it again, or finish or undo the rollout by hand.",
	})
	return true
}
