// Package settings holds what a function is given at its start: its install's names and a clock.
package settings

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"strings"
	"time"
)

// Version is the release, set by the linker.
var Version = "dev"

// DefaultPrefix is the module's name_prefix, unless it is given another.
const DefaultPrefix = "amiroll"

// Settings are the same for the three functions.
type Settings struct {
	// Prefix starts the name of each resource of the install, the probe documents among them.
	Prefix   string
	Table    string
	QueueURL string
	TopicARN string
	// ChatTopicARN is empty where there is no chat topic. It gets what is at least as severe as ChatSeverity.
	ChatTopicARN, ChatSeverity string
	// Roller is the name of the roller function.
	Roller string
	// Timeout is this function's own time limit.
	Timeout time.Duration
	Log     *slog.Logger
	// Metrics takes one embedded-format line per write.
	Metrics io.Writer
	// MetricsLevel says which are published.
	MetricsLevel string
}

// The levels of metrics: by install and by policy; by install only; only those that the alarms watch.
const (
	AllMetrics     = "all"
	InstallMetrics = "install"
	AlarmMetrics   = "alarms"
)

// Account is the id of the install's account.
func (s Settings) Account() string { return s.topicPart(4) }

// Region is the install's region.
func (s Settings) Region() string { return s.topicPart(3) }

// topicPart reads arn:partition:sns:region:account:name.
func (s Settings) topicPart(i int) string {
	if parts := strings.Split(s.TopicARN, ":"); len(parts) == 6 {
		return parts[i]
	}
	return ""
}

// FromEnvironment reads the variables that the Terraform module sets. Log and Metrics are left to the caller.
func FromEnvironment(lookup func(string) string) (Settings, error) {
	var missing []error
	need := func(name string) string {
		value := lookup(name)
		if value == "" {
			missing = append(missing, fmt.Errorf("%s is not set: deploy the function with amiroll's Terraform module", name))
		}
		return value
	}
	found := Settings{
		Prefix:   need("AMIROLL_PREFIX"),
		Table:    need("AMIROLL_TABLE"),
		QueueURL: need("AMIROLL_QUEUE_URL"),
		TopicARN: need("AMIROLL_TOPIC_ARN"),
		Roller:   need("AMIROLL_ROLLER"),

		ChatTopicARN: lookup("AMIROLL_CHAT_TOPIC_ARN"),
		ChatSeverity: cmp.Or(lookup("AMIROLL_CHAT_SEVERITY"), "critical"),
		MetricsLevel: cmp.Or(lookup("AMIROLL_METRICS"), AllMetrics),
	}
	if !slices.Contains([]string{AllMetrics, InstallMetrics, AlarmMetrics}, found.MetricsLevel) {
		missing = append(missing, fmt.Errorf("AMIROLL_METRICS is %q: set it to all, install or alarms", found.MetricsLevel))
	}
	if text := need("AMIROLL_TIMEOUT"); text != "" {
		timeout, err := time.ParseDuration(text)
		if err != nil || timeout <= 0 {
			missing = append(missing, fmt.Errorf("AMIROLL_TIMEOUT is %q: set it to the function's timeout, such as 300s", text))
		}
		found.Timeout = timeout
	}
	return found, errors.Join(missing...)
}

// Clock is the only source of time, so that the sandbox can supply its own.
type Clock interface {
	Now() time.Time
	// Sleep returns early, with the context's error, if the context ends.
	Sleep(ctx context.Context, d time.Duration) error
}

// SystemClock is the real time, in UTC.
type SystemClock struct{}

// Now implements Clock.
func (SystemClock) Now() time.Time { return time.Now().UTC() }

// Sleep implements Clock.
func (SystemClock) Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
