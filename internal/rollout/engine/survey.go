package engine

import (
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/hooks"
	"github.com/amiroll/amiroll/internal/rollout/mover"
)

// A survey reads the fleet in batches, and has no Detail. These two functions are all that tells its decisions from others.

// surveyWillDo reports whether the workload is quiet enough to be decided without the Detail.
func surveyWillDo(d *rollout.Draft) bool {
	r := d.Record
	isNew := func(member fleet.Member) bool { _, known := r.Groups[member.Name]; return !known }
	switch {
	case len(d.Workload.Policies) == 0:
		return r.Departed()
	case slices.ContainsFunc(d.Workload.Members, isNew), isNamesake(d), hooks.HistoryDue(d), hooks.WatchesDeploy(d), trialHasNews(d):
		return false
	case r.Rollout != nil:
		return r.Step() == rollout.Baking && d.Now.Before(r.Rollout.BakeEnds) && !launchedSince(d, r.Rollout.LastLaunch)
	}
	return !r.Reconciled.Again && r.Reconciled.StackUpdated.Equal(d.StackUpdated())
}

// surveyStands reports whether its decision may be stored: it changes nothing, and the Detail could not have made it another.
func surveyStands(d *rollout.Draft, before *rollout.Record) bool {
	r := d.Record
	if len(d.Actions) > 0 || r.Step() != before.Step() || trialHasNews(d) {
		return false
	}
	if due := r.Rollout == nil && r.Estimate > 0; !due {
		return true
	}
	// One detailed read for each new target finds, days ahead, what only that can. One that queues gets it with its turn.
	newTarget := r.Reconciled.Targets != r.Targets() && !r.Queued
	// A block that has gone may have hidden a denied launch.
	unblocked := before.Phase == rollout.Blocked && r.Phase != rollout.Blocked && d.UpdatesAsRoller() && mover.UpdatesStack(d)
	return !newTarget && !unblocked && d.Alarms != nil
}

// launchedSince reports whether a group has launched, or has failed to, which only its history explains.
func launchedSince(d *rollout.Draft, last time.Time) bool {
	return lastLaunch(d).After(last) || slices.ContainsFunc(d.Workload.Members, func(member fleet.Member) bool { return member.Short() })
}

func lastLaunch(d *rollout.Draft) (last time.Time) {
	for _, member := range d.Workload.Members {
		for _, instance := range member.Instances {
			last = fleet.Later(last, instance.Launched)
		}
	}
	return last
}
