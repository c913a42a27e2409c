package main

import (
	"errors"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/amiroll/amiroll/internal/sandbox/scenario"
)

// These are the gate's own benchmarks, whose surges the baseline's repeat.
const (
	lossBenchmark     = "BenchmarkAdmissionWithATenthOfEventsLost"
	throttleBenchmark = "BenchmarkAThousandLaunchesInAMinuteUnderThrottling/30-percent-of-calls"
	newBenchmark      = "BenchmarkAThousandLaunchesInAMinuteUnderThrottling/new-account"
	rateBenchmark     = "BenchmarkAThousandLaunchesInAMinuteUnderThrottling/5-calls-a-second"
	surgeLaunches     = 1000
)

// surge is what came of many launches, in simulated time. The delays are from cloud-init's end to the hook's answer.
type surge struct {
	launches, judged, timedOut int
	median, p99                time.Duration
	callsEach                  float64
}

// measureGate runs its surges side by side, as simulated time does not depend on the machine.
func measureGate(programs) ([]row, error) {
	var lost, throttled, inNewAccount, limited, usualLost, usualThrottled surge
	var failures [6]error
	var runs sync.WaitGroup
	runs.Go(func() {
		usualThrottled, failures[0] = pollingSurge(pollingLaunches, time.Minute, scenario.Faults{Throttle: 0.3}, 0)
	})
	runs.Go(func() {
		usualLost, failures[1] = pollingSurge(pollingLaunches, time.Hour, scenario.Faults{LoseEvents: 0.1}, 0)
	})
	lost, failures[2] = gateBenchmark(lossBenchmark)
	throttled, failures[3] = gateBenchmark(throttleBenchmark)
	limited, failures[4] = gateBenchmark(rateBenchmark)
	inNewAccount, failures[5] = gateBenchmark(newBenchmark)
	runs.Wait()
	if err := errors.Join(failures[:]...); err != nil {
		return nil, err
	}
	return []row{
		goal("Boot's end to admission, 10% of events lost: median", "2 s",
			length(lost.median), length(usualLost.median), lost.median <= 2*time.Second),
		goal("The same: 99th percentile", "under a minute", lost.tail(), usualLost.tail(), lost.timedOut == 0 && lost.p99 < time.Minute),
		goal("1,000 launches a minute, 30% throttled", "all judged",
			throttled.outcome()+"; median "+length(throttled.median), usualThrottled.outcome(), throttled.judged == surgeLaunches && throttled.timedOut == 0),
		figure("The same, in a new account", fmt.Sprintf("%s; median %s", inNewAccount.outcome(), length(inNewAccount.median)), "n/a"),
		figure("1,000 launches a minute, 5 calls/s per API", fmt.Sprintf("%s; median %s", limited.outcome(), length(limited.median)), "n/a"),
	}, nil
}

func (s surge) tail() string {
	if s.timedOut*100 > s.launches {
		return fmt.Sprintf("never: %d of %d timed out", s.timedOut, s.launches)
	}
	return length(s.p99)
}

func (s surge) outcome() string {
	outcome := fmt.Sprintf("%d/%d judged, %.0f calls each", s.judged, s.launches, s.callsEach)
	if s.timedOut > 0 {
		outcome += fmt.Sprintf(", %d timed out", s.timedOut)
	}
	return outcome
}

func gateBenchmark(name string) (surge, error) {
	output, err := exec.Command("go", "test", "./internal/gate", "-run", "^$", "-bench", name, "-benchtime", "1x").CombinedOutput()
	if err == nil {
		return parseSurge(string(output))
	}
	return surge{}, fmt.Errorf("%s: %w\n%s", name, err, output)
}

// parseSurge reads a benchmark's line, on which each figure is followed by its unit.
func parseSurge(output string) (surge, error) {
	figures, words := map[string]float64{}, strings.Fields(output)
	for i := 1; i < len(words); i++ {
		if figure, err := strconv.ParseFloat(words[i-1], 64); err == nil {
			figures[words[i]] = figure
		}
	}
	var missing error
	need := func(unit string) float64 {
		figure, found := figures[unit]
		if !found {
			missing = fmt.Errorf("the gate's benchmark gave no %s:\n%s", unit, output)
		}
		return figure
	}
	seconds := func(unit string) time.Duration { return time.Duration(need(unit) * float64(time.Second)) }
	found := surge{surgeLaunches, int(need("judged")), int(need("timed-out")), seconds("median-s"), seconds("p99-s"), need("calls/launch")}
	return found, missing
}
