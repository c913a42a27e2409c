package scenarios

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
)

func (w *world) launchesOf(image string) int {
	return len(times(w, func(l compute.InstanceLaunched) bool { return l.Image == image }))
}

func TestAControlBootIsOneInstanceLaunchedFirst(t *testing.T) {
	each(t, movable, func(t *testing.T, text string) {
		w := newWorld(t, text)
		w.publish(badImage)
		w.runTo("01:30")
		w.wantRolledBack("web", badImage)
		want(w, "launches of the last good image", w.launchesOf(oldImage), 1)
		want(w, "the fewest in service", w.tally("web").MinInService, 3)
	})
}

func TestARollbackThatLaunchesTheGoodImageNeedsNoControlBoot(t *testing.T) {
	each(t, map[string]string{
		"a rolling update":  web("rolling"),
		"terminating first": "{stacks: {web: {template: plain}}, policies: {prod: {refresh: {min_healthy: 60, max_healthy: 100}}}}",
	}, func(t *testing.T, text string) {
		w := newWorld(t, text)
		w.publish(badImage)
		w.runTo("02:00")
		w.wantRolledBack("web", badImage)
		want(w, "a refresh with checkpoints", slices.ContainsFunc(w.group("web").Refreshes, func(r *compute.Refresh) bool { return len(r.Preferences.Checkpoints) > 0 }), false)
		want(w, "the fewest in service", w.tally("web").MinInService, 2)
	})
}

func TestTenMinutesOfFailingBootsBarNothingWheneverTheyCome(t *testing.T) {
	starts := map[string]time.Duration{}
	for minute := range 12 {
		starts[fmt.Sprint(minute)] = time.Duration(minute) * time.Minute
	}
	each(t, starts, func(t *testing.T, after time.Duration) {
		names := []string{"a", "b", "c"}
		w := newWorld(t, several(names...))
		w.publish(newImage)
		w.runTo("01:00")
		w.RunFor(after)
		w.do("fail_boots: {for: 10m}")
		w.runTo("02:30")
		w.wantQuarantined()
		for _, name := range names {
			w.wantCurrent(name, newImage)
		}
	})
}

func TestWhereTheGoodImageFailsTooAPersonIsToldAndNothingIsBarred(t *testing.T) {
	each(t, map[string]string{
		"failing boots":  "fail_boots: {for: 3h}",
		"a disabled key": "fail_launches: {for: 3h, because: disabled-key}",
	}, func(t *testing.T, trouble string) {
		w := newWorld(t, onAlias)
		w.publish(newImage)
		w.runTo("00:59")
		w.do("%s", trouble)
		w.runTo("03:50")
		status := w.wantPhase("web", blocked, "control-failed", "did no better", "not barred")
		want(w, "action needed", status.ActionNeeded, true)
		want(w, "attempts", len(w.told("web", "started")), 3)
		want(w, "the fewest in service", w.tally("web").MinInService, 3)
		w.runTo("08:00")
		w.wantCurrent("web", newImage)
	})
}

func TestASlowAgentBarsNoImageAndCostsNoInstance(t *testing.T) {
	w := story(t, onAlias)
	before := slices.Clone(w.group("web").Instances)
	w.Compute.BootOf = func(*compute.Instance) compute.Boot { return compute.BootNoAgent }
	w.publish(newImage)
	w.runTo("01:45")
	w.wantPhase("web", waiting, "control-failed")
	want(w, "the old instances are all there", slices.Equal(w.group("web").Instances, before), true)
	w.Compute.BootOf = nil
	w.runTo("03:30")
	w.wantCurrent("web", newImage)
}

func TestAnImageThatOnlySometimesBootsIsLetOffOnce(t *testing.T) {
	w := story(t, onAlias, "stacks: {web: {parameters: {Size: '6'}}}")
	boots := 0
	w.Compute.BootOf = func(i *compute.Instance) compute.Boot {
		if i.Image.ID == newImage {
			if boots++; boots%3 != 1 {
				return compute.BootFails
			}
		}
		return ""
	}
	w.publish(newImage)
	w.runTo("03:50")
	w.wantRolledBack("web", "barred")
	w.wantEvents("web", "started", "rolled-back", "started", "rolled-back")
}

