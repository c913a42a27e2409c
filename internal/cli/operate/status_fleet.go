package operate

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/cli/term"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/wording"
)

// screenful is the most workloads that are listed without leaving out those that need no attention.
const screenful = 20

// quiet is true of a workload of which there is nothing to say.
func quiet(w rollout.Status) bool {
	return w.Phase == rollout.Current && w.Code == "" && !w.ActionNeeded && !w.Paused && w.Bypassed == nil
}

func quietLast(a, b rollout.Status) int {
	switch {
	case quiet(a) == quiet(b):
		return 0
	case quiet(a):
		return 1
	}
	return -1
}

func printFleet(env *term.Env, status api.Status, all bool) error {
	workloads := slices.Clone(status.Workloads)
	if len(workloads) == 0 {
		env.Printf("No workload. 'amiroll doctor' says what each policy selects.\n")
		return nil
	}
	slices.SortStableFunc(workloads, func(a, b rollout.Status) int { return cmp.Or(api.ByUrgency(a, b), quietLast(a, b)) })
	if !all && len(workloads) > screenful {
		workloads = slices.DeleteFunc(workloads, quiet)
	}
	if len(workloads) > 0 {
		table := env.NewTable("WORKLOAD", "POLICY", "PHASE", "IMAGE AGE", "TARGET", "NEXT WINDOW", "WHY")
		for _, w := range workloads {
			age, next := "-", "-"
			if w.ImageAgeDays != nil {
				age = fmt.Sprintf("%dd", *w.ImageAgeDays)
			}
			if w.NextWindow != nil {
				next = relativeTime(*w.NextWindow, status.Now)
			}
			table.Add(w.Name, w.Policy, phaseStyle(w.Phase), age, orDash(w.Target), next, why(w))
		}
		if err := table.Print(); err != nil {
			return err
		}
		env.Printf("\n")
	}
	env.Printf("%s", tally(status.Workloads))
	if hidden := len(status.Workloads) - len(workloads); hidden > 0 {
		env.Printf(" (--all lists the %d that need no attention)", hidden)
	}
	env.Printf("\n")
	return nil
}

func why(w rollout.Status) term.Styled {
	text := wording.Join("; ", marks(w), progressText(w.Progress), w.Reason, watched(w))
	if w.ActionNeeded {
		text = wording.Join("; ", "NEEDS A PERSON", text)
	}
	if len(w.Warnings) > 0 {
		text = wording.Join(" ", text, fmt.Sprintf("(warnings: %d)", len(w.Warnings)))
	}
	if w.Overdue || w.ActionNeeded {
		return term.Red(text)
	}
	return term.Plain(text)
}

// watched gives one reason, for a row. The workload's own status has each group's.
func watched(w rollout.Status) string {
	groups := slices.DeleteFunc(slices.Clone(w.Groups), func(group rollout.GroupStatus) bool { return !group.Watched })
	if len(groups) == 0 {
		return ""
	}
	text := groups[0].Name + " is watched: " + groups[0].Reason
	if len(groups) > 1 {
		text += fmt.Sprintf(" (%d groups are watched)", len(groups))
	}
	return text
}

func marks(w rollout.Status) string {
	var set []string
	for _, mark := range []struct {
		text  string
		holds bool
	}{{"OVERDUE", w.Overdue}, {"paused", w.Paused && w.Code != "paused"}, {"gate bypassed", w.Bypassed != nil}, {"observing", w.Observing}} {
		if mark.holds {
			set = append(set, mark.text)
		}
	}
	return wording.Join(", ", set...)
}

func tally(workloads []rollout.Status) string {
	text := wording.Tally(workloads, func(w rollout.Status) rollout.Phase { return w.Phase })
	overdue, actionNeeded := 0, 0
	for _, w := range workloads {
		if w.Overdue {
			overdue++
		}
		if w.ActionNeeded {
			actionNeeded++
		}
	}
	if overdue > 0 {
		text += fmt.Sprintf("; %d overdue", overdue)
	}
	switch {
	case actionNeeded == 1:
		text += "; 1 needs a person"
	case actionNeeded > 1:
		text += fmt.Sprintf("; %d need a person", actionNeeded)
	}
	return text
}
