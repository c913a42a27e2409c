package scenarios

import (
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudformation"

	"github.com/amiroll/amiroll/internal/sandbox/stacks"
)

func init() {
	const protectsItself = "aws autoscaling set-instance-protection --instance-ids $ID --auto-scaling-group-name $GROUP --protected-from-scale-in"

	const awaitsState = "until aws autoscaling describe-auto-scaling-instances --instance-ids $ID | grep InService; do sleep 5; done"
	const signals = "\\n/opt/aws/bin/cfn-signal -e 0 --stack web --resource Group"
	for name, text := range map[string]string{
		"unheld-rolling":         booting(protectsItself) + targetGroup + rollingUpdate,
		"unheld-refresh":         booting(protectsItself) + targetGroup + stackRefresh,
		"unheld-refresh-elb":     booting(protectsItself) + targetGroup + "      HealthCheckType: ELB\n      HealthCheckGracePeriod: 300\n" + stackRefresh,
		"unheld-unbalanced":      booting(protectsItself) + rollingUpdate,
		"healthy-unawaited":      booting(awaitBalancer) + targetGroup + rollingUpdate,
		"healthy-then-signals":   booting(awaitBalancer+signals) + targetGroup + signalledUpdate,
		"in-service-then-signal": booting(awaitsState+signals) + targetGroup + signalledUpdate,
		"unheld-wide":            booting(protectsItself) + targetGroup + "    UpdatePolicy: {AutoScalingRollingUpdate: {MinInstancesInService: 7, MaxBatchSize: 8}}\n",
		"replaced-unawaited":     booting(awaitBalancer+signals) + targetGroup + replacingUpdate,
		"replaced-awaited":       booting(awaitBalancer+signals) + targetGroup + replacingUpdate + awaitsSignals,
		"hooked-refresh":         plain + targetGroup + ownersLaunchHook + stackRefresh,
	} {
		variants[name] = text
	}
	for _, name := range []string{"a", "b", "c"} {
		variants["balanced-pausing-"+name] = strings.Replace(variants["balanced-pausing"], "targetgroup/shop", "targetgroup/"+name, 1)
	}
}

func (w *world) wantNoWarning(code string) {
	w.t.Helper()
	if text := problemsText(w.status("web").Warnings); strings.Contains(text, code) {
		w.t.Errorf("web has the warning %s: %s", code, text)
	}
}

const acceptsOutrun = "policies: {prod: {accept: [stack-outruns-health]}}"

func TestAStackThatCouldLoseMoreThanABatchWaitsForItsOwnersWord(t *testing.T) {
	each(t, map[string][2]string{
		"a boot that fails under a hook": {"unheld-rolling", "every healthy target"},
		"the same, in a stack's refresh": {"unheld-refresh", "every healthy target"},
		"a batch that is kept small":     {"unheld-wide", "every healthy target"},
		"a wait that the stack ignores":  {"healthy-unawaited", "every healthy target"},
		"a signal that comes too soon":   {"in-service-then-signal", "every healthy target"},
		"a replacing update":             {"balanced-replacing", "every healthy target"},
		"another launch hook":            {"balanced-rolling-hooked", "two batches"},
	}, func(t *testing.T, c [2]string) {
		w := newWorld(t, ofEight(c[0]))
		w.wantWarning("web", "would block", c[1])
		w.publish(newImage)
		w.runTo("01:30")
		want(w, "action needed", w.wantPhase("web", blocked, "stack-outruns-health", c[1], "UpdatePolicy").ActionNeeded, true)
		w.wantUntouched("web")
		w.do("set_policy: {name: prod, policy: {select: {stacks: [web]}, accept: [stack-outruns-health], windows: [{cron: '0 2 * * ? *', duration: 3h}]}}")
		w.runTo("05:00")
		w.wantCurrent("web", newImage)
		w.wantNoWarning("stack-outruns-health")
	})
}

