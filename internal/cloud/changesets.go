package cloud

import (
	"context"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/amiroll/amiroll/internal/fleet"
)

const longestDescription = 1024

// CreateChangeSet asks for a change set on the workload's root stack that gives the parameters in values those values
// and keeps everything else, but for a monitoring time that is given. It looks into nested stacks if the workload lists any. One of that name already there is no error.
func (c *Client) CreateChangeSet(ctx context.Context, w fleet.Workload, name, description string, values map[string]string, monitoring *time.Duration) error {
	if w.Stack == nil {
		return unsendable(w.Name + " has no stack")
	}
	parameters, err := parametersToSend(w.Stack, values)
	if err != nil {
		return err
	}
	// Tags, role, notification topics and rollback triggers are kept by being left out.
	input := &cloudformation.CreateChangeSetInput{
		StackName:     &w.Stack.ID,
		ChangeSetName: &name,
		ChangeSetType: types.ChangeSetTypeUpdate,
		Description:   optional(shorten(oneLine(description), longestDescription)),
		Parameters:    parameters,
		Capabilities:  convertAll[types.Capability](w.Stack.Capabilities),
	}
	if monitoring != nil {
		input.RollbackConfiguration = &types.RollbackConfiguration{MonitoringTimeInMinutes: new(int32(math.Ceil(monitoring.Minutes())))}
	}
	if len(w.Nested) > 0 {
		input.IncludeNestedStacks = aws.Bool(true)
	}
	if w.ResubmitTemplate {
		body, err := c.templateToResend(ctx, w)
		if err != nil {
			return err
		}
		input.TemplateBody = &body
	} else {
		input.UsePreviousTemplate = aws.Bool(true)
	}
	if _, err = c.cloudformation().CreateChangeSet(ctx, input); hasCode(err, "AlreadyExistsException") {
		return nil
	}
	return err
}

// parametersToSend names every parameter, as one left out would fall back to its default,
// and sends no described value back, as it may be a secret's mask.
func parametersToSend(stack *fleet.Stack, values map[string]string) ([]types.Parameter, error) {
	var parameters []types.Parameter
	unused := maps.Clone(values)
	for _, present := range stack.Parameters {
		parameter := types.Parameter{ParameterKey: &present.Name}
		if value, driven := values[present.Name]; driven {
			parameter.ParameterValue = &value
			delete(unused, present.Name)
		} else {
			parameter.UsePreviousValue = aws.Bool(true)
		}
		parameters = append(parameters, parameter)
	}
	if len(unused) > 0 {
		return nil, unsendable("stack " + stack.Name + " has no parameter " + strings.Join(slices.Sorted(maps.Keys(unused)), ", "))
	}
	return parameters, nil
}

func unsendable(why string) *fleet.Fault {
	return &fleet.Fault{Kind: fleet.Rejected, Action: "cloudformation:CreateChangeSet", Code: "ValidationError", Message: why}
}

// ChangeSet reads a change set whole, with those of its nested stacks. It returns nil if there is none.
// Property values are not asked for: with them, whole resources have gone missing from the listing.
func (c *Client) ChangeSet(ctx context.Context, stackID, name string) (*fleet.ChangeSet, error) {
	set, err := c.readChangeSet(ctx, &stackID, name)
	if hasCode(err, "ChangeSetNotFound") {
		return nil, nil
	}
	if err == nil && (set.Status == "FAILED" || set.ExecutionStatus == "AVAILABLE") {
		_, err = c.compareNested(ctx, set)
	}
	if err != nil {
		return nil, err
	}
	return set, nil
}

func (c *Client) readChangeSet(ctx context.Context, stackID *string, name string) (*fleet.ChangeSet, error) {
	var set *fleet.ChangeSet
	var changes []types.Change
	for token := (*string)(nil); set == nil || aws.ToString(token) != ""; {
		page, err := c.cloudformation().DescribeChangeSet(ctx, &cloudformation.DescribeChangeSetInput{StackName: stackID, ChangeSetName: &name, NextToken: token})
		if err != nil {
			return nil, err
		}
		// The status is the first page's, so that a set that completes meanwhile is not taken as read whole.
		if set == nil {
			set = &fleet.ChangeSet{
				ID: aws.ToString(page.ChangeSetId), Name: aws.ToString(page.ChangeSetName),
				Status: string(page.Status), ExecutionStatus: string(page.ExecutionStatus), Reason: aws.ToString(page.StatusReason),
				Created: instant(page.CreationTime), Parameters: parametersOf(page.Parameters),
				StackID: aws.ToString(page.StackId), StackName: aws.ToString(page.StackName),
			}
			// Only the words tell this failure from others.
			set.Empty = set.Status == "FAILED" && mentions(set.Reason, "didn't contain changes", "no updates are to be performed")
		}
		changes, token = append(changes, page.Changes...), page.NextToken
	}
	for _, change := range changes {
		if err := c.addChange(ctx, set, change); err != nil {
			return nil, err
		}
	}
	return set, c.followFailure(ctx, set)
}

