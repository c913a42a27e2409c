package gate_test

import (
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/transport"
)

func TestAnUnselectedGroupIsJudgedByTheDefaults(t *testing.T) {
	r := newRig(t, setup{image: scenario.Image{Boot: "fails"}, noConfig: true, change: func(s *scenario.Scenario, _ *scenario.Group) { s.Policies = nil }})
	r.expect(r.launch(oldImage), "passed held")
	r.expect(r.launch(newImage), "failed held refused blames")
}

func TestAnObservedGroupIsAdmittedWithNoCommand(t *testing.T) {
	r := newRig(t, setup{noConfig: true, change: func(s *scenario.Scenario, _ *scenario.Group) {
		s.Policies["prod"] = `{"select": {"groups": ["web"]}, "mode": "observe"}`
	}})
	r.expect(r.launch(newImage), "unsupported held")
	if r.calls("ssm:SendCommand") > 0 {
		t.Error("sent a command")
	}
}

func TestANewStacksFirstInstancesFollowItsRootsPolicy(t *testing.T) {
	const root = `{"Resources": {"Child": {"Type": "AWS::CloudFormation::Stack", "Properties": {"TemplateURL": "https://bucket.example/child.yaml"}}}}`
	const child = `
Resources:
  Template:
    Type: AWS::EC2::LaunchTemplate
    Properties: {LaunchTemplateData: {ImageId: ` + newImage + `, InstanceType: t3.small}}
  Group:
    Type: AWS::AutoScaling::AutoScalingGroup
    Properties:
      MinSize: "1"
      MaxSize: "2"
      VPCZoneIdentifier: [subnet-0123456789abcdef0]
      LaunchTemplate: {LaunchTemplateId: !Ref Template, Version: !GetAtt Template.LatestVersionNumber}
      LifecycleHookSpecificationList:
        - {LifecycleHookName: amiroll-gate, LifecycleTransition: "autoscaling:EC2_INSTANCE_LAUNCHING", HeartbeatTimeout: 300}
`
	r := newRig(t, setup{image: scenario.Image{Boot: "fails"}, change: func(s *scenario.Scenario, _ *scenario.Group) {
		s.Policies["shop"] = `{"select": {"stacks": ["shop"]}, "gate": {"enforce": false}}`
	}})
	r.check(r.Do(scenario.Step{CreateStack: &scenario.NewStack{Name: "shop", Stack: scenario.Stack{
		Template: scenario.File{Text: root}, Nested: map[string]scenario.File{"child.yaml": {Text: child}},
	}}}))
	r.RunFor(5 * time.Minute)
	r.expect(r.Compute.GroupAt("shop", "Child/Group").Instances[0], "failed held waived blames")
	contains(t, r.metrics.String(), `"Policy":"shop"`)
}

func TestAnUnreadablePolicyIsWaitedForAndNotGuessed(t *testing.T) {
	r := newRig(t, setup{image: scenario.Image{Ready: "fails"}, gate: readyCommand, noConfig: true})
	r.Gateway.Deny(transport.Denial{Actions: []string{"ssm:GetParametersByPath"}, Until: r.World.Now().Add(8 * time.Minute)})
	i := r.launch(newImage)
	r.RunFor(7 * time.Minute)
	contains(t, r.boot(i).Progress(), "policy")
	r.expect(i, "timed-out held refused blames")
}

func TestAnUnreadablePolicyDelaysScaleOutButDoesNotPreventIt(t *testing.T) {
	for name, test := range map[string]struct {
		spoil func(*rig)
		want  string
	}{
		"an SSM outage": {func(r *rig) { r.Gateway.StartOutage("ssm", 6*time.Hour) }, "unreachable held"},
		"a broken policy": {func(r *rig) {
			r.Parameters.Set(fleet.PolicyPath+"prod", `{"select": {"groups": ["web"]}, "gaet": {}}`, "")
		}, "passed held"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, setup{noConfig: true, hook: scenario.Hook{Timeout: 5 * time.Minute}})
			test.spoil(r)
			within(t, "the verdict", took(r.expect(r.launch(oldImage), test.want)[0]), 10*time.Minute, 13*time.Minute)
		})
	}
}

func TestTheLastReadablePolicyStaysInForce(t *testing.T) {
	r := newRig(t, setup{gate: `"enforce": false`, noConfig: true})
	r.drop(stateEvent)
	i := r.launch(newImage)
	r.RunFor(15 * time.Second)
	r.Gateway.StartOutage("ssm", 6*time.Hour)
	r.expect(i, "unreachable held waived")
}
