package starter

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/cloud/profiles"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/scan"
)

// answerAfter is how long the owner of a hook is taken to need.
const answerAfter = 20 * time.Second

// addGroup adds one that is outside the workload's stacks.
func (r *rehearsal) addGroup(w *scan.Workload, member fleet.Member) {
	detail, size := r.found.Facts.Details[member.Name], member.Capacity
	group := scenario.Group{
		Min: min(size.Min, scenario.MaxDesired), Desired: new(min(size.Desired, scenario.MaxDesired)), Max: &size.Max,
		Hooks: hooksOf(detail), Grace: member.Grace, ProtectNew: member.ProtectsNew, Suspended: member.Suspended, Operator: member.Operator,
	}
	group.Tags = tagsOf(member.Tags)
	protected, standby := keptInstances(member)
	group.Protected, group.Standby = min(protected, *group.Desired), min(standby, *group.Desired)
	r.setLaunch(&group, w, member)
	for _, balancer := range member.Balancers {
		if balancer.Classic {
			group.LoadBalancers = append(group.LoadBalancers, balancer.ID)
		} else {
			group.TargetGroups = append(group.TargetGroups, balancer.ID)
		}
	}
	if member.HeedsBalancers {
		group.HealthCheck = "ELB"
	}
	if own := member.Maintenance; own != nil {
		group.Maintenance = &scenario.Maintenance{MinHealthy: own.Min, MaxHealthy: own.Max}
	}
	if member.HasWarmPool {
		warm := len(slices.DeleteFunc(slices.Clone(member.Instances), func(i fleet.Instance) bool { return !i.Warm() }))
		group.WarmPool = &scenario.WarmPool{Min: warm, MaxPrepared: &warm}
	}
	if provider := providerOf(detail); provider.Name != "" {
		group.Cluster, group.Provider = detail.ECS.ProviderCluster, &scenario.Provider{Draining: &provider.Drains, Protection: provider.Protects}
	}
	r.Groups[member.Name] = group
}

func (r *rehearsal) setLaunch(group *scenario.Group, w *scan.Workload, member fleet.Member) {
	sources := r.found.Facts.Details[member.Name].Sources
	first, ref := sources[0], member.ImageRefs[0]
	if group.Version = ref.Source.Version; !strings.HasPrefix(group.Version, "$") {
		group.Version = "1"
	}
	for i, other := range member.Sources {
		for _, instanceType := range other.InstanceTypes {
			override := scenario.Override{InstanceType: instanceType, Image: other.Image}
			if other.TemplateID != ref.Source.TemplateID {
				override.TemplateImage = firstVersion(sources[i].Image)
			}
			group.Overrides = append(group.Overrides, override)
		}
	}
	id := ref.Source.TemplateID
	if group.LaunchTemplate = r.firstUsers[id]; ref.Path != "" && id != "" {
		group.LaunchTemplate = w.Name + "/" + ref.Path
	}
	if group.LaunchTemplate != "" {
		return
	}
	if id != "" {
		r.firstUsers[id] = member.Name
	}
	// A launch template may leave the image to its overrides.
	group.Image, group.InstanceType = cmp.Or(first.Image, ref.Image, scan.NextImage(fleet.Image{}, ref, -1, r.Start).ID), cmp.Or(first.InstanceType, cmp.Or(ref.InstanceTypes...))
	if key, atLaunch := strings.CutPrefix(group.Image, "resolve:ssm:"); atLaunch {
		group.Image = "resolve:ssm:" + firstVersion(key)
	}
	if group.InstanceType == "" && r.Images[ref.Image].Architecture == "arm64" {
		group.InstanceType = "t4g.small"
	}
	group.Profile, group.Volumes, group.TemplateTags = profiles.Name(first.Profile), first.Volumes, tagsOf(r.found.Facts.Templates[id].Tags)
	group.UserData, group.Snapshots = bootLike(member), map[string]string{}
	for _, device := range first.Snapshots {
		group.Snapshots[device] = "snap-0123456789abcdef0"
	}
	switch first.Fixed {
	case fleet.FixedInterface:
		group.Interface = "eni-of-" + id
	case fleet.FixedAddress:
		group.Address = "address-of-" + id
	}
}

// bootLike stands in for the group's user data, which may hold secrets, with a script that shows the same signs.
func bootLike(member fleet.Member) scenario.File {
	needs := func(need fleet.BootNeed) bool {
		return slices.ContainsFunc(slices.Concat(member.Boot.Calls, member.Boot.Claims), func(call fleet.BootCall) bool { return call.Need == need })
	}
	var names, lines []string
	for _, sign := range []struct {
		shown      bool
		name, line string
	}{
		{member.Nodes == fleet.ECS, "ecs", "touch /etc/ecs/ecs.config"},
		{member.Nodes == fleet.Kubernetes, "kubernetes", "/etc/eks/bootstrap.sh " + standIn},
		{needs(fleet.NeedsToBeAlone) && member.Capacity.Desired == 1, "alone", "aws ec2 attach-volume --volume-id vol-0123456789abcdef0"},
		{needs(fleet.NeedsNoHook), "no-hook", "aws autoscaling set-instance-protection --no-protected-from-scale-in"},
		{needs(fleet.NeedsService), "in-service", "aws elbv2 wait target-in-service"},
	} {
		if sign.shown {
			names, lines = append(names, sign.name), append(lines, sign.line)
		}
	}
	if len(names) == 0 {
		return scenario.File{}
	}
	return scenario.File{Path: "boots/" + strings.Join(names, "_") + ".sh", Text: "#!/bin/bash\nset -e\n" + strings.Join(lines, "\n") + "\n"}
}

// hooksOf leaves out those that amiroll and ECS attach.
func hooksOf(detail *scan.Detail) (hooks []scenario.Hook) {
	for _, hook := range detail.Hooks {
		if hook.Attached() || hook.Name == fleet.ManagedDrainingHook {
			continue
		}
		made := scenario.Hook{Name: hook.Name, Terminating: !hook.Launching, DefaultResult: hook.DefaultResult, Timeout: hook.Timeout}
		if !hook.IsGate() {
			made.AnswerAfter = answerAfter
		}
		hooks = append(hooks, made)
	}
	return hooks
}

func providerOf(detail *scan.Detail) fleet.CapacityProvider {
	return cmp.Or(detail.ECS, &fleet.ECSGroup{}).Provider
}

func keptInstances(member fleet.Member) (protected, standby int) {
	for _, instance := range member.Instances {
		if instance.Standby() {
			standby++
		} else if instance.Protected && instance.InService() {
			protected++
		}
	}
	return protected, standby
}
