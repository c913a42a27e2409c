package demand

import (
	"slices"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/rollout"
)

// answer writes the order's receipt, unless it says the same already.
func answer(d *rollout.Draft, order *rollout.QueuedOrder, state rollout.ReceiptState, reason string) {
	old, _ := d.Record.Receipt(order.ID)
	receipt := rollout.Receipt{ID: order.ID, Action: order.Action, State: state, Reason: reason, At: old.At}
	if receipt == old {
		return
	}
	receipt.At = d.Now
	d.Record.Receipts = append(slices.DeleteFunc(d.Record.Receipts, func(old rollout.Receipt) bool {
		return old.ID == order.ID || (old.State.Final() && d.Since(old.At) > 2*rollout.OrderMemory)
	}), receipt)
}

// closeOrder gives an order its final answer.
func closeOrder(d *rollout.Draft, order *rollout.QueuedOrder, state rollout.ReceiptState, reason string) {
	r := d.Record
	answer(d, order, state, reason)
	if r.Backlog = slices.DeleteFunc(r.Backlog, func(other *rollout.QueuedOrder) bool { return other == order }); r.Order == order {
		r.Order = nil
	}
	if state == rollout.Refused || state == rollout.Expired {
		// Whoever asked may not be watching, and must not take it as done.
		d.Announce(rollout.EventStopped, rollout.Problemf(string(state), "Remove the cause, and run "+r.Repeat(order.Order)+" again.",
			"a %s request was not carried out: %s", order.Action, reason))
		event := &r.Outbox[len(r.Outbox)-1]
		event.From, event.To, event.Origin = nil, nil, &order.Origin
		event.Rollout, event.Images, event.Severity = "", nil, rollout.Critical
	}
}

// CloseServed answers the order whose rollout has ended. It leaves alone one that was waiting for that.
func CloseServed(d *rollout.Draft, state rollout.ReceiptState, reason string) {
	if order := d.Record.Order; order != nil && order.Action == directive.Cancel {
		closeOrder(d, order, rollout.Done, reason)
	} else if d.Record.Serving() {
		closeOrder(d, order, state, reason)
	}
	promote(d)
}

// RefuseAll answers every order that the workload holds.
func RefuseAll(d *rollout.Draft, reason string) {
	for _, order := range d.Record.Orders() {
		closeOrder(d, order, rollout.Refused, reason)
	}
}
