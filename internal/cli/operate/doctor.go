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
		Long: `Check that the roller runs, that the gate answers held launches, that no messages are dead-lettered, that each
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
