package evidence

import (
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/hooks"
)

// monitoringRunsOut finds a replacing update that is about to delete the old group, though nothing in the new one works.
func monitoringRunsOut(d *rollout.Draft) *rollout.Failure {
	ro, length := d.Record.Rollout, d.MonitoringTime()
	if length == 0 || !ro.Updating() || d.Workload.Stack.Status != "UPDATE_IN_PROGRESS" {
		return nil
	}
	for _, member := range d.Workload.Members {
		switch worked := slices.Contains(ro.Worked, member.Name); {
		case !monitoredFromCreation(d, member) || len(member.Instances) == 0:
		case slices.ContainsFunc(member.Instances, func(i fleet.Instance) bool { return works(d, member, i) }):
			if !worked {
				ro.Worked = append(slices.Clone(ro.Worked), member.Name)
			}
		case d.Since(member.Created) < length-hooks.Reaction:
		case !worked || relapsed(d, member):
			return ranOut(d, member)
		}
	}
	return nil
}

// relapsed reports whether a group that has served has stopped, while the one that it replaces serves on.
func relapsed(d *rollout.Draft, member fleet.Member) bool {
	return oldOneServes(d, member) && slices.ContainsFunc(member.Instances, func(i fleet.Instance) bool { return unreadyFor(d, i.ID) >= time.Minute })
}

// ranOut allows for one more attempt. No verdict comes in time to bar an image that hangs, so it would otherwise be tried in every window.
func ranOut(d *rollout.Draft, member fleet.Member) *rollout.Failure {
	failure := rollout.Unjudged.Failure(rollout.Problemf("monitoring-ran-out",
		"Find out why the image fails its checks, or is slow to boot. If it is meant to be slow, raise the policy's refresh.monitoring_time. To try it again now, run "+d.Record.Command("refresh")+".",
		"no instance of %s was working as the update's monitoring time ran out", member.Name))
	if d.Record.TriedInVain(d.Record.Rollout.To.List()) {
		failure.Retry = rollout.RetryAsked
	}
	return failure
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
