package binding

import (
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/fleet"
)

const deployTemplate = "The template, or a nested one at its URL, is not what was deployed: deploy it yourself, or restore it."

// launchProperties are those by which a group takes a new image.
var launchProperties = []string{"LaunchTemplate", "LaunchConfigurationName", "MixedInstancesPolicy"}

// disposableTypes hold no data, so may be made again for a group with a new name.
var disposableTypes = []string{
	"AWS::AutoScaling::LifecycleHook", "AWS::AutoScaling::ScalingPolicy", "AWS::AutoScaling::ScheduledAction",
	"AWS::AutoScaling::WarmPool", "AWS::AutoScalingPlans::ScalingPlan", "AWS::CloudWatch::Alarm",
	"AWS::CloudWatch::AnomalyDetector", "AWS::CloudWatch::CompositeAlarm", "AWS::CloudWatch::Dashboard",
	"AWS::Events::Rule", "AWS::Lambda::Permission",
}

func isReference(detail fleet.ChangeDetail) bool {
	return detail.Source == "ResourceReference" || detail.Source == "ResourceAttribute"
}

// causeOf splits "Template.LatestVersionNumber" into the resource and its attribute.
func causeOf(detail fleet.ChangeDetail) (logicalID, attribute string) {
	logicalID, attribute, _ = strings.Cut(detail.Cause, ".")
	return logicalID, attribute
}

// isTwin knows the second, Dynamic detail that goes with each use of a changed parameter.
func isTwin(detail fleet.ChangeDetail) bool {
	return detail.Source == "DirectModification" && detail.Evaluation == "Dynamic"
}

// isUnknown reports whether a detail is listed only because CloudFormation cannot know a value yet:
// a nested stack's output, or what is made from one. What those really carry, Review has followed.
func (l level) isUnknown(detail fleet.ChangeDetail) bool {
	id, attribute := causeOf(detail)
	if isReference(detail) && strings.HasPrefix(attribute, outputPrefix) {
		return detail.Evaluation != "Static"
	}
	if isReference(detail) && l.changeOf(id).Type == stackType {
		return detail.Evaluation != "Static"
	}
	if l.isSteady(detail) {
		return true
	}
	return (isReference(detail) || detail.Source == "ParameterReference") && l.unknown[id]
}

// isSteady knows the attributes that a launch template keeps when it gains a version. They are listed all the same.
func (l level) isSteady(detail fleet.ChangeDetail) bool {
	id, attribute := causeOf(detail)
	cause := l.changeOf(id)
	return cause.Type == templateType && cause.Replacement == "False" && (attribute == "LaunchTemplateId" || attribute == "DefaultVersionNumber")
}

func (l level) changeOf(logicalID string) fleet.Change {
	at := slices.IndexFunc(l.cs.Changes, func(change fleet.Change) bool { return change.LogicalID == logicalID })
	if at < 0 {
		return fleet.Change{}
	}
	return l.cs.Changes[at]
}

// explained reports whether a change has causes, and each is one that accept takes.
func explained(change fleet.Change, accept func(fleet.ChangeDetail) bool) bool {
	causes := 0
	for _, detail := range change.Details {
		if accept(detail) {
			causes++
		} else if !isTwin(detail) {
			return false
		}
	}
	return causes > 0
}

// markUnknownChanges adds the resources that are listed for unknown values alone, and those that follow from them.
func (l level) markUnknownChanges() {
	for grew := true; grew; {
		grew = false
		for _, change := range l.cs.Changes {
			if !l.unknown[change.LogicalID] && change.Action == "Modify" && explained(change, l.isUnknown) {
				l.unknown[change.LogicalID], grew = true, true
			}
		}
	}
}

func (c *check) change(l level, change fleet.Change) *fleet.Problem {
	path := l.prefix + change.LogicalID
	member, isMember := c.members[path]
	switch {
	case change.Action == "Dynamic" && len(l.unknown) > 0 && change.Type != groupType:
		// Its condition tests a parameter that is unknown.
		return nil
	case change.Action != "Modify":
		return refused(deployTemplate+" If a condition tests the AMI parameter, change that.",
			"the change set would %s %s (%s)", actionVerb(change.Action), path, change.Type)
	case change.Type == stackType:
		return c.nestedStack(l, change)
	case change.Type == groupType && isMember:
		return c.memberChange(l, change, member)
	case change.Type == groupType && c.movesGroup(l, change):
		return unselectedGroup(ChangeSetRefused, path, "")
	case c.sources[path]:
		return sourceChange(l, change)
	case l.unknown[change.LogicalID]:
		return nil
	}
	return c.follower(l, change)
}

func sourceChange(l level, change fleet.Change) *fleet.Problem {
	path := l.prefix + change.LogicalID
	if change.Type == templateType && change.Replacement == "True" && !slices.ContainsFunc(change.Details, l.isUnknown) {
		return refused("Keep the AMI out of the launch template's name.", "the change set would replace the launch template %s, not add a version", path)
	}
	return nil
}

func actionVerb(action string) string {
	if action == "Add" || action == "Remove" || action == "Import" {
		return strings.ToLower(action)
	}
	return "perhaps add or remove"
}

