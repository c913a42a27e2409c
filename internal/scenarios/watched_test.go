package scenarios

import (
	"strings"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/sandbox/compute"
)

// needing is scenario text for the one stack, with needs that its template does not show.
func needing(template, needs string) string {
	return "stacks: {web: {template: " + template + ", boot_needs: [" + needs + "]}}"
}

func (w *world) wantWatched(workload string, phrases ...string) {
	w.t.Helper()
	group := w.status(workload).Groups[0]
	want(w, workload+" is watched", group.Watched, len(phrases) > 0)
	w.wantMentions("why "+workload+" is watched", group.Reason, phrases...)
}

func (w *world) wantActionNeeded(workload string, wanted bool) {
	w.t.Helper()
	want(w, "action_needed of "+workload, w.status(workload).ActionNeeded, wanted)
}

// wantServing requires that many instances of the image to be in service throughout the time.
func (w *world) wantServing(group, image string, count int, length time.Duration) {
	w.t.Helper()
	for end := w.World.Now().Add(length); w.World.Now().Before(end) && !w.t.Failed(); w.RunFor(10 * time.Second) {
		want(w, "instances of "+image+" in service", w.tally(group).InService[image], count)
	}
}

func TestABootThatSignalsItsStackIsHeldAndScalesOut(t *testing.T) {
	w := story(t, web("signals"))
	w.do("set_capacity: {stack: web, desired: 5}")
	w.publish(newImage)
	w.runTo("02:30")
	w.wantCurrent("web", newImage)
	w.wantHook("web", "CONTINUE")
	w.wantWatched("web")
	want(w, "instances abandoned", w.tally("web").Abandoned, 0)
}

func TestAGroupWhoseScriptsRuleOutAHookIsWatchedAndStillRolls(t *testing.T) {
	each(t, map[string]obstacle{
		"a wait for the balancer": {text: web("awaits-balancer"), mentions: []string{"user data", "target-in-service"}},
		"its own protection":      {text: web("protects-itself"), mentions: []string{"user data", "set-instance-protection"}},
		"the policy's word":       {text: "{" + needing("plain", "in-service") + ", " + prod("gate: {hold: never}") + "}", mentions: []string{"gate.hold"}},
	}, func(t *testing.T, c obstacle) {
		w := newWorld(t, c.text)
		w.do("set_capacity: {stack: web, desired: 4}")
		w.runTo("00:13")
		w.wantOn("web", oldImage)
		w.publish(newImage)
		w.runTo("02:30")
		w.wantCurrent("web", newImage)
		w.wantLaunched("web", 5)
		w.wantWatched("web", c.mentions...)
		w.wantActionNeeded("web", false)
		w.wantEvents("web", "started", "finished")
		want(w, "hooks attached", len(facts[compute.HookPut](w)), 0)
	})
}

func TestNoOldInstanceOfAWatchedGroupEndsForOneThatHasNotPassed(t *testing.T) {
	type bad struct {
		boot     string
		attempts int
	}
	each(t, map[string]bad{"fails": {"fails", 1}, "hangs": {"hangs", 2}, "is silent": {"no-agent", 2}}, func(t *testing.T, c bad) {
		w := newWorld(t, web("awaits-balancer"), "images: {ami-bad: {boot: "+c.boot+"}}")
		w.publish(badImage)
		w.runUntilServing("web", badImage, 1)
		for range 360 {
			w.RunFor(20 * time.Second)
			if serving := w.tally("web").InService; serving[badImage] > 1 || serving[oldImage] < 3 {
				t.Fatalf("in service: %v", serving)
			}
		}
		w.wantRolledBack("web", badImage)
		want(w, "launches of the bad image", w.launchesOf(badImage), c.attempts)
		want(w, "rollbacks announced", len(w.told("web", "rolled-back")), c.attempts)
		w.wantActionNeeded("web", true)
	})
}

func TestAWatchedGroupWhoseNewImageBootsSlowlyGetsALongerWarmup(t *testing.T) {
	w := story(t, web("awaits-balancer"), "images: {ami-new: {boot_time: 14m}}")
	w.publish(newImage)
	w.runTo("04:30")
	w.wantCurrent("web", newImage)
	w.wantEvents("web", "started", "rolled-back", "started", "finished")
}

func TestAHookComesOffWhenNewScriptsRuleItOut(t *testing.T) {
	w := story(t, onAlias)
	w.do("update_stack: {name: web, template: awaits-balancer}")
	w.RunFor(time.Minute)
	w.do("set_capacity: {stack: web, desired: 5}")
	w.runTo("00:30")
	w.wantOn("web", oldImage)
	w.wantHook("web", "none")
	want(w, "instances abandoned", w.tally("web").Abandoned, 0)
	w.do("update_stack: {name: web, template: plain}")
	w.runTo("00:50")
	w.wantHook("web", "CONTINUE")
	w.wantWatched("web")
}

