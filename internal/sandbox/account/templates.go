package account

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// launchFor makes the launch templates of a group with no stack.
func (a *Account) launchFor(name string, group scenario.Group) (compute.Launch, error) {
	version := cmp.Or(group.Version, "$Latest")
	template, err := a.templateFor(name, group)
	if err != nil {
		return compute.Launch{}, err
	}
	launch := compute.Launch{Template: template.Ref(version), Mixed: len(group.Overrides) > 0, SpotPercent: group.SpotPercent}
	for i, given := range group.Overrides {
		override := compute.Override{InstanceType: given.InstanceType, Image: given.Image}
		if given.TemplateImage != "" {
			group.Image, group.InstanceType, group.LaunchTemplate = given.TemplateImage, given.InstanceType, ""
			if template, err = a.templateFor(fmt.Sprintf("%s-%d", name, i+1), group); err != nil {
				return launch, err
			}
			override.Template = template.Ref(version)
		}
		launch.Overrides = append(launch.Overrides, override)
	}
	return launch, nil
}

func (a *Account) templateFor(name string, group scenario.Group) (*compute.Template, error) {
	if group.LaunchTemplate != "" {
		if template := cmp.Or(a.Compute.Template(group.LaunchTemplate), a.Stacks.TemplateAt(group.LaunchTemplate)); template != nil {
			return template, nil
		}
		return nil, errors.New("no group and no stack's LaunchTemplateName gives a launch template the name " + group.LaunchTemplate)
	}
	data := launchData(group.Instance)
	data.Snapshots, data.Volumes = group.Snapshots, map[string]int{}
	for device := range group.Snapshots {
		data.Volumes[device] = 0
	}
	maps.Copy(data.Volumes, group.Volumes)
	template, err := a.Compute.CreateTemplate(name, data)
	if err == nil {
		template.Tags, template.Versions[0].Description = group.TemplateTags, group.Description
	}
	return template, err
}

// ownersFirst lists the groups, with those last that use another's launch template.
func ownersFirst(groups map[string]scenario.Group) []string {
	var owners, borrowers []string
	for _, name := range scenario.Names(groups) {
		if _, borrows := groups[groups[name].LaunchTemplate]; borrows {
			borrowers = append(borrowers, name)
		} else {
			owners = append(owners, name)
		}
	}
	return slices.Concat(owners, borrowers)
}

// updateGroup does what Terraform does: it adds a version to the latest, and takes the group there by whichever way it follows.
func (a *Account) updateGroup(group *compute.Group, update scenario.GroupUpdate) error {
	used := group.Launch.Template
	template := a.Compute.Template(used.ID)
	if template == nil || a.Stacks.Owner(used.ID) != "" {
		return fmt.Errorf("the group %s has no launch template outside a stack; use update_stack", group.Name)
	}
	number := template.Latest()
	version := template.Versions[number-1]
	before := version
	version.Image, version.InstanceType = cmp.Or(update.Image, version.Image), cmp.Or(update.InstanceType, version.InstanceType)
	version.UserData = cmp.Or(update.UserData.Text, version.UserData)
	if version.Image != before.Image || version.InstanceType != before.InstanceType || version.UserData != before.UserData {
		number = a.Compute.Publish(sim.Outsider, template, number, version)
	}
	switch used.Version {
	case "$Latest":
		return nil
	case "$Default":
		return a.Compute.SetDefault(template, number)
	}
	return group.Update(compute.Cause{Why: compute.ByHand, By: sim.Outsider}, func(spec *compute.GroupSpec) {
		spec.Launch.Template.Version = strconv.Itoa(number)
	})
}
