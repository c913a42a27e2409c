package inventory

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/amiroll/amiroll/internal/binding"
	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/fleet"
)

const (
	// manyVersions is when a launch template's owner is warned: years before the limit, at a rollout a day.
	manyVersions = fleet.MaxTemplateVersions * 8 / 10
	// recountAfter is how long a count of versions is trusted. It takes up to fifty calls.
	recountAfter = 6 * time.Hour
)

// versionCount is how many versions a launch template had when Latest was its latest.
type versionCount struct {
	Count  int `json:"count"`
	Latest int `json:"latest"`
}

// memberOf is liveOf for a selected group, whose launch templates the policy may let amiroll edit.
func (p *pass) memberOf(ctx context.Context, u *unit, group *fleet.Group) (binding.Live, []*sourceFacts, error) {
	// A stack's group is the stack's to change.
	if !u.policies[0].EditLaunchTemplates || p.holderOf(group) != nil {
		return p.liveOf(ctx, u.root, group)
	}
	// The templates are read before their versions, so that all of those are as of one moment.
	for _, source := range group.Sources {
		if source.TemplateID == "" {
			continue
		}
		if _, err := p.headsOf(ctx, source.TemplateID); err != nil {
			return binding.Live{}, nil, err
		}
	}
	live, sources, err := p.liveOf(ctx, u.root, group)
	if err == nil {
		err = p.markEditable(u, &live)
	}
	return live, sources, err
}

// markEditable says which of a group's launches amiroll moves by itself.
func (p *pass) markEditable(u *unit, live *binding.Live) error {
	for i := range live.Launches {
		launch := &live.Launches[i]
		if launch.Path != "" || !binding.CanEdit(*launch) {
			continue
		}
		id := launch.Source.TemplateID
		users, surveyed := u.templates[id]
		if !surveyed {
			return &fleet.Fault{
				Kind: fleet.Transient, Action: "the check of who owns " + id, Code: "not yet surveyed",
				Message: "the next survey finds whether a stack owns " + id + ", and who else uses it",
			}
		}
		launch.Editable = !users.InStack
		if pin := p.heads[id].Tags[fleet.PinTag]; fleet.IsPin(pin) {
			launch.Pin = pin
		}
	}
	return nil
}

// describeTemplates completes the image references of the launch templates that amiroll edits.
func (p *pass) describeTemplates(ctx context.Context, w *fleet.Workload, u *unit, sources [][]*sourceFacts) error {
	byPin := map[string][]*fleet.ImageRef{}
	// Nothing tells apart the instances of sources with one alias and architecture, so those move as one.
	firstAlike := map[[2]string]string{}
	for i := range w.Members {
		member := &w.Members[i]
		for j := range member.ImageRefs {
			ref := &member.ImageRefs[j]
			if ref.Binding != fleet.LaunchTemplate || sources[i][j] == nil {
				continue
			}
			heads, users := p.heads[ref.Source.TemplateID], u.templates[ref.Source.TemplateID]
			if err := p.describeTemplate(ctx, &member.Group, ref, sources[i][j]); err != nil {
				return fmt.Errorf("reading the launch template of group %s: %w", member.Name, err)
			}
			ref.Template.DefaultShared = users.OnDefault != ""
			if ref.Immovable = cmp.Or(ownedElsewhere(heads, users), followedByOthers(*ref, users, u), uncopyable(*ref, sources[i][j])); ref.Immovable.Exists() {
				w.Problems = addOnce(w.Problems, ref.Immovable)
			}
			for _, warning := range templateWarnings(*ref.Template, heads) {
				w.Warnings = addOnce(w.Warnings, warning)
			}
			alike := [2]string{ref.Alias, cmp.Or(ref.Architecture(), ref.SourceName())}
			firstAlike[alike] = cmp.Or(firstAlike[alike], ref.SourceName())
			ref.MovesWith = firstAlike[alike]
			byPin[ref.Pin] = append(byPin[ref.Pin], ref)
		}
	}
	dropAmbiguousPins(byPin)
	return nil
}

// dropAmbiguousPins leaves alone a pin that launch templates would write which do not move as one.
func dropAmbiguousPins(byPin map[string][]*fleet.ImageRef) {
	for _, refs := range byPin {
		if slices.ContainsFunc(refs, func(ref *fleet.ImageRef) bool { return ref.MovesWith != refs[0].MovesWith }) {
			for _, ref := range refs {
				ref.Pin, ref.HomeKey = "", ""
			}
		}
	}
}

func (p *pass) describeTemplate(ctx context.Context, group *fleet.Group, ref *fleet.ImageRef, used *sourceFacts) error {
	id := ref.Source.TemplateID
	template := &fleet.Template{ID: id, Name: p.heads[id].Name, Used: used.version()}
	head := func(version string) (fleet.TemplateVersion, error) {
		facts, err := p.sourceOf(ctx, group, fleet.SourceRef{TemplateID: id, Version: version})
		if facts != nil {
			return facts.version(), nil
		}
		// One read has missed what another has just shown.
		return fleet.TemplateVersion{}, cmp.Or[error](err, &fleet.Fault{
			Kind: fleet.Transient, Action: "ec2:DescribeLaunchTemplateVersions", Code: "VersionNotFound", Message: "EC2 does not list " + version + " of " + id,
		})
	}
	var err error
	if template.Latest, err = head(fleet.LatestVersion); err != nil {
		return err
	}
	if template.Default, err = head(fleet.DefaultVersion); err != nil {
		return err
	}
	if template.Used.Number > template.Latest.Number {
		template.Latest = template.Used
	}
	ref.Template = template
	template.Versions, err = p.countVersions(ctx, id, template.Latest.Number)
	return err
}