func (c *Client) addChange(ctx context.Context, set *fleet.ChangeSet, described types.Change) error {
	resource := described.ResourceChange
	if resource == nil {
		// A kind of change that this release does not know must still reach the check, to be refused.
		set.Changes = append(set.Changes, fleet.Change{Action: "Unknown", Type: string(described.Type)})
		return nil
	}
	change := changeOf(resource)
	set.Changes = append(set.Changes, change)
	if aws.ToString(resource.ChangeSetId) == "" {
		return nil
	}
	return c.addNested(ctx, set, change.LogicalID, *resource.ChangeSetId)
}

func changeOf(resource *types.ResourceChange) fleet.Change {
	change := fleet.Change{
		Action: string(resource.Action), LogicalID: aws.ToString(resource.LogicalResourceId), PhysicalID: aws.ToString(resource.PhysicalResourceId),
		Type: aws.ToString(resource.ResourceType), Replacement: string(resource.Replacement),
	}
	for _, described := range resource.Details {
		detail := fleet.ChangeDetail{Source: string(described.ChangeSource), Cause: aws.ToString(described.CausingEntity), Evaluation: string(described.Evaluation)}
		if target := described.Target; target != nil {
			detail.Attribute, detail.Property = string(target.Attribute), aws.ToString(target.Name)
		}
		change.Details = append(change.Details, detail)
	}
	return change
}

// PendingChangeSets summarises the stack's change sets that are being made or could be executed,
// and amiroll's own in any state. Others' failed or obsolete ones are left out: deployment tools
// leave them behind, and nobody can use them.
func (c *Client) PendingChangeSets(ctx context.Context, stackID string) ([]fleet.ChangeSet, error) {
	var sets []fleet.ChangeSet
	pages := cloudformation.NewListChangeSetsPaginator(c.cloudformation(), &cloudformation.ListChangeSetsInput{StackName: &stackID})
	err := eachPage(ctx, pages, func(page *cloudformation.ListChangeSetsOutput) {
		for _, summary := range page.Summaries {
			name := aws.ToString(summary.ChangeSetName)
			making := summary.Status == types.ChangeSetStatusCreatePending || summary.Status == types.ChangeSetStatusCreateInProgress
			if making || summary.ExecutionStatus == types.ExecutionStatusAvailable || strings.HasPrefix(name, fleet.ChangeSetPrefix) {
				sets = append(sets, fleet.ChangeSet{
					ID: aws.ToString(summary.ChangeSetId), Name: name, Created: instant(summary.CreationTime),
					Status: string(summary.Status), ExecutionStatus: string(summary.ExecutionStatus), Reason: aws.ToString(summary.StatusReason),
				})
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return sets, nil
}

// ExecuteChangeSet starts the update, whose events will carry the token. Rollback is asked for
// explicitly, because this call documents it as disabled by default.
func (c *Client) ExecuteChangeSet(ctx context.Context, stackID, name, token string) error {
	_, err := c.cloudformation().ExecuteChangeSet(ctx, &cloudformation.ExecuteChangeSetInput{
		StackName: &stackID, ChangeSetName: &name, ClientRequestToken: optional(token), DisableRollback: aws.Bool(false),
	})
	return err
}

// DeleteChangeSet deletes a change set. One that has gone already is no error.
func (c *Client) DeleteChangeSet(ctx context.Context, stackID, name string) error {
	_, err := c.cloudformation().DeleteChangeSet(ctx, &cloudformation.DeleteChangeSetInput{StackName: &stackID, ChangeSetName: &name})
	if hasCode(err, "ChangeSetNotFound") {
		return nil
	}
	return err
}
