package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/safetext"
)

// cleanUp destroys whatever was made, however the run ended. It tries again, as amiroll may begin a rollback meanwhile.
func (s *session) cleanUp(ctx context.Context) (err error) {
	const attempts = 3
	fmt.Fprintf(s.out, "== clean-up\n   Interrupts are ignored now. If this process is killed, run: %s\n", s.terraform.byHand())
	t := connect(s, s.config)
	// It is refused where the install is not there, or not whole.
	_ = t.ask(ctx, api.Request{Action: api.ActionPause, Selector: directive.Selector{All: true}, Reason: "the conformance run is over"}, &api.Change{})
	for range attempts {
		if trouble := errors.Join(t.undoTrials(ctx), t.bringToRest(ctx, trialStack), t.bringToRest(ctx, rolledStack)); trouble != nil {
			fmt.Fprintf(s.out, "   Destroying in spite of this: %s\n", safetext.Line(trouble.Error()))
		}
		if err = s.terraform.run(ctx, "destroy", "-auto-approve"); err == nil {
			return nil
		}
	}
	return fmt.Errorf("%w, and resources are left that cost money. Run: %s", err, s.terraform.byHand())
}

// undoTrials takes away what a step that was cut short leaves in the way of its group's deletion.
func (t *trial) undoTrials(ctx context.Context) error {
	if stack, err := t.cloud.Stack(ctx, trialStack); stack == nil || !strings.HasPrefix(stack.Status, "UPDATE_") && stack.Status != "CREATE_COMPLETE" {
		return err
	}
	group, err := t.groupOf(ctx, trialStack)
	if err != nil {
		return err
	}
	err = errors.Join(t.cloud.CancelRefresh(ctx, group.Name, false), t.deleteHooks(ctx, group.Name))
	for _, instance := range group.Instances {
		if instance.Standby() {
			_, refused := t.scaling.ExitStandby(ctx, &autoscaling.ExitStandbyInput{AutoScalingGroupName: &group.Name, InstanceIds: []string{instance.ID}})
			err = errors.Join(err, refused)
		}
	}
	return err
}

// bringToRest ends an update, during which a stack cannot be deleted.
func (t *trial) bringToRest(ctx context.Context, name string) error {
	return t.until(ctx, "the end of the update of "+name, func() (bool, error) {
		stack, err := t.cloud.Stack(ctx, name)
		if stack == nil {
			return true, err
		}
		if stack.Status == "UPDATE_IN_PROGRESS" {
			_ = t.cloud.CancelUpdate(ctx, stack.ID, "") // The next look shows whether it took.
		}
		return !strings.HasPrefix(stack.Status, "UPDATE_") || !strings.HasSuffix(stack.Status, "_IN_PROGRESS"), nil
	})
}
