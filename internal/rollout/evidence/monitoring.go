package evidence

import (
	"slices"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/hooks"
)

// monitoringRunsOut finds a replacing update that is about to delete the old group, though nothing in the new one has been seen to work.
// A time that is too short for the last good image's boot is left to run out, as status has warned of it.
func monitoringRunsOut(d *rollout.Draft) *rollout.Failure {
	ro, length := d.Record.Rollout, d.MonitoringTime()
	if length == 0 || !ro.Updating() || d.Workload.Stack.Status != "UPDATE_IN_PROGRESS" {
		return nil
	}
	for _, member := range d.Workload.Members {
		// The time runs from when the stack has the group in service, which only an inline hook or a signal puts off.
		atOnce := member.RolledBy == fleet.ByReplacingUpdate && !member.AwaitsSignals && d.Record.Groups[member.Name].Hook != rollout.HookInline
		longEnough := slices.ContainsFunc(d.Workload.Members, func(old fleet.Member) bool {
			return old.Path == member.Path && old.Created.Before(ro.Started) && length >= hooks.TimeToJudge(d, old)
		})
		if !atOnce || !longEnough || member.Created.Before(ro.Started) || d.Since(member.Created) < length-hooks.Reaction {
			continue
		}
		if len(member.Instances) > 0 && !slices.ContainsFunc(member.Instances, func(i fleet.Instance) bool { return seenToWork(d, member, i) }) {
			return rollout.Unjudged.Failure(rollout.Problemf("monitoring-ran-out", "Find out why the image is slow to boot or to serve. If it is meant to be, raise the policy's refresh.monitoring_time.",
				"no instance of %s was seen to work before the update's monitoring time was over", member.Name))
		}
	}
	return nil
}

func seenToWork(d *rollout.Draft, member fleet.Member, instance fleet.Instance) bool {
	verdict, _ := VerdictOn(d, member.Name, instance.ID)
	booted := verdict.Acceptable || d.Ungated() || !d.Policy.Gate.Enforce
	return instance.InService() && booted && !d.Unready(member, instance.ID)
}
