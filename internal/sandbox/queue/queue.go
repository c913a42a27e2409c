// Package queue plays the gate's SQS queue, its dead letters, and the mapping that feeds the gate from it.
package queue

import (
	"crypto/md5"
	"encoding/hex"
	"time"

	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// The queue's settings, as the Terraform module makes them.
const (
	visibilityTimeout = 90 * time.Second
	maxReceives       = 1000
	retention         = 4 * 24 * time.Hour
)

// Queue is a standard queue: unordered, and at least once.
type Queue struct {
	URL, ARN string
	// Down returns how long SQS is still out.
	Down func() time.Duration
	// Repeats is the chance that a message is delivered again although it was deleted.
	Repeats float64
	// Sent counts the messages so far.
	Sent int

	world    *sim.World
	name     string
	consumer Consumer
	messages map[string]*message
	// visible holds the messages that a poll may take, oldest first.
	visible []*message
	polling bool
	// MaxConcurrency is the mapping's limit on invocations at once; zero is none.
	MaxConcurrency int
	invocations    int
}

type message struct {
	id, body, sender         string
	sent, firstGot, received time.Time
	receives                 int
	inFlight, listed         bool
	// epoch tells a visibility timer whether it has been replaced.
	epoch int
}

// DeadLettered is the journal's fact for a message that was received too often.
type DeadLettered struct{ Body string }

func (DeadLettered) String() string { return "a message goes to the dead-letter queue" }

// New returns an empty queue.
func New(world *sim.World, name string) *Queue {
	return &Queue{
		URL:   "https://sqs." + sim.Region + ".amazonaws.com/" + sim.Account + "/" + name,
		ARN:   sim.ARN("sqs", name),
		Down:  func() time.Duration { return 0 },
		world: world, name: name, messages: map[string]*message{},
	}
}

// Len counts the messages not yet deleted.
func (q *Queue) Len() int { return len(q.messages) }

// Send adds a message that shows senderID as its SenderId, and returns its id.
func (q *Queue) Send(body, senderID string, delay time.Duration) string {
	added := &message{id: q.world.UUID(), body: body, sender: senderID, sent: q.world.Now()}
	q.messages[added.id] = added
	q.Sent++
	q.hide(added, delay)
	return added.id
}

// hide keeps a message from being received for a time.
func (q *Queue) hide(hidden *message, length time.Duration) {
	hidden.epoch++
	epoch := hidden.epoch
	q.world.After(length, func() {
		if hidden.epoch != epoch {
			return
		}
		hidden.inFlight = false
		if !hidden.listed {
			hidden.listed = true
			q.visible = append(q.visible, hidden)
		}
		q.pollSoon()
	})
}

func (q *Queue) delete(deleted *message) {
	deleted.epoch++
	delete(q.messages, deleted.id)
}

// receive takes up to limit visible messages, and hides them.
func (q *Queue) receive(limit int) []*message {
	var batch []*message
	now := q.world.Now()
	for len(q.visible) > 0 && len(batch) < limit {
		next := q.visible[0]
		q.visible, next.listed = q.visible[1:], false
		switch {
		case q.messages[next.id] == nil:
		case now.Sub(next.sent) > retention:
			q.delete(next)
		case next.receives >= maxReceives:
			q.delete(next)
			q.world.Note(DeadLettered{next.body})
		default:
			if next.receives++; next.receives == 1 {
				next.firstGot = now
			}
			next.inFlight, next.received = true, now
			q.hide(next, visibilityTimeout)
			batch = append(batch, next)
		}
	}
	return batch
}

func checksum(body string) string {
	sum := md5.Sum([]byte(body))
	return hex.EncodeToString(sum[:])
}
