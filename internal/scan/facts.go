package scan

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/cloudinit/userdata"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/engine"
	"github.com/amiroll/amiroll/internal/rollout/mover"
)

// Facts are what a scan read beside the workloads.
type Facts struct {
	Now    time.Time
	Images map[string]fleet.Image
	// ImagesHidden is set where some may be missing only because a call failed.
	ImagesHidden bool
	// Values holds SSM parameters, and for an image pattern its newest image.
	Values    map[string]string
	Templates map[string]cloud.LaunchTemplate
	// Details are by group, and Stacks by id.
	Details map[string]*Detail
	Stacks  map[string]StackText

	valueFaults map[string]*fleet.Fault
}

// Detail is what was read of one group.
type Detail struct {
	// Sources are in the order of the group's, with no user data. One that is gone or unreadable is zero.
	Sources []cloud.Source
	Hooks   []fleet.Hook
	// ECS is nil for a group that shows no sign of it.
	ECS *fleet.ECSGroup
	// Silent is set where running instances were looked for in Systems Manager, and none is online.
	Silent bool

	ignoredUserData fleet.Problem
	// hidden is a failed read without which the group cannot be judged.
	hidden fleet.Problem
}

// StackText is a stack's template as it was submitted, and the ids of the stacks in it by logical id.
type StackText struct {
	Template string
	Nested   map[string]string
}

func newFacts(now time.Time) Facts {
	return Facts{
		Now: now, Images: map[string]fleet.Image{}, Values: map[string]string{}, Details: map[string]*Detail{},
		Stacks: map[string]StackText{}, valueFaults: map[string]*fleet.Fault{},
	}
}

func (s *scanner) readDetails(ctx context.Context, workloads []fleet.Workload) {
	for _, w := range workloads {
		for _, member := range w.Members {
			s.Details[member.Name] = s.readDetail(ctx, member)
		}
	}
	s.readAgents(ctx, workloads)
}

func (s *scanner) readDetail(ctx context.Context, member fleet.Member) *Detail {
	detail := &Detail{}
	for _, ref := range member.Sources {
		source := &cloud.Source{}
		if ref, exists := s.numbered(ref); exists {
			// The inventory has met any error already.
			found, _ := s.cloud.Source(ctx, ref)
			source = cmp.Or(found, source)
		}
		detail.ignoredUserData, source.UserData = cmp.Or(detail.ignoredUserData, ignoredUserData(*source)), nil
		detail.Sources = append(detail.Sources, *source)
	}
	var err error
	_, cannotHold := member.Boot.RulesOutHook()
	if detail.Hooks, err = s.cloud.Hooks(ctx, member.Name); err != nil && (member.Nodes != "" || cannotHold) {
		detail.hidden = s.snapshot.explain(err)
	}
	if member.Nodes == fleet.ECS || rollout.HookStateOf(detail.Hooks).ManagedDrain {
		if clusters, err := s.cloud.Clusters(ctx); err != nil {
			detail.hidden = s.snapshot.explain(err)
		} else {
			detail.ECS = new(clusters.Groups[member.Name])
		}
	}
	return detail
}

// ignoredUserData finds what keeps cloud-init from running the user data, for which the gate fails a boot.
func ignoredUserData(source cloud.Source) fleet.Problem {
	for _, finding := range userdata.Lint(source.UserData) {
		if finding.Severity == userdata.Error {
			return rollout.Problemf("user-data", finding.Remedy, "the gate would fail each boot of %s, for line %d of its user data: %s", source.Name, finding.Line, finding.Message)
		}
	}
	return fleet.Problem{}
}

// readAgents asks after a few instances of each group that have had time to register, as the roller probes a few before its first rollout.
func (s *scanner) readAgents(ctx context.Context, workloads []fleet.Workload) {
	const tried, registersWithin = 3, 10 * time.Minute
	asked := map[string][]string{}
	for _, w := range workloads {
		for _, member := range w.Members {
			for _, instance := range member.Instances {
				if instance.InService() && s.Now.Sub(instance.Launched) > registersWithin && len(asked[member.Name]) < tried {
					asked[member.Name] = append(asked[member.Name], instance.ID)
				}
			}
		}
	}
	online, err := s.cloud.AgentsOnline(ctx, slices.Concat(slices.Collect(maps.Values(asked))...))
	for group, ids := range asked {
		s.Details[group].Silent = err == nil && !slices.ContainsFunc(ids, func(id string) bool { return online[id] })
	}
}

