package recordings

import (
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/stacks"
)

const twinStack = "twin"

var parametersByName = cmpopts.SortSlices(func(a, b fleet.StackParameter) bool { return a.Name < b.Name })

func (r *replay) stacks() {
	for _, described := range decode[cloudformation.DescribeStacksOutput](r, r.answer).Stacks {
		stack, deleted := r.stackOf(described), described.StackStatus == types.StackStatusDeleteComplete
		r.read("stacks", stack, deleted == (stack == nil) && (deleted || stack.ID != "" && stack.Name != "" && !stack.Updated.IsZero()))
		sandbox := newTwin()
		id, err := sandbox.addStack(described)
		if !r.ok(err) {
			continue
		}
		ignored := []string{"ID", "Name", "ParentID", "RootID"}
		switch described.StackStatus {
		case types.StackStatusDeleteComplete:
			err = sandbox.Stacks.Delete(twinStack)
		case types.StackStatusUpdateInProgress, types.StackStatusUpdateComplete:
			err = sandbox.updateStack(r, described)
		case types.StackStatusCreateComplete:
			// The sandbox gives a new stack just the capabilities that it needs.
			ignored = append(ignored, "Capabilities")
		default:
			ignored = append(ignored, "Capabilities", "Status")
		}
		if simulated, unread := sandbox.client.Stack(r.ctx, id); r.ok(err) && r.ok(unread) {
			r.compare("stacks", stack, simulated, parametersByName, cmpopts.IgnoreFields(fleet.Stack{}, ignored...))
		}
	}
}

func (r *replay) stackOf(described types.Stack) *fleet.Stack {
	stack, err := Answering(&cloudformation.DescribeStacksOutput{Stacks: []types.Stack{described}}, nil).Stack(r.ctx, "stack")
	r.ok(err)
	return stack
}

func (t twin) addStack(described types.Stack) (id string, _ error) {
	spec := stacks.Spec{
		Name: twinStack, Template: newSketch(described.Parameters).text(), Parameters: t.give(described.Parameters),
		Role: aws.ToString(described.RoleARN), Tags: map[string]string{},
	}
	for _, tag := range described.Tags {
		spec.Tags[aws.ToString(tag.Key)] = aws.ToString(tag.Value)
	}
	stack, err := t.Stacks.Seed(spec)
	if err != nil {
		return "", err
	}
	return stack.ID, nil
}

// give returns the parameters' values, and stores what the SSM-typed ones resolved to.
func (t twin) give(parameters []types.Parameter) map[string]string {
	values := map[string]string{}
	for _, p := range parameters {
		if values[aws.ToString(p.ParameterKey)] = aws.ToString(p.ParameterValue); p.ResolvedValue != nil {
			t.Parameters.Set(aws.ToString(p.ParameterValue), *p.ResolvedValue, "")
		}
	}
	return values
}

func (t twin) updateStack(r *replay, described types.Stack) error {
	grown := newSketch(described.Parameters)
	grown.declare("Added", "AWS::SNS::Topic")
	_, err := t.Stacks.CloudFormation.UpdateStack(r.ctx, &cloudformation.UpdateStackInput{
		StackName: new(twinStack), TemplateBody: new(grown.text()), Parameters: described.Parameters, Capabilities: described.Capabilities,
	})
	if described.StackStatus == types.StackStatusUpdateComplete {
		t.RunFor(time.Hour)
	}
	return err
}

// stackBefore is the stack as it was last described at rest, earlier in the recording; nil if it was not.
func (r *replay) stackBefore(id *string) *types.Stack {
	atRest := []types.StackStatus{types.StackStatusCreateComplete, types.StackStatusUpdateComplete, types.StackStatusUpdateRollbackComplete}
	for _, answer := range slices.Backward(r.earlierOf("DescribeStacks")) {
		for _, stack := range decode[cloudformation.DescribeStacksOutput](r, answer).Stacks {
			if aws.ToString(stack.StackId) == aws.ToString(id) && slices.Contains(atRest, stack.StackStatus) {
				return &stack
			}
		}
	}
	return nil
}

func (r *replay) earlierOf(operation string) []Answer {
	return slices.DeleteFunc(slices.Clone(r.earlier), func(answer Answer) bool { return answer.Operation != operation || answer.Refusal != nil })
}
