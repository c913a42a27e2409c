package offline

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/amiroll/amiroll/internal/cli/term"
	"github.com/amiroll/amiroll/internal/cloudinit/userdata"
)

const maxUserDataFile = 4 << 20

func lintCommand(env *term.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "lint USER-DATA",
		Short: "Say whether user data will run",
		Long: `Read user data as cloud-init would: scripts, cloud-config, MIME, gzip and Jinja.

An error means that it, or a part of it, will not run, and exits 1. A warning is a likely trap.
Give the file as the instance receives it, rendered and not in base64; - reads standard input.`,
		Example: `  amiroll lint user-data.sh

  # What a launch template carries
  aws ec2 describe-launch-template-versions --launch-template-name web --versions '$Latest' \
    --query 'LaunchTemplateVersions[0].LaunchTemplateData.UserData' --output text | base64 -d | amiroll lint -`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return term.BadInput("lint takes one file of user data, or - for standard input")
			}
			return nil
		},
		RunE: func(_ *cobra.Command, args []string) error { return lintFile(env, args[0]) },
	}
}

func lintFile(env *term.Env, path string) error {
	raw, err := env.ReadFile(path, maxUserDataFile)
	if err != nil {
		return err
	}
	review := userdata.Read(raw)
	errorCount := 0
	for _, finding := range review.Findings {
		if finding.Severity == userdata.Error {
			errorCount++
		}
	}
	if env.Format != term.JSON {
		printReview(env, path, review, errorCount)
	} else if err := env.PrintJSON(review); err != nil {
		return err
	}
	if errorCount > 0 {
		return term.Exit(term.ExitFailed)
	}
	return nil
}

func printReview(env *term.Env, path string, review userdata.Review, errorCount int) {
	if path == "-" {
		path = "stdin"
	}
	for _, finding := range review.Findings {
		env.Printf("%s:%d: %s: %s\n    %s\n", path, finding.Line, severityLabel(finding), finding.Message, finding.Remedy)
	}
	summary := term.Green("no faults found")
	switch counts := lintCount(errorCount, "error") + ", " + lintCount(len(review.Findings)-errorCount, "warning"); {
	case errorCount > 0:
		summary = term.Red(counts)
	case len(review.Findings) > 0:
		summary = term.Yellow(counts)
	}
	env.Printf("%s (%s): %s\n", path, review.Format, summary)
}

func lintCount(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
