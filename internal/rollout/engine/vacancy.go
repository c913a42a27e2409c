package engine

import (
	"cmp"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/evidence"
	"github.com/amiroll/amiroll/internal/wording"
)

// fillLimit is how long a group may stay short, beyond the gate's own waits. A refresh retries for as long.
const fillLimit = time.Hour

// terminateFirst ends the next of a group's stale instances, once no other is missing in the workload or beside it.
//
// amiroll terminates them itself where it can. A refresh would go on by the clock, with or without a verdict, and in a
// rollback it would replace the instances that never left the good image too.
func terminateFirst(d *rollout.Draft, member fleet.Member, intent rollout.RefreshIntent, stale []rollout.Instance) *rollout.Failure {
	d.Record.TerminatesFirst = true
	if filled, failure := vacancyFilled(d, member.Name); !filled || !takeTurn(d) {
		return failure
	}
	if waits, failure := awaitPeers(d); waits {
		return failure
	}
	ro := d.Record.Rollout
	back := ro.Undo != nil
	vacancy := rollout.Vacancy{Group: member.Name, Asked: d.Now, First: d.Now, Back: back}
	if ro.Vacancy.Back == back && ro.Vacancy.Group == member.Name {
		vacancy.First = cmp.Or(ro.Vacancy.First, d.Now)
	}
	// Only a refresh can end an instance in a warm pool.
	if slices.ContainsFunc(stale, rollout.Instance.Warm) || (d.Policy.Refresh.Strategy != policy.TerminateFirst && !back) {
		ro.Vacancy = vacancy
		return startRefresh(d, member, intent, stale)
	}
	next, failure := nextToEnd(d, member, stale, vacancy.First)
	if failure != nil {
		return failure
	}
	vacancy.Instances, vacancy.Rest = ids(next), rest(d, member, len(stale)-len(next))
	ro.Vacancy = vacancy
	d.Do(rollout.Action{Kind: rollout.Replace, On: member.Name, Instances: vacancy.Instances})
	d.Wait(awaitingReplacement(vacancy))
	return nil
}

// nextToEnd takes as many as the group can spare.
func nextToEnd(d *rollout.Draft, member fleet.Member, stale []rollout.Instance, first time.Time) ([]rollout.Instance, *rollout.Failure) {
	if why := suspended(d); why != nil {
		return nil, rollout.NeedsFix.Failure(why.Problem)
	}
	if at := slices.IndexFunc(stale, func(i rollout.Instance) bool { return i.Launched.After(first) }); at >= 0 && !member.HasWarmPool {
		return nil, rollout.Transient.Failure(rollout.Problemf("not-replaced", "Find out where the group takes its image from.",
			"%s was launched from %s after the launch template of %s had left that image", stale[at].ID, stale[at].Image, member.Name))
	}
	kept := d.Kept(member)
	free := slices.DeleteFunc(slices.Clone(stale), func(i rollout.Instance) bool { return slices.Contains(kept, i.ID) })
	if len(free) == 0 {
		return nil, rollout.NeedsFix.Failure(rollout.Problemf("instances-kept", rollout.KeptRemedy,
			"%s cannot be replaced, being protected or in standby", rollout.Listed(ids(stale))))
	}
	sortToEnd(d, member, free)
	count, spare := 1, d.Spare(member)-free[0].Units()
	for ; count < len(free) && free[count].Units() <= spare; count++ {
		spare -= free[count].Units()
	}
	return free[:count], nil
}

// sortToEnd puts first what the last call named, which a stale read may still show, and then what the group will miss least.
func sortToEnd(d *rollout.Draft, member fleet.Member, instances []rollout.Instance) {
	ro := d.Record.Rollout
	rank := func(i rollout.Instance) int {
		switch {
		case slices.Contains(ro.Vacancy.Instances, i.ID):
			return 0
		case d.Unready(member, i.ID), slices.ContainsFunc(ro.BadBoots, func(boot rollout.BadBoot) bool { return boot.Instance == i.ID }):
			return 1
		}
		return 2
	}
	slices.SortFunc(instances, func(a, b rollout.Instance) int {
		byAge := a.Launched.Compare(b.Launched)
		if ro.Undo != nil {
			// The newest is the one that the rollout failed on.
			byAge = -byAge
		}
		return cmp.Or(rank(a)-rank(b), byAge, cmp.Compare(a.ID, b.ID))
	})
}

// rest is how long a replacement must have been in service before the next instance goes: what a refresh would wait.
func rest(d *rollout.Draft, member fleet.Member, left int) time.Duration {
	wait := max(warmup(d, member), member.Warmup)
	wait = max(wait, unseenBoot(d, member))
	total := len(member.Instances)
	atCheckpoint := func(percent int) bool { return percent < 100 && (total*percent+99)/100 == total-left }
	if d.Record.Rollout.Undo == nil && left > 0 && slices.ContainsFunc(d.Policy.Refresh.Checkpoints, atCheckpoint) {
		wait += d.Policy.Refresh.CheckpointDelay
	}
	return wait
}

