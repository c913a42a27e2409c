package operate

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/cli/term"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/wording"
)

func historyCommand(env *term.Env) *cobra.Command {
	r := &api.Request{Action: api.ActionHistory}
	command := reading(env, &cobra.Command{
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
		printProblem(toStderr(env), term.Red("PROBLEM:"), problem)
	}
	if len(history.Entries) == 0 {
		env.Printf("Nothing in the history matches.\n")
		return nil
	}
	table := env.NewTable("TIME", "EVENT", "WORKLOAD")
	for _, entry := range history.Entries {
		if entry.Request == nil {
			images := namesOf(rollout.Status{Runs: entry.Images})
			table.Add(minute(entry.At), entry.Kind, orDash(entry.Workload))
			if table.Note(term.Plain(images.in(entry.Reason))); len(entry.From) > 0 && entry.Kind != rollout.EventFinished {
				table.Note(term.Dim("from " + images.list(entry.From)))
			}
			continue
		}
		table.Add(minute(entry.At), term.Bold(entry.Kind), orDash(wording.Listed(entry.Workloads, 2)))
		table.Note(term.Plain(requestText(entry)))
	}
	err := table.Print()
	if history.Next != "" {
		env.Notef("There is more: raise --limit, or give --until.\n")
	}
	return err
}

func requestText(entry api.Entry) string {
	text := fmt.Sprintf("%s (%s; id %s)", entry.Reason, askedBy(*entry.Origin), entry.ID)
	if entry.Unconfirmed {
		text += "; cut short, so it may not have taken effect"
	}
	return wording.Join(": ", text, outcomeTally(entry.Outcomes))
}
