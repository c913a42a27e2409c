package engine

import (
	"cmp"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/request"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/demand"
	"github.com/amiroll/amiroll/internal/rollout/hooks"
	"github.com/amiroll/amiroll/internal/rollout/mover"
	"github.com/amiroll/amiroll/internal/rollout/status"
	"github.com/amiroll/amiroll/internal/rollout/target"
	"github.com/amiroll/amiroll/internal/trust"
)

// resting serves current, waiting, blocked and rolled-back: no rollout exists, and one may start.
func resting(d *rollout.Draft) {
	if d.Detail != nil {
		d.Record.Looked.StackUpdated, d.Record.Looked.Again = d.StackUpdated(), false
	}
	if why := unfit(d); why != nil {
		if why.Phase == rollout.Blocked {
			// Whether it is behind cannot be known, so its deadline runs.
			d.Record.BehindSince = cmp.Or(d.Record.BehindSince, d.Now)
		} else if d.Blind == nil && len(d.Tracks) > 0 {
			noteBehind(d)
		}
		demand.Rest(d, why)
		return
	}
	for _, t := range d.Tracks {
		noteLaunching(d, t)
		noteGood(d, t)
		proveByRunning(d, t)
	}
	if order := d.Record.Order; order != nil && order.Action == request.Rollback {
		if demand.OrderedRollback(d) {
			return
		}
	}
	if why := consider(d); why != nil {
		demand.Rest(d, why)
	}
}

// consider starts the rollout that is due, or says what the workload is instead.
func consider(d *rollout.Draft) *rollout.Obstacle {
	passedOver := target.ChooseTargets(d)
	if order := d.Record.Order; order != nil && order.Action == request.Refresh && (passedOver != nil || !target.Due(d)) {
		demand.CloseIdleOrder(d, passedOver)
		passedOver = target.ChooseTargets(d)
	}
	noteBehind(d)
	dropCuredSetback(d)
	if !target.Due(d) {
		d.Record.Estimate, d.Record.Unfitted = 0, time.Time{}
		return cmp.Or(hooks.GateBlock(d), passedOver, leftBehind(d), &rollout.Obstacle{Phase: rollout.Current})
	}
	d.Record.Estimate = status.Estimate(d)
	// One close look for each new target finds, days ahead, what only a close look can.
	if d.Detail == nil && d.Record.Looked.Targets != d.Record.Targets() {
		d.NeedsLook = true
		return nil
	}
	d.Record.Looked.Targets = d.Record.Targets()
	why := mayStart(d)
	switch {
	case d.Detail == nil && d.Was == rollout.Blocked && why != nil && why.Phase != rollout.Blocked && d.UpdatesAsRoller() && mover.UpdatesStack(d):
		// The block that has gone may have hidden a denied launch.
		d.NeedsLook = true
	case why != nil:
		if passedOver != nil && why.Phase == rollout.Waiting {
			why.Reason += "; " + passedOver.Reason
		}
	case d.Detail == nil:
		d.NeedsLook = true
	default:
		start(d)
	}
	return why
}

// unfit finds what keeps amiroll from even choosing a target.
func unfit(d *rollout.Draft) *rollout.Obstacle {
	if trouble := d.PolicyProblem; trouble != nil {
		if !trouble.Passing() {
			return &rollout.Obstacle{Problem: *trouble, Phase: rollout.Blocked}
		}
		return troubled(d, *trouble)
	}
	if stack := d.Workload.Stack; stack != nil && stack.Busy() {
		return rollout.StackBusy(*stack)
	}
	if len(d.Workload.Problems) > 0 {
		return &rollout.Obstacle{Problem: d.Workload.Problems[0], Phase: rollout.Blocked}
	}
	if d.Blind != nil {
		if d.Blind.Kind != fleet.Transient {
			return &rollout.Obstacle{Problem: d.Blind.Problem(), Phase: rollout.Blocked}
		}
		return troubled(d, d.Blind.Problem())
	}
	if len(d.Tracks) == 0 {
		return rollout.Blocks("no-group", "Add a group to the stack, or take the stack out of the policy.", "amiroll found no group to roll")
	}
	return rollout.FirstOf(d.Tracks, func(t *rollout.LiveTrack) *rollout.Obstacle { return badAlias(d, t) })
}

// troubled keeps what was last known through a passing fault.
func troubled(d *rollout.Draft, trouble fleet.Problem) *rollout.Obstacle {
	d.Record.Trouble = &trouble
	if d.Record.Phase == "" || d.Record.Phase.InFlight() || d.Record.Phase == rollout.Baking {
		return &rollout.Obstacle{Problem: trouble, Phase: rollout.Waiting}
	}
	return &rollout.Obstacle{Problem: d.Record.Why, Phase: d.Record.Phase}
}

