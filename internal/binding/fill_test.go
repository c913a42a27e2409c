package binding

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

const overridable = "!If [HasPlain, !Ref Plain, !Ref Image]"

func TestEachWayOfNamingAnImageGetsItsBinding(t *testing.T) {
	for _, c := range []struct {
		expression, value string
		binding           fleet.Binding
		parameter, code   string
		words             string
	}{
		{"!Ref Image", "", fleet.SSMParameter, "Image", "", ""},
		{"!Sub ${Image}", "", fleet.SSMParameter, "Image", "", ""},
		{overridable, "", fleet.SSMParameter, "Image", "", ""},
		{overridable, imageA, fleet.IDParameter, "Plain", "", ""},
		{"'{{resolve:ssm:/golden/web}}'", "", fleet.DynamicReference, "", "dynamic-reference", "default /golden/web"},
		{"!Sub '{{resolve:ssm:/golden/${Plain}}}'", "api", fleet.DynamicReference, "", "dynamic-reference", "default /golden/api"},
		{"!FindInMap [Keys, !Ref 'AWS::Region', a]", "", fleet.DynamicReference, "", "dynamic-reference", ""},
		{"!FindInMap [Keys, !Ref Secret, a]", "", fleet.DynamicReference, "", "dynamic-reference", ""},
		{imageA, "", fleet.Fixed, "", "fixed-image", "written into"},
		{"!FindInMap [Images, !Ref 'AWS::Region', !Ref Secret]", "", fleet.Fixed, "", "fixed-image", "mapping Images"},
		{"!If [Hidden, " + imageA + ", " + imageB + "]", "", fleet.Fixed, "", "fixed-image", ""},
		{"!If [HasPlain, !Ref Plain, " + imageA + "]", "", fleet.Fixed, "", "fixed-image", "parameter: Plain"},
		{"!If [Hidden, !Ref Plain, !Ref Image]", "", fleet.Unknown, "", "untraceable-image", "Secret is NoEcho"},
		{"!Select [0, !Split [',', !Ref Plain]]", imageA + ",x", fleet.Unknown, "", "untraceable-image", "Plain"},
		{"!GetAtt Lookup.Id", "", fleet.Unknown, "", "untraceable-image", "Lookup"},
		{"!ImportValue image", "", fleet.Unknown, "", "untraceable-image", "imported"},
		{"!Ref AWS::NoValue", "", fleet.Unknown, "", "untraceable-image", "no ImageId"},
		{"!Ref Secret", "", fleet.IDParameter, "Secret", "hidden-parameter", "Remove NoEcho"},
	} {
		t.Run(c.expression, func(t *testing.T) {
			w := filled(deployed(t, "web", imageID(c.expression), plain("Plain", c.value)), Rules{Alias: alias})
			if ref := w.Members[0].ImageRefs[0]; ref.Binding != c.binding || ref.Parameter != c.parameter {
				t.Errorf("got %+v", ref)
			}
			expect(t, w.Problems, c.code, c.words)
		})
	}
}

func TestKeysPinsAndAliases(t *testing.T) {
	pin, borrowed := PinName("web", alias), BorrowedPinName("web", alias)
	for _, c := range []struct {
		name, key, policyAlias string
		atLaunch               bool
		want                   [3]string // HomeKey, Pin, Alias
		problem, warning       string
	}{
		{"straight on the alias", alias, "", false, [3]string{alias, borrowed, alias}, "", ""},
		{"the policy names another", alias, "/other", false, [3]string{alias, borrowed, "/other"}, "", ""},
		{"on a pin for good", pin, "", false, [3]string{pin, pin, alias}, "", ""},
		{"on a borrowed pin", borrowed, "", false, [3]string{alias, borrowed, alias}, "", "borrowed-pin"},
		{"on a pin with no alias in its name", "/amiroll/pins/x", "", false, [3]string{"/amiroll/pins/x", "/amiroll/pins/x", ""}, "no-alias", ""},
		{"at launch, on a pin", pin, "", true, [3]string{pin, pin, alias}, "", ""},
		{"at launch, on the alias", alias, "", true, [3]string{alias, "", alias}, "", "follows-only"},
		{"at launch, on another alias", alias, "/other", true, [3]string{alias, "", ""}, "alias-mismatch", ""},
		{"at launch, on one version", alias + ":3", "", true, [3]string{alias + ":3", "", ""}, "alias-mismatch", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			root, group := deployed(t, "web", edit(), ssm("Image", c.key, imageA)), live("Group", "Template")
			if c.atLaunch {
				root, group = nil, live("", "")
				group.Launches[0].ImageID = "resolve:ssm:" + c.key
			}
			w := filled(root, Rules{Alias: c.policyAlias}, group)
			if ref := w.Members[0].ImageRefs[0]; [3]string{ref.HomeKey, ref.Pin, ref.Alias} != c.want || ref.Key != c.key {
				t.Errorf("got %+v", ref)
			}
			expect(t, w.Problems, c.problem)
			expect(t, w.Warnings, c.warning)
		})
	}
}

