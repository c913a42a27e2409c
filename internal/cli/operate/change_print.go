package operate

import (
	"fmt"
	"slices"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/cli/term"
	"github.com/amiroll/amiroll/internal/rollout"
)

func printChange(env *term.Env, answer api.Change) error {
	switch {
	case answer.Repeated:
		env.Say(term.Yellow("Already taken:"), term.Plain(fmt.Sprintf("%s (request %s, of %s); it is not done twice", answer.Summary, answer.ID, minute(answer.At))))
		return nil
	case answer.DryRun:
		env.Say(term.Bold("Plan:"), term.Plain(answer.Summary))
	case answer.ID == "":
		env.Say(term.Plain(""), term.Plain(answer.Summary))
	default:
		env.Say(term.Green("Taken:"), term.Plain(answer.Summary+" (request "+answer.ID+")"))
	}
	table := env.NewTable()
	table.Indent = "  "
	others, images := slices.Clone(answer.Groups), names(answer.ImageNames)
	for _, effect := range answer.Workloads {
		if effect.Outcome != "" {
			table.Add(effect.Name, effect.Policy, outcomeLabel(effect))
			table.Note(term.Plain(images.change(effect.From, effect.To)))
			table.Note(term.Plain(images.in(effect.Note)))
		} else if effect.Note != "" {
			table.Add(effect.Name, effect.Policy)
			table.Note(term.Plain(effect.Note))
		} else if answer.DryRun {
			others = append(others, effect.Name)
		}
	}
	if len(others) > 0 {
		table.Add(joined(others))
	}
	err := table.Print()
	for _, warning := range answer.Warnings {
		env.Say(term.Yellow("Warning:"), term.Plain(warning))
	}
	for _, found := range answer.Stranded {
		printProblem(env, term.Red("Not covered:"), strandedProblem(found))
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
