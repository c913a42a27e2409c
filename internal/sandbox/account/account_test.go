package account_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ssm"

	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/functions"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/settings"
)

const (
	imageA, imageB = "ami-0aaaaaaaaaaaaaaaa", "ami-0bbbbbbbbbbbbbbbb"
	head           = `start: 2027-01-04T09:00:00Z
run_for: 2h
images: {` + imageA + `: {}, ` + imageB + `: {}}
parameters: {/golden/web: ` + imageA + `}
stacks: {web: {template: web.yaml, parameters: {Image: /golden/web}}}
groups: {api: {image: "resolve:ssm:/golden/web", desired: 2}}
`
)

func build(text string, options account.Options) (*account.Account, error) {
	parsed, err := scenario.Parse(text, scenario.Folder("../testdata"))
	if err != nil {
		return nil, err
	}
	return account.New(parsed, options)
}

func run(t *testing.T, text string, options account.Options) *account.Account {
	t.Helper()
	built, err := build(text, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(built.Close)
	built.Run()
	return built
}

// recorder is a function that notes each payload, makes one call, and answers with the payload.
type recorder struct {
	seen  *[]string
	ssm   *ssm.Client
	given settings.Settings
}

func record(seen *[]string) account.Factory {
	return func(cfg aws.Config, given settings.Settings, _ settings.Clock) functions.Handler {
		return recorder{seen, ssm.NewFromConfig(cfg), given}
	}
}

func (r recorder) Invoke(ctx context.Context, payload []byte) ([]byte, error) {
	*r.seen = append(*r.seen, string(payload))
	r.given.Log.Info("invoked")
	_, err := r.ssm.GetParameters(ctx, &ssm.GetParametersInput{Names: []string{"/golden/web"}})
	if bytes.Contains(payload, []byte("Records")) {
		return nil, err
	}
	return payload, err
}

func count(seen []string, part string) int { return strings.Count(strings.Join(seen, "\n"), part) }

func TestTheRollerIsWokenByTicksWindowsAndEvents(t *testing.T) {
	var seen []string
	var logs bytes.Buffer
	run(t, head+`policies: {p: {select: {groups: [api]}, windows: [{cron: "0/30 * * * ? *", duration: 10m}]}}
timeline:
- {after: 1m, update_stack: {name: web, parameters: {Size: "3"}}}
- {after: 1m, start_refresh: {group: api}}
- {after: 45m, remove_policy: {name: p}}`, account.Options{Roller: record(&seen), Logs: &logs})
	for part, want := range map[string]int{`"tick"`: 120, `"window"`: 2, "Refresh Succeeded": 1, "Stack Status Change": 1} {
		if got := count(seen, part); got != want {
			t.Errorf("%s came %d times, want %d", part, got, want)
		}
	}
	if !strings.HasPrefix(logs.String(), `{"time":"2027-01-04T09:00:0`) {
		t.Errorf("the log is not in virtual time: %.80s", logs.String())
	}
}

func TestTheGateHearsOfLaunchesInEveryWay(t *testing.T) {
	var seen []string
	run(t, head+`policies: {p: {select: {groups: [api]}, gate: {mode: report}}}
timeline:
- {put_hook: {group: api, name: amiroll-gate, direct: true, default_result: CONTINUE, timeout: 5m}}
- {after: 1m, set_capacity: {group: api, desired: 3}}`, account.Options{Gate: record(&seen)})
	for _, part := range []string{"Instance-launch Lifecycle Action", "State-change", `RequestId`, `"SenderId":"` + scenario.InstanceRole + ":i-"} {
		if count(seen, part) == 0 {
			t.Errorf("no message holds %s", part)
		}
	}
}

func TestAReportListsAnswersAndDisturbsNothing(t *testing.T) {
	var seen []string
	built := run(t, head+`timeline:
- {after: 10m, set_faults: {crash_at: {call: 1}}}
- {after: 10m, invoke: {action: plan}}
- {after: 1h, outage: {service: amiroll, for: 1d}}
- {after: 1h, outage: {service: ssm, for: 1d}}`, account.Options{Control: record(&seen)})
	report := built.Report()
	if string(report.Status) != `{"action":"status"}` || built.Report().Calls["ssm:GetParameters"] != 2 || built.World.Now() != report.End {
		t.Errorf("got the status %s%s and the calls %v", report.Status, report.StatusError, built.Report().Calls)
	}
	if answers := report.Answers; len(answers) != 2 || answers[0].Error == "" || string(answers[1].Answer) != `{"action":"plan"}` {
		t.Errorf("a request that crashed was not asked again: %+v", answers)
	}
}

func TestFaultsStopWhenTheScenarioSays(t *testing.T) {
	var seen []string
	run(t, head+"faults: {lose_events: 1, until: 90m}", account.Options{Roller: record(&seen)})
	if len(seen) != 30 {
		t.Errorf("%d ticks came", len(seen))
	}
}

func TestASeedReplaysExactly(t *testing.T) {
	trace := func(seed int) string {
		var seen []string
		built := run(t, head+fmt.Sprintln("seed:", seed)+`faults: {lose_events: .2, repeat_events: .2, late_events: .2, throttle: .3, crash: .1, lose_answers: .1, timeout: .05}
timeline: [{start_refresh: {stack: web}}]`, account.Options{Roller: record(&seen), Gate: record(&seen)})
		report, err := json.Marshal(built.Report())
		return fmt.Sprint(seen, string(report), err)
	}
	if first := trace(1); first != trace(1) || first == trace(2) {
		t.Error("the seed does not decide the run")
	}
}

func TestOutsideActionsReachTheFleet(t *testing.T) {
	moved := "{set_parameter: {name: /golden/web, value: " + imageB + "}}, "
	serving := func(group int) func(*account.Account) any {
		return func(a *account.Account) any { return a.Report().Groups[group].InService }
	}
	const web, api, created = 0, 1, 2
	for steps, c := range map[string]struct {
		look func(*account.Account) any
		want any
	}{
		"{set_capacity: {stack: web, logical_id: Group, desired: 5}}": {serving(web), map[string]int{imageA: 5}},
		"{set_standby: {group: api, count: 1}}":                       {serving(api), map[string]int{imageA: 1}},
		moved + "{terminate: {group: api, count: 1}}":                 {serving(api), map[string]int{imageA: 1, imageB: 1}},
		moved + "{start_refresh: {group: api}}":                       {serving(api), map[string]int{imageB: 2}},

		moved + "{start_refresh: {group: api}}, {cancel_refresh: {group: api}}":                   {serving(api), map[string]int{imageA: 2}},
		moved + "{set_protected: {group: api, count: 2}}, {start_refresh: {group: api}}":          {serving(api), map[string]int{imageA: 2}},
		"{capacity_shortage: {for: 1d}}, {set_capacity: {group: api, desired: 3}}":                {serving(api), map[string]int{imageA: 2}},
		"{suspend: {group: api, processes: [Launch]}}, {terminate: {group: api, count: 1}}":       {serving(api), map[string]int{imageA: 1}},
		"{set_image: {id: " + imageA + ", state: disabled}}, {terminate: {stack: web, count: 1}}": {serving(web), map[string]int{imageA: 1}},
		"{create_stack: {name: shop, template: web.yaml, parameters: {Image: /golden/web}}}":      {serving(created), map[string]int{imageA: 2}},

		moved + "{update_stack: {name: web}}": {func(a *account.Account) any { return a.Report().Groups[web].LaunchImage }, imageB},
		"{reboot: {group: api, count: 1}}":    {func(a *account.Account) any { return a.Compute.Group("api").Instances[0].Boots }, 2},

		"{launch_instance: {name: solo, image: " + imageB + "}}": {func(a *account.Account) any { return a.Compute.Instances()[4].Tags["Name"] }, "solo"},
		`{set_policy: {name: p, policy: {select: {groups: [api]}, gate: {ready_command: "true"}}}}`: {
			func(a *account.Account) any { return a.Commands.Documents }, map[string]bool{"amiroll-probe": false, "amiroll-probe-p": true},
		},
	} {
		built := run(t, head+"timeline: ["+steps+"]", account.Options{})
		if got := c.look(built); fmt.Sprint(got) != fmt.Sprint(c.want) || len(built.Report().Warnings) > 0 {
			t.Errorf("%s: got %v, want %v; warnings %v", steps, got, c.want, built.Report().Warnings)
		}
	}
}

func TestWhatHadNoEffectIsPointedOut(t *testing.T) {
	warnings := run(t, head+`latencies: {bott: 1s}
readings: {typo: true, group-replacement-is-conditional: false}
timeline: [{cancel_refresh: {group: api}}, {after: 1d, capacity_shortage: {for: 1h}}]`, account.Options{}).Report().Warnings
	for _, want := range []string{"latencies.bott", "readings.typo", "is-conditional has no effect", "cancel_refresh is refused", "timeline[1] comes after the end"} {
		if count(warnings, want) != 1 {
			t.Errorf("%q is not among %q", want, warnings)
		}
	}
}

func TestAnAccountThatCannotBeBuiltNamesTheLine(t *testing.T) {
	for text, want := range map[string]string{
		strings.Replace(head, "Image: /golden/web", "", 1):                                "line 5: stacks.web: cannot be created from web.yaml: ",
		strings.Replace(head, "ssm:/golden/web", "ssm:/other", 1):                         "line 6: groups.api: cannot be created: ",
		head + "timeline:\n- {set_capacity: {stack: web, logical_id: group, desired: 1}}": `line 8: timeline[0].set_capacity: stack web has no group with the logical_id "group"; did you mean "Group"?`,
	} {
		if _, err := build(text, account.Options{}); !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestViolationsFromTheRunAndTheCheckersComeInOrder(t *testing.T) {
	built := run(t, head, account.Options{Check: func(a *account.Account) []sim.Violation {
		return []sim.Violation{{At: a.Scenario.Start.Add(time.Minute), Promise: 1, Kind: "promise"}}
	}})
	if _, err := ssm.NewFromConfig(built.Config(account.Roller)).ListDocuments(t.Context(), nil); err == nil {
		t.Fatal("an unmodelled call succeeded")
	}
	var kinds []string
	for _, violation := range built.Report().Violations {
		kinds = append(kinds, violation.Kind)
	}
	if !slices.Equal(kinds, []string{"promise", "unmodelled-call"}) {
		t.Errorf("got %v", kinds)
	}
}
