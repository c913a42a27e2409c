package scenarios

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/amiroll/amiroll/internal/sandbox/compute"
)

func init() {
	variants["balanced-refresh-ending-first"] = plain + targetGroup +
		"    UpdatePolicy: {AutoScalingInstanceRefresh: {Strategy: Rolling, Preferences: {MinHealthyPercentage: 0, MaxHealthyPercentage: 100}}}\n"
}

var heldStacks = map[string]string{"rolling": "balanced-rolling", "refresh": "balanced-refresh", "replacing": "balanced-replacing-inline"}

type balancedStack struct {
	text string
	// left is how many of eight targets stay healthy. A rolling update ends a batch before it launches anything.
	left int
}

func ofEight(template string, more ...string) string {
	return "{stacks: {web: {template: " + template + ", parameters: {Size: '8'}}}, " + strings.Join(more, ", ") + "}"
}

const patientPolicy = "policies: {prod: {refresh: {warmup: 15m}}}"

var balancedStacks = map[string]balancedStack{
	"a rolling update":                   {ofEight("balanced-rolling"), 7},
	"a rolling update, slow to serve":    {ofEight("balanced-rolling", patientPolicy), 7},
	"signals, and two kinds of balancer": {ofEight("classic-rolling"), 7},
	"a stack's refresh":                  {ofEight("balanced-refresh"), 8},
	"a stack's refresh, slow to serve":   {ofEight("balanced-refresh", patientPolicy), 8},
	"a replacing update":                 {ofEight("balanced-replacing-inline"), 8},
	"a replacing update, quick to boot":  {ofEight("balanced-replacing-inline", "images: {ami-new: {boot_time: 15s}}"), 8},
	// The gate cannot register these, so it holds the second batch.
	"an owner's launch hook": {ofEight("balanced-rolling-hooked", acceptsOutrun), 6},
	"registering is denied":  {ofEight("balanced-rolling", "timeline: [{after: 1m, deny: {actions: ['elasticloadbalancing:RegisterTargets']}}]"), 6},
}

func TestTheGateHoldsAStackThatRollsItselfUntilATargetIsHealthy(t *testing.T) {
	each(t, balancedStacks, func(t *testing.T, c balancedStack) {
		w := newWorld(t, c.text, neverServes)
		w.publish(newImage)
		w.runTo("03:00")
		w.wantRolledBack("web", "barred")
		want(w, "the fewest healthy targets", *w.tally("web").MinServing, c.left)
	})
}

func TestStatusSaysWhatAStackThatRollsItselfMayCost(t *testing.T) {
	each(t, map[string][2]string{
		"not registered":   {ofEight("balanced-rolling", "policies: {prod: {gate: {register: false}}}"), "two batches"},
		"replaced unheld":  {ofEight("balanced-replacing"), "every healthy target"},
		"held too briefly": {ofEight("balanced-refresh", "policies: {prod: {gate: {timeout: 3m, reach_timeout: 3m}}}"), "every healthy target"},
		"not held":         {ofEight("balanced-rolling", "policies: {prod: {gate: {hold: never}}}"), "every healthy target"},
	}, func(t *testing.T, c [2]string) {
		w := newWorld(t, c[0])
		w.runTo("00:50")
		w.wantWarning("web", "stack-outruns-health", c[1])
	})
}

func TestAStackThatTheGateCanHoldGetsNoWarning(t *testing.T) {
	each(t, heldStacks, func(t *testing.T, template string) {
		w := newWorld(t, ofEight(template))
		w.runTo("00:50")
		want(w, "warnings", problemsText(w.status("web").Warnings), "")
	})
}

func TestTheGateRegistersNoBootThatItRefuses(t *testing.T) {
	each(t, map[string]string{
		"failed":   "images: {ami-new: {boot: fails}}",
		"degraded": "{images: {ami-new: {boot: degraded}}, policies: {prod: {gate: {on_degraded: abandon}}}}",
	}, func(t *testing.T, text string) {
		w := newWorld(t, ofEight("balanced-rolling"), text)
		w.publish(newImage)
		w.runTo("03:00")
		w.wantRolledBack("web", "barred")
		want(w, "registrations", w.calls("elasticloadbalancing:RegisterTargets"), 0)
	})
}

