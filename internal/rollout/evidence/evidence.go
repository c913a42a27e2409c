// Package evidence holds what can show, during a rollout, that it must not go on.
package evidence

import "github.com/amiroll/amiroll/internal/rollout"

// Kind weighs one kind of evidence, from the start of a rollout to the end of its bake. The failure's cause says what follows.
type Kind func(*rollout.Draft) *rollout.Failure

// All are the kinds. The first that finds a failure decides.
var All = []Kind{
	BadBoots,
	deadLaunches,
	unhealthyTargets,
	targetGone,
	alarms,
	retraction,
	unreadableVerdicts,
	outrunVerdicts,
	unjoinedHosts,
	monitoringRunsOut,
}

// Against finds the first failure.
func Against(d *rollout.Draft) *rollout.Failure { return first(d, All) }

func first(d *rollout.Draft, kinds []Kind) *rollout.Failure {
	for _, kind := range kinds {
		if failure := kind(d); failure != nil {
			return failure
		}
	}
	return nil
}
