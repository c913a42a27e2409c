package scan

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/fleet"
)

// readers is how many calls are under way at once. It is low, as the account's deployments share the rate limits.
const readers = 4

// readAhead fills the snapshot with what costs a call for each stack or group, which the inventory would read one
// by one. Errors are left for it to meet.
func (s *scanner) readAhead(ctx context.Context) {
	var reads []func(*cloud.Client)
	holders, lone := map[string]bool{}, false
	for _, group := range s.groups {
		root := s.rootOf(group)
		holders[root.ID], lone = true, lone || root.ID == ""
	}
	for _, id := range slices.Sorted(maps.Keys(s.stacks)) {
		// Any stack may own the launch template of a group that is in none.
		if holds := holders[cmp.Or(s.stacks[id].RootID, id)]; (holds || lone) && s.stacks[id].Status != "REVIEW_IN_PROGRESS" {
			reads = append(reads, func(client *cloud.Client) {
				if _, err := client.StackResources(ctx, id); err == nil && holds {
					_, _ = client.OriginalTemplate(ctx, id)
				}
			})
		}
	}
	if slices.ContainsFunc(s.groups, s.needsTemplateListing) {
		s.Templates, _ = s.cloud.LaunchTemplates(ctx)
	}
	for _, group := range s.groups {
		reads = append(reads, func(client *cloud.Client) {
			for _, ref := range group.Sources {
				if ref, exists := s.numbered(ref); exists {
					_, _ = client.Source(ctx, ref)
				}
			}
			if _, _ = client.Hooks(ctx, group.Name); group.HasWarmPool {
				_, _ = client.WarmPool(ctx, group.Name)
			}
		})
	}
	s.sideBySide(ctx, reads)
}

func (s *scanner) sideBySide(ctx context.Context, reads []func(*cloud.Client)) {
	var begun, done atomic.Int64
	s.Progress(0, len(reads))
	s.Together(slices.Repeat([]func(){func() {
		client := cloud.New(s.config)
		for i := begun.Add(1); i <= int64(len(reads)) && ctx.Err() == nil; i = begun.Add(1) {
			reads[i-1](client)
			s.Progress(int(done.Add(1)), len(reads))
		}
	}}, readers))
}

// needsTemplateListing reports whether the group follows a version that moves, or its launch template might be edited.
func (s *scanner) needsTemplateListing(group fleet.Group) bool {
	return slices.ContainsFunc(group.Sources, func(ref fleet.SourceRef) bool {
		return ref.Version == fleet.LatestVersion || ref.Version == fleet.DefaultVersion || (ref.TemplateID != "" && s.rootOf(group).ID == "")
	})
}

// numbered names a version as the inventory asks for it.
func (s *scanner) numbered(ref fleet.SourceRef) (_ fleet.SourceRef, exists bool) {
	switch ref.Version {
	case fleet.LatestVersion:
		ref.Version = s.Templates[ref.TemplateID].Latest
	case fleet.DefaultVersion:
		ref.Version = s.Templates[ref.TemplateID].Default
	}
	return ref, ref.Version != "" || ref.Configuration != ""
}
