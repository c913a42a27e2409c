package gate_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ssm"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/functions"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/sandbox/transport"
)

func TestACrashAtAnyCallChangesOnlyTheTiming(t *testing.T) {
	quick := func(boot string) scenario.Image { return scenario.Image{Boot: boot, BootTime: 30 * time.Second} }
	for name, test := range map[string]struct {
		setup setup
		lost  string
		want  string
	}{
		"good":            {setup{image: quick("ok")}, "", "passed held"},
		"good, tokenless": {setup{image: quick("ok")}, launchEvent, "passed held"},
		"bad":             {setup{image: quick("fails")}, stateEvent, "failed held refused blames"},
		"blind":           {setup{image: quick("no-agent"), gate: `"reach_timeout": "30s", "enforce": false`}, stateEvent, "unreachable held waived blames"},
		"self-reported":   {setup{image: quick("fails"), gate: reportMode}, "", "failed held refused blames"},
	} {
		t.Run(name, func(t *testing.T) {
			for point, crashed := 2, true; crashed; point++ {
				t.Run(fmt.Sprint(point), func(t *testing.T) {
					r := newRig(t, test.setup)
					r.drop(test.lost)
					r.Gateway.Faults.CrashAt = &transport.CrashPoint{Call: point / 2, AfterEffect: point%2 == 1}
					crashed = false
					r.expect(r.launch(newImage), test.want)
					crashed = len(sim.Facts[transport.Crashed](r.World.Journal)) > 0
					if (!crashed && point < 30) || (name == "blind") != (len(r.notices()) > 0) {
						t.Errorf("crashed: %t, notifications: %v", crashed, r.notices())
					}
				})
			}
		})
	}
}

// remind sends the checks that follow a bypass or a survey.
func (r *rig) remind() {
	for _, i := range r.web().Instances {
		if (fleet.Instance{State: i.Lifecycle}).Held() {
			r.send(fleet.BootCheck{Kind: fleet.CheckHeld, Instance: i.ID, Group: "web"})
		}
	}
}

func (r *rig) survey() {
	r.remind()
	r.World.After(5*time.Minute, r.survey)
}

func TestFaultsOfEveryKindChangeOnlyTheTiming(t *testing.T) {
	want := map[compute.Boot]string{
		compute.BootOK: "passed held", compute.BootDegraded: "degraded held",
		compute.BootFails: "failed held refused blames", compute.BootHangs: "timed-out held refused blames",
	}
	boots := []compute.Boot{compute.BootOK, compute.BootFails, compute.BootDegraded, compute.BootHangs}
	for seed := range uint64(60) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			gate := `"timeout": "8m", "mode": "` + []string{"probe", "probe", "report"}[seed%3] + `"`
			r := newRig(t, setup{gate: gate, noConfig: seed%2 == 1, change: func(s *scenario.Scenario, _ *scenario.Group) {
				s.Seed, s.Faults = seed, scenario.Faults{
					LoseEvents: 0.3, RepeatEvents: 0.3, LateEvents: 0.1, Throttle: 0.1, Crash: 0.02,
					LoseAnswers: 0.03, Timeout: 0.003, StaleReads: 0.2, ShortPages: 0.2,
				}
			}})
			r.survey()
			var launched []*compute.Instance
			for _, boot := range boots {
				r.Compute.BootOf = func(*compute.Instance) compute.Boot { return boot }
				launched = append(launched, r.launch(newImage))
			}
			r.RunFor(20 * time.Minute)
			for _, i := range launched {
				r.expect(i, want[i.Boot])
			}
		})
	}
}

func TestAnOutageOfAnyServiceOnlyDelaysTheGate(t *testing.T) {
	for _, service := range []string{"autoscaling", "ec2", "dynamodb", "sqs", "ssm"} {
		for _, from := range []time.Duration{0, 90 * time.Second} {
			t.Run(fmt.Sprint(service, " from ", from), func(t *testing.T) {
				r := newRig(t, setup{})
				r.useImage(newImage)
				r.check(r.Compute.SetDesired(r.web(), 14))
				r.RunFor(from)
				r.Gateway.StartOutage(service, 8*time.Minute)
				r.RunFor(12 * time.Minute)
				for _, i := range r.web().Instances[2:] {
					r.expect(i, "passed held")
				}
				if failed := sim.Facts[functions.Failed](r.World.Journal); len(failed) > 0 || r.web().InService() != 14 {
					t.Errorf("%d in service; invocations failed: %v", r.web().InService(), failed)
				}
			})
		}
	}
}

func TestAnAnswerRepeatedWithoutATokenDoesNotReachTheNextHook(t *testing.T) {
	r, i := warmRig(t, setup{gate: readyCommand}, "Stopped", true, launchEvent)
	r.Gateway.Permit = func(_, action string, _ any) error {
		if action == "autoscaling:CompleteLifecycleAction" {
			r.Gateway.Permit = nil
			r.Gateway.StartOutage("gate", 5*time.Minute)
		}
		return nil
	}
	r.until("the pool", func() bool { return i.State == "stopped" })
	r.Scenario.Images[newImage] = scenario.Image{Ready: "fails"}
	r.check(r.Compute.SetDesired(r.web(), 3))
	r.expect(i, "passed held", "timed-out held refused blames")
}

func TestProbesThatEndAtOnceAreNotSentAtSpeed(t *testing.T) {
	r := newRig(t, setup{image: scenario.Image{BootTime: 10 * time.Minute}})
	r.Gateway.Permit = func(_, _ string, input any) error {
		if command, ok := input.(*ssm.SendCommandInput); ok {
			command.Parameters["waitSeconds"] = []string{"0"}
		}
		return nil
	}
	r.expect(r.launch(newImage), "passed held")
	if sent := r.calls("ssm:SendCommand"); sent > 65 {
		t.Errorf("sent %d probes in ten minutes", sent)
	}
}
