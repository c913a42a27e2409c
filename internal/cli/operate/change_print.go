package operate

import (
	"slices"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/cli/term"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/wording"
)

func printChange(env *term.Env, answer api.Change) error {
	switch {
	case answer.Repeated:
		env.Printf("%s %s (request %s, of %s); it is not done twice\n", term.Yellow("Already taken:"), answer.Summary, answer.ID, minute(answer.At))
		return nil
	case answer.DryRun:
		env.Printf("%s %s\n", term.Bold("Plan:"), answer.Summary)
	case answer.ID == "":
		env.Printf("%s\n", answer.Summary)
	default:
		env.Printf("%s %s (request %s)\n", term.Green("Taken:"), answer.Summary, answer.ID)
	}
	table := env.NewTable()
	table.Indent = "  "
	others := slices.Clone(answer.Groups)
	for _, effect := range answer.Workloads {
		if effect.Outcome != "" {
			table.Add(effect.Name, effect.Policy, outcomeLabel(effect), wording.Join("; ", imageChange(effect.From, effect.To), effect.Note))
		} else if effect.Note != "" {
			table.Add(effect.Name, effect.Policy, effect.Note)
		} else if answer.DryRun {
			others = append(others, effect.Name)
		}
	}
	for names := range slices.Chunk(others, 6) {
		table.Add(joined(names))
	}
	err := table.Print()
	for _, warning := range answer.Warnings {
		env.Printf("%s %s\n", term.Yellow("Warning:"), warning)
	}
	return err
}

func outcomeLabel(effect api.Effect) term.Styled {
	switch effect.Outcome {
	case rollout.Running:
		return term.Green("starts now")
	case rollout.Queued:
		return term.Yellow("waits")
	case rollout.Done:
		return term.Plain("stays")
	default:
		return term.Red(string(effect.Outcome))
	}
}
