package chaos

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
)

// strangersImage has a name that the pattern matches, and is always the newest.
const strangersImage = "ami-0aaaaaaaaaaaaafff"

// addDirect gives some lone groups an image id in a launch template that amiroll edits, and has some fleets follow images by name.
func (a *author) addDirect() {
	for _, m := range a.cast {
		if m.traits == nil && a.chance(0.55) {
			a.addPlainGroup(m)
		}
	}
	if a.chance(0.2) && !slices.ContainsFunc(a.cast, a.needsItsAlias) {
		a.followByName()
	}
}

// versionsOf returns a policy, and each changed copy of it that the timeline sets.
func (a *author) versionsOf(rules object) []object {
	versions := []object{rules}
	for _, each := range a.steps {
		if set, is := each.step["set_policy"].(object); is && reflect.DeepEqual(set["policy"].(object)["select"], rules["select"]) {
			versions = append(versions, set["policy"].(object))
		}
	}
	return versions
}

func (a *author) addPlainGroup(m member) {
	group, rules := a.entryOf(m), a.policyOf(m)
	// A pin that it read at launch is now one that Terraform reads.
	group["image"], group["version"] = firstImage, pick(a, "$Latest", "$Default", "1")
	a.maybe(0.5, group, "description", "made by Terraform")
	a.maybe(0.4, group, "snapshots", object{"/dev/sdf": "snap-0123456789abcdef0"})
	if group["warm_pool"] == nil && a.chance(0.3) {
		second := pick(a, object{}, object{"image": firstImage}, object{"template_image": firstImage})
		second["instance_type"] = "m5.large"
		group["overrides"], group["spot_percent"] = []object{{"instance_type": "t3.small"}, second}, 50
	}
	edits := a.chance(0.9)
	wholePolicy := a.chance(0.6) && !slices.ContainsFunc(a.cast, func(other member) bool { return other.traits.has("dual") })
	for _, version := range a.versionsOf(rules) {
		settings := version
		if !wholePolicy {
			settings = overrideOf(m, version)
		}
		settings["alias"] = mainAlias
		if edits {
			settings["edit_launch_templates"] = true
		}
	}
	if a.chance(0.25) {
		a.addSharer(m, rules, wholePolicy && edits && a.chance(0.6))
	}
	a.addApplies(m)
	if after := a.moment(); a.chance(0.2) {
		action := pick(a, "ec2:CreateLaunchTemplateVersion", "ec2:ModifyLaunchTemplate", "autoscaling:UpdateAutoScalingGroup")
		a.at(after, "deny", object{"for": seconds(a.later(after) - after), "actions": []string{action}})
	}
}

// addSharer puts a second group on the member's launch template.
func (a *author) addSharer(m member, rules object, selected bool) {
	name, sharer := m.name+"-sharer", object{"launch_template": m.name, "version": pick(a, "$Latest", "$Default", "1")}
	for _, key := range []string{"boot_needs", "fails_on"} {
		if value, has := a.entryOf(m)[key]; has {
			sharer[key] = value
		}
	}
	a.Groups[name] = sharer
	if selection := rules["select"].(object); selected {
		groups, _ := selection["groups"].([]string)
		selection["groups"] = append(slices.Clone(groups), name)
	}
}

// addApplies has the owner apply an old image id, whatever a data source finds, or another change under ignore_changes.
func (a *author) addApplies(m member) {
	for range pick(a, 0, 0, 1, 1, 2) {
		after := a.moment()
		image := pick(a, a.published[mainAlias][:a.createdBy(after)]...)
		a.at(after, "update_group", pick(a, m.target("image", firstImage), m.target("image", image), m.target("instance_type", "t3.medium")))
	}
}

// createdBy counts the main alias's images that exist so long after the start.
func (a *author) createdBy(after time.Duration) int {
	images := a.published[mainAlias]
	count := slices.IndexFunc(images, func(id string) bool {
		image := a.Images[id].(object)
		created, _ := image["created"].(string)
		// Terraform would find none of another architecture.
		return created > start.Add(after).Format(time.RFC3339) || image["architecture"] != nil
	})
	if count < 0 {
		return len(images)
	}
	return count
}

// needsItsAlias reports whether a member follows another alias than the main one, or reads that at each launch.
func (a *author) needsItsAlias(m member) bool {
	entry := a.entryOf(m)
	if m.traits == nil {
		return entry["image"] == "resolve:ssm:"+mainAlias
	}
	key := entry["parameters"].(object)["Image"].(string)
	return m.traits.has("dual") || key == provedAlias || (m.traits.has("launch") && !fleet.IsPin(key))
}

// followByName has every policy take the main alias's images by their owner and name.
func (a *author) followByName() {
	pattern := object{"owners": []string{"self"}, "name": "image-" + strings.TrimPrefix(firstImage, "ami-")[:8] + "*"}
	a.Images[strangersImage] = object{"owner": "444455556666", "created": start.Add(a.moment()).Format(time.RFC3339)}
	for _, name := range scenario.Names(a.Policies) {
		for _, rules := range a.versionsOf(a.Policies[name].(object)) {
			rules["image"] = pattern
			overrides, _ := rules["overrides"].(object)
			for _, settings := range append(slices.Collect(maps.Values(overrides)), rules) {
				delete(settings.(object), "alias")
			}
		}
	}
	if a.chance(0.3) {
		a.Images[a.someImageID()].(object)["deprecated"] = start.Add(a.moment()).Format(time.RFC3339)
	}
}

// directExcused is excused for groups outside a stack.
func (w *workload) directExcused(code string) bool {
	sharer := w.account.Compute.Group(w.Name + "-sharer")
	switch {
	case w.account.Stacks.Stack(w.Name) != nil:
		return false
	case code == "fixed-image":
		return !w.rules.For(w.Name).EditLaunchTemplates && w.Behind()
	case sharer == nil:
		return false
	}
	own, other, selected := w.groups[0].Launch.Template.Version, sharer.Launch.Template.Version, w.rules.Select.MatchesGroup(sharer.Name, nil)
	switch code {
	case "unselected-group":
		return !selected && (other == "$Latest" || (other == "$Default" && own == other))
	case "overrides-differ":
		return selected && w.Overridden()
	case "versions-differ":
		edited := slices.ContainsFunc(w.account.Compute.Template(w.Name).Versions, func(v compute.Version) bool { return v.InstanceType == "t3.medium" })
		return selected && edited && (own == "$Latest") != (other == "$Latest")
	}
	return false
}
