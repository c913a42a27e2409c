package story_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/page"
	"github.com/amiroll/amiroll/internal/sandbox"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/sandbox/stacks"
	"github.com/amiroll/amiroll/internal/sandbox/story"
	"github.com/amiroll/amiroll/internal/sandbox/transport"
)

const demoFolder = "../../../demo/"

func play(t *testing.T, s *scenario.Scenario, err error) (story.Story, *account.Account) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	a, err := sandbox.New(s, account.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(a.Close)
	a.Run()
	return story.Tell(a, a.Report()), a
}

// playSunday starts half an hour before a window, and moves the alias at once.
func playSunday(t *testing.T, runFor, image, rest string) (story.Story, *account.Account) {
	t.Helper()
	s, err := scenario.Parse([]byte(`start: 2027-01-10T01:30:00Z
run_for: `+runFor+`
images:
  ami-0aaaaaaaaaaaaaaaa: {name: old}
  ami-0bbbbbbbbbbbbbbbb: {name: new, boot: `+image+`}
parameters: {/golden/base: ami-0aaaaaaaaaaaaaaaa}
`+rest), scenario.Folder(demoFolder))
	return play(t, s, err)
}

const (
	oneStack  = `stacks: {web: {template: service.yaml, parameters: {Image: /golden/base, Instances: "2"}}}` + "\n"
	nightly   = `policies: {nightly: {select: {stacks: [web]}, bake: 1m, windows: [{cron: "0 2 * * ? *", duration: 2h}]}}` + "\n"
	aliasMove = "timeline:\n  - {after: 10m, set_parameter: {name: /golden/base, value: ami-0bbbbbbbbbbbbbbbb}}\n"
)

func transcript(s story.Story) []string {
	var lines []string
	for _, line := range slices.Concat(s.Before, s.Timeline, s.After) {
		when := ""
		if !line.At.IsZero() && !line.Quiet {
			when = s.Page.Words.Format(line.At, "Mon 15:04")
		}
		lines = append(lines, strings.Join(strings.Fields(when+" "+line.Who+" "+line.Text), " "))
	}
	return lines
}

// expect wants a line with each phrase, in that order.
func expect(t *testing.T, s story.Story, phrases ...string) {
	t.Helper()
	rest := transcript(s)
	for _, phrase := range phrases {
		at := slices.IndexFunc(rest, func(line string) bool { return strings.Contains(line, phrase) })
		if at < 0 {
			t.Fatalf("no %q in its place in:\n%s", phrase, strings.Join(transcript(s), "\n"))
		}
		rest = rest[at+1:]
	}
}

func count(s story.Story, phrase string) int {
	return strings.Count(strings.Join(transcript(s), "\n"), phrase)
}

func TestTheDemoTellsItsStoryAndTheJournalBearsItOut(t *testing.T) {
	s, err := scenario.Load(demoFolder + "fortnight.yaml")
	told, a := play(t, s, err)
	expect(t, told,
		"web 3 instances on base-41",
		"Tue 11:00 the alias /golden/base moves to base-42",
		`status "waiting"`,
		"nothing changes for 4d14h",
		"Sun 02:00 the window of policy weekly opens",
		"executes a change set, changing Image to base-42",
		"starts an instance refresh",
		"web#4 launches on base-42; the gate holds it", "web#4 passed its boot check", "web#1 on base-41 is terminated",
		"web#6 passed its boot check", `notifies "finished": now runs base-42`,
		"Tue 15:10 on-call asks for refresh: OpenSSH zero-day",
		"Tue 15:10 web amiroll executes a change set, changing Image to base-43-hotfix",
		`notifies "finished": now runs base-43-hotfix`,
		"Thu 11:00 the alias /golden/base moves to base-44",
		"Sun 02:00 the window of policy weekly opens",
		"web#10 failed its boot check", "(a user data script failed): abandoned",
		"cancels the instance refresh",
		`notifies "rolled-back": back on base-43-hotfix`,
		"Sun 11:00 the alias /golden/base moves to base-45",
		"web#13 passed its boot check", "web#13 on base-45 is unhealthy to its load balancer", "web#13 on base-45 is terminated by amiroll",
		"for a control boot", "web#14 on base-43-hotfix is healthy",
		`notifies "rolled-back": back on base-43-hotfix, as 1 instance`,
		"web 3 instances on base-43-hotfix; 11 launched, 2 abandoned, never fewer than 3 in service or 3 healthy",
		"base-44 never served",
	)
	if run := told.Page.Simulation; len(run.Violations)+len(run.Warnings) > 0 || !strings.Contains(run.Finding, "found nothing") {
		t.Errorf("got %+v", run)
	}

	journal := a.World.Journal
	for _, entered := range sim.Facts[compute.InstanceInService](journal) {
		if !entered.Booted || entered.Boot != compute.BootOK {
			t.Errorf("served too early or badly booted: %+v", entered)
		}
	}
	for phrase, facts := range map[string]int{
		"; the gate holds it":   len(sim.Facts[compute.InstanceLaunched](journal)),
		": admitted;":           len(sim.Facts[compute.InstanceInService](journal)),
		"executes a change set": len(sim.Facts[stacks.UpdateStarted](journal)),
		"notifies":              len(a.Report().Notifications),
	} {
		if got := count(told, phrase); got != facts {
			t.Errorf("%q is told %d times, and happened %d times", phrase, got, facts)
		}
	}
	checkQuiet(t, told, journal)
}