func TestAStackThatCannotBeHeldIsStoppedOnceItOutrunsItsTargets(t *testing.T) {
	w := story(t, ofEight("balanced-pausing", "policies: {prod: {gate: {hold: never}}}"), neverServes)
	w.publish(newImage)
	w.runTo("03:00")
	w.wantRolledBack("web", "withheld", "before it had had its time", "refresh.warmup")
	want(w, "the fewest healthy targets", *w.tally("web").MinServing, 4)
}

func TestAnImageThatIsOnlySlowIsNotBarredByAStackThatCannotWait(t *testing.T) {
	w := story(t, ofEight("balanced-pausing", "policies: {prod: {gate: {hold: never}}}"), "images: {ami-new: {serves_after: 4m}}")
	w.publish(newImage)
	w.runTo("12:00")
	if code := w.status("web").Code; code == "barred" {
		t.Error("a sound image is barred")
	}
	w.wantQuarantined()
}

func TestAStackThatRollsItselfGoesOnOnceATargetIsHealthy(t *testing.T) {
	each(t, balancedStacks, func(t *testing.T, c balancedStack) {
		w := newWorld(t, c.text, "images: {ami-new: {serves_after: 100s}}")
		w.publish(newImage)
		w.runTo("01:45")
		w.wantOn("web", newImage)
		w.wantLaunched("web", 8)
		w.runTo("03:00")
		w.wantEvents("web", "started", "finished")
	})
}

func TestAnAlarmThatAHeldInstanceSetsOffCountsAgainstItsImage(t *testing.T) {
	each(t, heldStacks, func(t *testing.T, template string) {
		w := newWorld(t, ofEight(template), neverServes, prod("alarms: [web-errors]"))
		w.publish(newImage)
		w.runUntil("an unhealthy target", func() bool {
			return slices.ContainsFunc(w.Compute.Instances(), func(i *compute.Instance) bool { return i.Target == compute.TargetUnhealthy })
		})
		w.alarm("web-errors", "ALARM")
		w.RunFor(5 * time.Minute)
		w.alarm("web-errors", "OK")
		w.runTo("04:00")
		w.wantRolledBack("web", "barred", "web-errors")
		w.wantEvents("web", "started", "rolled-back")
	})
}

const lateService = "images: {ami-old: {serves_held: false}, ami-new: {serves_held: false}}"

func TestAServiceThatIsHealthyOnlyInServiceGetsNoImageBarredAndItsOwnerIsTold(t *testing.T) {
	each(t, heldStacks, func(t *testing.T, template string) {
		w := newWorld(t, ofEight(template), lateService)
		w.publish(newImage)
		w.runTo("06:00")
		want(w, "the status", w.status("web").Code, "control-failed")
		w.wantMentions("the remedy", w.status("web").Remedy, "gate.register")
		w.wantActionNeeded("web", true)
	})
}

func TestWithRegisteringOffSuchAServiceRollsAtOnce(t *testing.T) {
	each(t, heldStacks, func(t *testing.T, template string) {
		w := newWorld(t, ofEight(template), lateService, prod("gate: {register: false}"))
		w.publish(newImage)
		w.runTo("03:00")
		w.wantEvents("web", "started", "finished")
		want(w, "registrations", w.calls("elasticloadbalancing:RegisterTargets"), 0)
	})
}

func TestAStackThatEndsEveryInstanceFirstIsNotHeld(t *testing.T) {
	w := story(t, ofEight("balanced-refresh-ending-first"), lateService, prod("accept: [downtime]"))
	w.publish(newImage)
	w.runTo("03:00")
	w.wantEvents("web", "started", "finished")
}

func TestASlowControlDoesNotCostTheNextAttemptItsHold(t *testing.T) {
	w := story(t, ofEight("balanced-replacing-inline"), "images: {ami-old: {serves_after: 5m}, ami-new: {serves: false}}")
	w.publish(newImage)
	w.runTo("06:00")
	want(w, "the fewest healthy targets", *w.tally("web").MinServing, 8)
}

func TestAControlIsNotHeldWhileItsHealthCannotBeRead(t *testing.T) {
	w := story(t, ofEight("balanced-rolling"), neverServes)
	w.publish(newImage)
	w.runUntilPhase("web", "rolling-back")
	w.do("outage: {service: elasticloadbalancing, for: 1h}")
	w.RunFor(10 * time.Minute)
	w.wantOn("web", oldImage)
}

func TestAServiceThatIsOnlySlowIsStillHeld(t *testing.T) {
	each(t, heldStacks, func(t *testing.T, template string) {
		w := newWorld(t, ofEight(template), "images: {ami-old: {serves_after: 8m}, ami-new: {serves_after: 8m}}")
		w.publish(newImage)
		w.runTo("06:00")
		w.wantCurrent("web", newImage)
		want(w, "warnings", problemsText(w.status("web").Warnings), "")
	})
}

