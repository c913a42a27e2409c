// Package target chooses which image a workload should run.
package target

import (
	"cmp"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/binding"
	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/trust"
	"github.com/amiroll/amiroll/internal/window"
	"github.com/amiroll/amiroll/internal/wording"
)

// Choose sets each image reference's target, and says why an alias's present image is passed over, if one is.
func Choose(d *rollout.Draft) *rollout.Obstacle {
	var passedOver *rollout.Obstacle
	for _, ref := range d.ImageRefs {
		var why *rollout.Obstacle
		if order := d.Record.Order; order != nil && order.Action == directive.Refresh {
			ref.Target, why = Ordered(d, ref, order.Order)
		} else {
			ref.Target, why = target(d, ref)
		}
		if why != nil && (passedOver == nil || why.Phase != rollout.Waiting) {
			passedOver = why
		}
	}
	return passedOver
}

func target(d *rollout.Draft, ref *rollout.LiveImageRef) (string, *rollout.Obstacle) {
	if image, why := held(d, ref); image != "" {
		return image, why
	}
	if why := slipping(d, ref); why != nil {
		return "", why
	}
	passedOver := objection(d, ref, ref.Present)
	if ref.Present != ref.Good && standing(d, ref, ref.Present) == nil {
		passedOver = cmp.Or(outrun(d, ref), passedOver)
	}
	eligible := aroundTrial(d, ref)
	if len(eligible) == 0 {
		return "", passedOver
	}
	// Waiting for those before it to take each newer image could keep a workload from ever taking one.
	for _, orPast := range []bool{false, true} {
		ready := slices.DeleteFunc(slices.Clone(eligible), func(image string) bool {
			return image == ref.Good || !d.Peers.PrecededOn(d.Record.Name, d.Policy, ref.Alias, image, orPast)
		})
		if len(ready) > 0 {
			return cmp.Or(inStep(d, ref, ready), ready[0]), passedOver
		}
	}
	return eligible[0], passedOver
}

// held is the image that a person chose, while that stands.
func held(d *rollout.Draft, ref *rollout.LiveImageRef) (string, *rollout.Obstacle) {
	image := ref.Chosen.Image
	switch {
	case image == "" || standing(d, ref, image) != nil || (image != ref.Present && ref.AnyUse().FollowsOnly()):
		return "", nil
	case image == ref.Present:
		return image, nil
	}
	why := rollout.Waits("held", "To return to the alias now, run "+d.Record.Command("refresh")+".",
		"held on %s %s, until the alias moves on from %s", image, ref.Chosen.Why, ref.Present)
	if Quarantined(d, ref.Present) != nil {
		// A refresh would be refused.
		why.Remedy = fixOrRelease(ref.Present)
	}
	if d.Barred(ref.Present) {
		why.Phase = rollout.RolledBack
	}
	return image, why
}

// slipping finds that the alias has only just gone back behind what the workload runs, which may be a mistake.
func slipping(d *rollout.Draft, ref *rollout.LiveImageRef) *rollout.Obstacle {
	history := d.Histories[ref.Alias]
	older := history.Knows(ref.Good) && d.Images[ref.Present].Created.Before(d.Images[ref.Good].Created) && !d.Images[ref.Present].Created.IsZero()
	if d.Since(history.Moved) >= trust.SlipTime || (!older && !history.Precedes(ref.Present, ref.Good)) || unwanted(d, ref, ref.Good) != nil {
		return nil
	}
	return rollout.Waits("alias-went-back", "None needed. To follow it now, run "+d.Record.Command("refresh")+".",
		"%s has gone back to %s, and is followed if it is still there at %s", ref.Alias, ref.Present, wording.Timestamp(history.Moved.Add(trust.SlipTime)))
}

