// Package api holds the requests that the control function takes and the answers that it gives.
// The function and the command share it.
package api

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/window"
	"github.com/amiroll/amiroll/internal/wording"
)

// The actions.
const (
	ActionStatus     = "status"
	ActionPlan       = "plan"
	ActionHistory    = "history"
	ActionReport     = "report"
	ActionWait       = "wait"
	ActionDoctor     = "doctor"
	ActionRefresh    = directive.Refresh
	ActionRollback   = directive.Rollback
	ActionCancel     = directive.Cancel
	ActionPause      = "pause"
	ActionResume     = "resume"
	ActionQuarantine = "quarantine"
	ActionRelease    = "release"
	ActionBypass     = "bypass"
	ActionDetach     = "detach"

	// ActionConcurrency serves the module, and has no command.
	ActionConcurrency = "concurrency"
)

// ReadOnlyAlias is the function's alias that refuses changes.
const ReadOnlyAlias = "read-only"

// Limits.
const (
	// MaxRequestSize is in bytes.
	MaxRequestSize = 64 << 10
	// MaxReason and MaxClaim (for "by") are in characters.
	MaxReason = 500
	MaxClaim  = 200
	MaxBypass = 24 * time.Hour
	// MaxWait is the longest that one wait request blocks.
	MaxWait = 270 * time.Second
	// MostDetailed is the most workloads whose status comes with verdicts.
	MostDetailed = 10
)

// Request is any request. Which fields an action takes is in the table in check.go.
type Request struct {
	Action string `json:"action"`
	directive.Selector
	// Workloads names stacks and lone groups alike, as status shows them.
	Workloads []string `json:"workloads,omitempty"`
	Instances []string `json:"instances,omitempty"`

	// ID makes a repeat of a change harmless. On status and history it picks that change.
	ID     string `json:"id,omitempty"`
	By     string `json:"by,omitempty"`
	Reason string `json:"reason,omitempty"`
	DryRun bool   `json:"dry_run,omitempty"`
	// Brief has the status of an id read only that request's workloads. It leaves out forecasts and quarantines, which take the whole fleet.
	Brief bool `json:"brief,omitempty"`

	Image       string `json:"image,omitempty"`
	Force       bool   `json:"force,omitempty"`
	MaxParallel int    `json:"max_parallel,omitempty"`
	For         string `json:"for,omitempty"`
	// End ends a bypass early, and Undo takes back a detach.
	End  bool `json:"end,omitempty"`
	Undo bool `json:"undo,omitempty"`
	// Partial has a detach that runs out of time answer, where it would fail: another is to follow.
	Partial bool `json:"partial,omitempty"`

	Timeout string `json:"timeout,omitempty"`
	Must    bool   `json:"must,omitempty"`

	// Since and Until are each a time, a date or a duration back from now.
	Since string `json:"since,omitempty"`
	Until string `json:"until,omitempty"`
	Limit int    `json:"limit,omitempty"`
	// Page is the "next" of the answer before.
	Page string `json:"page,omitempty"`

	// Terraform is added by aws_lambda_invocation under lifecycle_scope CRUD.
	Terraform *Terraform `json:"tf,omitempty"`
}

// Terraform says at which point of a resource's life Terraform sends a request.
type Terraform struct {
	// Action is create, update or delete.
	Action        string          `json:"action"`
	PreviousInput json.RawMessage `json:"prev_input,omitempty"`
}

// Changes reports whether the action is one that changes something, unless it is a dry run.
func (r Request) Changes() bool { return slices.Contains(fieldsOf[r.Action], "reason") }

// Selects reports whether the request has a selector.
func (r Request) Selects() bool { return !r.Empty() || len(r.Workloads) > 0 }

// Destroying reports whether Terraform sends the request as it destroys the resource.
func (r Request) Destroying() bool { return r.Terraform != nil && r.Terraform.Action == "delete" }

// Duration is how long a checked bypass or pause lasts.
func (r Request) Duration() time.Duration {
	length, _ := window.ParseDuration(r.For)
	return length
}

// WaitTimeout is how long a checked wait may block.
func (r Request) WaitTimeout() time.Duration {
	if timeout, err := window.ParseDuration(r.Timeout); err == nil {
		return min(timeout, MaxWait)
	}
	return MaxWait
}

// Period is the stretch of time that a request asks about. With no since, it has no beginning.
func (r Request) Period(now time.Time) (from, to time.Time, err error) {
	to = now
	if r.Since != "" {
		if from, err = moment("since", r.Since, now, 0); err != nil {
			return from, to, err
		}
	}
	if r.Until != "" {
		if to, err = moment("until", r.Until, now, 24*time.Hour-time.Millisecond); err != nil {
			return from, to, err
		}
	}
	if to.Before(from) {
		return from, to, Invalid(`"since" is later than "until" or than now: give an earlier one`)
	}
	return from, to, nil
}

func moment(field, text string, now time.Time, intoDay time.Duration) (time.Time, error) {
	if at, err := time.Parse(time.RFC3339, text); err == nil {
		return at.UTC(), nil
	}
	if day, err := time.Parse(time.DateOnly, text); err == nil {
		return day.Add(intoDay), nil
	}
	if back, err := window.ParseDuration(text); err == nil {
		return now.Add(-back), nil
	}
	return time.Time{}, Invalid("%q is %q: give a time (2027-01-04T09:00:00Z), a date in UTC (2027-01-04) or how long ago (7d)", field, text)
}

// Flags are the command's flags for a selector.
func Flags(s directive.Selector) (flags []string) {
	if s.All {
		return []string{"--all"}
	}
	add := func(flag string, names []string) {
		for _, name := range names {
			// The flag's value is a list in CSV.
			if strings.ContainsAny(name, `,"`) {
				name = `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
			}
			flags = append(flags, flag, name)
		}
	}
	add("--stack", s.Stacks)
	add("--group", s.Groups)
	add("--policy", s.Policies)
	add("--alias", s.Aliases)
	return flags
}

// Selected words a selector.
func Selected(s directive.Selector) string {
	if s.All {
		return "everything"
	}
	var parts []string
	for _, part := range []struct {
		label string
		names []string
	}{{"", slices.Concat(s.Stacks, s.Groups)}, {"policy ", s.Policies}, {"alias ", s.Aliases}} {
		if len(part.names) > 0 {
			parts = append(parts, part.label+wording.Listed(part.names, 10))
		}
	}
	return strings.Join(parts, " within ")
}
