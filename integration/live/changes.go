package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
)

func (t *trial) stack(ctx context.Context) (*fleet.Stack, error) {
	stack, err := t.cloud.Stack(ctx, trialStack)
	if stack == nil && err == nil {
		err = fmt.Errorf("there is no stack %s", trialStack)
	}
	return stack, err
}

// propose makes a change set on the trial stack as amiroll would, and waits for it.
func (t *trial) propose(ctx context.Context, name string, values map[string]string) (set *fleet.ChangeSet, err error) {
	stack, err := t.stack(ctx)
	if err != nil {
		return nil, err
	}
	// With the template and the images in its recording, a replay can make the same change set in the sandbox.
	err = errors.Join(errorOf(t.cloud.OriginalTemplate(ctx, stack.ID)), errorOf(t.cloud.Images(ctx, []string{t.images.First, t.images.Good, t.images.Bad, t.images.Unfit})))
	if err != nil {
		return nil, err
	}
	if err := t.cloud.CreateChangeSet(ctx, fleet.Workload{Name: trialStack, Stack: stack}, name, "", values, nil); err != nil {
		return nil, err
	}
	err = t.until(ctx, "the change set "+name, func() (bool, error) {
		set, err = t.cloud.ChangeSet(ctx, trialStack, name)
		return set != nil && (set.Status == "CREATE_COMPLETE" || set.Status == "FAILED"), err
	})
	if err == nil && set.Status == "FAILED" && !set.Empty {
		err = fmt.Errorf("the change set %s failed: %s", name, set.Reason)
	}
	return set, err
}

// execute starts an update whose token is the change set's name, and returns how many the stack has had with this one.
func (t *trial) execute(ctx context.Context, name string, values map[string]string) (number int, _ error) {
	if _, err := t.propose(ctx, name, values); err != nil {
		return 0, err
	}
	earlier, err := t.cloud.Updates(ctx, trialStack, time.Time{})
	if err != nil {
		return 0, err
	}
	return len(earlier) + 1, t.cloud.ExecuteChangeSet(ctx, trialStack, name, name)
}

// untilUpdate follows the stack's update of that number until it has ended. watch, if given, sees it meanwhile.
func (t *trial) untilUpdate(ctx context.Context, number int, watch func(fleet.Update) error) (update fleet.Update, _ error) {
	err := t.until(ctx, "the end of the update", func() (bool, error) {
		updates, err := t.cloud.Updates(ctx, trialStack, time.Time{})
		if len(updates) < number {
			return false, err
		}
		if update = updates[number-1]; !strings.HasSuffix(update.Status, "_IN_PROGRESS") {
			return true, nil
		}
		if watch != nil {
			err = watch(update)
		}
		return false, err
	})
	if err != nil {
		return update, err
	}
	// The stack's own status may lag behind its events.
	return update, t.pause(ctx, poll)
}

// update gives a parameter a value, and must succeed.
func (t *trial) update(ctx context.Context, parameter, value string) error {
	number, err := t.execute(ctx, parameter+"-"+value, map[string]string{parameter: value})
	if err != nil {
		return err
	}
	update, err := t.untilUpdate(ctx, number, nil)
	if err == nil && update.Status != "UPDATE_COMPLETE" {
		err = fmt.Errorf("the update of %s ended in %s: %s", parameter, update.Status, update.Failure)
	}
	return err
}