// unseenBoot is how long a replacement is taken to be booting, where the group terminates first and nothing says when a boot has ended.
func unseenBoot(d *rollout.Draft, member fleet.Member) time.Duration {
	if !d.Ungated() || !d.MayTerminateFirst(member) {
		return 0
	}
	return max(usualBoot(d), member.Warmup)
}

// stackBootsOver gives that time to the replacements that a stack has made, before anything else is ended.
func stackBootsOver(d *rollout.Draft) bool {
	for _, member := range d.Workload.Members {
		for _, instance := range member.Instances {
			until := instance.Launched.Add(unseenBoot(d, member))
			if member.RolledBy != fleet.ByAmiroll && instance.Launched.After(d.Record.Rollout.Started) && until.After(fleet.Later(d.Now, instance.Launched)) {
				d.Wait(rollout.Problemf("warming-up", rollout.NoRemedyNeeded, "%s in %s is warming up until %s", instance.ID, member.Name, wording.Timestamp(until)))
				return false
			}
		}
	}
	return true
}

// vacancyFilled reports whether all that the rollout has ended has a replacement that has passed, and each group has an instance to spare.
func vacancyFilled(d *rollout.Draft, next string) (bool, *rollout.Failure) {
	ro := d.Record.Rollout
	vacancy := &ro.Vacancy
	if intent, begun := ro.Refreshes[vacancy.Group]; begun && !intent.Over && vacancy.Group != next {
		return false, nil
	}
	if d.Since(vacancy.Asked) < rollout.StaleReads {
		d.Wait(awaitingReplacement(*vacancy))
		return false, nil
	}
	opened := vacancyOpened(d)
	if refused := d.Record.Refused; opened && refused != nil && refused.Kind == rollout.Replace {
		// It was a repeat of a call that had worked.
		d.Record.Refused = nil
	}
	if group := d.ShortGroup(); group != "" {
		vacancy.Filled = time.Time{}
		return false, awaitStrength(d, group)
	}
	if vacancy.Short = (time.Time{}); opened {
		vacancy.Filled = cmp.Or(vacancy.Filled, d.Now)
	}
	// Undoing must not wait for a gate that may be the cause.
	if ro.Undo == nil && (!evidence.AllJudged(d) || !evidence.AllJoined(d) || !evidence.TargetsJudged(d)) {
		return false, nil
	}
	if until := vacancy.Filled.Add(vacancy.Rest); opened && d.Now.Before(until) {
		d.Wait(rollout.Problemf("warming-up", rollout.NoRemedyNeeded, "the replacement of %s in %s is warming up until %s",
			rollout.Listed(vacancy.Instances), vacancy.Group, wording.Timestamp(until)))
		return false, nil
	}
	return stackBootsOver(d), nil
}

// vacancyOpened reports whether the instances that amiroll terminated itself are seen to have gone.
func vacancyOpened(d *rollout.Draft) bool {
	ended := d.Record.Rollout.Vacancy.Instances
	return len(ended) > 0 && !slices.ContainsFunc(d.Workload.Members, func(member fleet.Member) bool {
		return slices.ContainsFunc(member.Instances, func(i fleet.Instance) bool { return slices.Contains(ended, i.ID) && !i.Leaving() })
	})
}

func awaitStrength(d *rollout.Draft, group string) *rollout.Failure {
	vacancy := &d.Record.Rollout.Vacancy
	vacancy.Short = cmp.Or(vacancy.Short, d.Now)
	if since := vacancy.Short; d.Since(since) > fillLimit+d.Policy.Gate.LongestWait() {
		if d.Record.Rollout.Undo == nil {
			// The last good image is given as long.
			vacancy.Short = time.Time{}
		}
		return rollout.Transient.Failure(rollout.Problemf("group-short", "See the group's activity history.",
			"%s has lacked an instance in service since %s", group, wording.Timestamp(since)))
	}
	d.Wait(rollout.Problemf("group-short", rollout.NoRemedyNeeded, "%s terminates first, so nothing more is ended until it is back to strength", group))
	return nil
}

func awaitingReplacement(vacancy rollout.Vacancy) fleet.Problem {
	return rollout.Problemf("replacing", rollout.NoRemedyNeeded, "terminating first in %s, and waiting for the replacement", vacancy.Group)
}

// vacancyEffects is the termination that amiroll has asked for itself. There is nothing in it to cancel.
func vacancyEffects(d *rollout.Draft) rollout.Effects {
	switch {
	case vacancyOpened(d):
		return rollout.Effects{{Stage: rollout.Seen}}
	case len(d.Record.Rollout.Vacancy.Instances) > 0:
		return rollout.Effects{{Stage: rollout.Requested}}
	}
	return nil
}
