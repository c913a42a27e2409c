package compute_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/expect"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

func TestSeedingIsSilentAndAnIdleGroupDoesNothing(t *testing.T) {
	a := newAccount(t, 4, withPool(2), withHooks(compute.Hook{Name: "gate"}))
	a.run(14 * 24 * time.Hour)
	a.Same([]int{len(a.events), len(a.world.Journal), len(a.web.Instances)}, []int{0, 0, 6})
	a.Same(a.tally(), compute.Tally{BootNeeds: []string{},
		LogicalID: "web", LaunchImage: imageA, InService: map[string]int{imageA: 4}, EverInService: []string{imageA}, MinInService: 4,
	})
}

func TestAnAliasIsReadAtEachLaunch(t *testing.T) {
	a := newAccount(t, 1)
	a.moveTo("resolve:ssm:" + alias)
	a.parameters[alias] = imageB
	a.AliasChanged(alias)
	a.scale(2)
	a.run(time.Minute)
	a.Same(a.tally().InService, map[string]int{imageA: 1, imageB: 1})
	a.Same(sim.Facts[compute.LaunchImageChanged](a.world.Journal), []compute.LaunchImageChanged{
		{Where: a.web.Where(), Before: []string{imageA}, After: []string{imageB}},
	})
}

func TestAGroupOnDefaultIgnoresNewVersions(t *testing.T) {
	a := newAccount(t, 1, func(spec *compute.GroupSpec) { spec.Launch.Template.Version = "$Default" })
	a.moveTo(imageB)
	a.Same(a.web.LaunchImage(), imageA)
	a.OK(a.SetDefault(a.template, 2))
	a.Same(a.web.LaunchImage(), imageB)
}

func TestScaleInTakesOutdatedInstancesAndSparesProtectedOnes(t *testing.T) {
	a := newAccount(t, 2)
	a.SetProtected(a.web.Instances[0], true)
	a.moveTo(imageB)
	a.scale(4)
	a.run(time.Minute)
	a.scale(2)
	a.run(time.Minute)
	a.Same(a.tally().InService, map[string]int{imageA: 1, imageB: 1})
	a.Refused(a.SetDesired(a.web, 41), "must be between")
}

func TestNewBoundsMoveTheDesiredCapacity(t *testing.T) {
	a := newAccount(t, 4)
	expect.Must(a.AutoScaling.UpdateAutoScalingGroup(sim.As(ctx, "roller"), &autoscaling.UpdateAutoScalingGroupInput{AutoScalingGroupName: new("web"), MinSize: new(int32(6))}))
	fact := sim.Facts[compute.CapacityChanged](a.world.Journal)[0]
	a.Same([]any{fact.By, fact.After}, []any{"roller", fleet.Capacity{Min: 6, Max: 40, Desired: 6}})
}

func TestWhatCannotLaunchSaysWhy(t *testing.T) {
	for words, spoil := range map[string]func(*account){
		"architecture 'arm64'": func(a *account) { a.AddImage(compute.Image{ID: imageA, Architecture: "arm64"}) },
		"does not exist":       func(a *account) { a.OK(a.SetImageState(imageA, "deregistered")) },
		"is disabled":          func(a *account) { a.OK(a.SetImageState(imageA, "disabled")) },
		"sufficient t3.small":  func(a *account) { a.Shortage(time.Hour) },
		"/missing does not":    func(a *account) { a.moveTo("resolve:ssm:/missing") },
		"smaller than snapshot": func(a *account) {
			a.AddVersion(a.template, compute.LaunchData{Image: imageA, Volumes: map[string]int{"/dev/xvda": 4}})
		},
		"boot mode uefi": func(a *account) {
			a.AddImage(compute.Image{ID: imageB, BootMode: "uefi"})
			a.AddVersion(a.template, compute.LaunchData{Image: imageB, InstanceType: "t2.micro"})
		},
	} {
		a := newAccount(t, 1)
		spoil(a)
		a.scale(2)
		a.run(10 * time.Minute)
		failures := sim.Facts[compute.LaunchFailed](a.world.Journal)
		if a.tally().Launched > 0 || len(failures) == 0 || !strings.Contains(failures[0].Reason, words) {
			t.Errorf("launched %d with failures %v, want only failures with %q", a.tally().Launched, failures, words)
		}
	}
}

func TestAGroupRecoversFromAShortageAndReplacesTheUnhealthy(t *testing.T) {
	a := newAccount(t, 2)
	a.Shortage(time.Hour)
	a.Kill(a.web.Instances[0])
	a.run(80 * time.Minute)
	a.Same([]int{a.web.InService(), a.tally().MinInService, a.tally().Launched}, []int{2, 1, 1})
}

