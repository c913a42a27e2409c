package operate

import (
	"cmp"
	"context"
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
	return term.Allow(command, term.HTML)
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
			err = cmp.Or(err, printWorkload(env, workload, status))
		}
	default:
		err = printFleet(env, status, r.All)
	}
	printInstall(env, status)
	return err
}

// printInstall comes last, where it stays on the screen.
func printInstall(env *term.Env, status api.Status) {
	if !status.Stale && status.Surveyed != nil {
		env.Printf("%s\n", term.Dim("The roller surveyed the fleet "+relativeTime(*status.Surveyed, status.Now)+"."))
	}
	if !status.Stale && status.Unserved > 0 {
		env.Printf("%s\n", term.Yellow("It is busy, and has yet to act on what it read of "+wording.Count(status.Unserved, "workload")+"."))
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