// inStep picks, of some images, one that policies alongside this one have proved and that it has not. If each
// took only the newest in its own window, a policy that comes after them all might never find one proved in all.
func inStep(d *rollout.Draft, ref *rollout.LiveImageRef, images []string) string {
	chosen, most, others := "", 0, d.Peers.Alongside(d.Policy.Name)
	for _, image := range images {
		provers := slices.DeleteFunc(slices.Clone(others), func(other string) bool { return !d.Peers.Proving(other, image) })
		switch {
		case len(provers) == 0 || len(d.Peers.Ledger.FailedIn(d.Policy.Name, image)) > 0:
		case d.Peers.Proving(d.Policy.Name, image) && len(provers) == len(others):
			// The later policy has this one, and needs none that is older.
			return chosen
		case !d.Peers.Proving(d.Policy.Name, image) && len(provers) > most && len(ref.Instances) > 0:
			chosen, most = image, len(provers)
		}
	}
	return chosen
}

// failuresInARow is how many barred images end the search. A broken service would otherwise fail on every past image in turn.
const failuresInARow = 2

// eligible lists, best first, the wanted images that nothing holds against.
func eligible(d *rollout.Draft, ref *rollout.LiveImageRef, wanted func(image string) bool) []string {
	var images []string
	needsAll := len(d.Policy.Order) > 0 || len(d.Peers.Alongside(d.Policy.Name)) > 0
	keepsGood, failures := ref.Good != "" && unwanted(d, ref, ref.Good) == nil, 0
	for _, image := range Candidates(d.Histories[ref.Alias], *ref.ImageRef) {
		// Falling back must never mean going back, from an image that is still wanted.
		older := keepsGood && image != ref.Present && d.Images[image].Created.Before(d.Images[ref.Good].Created)
		reachable := image == ref.Present || !ref.AnyUse().FollowsOnly()
		deadEnd := image != ref.Present && image != ref.Good && d.Peers.FailedBefore(d.Record.Name, d.Policy, image)
		if reachable && !older && !deadEnd && (failures < failuresInARow || image == ref.Good) && wanted(image) && objection(d, ref, image) == nil {
			if images = append(images, image); !needsAll {
				break
			}
		}
		if d.Barred(image) {
			failures++
		}
		if keepsGood && image == ref.Good {
			break
		}
	}
	return images
}

// Candidates lists, best first, the images that could become the image reference's target.
func Candidates(history trust.History, ref rollout.ImageRef) []string {
	var images []string
	const pastGood = 3
	left := len(history.Sightings)
	for _, sighting := range slices.Backward(history.Sightings) {
		if sighting.Image == ref.Good {
			left = min(left, 1+pastGood)
		}
		if left--; left >= 0 && !sighting.Withdrawn && (!sighting.Unlisted || sighting.Image == ref.Good) {
			images = append(images, sighting.Image)
		}
	}
	for _, image := range []string{ref.Good, ref.Previous} {
		if image != "" && !slices.Contains(images, image) {
			images = append(images, image)
		}
	}
	return images
}

// Ordered goes past age, waves and this workload's bar: the person has asked.
func Ordered(d *rollout.Draft, ref *rollout.LiveImageRef, order directive.Order) (string, *rollout.Obstacle) {
	image := cmp.Or(order.Image, ref.Present)
	if meant, ambiguous := meantFor(d, order); !slices.Contains(meant, ref) {
		return "", ambiguous
	}
	why := cmp.Or(Quarantined(d, image), Unlaunchable(d, ref, image, order.Force))
	if why == nil && ref.AnyUse().FollowsOnly() && image != ref.Present {
		why = &rollout.Obstacle{Problem: ref.FollowsOnly(), Phase: rollout.Blocked}
	}
	if why != nil {
		return "", why
	}
	return image, nil
}