func TestAFirstBatchThatIsStillHeldHasOutrunNothing(t *testing.T) {
	w := story(t, "stacks: {web: {template: balanced-refresh, parameters: {Size: '20'}}}", prod("gate: {timeout: 10m}"),
		"images: {ami-old: {boot_time: 3m}, ami-new: {boot_time: 3m, serves_after: 100s}}")
	w.publish(newImage)
	w.runTo("04:00")
	w.wantEvents("web", "started", "finished")
}

func TestStatusWarnsOnceRegisteringHasBeenRefused(t *testing.T) {
	w := story(t, ofEight("balanced-replacing-inline"))
	w.do("deny: {actions: ['elasticloadbalancing:RegisterTargets'], for: 2h}")
	w.publish(newImage)
	w.runTo("03:00")
	w.wantWarning("web", "stack-outruns-health", "every healthy target", "elasticloadbalancing:RegisterTargets")
	w.publish(newerImage)
	w.RunFor(25 * time.Hour)
	w.wantCurrent("web", newerImage)
	want(w, "warnings once it is allowed again", problemsText(w.status("web").Warnings), "")
}

func TestStatusWarnsOfARefreshThatEndsEveryInstanceFirst(t *testing.T) {
	w := story(t, ofEight("balanced-refresh-ending-first"))
	w.runTo("00:50")
	w.wantWarning("web", "stack-outruns-health", "every healthy target")
}

func TestAnInstanceThatItsOwnerRegistersInMidBootIsNotJudgedYet(t *testing.T) {
	w := story(t, web("balanced"), "images: {ami-new: {boot_time: 7m}}")
	w.publish(newImage)
	w.runUntil("a launch", func() bool { return w.tally("web").Launched > 0 })
	w.RunFor(time.Minute)
	group := w.group("web")
	held := group.Instances[slices.IndexFunc(group.Instances, (*compute.Instance).Starting)]
	if _, err := w.Compute.LoadBalancing.RegisterTargets(t.Context(), &elasticloadbalancingv2.RegisterTargetsInput{
		TargetGroupArn: &group.TargetGroups[0], Targets: []types.TargetDescription{{Id: &held.ID}},
	}); err != nil {
		t.Fatal(err)
	}
	w.runTo("04:00")
	w.wantEvents("web", "started", "finished")
}

func TestTheHoldOfAFirstBatchIsNotTakenForEveryBatchsBoot(t *testing.T) {
	w := story(t, ofEight("balanced-rolling"), "images: {ami-new: {serves_after: 100s}}", prod("windows: [{cron: '0 1,7 * * ? *', duration: 45m}]"))
	w.publish(newImage)
	w.runTo("03:00")
	w.publish(newerImage)
	w.runTo("06:00")
	want(w, "warnings", problemsText(w.status("web").Warnings), "")
}

func TestAnOutageShowsInTheGroupThatIsBeingReplaced(t *testing.T) {
	w := story(t, ofEight("balanced-replacing-inline"))
	w.publish(newImage)
	w.runUntil("a launch", func() bool { return w.tally("web").Launched > 0 })
	w.do("fail_targets: {for: 12m}")
	w.runUntil("the attempt's end", func() bool { return len(w.told("web", "stopped"))+len(w.told("web", "rolled-back")) > 0 })
	w.wantMentions("the status", w.status("web").Reason, "the old instances fail them too")
	w.runTo("04:00")
	w.wantCurrent("web", newImage)
}

func TestAnImageThatNoControlCanBeComparedWithIsNotTriedForEver(t *testing.T) {
	w := story(t, ofEight("balanced-rolling"), neverServes, prod("gate: {timeout: 5m, reach_timeout: 5m}"), "images: {ami-old: {serves_after: 3m}, ami-newer: {serves_after: 3m}}")
	w.publish(newImage)
	w.runTo("47:00")
	w.wantMentions("the remedy", w.wantPhase("web", blocked, "control-failed").Remedy, "gate.timeout", "amiroll refresh")
	if attempts := len(w.told("web", "started")); attempts > 3 {
		t.Errorf("it was tried %d times", attempts)
	}
	w.publish(newerImage)
	w.runTo("60:00")
	w.wantCurrent("web", newerImage)
}
