package main

import (
	"context"
	"fmt"
	"time"

	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/scan"
)

func measureScans(programs) ([]row, error) {
	small, smallCalls, err := timeScan(200)
	if err != nil {
		return nil, err
	}
	large, largeCalls, err := timeScan(2000)
	if err != nil {
		return nil, err
	}
	return []row{
		goal("`scan` of 200 stacks, in simulated time", "under 30 s", fmt.Sprintf("%s for %d calls", length(small), smallCalls), "n/a", small < 30*time.Second),
		goal("The same, 2,000 stacks", "at most 12 times",
			fmt.Sprintf("%.1f times (%s for %d calls)", ratio(large, small), length(large), largeCalls), "n/a", ratio(large, small) <= 12),
	}, nil
}

// timeScan scans an account with no install.
func timeScan(stacks int) (took time.Duration, calls int, _ error) {
	plan := fleetOf(stacks, instancesPerGroup, monday)
	plan.Policies = nil
	a, err := account.New(plan, account.Options{})
	if err != nil {
		return 0, 0, err
	}
	defer a.Close()
	found, err := scan.Run(context.Background(), a.Config("scanner"), scan.Options{Account: sim.Account, Clock: a.Clock(), Together: a.Together})
	if err != nil {
		return 0, 0, err
	}
	if len(found.Groups) != stacks || !scan.Rolls(found.Groups[0].Verdict) || len(found.Gaps) > 0 {
		return 0, 0, fmt.Errorf("of %d stacks, %s, with the gaps %v", stacks, scan.Summary(found.Groups), found.Gaps)
	}
	return a.World.Now().Sub(monday), totalCalls(a), nil
}
