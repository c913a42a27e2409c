package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudwatch"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatch/types"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/binding"
	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

// rolloutSteps leave the work to the installed amiroll.
var rolloutSteps = []step{
	{"install", (*trial).installed}, {"scale-out", (*trial).scaleOut}, {"good-image", (*trial).goodImage}, {"bad-image", (*trial).badImage},
}

var rolled = directive.Selector{Stacks: []string{rolledStack}}

// installed waits for a survey to find the stack, and for the alarm that fires until the roller's heartbeat arrives.
func (t *trial) installed(ctx context.Context) error {
	err := t.until(ctx, "a survey that finds the stack", func() (bool, error) {
		var status api.Status
		err := t.ask(ctx, api.Request{Action: api.ActionStatus}, &status)
		return len(status.Workloads) > 0, err
	})
	if err != nil {
		return err
	}
	client, state := cloudwatch.NewFromConfig(t.config), types.StateValue("missing")
	err = t.until(ctx, "the roller's heartbeat", func() (bool, error) {
		out, err := client.DescribeAlarms(ctx, &cloudwatch.DescribeAlarmsInput{AlarmNames: []string{install + "-roller-silent"}})
		if err == nil && len(out.MetricAlarms) > 0 {
			state = out.MetricAlarms[0].StateValue
		}
		return state == types.StateValueOk, err
	})
	if err != nil && !errors.Is(err, errGaveUp) {
		return err
	}
	t.observe("embedded-metrics", "the alarm is "+state)
	return nil
}

func (t *trial) status(ctx context.Context) (status api.Status, err error) {
	err = t.ask(ctx, api.Request{Action: api.ActionStatus, Selector: rolled}, &status)
	return status, err
}

// scaleOut launches while the stack is at rest, and so refuses the boot's cfn-signal.
func (t *trial) scaleOut(ctx context.Context) error {
	group, err := t.groupOf(ctx, rolledStack)
	if err != nil {
		return err
	}
	before, err := t.status(ctx)
	if err = errors.Join(err, t.scale(ctx, group.Name, 2)); err != nil {
		return err
	}
	err = t.until(ctx, "the gate's verdict", func() (bool, error) {
		status, err := t.status(ctx)
		for _, verdict := range status.Verdicts[rolledStack] {
			known := slices.ContainsFunc(before.Verdicts[rolledStack], func(old fleet.Verdict) bool { return old.Instance == verdict.Instance })
			if !known && instanceIn(group, verdict.Instance).ID == "" {
				t.confirm("refused-signal", verdict.Acceptable, "%s: %s", verdict.Outcome, verdict.Reason)
				return true, nil
			}
		}
		return false, err
	})
	if err = errors.Join(err, t.scale(ctx, group.Name, 1)); err != nil {
		return err
	}
	return t.untilSize(ctx, &group, 1)
}

func (t *trial) goodImage(ctx context.Context) error {
	status, err := t.roll(ctx, t.images.Good)
	if err != nil {
		return err
	}
	updates, err := t.cloud.Updates(ctx, rolledStack, time.Time{})
	if err != nil {
		return err
	}
	if len(updates) > 0 {
		update := updates[0]
		t.confirm("getatt-without-role", update.Fault != fleet.UpdateDenied, "%s", update.Failure)
		if complete := update.Status == "UPDATE_COMPLETE"; complete || update.Fault == fleet.UpdateUnsignalled {
			t.confirm("signal-while-held", complete, "%s", update.Failure)
		}
	}
	return t.expectEnd(ctx, status, rollout.Current)
}

func (t *trial) badImage(ctx context.Context) error {
	status, err := t.roll(ctx, t.images.Bad)
	if err != nil {
		return err
	}
	return t.expectEnd(ctx, status, rollout.RolledBack)
}

// roll moves the alias, asks for a rollout, and returns the status in which that ends.
func (t *trial) roll(ctx context.Context, image string) (last rollout.Status, _ error) {
	if err := t.setImage(ctx, aliasKey, image); err != nil {
		return last, err
	}
	id := "roll-" + image
	if err := t.ask(ctx, api.Request{Action: api.ActionRefresh, Selector: rolled, ID: id, Reason: "the conformance run"}, &api.Change{}); err != nil {
		return last, err
	}
	err := t.until(ctx, "the end of the rollout", func() (bool, error) {
		var status api.Status
		err := t.ask(ctx, api.Request{Action: api.ActionStatus, ID: id}, &status)
		if err != nil || len(status.Workloads) == 0 || status.Request == nil {
			return false, err
		}
		last = status.Workloads[0]
		return status.Request.Final && last.Phase != rollout.RollingBack || last.Phase == rollout.Blocked, nil
	})
	if errors.Is(err, errGaveUp) {
		err = fmt.Errorf("%w; the workload is %s: %s", err, last.Phase, last.Reason)
	}
	return last, err
}

// expectEnd does not take amiroll's word: EC2 and the pin must show the good image too.
func (t *trial) expectEnd(ctx context.Context, status rollout.Status, phase rollout.Phase) error {
	if status.Phase != phase {
		return fmt.Errorf("the workload should be %s, but is %s (%s): %s", phase, status.Phase, status.Code, status.Reason)
	}
	group, err := t.groupOf(ctx, rolledStack)
	if err != nil {
		return err
	}
	if err := t.untilSize(ctx, &group, 1); err != nil {
		return err
	}
	id, pin := group.Instances[0].ID, binding.PinName(rolledStack, aliasKey)
	launches, err := t.cloud.LaunchesOf(ctx, []string{id})
	pinned, failed := t.cloud.Parameters(ctx, []string{pin})
	if err = errors.Join(err, failed[pin]); err == nil && (launches[id].Image != t.images.Good || pinned[pin] != t.images.Good) {
		err = fmt.Errorf("the instance and the pin should have %s, but have %s and %s", t.images.Good, launches[id].Image, pinned[pin])
	}
	return err
}
