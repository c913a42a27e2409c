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
	return first(d, []Kind{refusedOnTrial, deadLaunches, unhealthyTargets, targetGone, failedElsewhere})
}

// refusedOnTrial goes back even where no image is to blame: a blind gate admits only one that the group has run.
func refusedOnTrial(d *rollout.Draft) *rollout.Failure {
	failure := BadBoots(d)
	if failure != nil && len(failure.Suspects) == 0 {
		return rollout.Unjudged.Failure(failure.Problem)
	}
	return failure
}

func failedElsewhere(d *rollout.Draft) *rollout.Failure {
	for _, ref := range d.ImageRefs {
		if why := target.FailedElsewhere(d, ref, d.Record.Rollout.To[ref.Name]); why != nil {
			return rollout.Retracted.Failure(why.Problem)
		}
	}
	return nil
}

// PassedTrial reports whether an instance of the image has booted well, and serves.
func PassedTrial(d *rollout.Draft, ref *rollout.LiveImageRef, image string) bool {
	return slices.ContainsFunc(d.Workload.Members, func(member fleet.Member) bool {
		verdicts, _ := d.Verdicts(member.Name)
		if len(d.Balancers(member)) == 0 && slices.ContainsFunc(verdicts, func(v fleet.Verdict) bool { return v.Image == image && v.Good() }) {
			return true
		}
		return slices.ContainsFunc(ref.Instances, func(i rollout.Instance) bool {
			if i.Group != member.Name || i.Image != image || !i.InService() || d.Unready(member, i.ID) {
				return false
			}
			verdict, _ := verdictOn(d, member.Name, i.ID)
			unjudged := d.Policy.GateFor(false).Mode == policy.GateOff || verdict.Waived
			return verdict.Good() || (unjudged && d.Since(i.Launched) > rollout.BootAllowance(0))
		})
	})
}
