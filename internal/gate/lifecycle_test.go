package gate_test

import (
	"fmt"
	"maps"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/queue"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/sandbox/transport"
)

func TestLostEventsCostUnderAMinute(t *testing.T) {
	for _, test := range []struct {
		lost []string
		most time.Duration
	}{
		{[]string{launchEvent}, 3 * time.Second}, {[]string{stateEvent}, 3 * time.Second},
		{[]string{commandEvent}, 57 * time.Second}, {[]string{launchEvent, commandEvent}, 57 * time.Second},
	} {
		for boot := 40 * time.Second; boot < 5*time.Minute; boot += 23 * time.Second {
			r := newRig(t, setup{image: scenario.Image{BootTime: boot}})
			r.drop(test.lost...)
			i := r.launch(newImage)
			decided := r.expect(i, "passed held")[0].Decided
			finished, _ := i.Finished()
			within(t, fmt.Sprint("admitting a boot of ", boot, " without ", test.lost), decided.Sub(finished), 0, test.most)
		}
	}
}

func TestTheFirstStateChangeAloneStandsInForTheHooksEvent(t *testing.T) {
	r := newRig(t, setup{})
	r.Bus.Drop = func(e sim.Event) bool {
		return e.DetailType == launchEvent || (e.DetailType == stateEvent && e.Detail.(map[string]any)["state"] == "running")
	}
	within(t, "the verdict", took(r.expect(r.launch(newImage), "passed held")[0]), 100*time.Second, 103*time.Second)
}

func TestALaunchIsJudgedByProcessesThatShareNoMemory(t *testing.T) {
	r := newRig(t, setup{image: scenario.Image{BootTime: 3 * time.Minute}})
	r.World.Latencies["environment-life"] = 0
	within(t, "the verdict", took(r.expect(r.launch(newImage), "passed held")[0]), 190*time.Second, 193*time.Second)
}

// For a moment after an upgrade, the role may still be the earlier release's.
func TestALaunchIsJudgedWithoutBatchReads(t *testing.T) {
	r := newRig(t, setup{})
	r.Gateway.Deny(transport.Denial{Actions: []string{"dynamodb:BatchGetItem"}})
	r.expect(r.launch(newImage), "passed held")
	contains(t, r.metrics.String(), "GateErrors")
}

func TestADirectNotificationServesAsTheEvent(t *testing.T) {
	r := newRig(t, setup{hook: scenario.Hook{Direct: true}})
	r.drop(launchEvent, stateEvent)
	r.expect(r.launch(newImage), "passed held")
}

func TestTheSurveysCheckFindsALaunchWithNoEvents(t *testing.T) {
	r := newRig(t, setup{image: scenario.Image{BootTime: 10 * time.Minute}})
	r.drop(launchEvent, stateEvent)
	i := r.launch(newImage)
	for range 3 {
		r.RunFor(2 * time.Minute)
		r.send(fleet.BootCheck{Kind: fleet.CheckHeld, Instance: i.ID, Group: "web"})
	}
	if r.RunFor(2 * time.Second); r.Queue.Len() != 1 {
		t.Errorf("%d messages track one instance", r.Queue.Len())
	}
	r.expect(i, "passed held")
}

func TestInstancesThatAreNotTheGatesAreDroppedCheaply(t *testing.T) {
	r := newRig(t, setup{noHook: true, change: func(_ *scenario.Scenario, g *scenario.Group) {
		g.Hooks = []scenario.Hook{{Name: "theirs", AnswerAfter: 5 * time.Minute, Direct: true}}
	}})
	i := r.launch(newImage)
	_, err := r.Compute.RunInstance(compute.LaunchData{Image: newImage, InstanceType: "t3.small"})
	r.check(err)
	r.RunFor(2 * time.Minute)
	r.send(fleet.BootCheck{Kind: fleet.CheckHeld, Instance: i.ID, Group: "web"})
	if r.RunFor(2 * time.Second); r.Queue.Len() > 0 {
		t.Errorf("%d messages are kept", r.Queue.Len())
	}
	r.expect(i)
	if calls := sim.Facts[*sim.Call](r.World.Journal); len(calls) > 0 || r.calls("dynamodb:PutItem") > 0 {
		t.Errorf("made calls %v", r.Gateway.Counts())
	}
}

