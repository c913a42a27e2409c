package stacks_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	cfntypes "github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/expect"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/sandbox/stacks"
)

const (
	rolling   = "AutoScalingRollingUpdate: {MinInstancesInService: 3, PauseTime: PT1M}"
	signalled = "AutoScalingRollingUpdate: {MinInstancesInService: 3, WaitOnResourceSignals: true}"
	replacing = "AutoScalingReplacingUpdate: {WillReplace: true}"
	refresh   = "AutoScalingInstanceRefresh: {Strategy: Rolling}"
	gate      = "      LifecycleHookSpecificationList: [{LifecycleHookName: amiroll-gate, LifecycleTransition: 'autoscaling:EC2_INSTANCE_LAUNCHING', HeartbeatTimeout: 300}]\n"
	pool      = "  Pool: {Type: AWS::AutoScaling::WarmPool, Properties: {AutoScalingGroupName: !Ref Group, MinSize: 2, MaxGroupPreparedCapacity: 0}}\n"
)

func TestEachUpdatePolicyReplacesEachInstanceOnce(t *testing.T) {
	for policy, least := range map[string]int{
		rolling: 3, signalled: 3, replacing: 4, refresh: 4,
		"AutoScalingRollingUpdate: {MaxBatchSize: 9}":                           0,
		"AutoScalingRollingUpdate: {MinInstancesInService: 4, MaxBatchSize: 3}": 4,
		rolling + ", " + replacing:                                              4,
	} {
		for _, readings := range [][]string{nil, stacks.Readings} {
			a := newAccount(t, withPolicy(policy), readings...)
			name := a.group().Name
			a.update(time.Hour)
			a.Same([]any{policy, a.status(), a.tally().InService, a.tally().Launched, a.tally().MinInService, a.tally().LaunchImage},
				[]any{policy, "UPDATE_COMPLETE", map[string]int{imageB: 4}, 4, least, imageB})
			a.Same([]any{a.group().Name != name, len(a.cloud.Groups())}, []any{strings.Contains(policy, replacing), 1})
			a.Same(sim.Facts[compute.InstanceLaunched](a.world.Journal)[0].Update, a.ended().ID)
		}
	}
}

func TestAnUpdateReappliesDeclaredCapacity(t *testing.T) {
	const declared = "      DesiredCapacity: 4\n"
	const spared = "    UpdatePolicy: {AutoScalingScheduledAction: {IgnoreUnmodifiedGroupSizeProperties: true}}\n"
	const scheduled = "  Nightly: {Type: AWS::AutoScaling::ScheduledAction, Properties: {AutoScalingGroupName: !Ref Group}}\n"
	for template, want := range map[string]int{
		webTemplate: 8, webTemplate + declared: 4, webTemplate + declared + spared: 4, webTemplate + declared + spared + scheduled: 8,
		withPolicy(replacing): 4,
	} {
		a := newAccount(t, template)
		a.OK(a.cloud.SetDesired(a.group(), 8))
		a.update(time.Hour)
		a.Same([]int{a.ended().Before.Capacity["Group"].Desired, a.ended().After.Capacity["Group"].Desired, a.group().InService()}, []int{8, want, want})
	}
}

func TestARollingUpdateIgnoresProtectionAndLeavesTheWarmPool(t *testing.T) {
	a := newAccount(t, withPolicy(rolling)+pool)
	a.cloud.SetProtected(a.group().Instances[0], true)
	a.update(time.Hour)
	a.Same(a.tally().InService, map[string]int{imageB: 4})
	a.Same(a.group().Count(func(i *compute.Instance) bool { return i.Warm() && i.Image.ID == imageA }), 2)
}

func TestAReplacedGroupKeepsOnlyTheTemplatesHooksAndPool(t *testing.T) {
	const theirs = "  Hook: {Type: AWS::AutoScaling::LifecycleHook, Properties: {LifecycleHookName: theirs, AutoScalingGroupName: !Ref Group}}\n"
	a := newAccount(t, withPolicy(replacing)+theirs+pool)
	a.OK(a.cloud.PutHook("roller", a.group(), compute.Hook{Name: "attached"}))
	a.update(time.Hour)
	a.Same([]any{a.status(), len(a.group().Hooks), a.group().Hooks[0].Name, len(a.group().Instances)}, []any{"UPDATE_COMPLETE", 1, "theirs", 6})
	a.Same(len(sim.Facts[compute.HookDeleted](a.world.Journal)), 0)
}

func (a *account) updateMonitored(minutes int32, d time.Duration) {
	a.Helper()
	request := a.request()
	request.RollbackConfiguration = &cfntypes.RollbackConfiguration{MonitoringTimeInMinutes: &minutes}
	a.OK(a.execute(a.changeSet(request).ChangeSetId))
	a.run(d)
}

