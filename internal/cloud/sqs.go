package cloud

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"

	"github.com/amiroll/amiroll/internal/fleet"
)

const messagesPerCall = 10

// SendChecks queues the checks for the gate. After an error some may have been sent; repeats are harmless.
func (c *Client) SendChecks(ctx context.Context, queueURL string, checks []fleet.BootCheck) error {
	var refused error
	for batch := range slices.Chunk(checks, messagesPerCall) {
		entries := make([]types.SendMessageBatchRequestEntry, len(batch))
		for i, check := range batch {
			body, err := json.Marshal(check)
			if err != nil {
				return fmt.Errorf("encoding the check of %s: %w", check.Instance, err)
			}
			entries[i] = types.SendMessageBatchRequestEntry{Id: aws.String(strconv.Itoa(i)), MessageBody: aws.String(string(body))}
		}
		out, err := c.sqs.SendMessageBatch(ctx, &sqs.SendMessageBatchInput{QueueUrl: &queueURL, Entries: entries})
		if err != nil {
			return err
		}
		// A batch succeeds as a call even when its entries fail.
		if len(out.Failed) > 0 {
			refused = entryFault(out.Failed[0])
		}
	}
	return refused
}

func entryFault(entry types.BatchResultErrorEntry) *fleet.Fault {
	fault := &fleet.Fault{Kind: fleet.Transient, Action: "sqs:SendMessage", Code: aws.ToString(entry.Code), Message: aws.ToString(entry.Message)}
	if entry.SenderFault {
		fault.Kind = fleet.Rejected
	}
	return fault
}
