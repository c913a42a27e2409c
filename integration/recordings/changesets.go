package recordings

import (
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/stacks"
)

// sameChanges leaves out ids and order.
var sameChanges = cmp.Options{
	parametersByName, cmpopts.IgnoreFields(fleet.ChangeSet{}, "ID", "Name", "StackID", "StackName"),
	cmpopts.SortSlices(func(a, b fleet.Change) bool { return a.LogicalID < b.LogicalID }),
	cmpopts.SortSlices(func(a, b fleet.ChangeDetail) bool { return fmt.Sprint(a) < fmt.Sprint(b) }),
	cmp.FilterPath(func(at cmp.Path) bool { return at.Last().String() == ".PhysicalID" }, cmp.Comparer(func(a, b string) bool { return (a == "") == (b == "") })),
}

func (r *replay) changeSet() {
	described := decode[cloudformation.DescribeChangeSetOutput](r, r.answer)
	for _, change := range described.Changes {
		if change.ResourceChange != nil {
			change.ResourceChange.ChangeSetId = nil // A nested stack's is another answer.
		}
	}
	set, err := Answering(described, nil).ChangeSet(r.ctx, "stack", "set")
	if !r.ok(err) {
		return
	}
	r.read("change sets", set, set.ID != "" && set.Status != "" && set.ExecutionStatus != "" && len(set.Changes) == len(described.Changes))
	if set.ExecutionStatus != "AVAILABLE" && !set.Empty {
		return
	}
	was := guessParameters(described)
	if before := r.stackBefore(described.StackId); before != nil {
		if was = before.Parameters; !set.Empty {
			r.check(r.stackOf(*before), *set)
		}
	}
	if simulated, err := r.propose(was, described); r.ok(err) {
		r.compare("change sets", set, simulated, sameChanges)
	}
}

func isCause(described *cloudformation.DescribeChangeSetOutput, parameter string) bool {
	return slices.ContainsFunc(described.Changes, func(change types.Change) bool {
		return change.ResourceChange != nil && slices.ContainsFunc(change.ResourceChange.Details, func(detail types.ResourceChangeDetail) bool {
			return aws.ToString(detail.CausingEntity) == parameter
		})
	})
}

// guessParameters stands in for a stack that was not recorded.
func guessParameters(described *cloudformation.DescribeChangeSetOutput) []types.Parameter {
	was := slices.Clone(described.Parameters)
	for i, p := range was {
		if isCause(described, aws.ToString(p.ParameterKey)) {
			was[i].ParameterValue = new("old")
		}
	}
	return was
}

// propose makes the same change set in the sandbox, from the stack's own template if that was recorded.
func (r *replay) propose(was []types.Parameter, described *cloudformation.DescribeChangeSetOutput) (*fleet.ChangeSet, error) {
	sandbox := newTwin()
	sketchedBefore, sketchedAfter := sketchChanges(was, described.Parameters, described.Changes)
	before, after := sketchedBefore.text(), sketchedAfter.text()
	for _, answer := range r.earlierOf("GetTemplate") {
		before = aws.ToString(decode[cloudformation.GetTemplateOutput](r, answer).TemplateBody)
		after = before
	}
	for _, answer := range r.earlierOf("DescribeImages") {
		for _, image := range decode[ec2.DescribeImagesOutput](r, answer).Images {
			sandbox.addImage(image)
		}
	}
	// Either is possible, and the recording says which.
	sandbox.World.Readings[stacks.ParameterOnlyChangeIsEmpty] = described.Status == types.ChangeSetStatusFailed
	values := sandbox.give(was)
	for name, value := range values {
		if value == mask && isCause(described, name) {
			values[name] = "old"
		}
	}
	stack, err := sandbox.Stacks.Seed(stacks.Spec{Name: twinStack, Template: before, Parameters: values})
	if err != nil {
		return nil, err
	}
	sandbox.give(described.Parameters)
	_, err = sandbox.Stacks.CloudFormation.CreateChangeSet(r.ctx, &cloudformation.CreateChangeSetInput{
		StackName: &stack.ID, ChangeSetName: new("set"), TemplateBody: &after, Parameters: described.Parameters,
		Capabilities: []types.Capability{types.CapabilityCapabilityNamedIam},
	})
	if err != nil {
		return nil, err
	}
	sandbox.RunFor(time.Minute)
	return sandbox.client.ChangeSet(r.ctx, stack.ID, "set")
}
