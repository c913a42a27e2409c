package check

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// This file holds promises 2 and 8 for launch templates that amiroll edits itself, and how the replay sees such an edit.

// isEdit reports whether a fact is a call by which amiroll may change what a group launches, with no stack in between.
func isEdit(fact any) bool {
	call, isCall := fact.(*sim.Call)
	if !isCall || !ours(call.Principal) {
		return false
	}
	switch call.Input.(type) {
	case *ec2.CreateLaunchTemplateVersionInput, *ec2.ModifyLaunchTemplateInput, *autoscaling.UpdateAutoScalingGroupInput:
		return true
	}
	return false
}

// followEdits notes whether the entries to come are the effects of such a call, which are all of its own instant.
func (r *replay) followEdits(entry sim.Entry) {
	if isEdit(entry.Fact) {
		r.edited = entry.At
	}
	if added, is := entry.Fact.(compute.VersionAdded); is && ours(added.By) {
		r.staged[added.TemplateID] = dated[string]{entry.At, added.Image}
	} else if is {
		r.applied[added.TemplateID] = entry.At
		for _, live := range r.account.Compute.Groups() {
			// A refresh then replaces what it has just launched from the version before.
			if g := r.groups[live.Name]; g != nil && live.Launch.Template.ID == added.TemplateID {
				g.workload.meddled = entry.At
			}
		}
	}
}

// editMoved puts down to a rollout each image that such a call has given a group.
func (r *replay) editMoved(g *group, fact compute.LaunchImageChanged) {
	if !r.edited.Equal(r.now) || g.workload.update != nil {
		return
	}
	sets := map[string]string{}
	for _, image := range fact.After {
		known := r.account.Compute.Image(image)
		// A group with several launch templates may have had the image in one of them already.
		onlyIn := func(these, those []string) bool {
			return slices.ContainsFunc(these, func(id string) bool {
				other := r.account.Compute.Image(id)
				return !slices.Contains(those, id) && other != nil && other.Architecture == known.Architecture
			})
		}
		if known != nil && (!slices.Contains(fact.Before, image) || onlyIn(fact.Before, fact.After) && !onlyIn(fact.After, fact.Before)) {
			sets[g.Group+" "+known.Architecture] = image
		}
	}
	if len(sets) > 0 {
		r.moved(move{workload: g.workload, what: "an edit of the launch template of " + g.Label(), sets: sets})
	}
}

// carriedOff begins amiroll's rollout where an apply takes a group to the version, or the pin, that amiroll had just made ready.
func (r *replay) carriedOff(g *group, fact compute.LaunchImageChanged) {
	live := r.account.Compute.Group(g.Group)
	if live == nil || g.Stack != "" || g.workload.rollout.open() {
		return
	}
	ready := []dated[string]{r.staged[live.Launch.Template.ID]}
	for name, written := range r.parameters {
		if strings.HasPrefix(name, fleet.PinPath+g.workload.name+"/") && ours(written.Principal) {
			ready = append(ready, r.values[name][len(r.values[name])-1])
		}
	}
	for _, each := range ready {
		if r.now.Sub(each.at) < Notice && slices.Contains(fact.After, each.value) && !slices.Contains(fact.Before, each.value) {
			first := move{workload: g.workload, sets: map[string]string{g.Group + " " + r.account.Compute.Image(each.value).Architecture: each.value}}
			r.begin(first)
			g.workload.rollout.aim(first)
			return
		}
	}
}

func templatesOf(launch compute.Launch) []compute.TemplateRef {
	refs := []compute.TemplateRef{launch.Template}
	for _, override := range launch.Overrides {
		refs = append(refs, cmp.Or(override.Template, launch.Template))
	}
	return refs
}

// loneWorkload names the workload of a group with no stack: the first group that its policy moves by the same launch template.
func (r *replay) loneWorkload(name string) string {
	own := r.account.Compute.Group(name)
	if own == nil || own.Stack != "" {
		return name
	}
	for _, rules := range r.account.Policies {
		edits := func(g *compute.Group) bool {
			return g.Stack == "" && rules.Select.MatchesGroup(g.Name, g.Tags) && rules.For(g.Name).EditLaunchTemplates
		}
		if !edits(own) {
			continue
		}
		for _, other := range r.account.Compute.Groups() {
			if other.Launch.Template.ID == own.Launch.Template.ID && edits(other) && rules.For(other.Name).Alias == rules.For(own.Name).Alias {
				name = min(name, other.Name)
			}
		}
	}
	return name
}

// versionsDiffer names the first thing, other than the image, in which two versions of a launch template differ.
func versionsDiffer(template *compute.Template, before, after int) string {
	was, is := template.Versions[before-1], template.Versions[after-1]
	if was.Description != is.Description {
		return "description"
	}
	is.Image = was.Image
	for field, value := range reflect.ValueOf(was.LaunchData).Fields() {
		other := reflect.ValueOf(is.LaunchData).FieldByIndex(field.Index)
		bothEmpty := value.Kind() == reflect.Map && value.Len()+other.Len() == 0
		if !bothEmpty && !reflect.DeepEqual(value.Interface(), other.Interface()) {
			return field.Name
		}
	}
	return ""
}

