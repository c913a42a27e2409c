package operate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/cli/accounts"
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

// fleetRow is a workload, and the install that it is in.
type fleetRow struct {
	rollout.Status
	install *installStatus
}

func printFleet(env *term.Env, results accounts.Results[api.Status], all bool) error {
	var rows []fleetRow
	var workloads []rollout.Status
	for _, result := range results.Answered() {
		for _, w := range result.Answer.Workloads {
			rows, workloads = append(rows, fleetRow{w, &result}), append(workloads, w)
		}
	}
	if len(rows) == 0 {
		if len(results.Answered()) > 0 {
			envFor(env, results.Answered()[0].Place).Say(term.Plain(""), term.Plain("No workload. `amiroll doctor` says what each policy selects."))
		}
		return nil
	}
	slices.SortStableFunc(rows, func(a, b fleetRow) int {
		return cmp.Or(api.ByUrgency(a.Status, b.Status), quietLast(a.Status, b.Status))
	})
	if !all && len(rows) > screenful {
		rows = slices.DeleteFunc(rows, func(row fleetRow) bool { return quiet(row.Status) })
	}
	if len(rows) > 0 {
		table := results.NewTable(env, "WORKLOAD", "POLICY", "PHASE", "RUNS", "AGE", "TARGET", "WINDOW")
		table.Optional = []string{"RUNS", "POLICY"}
		for _, row := range rows {
			row.addTo(table)
		}
		if err := table.Print(); err != nil {
			return err
		}
		env.Printf("\n")
	}
	summary := tally(workloads)
	if hidden := len(workloads) - len(rows); hidden > 0 {
		summary += fmt.Sprintf(" (--all lists the %d that need no attention)", hidden)
	}
	env.Say(term.Plain(""), term.Plain(summary))
	return nil
}

func (row fleetRow) addTo(table *term.Rows) {
	w, images, next := row.Status, namesOf(row.Status), "-"
	if w.NextWindow != nil {
		next = relativeTime(*w.NextWindow, row.install.Answer.Now)
	}
	var running []string
	for _, image := range w.Runs {
		running = append(running, image.ID)
	}
	table.Add(row.install.Row(w.Name, w.Policy, phaseStyle(w.Phase), images.list(running), ageInDays(w.ImageAgeDays), images.list(targetsOf(w)), next)...)
	if w.NextWindow != nil && w.Reason == "the next window opens at "+wording.Timestamp(*w.NextWindow) {
		// Its row says so already.
		w.Reason = ""
	}
	w.Reason = row.install.Aim(w.Reason)
	if table.Note(why(w)); w.ActionNeeded && w.Phase.InFlight() && len(w.Warnings) > 0 {
		// The rollout needs nobody: what does is the first warning.
		table.Note(term.Red(images.in(w.Warnings[0].Reason)))
		w.Remedy = w.Warnings[0].Remedy
	}
	if w.ActionNeeded || w.Overdue {
		// With no label beside it, that would seem to be said of being overdue.
		table.Note(term.Dim(row.install.Aim(strings.TrimPrefix(w.Remedy, rollout.NoRemedyNeeded+" "))))
	}
}

func why(w rollout.Status) term.Styled {
	text := wording.Join("; ", marks(w), progressText(w.Progress), namesOf(w).in(w.Reason), watched(w))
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
