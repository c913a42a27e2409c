package offline

import (
	"strings"
	"testing"

	"github.com/amiroll/amiroll/internal/cli/term"
)

func booting(userData, groupProperty, resource string) string {
	return `Parameters:
  Image: {Type: "AWS::SSM::Parameter::Value<AWS::EC2::Image::Id>", Default: /amiroll/pins/web/golden}
  Given: {Type: String}
Conditions:
  Maybe: !Equals [!Ref Given, a]
Resources:
  Template:
    Type: AWS::EC2::LaunchTemplate
    Metadata:
      AWS::CloudFormation::Init: {config: {commands: {a: {command: aws elbv2 wait target-in-service}}}}
    Properties:
      LaunchTemplateData:
        ImageId: !Ref Image
        UserData:
          Fn::Base64: ` + userData + `
  Group:
    Type: AWS::AutoScaling::AutoScalingGroup
    Properties:
      LaunchTemplate: {LaunchTemplateId: !Ref Template, Version: !GetAtt Template.LatestVersionNumber}
      ` + groupProperty + "\n  " + resource + "\n"
}

const (
	runsInit   = `!Sub "#!/bin/sh -e\ncfn-init -s ${AWS::StackName} -r Template\ncfn-signal -e $?"`
	inlineGate = "LifecycleHookSpecificationList: [{LifecycleHookName: amiroll-gate, LifecycleTransition: 'autoscaling:EC2_INSTANCE_LAUNCHING'}]"
)

func TestInspectSaysWhetherLaunchesAreHeldAndLintsOnlyWhatItKnows(t *testing.T) {
	const (
		targetState = `"#!/bin/sh -e\nuntil curl $M/autoscaling/target-lifecycle-state | grep InService; do sleep 1; done"`
		warmPool    = "Pool: {Type: 'AWS::AutoScaling::WarmPool', Properties: {AutoScalingGroupName: !Ref Group}}"
	)
	for _, c := range [][4]string{
		{`"#!/bin/sh\ncfn-signal -e 0"`, "", "", "held inline-hook"},
		{`"#!/bin/sh\ncfn-signal -e 0"`, inlineGate, "", "held"},
		{runsInit, "", "", "watched"},
		{runsInit, inlineGate, "", "watched inline-hook-unworkable"},
		{`!Sub "#!/bin/sh\naws autoscaling enter-standby --auto-scaling-group-name ${Group.Arn}"`, "", "", "watched fails-under-hook"},
		{targetState, inlineGate, "", "held waits-for-in-service"},
		{targetState, "", warmPool, "watched waits-for-in-service"},
		{`!Sub "\n#!/bin/sh\necho ${Given}"`, inlineGate, "", "held blank-before-shebang"},
		{`!Sub "#!/bin/sh -e\ncfn-signal -s true --stack ${AWS::StackName}\nmake"`, inlineGate, "", "held signal-cuts-off"},

		{`!Ref Given`, inlineGate, "", "held"},
		{`!Sub "${Given}\nmake"`, inlineGate, "", "held"},
		{`!Sub "#!/bin/sh\n${Given}\nmake\n./app"`, inlineGate, "", "held"},
		{`!Sub "#!${Given}\nmake"`, inlineGate, "", "held"},
		{`!Sub "#cloud-config\nruncmd: ${Given}\nhostname: {{resolve:ssm:name}}\nbootcmd: [a ${AWS::StackId}]"`, inlineGate, "", "held"},
		{`!Join ["", [!If [Maybe, "#!/bin/sh\n", "#!/bin/bash\n"], make]]`, inlineGate, "", "held"},
	} {
		group := inspected(t, booting(c[0], c[1], c[2]), "-").Groups[0]
		got := group.Launches
		for _, found := range append(group.Problems, group.Advice...) {
			got += " " + found.Code
		}
		for _, finding := range group.Sources[0].UserData {
			got += " " + finding.Code
		}
		if got != c[3] {
			t.Errorf("%q: %q", c, got)
		}
	}
}

func TestInspectPrintsWhyAGroupIsWatched(t *testing.T) {
	out, err := runInspect(term.Table, booting(runsInit, "", ""), "-")
	for _, want := range []string{"ready, watched\n", "Launches are watched: the AWS::CloudFormation::Init of Template waits for the instance to be in service (elbv2 wait target-in-service)"} {
		if err != nil || !strings.Contains(out, want) {
			t.Errorf("no %q in:\n%s%v", want, out, err)
		}
	}
}
