package stacks

import (
	"context"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/amiroll/amiroll/internal/sandbox/reads"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// ListChangeSets lists a stack's change sets, oldest first.
func (api *CloudFormation) ListChangeSets(_ context.Context, in *cloudformation.ListChangeSetsInput) (*cloudformation.ListChangeSetsOutput, error) {
	world := api.service.world
	st, err := api.service.find(aws.ToString(in.StackName))
	if err != nil {
		return nil, err
	}
	then := reads.AsOf(world)
	page, next, err := reads.Listing[*changeSet]{
		Items: st.changeSets, Key: func(cs *changeSet) uint64 { return cs.serial }, Token: in.NextToken, Size: pageSize,
		Keep: func(cs *changeSet) bool { return !cs.created.After(then) },
	}.Page(world)
	if err != nil {
		return nil, err
	}
	out := &cloudformation.ListChangeSetsOutput{NextToken: next}
	for _, cs := range page {
		out.Summaries = append(out.Summaries, cs.summarise(then))
	}
	return out, nil
}

func (cs *changeSet) summarise(then time.Time) types.ChangeSetSummary {
	was := cs.past.At(then, cs.progress)
	summary := types.ChangeSetSummary{
		ChangeSetId: &cs.id, ChangeSetName: &cs.name, StackId: &cs.stack.ID, StackName: &cs.stack.Name,
		CreationTime: stamp(cs.created), Description: optional(cs.description), IncludeNestedStacks: new(cs.nested),
		Status: types.ChangeSetStatus(was.status), ExecutionStatus: types.ExecutionStatus(was.execution), StatusReason: optional(was.reason),
	}
	for above := cs.parent; above != nil; above = above.parent {
		summary.ParentChangeSetId, summary.RootChangeSetId = &cs.parent.id, &above.id
	}
	return summary
}

// DescribeChangeSet gives the frozen parameters, and a page of changes once there are any.
func (api *CloudFormation) DescribeChangeSet(_ context.Context, in *cloudformation.DescribeChangeSetInput) (*cloudformation.DescribeChangeSetOutput, error) {
	world := api.service.world
	if aws.ToBool(in.IncludePropertyValues) {
		return nil, sim.Unmodelled("IncludePropertyValues")
	}
	cs, err := api.service.findChangeSet(in.StackName, in.ChangeSetName)
	if err != nil {
		return nil, err
	}
	// A caller who holds a token, or a nested change set's id, has already seen the root's complete.
	then := world.Now()
	if in.NextToken == nil && cs.parent == nil {
		then = reads.AsOf(world)
	}
	if cs.created.After(then) {
		return nil, changeSetNotFound(cs.name)
	}
	summary := cs.summarise(then)
	out := &cloudformation.DescribeChangeSetOutput{
		ChangeSetId: summary.ChangeSetId, ChangeSetName: summary.ChangeSetName, StackId: summary.StackId, StackName: summary.StackName,
		CreationTime: summary.CreationTime, Description: summary.Description, IncludeNestedStacks: summary.IncludeNestedStacks,
		Status: summary.Status, ExecutionStatus: summary.ExecutionStatus, StatusReason: summary.StatusReason,
		ParentChangeSetId: summary.ParentChangeSetId, RootChangeSetId: summary.RootChangeSetId,
		Parameters: cs.settings.describeParameters(), Tags: cs.settings.describeTags(),
		Capabilities: convert[types.Capability](cs.settings.Capabilities),
	}
	if out.Status != types.ChangeSetStatusCreateComplete {
		return out, nil
	}
	page, next, err := pageOf(world, cs.plan.changes, in.NextToken)
	if err != nil {
		return nil, err
	}
	out.NextToken = next
	for _, c := range page {
		out.Changes = append(out.Changes, types.Change{Type: types.ChangeTypeResource, ResourceChange: c.describe()})
	}
	return out, nil
}

func (c *change) describe() *types.ResourceChange {
	described := &types.ResourceChange{
		Action: types.ChangeAction(c.action), LogicalResourceId: &c.logicalID, PhysicalResourceId: optional(c.physicalID),
		ResourceType: &c.kind, Replacement: types.Replacement(c.replacement), ChangeSetId: optional(c.changeSet),
	}
	for _, d := range c.details {
		attribute, evaluation := types.ResourceAttribute(d.attribute), types.EvaluationTypeStatic
		if d.dynamic {
			evaluation = types.EvaluationTypeDynamic
		}
		if !slices.Contains(described.Scope, attribute) {
			described.Scope = append(described.Scope, attribute)
		}
		described.Details = append(described.Details, types.ResourceChangeDetail{
			ChangeSource: types.ChangeSource(d.source), CausingEntity: optional(d.cause), Evaluation: evaluation,
			Target: &types.ResourceTargetDefinition{Attribute: attribute, Name: optional(d.property), RequiresRecreation: types.RequiresRecreation(d.recreation)},
		})
	}
	return described
}
