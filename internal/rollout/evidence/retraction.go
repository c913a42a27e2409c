package evidence

import (
	"cmp"
	"slices"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/target"
	"github.com/amiroll/amiroll/internal/wording"
)

// retraction finds a target that has been quarantined or withdrawn since the start.
func retraction(d *rollout.Draft) *rollout.Failure {
	for _, ref := range d.ImageRefs {
		image, changes := d.Record.Rollout.Changed()[ref.Name]
		if !changes {
			continue
		}
		if why := cmp.Or(quarantined(d, image), withdrawn(d, ref, image)); why != nil {
			return rollout.Retracted.Failure(why.Problem)
		}
	}
	return nil
}

func withdrawn(d *rollout.Draft, ref *rollout.LiveImageRef, image string) *rollout.Obstacle {
	if slip(d, ref, image) != nil {
		return nil
	}
	return target.Withdrawn(d, ref, image)
}

// Slip finds that the alias has only just gone back from a target that already serves. That may be a mistake,
// so a rollout that can be taken up again waits, where undoing it would unpatch those instances.
func Slip(d *rollout.Draft) *rollout.Obstacle {
	return rollout.FirstOf(d.ImageRefs, func(ref *rollout.LiveImageRef) *rollout.Obstacle {
		return slip(d, ref, d.Record.Rollout.Changed()[ref.Name])
	})
}

func slip(d *rollout.Draft, ref *rollout.LiveImageRef, image string) *rollout.Obstacle {
	recalledAt, undecided := d.Histories[ref.Alias].RecallDue(image)
	if !undecided || d.Record.Phase != rollout.Refreshing || target.Withdrawn(d, ref, image) == nil {
		return nil
	}
	progress := d.Record.Rollout.Progress
	if !ref.Serves(image) || NeverServed(d) || refreshCutShort(d) || (!d.Resumable() && progress.Done < progress.Total) {
		return nil
	}
	return rollout.Waits("alias-went-back", "None needed. To go back now, run "+d.Record.Command("rollback")+".",
		"%s has gone back from %s, so no more instances are replaced; the rollout is undone unless that is corrected by %s", ref.Alias, image, wording.Timestamp(recalledAt))
}

// quarantined leaves alone a workload that is baking well, unless a person asked: going back would only unpatch it.
func quarantined(d *rollout.Draft, image string) *rollout.Obstacle {
	if quarantine, _ := d.Peers.Ledger.Quarantine(image); quarantine.Origin == nil && d.Record.Phase == rollout.Baking {
		return nil
	}
	return target.Quarantined(d, image)
}

// refreshCutShort reports whether a refresh has failed, or somebody else has cancelled it. The rollout would not go on from that.
func refreshCutShort(d *rollout.Draft) bool {
	return slices.ContainsFunc(d.Workload.Members, func(member fleet.Member) bool {
		refresh := d.OurRefresh(member.Name)
		return refresh != nil && !d.Record.Rollout.Refreshes[member.Name].Paused && slices.Contains([]string{"Cancelling", "Cancelled", "Failed"}, refresh.Status)
	})
}
