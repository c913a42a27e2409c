package stacks

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/amiroll/amiroll/internal/sandbox/reads"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

const pageSize = 100

// stamp gives a time in milliseconds, as CloudFormation does.
func stamp(at time.Time) *time.Time {
	if at.IsZero() {
		return nil
	}
	return new(at.Truncate(time.Millisecond))
}

// DescribeStacks describes one stack, or lists all that are not deleted, nested ones too.
func (api *CloudFormation) DescribeStacks(_ context.Context, in *cloudformation.DescribeStacksInput) (*cloudformation.DescribeStacksOutput, error) {
	s, then := api.service, reads.AsOf(api.service.world)
	if in.StackName != nil {
		st, err := s.find(*in.StackName)
		if err != nil {
			return nil, err
		}
		return &cloudformation.DescribeStacksOutput{Stacks: []types.Stack{st.describe(then)}}, nil
	}
	page, next, err := reads.Listing[*Stack]{
		Items: s.all, Key: func(st *Stack) uint64 { return st.serial }, Token: in.NextToken, Size: pageSize,
		Keep: func(st *Stack) bool { return st.Status != "DELETE_COMPLETE" && !st.Created.After(then) },
	}.Page(s.world)
	if err != nil {
		return nil, err
	}
	out := &cloudformation.DescribeStacksOutput{NextToken: next, Stacks: make([]types.Stack, len(page))}
	for at, st := range page {
		out.Stacks[at] = st.describe(then)
	}
	return out, nil
}

func (st *Stack) describe(then time.Time) types.Stack {
	was := st.past.At(then, st.Standing)
	if was.Status == "" {
		was = st.Standing
	}
	described := types.Stack{
		StackId: &st.ID, StackName: &st.Name, StackStatus: types.StackStatus(was.Status), StackStatusReason: optional(was.Reason),
		CreationTime: stamp(st.Created), LastUpdatedTime: stamp(was.Updated), DisableRollback: new(false),
		Parameters: was.describeParameters(), Tags: was.describeTags(), RoleARN: optional(was.Role),
		Capabilities: convert[types.Capability](was.Capabilities), NotificationARNs: was.Topics,
	}
	if st.Parent != nil {
		described.ParentId, described.RootId = &st.Parent.ID, &st.Root().ID
	}
	for _, name := range sortedKeys(st.outputs) {
		described.Outputs = append(described.Outputs, types.Output{OutputKey: new(name), OutputValue: new(st.outputs[name].Text)})
	}
	return described
}

// GetTemplate gives the submitted text for either stage: the sandbox runs no macros.
func (api *CloudFormation) GetTemplate(_ context.Context, in *cloudformation.GetTemplateInput) (*cloudformation.GetTemplateOutput, error) {
	var body string
	if in.ChangeSetName != nil {
		cs, err := api.service.findChangeSet(in.StackName, in.ChangeSetName)
		if err != nil {
			return nil, err
		}
		body = asReadBack(cs.settings.Template)
	} else {
		st, err := api.service.find(aws.ToString(in.StackName))
		if err != nil {
			return nil, err
		}
		body = asReadBack(st.Template)
	}
	if body == "" {
		body = `{"Resources": {"Nothing": {"Type": "AWS::CloudFormation::WaitConditionHandle"}}}`
	}
	return &cloudformation.GetTemplateOutput{
		TemplateBody: &body, StagesAvailable: []types.TemplateStage{types.TemplateStageOriginal, types.TemplateStageProcessed},
	}, nil
}

// asReadBack loses each character outside ASCII, as CloudFormation does. A file's encoding is no part of its text.
func asReadBack(template string) string {
	if !utf8.ValidString(template) {
		return template
	}
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII {
			return '?'
		}
		return r
	}, strings.TrimLeft(template, "\ufeff"))
}

// pageOf pages through a list that does not change between calls.
func pageOf[T any](w *sim.World, items []T, token *string) ([]T, *string, error) {
	return reads.Listing[T]{Items: items, Token: token, Size: pageSize}.PageByPosition(w)
}

// ListStackResources lists a stack's resources by logical id.
func (api *CloudFormation) ListStackResources(_ context.Context, in *cloudformation.ListStackResourcesInput) (*cloudformation.ListStackResourcesOutput, error) {
	st, err := api.service.find(aws.ToString(in.StackName))
	if err != nil {
		return nil, err
	}
	page, next, err := pageOf(api.service.world, sortedKeys(st.resources), in.NextToken)
	if err != nil {
		return nil, err
	}
	out := &cloudformation.ListStackResourcesOutput{NextToken: next}
	for _, id := range page {
		r := st.resources[id]
		out.StackResourceSummaries = append(out.StackResourceSummaries, types.StackResourceSummary{
			LogicalResourceId: new(id), PhysicalResourceId: new(r.physicalID), ResourceType: new(r.kind),
			ResourceStatus: types.ResourceStatus(r.status), LastUpdatedTimestamp: stamp(r.updated),
		})
	}
	return out, nil
}

// DescribeStackEvents lists a stack's events, newest first.
func (api *CloudFormation) DescribeStackEvents(_ context.Context, in *cloudformation.DescribeStackEventsInput) (*cloudformation.DescribeStackEventsOutput, error) {
	world := api.service.world
	st, err := api.service.findInBrackets(aws.ToString(in.StackName))
	if err != nil {
		return nil, err
	}
	newestFirst, then := slices.Clone(st.events), reads.AsOf(world)
	slices.Reverse(newestFirst)
	page, next, err := reads.Listing[event]{
		Items: newestFirst, Key: func(e event) uint64 { return ^e.serial }, Token: in.NextToken, Size: pageSize,
		Keep: func(e event) bool { return in.NextToken != nil || !e.at.After(then) },
	}.Page(world)
	if err != nil {
		return nil, err
	}
	out := &cloudformation.DescribeStackEventsOutput{NextToken: next}
	for _, e := range page {
		out.StackEvents = append(out.StackEvents, types.StackEvent{
			EventId: new(e.logicalID + "-" + strconv.FormatUint(e.serial, 10)), StackId: &st.ID, StackName: &st.Name, Timestamp: stamp(e.at),
			LogicalResourceId: &e.logicalID, PhysicalResourceId: &e.physicalID, ResourceType: &e.kind,
			ResourceStatus: types.ResourceStatus(e.status), ResourceStatusReason: optional(e.reason),
			ClientRequestToken: optional(e.token), OperationId: &e.operation,
		})
	}
	return out, nil
}
