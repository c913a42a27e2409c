package operate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/cli/accounts"
	"github.com/amiroll/amiroll/internal/cli/term"
	"github.com/amiroll/amiroll/internal/settings"
	"github.com/amiroll/amiroll/internal/wording"
)

func doctorCommand(env *term.Env) *cobra.Command {
	command := &cobra.Command{
		Use:   "doctor [WORKLOAD]...",
		Short: "Check an install and each workload",
		Long: `Check that the roller runs, that the gate answers held launches, that no messages are dead-lettered, that each
policy can be read, selects something and has a window to come, and each workload's hooks, permissions and deadline.
It checks that the module's pass_roles has each instance role, in observe mode too.
It exits with 1 if a check ends in an error, or an install cannot be reached; warnings do not count.`,
		Example: "  amiroll doctor\n  amiroll doctor web --output json\n  amiroll doctor --profile staging,prod --region eu-west-1,us-east-1",
	}
	r, where := api.Request{Action: api.ActionDoctor}, addInstalls(command, true)
	selecting(command, where, &r, func(ctx context.Context) error {
		results, err := gather(ctx, where, r, readDoctor)
		if err != nil {
			return err
		}
		failed := slices.ContainsFunc(results.Answered(), func(result accounts.Result[api.Doctor]) bool {
			return slices.ContainsFunc(result.Answer.Checks, func(check api.DoctorCheck) bool { return check.Level == api.Error })
		})
		if env.Format == term.JSON {
			err = printMerged(env, results, map[string]any{"healthy": results.Finish(failed) == nil}, "checks")
		} else {
			err = printDoctors(env, results)
		}
		return cmp.Or(err, results.Finish(failed))
	})
	return command
}

func readDoctor(ctx context.Context, c *client, r api.Request) (all api.Doctor, _ error) {
	err := askAll(ctx, c, r, func(part api.Doctor) string {
		next := part.Next
		part.Checks, part.Next = append(all.Checks, part.Checks...), ""
		all = part
		return next
	})
	return all, err
}

func printDoctors(env *term.Env, results accounts.Results[api.Doctor]) error {
	counts := map[api.Level]int{}
	for _, result := range results.Answered() {
		if len(result.Answer.Checks) == 0 {
			continue
		}
		if results.Several() {
			env.Printf("%s\n", term.Bold(result.Name))
		}
		if err := printDoctor(envFor(env, result.Place), result.Answer, counts); err != nil {
			return err
		}
		env.Printf("\n")
	}
	env.Printf("errors: %d, warnings: %d\n", counts[api.Error], counts[api.Warning])
	return results.Print(env)
}

func printDoctor(env *term.Env, doctor api.Doctor, counts map[api.Level]int) error {
	styles := map[api.Level]func(string) term.Styled{api.OK: term.Green, api.Warning: term.Yellow}
	table := env.NewTable()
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
	return table.Print()
}
