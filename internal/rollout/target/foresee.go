package target

import (
	"cmp"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/trust"
	"github.com/amiroll/amiroll/internal/window"
)

// Foresee notes, for the forecast, what lies between the workload and its aliases' present images. It chooses nothing.
func Foresee(d *rollout.Draft) {
	r := d.Record
	r.EligibleAt, r.Outlook.Impasse = time.Time{}, nil
	for _, ref := range d.ImageRefs {
		ref.NextMove, ref.Fallbacks, ref.StepBehind = time.Time{}, false, false
		if ref.Present == "" || ref.SettledOn(ref.Present) {
			continue
		}
		history, next, runs := d.Histories[ref.Alias], cmp.Or(ref.Target, ref.Good), ref.Good
		if r.Rollout != nil {
			next = cmp.Or(r.Rollout.Destination()[ref.Name], next)
			runs = next
		}
		ref.NextMove, ref.Fallbacks = history.NextMove(), len(history.After(next)) > 1
		// The target may yet become an older image.
		ref.StepBehind = len(history.After(runs)) > 1 && stepBehind(d, ref, history.After(runs))
		r.Outlook.Impasse = cmp.Or(r.Outlook.Impasse, impasse(d, ref))
		if ref.Present != ref.Good && ref.Present != ref.Chosen.Image && tooYoung(d, ref, ref.Present) != nil {
			r.EligibleAt = fleet.Later(r.EligibleAt, ofAge(d, ref.Present))
		}
		if slipping(d, ref) != nil {
			r.EligibleAt = fleet.Later(r.EligibleAt, history.Moved.Add(trust.SlipTime))
		}
	}
}

// stepBehind reports whether, of the images still to come, the workload will take another before the present one.
func stepBehind(d *rollout.Draft, ref *rollout.LiveImageRef, toCome []trust.Sighting) bool {
	var images []string
	for _, sighting := range slices.Backward(toCome) {
		images = append(images, sighting.Image)
	}
	if first := inStep(d, ref, images); first != "" {
		return first != ref.Present && standing(d, ref, first) == nil
	}
	// A policy alongside that must wait longer for the present image may take an older one meanwhile.
	return len(ref.Instances) > 0 && slices.ContainsFunc(d.Peers.Alongside(d.Policy.Name), func(name string) bool {
		other := d.Peers.Policies[name]
		waits := other.MinImageAge > d.Policy.MinImageAge && d.Since(d.Images[ref.Present].Created) < other.MinImageAge
		return waits && d.Peers.Follows(name, ref.Alias)
	})
}

// impasse finds what time alone will not take out of the present image's way.
func impasse(d *rollout.Draft, ref *rollout.LiveImageRef) *rollout.Impasse {
	if image, why := held(d, ref); why != nil {
		return &rollout.Impasse{Problem: why.Problem, Deliberate: true}
	} else if image != "" || d.Images[ref.Present].State == "pending" {
		return nil
	}
	why := standing(d, ref, ref.Present)
	if why == nil && ref.Present != ref.Good {
		why = cmp.Or(failedEarlier(d, ref.Present), FailedElsewhere(d, ref, ref.Present), outrun(d, ref))
	}
	if why == nil {
		return nil
	}
	quarantine, _ := d.Peers.Ledger.Quarantine(ref.Present)
	return &rollout.Impasse{Problem: why.Problem, Deliberate: quarantine.Origin != nil}
}

// missesInARow is how many images must be lost to the minimum age before it is taken to be the rule.
const missesInARow = 2

// outrun finds that no image is still there to be taken by the time that it is old enough.
func outrun(d *rollout.Draft, ref *rollout.LiveImageRef) *rollout.Obstacle {
	if why := outrunsWaves(d, ref); why != nil || tooYoung(d, ref, ref.Present) == nil {
		return why
	}
	history, age := d.Histories[ref.Alias], window.FormatDuration(d.Policy.MinImageAge)
	missed := slices.DeleteFunc(history.After(ref.Good), func(s trust.Sighting) bool {
		_, listed := d.Images[s.Image]
		return s.Image == ref.Present || (listed && !ref.AnyUse().FollowsOnly() && tooYoung(d, ref, s.Image) != nil)
	})
	lastWere := func(lost func(trust.Sighting) bool) bool {
		return len(missed) >= missesInARow && !slices.ContainsFunc(missed[len(missed)-missesInARow:], func(s trust.Sighting) bool { return !lost(s) })
	}
	replacedYoung := func(s trust.Sighting) bool {
		created := cmp.Or(d.Images[s.Image].Created, s.Seen)
		return history.Superseded(s.Image).Before(created.Add(d.Policy.MinImageAge))
	}
	gone := func(s trust.Sighting) bool { _, listed := d.Images[s.Image]; return !listed }
	switch {
	case ref.AnyUse().FollowsOnly() && lastWere(replacedYoung):
		return rollout.Blocks("never-old-enough", ref.FollowsOnly().Remedy+" Or lower the policy's min_image_age.",
			"%s moves on before its images reach the minimum age of %s, and the launch template can have only the present one, as it reads the alias at each launch", ref.Alias, age)
	case !ref.AnyUse().FollowsOnly() && !slices.ContainsFunc(missed, func(s trust.Sighting) bool { return !gone(s) }) && lastWere(gone):
		return rollout.Blocks("never-old-enough", "Keep each image for longer than min_image_age and the time between two windows, or lower min_image_age.",
			"the images of %s are removed before they reach the minimum age of %s and a window opens; the last was %s", ref.Alias, age, missed[len(missed)-1].Image)
	}
	return nil
}

// outrunsWaves finds that an earlier policy cannot prove an image while the alias names it, which is all that a launch template on the alias can have.
func outrunsWaves(d *rollout.Draft, ref *rollout.LiveImageRef) *rollout.Obstacle {
	if !ref.AnyUse().FollowsOnly() || unproved(d, ref, ref.Present) == nil {
		return nil
	}
	recent := d.Histories[ref.Alias].After(ref.Good)
	if len(recent) <= missesInARow {
		return nil
	}
	return rollout.FirstOf(d.Policy.After, func(name string) *rollout.Obstacle {
		earlier := d.Peers.Policies[name]
		for i := len(recent) - missesInARow; i < len(recent); i++ {
			last := recent[i-1]
			taken := fleet.Later(last.Seen, d.Images[last.Image].Created.Add(earlier.MinImageAge))
			if !d.Peers.Follows(name, ref.Alias) || recent[i].Seen.After(taken.Add(earlier.Bake)) {
				return nil
			}
		}
		return rollout.Blocks("never-proved", ref.FollowsOnly().Remedy+" Or lower the bake or min_image_age of "+name+".",
			"%s moves on before the policy %s can prove its images, and the launch template can have only the present one, as it reads the alias at each launch", ref.Alias, name)
	})
}