// meantFor picks the image references that an order is about. An image goes to those whose alias has named it, else to those that it fits.
func meantFor(d *rollout.Draft, order directive.Order) ([]*rollout.LiveImageRef, *rollout.Obstacle) {
	keep := func(refs []*rollout.LiveImageRef, wanted func(*rollout.LiveImageRef) bool) []*rollout.LiveImageRef {
		return slices.DeleteFunc(slices.Clone(refs), func(ref *rollout.LiveImageRef) bool { return !wanted(ref) })
	}
	covered := keep(d.ImageRefs, func(ref *rollout.LiveImageRef) bool { return order.Covers(ref.Alias) })
	if order.Image == "" {
		return covered, nil
	}
	named := keep(covered, func(ref *rollout.LiveImageRef) bool {
		return d.Histories[ref.Alias].Knows(order.Image)
	})
	fitting := keep(covered, func(ref *rollout.LiveImageRef) bool { return Unlaunchable(d, ref, order.Image, order.Force) == nil })
	switch {
	case len(named) > 0:
		return named, nil
	case len(fitting) == 0:
		return covered, nil
	case slices.ContainsFunc(fitting, func(ref *rollout.LiveImageRef) bool { return ref.Alias != fitting[0].Alias }):
		return nil, rollout.Blocks("ambiguous-image", "", `%s could stand in for any of %s; name the one meant with --alias, or in the request's "aliases"`,
			order.Image, rollout.Listed(d.Record.Subject.Aliases))
	}
	return fitting, nil
}

// objection says why the image may not be the image reference's target.
func objection(d *rollout.Draft, ref *rollout.LiveImageRef, image string) *rollout.Obstacle {
	if why := standing(d, ref, image); why != nil || image == ref.Good {
		return why
	}
	return cmp.Or(failedEarlier(d, image), FailedElsewhere(d, ref, image), tooYoung(d, ref, image), unproved(d, ref, image))
}

// standing is the part of an objection that holds against an image that a person chose, too.
func standing(d *rollout.Draft, ref *rollout.LiveImageRef, image string) *rollout.Obstacle {
	if why := cmp.Or(unwanted(d, ref, image), Unlaunchable(d, ref, image, false)); why != nil || image == ref.Good {
		return why
	}
	return Quarantined(d, image)
}

// unwanted holds against an image even where it already runs. Failures elsewhere do not:
// a workload that runs it well keeps its patches.
func unwanted(d *rollout.Draft, ref *rollout.LiveImageRef, image string) *rollout.Obstacle {
	if why := Barred(d, image); why != nil {
		return why
	}
	if quarantine, found := d.Peers.Ledger.Quarantine(image); found && quarantine.Origin != nil {
		return Quarantined(d, image)
	}
	return Withdrawn(d, ref, image)
}

// Barred finds that the image has failed in this workload.
func Barred(d *rollout.Draft, image string) *rollout.Obstacle {
	if !d.Barred(image) {
		return nil
	}
	bar := d.Record.Bars[image]
	why := rollout.Problemf("barred", fixOrRelease(image), "%s was rolled back here: %s", image, bar.Reason)
	if bar.OnlyWithholds() {
		why = rollout.Problemf("withheld", "The cause may be outside the image. To try it again in the next window, run "+wording.Change("release", image)+". A newer image needs no release.",
			"%s was rolled back here, and nothing shows whether it is at fault: %s", image, bar.Reason)
	}
	return &rollout.Obstacle{Problem: why, Phase: rollout.RolledBack}
}

func fixOrRelease(image string) string {
	return "Publish a fixed image to the alias. To try this one again, run " + wording.Change("release", image) + "."
}

// Withdrawn finds that the alias has gone back from the image. Where all instances run it, a slip is not enough.
func Withdrawn(d *rollout.Draft, ref *rollout.LiveImageRef, image string) *rollout.Obstacle {
	history, runs := d.Histories[ref.Alias], image == ref.Good || d.Record.Phase == rollout.Baking
	if history.Withdrawn(image) && (!runs || history.Recalled(image)) && image != ref.Chosen.Image && !deprecated(d, ref, image) {
		return rollout.Waits("withdrawn", rollout.NoRemedyNeeded, "%s has gone back from %s", ref.Alias, image)
	}
	return nil
}

// Quarantined finds that no workload may take the image.
func Quarantined(d *rollout.Draft, image string) *rollout.Obstacle {
	quarantine, found := d.Peers.Ledger.Quarantine(image)
	if !found {
		return nil
	}
	return &rollout.Obstacle{Problem: QuarantineProblem(image, quarantine), Phase: rollout.Waiting}
}

// QuarantineProblem words a quarantine.
func QuarantineProblem(image string, quarantine trust.Quarantine) fleet.Problem {
	why := "after it failed in " + rollout.Listed(quarantine.Witnesses)
	if quarantine.Origin != nil {
		why = rollout.Asked(*quarantine.Origin)
	}
	return rollout.Problemf("quarantined", fixOrRelease(image),
		"%s is quarantined %s", image, why)
}

