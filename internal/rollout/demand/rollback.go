package demand

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/target"
	"github.com/amiroll/amiroll/internal/trust"
)

func isRunning(move Reversal) bool { return move.kind == runningMove }

// replacesOnly reports whether the order is about a rollout that changes no image, which there is only stopping.
func replacesOnly(d *rollout.Draft, order *rollout.QueuedOrder) bool {
	return concerns(d, order) && len(d.Record.Rollout.Changed()) == 0 && order.Image == ""
}

func judgeRollback(d *rollout.Draft, order *rollout.QueuedOrder) (aliases []string, refusal string) {
	moves := Reversals(d.Record, order.Order)
	switch {
	case replacesOnly(d, order):
		return nil, ""
	case len(moves) > 0:
	case order.Image == "":
		return nil, "amiroll knows of no earlier image here; run " + d.Record.Command("refresh", "--image", "AMI") + " with the image that you want"
	case d.Record.Rollout != nil:
		return nil, "its rollout is not to " + order.Image
	default:
		return nil, "it did not last move to " + order.Image
	}
	for _, move := range moves {
		if refusal := cannotGoBack(d, order, move); refusal != "" {
			return nil, refusal
		}
		if !slices.Contains(aliases, move.Alias) {
			aliases = append(aliases, move.Alias)
		}
	}
	return aliases, ""
}

// cannotGoBack never refuses to turn a running rollout round: that stops it, and then says what is in the way.
func cannotGoBack(d *rollout.Draft, order *rollout.QueuedOrder, move Reversal) (refusal string) {
	ref := d.ImageRef(move.RefName)
	switch {
	case isRunning(move):
		return ""
	case d.Barred(move.Back) || (order.Image == "" && d.Barred(ref.Present) && move.kind == finishedMove):
		return fmt.Sprintf("it has already been rolled back to %s; to go further, run %s", ref.Good, d.Record.Command("refresh", "--image", "AMI"))
	case order.Image == "" && move.kind == finishedMove && move.At.After(order.At) && d.Histories[ref.Alias].Precedes(move.Leaving, move.Back):
		// Taking that move back would restore the image that the request was meant to leave.
		return fmt.Sprintf("somebody has since taken it back to %s; to go further, run %s", ref.Good, d.Record.Command("refresh", "--image", "AMI"))
	case ref.AnyUse().FollowsOnly() && ref.AnyUse().Image != move.Back:
		return ref.FollowsOnly().Reason
	}
	if why := cmp.Or(target.Quarantined(d, move.Back), target.Unlaunchable(d, ref, move.Back, false)); why != nil {
		return why.Reason
	}
	return ""
}

// rollBackRunning turns the rollout round, or stops one that is about another alias.
func rollBackRunning(d *rollout.Draft, order *rollout.QueuedOrder) {
	switch ro, moves := d.Record.Rollout, Reversals(d.Record, order.Order); {
	case replacesOnly(d, order):
		d.Stop(rollout.Cancelled.Ending(rollout.Problemf("cancelled", rollout.NoRemedyNeeded, "cancelled %s", rollout.Asked(order.Origin))))
		closeOrder(d, order, rollout.Done, "the rollout changed no image, and is being stopped")
	case len(moves) > 0 && !slices.ContainsFunc(moves, func(move Reversal) bool { return !isRunning(move) }):
		beginUndo(d, order, moves)
	case ro.Undo == nil && ro.Stop == nil:
		giveWay(d, order)
	}
}

func beginUndo(d *rollout.Draft, order *rollout.QueuedOrder, moves []Reversal) {
	ro := d.Record.Rollout
	why := rollout.Problemf("rollback-requested", rollout.NoRemedyNeeded, "a rollback was asked for %s", rollout.AskedBy(order.Origin))
	back := rollout.Images{}
	for _, move := range moves {
		if back[move.RefName] = move.Back; !d.Barred(move.Leaving) || d.Record.Bars[move.Leaving].Pending {
			d.Bar([]string{move.Leaving}, trust.Bar{Reason: why.Reason, Asked: true})
		}
	}
	hold(d, order, back)
	if ro.Undo == nil {
		d.Undo(rollout.RollbackRequested.Ending(why))
	} else {
		d.RetryUndo()
		ro.Undo.Tries = 0
		d.Show(rollout.RollingBack, why)
	}
	Adopt(d)
}

// RollBack serves a rollback order of a workload at rest, or says what it waits for.
func RollBack(d *rollout.Draft) *rollout.Obstacle {
	order := d.Record.Order
	if _, refusal := judgeRollback(d, order); refusal != "" {
		closeOrder(d, order, rollout.Refused, refusal)
		promote(d)
		return nil
	}
	if why := d.Peers.Slot(d.Record, d.Policy); why != nil {
		return why
	}
	moves := Reversals(d.Record, order.Order)
	ro := d.NewRollout()
	for _, move := range moves {
		ro.From[move.RefName], ro.To[move.RefName] = move.Back, move.Leaving
	}
	ro.Begun = true
	beginUndo(d, order, moves)
	d.Announce(rollout.EventStarted, rollout.Problemf("started", "", "rolling back to %s %s", ro.From, rollout.Asked(order.Origin)))
	return nil
}
