package operate

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/cli/term"
)

func planCommand(env *term.Env) *cobra.Command {
	return reading(env, &cobra.Command{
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
	table, calls := env.NewTable("WORKLOAD", "PHASE", "TARGET"), 0
	for _, w := range plan.Workloads {
		table.Add(w.Name, phaseStyle(w.Phase), namesOf(w.Status).list(targetsOf(w.Status)))
		table.Note(why(w.Status))
		for _, action := range w.Actions {
			table.Note(term.Cyan("-> " + action))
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
