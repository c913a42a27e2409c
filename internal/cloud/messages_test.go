package cloud

import (
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sns"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"

	"github.com/amiroll/amiroll/internal/fleet"
)

func TestANotificationIsCutToWhatSNSAccepts(t *testing.T) {
	var sent *sns.PublishInput
	check(t, stubOf(func(in *sns.PublishInput) (*sns.PublishOutput, error) {
		sent = in
		return &sns.PublishOutput{}, nil
	}).Publish(t.Context(), "topic", "\tweb\r\n\x00failed "+strings.Repeat("é", 100), strings.Repeat("x", 300<<10), map[string]string{"event": "failed", "policy": ""}))
	equal(t, *sent.Subject, "web failed "+strings.Repeat("é", 42)+"...")
	equal(t, len(*sent.Message), longestMessage)
	equal(t, len(sent.MessageAttributes), 1)
	equal(t, *sent.MessageAttributes["event"].StringValue, "failed")
}

func TestAFailedCheckIsReportedAndTheRestAreStillSent(t *testing.T) {
	var sizes []int
	err := stubOf(func(in *sqs.SendMessageBatchInput) (*sqs.SendMessageBatchOutput, error) {
		if sizes = append(sizes, len(in.Entries)); len(sizes) == 1 {
			return &sqs.SendMessageBatchOutput{Failed: []types.BatchResultErrorEntry{{Code: aws.String("InternalError")}}}, nil
		}
		return &sqs.SendMessageBatchOutput{}, nil
	}).SendChecks(t.Context(), "queue", make([]fleet.BootCheck, 23))
	equal(t, sizes, []int{10, 10, 3})
	equal(t, FaultOf(err), &fleet.Fault{Kind: fleet.Transient, Action: "sqs:SendMessage", Code: "InternalError"})
}

func TestANotificationCannotSteerATerminal(t *testing.T) {
	var sent *sns.PublishInput
	const name = "web\x1b[2J\u202e"
	check(t, stubOf(func(in *sns.PublishInput) (*sns.PublishOutput, error) {
		sent = in
		return &sns.PublishOutput{}, nil
	}).Publish(t.Context(), "topic", name, name+"\n\nmore\n", map[string]string{"workload": name}))
	equal(t, *sent.Subject, `web [2J\u202e`)
	equal(t, *sent.Message, `web\x1b[2J\u202e`+"\n\nmore\n")
	equal(t, *sent.MessageAttributes["workload"].StringValue, `web\x1b[2J\u202e`)
}
