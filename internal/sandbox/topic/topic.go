// Package topic plays amiroll's SNS topic.
package topic

import (
	"context"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sns"
	"github.com/aws/aws-sdk-go-v2/service/sns/types"

	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

const (
	subjectLimit = 100
	messageLimit = 256 << 10
)

// Topic keeps what is published in the journal.
type Topic struct {
	ARN string
	// ChatARN is that of a second topic, which Amazon Q Developer reads; empty if there is none.
	ChatARN string
	world   *sim.World
}

// Published is the journal's fact for a notification.
type Published struct {
	Principal, Subject, Message string
	Attributes                  map[string]string
}

func (p Published) String() string { return "notification: " + p.Subject }

// New returns the topic of that name.
func New(world *sim.World, name string) *Topic {
	return &Topic{ARN: sim.ARN("sns", name), world: world}
}

// Publish takes a notification that is within SNS's limits.
func (t *Topic) Publish(ctx context.Context, in *sns.PublishInput) (*sns.PublishOutput, error) {
	toChat := t.ChatARN != "" && aws.ToString(in.TopicArn) == t.ChatARN
	if aws.ToString(in.TopicArn) != t.ARN && !toChat {
		return nil, &types.NotFoundException{Message: new("Topic does not exist")}
	}
	fact := Published{sim.Principal(ctx), aws.ToString(in.Subject), aws.ToString(in.Message), map[string]string{}}
	size := len(fact.Message)
	for name, attribute := range in.MessageAttributes {
		if aws.ToString(attribute.StringValue) == "" {
			return nil, &types.InvalidParameterValueException{Message: new("A message attribute must contain a non-empty value.")}
		}
		fact.Attributes[name] = *attribute.StringValue
		size += len(name) + len(aws.ToString(attribute.DataType)) + len(*attribute.StringValue)
	}
	switch {
	case in.Subject != nil && !validSubject(fact.Subject):
		return nil, &types.InvalidParameterException{Message: new("Invalid parameter: Subject")}
	case fact.Message == "":
		return nil, &types.InvalidParameterException{Message: new("Invalid parameter: Empty message")}
	case size > messageLimit:
		return nil, &types.InvalidParameterException{Message: new("Invalid parameter: Message too long")}
	}
	if toChat {
		t.world.Note(readChat(fact.Message))
	} else {
		t.world.Note(fact)
	}
	return &sns.PublishOutput{MessageId: new(t.world.UUID())}, nil
}

func validSubject(subject string) bool {
	return subject != "" && utf8.ValidString(subject) && utf8.RuneCountInString(subject) < subjectLimit &&
		!strings.ContainsFunc(subject, unicode.IsControl)
}
