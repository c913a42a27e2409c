package recordings

import (
	"context"
	"flag"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/smithy-go"

	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/expect"
	"github.com/amiroll/amiroll/internal/sandbox/stacks"
)

const published = "../../../shared/recordings"

var saved = flag.String("recordings", "", "a folder that make test-live has saved, to replay")

func loadPublished(t *testing.T) []Recording {
	t.Helper()
	if _, err := os.Stat(published); err != nil {
		t.Skip("the published recordings are not here")
	}
	return expect.Must(Load(os.DirFS(published)))
}

func replayAll(t *testing.T, all []Recording) map[string]int {
	t.Helper()
	result := Replay(t.Context(), all)
	for _, mismatch := range result.Mismatches {
		t.Error(mismatch)
	}
	for _, kind := range slices.Sorted(maps.Keys(result.Counts)) {
		t.Log(result.Counts[kind], kind)
	}
	return result.Counts
}

func TestPublishedAnswersAreReadAsTheSandboxsAre(t *testing.T) {
	counts := replayAll(t, loadPublished(t))
	for kind, least := range map[string]int{
		"groups compared": 93, "distributions compared": 2, "images compared": 48, "launch configurations compared": 32, "launch templates compared": 2,
		"versions compared": 32, "stacks compared": 209, "change sets compared": 116, "change sets checked and passed": 10, "change sets checked and refused": 42,
	} {
		if counts[kind] < least {
			t.Errorf("only %d %s", counts[kind], kind)
		}
	}
}

func TestSavedAnswersAreReadAsTheSandboxsAre(t *testing.T) {
	if *saved == "" {
		t.Skip("give -recordings the folder that make test-live names")
	}
	if len(replayAll(t, expect.Must(Load(os.DirFS(*saved))))) == 0 {
		t.Errorf("%s holds no recording", *saved)
	}
}

// varying is what a refusal says of its own call.
var varying = regexp.MustCompile(`(\[)[^A-Z]\S*|(Stack:|with id |template ID )\S+`)

func TestPublishedRefusalsAreTheSandboxsAndAreUnderstood(t *testing.T) {
	all, ctx := loadPublished(t), t.Context()
	sandbox := newTwin()
	api, text := sandbox.Stacks.CloudFormation, newSketch(nil).text()
	deleted := expect.Must(sandbox.Stacks.Seed(stacks.Spec{Name: "deleted", Template: text}))
	expect.T{T: t}.OK(sandbox.Stacks.Delete(deleted.Name))
	stack := expect.Must(sandbox.Stacks.Seed(stacks.Spec{Name: twinStack, Template: text}))
	propose := func(id string) (*cloudformation.CreateChangeSetOutput, error) {
		return api.CreateChangeSet(ctx, &cloudformation.CreateChangeSetInput{StackName: &id, ChangeSetName: new("set"), TemplateBody: &text})
	}
	empty, none := expect.Must(propose(stack.ID)).Id, new("none")
	sandbox.RunFor(time.Minute)

	for name, c := range map[string]struct {
		simulated error
		// understood is what amiroll makes of the recorded refusal, where it is more than a fault.
		understood func(*cloud.Client) bool
	}{
		"test_stack_lifecycle/describe_deleted_by_name_exc": {
			expect.ErrorOf(api.DescribeStacks(ctx, &cloudformation.DescribeStacksInput{StackName: &deleted.Name})),
			func(c *cloud.Client) bool { return absent(c.Stack(ctx, "stack")) },
		},
		"test_describe_changeset_after_delete/describe-deleted-cs": {
			expect.ErrorOf(api.DescribeChangeSet(ctx, &cloudformation.DescribeChangeSetInput{StackName: &stack.ID, ChangeSetName: none})),
			func(c *cloud.Client) bool { return absent(c.ChangeSet(ctx, "stack", "set")) },
		},
		"test_launch_template_id_not_found/ec2.DescribeLaunchTemplateVersions_1.json": {
			expect.ErrorOf(sandbox.Compute.EC2.DescribeLaunchTemplateVersions(ctx, &ec2.DescribeLaunchTemplateVersionsInput{LaunchTemplateId: new("lt-1")})),
			func(c *cloud.Client) bool { return absent(c.LaunchTemplateVersion(ctx, "lt-1", "1")) },
		},
		"test_empty_changeset/error_execute_failed": {
			expect.ErrorOf(api.ExecuteChangeSet(ctx, &cloudformation.ExecuteChangeSetInput{ChangeSetName: empty})), faultIs(ctx, fleet.Transient),
		},
		"test_changeset_for_deleted_stack/ErrorForComplete": {expect.ErrorOf(propose(deleted.ID)), faultIs(ctx, fleet.Rejected)},
		"test_describe_change_set_nonexisting/exception": {
			expect.ErrorOf(api.DescribeChangeSet(ctx, &cloudformation.DescribeChangeSetInput{StackName: none, ChangeSetName: none})), faultIs(ctx, fleet.Rejected),
		},
		"test_delete_change_set_exception/e1": {
			expect.ErrorOf(api.DeleteChangeSet(ctx, &cloudformation.DeleteChangeSetInput{StackName: none, ChangeSetName: none})), faultIs(ctx, fleet.Rejected),
		},
		"test_delete_change_set_exception/e2": {
			expect.ErrorOf(api.DeleteChangeSet(ctx, &cloudformation.DeleteChangeSetInput{ChangeSetName: none})), faultIs(ctx, fleet.Rejected),
		},
		"test_describe_stack_events_errors/describe_stack_events_stack_not_found": {
			expect.ErrorOf(api.DescribeStackEvents(ctx, &cloudformation.DescribeStackEventsInput{StackName: none})), faultIs(ctx, fleet.Rejected),
		},
		"test_get_template_missing_resources_stack/stack-error": {
			expect.ErrorOf(api.GetTemplate(ctx, &cloudformation.GetTemplateInput{StackName: none})), faultIs(ctx, fleet.Rejected),
		},
	} {
		t.Run(name, func(t *testing.T) {
			words := func(refusal smithy.APIError) string {
				return refusal.ErrorCode() + ": " + varying.ReplaceAllString(refusal.ErrorMessage(), "$1$2")
			}
			recorded := refusalNamed(t, all, name)
			expect.T{T: t}.Same(words(c.simulated.(smithy.APIError)), words(recorded)) //nolint:errorlint // the services do not wrap
			if !c.understood(Answering(nil, recorded)) {
				t.Errorf("amiroll misreads %v", recorded)
			}
		})
	}
}

