package demand

import (
	"slices"

	"github.com/amiroll/amiroll/internal/rollout"
)

// concerns reports whether there is a rollout, and it is about any of the order's aliases.
func concerns(d *rollout.Draft, order *rollout.QueuedOrder) bool {
	ro := d.Record.Rollout
	if ro == nil || len(order.Aliases) == 0 {
		return ro != nil
	}
	moved := ro.Changed()
	if len(moved) == 0 {
		moved = ro.To
	}
	return slices.ContainsFunc(d.Record.ImageRefs, func(ref rollout.ImageRef) bool { return moved[ref.Name] != "" && order.Covers(ref.Alias) })
}

const undoGoesOn = "it is being rolled back, which a request does not cancel"

func judgeCancel(d *rollout.Draft, order *rollout.QueuedOrder) (aliases []string, refusal string) {
	orders := d.Record.Orders()
	dropsOne := slices.ContainsFunc(orders[:slices.Index(orders, order)], func(earlier *rollout.QueuedOrder) bool {
		return (earlier != d.Record.Order || !d.Record.Serving()) && slices.ContainsFunc(aliasesOf(d, earlier), order.Covers)
	})
	if concerns(d, order) && d.Record.Rollout.Undo != nil && !dropsOne {
		return nil, undoGoesOn
	}
	return nil, ""
}

// takeCancel answers at once a cancellation that has no rollout to stop, and otherwise puts it first.
func takeCancel(d *rollout.Draft, order *rollout.QueuedOrder) {
	switch ro := d.Record.Rollout; {
	case concerns(d, order) && ro.Undo == nil:
		if d.Record.Order != order {
			stepAside(d)
			takeFirst(d, order)
		}
	case concerns(d, order):
		closeOrder(d, order, rollout.Done, "the waiting requests are dropped; "+undoGoesOn)
	case ro != nil:
		closeOrder(d, order, rollout.Done, "no rollout of that alias was running")
	default:
		cancel(d, order)
	}
}

func cancel(d *rollout.Draft, order *rollout.QueuedOrder) {
	ending := rollout.Cancelled.Ending(rollout.Problemf("cancelled", d.Record.CancelledRemedy(),
		"cancelled %s", rollout.Asked(order.Origin)))
	switch ro := d.Record.Rollout; {
	case ro == nil:
		if _, open := rollout.Closing(d.Policy.Calendar, d.Now); open {
			d.BackOff(ending)
		}
		closeOrder(d, order, rollout.Done, "no rollout was running")
	case ro.Undo != nil:
		closeOrder(d, order, rollout.Refused, undoGoesOn)
	default:
		for _, ref := range d.ImageRefs {
			if ref.Chosen.Image == ro.Changed()[ref.Name] {
				ref.Chosen = rollout.ImageChoice{}
			}
		}
		if ro.Stop == nil || ro.Stop.Cause != rollout.Cancelled {
			d.Stop(ending)
		}
		answer(d, order, rollout.Running, "")
	}
}
