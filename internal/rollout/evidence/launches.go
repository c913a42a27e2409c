package evidence

import (
	"cmp"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/wording"
)

// deadLaunches finds, in the groups' activity histories, max_failures launches that did not survive.
func deadLaunches(d *rollout.Draft) *rollout.Failure {
	return DiedAtLaunch(d, d.Policy.Gate.MaxFailures)
}

// DiedAtLaunch finds a group in which at least so many have.
func DiedAtLaunch(d *rollout.Draft, least int) *rollout.Failure {
	ro := d.Record.Rollout
	for _, member := range d.Workload.Members {
		since := launchesTargetSince(d, member)
		if since.IsZero() {
			continue
		}
		deaths := d.Deaths(member.Name, since)
		// A person's stopping an instance looks the same, so one that had booted well, or had had the time to, does not count.
		for _, ended := range replacedAsUnhealthy(d, member.Name, fleet.FailedInstanceChecks, ro.To.List(), since, since) {
			if verdict, _ := VerdictOn(d, member.Name, ended.Instance); !verdict.Good() && !outlivedBoot(d, member, ended) {
				deaths = append(deaths, ended)
			}
		}
		if len(deaths) < max(least, 1) {
			continue
		}
		last := slices.MaxFunc(deaths, func(a, b fleet.Activity) int { return a.Started.Compare(b.Started) })
		suspects := d.TargetsOf(member)
		why := rollout.Problemf("died-at-launch", "Check that the group may use the image's snapshots and their key, and that the image suits its instance type.",
			"%s of %s died at launch in %s: %s", wording.Count(len(deaths), "instance"), rollout.Listed(suspects), member.Name, last.Message)
		return rollout.InstancesFailed.Failure(why, suspects...).WithControl(rollout.FailsToLaunch, member, last.Started)
	}
	return nil
}

func outlivedBoot(d *rollout.Draft, member fleet.Member, ended fleet.Activity) bool {
	from := ended.Started.Add(-rollout.BootAllowance(d.Record.Groups[member.Name].BootTime))
	return !d.LaunchedSince(member.Name, ended.Instance, from)
}

// launchesTargetSince is from when on the group's launches are taken to be of the target, as its history names no image. It is zero until then.
func launchesTargetSince(d *rollout.Draft, member fleet.Member) time.Time {
	ro := d.Record.Rollout
	moves := slices.ContainsFunc(d.ImageRefs, func(ref *rollout.LiveImageRef) bool { return ref.Aim(ro.To) != ro.Launched[ref.Name] })
	switch {
	case ro == d.Record.OnTrial || !moves:
		return ro.Started
	case member.RolledBy == fleet.ByReplacingUpdate && member.Created.After(ro.Started) && ro.Undo == nil && !ro.Arrived.IsZero():
		// The update has built it for the target.
		return fleet.Earlier(member.Created, ro.Arrived)
	case ro.Updating() && (ro.Arrived.IsZero() || member.RolledBy != fleet.ByAmiroll):
		return ro.Move.Executed
	}
	return ro.Arrived
}

// targetGone finds a target that has been disabled or deregistered since the start.
func targetGone(d *rollout.Draft) *rollout.Failure {
	ro := d.Record.Rollout
	gone := slices.DeleteFunc(ro.Changed().List(), func(image string) bool { return !d.Gone(image) })
	if len(gone) == 0 {
		ro.GoneSince = time.Time{}
		return nil
	}
	// An image that has only just been made or shared may be missing from one read.
	if ro.GoneSince = cmp.Or(ro.GoneSince, d.Now); d.Since(ro.GoneSince) < rollout.StaleReads/2 && d.Since(ro.Started) < rollout.LostAfter {
		return nil
	}
	return rollout.Retracted.Failure(rollout.Problemf("target-gone", "Enable or share the image again, or point the alias at another.",
		"%s can no longer be launched: it has been disabled or deregistered, or is no longer shared", gone[0]))
}
