package operate

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/cli/accounts"
	"github.com/amiroll/amiroll/internal/cli/term"
)

// change is a command that shows its plan, asks, and then sends its request.
type change struct {
	*cobra.Command
	env     *term.Env
	where   *installs
	request api.Request
	yes     bool
	// watch is nil where the change holds at once.
	watch *watch
	// takeArguments puts the command's arguments into the request.
	takeArguments func([]string) error
}

func newChange(env *term.Env, command *cobra.Command) *change {
	c := &change{Command: command, env: env, where: addInstalls(command, false), request: api.Request{Action: command.Name()}}
	c.takeArguments = func([]string) error { return nil }
	flags := command.Flags()
	flags.StringVarP(&c.request.Reason, "reason", "m", "", "why, in `text` that goes into the history (required)")
	flags.StringVar(&c.request.By, "by", "", "the `name` to record as having asked (default: your AWS identity)")
	flags.StringVar(&c.request.ID, "id", "", "name the request: sent again with the same `id`, it acts once")
	flags.BoolVar(&c.request.DryRun, "dry-run", false, "show the plan, and change nothing")
	flags.BoolVarP(&c.yes, "yes", "y", false, "do not show the plan and ask first")
	command.RunE = c.run
	return c
}

// ofWorkloads makes it a change that needs a selector.
func (c *change) ofWorkloads() *change {
	addSelector(c.Command, c.where, &c.request)
	c.takeArguments = func(names []string) error {
		if c.request.Workloads = names; !c.request.Selects() {
			return term.BadInput("say what to %s: name workloads, or give --stack, --group, --policy, --alias or --all", c.Name())
		}
		return nil
	}
	return c
}

// ofImage makes it a change whose one argument is an image.
func (c *change) ofImage() *change {
	c.Args, c.ValidArgsFunction = cobra.ExactArgs(1), c.where.completion(imageNames)
	c.takeArguments = func(images []string) error {
		c.request.Image = images[0]
		return nil
	}
	return c
}

// ordered makes it a change that the roller carries out, and that can be followed.
func (c *change) ordered() *change {
	c.watch = addWatch(c.Command)
	c.MarkFlagsMutuallyExclusive("wait", "dry-run")
	c.MarkFlagsMutuallyExclusive("wait-for", "dry-run")
	return c
}

func (c *change) run(command *cobra.Command, args []string) error {
	ctx, r := command.Context(), &c.request
	if err := c.check(args); err != nil {
		return err
	}
	install, err := c.where.one(ctx, c.env, *r)
	if err != nil {
		return err
	}
	var caller accounts.Identity
	if !r.DryRun && r.By == "" {
		// An outage of STS must not keep an emergency's request out.
		caller, _ = install.Identity(ctx)
	}
	if !r.DryRun {
		// With an id, the SDK's own retries cannot act twice.
		r.ID = cmp.Or(r.ID, strings.ToLower(rand.Text()[:12]))
		r.By = cmp.Or(r.By, caller.ARN, os.Getenv("USER"), os.Getenv("USERNAME"))
	}
	if !r.DryRun && !c.yes {
		if err := c.confirm(ctx, install, caller); err != nil {
			return err
		}
	}
	answer, err := ask[api.Change](ctx, install, *r)
	for r.Action == api.ActionDetach && err != nil && strings.HasPrefix(err.Error(), api.DetachUnfinished) {
		c.env.Notef("%s\n", err)
		answer, err = ask[api.Change](ctx, install, *r)
		answer.Repeated = false
	}
	if unanswered(err) && !r.DryRun {
		return fmt.Errorf("%w\nIt is safe to run the command again with --id %s", err, r.ID)
	} else if err != nil {
		return err
	}
	if c.watch != nil && c.watch.on {
		if err := printChange(toStderr(c.env), answer); err != nil {
			return err
		}
		return c.watch.follow(ctx, c.env, install, answer.ID)
	}
	err = printAnswer(c.env, answer, printChange)
	if c.watch != nil && !r.DryRun && c.env.Format == term.Table {
		toStderr(c.env).Say(term.Plain(""), term.Plain("Follow it with "+followCommand(answer.ID)+"."))
	}
	return err
}

func (c *change) check(args []string) error {
	if err := cmp.Or(refuseEmptyFlags(c.Command), c.takeArguments(args)); err != nil {
		return err
	}
	if c.watch != nil {
		if err := c.watch.check(); err != nil {
			return err
		}
	}
	r := c.request
	if r.Reason == "" && !r.DryRun {
		return term.BadInput("%s needs --reason, which goes into the history", r.Action)
	}
	if c.Flags().Changed("max-parallel") && r.MaxParallel < 1 {
		return term.BadInput("--max-parallel must be 1 or more")
	}
	if _, err := encode(r); err != nil {
		return err
	}
	if !r.DryRun && !c.yes && !c.env.Interactive {
		return term.BadInput("%s asks before it acts, and this is not a terminal: give --yes to go ahead, or --dry-run to see the plan", r.Action)
	}
	return nil
}

func (c *change) confirm(ctx context.Context, install *client, caller accounts.Identity) error {
	dryRun := c.request
	dryRun.DryRun = true
	plan, err := ask[api.Change](ctx, install, dryRun)
	if unanswered(err) {
		return fmt.Errorf("%w\nNothing was changed. With --yes, the request is sent without a plan", err)
	} else if err != nil {
		return err
	}
	if err := printChange(toStderr(c.env), plan); err != nil {
		return err
	}
	if plan.Account == "" && caller.Account == "" {
		// An install of the first release does not say.
		caller, _ = install.Identity(ctx)
	}
	c.env.Notef("Go ahead, with %s in account %s, %s? [y/N] ", install.prefix, term.Bold(cmp.Or(plan.Account, caller.Account, "(unknown)")), install.Region)
	reply, _ := bufio.NewReader(c.env.In).ReadString('\n')
	if !slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(reply))) {
		return errors.New("nothing was changed")
	}
	return nil
}
