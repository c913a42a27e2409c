package binding

import (
	"testing"

	"github.com/amiroll/amiroll/internal/fleet"
)

func parent(passes, more string) string {
	return `
Parameters:
  Key: {Type: String}
  Id: {Type: String, Default: ""}
  Read: {Type: "AWS::SSM::Parameter::Value<String>"}
Resources:
  Cluster: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: x, Parameters: {` + passes + `}}}
  ` + more
}

func nested(t *testing.T, rootTemplate string, child *Family) *Family {
	t.Helper()
	root := deployed(t, "root", rootTemplate, plain("Key", alias), plain("Id", ""), ssm("Read", "/golden/root", imageA))
	root.Children = map[string]*Family{"Cluster": child}
	return root
}

func TestANestedStacksImageIsDrivenFromTheRoot(t *testing.T) {
	for _, c := range []struct {
		name, passes, image, drive string
		binding                    fleet.Binding
		parameter, key, code       string
	}{
		{"a key passed down", "Image: !Ref Key", "!Ref Image", "", fleet.SSMParameter, "Key", alias, ""},
		{"a resolved id passed down", "Plain: !Ref Read", "!Ref Plain", "", fleet.SSMParameter, "Read", "/golden/root", ""},
		{"a plain id passed down", "Plain: !Ref Id", "!Ref Plain", "", fleet.IDParameter, "Id", "", ""},
		{"an empty override passed down", "Plain: !Ref Id", overridable, "Id", fleet.IDParameter, "Id", "", ""},
		{"a key that is not passed", "", "!Ref Image", "", fleet.SSMParameter, "", alias, "not-passed"},
		{"an id that is not passed", "", "!Ref Plain", "", fleet.IDParameter, "", "", "not-passed"},
		{"a key written in the parent", "Image: /golden/web", "!Ref Image", "", fleet.SSMParameter, "", alias, "not-passed"},
		{"an id written in the parent", "Plain: " + imageA, "!Ref Plain", "", fleet.Fixed, "", "", "fixed-image"},
	} {
		t.Run(c.name, func(t *testing.T) {
			root := nested(t, parent(c.passes, ""), deployed(t, "child", imageID(c.image)))
			w := filled(root, Rules{Alias: alias, Parameter: c.drive}, live("Cluster/Group", "Cluster/Template"))
			if ref := w.Members[0].ImageRefs[0]; ref.Binding != c.binding || ref.Parameter != c.parameter || ref.Key != c.key {
				t.Errorf("got %+v", ref)
			}
			expect(t, w.Problems, c.code, "Cluster")
		})
	}
}

func TestAChildMayOnlyResolveAKeyAndOutputIt(t *testing.T) {
	resolver := deployed(t, "child", `
Parameters: {Path: {Type: "AWS::SSM::Parameter::Value<AWS::EC2::Image::Id>"}}
Resources: {Nothing: {Type: AWS::CloudFormation::WaitConditionHandle}}
Outputs: {Id: {Value: !Ref Path}}`, ssm("Path", alias, imageA))
	root := deployed(t, "web", imageID("!GetAtt Resolver.Outputs.Id",
		"@RESOURCE", "Resolver: {Type: AWS::CloudFormation::Stack, Properties: {Parameters: {Path: !Ref Plain}}}"), plain("Plain", alias))
	root.Children = map[string]*Family{"Resolver": resolver}
	w := filled(root, Rules{})
	if ref := w.Members[0].ImageRefs[0]; ref.Binding != fleet.SSMParameter || ref.Parameter != "Plain" || ref.Alias != alias {
		t.Errorf("got %+v", ref)
	}
	expect(t, w.Problems, "")
	if moved := MovedParameters(w, map[string]string{alias: imageB}); moved != nil {
		t.Errorf("the driven key counts as moved: %v", moved)
	}
}

func TestATemplatePassedToANestedGroupIsFollowed(t *testing.T) {
	child := deployed(t, "child", `
Parameters: {Id: {Type: String}, Version: {Type: String}}
Resources:
  Group:
    Type: AWS::AutoScaling::AutoScalingGroup
    Properties: {LaunchTemplate: {LaunchTemplateId: !Ref Id, Version: !Ref Version}}`, plain("Id", "lt-1"), plain("Version", "1"))
	const template = "Template: {Type: AWS::EC2::LaunchTemplate, Properties: {LaunchTemplateData: {ImageId: !Ref Read}}}"
	for version, code := range map[string]string{"!GetAtt Template.LatestVersionNumber": "", "1": "version-not-followed"} {
		root := nested(t, parent("Id: !Ref Template, Version: "+version, template), child)
		expect(t, filled(root, Rules{}, live("Cluster/Group", "Template")).Problems, code)
	}
}

func TestCollateralIsFollowedThroughOutputs(t *testing.T) {
	child := deployed(t, "child", edit("@END", "Outputs: {Image: {Value: !Ref Image}, Group: {Value: !Ref Group}}"))
	for output, code := range map[string]string{"Image": "collateral-change", "Group": ""} {
		root := nested(t, parent("Image: !Ref Key", "Host: {Type: AWS::EC2::Instance, Properties: {A: !GetAtt Cluster.Outputs."+output+"}}"), child)
		expect(t, filled(root, Rules{}, live("Cluster/Group", "Cluster/Template")).Problems, code, "Host", "Key")
	}
}

func TestParametersAndOutputsInARingAreUntraceable(t *testing.T) {
	child := deployed(t, "child", imageID("!Ref Plain", "@END", "Outputs: {Image: {Value: !Ref Plain}}"))
	root := nested(t, parent("Plain: !GetAtt Cluster.Outputs.Image", ""), child)
	expect(t, filled(root, Rules{}, live("Cluster/Group", "Cluster/Template")).Problems, "untraceable-image", "circle")
}
