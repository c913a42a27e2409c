package cloud

import (
	"context"
	"strings"
	"unicode"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sns"
	"github.com/aws/aws-sdk-go-v2/service/sns/types"

	"github.com/amiroll/amiroll/internal/safetext"
)

const (
	longestSubject = 99
	// longestMessage leaves room for the attributes, which count towards SNS's 256 KiB.
	longestMessage = 250 << 10
)

// Publish sends a notification, with subject and message cut to what SNS accepts.
// No part of it can steer a terminal, but the caller must keep untrusted text to one line.
// Empty attributes, which SNS refuses, are left out.
func (c *Client) Publish(ctx context.Context, topicARN, subject, message string, attributes map[string]string) error {
	input := &sns.PublishInput{
		TopicArn: &topicARN,
		Subject:  optional(shorten(safetext.Line(oneLine(subject)), longestSubject)),
		Message:  aws.String(shorten(safetext.Block(message), longestMessage)),
	}
	for name, value := range attributes {
		if value == "" {
			continue
		}
		if input.MessageAttributes == nil {
			input.MessageAttributes = map[string]types.MessageAttributeValue{}
		}
		input.MessageAttributes[name] = types.MessageAttributeValue{DataType: aws.String("String"), StringValue: new(safetext.Line(value))}
	}
	_, err := c.sns.Publish(ctx, input)
	return err
}

func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

// shorten returns valid UTF-8 of at most limit bytes.
func shorten(text string, limit int) string {
	const ellipsis = "..."
	text = strings.ToValidUTF8(text, "?")
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len(ellipsis)], "") + ellipsis
}
