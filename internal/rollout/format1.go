package rollout

import (
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/directive"
)

// upgrade fills in what the first release kept only in a problem's code. No other decision reads one.
func (r *Record) upgrade(now time.Time) {
	if r.Typed {
		return
	}
	r.Typed = true
	r.Queued = r.Rollout == nil && slices.Contains([]string{"queued", "first-trial", "in-order"}, r.Why.Code)
	if r.Told != "" {
		r.Notified, r.Told = []Notice{{Key: r.attempt() + r.Told}}, ""
	}
	if order := r.Order; order != nil {
		order.Accepted, order.Seen = true, order.At
		if !r.Queued && r.Rollout == nil && order.Action != directive.Cancel {
			order.StalledSince = order.At
		}
	}
	if refused := r.Refused; refused != nil {
		r.Refused = &RefusedCall{Kind: refused.Kind, Problem: refused.Problem, Cause: NeedsFix}
		if refused.Problem.Code == "missing-permission" {
			r.Refused.Cause = Denied
		}
	}
	ro := r.Rollout
	if ro == nil {
		return
	}
	if (r.Phase == Refreshing || r.Phase == Baking) && ro.Stop == nil {
		ro.Arrived = now
	}
	if ro.Stop != nil {
		ro.Stop = new(*ro.Stop)
		ro.Stop.Cause = map[string]Cause{"too-late": TooLate, "window-closed": WindowClosed, "cancelled": Cancelled}[ro.Stop.Problem.Code]
	}
	if ro.Undo != nil && ro.Undo.Stuck != nil && ro.Undo.Stuck.Problem.Code == "pin-not-allowed" {
		// This is now found afresh by each decision.
		ro.Undo.Stuck = nil
	}
}
