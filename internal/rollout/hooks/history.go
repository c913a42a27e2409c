package hooks

import (
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/wording"
)

// historyEvery spaces out the reconciles of a group that goes on lacking instances, as a whole fleet may.
const historyEvery = 15 * time.Minute

// HistoryDue reports whether a group lacks instances, and its activity history has yet to say why.
func HistoryDue(d *rollout.Draft) bool {
	return slices.ContainsFunc(d.Workload.Members, func(member fleet.Member) bool {
		return member.Short() && d.Since(d.Record.Groups[member.Name].ShortSeen) >= historyEvery
	})
}

func atStrength(member fleet.Member) bool {
	member.Instances = slices.DeleteFunc(slices.Clone(member.Instances), fleet.Instance.Starting)
	return !member.Short()
}

// followHistory notes what keeps a group that lacks instances from launching any image.
func followHistory(d *rollout.Draft, member fleet.Member, gate *rollout.GroupGate) {
	switch {
	case atStrength(member):
		gate.Hindered, gate.ShortSeen = fleet.Problem{}, time.Time{}
	case !d.Detailed || !member.Short():
	case d.Detail.ActivityFault != nil && d.Detail.ActivityFault.Kind != fleet.Transient:
		gate.Hindered, gate.ShortSeen = d.Detail.ActivityFault.Problem(), d.Now
	case d.Record.Rollout == nil:
		gate.Hindered, _ = d.Hindrance(member.Name, time.Time{})
		gate.ShortSeen = d.Now
	}
}

// dyingLaunches lasts until a launch survives, or the group has left the image or lacks nothing.
func dyingLaunches(d *rollout.Draft, member fleet.Member, gate rollout.GroupGate) rollout.GroupTrouble {
	if atStrength(member) || len(member.ImageRefs) == 0 {
		return rollout.GroupTrouble{}
	}
	image := member.ImageRefs[0].Image
	deaths := d.Deaths(member.Name, gate.RestingSince)
	if len(deaths) >= d.Policy.Gate.MaxFailures && d.Record.Rollout == nil && !d.UndoesOnTrial(member.Name, image) {
		return rollout.GroupTrouble{Kind: rollout.LaunchesDie, Image: image, Problem: rollout.Problemf("launches-die",
			"Check that the group may use the image's snapshots and the keys of its volumes. This clears when a launch survives.",
			"the launches of %s, on %s, do not survive: %s", member.Name, image, deaths[0].Message)}
	}
	survived := slices.ContainsFunc(d.Launches(member.Name, gate.Trouble.Since), func(launch fleet.Activity) bool {
		return launch.Launched() || launch.Fault == fleet.LaunchAbandoned
	})
	if gate.Trouble.Kind == rollout.LaunchesDie && gate.Trouble.Image == image && !survived {
		return gate.Trouble
	}
	return rollout.GroupTrouble{}
}

// imageGone finds a launch template that can launch nothing, unless amiroll is moving it off that image.
func imageGone(d *rollout.Draft, member fleet.Member) rollout.GroupTrouble {
	for _, use := range member.ImageRefs {
		moving := d.Record.Phase.InFlight() || (d.Record.Rollout != nil && slices.Contains(d.Record.Rollout.Changed().List(), use.Image) && d.Record.Phase != rollout.Failed)
		undone := d.Record.IsOnTrial(use.Image) && d.UndoesOnTrial(member.Name, use.Image)
		told := d.Record.Groups[member.Name].Trouble.Kind == rollout.ImageGone
		if fleet.IsImageID(use.Image) && d.Gone(use.Image) && (told || !moving && !undone) {
			return rollout.GroupTrouble{Kind: rollout.ImageGone, Image: use.Image, Problem: rollout.Problemf("launch-image-gone",
				"Enable or share the image again, or point the alias at another and run "+d.Record.Command("refresh")+".",
				"%s can launch nothing: %s has been disabled or deregistered, or is no longer shared", member.Name, use.Image)}
		}
	}
	return rollout.GroupTrouble{}
}

// imageFailed finds an empty group whose next launch would read, from its alias, an image that has failed in another workload.
// That lasts until the image has worked in the group, or the alias or the failure has gone.
func imageFailed(d *rollout.Draft, member fleet.Member, gate rollout.GroupGate) rollout.GroupTrouble {
	standing := gate.Trouble.Kind == rollout.ImageFailed
	for _, use := range member.ImageRefs {
		if standing && use.Image == "" {
			return gate.Trouble
		}
		empty := d.Record.Empty() && member.Capacity.Desired == 0
		failed := slices.DeleteFunc(d.Peers.Ledger.Failed(use.Image), func(name string) bool { return name == d.Record.Name })
		_, proved := d.Record.Proofs[use.Image]
		works := proved || gate.BootedWell == use.Image && len(d.Balancers(member)) == 0 && gate.ECS.Cluster == ""
		if use.FollowsOnly() && (empty || standing) && !works && len(failed) > 0 {
			return rollout.GroupTrouble{Kind: rollout.ImageFailed, Image: use.Image, Problem: rollout.Problemf("failed-elsewhere",
				"Point the alias at another image, or run "+wording.Change("release", use.Image)+". A launch template on a pin would not have taken it.",
				"%s failed in %s, and %s would launch it, as it reads %s at each launch", use.Image, rollout.Listed(failed), member.Name, use.Alias)}
		}
	}
	return rollout.GroupTrouble{}
}
