package scenarios

import (
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
)

func init() {
	const slowly = "    UpdatePolicy: {AutoScalingRollingUpdate: {MinInstancesInService: 7, PauseTime: PT10M}}\n"
	variants["unheld-slow"] = booting("aws autoscaling set-instance-protection --instance-ids $ID --auto-scaling-group-name $GROUP --no-protected-from-scale-in") + slowly
	variants["balanced-slow-elb"] = plain + targetGroup + "      HealthCheckType: ELB\n      HealthCheckGracePeriod: 300\n" + slowly
	variants["balanced-slow"] = plain + targetGroup + slowly
	variants["balanced-slow-grace"] = plain + targetGroup + "      HealthCheckGracePeriod: 900\n" + slowly
}

func (w *world) deployAndWantACallInTime() {
	w.t.Helper()
	w.publish(newImage)
	w.do("update_stack: {name: web, tags: {build: '2'}}")
	w.runUntil("the call for a person", func() bool { return len(w.told("web", "blocked")) > 0 })
	w.wantPhase("web", blocked, "deploy-failing", "cancel-update-stack --stack-name web", newImage)
	if left := w.tally("web").InService[oldImage]; left < 4 {
		w.t.Errorf("only %d of 8 old instances are left", left)
	}
}

func TestADeployThatIsReplacingSoundInstancesIsToldOfWhileItCanBeCancelled(t *testing.T) {
	each(t, map[string][2]string{
		"it does not serve":         {"balanced-pausing", "{serves: false, boot_time: 3m}"},
		"the same, with ELB checks": {"balanced-slow-elb", "{serves: false}"},
		"its boots fail unheld":     {"unheld-slow", "{boot: fails}"},
	}, func(t *testing.T, c [2]string) {
		w := newWorld(t, ofEight(c[0]), "images: {ami-new: "+c[1]+"}", prod("windows: []"))
		w.deployAndWantACallInTime()
		w.runTo("08:00")
		w.wantRolledBack("web", "barred")
	})
}

func TestADeployOfAnImageThatHasFailedIsToldOfAtOnce(t *testing.T) {
	w := story(t, ofEight("balanced-pausing"), neverServes, dailyWindow)
	w.publish(newImage)
	w.runTo("05:00")
	w.do("update_stack: {name: web, parameters: {Image: /golden/web}, tags: {build: '2'}}")
	w.RunFor(6 * time.Minute)
	w.wantPhase("web", blocked, "deploy-failing", "has failed here")
}

func TestADeployOfASoundImageCallsForNobody(t *testing.T) {
	each(t, map[string][2]string{
		"quick":                   {ofEight("balanced-pausing"), "{}"},
		"slower than the last":    {ofEight("balanced-pausing"), "{boot_time: 3m}"},
		"slow to boot, unheld":    {ofEight("balanced-slow", prod("gate: {hold: never}")), "{boot_time: 9m}"},
		"within its grace period": {ofEight("balanced-slow-grace"), "{serves_after: 7m}"},
	}, func(t *testing.T, c [2]string) {
		w := newWorld(t, c[0], "images: {ami-new: "+c[1]+"}", prod("windows: []"))
		w.publish(newImage)
		w.do("update_stack: {name: web, tags: {build: '2'}}")
		w.runTo("04:00")
		w.wantEvents("web", "outside-change")
	})
}

func TestADeployOfAnImageThatOnlyAnOddWorkloadFailsOnCallsForNobody(t *testing.T) {
	w := story(t, "stacks: {odd: {template: plain, fails_on: [ami-new]}, good: {template: plain}, web: {template: signalled, parameters: {Size: '8'}}}",
		"policies: {dev: {select: {stacks: [odd, good]}, bake: 10m}, prod: {select: {stacks: [web]}, windows: []}}")
	w.publish(newImage)
	w.runTo("09:00")
	w.do("update_stack: {name: web, tags: {build: '2'}}")
	w.runTo("12:00")
	w.wantEvents("web", "outside-change")
}

func TestADeployOfAnImageThatDoesNotStayHealthyIsToldOfOnce(t *testing.T) {
	each(t, map[string][2]string{
		"Auto Scaling replaces its instances": {"balanced-slow-elb", "4m"},
		"each batch outlasts the next start":  {"balanced-slow", "12m"},
		"each batch fails before the next":    {"balanced-slow", "4m"},
	}, func(t *testing.T, c [2]string) {
		w := newWorld(t, ofEight(c[0]), "images: {ami-new: {serves_for: "+c[1]+"}}", prod("windows: []"))
		w.deployAndWantACallInTime()
		w.runTo("08:00")
		want(w, "calls for a person", len(w.told("web", "blocked")), 1)
	})
}

const emptyBesideDeploy = "{stacks: {web: {template: signalled, parameters: {Size: '4'}}, api: {template: plain, parameters: {Size: '0'}}}, " +
	"policies: {prod: {select: {stacks: [web]}, windows: [{cron: '0 9 * * ? *', duration: 2h}]}, " +
	"idle: {select: {stacks: [api]}, windows: [{cron: '0 6,12 * * ? *', duration: 1h}]}}}"

func TestAnImageThatFailsADeployIsKeptFromEmptyGroupsUntilOneRunsIt(t *testing.T) {
	each(t, map[string]struct{ image, trouble, ends string }{
		"the image is bad":         {"{boot: fails}", "set_faults: {}", oldImage},
		"something else was wrong": {"{}", "fail_boots: {for: 4m}", newImage},
	}, func(t *testing.T, c struct{ image, trouble, ends string }) {
		w := newWorld(t, emptyBesideDeploy, "images: {ami-new: "+c.image+"}")
		w.runTo("00:30")
		w.publish(newImage)
		w.do("%s", c.trouble)
		w.do("update_stack: {name: web, tags: {build: '2'}}")
		w.runUntil("the call for a person", func() bool { return len(w.told("web", "blocked")) > 0 })
		if _, err := w.Stacks.CloudFormation.CancelUpdateStack(t.Context(), &cloudformation.CancelUpdateStackInput{StackName: new("web")}); err != nil {
			t.Fatal(err)
		}
		w.runTo("08:00")
		want(w, "the stack", w.Stacks.Stack("web").Status, "UPDATE_ROLLBACK_COMPLETE")
		w.wantOn("api", oldImage)
		w.wantPhase("web", waiting, "outside-window")
		w.runTo("14:00")
		w.wantOn("web", c.ends)
		w.wantOn("api", c.ends)
	})
}

func TestADeploysFailureIsOutweighedByAProofElsewhere(t *testing.T) {
	w := story(t, emptyBesideDeploy, "stacks: {web: {fails_on: [ami-new]}, dev: {template: plain}}", "policies: {dev: {select: {stacks: [dev]}, bake: 10m}}")
	w.publish(newImage)
	w.runTo("04:00")
	w.do("update_stack: {name: dev, parameters: {Size: '0'}}")
	w.do("update_stack: {name: web, tags: {build: '2'}}")
	w.RunFor(5 * time.Minute)
	w.do("set_capacity: {stack: dev, desired: 0}")
	w.runTo("08:00")
	want(w, "calls for a person", len(w.told("web", "blocked")), 1)
	w.wantEvents("api", "started", "finished")
}