func TestAHookThatFailsItsProbationComesOff(t *testing.T) {
	type hidden struct {
		need      string
		abandoned int
	}
	each(t, map[string]hidden{"a wait": {"in-service", 0}, "a call": {"no-hook", 2}}, func(t *testing.T, c hidden) {
		w := newWorld(t, needing("plain", c.need))
		want(w, "the hook is on probation", w.status("web").Groups[0].Probation, true)
		w.do("set_capacity: {stack: web, desired: 5}")
		w.RunFor(2*90*time.Second + 5*time.Minute + 30*time.Second)
		w.wantOn("web", oldImage)
		w.runTo("00:35")
		w.wantHook("web", "none")
		w.wantWatched("web", "i-0")
		w.publish(newImage)
		w.runTo("03:00")
		w.wantCurrent("web", newImage)
		w.wantEvents("web", "hook-removed", "started", "finished")
		want(w, "at most so many were abandoned", w.tally("web").Abandoned <= c.abandoned, true)
	})
}

func TestOneFailedProbationDoesNotKeepTheHookOffForGood(t *testing.T) {
	w := story(t, needing("plain", "in-service"))
	w.do("set_capacity: {stack: web, desired: 4}")
	w.runTo("167:00")
	w.wantHook("web", "none")
	w.runTo("169:00")
	w.wantHook("web", "CONTINUE")
}

func TestTheHookReturnsOnceBootsWorkIfTheyFailedWithoutItToo(t *testing.T) {
	w := story(t, needing("plain", "alone"))
	w.do("set_capacity: {stack: web, desired: 4}")
	w.runTo("00:30")
	w.wantHook("web", "none")
	w.do("set_capacity: {stack: web, desired: 5}")
	w.runTo("00:45")
	w.wantPhase("web", blocked, "launches-refused", "no hook")
	w.do("update_stack: {name: web, boot_needs: []}")
	w.runTo("00:50")
	w.do("set_capacity: {stack: web, desired: 6}")
	w.runTo("01:15")
	w.wantPhase("web", current)
	w.wantHook("web", "CONTINUE")
}

func TestProbationEndsWithOneGoodLaunchAndBeginsAgainWithNewScripts(t *testing.T) {
	w := story(t, onAlias)
	w.do("set_capacity: {stack: web, desired: 4}")
	w.runTo("00:25")
	want(w, "the hook is on probation", w.status("web").Groups[0].Probation, false)
	w.do("update_stack: {name: web, template: signals, boot_needs: [in-service]}")
	w.runTo("00:35")
	w.do("set_capacity: {stack: web, desired: 5}")
	w.runTo("00:55")
	w.wantOn("web", oldImage)
	w.wantEvents("web", "hook-removed")
}

func TestHoldAlwaysAttachesWhateverTheScriptsShow(t *testing.T) {
	w := story(t, needing("awaits-balancer", ""), prod("gate: {hold: always}"))
	w.publish(badImage)
	w.runTo("02:00")
	w.wantRolledBack("web")
	w.wantNeverServed("web", badImage)
}

func TestAnInlineHookThatItsBootWaitsOnNeedsAPersonAndPreventsNoLaunch(t *testing.T) {
	w := story(t, web("awaits-balancer-inline"))
	w.wantPhase("web", blocked, "inline-hook-unworkable", "target-in-service", "gate.hold")
	w.wantActionNeeded("web", true)
	w.do("set_capacity: {stack: web, desired: 5}")
	w.runTo("00:13")
	w.wantOn("web", oldImage)
	w.do("set_policy: {name: prod, policy: {gate: {hold: never}}}")
	w.runTo("00:20")
	w.wantPhase("web", current)
	w.wantEvents("web", "blocked")
	want(w, "hooks changed or removed", len(facts[compute.HookPut](w))+len(facts[compute.HookDeleted](w)), 0)
}

func TestRefusedLaunchesNeedAPersonUntilOnePasses(t *testing.T) {
	w := story(t, needing("inline", "no-hook"))
	w.do("set_capacity: {stack: web, desired: 4}")
	w.runTo("03:00")
	w.wantPhase("web", blocked, "launches-refused", "i-0", oldImage, "script", "gate.hold")
	w.wantActionNeeded("web", true)
	want(w, "the metric counts it", strings.Contains(w.metrics.String(), `"ActionNeeded":1`), true)
	w.do("update_stack: {name: web, boot_needs: []}")
	w.runTo("04:30")
	w.wantCurrent("web", oldImage)
	w.wantActionNeeded("web", false)
	w.wantEvents("web", "blocked")
}

