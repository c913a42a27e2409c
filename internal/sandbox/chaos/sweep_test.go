package chaos_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/chaos"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/sandbox/stacks"
	"github.com/amiroll/amiroll/internal/sandbox/topic"
	"github.com/amiroll/amiroll/internal/sandbox/transport"
)

var wide = flag.Bool("wide", false, "have TestSweep cover every shape of workload")

// The window opens three minutes in, once the hook is attached.
const sweptText = `
start: 2027-01-04T08:57:00Z
run_for: 1h
seed: 1
images: {ami-0aaaaaaaaaaaaaaa0: {}, ami-0aaaaaaaaaaaaaaa1: {boot: %s, boot_time: 30s}}
parameters: {/golden/web: ami-0aaaaaaaaaaaaaaa0, /amiroll/pins/web/golden.web: ami-0aaaaaaaaaaaaaaa0}
stacks:
  web: {template: %s, parameters: {Image: %s, Size: "2", Secret: s3cret}}
policies:
  prod: {select: {stacks: [web]}, alias: /golden/web, windows: [{cron: "0 9 * * ? *", duration: 4h}], bake: 1m, alarms: [web-5xx]}
timeline:
  - {after: 2m, set_parameter: {name: /golden/web, value: ami-0aaaaaaaaaaaaaaa1}}
`

const beforeWindow = 3*time.Minute - time.Second

// outcome is what must not depend on a crash.
type outcome struct {
	text string
	// calls counts those from the window's opening to the rollout's end.
	calls   int
	crashed bool
}

// runCrashing runs until people are told of the rollout's end, the group is full and the hook is relaxed.
func runCrashing(text string, crash *scenario.Crash) (outcome, error) {
	parsed, err := scenario.Parse(text, chaos.Template)
	if err != nil {
		return outcome{}, err
	}
	a, err := sandbox.New(parsed, account.Options{})
	if err != nil {
		return outcome{}, err
	}
	defer a.Close()
	a.RunFor(beforeWindow)
	before := countCalls(a)
	a.SetFaults(scenario.Faults{CrashAt: crash})
	for deadline := a.World.Now().Add(3 * time.Hour); !isOver(a) && a.World.Now().Before(deadline); {
		a.RunFor(30 * time.Second)
	}
	got := outcome{calls: countCalls(a) - before, crashed: len(sim.Facts[transport.Crashed](a.World.Journal)) > 0}
	got.text, err = describe(a.Report(), strings.Contains(text, "boot: ok"))
	got.text += editedTemplate(a)
	return got, err
}

func countCalls(a *account.Account) (calls int) {
	for _, count := range a.Gateway.Counts() {
		calls += count
	}
	return calls
}

func isOver(a *account.Account) bool {
	busy := slices.ContainsFunc(a.Compute.Groups(), func(g *compute.Group) bool {
		hook := g.Hook(fleet.HookName)
		return g.InService() < g.Capacity.Desired || hook != nil && hook.Metadata == fleet.AttachedMark && hook.DefaultResult == fleet.Abandon
	})
	return !busy && slices.ContainsFunc(sim.Facts[topic.Published](a.World.Journal), func(told topic.Published) bool {
		return told.Attributes["event"] != "started"
	})
}

func describe(report account.Report, succeeds bool) (string, error) {
	var status struct {
		Workloads []struct{ Phase, Code string }
	}
	if err := json.Unmarshal(report.Status, &status); err != nil {
		return "", err
	}
	events := map[string]bool{}
	for _, told := range report.Notifications {
		events[told.Event] = true
	}
	group, stack := report.Groups[0], append(report.Stacks, stacks.Summary{})[0]
	text := fmt.Sprintf("%v, told %v, launches %s, in service %v of %v, parameters %v, violations %v",
		status.Workloads, slices.Sorted(maps.Keys(events)), group.LaunchImage, group.InService, group.EverInService, stack.Parameters, report.Violations)
	// While a failing rollout goes unwatched, the group launches more instances for the gate to abandon.
	if succeeds {
		text += fmt.Sprintf(", %d launched, %d updates, at least %d in service", group.Launched, stack.Updates, group.MinInService)
	}
	return text, nil
}

// TestSweep crashes at every call of a rollout and of a rollback, once before its effect and once after.
func TestSweep(t *testing.T) {
	shapes := [][2]string{{"ssm.json", "/golden/web"}}
	if *wide {
		const pin = "/amiroll/pins/web/golden.web"
		shapes = append(shapes, [2]string{"ssm-warm.json", pin}, [2]string{"launch.json", pin}, [2]string{"ssm-refresh.json", pin},
			[2]string{"id-rolling.json", "ami-0aaaaaaaaaaaaaaa0"}, [2]string{"ssm-replacing-hook.json", "/golden/web"})
	}
	for _, shape := range shapes {
		for boot, phase := range map[string]string{"ok": "current", "fails": "rolled-back"} {
			t.Run(shape[0]+"/"+phase, func(t *testing.T) { sweep(t, fmt.Sprintf(sweptText, boot, shape[0], shape[1]), phase) })
		}
	}
}

func sweep(t *testing.T, text, phase string) {
	want, err := runCrashing(text, nil)
	if err != nil || !strings.HasPrefix(want.text, "[{"+phase+" ") || !strings.Contains(want.text, "violations []") {
		t.Fatalf("with no crash: %s, %v", want.text, err)
	}
	t.Logf("%d calls: %s", want.calls, want.text)
	inParallel(2*want.calls, func(i int) {
		crash := scenario.Crash{Call: 1 + i/2, AfterEffect: i%2 == 1}
		if got, err := runCrashing(text, &crash); err != nil || !got.crashed || got.text != want.text {
			t.Errorf("with %+v: %+v, %v", crash, got, err)
		}
	})
}
