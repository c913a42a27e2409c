package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudformation"

	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/fleet"
)

// updateSteps change the trial stack, which no policy selects.
var updateSteps = []step{
	{"descriptions", (*trial).descriptions}, {"same-value", (*trial).sameValue}, {"image-update", (*trial).imageUpdate}, {"warm-pool", (*trial).warmPool},
}

var outsideASCII = regexp.MustCompile(`outside ASCII: (.*)`)

func (t *trial) descriptions(ctx context.Context) error {
	// The listing holds the account's other stacks, so it is not recorded.
	listed, err := cloud.New(t.config).AllStacks(ctx)
	if err != nil {
		return err
	}
	t.confirm("listed-values", slices.ContainsFunc(listed, func(stack fleet.Stack) bool {
		return stack.Name == trialStack && slices.Contains(stack.Parameters, fleet.StackParameter{Name: "ImageId", Value: trialKey, Resolved: t.images.First})
	}), "no ResolvedValue")

	text, err := t.cloud.OriginalTemplate(ctx, trialStack)
	if err != nil {
		return err
	}
	if found := outsideASCII.FindStringSubmatch(text); found != nil {
		t.observe("non-ascii", found[1])
	} else {
		t.observe("non-ascii", "the comment is gone")
	}

	group, err := t.groupOf(ctx, trialStack)
	if err != nil {
		return err
	}
	template, err := t.cloud.LaunchTemplate(ctx, group.Sources[0].TemplateID)
	if err != nil {
		return err
	}
	t.observe("launch-templates-carry-stack-tags", template.Tags[fleet.StackNameTag] != "")
	return t.untilSize(ctx, &group, 1)
}

func (t *trial) sameValue(ctx context.Context) error {
	set, err := t.propose(ctx, "same-value", map[string]string{"ImageId": sameKey})
	if err != nil {
		return err
	}
	t.confirm("same-value", len(set.Changes) == 0, "%s", summary(set))
	if len(set.Changes) == 0 {
		t.observe("parameter-only-change-is-empty", set.Empty)
	}
	if err := t.cloud.DeleteChangeSet(ctx, trialStack, set.Name); err != nil {
		return err
	}
	return t.observeCall("delete-missing", errorOf(t.stacks.DeleteChangeSet(ctx, &cloudformation.DeleteChangeSetInput{StackName: new(trialStack), ChangeSetName: new("missing")})))
}

// summary gives each resource with its replacement and its causes.
func summary(set *fleet.ChangeSet) string {
	var changes []string
	for _, change := range set.Changes {
		var causes []string
		for _, detail := range change.Details {
			causes = append(causes, cmp.Or(detail.Cause, detail.Source))
		}
		slices.Sort(causes)
		changes = append(changes, fmt.Sprintf("%s %s by %s", change.LogicalID, cmp.Or(change.Replacement, change.Action), strings.Join(causes, ", ")))
	}
	slices.Sort(changes)
	return cmp.Or(strings.Join(changes, "; "), "nothing")
}

func (t *trial) imageUpdate(ctx context.Context) error {
	const name = "image-update"
	group, err := t.groupOf(ctx, trialStack)
	if err != nil {
		return err
	}
	if err := errors.Join(t.putHook(ctx, group.Name, hook{"foreign", terminating, fleet.Continue, 30 * time.Second}), t.setImage(ctx, trialKey, t.images.Good)); err != nil {
		return err
	}
	set, err := t.propose(ctx, name, nil)
	if err != nil {
		return err
	}
	t.observe("change-set", summary(set))
	if err := t.cloud.ExecuteChangeSet(ctx, trialStack, name, name); err != nil {
		return err
	}
	repeated, err := outcome(t.cloud.ExecuteChangeSet(ctx, trialStack, name, name))
	if err != nil {
		return err
	}
	t.observe("token-replay-succeeds", repeated == succeeds)
	update, err := t.untilUpdate(ctx, 1, nil)
	if err != nil {
		return err
	}
	t.confirm("update-token", update.Token == name, "the first event has %q", update.Token)
	if update.Status != "UPDATE_COMPLETE" {
		return fmt.Errorf("the update ended in %s: %s", update.Status, update.Failure)
	}
	hooks, err := t.cloud.Hooks(ctx, group.Name)
	if err != nil {
		return err
	}
	t.confirm("foreign-hook", len(hooks) == 1, "removed")
	err = errorOf(t.stacks.DescribeChangeSet(ctx, &cloudformation.DescribeChangeSetInput{StackName: new(trialStack), ChangeSetName: new(name)}))
	return errors.Join(t.observeCall("executed-set", err), t.untilSize(ctx, &group, 1), t.deleteHooks(ctx, group.Name))
}

func (t *trial) warmPool(ctx context.Context) error {
	group, err := t.groupOf(ctx, trialStack)
	if err != nil {
		return err
	}
	if err := t.update(ctx, "WarmPool", "yes"); err != nil {
		return err
	}
	err = t.until(ctx, "an instance in the warm pool", func() (bool, error) {
		pool, err := t.cloud.WarmPool(ctx, group.Name)
		if len(pool) == 0 || pool[0].Starting() {
			return false, err
		}
		listed, err := t.cloud.Memberships(ctx, []string{pool[0].ID})
		if err == nil {
			t.observe("instance-listing-has-warm-pool", len(listed) > 0)
		}
		return true, err
	})
	if err != nil {
		return err
	}
	return t.update(ctx, "WarmPool", "no")
}
