package binding

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/cfn"
	"github.com/amiroll/amiroll/internal/cloudinit/userdata/calls"
	"github.com/amiroll/amiroll/internal/fleet"
)

// Live is a selected group as it is in the account.
type Live struct {
	Group fleet.Group
	// Path is its logical id from the root stack down; empty for a group outside the family.
	Path     string
	Launches []Launch
}

// Launch is one thing that a live group launches from.
type Launch struct {
	Source fleet.SourceRef
	// Path is the logical id of the launch template or configuration; empty if the family does not own it.
	Path string
	// ImageID is that version's ImageId, with "resolve:ssm:" left as it is.
	ImageID string
	// Script is what its user data does.
	Script calls.Script
}

// Findings are what keeps a rollout from starting, and what its owner should know.
type Findings struct {
	Problems, Warnings []fleet.Problem
}

func (f *Findings) block(found *fleet.Problem) { f.Problems = with(f.Problems, found) }
func (f *Findings) warn(found *fleet.Problem)  { f.Warnings = with(f.Warnings, found) }

func with(list []fleet.Problem, found *fleet.Problem) []fleet.Problem {
	if found == nil || slices.Contains(list, *found) {
		return list
	}
	return append(list, *found)
}

// Fill sets a named workload's Members, in the order of groups and with a Feed for each Launch, its
// ResubmitTemplate and Unused, and adds to its Problems and Warnings. root is nil where there is no stack.
// Left to the caller are each Feed's Architectures, BootModes and Volumes, and a launch-time Image.
func Fill(w *fleet.Workload, root *Family, rules Rules, groups []Live) {
	composed := Compose(root, rules)
	found := &Findings{w.Problems, w.Warnings}
	w.Members = nil
	for _, live := range groups {
		found.block(managedElsewhere(live.Group))
		var feeds []fleet.Feed
		for _, launch := range live.Launches {
			feeds = append(feeds, composed.feed(w.Name, live, launch, found))
		}
		member := composed.Member(live.Group, live.Path, feeds, found)
		member.Boot = composed.Boot(live.Path, live.Launches, live.Group.HasWarmPool)
		w.Members = append(w.Members, member)
	}
	w.ResubmitTemplate, w.Unused = composed.Review(w.Members, found)
	w.MayResubmit = root != nil && slices.Contains(root.Analysis.Transforms, cfn.Serverless) && root.Analysis.Size <= cfn.MaxInlineBytes
	w.Problems, w.Warnings = found.Problems, found.Warnings
}

func managedElsewhere(group fleet.Group) *fleet.Problem {
	if name, ok := group.Tags["eks:nodegroup-name"]; ok {
		return problem("eks-managed", "Leave it out of the policy, and update it with `aws eks update-nodegroup-version`.",
			"%s belongs to the EKS managed node group %s, which only EKS may change", group.Name, name)
	}
	if name, ok := group.Tags["elasticbeanstalk:environment-name"]; ok {
		return problem("beanstalk-managed", "Leave it out of the policy, and turn on managed platform updates for the environment.",
			"%s belongs to the Elastic Beanstalk environment %s, which keeps its own record of the AMI", group.Name, name)
	}
	return nil
}

func (p *Composition) feed(workload string, live Live, launch Launch, found *Findings) fleet.Feed {
	image := cmp.Or(launch.Source.Image, launch.ImageID)
	trace := p.traceLaunch(live, launch, image)
	feed := fleet.Feed{
		Source: launch.Source, Path: trace.Path, Binding: trace.Binding, Parameter: trace.Parameter,
		Key: trace.Key, HomeKey: trace.Key, AllowedValues: trace.AllowedValues, AllowedPattern: trace.AllowedPattern,
	}
	if feed.Binding != fleet.LaunchTime {
		feed.Image = image
	}
	if trace.Problem != nil {
		found.block(trace.Problem)
		return feed
	}
	p.chooseAlias(workload, live.Group.Name, &feed, found)
	return feed
}

func (p *Composition) traceLaunch(live Live, launch Launch, image string) Trace {
	name := live.Group.Name
	if key, ok := strings.CutPrefix(image, launchTimePrefix); ok {
		return Trace{Path: launch.Path, Binding: fleet.LaunchTime, Key: key}
	}
	if launch.Source.Image != "" && live.Path != "" {
		for _, trace := range p.Traces(live.Path) {
			if trace.Path == live.Path && overlap(trace.InstanceTypes, launch.Source.InstanceTypes) {
				return trace
			}
		}
	}
	if launch.Source.Image != "" || launch.Path == "" {
		edit := "Give the group a launch template with `ImageId: resolve:ssm:` and a pin under " + fleet.PinPath +
			" (data type aws:ec2:image), or move its launch template into a stack with an AMI parameter."
		return Trace{Binding: fleet.Fixed, Problem: problem("fixed-image", edit,
			"%s launches %s, which no stack of this workload sets", name, cmp.Or(image, "no stated image"))}
	}
	trace := p.Source(launch.Path)
	if trace.Binding == fleet.LaunchTime {
		trace.Problem = problem("version-not-followed", "Move the group to the launch template's latest version.",
			"%s uses version %s of %s, from before it read its AMI from SSM", name, launch.Source.Version, launch.Path)
	}
	if trace.Problem == nil && launch.Source.Version != "$Latest" {
		trace.Problem = p.NotFollowed(cmp.Or(live.Path, name), live.Path, launch.Path, launch.Source.Version)
	}
	return trace
}

func overlap(a, b []string) bool {
	return len(a) == 0 || len(b) == 0 || slices.ContainsFunc(a, func(item string) bool { return slices.Contains(b, item) })
}

