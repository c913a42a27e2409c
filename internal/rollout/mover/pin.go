package mover

import (
	"cmp"
	"slices"

	"github.com/amiroll/amiroll/internal/binding"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

const CodePinNotAllowed = "pin-not-allowed"

// KeyFor is the SSM key that gives a stack the image: its own where that names it now, else a pin.
func KeyFor(d *rollout.Draft, t *rollout.LiveTrack, image string) string {
	if feed := t.Feed(); !fleet.IsPin(feed.HomeKey) && d.Values[feed.HomeKey] != image {
		return feed.Pin
	}
	return t.Feed().HomeKey
}

func writePins(d *rollout.Draft, to rollout.Images, needsUpdate bool) (written bool, _ *rollout.Failure) {
	ro := d.Record.Rollout
	for _, t := range d.Tracks {
		feed, image := t.Feed(), Aim(to, t)
		_, ours := ro.Pins[feed.Pin]
		inUse := feed.Key == feed.Pin
		if needsUpdate && t.Binding == fleet.SSMParameter {
			inUse = KeyFor(d, t, image) == feed.Pin
			if inUse && feed.Key != feed.Pin && (feed.Pin == "" || !binding.Allows(feed, feed.Pin)) {
				return false, rollout.Edit(rollout.Problemf(CodePinNotAllowed, "Let the parameter take keys under "+fleet.PinPath+", or point "+feed.HomeKey+" at that image.",
					"%s does not name %s, and the parameter %s cannot be switched to a pin", feed.HomeKey, image, feed.Parameter))
			}
		}
		if feed.Pin == "" || d.Values[feed.Pin] == image || (!inUse && (!ours || ro.Undo == nil)) {
			continue
		}
		// A write to an aws:ec2:image parameter is checked after the call has returned, and may be dropped.
		if ours && d.Since(ro.Stirred) < rollout.RetryCall && ro.Writing == image {
			d.Soon, written = true, true
			continue
		}
		if ours && ro.Writing == image {
			if ro.Misses++; ro.Misses > 2*rollout.MissLimit {
				return false, rollout.Mend(rollout.Problemf("pin-not-written", "Check that SSM accepts the image for this parameter's data type.",
					"the pin %s does not take the value %s", feed.Pin, image))
			}
		}
		if !ours {
			rollout.Put(&ro.Pins, feed.Pin, feed.Image)
		}
		ro.Writing, written = image, true
		d.Do(rollout.Action{Kind: rollout.WritePin, On: feed.Pin, Value: image})
	}
	if written {
		d.Wait(rollout.Problemf("writing-pin", rollout.NoRemedyNeeded, "writing %s to the pin", to))
	}
	return written, nil
}

// RestorePins makes each pin that a stack reads agree with the stack, so that no later update takes the target by surprise.
func RestorePins(d *rollout.Draft) (restored bool) {
	restored = true
	for _, t := range d.Tracks {
		feed := t.Feed()
		before, written := d.Record.Rollout.Pins[feed.Pin]
		// A launch template that cannot be read shows no image.
		image := cmp.Or(feed.Image, before)
		neverMade := feed.Key != feed.Pin && d.Values[feed.Pin] == "" && d.Blind == nil
		if !written || neverMade || t.Binding != fleet.SSMParameter || d.Values[feed.Pin] == image {
			continue
		}
		if restored = false; d.Blind == nil {
			d.Do(rollout.Action{Kind: rollout.WritePin, On: feed.Pin, Value: image})
		} else {
			d.Wait(rollout.Problemf("stopping", rollout.NoRemedyNeeded, "stopping: %s; the pin must still be checked, but %s",
				d.Record.Rollout.Stop.Problem.Reason, d.Blind.Problem().Reason))
		}
	}
	return restored
}

func PinsRestored(d *rollout.Draft) bool {
	ro := d.Record.Rollout
	return !slices.ContainsFunc(d.Tracks, func(t *rollout.LiveTrack) bool {
		_, written := ro.Pins[t.Feed().Pin]
		return written && d.Values[t.Feed().Pin] != Aim(ro.From, t)
	})
}
