package cloud

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/amiroll/amiroll/internal/fleet"
)

// AllStacks lists every stack that has not been deleted, nested ones included.
func (c *Client) AllStacks(ctx context.Context) ([]fleet.Stack, error) {
	return c.describeStacks(ctx, nil)
}

// Stack reads one stack by id or name. It returns nil for one that was deleted or never existed.
func (c *Client) Stack(ctx context.Context, id string) (*fleet.Stack, error) {
	stacks, err := c.describeStacks(ctx, &id)
	if isValidation(err, "does not exist") {
		return nil, nil
	}
	if len(stacks) == 0 {
		return nil, err
	}
	return &stacks[0], nil
}

func (c *Client) describeStacks(ctx context.Context, id *string) ([]fleet.Stack, error) {
	var stacks []fleet.Stack
	pages := cloudformation.NewDescribeStacksPaginator(c.cloudformation(), &cloudformation.DescribeStacksInput{StackName: id})
	err := eachPage(ctx, pages, func(page *cloudformation.DescribeStacksOutput) {
		for i := range page.Stacks {
			if page.Stacks[i].StackStatus != types.StackStatusDeleteComplete {
				stacks = append(stacks, stackOf(&page.Stacks[i]))
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return stacks, nil
}

func stackOf(described *types.Stack) fleet.Stack {
	stack := fleet.Stack{
		ID:           aws.ToString(described.StackId),
		Name:         aws.ToString(described.StackName),
		ParentID:     aws.ToString(described.ParentId),
		RootID:       aws.ToString(described.RootId),
		Status:       string(described.StackStatus),
		Updated:      instant(described.CreationTime),
		Parameters:   parametersOf(described.Parameters),
		Capabilities: convertAll[string](described.Capabilities),
		Role:         aws.ToString(described.RoleARN),
		Tags:         make(map[string]string, len(described.Tags)),
	}
	if described.LastUpdatedTime != nil {
		stack.Updated = instant(described.LastUpdatedTime)
	}
	for _, tag := range described.Tags {
		stack.Tags[aws.ToString(tag.Key)] = aws.ToString(tag.Value)
	}
	return stack
}

func parametersOf(described []types.Parameter) []fleet.StackParameter {
	parameters := make([]fleet.StackParameter, len(described))
	for i, parameter := range described {
		parameters[i] = fleet.StackParameter{
			Name: aws.ToString(parameter.ParameterKey), Value: aws.ToString(parameter.ParameterValue), Resolved: aws.ToString(parameter.ResolvedValue),
		}
	}
	return parameters
}

// StackResource is a resource of a stack. PhysicalID is empty until it has been created.
type StackResource struct {
	LogicalID, PhysicalID, Type string
}

// StackResources lists a stack's own resources, less those that it has deleted.
func (c *Client) StackResources(ctx context.Context, stackID string) ([]StackResource, error) {
	var resources []StackResource
	pages := cloudformation.NewListStackResourcesPaginator(c.cloudformation(), &cloudformation.ListStackResourcesInput{StackName: &stackID})
	err := eachPage(ctx, pages, func(page *cloudformation.ListStackResourcesOutput) {
		for _, resource := range page.StackResourceSummaries {
			if resource.ResourceStatus == types.ResourceStatusDeleteComplete {
				continue
			}
			resources = append(resources, StackResource{
				aws.ToString(resource.LogicalResourceId), aws.ToString(resource.PhysicalResourceId), aws.ToString(resource.ResourceType),
			})
		}
	})
	if err != nil {
		return nil, err
	}
	return resources, nil
}

// OriginalTemplate returns a stack's template as it was submitted.
func (c *Client) OriginalTemplate(ctx context.Context, stackID string) (string, error) {
	out, err := c.cloudformation().GetTemplate(ctx, &cloudformation.GetTemplateInput{StackName: &stackID, TemplateStage: types.TemplateStageOriginal})
	if err != nil {
		return "", err
	}
	return aws.ToString(out.TemplateBody), nil
}

// CancelUpdate cancels the stack's update, whoever started it, which rolls the stack back.
// A stack that has meanwhile left UPDATE_IN_PROGRESS gives a Transient fault: look again.
func (c *Client) CancelUpdate(ctx context.Context, stackID, token string) error {
	_, err := c.cloudformation().CancelUpdateStack(ctx, &cloudformation.CancelUpdateStackInput{StackName: &stackID, ClientRequestToken: optional(token)})
	if isValidation(err, "cannot be called from current stack status") {
		fault := FaultOf(err)
		fault.Kind = fleet.Transient
		return fault
	}
	return err
}
