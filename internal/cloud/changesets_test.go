package cloud

import (
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/amiroll/amiroll/internal/fleet"
)

func workload() fleet.Workload {
	return fleet.Workload{Name: "web", Stack: &fleet.Stack{
		ID: "arn:web", Name: "web", Role: "arn:role", Tags: map[string]string{"team": "shop"}, Capabilities: []string{},
		Parameters: []fleet.StackParameter{{Name: "Image", Value: "/golden/web"}, {Name: "Password", Value: "****"}, {Name: "Snapshot"}},
	}}
}

// propose returns the request sent for a workload whose original template is given.
func propose(t *testing.T, w fleet.Workload, original string, values map[string]string) (sent *cloudformation.CreateChangeSetInput, err error) {
	client := stub(func(input any) (any, error) {
		if get, ok := input.(*cloudformation.GetTemplateInput); ok {
			equal(t, get.TemplateStage, types.TemplateStageOriginal)
			return &cloudformation.GetTemplateOutput{TemplateBody: &original}, nil
		}
		sent = input.(*cloudformation.CreateChangeSetInput)
		return &cloudformation.CreateChangeSetOutput{}, nil
	})
	err = client.CreateChangeSet(t.Context(), w, "amiroll-1", "new image", values, nil)
	return sent, err
}

func TestChangeSetKeepsEveryOtherParameterSecretTagAndRole(t *testing.T) {
	sent, err := propose(t, workload(), "", map[string]string{"Image": "/amiroll/pins/web/golden.web"})
	check(t, err)
	equal(t, sent, &cloudformation.CreateChangeSetInput{
		StackName: aws.String("arn:web"), ChangeSetName: aws.String("amiroll-1"), Description: aws.String("new image"),
		ChangeSetType: types.ChangeSetTypeUpdate, UsePreviousTemplate: aws.Bool(true),
		Parameters: []types.Parameter{
			{ParameterKey: aws.String("Image"), ParameterValue: aws.String("/amiroll/pins/web/golden.web")},
			{ParameterKey: aws.String("Password"), UsePreviousValue: aws.Bool(true)},
			{ParameterKey: aws.String("Snapshot"), UsePreviousValue: aws.Bool(true)},
		},
	})
}

func TestChangeSetResendsCapabilitiesAndIncludesNestedStacks(t *testing.T) {
	w := workload()
	w.Stack.Capabilities, w.Nested = []string{"CAPABILITY_AUTO_EXPAND", "CAPABILITY_IAM"}, []fleet.Stack{{}}
	sent, err := propose(t, w, "", nil)
	check(t, err)
	equal(t, sent.Capabilities, []types.Capability{types.CapabilityCapabilityAutoExpand, types.CapabilityCapabilityIam})
	equal(t, sent.IncludeNestedStacks, aws.Bool(true))
}

func TestChangeSetResubmitsTheOriginalTemplate(t *testing.T) {
	w := workload()
	w.ResubmitTemplate = true
	sent, err := propose(t, w, "Transform: AWS::LanguageExtensions", nil)
	check(t, err)
	equal(t, sent.TemplateBody, aws.String("Transform: AWS::LanguageExtensions"))
	equal(t, sent.UsePreviousTemplate, nil)

	sent, err = propose(t, w, strings.Repeat("#", LargestInlineTemplate+1), nil)
	equal(t, sent, nil)
	equal(t, FaultOf(err).Kind, fleet.Rejected)
}

func TestChangeSetRefusesAValueThatWouldBeDropped(t *testing.T) {
	sent, err := propose(t, workload(), "", map[string]string{"Renamed": "ami-1"})
	equal(t, sent, nil)
	equal(t, FaultOf(err).Message, "stack web has no parameter Renamed")
}

