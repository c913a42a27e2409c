package demand

import (
	"cmp"
	"time"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

// expire ends the orders that have waited too long for a cure, or that the roller has been away from. Waiting its turn never ends one.
func expire(d *rollout.Draft) {
	for _, order := range d.Record.Orders() {
		receipt, _ := d.Record.Receipt(order.ID)
		switch {
		case receipt.State == rollout.Running:
		case d.Since(order.Seen) > directive.RollerAway:
			closeOrder(d, order, rollout.Expired, "it could not start in time: the roller did not run")
		case stalledFor(d, order) > directive.StartWithin:
			closeOrder(d, order, rollout.Expired, "it could not start in time: "+cmp.Or(receipt.Reason, "the roller did not run, or could not read the workload"))
		case d.Since(order.Seen) >= time.Hour:
			order.Seen = d.Now
		}
	}
}

func stalledFor(d *rollout.Draft, order *rollout.QueuedOrder) time.Duration {
	return order.Stalled + d.Since(cmp.Or(order.StalledSince, d.Now))
}

func noteWait(d *rollout.Draft, order *rollout.QueuedOrder, stalled bool) {
	if stalled {
		order.StalledSince = cmp.Or(order.StalledSince, d.Now)
	} else {
		order.Stalled, order.StalledSince = stalledFor(d, order), time.Time{}
	}
}

// waitForTurn stops the clock of the orders that wait only for the running rollout.
func waitForTurn(d *rollout.Draft) {
	for _, order := range d.Record.Orders() {
		switch receipt, _ := d.Record.Receipt(order.ID); {
		case receipt.State == rollout.Running:
		case !order.Accepted:
			noteWait(d, order, true)
		case order.Action == directive.Refresh && d.Paused() != nil:
			noteWait(d, order, true)
			answer(d, order, rollout.Queued, d.Paused().Reason)
		default:
			noteWait(d, order, false)
			answer(d, order, rollout.Queued, "waiting its turn: the workload's present rollout must end first")
		}
	}
}

// Wait tells the orders that have not started what is in their way.
func Wait(d *rollout.Draft, why *rollout.Obstacle) {
	for _, order := range d.Record.Orders() {
		if receipt, _ := d.Record.Receipt(order.ID); receipt.State == rollout.Running {
			continue
		}
		noteWait(d, order, !why.Queue)
		answer(d, order, rollout.Queued, why.Reason)
	}
}

// WaitUnread is all that can be done for the orders of a workload that cannot be read.
func WaitUnread(d *rollout.Draft, why fleet.Problem) {
	enlist(d)
	expire(d)
	Wait(d, &rollout.Obstacle{Problem: why})
}

// Rest shows what a workload with no rollout is, and has its orders wait for that.
func Rest(d *rollout.Draft, why *rollout.Obstacle) {
	Wait(d, why)
	switch why.Phase {
	case rollout.Blocked:
		d.Block(why.Problem)
	case rollout.RolledBack:
		d.ShowRolledBack(why.Problem)
	default:
		d.Show(why.Phase, why.Problem)
	}
	d.Record.Queued = why.Queue
}
