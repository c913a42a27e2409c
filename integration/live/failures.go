package main

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudformation"

	"github.com/amiroll/amiroll/internal/fleet"
)

// failureSteps come last, as they may leave the trial stack unable to update.
var failureSteps = []step{{"unfit-image", (*trial).unfitImage}, {"failed-boot", (*trial).failedBoot}}

// unfitImage cancels the update at its first failed launch, for which it would otherwise wait an hour.
func (t *trial) unfitImage(ctx context.Context) error {
	group, err := t.groupOf(ctx, trialStack)
	if err = errors.Join(err, t.setImage(ctx, trialKey, t.images.Unfit)); err != nil {
		return err
	}
	number, err := t.execute(ctx, "unfit-image", nil)
	if err != nil {
		return err
	}
	launched := false
	update, err := t.untilUpdate(ctx, number, func(update fleet.Update) error {
		if launched || update.Status != "UPDATE_IN_PROGRESS" {
			return nil
		}
		activities, err := t.cloud.Activities(ctx, group.Name, update.Started)
		if launched = slices.ContainsFunc(activities, func(a fleet.Activity) bool { return a.Launch && a.Fault != "" }); launched {
			return t.cloud.CancelUpdate(ctx, trialStack, "cancel-unfit-image")
		}
		return err
	})
	if err != nil {
		return err
	}
	t.observe("group-update-checks-the-launch", !launched && update.Failure != "")
	return t.untilSize(ctx, &group, 1)
}

func (t *trial) failedBoot(ctx context.Context) error {
	const name = "failed-boot"
	before, err := t.groupOf(ctx, trialStack)
	if err = errors.Join(err, t.setImage(ctx, trialKey, t.images.Bad)); err != nil {
		return err
	}
	earlier, err := t.cloud.Updates(ctx, trialStack, time.Time{})
	if err = errors.Join(err, errorOf(t.propose(ctx, name, nil))); err != nil {
		return err
	}
	// Unlike amiroll, this leaves DisableRollback out.
	if _, err := t.stacks.ExecuteChangeSet(ctx, &cloudformation.ExecuteChangeSetInput{StackName: new(trialStack), ChangeSetName: new(name)}); err != nil {
		return err
	}
	update, err := t.untilUpdate(ctx, len(earlier)+1, nil)
	if err != nil {
		return err
	}
	if update.Failure == "" {
		return errors.New("the update succeeded, so the user data does not fail on the bad image; correct group.yaml")
	}
	t.observe("rollback-by-default", update.Status)
	t.confirm("signal-words", update.Fault == fleet.UpdateUnsignalled, "%q", update.Failure)
	stack, err := t.stack(ctx)
	after, groupErr := t.group(ctx, before.Name)
	if err = errors.Join(err, groupErr); err != nil || update.Status != "UPDATE_ROLLBACK_COMPLETE" {
		return err
	}
	// A boot, which takes longer than this, lies between the update's start and its rollback.
	t.observe("rollback-renews-update-time", stack.Updated.Sub(update.Started) > 20*time.Second)
	t.observe("rollback-restores-template-version", after.Sources[0].Version == before.Sources[0].Version)
	return nil
}
