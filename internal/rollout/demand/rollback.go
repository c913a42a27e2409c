package demand

import (
	"cmp"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/request"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/target"
	"github.com/amiroll/amiroll/internal/trust"
)

func rollBackOnOrder(d *rollout.Draft, order request.Order) {
	ro := d.Record.Rollout
	leaving := ro.Changed().List()
	switch {
	case order.Image != "" && !slices.Contains(leaving, order.Image):
		CloseOrder(d, rollout.Refused, "its rollout is not to "+order.Image)
	case len(leaving) == 0:
		d.Stop(rollout.Ending{InPlace: true, Retry: rollout.RetryNextWindow, Problem: rollout.Problemf("cancelled", rollout.NoRemedyNeeded, "cancelled %s", rollout.Asked(order.Origin))})
		CloseOrder(d, rollout.Done, "the rollout changed no image, and is being stopped")
	default:
		beginOrderedUndo(d, order)
	}
}

func beginOrderedUndo(d *rollout.Draft, order request.Order) {
	ro := d.Record.Rollout
	why := rollout.Problemf("rollback-requested", rollout.NoRemedyNeeded, "a rollback was asked for %s", rollout.AskedBy(order.Origin))
	d.Bar(slices.DeleteFunc(ro.Changed().List(), d.Barred), trust.Bar{Reason: why.Reason, Asked: true})
	holdOrdered(d, order, ro.From)
	if ro.Undo == nil {
		d.Undo(rollout.Ending{Problem: why})
	} else {
		d.Unstick()
		ro.Undo.Tries = 0
		d.Show(rollout.RollingBack, why)
	}
	d.Record.Told = ""
	AdoptOrder(d)
}

// OrderedRollback starts a rollback of a workload at rest. It reports whether that settles this decision.
func OrderedRollback(d *rollout.Draft) bool {
	order := *d.Record.Order
	from, to := rollbackEnds(d, order)
	if why := cannotGoBack(d, order, from, to); why != nil {
		CloseOrder(d, rollout.Refused, why.Reason)
		return false
	}
	if why := d.Turn(); why != nil {
		Rest(d, why)
		return true
	}
	if d.NeedsLook = d.Detail == nil; d.NeedsLook {
		return true
	}
	ro := d.NewRollout()
	for handle, image := range to {
		ro.From[handle], ro.To[handle] = from[handle], image
	}
	ro.Begun = true
	beginOrderedUndo(d, order)
	d.Announce(rollout.EventStarted, rollout.Problemf("started", "", "rolling back to %s %s", ro.From, rollout.Asked(order.Origin)))
	return true
}

// rollbackEnds finds what a rollback would return to and leave: a half-made move if there is one,
// else the last finished one.
func rollbackEnds(d *rollout.Draft, order request.Order) (back, leaving rollout.Images) {
	back, leaving = rollout.Images{}, rollout.Images{}
	tracks := slices.DeleteFunc(slices.Clone(d.Tracks), func(t *rollout.LiveTrack) bool { return !order.Covers(t.Alias) })
	var latest time.Time
	for _, t := range tracks {
		other := t.Feed().Image
		if found := slices.IndexFunc(t.Instances, func(i rollout.Instance) bool { return i.Image != "" && i.Image != t.Good }); other == t.Good && found >= 0 {
			other = t.Instances[found].Image
		}
		if other != t.Good && t.Good != "" && other != t.Previous {
			back[t.Handle], leaving[t.Handle] = t.Good, other
		}
		if t.Previous != "" && t.GoodSince.After(latest) {
			latest = t.GoodSince
		}
	}
	if len(leaving) > 0 {
		return back, leaving
	}
	for _, t := range tracks {
		if t.Previous != "" && t.GoodSince.Equal(latest) {
			back[t.Handle], leaving[t.Handle] = t.Previous, t.Good
		}
	}
	return back, leaving
}

func cannotGoBack(d *rollout.Draft, order request.Order, back, leaving rollout.Images) *rollout.Obstacle {
	refuse := func(format string, args ...any) *rollout.Obstacle {
		return &rollout.Obstacle{Problem: rollout.Problemf("", "", format, args...)}
	}
	switch {
	case len(leaving) == 0:
		return refuse("amiroll knows of no earlier image here; send a refresh request with the image that you want")
	case order.Image != "" && !slices.Contains(leaving.List(), order.Image):
		return refuse("it did not last move to %s", order.Image)
	}
	return rollout.FirstOf(d.Tracks, func(t *rollout.LiveTrack) *rollout.Obstacle {
		image, moves := back[t.Handle]
		switch {
		case !moves:
			return nil
		case d.Barred(image) || (order.Image == "" && d.Barred(t.Present) && leaving[t.Handle] == t.Good):
			return refuse("it has already been rolled back to %s; to go further, send a refresh request with an image", t.Good)
		case t.Feed().FollowsOnly() && t.Feed().Image != image:
			return &rollout.Obstacle{Problem: target.FollowsOnly(t)}
		}
		return cmp.Or(target.Quarantined(d, image), target.Unlaunchable(d, t, image))
	})
}
