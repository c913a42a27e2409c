package scenarios

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
)

const taggedStacks = `
stacks:
  web: {template: plain, tags: {stage: prod}}
  odd: {template: id, tags: {stage: prod}}
`

func TestOneWorkloadFollowsItsOverrideAndTheRestThePolicy(t *testing.T) {
	w := story(t, taggedStacks, prod(`select: {tags: {stage: prod}}, refresh: {checkpoints: [100]}, gate: {ready_command: usual},
		overrides: {odd: {alias: /golden/api, refresh: {max_healthy: 200}, gate: {ready_command: own}}}`))
	w.publish(newImage)
	w.do("set_parameter: {name: /golden/api, value: ami-newer}")
	w.runTo("02:30")
	w.wantCurrent("web", newImage)
	w.wantCurrent("odd", newerImage)
	for _, sent := range inputs[*autoscaling.StartInstanceRefreshInput](w) {
		odd := *sent.AutoScalingGroupName == w.group("odd").Name
		want(w, "max_healthy is 200 for "+*sent.AutoScalingGroupName, *sent.Preferences.MaxHealthyPercentage == 200, odd)
		want(w, "checkpoints", len(sent.Preferences.CheckpointPercentages), 1)
	}
	documents := map[string]string{}
	for _, sent := range inputs[*ssm.SendCommandInput](w) {
		documents[w.Compute.Instance(sent.InstanceIds[0]).Group] = *sent.DocumentName
	}
	want(w, "the document of web", documents[w.group("web").Name], "amiroll-probe-prod")
	want(w, "the document of odd", documents[w.group("odd").Name], "amiroll-probe-prod.990cb8ebd0af")
}

func TestAnOverridesAlarmFailsOnlyItsWorkload(t *testing.T) {
	w := story(t, several("web", "odd"), "stacks: {odd: {parameters: {Image: /golden/api}}}", prod("overrides: {odd: {alarms: [lag]}}"))
	w.publish(newImage)
	w.do("set_parameter: {name: /golden/api, value: ami-newer}")
	w.runUntilServing("odd", newerImage, 1)
	w.do("set_alarm: {name: lag, state: ALARM}")
	w.runTo("02:30")
	w.wantRolledBack("odd", "lag")
	w.wantCurrent("web", newImage)
}

func TestAnOverrideHoldsForTheFirstInstancesOfANewStack(t *testing.T) {
	w := story(t, onAlias, prod("select: {stacks: [web, odd]}, overrides: {odd: {gate: {enforce: false}}}"))
	w.do("outage: {service: roller, for: 20m}")
	w.do("set_parameter: {name: /golden/api, value: ami-bad}")
	w.do("create_stack: {name: odd, template: inline, parameters: {Image: /golden/api}}")
	w.runTo("00:25")
	want(w, "instances in service", w.group("odd").InService(), 3)
	want(w, "abandoned", w.tally("odd").Abandoned, 0)
}

func TestWhatIsExceptedIsLeftAlone(t *testing.T) {
	each(t, map[string]struct{ text, left, rolled string }{
		"a stack whose groups have its tags": {
			"{stacks: {web: {template: plain, tags: {stage: prod}}, legacy: {template: plain, tags: {stage: prod}}}, " +
				prod("select: {tags: {stage: prod}, except: [legacy]}") + "}", "legacy", "web"},
		"one group of a stack": {"{stacks: {web: {template: two-groups.yaml}}, " + prod("select: {stacks: [web], except: [api]}") + "}", "web/Api", "web/Front"},
	}, func(t *testing.T, c struct{ text, left, rolled string }) {
		w := newWorld(t, c.text, "parameters: {/golden/api: ami-old}")
		w.publish(newImage)
		w.runTo("02:30")
		w.wantOn(c.rolled, newImage)
		w.wantOn(c.left, oldImage)
		want(w, "hooks on "+c.left, len(w.group(c.left).Hooks), 0)
		want(w, "workloads", len(w.fleetStatus().Workloads), 1)
		want(w, "problems", problemsText(w.fleetStatus().Problems), "")
	})
}

func TestAnotherPolicyMayTakeWhatOneLeavesOut(t *testing.T) {
	w := story(t, taggedStacks, "policies: {prod: {select: {tags: {stage: prod}, except: [odd]}}, own: {select: {stacks: [odd]}, alias: /golden/web}}")
	w.publish(newImage)
	w.runTo("02:30")
	w.wantCurrent("odd", newImage)
	want(w, "the policy of odd", w.status("odd").Policy, "own")
}

func TestAnExceptionOrOverrideThatNamesNothingIsReported(t *testing.T) {
	w := story(t, web("two-groups.yaml"), prod("select: {stacks: [web], except: [legasy]}, overrides: {front: {keep_capacity: true}}"))
	w.wantMentions("the install's problems", problemsText(w.fleetStatus().Problems), "no-such-exception", "legasy", "no-such-workload", "part of the workload web")
}

func TestGroupsThatShareALaunchTemplateNeedTheSameOverride(t *testing.T) {
	const own = "{" + terminateFirst + ", gate: {ready_command: own}}"
	each(t, map[string]string{
		"the second's":    "zk: " + own,
		"the first's":     "api: {refresh: {min_healthy: 0, max_healthy: 100}}",
		"an alarm of one": "zk: {alarms: [lag]}, api: {alarms: []}",
	}, func(t *testing.T, overrides string) {
		w := newWorld(t, "groups: {api: {image: ami-old, desired: 3}, zk: {launch_template: api, desired: 3}}",
			prod("alias: /golden/web, edit_launch_templates: true, overrides: {"+overrides+"}"))
		w.publish(newImage)
		w.runTo("01:30")
		w.wantPhase("api", blocked, "overrides-differ", "zk", "the same override")
		w.wantLaunched("api", 0)
		w.wantLaunched("zk", 0)
		w.do("set_policy: {name: prod, policy: {alias: /golden/web, edit_launch_templates: true, overrides: {api: %s, zk: %[1]s}}}", own)
		w.runTo("04:00")
		w.wantCurrent("api", newImage)
		w.wantLosses(1, 6)
		want(w, "problems", problemsText(w.fleetStatus().Problems), "")
	})
}
