package rollout

import (
	"cmp"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/trust"
)

// NewRollout begins a rollout with no target yet.
func (d *Draft) NewRollout() *Rollout {
	ro := &Rollout{ID: d.Now.UTC().Format("20060102-150405"), Started: d.Now, From: Images{}, Launched: Images{}, To: Images{}}
	for _, ref := range d.ImageRefs {
		ro.From[ref.Name], ro.Launched[ref.Name] = cmp.Or(ref.Good, ref.AnyUse().Image), ref.AnyUse().Image
		if order := d.Record.Order; order != nil && !order.Covers(ref.Alias) && !ref.Launches(ref.Good) {
			// Undoing the order must leave a half-moved alias that it does not name as it is.
			delete(ro.From, ref.Name)
		}
		ref.Outside = ""
	}
	d.Record.Rollout, d.Record.Refused = ro, nil
	d.forgetNotices(ro.ID)
	return ro
}

// Stop has the rollout end where it stands.
func (d *Draft) Stop(ending Ending) {
	d.Record.Rollout.Stop = &ending
	if d.Record.Phase == Baking {
		d.Record.Phase = Refreshing
	}
	d.Wait(Problemf("stopping", ending.Problem.Remedy, "stopping: %s", ending.Problem.Reason))
}

// Undo turns the rollout round.
func (d *Draft) Undo(ending Ending) {
	ro := d.Record.Rollout
	undo := &Undo{Ending: ending}
	if ro.Stop != nil && ro.Stop.Cause == Cancelled {
		undo.Cancelled = ro.Stop
	}
	ro.Stop, ro.Undo, ro.Misses, ro.Arrived = nil, undo, 0, time.Time{}
	d.Show(RollingBack, ending.Problem)
}

// RetryUndo has a rollback that got stuck begin again.
func (d *Draft) RetryUndo() {
	ro := d.Record.Rollout
	ro.Undo.Stuck, ro.Misses = nil, 0
	if d.Record.Phase == Failed && !ro.Updating() {
		d.ForgetOldSizes()
	}
	for group, intent := range ro.Refreshes {
		if intent.Back && intent.Over {
			delete(ro.Refreshes, group)
		}
	}
}

// ForgetOldSizes is for a rollback that has waited for a person. A size that has been kept for long may no longer be the owner's choice.
func (d *Draft) ForgetOldSizes() {
	if ro := d.Record.Rollout; d.Since(ro.LastChange) > LostAfter {
		ro.Undo.Capacity = nil
	}
}

// BackOff decides when the next attempt may be.
func (d *Draft) BackOff(ending Ending) {
	if ro := d.Record.Rollout; ro != nil && ro.Undo != nil && ro.Undo.Cancelled != nil && ending.Retry != RetryAsked {
		ending = *ro.Undo.Cancelled
	}
	if ending.Retry == RetryFreely {
		return
	}
	closes, _ := Closing(d.Policy.Calendar, d.Now)
	backoff := Backoff{Problem: ending.Problem, Count: 1, Closes: closes, Targets: d.Record.Targets(), NotBefore: closes}
	if ro := d.Record.Rollout; ro != nil && ending.Cause == ControlFailed {
		// While the image was barred, the target may have become another.
		backoff.Rollout, backoff.Targets = ro.ID, d.Record.listImages(ro.To)
	}
	if before := d.Record.Backoff; before != nil {
		backoff.countOn(*before)
	}
	switch ending.Retry {
	case RetryNextWindow:
		backoff.Targets = ""
	case RetryEdited:
		backoff.Blocks, backoff.StackUpdated = true, d.StackUpdated()
	case RetryAsked:
		backoff.Blocks, backoff.NotBefore = true, d.Now.AddDate(1, 0, 0)
	default:
		backoff.Blocks = ending.Retry == RetryOnceFixed || backoff.Count >= AttemptsPerWindow
		if backoff.Count < AttemptsPerWindow {
			backoff.NotBefore = d.Now.Add(RetryDelay(backoff.Count))
		}
	}
	if ending.Cause == ControlFailed && ending.Retry != RetryAsked {
		d.outwaitBrokenLaunches(&backoff)
	}
	d.Record.Backoff = &backoff
}

// countOn adds the attempts before this one.
func (b *Backoff) countOn(before Backoff) {
	counted := 0
	if b.Rollout != "" && b.Rollout == before.Rollout {
		counted = 1
	}
	if before.Closes.Equal(b.Closes) {
		b.Count += before.Count - counted
	}
}

// longestPause is short of a day, so that it costs a daily window nothing.
const longestPause = 12 * time.Hour

// outwaitBrokenLaunches keeps frequent windows from sending a group that can launch no image back and forth all day.
// Another target does not end the pause, as two that fail in turn would never meet it.
func (d *Draft) outwaitBrokenLaunches(backoff *Backoff) {
	if over := d.Record.FailedControls - AttemptsPerWindow; over > 0 {
		pause := min(time.Hour<<min(over-1, 4), longestPause)
		backoff.NotBefore, backoff.StackUpdated = fleet.Later(backoff.NotBefore, d.Now.Add(pause)), d.StackUpdated()
		backoff.Blocks, backoff.Targets = true, ""
	}
}

// Bar keeps the images from being tried here again unasked.
func (d *Draft) Bar(images []string, bar trust.Bar) {
	for _, image := range images {
		added := bar
		added.At = d.Now
		if before := d.Record.Bars[image]; d.Barred(image) {
			added.Witness, added.Asked = bar.Witness || before.Witness, bar.Asked || before.Asked
			// A failure that had no control does not weaken one that had.
			added.Untested = bar.Untested && (before.Untested || before.Pending)
		}
		Put(&d.Record.Bars, image, added)
		trust.ForgetBars(d.Record.Bars)
	}
}

// BlamedByBoots lists the images that the rollout's bad boots count against.
func (r *Rollout) BlamedByBoots() []string {
	var images []string
	for _, boot := range r.BadBoots {
		if boot.Blames && !slices.Contains(images, boot.Image) {
			images = append(images, boot.Image)
		}
	}
	return images
}

// Overtaken is the failure of a rollout whose launch template somebody else has moved.
func Overtaken(ref *LiveImageRef, cause Cause) *Failure {
	return cause.Failure(Problemf("outside-change", cmp.Or(ref.ApplyRemedy(), "None needed if that was meant."),
		"new instances now boot %s, by a change that amiroll did not make", ref.AnyUse().Image))
}

// CancelledByPerson words a cancellation that did not go through amiroll.
func (d *Draft) CancelledByPerson(what string) fleet.Problem {
	return Problemf("cancelled", d.Record.CancelledRemedy(), "somebody cancelled %s", what)
}

// CancelledRemedy is the remedy for a rollout that a person has stopped.
func (r *Record) CancelledRemedy() string {
	return "None needed: it goes on in the next window. To go on now, run " + r.Command("refresh") + "."
}
