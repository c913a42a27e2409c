package gate_test

import (
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/transport"
)

const readyCommand = `"ready_command": "curl -f localhost"`

func TestEachKindOfBoot(t *testing.T) {
	type image = scenario.Image
	for name, test := range map[string]struct {
		image       image
		gate        string
		want, cause string
		after       time.Duration
	}{
		"good":                      {image{}, "", "passed held", "", 100 * time.Second},
		"good on Windows":           {image{Windows: true}, "", "passed held", "", 100 * time.Second},
		"slow on Windows":           {image{Windows: true, BootTime: 20 * time.Minute}, "", "passed held", "", 20*time.Minute + 10*time.Second},
		"hung on Windows":           {image{Windows: true, Boot: "hangs"}, "", "unreachable held refused blames", "agent-never-registered", 30 * time.Minute},
		"slower than the hook":      {image{BootTime: 25 * time.Minute}, "", "passed held", "", 25*time.Minute + 10*time.Second},
		"done just in time":         {image{BootTime: 29*time.Minute + 45*time.Second}, "", "passed held", "", 29*time.Minute + 55*time.Second},
		"degraded":                  {image{Boot: "degraded"}, "", "degraded held", "schema-warning", 100 * time.Second},
		"degraded under abandon":    {image{Boot: "degraded"}, `"on_degraded": "abandon"`, "degraded held refused blames", "schema-warning", 100 * time.Second},
		"failed":                    {image{Boot: "fails"}, "", "failed held refused blames", "script-failed", 100 * time.Second},
		"hung":                      {image{Boot: "hangs"}, "", "timed-out held refused blames", "waits-for-unit", 30 * time.Minute},
		"hung, with a short limit":  {image{Boot: "hangs"}, `"timeout": "3m"`, "timed-out held refused blames", "waits-for-unit", 3 * time.Minute},
		"no agent":                  {image{Boot: "no-agent"}, "", "unreachable held refused blames", "agent-never-registered", 10 * time.Minute},
		"no agent, waited longer":   {image{Boot: "no-agent"}, `"reach_timeout": "35m"`, "unreachable held refused blames", "agent-never-registered", 35 * time.Minute},
		"ready late":                {image{ReadyTime: 5 * time.Minute}, readyCommand, "passed held", "", 400 * time.Second},
		"finished but never ready":  {image{Ready: "fails"}, readyCommand, "timed-out held refused blames", "not-ready", 30 * time.Minute},
		"failed, not enforced":      {image{Boot: "fails"}, `"enforce": false`, "failed held waived blames", "script-failed", 100 * time.Second},
		"no agent, not enforced":    {image{Boot: "no-agent"}, `"enforce": false`, "unreachable held waived blames", "agent-never-registered", 10 * time.Minute},
		"failed, with the gate off": {image{Boot: "fails"}, `"mode": "off"`, "unsupported held", "gate-off", 10 * time.Second},
		"reports a good boot":       {image{Boot: "no-agent"}, `"mode": "report"`, "passed held", "", 100 * time.Second},
		"reports a slow boot":       {image{BootTime: 20 * time.Minute}, `"mode": "report"`, "passed held", "", 20*time.Minute + 10*time.Second},
		"reports a failed boot":     {image{Boot: "fails"}, `"mode": "report"`, "failed held refused blames", "script-failed", 100 * time.Second},
		"reports a hung boot":       {image{Boot: "hangs"}, `"mode": "report"`, "timed-out held refused blames", "waits-for-unit", 30 * time.Minute},
		"never reports":             {image{Silent: true}, `"mode": "report"`, "unreachable held refused", "no-self-report", 10 * time.Minute},
	} {
		for _, noConfig := range []bool{false, true} {
			t.Run(name+map[bool]string{true: " with no gate config"}[noConfig], func(t *testing.T) {
				r := newRig(t, setup{image: test.image, gate: test.gate, noConfig: noConfig})
				v := r.expect(r.launch(newImage), test.want)[0]
				within(t, "the verdict", took(v), test.after, test.after+12*time.Second)
				if v.Cause != test.cause || v.Image != newImage || (v.Refused() && v.Remedy == "") {
					t.Errorf("got %+v", v)
				}
				if probes := r.calls("ssm:SendCommand"); strings.Contains(test.gate, `"mode"`) && probes > 0 {
					t.Errorf("sent %d commands", probes)
				}
			})
		}
	}
}

func TestTheEvidenceIsFiledBeforeTheInstanceIsAbandoned(t *testing.T) {
	for gate, tail := range map[string]bool{"": true, `"log_tail": false`: false} {
		r := newRig(t, setup{image: scenario.Image{Boot: "fails"}, gate: gate})
		i := r.launch(newImage)
		var filed []fleet.Verdict
		r.Gateway.Permit = func(_, _ string, input any) error {
			if _, answering := input.(*autoscaling.CompleteLifecycleActionInput); answering {
				filed = r.verdicts(i)
			}
			return nil
		}
		r.expect(i, "failed held refused blames")
		if len(filed) != 1 || filed[0].Module != "scripts-user" || strings.Contains(filed[0].Tail, "nginx.service failed") != tail {
			t.Errorf("under {%s}, on file at the answer: %+v", gate, filed)
		}
		contains(t, r.metrics.String(), `"Abandoned":1`, `"Policy":"prod"`)
	}
}