func TestAStackThatNeedsNoHoldOrWhosePolicyGivesItUpRolls(t *testing.T) {
	each(t, map[string]string{
		"a signal that follows health":   ofEight("healthy-then-signals"),
		"a refresh with ELB checks":      ofEight("unheld-refresh-elb"),
		"a refresh that launches first":  ofEight("hooked-refresh"),
		"no load balancer":               ofEight("unheld-unbalanced"),
		"health that is not read":        ofEight("unheld-rolling", prod("target_health: false")),
		"a policy that wants no hold":    ofEight("unheld-rolling", prod("gate: {hold: never}")),
		"a policy that registers nobody": ofEight("balanced-rolling-hooked", prod("gate: {register: false}")),
	}, func(t *testing.T, text string) {
		w := newWorld(t, text)
		w.publish(newImage)
		w.runTo("04:00")
		w.wantCurrent("web", newImage)
	})
}

const monitored = "policies: {prod: {refresh: {monitoring_time: 20m}}}"

func TestAMonitoringTimeKeepsTheReplacedGroupUntilTheNewOneServes(t *testing.T) {
	each(t, map[string]string{"it does not serve": neverServes, "its boot fails": "images: {ami-new: {boot: fails}}"}, func(t *testing.T, image string) {
		w := newWorld(t, ofEight("balanced-replacing"), monitored, image)
		old := w.group("web").Name
		w.publish(newImage)
		w.runTo("03:00")
		w.wantRolledBack("web", "barred")
		want(w, "the fewest healthy targets", *w.tally("web").MinServing, 8)
		want(w, "the group", w.group("web").Name, old)
	})
}

func TestAMonitoredUpdateEndsByItsForecast(t *testing.T) {
	each(t, map[string]string{"short": "20m", "the longest": "3h"}, func(t *testing.T, length string) {
		w := newWorld(t, ofEight("balanced-replacing"), prod("refresh: {monitoring_time: "+length+"}, windows: [{cron: '0 1 * * ? *', duration: 4h}]"))
		w.wantNoWarning("stack-outruns-health")
		w.publish(newImage)
		w.runTo("00:30")
		w.World.RunUntil(w.forecast("web").Add(5 * time.Minute))
		w.wantOn("web", newImage)
		w.wantLaunched("web", 8)
		w.runTo("06:00")
		w.wantEvents("web", "started", "finished")
	})
}

func TestAnUpdateIsCancelledBeforeItsMonitoringTimeRunsOutWithNothingSeenToWork(t *testing.T) {
	each(t, map[string]string{
		"it hangs":             "images: {ami-new: {boot: hangs}}",
		"it fails late":        "images: {ami-new: {boot: fails, boot_time: 25m}}",
		"it is slow, and dead": "images: {ami-new: {serves: false, boot_time: 15m}}",
	}, func(t *testing.T, image string) {
		w := newWorld(t, ofEight("balanced-replacing"), monitored, image)
		w.publish(newImage)
		w.runTo("20:00")
		want(w, "attempts", len(w.told("web", "started")), 2)
		want(w, "action needed", w.wantPhase("web", blocked, "monitoring-ran-out", "refresh.monitoring_time").ActionNeeded, true)
		want(w, "the fewest healthy targets", *w.tally("web").MinServing, 8)
	})
}

func TestStatusSaysHowLongAMonitoringTimeMustBe(t *testing.T) {
	each(t, map[string][2]string{
		"too short":             {ofEight("balanced-replacing", prod("refresh: {monitoring_time: 5m}")), "monitoring_time to 15m"},
		"with no boot to go by": {ofEight("balanced-replacing", prod("refresh: {monitoring_time: 8m}, gate: {mode: 'off'}")), "monitoring_time to 20m"},
		"none":                  {ofEight("balanced-replacing"), "monitoring_time to 15m"},
		"no signal is awaited":  {ofEight("replaced-unawaited"), "monitoring_time to 15m"},
		"longer than can be":    {ofEight("balanced-replacing", prod("refresh: {warmup: 4h}")), "Remove the group's UpdatePolicy"},
	}, func(t *testing.T, c [2]string) {
		w := newWorld(t, c[0])
		w.runTo("00:50")
		w.wantWarning("web", "stack-outruns-health", "every healthy target", c[1])
	})
}

