package main

import (
	"context"
	"fmt"
	"time"

	"github.com/amiroll/amiroll/internal/sandbox"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/sandbox/transport"
	"github.com/amiroll/amiroll/internal/store"
)

// measureEmergency watches the first two hours of a refresh of the whole fleet, 50 workloads at a time.
func measureEmergency(programs) ([]row, error) {
	const workloads, watched, limit = 1000, 2 * time.Hour, 15 * time.Minute
	plan := fleetOf(workloads, 2, monday)
	plan.Policies["prod"] = `{"select": {"tags": {"patching": "prod"}}, "max_parallel": 50}`
	a, err := sandbox.New(plan, account.Options{})
	if err != nil {
		return nil, err
	}
	defer a.Close()
	a.RunFor(20 * time.Minute)
	if err := a.Do(scenario.Step{SetParameter: &scenario.Parameter{Name: alias, Value: newImage}}); err != nil {
		return nil, err
	}
	if _, err := a.Request(`{"action": "refresh", "all": true, "reason": "benchmark"}`); err != nil {
		return nil, err
	}
	a.Gateway.Faults.Throttle = 0.3
	table := store.New(a.Gateway.Config(transport.Caller{Principal: sim.Outsider, Unseen: true}), a.Settings(account.Roller).Table)
	var oldest time.Duration
	for end := a.World.Now().Add(watched); a.World.Now().Before(end); a.RunFor(10 * time.Second) {
		schedule, err := table.Schedule(context.Background())
		if err != nil {
			return nil, err
		}
		oldest = max(oldest, a.World.Now().Sub(schedule.Surveyed))
	}
	rolled := len(sim.Facts[compute.RefreshEnded](a.World.Journal))
	return []row{goal("Oldest last survey, 1,000 workloads rolling, 30% throttled", "15 minutes",
		fmt.Sprintf("%.1f min; %d rolled in 2 hours", oldest.Minutes(), rolled), "n/a", oldest <= limit && rolled > 0)}, nil
}
