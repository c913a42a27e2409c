package operate

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/cli/term"
	"github.com/amiroll/amiroll/internal/window"
	"github.com/amiroll/amiroll/internal/wording"
)

// waitTurn is how long each request blocks, and so how often progress is shown.
const waitTurn = 20 * time.Second

func waitCommand(env *term.Env) *cobra.Command {
	r, timeout := api.Request{Action: api.ActionWait}, "30m"
	command := &cobra.Command{
		Use:   "wait",
		Short: "Wait until instances have finished booting",
		Long: `Wait until a group's desired instances, or one instance, have passed the gate's check of cloud-init.
The group or the SSM agent need not be there yet, and no policy need select them.
It exits with 1, and the evidence, if a boot fails or time runs out.`,
		Example: `  amiroll wait --group web-asg
  amiroll wait --stack web --timeout 1h
  amiroll wait --instance i-0123456789abcdef0 && aws ec2 create-image --instance-id i-0123456789abcdef0 --name web`,
		Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
	}
	where, flags := addInstalls(command, false), command.Flags()
	flags.StringSliceVar(&r.Groups, "group", nil, "wait for this Auto Scaling `group`; repeat it, or use commas")
	flags.StringSliceVar(&r.Stacks, "stack", nil, "wait for this `stack`, and every group in it")
	flags.StringSliceVar(&r.Instances, "instance", nil, "wait for the instance with this `id`")
	flags.StringVar(&timeout, "timeout", timeout, "give up after this `duration`")
	command.MarkFlagsOneRequired("group", "stack", "instance")
	command.RunE = func(command *cobra.Command, _ []string) error {
		if err := refuseEmptyFlags(command); err != nil {
			return err
		}
		limit, err := window.ParseDuration(timeout)
		if err != nil {
			return term.BadInput("--timeout: %w", err)
		}
		c, err := where.one(command.Context(), env, r)
		if err != nil {
			return err
		}
		answer, err := waitInTurns(command.Context(), env, c, r, limit)
		if err != nil {
			return err
		}
		return printAnswer(env, answer, func(env *term.Env, answer api.Wait) error {
			for _, target := range answer.Targets {
				env.Printf("%s is %s: %d of %d passed\n", target.Name, term.Green("ready"), target.Passed, target.Wanted)
			}
			return nil
		})
	}
	return command
}

func waitInTurns(ctx context.Context, env *term.Env, c *client, r api.Request, left time.Duration) (api.Wait, error) {
	shown := map[string]string{}
	for {
		turn := min(left, waitTurn)
		left -= turn
		r.Timeout, r.Must = fmt.Sprintf("%ds", turn/time.Second), left == 0
		answer, err := ask[api.Wait](ctx, c, r)
		if err != nil || answer.Ready {
			return answer, err
		}
		for _, target := range answer.Targets {
			line := wording.Join("; ", fmt.Sprintf("%d of %d passed", target.Passed, target.Wanted), target.Waiting)
			if shown[target.Name] != line {
				shown[target.Name] = line
				env.Notef("%s: %s\n", target.Name, line)
			}
		}
	}
}
