package compute

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
)

// CapacityProvider is ECS's hold on a group. It is taken to be associated with the cluster that the group's hosts join.
type CapacityProvider struct {
	Name string
	// Drains is managed draining, Protects managed termination protection, and Scales managed scaling, which only tags the group here.
	Drains, Protects, Scales bool
}

const managedTag = "AmazonECSManaged"

// SetProvider gives the group a capacity provider, with the hook and the tag that ECS adds; nil takes it away.
func (c *Cloud) SetProvider(spec *GroupSpec, provider *CapacityProvider) {
	spec.Provider, spec.Hooks = provider, WithoutHook(spec.Hooks, fleet.ManagedDrainingHook)
	if provider != nil && provider.Drains {
		spec.Hooks = WithHook(spec.Hooks, Hook{
			Name: fleet.ManagedDrainingHook, Terminating: true, DefaultResult: fleet.Continue, AnswerAfter: c.world.Latency("ecs-drain", 2*time.Minute),
		})
	}
}

// shownTags are the group's own, and ECS's.
func (spec GroupSpec) shownTags() map[string]string {
	if spec.Provider == nil || !spec.Provider.Scales {
		return spec.Tags
	}
	tags := map[string]string{managedTag: ""}
	maps.Copy(tags, spec.Tags)
	return tags
}

// namesCluster finds the agent's setting in a shell script, Bottlerocket's settings or PowerShell.
var namesCluster = regexp.MustCompile(`(?:ECS_CLUSTER=|\[settings\.ecs\]\s*cluster *= *|Initialize-ECSAgent +-Cluster +)['"]?([\w-]+)`)

// ClusterIn is the cluster that a script names; empty if it names none.
func ClusterIn(script string) string {
	if found := namesCluster.FindStringSubmatch(script); found != nil {
		return found[1]
	}
	return ""
}

// clusterOf is the one that an instance sets out to join, given what its user data names.
func (g *Group) clusterOf(named string) string {
	if g.Provider != nil {
		return cmp.Or(named, g.Cluster, "default")
	}
	return cmp.Or(named, g.Cluster)
}

// Cluster is the one that it sets out to join; empty if it runs no agent.
func (i *Instance) Cluster() string {
	if i.group == nil {
		return ""
	}
	return i.group.clusterOf(i.cluster)
}

// Joined reports whether it could take tasks at that time. The agent starts after cloud-init, and not in a warm pool.
func (i *Instance) Joined(then time.Time) bool {
	if i.Cluster() == "" || i.Warm() || i.State != "running" || i.Outcome.Ending != EndedWell || i.Image.NeverJoins || i.Unconnected {
		return false
	}
	booted, _ := i.Finished()
	return !then.Before(booted.Add(cmp.Or(i.Image.JoinsAfter, 20*time.Second)))
}

// FailJoins keeps every instance that is launched in that time out of its cluster, as a broken route to ECS would.
func (c *Cloud) FailJoins(d time.Duration) { c.joinsFailUntil = c.world.Now().Add(d) }

// protectHosts is managed termination protection. The tasks fill as many hosts as the group should have, oldest first,
// and ECS protects just those. It leaves alone a host that it does not know.
func (g *Group) protectHosts() {
	if g.Provider == nil || !g.Provider.Protects {
		return
	}
	busy := 0
	for _, i := range g.Instances {
		if i.Lifecycle == InService && i.Joined(g.cloud.world.Now()) {
			i.Protected = busy < g.Capacity.Desired
			busy++
		}
	}
}

// draining reports whether a termination hook holds an instance that the refresh has ended, and the refresh waits for that.
func (r *Refresh) draining() bool {
	held := func(i *Instance) bool { return i.Lifecycle == "Terminating:Wait" }
	return r.Replaced > 0 && slices.ContainsFunc(r.group.Instances, held) && r.group.cloud.world.Either(RefreshWaitsForDrain)
}
