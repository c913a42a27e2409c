package main

import (
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/settings"
)

func TestAMissIsPrintedAsAMiss(t *testing.T) {
	var out strings.Builder
	printTables(&out, []row{goal("Calls", "at most 3", "4", "600", false), goal("Memory", "128 MB", "90 MB", "70 MB", true)})
	const want = "\n| Measure | Goal | amiroll | Baseline | Result |\n|---|---|---|---|---|\n" +
		"| Calls | at most 3 | 4 | 600 | MISSED |\n| Memory | 128 MB | 90 MB | 70 MB | met |\n"
	if out.String() != want {
		t.Errorf("got %s", out.String())
	}
}

func TestAFigureThatTheGatesBenchmarkLacksIsNotTakenForZero(t *testing.T) {
	const line = "BenchmarkAdmission-2 1 4012 ns/op 79.10 calls/launch 1000 judged 1.125 median-s 10.00 p99-s"
	got, err := parseSurge(line + " 0 timed-out\nPASS\n")
	if want := (surge{1000, 1000, 0, 1125 * time.Millisecond, 10 * time.Second, 79.1}); err != nil || got != want {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := parseSurge(line); err == nil {
		t.Error("a line with no count of timeouts was taken")
	}
}

// Under the default policy, one workload goes first and five follow it together; a seventh has to wait.
func TestTheIdealControllerKeepsToThePolicyAndIsNeverBeaten(t *testing.T) {
	var one time.Duration
	for _, c := range []struct{ workloads, rounds int }{{1, 1}, {2, 2}, {6, 2}, {7, 3}} {
		ours, ideal, err := rollBoth(c.workloads)
		if err != nil {
			t.Fatal(err)
		}
		if c.workloads == 1 {
			one = ideal
		}
		if ideal != time.Duration(c.rounds)*one || ours < ideal {
			t.Errorf("%d workloads took amiroll %s, and the ideal %s where one takes it %s", c.workloads, ours, ideal, one)
		}
	}
}

func TestInputIsTakenAtEachLimitAndRefusedPastIt(t *testing.T) {
	rows, err := measureLimits("")
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range rows {
		if limit, _, _ := strings.Cut(r.cells[1], " "); !strings.Contains(strings.Replace(r.cells[2], "1 MB", "1048576", 1), limit) {
			t.Errorf("the refusal does not name the limit: %q", r.cells)
		}
	}
}

func TestAnInstanceInFullReachesTheSDKWhole(t *testing.T) {
	a, err := account.New(fleetOf(1, 1, monday), account.Options{})
	if err != nil {
		t.Fatal(err)
	}
	s, err := serve(a)
	if err != nil {
		t.Fatal(err)
	}
	defer s.stop()
	client := ec2.New(ec2.Options{Region: sim.Region, BaseEndpoint: &s.url, Credentials: credentials.NewStaticCredentialsProvider("test", "test", "")})
	out, err := client.DescribeInstances(t.Context(), &ec2.DescribeInstancesInput{})
	if err != nil {
		t.Fatal(err)
	}
	got := out.Reservations[0].Instances[0]
	want := got
	want.BlockDeviceMappings = nil
	if describeInFull(&want); string(encode(got)) != string(encode(want)) {
		t.Errorf("got  %s\nwant %s", encode(got), encode(want))
	}
}

func TestTheBillHasEachLevelsMetrics(t *testing.T) {
	m, err := meterMonth(2, 2)
	if err != nil {
		t.Fatal(err)
	}
	// Four metrics of alarms always get data, and Workloads and Surveys; with zeroes, four more and six for each policy. The rest get it only in rollouts.
	for level, always := range map[string]float64{settings.AlarmMetrics: 4, settings.InstallMetrics: 6, settings.AllMetrics: 22} {
		if billed := (m.bill(level) - m.used.monthly()) / metricMonth; billed < always-0.001 || billed > always+0.2 {
			t.Errorf("%s: billed for %.2f metrics, want %.0f", level, billed, always)
		}
	}
	if ticks := float64(hoursInMonth * 60); m.used.invocations < ticks || m.used.readUnits < ticks || m.used.writeUnits < 2*surveysInMonth {
		t.Errorf("a month uses only %+v", m.used)
	}
}
