package mover

import (
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

// fixed is for an image that amiroll has no way to move. It is followed only so that the workload can be judged.
type fixed struct{ template }

// RefName is the one that template would give, so that what is known of the image outlasts a change of the policy's setting.
func (fixed) RefName(use fleet.ImageRef) string {
	if !use.Immovable.Exists() {
		return ""
	}
	return use.SourceName()
}

func (fixed) Preconditions() []rollout.Precondition { return nil }

func (fixed) Step(_ *rollout.Draft, refs ImageRefs, to rollout.Images) (arrived bool, _ *rollout.Failure) {
	if why := immovable(refs, to); why != nil {
		return false, rollout.NeedsFix.Failure(why.Problem)
	}
	return true, nil
}

// Effects are those of a rollout whose policy has since stopped allowing edits. It may take none of them back.
func (fixed) Effects(d *rollout.Draft, refs ImageRefs) rollout.Effects {
	effects := template{}.Effects(d, refs)
	for i := range effects {
		effects[i].Revert = nil
	}
	return effects
}
