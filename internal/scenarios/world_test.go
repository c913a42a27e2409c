package scenarios

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/amiroll/amiroll/internal/sandbox"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/functions"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

var seed = flag.Uint64("seed", 1, "the sandbox's seed")

func TestMain(m *testing.M) {
	// The SDK makes much garbage and a world keeps little, so collecting less often saves a fifth of the time.
	debug.SetGCPercent(800)
	debug.SetMemoryLimit(2 << 30)
	m.Run()
}

// The images of every world. Scenario text and requests write them as ami-old, ami-new and so on.
const (
	oldImage    = "ami-0000000a"
	newImage    = "ami-0000000b"
	newerImage  = "ami-0000000c"
	badImage    = "ami-00000bad"
	worseImage  = "ami-0000dead"
	oldArmImage = "ami-000000aa"
	newArmImage = "ami-000000ab"
	badArmImage = "ami-0000abad"
)

var imageNames = strings.NewReplacer(
	"ami-old-arm", oldArmImage, "ami-new-arm", newArmImage, "ami-bad-arm", badArmImage,
	"ami-old", oldImage, "ami-newer", newerImage, "ami-new", newImage, "ami-bad", badImage, "ami-worse", worseImage,
)

const (
	alias  = "/golden/web"
	webPin = "/amiroll/pins/web/golden.web"
)

var start = time.Date(2027, 1, 4, 0, 0, 0, 0, time.UTC)

// usual lies under each test's scenario.
const usual = `
start: "2027-01-04T00:00:00Z"
run_for: 30d
images:
  ami-old: {created: "2026-12-01T00:00:00Z"}
  ami-new: {created: "2026-12-20T00:00:00Z"}
  ami-bad: {created: "2026-12-21T00:00:00Z", boot: fails}
  ami-worse: {created: "2026-12-22T00:00:00Z", boot: fails}
  ami-newer: {created: "2026-12-23T00:00:00Z"}
  ami-old-arm: {created: "2026-12-01T00:00:00Z", architecture: arm64}
  ami-new-arm: {created: "2026-12-20T00:00:00Z", architecture: arm64}
  ami-bad-arm: {created: "2026-12-21T00:00:00Z", architecture: arm64, boot: fails}
parameters: {/golden/web: ami-old, /golden/api: ami-old, /golden/arm: ami-old-arm}
`

// usualWindows are open from 01:00 to 04:00, from 07:00 to 10:00, and so on.
var usualWindows = []object{{"cron": "0 1,7,13,19 * * ? *", "duration": "3h"}}

type object = map[string]any

// world is one test's account.
type world struct {
	*account.Account
	t             *testing.T
	text          object
	logs, metrics bytes.Buffer
	// troubled is set by a test in which the functions are right to return errors.
	troubled bool
}

// newWorld builds an account from scenario text, and gives amiroll ten minutes to enrol what it finds.
// Unless the text says otherwise, the policy prod selects everything, and each policy has the usual windows.
func newWorld(t *testing.T, text ...string) *world {
	t.Helper()
	w := &world{t: t, text: object{"seed": *seed}}
	for _, part := range append([]string{usual}, text...) {
		merge(w.text, w.decode(part))
	}
	if w.text["policies"] == nil {
		w.text["policies"] = object{"prod": object{}}
	}
	for _, rules := range w.text["policies"].(object) {
		w.complete(rules.(object))
	}
	var err error
	if w.Account, err = sandbox.New(w.parse(w.text), account.Options{Logs: &w.logs, Metrics: &w.metrics}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.end)
	w.RunFor(10 * time.Minute)
	return w
}

func (w *world) decode(text string) object {
	w.t.Helper()
	decoded := object{}
	if err := yaml.Unmarshal([]byte(imageNames.Replace(text)), &decoded); err != nil {
		w.t.Fatalf("%v in %s", err, text)
	}
	return decoded
}

func merge(into, from object) {
	for key, value := range from {
		below, isObject := into[key].(object)
		if above, alsoObject := value.(object); isObject && alsoObject {
			merge(below, above)
		} else {
			into[key] = value
		}
	}
}

func (w *world) complete(rules object) {
	if rules["windows"] == nil {
		rules["windows"] = usualWindows
	}
	if rules["select"] == nil {
		everything := object{}
		for _, kind := range []string{"stacks", "groups"} {
			if named, found := w.text[kind].(object); found {
				everything[kind] = slices.Sorted(maps.Keys(named))
			}
		}
		rules["select"] = everything
	}
}

func (w *world) encode(value any) []byte {
	w.t.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		w.t.Fatal(err)
	}
	return text
}

func (w *world) parse(text object) *scenario.Scenario {
	w.t.Helper()
	parsed, err := scenario.Parse(w.encode(text), readTemplate)
	if err != nil {
		w.t.Fatal(err)
	}
	return parsed
}

