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

func (launchPin) RefName(use fleet.ImageRef) string {
	if use.Binding == fleet.LaunchTime {
		return use.Key
	}
	return ""
}

func (launchPin) Reads(reads *rollout.Reads, use fleet.ImageRef, _ bool) {
	reads.Parameters = append(reads.Parameters, use.Key)
}

func (launchPin) Launches(use fleet.ImageRef, values map[string]string) string {
	image, _ := fleet.ImageOfAlias(values[use.Key])
	return image
}

func (launchPin) Preconditions() []rollout.Precondition {
	return []rollout.Precondition{{Before: emptyPin}}
}

func emptyPin(d *rollout.Draft) *rollout.Obstacle {
	return rollout.FirstOf(refsOf(d, launchPin{}), func(ref *rollout.LiveImageRef) *rollout.Obstacle {
		if !ref.Launches("") {
			return nil
		}
		return rollout.Blocks("pin-missing", "Store the running image's id in it; terraform/modules/pin does that.",
			"the launch template reads %s, which does not hold an AMI id", ref.Name)
	})
}

func (launchPin) BlocksUndo(*rollout.Draft, ImageRefs) *rollout.Obstacle { return nil }

func (launchPin) Follow(*rollout.Draft, ImageRefs, rollout.Images) (idle bool, _ *rollout.Failure) {
	return true, nil
}

func (launchPin) Step(d *rollout.Draft, refs ImageRefs, to rollout.Images) (arrived bool, _ *rollout.Failure) {
	return writePins(d, refs, to)
}

func (launchPin) Effects(d *rollout.Draft, refs ImageRefs) rollout.Effects {
	ro := d.Record.Rollout
	var effects rollout.Effects
	for _, ref := range refs {
		if written(d, ref) && ref.Launches(ro.To[ref.Name]) {
			effects = append(effects, rollout.Effect{Stage: rollout.Seen})
		} else if written(d, ref) {
			effects = append(effects, rollout.Effect{Stage: rollout.Requested})
		}
	}
	return effects
}

// written reports whether the rollout has written the image reference's pin.
func written(d *rollout.Draft, ref *rollout.LiveImageRef) bool {
	_, found := d.Record.Rollout.Pins[ref.AnyUse().Pin]
	return found
}

// writePins reports whether each image reference's pin holds its image.
func writePins(d *rollout.Draft, refs ImageRefs, to rollout.Images) (held bool, _ *rollout.Failure) {
	ro := d.Record.Rollout
	held = true
	for _, ref := range refs {
		pin, image := ref.AnyUse().Pin, ref.Aim(to)
		if d.Values[pin] == image {
			continue
		}
		held = false
		// A write to an aws:ec2:image parameter is checked after the call has returned, and may be dropped.
		if written(d, ref) && ro.Writing == image {
			if d.Since(ro.LastChange) < rollout.RetryCall {
				d.Soon = true
				continue
			}
			if ro.Misses++; ro.Misses > pinWrites {
				return false, rollout.NeedsFix.Failure(rollout.Problemf("pin-not-written", "Check that SSM accepts the image for this parameter's data type.",
					"the pin %s does not take the value %s", pin, image))
			}
		}
		if !written(d, ref) {
			rollout.Put(&ro.Pins, pin, ref.AnyUse().Image)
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
	return !slices.ContainsFunc(d.ImageRefs, func(ref *rollout.LiveImageRef) bool {
		return written(d, ref) && d.Values[ref.AnyUse().Pin] != ref.Aim(d.Record.Rollout.From)
	})
}
