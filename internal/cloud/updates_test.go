package cloud

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/amiroll/amiroll/internal/fleet"
)

// event happens to a resource; one named like a stack of the history is that stack.
type event struct {
	minute                   int
	resource, status, reason string
}

// updatesOf serves each stack's events newest first, one to a page, and counts the pages.
func updatesOf(t *testing.T, since int, history map[string][]event) (updates []fleet.Update, pages int) {
	updates, err := stubOf(func(in *cloudformation.DescribeStackEventsInput) (*cloudformation.DescribeStackEventsOutput, error) {
		pages++
		events := history[*in.StackName]
		served, _ := strconv.Atoi(aws.ToString(in.NextToken))
		e := events[len(events)-1-served]
		out := &cloudformation.DescribeStackEventsOutput{StackEvents: []types.StackEvent{{
			StackId: in.StackName, Timestamp: aws.Time(minute(e.minute)), LogicalResourceId: &e.resource, PhysicalResourceId: &e.resource,
			ResourceStatus: types.ResourceStatus(e.status), ResourceStatusReason: &e.reason, ClientRequestToken: aws.String(fmt.Sprint("token-", e.minute)),
		}}}
		if history[e.resource] != nil {
			out.StackEvents[0].ResourceType = aws.String("AWS::CloudFormation::Stack")
		}
		if served+1 < len(events) {
			out.NextToken = aws.String(strconv.Itoa(served + 1))
		}
		return out, nil
	}).Updates(t.Context(), "web", minute(since))
	check(t, err)
	return updates, pages
}

func TestUpdatesAreFoundBeyondTheFirstPageOfEvents(t *testing.T) {
	updates, pages := updatesOf(t, 5, map[string][]event{"web": {
		{0, "web", "CREATE_COMPLETE", ""},
		{1, "web", "UPDATE_IN_PROGRESS", "User Initiated"},
		{6, "web", "UPDATE_COMPLETE", ""},
		{10, "web", "UPDATE_IN_PROGRESS", "User Initiated"},
		{11, "web", "UPDATE_IN_PROGRESS", "Transformation succeeded"},
		{12, "web", "UPDATE_COMPLETE_CLEANUP_IN_PROGRESS", ""},
		{13, "OldConfiguration", "DELETE_FAILED", "in use"},
		{14, "web", "UPDATE_COMPLETE", ""},
		{15, "web", "IMPORT_IN_PROGRESS", ""},
		{16, "web", "IMPORT_COMPLETE", ""},
		{20, "web", "UPDATE_IN_PROGRESS", "User Initiated"},
	}})
	equal(t, updates, []fleet.Update{
		{Token: "token-10", Started: minute(10), Status: "UPDATE_COMPLETE", StatusAt: minute(14)},
		{Token: "token-20", Started: minute(20), Status: "UPDATE_IN_PROGRESS", StatusAt: minute(20)},
	})
	equal(t, pages, 10)
}

func TestAFailureIsFollowedIntoTheNestedStack(t *testing.T) {
	updates, _ := updatesOf(t, 0, map[string][]event{
		"web": {
			{1, "web", "UPDATE_IN_PROGRESS", ""},
			{8, "Sibling", "UPDATE_FAILED", "Resource update cancelled"},
			{8, "Cluster", "UPDATE_FAILED", "Embedded stack was not successfully updated"},
			{9, "web", "UPDATE_ROLLBACK_IN_PROGRESS", "The following resource(s) failed to update: [Cluster]"},
			{20, "web", "UPDATE_ROLLBACK_COMPLETE", ""},
		},
		"Cluster": {
			{2, "Cluster", "UPDATE_IN_PROGRESS", ""},
			{7, "Group", "UPDATE_FAILED", "Received 0 SUCCESS signal(s) out of 1"},
			{7, "Cluster", "UPDATE_ROLLBACK_IN_PROGRESS", ""},
		},
	})
	equal(t, updates, []fleet.Update{{
		Token: "token-1", Started: minute(1), Status: "UPDATE_ROLLBACK_COMPLETE", StatusAt: minute(20),
		Failure:  "Cluster/Group: Received 0 SUCCESS signal(s) out of 1",
		Resource: "Cluster/Group", Fault: fleet.UpdateUnsignalled,
	}})
}

func TestACancelledUpdateGivesTheReasonForItsRollback(t *testing.T) {
	updates, _ := updatesOf(t, 0, map[string][]event{"web": {
		{1, "web", "UPDATE_IN_PROGRESS", ""},
		{2, "Group", "UPDATE_FAILED", "Resource update cancelled"},
		{2, "web", "UPDATE_ROLLBACK_IN_PROGRESS", "User Initiated"},
	}})
	equal(t, updates[0].Failure, "User Initiated")
}

func TestAnUpdatesFaultIsToldFromItsReasonAndNotFromItsResourcesName(t *testing.T) {
	for failure, want := range map[string]fleet.UpdateFault{
		"Group: Received FAILURE signal with UniqueId i-1":           fleet.UpdateUnsignalled,
		"Group: You are not authorized to use launch template: lt-1": fleet.UpdateDenied,
		"User Initiated":                        fleet.UpdateCancelled,
		"SignalServers/Group: Internal Failure": "",
	} {
		equal(t, faultOfUpdate(failure), want)
	}
}
