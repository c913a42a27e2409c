package binding

import (
	"cmp"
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
	// Editable is set where amiroll may change its image itself. Pin is then the one that the launch template's tag names, if any.
	Editable bool
	Pin      string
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

// Fill sets a named workload's Members, in the order of groups and with an image reference for each Launch, its
// ResubmitTemplate and Unused, and adds to its Problems and Warnings. root is nil where there is no stack.
// Left to the caller are each image reference's Architectures, BootModes and Volumes, and a launch-time Image.
func Fill(w *fleet.Workload, root *Family, rules Rules, groups []Live) {
	composed := Compose(root, rules)
	found := &Findings{w.Problems, w.Warnings}
	w.Members = nil
	for _, live := range groups {
		found.block(managedElsewhere(live.Group))
		var refs []fleet.ImageRef
		for _, launch := range live.Launches {
			refs = append(refs, composed.imageRef(w.Name, live, launch, found))
		}
		member := composed.Member(live.Group, live.Path, refs, found)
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

func (p *Composition) imageRef(workload string, live Live, launch Launch, found *Findings) fleet.ImageRef {
	if launch.Editable {
		return p.edited(workload, live.Group.Name, launch, found)
	}
	image := cmp.Or(launch.Source.Image, launch.ImageID)
	traced := p.traceLaunch(live, launch, image)
	ref := fleet.ImageRef{
		Source: launch.Source, Path: traced.Path, Binding: traced.Binding, Parameter: traced.Parameter,
		Key: traced.Key, HomeKey: traced.Key, AllowedValues: traced.AllowedValues, AllowedPattern: traced.AllowedPattern,
	}
	if ref.Binding != fleet.LaunchTime {
		ref.Image = image
	}
	if traced.Problem != nil {
		found.block(traced.Problem)
		ref.Overrides = traced.Overrides
		return p.judgedOnly(ref, *traced.Problem)
	}
	p.chooseAlias(workload, live.Group.Name, &ref, found)
	return ref
}

func (p *Composition) traceLaunch(live Live, launch Launch, image string) ImageRef {
	name := live.Group.Name
	if key, ok := strings.CutPrefix(image, launchTimePrefix); ok {
		return ImageRef{Path: launch.Path, Binding: fleet.LaunchTime, Key: key}
	}
	if launch.Source.Image != "" && live.Path != "" {
		for _, traced := range p.Traces(live.Path) {
			if traced.Path == live.Path && overlap(traced.InstanceTypes, launch.Source.InstanceTypes) {
				return traced
			}
		}
	}
	if launch.Source.Image != "" || launch.Path == "" {
		return ImageRef{Binding: fleet.Fixed, Problem: unownedImage(live, launch, image)}
	}
	traced := p.Source(launch.Path)
	if traced.Binding == fleet.LaunchTime {
		traced.Problem = problem("version-not-followed", "Move the group to the launch template's latest version.",
			"%s uses version %s of %s, from before it read its AMI from SSM", name, launch.Source.Version, launch.Path)
	}
	if traced.Problem == nil && launch.Source.Version != fleet.LatestVersion {
		traced.Problem = p.NotFollowed(cmp.Or(live.Path, name), live.Path, launch.Path, launch.Source.Version)
	}
	return traced
}

func overlap(a, b []string) bool {
	return len(a) == 0 || len(b) == 0 || slices.ContainsFunc(a, func(item string) bool { return slices.Contains(b, item) })
}

// NotFollowed says why a group would stay behind when a stack update changes its source, or is nil.
// groupPath is empty for a group outside the family, and version where it is not known.
func (p *Composition) NotFollowed(name, groupPath, sourcePath, version string) *fleet.Problem {
	if groupPath == sourcePath || p.movesWith(groupPath, sourcePath) {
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
	if version == fleet.DefaultVersion {
		which += " (which CloudFormation never moves)"
	}
	return problem("version-not-followed", edit, "%s uses %s of %s, so it would not follow a stack update", name, which, sourcePath)
}

func lastID(path string) string { return path[strings.LastIndex(path, "/")+1:] }

// chooseAlias sets an image reference's HomeKey, Pin and Alias.
func (p *Composition) chooseAlias(workload, group string, ref *fleet.ImageRef, found *Findings) {
	own := ref.Key
	switch decoded, borrowed, ok := DecodePin(ref.Key); {
	case ok && borrowed && ref.Binding == fleet.SSMParameter:
		own, ref.HomeKey, ref.Pin = decoded, decoded, ref.Key
		found.warn(problem("borrowed-pin", "Key the stack on a pin for good: set "+ref.Parameter+" to "+PinName(workload, decoded)+".",
			"amiroll has switched %s from %s to a pin, to hold its image; an outside update of the stack would undo that", ref.Parameter, decoded))
	case fleet.IsPin(ref.Key):
		own, ref.Pin = decoded, ref.Key
	case ref.Binding == fleet.SSMParameter:
		ref.Pin = BorrowedPinName(workload, ref.Key)
	}
	if fleet.NamesVersion(own) {
		own = ""
	}
	ref.Alias = cmp.Or(p.rules.Alias, own)
	switch {
	case ref.FollowsOnly() && (own == "" || ref.Alias != own):
		pin := PinName(workload, cmp.Or(ref.Alias, fleet.ParameterName(ref.Key)))
		ref.Alias = ""
		found.block(problem("alias-mismatch", "Set the launch template's ImageId to "+launchTimePrefix+pin+", and create that pin with the data type aws:ec2:image.",
			"%s reads %s at each launch, which does not move with the policy's alias and which amiroll may not write", group, ref.Key))
	case ref.FollowsOnly():
		found.warn(problem("follows-only", "Set the launch template's ImageId to "+launchTimePrefix+PinName(workload, own)+", and create that pin with the data type aws:ec2:image.",
			"%s reads %s at each launch, so new instances take a new image at once: no hold and no rollback", group, own))
	case ref.Alias == "" && ref.Binding == fleet.IDParameter:
		found.block(problem("no-alias", "Set `alias` in the policy to the SSM parameter that names the AMI to follow, or `image` to its owners and name.",
			"parameter %s holds a plain AMI id, and the policy names no alias", ref.Parameter))
	case ref.Alias == "":
		found.block(problem("no-alias", "Set `alias` in the policy to the SSM parameter that names the AMI to follow, or `image` to its owners and name.",
			"%s is read from %q, which names no alias that can move", cmp.Or(ref.Path, group), ref.Key))
	}
}

// Member joins a group with its image references and with what the template at its path declares.
func (p *Composition) Member(group fleet.Group, path string, refs []fleet.ImageRef, found *Findings) fleet.Member {
	declared := p.groups[path].item
	member := fleet.Member{Group: group, Path: path, RolledBy: fleet.ByAmiroll, ImageRefs: refs, Nodes: cmp.Or(nodesOfTags(group.Tags), declared.Nodes)}
	_, tagged := group.Tags[fleet.TerminationHandlerTag]
	member.Provider, member.TerminationHandler, member.StackRefresh = declared.Provider, tagged || declared.TerminationHandler, declared.StackRefresh
	if group.Created.IsZero() {
		// The group is only declared. A live one's own settings stand.
		member.Maintenance = cmp.Or(group.Maintenance, declared.Maintenance)
		member.HasWarmPool, member.ProtectsNew = group.HasWarmPool || declared.WarmPool, group.ProtectsNew || declared.ProtectsNew
	}
	member.Operator, member.UnreadAttributes = cmp.Or(group.Operator, declared.Operator), p.unreadAttributes(refs)
	found.block(operatorManaged(nameOf(member), member.Operator))
	updated := false
	for i, ref := range refs {
		refs[i].NamedConfiguration = p.sources[ref.Path].item.FixedName
		if member.HasWarmPool {
			found.warn(warmPoolOnAlias(nameOf(member), ref))
		}
		member.Fixed = cmp.Or(member.Fixed, p.sources[ref.Path].item.Fixed)
		member.Nodes = cmp.Or(member.Nodes, p.sources[ref.Path].item.Nodes, nodesOfAlias(ref.HomeKey), nodesOfAlias(ref.Alias))
		// With a launch-time AMI or on $Latest, the stack never updates the group, so its UpdatePolicy never acts.
		updated = updated || ref.Binding != fleet.LaunchTime && ref.Source.Version != fleet.LatestVersion
	}
	if !updated || declared.LogicalID == "" {
		return member
	}
	member.RolledBy, member.Updates, member.Declared = declared.RolledBy, declared.Updates, declared.Declared
	member.Sizing, member.Scheduled, member.FixedName, member.StackKeeps = p.sizeParameters(path), declared.Scheduled, declared.FixedName, declared.StackKeeps
	member.KeptInService, member.Batch, member.AwaitsSignals = max(declared.KeptInService, 0), declared.Batch, declared.AwaitsSignals
	if declared.Batch < 0 {
		member.Batch = group.Capacity.Max
	}
	if declared.Undecided != "" {
		found.block(problem("update-policy-unknown", "Make the UpdatePolicy depend only on parameters that can be read.",
			"who replaces the instances of %s cannot be told: %s", path, declared.Undecided))
	}
	found.block(RollingUpdateInvalid(member))
	return member
}
