package views

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

// searchAfter is how long after its launch a host that is not in its group's cluster is looked for in all the others.
const searchAfter = 5 * time.Minute

// readECS reads the groups that show a sign of ECS. A failure leaves the rest of the view usable: undoing must not wait for ECS.
func (s *Session) readECS(ctx context.Context, w fleet.Workload, record *rollout.Record, detail *rollout.Detail) {
	groups := map[string]fleet.ECSGroup{}
	for _, member := range w.Members {
		if member.Nodes != fleet.ECS && !rollout.HookStateOf(detail.Hooks[member.Name]).ManagedDrain {
			continue
		}
		group, err := s.readECSGroup(ctx, member, record)
		if err != nil {
			detail.ECSFault = cloud.FaultOf(err)
			return
		}
		groups[member.Name] = group
	}
	detail.ECS = groups
}

func (s *Session) readECSGroup(ctx context.Context, member fleet.Member, record *rollout.Record) (fleet.ECSGroup, error) {
	if s.clusters == nil {
		clusters, err := s.reader.cloud.Clusters(ctx)
		if err != nil {
			return fleet.ECSGroup{}, err
		}
		s.clusters = clusters
	}
	group := s.clusters.Groups[member.Name]
	group.Joined = map[string]bool{}
	missing := slices.DeleteFunc(slices.Clone(member.Instances), func(i fleet.Instance) bool { return !i.InService() })
	overdue := func(i fleet.Instance) bool {
		return record.Rollout != nil && i.Launched.After(record.Rollout.Started) && s.reader.clock.Now().Sub(i.Launched) > searchAfter
	}
	likely, asked := []string{record.Groups[member.Name].ECS.Cluster, group.ProviderCluster}, map[string]bool{"": true}
	for i, cluster := range slices.Concat(likely, s.clusters.WithHosts) {
		// Nothing but ECS says which cluster a host is in, and the user data may have come to name another.
		if len(missing) == 0 || (i >= len(likely) && group.Cluster != "" && !slices.ContainsFunc(missing, overdue)) {
			break
		}
		if asked[cluster] {
			continue
		}
		asked[cluster] = true
		ids := make([]string, len(missing))
		for i, instance := range missing {
			ids[i] = instance.ID
		}
		found, err := s.reader.cloud.Hosts(ctx, cluster, ids)
		if err != nil {
			return group, err
		}
		if maps.Copy(group.Joined, found); len(found) > 0 {
			group.Cluster = cmp.Or(group.Cluster, cluster)
		}
		missing = slices.DeleteFunc(missing, func(i fleet.Instance) bool { _, registered := found[i.ID]; return registered })
	}
	return group, nil
}
