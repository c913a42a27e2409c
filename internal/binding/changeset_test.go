package binding

import (
	"slices"
	"strings"
	"testing"

	"github.com/amiroll/amiroll/internal/fleet"
)

// modify builds a change from details written as "Property Source Cause Evaluation", with - for none.
func modify(id, kind, replacement string, details ...string) fleet.Change {
	change := fleet.Change{Action: "Modify", LogicalID: id, Type: kind, Replacement: replacement}
	for _, detail := range details {
		words := strings.Fields(detail)
		change.Details = append(change.Details, fleet.ChangeDetail{
			Attribute: "Properties", Property: strings.Trim(words[0], "-"), Source: words[1], Cause: strings.Trim(words[2], "-"), Evaluation: words[3],
		})
	}
	return change
}

func imageMove() fleet.ChangeSet {
	return fleet.ChangeSet{
		Parameters: []fleet.StackParameter{ssm("Image", alias, imageB), ssm("Kind", "/web/type", "t3.small"), plain("Secret", "****")},
		Changes: []fleet.Change{
			modify("Template", templateType, "False", "LaunchTemplateData ParameterReference Image Static", "LaunchTemplateData DirectModification - Dynamic"),
			modify("Group", groupType, "Conditional", "LaunchTemplate ResourceAttribute Template.LatestVersionNumber Dynamic"),
		},
	}
}

func webStack(t *testing.T, more ...string) *Family {
	t.Helper()
	template := edit(append(more, "@PARAMETER", `Kind: {Type: "AWS::SSM::Parameter::Value<String>"}`, "@DATA", "InstanceType: !Ref Kind")...)
	return deployed(t, "web", template, ssm("Kind", "/web/type", "t3.small"), plain("Secret", "****"))
}

