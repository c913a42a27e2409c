package scenarios

import (
	"testing"
	"time"
)

func init() {
	const slowly = "    UpdatePolicy: {AutoScalingRollingUpdate: {MinInstancesInService: 7, PauseTime: PT10M}}\n"
	variants["unheld-slow"] = booting("aws autoscaling set-instance-protection --instance-ids $ID --auto-scaling-group-name $GROUP --no-protected-from-scale-in") + slowly
	variants["balanced-slow-elb"] = plain + targetGroup + "      HealthCheckType: ELB\n      HealthCheckGracePeriod: 300\n" + slowly
	variants["balanced-slow"] = plain + targetGroup + slowly
	variants["balanced-slow-grace"] = plain + targetGroup + "      HealthCheckGracePeriod: 900\n" + slowly
}

func TestADeployThatIsReplacingSoundInstancesIsToldOfWhileItCanBeCancelled(t *testing.T) {
	each(t, map[string][2]string{
		"it does not serve":         {"balanced-pausing", "{serves: false, boot_time: 3m}"},
		"the same, with ELB checks": {"balanced-slow-elb", "{serves: false}"},
		"its boots fail unheld":     {"unheld-slow", "{boot: fails}"},
	}, func(t *testing.T, c [2]string) {
		w := newWorld(t, ofEight(c[0]), "images: {ami-new: "+c[1]+"}", prod("windows: []"))
		w.publish(newImage)
		w.do("update_stack: {name: web, tags: {build: '2'}}")
		w.runUntil("the call for a person", func() bool { return len(w.told("web", "blocked")) > 0 })
		w.wantPhase("web", blocked, "deploy-failing", "cancel-update-stack --stack-name web", newImage)
		if left := w.tally("web").InService[oldImage]; left < 4 {
			t.Errorf("only %d of 8 old instances are left", left)
		}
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
