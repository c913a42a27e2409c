package check

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/sandbox/stacks"
)

// checkUpdates is promise 2: a stack update changes the AMI and nothing else.
func checkUpdates(r *replay, report reporter) checker {
	sizes := newSizes(r, report)
	return checker{
		fact: func(fact any) {
			sizes.take(fact)
			r.editsOnlyTheImage(report, fact)
			switch fact := fact.(type) {
			case stacks.UpdateStarted:
				if ours(fact.By) {
					reportEach(report, fact.Stack, settingsChanged(fact.Before, sizes.withoutKept(fact.Stack, fact.Before, fact.Asked)))
					if !r.mayMonitor(fact) {
						report("%s: amiroll's stack update changes its monitoring time", fact.Stack)
					}
				}
			case stacks.UpdateEnded:
				if ours(fact.By) {
					after, resources := sizes.withoutKept(fact.Stack, fact.Before, fact.After), sizes.withoutKeptProperties(fact.Stack, fact.Changed)
					reportEach(report, fact.Stack, slices.Concat(settingsChanged(fact.Before, after), valuesMoved(fact), resourcesChanged(resources)))
				}
			}
		},
		state: func(*status) { sizes.demand() },
	}
}

// mayMonitor reports whether the update's monitoring time is the stack's last, or else follows from a policy's: that time, or none.
func (r *replay) mayMonitor(update stacks.UpdateStarted) bool {
	asked := update.Asked.Monitoring
	return asked == update.Before.Monitoring || slices.ContainsFunc(r.rulesFor(r.workloads[update.Stack], time.Time{}), func(p *policy.Policy) bool {
		stated := p.Refresh.MonitoringTime
		return stated > 0 && (asked == 0 || (asked-stated).Abs() < time.Minute)
	})
}

func reportEach(report reporter, stack string, changed []string) {
	for _, what := range changed {
		report("%s: amiroll's stack update changes %s", stack, what)
	}
}

// settingsChanged names what differs, never a value: it may be a secret.
func settingsChanged(before, after stacks.State) []string {
	var changed []string
	for _, name := range slices.Sorted(maps.Keys(after.Parameters)) {
		was, is := before.Parameters[name], after.Parameters[name]
		// An empty override parameter that takes an image is how a policy's "parameter" works.
		image := fleet.IsImageID(is) && (fleet.IsImageID(was) || was == "") || fleet.IsImageID(was) && is == ""
		// A nested stack's parameters follow from the root's, and show in the resources that they change.
		if was != is && !image && !fleet.IsPin(was) && !fleet.IsPin(is) && !strings.Contains(name, "/") {
			changed = append(changed, "the parameter "+name)
		}
	}
	if !maps.Equal(before.Tags, after.Tags) {
		changed = append(changed, "its tags")
	}
	if before.Role != after.Role {
		changed = append(changed, "its role")
	}
	if before.Template != after.Template {
		changed = append(changed, "its template")
	}
	return changed
}

func valuesMoved(update stacks.UpdateEnded) []string {
	var moved []string
	for _, name := range slices.Sorted(maps.Keys(update.After.Resolved)) {
		if is := update.After.Resolved[name]; is != update.Before.Resolved[name] && !fleet.IsImageID(is) && !slices.Contains(update.Unread, name) {
			moved = append(moved, "the value of "+name)
		}
	}
	return moved
}

const (
	groupType         = "AWS::AutoScaling::AutoScalingGroup"
	templateType      = "AWS::EC2::LaunchTemplate"
	configurationType = "AWS::AutoScaling::LaunchConfiguration"
	stackType         = "AWS::CloudFormation::Stack"
)

var (
	anyImage = regexp.MustCompile(`ami-[0-9a-f]{8,17}`)
	// launchSource matches the properties by which a group takes its image.
	launchSource = regexp.MustCompile(`(^|\.)(LaunchConfigurationName|LaunchTemplate(Specification)?\.Version|ImageId)$`)
)

func resourcesChanged(resources []stacks.ResourceChanged) []string {
	groupReplaced := slices.ContainsFunc(resources, func(c stacks.ResourceChanged) bool { return c.Type == groupType && c.Replaced })
	var changed []string
	for _, resource := range resources {
		if resource.Action != "Modify" {
			changed = append(changed, "whether "+resource.Path+" exists")
		}
		for _, difference := range resource.Differences {
			if !follows(resource.Type, difference, groupReplaced) {
				changed = append(changed, resource.Path+"'s "+difference.Property)
			}
		}
	}
	return changed
}

// follows reports whether a difference is the image itself, or must come with it.
func follows(resourceType string, d stacks.Difference, groupReplaced bool) bool {
	switch resourceType {
	case stackType:
		return strings.HasPrefix(d.Property, "Parameters.")
	case templateType, configurationType:
		// An override parameter may take the place of a dynamic reference.
		return strings.HasSuffix(d.Property, "ImageId") || anyImage.ReplaceAllString(d.Before, "") == anyImage.ReplaceAllString(d.After, "")
	case groupType:
		return launchSource.MatchString(d.Property)
	}
	// Alarms, scaling policies and the like name the group.
	return groupReplaced && !anyImage.MatchString(d.After)
}