func TestAChangeSetMayChangeTheImageAndNothingElse(t *testing.T) {
	const followsGroup = "Name ResourceReference Group Dynamic"
	add := func(changes ...fleet.Change) func(*fleet.ChangeSet) {
		return func(cs *fleet.ChangeSet) { cs.Changes = append(cs.Changes, changes...) }
	}
	for name, c := range map[string]struct {
		alter       func(*fleet.ChangeSet)
		replacing   bool
		code, words string
	}{
		"only the image":        {add(), false, "", ""},
		"the alias moved again": {func(cs *fleet.ChangeSet) { cs.Parameters[0].Resolved = imageA }, false, ChangeSetStale, "Image"},
		"another key":           {func(cs *fleet.ChangeSet) { cs.Parameters[0].Value = "/other" }, false, ChangeSetStale, "Image"},
		"the template is left":  {func(cs *fleet.ChangeSet) { cs.Changes = nil }, false, ChangeSetStale, "Template"},
		"another SSM value":     {func(cs *fleet.ChangeSet) { cs.Parameters[1].Resolved = "m5.large" }, false, ChangeSetRefused, "Kind"},
		"a dropped parameter":   {func(cs *fleet.ChangeSet) { cs.Parameters = cs.Parameters[:2] }, false, ChangeSetRefused, "Secret"},
		"a new parameter":       {func(cs *fleet.ChangeSet) { cs.Parameters = append(cs.Parameters, plain("New", "")) }, false, ChangeSetRefused, "New"},
		"a replaced template":   {func(cs *fleet.ChangeSet) { cs.Changes[0].Replacement = "True" }, false, ChangeSetRefused, "Template"},
		"a replaced group":      {func(cs *fleet.ChangeSet) { cs.Changes[1].Replacement = "True" }, false, ChangeSetRefused, "Group"},
		"a replacing update":    {func(cs *fleet.ChangeSet) { cs.Changes[1].Replacement = "True" }, true, "", ""},
		"a resized group":       {add(modify("Group", groupType, "False", "MaxSize DirectModification - Static")), false, ChangeSetRefused, "MaxSize"},
		"a removal":             {add(fleet.Change{Action: "Remove", LogicalID: "Data"}), false, ChangeSetRefused, "remove Data"},
		"an instance":           {add(modify("Host", "AWS::EC2::Instance", "True", "ImageId ParameterReference Image Static")), false, ChangeSetRefused, "Host"},
		"a fleet on the template": {add(modify("Spot", "AWS::EC2::SpotFleet", "False", "Config ResourceAttribute Template.LatestVersionNumber Dynamic")),
			false, ChangeSetRefused, "Spot"},
		"a policy that names the template": {add(modify("Role", "AWS::IAM::Role", "False", "Policies ResourceAttribute Template.LaunchTemplateId Dynamic")), false, "", ""},
		"a change with no cause":           {add(modify("Data", "AWS::S3::Bucket", "False")), false, ChangeSetRefused, "Data"},
		"an unselected group": {add(modify("Batch", groupType, "Conditional", "LaunchTemplate ResourceAttribute Template.LatestVersionNumber Dynamic")),
			false, ChangeSetRefused, "group Batch"},
		"what follows the group's name": {add(modify("Alarm", "AWS::CloudWatch::Alarm", "False", "Actions ResourceReference Scale Dynamic"),
			modify("Scale", "AWS::AutoScaling::ScalingPolicy", "True", followsGroup), modify("Role", "AWS::IAM::Role", "False", followsGroup),
			modify("Setup", "Custom::Setup", "Conditional", followsGroup)), true, "", ""},
		"a replacement that will not come": {add(modify("Logs", "AWS::Logs::LogGroup", "Conditional", followsGroup)), false, "", ""},
		"a replacement that will come":     {add(modify("Logs", "AWS::Logs::LogGroup", "Conditional", followsGroup)), true, ChangeSetRefused, "replace Logs"},
		"a follower that is also edited": {add(modify("Alarm", "AWS::CloudWatch::Alarm", "False", followsGroup, "Threshold DirectModification - Static")),
			false, ChangeSetRefused, "Alarm"},
		"an unchanged nested stack":              {add(modify("Network", stackType, "False", "- Automatic - Dynamic")), false, "", ""},
		"an unseen nested stack on the template": {add(modify("Data", stackType, "False", "Parameters ResourceAttribute Template.LatestVersionNumber Dynamic")), false, ChangeSetRefused, "Data"},
		"an unseen nested stack on the group":    {add(modify("Data", stackType, "False", followsGroup)), false, "", ""},
		"the same, replaced":                     {add(modify("Data", stackType, "False", followsGroup)), true, ChangeSetRefused, "Data"},
		"an unseen nested change":                {add(modify("Data", stackType, "False", "Parameters ParameterReference Image Static")), false, ChangeSetRefused, "Data"},
	} {
		t.Run(name, func(t *testing.T) {
			root := webStack(t)
			if c.replacing {
				root = webStack(t, "@POLICY", "UpdatePolicy: {AutoScalingReplacingUpdate: {WillReplace: true}}")
			}
			cs := imageMove()
			c.alter(&cs)
			found := CheckChangeSet(filled(root, Rules{}), cs, map[string]fleet.StackParameter{"Image": ssm("Image", alias, imageB)})
			expect(t, problemsOf(found), c.code, c.words)
		})
	}
}

