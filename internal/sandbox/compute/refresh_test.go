package compute_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/expect"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

func TestARefreshKeepsWithinItsBoundsAndReplacesEachInstanceOnce(t *testing.T) {
	for _, c := range []struct {
		name                string
		preferences         types.RefreshPreferences
		desired, least, top int
	}{
		{"launches first", healthy(100, 110), 4, 4, 5},
		{"a stated 100 launches first in a group of one", healthy(100, 100), 1, 1, 2},
		{"an omitted maximum ends the only instance first", types.RefreshPreferences{MinHealthyPercentage: new(int32(100))}, 1, 0, 1},
		{"the defaults terminate first", types.RefreshPreferences{}, 10, 9, 10},
		{"a wide range goes both ways", healthy(50, 150), 10, 5, 10},
		{"all at once", healthy(100, 200), 6, 6, 12},
	} {
		t.Run(c.name, func(t *testing.T) {
			a := newAccount(t, c.desired)
			a.moveTo(imageB)
			r := a.refresh(c.preferences)
			a.run(time.Hour)
			top := 0
			for _, fact := range sim.Facts[compute.InstanceInService](a.world.Journal) {
				top = max(top, fact.InService)
			}
			a.Same(r.Status, "Successful")
			a.Same(a.tally().InService, map[string]int{imageB: c.desired})
			a.Same([]int{a.tally().Launched, a.tally().MinInService}, []int{c.desired, c.least})
			if limit := max(c.top, c.desired*r.Preferences.MaxHealthy/100); top < c.top || top > limit {
				t.Errorf("%d were in service at once, want %d to %d", top, c.top, limit)
			}
			a.Same(len(a.details("Refresh Succeeded")), 1)
		})
	}
}

func TestWarmupHoldsBackTheTermination(t *testing.T) {
	a := newAccount(t, 1, func(spec *compute.GroupSpec) { spec.Grace = 5 * time.Minute })
	a.refresh(healthy(100, 110))
	a.run(4 * time.Minute)
	a.Same(a.web.InService(), 2)
	a.run(2 * time.Minute)
	a.Same(a.web.InService(), 1)
}

func TestARefreshsOwnWarmupIsHonouredAndDescribed(t *testing.T) {
	a, preferences := newAccount(t, 1, func(spec *compute.GroupSpec) { spec.Grace = time.Minute }), healthy(100, 110)
	preferences.InstanceWarmup = new(int32(600))
	a.refresh(preferences)
	a.run(9 * time.Minute)
	described := expect.Must(a.AutoScaling.DescribeInstanceRefreshes(ctx, &autoscaling.DescribeInstanceRefreshesInput{AutoScalingGroupName: new("web")}))
	a.Same([]any{a.web.InService(), *described.InstanceRefreshes[0].Preferences.InstanceWarmup}, []any{2, int32(600)})
	a.run(2 * time.Minute)
	a.Same(a.web.InService(), 1)
}

func TestSkipMatchingComparesVersionsNotImages(t *testing.T) {
	a, preferences := newAccount(t, 3), healthy(100, 110)
	preferences.SkipMatching = new(true)
	r := a.refresh(preferences)
	a.run(10 * time.Second)
	a.Same([]any{r.Status, a.tally().Launched}, []any{"Successful", 0})

	a.moveTo(imageB)
	a.moveTo(imageA)
	a.refresh(preferences)
	a.run(time.Hour)
	a.Same(a.tally().Launched, 3)

	a.moveTo("resolve:ssm:" + alias)
	a.Refused(a.tryRefresh(preferences), "not supported")
	a.AddVersion(a.template, compute.LaunchData{Image: imageA, ByAttributes: true})
	a.Refused(a.tryRefresh(preferences), "not supported")
}

func TestInvalidPreferencesAreRefused(t *testing.T) {
	a := newAccount(t, 1)
	for words, preferences := range map[string]types.RefreshPreferences{
		"minHealthyPercentage":       healthy(101, 110),
		"maxHealthyPercentage":       healthy(100, 99),
		"cannot be greater than 100": healthy(50, 200),
		"must be specified with Max": {MaxHealthyPercentage: new(int32(110))},
		"with CheckpointDelay":       {CheckpointDelay: new(int32(60))},
		"ascending":                  {CheckpointPercentages: []int32{50, 50, 100}},
		"bakeTime":                   {BakeTime: new(int32(172801))},
		"standbyInstances":           {StandbyInstances: "wait"},
		"AutoRollback needs":         {AutoRollback: new(true)},
	} {
		a.Refused(a.tryRefresh(preferences), words)
	}
	_, err := a.AutoScaling.StartInstanceRefresh(sim.As(ctx, "roller"), &autoscaling.StartInstanceRefreshInput{
		AutoScalingGroupName: new("web"), Preferences: new(healthy(100, 110)),
	})
	a.Refused(err, "Value '' at 'preferences.scaleInProtectedInstances'")
	a.Same(len(a.web.Refreshes), 0)

	a.refresh(healthy(100, 110))
	a.Refused(a.tryRefresh(healthy(100, 110)), "InstanceRefreshInProgress")
}

