package operate

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/cli/term"
	"github.com/amiroll/amiroll/internal/settings"
	"github.com/amiroll/amiroll/internal/wording"
)

// report makes a command that reads about some workloads, and prints the answer as JSON or for people.
func report[T any](env *term.Env, command *cobra.Command, r *api.Request,
	read func(context.Context, *client, api.Request) (T, error), show func(*term.Env, T) error,
) *cobra.Command {
	c := newClient(command)
	addSelector(command, c, r)
	command.RunE = func(command *cobra.Command, args []string) error {
		if err := refuseEmptyFlags(command); err != nil {
			return err
		}
		r.Workloads = args
		answer, err := read(command.Context(), c, *r)
		if err != nil {
			return err
		}
		return printAnswer(env, answer, show)
	}
	return command
}

func printAnswer[T any](env *term.Env, answer T, show func(*term.Env, T) error) error {
	if env.Format == term.JSON {
		return env.PrintJSON(answer)
	}
	return show(env, answer)
}

func planCommand(env *term.Env) *cobra.Command {
	return report(env, &cobra.Command{
		Use:   "plan [WORKLOAD]...",
		Short: "Show what the roller would do now",
		Long: `Read the account afresh and show what the roller would decide now, changing nothing.
For what a refresh or rollback would do, give that command --dry-run.`,
		Example: "  amiroll plan\n  amiroll plan web api",
	}, &api.Request{Action: api.ActionPlan}, readPlan, printPlan)
}

func readPlan(ctx context.Context, c *client, r api.Request) (api.Plan, error) {
	all := api.Plan{Workloads: []api.Planned{}}
	err := askAll(ctx, c, r, func(part api.Plan) string {
		all.Workloads, all.Now, all.Problems = append(all.Workloads, part.Workloads...), part.Now, part.Problems
		return part.Next
	})
	return all, err
}

func printPlan(env *term.Env, plan api.Plan) error {
	table, calls := env.NewTable("WORKLOAD", "PHASE", "TARGET", "WHY, AND NEXT CALLS"), 0
	for _, w := range plan.Workloads {
		table.Add(w.Name, phaseStyle(w.Phase), dashed(w.Target), why(w.Status))
		for _, action := range w.Actions {
			table.Add("", "", "", term.Cyan("-> "+action))
			calls++
		}
	}
	err := table.Print()
	if calls == 0 {
		env.Printf("\nThe roller would make no change now.\n")
	}
	for _, problem := range plan.Problems {
		printProblem(env, term.Red("PROBLEM:"), problem)
	}
	return err
}

func historyCommand(env *term.Env) *cobra.Command {
	r := &api.Request{Action: api.ActionHistory}
	command := report(env, &cobra.Command{
		Use:   "history [WORKLOAD]...",
		Short: "Show who asked for what, and what happened",
		Long: `Show people's requests and the roller's events of the last 400 days, newest first.
Who asked is as they claimed; CloudTrail has the proof.`,
		Example: `  amiroll history web
  amiroll history --id cve-2027-0001
  amiroll history --since 2027-01-01 --until 2027-03-31 --limit 0 --output json`,
	}, r, readHistory, printHistory)
	flags := command.Flags()
	flags.StringVar(&r.Since, "since", "", "from this `time`, UTC date, or so long ago (7d)")
	flags.StringVar(&r.Until, "until", "", "up to this `time`, UTC date, or so long ago")
	flags.StringVar(&r.ID, "id", "", "only the request with this `id`, and what came of it")
	flags.StringVar(&r.Image, "image", "", "only what concerns this `AMI`")
	flags.IntVar(&r.Limit, "limit", 50, "the most `entries` to show; 0 for all")
	return command
}

// readHistory reads up to r.Limit entries, or all if that is zero. Next is set if more may follow.
func readHistory(ctx context.Context, c *client, r api.Request) (api.History, error) {
	const pageLength = 2000
	all, wanted := api.History{Entries: []api.Entry{}}, r.Limit
	for {
		if r.Limit = pageLength; wanted != 0 {
			r.Limit = min(pageLength, wanted-len(all.Entries))
		}
		part, err := ask[api.History](ctx, c, r)
		all.Entries, all.Problems, all.Next = append(all.Entries, part.Entries...), append(all.Problems, part.Problems...), part.Next
		if r.Page = part.Next; err != nil || part.Next == "" || (wanted != 0 && len(all.Entries) >= wanted) {
			return all, err
		}
	}
}

