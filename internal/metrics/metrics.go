// Package metrics writes CloudWatch metrics in the embedded format: one JSON object a line.
package metrics

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/settings"
)

// Namespace holds the metrics of every install.
const Namespace = "amiroll"

// Value is one measurement.
type Value struct {
	name, unit string
	amount     float64
}

// Count measures a number of things.
func Count(name string, n int) Value { return Value{name, "Count", float64(n)} }

// Seconds measures a length of time.
func Seconds(name string, d time.Duration) Value { return Value{name, "Seconds", d.Seconds()} }

// Writer writes one install's metrics. With no Out it discards them.
type Writer struct {
	Out     io.Writer
	Install string
	// Level is one of settings' levels of metrics; empty for all.
	Level string
}

// New returns the writer that the settings ask for.
func New(s settings.Settings) Writer { return Writer{s.Metrics, s.Prefix, s.MetricsLevel} }

// alarmed are the metrics that the module's alarms watch.
var alarmed = []string{"Heartbeat", "Overdue", "ActionNeeded", "Failed", "GateErrors"}

// Publishes reports whether a level has a value of the metric: for the install, or by policy.
// A metric is billed only for the hours in which it has data, so below the top level only an alarm's gets its zeroes.
func Publishes(level, name string, byPolicy, zero bool) bool {
	switch level {
	case settings.InstallMetrics:
		return !byPolicy && (!zero || slices.Contains(alarmed, name))
	case settings.AlarmMetrics:
		return !byPolicy && slices.Contains(alarmed, name)
	}
	return true
}

// Write records the values for the install and, unless policy is empty, for that policy too.
// It suits events, which add up: each counts once in both sets.
func (w Writer) Write(at time.Time, policy string, values ...Value) error {
	if policy == "" || !Publishes(w.Level, "", true, false) {
		return w.write(at, "", [][]string{{"Install"}}, values)
	}
	return w.write(at, policy, [][]string{{"Install"}, {"Install", "Policy"}}, values)
}

// WritePolicy records the values for the policy alone. It suits levels, whose total for the
// install is written apart so that its maximum is the fleet's and not the largest policy's.
func (w Writer) WritePolicy(at time.Time, policy string, values ...Value) error {
	return w.write(at, policy, [][]string{{"Install", "Policy"}}, values)
}

type header struct {
	Timestamp         int64
	CloudWatchMetrics []directive
}

type directive struct {
	Namespace  string
	Dimensions [][]string
	Metrics    []definition
}

type definition struct{ Name, Unit string }

func (w Writer) write(at time.Time, policy string, dimensions [][]string, values []Value) error {
	values = slices.DeleteFunc(slices.Clone(values), func(v Value) bool { return !Publishes(w.Level, v.name, policy != "", v.amount == 0) })
	if w.Out == nil || len(values) == 0 {
		return nil
	}
	line := map[string]any{"Install": w.Install}
	if policy != "" {
		line["Policy"] = policy
	}
	definitions := make([]definition, len(values))
	for i, value := range values {
		definitions[i] = definition{value.name, value.unit}
		line[value.name] = value.amount
	}
	line["_aws"] = header{at.UnixMilli(), []directive{{Namespace, dimensions, definitions}}}
	if err := json.NewEncoder(w.Out).Encode(line); err != nil {
		return fmt.Errorf("writing metrics: %w", err)
	}
	return nil
}