func TestNestedChangeSetsTellUnknownFromWillReplace(t *testing.T) {
	database := modify("Data", "AWS::RDS::DBInstance", "True", "Name ParameterReference Cluster Static", "Name DirectModification - Dynamic")
	for name, c := range map[string]struct {
		alter       func(cluster, service *fleet.ChangeSet)
		code, words string
	}{
		"a sibling takes an output": {func(_, _ *fleet.ChangeSet) {}, "", ""},
		"a sibling's parameter really changes": {func(_, service *fleet.ChangeSet) { service.Parameters[0].Value = "other" },
			ChangeSetRefused, "Service/Cluster"},
		"a sibling is really replaced": {func(_, service *fleet.ChangeSet) { service.Parameters[0].Value = "main" }, ChangeSetRefused, "Service/Data"},
		"a sibling's group takes a version": {func(_, service *fleet.ChangeSet) {
			service.Changes = []fleet.Change{modify("Batch", groupType, "Conditional", "LaunchTemplate ParameterReference Cluster Static")}
		}, ChangeSetRefused, "Service/Batch"},
		"a sibling's condition is unknown":       {func(_, service *fleet.ChangeSet) { service.Changes[0].Action = "Dynamic" }, "", ""},
		"an action is unknown for no cause":      {func(cluster, _ *fleet.ChangeSet) { cluster.Changes[0].Action = "Dynamic" }, ChangeSetRefused, "Cluster/Template"},
		"a sibling takes an output under NoEcho": {func(_, service *fleet.ChangeSet) { service.Parameters[0].Value = "****" }, "", ""},
		"a sibling's change set failed": {func(_, service *fleet.ChangeSet) { service.Status, service.Reason = "FAILED", "duplicate Export" },
			ChangeSetRefused, "duplicate Export"},
		"the child resolves another image": {func(cluster, _ *fleet.ChangeSet) { cluster.Parameters[0].Resolved = imageA }, ChangeSetStale, "Key"},
		"the child's other value moved":    {func(cluster, _ *fleet.ChangeSet) { cluster.Parameters[1].Resolved = "m5.large" }, ChangeSetRefused, "Cluster/Kind"},
		"the image resolves anew beside a sibling's output": {func(cluster, _ *fleet.ChangeSet) {
			cluster.Parameters[2].Value = "{{changeSet:KNOWN_AFTER_APPLY}}"
			cluster.Changes[0] = modify("Template", templateType, "False", "LaunchTemplateData DirectModification - Static",
				"VersionDescription ParameterReference Secret Static", "VersionDescription DirectModification - Dynamic")
		}, "", ""},
		"the child's template was edited": {func(cluster, _ *fleet.ChangeSet) { cluster.Edit = "Resources.Template" },
			ChangeSetRefused, "Cluster has been edited"},
	} {
		t.Run(name, func(t *testing.T) {
			root := nested(t, parent("Image: !Ref Key", ""), webStack(t))
			w := filled(root, Rules{}, live("Cluster/Group", "Cluster/Template"))
			w.Nested = append(w.Nested, fleet.Stack{ID: "service", Parameters: []fleet.StackParameter{plain("Cluster", "main")}})
			cluster := imageMove()
			service := fleet.ChangeSet{Parameters: []fleet.StackParameter{plain("Cluster", "{{changeSet:KNOWN_AFTER_APPLY}}")}, Changes: []fleet.Change{database}}
			c.alter(&cluster, &service)
			cs := fleet.ChangeSet{
				Parameters: slices.Clone(root.Stack.Parameters),
				Changes: []fleet.Change{
					modify("Cluster", stackType, "False", "- Automatic - Dynamic"),
					modify("Service", stackType, "False", "- Automatic - Dynamic", "Parameters ResourceAttribute Cluster.Outputs.Name Dynamic"),
				},
				Nested: map[string]fleet.ChangeSet{"Cluster": cluster, "Service": service},
			}
			cs.Changes[0].PhysicalID, cs.Changes[1].PhysicalID = w.Nested[0].ID, "service"
			expect(t, problemsOf(CheckChangeSet(w, cs, map[string]fleet.StackParameter{"Key": ssm("Key", alias, imageB)})), c.code, c.words)
		})
	}
}

func TestAnySSMValueThatMovedIsNamedBeforeTheWindow(t *testing.T) {
	flat := filled(webStack(t), Rules{})
	family := filled(nested(t, parent("Image: !Ref Key", ""), webStack(t)), Rules{}, live("Cluster/Group", "Cluster/Template"))
	for _, w := range []fleet.Workload{flat, family} {
		expect(t, with(nil, MovedParameters(w, map[string]string{alias: imageB, "/golden/root": imageB, "/web/type": "t3.small"})), "")
		expect(t, with(nil, MovedParameters(w, map[string]string{alias: imageB})), "")
		expect(t, with(nil, MovedParameters(w, map[string]string{"/web/type": "m5.large"})), "parameter-moved", "Kind", "/web/type")
	}
}

func problemsOf(found *Refusal) []fleet.Problem {
	if found == nil {
		return nil
	}
	if found.Stale != (found.Code == ChangeSetStale) {
		panic("Stale and the code disagree")
	}
	return []fleet.Problem{found.Problem}
}
