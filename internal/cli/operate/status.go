package operate

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/cli/term"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/page"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/window"
	"github.com/amiroll/amiroll/internal/wording"
)

// screenful is the most workloads that are listed without leaving out those that need no attention.
const screenful = 20

func statusCommand(env *term.Env) *cobra.Command {
	r := api.Request{Action: api.ActionStatus}
	command := &cobra.Command{
		Use:   "status [WORKLOAD]...",
		Short: "Show what is behind, and why",
		Long: `Show each workload as the roller last saw it, the most urgent first. In a large fleet, those that
are current are only counted, unless you give --all.

Name a workload for its whole story: images, why it waits, its next window, the forecast, and the
gate's last verdicts with their evidence.`,
		Example: `  amiroll status
  amiroll status web
  amiroll status --policy prod --output json
  amiroll status --id cve-2027-0001 --wait
  amiroll status --output html > fleet.html`,
	}
	c := newClient(command)
	addSelector(command, c, &r)
	command.Flags().StringVar(&r.ID, "id", "", "show how far the request with this `id` has come")
	watch := addWatch(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		if err := refuseEmptyFlags(command); err != nil {
			return err
		}
		ctx := command.Context()
		if r.Workloads = args; watch.on {
			if r.ID == "" || r.Selects() || env.Format == term.HTML {
				return term.BadInput("status --wait follows one request: give --id, with no selector and no --output html")
			}
			return watch.follow(ctx, env, c, r.ID)
		}
		status, err := readStatus(ctx, c, r)
		switch {
		case err != nil:
			return err
		case env.Format == term.JSON:
			return env.PrintJSON(status)
		case env.Format == term.HTML:
			return writePage(ctx, env, c, r, status)
		}
		return printStatus(env, status, r)
	}
	return term.AllowHTML(command)
}

func readStatus(ctx context.Context, c *client, r api.Request) (api.Status, error) {
	var all api.Status
	err := askAll(ctx, c, r, func(part api.Status) string {
		next := part.Next
		part.Workloads, part.Next = append(append([]rollout.Status{}, all.Workloads...), part.Workloads...), ""
		all = part
		return next
	})
	return all, err
}

func writePage(ctx context.Context, env *term.Env, c *client, r api.Request, status api.Status) error {
	const mostEntries = 20000
	r.Action, r.Since, r.Limit = api.ActionHistory, window.FormatDuration(page.LookBack), mostEntries
	history, err := readHistory(ctx, c, r)
	if err != nil {
		return err
	}
	live := page.Live{Install: c.prefix + " in " + c.region, Status: status, History: history.Entries}
	verdicts := map[string][]fleet.Verdict{}
	for names := range slices.Chunk(page.WantsVerdicts(live), api.MostDetailed) {
		detailed, err := readStatus(ctx, c, api.Request{Action: api.ActionStatus, Workloads: names, Since: r.Since})
		if err != nil {
			return err
		}
		maps.Copy(verdicts, detailed.Verdicts)
	}
	live.Status.Verdicts = verdicts
	return page.Status(env.Out, live)
}

func printStatus(env *term.Env, status api.Status, r api.Request) (err error) {
	switch {
	case status.Request != nil:
		err = printProgress(env, *status.Request)
	case len(r.Workloads) > 0:
		for _, workload := range status.Workloads {
			err = cmp.Or(err, printStory(env, workload, status))
		}
	default:
		err = printFleet(env, status, r.All)
	}
	printInstall(env, status)
	return err
}

// urgency puts first what needs a person.
func urgency(w rollout.Status) int {
	return slices.Index([]bool{
		w.Phase == rollout.Failed, w.Phase == rollout.Blocked, w.Overdue, w.Phase == rollout.RolledBack,
		w.Phase.InFlight(), !quiet(w), true,
	}, true)
}

func quiet(w rollout.Status) bool {
	return w.Phase == rollout.Current && w.Reason == "" && !w.Paused && w.Bypassed == nil
}

func printFleet(env *term.Env, status api.Status, all bool) error {
	workloads := slices.Clone(status.Workloads)
	if len(workloads) == 0 {
		env.Printf("No workload. 'amiroll doctor' says what each policy selects.\n")
		return nil
	}
	slices.SortStableFunc(workloads, func(a, b rollout.Status) int { return urgency(a) - urgency(b) })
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
				next = distance(*w.NextWindow, status.Now)
			}
			table.Add(w.Name, w.Policy, phaseStyle(w.Phase), age, dashed(w.Target), next, why(w))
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
	text := wording.Join("; ", marks(w), progressText(w.Progress), w.Reason)
	if len(w.Warnings) > 0 {
		text = wording.Join(" ", text, fmt.Sprintf("(warnings: %d)", len(w.Warnings)))
	}
	if w.Overdue {
		return term.Red(text)
	}
	return term.Plain(text)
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
	if overdue := len(slices.DeleteFunc(slices.Clone(workloads), func(w rollout.Status) bool { return !w.Overdue })); overdue > 0 {
		text += fmt.Sprintf("; %d overdue", overdue)
	}
	return text
}

// printInstall comes last, where it stays on the screen.
func printInstall(env *term.Env, status api.Status) {
	if !status.Stale && status.Surveyed != nil {
		env.Printf("%s\n", term.Dim("The roller surveyed the fleet "+distance(*status.Surveyed, status.Now)+"."))
	}
	for _, pause := range status.Pauses {
		label := term.Yellow("Paused:")
		if pause.Resume {
			label = term.Plain("  except")
		}
		env.Printf("%s %s, since %s (%s)\n", label, api.Selected(pause.Selector), minute(pause.At), askedBy(pause.Origin))
	}
	for _, bypass := range status.Bypasses {
		printBypass(env, api.Selected(bypass.Selector), bypass.Until, status.Now, askedBy(bypass.Origin))
	}
	for _, quarantine := range status.Quarantines {
		printProblem(env, term.Yellow("Quarantine:"), fleet.Problem{Reason: quarantine.Reason, Remedy: quarantine.Remedy})
	}
	for _, problem := range slices.Backward(status.Problems) {
		printProblem(env, term.Red("PROBLEM:"), problem)
	}
}

func printBypass(env *term.Env, whom string, until, now time.Time, asked string) {
	if until.After(now) {
		env.Printf("%s %s, until %s (%s)\n", term.Red("Gate bypassed:"), whom, when(until, now), asked)
	} else {
		env.Printf("  except %s\n", whom)
	}
}
