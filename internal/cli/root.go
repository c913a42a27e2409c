// Package cli assembles the amiroll command.
package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/amiroll/amiroll/internal/cli/offline"
	"github.com/amiroll/amiroll/internal/cli/operate"
	"github.com/amiroll/amiroll/internal/cli/scanning"
	"github.com/amiroll/amiroll/internal/cli/term"
	"github.com/amiroll/amiroll/internal/settings"
	"github.com/amiroll/amiroll/internal/wording"
)

// Run runs one command line, without the program's name, and returns the exit code.
func Run(ctx context.Context, env *term.Env, args []string) int {
	root := newRoot(env)
	addGroup(root, "To look at an account before installing:", scanning.Commands(env))
	addGroup(root, "Commands for an install:", operate.Commands(env))
	addGroup(root, "Commands that need no AWS account:", offline.Commands(env))
	return execute(ctx, env, root, args)
}

func newRoot(env *term.Env) *cobra.Command {
	root := &cobra.Command{
		Use:   "amiroll",
		Short: "Keep Auto Scaling groups on the newest trustworthy AMI",
		Long: `amiroll keeps Auto Scaling groups on the newest trustworthy AMI. In maintenance windows it
follows SSM aliases, updates launch templates and replaces instances, holding each new one
out of service until cloud-init has finished.

Exit codes: 0 fine, 1 a bad outcome, 2 bad usage or input.`,
		Version:       settings.Version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("amiroll {{.Version}}\n")
	root.SetIn(env.In)
	root.SetOut(env.Out)
	root.SetErr(env.Err)
	root.PersistentFlags().StringVarP((*string)(&env.Format), "output", "o", string(term.Table),
		"the `format`: table for people, json for scripts; some commands also write html or csv")
	// This fails only for a flag that does not exist.
	_ = root.RegisterFlagCompletionFunc("output", func(command *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
		return term.Formats(command), cobra.ShellCompDirectiveNoFileComp
	})
	return root
}

func addGroup(root *cobra.Command, title string, commands []*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, command := range commands {
		command.GroupID = title
		root.AddCommand(command)
	}
}

func execute(ctx context.Context, env *term.Env, root *cobra.Command, args []string) int {
	root.SetArgs(append([]string{}, args...)) // Given nil, cobra would read os.Args.
	root.InitDefaultCompletionCmd(args...)
	started := false
	beforeEach(root, func(command *cobra.Command) error {
		started = true
		return checkFormat(env, command)
	})
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return term.ExitOK
	}
	for i, line := range term.SafeLines(wording.WithFlags(strings.TrimSpace(err.Error()), env.InstallFlags...)) {
		if i == 0 {
			env.Notef("%s ", term.Red("amiroll:"))
		}
		env.Notef("%s\n", line)
	}
	if !started {
		// cobra's own errors, which are all about usage, have no type to tell them by.
		env.Notef("Run '%s --help' for usage.\n", command.CommandPath())
		return term.ExitBadInput
	}
	return term.CodeOf(err)
}

// beforeEach runs a check once cobra has accepted a command's flags and arguments.
func beforeEach(parent *cobra.Command, check func(*cobra.Command) error) {
	for _, command := range parent.Commands() {
		run := command.RunE
		if !command.Runnable() {
			// Without this, a mistyped subcommand would print help and exit 0.
			command.Args = cobra.NoArgs
			run = func(command *cobra.Command, _ []string) error { return command.Help() }
		}
		if run != nil {
			command.RunE = func(command *cobra.Command, args []string) error {
				if err := check(command); err != nil {
					return err
				}
				return run(command, args)
			}
		}
		beforeEach(command, check)
	}
}

func checkFormat(env *term.Env, command *cobra.Command) error {
	env.Format = term.Format(strings.ToLower(string(env.Format)))
	if formats := term.Formats(command); !slices.Contains(formats, string(env.Format)) {
		return term.BadInput("%s has no --output %q: use %s", command.Name(), env.Format, strings.Join(formats, " or "))
	}
	return nil
}
