package cloud

import (
	"context"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/amiroll/amiroll/internal/fleet"
)

const refreshesPerPage = 20

// Refreshes lists a group's refreshes that started since a time, newest first. The newest is
// there however old it is. A group that has gone has none.
func (c *Client) Refreshes(ctx context.Context, group string, since time.Time) ([]fleet.Refresh, error) {
	var refreshes []fleet.Refresh
	input := &autoscaling.DescribeInstanceRefreshesInput{AutoScalingGroupName: &group, MaxRecords: aws.Int32(refreshesPerPage)}
	for pages := autoscaling.NewDescribeInstanceRefreshesPaginator(c.autoscaling, input); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if isValidation(err, "not found") {
			return nil, nil
		}
		if err != nil {
			return nil, err
		}
		for _, described := range page.InstanceRefreshes {
			refresh := refreshOf(described)
			earlier := !refresh.Started.IsZero() && refresh.Started.Before(since)
			if !earlier || len(refreshes) == 0 {
				refreshes = append(refreshes, refresh)
			}
			if earlier {
				return refreshes, nil
			}
		}
	}
	return refreshes, nil
}

func refreshOf(described types.InstanceRefresh) fleet.Refresh {
	refresh := fleet.Refresh{
		ID:      aws.ToString(described.InstanceRefreshId),
		Status:  string(described.Status),
		Reason:  aws.ToString(described.StatusReason),
		Started: instant(described.StartTime),
		Ended:   instant(described.EndTime),
	}
	if desired := described.DesiredConfiguration; desired != nil {
		refresh.Reconfigures = desired.LaunchTemplate != nil || desired.MixedInstancesPolicy != nil
	}
	preferences := described.Preferences
	if preferences == nil {
		return refresh
	}
	refresh.Preferences = fleet.RefreshPreferences{
		MinHealthy:   whole(preferences.MinHealthyPercentage),
		MaxHealthy:   whole(preferences.MaxHealthyPercentage),
		SkipMatching: aws.ToBool(preferences.SkipMatching),
		Warmup:       whole(preferences.InstanceWarmup),
		Protected:    string(preferences.ScaleInProtectedInstances),
		Standby:      string(preferences.StandbyInstances),
	}
	for _, percentage := range preferences.CheckpointPercentages {
		refresh.Preferences.Checkpoints = append(refresh.Preferences.Checkpoints, int(percentage))
		refresh.Preferences.CheckpointDelay = whole(preferences.CheckpointDelay)
	}
	return refresh
}

// StartRefresh starts a rolling refresh onto whatever the group launches now, and returns its id.
// It sends no desired configuration, which would lock the stack out of the group and could drift
// from it, and so no automatic rollback. Both percentages are always sent: without an explicit
// maximum, Auto Scaling terminates while it launches.
func (c *Client) StartRefresh(ctx context.Context, group string, wanted fleet.RefreshPreferences) (string, error) {
	preferences := &types.RefreshPreferences{
		MinHealthyPercentage:      aws.Int32(int32(wanted.MinHealthy)),
		MaxHealthyPercentage:      aws.Int32(int32(wanted.MaxHealthy)),
		SkipMatching:              aws.Bool(wanted.SkipMatching),
		ScaleInProtectedInstances: types.ScaleInProtectedInstances(wanted.Protected),
		StandbyInstances:          types.StandbyInstances(wanted.Standby),
	}
	if wanted.Warmup > 0 {
		preferences.InstanceWarmup = aws.Int32(int32(wanted.Warmup))
	}
	for _, percentage := range wanted.Checkpoints {
		preferences.CheckpointPercentages = append(preferences.CheckpointPercentages, int32(percentage))
		preferences.CheckpointDelay = aws.Int32(int32(wanted.CheckpointDelay))
	}
	out, err := c.autoscaling.StartInstanceRefresh(ctx, &autoscaling.StartInstanceRefreshInput{
		AutoScalingGroupName: &group, Strategy: types.RefreshStrategyRolling, Preferences: preferences,
	})
	if err != nil {
		return "", err
	}
	return aws.ToString(out.InstanceRefreshId), nil
}

// CancelRefresh cancels the group's active refresh, whoever started it. Having none is no error.
// Unless atOnce is set, it stays Cancelling, and keeps another from starting, until its launches and terminations have ended.
func (c *Client) CancelRefresh(ctx context.Context, group string, atOnce bool) error {
	input := &autoscaling.CancelInstanceRefreshInput{AutoScalingGroupName: &group}
	if atOnce {
		input.WaitForTransitioningInstances = aws.Bool(false)
	}
	_, err := c.autoscaling.CancelInstanceRefresh(ctx, input)
	if hasCode(err, "ActiveInstanceRefreshNotFound") {
		return nil
	}
	return err
}