func absent[T any](found *T, err error) bool { return found == nil && err == nil }

func faultIs(ctx context.Context, kind fleet.FaultKind) func(*cloud.Client) bool {
	return func(c *cloud.Client) bool {
		return cloud.FaultOf(c.ExecuteChangeSet(ctx, "stack", "set", "")).Kind == kind
	}
}

func refusalNamed(t *testing.T, all []Recording, name string) *smithy.GenericAPIError {
	t.Helper()
	for _, recording := range all {
		for _, answer := range recording.Answers {
			if strings.HasSuffix(recording.Name+"/"+answer.Name, name) && answer.Refusal != nil {
				return answer.Refusal
			}
		}
	}
	t.Fatal("there is no such refusal")
	return nil
}

func TestAReplayNamesTheFieldThatDiffers(t *testing.T) {
	const set = `{"data": {"ChangeSetId": "1", "Status": "CREATE_COMPLETE", "ExecutionStatus": "AVAILABLE", "Changes": [{"ResourceChange": {
		"Action": "Modify", "LogicalResourceId": "Queue", "PhysicalResourceId": "q", "ResourceType": "AWS::SQS::Queue", "Replacement": "REPLACEMENT",
		"Details": [{"ChangeSource": "DirectModification", "Evaluation": "Static", "Target": {"Attribute": "Properties", "Name": "DelaySeconds"}}]}}]}}`
	mismatches := func(replacement string) string {
		files := fstest.MapFS{"edit/cloudformation.DescribeChangeSet_1.json": {Data: []byte(strings.Replace(set, "REPLACEMENT", replacement, 1))}}
		return strings.Join(Replay(t.Context(), expect.Must(Load(files))).Mismatches, "\n")
	}
	e := expect.T{T: t}
	e.Same(mismatches("False"), "")
	e.Says(mismatches("True"), "edit/cloudformation.DescribeChangeSet_1.json: change sets differ")
	e.Says(mismatches("True"), `Replacement: "True"`)
	e.Refused(expect.ErrorOf(Load(fstest.MapFS{"cut/ec2.DescribeImages_1.json": {Data: []byte(`{"data"`)}})), "cut/ec2.DescribeImages_1.json is no recording")
}

func TestNoAccountOrPersonIsLeftInText(t *testing.T) {
	expect.T{T: t}.Same(
		Anonymous("User: arn:aws:sts::444455556666:assumed-role/Admin/a.b@example.com is denied logs_777788889999 at 1799053200123. Encoded authorization failure message: x-Y_1"),
		"User: arn:aws:sts::111111111111:assumed-role/caller is denied logs_111111111111 at 1799053200123.")
}