func TestCheckpointsPauseAndALastOneBelow100LeavesTheRest(t *testing.T) {
	a, preferences := newAccount(t, 4), healthy(100, 200)
	preferences.CheckpointPercentages, preferences.CheckpointDelay = []int32{25, 75}, new(int32(7200))
	a.moveTo(imageB)
	r := a.refresh(preferences)
	a.run(119 * time.Minute)
	a.Same(a.tally().InService, map[string]int{imageA: 3, imageB: 1})
	a.Same(a.details("Checkpoint Reached")[0]["CheckpointPercentage"], "25")
	a.run(10 * time.Minute)
	a.Same(a.tally().InService, map[string]int{imageA: 1, imageB: 3})
	a.Same(r.Status, "Successful")
}

func TestProtectedAndStandbyInstances(t *testing.T) {
	for _, c := range []struct {
		standby        bool
		choice, status string
		survives       bool
	}{
		{false, "Wait", "Failed", true}, {false, "Ignore", "Successful", true}, {false, "Refresh", "Successful", false},
		{true, "Wait", "Failed", true}, {true, "Ignore", "Successful", true}, {true, "Terminate", "Successful", false},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			a, preferences := newAccount(t, 3), healthy(100, 110)
			odd := a.web.Instances[0]
			if c.standby {
				a.SetStandby(odd, true)
				preferences.StandbyInstances = types.StandbyInstances(c.choice)
			} else {
				a.SetProtected(odd, true)
				preferences.ScaleInProtectedInstances = types.ScaleInProtectedInstances(c.choice)
			}
			a.moveTo(imageB)
			r := a.refresh(preferences)
			a.run(59 * time.Minute)
			a.Same(r.Active(), c.choice == "Wait")
			a.run(10 * time.Minute)
			a.Same([]any{r.Status, !odd.Leaving(), a.web.InService()}, []any{c.status, c.survives, a.web.Capacity.Desired})
		})
	}
}

func TestLiftingProtectionInTimeLetsTheRefreshFinish(t *testing.T) {
	a := newAccount(t, 2)
	odd := a.web.Instances[0]
	a.SetProtected(odd, true)
	r := a.refresh(healthy(100, 110))
	a.run(50 * time.Minute)
	a.SetProtected(odd, false)
	a.run(time.Hour)
	a.Same([]any{r.Status, r.Replaced}, []any{"Successful", 2})
}

func TestAbandonedLaunchesSlowDownAndFailTheRefreshAfterAnHour(t *testing.T) {
	for _, reading := range []bool{false, true} {
		a := newAccount(t, 2, withHooks(compute.Hook{Name: "gate", Timeout: 2 * time.Minute}))
		a.world.Readings[compute.RetryHourStartsAtFirstFailure] = reading
		a.moveTo(imageB)
		r := a.refresh(healthy(100, 110))
		a.run(61 * time.Minute)
		a.Same(r.Active(), reading)
		a.run(time.Hour)
		a.Same([]any{r.Status, a.tally().MinInService, a.tally().EverInService}, []any{"Failed", 2, []string{imageA}})
		if abandoned := a.tally().Abandoned; abandoned < 4 || abandoned > 10 {
			t.Errorf("%d were abandoned; without slowing there would be over 25", abandoned)
		}
		a.Same(len(a.details("Refresh Failed")), 1)
	}
}

func TestASlowBootDoesNotFailTheRefresh(t *testing.T) {
	a := newAccount(t, 1, withHooks(compute.Hook{Name: "slow", Timeout: 2 * time.Hour, AnswerAfter: 90 * time.Minute}))
	r := a.refresh(healthy(100, 110))
	a.run(2 * time.Hour)
	a.Same(r.Status, "Successful")
}

func TestSuspendedProcessesStopARefresh(t *testing.T) {
	for _, fails := range []bool{false, true} {
		a := newAccount(t, 2)
		a.world.Readings[compute.SuspensionFailsRefresh] = fails
		a.Suspend(a.web, "InstanceRefresh")
		r := a.refresh(healthy(100, 110))
		a.run(2 * time.Hour)
		a.Same([]any{r.Status == "Failed", a.tally().Launched}, []any{fails, 0})
		a.Resume(a.web, "InstanceRefresh")
		a.run(time.Hour)
		a.Same(r.Status == "Successful", !fails)
	}
}

func TestCancelWaitsForTheHeldInstanceAndUndoesNothing(t *testing.T) {
	for result, want := range map[string]map[string]int{fleet.Continue: {imageA: 2, imageB: 1}, fleet.Abandon: {imageA: 3}} {
		a := newAccount(t, 3, withHooks(compute.Hook{Name: "gate"}))
		cancel := &autoscaling.CancelInstanceRefreshInput{AutoScalingGroupName: new("web")}
		a.Refused(expect.ErrorOf(a.AutoScaling.CancelInstanceRefresh(ctx, cancel)), "ActiveInstanceRefreshNotFound")
		a.moveTo(imageB)
		r := a.refresh(healthy(100, 110))
		a.run(time.Minute)
		expect.Must(a.AutoScaling.CancelInstanceRefresh(sim.As(ctx, "roller"), cancel))
		a.run(10 * time.Minute)
		a.Same(r.Status, "Cancelling")
		a.OK(a.answer("gate", a.newest(), result))
		a.run(time.Hour)
		a.Same([]any{r.Status, a.tally().InService, a.tally().Launched, a.tally().MinInService}, []any{"Cancelled", want, 1, 3})
		asked := sim.Facts[compute.RefreshCancelAsked](a.world.Journal)[0]
		a.Same([]string{asked.By, asked.Owner}, []string{"roller", sim.Outsider})
	}
}

