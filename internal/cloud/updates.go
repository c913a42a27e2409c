package cloud

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/amiroll/amiroll/internal/fleet"
)

// Updates returns the stack's updates that began at or after since, oldest first.
func (c *Client) Updates(ctx context.Context, stackID string, since time.Time) ([]fleet.Update, error) {
	events, err := c.stackEvents(ctx, stackID, since)
	if err != nil {
		return nil, err
	}
	var updates []fleet.Update
	for _, own := range splitUpdates(events) {
		update := fleet.Update{Token: aws.ToString(own[0].ClientRequestToken), Started: instant(own[0].Timestamp)}
		for _, event := range own {
			if ofStackItself(event) {
				update.Status, update.StatusAt = string(event.ResourceStatus), instant(event.Timestamp)
			}
		}
		if update.Failure, err = c.failure(ctx, own); err != nil {
			return nil, err
		}
		if update.Failure == "" {
			update.Failure = rollbackReason(own)
		}
		update.Resource, _ = splitFailure(update.Failure)
		update.Fault = faultOfUpdate(update.Failure)
		updates = append(updates, update)
	}
	return updates, nil
}

func splitFailure(failure string) (resource, reason string) {
	if path, reason, found := strings.Cut(failure, ": "); found && !strings.Contains(path, " ") {
		return path, reason
	}
	return "", failure
}

// faultOfUpdate goes by the words, as a stack's events have no error codes. An unknown wording blames nothing.
func faultOfUpdate(failure string) fleet.UpdateFault {
	// The logical id before the reason is the user's, and may hold any word.
	_, failure = splitFailure(failure)
	switch {
	case mentions(failure, "not authorized", "accessdenied", "access denied"):
		return fleet.UpdateDenied
	case mentions(failure, "signal"):
		return fleet.UpdateUnsignalled
	case mentions(failure, "user initiated", "update cancelled", "update canceled"):
		return fleet.UpdateCancelled
	}
	return ""
}

func mentions(text string, phrases ...string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

// stackEvents pages back to since, and returns the events oldest first.
func (c *Client) stackEvents(ctx context.Context, stackID string, since time.Time) ([]types.StackEvent, error) {
	var events []types.StackEvent
	pages := cloudformation.NewDescribeStackEventsPaginator(c.cloudformation(), &cloudformation.DescribeStackEventsInput{StackName: &stackID})
	for reached := false; !reached && pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, err
		}
		for _, event := range page.StackEvents {
			if reached = instant(event.Timestamp).Before(since); reached {
				break
			}
			event.ResourceProperties = nil // large, and never read
			events = append(events, event)
		}
	}
	slices.Reverse(events)
	return events, nil
}

func ofStackItself(event types.StackEvent) bool {
	return aws.ToString(event.PhysicalResourceId) == aws.ToString(event.StackId)
}

// splitUpdates gives each update its events. A stack with a transform reports UPDATE_IN_PROGRESS
// more than once in one update; and an import or deletion is no part of the update before it.
func splitUpdates(events []types.StackEvent) [][]types.StackEvent {
	var updates [][]types.StackEvent
	var status types.ResourceStatus
	within := false
	for _, event := range events {
		if ofStackItself(event) {
			if event.ResourceStatus == types.ResourceStatusUpdateInProgress && status != event.ResourceStatus {
				updates, within = append(updates, nil), true
			}
			status = event.ResourceStatus
			within = within && strings.HasPrefix(string(status), "UPDATE_")
		}
		if within {
			updates[len(updates)-1] = append(updates[len(updates)-1], event)
		}
	}
	return updates
}

// failure words the first resource that failed while the update was going forward. Later failures
// belong to its cleanup or rollback, and a cancelled resource is only an effect of another's failure.
func (c *Client) failure(ctx context.Context, update []types.StackEvent) (string, error) {
	for _, event := range update {
		if ofStackItself(event) {
			if event.ResourceStatus != types.ResourceStatusUpdateInProgress {
				break
			}
			continue
		}
		reason := aws.ToString(event.ResourceStatusReason)
		cancelled := strings.HasPrefix(reason, "Resource ") && strings.HasSuffix(reason, " cancelled")
		if cancelled || !strings.HasSuffix(string(event.ResourceStatus), "_FAILED") {
			continue
		}
		inner, err := c.nestedFailure(ctx, event, instant(update[0].Timestamp))
		if err != nil {
			return "", err
		}
		if inner != "" {
			return aws.ToString(event.LogicalResourceId) + "/" + inner, nil
		}
		return aws.ToString(event.LogicalResourceId) + ": " + reason, nil
	}
	return "", nil
}

// nestedFailure looks inside a nested stack that failed, as its parent says only that it did.
func (c *Client) nestedFailure(ctx context.Context, failed types.StackEvent, since time.Time) (string, error) {
	if aws.ToString(failed.ResourceType) != "AWS::CloudFormation::Stack" || aws.ToString(failed.PhysicalResourceId) == "" {
		return "", nil
	}
	events, err := c.stackEvents(ctx, *failed.PhysicalResourceId, since)
	if err != nil && FaultOf(err).Kind == fleet.Transient {
		return "", err
	}
	// If its events are closed to us for good, the parent's reason has to do.
	updates := splitUpdates(events)
	if len(updates) == 0 || instant(updates[0][0].Timestamp).After(instant(failed.Timestamp)) {
		return "", nil
	}
	return c.failure(ctx, updates[0])
}

func rollbackReason(update []types.StackEvent) string {
	for _, event := range update {
		status := event.ResourceStatus
		if ofStackItself(event) && (status == types.ResourceStatusUpdateRollbackInProgress || status == types.ResourceStatusUpdateFailed) {
			return aws.ToString(event.ResourceStatusReason)
		}
	}
	return ""
}
