package control_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sns"

	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/sandbox/topic"
)

func withChat(severity string) func(*scenario.Scenario) {
	return func(s *scenario.Scenario) { s.Chat = severity }
}

// goodThenBad rolls web twice, and the second rollout is undone.
func (r rig) goodThenBad(fields string) {
	for _, image := range []string{patched, broken} {
		ask[any](r, `{"action":"refresh","stacks":["web"],"image":%q,%s}`, image, fields)
		r.RunFor(40 * time.Minute)
	}
}

func (r rig) chat() (titles []string, threads []int) {
	seen := map[string]int{}
	for _, message := range r.Report().Chat {
		same(r.t, "dropped", message.Dropped, "")
		if seen[message.Thread] == 0 {
			seen[message.Thread] = len(seen) + 1
		}
		title, _ := strings.CutSuffix(message.Title, " (123456789012 us-east-1)")
		titles, threads = append(titles, title), append(threads, seen[message.Thread])
	}
	return titles, threads
}

func TestEveryNotificationSaysWhereItIsFromAndHowSevereItIs(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.goodThenBad(`"reason":"drill"`)
	var severities []string
	for _, sent := range sim.Facts[topic.Published](r.World.Journal) {
		severities = append(severities, sent.Attributes["event"]+" "+sent.Attributes["severity"])
		says(t, sent.Message, "\nAccount: 123456789012\nRegion: us-east-1\n", "\nMore: amiroll status web --region us-east-1\n")
		says(t, sent.Subject, "(123456789012 us-east-1)")
		same(t, "attributes", sent.Attributes["account"]+" "+sent.Attributes["region"], "123456789012 us-east-1")
	}
	same(t, "severities", severities, []string{"started info", "finished info", "started info", "rolled-back critical"})
	same(t, "chat messages with no chat topic", len(r.Report().Chat), 0)
}

func TestChatGetsWhatIsSevereEnoughInAThreadForEachRollout(t *testing.T) {
	t.Parallel()
	for severity, want := range map[string]string{
		"critical": "[web rolled back] [1]",
		"info":     "[web started web finished web started web rolled back] [1 1 2 2]",
	} {
		r := newRig(t, withChat(severity))
		r.goodThenBad(`"reason":"drill"`)
		same(t, severity, fmt.Sprint(r.chat()), want)
	}
}

func TestAPersonsTextMentionsNobodyInChatAndFitsItsLimits(t *testing.T) {
	t.Parallel()
	r := newRig(t, withChat("info"))
	r.goodThenBad(`"by":"ana@example.com","reason":"@here <!channel> <@U123> <at>Ben</at> [see](https://example.com) &#64;all ` + strings.Repeat(`\u0001`, 400) + `"`)
	titles, _ := r.chat()
	same(t, "messages", len(titles), 4)
	for _, message := range r.Report().Chat {
		text := message.Title + message.Description + strings.Join(message.NextSteps, "")
		if strings.ContainsAny(text, "@<>&") || strings.Contains(text, "](") {
			t.Errorf("sent %q", text)
		}
		says(t, text, "ana＠example.com", "here ‹!channel›", "`amiroll status web --region us-east-1`")
	}
}

func TestAChatTopicThatRefusesHoldsUpNoOtherNotification(t *testing.T) {
	t.Parallel()
	r := newRig(t, withChat("info"))
	r.Gateway.Permit = func(_, _ string, input any) error {
		if publish, is := input.(*sns.PublishInput); is && *publish.TopicArn == r.Topic.ChatARN {
			return errors.New("not this topic")
		}
		return nil
	}
	r.goodThenBad(`"reason":"drill"`)
	same(t, "notifications and chat messages", []int{len(r.Report().Notifications), len(r.Report().Chat)}, []int{4, 0})
}
