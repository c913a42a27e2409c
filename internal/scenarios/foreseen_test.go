package scenarios

import (
	"strings"
	"testing"

	"github.com/amiroll/amiroll/internal/sandbox/compute"
)

func init() {
	const configured = `
Parameters:
  Image: {Type: "AWS::SSM::Parameter::Value<AWS::EC2::Image::Id>", Default: /golden/web}
Resources:
  Configuration:
    Type: AWS::AutoScaling::LaunchConfiguration
    Properties: {LaunchConfigurationName: web, ImageId: !Ref Image, InstanceType: m7i.large}
  Group:
    Type: AWS::AutoScaling::AutoScalingGroup
    Properties: {MinSize: 3, MaxSize: 9, AvailabilityZones: [us-east-1a], LaunchConfigurationName: !Ref Configuration}
`
	const protectsNew = "      NewInstancesProtectedFromScaleIn: true\n"
	for name, text := range map[string]string{
		"named-configuration":   configured,
		"named-after-its-image": strings.Replace(configured, "Name: web,", "Name: !Sub 'web-${Image}',", 1),
		"named-replacing":       plain + "      AutoScalingGroupName: web\n" + replacingUpdate,
		"provider-replacing": plain + replacingUpdate +
			"  Provider: {Type: AWS::ECS::CapacityProvider, Properties: {AutoScalingGroupProvider: {AutoScalingGroupArn: !Ref Group}}}\n",
		"rolling-most":            plain + "    UpdatePolicy: {AutoScalingRollingUpdate: {MinInstancesInService: 1, MaxBatchSize: 2}}\n",
		"protected":               plain + protectsNew,
		"protected-rolling":       plain + protectsNew + rollingUpdate,
		"protected-stack-refresh": plain + protectsNew + stackRefresh,
		"protected-replaced": plain + protectsNew +
			"    UpdatePolicy: {AutoScalingInstanceRefresh: {Strategy: Rolling, Preferences: {ScaleInProtectedInstances: Refresh}}}\n",
	} {
		variants[name] = text
	}
}

func TestWhatIsKnownToFailIsNotStarted(t *testing.T) {
	each(t, map[string]obstacle{
		"protected instances":          {text: web("protected"), mentions: []string{"instances-kept", "refresh.protected"}},
		"the same, in a stack refresh": {text: web("protected-stack-refresh"), mentions: []string{"instances-kept", "ScaleInProtectedInstances"}},
		"a named launch configuration": {text: web("named-configuration"), mentions: []string{"named-configuration", "LaunchConfigurationName"}},
		"a named group, replaced":      {text: web("named-replacing"), mentions: []string{"named-group"}},
		"a capacity provider's group":  {text: web("provider-replacing"), mentions: []string{"replaced-provider", "Provider"}},
		"a batch of two in three":      {text: web("rolling-most"), mentions: []string{"downtime", "1 of its 3"}},
		"an operator":                  {text: strings.Replace(loneOnPin, "desired: 3", "desired: 3, operator: batch.amazonaws.com", 1), mentions: []string{"operator-managed", "batch.amazonaws.com"}},
		"an instance type not listed":  {text: "{" + onAlias + ", images: {ami-new: {supported_types: [c7i.*]}}}", mentions: []string{"wrong-instance-type", "m7i.large"}},
		"an instance type barred":      {text: "{" + onAlias + ", images: {ami-new: {unsupported_types: ['*.large']}}}", mentions: []string{"wrong-instance-type"}},
	}, func(t *testing.T, c obstacle) {
		w := newWorld(t, c.text)
		w.publish(newImage)
		w.runTo("00:25")
		want(w, "action needed", w.wantPhase("web", blocked, c.mentions...).ActionNeeded, true)
		w.runTo("01:30")
		w.wantUntouched("web")
		want(w, "refreshes", len(facts[compute.RefreshStarted](w)), 0)
	})
}

func TestAGroupWithAnOperatorGetsNoHook(t *testing.T) {
	w := story(t, loneOnPin, "groups: {web: {operator: batch.amazonaws.com}}")
	w.runTo("00:40")
	want(w, "attempts to attach the hook", w.calls("autoscaling:PutLifecycleHook"), 0)
}

func TestWhatOnlyLooksLikeAKnownFailureRolls(t *testing.T) {
	each(t, map[string]string{
		"a name that holds the image":       web("named-after-its-image"),
		"protection under a rolling update": web("protected-rolling"),
		"protection that the stack passes":  web("protected-replaced"),
		"an instance type that is listed":   "{" + onAlias + ", images: {ami-new: {supported_types: [m7i.*], unsupported_types: ['*.metal']}}}",
	}, func(t *testing.T, text string) {
		w := newWorld(t, text)
		w.publish(newImage)
		w.runTo("02:30")
		w.wantCurrent("web", newImage)
	})
}

func TestAWarmPoolOnAnAliasIsWarnedOf(t *testing.T) {
	w := story(t, loneOnPin, "groups: {web: {warm_pool: {min: 1}}}")
	w.wantWarning("web", "warm-pool-alias", webPin)
}
