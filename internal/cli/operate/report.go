package operate

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/cli/term"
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