func TestAGoodBootIsAdmittedAtOnceAndCheaply(t *testing.T) {
	r := newRig(t, setup{image: scenario.Image{BootTime: 3 * time.Minute}})
	i := r.launch(newImage)
	r.expect(i, "passed held")
	finished, _ := i.Finished()
	within(t, "admission", i.Entered.Sub(finished), 0, 3*time.Second)
	contains(t, r.metrics.String(), `"Admitted":1,"BootSeconds":191`)
	if strings.Contains(r.metrics.String(), i.ID) || len(r.notices()) > 0 {
		t.Errorf("metrics %s, notifications %v", r.metrics.String(), r.notices())
	}
	total := 0
	for _, count := range r.Gateway.Counts() {
		total += count
	}
	if total > 25 {
		t.Errorf("made %d calls: %v", total, r.Gateway.Counts())
	}
}

func TestAnSSMOutageAdmitsOnlyKnownImagesAndBlamesNone(t *testing.T) {
	r := newRig(t, setup{})
	r.Gateway.StartOutage("ssm", 6*time.Hour)
	first, second, unknown := r.launch(oldImage), r.launch(oldImage), r.launch(newImage)
	r.expect(second, "unreachable held")
	r.expect(unknown, "unreachable held refused")
	within(t, "the verdict", took(r.expect(first, "unreachable held")[0]), 10*time.Minute, 11*time.Minute)
	if blind := strings.Count(r.metrics.String(), `"AdmittedBlind":1`); blind != 2 || len(r.notices()) != 1 {
		t.Fatalf("%d counted as blind, notifications %v", blind, r.notices())
	}
	notice := r.notices()[0]
	contains(t, notice.Message, oldImage, "ssm:SendCommand")
	if a := notice.Attributes; a["event"] != "admitted-blind" || a["workload"] != "web" || a["policy"] != "prod" {
		t.Errorf("got attributes %v", a)
	}
}

func TestWhenBlindAbandonRefusesAKnownImageToo(t *testing.T) {
	r := newRig(t, setup{gate: `"when_blind": "abandon"`})
	r.Gateway.StartOutage("ssm", time.Hour)
	r.expect(r.launch(oldImage), "unreachable held refused")
}

func TestAnImageInServiceIsKnownThoughTheCardLacksIt(t *testing.T) {
	r := newRig(t, setup{})
	r.expect(r.launch(newImage), "passed held")
	r.Gateway.StartOutage("ssm", time.Hour)
	r.expect(r.launch(newImage), "unreachable held")
}

func TestAShortSSMOutageLosesNoBoot(t *testing.T) {
	r := newRig(t, setup{})
	r.Gateway.StartOutage("ssm", 9*time.Minute+30*time.Second)
	r.expect(r.launch(newImage), "passed held")
}

func TestASilentAgentIsNotTheImagesFaultWhereNoAgentAnswers(t *testing.T) {
	r := newRig(t, setup{image: scenario.Image{Boot: "no-agent"}})
	for _, older := range r.web().Instances {
		older.Boot = compute.BootNoAgent
	}
	r.expect(r.launch(newImage), "unreachable held refused")
}

func TestASilentInstanceIsTheImagesFaultWhereOlderOnesReported(t *testing.T) {
	r := newRig(t, setup{image: scenario.Image{Silent: true}, gate: `"mode": "report"`})
	r.expect(r.launch(oldImage), "passed held")
	r.expect(r.launch(newImage), "unreachable held refused blames")
}

func TestAMissingPermissionIsNamed(t *testing.T) {
	for action, want := range map[string][]string{
		"ssm:SendCommand":                            {"unreachable held refused"},
		"ssm:GetCommandInvocation":                   {"unreachable held refused"},
		"ssm:DescribeInstanceInformation":            {"unreachable held refused"},
		"ec2:DescribeInstances":                      {"unreachable refused"},
		"autoscaling:RecordLifecycleActionHeartbeat": {"unreachable refused"},
		"autoscaling:CompleteLifecycleAction":        {"unreachable refused", "passed held"},
	} {
		t.Run(action, func(t *testing.T) {
			var image scenario.Image
			if action == "ssm:DescribeInstanceInformation" {
				image.Boot = "no-agent"
			}
			r := newRig(t, setup{image: image})
			r.drop(stateEvent)
			r.Gateway.Deny(transport.Denial{Actions: []string{action}})
			i := r.launch(newImage)
			r.RunFor(20 * time.Minute)
			verdicts := r.verdicts(i)
			if len(verdicts) != len(want) || summary(verdicts[0]) != want[0] || len(r.answers(i)) != 1 {
				t.Fatalf("got %+v and answers %v", verdicts, r.answers(i))
			}
			contains(t, verdicts[0].Reason, action)
		})
	}
}

func TestABypassAdmitsAtOnceAndEnds(t *testing.T) {
	r := newRig(t, setup{image: scenario.Image{Boot: "hangs"}})
	r.Gateway.StartOutage("ssm", 8*time.Minute)
	waiting := r.launch(newImage)
	r.RunFor(5 * time.Minute)
	r.bypass(10 * time.Minute)
	within(t, "letting go", took(r.expect(waiting, "unsupported held waived")[0]), 5*time.Minute, 5*time.Minute+5*time.Second)
	within(t, "admission", took(r.expect(r.launch(newImage), "unsupported held waived")[0]), 0, 12*time.Second)
	r.RunFor(10 * time.Minute)
	r.expect(r.launch(newImage), "timed-out held refused blames")
	if len(r.notices()) > 0 {
		t.Errorf("got notifications %v", r.notices())
	}
}

func TestRulesThatChangeDuringABootApplyToIt(t *testing.T) {
	r := newRig(t, setup{image: scenario.Image{Boot: "fails"}})
	i := r.launch(newImage)
	r.RunFor(99 * time.Second)
	lenient := policy.DefaultGate()
	lenient.Enforce = false
	r.config(lenient)
	r.expect(i, "failed held waived blames")
}
