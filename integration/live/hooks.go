package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"

	"github.com/amiroll/amiroll/internal/fleet"
)

// hookSteps put hooks of their own on the trial stack's group. Each leaves it with none.
var hookSteps = []step{
	{"abandon", (*trial).abandon}, {"hook-change", (*trial).hookChange}, {"live-size", (*trial).liveSize},
	{"standby", (*trial).standby}, {"refresh", (*trial).refresh},
}

const (
	launching   = "autoscaling:EC2_INSTANCE_LAUNCHING"
	terminating = "autoscaling:EC2_INSTANCE_TERMINATING"
)

type hook struct {
	name, transition, defaultResult string
	timeout                         time.Duration
}

func (t *trial) putHook(ctx context.Context, group string, h hook) error {
	return errorOf(t.scaling.PutLifecycleHook(ctx, &autoscaling.PutLifecycleHookInput{
		AutoScalingGroupName: &group, LifecycleHookName: &h.name, LifecycleTransition: &h.transition,
		DefaultResult: &h.defaultResult, HeartbeatTimeout: new(int32(h.timeout / time.Second)),
	}))
}

func (t *trial) deleteHooks(ctx context.Context, group string) error {
	hooks, err := t.cloud.Hooks(ctx, group)
	for _, h := range hooks {
		err = errors.Join(err, errorOf(t.scaling.DeleteLifecycleHook(ctx, &autoscaling.DeleteLifecycleHookInput{AutoScalingGroupName: &group, LifecycleHookName: &h.Name})))
	}
	return err
}

// launchHeld scales out to two, and returns the new instance once the hooks hold it.
func (t *trial) launchHeld(ctx context.Context, hooks ...hook) (group fleet.Group, id string, err error) {
	if group, err = t.groupOf(ctx, trialStack); err != nil {
		return group, "", err
	}
	for _, h := range hooks {
		err = errors.Join(err, t.putHook(ctx, group.Name, h))
	}
	if err = errors.Join(err, t.scale(ctx, group.Name, 2)); err != nil {
		return group, "", err
	}
	err = t.untilGroup(ctx, &group, "a held instance", func() bool {
		if at := slices.IndexFunc(group.Instances, fleet.Instance.Held); at >= 0 {
			id = group.Instances[at].ID
		}
		return id != ""
	})
	return group, id, err
}

func (t *trial) abandon(ctx context.Context) error {
	group, id, err := t.launchHeld(ctx, hook{"one", launching, fleet.Abandon, 10 * time.Minute}, hook{"two", launching, fleet.Abandon, 10 * time.Minute})
	if err != nil {
		return err
	}
	heartbeat := func(name string) (string, error) {
		return outcome(errorOf(t.scaling.RecordLifecycleActionHeartbeat(ctx, &autoscaling.RecordLifecycleActionHeartbeatInput{
			AutoScalingGroupName: &group.Name, LifecycleHookName: &name, InstanceId: &id,
		})))
	}
	one, oneErr := heartbeat("one")
	two, twoErr := heartbeat("two")
	if err := errors.Join(oneErr, twoErr); err != nil {
		return err
	}
	holding := "one"
	if one != succeeds {
		holding = "two"
	}
	if one != succeeds && two != succeeds {
		t.observe("heartbeat", one+" while held")
		return errors.New("neither hook takes a heartbeat")
	}
	t.observe("hooks-run-in-turn", one != two)
	_, err = t.scaling.CompleteLifecycleAction(ctx, &autoscaling.CompleteLifecycleActionInput{
		AutoScalingGroupName: &group.Name, LifecycleHookName: &holding, InstanceId: &id, LifecycleActionResult: new(fleet.Abandon),
	})
	if err = errors.Join(err, t.pause(ctx, poll)); err != nil {
		return err
	}
	late, err := heartbeat(holding)
	if err != nil {
		return err
	}
	t.observe("heartbeat", "succeeds, then "+late)
	if err := errors.Join(t.scale(ctx, group.Name, 1), t.deleteHooks(ctx, group.Name)); err != nil {
		return err
	}
	err = t.until(ctx, "the abandoned launch's activity", func() (bool, error) {
		activities, err := t.cloud.Activities(ctx, group.Name, group.Created)
		at := slices.IndexFunc(activities, func(a fleet.Activity) bool { return a.Launch && a.Instance == id && !a.Ended.IsZero() })
		if at >= 0 {
			t.confirm("abandon-words", activities[at].Fault == fleet.LaunchAbandoned, "%q", activities[at].Message)
		}
		return at >= 0, err
	})
	if err != nil {
		return err
	}
	return t.untilSize(ctx, &group, 1)
}