func TestAPlainIDNeedsThePolicysAlias(t *testing.T) {
	expect(t, filled(deployed(t, "web", imageID("!Ref Plain"), plain("Plain", imageA)), Rules{}).Problems, "no-alias", "Plain")
}

func TestALoneGroupOnAFixedImageIsBlocked(t *testing.T) {
	expect(t, filled(nil, Rules{Alias: alias}, live("", "")).Problems, "fixed-image", "resolve:ssm:")
}

func TestThePolicysParameterTakesOverAnEmptyOverride(t *testing.T) {
	root := deployed(t, "web", imageID(overridable))
	w := filled(root, Rules{Alias: alias, Parameter: "Plain"})
	if ref := w.Members[0].ImageRefs[0]; ref.Binding != fleet.IDParameter || ref.Parameter != "Plain" || ref.Pin != "" || ref.Image != imageA {
		t.Errorf("got %+v", ref)
	}
	expect(t, w.Problems, "")
	if moved := MovedParameters(w, map[string]string{alias: imageB}); moved != nil {
		t.Errorf("the overridden parameter holds the update up: %v", moved)
	}
	expect(t, filled(root, Rules{Parameter: "Size"}).Problems, "parameter-not-bound", "Size")
}

func TestAnOverrideThatAlsoSwitchesAResourceIsCollateral(t *testing.T) {
	root := deployed(t, "web", imageID(overridable, "@RESOURCE", "Bucket: {Type: AWS::S3::Bucket, Condition: HasPlain}"))
	expect(t, filled(root, Rules{Alias: alias, Parameter: "Plain"}).Problems, "collateral-change", "Bucket")
	expect(t, filled(root, Rules{}).Problems, "")
}

func TestWhatElseTheImageWouldChangeBlocksAhead(t *testing.T) {
	const version = "{LaunchTemplateId: !Ref Template, Version: !GetAtt Template.LatestVersionNumber}"
	for resource, code := range map[string]string{
		"{Type: AWS::EC2::Instance, Properties: {ImageId: !Ref Image}}":                             "collateral-change",
		"{Type: AWS::EC2::Instance, Properties: {LaunchTemplate: " + version + "}}":                 "collateral-change",
		"{Type: AWS::SSM::Parameter, Properties: {Value: !Sub 'now ${Image}'}}":                     "collateral-change",
		"{Type: AWS::AutoScaling::AutoScalingGroup, Properties: {LaunchTemplate: " + version + "}}": "unselected-group",
		"{Type: AWS::EC2::Instance, Condition: HasPlain, Properties: {ImageId: !Ref Image}}":        "",
		"{Type: AWS::IAM::Policy, Properties: {Resource: !Ref Template}}":                           "",
		"{Type: AWS::AutoScaling::ScalingPolicy, Properties: {AutoScalingGroupName: !Ref Group}}":   "",
	} {
		t.Run(resource, func(t *testing.T) {
			expect(t, filled(deployed(t, "web", edit("@RESOURCE", "Other: "+resource)), Rules{}).Problems, code, "Other", "Image")
		})
	}
}

