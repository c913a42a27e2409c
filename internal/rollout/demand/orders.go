package demand

import (
	"slices"

	"github.com/amiroll/amiroll/internal/request"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/target"
)

func answer(d *rollout.Draft, order request.Order, state rollout.ReceiptState, reason string) {
	d.Record.Receipts = slices.DeleteFunc(d.Record.Receipts, func(old rollout.Receipt) bool {
		return old.ID == order.ID || (old.State.Final() && d.Since(old.At) > 2*rollout.OrderMemory)
	})
	d.Record.Receipts = append(d.Record.Receipts, rollout.Receipt{ID: order.ID, Action: order.Action, State: state, Reason: reason, At: d.Now})
	if state == rollout.Refused || state == rollout.Expired {
		// Whoever asked may not be watching, and must not take it as done.
		d.Announce(rollout.EventStopped, rollout.Problemf(string(state), "Remove the cause, and send the request again.", "a %s request was not carried out: %s", order.Action, reason))
		event := &d.Record.Outbox[len(d.Record.Outbox)-1]
		event.From, event.To, event.Origin = nil, nil, &order.Origin
	}
}

func CloseOrder(d *rollout.Draft, state rollout.ReceiptState, reason string) {
	if order := d.Record.Order; order != nil {
		answer(d, *order, state, reason)
		d.Record.Order = nil
	}
}

func servingOrder(d *rollout.Draft) bool {
	ro := d.Record.Rollout
	return d.Record.Order != nil && ro != nil && ro.Origin != nil && ro.Origin.ID == d.Record.Order.ID
}

// CloseOwnOrder leaves alone an order that is waiting for this rollout to end.
func CloseOwnOrder(d *rollout.Draft, state rollout.ReceiptState, reason string) {
	if order := d.Record.Order; order != nil && order.Action == request.Cancel {
		CloseOrder(d, rollout.Done, reason)
	} else if servingOrder(d) {
		CloseOrder(d, state, reason)
	}
}

// NewOrders returns the orders that have no answer yet, and expires those that are too old to take.
func NewOrders(d *rollout.Draft) []request.Order {
	var fresh []request.Order
	for _, order := range d.Orders {
		switch _, answered := d.Record.Receipt(order.ID); {
		case answered || d.Since(order.At) > rollout.OrderMemory:
		case d.Since(order.At) > request.StartWithin && d.Since(order.At) < request.QueueWithin && d.Unread == nil && d.Peers.UnderWay(order.ID):
			// In a large fleet the roller may take this long to reach it: it has only waited its turn.
			d.Record.Why.Code = rollout.CodeQueued
			fresh = append(fresh, order)
		case d.Since(order.At) > request.StartWithin:
			answer(d, order, rollout.Expired, "the roller did not run, or could not read the workload, in time")
		default:
			fresh = append(fresh, order)
		}
	}
	return fresh
}

// TakeOrders serves the newest order; it replaces any before it.
func TakeOrders(d *rollout.Draft) {
	for _, order := range NewOrders(d) {
		if d.Record.Rollout != nil && d.Detail == nil {
			d.NeedsLook = true
			return
		}
		CloseOrder(d, rollout.Superseded, "a later request took its place")
		order.Workloads = nil
		d.Record.Order = &order
		answer(d, order, rollout.Queued, "")
	}
	switch order := d.Record.Order; {
	case order == nil || servingOrder(d):
	case order.Action == request.Cancel:
		cancel(d, *order)
	case d.Since(order.At) > request.QueueWithin:
		CloseOrder(d, rollout.Expired, "it could not start in time: "+d.Record.Why.Reason)
	case d.Since(order.At) > request.StartWithin && d.Record.Rollout == nil && !rollout.IsQueue(d.Record.Why.Code):
		CloseOrder(d, rollout.Expired, "it could not start in time: "+d.Record.Why.Reason)
	case d.Policy.Observe:
		CloseOrder(d, rollout.Refused, "the policy only observes")
	case d.Record.Rollout == nil:
	case d.Detail == nil:
		d.NeedsLook = true
	case order.Action == request.Rollback:
		rollBackOnOrder(d, *order)
	case d.Record.Rollout.Undo == nil && d.Record.Rollout.Stop == nil:
		supersede(d, *order)
	}
}