// readFollowed reads the parameters and images that the workloads depend on, and fills in what each launches.
func (s *scanner) readFollowed(ctx context.Context, workloads []fleet.Workload) {
	var names []string
	for _, w := range workloads {
		names = append(names, parametersOf(w)...)
		for _, ref := range imageRefs(w) {
			names = append(names, ownAlias(ref))
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		if pattern, isPattern := fleet.ParseImagePattern(name); isPattern {
			s.readPattern(ctx, name, pattern)
			return true
		}
		_, read := s.Values[name]
		return read
	})
	values, failed := s.cloud.Parameters(ctx, names)
	maps.Copy(s.Values, values)
	for name, err := range failed {
		s.valueFaults[name] = cloud.FaultOf(err)
	}
	var ids []string
	for _, value := range values {
		id, _ := fleet.ImageOfAlias(value)
		ids = append(ids, id)
	}
	for _, w := range workloads {
		mover.Resolve(w, s.Values)
		ids = append(ids, imagesOf(w)...)
	}
	s.readImages(ctx, ids)
}

func parametersOf(w fleet.Workload) []string {
	return engine.Reads(w, &rollout.Record{}, true).Parameters
}

func (s *scanner) readImages(ctx context.Context, ids []string) {
	// The snapshot answers a failed listing with an empty one.
	images, _ := s.cloud.Images(ctx, slices.DeleteFunc(ids, func(id string) bool { return s.Images[id].ID != "" }))
	maps.Copy(s.Images, images)
	s.ImagesHidden = s.snapshot.failure(listImages).Exists()
}

func (s *scanner) readPattern(ctx context.Context, alias string, pattern fleet.ImagePattern) {
	if _, read := s.Values[alias]; read {
		return
	}
	images := slices.DeleteFunc(s.matching(ctx, pattern), func(image fleet.Image) bool { return image.Architecture != pattern.Architecture })
	if len(images) > 0 {
		newest := slices.MaxFunc(images, func(a, b fleet.Image) int {
			return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
		})
		s.Values[alias], s.Images[newest.ID] = newest.ID, newest
	}
}

func (s *scanner) matching(ctx context.Context, pattern fleet.ImagePattern) []fleet.Image {
	images, _ := s.cloud.ImagesMatching(ctx, pattern, s.Now)
	return images
}

func imageRefs(w fleet.Workload) (refs []fleet.ImageRef) {
	for _, member := range w.Members {
		refs = append(refs, member.ImageRefs...)
	}
	return refs
}

// imagesOf lists what the workload launches and runs, with repeats.
func imagesOf(w fleet.Workload) (ids []string) {
	for _, member := range w.Members {
		for _, ref := range member.ImageRefs {
			ids = append(ids, ref.Image)
		}
		for _, instance := range member.Instances {
			ids = append(ids, instance.Image)
		}
	}
	return ids
}

// readStackTexts costs no call: the snapshot has them.
func (s *scanner) readStackTexts(ctx context.Context, workloads []*Workload) {
	for _, w := range workloads {
		if w.Unread != nil {
			continue
		}
		for _, id := range w.Locator.Stacks {
			template, _ := s.cloud.OriginalTemplate(ctx, id)
			resources, _ := s.cloud.StackResources(ctx, id)
			s.Stacks[id] = StackText{template, map[string]string{}}
			for _, resource := range resources {
				if resource.Type == "AWS::CloudFormation::Stack" {
					s.Stacks[id].Nested[resource.LogicalID] = resource.PhysicalID
				}
			}
		}
	}
}

// readRunning gives the images of each group's instances, also where its workload could not be read.
func (s *scanner) readRunning(ctx context.Context, workloads []*Workload) map[string][]string {
	running, read := map[string][]string{}, map[string]bool{}
	note := func(group fleet.Group, imageOf func(fleet.Instance) string) {
		for _, instance := range group.Instances {
			if id := imageOf(instance); id != "" && !instance.Leaving() && !slices.Contains(running[group.Name], id) {
				running[group.Name] = append(running[group.Name], id)
			}
		}
		read[group.Name] = true
	}
	for _, w := range workloads {
		for _, member := range w.Members {
			note(member.Group, func(instance fleet.Instance) string { return instance.Image })
		}
	}
	unread := slices.DeleteFunc(slices.Clone(s.groups), func(group fleet.Group) bool { return read[group.Name] })
	var names []string
	for _, group := range unread {
		names = append(names, group.Name)
	}
	launches, _ := s.cloud.Launches(ctx, names)
	for _, group := range unread {
		note(group, func(instance fleet.Instance) string { return launches[instance.ID].Image })
	}
	s.readImages(ctx, slices.Concat(slices.Collect(maps.Values(running))...))
	return running
}