func TestAnEmergencyDoesNotWaitForAControlBoot(t *testing.T) {
	w := story(t, onAlias, "images: {ami-old: {boot_time: 20m}}", prod("gate: {hold: always}"))
	w.publish(badImage)
	w.runUntil("the control boot", func() bool { return w.launchesOf(oldImage) > 0 })
	id := w.order("action: refresh, stacks: [web], image: ami-newer")
	w.RunFor(45 * time.Minute)
	w.wantOn("web", newerImage)
	w.wantOutcome(id, "done")
}

func TestAQuarantineByOthersLeavesABakingWorkloadAlone(t *testing.T) {
	w := story(t, several("a", "b", "c"), "stacks: {b: {fails_on: [ami-new]}, c: {fails_on: [ami-new]}}", prod("bake: 1h"))
	w.publish(newImage)
	w.runTo("01:50")
	w.wantQuarantined(newImage)
	w.wantPhase("a", baking)
	w.runTo("03:00")
	w.wantCurrent("a", newImage)
	w.wantEvents("a", "started", "finished")
}

func TestHostsThatJoinOnNoImageBarNone(t *testing.T) {
	w := story(t, web("provider"))
	w.Compute.FailJoins(3 * time.Hour)
	w.publish(newImage)
	w.runTo("01:30")
	w.wantPhase("web", waiting, "not barred")
	w.wantOn("web", oldImage)
}

func TestSignalsThatFailOnEveryImageBarNone(t *testing.T) {
	w := story(t, web("replacing-signals"))
	w.publish(newImage)
	w.runTo("00:59")
	w.do("fail_boots: {for: 40m}")
	w.runTo("03:30")
	w.wantCurrent("web", newImage)
}

func TestAnImageThatOthersRunIsNotBarredWhereNoControlCanBeLaunched(t *testing.T) {
	w := story(t, several("a", "b"), prod("order: [a, b]"))
	w.publish(newImage)
	w.runUntilPhase("a", baking)
	w.runUntil("b's stack to move", func() bool { return w.group("b").LaunchImage() == newImage })
	w.do("set_image: {id: ami-old, state: deregistered}")
	w.do("fail_boots: {for: 15m}")
	w.runUntilPhase("b", failed)
	w.runTo("03:30")
	w.wantCurrent("b", newImage)
}

// waiveControl has a person bypass the gate just as the workload's control boot is due.
func (w *world) waiveControl(workload string) {
	w.runUntilPhase(workload, rollout.RollingBack)
	w.order("action: bypass, stacks: [" + workload + "], for: 10m")
	w.runUntilPhase(workload, rolledBack)
}

func TestBarsWithNoControlQuarantineNothing(t *testing.T) {
	w := story(t, several("a", "b", "c"))
	w.publish(newImage)
	w.runTo("00:59")
	w.do("fail_boots: {for: 1h}")
	for _, name := range []string{"a", "b"} {
		w.waiveControl(name)
		w.wantRolledBack(name, "no control boot")
	}
	w.runTo("04:00")
	w.wantQuarantined()
	w.wantCurrent("c", newImage)
}

func TestAControlThatFailsLiftsTheBarThatHadNone(t *testing.T) {
	w := story(t, onAlias)
	w.publish(newImage)
	w.runTo("00:59")
	w.do("fail_boots: {for: 90m}")
	w.waiveControl("web")
	w.RunFor(15 * time.Minute)
	w.order("action: refresh, stacks: [web]")
	w.runTo("08:00")
	w.wantCurrent("web", newImage)
}

func TestBootsThatFailOnTheImageAlreadyRunningCallForAPerson(t *testing.T) {
	w := story(t, onAlias, prod("gate: {hold: never}"))
	w.do("fail_boots: {for: 1h}")
	w.order("action: refresh, stacks: [web], force: true")
	w.runTo("00:55")
	w.firstTold("web", "blocked")
}