func TestAnotherHookOnTheGroupIsLeftAlone(t *testing.T) {
	for _, inTurn := range []bool{false, true} {
		for _, mode := range []string{"probe", "report"} {
			for _, lost := range []string{"", launchEvent} {
				t.Run(fmt.Sprint(mode, " in turn ", inTurn, " lost ", lost), func(t *testing.T) {
					r := newRig(t, setup{gate: `"mode": "` + mode + `"`, change: func(s *scenario.Scenario, g *scenario.Group) {
						s.Readings[compute.HooksRunInTurn] = inTurn
						g.Hooks = append([]scenario.Hook{{Name: "theirs", AnswerAfter: 20 * time.Minute, Direct: true}}, g.Hooks...)
					}})
					r.drop(lost)
					i := r.launch(newImage)
					r.RunFor(10 * time.Minute)
					r.send(fleet.BootCheck{Kind: fleet.CheckHeld, Instance: i.ID, Group: "web"})
					r.RunFor(12 * time.Minute)
					r.expect(i, "passed held")
					within(t, "entering service", i.Entered.Sub(i.Launched), 20*time.Minute, 21*time.Minute)
				})
			}
		}
	}
}

func TestHeartbeatsKeepTheShortestHookAlive(t *testing.T) {
	r := newRig(t, setup{image: scenario.Image{BootTime: 20 * time.Minute}, hook: scenario.Hook{Timeout: 30 * time.Second}})
	r.expect(r.launch(newImage), "passed held")
}

func TestADayLongTimeoutOutlastsTheReceiveCount(t *testing.T) {
	r := newRig(t, setup{image: scenario.Image{BootTime: 23 * time.Hour}, gate: `"timeout": "24h"`})
	r.expect(r.launch(newImage), "passed held")
}

func TestAnInstanceTerminatedWhileHeldGetsNoVerdict(t *testing.T) {
	for _, at := range []time.Duration{12 * time.Second, time.Minute, 9*time.Minute + 55*time.Second} {
		for _, boot := range []string{"hangs", "no-agent"} {
			r := newRig(t, setup{image: scenario.Image{Boot: boot}})
			i := r.launch(newImage)
			r.RunFor(at)
			r.Compute.Kill(i)
			r.expect(i)
			contains(t, r.boot(i).Gone, "the instance is")
			within(t, "noticing", r.boot(i).GoneAt.Sub(i.Launched), at, at+4*time.Minute)
		}
	}
}

func TestARebootDuringAProbeIsProbedAgain(t *testing.T) {
	r := newRig(t, setup{})
	i := r.launch(newImage)
	r.RunFor(time.Minute)
	r.Compute.Reboot(i)
	if v := r.expect(i, "failed held refused blames")[0]; v.Cause != "scripts-interrupted" || took(v) > 5*time.Minute {
		t.Errorf("got %+v", v)
	}
}

func TestAfterAGateOutageItLooksBeforeItTimesOut(t *testing.T) {
	for _, mode := range []string{"probe", "report"} {
		for _, down := range []time.Duration{0, 3 * time.Minute} {
			r := newRig(t, setup{image: scenario.Image{BootTime: 20 * time.Minute}, gate: `"mode": "` + mode + `"`, hook: scenario.Hook{Timeout: 2 * time.Hour}})
			i := r.launch(newImage)
			r.RunFor(down)
			r.Gateway.StartOutage("gate", time.Hour)
			r.expect(i, "passed held")
		}
	}
}

func TestAnExpiredActionIsFinalAndHarmless(t *testing.T) {
	for result, want := range map[string][]string{fleet.Continue: {"failed refused blames"}, fleet.Abandon: nil} {
		for _, down := range []time.Duration{0, time.Minute} {
			r := newRig(t, setup{image: scenario.Image{Boot: "fails"}, hook: scenario.Hook{DefaultResult: result}})
			i := r.launch(newImage)
			r.RunFor(down)
			r.Gateway.StartOutage("gate", time.Hour)
			r.expect(i, want...)
			within(t, "emptying the queue", r.World.Now().Sub(i.Launched), time.Hour, 66*time.Minute)
		}
	}
}

func TestAGateThatCannotWriteLetsTheHookTimeOut(t *testing.T) {
	for _, after := range []time.Duration{0, time.Minute} {
		r := newRig(t, setup{hook: scenario.Hook{DefaultResult: fleet.Continue}})
		i := r.launch(oldImage)
		r.RunFor(after)
		r.Gateway.Deny(transport.Denial{Actions: []string{"dynamodb:PutItem"}})
		if r.RunFor(17 * time.Minute); i.Lifecycle != compute.InService {
			t.Errorf("the instance is still %s", i.Lifecycle)
		}
	}
}