func TestChangeSetIsReadThroughEveryPageAndNestedStack(t *testing.T) {
	modify := func(logicalID string, nested *string) []types.Change {
		return []types.Change{{ResourceChange: &types.ResourceChange{Action: types.ChangeActionModify, LogicalResourceId: &logicalID, ChangeSetId: nested}}}
	}
	client := stubOf(func(in *cloudformation.DescribeChangeSetInput) (*cloudformation.DescribeChangeSetOutput, error) {
		equal(t, in.IncludePropertyValues, nil)
		switch {
		case *in.ChangeSetName == "arn:child":
			changes := modify("Template", nil)
			changes[0].ResourceChange.Details = []types.ResourceChangeDetail{{
				ChangeSource: types.ChangeSourceParameterReference, CausingEntity: aws.String("Image"), Evaluation: types.EvaluationTypeStatic,
				Target: &types.ResourceTargetDefinition{Attribute: types.ResourceAttributeProperties, Name: aws.String("LaunchTemplateData")},
			}}
			return &cloudformation.DescribeChangeSetOutput{Changes: changes}, nil
		case in.NextToken == nil:
			return &cloudformation.DescribeChangeSetOutput{
				Changes: modify("Cluster", aws.String("arn:child")), NextToken: aws.String("2"),
				Parameters: []types.Parameter{{ParameterKey: aws.String("Image"), ParameterValue: aws.String("/golden/web"), ResolvedValue: aws.String("ami-1")}},
			}, nil
		}
		return &cloudformation.DescribeChangeSetOutput{Changes: append(modify("Database", nil), types.Change{Type: "Novel"})}, nil
	})
	set, err := client.ChangeSet(t.Context(), "arn:web", "amiroll-1")
	check(t, err)
	equal(t, set.Parameters, []fleet.StackParameter{{Name: "Image", Value: "/golden/web", Resolved: "ami-1"}})
	equal(t, set.Changes, []fleet.Change{{Action: "Modify", LogicalID: "Cluster"}, {Action: "Modify", LogicalID: "Database"}, {Action: "Unknown", Type: "Novel"}})
	equal(t, set.Nested["Cluster"].Changes, []fleet.Change{{Action: "Modify", LogicalID: "Template", Details: []fleet.ChangeDetail{
		{Attribute: "Properties", Property: "LaunchTemplateData", Source: "ParameterReference", Cause: "Image", Evaluation: "Static"},
	}}})
}

func TestOthersFailedChangeSetsAreNotPending(t *testing.T) {
	summary := func(name string, status types.ChangeSetStatus, execution types.ExecutionStatus) types.ChangeSetSummary {
		return types.ChangeSetSummary{ChangeSetName: &name, Status: status, ExecutionStatus: execution}
	}
	sets, err := stubOf(func(*cloudformation.ListChangeSetsInput) (*cloudformation.ListChangeSetsOutput, error) {
		return &cloudformation.ListChangeSetsOutput{Summaries: []types.ChangeSetSummary{
			summary("empty-deploy", "FAILED", "UNAVAILABLE"), summary("old", "CREATE_COMPLETE", "OBSOLETE"),
			summary("in-review", "CREATE_COMPLETE", "AVAILABLE"), summary("new", "CREATE_PENDING", "UNAVAILABLE"),
			summary("amiroll-1", "FAILED", "UNAVAILABLE"),
		}}, nil
	}).PendingChangeSets(t.Context(), "arn:web")
	check(t, err)
	var names []string
	for _, set := range sets {
		names = append(names, set.Name)
	}
	equal(t, names, []string{"in-review", "new", "amiroll-1"})
}

func TestExecutionAsksForRollback(t *testing.T) {
	var sent *cloudformation.ExecuteChangeSetInput
	check(t, stubOf(func(in *cloudformation.ExecuteChangeSetInput) (*cloudformation.ExecuteChangeSetOutput, error) {
		sent = in
		return &cloudformation.ExecuteChangeSetOutput{}, nil
	}).ExecuteChangeSet(t.Context(), "arn:web", "amiroll-1", "token-1"))
	equal(t, sent.DisableRollback, aws.Bool(false))
	equal(t, sent.ClientRequestToken, aws.String("token-1"))
}