// editsOnlyTheImage is promise 2 for a launch template's versions, its default, and what a group launches from.
func (r *replay) editsOnlyTheImage(report reporter, fact any) {
	same := func(id string, before, after int, what string) {
		if template := r.account.Compute.Template(id); template != nil {
			if field := versionsDiffer(template, before, after); field != "" {
				report("%s: %s differs from version %d in its %s", template.Name, what, before, field)
			}
		}
	}
	// Neither the default nor a group's number can be set on a condition.
	raced := func(id string) bool { return r.now.Sub(r.applied[id]) <= Grace }
	switch fact := fact.(type) {
	case compute.VersionAdded:
		template := r.account.Compute.Template(fact.TemplateID)
		if !ours(fact.By) || template == nil {
			return
		}
		what, previous := "amiroll's version "+strconv.Itoa(fact.Number), fact.Number-1
		switch {
		case r.followed(compute.TemplateRef{ID: fact.TemplateID, Version: "$Latest"}) || fact.Source == 0:
			same(fact.TemplateID, previous, fact.Number, what)
		case template.Versions[fact.Source-1].Accelerator == "":
			// What EC2 itself drops from a copy is amiroll's fault only once a group is put on it.
			same(fact.TemplateID, fact.Source, fact.Number, what)
		}
		if earlier := template.Versions[previous-1]; earlier.Image == fact.Image && !earlier.Deleted && versionsDiffer(template, previous, fact.Number) == "" && r.lastAdded[fact.TemplateID] == previous {
			report("%s: %s repeats its version %d", template.Name, what, previous)
		}
		r.lastAdded[fact.TemplateID] = fact.Number
	case compute.DefaultChanged:
		if ours(fact.By) && !raced(fact.TemplateID) {
			same(fact.TemplateID, fact.Before, fact.After, "the default that amiroll sets")
		}
	case compute.LaunchChanged:
		if !ours(fact.By) {
			return
		}
		if !withoutImages(fact.Before).Equal(withoutImages(fact.After)) {
			report("%s: amiroll changes more of what the group launches from than a version number or an image", fact.Label())
			return
		}
		after := templatesOf(fact.After)
		for i, before := range templatesOf(fact.Before) {
			if was, err := strconv.Atoi(before.Version); err == nil && !raced(before.ID) {
				is, _ := strconv.Atoi(after[i].Version)
				same(before.ID, was, is, "the version that amiroll gives "+fact.Label())
			}
		}
	}
}

// withoutImages blanks out what amiroll may change: version numbers, and the images of overrides that have one.
func withoutImages(launch compute.Launch) compute.Launch {
	blank := func(ref *compute.TemplateRef) {
		if _, err := strconv.Atoi(ref.Version); err == nil {
			ref.Version = "a number"
		}
	}
	blank(&launch.Template)
	launch.Overrides = slices.Clone(launch.Overrides)
	for i := range launch.Overrides {
		if blank(&launch.Overrides[i].Template); launch.Overrides[i].Image != "" {
			launch.Overrides[i].Image = "an image"
		}
	}
	return launch
}

func (r *replay) followed(version compute.TemplateRef) bool {
	return slices.ContainsFunc(r.account.Compute.Groups(), func(g *compute.Group) bool { return slices.Contains(templatesOf(g.Launch), version) })
}

// templates is promise 8 for launch templates. That no unselected group moves with one is checked where its image changes.
func (o *ownership) templates(fact any) {
	switch fact := fact.(type) {
	case compute.VersionDeleted:
		if ours(fact.By) {
			o.report("%s: amiroll deletes version %d of the launch template", fact.Template, fact.Number)
		}
	case compute.VersionAdded:
		o.mustBeEditable(fact.TemplateID, fact.By)
	case compute.DefaultChanged:
		o.mustBeEditable(fact.TemplateID, fact.By)
	case compute.LaunchChanged:
		if o.mustBeSelected(fact.Where, fact.By, "changes the launch template version of"); fact.Stack != "" && ours(fact.By) {
			o.report("%s: amiroll changes what a stack's group launches from, past the stack", fact.Label())
		}
	}
}

func (o *ownership) mustBeEditable(id, by string) {
	template := o.account.Compute.Template(id)
	if !ours(by) || template == nil {
		return
	}
	if owner := cmp.Or(o.account.Stacks.Owner(id), template.Operator, template.Tags["eks:nodegroup-name"]); owner != "" {
		o.report("%s: amiroll edits a launch template that belongs to %s", template.Name, owner)
	}
	allowed := func(name string) bool {
		live, g, since := o.account.Compute.Group(name), o.groups[name], o.noticed()
		if ro := g.workload.rollout; ro != nil && !ro.lastedUntil(o.now).Before(since) {
			since = earliest(since, ro.began.Add(-time.Minute))
		}
		return live != nil && slices.ContainsFunc(templatesOf(live.Launch), func(ref compute.TemplateRef) bool { return ref.ID == id }) &&
			slices.ContainsFunc(o.rulesOf(g, since), func(rules *policy.Policy) bool {
				return rules.For(g.workload.name).EditLaunchTemplates && !rules.Observe
			})
	}
	if !slices.ContainsFunc(slices.Collect(maps.Keys(o.groups)), allowed) {
		o.report("%s: amiroll edits a launch template that no policy lets it edit", template.Name)
	}
}

// Includes reports whether a group is the workload's. Groups on one launch template may share a workload with no stack.
func (e Evidence) Includes(name string) bool {
	return slices.ContainsFunc(e.workload.groups, func(g *group) bool { return g.Group == name })
}
