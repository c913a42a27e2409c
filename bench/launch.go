package main

import (
	"fmt"
	"time"

	"github.com/amiroll/amiroll/internal/sandbox"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
)

const (
	usualBoot       = 3 * time.Minute
	callsEachLaunch = 25
)

func measureLaunches(programs) ([]row, error) {
	usual, err := pollingSurge(1, 0, scenario.Faults{}, usualBoot)
	if err != nil {
		return nil, err
	}
	var rows []row
	for _, launch := range []struct {
		measure, baseline string
		count             int
		windows           bool
	}{
		{"Calls for one launch, three-minute boot", fmt.Sprintf("%.0f", usual.callsEach), 1, false},
		{"The same, each of 100 at once", fmt.Sprintf("%.0f", usual.callsEach), 100, false},
		{"The same, one on Windows", "n/a", 1, true},
	} {
		image := scenario.Image{BootTime: usualBoot, Windows: launch.windows}
		without, err := callsWithLaunches(image, 0)
		if err != nil {
			return rows, err
		}
		with, err := callsWithLaunches(image, launch.count)
		if err != nil {
			return rows, err
		}
		each := ratio(with-without, launch.count)
		rows = append(rows, goal(launch.measure, fmt.Sprint("at most ", callsEachLaunch), fmt.Sprintf("%.3g", each), launch.baseline, each <= callsEachLaunch))
	}
	return rows, nil
}

// callsWithLaunches counts all that the three functions call in half an hour, in which a group scales out.
func callsWithLaunches(image scenario.Image, launches int) (int, error) {
	plan := fleetOf(1, 2, monday)
	plan.Images[oldImage] = image
	a, err := sandbox.New(plan, account.Options{})
	if err != nil {
		return 0, err
	}
	defer a.Close()
	a.RunFor(15 * time.Minute)
	group := a.Compute.Groups()[0]
	if err := a.Compute.SetDesired(group, 2+launches); err != nil {
		return 0, err
	}
	if a.RunFor(15 * time.Minute); group.InService() != 2+launches {
		return 0, fmt.Errorf("%d of %d launches were admitted", group.InService()-2, launches)
	}
	return totalCalls(a), nil
}
