package evidence

import (
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/hooks"
	"github.com/amiroll/amiroll/internal/window"
)

// The ECS agent starts only after cloud-init, so no gate can hold a host until it has joined. The refresh's warm-up must cover that.

// leastToJoin is how long after its boot a host may take to join, unless the policy's or the group's warm-up allows more.
const leastToJoin = 5 * time.Minute

// MustJoin reports whether the group's new hosts count as good only once they have joined a cluster.
func MustJoin(d *rollout.Draft, group string) bool {
	return d.Record.Groups[group].ECS.Cluster != "" && !d.Bypassed()
}

func timeToJoin(d *rollout.Draft, member fleet.Member) time.Duration {
	return max(leastToJoin, max(d.Policy.Refresh.Warmup, member.Warmup)-hooks.Reaction)
}

// JoinWarmup is the warm-up that keeps an old host from being drained for one that has not joined.
func JoinWarmup(d *rollout.Draft, member fleet.Member) time.Duration {
	if !MustJoin(d, member.Name) {
		return 0
	}
	gate, wait := d.Record.Groups[member.Name], timeToJoin(d, member)+hooks.Reaction
	if settings := gate.Settings(d.Policy); settings.Mode != policy.GateOff && settings.Enforce && !settings.Watched() {
		return wait
	}
	// The host is in service while it boots.
	return wait + rollout.BootAllowance(gate.BootTime)
}

// Unjoined lists the rollout's hosts of the group that are in service, and have not been seen to join.
func Unjoined(d *rollout.Draft, member fleet.Member) []fleet.Instance {
	if !MustJoin(d, member.Name) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(member.Instances), func(i fleet.Instance) bool {
		return !i.InService() || !awaitsJoin(d, member.Name, i)
	})
}

func awaitsJoin(d *rollout.Draft, group string, instance fleet.Instance) bool {
	ro := d.Record.Rollout
	return slices.Contains(ro.To.List(), instance.Image) && !d.Detail.ECS[group].Joined[instance.ID] &&
		instance.Launched.After(fleet.Later(ro.Started, d.Record.Groups[group].ECS.JoinedUpTo))
}

// noteJoins remembers the hosts that have joined, as an agent drops its connection now and then, and ECS may fail to answer.
func noteJoins(d *rollout.Draft, member fleet.Member) {
	gate := d.Record.Groups[member.Name]
	hosts := slices.DeleteFunc(slices.Clone(member.Instances), func(i fleet.Instance) bool { return i.Warm() || i.Leaving() })
	firstAwaited := d.Now
	for _, host := range hosts {
		if host.Image == "" || awaitsJoin(d, member.Name, host) {
			firstAwaited = fleet.Earlier(firstAwaited, host.Launched)
		}
	}
	for _, host := range hosts {
		if host.Launched.Before(firstAwaited) && host.Launched.After(d.Record.Rollout.Started) {
			gate.ECS.JoinedUpTo = fleet.Later(gate.ECS.JoinedUpTo, host.Launched)
		}
	}
	d.Record.Groups[member.Name] = gate
}

// AllJoined reports whether each new host has joined its cluster, and otherwise waits for them.
func AllJoined(d *rollout.Draft) bool {
	for _, member := range d.Workload.Members {
		if hosts := Unjoined(d, member); len(hosts) > 0 {
			d.Wait(rollout.Problemf("awaiting-join", rollout.NoRemedyNeeded, "waiting for %s to join the cluster %s", hosts[0].ID, d.Record.Groups[member.Name].ECS.Cluster))
			return false
		}
	}
	return true
}

// FirstHostsJoined is AllJoined for the end of a bake, in which a group that scales always has some host that is new.
func FirstHostsJoined(d *rollout.Draft) bool {
	return !slices.ContainsFunc(d.Workload.Members, func(member fleet.Member) bool {
		return slices.ContainsFunc(d.TargetsOf(member), func(image string) bool { return d.Record.Groups[member.Name].AwaitsJoin(member, image) })
	}) || AllJoined(d)
}

// ECSUnread keeps a rollout of ECS hosts from starting while it could not be seen whether they drain and join.
func ECSUnread(d *rollout.Draft) *rollout.Obstacle {
	if d.Detail.ECSFault == nil {
		return nil
	}
	d.Record.Reconciled.Again = true
	return rollout.FaultObstacle(d.Detail.ECSFault)
}