// hookChange leaves two instances in service.
func (t *trial) hookChange(ctx context.Context) error {
	changing := hook{"changing", launching, fleet.Abandon, 2 * time.Minute}
	group, id, err := t.launchHeld(ctx, changing)
	if err != nil {
		return err
	}
	changing.defaultResult = fleet.Continue
	if err := t.putHook(ctx, group.Name, changing); err != nil {
		return err
	}
	if err := t.untilSize(ctx, &group, 2); err != nil {
		return err
	}
	t.observe("hook-change-reaches-held-instances", instanceIn(group, id).InService())
	return t.deleteHooks(ctx, group.Name)
}

func (t *trial) liveSize(ctx context.Context) error {
	before, err := t.groupOf(ctx, trialStack)
	if err != nil {
		return err
	}
	number, err := t.execute(ctx, "live-size", map[string]string{"Size": "2"})
	if err != nil {
		return err
	}
	update, err := t.untilUpdate(ctx, number, nil)
	if err != nil {
		return err
	}
	group, err := t.group(ctx, before.Name)
	if err != nil {
		return err
	}
	launched := slices.DeleteFunc(group.Instances, func(i fleet.Instance) bool { return instanceIn(before, i.ID).ID != "" })
	t.observe("live-size", strings.TrimSpace(fmt.Sprintf("%s, %d launched %s", update.Status, len(launched), update.Failure)))
	if update.Status == "UPDATE_COMPLETE" {
		err = t.update(ctx, "Size", "1")
	} else {
		err = t.scale(ctx, group.Name, 1)
	}
	if err != nil {
		return err
	}
	return t.untilSize(ctx, &group, 1)
}

func (t *trial) standby(ctx context.Context) error {
	group, err := t.groupOf(ctx, trialStack)
	if err != nil {
		return err
	}
	if err := t.untilSize(ctx, &group, 1); err != nil {
		return err
	}
	id, held := group.Instances[0].ID, false
	_, err = t.scaling.EnterStandby(ctx, &autoscaling.EnterStandbyInput{AutoScalingGroupName: &group.Name, InstanceIds: []string{id}, ShouldDecrementDesiredCapacity: new(true)})
	if err != nil {
		return err
	}
	if err := t.untilGroup(ctx, &group, "standby", func() bool { return instanceIn(group, id).State == "Standby" }); err != nil {
		return err
	}
	if err := t.putHook(ctx, group.Name, hook{"standby", launching, fleet.Continue, 2 * time.Minute}); err != nil {
		return err
	}
	if _, err := t.scaling.ExitStandby(ctx, &autoscaling.ExitStandbyInput{AutoScalingGroupName: &group.Name, InstanceIds: []string{id}}); err != nil {
		return err
	}
	err = t.untilGroup(ctx, &group, "the return from standby", func() bool {
		held = held || instanceIn(group, id).Held()
		return instanceIn(group, id).InService()
	})
	if err != nil {
		return err
	}
	t.confirm("standby", !held, "held")
	return t.deleteHooks(ctx, group.Name)
}

// refresh states no preferences, and has a hook hold the old instance for longer than a new one takes.
func (t *trial) refresh(ctx context.Context) error {
	group, err := t.groupOf(ctx, trialStack)
	if err != nil {
		return err
	}
	if err := errors.Join(t.untilSize(ctx, &group, 1), t.putHook(ctx, group.Name, hook{"drain", terminating, fleet.Continue, 8 * time.Minute})); err != nil {
		return err
	}
	old := group.Instances[0].ID
	if _, err := t.scaling.StartInstanceRefresh(ctx, &autoscaling.StartInstanceRefreshInput{AutoScalingGroupName: &group.Name}); err != nil {
		return err
	}
	var refresh fleet.Refresh
	err = t.until(ctx, "the end of the refresh", func() (bool, error) {
		refreshes, err := t.cloud.Refreshes(ctx, group.Name, group.Created)
		if len(refreshes) == 0 {
			return false, err
		}
		if refresh = refreshes[0]; refresh.Status == "Pending" {
			t.confirm("pending-refresh", refresh.Started.IsZero(), "a start time")
		}
		return !refresh.Ended.IsZero(), nil
	})
	if err != nil {
		return err
	}
	shown := refresh.Preferences
	t.confirm("refresh-defaults", shown.MinHealthy == 90 && shown.MaxHealthy == 0 && shown.Protected+shown.Standby == "", "%+v", shown)
	if refresh.Status != "Successful" {
		return fmt.Errorf("the refresh ended as %s: %s", refresh.Status, refresh.Reason)
	}
	if group, err = t.group(ctx, group.Name); err != nil {
		return err
	}
	t.observe("refresh-waits-for-drain", instanceIn(group, old).State != "Terminating:Wait")
	return errors.Join(t.deleteHooks(ctx, group.Name), t.untilSize(ctx, &group, 1))
}
