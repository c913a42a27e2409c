package operate

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/cli/term"
)

// reading makes a command that reads about some workloads of one install, and prints the answer as JSON or for people.
func reading[T any](env *term.Env, command *cobra.Command, r *api.Request,
	read func(context.Context, *client, api.Request) (T, error), show func(*term.Env, T) error,
) *cobra.Command {
	where := addInstalls(command, false)
	selecting(command, where, r, func(ctx context.Context) error {
		c, err := where.one(ctx, env, *r)
		if err != nil {
			return err
		}
		answer, err := read(ctx, c, *r)
		if err != nil {
			return err
		}
		return printAnswer(env, answer, show)
	})
	return command
}

// selecting has a command fill in its request's selector, and then run.
func selecting(command *cobra.Command, where *installs, r *api.Request, run func(context.Context) error) {
	addSelector(command, where, r)
	command.RunE = func(command *cobra.Command, args []string) error {
		if err := refuseEmptyFlags(command); err != nil {
			return err
		}
		r.Workloads = args
		return run(command.Context())
	}
}

func printAnswer[T any](env *term.Env, answer T, show func(*term.Env, T) error) error {
	if env.Format == term.JSON {
		return env.PrintJSON(answer)
	}
	return show(env, answer)
}
