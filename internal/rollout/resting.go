package rollout

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/request"
	"github.com/amiroll/amiroll/internal/trust"
)

// resting serves current, waiting, blocked and rolled-back: no rollout exists, and one may start.
func (d *decider) resting() {
	if d.Detail != nil {
		d.r.Looked.StackUpdated, d.r.Looked.Again = d.stackUpdated(), false
	}
	if why := d.unfit(); why != nil {
		if why.phase == Blocked {
			// Whether it is behind cannot be known, so its deadline runs.
			d.r.BehindSince = cmp.Or(d.r.BehindSince, d.Now)
		} else if d.blind == nil && len(d.tracks) > 0 {
			d.noteBehind()
		}
		d.rest(why)
		return
	}
	for _, t := range d.tracks {
		d.noteLaunching(t)
		d.noteGood(t)
		d.proveByRunning(t)
	}
	if order := d.r.Order; order != nil && order.Action == request.Rollback {
		if d.orderedRollback() {
			return
		}
	}
	if why := d.consider(); why != nil {
		d.rest(why)
	}
}

// consider starts the rollout that is due, or says what the workload is instead.
func (d *decider) consider() *obstacle {
	passedOver := d.chooseTargets()
	if order := d.r.Order; order != nil && order.Action == request.Refresh && (passedOver != nil || !d.due()) {
		d.closeIdleOrder(passedOver)
		passedOver = d.chooseTargets()
	}
	d.noteBehind()
	d.dropCuredSetback()
	if !d.due() {
		d.r.Estimate, d.r.Unfitted = 0, time.Time{}
		return cmp.Or(d.gateBlock(), passedOver, d.leftBehind(), &obstacle{phase: Current})
	}
	d.r.Estimate = d.estimate()
	// One close look for each new target finds, days ahead, what only a close look can.
	if d.Detail == nil && d.r.Looked.Targets != d.r.targets() {
		d.needsLook = true
		return nil
	}
	d.r.Looked.Targets = d.r.targets()
	why := d.mayStart()
	switch {
	case d.Detail == nil && d.was == Blocked && why != nil && why.phase != Blocked && d.UpdatesAsRoller() && d.updatesStack():
		// The block that has gone may have hidden a denied launch.
		d.needsLook = true
	case why != nil:
		if passedOver != nil && why.phase == Waiting {
			why.Reason += "; " + passedOver.Reason
		}
	case d.Detail == nil:
		d.needsLook = true
	default:
		d.start()
	}
	return why
}

func (d *decider) rest(why *obstacle) {
	d.keepOrderWaiting(why)
	switch why.phase {
	case Blocked:
		d.block(why.Problem)
	case Current:
		if !d.r.hookTrouble() {
			d.r.Told = ""
		}
		fallthrough
	default:
		d.show(why.phase, why.Problem)
	}
}

// clearFor is how long a block must have been gone for its return to be news. One that comes and goes with scaling is not.
const clearFor = time.Hour

func (d *decider) block(why fleet.Problem) {
	if (d.was == Waiting || d.was == RolledBack) && d.since(d.r.Since) >= clearFor {
		d.r.Told = ""
	}
	d.show(Blocked, why)
	d.announceOnce(EventBlocked, why)
}

// unfit finds what keeps amiroll from even choosing a target.
func (d *decider) unfit() *obstacle {
	if trouble := d.PolicyProblem; trouble != nil {
		if !trouble.Passing() {
			return &obstacle{*trouble, Blocked}
		}
		return d.troubled(*trouble)
	}
	if stack := d.Workload.Stack; stack != nil && stack.Busy() {
		return stackBusy(*stack)
	}
	if len(d.Workload.Problems) > 0 {
		return &obstacle{d.Workload.Problems[0], Blocked}
	}
	if d.blind != nil {
		if d.blind.Kind != fleet.Transient {
			return &obstacle{d.blind.Problem(), Blocked}
		}
		return d.troubled(d.blind.Problem())
	}
	if len(d.tracks) == 0 {
		return blocks("no-group", "Add a group to the stack, or take the stack out of the policy.", "amiroll found no group to roll")
	}
	return firstOf(d.tracks, d.badAlias)
}

// troubled keeps what was last known through a passing fault.
func (d *decider) troubled(trouble fleet.Problem) *obstacle {
	d.r.Trouble = &trouble
	if d.r.Phase == "" || d.r.Phase.InFlight() || d.r.Phase == Baking {
		return &obstacle{trouble, Waiting}
	}
	return &obstacle{d.r.Why, d.r.Phase}
}