func TestAReplacedGroupStaysForTheMonitoringTime(t *testing.T) {
	a := newAccount(t, withPolicy(replacing))
	a.updateMonitored(20, 19*time.Minute)
	a.Same([]any{a.status(), len(a.cloud.Groups())}, []any{"UPDATE_IN_PROGRESS", 2})
	a.run(10 * time.Minute)
	a.Same([]any{a.status(), len(a.cloud.Groups()), a.tally().InService}, []any{"UPDATE_COMPLETE", 1, map[string]int{imageB: 4}})
}

func TestAnUpdateCanBeCancelledInItsMonitoringTime(t *testing.T) {
	a := newAccount(t, withPolicy(replacing))
	name := a.group().Name
	a.updateMonitored(20, 15*time.Minute)
	a.OK(a.cancel())
	a.run(time.Hour)
	a.isRolledBack()
	a.Same(a.group().Name, name)
}

func TestALaterUpdateMayKeepTheMonitoringTime(t *testing.T) {
	for status, readings := range map[string][]string{"UPDATE_COMPLETE": nil, "UPDATE_IN_PROGRESS": {stacks.MonitoringTimeIsKept}} {
		a := newAccount(t, webTemplate, readings...)
		a.updateMonitored(20, time.Hour)
		a.OK(a.Apply("web", stacks.Change{Tags: map[string]string{"team": "shop"}}))
		a.run(10 * time.Minute)
		a.Same(a.status(), status)
	}
}

func TestANamedGroupCannotBeReplaced(t *testing.T) {
	a := newAccount(t, webTemplate+"      AutoScalingGroupName: web\n    UpdatePolicy: {"+replacing+"}\n")
	a.update(time.Hour)
	a.Same([]any{a.status(), a.tally().LaunchImage, a.tally().Launched}, []any{"UPDATE_ROLLBACK_COMPLETE", imageA, 0})
	a.Says(a.ended().Failure, "custom-named resource")
}

func TestALaunchConfigurationIsReplacedAndTheOldOneDeleted(t *testing.T) {
	a := newAccount(t, strings.NewReplacer(
		"AWS::EC2::LaunchTemplate", "AWS::AutoScaling::LaunchConfiguration",
		"LaunchTemplateData: {ImageId: !Ref Image, InstanceType: t3.small}", "{ImageId: !Ref Image, InstanceType: t3.small}",
		"LaunchTemplate: {LaunchTemplateId: !Ref Template, Version: !GetAtt Template.LatestVersionNumber}", "LaunchConfigurationName: !Ref Template",
	).Replace(withPolicy(rolling)))
	old, cs := a.group().Launch, a.changeSet(a.request())
	a.Same(changes(cs)[0], "Modify Group Conditional [LaunchConfigurationName Static ResourceReference Template]")
	a.Says(changes(cs)[1], "Modify Template True")
	a.OK(a.execute(cs.ChangeSetId))
	a.run(time.Hour)
	a.Same(a.tally().InService, map[string]int{imageB: 4})
	a.Refused(a.cloud.CheckLaunch(old), "not found")
}

// rollbackReadings are the ways in which a rollback can go.
var rollbackReadings = [][]string{
	nil, {stacks.RollbackRestoresVersion}, {stacks.StackRefreshSavesLast, stacks.FailedBootSignals},
	{stacks.RollbackRestoresVersion, stacks.StackRefreshSavesLast, stacks.FailedBootSignals},
}

func (a *account) isRolledBack() {
	a.Helper()
	a.Same([]any{a.status(), a.tally().LaunchImage, a.tally().InService, len(a.cloud.Groups()), a.group().Capacity.Desired},
		[]any{"UPDATE_ROLLBACK_COMPLETE", imageA, map[string]int{imageA: a.group().Capacity.Min}, 1, a.group().Capacity.Min})
	a.Same(a.ended().After, a.ended().Before)
	a.Same(slices.ContainsFunc(a.Stacks(), (*stacks.Stack).Busy), false)
}

func TestMissingSignalsRollTheStackBack(t *testing.T) {
	for _, template := range []string{
		withPolicy(signalled), withPolicy(replacing) + "    CreationPolicy: {ResourceSignal: {Count: 4, Timeout: PT10M}}\n",
	} {
		for _, boot := range []compute.Boot{compute.BootFails, compute.BootHangs} {
			for _, readings := range rollbackReadings {
				a := newAccount(t, template, readings...)
				a.cloud.AddImage(compute.Image{ID: imageB, Boot: boot})
				a.update(2 * time.Hour)
				a.isRolledBack()
				a.Says(a.ended().Failure, "Group: Received")
				a.Same(strings.Contains(a.ended().Failure, "FAILURE"), boot == compute.BootFails && slices.Contains(readings, stacks.FailedBootSignals))
			}
		}
	}
}

func TestInstancesThatNeverEnterServiceFailTheUpdateAfterAnHour(t *testing.T) {
	for _, policy := range []string{rolling, replacing, refresh} {
		a := newAccount(t, webTemplate+gate+"    UpdatePolicy: {"+policy+"}\n", stacks.RollbackRestoresVersion)
		a.update(59 * time.Minute)
		a.Same([]any{a.status(), a.tally().Abandoned > 2}, []any{"UPDATE_IN_PROGRESS", true})
		a.run(10 * time.Minute)
		a.Same([]any{a.statuses[1], a.tally().EverInService}, []any{"UPDATE_ROLLBACK_IN_PROGRESS", []string{imageA}})
	}
}

