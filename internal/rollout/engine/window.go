package engine

import (
	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/window"
	"github.com/amiroll/amiroll/internal/wording"
)

func inWindow(d *rollout.Draft) bool {
	closes, open := rollout.Closing(d.Policy.Calendar, d.Now)
	return open && closes.Sub(d.Now) > rollout.WindowMargin
}

func outOfHours(d *rollout.Draft) *rollout.Obstacle {
	if inWindow(d) {
		return nil
	}
	remedy := "None needed. To roll it now, run " + d.Record.Command("refresh") + "."
	next, found := d.Policy.Calendar.Next(d.Now)
	if !found {
		return rollout.Waits("no-window", "Add a window to the policy, or run "+d.Record.Command("refresh")+".", "the policy has no window to come")
	}
	if freeze, frozen := d.Policy.Calendar.Frozen(d.Now); frozen {
		return rollout.Waits("frozen", remedy, "frozen (%s) until %s; the next window opens at %s", freeze.Reason, wording.Timestamp(freeze.Until), wording.Timestamp(next.Opens))
	}
	return rollout.Waits("outside-window", remedy, "the next window opens at %s", wording.Timestamp(next.Opens))
}

func windowMissed(d *rollout.Draft) *rollout.Obstacle {
	if inWindow(d) {
		return nil
	}
	return rollout.Waits("too-late", "None needed: it goes in the next window.", "the window closed before anything was changed")
}

func requestStalled(d *rollout.Draft) *rollout.Obstacle {
	if ro := d.Record.Rollout; ro.Origin == nil || d.Since(ro.Started) <= directive.StartWithin {
		return nil
	}
	return rollout.Waits("too-late", "Run "+d.Record.RepeatRefresh()+" again.", "the request could not get under way in time")
}

// tooLong starts only what fits the rest of the window. What can never fit starts at the opening, and what
// was held back in an earlier window goes whenever its turn comes, so nothing starves.
func tooLong(d *rollout.Draft) *rollout.Obstacle {
	r := d.Record
	opening, _ := d.Policy.Calendar.Open(d.Now)
	closes, _ := rollout.Closing(d.Policy.Calendar, d.Now)
	starving := !r.Deferred.IsZero() && r.Deferred.Before(opening.Opens)
	// One that can never fit, and has queued since the opening, would gain nothing by another week.
	queued := r.Queued && r.Estimate > closes.Sub(opening.Opens)
	if starving || queued || rollout.Fits(r.Estimate, d.Now, opening.Opens, closes) {
		return nil
	}
	r.Deferred = opening.Opens
	return rollout.Waits("does-not-fit", "None needed: it goes in the next window. A longer window or a higher max_parallel lets more through.",
		"the rollout would take about %s, and the window closes at %s", window.FormatDuration(r.Estimate), wording.Timestamp(closes))
}
