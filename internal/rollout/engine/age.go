package engine

import (
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/window"
	"github.com/amiroll/amiroll/internal/wording"
)

// watchImageAge holds what runs to max_image_age, whatever the alias says. It only tells: there may be nothing newer to roll to.
func watchImageAge(d *rollout.Draft) {
	r, before := d.Record, d.Record.Aging
	if d.Policy.Name == "" && r.Left.IsZero() {
		// Its policy cannot be read just now.
		return
	}
	oldest := slices.IndexFunc(r.Running, func(image rollout.RunningImage) bool { return !image.Created.IsZero() })
	if r.Aging = (rollout.Aging{}); oldest < 0 || d.Policy.MaxImageAge == 0 || !r.Left.IsZero() {
		return
	}
	image := r.Running[oldest]
	if r.Aging.Limit = image.Created.Add(d.Policy.MaxImageAge); !d.Now.After(r.Aging.Limit) {
		return
	}
	r.Aging.Image, r.Aging.TooOld = image.ID, rollout.Problemf("image-too-old", "To take the alias's newer image now, run "+r.Command("refresh")+".",
		"it runs %s, made on %s, which passed the max_image_age of %s at %s",
		image.ID, image.Created.UTC().Format(time.DateOnly), window.FormatDuration(d.Policy.MaxImageAge), wording.Timestamp(r.Aging.Limit))
	if aliases := stalledAliases(d); len(aliases) > 0 {
		r.Aging.Stalled = true
		r.Aging.TooOld.Reason += "; " + rollout.Listed(aliases) + " names nothing young enough"
		r.Aging.TooOld.Remedy = "Publish a newer image to the alias, and check the pipeline that should have. Or run " + r.Command("refresh", "--image", "AMI") + "."
	} else if r.Phase == rollout.Blocked {
		// A refresh would only wait for this.
		r.Aging.TooOld.Remedy = r.Why.Remedy
	}
	if before.Image != image.ID || (r.Aging.Stalled && !before.Stalled) {
		d.Announce(rollout.EventOverdue, r.Aging.TooOld)
	}
}

// stalledAliases are those whose present image is itself too old.
func stalledAliases(d *rollout.Draft) []string {
	return slices.DeleteFunc(slices.Clone(d.Record.Subject.Aliases), func(alias string) bool {
		present := d.Histories[alias].Present
		created := d.Images[present].Created
		if running := slices.IndexFunc(d.Record.Running, func(image rollout.RunningImage) bool { return image.ID == present }); running >= 0 {
			created = d.Record.Running[running].Created
		}
		return created.IsZero() || d.Since(created) <= d.Policy.MaxImageAge
	})
}
