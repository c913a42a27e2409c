package scenarios

import (
	"testing"
	"time"
)

const neverServes = "images: {ami-new: {serves: false}}"

func balancedGroup(settings string) string {
	return "{groups: {web: {image: 'resolve:ssm:" + webPin + "', desired: 3, " + settings + "}}, parameters: {" + webPin + ": ami-old}}"
}

var balanced = map[string]string{
	"a stack":                 web("balanced"),
	"ELB health checks":       web("balanced-elb"),
	"a short grace period":    balancedGroup("target_groups: [shop], health_check: ELB, grace: 1m"),
	"a classic load balancer": balancedGroup("load_balancers: [shop]"),
	"a watched group":         "{stacks: {web: {template: balanced}}, policies: {prod: {gate: {hold: never}}}}",
	"no gate":                 "{stacks: {web: {template: balanced}}, policies: {prod: {gate: {mode: 'off'}}}}",
}

func TestAnImageThatDoesNotServeCostsNoHealthyTarget(t *testing.T) {
	each(t, balanced, func(t *testing.T, text string) {
		w := newWorld(t, text, neverServes)
		w.publish(newImage)
		w.runTo("02:00")
		w.wantRolledBack("web", "barred", "load balancer's checks")
		want(w, "the fewest healthy targets", *w.tally("web").MinServing, 3)
		w.wantEvents("web", "started", "rolled-back")
	})
}

func TestAnImageThatServesRollsOnce(t *testing.T) {
	each(t, balanced, func(t *testing.T, text string) {
		w := newWorld(t, text)
		w.publish(newImage)
		w.runTo("03:00")
		w.wantCurrent("web", newImage)
		w.wantLaunched("web", 3)
		want(w, "the fewest healthy targets", *w.tally("web").MinServing, 3)
	})
}

func TestAnImageThatStopsServingInTheBakeIsUndone(t *testing.T) {
	each(t, map[string]string{"EC2 health checks": web("balanced"), "ELB health checks": web("balanced-elb")}, func(t *testing.T, text string) {
		w := newWorld(t, text, "images: {ami-new: {serves_for: 1h}}", prod("bake: 2h"))
		w.publish(newImage)
		w.runTo("01:55")
		w.wantPhase("web", baking)
		w.runTo("03:30")
		w.wantRolledBack("web", "barred")
	})
}

func TestAnOutageOfEveryTargetBarsNothing(t *testing.T) {
	each(t, map[string]string{"before the start": "00:50", "in the refresh": "01:05", "in the bake": "01:50"}, func(t *testing.T, from string) {
		w := newWorld(t, web("balanced"), prod("bake: 1h"))
		w.publish(newImage)
		w.runTo(from)
		w.do("fail_targets: {for: 20m}")
		w.runTo("09:30")
		w.wantCurrent("web", newImage)
	})
}

func TestAnOutageThatEndsWhileTheControlIsUnhealthyBarsNothing(t *testing.T) {
	each(t, map[string]int{"15m": 15, "16m": 16, "17m": 17, "18m": 18}, func(t *testing.T, minutes int) {
		w := newWorld(t, "stacks: {web: {template: balanced, parameters: {Size: '1'}}}", prod("refresh: {strategy: terminate-first}"))
		w.publish(newImage)
		w.runUntil("a new instance", func() bool { return w.tally("web").Launched > 0 })
		w.do("fail_targets: {for: %dm}", minutes)
		w.runTo("04:00")
		w.wantCurrent("web", newImage)
	})
}

func TestAServiceThatIsKnownToStartUnhealthyGivesABadImageNoSecondAttempt(t *testing.T) {
	w := story(t, web("balanced"), "images: {ami-old: {serves_after: 100s}, ami-new: {serves_after: 100s}, ami-newer: {serves: false}}")
	w.publish(newImage)
	w.runTo("03:00")
	w.publish(newerImage)
	w.RunFor(24 * time.Hour)
	w.wantEvents("web", "started", "finished", "started", "rolled-back")
}

func TestAControlThatWasUnhealthyOnlyForItsBootGivesABadImageNoSecondAttempt(t *testing.T) {
	w := story(t, web("balanced"), prod("gate: {hold: never}"), "images: {ami-old: {boot_time: 3m}, ami-new: {boot_time: 3m, serves: false}}")
	w.publish(newImage)
	w.runTo("04:00")
	w.wantEvents("web", "started", "rolled-back")
}

func TestNoRolloutStartsBlindUnlessAPersonAsks(t *testing.T) {
	w := story(t, web("balanced"))
	w.runTo("00:40")
	w.do("fail_targets: {for: 24h}")
	w.publish(newImage)
	w.runTo("02:00")
	w.wantPhase("web", waiting, "no-healthy-target", "shop", "target_health")
	w.wantUntouched("web")
	w.order("action: refresh, stacks: [web]")
	w.runTo("03:00")
	w.wantOn("web", newImage)
}

