// Package demand holds what people have asked of a workload: which order is served, and what becomes of the others.
package demand

import (
	"slices"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/rollout"
)

// Take takes in new orders, and lets the first act on a rollout that is running.
func Take(d *rollout.Draft) {
	enlist(d)
	expire(d)
	for _, order := range slices.Clone(d.Record.Backlog) {
		if !order.Accepted && slices.Contains(d.Record.Backlog, order) && canJudge(d, order) {
			judge(d, order)
		}
	}
	if d.Policy.Observe {
		refuseUnstarted(d)
	}
	if d.Record.Serving() && d.Record.Step() == rollout.Baking && hasWorkNow(d, next(d)) {
		closeOrder(d, d.Record.Order, rollout.Done, "its instances are replaced; another request cut the bake short")
	}
	promote(d)
	switch order := d.Record.Order; {
	case order == nil || d.Record.Serving():
	case order.Action == directive.Cancel:
		cancel(d, order)
	case d.Record.Rollout == nil || d.Unknown != nil:
	case order.Action == directive.Rollback:
		rollBackRunning(d, order)
	case d.Record.Rollout.Undo == nil && d.Record.Rollout.Stop == nil:
		refreshRunning(d, order)
	}
	if step := d.Record.Step(); step != rollout.AtRest && step != rollout.Failed {
		waitForTurn(d)
	}
}

const onlyObserves = "the policy only observes"

// refuseUnstarted includes the backlog, whose next order would otherwise start as soon as the rollout ends.
func refuseUnstarted(d *rollout.Draft) {
	for _, order := range d.Record.Orders() {
		if order.Action != directive.Cancel && (order != d.Record.Order || !d.Record.Serving()) {
			closeOrder(d, order, rollout.Refused, onlyObserves)
		}
	}
}

// hasWorkNow reports whether a waiting order is worth cutting a bake short for.
func hasWorkNow(d *rollout.Draft, order *rollout.QueuedOrder) bool {
	if order == nil || d.Unknown != nil {
		return false
	}
	return order.Action == directive.Rollback || (d.Paused() == nil && replacesAny(d, order))
}

// enlist puts the orders that have no answer yet in the backlog.
func enlist(d *rollout.Draft) {
	for _, order := range d.Orders {
		if _, answered := d.Record.Receipt(order.ID); answered || d.Since(order.At) > rollout.OrderMemory {
			continue
		}
		order.Workloads = nil
		taken := &rollout.QueuedOrder{Order: order, StalledSince: order.At, Seen: order.At}
		if d.Unread == nil && d.Peers.UnderWay(order.ID) {
			// In a large fleet the roller may take hours to reach it: it has only waited its turn.
			taken.StalledSince = d.Now
		}
		d.Record.Backlog = append(d.Record.Backlog, taken)
		answer(d, taken, rollout.Queued, "")
	}
}

// canJudge reports whether enough is known to accept or refuse the order.
func canJudge(d *rollout.Draft, order *rollout.QueuedOrder) bool {
	if order.Action == directive.Cancel || d.Policy.Observe {
		return true
	}
	fit := len(d.ImageRefs) > 0 && d.Unreadable == nil && (d.Record.Rollout != nil || d.Unfit == nil)
	return d.Unknown == nil && fit && (d.BadAlias == nil || order.Action == directive.Rollback)
}

// judge refuses an order, which then touches nothing, or lets it take the place of the earlier ones for its aliases.
func judge(d *rollout.Draft, order *rollout.QueuedOrder) {
	var aliases []string
	var refusal string
	switch {
	case order.Action == directive.Cancel:
		aliases, refusal = judgeCancel(d, order)
	case d.Policy.Observe:
		refusal = onlyObserves
	case order.Action == directive.Rollback:
		aliases, refusal = judgeRollback(d, order)
	default:
		aliases, refusal = judgeRefresh(d, order)
	}
	if refusal != "" {
		closeOrder(d, order, rollout.Refused, refusal)
		return
	}
	order.Accepted = true
	if len(aliases) > 0 && len(aliases) < len(d.Record.Subject.Aliases) {
		order.Aliases = aliases
	}
	earlier := d.Record.Orders()
	for _, other := range earlier[:slices.Index(earlier, order)] {
		supersede(d, other, order)
	}
	if order.Action == directive.Cancel {
		takeCancel(d, order)
	}
	if first := d.Record.Order; order.Action == directive.Rollback && first != nil && first.Action == directive.Refresh && !d.Record.Serving() {
		// What holds the refresh up, a pause say, is nothing to a rollback.
		stepAside(d)
	}
}

func aliasesOf(d *rollout.Draft, order *rollout.QueuedOrder) []string {
	return slices.DeleteFunc(slices.Clone(d.Record.Subject.Aliases), func(alias string) bool { return !order.Covers(alias) })
}

// supersede takes a later order's aliases from an earlier one.
func supersede(d *rollout.Draft, earlier, later *rollout.QueuedOrder) {
	r, before := d.Record, aliasesOf(d, earlier)
	left := slices.DeleteFunc(slices.Clone(before), later.Covers)
	switch first := earlier == r.Order; {
	case first && isEnding(d, later):
	case len(left) == 0:
		closeOrder(d, earlier, rollout.Superseded, "a later request took its place")
	case len(left) < len(before):
		if earlier.Aliases = left; first {
			stepAside(d)
			takeFirst(d, later)
		}
	}
}

// isEnding reports whether the first order's work is already being undone or stopped, which the later one will not change.
func isEnding(d *rollout.Draft, later *rollout.QueuedOrder) bool {
	r := d.Record
	undoing := r.Serving() && r.Rollout.Undo != nil
	stopping := r.Step() == rollout.Stopping && (r.Serving() || r.Order.Action == directive.Cancel)
	return (undoing && later.Action != directive.Rollback) || (stopping && later.Action == directive.Refresh)
}

// stepAside puts the first order back, to be served next. A cancellation cannot wait: it is about the rollout that runs now.
func stepAside(d *rollout.Draft) {
	switch r := d.Record; {
	case r.Order == nil:
	case r.Order.Action == directive.Cancel:
		closeOrder(d, r.Order, rollout.Superseded, "a later request took over the rollout that it was stopping")
	default:
		answer(d, r.Order, rollout.Queued, "another request goes first")
		r.Order, r.Backlog = nil, slices.Insert(r.Backlog, 0, r.Order)
	}
}

func takeFirst(d *rollout.Draft, order *rollout.QueuedOrder) {
	d.Record.Order = order
	d.Record.Backlog = slices.DeleteFunc(d.Record.Backlog, func(other *rollout.QueuedOrder) bool { return other == order })
}

// next is the oldest accepted rollback, or else refresh. Accepted orders share no alias, so none undoes another by going first.
func next(d *rollout.Draft) *rollout.QueuedOrder {
	for _, action := range []string{directive.Rollback, directive.Refresh} {
		for _, order := range d.Record.Backlog {
			if order.Accepted && order.Action == action {
				return order
			}
		}
	}
	return nil
}

func promote(d *rollout.Draft) {
	if order := next(d); order != nil && d.Record.Order == nil {
		takeFirst(d, order)
	}
}