func (d *decider) badAlias(t *track) *obstacle {
	value, exists := d.Values[t.Alias]
	if !exists {
		return blocks("alias-missing", "Create the parameter, or name the right one as the policy's alias.",
			"the alias %s does not exist", t.Alias)
	}
	if _, ok := fleet.ImageOfAlias(value); !ok {
		return blocks("alias-unreadable", `Store an AMI id in it, or JSON with "image_id".`, "the alias %s does not name an AMI", t.Alias)
	}
	if t.Binding == fleet.LaunchTime && t.feed().Image == "" {
		return blocks("pin-missing", "Store the running image's id in it; terraform/modules/pin does that.",
			"the launch template reads %s, which does not hold an AMI id", t.Handle)
	}
	return nil
}

// due reports whether a rollout would change anything.
func (d *decider) due() bool {
	return slices.ContainsFunc(d.tracks, func(t *track) bool {
		if t.Target == "" {
			return false
		}
		return !t.launches(t.Target) || slices.ContainsFunc(t.instances, func(i placed) bool {
			return i.Image != "" && (i.Image != t.Target || d.forced()) && !d.ignored(i.Instance)
		})
	})
}

// leftBehind names instances on another image that the policy tells refreshes to pass by.
func (d *decider) leftBehind() *obstacle {
	var left []string
	for _, t := range d.tracks {
		for _, instance := range t.instances {
			if instance.Image != t.Target && (instance.Image != "" || !instance.Starting()) {
				left = append(left, instance.ID)
			}
		}
	}
	if len(left) == 0 {
		return nil
	}
	return waits("left-behind",
		"Lift their protection, return them from standby or terminate them; or change the policy's refresh.protected or refresh.standby.",
		"not seen on the target image, and left alone: %s", listed(left))
}

func (d *decider) noteBehind() {
	var since time.Time
	for _, t := range d.tracks {
		if t.settledOn(t.Present) {
			continue
		}
		from := cmp.Or(d.Histories[t.Alias].Superseded(t.Good), d.r.BehindSince, d.Now)
		if since.IsZero() || from.Before(since) {
			since = from
		}
	}
	d.r.BehindSince = since
}

func (d *decider) watchDeadline() {
	deadline := d.r.BehindSince.Add(d.Policy.Deadline)
	overdue := !d.r.BehindSince.IsZero() && d.Policy.Deadline > 0 && d.Now.After(deadline)
	if overdue && !d.r.Overdue {
		d.announce(EventOverdue, problem("overdue", d.r.Why.Remedy,
			"behind since %s, and its deadline passed at %s: %s", stamp(d.r.BehindSince), stamp(deadline), d.r.Why.Reason))
	}
	d.r.Overdue = overdue
}

// proveByRunning credits an image that got here without a rollout, such as the one found at install.
// Otherwise a later wave would wait for ever for an image that the earlier one already runs.
func (d *decider) proveByRunning(t *track) {
	if _, proved := d.r.Proofs[t.Good]; proved || d.Policy.Observe || t.Good == t.Doubted || d.barred(t.Good) {
		return
	}
	if _, troubled := d.r.TroubleAtRest(); troubled {
		return
	}
	if !t.serves(t.Good) || !t.settledOn(t.Good) || d.since(t.GoodSince) < d.Policy.Bake || d.gateWait() != nil {
		return
	}
	for _, name := range d.Policy.AlarmNames(d.r.Name) {
		if alarm, found := d.Alarms[name]; !found || alarm.Firing || d.since(alarm.Changed) < d.Policy.Bake {
			return
		}
	}
	d.prove(t.Good)
}

func (d *decider) prove(image string) {
	put(&d.r.Proofs, image, d.Now)
	trust.ForgetProofs(d.r.Proofs, d.Now)
}

func (d *decider) start() {
	ro := d.newRollout()
	for _, t := range d.tracks {
		if t.Target != "" {
			ro.To[t.Handle] = t.Target
		}
	}
	why := "its window is open"
	if order := d.r.Order; order != nil {
		why = asked(order.Origin)
		d.adoptOrder()
	} else {
		ro.Closes, _ = closing(d.Policy.Calendar, d.Now)
	}
	d.r.Unfitted = time.Time{}
	d.show(Updating, fleet.Problem{})
	d.announce(EventStarted, problem("started", "", "rolling to %s: %s", ro.To, why))
}

func (d *decider) newRollout() *Rollout {
	ro := &Rollout{ID: d.Now.UTC().Format("20060102-150405"), Started: d.Now, From: Images{}, Launched: Images{}, To: Images{}}
	for _, t := range d.tracks {
		ro.From[t.Handle], ro.Launched[t.Handle] = cmp.Or(t.Good, t.feed().Image), t.feed().Image
		t.Outside = ""
	}
	d.r.Rollout, d.r.Refused = ro, nil
	if strings.HasPrefix(d.r.Told, EventFailed) {
		// If this one fails in the same way, that is news.
		d.r.Told = ""
	}
	return ro
}

func firstOf[T any](items []T, check func(T) *obstacle) *obstacle {
	for _, item := range items {
		if why := check(item); why != nil {
			return why
		}
	}
	return nil
}
