package cloud

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"

	"github.com/amiroll/amiroll/internal/fleet"
)

func TestFaultsSayWhetherARetryCanHelp(t *testing.T) {
	const called = "autoscaling:StartInstanceRefresh"
	for _, c := range []struct {
		code, message string
		kind          fleet.FaultKind
		action        string
	}{
		{"Throttling", "Rate exceeded", fleet.Transient, called},
		{"InstanceRefreshInProgress", "", fleet.Transient, called},
		{"ResourceContention", "", fleet.Transient, called},
		{"ScalingActivityInProgress", "", fleet.Transient, called},
		{"InvalidChangeSetStatus", "", fleet.Transient, called},
		{"TokenAlreadyExistsException", "", fleet.Transient, called},
		{"ValidationError", "Stack:arn is in UPDATE_COMPLETE_CLEANUP_IN_PROGRESS state and can not be updated.", fleet.Transient, called},
		{"ValidationError", "Stack:arn is in UPDATE_ROLLBACK_FAILED state and can not be updated.", fleet.Rejected, called},
		{"InsufficientCapabilitiesException", "Requires capabilities : [CAPABILITY_AUTO_EXPAND]", fleet.Rejected, called},
		{"AccessDenied", "no", fleet.Denied, called},
		{"AccessDenied", "User: arn:aws:sts::1:assumed-role/r/s is not authorized to perform: iam:PassRole on resource: x", fleet.Denied, "iam:PassRole"},
		{"AccessDenied", "You are not authorized to use launch template: lt-1", fleet.Denied, "ec2:RunInstances"},
		{"UnauthorizedOperation", "You are not authorized to perform this operation. User: u is not authorized to perform: ec2:CreateTags on resource: x", fleet.Denied, "ec2:CreateTags"},
		{"ValidationError", "User: u is not authorized to perform: ssm:GetParameters on resource: x", fleet.Denied, "ssm:GetParameters"},
	} {
		_, err := failing(c.code, c.message).StartRefresh(t.Context(), "web", fleet.RefreshPreferences{})
		equal(t, FaultOf(fmt.Errorf("wrapped: %w", err)), &fleet.Fault{Kind: c.kind, Action: c.action, Code: c.code, Message: c.message})
	}
}

func TestFaultsNameTheIAMActionRatherThanTheCall(t *testing.T) {
	denied := failing("AccessDenied", "no")
	equal(t, FaultOf(denied.WakeRoller(t.Context(), "roller")).Action, "lambda:InvokeFunction")
	equal(t, FaultOf(denied.SendChecks(t.Context(), "queue", []fleet.BootCheck{{}})).Action, "sqs:SendMessage")
}

func TestFaultOfErrorsThatAreNoAnswer(t *testing.T) {
	equal(t, FaultOf(nil), nil)
	equal(t, FaultOf(errors.New("the record changed")).Kind, fleet.Transient)
	_, err := stub(func(any) (any, error) { return nil, io.ErrUnexpectedEOF }).Policies(t.Context())
	equal(t, FaultOf(err), &fleet.Fault{Kind: fleet.Transient, Action: "ssm:GetParametersByPath", Code: "NoAnswer", Message: "unexpected EOF"})
}

func TestAnOutageIsRetriedInFullHoweverLongItLasts(t *testing.T) {
	requests := 0
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests++
		http.Error(w, `{"__type":"NeverSeenBefore"}`, http.StatusBadGateway)
	}))
	defer server.Close()
	client := New(aws.Config{
		Region: "us-east-1", Credentials: aws.AnonymousCredentials{}, BaseEndpoint: &server.URL,
		Retryer: func() aws.Retryer { return retry.AddWithMaxBackoffDelay(Retryer(), time.Nanosecond) },
	})
	const calls = 20 // the SDK's own quota would run out within these
	for range calls {
		_, err := client.Policies(t.Context())
		equal(t, FaultOf(err).Kind, fleet.Transient)
	}
	equal(t, requests, calls*Attempts)
}

func TestWhatIsAlreadySoIsNoError(t *testing.T) {
	ctx := t.Context()
	check(t, failing("ActiveInstanceRefreshNotFound", "").CancelRefresh(ctx, "web", false))
	check(t, failing("ValidationError", "No Lifecycle Hook found with name 'amiroll-gate' for group 'web'").DetachHook(ctx, "web"))
	check(t, failing("ChangeSetNotFound", "").DeleteChangeSet(ctx, "web", "amiroll-1"))
	check(t, failing("AlreadyExistsException", "").CreateChangeSet(ctx, workload(), "amiroll-1", "", nil, nil))

	set, err := failing("ChangeSetNotFound", "").ChangeSet(ctx, "web", "amiroll-1")
	check(t, err)
	equal(t, set, nil)
	stack, err := failing("ValidationError", "Stack with id web does not exist").Stack(ctx, "web")
	check(t, err)
	equal(t, stack, nil)
	source, err := failing("InvalidLaunchTemplateId.NotFound", "").LaunchTemplateVersion(ctx, "lt-1", "1")
	check(t, err)
	equal(t, source, nil)

	if _, err := failing("AccessDenied", "no").Stack(ctx, "web"); err == nil {
		t.Error("a stack that may not be read was taken for deleted")
	}
}
