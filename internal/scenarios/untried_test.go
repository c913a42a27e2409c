package scenarios

import (
	"strings"
	"testing"
	"time"
)

func init() {
	group := func(name, template, size, more string) string {
		return "  " + name + ":\n    Type: AWS::AutoScaling::AutoScalingGroup\n    Properties:\n      MinSize: " + size + "\n      MaxSize: 40\n" +
			"      AvailabilityZones: [us-east-1a]\n      LaunchTemplate: {LaunchTemplateId: !Ref " + template + ", Version: !GetAtt " + template + ".LatestVersionNumber}\n" + more
	}
	one, _, _ := strings.Cut(plain, "  Group:")
	two := strings.Replace(one, "Parameters:\n", "Parameters:\n  Other: {Type: \"AWS::SSM::Parameter::Value<AWS::EC2::Image::Id>\", Default: /golden/api}\n", 1) +
		"  Second:\n    Type: AWS::EC2::LaunchTemplate\n    Properties: {LaunchTemplateData: {ImageId: !Ref Other, InstanceType: m7i.large}}\n"
	empty := func(template string) string { return group("Group", template, "0", targetGroup) }
	variants["two-empty-and-worker"] = one + empty("Template") + group("Batch", "Template", "0", "") + group("Worker", "Template", "2", "")
	variants["worker-on-own-alias"] = two + empty("Template") + group("Worker", "Second", "2", "")
	variants["worker-on-own-parameter"] = strings.Replace(variants["worker-on-own-alias"], "/golden/api", "/golden/web", 1)
	variants["batch-on-first-alias"] = two + empty("Second") + group("Worker", "Second", "2", "") + group("Batch", "Template", "0", "")
	variants["batch-on-second-alias"] = two + empty("Template") + group("Worker", "Template", "2", "") + group("Batch", "Second", "0", "")
}

const dailyWindow = "policies: {prod: {windows: [{cron: '0 1 * * ? *', duration: 3h}]}}"

func (w *world) resize(logicalID string, size int) {
	w.do("set_capacity: {stack: web, logical_id: %s, desired: %d}", logicalID, size)
}

func TestAnImageThatFailsBesideAGroupThatRunsItWellIsToldOfHoweverItGotThere(t *testing.T) {
	const second = "/golden/api"
	rolls := func(first, other string) func(*world) {
		return func(w *world) {
			w.publish(first)
			w.Parameters.Set(second, other, "")
			w.runTo("04:30")
		}
	}
	type way struct {
		text   []string
		arrive func(*world)
	}
	each(t, map[string]way{
		"by a rollout":           {[]string{web("empty-and-worker")}, rolls(newImage, oldImage)},
		"by two aliases":         {[]string{web("worker-on-own-alias")}, rolls(newImage, newImage)},
		"by two parameters":      {[]string{web("worker-on-own-parameter")}, rolls(newImage, newImage)},
		"before another's trial": {[]string{web("batch-on-second-alias")}, rolls(newImage, newerImage)},
		"after another's trial":  {[]string{web("batch-on-first-alias")}, rolls(newerImage, newImage)},
		"by a cancelled rollout": {[]string{web("empty-and-worker"), dailyWindow, prod("bake: 2h")}, func(w *world) {
			w.publish(newImage)
			w.runUntilPhase("web", baking)
			w.order("action: cancel, workloads: [web]")
			w.runTo("06:00")
		}},
		"by the alias's going back": {[]string{web("empty-and-worker")}, func(w *world) {
			rolls(newImage, oldImage)(w)
			w.publish(newerImage)
			w.runTo("10:00")
			w.publish(newImage)
			w.runTo("16:00")
		}},
		"by the undoing of a deploy": {[]string{web("empty-and-worker"), dailyWindow}, func(w *world) {
			rolls(newImage, oldImage)(w)
			w.publish(badImage)
			w.do("update_stack: {name: web, tags: {build: '2'}}")
			w.runTo("05:00")
			w.resize("Worker", 6)
			w.runTo("07:00")
			w.publish(newImage)
			w.runTo("08:00")
		}},
	}, func(t *testing.T, c way) {
		w := newWorld(t, append(c.text, neverServes)...)
		c.arrive(w)
		w.wantActionNeeded("web", false)
		w.resize("Group", 3)
		w.RunFor(30 * time.Minute)
		w.wantPhase("web", blocked, "no-healthy-target", "web-Group", newImage, "amiroll rollback")
		w.wantOn("web/Worker", newImage)
	})
}

func TestNeitherScalingInNorAnotherGroupsBootClearsAnImageThatHasNeverServed(t *testing.T) {
	w := story(t, web("two-empty-and-worker"), neverServes)
	w.publish(newImage)
	w.runTo("04:30")
	w.resize("Group", 3)
	w.runTo("05:30")
	w.resize("Group", 0)
	w.resize("Batch", 1)
	w.runTo("07:00")
	w.wantPhase("web", blocked, "no-healthy-target", "web-Group")
	w.wantEvents("web", "started", "finished", "blocked")
}