func TestWhatAChangeSetCannotShowIsAWarning(t *testing.T) {
	for _, c := range [][3]string{
		{"@DATA", "InstanceType: '{{resolve:ssm:/web/type}}'", "floating-reference"},
		{"@DATA", "InstanceType: '{{resolve:ssm:/web/type:4}}'", ""},
		{"@END", "Outputs: {V: {Value: !GetAtt Template.LatestVersionNumber, Export: {Name: v}}}", "export-changes"},
		{"@TOP", "Transform: Mine", "macro"},
	} {
		expect(t, filled(deployed(t, "web", edit(c[0], c[1])), Rules{}).Warnings, c[2])
	}
}

func TestTheUpdatePolicyDecidesWhoRolls(t *testing.T) {
	const rolling = "AutoScalingRollingUpdate: {MinInstancesInService: !Ref Size, MaxBatchSize: '3'}"
	for policy, want := range map[string]fleet.RolledBy{
		"{AutoScalingScheduledAction: {IgnoreUnmodifiedGroupSizeProperties: true}}": fleet.ByAmiroll,
		"{" + rolling + "}": fleet.ByRollingUpdate,
		"{" + rolling + ", AutoScalingReplacingUpdate: {WillReplace: 'true'}}": fleet.ByReplacingUpdate,
		"{" + rolling + ", AutoScalingReplacingUpdate: {WillReplace: false}}":  fleet.ByRollingUpdate,
		"{AutoScalingInstanceRefresh: {Strategy: Rolling}}":                    fleet.ByStackRefresh,
		"{AutoScalingRollingUpdate: !If [HasPlain, {}, !Ref 'AWS::NoValue']}":  fleet.ByAmiroll,
		"!If [HasPlain, !Ref 'AWS::NoValue', {" + rolling + "}]":               fleet.ByRollingUpdate,
	} {
		w := filled(deployed(t, "web", edit("@POLICY", "UpdatePolicy: "+policy)), Rules{})
		m := w.Members[0]
		if m.RolledBy != want || want == fleet.ByRollingUpdate && (m.KeptInService != 2 || m.Batch != 3) {
			t.Errorf("%s: got %s, keeping %d in batches of %d", policy, m.RolledBy, m.KeptInService, m.Batch)
		}
		if diff := cmp.Diff(fleet.Declared{Min: new(2), Max: new(10)}, m.Declared); diff != "" {
			t.Error(diff)
		}
		expect(t, w.Problems, "")
	}
}

func TestAnUpdatePolicyThatCannotWorkBlocks(t *testing.T) {
	for policy, code := range map[string]string{
		"!If [Hidden, {AutoScalingRollingUpdate: {}}, {}]":        "update-policy-unknown",
		"{AutoScalingRollingUpdate: {MinInstancesInService: 10}}": "rolling-update-invalid",
	} {
		expect(t, filled(deployed(t, "web", edit("@POLICY", "UpdatePolicy: "+policy)), Rules{}).Problems, code)
	}
}

func TestALaunchTimeImageIsRolledByAmirollWhateverThePolicy(t *testing.T) {
	group := live("Group", "Template")
	group.Launches[0].ImageID = "resolve:ssm:" + alias
	root := deployed(t, "web", imageID("resolve:ssm:"+alias, "@POLICY", "UpdatePolicy: {AutoScalingRollingUpdate: {}}", "@GROUP", "DesiredCapacity: 1"))
	if m := filled(root, Rules{}, group).Members[0]; m.RolledBy != fleet.ByAmiroll || Risks(m, policy.Policy{}, false) != nil {
		t.Errorf("got %s with risks %v", m.RolledBy, Risks(m, policy.Policy{}, false))
	}
}

func TestAGroupMustFollowItsTemplatesNewVersion(t *testing.T) {
	const own = "LaunchTemplateId: !Ref Template, Version: !GetAtt Template.LatestVersionNumber"
	for specification, code := range map[string]string{
		"LaunchTemplateName: !Sub '${AWS::StackName}-web', Version: !Sub '${Template.LatestVersionNumber}'": "",
		"LaunchTemplateId: !Ref Template, Version: 1":                                                       "version-not-followed",
		"LaunchTemplateId: !Ref Template, Version: !GetAtt Template.DefaultVersionNumber":                   "version-not-followed",
	} {
		expect(t, filled(deployed(t, "web", edit(own, specification)), Rules{}).Problems, code, "!GetAtt Template.LatestVersionNumber")
	}
	templateOnly, _, _ := strings.Cut(edit(), "  Group:")
	for version, code := range map[string]string{"$Latest": "", "$Default": "version-not-followed", "3": "version-not-followed"} {
		outside := live("", "Template")
		outside.Launches[0].Source.Version = version
		expect(t, filled(deployed(t, "web", templateOnly), Rules{}, outside).Problems, code, version, "$Latest")
	}
}

