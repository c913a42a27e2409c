// Package operate holds the commands that talk to an install, all through its control function.
package operate

import (
	"github.com/spf13/cobra"

	"github.com/amiroll/amiroll/internal/cli/term"
)

// Commands returns a command for each of control's actions.
func Commands(env *term.Env) []*cobra.Command {
	return []*cobra.Command{
		statusCommand(env), planCommand(env), historyCommand(env), reportCommand(env), doctorCommand(env), waitCommand(env),
		refreshCommand(env), rollbackCommand(env), cancelCommand(env), pauseCommand(env), resumeCommand(env),
		quarantineCommand(env), releaseCommand(env), bypassCommand(env), detachCommand(env),
	}
}