// movesGroup reports whether a change may put a group on another image. An unknown value is harmless
// when it reaches the group through its own launch template, but not when it is the template's version.
func (c *check) movesGroup(l level, change fleet.Change) bool {
	return slices.ContainsFunc(change.Details, func(detail fleet.ChangeDetail) bool {
		if l.isSteady(detail) {
			return false
		}
		id, _ := causeOf(detail)
		cause := l.changeOf(id).Type
		throughOwnSource := (cause == templateType || cause == configurationType) && l.unknown[id] && !c.sources[l.prefix+id]
		return c.sources[l.prefix+id] || slices.Contains(launchProperties, detail.Property) && !throughOwnSource
	})
}

func (c *check) memberChange(l level, change fleet.Change, member fleet.Member) *fleet.Problem {
	path := l.prefix + change.LogicalID
	for _, detail := range change.Details {
		expected := detail.Attribute != "Properties" || detail.Property == "" || detail.Property == "Tags" || slices.Contains(launchProperties, detail.Property)
		if !expected && !c.passesSize(member, detail.Property) && detail.Evaluation == "Static" && !l.isUnknown(detail) {
			return refused(deployTemplate, "the change set would also change %s of the group %s", detail.Property, path)
		}
	}
	if change.Replacement == "True" && member.RolledBy != fleet.ByReplacingUpdate && !slices.ContainsFunc(change.Details, l.isUnknown) {
		return refused("Keep the AMI out of the group's name.", "the change set would replace the group %s, which has no replacing update", path)
	}
	return nil
}

// passesSize reports whether a property of the member's group takes a parameter that the change set was asked to change.
func (c *check) passesSize(member fleet.Member, property string) bool {
	return slices.ContainsFunc(member.Sizing, func(parameter fleet.SizeParameter) bool {
		want, driven := c.want[parameter.Name]
		return driven && !slices.Contains(c.w.Stack.Parameters, want) && slices.Contains(parameter.Properties, property)
	})
}

func (c *check) nestedStack(l level, change fleet.Change) *fleet.Problem {
	path := l.prefix + change.LogicalID
	child := level{prefix: path + "/", waits: slices.ContainsFunc(change.Details, func(detail fleet.ChangeDetail) bool {
		return isReference(detail) || l.isUnknown(detail)
	})}
	if change.Replacement == "True" {
		return refused(deployTemplate, "the change set would replace the nested stack %s", path)
	}
	var shown bool
	if child.cs, shown = l.cs.Nested[change.LogicalID]; !shown {
		unchanged := !slices.ContainsFunc(change.Details, func(detail fleet.ChangeDetail) bool {
			return detail.Source != "Automatic" && detail.Evaluation == "Static" && !l.isUnknown(detail) || c.takesMoved(l, detail)
		})
		if unchanged {
			return nil
		}
		return refused("Check that CloudFormation can make a change set for it, and that amiroll may describe that.",
			"the change set changes the nested stack %s without showing how", path)
	}
	if child.cs.Status == "FAILED" && !child.cs.Empty {
		return refused("Correct what CloudFormation names.", "the change set of the nested stack %s failed: %s", path, child.cs.Reason)
	}
	if at := slices.IndexFunc(c.w.Nested, func(s fleet.Stack) bool { return s.ID == change.PhysicalID }); at >= 0 {
		child.stack = &c.w.Nested[at]
	}
	return c.level(child)
}

// follower admits a resource that is listed only because it names a member's group, which an update may replace.
func (c *check) follower(l level, change fleet.Change) *fleet.Problem {
	path := l.prefix + change.LogicalID
	follows, replaced := c.follows(l, change, map[string]bool{})
	if !follows {
		return refused("Give "+change.LogicalID+" an AMI parameter or a launch template of its own, or deploy its pending change yourself.",
			"the change set would also change %s (%s)", path, change.Type)
	}
	// Conditional is "unknown": it comes true only if the group is really replaced. A custom resource is always listed so.
	custom := strings.HasPrefix(change.Type, "Custom::") || change.Type == "AWS::CloudFormation::CustomResource"
	willReplace := change.Replacement == "True" || change.Replacement == "Conditional" && replaced && !custom
	if willReplace && !slices.Contains(disposableTypes, change.Type) {
		return refused("Remove the group's AutoScalingReplacingUpdate, so that it keeps its name.",
			"the change set would replace %s (%s) along with the group that it names", path, change.Type)
	}
	return nil
}

// follows reports whether every cause of a change leads back to a member's group, and whether such a group will be replaced.
func (c *check) follows(l level, change fleet.Change, visiting map[string]bool) (follows, replaced bool) {
	if visiting[change.LogicalID] {
		return false, false
	}
	visiting[change.LogicalID] = true
	defer delete(visiting, change.LogicalID)
	follows = explained(change, func(detail fleet.ChangeDetail) bool {
		if l.isUnknown(detail) {
			return true
		}
		id, _ := causeOf(detail)
		if !isReference(detail) {
			return false
		}
		if member, ok := c.members[l.prefix+id]; ok {
			replaced = replaced || member.RolledBy == fleet.ByReplacingUpdate
			return true
		}
		cause := l.changeOf(id)
		indirect, renamed := c.follows(l, cause, visiting)
		replaced = replaced || renamed && cause.Replacement != "False"
		return indirect
	})
	return follows, replaced
}
