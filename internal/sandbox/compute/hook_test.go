package compute_test

import (
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/expect"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

const launchAction = "Instance-launch Lifecycle Action"

// held returns an account whose one instance the hooks have just begun to hold.
func held(t *testing.T, hooks ...compute.Hook) (*account, *compute.Instance) {
	a := newAccount(t, 0, withHooks(hooks...))
	a.scale(1)
	a.run(11 * time.Second)
	return a, a.newest()
}

func TestAHookHoldsALaunchUntilItIsAnsweredOnce(t *testing.T) {
	a, i := held(t, compute.Hook{Name: "gate", Metadata: "mark"})
	detail := a.details(launchAction)[0]
	token := detail["LifecycleActionToken"].(string)
	a.Same(detail, map[string]any{
		"LifecycleActionToken": token, "AutoScalingGroupName": "web", "LifecycleHookName": "gate", "EC2InstanceId": i.ID,
		"LifecycleTransition": compute.Launching, "NotificationMetadata": "mark", "Origin": "EC2", "Destination": "AutoScalingGroup",
	})
	a.run(30 * time.Minute)
	a.Same(i.Lifecycle, "Pending:Wait")
	a.Refused(a.answer("gate", i, "continue"), "not a valid lifecycle action result")

	byToken := &autoscaling.CompleteLifecycleActionInput{
		AutoScalingGroupName: new("web"), LifecycleHookName: new("gate"), LifecycleActionToken: &token, LifecycleActionResult: new(fleet.Continue),
	}
	expect.Must(a.AutoScaling.CompleteLifecycleAction(sim.As(ctx, "gate"), byToken))
	a.run(time.Minute)
	a.Same(i.Lifecycle, "InService")
	a.Refused(expect.ErrorOf(a.AutoScaling.CompleteLifecycleAction(ctx, byToken)), "No active Lifecycle Action found with token")
	a.Refused(a.answer("gate", i, fleet.Continue), "No active Lifecycle Action found with instance ID")

	fact := sim.Facts[compute.HookAnswered](a.world.Journal)[0]
	a.Same([]any{fact.By, fact.How, fact.Finished}, []any{"gate", compute.Completed, i.FirstBoot.Add(90 * time.Second)})
}

func TestHeartbeatsExtendAnActionUpToAHundredTimeouts(t *testing.T) {
	a, i := held(t, compute.Hook{Name: "gate", Timeout: time.Minute, DefaultResult: fleet.Continue})
	beat := &autoscaling.RecordLifecycleActionHeartbeatInput{AutoScalingGroupName: new("web"), LifecycleHookName: new("gate"), InstanceId: &i.ID}
	for expect.ErrorOf(a.AutoScaling.RecordLifecycleActionHeartbeat(ctx, beat)) == nil {
		a.run(45 * time.Second)
	}
	fact := sim.Facts[compute.HookAnswered](a.world.Journal)[0]
	a.Same([]any{fact.Held, fact.How, fact.Result, i.Lifecycle}, []any{100 * time.Minute, compute.TimedOut, fleet.Continue, "InService"})
}

func TestAnAbandonedInstanceIsReplaced(t *testing.T) {
	a, i := held(t, compute.Hook{Name: "gate"})
	a.OK(a.answer("gate", i, fleet.Abandon))
	a.run(2 * time.Minute)
	a.Same([]any{i.State, a.newest().Lifecycle, a.tally().Abandoned, a.tally().Launched}, []any{"terminated", "Pending:Wait", 1, 2})
}

func TestDeletingAHookAbandonsWhatItHolds(t *testing.T) {
	a, i := held(t, compute.Hook{Name: "gate", DefaultResult: fleet.Continue})
	remove := &autoscaling.DeleteLifecycleHookInput{AutoScalingGroupName: new("web"), LifecycleHookName: new("gate")}
	expect.Must(a.AutoScaling.DeleteLifecycleHook(sim.As(ctx, "roller"), remove))
	a.Same([]any{i.Leaving(), sim.Facts[compute.HookDeleted](a.world.Journal)[0].By}, []any{true, "roller"})
	a.Refused(expect.ErrorOf(a.AutoScaling.DeleteLifecycleHook(ctx, remove)), "No Lifecycle Hook found")
}

func TestAChangedDefaultReachesHeldInstancesUnderOneReading(t *testing.T) {
	for _, reaches := range []bool{false, true} {
		a, i := held(t, compute.Hook{Name: "gate", Timeout: time.Minute, Metadata: "kept"})
		a.world.Readings[compute.HookChangeReachesHeld] = reaches
		expect.Must(a.AutoScaling.PutLifecycleHook(ctx, &autoscaling.PutLifecycleHookInput{
			AutoScalingGroupName: new("web"), LifecycleHookName: new("gate"), DefaultResult: new(fleet.Continue),
		}))
		a.run(2 * time.Minute)
		a.Same([]any{i.Lifecycle == "InService", a.web.Hook("gate").Metadata}, []any{reaches, "kept"})
	}
}

func TestAnInstanceWaitsForEveryHook(t *testing.T) {
	for _, inTurn := range []bool{false, true} {
		a := newAccount(t, 0, withHooks(compute.Hook{Name: "theirs", AnswerAfter: 5 * time.Minute}, compute.Hook{Name: "gate"}))
		a.world.Readings[compute.HooksRunInTurn] = inTurn
		a.scale(1)
		a.run(time.Minute)
		a.Same(a.newest().HeldBy("gate"), !inTurn)
		a.run(10 * time.Minute)
		a.Same(a.newest().Lifecycle, "Pending:Wait")
		a.OK(a.answer("gate", a.newest(), fleet.Continue))
		a.run(time.Minute)
		a.Same(a.web.InService(), 1)
	}
}

func TestATerminationHookDrainsAndKillingAHeldInstanceEndsItsAction(t *testing.T) {
	a, i := held(t, compute.Hook{Name: "gate"}, compute.Hook{Name: "drain", Terminating: true, Timeout: 10 * time.Minute})
	a.Kill(i)
	a.Refused(a.answer("gate", i, fleet.Continue), "No active Lifecycle Action")
	a.run(9 * time.Minute)
	a.Same([]string{i.Lifecycle, i.State}, []string{"Terminating:Wait", "running"})
	a.run(2 * time.Minute)
	a.Same([]any{i.State, a.tally().Abandoned}, []any{"terminated", 0})
}

func TestAWarmInstanceIsHeldTwiceAndBootsTwice(t *testing.T) {
	a := newAccount(t, 0, withHooks(compute.Hook{Name: "gate", AnswerAfter: 2 * time.Minute}))
	a.OK(a.web.Update(compute.Cause{}, withPool(1)))
	a.run(time.Minute)
	i := a.newest()
	a.Same(i.Lifecycle, "Warmed:Pending:Wait")
	a.run(time.Hour)
	a.Same([]any{i.Lifecycle, i.State, i.Interrupted}, []any{"Warmed:Stopped", "stopped", false})
	a.Same(len(expect.Must(a.AutoScaling.DescribeAutoScalingGroups(ctx, &autoscaling.DescribeAutoScalingGroupsInput{})).AutoScalingGroups[0].Instances), 0)
	a.Same(len(expect.Must(a.AutoScaling.DescribeWarmPool(ctx, &autoscaling.DescribeWarmPoolInput{AutoScalingGroupName: new("web")})).Instances), 1)

	a.moveTo(imageB)
	a.scale(1)
	a.run(time.Hour)
	var routes []any
	for _, detail := range a.details(launchAction) {
		if detail["EC2InstanceId"] == i.ID {
			routes = append(routes, detail["Origin"], detail["Destination"])
		}
	}
	a.Same(routes, []any{"EC2", "WarmPool", "WarmPool", "AutoScalingGroup"})
	a.Same([]any{a.tally().InService, i.Boots, i.Launched.After(i.Created)}, []any{map[string]int{imageA: 1}, 2, true})
}

func TestAnUnheldWarmInstanceIsStoppedMidBoot(t *testing.T) {
	a := newAccount(t, 0)
	a.OK(a.web.Update(compute.Cause{}, withPool(1)))
	a.run(time.Hour)
	a.Same(a.newest().Interrupted, true)
}

func TestAHooksOwnTargetGetsATestMessageFirst(t *testing.T) {
	a := newAccount(t, 0)
	var bodies []map[string]any
	a.OnNotify = func(_ string, body any) { bodies = append(bodies, body.(map[string]any)) }
	a.OK(a.PutHook(sim.Outsider, a.web, compute.Hook{Name: "gate", Target: sim.ARN("sqs", "queue")}))
	a.Refused(a.PutHook(sim.Outsider, a.web, compute.Hook{Name: "brief", Timeout: 29 * time.Second}), "heartbeatTimeout")
	a.scale(1)
	a.run(time.Minute)
	a.Same([]any{len(bodies), bodies[0]["Event"], bodies[1]["EC2InstanceId"]}, []any{2, "autoscaling:TEST_NOTIFICATION", a.newest().ID})
}
