package operate

import (
	"fmt"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/cli/term"
	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/window"
	"github.com/amiroll/amiroll/internal/wording"
)

func orDash(text string) string {
	if text == "" {
		return "-"
	}
	return text
}

func joined(items []string) string { return orDash(strings.Join(items, ", ")) }

func minute(at time.Time) string { return at.UTC().Format("2006-01-02 15:04Z") }

// relativeTime says how far off a time is, as "in 2d4h" or "5m ago".
func relativeTime(at, now time.Time) string {
	gap := at.Sub(now).Abs()
	switch {
	case gap < time.Minute:
		return "just now"
	case gap >= 24*time.Hour:
		gap = gap.Round(time.Hour)
	}
	if at.After(now) {
		return "in " + window.FormatDuration(gap.Round(time.Minute))
	}
	return window.FormatDuration(gap.Round(time.Minute)) + " ago"
}

func when(at, now time.Time) string {
	return fmt.Sprintf("%s %s (%s)", at.UTC().Format("Mon"), minute(at), relativeTime(at, now))
}

func askedBy(origin directive.Origin) string {
	return wording.Join(": ", origin.By, origin.Reason)
}

func phaseStyle(phase rollout.Phase) term.Styled {
	switch text := string(phase); phase {
	case rollout.Current:
		return term.Green(text)
	case rollout.Failed, rollout.Blocked:
		return term.Red(text)
	case rollout.Waiting, rollout.RolledBack:
		return term.Yellow(text)
	default:
		return term.Cyan(orDash(text))
	}
}

func progressText(progress *rollout.Progress) string {
	switch {
	case progress == nil || progress.Total == 0:
		return ""
	case progress.Held > 0:
		return fmt.Sprintf("%d of %d replaced, %d held at the gate", progress.Done, progress.Total, progress.Held)
	}
	return fmt.Sprintf("%d of %d replaced", progress.Done, progress.Total)
}

func ageInDays(days *int) string {
	if days == nil {
		return "-"
	}
	return fmt.Sprintf("%dd", *days)
}

func printProblem(env *term.Env, label term.Styled, problem fleet.Problem) {
	env.Say(label, term.Plain(problem.Reason), term.Dim(problem.Remedy))
}

// toStderr is for what a person reads on the way to a command's result, so that Out holds only that.
func toStderr(env *term.Env) *term.Env {
	aside := *env
	aside.Out, aside.Colour = env.Err, env.ErrColour
	return &aside
}