func readTemplate(path string) ([]byte, error) {
	if text, found := variants[path]; found {
		return []byte(imageNames.Replace(text)), nil
	}
	if filepath.Dir(path) == "." {
		path = filepath.Join("testdata", path)
	}
	return os.ReadFile(path)
}

// end holds every test to the sandbox's checkers, and tells the story of one that has failed.
func (w *world) end() {
	defer w.Close()
	for _, violation := range w.Report().Violations {
		w.t.Errorf("violation: %v", violation)
	}
	if failures := sim.Facts[functions.Failed](w.World.Journal); len(failures) > 0 && !w.troubled {
		w.t.Errorf("%d invocations failed; the first: %v", len(failures), failures[0])
	}
	w.wantReportToAgreeWithStatus()
	if w.t.Failed() {
		w.t.Log(w.story())
	}
}

func (w *world) story() string {
	const layout = "02 15:04:05"
	var lines []string
	for _, entry := range w.World.Journal {
		if fact, told := entry.Fact.(fmt.Stringer); told {
			lines = append(lines, entry.At.Format(layout)+" "+fact.String())
		}
	}
	for line := range bytes.Lines(w.logs.Bytes()) {
		var logged struct {
			Time                                time.Time
			Msg, Workload, Phase, Reason, Error string
		}
		if json.Unmarshal(line, &logged) == nil && logged.Phase+logged.Error != "" {
			lines = append(lines, fmt.Sprintf("%s   (%s %s %s: %s)", logged.Time.Format(layout), logged.Msg, logged.Workload, logged.Phase, logged.Reason+logged.Error))
		}
	}
	slices.SortStableFunc(lines, func(a, b string) int { return strings.Compare(a[:len(layout)], b[:len(layout)]) })
	return fmt.Sprintf("seed %d, readings %v\n%s", *seed, w.Report().Readings, strings.Join(lines[:min(len(lines), 400)], "\n"))
}

// at reads hours and minutes since the start: 25:00 is one in the morning of the second day.
func at(clock string) time.Time {
	since, err := time.ParseDuration(strings.Replace(clock, ":", "h", 1) + "m")
	if err != nil {
		panic(err)
	}
	return start.Add(since)
}

func (w *world) runTo(clock string) { w.World.RunUntil(at(clock)) }

// runUntil lets up to six hours pass, until something holds.
func (w *world) runUntil(what string, holds func() bool) {
	w.t.Helper()
	for limit := w.World.Now().Add(6 * time.Hour); !holds(); w.RunFor(time.Second) {
		if w.World.Now().After(limit) {
			w.t.Fatalf("waited in vain for %s", what)
		}
	}
}

// runUntilServing stops as soon as that many of the group's instances serve on the image.
func (w *world) runUntilServing(group, image string, count int) {
	w.t.Helper()
	w.runUntil(image+" to serve in "+group, func() bool { return w.tally(group).InService[image] >= count })
}

func (w *world) runUntilPhase(workload string, phase phase) {
	w.t.Helper()
	w.runUntil(workload+" to be "+string(phase), func() bool {
		w.RunFor(29 * time.Second)
		return w.status(workload).Phase == phase
	})
}

func (w *world) step(format string, args ...any) scenario.Step {
	w.t.Helper()
	step, text := w.decode(fmt.Sprintf(format, args...)), maps.Clone(w.text)
	if set, found := step["set_policy"].(object); found {
		w.complete(set["policy"].(object))
	}
	step["after"], text["timeline"] = "0s", []object{step}
	return w.parse(text).Timeline[0]
}

// do takes a step of a timeline now.
func (w *world) do(format string, args ...any) {
	w.t.Helper()
	if err := w.Do(w.step(format, args...)); err != nil {
		w.t.Fatalf("%s: %v", format, err)
	}
}

// publish points /golden/web at the image.
func (w *world) publish(image string) { w.Parameters.Set(alias, image, "") }

// ask sends a request, written as YAML, and decodes the answer.
func ask[Answer any](w *world, request string) Answer {
	w.t.Helper()
	var answer Answer
	text, err := w.Request(string(w.encode(w.decode(request))))
	if err == nil {
		err = json.Unmarshal(text, &answer)
	}
	if err != nil {
		w.t.Fatalf("%s: %v", request, err)
	}
	return answer
}

// order sends a request that changes something, and returns its id.
func (w *world) order(fields string) string {
	w.t.Helper()
	return ask[struct{ ID string }](w, "{by: on-call, reason: drill, "+fields+"}").ID
}

// each runs a test on every case, in parallel.
func each[Case any](t *testing.T, cases map[string]Case, test func(*testing.T, Case)) {
	t.Parallel()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, c)
		})
	}
}

// story is newWorld for a test of one case, which it makes parallel.
func story(t *testing.T, text ...string) *world {
	t.Helper()
	t.Parallel()
	return newWorld(t, text...)
}

// prod is scenario text for the settings of the one policy.
func prod(settings string) string { return "policies: {prod: {" + settings + "}}" }
