package queue_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"

	"github.com/amiroll/amiroll/internal/sandbox/functions"
	"github.com/amiroll/amiroll/internal/sandbox/queue"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

var start = time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC)

type consumer func([]events.SQSMessage) functions.Result

func (c consumer) Begin(_ string, payload []byte, done func(functions.Result)) {
	var event events.SQSEvent
	if err := json.Unmarshal(payload, &event); err != nil {
		panic(err)
	}
	done(c(event.Records))
}

func failing(id string) functions.Result {
	return functions.Result{Payload: fmt.Appendf(nil, `{"batchItemFailures":[{"itemIdentifier":%q}]}`, id)}
}

func TestMessagesComeInBatchesOfTen(t *testing.T) {
	world := sim.New(start, 1)
	q := queue.New(world, "q")
	var sizes []int
	q.Feed(consumer(func(batch []events.SQSMessage) functions.Result {
		sizes = append(sizes, len(batch))
		return functions.Result{}
	}))
	for range 23 {
		q.Send("body", "sender", 0)
	}
	if world.Sleep(time.Hour); !slices.Equal(sizes, []int{10, 10, 3}) || q.Len() != 0 {
		t.Errorf("batches of %v, and %d left", sizes, q.Len())
	}
}

type slowConsumer struct{ world *sim.World }

func (c slowConsumer) Begin(_ string, _ []byte, done func(functions.Result)) {
	c.world.After(10*time.Second, func() { done(functions.Result{}) })
}

func TestMessagesWaitForOneOfTheMappingsInvocations(t *testing.T) {
	world := sim.New(start, 1)
	q := queue.New(world, "q")
	q.MaxConcurrency = 2
	q.Feed(slowConsumer{world})
	for range 50 {
		q.Send("body", "sender", 0)
	}
	world.Sleep(time.Second)
	for _, left := range []int{30, 10, 0} {
		if world.Sleep(10 * time.Second); q.Len() != left {
			t.Errorf("after %s, %d are left, want %d", world.Now().Sub(start), q.Len(), left)
		}
	}
}

func TestWhichMessagesAnAnswerLeavesInTheQueue(t *testing.T) {
	for name, c := range map[string]struct {
		answer func(first string) functions.Result
		left   int
	}{
		"no failures":   {func(string) functions.Result { return functions.Result{Payload: []byte(`{"batchItemFailures":null}`)} }, 0},
		"one failure":   {failing, 1},
		"an unknown id": {func(string) functions.Result { return failing("other") }, 3},
		"an empty id":   {func(string) functions.Result { return failing("") }, 3},
		"not JSON":      {func(string) functions.Result { return functions.Result{Payload: []byte("ok")} }, 3},
		"an error":      {func(string) functions.Result { return functions.Result{Err: errors.New("no")} }, 3},
	} {
		world := sim.New(start, 1)
		q := queue.New(world, "q")
		q.Feed(consumer(func(batch []events.SQSMessage) functions.Result { return c.answer(batch[0].MessageId) }))
		for range 3 {
			q.Send("body", "sender", 0)
		}
		if world.Sleep(time.Minute); q.Len() != c.left {
			t.Errorf("%s: %d left, want %d", name, q.Len(), c.left)
		}
	}
}

func TestVisibilityDecidesRedeliveryAndOnlyTheLatestReceiptCounts(t *testing.T) {
	world := sim.New(start, 1)
	q := queue.New(world, "q")
	var seen, receipts []string
	change := func(receipt string) error {
		_, err := q.ChangeMessageVisibility(t.Context(), &sqs.ChangeMessageVisibilityInput{QueueUrl: &q.URL, ReceiptHandle: &receipt, VisibilityTimeout: 5})
		return err
	}
	q.Feed(consumer(func(batch []events.SQSMessage) functions.Result {
		seen = append(seen, fmt.Sprint(batch[0].Attributes["ApproximateReceiveCount"], " at ", world.Now().Sub(start).Round(time.Second)))
		receipts = append(receipts, batch[0].ReceiptHandle)
		if _, refused := errors.AsType[*types.MessageNotInflight](change(receipts[0])); refused != (len(receipts) > 1) {
			t.Errorf("at receive %d, the first receipt was refused: %v", len(receipts), refused)
		}
		return failing(batch[0].MessageId)
	}))
	q.Send("body", "sender", 0)
	if world.Sleep(2 * time.Minute); !slices.Equal(seen, []string{"1 at 0s", "2 at 5s", "3 at 1m35s"}) {
		t.Errorf("got %v", seen)
	}
}

func TestAMessageThatAlwaysFailsIsDeadLettered(t *testing.T) {
	world := sim.New(start, 1)
	q, receives := queue.New(world, "q"), 0
	q.Feed(consumer(func(batch []events.SQSMessage) functions.Result {
		receives++
		return failing(batch[0].MessageId)
	}))
	q.Send("poison", "sender", 0)
	world.Sleep(48 * time.Hour)
	if dead := sim.Facts[queue.DeadLettered](world.Journal); receives != 1000 || len(dead) != 1 || q.Len() != 0 {
		t.Errorf("%d receives, then %v", receives, dead)
	}
}