// unjoinedHosts finds a host that has had its time to join, or for which a refresh is about to drain another.
func unjoinedHosts(d *rollout.Draft) *rollout.Failure {
	if !d.Detailed || (d.Detail.ECSFault != nil && d.Record.Phase == rollout.Baking) {
		return nil
	}
	for _, member := range d.Workload.Members {
		if !MustJoin(d, member.Name) {
			continue
		}
		noteJoins(d, member)
		for _, host := range Unjoined(d, member) {
			if failure := failsToJoin(d, member, host); failure != nil {
				return failure
			}
		}
	}
	return nil
}

func failsToJoin(d *rollout.Draft, member fleet.Member, host fleet.Instance) *rollout.Failure {
	gate := d.Record.Groups[member.Name]
	booted, known := bootEnded(d, member, host)
	late := known && d.Since(booted) >= timeToJoin(d, member)
	if !late && !warmupRunsOut(d, member, host) {
		return nil
	}
	switch fault := d.Detail.ECSFault; {
	case fault != nil && fault.Kind != fleet.Transient:
		return rollout.CauseOf(fault.Kind).Failure(fault.Problem())
	case fault != nil || !late || !oldHostsAreJoined(d, member):
		return rollout.Unjudged.Failure(rollout.Problemf("join-unseen", "Check that ECS answers, and that the group's hosts can reach it.",
			"%s was not seen to join the cluster %s in time, and nothing shows that its image is the cause", host.ID, gate.ECS.Cluster))
	}
	if failure := allSpoilt(d, member, host); failure != nil {
		return failure
	}
	return rollout.InstancesFailed.Failure(rollout.Problemf("not-joined",
		"See /var/log/ecs/ecs-agent.log on a host of the image. If its agent is only slow to start, raise the policy's refresh.warmup.",
		"%s, on %s, had not joined the cluster %s %s after its boot", host.ID, host.Image, gate.ECS.Cluster, window.FormatDuration(timeToJoin(d, member))), host.Image).
		WithControl(rollout.FailsToJoin, member, d.Now)
}

// bootEnded is when the gate found that it had. With no gate to say, it is when any boot that goes well has.
func bootEnded(d *rollout.Draft, member fleet.Member, host fleet.Instance) (_ time.Time, known bool) {
	verdict, judged := VerdictOn(d, member.Name, host.ID)
	if judged && verdict.Good() {
		return verdict.Decided, true
	}
	return host.Launched.Add(rollout.BootAllowance(d.Record.Groups[member.Name].BootTime)), judged || d.Policy.Gate.Mode == policy.GateOff
}

// InServiceFrom is the earliest that the instance can have entered service, from when its warm-up runs.
func InServiceFrom(d *rollout.Draft, group string, instance fleet.Instance) time.Time {
	if verdict, _ := VerdictOn(d, group, instance.ID); verdict.Held && !verdict.Refused() {
		return verdict.Decided
	}
	return instance.Launched
}

// VerdictOn finds the latest on an instance.
func VerdictOn(d *rollout.Draft, group, instance string) (fleet.Verdict, bool) {
	verdicts := d.Detail.Verdicts[group]
	if at := slices.IndexFunc(verdicts, func(v fleet.Verdict) bool { return v.Instance == instance }); at >= 0 {
		return verdicts[at], true
	}
	return fleet.Verdict{}, false
}

func warmupRunsOut(d *rollout.Draft, member fleet.Member, host fleet.Instance) bool {
	refresh := d.OurRefresh(member.Name)
	warmup := time.Duration(d.Record.Rollout.Refreshes[member.Name].Preferences.Warmup) * time.Second
	return refresh != nil && refresh.Active() && warmup > leastToJoin && d.Since(InServiceFrom(d, member.Name, host)) >= warmup-hooks.Reaction
}

// oldHostsAreJoined is false where the group has hosts from before the rollout, and ECS hears from none of them either.
func oldHostsAreJoined(d *rollout.Draft, member fleet.Member) bool {
	old := slices.DeleteFunc(slices.Clone(member.Instances), func(i fleet.Instance) bool {
		return !i.InService() || i.Launched.After(d.Record.Rollout.Started)
	})
	return len(old) == 0 || slices.ContainsFunc(old, func(i fleet.Instance) bool { return d.Detail.ECS[member.Name].Joined[i.ID] })
}
