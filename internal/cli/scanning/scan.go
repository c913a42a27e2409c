// Package scanning holds the command that looks at an account with no install.
package scanning

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/amiroll/amiroll/internal/cli/accounts"
	"github.com/amiroll/amiroll/internal/cli/term"
	"github.com/amiroll/amiroll/internal/scan"
	"github.com/amiroll/amiroll/internal/settings"
	"github.com/amiroll/amiroll/internal/wording"
)

type results = accounts.Results[*scan.Result]

// Commands is only scan.
func Commands(env *term.Env) []*cobra.Command {
	var printPolicy bool
	var out writeFlags
	command := &cobra.Command{
		Use:   "scan",
		Short: "See which groups can roll, and get policies for them",
		Long: `List every Auto Scaling group with its image's age, whether amiroll can roll it, and what to do, worst first.
It needs no install, and only reads. It proposes policies for the groups that can roll, and --write saves those
with a rehearsal. It exits with 1 if a call failed or an account could not be reached; the rest is still shown.`,
		Example: `  amiroll scan --print-policy    # the IAM policy that it needs
  amiroll scan --write amiroll && amiroll simulate amiroll/scenario.yaml
  amiroll scan --profile staging,prod --region eu-west-1,us-east-1`,
		Args: cobra.NoArgs,
	}
	where := accounts.AddFlags(command, true)
	command.Flags().BoolVar(&printPolicy, "print-policy", false, "print the IAM policy that a scan needs, and scan nothing")
	out.addTo(command)
	command.MarkFlagsMutuallyExclusive("print-policy", "write")
	command.RunE = func(command *cobra.Command, _ []string) error {
		if printPolicy {
			return env.PrintJSON(scan.IAMPolicy())
		}
		if err := out.check(command); err != nil {
			return err
		}
		return run(command.Context(), env, where, out)
	}
	return []*cobra.Command{command}
}

func run(ctx context.Context, env *term.Env, where *accounts.Flags, out writeFlags) error {
	shown := &progress{env: env, last: map[string]time.Time{}}
	all, err := accounts.Gather(ctx, where, func(ctx context.Context, place accounts.Place) (*scan.Result, string, error) {
		caller, err := place.Identity(ctx)
		if err != nil {
			return nil, "", fmt.Errorf("AWS cannot be reached with these credentials: %w\nCheck --profile and --region, or log in again", err)
		}
		name := caller.Account + " in " + place.Region
		found, err := scan.Run(ctx, place.Config, scan.Options{
			Account: caller.Account, Clock: clock{now: env.Now}, Progress: func(done, total int) { shown.show(name, done, total) },
		})
		return found, caller.Account, err
	})
	if err != nil {
		return err
	}
	if env.Format == term.JSON {
		err = printJSON(env, all)
	} else {
		err = printTables(env, all, out.folder == "")
	}
	if err == nil && out.folder != "" {
		err = out.write(env, all)
	}
	partial := slices.ContainsFunc(all.Answered(), func(each accounts.Result[*scan.Result]) bool { return len(each.Answer.Gaps) > 0 })
	return cmp.Or(err, all.Finish(partial))
}

type clock struct {
	settings.SystemClock
	now func() time.Time
}

func (c clock) Now() time.Time { return c.now() }

// progress writes a line for each account when it starts and ends, and every few seconds between.
type progress struct {
	env   *term.Env
	mutex sync.Mutex
	last  map[string]time.Time
}

func (p *progress) show(place string, done, total int) {
	const every = 3 * time.Second
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if now := p.env.Now(); done == 0 || done == total || now.Sub(p.last[place]) >= every {
		p.last[place] = now
		p.env.Notef("%s: read %d of %d stacks and groups\n", place, done, total)
	}
}

func groupsOf(all results) (groups []scan.Group) {
	for _, each := range all.Answered() {
		for _, group := range each.Answer.Groups {
			group.Place = each.Name
			groups = append(groups, group)
		}
	}
	scan.Sort(groups)
	return groups
}

// printJSON leaves each account and region its own policies, under "installs", as each needs an install of its own.
func printJSON(env *term.Env, all results) error {
	var roles []string
	for _, each := range all.Answered() {
		roles = append(roles, each.Answer.PassRoles...)
	}
	merged, err := all.JSON(map[string]any{"pass_roles": append([]string{}, slices.Compact(slices.Sorted(slices.Values(roles)))...)}, "groups", "gaps")
	if err != nil {
		return err
	}
	if several, isMerged := merged.(map[string]any); isMerged {
		several["groups"] = append([]scan.Group{}, groupsOf(all)...)
	}
	return env.PrintJSON(merged)
}

func placed(place accounts.Place, text string) string { return wording.Join(": ", place.Name, text) }
