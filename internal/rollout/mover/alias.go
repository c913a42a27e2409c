package mover

import (
	"fmt"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

// launchAlias is for a launch template that reads an alias at each launch. The alias is its owner's, so there is nothing to move.
type launchAlias struct{ launchPin }

func (launchAlias) Handle(feed fleet.Feed) string {
	if feed.FollowsOnly() {
		return feed.Key
	}
	return ""
}

func (launchAlias) BlocksUndo(d *rollout.Draft, tracks Tracks) *rollout.Obstacle {
	ro := d.Record.Rollout
	return rollout.FirstOf(tracks, func(t *rollout.LiveTrack) *rollout.Obstacle {
		if good := t.Aim(ro.From); !t.Launches(good) && (t.Launches(ro.To[t.Handle]) || t.Launches("")) {
			why := t.FollowsOnly()
			why.Remedy = fmt.Sprintf("Point %s back at %s, or at a fixed image. %s", t.Alias, good, why.Remedy)
			return rollout.BlockedBy(why)
		}
		return nil
	})
}

func (launchAlias) Step(_ *rollout.Draft, tracks Tracks, to rollout.Images) (arrived bool, _ *rollout.Failure) {
	for _, t := range tracks {
		if !t.Launches(t.Aim(to)) {
			return false, rollout.Overtaken(t, rollout.MovedOutside)
		}
	}
	return true, nil
}