func TestAGroupThatHasNeverServedIsCuredByAFixedImageOrARollback(t *testing.T) {
	each(t, map[string][2]string{
		"a rollout":  {newerImage, ""},
		"a deploy":   {newerImage, "update_stack: {name: web, tags: {build: '2'}}"},
		"a rollback": {oldImage, "invoke: {action: rollback, workloads: [web], reason: sick}"},
	}, func(t *testing.T, c [2]string) {
		w := newWorld(t, web("empty-and-worker"), neverServes, dailyWindow)
		w.publish(newImage)
		w.runTo("04:30")
		w.resize("Group", 3)
		w.runTo("05:30")
		if c[0] != oldImage {
			w.publish(c[0])
		}
		if c[1] != "" {
			w.do("%s", c[1])
		}
		w.runTo("06:30")
		w.wantActionNeeded("web", true)
		w.runTo("29:00")
		w.wantOn("web/Group", c[0])
		w.wantActionNeeded("web", c[0] == oldImage)
	})
}

func TestAnOutageAtAGroupsFirstLaunchIsForgottenOnceATargetIsHealthy(t *testing.T) {
	w := story(t, web("empty-and-worker"))
	w.publish(newImage)
	w.runTo("04:30")
	w.do("fail_targets: {for: 30m}")
	w.resize("Group", 3)
	w.runTo("04:58")
	w.wantActionNeeded("web", true)
	w.runTo("05:15")
	w.wantPhase("web", current)
}

func TestHostsThatComeLateInABakeMustJoinBeforeTheirImageIsProved(t *testing.T) {
	w := story(t, "groups: {web: {image: ami-old, desired: 0, max: 9, capacity_provider: {}}}", editedGroups, prod("bake: 1h, publish_to: /proved/web"), "images: {ami-new: {joins: false}}")
	w.publish(newImage)
	w.runUntilPhase("web", baking)
	w.RunFor(55 * time.Minute)
	w.do("set_capacity: {group: web, desired: 3}")
	w.runTo("04:00")
	w.wantRolledBack("web", "barred", "joined")
	if published, _ := w.Parameters.Lookup("/proved/web"); published == newImage {
		t.Error("the image is published as proved")
	}
}

func TestAGroupsOnlyBootOfAnImageThatAnotherHasProvedIsEnoughToTell(t *testing.T) {
	w := story(t, "groups: {web: {image: ami-old, desired: 2}, batch: {launch_template: web, desired: 1, min: 0, max: 4, fails_on: [ami-new]}}", editedGroups, prod("gate: {hold: never}"))
	w.runTo("00:30")
	w.do("set_capacity: {group: batch, desired: 0}")
	w.publish(newImage)
	w.runTo("05:00")
	w.do("set_capacity: {group: batch, desired: 1}")
	w.runTo("05:30")
	w.wantPhase(w.fleetStatus().Workloads[0].Name, blocked, "launches-refused", "the last launch of batch")
}

func TestAnOutageIsForgottenWithTheInstancesOfAnImageThatHasBeenHealthy(t *testing.T) {
	w := story(t, web("empty-and-worker"), prod("bake: 1h"))
	w.publish(newImage)
	w.runTo("06:00")
	w.resize("Group", 2)
	w.RunFor(15 * time.Minute)
	w.do("fail_targets: {for: 35m}")
	w.RunFor(30 * time.Minute)
	w.wantActionNeeded("web", true)
	w.resize("Group", 0)
	w.RunFor(20 * time.Minute)
	w.wantPhase("web", current)
}

func TestTargetsAreNotReadOnceThereIsNoMoreToLearn(t *testing.T) {
	each(t, map[string]string{"healthy": "", "never registered": ", suspended: [AddToLoadBalancer]"}, func(t *testing.T, more string) {
		const read = "elasticloadbalancing:DescribeTargetHealth"
		w := newWorld(t, "groups: {web: {image: ami-old, desired: 3, target_groups: [shop]"+more+"}}", editedGroups)
		w.runTo("03:00")
		before := w.calls(read)
		w.runTo("06:00")
		want(w, "reads", w.calls(read)-before, 0)
	})
}

func TestAnImageThatRelapsesAtEachLaunchIsLetOffOnlyOnce(t *testing.T) {
	w := story(t, web("empty-and-worker"), "images: {ami-new: {serves_for: 6m}}")
	w.publish(newImage)
	w.runTo("06:00")
	for _, size := range []int{3, 0, 3, 0, 3, 0} {
		w.resize("Group", size)
		w.RunFor(time.Hour)
	}
	w.wantPhase("web", blocked, "no-healthy-target")
	want(w, "calls for a person", len(w.told("web", "blocked")), 2)
}
