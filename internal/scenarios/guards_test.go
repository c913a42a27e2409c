package scenarios

import (
	"maps"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"

	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/stacks"
)

func TestAnUpdateKeepsParametersSecretsTagsRoleAndCapacity(t *testing.T) {
	w := story(t, onAlias, `stacks: {web: {parameters: {Secret: hunter2, Snapshot: monday}, tags: {team: shop}, role: "arn:aws:iam::123456789012:role/deploy"}}`)
	w.do("set_capacity: {stack: web, desired: 6}")
	w.publish(newImage)
	w.runTo("02:00")
	w.wantCurrent("web", newImage)
	update := facts[stacks.UpdateEnded](w)[0]
	before, after := update.Before, update.After
	if !maps.Equal(before.Parameters, after.Parameters) || !maps.Equal(before.Tags, after.Tags) || before.Role != after.Role || before.Template != after.Template {
		t.Errorf("the stack went from %+v to %+v", before, after)
	}
	want(w, "the secret", after.Parameters["Secret"], "hunter2")
	want(w, "desired capacity", w.group("web").Capacity.Desired, 6)
	for _, sent := range inputs[*cloudformation.CreateChangeSetInput](w)[0].Parameters {
		want(w, "a value was sent for "+*sent.ParameterKey, sent.ParameterValue != nil, *sent.ParameterKey == "Image")
	}
}

type obstacle struct {
	text, step string
	mentions   []string
}

func TestWhatNeedsAnEditIsBlockedAheadOfTheWindowAndLeftAlone(t *testing.T) {
	image := func(traits string) string {
		return "{stacks: {web: {template: sized}}, images: {ami-new: {" + traits + "}}}"
	}
	const settings = "{stacks: {web: {template: setting}}, parameters: {/settings/level: '1'}}"
	each(t, map[string]obstacle{
		"dynamic reference":     {text: web("dynamic"), mentions: []string{"{{resolve:", "AWS::SSM::Parameter::Value"}},
		"fixed image":           {text: web("fixed"), mentions: []string{"Template"}},
		"id with no alias":      {text: web("id"), mentions: []string{"alias"}},
		"image shared":          {text: web("bastion"), mentions: []string{"Bastion"}},
		"other value has moved": {settings, "set_parameter: {name: /settings/level, value: '2'}", []string{"Level"}},
		"downtime":              {text: web("rolling-downtime"), mentions: []string{"downtime", "MinInstancesInService"}},
		"undrained nodes":       {text: web("ecs"), mentions: []string{"undrained-nodes"}},
		"EKS manages it":        {text: "{groups: {web: {image: 'resolve:ssm:/golden/web', tags: {'eks:nodegroup-name': web}}}, policies: {prod: {accept: [undrained-nodes]}}}", mentions: []string{"EKS"}},
		"two policies":          {text: "{stacks: {web: {template: plain}}, policies: {one: {}, two: {}}}", mentions: []string{"one", "two"}},
		"launches suspended":    {onAlias, "suspend: {stack: web, processes: [Launch]}", []string{"Launch"}},
		"refreshes suspended":   {onAlias, "suspend: {stack: web, processes: [InstanceRefresh]}", []string{"InstanceRefresh"}},
		"image deregistered":    {text: image("state: deregistered"), mentions: []string{newImage}},
		"image disabled":        {text: image("state: disabled"), mentions: []string{newImage}},
		"image not allowed":     {text: image("disallowed: true"), mentions: []string{newImage, "Allowed"}},
		"other architecture":    {text: image("architecture: arm64"), mentions: []string{"arm64"}},
		"other platform":        {text: image("windows: true"), mentions: []string{"Windows"}},
		"other root device":     {text: image("root_device: /dev/sda1"), mentions: []string{"/dev/sda1"}},
		"root volume too small": {text: image("root_size: 30"), mentions: []string{"30", "20"}},
		"other boot mode": {text: "{groups: {web: {image: 'resolve:ssm:" + webPin + "', instance_type: t2.small}}, parameters: {" + webPin +
			": ami-old}, images: {ami-new: {boot_mode: uefi}}}", mentions: []string{"uefi"}},
	}, func(t *testing.T, c obstacle) {
		w := newWorld(t, c.text)
		if c.step != "" {
			w.do("%s", c.step)
		}
		w.publish(newImage)
		w.runTo("00:25")
		w.wantPhase("web", blocked, c.mentions...)
		w.runTo("01:30")
		w.wantPhase("web", blocked, c.mentions...)
		w.wantUntouched("web")
		w.wantEvents("web", "blocked")
	})
}