// warmRig has launched one instance into a warm pool.
func warmRig(t *testing.T, s setup, state string, listed bool, lost ...string) (*rig, *compute.Instance) {
	s.change = func(plan *scenario.Scenario, _ *scenario.Group) {
		plan.Readings[compute.InstanceListingHasWarmPool] = listed
	}
	r := newRig(t, s)
	r.drop(lost...)
	r.useImage(newImage)
	r.check(r.web().Update(compute.Cause{}, func(spec *compute.GroupSpec) {
		spec.WarmPool = &compute.WarmPool{MaxPrepared: new(3), State: state}
	}))
	r.until("a launch into the pool", func() bool { return len(r.web().Instances) == 3 })
	return r, r.web().Instances[2]
}

func (r *rig) leavePool(i *compute.Instance) {
	r.RunFor(24 * time.Hour)
	r.check(r.Compute.SetDesired(r.web(), 3))
	r.until("leaving the pool", func() bool { return !i.Warm() })
	r.Compute.Suspend(r.web(), "Launch")
}

func TestAWarmPoolsTwoHooksAreBothAnswered(t *testing.T) {
	for _, state := range []string{"Stopped", "Running", "Hibernated"} {
		for _, gate := range []string{"", readyCommand, `"mode": "report"`} {
			for _, lost := range []string{"", launchEvent} {
				t.Run(fmt.Sprint(state, " ", gate, " lost ", lost), func(t *testing.T) {
					r, i := warmRig(t, setup{gate: gate}, state, state == "Running", lost)
					r.expect(i, "passed held")
					probes := r.calls("ssm:SendCommand")
					r.leavePool(i)
					if lost != "" && state == "Running" {
						// An instance that was running has no state change either.
						r.send(fleet.BootCheck{Kind: fleet.CheckHeld, Instance: i.ID, Group: "web"})
					}
					within(t, "the second hook", took(r.expect(i, "passed held", "passed held")[1]), 0, time.Minute)
					if again := r.calls("ssm:SendCommand") > probes; again != (gate == readyCommand) || i.Interrupted || i.Lifecycle != compute.InService {
						t.Errorf("probed again: %t; cut short: %t; now %s", again, i.Interrupted, i.Lifecycle)
					}
				})
			}
		}
	}
}

func TestAFailedFirstBootIsNotForgottenInTheWarmPool(t *testing.T) {
	r, i := warmRig(t, setup{image: scenario.Image{Boot: "fails"}, gate: `"enforce": false`}, "Stopped", true)
	r.expect(i, "failed held waived blames")
	enforced := r.Policies["prod"].Gate
	enforced.Enforce = true
	r.config(enforced)
	i.Boot = compute.BootOK
	r.leavePool(i)
	r.expect(i, "failed held waived blames", "failed held refused blames")
}

func TestAServiceThatDoesNotComeBackFromTheWarmPoolIsAbandoned(t *testing.T) {
	for _, mode := range []string{"probe", "report"} {
		r, i := warmRig(t, setup{gate: readyCommand + `, "mode": "` + mode + `"`}, "Stopped", true)
		r.expect(i, "passed held")
		r.Scenario.Images[newImage] = scenario.Image{Ready: "fails"}
		r.leavePool(i)
		within(t, "the second hook", took(r.expect(i, "passed held", "timed-out held refused blames")[1]), 30*time.Minute, 31*time.Minute)
	}
}

// The sandbox replaces no root volumes. A running warm pool gives a second action on one instance, whose event is then reworded.
func TestANewRootVolumeIsANewBoot(t *testing.T) {
	r, i := warmRig(t, setup{}, "Running", true)
	r.expect(i, "passed held")
	i.Boot = compute.BootFails
	r.Bus.Drop = func(e sim.Event) bool {
		if e.DetailType != launchEvent {
			return false
		}
		detail := maps.Clone(e.Detail.(map[string]any))
		detail["Origin"], detail["Action"] = "AutoScalingGroup", "ReplaceRootVolume"
		r.Queue.Send(event(launchEvent, detail), queue.SenderID("events"), 0)
		return true
	}
	r.leavePool(i)
	r.expect(i, "passed held", "failed held refused blames")
}

func TestTheFirstHooksEventRepeatedLateDoesNotAnswerTheSecond(t *testing.T) {
	r, i := warmRig(t, setup{image: scenario.Image{ReadyTime: 5 * time.Minute}, gate: readyCommand}, "Stopped", true)
	var first string
	r.Bus.Drop = func(e sim.Event) bool {
		if e.DetailType == launchEvent && first == "" {
			first = event(launchEvent, e.Detail)
		}
		return false
	}
	r.expect(i, "passed held")
	r.leavePool(i)
	r.Queue.Send(first, queue.SenderID("events"), time.Minute)
	within(t, "the second hook", took(r.expect(i, "passed held", "passed held")[1]), 5*time.Minute, 6*time.Minute)
}