func TestRefusedLaunchesDoNotKeepABetterImageFromRolling(t *testing.T) {
	w := story(t, "stacks: {web: {template: inline, fails_on: [ami-old]}}")
	w.do("set_capacity: {stack: web, desired: 4}")
	w.publish(newImage)
	w.runTo("00:50")
	w.wantPhase("web", blocked, "launches-refused")
	w.runTo("02:30")
	w.wantCurrent("web", newImage)
}

func TestFailedBootsOfAWatchedGroupAreFoundThoughAllEventsAreLost(t *testing.T) {
	w := story(t, needing("awaits-balancer", "alone"))
	w.do("outage: {service: events, for: 10m}")
	w.do("set_capacity: {stack: web, desired: 5}")
	w.runTo("00:40")
	w.wantPhase("web", blocked, "launches-refused")
}

func TestObservingSendsNoProbeAndAbandonsNothingUnderAnInlineHook(t *testing.T) {
	w := story(t, "stacks: {web: {template: inline, fails_on: [ami-old]}}", prod("mode: observe"))
	w.do("set_capacity: {stack: web, desired: 5}")
	w.runTo("00:12")
	w.wantOn("web", oldImage)
	w.wantServing("web", oldImage, 5, 5*time.Minute)
	want(w, "commands sent", w.calls("ssm:SendCommand"), 0)
}

func TestAGateThatCannotDoItsWorkSaysSoInAMetric(t *testing.T) {
	each(t, map[string]string{"the table": "dynamodb:*", "Run Command": "ssm:SendCommand", "the hook": "autoscaling:CompleteLifecycleAction"}, func(t *testing.T, action string) {
		w := newWorld(t, onAlias)
		want(w, "a sound gate counts errors", strings.Contains(w.metrics.String(), "GateErrors"), false)
		w.do("deny: {actions: ['%s'], function: gate, for: 20m}", action)
		w.do("set_capacity: {stack: web, desired: 4}")
		w.runTo("00:15")
		w.metrics.Reset()
		w.runTo("00:18")
		want(w, "the gate goes on counting errors", strings.Contains(w.metrics.String(), "GateErrors"), true)
	})
}

func TestARequestThatASlowBootEndsSaysToSendItAgain(t *testing.T) {
	w := newWorld(t, web("awaits-balancer"), prod("windows: []"), "images: {ami-new: {boot_time: 14m}}")
	w.do("set_capacity: {stack: web, desired: 4}")
	w.runTo("00:13")
	w.publish(newImage)
	first := w.order(refreshAll)
	w.runTo("02:30")
	w.wantOutcome(first, "failed")
	w.wantOn("web", oldImage)
	w.wantMentions("the warnings", problemsText(w.status("web").Warnings), "longer warm-up", "run `amiroll refresh web --reason WHY` again")

	second := w.order(refreshAll)
	w.runTo("08:00")
	w.wantOutcome(second, "done")
	w.wantCurrent("web", newImage)
}

func TestAFailedBootCountsThoughItWasScaledInBeforeTheRollerLooked(t *testing.T) {
	w := story(t, web("awaits-balancer"), prod("bake: 1h"))
	w.publish(newImage)
	w.runUntilPhase("web", baking)
	w.do("outage: {service: roller, for: 15m}")
	w.do("fail_boots: {for: 1m}")
	w.do("set_capacity: {stack: web, desired: 4}")
	w.RunFor(10 * time.Minute)
	failing := w.group("web").Instances[len(w.group("web").Instances)-1]
	w.do("set_capacity: {stack: web, desired: 3}")
	w.group("web").Terminate(failing, compute.Cause{Why: compute.ScaleIn})
	w.RunFor(15 * time.Minute)
	want(w, "the phase", w.status("web").Phase, "rolling-back")
}

func TestAWatchedGroupThatAnOutageHasStoppedSaysHowToGoOn(t *testing.T) {
	w := story(t, "groups: {web: {image: ami-old, desired: 4, max: 20}}", editedGroups, prod("gate: {hold: never, reach_timeout: 3m}"))
	w.troubled = true
	w.publish(newImage)
	w.runTo("01:01")
	w.do("outage: {service: ssm, for: 45m}")
	w.runTo("03:30")
	w.wantPhase("web", blocked, "gate-blind", "next window", "amiroll refresh")
}