// NotFollowed says why a group would stay behind when a stack update changes its source, or is nil.
// groupPath is empty for a group outside the family, and version where it is not known.
func (p *Composition) NotFollowed(name, groupPath, sourcePath, version string) *fleet.Problem {
	if groupPath == sourcePath || p.tracks(groupPath, sourcePath) {
		return nil
	}
	if _, declared := p.groups[groupPath]; groupPath != "" && !declared {
		return problem("undeclared-group", "Declare the group in the template itself.",
			"%s is not in the stack's original template, so who replaces its instances cannot be read", groupPath)
	}
	if p.sources[sourcePath].item.Configuration {
		return problem("version-not-followed", "Declare the group in the same stack, with LaunchConfigurationName: !Ref "+lastID(sourcePath)+", or change to a launch template.",
			"%s names the launch configuration %s, which an update replaces by one with another name", name, sourcePath)
	}
	edit := "Set the group's launch template version to $Latest. If the group is in another stack, which cannot say $Latest, move it into this one."
	if groupPath != "" {
		edit = "Set the group's launch template Version to !GetAtt " + lastID(sourcePath) + "." + latestVersion + "."
	}
	which := "a fixed version"
	if version != "" {
		which = "version " + version
	}
	if version == "$Default" {
		which += " (which CloudFormation never moves)"
	}
	return problem("version-not-followed", edit, "%s uses %s of %s, so it would not follow a stack update", name, which, sourcePath)
}

func lastID(path string) string { return path[strings.LastIndex(path, "/")+1:] }

// chooseAlias sets a feed's HomeKey, Pin and Alias.
func (p *Composition) chooseAlias(workload, group string, feed *fleet.Feed, found *Findings) {
	own := feed.Key
	switch decoded, borrowed, ok := DecodePin(feed.Key); {
	case ok && borrowed && feed.Binding == fleet.SSMParameter:
		own, feed.HomeKey, feed.Pin = decoded, decoded, feed.Key
		found.warn(problem("borrowed-pin", "Key the stack on a pin for good: set "+feed.Parameter+" to "+PinName(workload, decoded)+".",
			"amiroll has switched %s from %s to a pin, to hold its image; an outside update of the stack would undo that", feed.Parameter, decoded))
	case fleet.IsPin(feed.Key):
		own, feed.Pin = decoded, feed.Key
	case feed.Binding == fleet.SSMParameter:
		feed.Pin = BorrowedPinName(workload, feed.Key)
	}
	if versionSelector.MatchString(own) {
		own = ""
	}
	feed.Alias = cmp.Or(p.rules.Alias, own)
	switch {
	case feed.FollowsOnly() && (own == "" || feed.Alias != own):
		pin := PinName(workload, cmp.Or(feed.Alias, versionSelector.ReplaceAllString(feed.Key, "")))
		feed.Alias = ""
		found.block(problem("alias-mismatch", "Set the launch template's ImageId to "+launchTimePrefix+pin+", and create that pin with the data type aws:ec2:image.",
			"%s reads %s at each launch, which does not move with the policy's alias and which amiroll may not write", group, feed.Key))
	case feed.FollowsOnly():
		found.warn(problem("follows-only", "Set the launch template's ImageId to "+launchTimePrefix+PinName(workload, own)+", and create that pin with the data type aws:ec2:image.",
			"%s reads %s at each launch, so new instances take a new image at once: no hold and no rollback", group, own))
	case feed.Alias == "" && feed.Binding == fleet.IDParameter:
		found.block(problem("no-alias", "Set `alias` in the policy to the SSM parameter that names the AMI to follow.",
			"parameter %s holds a plain AMI id, and the policy names no alias", feed.Parameter))
	case feed.Alias == "":
		found.block(problem("no-alias", "Set `alias` in the policy to the SSM parameter that names the AMI to follow.",
			"%s is read from %q, which names no alias that can move", cmp.Or(feed.Path, group), feed.Key))
	}
}

// Member joins a group with its feeds and with what the template at its path declares.
func (p *Composition) Member(group fleet.Group, path string, feeds []fleet.Feed, found *Findings) fleet.Member {
	declared := p.groups[path].item
	member := fleet.Member{Group: group, Path: path, RolledBy: fleet.ByAmiroll, Feeds: feeds, Nodes: cmp.Or(nodesOfTags(group.Tags), declared.Nodes)}
	updated := false
	for _, feed := range feeds {
		member.Nodes = cmp.Or(member.Nodes, p.sources[feed.Path].item.Nodes, nodesOfAlias(feed.HomeKey), nodesOfAlias(feed.Alias))
		// With a launch-time AMI or on $Latest, the stack never updates the group, so its UpdatePolicy never acts.
		updated = updated || feed.Binding != fleet.LaunchTime && feed.Source.Version != "$Latest"
	}
	if !updated || declared.LogicalID == "" {
		return member
	}
	member.RolledBy, member.Declared = declared.RolledBy, declared.Declared
	member.KeptInService, member.Batch = max(declared.KeptInService, 0), declared.Batch
	if declared.Batch < 0 {
		member.Batch = group.Capacity.Max
	}
	if declared.Undecided != "" {
		found.block(problem("update-policy-unknown", "Make the UpdatePolicy depend only on parameters that can be read.",
			"who replaces the instances of %s cannot be told: %s", path, declared.Undecided))
	}
	if most := declared.Declared.Max; most != nil && member.KeptInService > 0 && member.KeptInService >= *most {
		found.block(problem("rolling-update-invalid", fmt.Sprintf("Raise MaxSize to %d or more.", member.KeptInService+1),
			"CloudFormation refuses the rolling update of %s: MinInstancesInService (%d) must be below MaxSize (%d)", path, member.KeptInService, *most))
	}
	return member
}
