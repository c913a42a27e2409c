package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/amiroll/amiroll/internal/sandbox"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// tableReads are those of one invocation.
type tableReads struct{ items, bytes int }

func (r tableReads) String() string {
	return fmt.Sprintf("%d items, %.1f KB", r.items, float64(r.bytes)/1024)
}

func measureReads(programs) ([]row, error) {
	smallEvent, smallPoll, err := readsWhileRolling(20)
	if err != nil {
		return nil, err
	}
	largeEvent, largePoll, err := readsWhileRolling(2000)
	if err != nil {
		return nil, err
	}
	compare := func(measure string, small, large tableReads) row {
		// Counts, and the steps that the rollouts have come to, differ by a few bytes.
		flat := large.items <= small.items && ratio(large.bytes, small.bytes) <= 1.05
		return goal(measure, "no growth", fmt.Sprint(small, "; ", large), "n/a", flat)
	}
	return []row{
		compare("Table reads per `--wait` poll; 20, 2,000 groups", smallPoll, largePoll),
		compare("The same, per event", smallEvent, largeEvent),
	}, nil
}

// readsWhileRolling measures new processes, while a requested refresh tries an image for which all other workloads queue.
func readsWhileRolling(groups int) (event, poll tableReads, _ error) {
	plan := fleetOf(groups, 1, opening.Add(-30*time.Minute))
	plan.Images[newImage] = scenario.Image{BootTime: 25 * time.Minute}
	plan.Timeline = []scenario.Step{
		{After: 24 * time.Minute, SetParameter: &scenario.Parameter{Name: alias, Value: newImage}},
		{After: 25 * time.Minute, Invoke: `{"action": "refresh", "stacks": ["service-0000"], "reason": "benchmark", "id": "first"}`},
	}
	a, err := sandbox.New(plan, account.Options{})
	if err != nil {
		return event, poll, err
	}
	defer a.Close()
	a.RunFor(32 * time.Minute)
	a.Gateway.StartOutage(account.Gate, time.Hour)
	awaitLull(a)
	if len(sim.Facts[compute.RefreshStarted](a.World.Journal)) != 1 {
		return event, poll, errors.New("the requested refresh is not the only one under way")
	}
	read := func(function string, payload []byte, answered string) (tableReads, error) {
		a.Functions[function].Retire()
		before := a.Table.Usage
		answer, err := a.Invoke(function, payload)
		return tableReads{a.Table.Usage.ItemsRead - before.ItemsRead, a.Table.Usage.BytesRead - before.BytesRead}, errors.Join(err, expect(answer, answered))
	}
	about := map[string]any{"detail": map[string]string{"AutoScalingGroupName": a.Compute.GroupAt("service-0000", "Group").Name}}
	if event, err = read(account.Roller, encode(about), "{}"); err != nil {
		return event, poll, err
	}
	poll, err = read(account.Control, []byte(`{"action": "status", "id": "first", "brief": true}`), `"phase":"refreshing"`)
	return event, poll, err
}