func checkQuiet(t *testing.T, told story.Story, journal []sim.Entry) {
	t.Helper()
	for _, line := range told.Timeline {
		for _, entry := range journal {
			switch entry.Fact.(type) {
			case interface{ Place() compute.Where }, stacks.UpdateStarted, stacks.UpdateEnded:
				if line.Quiet && entry.At.After(line.At.Add(time.Minute)) && entry.At.Before(line.Until) {
					t.Errorf("%q hides %v", line.Text, entry)
				}
			}
		}
	}
}

func TestTheOtherDemoScenariosAreValid(t *testing.T) {
	for name, groups := range map[string]int{"waves.yaml": 3, "fleet.yaml": 200} {
		s, err := scenario.Load(demoFolder + name)
		if err != nil {
			t.Fatal(err)
		}
		s.RunFor = time.Second
		if _, a := play(t, s, nil); len(a.Compute.Groups()) != groups || len(a.Policies) != len(s.Policies) {
			t.Errorf("%s has %d groups and the policies %v", name, len(a.Compute.Groups()), a.Policies)
		}
	}
}

func TestTwoHundredGroupsFitOnAScreenAndTroubleIsStillNamed(t *testing.T) {
	var text strings.Builder
	text.WriteString(`policies: {all: {select: {tags: {fleet: x}}, max_parallel: 200, bake: 0s, windows: [{cron: "45 1 * * ? *", duration: 2h}]}}` + "\n" + aliasMove + "stacks:\n")
	for i := range 200 {
		fails := ""
		if i == 137 {
			fails = ", fails_on: [ami-0bbbbbbbbbbbbbbbb]"
		}
		fmt.Fprintf(&text, "  s%03d: {template: service.yaml, parameters: {Image: /golden/base, Instances: \"1\"}, tags: {fleet: x}%s}\n", i, fails)
	}
	told, _ := playSunday(t, "50m", "ok", text.String())
	expect(t, told,
		"200 groups each has 1 instance on old",
		`200 workloads notifies "started"`,
		"199 groups 199 instances on new are admitted",
		`s137 notifies "rolled-back"`,
		`199 workloads status "current"`,
		`s137 status "rolled-back"`,
	)
	if lines := transcript(told); len(lines) > 25 {
		t.Errorf("%d lines:\n%s", len(lines), strings.Join(lines, "\n"))
	}
}

func TestAHookThatTimesOutIsNotToldAsAVerdict(t *testing.T) {
	told, _ := playSunday(t, "1h", "ok", oneStack+nightly+`timeline:
  - {after: 10m, outage: {service: amiroll, for: 45m}}
  - {after: 11m, set_capacity: {stack: web, desired: 3}}
`)
	expect(t, told, "amiroll is down until Sun 10 Jan 02:25", "web#3 launches on old (scale-out)", "web#3 got no answer after 15m (the hook's default: timed out): admitted")
	if at := slices.IndexFunc(told.Page.Boots, func(b page.Boot) bool { return b.Fate == page.Admitted }); at < 0 || told.Page.Boots[at].Verdict != nil {
		t.Errorf("got %+v", told.Page.Boots)
	}
}

func TestARunThatEndsMidRolloutShowsWhatIsStillHeld(t *testing.T) {
	told, _ := playSunday(t, "35m", "hangs", oneStack+nightly+aliasMove)
	expect(t, told, "web#3 launches on new; the gate holds it", "2 instances on old", `status "refreshing"`)
	if !slices.ContainsFunc(told.Page.Boots, func(b page.Boot) bool { return b.Fate == page.Held && b.Until.IsZero() }) {
		t.Errorf("got %+v", told.Page.Boots)
	}
	if count(told, "new instances boot new") != 1 || count(told, "never served") != 0 {
		t.Errorf("got %q", transcript(told))
	}
}

func TestWindowsWithoutARolloutAreCountedAndFollowThePolicy(t *testing.T) {
	told, _ := playSunday(t, "2d", "ok", oneStack+nightly+`timeline:
  - {after: 12h, set_policy: {name: nightly, policy: {select: {stacks: [web]}, windows: [{cron: "0 */6 * * ? *", duration: 1h}]}}}
`)
	expect(t, told, "through 1 window", "policy nightly is set", "nothing changes for 1d12h, through 6 windows")
}

func TestCrashesWhileNothingHappensAreCountedNotListed(t *testing.T) {
	told, a := playSunday(t, "6h", "ok", oneStack+nightly+"timeline: [{after: 2h, set_faults: {crash: 0.05}}]\n")
	crashes := len(sim.Facts[transport.Crashed](a.World.Journal))
	expect(t, told, fmt.Sprintf("through 1 window (%d failed invocations)", crashes))
	if count(told, "crashes") > 0 {
		t.Errorf("got %q", transcript(told))
	}
}

func TestARefusedRequestIsToldWithItsError(t *testing.T) {
	told, _ := playSunday(t, "20m", "ok", oneStack+nightly+"timeline: [{after: 10m, invoke: {action: refresh, stacks: [wep], reason: typo}}]\n")
	expect(t, told, "somebody asks for refresh: typo", `did you mean "web"`)
}
