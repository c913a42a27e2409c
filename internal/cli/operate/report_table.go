package operate

import (
	"cmp"
	"fmt"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/cli/accounts"
	"github.com/amiroll/amiroll/internal/cli/term"
	"github.com/amiroll/amiroll/internal/wording"
)

type reports = accounts.Results[api.Report]

func printReport(env *term.Env, results reports) error {
	var all []api.Patch
	var period api.Report
	for _, result := range results.Answered() {
		if all = append(all, result.Answer.Patches...); period.Now.IsZero() {
			period = result.Answer
		}
	}
	if !period.Now.IsZero() {
		title := "Patching from " + minute(period.Since) + " to " + minute(period.Until)
		if !results.Several() {
			title += ", " + wording.Join(" ", period.Account, period.Region)
		}
		env.Say(term.Plain(""), term.Bold(title), term.Plain(api.Summarize(all).String()))
	}
	err := cmp.Or(printPatches(env, results), printOverrides(env, results), printUnmanaged(env, results))
	apart := "\n"
	for _, result := range results.Answered() {
		for _, gap := range result.Answer.Gaps {
			fmt.Fprint(env.Out, apart)
			gap.Reason, apart = from(result.Place, gap.Reason), ""
			printProblem(envFor(env, result.Place), term.Yellow("Incomplete:"), gap)
		}
	}
	return cmp.Or(err, results.Print(env))
}

// printSection leaves out a table that has no rows.
func printSection(env *term.Env, title string, rows int, table *term.Rows) error {
	if rows == 0 {
		env.Printf("\n%s none\n", term.Bold(title+":"))
		return nil
	}
	env.Printf("\n%s\n", term.Bold(title))
	return table.Print()
}

func printPatches(env *term.Env, results reports) error {
	table, rows := env.NewTable("", "IMAGE", "AVAILABLE", "DUE", "PATCHED", "DAYS", "STATE"), 0
	for _, result := range results.Answered() {
		known := names{}
		for _, patch := range result.Answer.Patches {
			known[patch.Image] = cmp.Or(patch.ImageName, known[patch.Image])
		}
		for i, patch := range result.Answer.Patches {
			if i == 0 || patch.Workload != result.Answer.Patches[i-1].Workload {
				table.Add(term.Bold(from(result.Place, patch.Workload)))
			}
			days := "-"
			if patch.Days != nil {
				days = fmt.Sprintf("%.1f", *patch.Days)
			}
			table.Add("", patch.Subject(), date(patch.Available), date(patch.Due), date(patch.Patched), days, patchStyle(patch))
			table.Note(term.Dim(known.in(result.Aim(patch.Explanation()))))
			rows++
		}
	}
	return printSection(env, "Patches, by workload", rows, table)
}

func patchStyle(patch api.Patch) term.Styled {
	switch text := string(patch.State); {
	case patch.Missed():
		return term.Red(text)
	case patch.State == api.PatchDone:
		return term.Green(text)
	default:
		return term.Yellow(text)
	}
}

func date(at *time.Time) string {
	if at == nil {
		return "-"
	}
	return at.UTC().Format(time.DateOnly)
}

func printOverrides(env *term.Env, results reports) error {
	table, rows := results.NewTable(env, "TIME", "WHAT", "WORKLOADS"), 0
	for _, result := range results.Answered() {
		for _, override := range result.Answer.Overrides {
			table.Add(result.Row(minute(override.At), override.Summary, orDash(wording.Listed(override.Workloads, 3)))...)
			table.Note(term.Dim(cmp.Or(override.By, "somebody who gave no name") + ": " + override.Reason))
			rows++
		}
	}
	return printSection(env, "Overrides", rows, table)
}

func printUnmanaged(env *term.Env, results reports) error {
	table, rows, listed := results.NewTable(env, "GROUP", "OLDEST IMAGE", "AGE"), 0, true
	for _, result := range results.Answered() {
		for _, group := range result.Answer.Unmanaged {
			table.Add(result.Row(group.Name, orDash(cmp.Or(group.ImageName, group.Image)), ageInDays(group.ImageAgeDays))...)
			rows++
		}
		listed = listed && result.Answer.ListsUnmanaged()
	}
	if rows == 0 && (!listed || len(results.Answered()) == 0) {
		return nil
	}
	return printSection(env, "Groups in no policy", rows, table)
}
