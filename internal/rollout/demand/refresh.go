package demand

import (
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/target"
)

func judgeRefresh(d *rollout.Draft, order *rollout.QueuedOrder) (aliases []string, refusal string) {
	for _, ref := range d.ImageRefs {
		image, objection := target.Ordered(d, ref, order.Order)
		if objection != nil {
			return nil, objection.Reason
		}
		if image != "" && !slices.Contains(aliases, ref.Alias) {
			aliases = append(aliases, ref.Alias)
		}
	}
	return aliases, ""
}

func replacesAny(d *rollout.Draft, order *rollout.QueuedOrder) bool {
	return order.Force || slices.ContainsFunc(d.ImageRefs, func(ref *rollout.LiveImageRef) bool {
		image, _ := target.Ordered(d, ref, order.Order)
		return image != "" && !ref.SettledOn(image)
	})
}

// refreshRunning makes way for a refresh order, or takes over a rollout that is already going where the order wants.
func refreshRunning(d *rollout.Draft, order *rollout.QueuedOrder) {
	if !canJudge(d, order) {
		return
	}
	same := !order.Force
	for _, ref := range d.ImageRefs {
		image, objection := target.Ordered(d, ref, order.Order)
		if objection != nil {
			closeOrder(d, order, rollout.Refused, objection.Reason)
			return
		}
		same = same && (image == "" || image == d.Record.Rollout.To[ref.Name])
	}
	switch {
	case same:
		Adopt(d)
	case d.Paused() != nil:
		Wait(d, d.Paused())
	default:
		giveWay(d, order)
	}
}

func giveWay(d *rollout.Draft, order *rollout.QueuedOrder) {
	d.Stop(rollout.GaveWay.Ending(rollout.Problemf("superseded", rollout.NoRemedyNeeded, "superseded %s", rollout.Asked(order.Origin))))
}

// Adopt makes the rollout the first order's.
func Adopt(d *rollout.Draft) {
	ro, order := d.Record.Rollout, d.Record.Order
	ro.Origin, ro.Force = new(order.Origin), order.Force
	if order.Action == directive.Refresh {
		if !ro.Begun {
			// One that has fired since the request, with the rollout under way, is not what the person went past.
			known := fleet.Later(order.At, ro.Started)
			ro.Firing = slices.DeleteFunc(d.Firing(), func(name string) bool { return d.Alarms[name].Changed.After(known) })
		}
		hold(d, order, ro.To)
	}
	// A cancellation goes on holding the aliases that the order does not name.
	if backoff := d.Record.Backoff; backoff != nil && (backoff.Targets != "" || len(aliasesOf(d, order)) == len(d.Record.Subject.Aliases)) {
		d.Record.Backoff = nil
	}
	order.Stalled, order.StalledSince = 0, time.Time{}
	answer(d, order, rollout.Running, "")
}

// hold keeps the order's image references on their images until their aliases move.
func hold(d *rollout.Draft, order *rollout.QueuedOrder, images rollout.Images) {
	for _, ref := range d.ImageRefs {
		if image := images[ref.Name]; image != "" && order.Covers(ref.Alias) {
			ref.Chosen = rollout.ImageChoice{Image: image, While: ref.Present, Why: rollout.Asked(order.Origin)}
		}
	}
}

// CloseIdle answers a refresh order that cannot or need not roll anything.
func CloseIdle(d *rollout.Draft, objection *rollout.Obstacle) {
	defer promote(d)
	order := d.Record.Order
	if objection != nil {
		closeOrder(d, order, rollout.Refused, objection.Reason)
		return
	}
	images := rollout.Images{}
	for _, ref := range d.ImageRefs {
		images[ref.Name] = ref.Target
		delete(d.Record.Bars, ref.Target)
	}
	hold(d, order, images)
	closeOrder(d, order, rollout.Done, "nothing to replace: it already runs "+images.String())
}