func badAlias(d *rollout.Draft, t *rollout.LiveTrack) *rollout.Obstacle {
	value, exists := d.Values[t.Alias]
	if !exists {
		return rollout.Blocks("alias-missing", "Create the parameter, or name the right one as the policy's alias.",
			"the alias %s does not exist", t.Alias)
	}
	if _, ok := fleet.ImageOfAlias(value); !ok {
		return rollout.Blocks("alias-unreadable", `Store an AMI id in it, or JSON with "image_id".`, "the alias %s does not name an AMI", t.Alias)
	}
	if t.Binding == fleet.LaunchTime && t.Feed().Image == "" {
		return rollout.Blocks("pin-missing", "Store the running image's id in it; terraform/modules/pin does that.",
			"the launch template reads %s, which does not hold an AMI id", t.Handle)
	}
	return nil
}

// leftBehind names instances on another image that the policy tells refreshes to pass by.
func leftBehind(d *rollout.Draft) *rollout.Obstacle {
	var left []string
	for _, t := range d.Tracks {
		for _, instance := range t.Instances {
			if instance.Image != t.Target && (instance.Image != "" || !instance.Starting()) {
				left = append(left, instance.ID)
			}
		}
	}
	if len(left) == 0 {
		return nil
	}
	return rollout.Waits("left-behind",
		"Lift their protection, return them from standby or terminate them; or change the policy's refresh.protected or refresh.standby.",
		"not seen on the target image, and left alone: %s", rollout.Listed(left))
}

func noteBehind(d *rollout.Draft) {
	var since time.Time
	for _, t := range d.Tracks {
		if t.SettledOn(t.Present) {
			continue
		}
		from := cmp.Or(d.Histories[t.Alias].Superseded(t.Good), d.Record.BehindSince, d.Now)
		if since.IsZero() || from.Before(since) {
			since = from
		}
	}
	d.Record.BehindSince = since
}

func watchDeadline(d *rollout.Draft) {
	deadline := d.Record.BehindSince.Add(d.Policy.Deadline)
	overdue := !d.Record.BehindSince.IsZero() && d.Policy.Deadline > 0 && d.Now.After(deadline)
	if overdue && !d.Record.Overdue {
		d.Announce(rollout.EventOverdue, rollout.Problemf("overdue", d.Record.Why.Remedy,
			"behind since %s, and its deadline passed at %s: %s", rollout.Stamp(d.Record.BehindSince), rollout.Stamp(deadline), d.Record.Why.Reason))
	}
	d.Record.Overdue = overdue
}

// proveByRunning credits an image that got here without a rollout, such as the one found at install.
// Otherwise a later wave would wait for ever for an image that the earlier one already runs.
func proveByRunning(d *rollout.Draft, t *rollout.LiveTrack) {
	if _, proved := d.Record.Proofs[t.Good]; proved || d.Policy.Observe || t.Good == t.Doubted || d.Barred(t.Good) {
		return
	}
	if _, troubled := d.Record.TroubleAtRest(); troubled {
		return
	}
	if !t.Serves(t.Good) || !t.SettledOn(t.Good) || d.Since(t.GoodSince) < d.Policy.Bake || hooks.GateWait(d) != nil {
		return
	}
	for _, name := range d.Policy.AlarmNames(d.Record.Name) {
		if alarm, found := d.Alarms[name]; !found || alarm.Firing || d.Since(alarm.Changed) < d.Policy.Bake {
			return
		}
	}
	prove(d, t.Good)
}

func prove(d *rollout.Draft, image string) {
	rollout.Put(&d.Record.Proofs, image, d.Now)
	trust.ForgetProofs(d.Record.Proofs, d.Now)
}

func start(d *rollout.Draft) {
	ro := d.NewRollout()
	for _, t := range d.Tracks {
		if t.Target != "" {
			ro.To[t.Handle] = t.Target
		}
	}
	why := "its window is open"
	if order := d.Record.Order; order != nil {
		why = rollout.Asked(order.Origin)
		demand.AdoptOrder(d)
	} else {
		ro.Closes, _ = rollout.Closing(d.Policy.Calendar, d.Now)
	}
	d.Record.Unfitted = time.Time{}
	d.Show(rollout.Updating, fleet.Problem{})
	d.Announce(rollout.EventStarted, rollout.Problemf("started", "", "rolling to %s: %s", ro.To, why))
}
