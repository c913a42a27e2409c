package rollout

import (
	"cmp"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/trust"
)

func (d *Draft) BlamedByBoots() []string {
	var images []string
	for _, boot := range d.Record.Rollout.BadBoots {
		if boot.Blames {
			images = append(images, boot.Image)
		}
	}
	return images
}

// Failure is why a rollout cannot go on. Blamed lists the images at fault, if any is.
type Failure struct {
	Ending
	Blamed []string
	// Undo asks for a rollback although no image is to blame.
	Undo bool
}

func (d *Draft) Overtaken(t *LiveTrack, reverted bool) Ending {
	ending := Ending{InPlace: true, Problem: Problemf("outside-change", "None needed if that was meant.",
		"new instances now boot %s, by a change that amiroll did not make", t.Feed().Image)}
	if reverted {
		// Whoever put it back would only do so again.
		ending.Retry = RetryNextWindow
	}
	return ending
}

func Mend(why fleet.Problem) *Failure {
	return &Failure{Ending: Ending{Problem: why, Retry: RetryMended}}
}

func Edit(why fleet.Problem) *Failure {
	return &Failure{Ending: Ending{Problem: why, Retry: RetryEdited}}
}

func CancelledByPerson(what string) fleet.Problem {
	return Problemf("cancelled", "None needed: it goes on in the next window. A refresh request goes on now.", "somebody cancelled %s", what)
}

func (d *Draft) NewRollout() *Rollout {
	ro := &Rollout{ID: d.Now.UTC().Format("20060102-150405"), Started: d.Now, From: Images{}, Launched: Images{}, To: Images{}}
	for _, t := range d.Tracks {
		ro.From[t.Handle], ro.Launched[t.Handle] = cmp.Or(t.Good, t.Feed().Image), t.Feed().Image
		t.Outside = ""
	}
	d.Record.Rollout, d.Record.Refused = ro, nil
	if strings.HasPrefix(d.Record.Told, EventFailed) {
		// If this one fails in the same way, that is news.
		d.Record.Told = ""
	}
	return ro
}

// AttemptsPerWindow bounds retries after failures that are no fault of the image; retryDelay doubles between them.
const (
	AttemptsPerWindow = 3
	retryDelay        = 15 * time.Minute
)

func (d *Draft) Stop(ending Ending) {
	ro := d.Record.Rollout
	ro.Stop = &ending
	if d.Record.Phase == Baking {
		d.Record.Phase = Refreshing
	}
	d.Wait(Problemf("stopping", ending.Problem.Remedy, "stopping: %s", ending.Problem.Reason))
}

// NoteSetback decides when the next attempt may be.
func (d *Draft) NoteSetback(ending Ending) {
	if ending.Retry == RetryFreely {
		return
	}
	closes, _ := Closing(d.Policy.Calendar, d.Now)
	setback := Setback{Problem: ending.Problem, Count: 1, Closes: closes, Targets: d.Record.Targets(), NotBefore: closes}
	if before := d.Record.Setback; before != nil && before.Closes.Equal(closes) {
		setback.Count += before.Count
	}
	switch ending.Retry {
	case RetryNextWindow:
		setback.Targets = ""
	case RetryEdited:
		setback.Blocks, setback.StackUpdated = true, d.StackUpdated()
	default:
		setback.Blocks = ending.Retry == RetryMended || setback.Count >= AttemptsPerWindow
		if setback.Count < AttemptsPerWindow {
			setback.NotBefore = d.Now.Add(retryDelay << (setback.Count - 1))
		}
	}
	d.Record.Setback = &setback
}

func (d *Draft) Bar(images []string, bar trust.Bar) {
	for _, image := range images {
		added := bar
		added.At = d.Now
		if before := d.Record.Bars[image]; d.Barred(image) {
			added.Witness, added.Asked = bar.Witness || before.Witness, bar.Asked || before.Asked
		}
		Put(&d.Record.Bars, image, added)
		trust.ForgetBars(d.Record.Bars)
	}
}

func (d *Draft) Undo(ending Ending) {
	ro := d.Record.Rollout
	ro.Stop, ro.Undo, ro.Misses = nil, &Undo{Ending: ending}, 0
	d.Show(RollingBack, ending.Problem)
}

func (d *Draft) Unstick() {
	ro := d.Record.Rollout
	ro.Undo.Stuck, ro.Misses = nil, 0
	for group, intent := range ro.Refreshes {
		if intent.Back && intent.Over {
			delete(ro.Refreshes, group)
		}
	}
}
