package offline

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/amiroll/amiroll/internal/cli/term"
	"github.com/amiroll/amiroll/internal/page"
	"github.com/amiroll/amiroll/internal/sandbox"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/story"
)

// scenarioFlags are those that simulate and sandbox share.
type scenarioFlags struct {
	seed uint64
	logs bool
}

func (f *scenarioFlags) addTo(command *cobra.Command) {
	command.Flags().Uint64Var(&f.seed, "seed", 0, "run with this `number` in place of the scenario's seed")
	command.Flags().BoolVar(&f.logs, "logs", false, "write the functions' JSON logs to standard error")
	command.Args = func(command *cobra.Command, args []string) error {
		if len(args) != 1 {
			return term.BadInput("give one scenario file, as in: amiroll %s scenario.yaml", command.Name())
		}
		return nil
	}
}

func (f *scenarioFlags) load(env *term.Env, command *cobra.Command, path string) (*scenario.Scenario, account.Options, error) {
	var options account.Options
	if f.logs {
		options.Logs = env.Err
	}
	text, err := env.ReadFile(path, scenario.MaxBytes)
	if err != nil {
		return nil, options, err
	}
	loaded, err := scenario.Parse(text, scenario.Folder(filepath.Dir(path)))
	if err != nil {
		return nil, options, term.BadInput("%s: %w", path, err)
	}
	if command.Flags().Changed("seed") {
		loaded.Seed = f.seed
	}
	return loaded, options, nil
}

func simulateCommand(env *term.Env) *cobra.Command {
	var flags scenarioFlags
	var pagePath string
	command := &cobra.Command{
		Use:   "simulate SCENARIO",
		Short: "Rehearse your templates and policies in a simulated account",
		Long: `Run amiroll's real functions against a simulated AWS account, on a virtual clock, and tell what happened.

The scenario is a YAML or JSON file of images, stacks, groups, policies and a timeline; docs/sandbox.md
describes it. The same scenario and seed always give the same run. Exits 1 if the run had a violation.`,
		Example: `  # What would a fortnight look like?
  amiroll simulate demo/fortnight.yaml

  # The same as a page
  amiroll simulate demo/fortnight.yaml --output html > fortnight.html

  # The same with other luck, for a script
  amiroll simulate demo/fortnight.yaml --seed 7 --output json`,
		RunE: func(command *cobra.Command, args []string) error {
			loaded, options, err := flags.load(env, command, args[0])
			if err != nil {
				return err
			}
			if folder, err := os.Stat(filepath.Dir(pagePath)); err != nil || !folder.IsDir() {
				return term.BadInput("--page %s: there is no folder %s; make it first", pagePath, filepath.Dir(pagePath))
			}
			// A run keeps little and discards much, so the default pace spends a quarter of it collecting.
			defer debug.SetGCPercent(debug.SetGCPercent(400))
			simulated, err := sandbox.New(loaded, options)
			if err != nil {
				return term.BadInput("%s: %w", args[0], err)
			}
			defer simulated.Close()
			simulated.Run()
			return presentRun(env, simulated, filepath.Base(args[0]), pagePath)
		},
	}
	flags.addTo(command)
	command.Flags().StringVar(&pagePath, "page", "", "also write the HTML page to this `file`")
	return term.Allow(command, term.HTML)
}

func presentRun(env *term.Env, simulated *account.Account, title, pagePath string) error {
	report := simulated.Report()
	var told story.Story
	if env.Format != term.JSON || pagePath != "" {
		told = story.Tell(simulated, report)
		told.Page.Title = title
	}
	var err error
	switch env.Format {
	case term.JSON:
		err = env.PrintJSON(report)
	case term.HTML:
		err = page.Write(env.Out, told.Page)
	default:
		printStory(env, told, report.Seed)
	}
	if err == nil && pagePath != "" {
		err = savePage(env, told.Page, pagePath)
	}
	if err == nil && len(report.Violations) > 0 {
		return term.Exit(1)
	}
	return err
}

func savePage(env *term.Env, report page.Report, path string) error {
	var html bytes.Buffer
	if err := page.Write(&html, report); err != nil {
		return err
	}
	if err := os.WriteFile(path, html.Bytes(), 0o644); err != nil {
		return fmt.Errorf("writing the page: %w", err)
	}
	env.Notef("The same as a page: %s\n", path)
	return nil
}