func TestAGroupFailingForADayIsSuspendedUnderOneReading(t *testing.T) {
	for _, suspended := range []bool{false, true} {
		a := newAccount(t, 0)
		a.world.Readings[compute.FailingGroupIsSuspended] = suspended
		a.Shortage(30 * time.Hour)
		a.scale(1)
		a.run(32 * time.Hour)
		a.Same(a.web.InService() == 0, suspended)
	}
}

func TestAMixedPolicyLaunchesFromEachOverridesTemplate(t *testing.T) {
	a := newAccount(t, 0)
	a.AddImage(compute.Image{ID: imageB, Architecture: "arm64"})
	arm := expect.Must(a.CreateTemplate("arm", compute.LaunchData{Image: imageB}))
	g := expect.Must(a.SeedGroup(compute.GroupSpec{Name: "mixed", Capacity: fleet.Capacity{Max: 4, Desired: 4}, Launch: compute.Launch{
		Template: a.template.Ref("1"), Mixed: true,
		Overrides: []compute.Override{{InstanceType: "m6i.large"}, {InstanceType: "m7g.large", Template: arm.Ref("1")}},
	}}))
	a.Same([]any{g.LaunchImages(), a.Tallies()[1].InService}, []any{[]string{imageA, imageB}, map[string]int{imageA: 2, imageB: 2}})
	described := expect.Must(a.AutoScaling.DescribeAutoScalingGroups(ctx, &autoscaling.DescribeAutoScalingGroupsInput{AutoScalingGroupNames: []string{"mixed", "unknown"}})).AutoScalingGroups[0]
	a.Same(*described.MixedInstancesPolicy.LaunchTemplate.Overrides[1].LaunchTemplateSpecification.LaunchTemplateId, arm.ID)
	a.Same([]bool{described.LaunchTemplate == nil, described.Instances[0].ImageId == nil}, []bool{true, true})
}

func TestGroupsArePagedAndFilteredByTag(t *testing.T) {
	a := newAccount(t, 0)
	for n := range 120 {
		tags := map[string]string{"team": fmt.Sprint(n % 3), "half": fmt.Sprint(n % 2)}
		expect.Must(a.SeedGroup(compute.GroupSpec{Name: fmt.Sprint("g", n), Tags: tags, Launch: a.web.Launch}))
	}
	a.Same(len(expect.Must(a.AutoScaling.DescribeAutoScalingGroups(ctx, &autoscaling.DescribeAutoScalingGroupsInput{})).AutoScalingGroups), 50)
	a.Refused(expect.ErrorOf(a.AutoScaling.DescribeAutoScalingGroups(ctx, &autoscaling.DescribeAutoScalingGroupsInput{MaxRecords: new(int32(101))})), "maxRecords")
	a.Refused(expect.ErrorOf(a.AutoScaling.DescribeAutoScalingGroups(ctx, &autoscaling.DescribeAutoScalingGroupsInput{AutoScalingGroupNames: make([]string, 51)})), "limited to 50")

	a.world.ShortPages = 1
	ask, found := &autoscaling.DescribeAutoScalingGroupsInput{Filters: []types.Filter{
		{Name: new("tag:team"), Values: []string{"0", "1"}}, {Name: new("tag:half"), Values: []string{"0"}},
	}}, 0
	for more := true; more; more = ask.NextToken != nil {
		page := expect.Must(a.AutoScaling.DescribeAutoScalingGroups(ctx, ask))
		found, ask.NextToken = found+len(page.AutoScalingGroups), page.NextToken
	}
	a.Same(found, 40)
}

func TestAStaleReadShowsTheGroupAsItWas(t *testing.T) {
	a := newAccount(t, 1)
	a.world.StaleReads = 1
	sizes := func() []int {
		g := expect.Must(a.AutoScaling.DescribeAutoScalingGroups(ctx, &autoscaling.DescribeAutoScalingGroupsInput{})).AutoScalingGroups[0]
		return []int{int(*g.DesiredCapacity), len(g.Instances)}
	}
	a.scale(2)
	a.run(2 * time.Second)
	a.Same(sizes(), []int{1, 1})
	a.run(5 * time.Second)
	a.Same(sizes(), []int{2, 2})
}

func TestASeedReplaysExactly(t *testing.T) {
	story := func() (lines []string) {
		a := newAccount(t, 12, withPool(2), withHooks(compute.Hook{Name: "gate", AnswerAfter: time.Minute}))
		a.moveTo(imageB)
		a.refresh(healthy(100, 110))
		a.run(time.Hour)
		for _, entry := range a.world.Journal {
			lines = append(lines, entry.At.String()+entry.Fact.(fmt.Stringer).String())
		}
		return lines
	}
	if first, second := story(), story(); len(first) < 50 || strings.Join(first, "\n") != strings.Join(second, "\n") {
		t.Errorf("two runs differ, or tell too little: %d and %d lines", len(first), len(second))
	}
}