func cancel(d *rollout.Draft, order request.Order) {
	why := rollout.Problemf("cancelled", "None needed: it goes on in the next window. A refresh request goes on now.", "cancelled %s", rollout.Asked(order.Origin))
	ending := rollout.Ending{Problem: why, Retry: rollout.RetryNextWindow, InPlace: true}
	switch ro := d.Record.Rollout; {
	case ro == nil:
		if _, open := rollout.Closing(d.Policy.Calendar, d.Now); open {
			d.NoteSetback(ending)
		}
		CloseOrder(d, rollout.Done, "no rollout was running")
	case ro.Undo != nil:
		CloseOrder(d, rollout.Refused, "it is being rolled back, which a request does not cancel")
	case ro.Stop == nil || ro.Stop.Problem.Code != why.Code:
		for _, t := range d.Tracks {
			if t.Hold.Image == ro.Changed()[t.Handle] {
				t.Hold = rollout.Hold{}
			}
		}
		d.Stop(ending)
		answer(d, order, rollout.Running, "")
	}
}

// supersede makes way for a refresh order, or takes over a rollout that is already going where the order wants.
func supersede(d *rollout.Draft, order request.Order) {
	ro := d.Record.Rollout
	if d.Blind != nil || len(d.Tracks) == 0 {
		return
	}
	same := !order.Force
	for _, t := range d.Tracks {
		image, objection := target.OrderedTarget(d, t, &order)
		if objection != nil {
			CloseOrder(d, rollout.Refused, objection.Reason)
			return
		}
		same = same && (image == "" || image == ro.To[t.Handle])
	}
	switch {
	case same:
		AdoptOrder(d)
	case d.Paused() != nil:
		KeepOrderWaiting(d, d.Paused())
	default:
		d.Stop(rollout.Ending{InPlace: true, Problem: rollout.Problemf("superseded", rollout.NoRemedyNeeded, "superseded %s", rollout.Asked(order.Origin))})
	}
}

// AdoptOrder makes the rollout the order's.
func AdoptOrder(d *rollout.Draft) {
	ro, order := d.Record.Rollout, *d.Record.Order
	ro.Origin, ro.Force = &order.Origin, order.Force
	if order.Action == request.Refresh {
		if !ro.Begun {
			ro.Firing = d.Firing()
		}
		holdOrdered(d, order, ro.To)
	}
	d.Record.Setback = nil
	answer(d, order, rollout.Running, "")
}

func holdOrdered(d *rollout.Draft, order request.Order, images rollout.Images) {
	for _, t := range d.Tracks {
		if image := images[t.Handle]; image != "" {
			t.Hold = rollout.Hold{Image: image, While: t.Present, Why: rollout.Asked(order.Origin)}
		}
	}
}

// CloseIdleOrder answers a refresh order that cannot or need not roll anything.
func CloseIdleOrder(d *rollout.Draft, objection *rollout.Obstacle) {
	if objection != nil {
		CloseOrder(d, rollout.Refused, objection.Reason)
		return
	}
	images := rollout.Images{}
	for _, t := range d.Tracks {
		images[t.Handle] = t.Target
		delete(d.Record.Bars, t.Target)
	}
	holdOrdered(d, *d.Record.Order, images)
	CloseOrder(d, rollout.Done, "nothing to replace: it already runs "+images.String())
}

// KeepOrderWaiting lets an order wait a while for a cure, and longer for its turn, but never for days.
func KeepOrderWaiting(d *rollout.Draft, why *rollout.Obstacle) {
	order := d.Record.Order
	if order == nil {
		return
	}
	if !rollout.IsQueue(why.Code) && d.Since(order.At) > request.StartWithin {
		CloseOrder(d, rollout.Expired, "it could not start in time: "+why.Reason)
	} else if receipt, _ := d.Record.Receipt(order.ID); receipt.Reason != why.Reason {
		answer(d, *order, rollout.Queued, why.Reason)
	}
}

func Rest(d *rollout.Draft, why *rollout.Obstacle) {
	KeepOrderWaiting(d, why)
	switch why.Phase {
	case rollout.Blocked:
		d.Block(why.Problem)
	case rollout.Current:
		if !d.Record.HookTrouble() {
			d.Record.Told = ""
		}
		fallthrough
	default:
		d.Show(why.Phase, why.Problem)
	}
}
