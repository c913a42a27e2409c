package operate

import (
	"fmt"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/cli/term"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/window"
	"github.com/amiroll/amiroll/internal/wording"
)

// details is a table of labelled facts, which leaves out those that are empty.
type details struct{ *term.Rows }

func (s details) add(label, text string) {
	if text != "" {
		s.Add(term.Dim(label), text)
	}
}

func printWorkload(env *term.Env, w rollout.Status, install installStatus) error {
	status, images := install.Answer, namesOf(w)
	now, rest := status.Now, ""
	if w.Since != nil {
		rest = ", since " + when(*w.Since, now)
	}
	headline := term.Bold
	if w.ActionNeeded {
		headline, rest = term.Red, rest+", and needs a person"
	}
	env.Say(term.Plain(""), headline(from(install.Place, w.Name+" is "+string(w.Phase)+rest)))
	s := details{env.NewTable()}
	s.Indent = "  "
	s.add("why", images.in(w.Reason))
	s.add("remedy", w.Remedy)
	s.add("progress", progressText(w.Progress))
	s.add("policy", wording.Join("; ", w.Policy, marks(w)))
	s.add("stack", w.Stack)
	for _, group := range w.Groups {
		s.add("group", fmt.Sprintf("%s (gate hook: %s)", group.Name, orDash(group.Hook)))
		if group.Watched {
			s.add("  watched", "its launches are judged once they are in service: "+group.Reason)
		}
	}
	s.addImages(w, now)
	s.addTimes(w, now)
	for _, warning := range w.Warnings {
		s.Add(term.Yellow("warning"), images.in(warning.Reason))
		s.add("", warning.Remedy)
	}
	for _, receipt := range slices.Backward(w.Receipts) {
		s.add("request", wording.Join(": ", fmt.Sprintf("%s %s, %s at %s", receipt.Action, receipt.ID, receipt.State, minute(receipt.At)), receipt.Reason))
	}
	if err := s.Print(); err != nil {
		return err
	}
	if verdicts, read := status.Verdicts[w.Name]; read {
		printVerdicts(env, verdicts, images)
	}
	env.Printf("\n")
	return nil
}

func (s details) addImages(w rollout.Status, now time.Time) {
	images := namesOf(w)
	for _, image := range w.Images {
		s.add("alias", fmt.Sprintf("%s names %s; binding: %s", image.Alias, orDash(images.full(image.Present)), image.Binding))
		s.add("  target", images.full(targetOf(w, image)))
		s.add("  launching", images.full(image.Launching))
		s.add("  last good", images.full(image.LastGood))
		s.add("  before that", images.full(image.Previous))
	}
	for _, running := range w.Runs {
		created := ""
		if !running.Created.IsZero() {
			created = "created " + relativeTime(running.Created, now)
		}
		s.add("running", wording.Join(", ", images.full(running.ID), created))
	}
}

func (s details) addTimes(w rollout.Status, now time.Time) {
	if w.NextWindow == nil {
		s.add("next window", "none: it rolls only on request")
	} else {
		s.add("next window", when(*w.NextWindow, now))
	}
	if w.Bypassed != nil {
		s.add("bypass ends", when(*w.Bypassed, now))
	}
	if w.Deadline == nil {
		return
	}
	if w.BehindSince != nil {
		s.add("behind since", when(*w.BehindSince, now))
	}
	s.add("deadline", when(*w.Deadline, now))
	switch {
	case w.BehindSince == nil:
	case w.Forecast == nil:
		s.add("forecast", "it stays behind until somebody acts, or the alias moves")
	case w.MissesDeadline:
		s.Add(term.Dim("forecast"), term.Red("current by "+when(*w.Forecast, now)+", past its deadline"))
	default:
		s.add("forecast", "current by "+when(*w.Forecast, now))
	}
}

func printVerdicts(env *term.Env, verdicts []fleet.Verdict, images names) {
	if len(verdicts) == 0 {
		env.Printf("\nThe gate has judged no boot here lately.\n")
		return
	}
	env.Printf("\n%s\n", term.Bold("Last verdicts"))
	shownTail := ""
	for _, v := range verdicts {
		outcome := term.Yellow
		if v.Good() {
			outcome = term.Green
		} else if !v.Acceptable {
			outcome = term.Red
		}
		env.Say(term.Plain("  "+minute(v.Decided)+" "), outcome(v.Instance+" on "+images.of(v.Image)+": "+string(v.Outcome)+", "+fate(v)))
		if v.Outcome == fleet.Passed {
			continue
		}
		for _, part := range [][2]string{{"why", v.Reason}, {"remedy", v.Remedy}, {"module", v.Module}, {"detail", v.Detail}} {
			if part[1] != "" {
				env.Say(term.Dim(fmt.Sprintf("    %-7s", part[0])), term.Plain(part[1]))
			}
		}
		if v.Tail != shownTail {
			for _, line := range term.SafeLines(v.Tail) {
				env.Say(term.Dim("    |"), term.Plain(line))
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
