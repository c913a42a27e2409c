package status

import (
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

// showAge makes max_image_age the deadline, where that comes first.
func showAge(status *rollout.Status, r *rollout.Record, now time.Time) {
	limit := r.Aging.Limit
	if limit.IsZero() || (status.Deadline == nil && !r.Aging.Passed()) {
		return
	}
	if status.Deadline == nil || limit.Before(*status.Deadline) {
		status.Deadline, status.Overdue = Optional(limit), now.After(limit)
		status.MissesDeadline = status.Forecast == nil || status.Forecast.After(limit)
	}
	switch why := r.Aging.TooOld; {
	case !r.Aging.Passed():
	case status.Phase == rollout.Current && r.ShownPhase() == rollout.Blocked:
		status.Phase, status.Since = rollout.Blocked, Optional(fleet.Later(limit, r.Since))
		status.Code, status.Reason, status.Remedy = why.Code, why.Reason, why.Remedy
	default:
		status.Warnings = append([]fleet.Problem{why}, status.Warnings...)
	}
}

// noteTooOld keeps a patch open for as long as the workload runs an image past max_image_age.
func (b *patchBook) noteTooOld() {
	aging := b.Record.Aging
	switch open := slices.IndexFunc(b.Open, func(p rollout.Patch) bool { return p.Kind == rollout.TooOld }); {
	case open < 0 && aging.Passed():
		since := fleet.Later(aging.Limit, b.firstLaunchOf(aging.Image))
		b.Open = append(b.Open, rollout.Patch{Kind: rollout.TooOld, Outgrown: aging.Image, Available: since, Due: since, Opened: b.Now, Reason: aging.TooOld.Reason})
	case open < 0:
	case aging.Passed():
		b.Open[open].Patched = time.Time{}
	case slices.ContainsFunc(b.Record.Running, func(image rollout.RunningImage) bool { return image.ID == b.Open[open].Outgrown }):
		b.Open[open].Dropped = rollout.Allowed
	case b.Open[open].Patched.IsZero():
		b.Open[open].Patched = b.Now
	}
}

// firstLaunchOf is since when the workload is known to have run an image, which may have been too old long before. It is zero if no instance says.
func (b *patchBook) firstLaunchOf(image string) (first time.Time) {
	for _, member := range b.Workload.Members {
		for _, instance := range member.Instances {
			if instance.Image == image && (first.IsZero() || instance.Launched.Before(first)) {
				first = instance.Launched
			}
		}
	}
	return first
}
