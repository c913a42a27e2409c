package mover

import (
	"slices"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

// pinWrites is how often a pin is written before amiroll takes it that the value will not stay.
const pinWrites = 10

// launchPin is for a launch template that reads a pin at each launch: writing the pin moves it.
type launchPin struct{}

func (launchPin) Handle(feed fleet.Feed) string {
	if feed.Binding == fleet.LaunchTime {
		return feed.Key
	}
	return ""
}

func (launchPin) Reads(reads *rollout.Reads, feed fleet.Feed, _ bool) {
	reads.Parameters = append(reads.Parameters, feed.Key)
}

func (launchPin) Launches(feed fleet.Feed, values map[string]string) string {
	image, _ := fleet.ImageOfAlias(values[feed.Key])
	return image
}

func (launchPin) Preconditions() []rollout.Precondition {
	return []rollout.Precondition{{Check: emptyPin}}
}

func emptyPin(d *rollout.Draft) *rollout.Obstacle {
	return rollout.FirstOf(tracksOf(d, launchPin{}), func(t *rollout.LiveTrack) *rollout.Obstacle {
		if !t.Launches("") {
			return nil
		}
		return rollout.Blocks("pin-missing", "Store the running image's id in it; terraform/modules/pin does that.",
			"the launch template reads %s, which does not hold an AMI id", t.Handle)
	})
}

func (launchPin) BlocksUndo(*rollout.Draft, Tracks) *rollout.Obstacle { return nil }

func (launchPin) Follow(*rollout.Draft, Tracks, rollout.Images) (idle bool, _ *rollout.Failure) {
	return true, nil
}

func (launchPin) Step(d *rollout.Draft, tracks Tracks, to rollout.Images) (arrived bool, _ *rollout.Failure) {
	return writePins(d, tracks, to)
}

func (launchPin) Effects(d *rollout.Draft, tracks Tracks) rollout.Effects {
	ro := d.Record.Rollout
	var effects rollout.Effects
	for _, t := range tracks {
		if written(d, t) && t.Launches(ro.To[t.Handle]) {
			effects = append(effects, rollout.Effect{Stage: rollout.Seen})
		} else if written(d, t) {
			effects = append(effects, rollout.Effect{Stage: rollout.Requested})
		}
	}
	return effects
}

// written reports whether the rollout has written the track's pin.
func written(d *rollout.Draft, t *rollout.LiveTrack) bool {
	_, found := d.Record.Rollout.Pins[t.Feed().Pin]
	return found
}

// writePins reports whether each track's pin holds its image.
func writePins(d *rollout.Draft, tracks Tracks, to rollout.Images) (held bool, _ *rollout.Failure) {
	ro := d.Record.Rollout
	held = true
	for _, t := range tracks {
		pin, image := t.Feed().Pin, t.Aim(to)
		if d.Values[pin] == image {
			continue
		}
		held = false
		// A write to an aws:ec2:image parameter is checked after the call has returned, and may be dropped.
		if written(d, t) && ro.Writing == image {
			if d.Since(ro.Stirred) < rollout.RetryCall {
				d.Soon = true
				continue
			}
			if ro.Misses++; ro.Misses > pinWrites {
				return false, rollout.NeedsFix.Failure(rollout.Problemf("pin-not-written", "Check that SSM accepts the image for this parameter's data type.",
					"the pin %s does not take the value %s", pin, image))
			}
		}
		if !written(d, t) {
			rollout.Put(&ro.Pins, pin, t.Feed().Image)
		}
		ro.Writing = image
		d.Do(rollout.Action{Kind: rollout.WritePin, On: pin, Value: image})
	}
	if !held {
		d.Wait(rollout.Problemf("writing-pin", rollout.NoRemedyNeeded, "writing %s to the pin", to))
	}
	return held, nil
}

func pinsRestored(d *rollout.Draft) bool {
	return !slices.ContainsFunc(d.Tracks, func(t *rollout.LiveTrack) bool {
		return written(d, t) && d.Values[t.Feed().Pin] != t.Aim(d.Record.Rollout.From)
	})
}
