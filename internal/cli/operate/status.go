package operate

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/cli/accounts"
	"github.com/amiroll/amiroll/internal/cli/term"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

func statusCommand(env *term.Env) *cobra.Command {
	r, check := api.Request{Action: api.ActionStatus}, false
	command := &cobra.Command{
		Use:   "status [WORKLOAD]...",
		Short: "Show what is behind, and why",
		Long: `Show each workload as the roller last saw it, the most urgent first. In a large fleet, those that
are current are only counted, unless you give --all.

Name a workload for its whole story: images, why it waits, its next window, the forecast, and the
gate's last verdicts with their evidence.`,
		Example: `  amiroll status
  amiroll status web
  amiroll status --profile staging,prod --region eu-west-1,us-east-1 --check
  amiroll status --policy prod --output json
  amiroll status --id cve-2027-0001 --wait
  amiroll status --output html > fleet.html`,
	}
	where, watch := addInstalls(command, true), addWatch(command)
	command.Flags().StringVar(&r.ID, "id", "", "show how far the request with this `id` has come")
	command.Flags().BoolVar(&check, "check", false, "exit with 1 if a workload needs a person or is overdue, or the install has a problem")
	selecting(command, where, &r, func(ctx context.Context) error {
		if err := watch.check(); err != nil {
			return err
		}
		if watch.on && (r.ID == "" || r.Selects() || env.Format == term.HTML || check) {
			return term.BadInput("status --wait follows one request: give --id, with no selector, --check or --output html")
		}
		if r.ID != "" {
			// A request belongs to one install.
			c, err := where.one(ctx, env, r)
			if err != nil {
				return err
			} else if watch.on {
				return watch.follow(ctx, env, c, r.ID)
			}
			env.InstallFlags = nil
		}
		if env.Format == term.HTML {
			return writeStatusPage(ctx, env, where, r, check)
		}
		results, err := gather(ctx, where, r, readStatus)
		switch {
		case err != nil:
			return err
		case env.Format == term.JSON:
			err = printMerged(env, results, nil, "workloads", "problems", "quarantines", "stranded")
		default:
			err = printStatus(env, results, r)
		}
		return cmp.Or(err, results.Finish(check && slices.ContainsFunc(results.Answered(), func(result installStatus) bool { return needsPerson(result.Answer) })))
	})
	return term.Allow(command, term.HTML)
}

type installStatus = accounts.Result[api.Status]

func needsPerson(status api.Status) bool {
	return slices.ContainsFunc(status.Workloads, func(w rollout.Status) bool { return w.ActionNeeded || w.Overdue }) ||
		slices.ContainsFunc(status.Problems, func(problem fleet.Problem) bool { return problem.FaultKind() != fleet.Transient })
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

func printStatus(env *term.Env, results accounts.Results[api.Status], r api.Request) (err error) {
	switch {
	case results[0].Answer.Request != nil:
		err = printProgress(envFor(env, results[0].Place), *results[0].Answer.Request)
	case len(r.Workloads) > 0:
		for _, result := range results.Answered() {
			for _, workload := range result.Answer.Workloads {
				err = cmp.Or(err, printWorkload(envFor(env, result.Place), workload, result))
			}
		}
	default:
		err = printFleet(env, results, r.All)
	}
	for _, result := range results.Answered() {
		printInstall(envFor(env, result.Place), result)
	}
	return cmp.Or(err, results.Print(env))
}

// printInstall comes last, where it stays on the screen.
func printInstall(env *term.Env, install installStatus) {
	status := install.Answer
	say := func(label term.Styled, problem fleet.Problem) {
		problem.Reason = from(install.Place, namesOf(status.Workloads...).in(problem.Reason))
		printProblem(env, label, problem)
	}
	if !status.Stale && status.Surveyed != nil && install.Name == "" {
		env.Printf("%s\n", term.Dim("The roller surveyed the fleet "+relativeTime(*status.Surveyed, status.Now)+"."))
	}
	for _, found := range status.Stranded {
		say(term.Red("Not covered:"), strandedProblem(found))
	}
	for _, pause := range status.Pauses {
		label, period := term.Yellow("Paused:"), "since "+minute(pause.At)
		if pause.Resume {
			label = term.Plain("  except")
		} else if !pause.Until.IsZero() {
			period = "until " + when(pause.Until, status.Now)
		}
		say(label, fleet.Problem{Reason: api.Selected(pause.Selector) + ", " + period + " (" + askedBy(pause.Origin) + ")"})
	}
	for _, bypass := range status.Bypasses {
		say(bypassLine(api.Selected(bypass.Selector), bypass.Until, status.Now, askedBy(bypass.Origin)))
	}
	for _, quarantine := range status.Quarantines {
		printProblem(env, term.Yellow("Quarantine:"), fleet.Problem{Reason: from(install.Place, quarantine.Reason), Remedy: quarantine.Remedy})
	}
	for _, problem := range slices.Backward(status.Problems) {
		say(term.Red("PROBLEM:"), problem)
	}
}

func strandedProblem(found api.Stranded) fleet.Problem {
	return fleet.Problem{Reason: names{found.Image: found.ImageName}.in(found.String()), Remedy: found.Remedy}
}

func bypassLine(whom string, until, now time.Time, asked string) (term.Styled, fleet.Problem) {
	if until.After(now) {
		return term.Red("Gate bypassed:"), fleet.Problem{Reason: whom + ", until " + when(until, now) + " (" + asked + ")"}
	}
	return term.Plain("  except"), fleet.Problem{Reason: whom}
}
