package rollout

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
)

// ECSState is what ECS last showed of a group. Only a reconcile asks it.
type ECSState struct {
	Read     bool                   `json:"read,omitempty"`
	Provider fleet.CapacityProvider `json:"provider,omitzero"`
	// Cluster is the one that its hosts join; empty if they join none.
	Cluster string `json:"cluster,omitempty"`
	// Path is the group's place in its stack, by which the one that replaces it inherits all this.
	Path string `json:"path,omitempty"`
	// Joined are the last few images of which a host was seen in the cluster, and Scripts the digest of the boot's scripts by then.
	Joined  []string `json:"joined,omitempty"`
	Scripts string   `json:"scripts,omitempty"`
	// JoinedUpTo is a launch time up to which each host of a rollout has been seen to join.
	JoinedUpTo time.Time `json:"joined_up_to,omitzero"`
}

// DrainTimes is how long a group's termination hooks have been seen to hold an instance.
type DrainTimes struct {
	// Longest is from the rollout that Rollout names.
	Longest time.Duration `json:"longest,omitempty"`
	Rollout string        `json:"rollout,omitempty"`
	// Instance is the one being timed, and Since when it was first seen held.
	Instance string    `json:"instance,omitempty"`
	Since    time.Time `json:"since,omitzero"`
}

// assumedManagedDrain stands in for ECS's hook, whose timeout says nothing of how long tasks take to move.
const assumedManagedDrain = 5 * time.Minute

// Drain is how long the termination hooks will hold an instance: their timeout, until a rollout has timed them.
func (g GroupGate) Drain() time.Duration {
	assumed := g.DrainLimit
	if g.ManagedDrain {
		assumed = max(assumed, assumedManagedDrain)
	}
	if assumed == 0 {
		return 0
	}
	return cmp.Or(g.DrainTimes.Longest, assumed)
}

// NoteNodes takes in what was read of ECS, which outranks a template's word, and times the termination hooks.
func (d *Draft) NoteNodes() {
	d.Workload.Members = slices.Clone(d.Workload.Members)
	for i := range d.Workload.Members {
		member := &d.Workload.Members[i]
		gate := d.Record.Groups[member.Name]
		if seen, read := d.Detail.ECS[member.Name]; read {
			if !gate.ECS.Read {
				gate.ECS = d.replacedCluster(*member)
			}
			gate.ECS.take(seen, *member, d.triesImage(*member))
		} else if d.Detailed && d.Detail.ECSFault == nil {
			gate.ECS = ECSState{}
		}
		if gate.ECS.Read {
			member.Provider = gate.ECS.Provider
		}
		if member.Provider.Name != "" {
			member.Nodes = fleet.ECS
		}
		if ro := d.Record.Rollout; ro != nil && d.Record.Phase.InFlight() {
			gate.DrainTimes.watch(*member, ro.ID, d.Now)
		}
		Put(&d.Record.Groups, member.Name, gate)
	}
}

// replacedCluster is what is known of the group that a replacing update has made this one for; zero if there is none.
func (d *Draft) replacedCluster(member fleet.Member) ECSState {
	for _, name := range slices.Sorted(maps.Keys(d.Record.Groups)) {
		if other := d.Record.Groups[name].ECS; member.Path != "" && other.Path == member.Path && other.Cluster != "" {
			return other
		}
	}
	return ECSState{}
}

// triesImage reports whether the group's hosts may be on an image that has yet to be judged.
func (d *Draft) triesImage(member fleet.Member) bool {
	return d.Record.Rollout != nil || slices.ContainsFunc(member.Instances, func(i fleet.Instance) bool {
		good := slices.ContainsFunc(d.Record.ImageRefs, func(ref ImageRef) bool { return ref.Good == i.Image })
		return i.InService() && (!good || d.Record.IsOnTrialIn(member.Name, i.Image))
	})
}

// take asks that new hosts join a cluster only where the old ones have: an image made for ECS may be used without it.
// It stops asking once they stay out for a cause that is not a new image.
func (s *ECSState) take(seen fleet.ECSGroup, member fleet.Member, triesImage bool) {
	s.Read, s.Provider, s.Path = true, seen.Provider, member.Path
	hosts := slices.DeleteFunc(slices.Clone(member.Instances), func(i fleet.Instance) bool { return !i.InService() })
	for _, host := range hosts {
		if seen.Joined[host.ID] {
			s.Scripts, s.Joined = member.Boot.Digest, withLatest(s.Joined, host.Image, member)
		}
	}
	sameImage := slices.ContainsFunc(hosts, func(i fleet.Instance) bool { return slices.Contains(s.Joined, i.Image) })
	switch {
	case seen.Cluster != "":
		s.Cluster = seen.Cluster
	case len(hosts) == 0:
		s.Cluster = cmp.Or(s.Cluster, seen.ProviderCluster)
	case triesImage:
	case sameImage, seen.ProviderCluster == "" && s.Scripts != member.Boot.Digest:
		s.Cluster = ""
	}
}

// AwaitsJoin reports whether the group runs the image on hosts that must join a cluster, and none has been seen to.
func (g GroupGate) AwaitsJoin(member fleet.Member, image string) bool {
	return g.ECS.Cluster != "" && !slices.Contains(g.ECS.Joined, image) && slices.ContainsFunc(member.Instances, func(i fleet.Instance) bool { return i.InService() && i.Image == image })
}

func (t *DrainTimes) watch(member fleet.Member, rollout string, now time.Time) {
	held := slices.DeleteFunc(slices.Clone(member.Instances), func(i fleet.Instance) bool { return !i.Draining() })
	if len(held) == 0 {
		t.Instance, t.Since = "", time.Time{}
		return
	}
	if t.Rollout != rollout {
		*t = DrainTimes{Rollout: rollout}
	}
	if !slices.ContainsFunc(held, func(i fleet.Instance) bool { return i.ID == t.Instance }) {
		t.Instance, t.Since = held[len(held)-1].ID, now
	}
	// Looks are a minute apart.
	t.Longest = max(t.Longest, now.Sub(t.Since).Round(time.Minute)+time.Minute)
}