// Unlaunchable finds why the image cannot boot here. That is no matter where it runs already, unless the rollout is forced.
func Unlaunchable(d *rollout.Draft, ref *rollout.LiveImageRef, id string, forced bool) *rollout.Obstacle {
	if ref.SettledOn(id) && !forced {
		return nil
	}
	image, listed := d.Images[id]
	if !listed {
		return rollout.Blocks("image-missing", "Share the image with this account, or point the alias at one that exists in this region.",
			"EC2 does not list %s: it is deregistered, not shared, not allowed or in another region", id)
	}
	if image.State == "pending" {
		return rollout.Waits("image-pending", rollout.NoRemedyNeeded, "%s is still being created", id)
	}
	for _, use := range ref.Uses {
		var launching *fleet.Image
		if found, listed := d.Images[cmp.Or(ref.Good, use.Image)]; listed {
			launching = &found
		}
		if misfit := binding.Misfit(use, launching, image); misfit != nil {
			return &rollout.Obstacle{Problem: *misfit, Phase: rollout.Blocked}
		}
	}
	return nil
}

func ofAge(d *rollout.Draft, image string) time.Time {
	return d.Images[image].Created.Add(d.Policy.MinImageAge)
}

func tooYoung(d *rollout.Draft, ref *rollout.LiveImageRef, image string) *rollout.Obstacle {
	if d.Policy.MinImageAge == 0 || !d.Now.Before(ofAge(d, image)) {
		return nil
	}
	return rollout.Waits("too-young", unlessItMoves(ref, "None needed.")+takeNow(d),
		"%s reaches the minimum age of %s at %s", image, window.FormatDuration(d.Policy.MinImageAge), wording.Timestamp(ofAge(d, image)))
}

func takeNow(d *rollout.Draft) string {
	return " To take it now, run " + d.Record.Command("refresh") + "."
}

// unlessItMoves is for a wait that starts again with each new image, if there is no falling back.
func unlessItMoves(ref *rollout.LiveImageRef, remedy string) string {
	if ref.AnyUse().FollowsOnly() {
		return "If the alias moves on first, the wait starts again. " + ref.FollowsOnly().Remedy
	}
	return remedy
}

func failedEarlier(d *rollout.Draft, image string) *rollout.Obstacle {
	return rollout.FirstOf(d.Policy.After, func(earlier string) *rollout.Obstacle {
		if failed := d.Peers.Ledger.FailedIn(earlier, image); len(failed) > 0 {
			return rollout.Waits("failed-earlier", fixOrRelease(image),
				"%s failed in %s, of the earlier policy %s", image, rollout.Listed(failed), earlier)
		}
		return nil
	})
}

func unproved(d *rollout.Draft, ref *rollout.LiveImageRef, image string) *rollout.Obstacle {
	return rollout.FirstOf(d.Policy.After, func(earlier string) *rollout.Obstacle {
		if !d.Peers.Follows(earlier, ref.Alias) || d.Peers.Ledger.ProvedIn(earlier, image) {
			return nil
		}
		if image == ref.Present {
			if why, found := d.Peers.CannotProve(earlier, ref.Alias, image); found {
				return rollout.Waits(why.Code, why.Remedy+takeNow(d), "%s", why.Reason)
			}
		}
		return rollout.Waits("unproved", unlessItMoves(ref, "None needed while that policy's workloads are moving.")+takeNow(d),
			"%s is not yet proved in the policy %s", image, earlier)
	})
}

// Due reports whether a rollout would change anything.
func Due(d *rollout.Draft) bool {
	return slices.ContainsFunc(d.ImageRefs, func(ref *rollout.LiveImageRef) bool {
		if ref.Target == "" {
			return false
		}
		return !ref.Launches(ref.Target) || slices.ContainsFunc(ref.Instances, func(i rollout.Instance) bool {
			return i.Image != "" && (i.Image != ref.Target || d.Forced()) && !d.Ignored(i.Instance)
		})
	})
}
