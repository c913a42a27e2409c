package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/binding"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
)

const (
	instancesPerGroup = 10
	// warmSurveys are timed after the cold one, in the same process, whose peak memory covers them all.
	warmSurveys = 5
)

var tick, windowOpens = []byte(`{"trigger":"tick"}`), []byte(`{"trigger":"window"}`)

// surveyed is what a fleet that is up to date costs.
type surveyed struct {
	// cold is the tick that finds a survey due in a new process, and quiet the tick after it.
	cold, quiet cost
	// fastest and memory are over all of the process's surveys.
	fastest time.Duration
	memory  int
	// cpu is the roller's, for the average survey.
	cpu      time.Duration
	baseline cost
}

func measureSurveys(built programs) ([]row, error) {
	small, err := survey(built, 200, true)
	if err != nil {
		return nil, err
	}
	large, err := survey(built, 2000, true)
	if err != nil {
		return nil, err
	}
	growth := func(from, to time.Duration) string {
		return fmt.Sprintf("%.1f times (%s, %s)", ratio(to, from), length(from), length(to))
	}
	quiet := max(small.quiet.calls, large.quiet.calls)
	pinned, err := callsOfLoneGroups(built, nil)
	if err != nil {
		return nil, err
	}
	pooled, err := callsOfLoneGroups(built, &scenario.WarmPool{Min: 1, MaxPrepared: new(1)})
	if err != nil {
		return nil, err
	}
	return []row{
		goal("Calls for an idle survey, 200 groups", "at most 20",
			fmt.Sprint(small.cold.calls), fmt.Sprint(small.baseline.calls), small.cold.calls <= 20),
		goal("The same, 2,000 groups", "at most 100", fmt.Sprint(large.cold.calls), fmt.Sprint(large.baseline.calls), large.cold.calls <= 100),
		goal("The same, 200 pinned groups", "at most 20", fmt.Sprint(pinned), "n/a", pinned <= 20),
		goal("The same, with warm pools", "at most 20", fmt.Sprint(pooled), "n/a", pooled <= 20),
		goal("Calls for a quiet tick", "at most 3", fmt.Sprint(quiet), "n/a", quiet <= 3),
		goal("Survey memory, 2,000 groups, 20,000 instances", "under 128 MB",
			size(large.memory), size(large.baseline.memory), large.memory < 128*megabyte),
		goal("Its time, against 200 groups'", "at most 12 times",
			growth(small.fastest, large.fastest), growth(small.baseline.took, large.baseline.took), ratio(large.fastest, small.fastest) <= 12),
	}, nil
}

// surveys holds what has been measured, by the number of groups, as the bill needs it too.
var surveys = map[int]surveyed{}

func survey(built programs, groups int, withBaseline bool) (surveyed, error) {
	if found, measured := surveys[groups]; measured && !withBaseline {
		return found, nil
	}
	s, err := serveSettled(fleetOf(groups, instancesPerGroup, time.Time{}))
	if err != nil {
		return surveyed{}, err
	}
	defer s.stop()
	var event []byte
	s.With(func(a *account.Account) { event = groupsEvent(a) })
	found, err := surveyWithRoller(s, built, groups)
	if err != nil || !withBaseline {
		return found, err
	}
	if found.baseline, err = s.once(account.Roller, baseline("survey"), event); err != nil {
		return found, err
	}
	surveys[groups] = found
	return found, expect(found.baseline.answer, fmt.Sprintf(`{"groups": %d, "behind": 0}`, groups))
}

// callsOfLoneGroups counts a survey of 200 groups that have no stack, and so a pin each.
func callsOfLoneGroups(built programs, pool *scenario.WarmPool) (int, error) {
	const groups = 200
	plan := fleetOf(0, 0, time.Time{})
	for i := range groups {
		name := fmt.Sprint("service-", i)
		pin := binding.PinName(name, alias)
		plan.Parameters[pin] = oldImage
		plan.Groups[name] = scenario.Group{
			Instance: scenario.Instance{Image: "resolve:ssm:" + pin, Tags: map[string]string{"patching": "prod"}},
			Hooks:    []scenario.Hook{{Name: fleet.HookName, Timeout: fleet.HookTimeout}}, WarmPool: pool,
		}
	}
	s, err := serveSettled(plan)
	if err != nil {
		return 0, err
	}
	defer s.stop()
	found, err := surveyWithRoller(s, built, groups)
	return found.cold.calls, err
}

// serveSettled ends amiroll's simulated run in the past, so that the binary, on the real clock, finds a survey due.
func serveSettled(plan *scenario.Scenario) (*served, error) {
	// The wire drops nanoseconds, and a group whose creation time changed would be taken for a new one.
	plan.Start = time.Now().Add(-2 * time.Hour).Truncate(time.Second)
	a, err := settled(plan, 45*time.Minute)
	if err != nil {
		return nil, err
	}
	return serve(a)
}

func surveyWithRoller(s *served, built programs, groups int) (found surveyed, _ error) {
	roller, err := s.launch(account.Roller, built.function(account.Roller))
	if err != nil {
		return found, err
	}
	if found.cold, err = s.measure(roller, tick); err == nil {
		found.quiet, err = s.measure(roller, tick)
	}
	found.fastest = found.cold.took
	for i := 0; i < warmSurveys && err == nil; i++ {
		var warm cost
		warm, err = s.measure(roller, windowOpens)
		found.fastest, found.memory = min(found.fastest, warm.took), warm.memory
	}
	found.cpu = cpuOf(roller.command.Process.Pid) / (1 + warmSurveys)
	roller.stop()
	if whole := wholeSurveys(roller.output.String(), groups); err == nil && whole != 1+warmSurveys {
		err = fmt.Errorf("%d of %d surveys found %d workloads with nothing to do:\n%.2000s", whole, 1+warmSurveys, groups, roller.output.String())
	}
	return found, err
}

// wholeSurveys counts, in the roller's metrics, the surveys that saw every workload and found each of them current.
func wholeSurveys(output string, workloads int) int {
	whole := 0
	for line := range strings.Lines(output) {
		var m struct{ Surveys, Workloads, Behind, Blocked, Problems int }
		if json.Unmarshal([]byte(line), &m) == nil && m.Workloads == workloads && m.Behind+m.Blocked+m.Problems == 0 {
			whole += m.Surveys
		}
	}
	return whole
}

// groupsEvent hands the baseline its groups, so that it need not list them.
func groupsEvent(a *account.Account) []byte {
	var names []string
	for _, group := range a.Compute.Groups() {
		names = append(names, group.Name)
	}
	return encode(map[string]any{"groups": names})
}

func encode(value any) []byte {
	text, _ := json.Marshal(value) // only maps, lists and strings
	return text
}

func expect(answer []byte, part string) error {
	if !strings.Contains(string(answer), part) {
		return fmt.Errorf("the answer lacks %s: %.500s", part, answer)
	}
	return nil
}
