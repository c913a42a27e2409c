package engine

import (
	"cmp"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/demand"
	"github.com/amiroll/amiroll/internal/rollout/evidence"
	"github.com/amiroll/amiroll/internal/rollout/hooks"
	"github.com/amiroll/amiroll/internal/rollout/mover"
	"github.com/amiroll/amiroll/internal/rollout/target"
	"github.com/amiroll/amiroll/internal/trust"
)

// resting serves current, waiting, blocked and rolled-back: no rollout exists, and one may start.
func resting(d *rollout.Draft) {
	if d.Detailed {
		d.Record.Reconciled.StackUpdated, d.Record.Reconciled.Again = d.StackUpdated(), false
	}
	if awaitsHosts(d) {
		// Only a reconcile asks ECS.
		d.Record.Reconciled.Again = true
	}
	if failedOnTrial(d) {
		return
	}
	if why := consider(d); why != nil {
		demand.Rest(d, cmp.Or(mover.Rehearse(d, why), why))
	}
}

// awaitsHosts reports whether a group runs an image of which no host has been seen to join its cluster.
func awaitsHosts(d *rollout.Draft) bool {
	return !d.Policy.Observe && slices.ContainsFunc(d.Workload.Members, func(member fleet.Member) bool {
		return slices.ContainsFunc(d.Record.Running, func(image rollout.RunningImage) bool {
			return d.Record.Groups[member.Name].AwaitsJoin(member, image.ID)
		})
	})
}

// consider starts the rollout or rollback that is due, or says what the workload is instead.
func consider(d *rollout.Draft) *rollout.Obstacle {
	if onlyImmovable(d) {
		return judgeImmovable(d)
	}
	if d.Unfit != nil {
		return cannotChoose(d, d.Unfit)
	}
	noteOutsideChanges(d)
	for _, ref := range d.ImageRefs {
		proveByRunning(d, ref)
	}
	if order := d.Record.Order; order != nil && order.Action == directive.Rollback {
		if why := demand.RollBack(d); why != nil || d.Record.Rollout != nil {
			return why
		}
		return consider(d)
	}
	if d.BadAlias != nil {
		return cannotChoose(d, d.BadAlias)
	}
	passedOver := target.Choose(d)
	if d.Record.Order != nil && (passedOver != nil || !target.Due(d)) {
		demand.CloseIdle(d, passedOver)
		return consider(d)
	}
	noteBehind(d)
	dropCuredBackoff(d)
	if !target.Due(d) {
		d.Record.Estimate, d.Record.Deferred = 0, time.Time{}
		return cmp.Or(hooks.Blocked(d), unmended(d), passedOver, leftBehind(d), &rollout.Obstacle{Phase: rollout.Current})
	}
	return startIfAllowed(d, passedOver)
}

func cannotChoose(d *rollout.Draft, why *rollout.Obstacle) *rollout.Obstacle {
	if why.Phase == rollout.Blocked {
		// Whether it is behind cannot be known, so its deadline runs.
		d.Record.BehindSince = cmp.Or(d.Record.BehindSince, d.Now)
	} else if d.Unreadable == nil && len(d.ImageRefs) > 0 {
		noteBehind(d)
	}
	return why
}

func startIfAllowed(d *rollout.Draft, passedOver *rollout.Obstacle) *rollout.Obstacle {
	if d.Record.Estimate = estimate(d); d.Detailed {
		d.Record.Reconciled.Targets = d.Record.Targets()
	}
	why := mayStart(d)
	if why == nil {
		start(d)
	} else if passedOver != nil && why.Phase == rollout.Waiting {
		why.Reason += "; " + passedOver.Reason
	}
	return why
}

func dropCuredBackoff(d *rollout.Draft) {
	backoff := d.Record.Backoff
	if backoff == nil {
		return
	}
	newTarget := backoff.Targets != "" && backoff.Targets != d.Record.Targets()
	edited := !backoff.StackUpdated.IsZero() && !backoff.StackUpdated.Equal(d.StackUpdated())
	if newTarget || edited || (!target.Due(d) && !d.Now.Before(backoff.NotBefore)) {
		d.Record.Backoff = nil
	}
}

// unmended calls for a person where the last rollout has, though nothing is left to roll. A stop by itself calls for nobody.
func unmended(d *rollout.Draft) *rollout.Obstacle {
	if backoff := d.Record.Backoff; backoff != nil && backoff.Blocks {
		return rollout.BlockedBy(backoff.Problem)
	}
	return nil
}

// leftBehind names instances on another image that the policy tells refreshes to pass by.
func leftBehind(d *rollout.Draft) *rollout.Obstacle {
	var left []string
	for _, ref := range d.ImageRefs {
		for _, instance := range ref.Instances {
			if instance.Image != ref.Target && (instance.Image != "" || !instance.Starting()) {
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

// proveByRunning credits an image that got here without a rollout, such as the one found at install.
// Otherwise a later wave would wait for ever for an image that the earlier one already runs.
func proveByRunning(d *rollout.Draft, ref *rollout.LiveImageRef) {
	if _, proved := d.Record.Proofs[ref.Good]; proved || d.Policy.Observe || ref.Good == ref.Doubted || d.Barred(ref.Good) {
		return
	}
	if trouble, troubled := d.Record.TroubleAtRest(); troubled && trouble.Kind != rollout.NotJoining || d.Record.IsOnTrial(ref.Good) {
		return
	}
	if !ref.Serves(ref.Good) || !ref.SettledOn(ref.Good) || d.Since(ref.GoodSince) < d.Policy.Bake || hooks.Pending(d) != nil {
		return
	}
	if !evidence.SeenServing(d, ref.Good) {
		return
	}
	if slices.ContainsFunc(d.Workload.Members, func(m fleet.Member) bool { return d.Record.Groups[m.Name].AwaitsJoin(m, ref.Good) }) {
		return
	}
	for _, name := range d.Policy.AlarmNames(d.Record.Name) {
		if alarm, found := d.Alarms[name]; !found || alarm.Firing || d.Since(alarm.Changed) < d.Policy.Bake {
			return
		}
	}
	prove(d, ref.Good)
}

func prove(d *rollout.Draft, image string) {
	rollout.Put(&d.Record.Proofs, image, d.Now)
	trust.ForgetProofs(d.Record.Proofs, d.Now)
}

func start(d *rollout.Draft) {
	ro := d.NewRollout()
	for _, ref := range d.ImageRefs {
		if ref.Target != "" {
			ro.To[ref.Name] = ref.Target
		}
	}
	why := "its window is open"
	if order := d.Record.Order; order != nil {
		why = rollout.Asked(order.Origin)
		demand.Adopt(d)
		evidence.IgnoreDownBalancers(d)
	} else {
		ro.Closes, _ = rollout.Closing(d.Policy.Calendar, d.Now)
	}
	d.Record.Deferred = time.Time{}
	d.Show(rollout.Updating, rollout.Problemf("starting", rollout.NoRemedyNeeded, "starting the rollout to %s", ro.To))
	d.Announce(rollout.EventStarted, rollout.Problemf("started", "", "rolling to %s: %s", ro.To, why))
}
