package queue

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"github.com/amiroll/amiroll/internal/sandbox/functions"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

const batchSize = 10

// Consumer is the function that an event source mapping invokes.
type Consumer interface {
	Begin(qualifier string, payload []byte, done func(functions.Result))
}

// Feed maps the queue to a function: batches of ten, no batching window, with ReportBatchItemFailures.
func (q *Queue) Feed(consumer Consumer) {
	q.consumer = consumer
	q.pollSoon()
}

func (q *Queue) pollSoon() {
	if q.polling || q.consumer == nil || len(q.visible) == 0 || (q.MaxConcurrency > 0 && q.invocations >= q.MaxConcurrency) {
		return
	}
	q.polling = true
	q.world.After(q.Down()+q.world.Latency("queue-poll", 20*time.Millisecond), func() {
		q.polling = false
		if q.Down() == 0 {
			q.deliver(q.receive(batchSize))
		}
		q.pollSoon()
	})
}

func (q *Queue) deliver(batch []*message) {
	if len(batch) == 0 {
		return
	}
	var event events.SQSEvent
	for _, each := range batch {
		event.Records = append(event.Records, events.SQSMessage{
			MessageId: each.id, ReceiptHandle: each.id + "#" + strconv.Itoa(each.receives),
			Body: each.body, Md5OfBody: checksum(each.body),
			Attributes: map[string]string{
				"ApproximateReceiveCount":          strconv.Itoa(each.receives),
				"SentTimestamp":                    strconv.FormatInt(each.sent.UnixMilli(), 10),
				"SenderId":                         each.sender,
				"ApproximateFirstReceiveTimestamp": strconv.FormatInt(each.firstGot.UnixMilli(), 10),
			},
			MessageAttributes: map[string]events.SQSMessageAttribute{},
			EventSource:       "aws:sqs", EventSourceARN: q.ARN, AWSRegion: sim.Region,
		})
	}
	payload, _ := json.Marshal(event) // only strings
	q.invocations++
	q.consumer.Begin("", payload, func(result functions.Result) {
		for _, each := range succeeded(batch, result) {
			if q.Down() == 0 && !q.world.Chance(q.Repeats) {
				q.delete(each)
			}
		}
		q.invocations--
		q.pollSoon()
	})
}

// succeeded returns the messages to delete. An error, or a failure with an empty or unknown id, fails them all.
func succeeded(batch []*message, result functions.Result) []*message {
	var response events.SQSEventResponse
	if result.Err != nil || len(bytes.TrimSpace(result.Payload)) > 0 && json.Unmarshal(result.Payload, &response) != nil {
		return nil
	}
	done := slices.Clone(batch)
	for _, failure := range response.BatchItemFailures {
		named := func(each *message) bool { return each.id == failure.ItemIdentifier }
		if !slices.ContainsFunc(batch, named) {
			return nil
		}
		done = slices.DeleteFunc(done, named)
	}
	return done
}
