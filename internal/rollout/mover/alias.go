package mover

import (
	"fmt"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

// launchAlias is for a launch template that reads an alias at each launch. The alias is its owner's, so there is nothing to move.
type launchAlias struct{ launchPin }

func (launchAlias) RefName(use fleet.ImageRef) string {
	if use.FollowsOnly() {
		return use.Key
	}
	return ""
}

func (launchAlias) BlocksUndo(d *rollout.Draft, refs ImageRefs) *rollout.Obstacle {
	ro := d.Record.Rollout
	return rollout.FirstOf(refs, func(ref *rollout.LiveImageRef) *rollout.Obstacle {
		if good := ref.Aim(ro.From); !ref.Launches(good) && (ref.Launches(ro.To[ref.Name]) || ref.Launches("")) {
			why := ref.FollowsOnly()
			why.Remedy = fmt.Sprintf("Point %s back at %s, or at a fixed image. %s", ref.Alias, good, why.Remedy)
			return rollout.BlockedBy(why)
		}
		return nil
	})
}

func (launchAlias) Step(d *rollout.Draft, refs ImageRefs, to rollout.Images) (arrived bool, _ *rollout.Failure) {
	for _, ref := range refs {
		// One that the rollout left alone must not end the rollback of another.
		if _, aimed := d.Record.Rollout.To[ref.Name]; aimed && !ref.Launches(ref.Aim(to)) {
			return false, rollout.Overtaken(ref, rollout.MovedOutside)
		}
	}
	return true, nil
}