func TestASlowServiceIsGivenLongerAndNotBlamed(t *testing.T) {
	w := story(t, web("balanced"), "images: {ami-old: {serves_after: 8m}, ami-new: {serves_after: 8m}}")
	w.publish(newImage)
	w.runTo("04:00")
	w.wantCurrent("web", newImage)
	w.wantEvents("web", "started", "rolled-back", "started", "finished")
	want(w, "the fewest healthy targets", *w.tally("web").MinServing, 3)
}

func TestAPolicySetsTheWarmup(t *testing.T) {
	w := story(t, web("balanced"), "images: {ami-new: {serves_after: 20m}}", prod("refresh: {warmup: 30m}"))
	w.publish(newImage)
	w.runTo("04:00")
	w.wantCurrent("web", newImage)
	w.wantEvents("web", "started", "finished")
	want(w, "the refresh's warm-up", w.group("web").Refreshes[0].Preferences.Warmup, 30*time.Minute)
}

func TestTargetHealthCanBeSwitchedOff(t *testing.T) {
	w := story(t, web("balanced"), neverServes, prod("target_health: false"))
	w.publish(newImage)
	w.runTo("02:00")
	w.wantCurrent("web", newImage)
	want(w, "reads of target health", w.calls("elasticloadbalancing:DescribeTargetHealth"), 0)
}

func TestARefreshDoesNotGoOnWithoutWordOfItsTargets(t *testing.T) {
	each(t, map[string]string{
		"an outage": "outage: {service: elasticloadbalancing, for: 1h}",
		"a denial":  "deny: {actions: ['elasticloadbalancing:DescribeTargetHealth'], for: 1h}",
	}, func(t *testing.T, trouble string) {
		w := newWorld(t, web("balanced"), neverServes)
		w.publish(newImage)
		w.runUntil("a new instance", func() bool { return w.tally("web").Launched > 0 })
		w.do("%s", trouble)
		w.RunFor(55 * time.Minute)
		w.wantMentions("the status", w.status("web").Reason, "elasticloadbalancing:DescribeTargetHealth")
		w.wantOn("web", oldImage)
		want(w, "the fewest healthy targets", *w.tally("web").MinServing, 3)
	})
}

func TestARefreshDoesNotOutlastAnUnhealthyTargetOfWhichThereIsNoMoreWord(t *testing.T) {
	w := story(t, web("balanced"), neverServes)
	w.publish(newImage)
	w.runUntilServing("web", newImage, 1)
	w.RunFor(4 * time.Minute)
	w.do("outage: {service: elasticloadbalancing, for: 1h}")
	w.RunFor(55 * time.Minute)
	want(w, "the fewest healthy targets", *w.tally("web").MinServing, 3)
}

func TestARollbackEndsNoHealthyTargetBeforeItsReplacementServes(t *testing.T) {
	w := story(t, ofEight("balanced"), "images: {ami-old: {serves_after: 150s}, ami-new: {serves_after: 150s}, ami-newer: {serves_after: 150s}}")
	w.publish(newImage)
	w.runTo("04:00")
	w.publish(newerImage)
	w.runUntilServing("web", newerImage, 3)
	w.order("action: rollback, stacks: [web]")
	w.RunFor(3 * time.Hour)
	w.wantOn("web", newImage)
	want(w, "the fewest healthy targets", *w.tally("web").MinServing, 8)
}

func TestAnOutageInTheBakeQuarantinesNothingHoweverLongItLasts(t *testing.T) {
	each(t, map[string]int{"12m": 12, "14m": 14, "15m": 15, "16m": 16, "18m": 18}, func(t *testing.T, minutes int) {
		w := newWorld(t, "stacks: {a: {template: balanced}, b: {template: balanced}}", prod("bake: 2h"))
		w.publish(newImage)
		w.runTo("02:21")
		w.do("fail_targets: {for: %dm}", minutes)
		w.runTo("03:10")
		w.wantQuarantined()
	})
}

func TestAStackThatReplacesItsGroupIsGivenTimeToServe(t *testing.T) {
	w := story(t, web("balanced-replacing"), acceptsOutrun, "images: {ami-new: {serves_after: 45s}}")
	w.publish(newImage)
	w.runTo("02:00")
	w.wantCurrent("web", newImage)
	w.wantEvents("web", "started", "finished")
}

