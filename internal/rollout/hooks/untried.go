package hooks

import (
	"cmp"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

// An image that works in one group may not in another. However it got there, each group is watched until it has worked there.

// followTargets notes the images that have served in the group, and since when none has.
func followTargets(d *rollout.Draft, member fleet.Member, gate *rollout.GroupGate) {
	if d.Record.Rollout != nil || member.Capacity.Desired == 0 {
		gate.DownSince = time.Time{}
	}
	if ro := d.Record.Rollout; d.Health == nil || len(member.Balancers) == 0 || ro != nil && len(ro.Targets.Ignored) > 0 {
		return
	}
	for _, instance := range member.Instances {
		// One that nothing checks counts as healthy, as there is no more to learn.
		if !instance.InService() || d.Unready(member, instance.ID) {
			continue
		}
		if gate.DownSince = (time.Time{}); d.Since(instance.Launched) >= d.TrialLength() {
			gate.NoteServed(member, instance.Image)
		} else if gate.Unserved(member) == instance.Image {
			gate.WasHealthy = instance.Image
		}
	}
	down := slices.ContainsFunc(d.Balancers(member), func(b fleet.Balancer) bool { return d.Down(b, member.Instances) })
	if down && d.Record.Rollout == nil && gate.Unserved(member) != "" {
		gate.DownSince = cmp.Or(gate.DownSince, d.Now)
	}
}

// servesOn reports whether the group has a healthy target on the image.
func servesOn(d *rollout.Draft, member fleet.Member, image string) bool {
	return slices.ContainsFunc(member.Instances, func(i fleet.Instance) bool {
		health, _ := d.Target(member, i.ID)
		return i.Image == image && health.State == fleet.TargetHealthy
	})
}

// leftToPerson reports whether amiroll watches the image in the group, and would not go back from it by itself.
func leftToPerson(d *rollout.Draft, member fleet.Member, image string) bool {
	return d.Record.Rollout == nil && !d.Policy.Observe && !d.UndoesOnTrial(member.Name, image)
}

// wouldRecur reports whether the group still has the image of its trouble. Scaling in cures nothing, but once for one that has been healthy.
func wouldRecur(member fleet.Member, gate rollout.GroupGate) bool {
	image := gate.Trouble.Image
	launches := slices.ContainsFunc(member.ImageRefs, func(use fleet.ImageRef) bool { return use.Image == image || use.Image == "" })
	return launches && (gate.WasHealthy != image || gate.LetOff == image || member.Capacity.Desired > 0) ||
		slices.ContainsFunc(member.Instances, func(i fleet.Instance) bool { return i.Image == image && i.InService() })
}

// notServing finds a group with no healthy target, on an image that has yet to work there.
func notServing(d *rollout.Draft, member fleet.Member, gate rollout.GroupGate) rollout.GroupTrouble {
	image, standing := gate.Unserved(member), gate.Trouble.Kind == rollout.NotServing && wouldRecur(member, gate)
	if standing {
		image = gate.Trouble.Image
	}
	// One that has been let off has been healthy before, and must now stay so.
	works := servesOn(d, member, image) && (!standing || gate.LetOff != image || slices.Contains(gate.Served, image))
	switch balancers := d.Balancers(member); {
	case image == "" || len(balancers) == 0 || works || !leftToPerson(d, member, image):
	case standing:
		return gate.Trouble
	case !gate.DownSince.IsZero() && d.Since(gate.DownSince) > rollout.AssumedBoot+TimeToServe(d, member):
		if down := slices.IndexFunc(balancers, func(b fleet.Balancer) bool { return d.Down(b, member.Instances) }); down >= 0 {
			return rollout.GroupTrouble{Kind: rollout.NotServing, Image: image, Problem: rollout.Problemf("no-healthy-target",
				"Find out whether the image is the cause. "+wayOffImage(d, member)+" If no target is meant to be healthy, set the policy's target_health to false.",
				"%s has called no instance of %s healthy, and %s has yet to stay healthy there", balancers[down].Name(), member.Name, image)}
		}
	}
	return rollout.GroupTrouble{}
}

// notJoining is notServing for a cluster's hosts.
func notJoining(d *rollout.Draft, member fleet.Member, gate rollout.GroupGate) rollout.GroupTrouble {
	if standing := gate.Trouble; standing.Kind == rollout.NotJoining && wouldRecur(member, gate) && leftToPerson(d, member, standing.Image) &&
		gate.ECS.Cluster != "" && !slices.Contains(gate.ECS.Joined, standing.Image) {
		return standing
	}
	host := slices.IndexFunc(member.Instances, func(i fleet.Instance) bool {
		return i.InService() && d.Since(i.Launched) > rollout.BootAllowance(gate.BootTime)+Reaction && gate.AwaitsJoin(member, i.Image) && leftToPerson(d, member, i.Image)
	})
	if _, asked := d.Detail.ECS[member.Name]; host < 0 || !asked {
		return rollout.GroupTrouble{}
	}
	image := member.Instances[host].Image
	return rollout.GroupTrouble{Kind: rollout.NotJoining, Image: image, Problem: rollout.Problemf("no-joined-host",
		"See /var/log/ecs/ecs-agent.log on a host, to find out whether the image is the cause. "+wayOffImage(d, member),
		"no host of %s on %s has been seen to join the cluster %s", member.Name, image, gate.ECS.Cluster)}
}

func wayOffImage(d *rollout.Draft, member fleet.Member) string {
	if slices.ContainsFunc(member.ImageRefs, fleet.ImageRef.FollowsOnly) {
		return "If so, point the alias at another."
	}
	return "If so, publish a fixed one and run " + d.Record.Command("refresh") + "; or run " + d.Record.Command("rollback") + ", which takes back all the workload's groups."
}