func TestCancellingAtAnyMomentRollsBack(t *testing.T) {
	for _, policy := range []string{"", rolling, "AutoScalingRollingUpdate: {MinInstancesInService: 4}", replacing, refresh} {
		for _, readings := range rollbackReadings {
			t.Run(fmt.Sprint(policy, readings), func(t *testing.T) {
				for after := time.Duration(0); ; after += time.Second + after/4 {
					a := nestedAccount(t, withPolicy(policy)+pool, readings...)
					a.update(after)
					if a.status() != "UPDATE_IN_PROGRESS" {
						a.Refused(a.cancel(), "cannot be called from current stack status")
						return
					}
					a.OK(a.cancel())
					a.run(2 * time.Hour)
					a.isRolledBack()
				}
			})
		}
	}
}

func TestAFailureInANestedStackShowsInItsOwnEvents(t *testing.T) {
	a := nestedAccount(t, withPolicy("AutoScalingRollingUpdate: {WaitOnResourceSignals: true}"))
	a.cloud.AddImage(compute.Image{ID: imageB, Boot: compute.BootHangs})
	a.update(2 * time.Hour)
	a.isRolledBack()
	failure := func(stack string) string {
		for _, e := range expect.Must(a.api.DescribeStackEvents(roller, &cloudformation.DescribeStackEventsInput{StackName: &stack})).StackEvents {
			if e.ResourceStatus == "UPDATE_FAILED" {
				return *e.ResourceStatusReason
			}
		}
		return ""
	}
	a.Says(failure("web"), "Embedded stack")
	a.Says(failure(a.Stack("web").PhysicalID("Cluster")), "Received 0 SUCCESS signal(s)")
}

func TestARollbackToADeregisteredImageFailsUntilItIsContinued(t *testing.T) {
	a := newAccount(t, withPolicy(rolling), stacks.GroupUpdateChecksLaunch)
	a.update(time.Minute)
	a.OK(a.cloud.SetImageState(imageA, "deregistered"))
	a.OK(a.cancel())
	a.run(2 * time.Hour)
	a.Refused(expect.ErrorOf(a.api.CreateChangeSet(roller, a.request())), "is in UPDATE_ROLLBACK_FAILED state")
	a.OK(a.cloud.SetImageState(imageA, "available"))
	expect.Must(a.api.ContinueUpdateRollback(roller, &cloudformation.ContinueUpdateRollbackInput{StackName: web}))
	a.run(2 * time.Hour)
	a.isRolledBack()
}

func TestAScenarioCanFailARollback(t *testing.T) {
	a := newAccount(t, webTemplate)
	a.OK(a.FailRollback("web"))
	a.update(0)
	a.OK(a.cancel())
	a.run(time.Hour)
	a.Same(a.status(), "UPDATE_ROLLBACK_FAILED")
}

func TestOnlyDisableRollbackKeepsAFailure(t *testing.T) {
	for disable, want := range map[*bool]string{nil: "UPDATE_ROLLBACK_COMPLETE", new(true): "UPDATE_FAILED"} {
		a := newAccount(t, withPolicy(signalled))
		a.cloud.AddImage(compute.Image{ID: imageB, Boot: compute.BootFails})
		expect.Must(a.api.ExecuteChangeSet(roller, &cloudformation.ExecuteChangeSetInput{ChangeSetName: a.changeSet(a.request()).ChangeSetId, DisableRollback: disable}))
		a.run(2 * time.Hour)
		a.Same(a.status(), want)
	}
}

func TestSomebodyElsesRefreshFailsOrDelaysAStackRefresh(t *testing.T) {
	for fails, want := range map[bool]string{false: "UPDATE_COMPLETE", true: "UPDATE_ROLLBACK_COMPLETE"} {
		a := newAccount(t, withPolicy(refresh))
		a.world.Readings[stacks.ForeignRefreshFailsUpdate] = fails
		theirs := expect.Must(a.group().StartRefresh(compute.Cause{By: sim.Outsider}, types.RefreshPreferences{InstanceWarmup: new(int32(300))}, nil))
		a.update(2 * time.Hour)
		a.Same([]string{a.status(), theirs.Status}, []string{want, "Successful"})
	}
}

func TestAnInlineHookHoldsANewStacksFirstInstances(t *testing.T) {
	a := emptyAccount(t)
	expect.Must(a.Create(stacks.Spec{Name: "web", Template: webTemplate + gate}))
	a.run(time.Minute)
	a.Same([]any{a.status(), a.group().Count(func(i *compute.Instance) bool { return i.HeldBy("amiroll-gate") })}, []any{"CREATE_IN_PROGRESS", 4})
	a.run(2 * time.Hour)
	a.Same([]any{a.status(), len(a.cloud.Groups())}, []any{"ROLLBACK_COMPLETE", 0})
}