func TestAnImageThatIsStillBeingMadeIsWaitedFor(t *testing.T) {
	w := story(t, onAlias, "images: {ami-new: {state: pending}}")
	w.publish(newImage)
	w.runTo("01:30")
	w.wantPhase("web", waiting, newImage)
	w.do("set_image: {id: ami-new, state: available}")
	w.runTo("02:30")
	w.wantCurrent("web", newImage)
}

func TestADeprecatedImageStillRolls(t *testing.T) {
	w := story(t, onAlias, "images: {ami-new: {deprecated: '2027-01-01T00:00:00Z'}}")
	w.publish(newImage)
	w.runTo("02:00")
	w.wantCurrent("web", newImage)
}

func TestAScaledOutGroupIsNotShrunkToItsDeclaredCapacity(t *testing.T) {
	w := story(t, web("declared"))
	w.do("set_capacity: {stack: web, desired: 6}")
	w.publish(newImage)
	w.runTo("00:25")
	w.wantPhase("web", blocked, "declared-capacity", "DesiredCapacity")
	w.runTo("02:00")
	want(w, "updates", w.updatesByAmiroll("web"), 0)
	w.do("set_capacity: {stack: web, desired: 3}")
	w.runTo("03:00")
	w.wantCurrent("web", newImage)
}

func TestAnAcceptedRiskRolls(t *testing.T) {
	each(t, map[string]obstacle{
		"declared-capacity": {web("declared") + "\n" + prod("accept: [declared-capacity]"), "set_capacity: {stack: web, desired: 6}", nil},
		"downtime":          {text: web("rolling-downtime") + "\n" + prod("accept: [downtime]")},
		"undrained-nodes":   {text: web("ecs") + "\n" + prod("accept: [undrained-nodes]")},
		"a draining hook":   {web("ecs"), "put_hook: {stack: web, name: drain, terminating: true, answer_after: 1m}", nil},
	}, func(t *testing.T, c obstacle) {
		w := newWorld(t, c.text)
		if c.step != "" {
			w.do("%s", c.step)
		}
		w.publish(newImage)
		w.runTo("02:00")
		w.wantCurrent("web", newImage)
	})
}

func TestWhatChangesWhileTheChangeSetIsMadeStopsItsExecution(t *testing.T) {
	each(t, map[string]obstacle{
		"capacity":           {onPinOf("declared"), "set_capacity: {stack: web, desired: 6}", []string{"declared-capacity"}},
		"another SSM value":  {onPinOf("setting"), "set_parameter: {name: /settings/level, value: '2'}", []string{"Level"}},
		"another change set": {onPin, "create_change_set: {stack: web, name: review-me, parameters: {Snapshot: monday}}", []string{"review-me"}},
	}, func(t *testing.T, c obstacle) {
		w := newWorld(t, c.text, "parameters: {/settings/level: '1'}")
		w.publish(newImage)
		step, taken := w.step("%s", c.step), false
		w.Gateway.Permit = func(_, action string, _ any) error {
			if action != "cloudformation:CreateChangeSet" || taken {
				return nil
			}
			taken = true
			return w.Do(step)
		}
		w.runTo("02:00")
		want(w, "a change set was made", taken, true)
		w.wantPhase("web", blocked, c.mentions...)
		want(w, "updates", w.updatesByAmiroll("web"), 0)
		w.wantParameter(webPin, oldImage)
		w.wantNoChangeSetsLeft()
	})
}

func TestAStackThatCannotBeUpdatedIsBlockedUntilItIsFixed(t *testing.T) {
	w := story(t, web("signalled"), "{stacks: {web: {parameters: {Image: /golden/api}}}, parameters: {/broken: ami-bad}}", prod("alias: /golden/api, gate: {mode: 'off'}"))
	w.do("fail_rollback: {name: web}")
	w.do("update_stack: {name: web, parameters: {Image: /broken}}")
	w.Parameters.Set("/golden/api", newImage, "")
	w.runTo("01:30")
	w.wantPhase("web", blocked, "UPDATE_ROLLBACK_FAILED", "continue-update-rollback")
	want(w, "change sets", w.calls("cloudformation:CreateChangeSet"), 0)
	w.continueRollback("web")
	w.runTo("03:00")
	w.wantCurrent("web", newImage)
}