func (f *sourceFacts) version() fleet.TemplateVersion {
	number, _ := strconv.Atoi(f.Version)
	return fleet.TemplateVersion{Number: number, Image: f.Image, Settings: f.Settings, Snapshots: f.Snapshots}
}

// countVersions goes by the latest number until that is high, as the owner may have deleted many versions.
func (p *pass) countVersions(ctx context.Context, id string, latest int) (int, error) {
	if latest < manyVersions {
		return latest, nil
	}
	name := "versions/" + id
	if cached := p.recall(ctx, name); cached.Versions != nil && p.clock.Now().Sub(cached.Read) < recountAfter {
		return cached.Versions.Count + latest - cached.Versions.Latest, nil
	}
	if err := p.inTime(); err != nil {
		return 0, err
	}
	count, err := p.cloud.CountVersions(ctx, id)
	if err == nil {
		p.remember(ctx, name, entry{Read: p.clock.Now(), Versions: &versionCount{count, latest}})
	}
	return count, err
}

func ownedElsewhere(template cloud.LaunchTemplate, users fleet.TemplateUsers) fleet.Problem {
	if service := cmp.Or(template.Operator, binding.ServiceOf(template.Tags)); service != "" {
		return fleet.Problem{
			Code: "template-managed", Reason: fmt.Sprintf("the launch template %s belongs to %s, so amiroll does not edit it", template.Name, service),
			Remedy: "Leave the group out of the policy and update it through that service, or give it a launch template of its own.",
		}
	}
	if users.Unsure != "" {
		return fleet.Problem{
			Code:   "template-owner-unknown",
			Reason: fmt.Sprintf("the stack %s cannot be read and may own the launch template %s, so amiroll does not edit it", users.Unsure, template.Name),
			Remedy: "Let amiroll's roller call cloudformation:ListStackResources on that stack.",
		}
	}
	return fleet.Problem{}
}

// followedByOthers finds a group that would move too. One on a version number stays where it is.
func followedByOthers(ref fleet.ImageRef, users fleet.TemplateUsers, u *unit) fleet.Problem {
	group, version := users.OnLatest, fleet.LatestVersion
	if group == "" && ref.Source.Version == fleet.DefaultVersion {
		group, version = users.OnDefault, fleet.DefaultVersion
	}
	if group == "" || ref.Source.Image != "" {
		return fleet.Problem{}
	}
	return fleet.Problem{
		Code: "unselected-group",
		Reason: fmt.Sprintf("group %s is no part of this workload, but launches from %s of the launch template %s, which a rollout of %s would move",
			group, version, ref.Template.Name, u.name),
		Remedy: fmt.Sprintf("Select %s in policy %s too, with the same settings, or give it an aws_launch_template of its own.", group, u.policies[0].Name),
	}
}

// uncopyable refuses what a copy may lose, where the group would take that copy before it can be compared.
func uncopyable(ref fleet.ImageRef, used *sourceFacts) fleet.Problem {
	if !used.Accelerated || ref.Source.Version != fleet.LatestVersion || ref.Source.Image != "" {
		return fleet.Problem{}
	}
	return fleet.Problem{
		Code: "cannot-copy",
		Reason: fmt.Sprintf("the launch template %s has an Elastic Graphics or Elastic Inference accelerator, which EC2 has retired and may not copy, "+
			"and a group on $Latest takes a new version before amiroll can compare it", ref.Template.Name),
		Remedy: "Take the accelerator out of the launch template, or set the group's version to the template's latest_version.",
	}
}

func templateWarnings(template fleet.Template, heads cloud.LaunchTemplate) []fleet.Problem {
	var warnings []fleet.Problem
	if template.Versions >= manyVersions {
		warnings = append(warnings, fleet.Problem{
			Code:   "many-versions",
			Reason: fmt.Sprintf("the launch template %s has %d of the %d versions that EC2 allows, and amiroll deletes none", template.Name, template.Versions, fleet.MaxTemplateVersions),
			Remedy: template.PruneRemedy(),
		})
	}
	if template.Used.Settings != template.Latest.Settings {
		warnings = append(warnings, fleet.Problem{
			Code: "not-on-latest",
			Reason: fmt.Sprintf("version %d of the launch template %s is in use, and amiroll copies that; the latest, %d, has other settings",
				template.Used.Number, template.Name, template.Latest.Number),
			Remedy: "None needed if that was meant. Otherwise make the latest version the default, or give the group its number.",
		})
	}
	if pin, tagged := heads.Tags[fleet.PinTag]; tagged && !fleet.IsPin(pin) {
		warnings = append(warnings, fleet.Problem{
			Code:   "not-a-pin",
			Reason: fmt.Sprintf("the tag %s of the launch template %s names %q, which is not under %s and so is not written", fleet.PinTag, template.Name, pin, fleet.PinPath),
			Remedy: "Set the launch template's tags to the output template_tags of terraform/modules/pin.",
		})
	}
	return warnings
}
