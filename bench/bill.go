package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/metrics"
	"github.com/amiroll/amiroll/internal/sandbox"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/settings"
)

const (
	rolloutsInMonth = hoursInMonth / (7 * 24.0)
	surveysInMonth  = hoursInMonth * 12
	// stretch is how long each part of a week is metered for. It holds whole surveys.
	stretch = 30 * time.Minute
)

// gigabytes are the module's default sizes of the functions.
var gigabytes = map[string]float64{account.Roller: 0.5, account.Gate: 0.25, account.Control: 0.5}

func measureBills(built programs) ([]row, error) {
	var rows []row
	for _, fleet := range []struct {
		measure          string
		groups, policies int
		goal             float64
	}{{"Monthly bill, 10 groups, 1 policy", 10, 1, 4}, {"200 groups, 5 policies", 200, 5, 6}, {"2,000 groups, 20 policies", 2000, 20, 18}} {
		each, err := survey(built, fleet.groups, false)
		if err != nil {
			return rows, err
		}
		m, err := meterMonth(fleet.groups, fleet.policies)
		if err != nil {
			return rows, err
		}
		m.used.gigabyteSeconds += surveysInMonth * each.cpu.Seconds() * gigabytesPerCore
		least, install := m.bill(settings.AlarmMetrics), m.bill(settings.InstallMetrics)
		rows = append(rows, goal(fleet.measure, fmt.Sprintf("$%.0f", fleet.goal),
			fmt.Sprintf("$%.2f; $%.2f; $%.2f", least, install, m.bill(settings.AllMetrics)+dashboardMonth), "n/a", install <= fleet.goal))
	}
	return rows, nil
}

// series is one billed metric. Its policy is empty if it is the install's.
type series struct{ name, policy string }

// samples are a series' zeroes, or its other values.
type samples struct {
	series
	zero bool
}

// month is what an install uses, with the share of the hours in which each metric gets data and so is billed.
type month struct {
	used   usage
	shares map[samples]float64
}

func (m month) bill(level string) float64 {
	billed := map[series]float64{}
	for kind, share := range m.shares {
		if metrics.Publishes(level, kind.name, kind.policy != "", kind.zero) {
			billed[kind.series] = max(billed[kind.series], share)
		}
	}
	total := m.used.monthly()
	for _, share := range billed {
		total += share * metricMonth
	}
	return total
}

// meter takes the functions' logs, and the metrics among them.
type meter struct {
	logBytes int
	seen     map[samples]bool
}

// Write takes one line.
func (m *meter) Write(line []byte) (int, error) {
	var embedded struct {
		Policy string
		AWS    struct {
			CloudWatchMetrics []struct {
				Dimensions [][]string
				Metrics    []struct{ Name string }
			}
		} `json:"_aws"`
	}
	m.logBytes += len(line)
	var values map[string]any
	err := json.Unmarshal(line, &embedded)
	if len(embedded.AWS.CloudWatchMetrics) > 0 {
		err = json.Unmarshal(line, &values)
	}
	for _, directive := range embedded.AWS.CloudWatchMetrics {
		for _, metric := range directive.Metrics {
			for _, dimensions := range directive.Dimensions {
				kind := samples{series{name: metric.Name}, values[metric.Name] == 0.0}
				if slices.Contains(dimensions, "Policy") {
					kind.policy = embedded.Policy
				}
				m.seen[kind] = true
			}
		}
	}
	return len(line), err
}

func (m *meter) total(a *account.Account) usage {
	used := usage{logBytes: float64(m.logBytes), readUnits: a.Table.Usage.ReadUnits, writeUnits: a.Table.Usage.WriteUnits}
	for name, function := range a.Functions {
		used.invocations += float64(function.Invocations)
		used.gigabyteSeconds += function.Busy.Seconds() * gigabytes[name]
	}
	// Lambda receives a batch, and deletes from it, for each invocation of the gate.
	used.queueRequests = float64(a.Queue.Sent + 2*a.Functions[account.Gate].Invocations + a.Gateway.Counts()["sqs:ChangeMessageVisibility"])
	used.gigabyteSeconds += ownCPU().Seconds() * gigabytesPerCore
	return used
}

// meterMonth plays a quiet stretch, and then the start of a week's rollout. The rest of that is taken to go as its last stretch did.
func meterMonth(groups, policies int) (month, error) {
	m := &meter{seen: map[samples]bool{}}
	a, err := sandbox.New(inPolicies(fleetOf(groups, instancesPerGroup, monday), policies), account.Options{Logs: m, Metrics: m})
	if err != nil {
		return month{}, err
	}
	defer a.Close()
	rolled := func() int { return len(sim.Facts[compute.RefreshEnded](a.World.Journal)) }
	play := func() usage {
		before := m.total(a)
		a.RunFor(stretch)
		return m.total(a).plus(-1, before)
	}
	a.World.RunUntil(opening.Add(-stretch - time.Second))
	quiet, always := play(), maps.Clone(m.seen)
	if err := a.Do(scenario.Step{SetParameter: &scenario.Parameter{Name: alias, Value: newImage}}); err != nil {
		return month{}, err
	}
	var rollout, last usage
	var stretches, lately float64
	// A small fleet is played to its end, bakes included.
	for ended := false; !ended && (stretches < 3 || rolled() == groups); stretches++ {
		before := rolled()
		last, ended = play().plus(-1, quiet), before == groups
		rollout, lately = rollout.plus(1, last), float64(rolled()-before)
	}
	if left := float64(groups - rolled()); left > 0 && lately == 0 {
		return month{}, fmt.Errorf("the rollout of %d groups has stopped, with %.0f left", groups, left)
	} else if left > 0 {
		rollout, stretches = rollout.plus(left/lately, last), stretches+left/lately
	}
	found := month{usage{}.plus(hoursInMonth/stretch.Hours(), quiet).plus(rolloutsInMonth, rollout), map[samples]float64{}}
	for metric := range m.seen {
		if found.shares[metric] = 1; !always[metric] {
			found.shares[metric] = math.Ceil(stretches*stretch.Hours()) * rolloutsInMonth / hoursInMonth
		}
	}
	return found, nil
}

// inPolicies deals the stacks out to so many copies of the one policy.
func inPolicies(plan *scenario.Scenario, count int) *scenario.Scenario {
	text := string(plan.Policies["prod"])
	clear(plan.Policies)
	for i, stack := range slices.Sorted(maps.Keys(plan.Stacks)) {
		name := fmt.Sprint("team-", i%count)
		plan.Stacks[stack].Tags["patching"], plan.Policies[name] = name, scenario.JSON(strings.Replace(text, "prod", name, 1))
	}
	return plan
}
