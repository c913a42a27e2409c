package operate

import (
	"fmt"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/cli/term"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/window"
	"github.com/amiroll/amiroll/internal/wording"
)

// story is a table of labelled facts, which leaves out those that are empty.
type story struct{ *term.Rows }

func (s story) tell(label, text string) {
	if text != "" {
		s.Add(term.Dim(label), text)
	}
}

func printStory(env *term.Env, w rollout.Status, status api.Status) error {
	now := status.Now
	env.Printf("%s is %s", term.Bold(w.Name), phaseStyle(w.Phase))
	if w.Since != nil {
		env.Printf(", since %s", when(*w.Since, now))
	}
	env.Printf("\n")
	s := story{env.NewTable()}
	s.Indent = "  "
	s.tell("why", w.Reason)
	s.tell("remedy", w.Remedy)
	s.tell("progress", progressText(w.Progress))
	s.tell("policy", wording.Join("; ", w.Policy, marks(w)))
	s.tell("stack", w.Stack)
	for _, group := range w.Groups {
		s.tell("group", fmt.Sprintf("%s (gate hook: %s)", group.Name, dashed(group.Hook)))
	}
	s.tellImages(w, now)
	s.tellTimes(w, now)
	for _, warning := range w.Warnings {
		s.Add(term.Yellow("warning"), warning.Reason)
		s.tell("", warning.Remedy)
	}
	for _, receipt := range slices.Backward(w.Receipts) {
		s.tell("request", wording.Join(": ", fmt.Sprintf("%s %s, %s at %s", receipt.Action, receipt.ID, receipt.State, minute(receipt.At)), receipt.Reason))
	}
	if err := s.Print(); err != nil {
		return err
	}
	if verdicts, read := status.Verdicts[w.Name]; read {
		printVerdicts(env, verdicts)
	}
	env.Printf("\n")
	return nil
}

func (s story) tellImages(w rollout.Status, now time.Time) {
	for _, image := range w.Images {
		s.tell("alias", fmt.Sprintf("%s names %s (%s)", image.Alias, dashed(image.Present), image.Binding))
		s.tell("  target", image.Target)
		s.tell("  launching", image.Launching)
		s.tell("  last good", image.LastGood)
		s.tell("  before that", image.Previous)
	}
	for _, running := range w.Runs {
		created := ""
		if !running.Created.IsZero() {
			created = "created " + distance(running.Created, now)
		}
		s.tell("running", wording.Join(", ", running.ID, running.Name, created))
	}
}

func (s story) tellTimes(w rollout.Status, now time.Time) {
	if w.NextWindow == nil {
		s.tell("next window", "none: it rolls only on request")
	} else {
		s.tell("next window", when(*w.NextWindow, now))
	}
	if w.Bypassed != nil {
		s.tell("bypass ends", when(*w.Bypassed, now))
	}
	if w.BehindSince == nil || w.Deadline == nil {
		return
	}
	s.tell("behind since", when(*w.BehindSince, now))
	s.tell("deadline", when(*w.Deadline, now))
	switch {
	case w.Forecast == nil:
		s.tell("forecast", "it stays behind until somebody acts, or the alias moves")
	case w.MissesDeadline:
		s.Add(term.Dim("forecast"), term.Red("current by "+when(*w.Forecast, now)+", past its deadline"))
	default:
		s.tell("forecast", "current by "+when(*w.Forecast, now))
	}
}

func printVerdicts(env *term.Env, verdicts []fleet.Verdict) {
	if len(verdicts) == 0 {
		env.Printf("\nThe gate has judged no boot here lately.\n")
		return
	}
	env.Printf("\n%s\n", term.Bold("Last verdicts"))
	shownTail := ""
	for _, v := range verdicts {
		outcome := term.Yellow(string(v.Outcome))
		if v.Good() {
			outcome = term.Green(string(v.Outcome))
		} else if !v.Acceptable {
			outcome = term.Red(string(v.Outcome))
		}
		env.Printf("  %s  %s  %s  %s, %s\n", minute(v.Decided), v.Instance, v.Image, outcome, fate(v))
		if v.Outcome == fleet.Passed {
			continue
		}
		for _, part := range [][2]string{{"why", v.Reason}, {"remedy", v.Remedy}, {"module", v.Module}, {"detail", v.Detail}} {
			if part[1] != "" {
				env.Printf("    %-7s %s\n", term.Dim(part[0]), part[1])
			}
		}
		if v.Tail != shownTail {
			for _, line := range term.SafeLines(v.Tail) {
				env.Printf("    %s %s\n", term.Dim("|"), line)
			}
			shownTail = v.Tail
		}
	}
}

func fate(v fleet.Verdict) string {
	after := " after " + window.FormatDuration(v.Decided.Sub(v.Launched).Round(time.Second))
	switch {
	case !v.Held:
		return "checked while running"
	case v.Refused():
		return "abandoned" + after
	case v.Waived:
		return "admitted by waiver" + after
	}
	return "admitted" + after
}