func TestAnInstanceFromARunningWarmPoolIsAControl(t *testing.T) {
	each(t, map[string]string{
		"a refresh":         web("balanced-warm"),
		"a rolling update":  web("balanced-roll-warm"),
		"terminating first": "{stacks: {web: {template: balanced-warm}}, policies: {prod: {refresh: {strategy: terminate-first}}}}",
	}, func(t *testing.T, text string) {
		w := newWorld(t, text, neverServes)
		w.publish(newImage)
		w.runTo("08:00")
		w.wantRolledBack("web", "barred")
		w.wantEvents("web", "started", "rolled-back")
	})
}

func TestAStackIsNotPacedOnceItHasLeftItsPolicy(t *testing.T) {
	w := story(t, ofEight("balanced-rolling"), "images: {ami-new: {serves_after: 2m}}")
	w.publish(newImage)
	w.runTo("01:01")
	w.do("remove_policy: {name: prod}")
	w.runTo("01:30")
	w.wantOn("web", newImage)
}

func TestARefreshThatCannotBeCancelledIsLeftToFinish(t *testing.T) {
	w := story(t, ofEight("balanced"))
	w.publish(newImage)
	w.runUntilServing("web", newImage, 2)
	w.do("deny: {actions: ['autoscaling:CancelInstanceRefresh']}")
	w.order("action: cancel, stacks: [web]")
	w.RunFor(10 * time.Minute)
	w.wantPhase("web", refreshing, "autoscaling:CancelInstanceRefresh")
	w.wantActionNeeded("web", true)
	w.runTo("04:00")
	w.wantLaunched("web", 9)
}

func TestAGroupThatReplacesASlowOneIsGivenAsLong(t *testing.T) {
	w := story(t, web("balanced-replacing"), acceptsOutrun, "images: {ami-old: {serves_after: 8m}, ami-new: {serves_after: 8m}}")
	w.publish(newImage)
	w.runTo("09:00")
	w.wantCurrent("web", newImage)
}

func TestTargetsOfDifferentAgesThatFailTogetherInABakeBarNothing(t *testing.T) {
	w := story(t, balancedGroup("target_groups: [shop], health_check: ELB, grace: 5m"), prod("bake: 1d"))
	w.publish(newImage)
	w.runTo("08:00")
	w.do("fail_targets: {for: 3m}")
	w.runTo("40:00")
	w.wantCurrent("web", newImage)
}

func TestNoOldInstanceEndsForATargetThatHasRelapsed(t *testing.T) {
	w := story(t, web("balanced"), "images: {ami-new: {serves_for: 3m}}")
	w.publish(newImage)
	w.runTo("03:00")
	w.wantRolledBack("web", "barred")
	want(w, "the fewest healthy targets", *w.tally("web").MinServing, 3)
}

func TestABlipOfAllTargetsLateInAWarmupUndoesNothing(t *testing.T) {
	each(t, map[string]string{"first batch": "01:07", "a minute on": "01:08", "second batch": "01:17"}, func(t *testing.T, clock string) {
		w := newWorld(t, web("balanced"))
		w.publish(newImage)
		w.runTo(clock)
		w.do("fail_targets: {for: 70s}")
		w.runTo("03:50")
		w.wantEvents("web", "started", "finished")
	})
}

func TestARollbackKeepsAHealthyTargetUntilItsReplacementServes(t *testing.T) {
	const slowToServe = "images: {ami-old: {serves_after: 2m}, ami-new: {serves_after: 2m}}"
	each(t, map[string]struct {
		from phase
		step string
	}{
		"on request":                  {current, "invoke: {action: rollback, workloads: [web], reason: slow}"},
		"as the image goes in a bake": {baking, "set_image: {id: ami-new, state: disabled}"},
	}, func(t *testing.T, c struct {
		from phase
		step string
	}) {
		w := newWorld(t, web("balanced"), slowToServe)
		w.publish(newImage)
		w.runUntilPhase("web", baking)
		w.runUntilPhase("web", c.from)
		w.do("%s", c.step)
		w.RunFor(2 * time.Hour)
		w.wantOn("web", oldImage)
		want(w, "the fewest healthy targets", *w.tally("web").MinServing, w.group("web").Capacity.Desired)
	})
}

func TestACancelledRefreshThatCannotEndIsUndoneAndWaitsForTheNextWindow(t *testing.T) {
	w := newWorld(t, web("balanced-elb"), neverServes, dailyWindow)
	w.publish(newImage)
	w.runUntilPhase("web", refreshing)
	w.RunFor(time.Minute)
	w.do("set_capacity: {stack: web, desired: 6}")
	w.RunFor(2 * time.Minute)
	w.order("action: cancel, workloads: [web]")
	w.RunFor(45 * time.Minute)
	w.wantRolledBack("web", "barred")
	w.publish(newerImage)
	w.runTo("12:00")
	w.wantOn("web", oldImage)
	w.runTo("36:00")
	w.wantCurrent("web", newerImage)
}