func printHistory(env *term.Env, history api.History) error {
	for _, problem := range history.Problems {
		printProblem(toErr(env), term.Red("PROBLEM:"), problem)
	}
	if len(history.Entries) == 0 {
		env.Printf("Nothing in the history matches.\n")
		return nil
	}
	table := env.NewTable("TIME", "EVENT", "WORKLOAD", "WHAT")
	for _, entry := range history.Entries {
		if entry.Request == nil {
			table.Add(minute(entry.At), entry.Kind, dashed(entry.Workload), wording.Join(": ", move(entry.From, entry.To), entry.Reason))
			continue
		}
		table.Add(minute(entry.At), term.Bold(entry.Kind), dashed(wording.Listed(entry.Workloads, 2)), requestText(entry))
	}
	err := table.Print()
	if history.Next != "" {
		env.Notef("There is more: raise --limit, or give --until.\n")
	}
	return err
}

func move(from, to []string) string {
	if len(from)+len(to) == 0 {
		return ""
	}
	return joined(from) + " -> " + joined(to)
}

func requestText(entry api.Entry) string {
	text := fmt.Sprintf("%s (%s; id %s)", entry.Reason, askedBy(*entry.Origin), entry.ID)
	if entry.Unconfirmed {
		text += "; cut short, so it may not have taken effect"
	}
	return wording.Join(": ", text, outcomeTally(entry.Outcomes))
}

func doctorCommand(env *term.Env) *cobra.Command {
	healthy := true
	read := func(ctx context.Context, c *client, r api.Request) (api.Doctor, error) {
		all := api.Doctor{}
		err := askAll(ctx, c, r, func(part api.Doctor) string {
			all.Checks, all.Healthy, all.Version = append(all.Checks, part.Checks...), part.Healthy, part.Version
			return part.Next
		})
		healthy = all.Healthy
		return all, err
	}
	command := report(env, &cobra.Command{
		Use:   "doctor [WORKLOAD]...",
		Short: "Check an install and each workload",
		Long: `Check that the roller runs, that the gate tends held launches, that no messages are dead-lettered, that each
policy can be read, selects something and has a window to come, and each workload's hooks, permissions and deadline.
It exits with 1 if a check ends in an error; warnings do not count.`,
		Example: "  amiroll doctor\n  amiroll doctor web --output json",
	}, &api.Request{Action: api.ActionDoctor}, read, printDoctor)
	command.PostRunE = func(*cobra.Command, []string) error {
		if !healthy {
			return term.Exit(term.ExitFailed)
		}
		return nil
	}
	return command
}

func printDoctor(env *term.Env, doctor api.Doctor) error {
	styles := map[api.Level]func(string) term.Styled{api.OK: term.Green, api.Warning: term.Yellow}
	table, counts := env.NewTable(), map[api.Level]int{}
	var well []string
	for _, check := range doctor.Checks {
		if counts[check.Level]++; check.Level == api.OK && check.Workload != "" {
			well = append(well, check.Workload)
			continue
		}
		style, known := styles[check.Level]
		if !known {
			style = term.Red
		}
		table.Add(style(string(check.Level)), wording.Join(": ", check.Workload, check.Reason))
		if check.Remedy != "" {
			table.Add("", term.Dim(check.Remedy))
		}
	}
	if len(well) > 0 {
		table.Add(term.Green(string(api.OK)), "nothing is wrong with "+wording.Listed(well, 10))
	}
	if strings.TrimPrefix(doctor.Version, "v") != strings.TrimPrefix(settings.Version, "v") {
		table.Add(term.Plain("note"), fmt.Sprintf("the install is release %s, and this command is %s", doctor.Version, settings.Version))
	}
	err := table.Print()
	env.Printf("\nerrors: %d, warnings: %d\n", counts[api.Error], counts[api.Warning])
	return err
}