func TestALaunchConfigurationIsFollowedOnlyInsideItsStack(t *testing.T) {
	root := deployed(t, "web", `
Parameters: {Image: {Type: "AWS::SSM::Parameter::Value<String>", Default: /golden/web}}
Resources:
  Config: {Type: AWS::AutoScaling::LaunchConfiguration, Properties: {ImageId: !Ref Image}}
  Group:
    Type: AWS::AutoScaling::AutoScalingGroup
    UpdatePolicy: {AutoScalingInstanceRefresh: {Strategy: Rolling}}
    Properties: {LaunchConfigurationName: !Ref Config}`)
	w := filled(root, Rules{}, live("Group", "Config"))
	expect(t, w.Problems, "")
	if w.Members[0].RolledBy != fleet.ByAmiroll {
		t.Errorf("a new configuration starts no stack refresh, but got %s", w.Members[0].RolledBy)
	}
	expect(t, filled(root, Rules{}, live("Group", "Config"), live("", "Config")).Problems, "version-not-followed", "another name")
}

func TestAMixedPolicyHasAnImageRefForEachArchitecture(t *testing.T) {
	root := deployed(t, "web", edit(
		"@PARAMETER", `Arm: {Type: "AWS::SSM::Parameter::Value<String>", AllowedPattern: "/golden/.*"}`,
		"LaunchTemplate: {LaunchTemplateId: !Ref Template, Version: !GetAtt Template.LatestVersionNumber}", `MixedInstancesPolicy:
        LaunchTemplate:
          LaunchTemplateSpecification: {LaunchTemplateId: !Ref Template, Version: !GetAtt Template.LatestVersionNumber}
          Overrides:
          - {InstanceType: m6i.large}
          - {InstanceType: m6g.large, LaunchTemplateSpecification: {LaunchTemplateId: !Ref ArmTemplate, Version: !GetAtt ArmTemplate.LatestVersionNumber}}
          - {InstanceType: c6g.large, ImageId: !Ref Arm}`,
		"@RESOURCE", "ArmTemplate: {Type: AWS::EC2::LaunchTemplate, Properties: {LaunchTemplateData: {ImageId: !Ref Arm}}}",
	), ssm("Arm", "/golden/arm", imageB))
	group := live("Group", "Template")
	group.Launches = append(group.Launches, Launch{Path: "ArmTemplate", ImageID: imageB},
		Launch{Source: fleet.SourceRef{Image: imageB, InstanceTypes: []string{"c6g.large"}}, Path: "Template", ImageID: imageA})
	w := filled(root, Rules{}, group)
	var got []string
	for _, ref := range w.Members[0].ImageRefs {
		got = append(got, strings.Join([]string{ref.Path, ref.Parameter, ref.Alias, ref.Image, ref.AllowedPattern}, " "))
	}
	want := []string{"Template Image /golden/web " + imageA + " ", "ArmTemplate Arm /golden/arm " + imageB + " /golden/.*", "Group Arm /golden/arm " + imageB + " /golden/.*"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	expect(t, w.Problems, "")
}

func TestLanguageExtensionsNeedTheTemplateSentAgain(t *testing.T) {
	const both, sam = "Transform: [AWS::LanguageExtensions, AWS::Serverless-2016-10-31]", "Transform: AWS::Serverless-2016-10-31"
	for top, want := range map[string]bool{both: true, sam: false} {
		w := filled(deployed(t, "web", edit("@TOP", top)), Rules{})
		if w.ResubmitTemplate != want || !w.MayResubmit || w.Problems != nil {
			t.Errorf("%s: resubmit is %t, with %v", top, w.ResubmitTemplate, w.Problems)
		}
	}
	large := edit("@TOP", both, "@END", "#"+strings.Repeat("x", 51200))
	expect(t, filled(deployed(t, "web", large), Rules{}).Problems, "template-too-large", "51,200")
}

func TestAnUnreadableTemplateBlocksWithItsLine(t *testing.T) {
	expect(t, filled(deployed(t, "web", "Resources:\n  A: {}"), Rules{}).Problems, "untraceable-image", "line 2")
}

func TestGroupsThatAServiceManagesAreRefused(t *testing.T) {
	for tag, code := range map[string]string{"eks:nodegroup-name": "eks-managed", "elasticbeanstalk:environment-name": "beanstalk-managed"} {
		group := live("Group", "Template")
		group.Group.Tags = map[string]string{tag: "blue"}
		expect(t, filled(deployed(t, "web", edit()), Rules{}, group).Problems, code, "blue")
	}
}

func TestClusterNodesAreRecognised(t *testing.T) {
	for _, c := range [][3]string{
		{"@DATA", `UserData: {Fn::Base64: !Sub "#!/bin/bash\necho ECS_CLUSTER=${Cluster} >> /etc/ecs/ecs.config"}`, "ECS"},
		{"@DATA", `UserData: !Base64 "#!/bin/bash\n/etc/eks/bootstrap.sh main"`, "Kubernetes"},
		{"@POLICY", `Metadata: {AWS::CloudFormation::Init: {config: {commands: {join: {command: echo ECS_CLUSTER=a >> /etc/ecs/ecs.config}}}}}`, "ECS"},
		{"@GROUP", `Tags: [{Key: !Sub "kubernetes.io/cluster/${Secret}", Value: owned}]`, "Kubernetes"},
		{"@RESOURCE", `P: {Type: AWS::ECS::CapacityProvider, Properties: {AutoScalingGroupProvider: {AutoScalingGroupArn: !Ref Group}}}`, "ECS"},
		{"@DATA", `UserData: !Base64 "#!/bin/bash\ndnf install -y nginx"`, ""},
	} {
		if got := filled(deployed(t, "web", edit(c[0], c[1])), Rules{}).Members[0].Nodes; got != c[2] {
			t.Errorf("%s: got %q", c[1], got)
		}
	}
}

func TestAnAnalysisHoldsNoSecretsOrUserData(t *testing.T) {
	root := deployed(t, "web", edit(
		"@PARAMETER", "Token: {Type: String, NoEcho: true, Default: hunter2, AllowedValues: [hunter2]}",
		"@DATA", "UserData: !Base64 hunter2",
		"@RESOURCE", "Child: {Type: AWS::CloudFormation::Stack, Properties: {Parameters: {A: hunter2, B: !Ref Plain, C: !Ref Token, D: !Sub 'x${Plain}'}}}",
		"@END", "Outputs: {A: {Value: hunter2}, B: {Value: !ImportValue hunter2}}",
	), plain("Plain", "hunter2"))
	if stored, _ := json.Marshal(root.Analysis); strings.Contains(string(stored), "hunter2") || strings.Contains(string(stored), "aHVudGVy") {
		t.Errorf("stored: %s", stored)
	}
}

func TestATemplateThatIsCostlyForEachParameterIsRefused(t *testing.T) {
	var parameters, conditions string
	for i := range 100 {
		parameters += fmt.Sprintf("P%d: {Type: String, Default: x}\n  ", i)
		conditions += fmt.Sprintf("\n  C%d: !Equals [!Ref P%d, y]", i, i)
	}
	template := edit("@PARAMETER", parameters, "Conditions:", "Conditions:"+conditions,
		"Mappings:", "Mappings:\n  Long: {a: {b: "+strings.Repeat("x", 500_000)+"}}",
		"@END", "Outputs: {A: {Value: ["+strings.Repeat("!FindInMap [Long, a, b],", 60)+"]}}")
	if got := Analyze([]byte(template), fleet.Stack{}).Unreadable; !strings.Contains(got, "too intricate") {
		t.Errorf("got %q", got)
	}
}