// kept is a kind of instance that a refresh does not replace unasked: how one comes about, and the policy's words for it.
type kept struct{ step, setting, replace string }

var keptInstances = map[string]kept{
	"protected": {"set_protected: {stack: web, count: 1}", "protected", "refresh"},
	"standby":   {"set_standby: {stack: web, count: 1}", "standby", "terminate"},
}

func keeping(t *testing.T, c kept, treatment string) (w *world, instance string) {
	w = newWorld(t, onAlias, prod("refresh: {"+c.setting+": "+treatment+"}"))
	w.do("set_capacity: {stack: web, desired: 4}")
	w.do("%s", c.step)
	w.publish(newImage)
	return w, w.group("web").Instances[0].ID
}

func TestAKeptInstanceIsNamedBeforehandAndIsNoFaultOfTheImage(t *testing.T) {
	each(t, keptInstances, func(t *testing.T, c kept) {
		w, instance := keeping(t, c, "wait")
		w.runTo("00:30")
		w.wantPhase("web", blocked, instance)
		w.runTo("06:00")
		want(w, "refreshes", len(facts[compute.RefreshStarted](w)), 0)
		w.do("set_%s: {stack: web, count: 0}", c.setting)
		w.runTo("08:00")
		w.wantCurrent("web", newImage)
		want(w, "new instances replaced again", len(times(w, func(f compute.InstanceTerminated) bool { return f.Image == newImage })), 0)
	})
}

func TestAnInstanceThatIsKeptInMidRefreshFailsItAndIsNoFaultOfTheImage(t *testing.T) {
	each(t, keptInstances, func(t *testing.T, c kept) {
		w := newWorld(t, onAlias)
		w.do("set_capacity: {stack: web, desired: 4}")
		w.publish(newImage)
		w.runUntil("the refresh to start", func() bool { return len(facts[compute.RefreshStarted](w)) > 0 })
		w.do("%s", c.step)
		w.runTo("06:00")
		w.wantPhase("web", blocked, w.group("web").Instances[0].ID)
		w.do("set_%s: {stack: web, count: 0}", c.setting)
		w.runTo("08:00")
		w.wantCurrent("web", newImage)
	})
}

func TestAnIgnoredInstanceKeepsTheWorkloadFromBeingCurrent(t *testing.T) {
	each(t, keptInstances, func(t *testing.T, c kept) {
		w, instance := keeping(t, c, "ignore")
		w.runTo("08:00")
		w.wantPhase("web", waiting, instance)
		want(w, "refreshes", len(facts[compute.RefreshStarted](w)), 1)
	})
}

func TestAKeptInstanceIsReplacedWhereThePolicySaysSo(t *testing.T) {
	each(t, keptInstances, func(t *testing.T, c kept) {
		w, _ := keeping(t, c, c.replace)
		w.runTo("02:00")
		w.wantCurrent("web", newImage)
	})
}

func TestARefreshGetsOnlyPreferencesThatAreValidForItsGroup(t *testing.T) {
	each(t, map[string]string{"numbered version": onAlias, "launch-time": loneOnPin}, func(t *testing.T, text string) {
		w := newWorld(t, text)
		w.publish(newImage)
		w.runTo("01:10")
		sent := inputs[*autoscaling.StartInstanceRefreshInput](w)[0].Preferences
		want(w, "the minimum healthy", *sent.MinHealthyPercentage, 100)
		want(w, "the maximum healthy", *sent.MaxHealthyPercentage, 110)
		want(w, "protected instances", sent.ScaleInProtectedInstances, "Wait")
		want(w, "standby instances", sent.StandbyInstances, "Wait")
		want(w, "a delay without checkpoints", sent.CheckpointDelay, nil)
		want(w, "skip matching", sent.SkipMatching != nil && *sent.SkipMatching, text == onAlias)
	})
}
