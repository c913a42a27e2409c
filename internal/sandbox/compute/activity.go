package compute

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/reads"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// activity is a launch or a termination, as a group's history shows it.
type activity struct {
	serial
	description, cause string
	started, ended     time.Time
	// instance is nil for a launch that EC2 refused. The status and its message are set at the end.
	instance *Instance
	status   types.ScalingActivityStatusCode
	message  string
}

const (
	activitiesKept    = 6 * 7 * 24 * time.Hour
	unhealthyAtLaunch = "Instance became unhealthy while waiting for instance to be in InService state. Termination Reason: "
	shutDownByUser    = "Client.UserInitiatedShutdown: User initiated shutdown"
)

func (g *Group) beginActivity(i *Instance, description, cause string) *activity {
	now := g.cloud.world.Now()
	for len(g.activities) > 0 && now.Sub(g.activities[0].started) > activitiesKept {
		g.activities = g.activities[1:]
	}
	a := &activity{serial: g.cloud.next(), description: description, cause: cause, started: now, instance: i}
	g.activities = append(g.activities, a)
	return a
}

// endActivity ends the launch or termination that the instance is in, if it is in one.
func (i *Instance) endActivity(status types.ScalingActivityStatusCode, message string) {
	if a := i.activity; a != nil {
		a.status, a.message, a.ended, i.activity = status, message, i.cloud.world.Now(), nil
	}
}

func (i *Instance) activitySucceeded() { i.endActivity(types.ScalingActivityStatusCodeSuccessful, "") }

// launchAbandoned is for a launch hook that ended in ABANDON.
func (i *Instance) launchAbandoned(token string, how Answer) {
	reason := "Lifecycle Action Completed with ABANDON Result"
	if how == TimedOut {
		reason = "Heartbeat Timeout"
	}
	i.endActivity(types.ScalingActivityStatusCodeCancelled,
		"Instance failed to complete user's Lifecycle Action: Lifecycle Action with token "+token+" was abandoned: "+reason)
}

func launchCause(cause Cause) string {
	if cause.Why == Refreshing {
		return "an instance was launched in response to an instance refresh."
	}
	return "an instance was started in response to a difference between desired and actual capacity."
}

func (i *Instance) beginLaunch(cause Cause) {
	route := ""
	switch {
	case i.Warm():
		route = " into warm pool"
	case i.fromPool:
		route = " from warm pool"
	}
	i.activity = i.group.beginActivity(i, "Launching a new EC2 instance"+route+": "+i.ID, launchCause(cause))
}

func (g *Group) launchRefused(cause Cause, reason string) {
	a := g.beginActivity(nil, "Launching a new EC2 instance", launchCause(cause))
	a.status, a.message, a.ended = types.ScalingActivityStatusCodeFailed, strings.TrimSuffix(reason, ".")+". Launching EC2 instance failed.", a.started
}

var terminationCauses = map[Why]string{
	Refreshing:    "an instance refresh",
	Abandoned:     "a launch failure",
	DiedAtLaunch:  "a launch failure",
	FailedChecks:  "an ELB system health check failure",
	Unhealthy:     "an EC2 health check indicating it has been terminated or stopped",
	ByHand:        "a user request",
	RollingUpdate: "a user request",
}

// beginTermination also cancels a launch that had not ended.
func (i *Instance) beginTermination(cause Cause) {
	i.endActivity(types.ScalingActivityStatusCodeCancelled, unhealthyAtLaunch+cmp.Or(i.death, shutDownByUser))
	because := cmp.Or(terminationCauses[cause.Why], "a difference between desired and actual capacity")
	i.activity = i.group.beginActivity(i, "Terminating EC2 instance: "+i.ID, "an instance was taken out of service in response to "+because+".")
}

// DescribeScalingActivities lists one group's last six weeks, newest first.
func (s *AutoScaling) DescribeScalingActivities(_ context.Context, in *autoscaling.DescribeScalingActivitiesInput) (*autoscaling.DescribeScalingActivitiesOutput, error) {
	if in.AutoScalingGroupName == nil || len(in.ActivityIds) > 0 {
		return nil, sim.Unmodelled("listing activities other than by group")
	}
	g, err := s.group(in.AutoScalingGroupName)
	if err != nil {
		return nil, err
	}
	size, err := scalingPageSize(cmp.Or(in.MaxRecords, new(int32(100))), 100)
	if err != nil {
		return nil, err
	}
	then := reads.AsOf(s.cloud.world)
	since := then.Add(-activitiesKept)
	for _, f := range in.Filters {
		if aws.ToString(f.Name) != "StartTimeLowerBound" || len(f.Values) != 1 {
			return nil, sim.Unmodelled("the filter %s on activities", aws.ToString(f.Name))
		}
		bound, err := time.Parse(time.RFC3339, f.Values[0])
		if err != nil {
			return nil, invalid("The value of StartTimeLowerBound is not an ISO 8601 timestamp.")
		}
		since = fleet.Later(since, bound)
	}
	var listed []*activity
	for _, a := range slices.Backward(g.activities) {
		if a.started.Before(since) {
			break
		}
		if !a.started.After(then) {
			listed = append(listed, a)
		}
	}
	page, next, err := reads.Listing[*activity]{
		Items: listed, Key: func(a *activity) uint64 { return math.MaxUint64 - a.place() }, Token: in.NextToken, Size: size,
	}.Page(s.cloud.world)
	if err != nil {
		return nil, err
	}
	out := &autoscaling.DescribeScalingActivitiesOutput{NextToken: next}
	for _, a := range page {
		out.Activities = append(out.Activities, a.describe(g, then))
	}
	return out, nil
}

func (a *activity) describe(g *Group, then time.Time) types.Activity {
	described := types.Activity{
		ActivityId: new(fmt.Sprintf("00000000-0000-4000-8000-%012x", a.place())), AutoScalingGroupName: new(g.Name), AutoScalingGroupARN: new(g.ARN),
		Description: new(a.description), Cause: new("At " + a.started.UTC().Format(time.RFC3339) + " " + a.cause),
		StartTime: new(a.started), StatusCode: a.status, Progress: new(int32(100)), Details: new(`{"Availability Zone":"` + zone + `"}`),
	}
	if a.ended.IsZero() || a.ended.After(then) {
		described.StatusCode, described.Progress = progressOf(a.instance.standingAt(then)), new(int32(50))
		return described
	}
	described.EndTime, described.StatusMessage = new(a.ended), optional(a.message)
	if a.message != "" {
		described.Description = new(a.description + ".  Status Reason: " + a.message)
	}
	return described
}

func progressOf(was standing) types.ScalingActivityStatusCode {
	switch {
	case strings.HasSuffix(was.lifecycle, ":Wait"):
		return types.ScalingActivityStatusCodeMidLifecycleAction
	case was.target == TargetDraining:
		return types.ScalingActivityStatusCodeWaitingForELBConnectionDraining
	case strings.Contains(was.lifecycle, "Pending"):
		return types.ScalingActivityStatusCodePreInService
	}
	return types.ScalingActivityStatusCodeInProgress
}