func TestAReplacingUpdateThatAwaitsHealthNeedsNoMonitoringTime(t *testing.T) {
	w := story(t, ofEight("replaced-awaited"))
	w.runTo("00:50")
	w.wantNoWarning("stack-outruns-health")
}

func TestGoingBackWaitsForNoMonitoringTime(t *testing.T) {
	w := story(t, ofEight("balanced-replacing"), monitored, "readings: {"+stacks.MonitoringTimeIsKept+": true}")
	w.publish(newImage)
	w.runTo("02:30")
	w.order("action: rollback, all: true")
	w.runTo("02:45")
	w.wantOn("web", oldImage)
}

func TestNoMonitoringTimeIsSetUnaskedOrWhereNoGroupIsReplaced(t *testing.T) {
	each(t, map[string]string{"unasked": ofEight("balanced-replacing", acceptsOutrun), "a rolling update": ofEight("balanced-rolling", monitored)}, func(t *testing.T, text string) {
		w := newWorld(t, text)
		w.publish(newImage)
		w.runTo("03:00")
		w.wantCurrent("web", newImage)
		for _, in := range inputs[*cloudformation.CreateChangeSetInput](w) {
			want(w, "a change set's rollback configuration", in.RollbackConfiguration, nil)
		}
	})
}

func TestABlipAtTheEndOfTheMonitoringTimeCancelsNothingThatHasServed(t *testing.T) {
	each(t, map[string]string{"of the API": "outage: {service: elasticloadbalancing, for: 90s}", "of the targets": "fail_targets: {for: 90s}"}, func(t *testing.T, step string) {
		w := newWorld(t, ofEight("balanced-replacing"), monitored)
		w.troubled = true
		w.publish(newImage)
		w.runTo("01:17")
		w.do("%s", step)
		w.runTo("03:30")
		w.wantEvents("web", "started", "finished")
	})
}

func TestAMonitoringTimeGuardsAGroupWithNoLoadBalancerToo(t *testing.T) {
	w := story(t, ofEight("replacing"), prod("refresh: {monitoring_time: 8m}"), "images: {ami-new: {boot: hangs}}")
	old := w.group("web").Name
	w.publish(newImage)
	w.runTo("03:50")
	want(w, "the group", w.group("web").Name, old)
}

func TestAStackThatIsBlockedByAFailedProbationHearsWhenTheHookIsTriedAgain(t *testing.T) {
	w := story(t, ofEight("balanced-rolling"))
	w.publish(newImage)
	w.runTo("01:00")
	w.do("fail_boots: {for: 10m}")
	w.runTo("03:00")
	w.wantPhase("web", blocked, "stack-outruns-health", "hook is tried again", "gate.hold")
}

func TestAGroupThatRelapsesLateInTheMonitoringTimeKeepsTheOldOne(t *testing.T) {
	w := story(t, ofEight("balanced-replacing"), monitored, "images: {ami-new: {serves_for: 14m}}")
	w.publish(newImage)
	w.runTo("02:30")
	want(w, "the fewest healthy targets", *w.tally("web").MinServing, 8)
}

func TestAnImageThatTwoStacksHaveWithheldIsKeptFromOthersThatCannotWait(t *testing.T) {
	stacks := "stacks:\n"
	for _, name := range []string{"a", "b", "c"} {
		stacks += "  " + name + ": {template: balanced-pausing-" + name + ", parameters: {Size: '8'}}\n"
	}
	w := story(t, stacks, neverServes, prod("gate: {hold: never}"))
	w.publish(newImage)
	w.runTo("12:00")
	w.wantRolledBack("a", "withheld")
	w.wantRolledBack("b", "withheld")
	w.wantPhase("c", blocked, "too-costly-to-try", "a, b")
	w.wantUntouched("c")
	w.wantQuarantined()
}