func TestTheWarmPoolIsReplacedLast(t *testing.T) {
	a := newAccount(t, 2, withPool(2))
	a.moveTo(imageB)
	r := a.refresh(healthy(100, 110))
	a.run(time.Hour)
	var order []string
	for _, fact := range sim.Facts[compute.InstanceTerminated](a.world.Journal) {
		order = append(order, fact.Was)
	}
	a.Same(order, []string{"InService", "InService", "Warmed:Stopped", "Warmed:Stopped"})
	a.Same([]any{r.Status, a.tally().Launched}, []any{"Successful", 4})
	a.Same(a.web.Count(func(i *compute.Instance) bool { return i.Image.ID == imageB }), 4)
}

func TestADesiredConfigurationIsSavedOnlyOnSuccessAndRollsBackToWhatWasSaved(t *testing.T) {
	a := newAccount(t, 4, func(spec *compute.GroupSpec) { spec.Launch.Template.Version = "1" })
	a.moveTo(imageB)
	second := &types.LaunchTemplateSpecification{LaunchTemplateName: new("web"), Version: new("2")}
	start := &autoscaling.StartInstanceRefreshInput{
		AutoScalingGroupName: new("web"), DesiredConfiguration: &types.DesiredConfiguration{LaunchTemplate: second}, Preferences: new(healthy(100, 110)),
	}
	expect.Must(a.AutoScaling.StartInstanceRefresh(ctx, start))
	a.run(25 * time.Second)
	a.Same([]any{a.web.Launch.Template.Version, a.tally().InService[imageB] > 0}, []any{"1", true})
	_, err := a.AutoScaling.UpdateAutoScalingGroup(ctx, &autoscaling.UpdateAutoScalingGroupInput{AutoScalingGroupName: new("web"), LaunchTemplate: second})
	a.Refused(err, "An active instance refresh with a desired configuration exists.")

	expect.Must(a.AutoScaling.RollbackInstanceRefresh(ctx, &autoscaling.RollbackInstanceRefreshInput{AutoScalingGroupName: new("web")}))
	a.run(time.Hour)
	a.Same([]any{a.web.Refreshes[0].Status, a.tally().InService}, []any{"RollbackSuccessful", map[string]int{imageA: 4}})

	expect.Must(a.AutoScaling.StartInstanceRefresh(ctx, start))
	a.run(time.Hour)
	a.Same(a.web.Launch.Template.Version, "2")
}

func TestRefreshHistoryIsNewestFirstForSixWeeks(t *testing.T) {
	a := newAccount(t, 0)
	for range 60 {
		a.refresh(healthy(100, 110))
		a.run(time.Minute)
	}
	pending := a.refresh(healthy(100, 110))
	ask := &autoscaling.DescribeInstanceRefreshesInput{AutoScalingGroupName: new("web")}
	first := expect.Must(a.AutoScaling.DescribeInstanceRefreshes(ctx, ask))
	newest := first.InstanceRefreshes[0]
	a.Same([]any{len(first.InstanceRefreshes), *newest.InstanceRefreshId, newest.StartTime == nil}, []any{50, pending.ID, true})
	ask.NextToken = first.NextToken
	a.Same(len(expect.Must(a.AutoScaling.DescribeInstanceRefreshes(ctx, ask)).InstanceRefreshes), 11)
	a.run(43 * 24 * time.Hour)
	ask.NextToken = nil
	a.Same(len(expect.Must(a.AutoScaling.DescribeInstanceRefreshes(ctx, ask)).InstanceRefreshes), 0)
}

func TestARefreshNeedsTheCallersLaunchPermissionsUnderOneReading(t *testing.T) {
	for _, checked := range []bool{false, true} {
		a := newAccount(t, 1)
		a.world.Readings[compute.RefreshChecksPermissions] = checked
		a.AddVersion(a.template, compute.LaunchData{Image: imageB, Profile: "web", Role: "web-role"})
		a.world.Authorize = func(_, action, resource string) error {
			if action == "iam:PassRole" && resource == "arn:aws:iam::123456789012:role/web-role" {
				return fmt.Errorf("no")
			}
			return nil
		}
		a.Same(a.tryRefresh(healthy(100, 110)) != nil, checked)
		_, err := a.AutoScaling.UpdateAutoScalingGroup(ctx, &autoscaling.UpdateAutoScalingGroupInput{AutoScalingGroupName: new("web"), MinSize: new(int32(1))})
		a.Refused(err, "not authorized to use launch template")
	}
}
