// Package notify tells people of an event: by the install's topic, and by its chat topic if it has one.
package notify

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/safetext"
	"github.com/amiroll/amiroll/internal/settings"
	"github.com/amiroll/amiroll/internal/wording"
)

// chatRetries is how long a failing chat topic may hold an event back. Each retry repeats it on the other topic.
const chatRetries = 10 * time.Minute

// ChatError is a chat message that is given up, although the event has been published.
type ChatError struct{ error }

func (e ChatError) Unwrap() error { return e.error }

// Send publishes an event. After any error but a ChatError, it should be sent again.
func Send(ctx context.Context, client *cloud.Client, install settings.Settings, event rollout.Event, now time.Time) error {
	n := note{event, install}
	n.Severity = cmp.Or(n.Severity, rollout.SeverityOf(n.Kind))
	if err := client.Publish(ctx, install.TopicARN, n.subject(), n.message(), n.attributes()); err != nil {
		return err
	}
	if install.ChatTopicARN == "" || !n.Severity.AtLeast(rollout.Severity(install.ChatSeverity)) {
		return nil
	}
	err := client.Publish(ctx, install.ChatTopicARN, "", n.chat(), n.attributes())
	if fault := cloud.FaultOf(err); fault != nil && (fault.Kind != fleet.Transient || now.Sub(event.At) > chatRetries) {
		return ChatError{fmt.Errorf("the chat topic did not take it: %w", err)}
	}
	return err
}

// note is an event, and where it happened.
type note struct {
	rollout.Event
	install settings.Settings
}

func (n note) headline() string {
	what := strings.ReplaceAll(n.Kind, "-", " ")
	if n.Kind == rollout.EventAdmittedBlind {
		what = "admitted an instance blind"
	}
	return wording.Join(" ", cmp.Or(n.Workload, strings.Join(n.To, ", ")), what)
}

func (n note) where() string { return n.install.Account() + " " + n.install.Region() }

func (n note) subject() string { return "amiroll: " + n.headline() + " (" + n.where() + ")" }

// aimed makes the commands in a text reach this install. The profile is the reader's to choose.
func (n note) aimed(text string) string {
	flags := []string{"--region", n.install.Region()}
	if n.install.Prefix != settings.DefaultPrefix {
		flags = append(flags, "--prefix", n.install.Prefix)
	}
	return wording.WithFlags(text, flags...)
}

// images gives each by its id, and its name if it has one.
func (n note) images(ids []string) string {
	named := make([]string, len(ids))
	for i, id := range ids {
		named[i] = id
		for _, image := range n.Images {
			if image.ID == id && image.Name != "" {
				named[i] += " (" + image.Name + ")"
			}
		}
	}
	return strings.Join(named, ", ")
}

// facts are labels and values, less those that are empty.
func (n note) facts() (facts [][2]string) {
	add := func(label, value string) {
		if value != "" {
			facts = append(facts, [2]string{label, value})
		}
	}
	add("Account", n.install.Account())
	add("Region", n.install.Region())
	add("Severity", string(n.Severity))
	add("Policy", n.Policy)
	add("From", n.images(n.From))
	add("To", n.images(n.To))
	if origin := n.Origin; origin != nil {
		add("Asked by", origin.By)
		add("Asked because", origin.Reason)
	}
	add("Time", wording.Timestamp(n.At))
	return facts
}

func (n note) more() string { return n.aimed(wording.Command("status", n.Workload)) }

// message keeps each value to one line: requests, policies and AWS all put text into an event.
func (n note) message() string {
	var text strings.Builder
	text.WriteString(safetext.Line(wording.Join(": ", n.Workload, n.Reason)) + "\n")
	if n.Remedy != "" {
		text.WriteString("\nWhat to do: " + safetext.Line(n.aimed(n.Remedy)) + "\n")
	}
	text.WriteString("\n")
	for _, fact := range append(n.facts(), [2]string{"Event", n.ID}, [2]string{"More", strings.Trim(n.more(), "`")}) {
		fmt.Fprintf(&text, "%s: %s\n", fact[0], safetext.Line(fact[1]))
	}
	return text.String()
}

func (n note) attributes() map[string]string {
	return map[string]string{
		"event": n.Kind, "workload": n.Workload, "policy": n.Policy,
		"severity": string(n.Severity), "account": n.install.Account(), "region": n.install.Region(),
	}
}
