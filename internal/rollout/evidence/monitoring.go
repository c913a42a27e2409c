package evidence

import (
	"slices"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/hooks"
)

// monitoringRunsOut finds a replacing update that is about to delete the old group, though nothing in the new one has been seen to work.
func monitoringRunsOut(d *rollout.Draft) *rollout.Failure {
	ro, length := d.Record.Rollout, d.MonitoringTime()
	if length == 0 || !ro.Updating() || d.Workload.Stack.Status != "UPDATE_IN_PROGRESS" {
		return nil
	}
	for _, member := range d.Workload.Members {
		switch {
		case !monitoredFromCreation(d, member) || len(member.Instances) == 0 || slices.Contains(ro.Worked, member.Name):
		case slices.ContainsFunc(member.Instances, func(i fleet.Instance) bool { return works(d, member, i) }):
			ro.Worked = append(slices.Clone(ro.Worked), member.Name)
		case d.Since(member.Created) >= length-hooks.Reaction:
			failure := rollout.Unjudged.Failure(rollout.Problemf("monitoring-ran-out",
				"Find out why the image is slow to boot or to serve. If it is meant to be, raise the policy's refresh.monitoring_time. To try it again, run "+d.Record.Command("refresh")+".",
				"no instance of %s was seen to work before the update's monitoring time was over", member.Name))
			// No verdict comes in time to bar an image that hangs.
			failure.Retry = rollout.RetryAsked
			return failure
		}
	}
	return nil
}

// monitoredFromCreation is false where an inline hook or a signal makes the stack wait for the boots first,
// and for a time that even the last good image would outlast.
func monitoredFromCreation(d *rollout.Draft, member fleet.Member) bool {
	started := d.Record.Rollout.Started
	atOnce := member.RolledBy == fleet.ByReplacingUpdate && !member.AwaitsSignals && d.Record.Groups[member.Name].Hook != rollout.HookInline
	return atOnce && !member.Created.Before(started) && slices.ContainsFunc(d.Workload.Members, func(old fleet.Member) bool {
		return old.Path == member.Path && old.Created.Before(started) && d.MonitoringTime() >= hooks.TimeToJudge(d, old)
	})
}

func works(d *rollout.Draft, member fleet.Member, instance fleet.Instance) bool {
	verdict, _ := VerdictOn(d, member.Name, instance.ID)
	booted := verdict.Acceptable || d.Ungated() || !d.Policy.Gate.Enforce
	return instance.InService() && booted && !d.Unready(member, instance.ID)
}
