package engine

import (
	"cmp"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/mover"
	"github.com/amiroll/amiroll/internal/rollout/status"
	"github.com/amiroll/amiroll/internal/rollout/target"
	"github.com/amiroll/amiroll/internal/wording"
)

func noteBehind(d *rollout.Draft) {
	var since time.Time
	for _, ref := range d.ImageRefs {
		if ref.SettledOn(ref.Present) && d.BadAlias == nil {
			continue
		}
		runs := ref.Good
		if ro := d.Record.Rollout; ro != nil && !ro.BakeEnds.IsZero() && ro.Undo == nil {
			runs = cmp.Or(ro.To[ref.Name], runs)
		}
		if from := behindFrom(d, ref, runs); since.IsZero() || from.Before(since) {
			since = from
		}
	}
	d.Record.BehindSince = since
}

// behindFrom goes by the oldest image that the instances run, and in an empty group by the one that it would launch.
func behindFrom(d *rollout.Draft, ref *rollout.LiveImageRef, runs string) time.Time {
	history, before := d.Histories[ref.Alias], cmp.Or(d.Record.BehindSince, d.Now)
	from := cmp.Or(history.Superseded(runs), before)
	lags := func(image string) bool {
		return image != "" && image != runs && (!history.Precedes(runs, image) || history.Withdrawn(image))
	}
	if slices.ContainsFunc(ref.Uses, func(use fleet.ImageRef) bool { return lags(use.Image) }) ||
		slices.ContainsFunc(ref.Instances, func(i rollout.Instance) bool { return lags(i.Image) }) {
		// It has yet to catch up with that image, so the alias's moving on must not start the clock again.
		from = fleet.Earlier(from, before)
	}
	countFrom := func(image string) {
		if lags(image) {
			from = fleet.Earlier(from, cmp.Or(history.Superseded(image), from))
		}
	}
	for _, instance := range ref.Instances {
		countFrom(instance.Image)
	}
	for _, member := range d.Workload.Members {
		for _, use := range member.ImageRefs {
			if len(member.Instances) == 0 && mover.RefName(use) == ref.Name {
				countFrom(use.Image)
			}
		}
	}
	return from
}

// noteOutlook keeps, at the end of a decision, what the forecast and the order of the queue go by.
func noteOutlook(d *rollout.Draft) {
	r := d.Record
	if d.Unknown != nil || d.Unreadable != nil {
		return
	}
	if r.Step() == rollout.Baking {
		noteBehind(d)
	}
	if target.Foresee(d); d.BadAlias != nil {
		r.Outlook.Impasse = &rollout.Impasse{Problem: d.BadAlias.Problem}
	}
	if !r.BehindSince.IsZero() && !r.Phase.InFlight() {
		r.Outlook.Length = estimateForPresent(d)
		// While it waits for an image, or bakes, nothing else asks what will block the rollout.
		if why := cmp.Or(suspended(d), rollout.FirstOf(status.Risks(d), rollout.BlockedBy)); why != nil && (r.Estimate == 0 || r.Rollout != nil) && d.StackBusy() == nil {
			r.Outlook.Impasse = cmp.Or(r.Outlook.Impasse, &rollout.Impasse{Problem: rollout.Problemf(why.Code, why.Remedy, "its next rollout will be blocked: %s", why.Reason)})
		}
	}
	closes, open := rollout.Closing(d.Policy.Calendar, d.Now)
	switch {
	case r.BehindSince.IsZero():
		r.Outlook, r.QueuedUntil = rollout.Outlook{}, time.Time{}
	case r.Rollout != nil:
		r.Outlook.HeldBy, r.QueuedUntil = fleet.Problem{}, time.Time{}
	case open && inWindow(d) && r.Phase == rollout.Waiting:
		if r.Outlook.HeldBy = r.Why; r.Queued || !r.Deferred.IsZero() {
			r.QueuedUntil = cmp.Or(r.QueuedUntil, closes)
		}
	}
}

func estimateForPresent(d *rollout.Draft) time.Duration {
	aimed := *d
	aimed.ImageRefs = nil
	for _, ref := range d.ImageRefs {
		live, stored := *ref, *ref.ImageRef
		live.ImageRef, stored.Target = &stored, ref.Present
		aimed.ImageRefs = append(aimed.ImageRefs, &live)
	}
	return estimate(&aimed)
}

func watchDeadline(d *rollout.Draft) {
	deadline := d.Record.BehindSince.Add(d.Policy.Deadline)
	overdue := !d.Record.BehindSince.IsZero() && d.Policy.Deadline > 0 && d.Now.After(deadline)
	if overdue && !d.Record.Overdue {
		d.Announce(rollout.EventOverdue, rollout.Problemf("overdue", d.Record.Why.Remedy,
			"behind since %s, and its deadline passed at %s: %s", wording.Timestamp(d.Record.BehindSince), wording.Timestamp(deadline), d.Record.Why.Reason))
	}
	d.Record.Overdue = overdue
}
