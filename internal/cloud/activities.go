package cloud

import (
	"context"
	"regexp"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/amiroll/amiroll/internal/fleet"
)

// Activities lists a group's launches and terminations that began since a time, newest first. A group that has gone has none.
func (c *Client) Activities(ctx context.Context, group string, since time.Time) ([]fleet.Activity, error) {
	var activities []fleet.Activity
	pages := autoscaling.NewDescribeScalingActivitiesPaginator(c.autoscaling, &autoscaling.DescribeScalingActivitiesInput{
		AutoScalingGroupName: &group,
		Filters:              []types.Filter{{Name: aws.String("StartTimeLowerBound"), Values: []string{since.UTC().Format(time.RFC3339)}}},
	})
	err := eachPage(ctx, pages, func(page *autoscaling.DescribeScalingActivitiesOutput) {
		for _, described := range page.Activities {
			// The filter counts in whole seconds.
			if activity := activityOf(described); !activity.Started.Before(since) {
				activities = append(activities, activity)
			}
		}
	})
	if err != nil && !isValidation(err, "not found") {
		return nil, err
	}
	return activities, nil
}

var (
	namedInstance = regexp.MustCompile(`\bi-[0-9a-f]{8,17}\b`)
	namedImage    = regexp.MustCompile(`\bami-[0-9a-f]{8,17}\b`)
)

// launchFailures are tried in order. Auto Scaling gives only words for why a launch failed.
var launchFailures = []struct {
	kind  fleet.ActivityFault
	words *regexp.Regexp
}{
	{fleet.LaunchAbandoned, regexp.MustCompile(`failed to complete user's Lifecycle Action`)},
	{fleet.LaunchOverQuota, regexp.MustCompile(`(Vcpu|Instance|Volume)LimitExceeded|MaxSpotInstanceCountExceeded|current (vCPU|instance) limit|quota allows for|Max spot instance count exceeded`)},
	{fleet.LaunchSubnetFull, regexp.MustCompile(`InsufficientFreeAddressesInSubnet|not enough free addresses in subnet`)},
	{fleet.LaunchNoCapacity, regexp.MustCompile(`InsufficientInstanceCapacity|UnfulfillableCapacity|Insufficient capacity|not have sufficient .*capacity|no Spot capacity`)},
	{fleet.LaunchDied, regexp.MustCompile(`Client\.(InternalError|InvalidKMSKey|InvalidSnapshot)`)},
	{fleet.LaunchImageGone, regexp.MustCompile(`InvalidAMIID|(image id|AMI ID) \S+ does not exist|(AMI|image id) \S+ is \w+,? and cannot be|[Nn]ot authorized for images`)},
	{fleet.LaunchImageUnfit, regexp.MustCompile(`does not match the architecture|boot mode|smaller than snapshot|Invalid device name`)},
	{fleet.LaunchDenied, regexp.MustCompile(`UnauthorizedOperation|not authorized to`)},
}

func activityOf(described types.Activity) fleet.Activity {
	// What follows the status reason may name other instances.
	description, _, _ := strings.Cut(aws.ToString(described.Description), "Status Reason")
	activity := fleet.Activity{
		ID: aws.ToString(described.ActivityId), Launch: strings.HasPrefix(description, "Launching"),
		Instance: namedInstance.FindString(description), Started: instant(described.StartTime),
		ByRefresh: strings.Contains(aws.ToString(described.Cause), "instance refresh"), FromPool: strings.Contains(description, "from warm pool"),
	}
	failed := described.StatusCode == types.ScalingActivityStatusCodeFailed || described.StatusCode == types.ScalingActivityStatusCodeCancelled
	if failed || described.StatusCode == types.ScalingActivityStatusCodeSuccessful {
		activity.Ended = fleet.Later(activity.Started, instant(described.EndTime))
	}
	switch cause := aws.ToString(described.Cause); {
	case activity.Launch && failed:
		activity.Message, _, _ = strings.Cut(aws.ToString(described.StatusMessage), " Encoded authorization failure message")
		activity.Fault, activity.Image = launchFailureOf(activity.Message), namedImage.FindString(activity.Message)
	case !strings.HasPrefix(description, "Terminating"):
	case strings.Contains(cause, "ELB system health check"):
		activity.Fault, activity.Message = fleet.FailedBalancerChecks, cause
	case strings.Contains(cause, "EC2 health check"), strings.Contains(cause, "EC2 instance status checks"):
		activity.Fault, activity.Message = fleet.FailedInstanceChecks, cause
	}
	return activity
}

func launchFailureOf(message string) fleet.ActivityFault {
	for _, known := range launchFailures {
		if known.words.MatchString(message) {
			return known.kind
		}
	}
	return fleet.LaunchFailedOtherwise
}
