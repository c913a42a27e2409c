package evidence

import (
	"slices"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/target"
)

// AgainstTrial weighs what an image on trial can show by itself. An alarm cannot be put down to it, as no rollout has a baseline.
func AgainstTrial(d *rollout.Draft) *rollout.Failure {
	kinds := []Kind{refusedOnTrial, deadLaunches, unhealthyTargets, unjoinedOnTrial}
	if len(d.Record.OnTrial.Passed) == 0 {
		kinds = append(kinds, targetGone, failedElsewhere)
	}
	return first(d, kinds)
}

// refusedOnTrial goes back even where no image is to blame: a blind gate admits only one that the group has run.
// Where it has refused none, going back would only end instances that may be sound, so they are asked about again.
func refusedOnTrial(d *rollout.Draft) *rollout.Failure {
	failure := BadBoots(d)
	switch {
	case failure == nil || len(failure.Suspects) > 0:
		return failure
	case mayYetBeSeen(d.Record.Rollout.BadBoots):
		return nil
	}
	return rollout.Unjudged.Failure(failure.Problem)
}

// mayYetBeSeen reports whether all are in service, and the gate has been failing to reach them for less than the longest trial.
func mayYetBeSeen(boots []rollout.BadBoot) bool {
	first := slices.MinFunc(boots, func(a, b rollout.BadBoot) int { return a.Launched.Compare(b.Launched) }).Launched
	return !slices.ContainsFunc(boots, func(boot rollout.BadBoot) bool {
		return !boot.Serving || boot.Unseen.IsZero() || boot.Unseen.Sub(first) > rollout.LongestTrial
	})
}

// unjoinedOnTrial does not go back only because ECS fails to answer.
func unjoinedOnTrial(d *rollout.Draft) *rollout.Failure {
	if failure := unjoinedHosts(d); failure != nil && len(failure.Suspects) > 0 {
		return failure
	}
	return nil
}

func failedElsewhere(d *rollout.Draft) *rollout.Failure {
	outsidePool := func(i rollout.Instance) bool { return !i.Warm() }
	for _, ref := range d.ImageRefs {
		if why := target.FailedElsewhere(d, ref, d.Record.Rollout.To[ref.Name]); why != nil && !slices.ContainsFunc(ref.Instances, outsidePool) {
			return rollout.Retracted.Failure(why.Problem)
		}
	}
	return nil
}

// OnTrialIn lists the images on trial that the group launches.
func OnTrialIn(d *rollout.Draft, member fleet.Member) []string {
	return slices.DeleteFunc(d.Record.OnTrial.To.List(), func(image string) bool {
		return !slices.ContainsFunc(member.ImageRefs, func(use fleet.ImageRef) bool { return use.Image == image })
	})
}

// PassedTrial reports whether an instance of the image has booted well in the group, and serves or has joined its cluster.
func PassedTrial(d *rollout.Draft, member fleet.Member, image string) bool {
	verdicts, _ := d.Verdicts(member.Name)
	balanced, joins := len(d.Balancers(member)) > 0, MustJoin(d, member.Name)
	if !balanced && !joins && slices.ContainsFunc(verdicts, func(v fleet.Verdict) bool { return v.Image == image && v.Good() }) {
		return true
	}
	return slices.ContainsFunc(member.Instances, func(i fleet.Instance) bool {
		verdict, _ := VerdictOn(d, member.Name, i.ID)
		unjudged := d.Policy.GateFor(false).Mode == policy.GateOff || verdict.Waived
		booted := verdict.Good() || (unjudged && d.Since(i.Launched) > rollout.BootAllowance(0))
		serves := !balanced || (!d.Unready(member, i.ID) && d.Since(i.Launched) >= d.TrialLength())
		return i.Image == image && i.InService() && booted && serves && (!joins || d.Detail.ECS[member.Name].Joined[i.ID])
	})
}

// HasWorked is PassedTrial for a group whose instances have gone since the rollout brought them.
func HasWorked(d *rollout.Draft, member fleet.Member, image string) bool {
	balanced, joins := len(d.Balancers(member)) > 0, MustJoin(d, member.Name)
	if !balanced && !joins {
		return PassedTrial(d, member, image)
	}
	gate := d.Record.Groups[member.Name]
	return (!balanced || slices.Contains(gate.Served, image)) && (!joins || slices.Contains(gate.ECS.Joined, image))
}
