package operate

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/cli/term"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/settings"
	"github.com/amiroll/amiroll/internal/wording"
)

// missesAllowed is how many polls in a row may go unanswered.
const missesAllowed = 10

// watch follows a request through the workloads' receipts, so an earlier success never passes for this one's.
type watch struct {
	on       bool
	interval time.Duration
	shown    map[string]string
}

func addWatch(command *cobra.Command) *watch {
	w := &watch{shown: map[string]string{}}
	command.Flags().BoolVar(&w.on, "wait", false, "show each workload's progress, and exit with the outcome")
	command.Flags().DurationVar(&w.interval, "interval", 5*time.Second, "how often --wait looks")
	return w
}

func (w *watch) follow(ctx context.Context, env *term.Env, c *client, id string) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	for misses := 0; ; {
		status, err := readStatus(ctx, c, api.Request{Action: api.ActionStatus, ID: id})
		switch {
		case ctx.Err() != nil:
			return fmt.Errorf("stopped watching. The request goes on: 'amiroll status --id %s --wait' follows it, and 'amiroll cancel' stops a rollout", id)
		case unanswered(err) && misses < missesAllowed:
			misses++
			env.Notef("%s %s\n", term.Yellow("still trying:"), err)
		case unanswered(err):
			return fmt.Errorf("%w\nThe request goes on: 'amiroll status --id %s --wait' follows it", err, id)
		case err != nil:
			return err
		case status.Request == nil:
			return fmt.Errorf("%s does not report on requests: is it the same release as this command?", c.function())
		default:
			misses = 0
			if w.show(env, status); status.Request.Final {
				return finish(env, *status.Request)
			}
		}
		// An interruption ends the sleep, and the next turn reports it.
		_ = settings.SystemClock{}.Sleep(ctx, max(w.interval, 10*time.Millisecond))
	}
}

// show prints a line for each workload that has moved on.
func (w *watch) show(env *term.Env, status api.Status) {
	clock, width := status.Now.Format("15:04:05"), 0
	workloads := map[string]rollout.Status{}
	for _, workload := range status.Workloads {
		workloads[workload.Name], width = workload, max(width, len(workload.Name))
	}
	if status.Stale && w.shown[""] == "" {
		w.shown[""] = status.Problems[0].Reason
		printProblem(toStderr(env), term.Red("PROBLEM:"), status.Problems[0])
	}
	for _, outcome := range status.Request.Outcomes {
		text := outcome.Reason
		if workload := workloads[outcome.Workload]; outcome.State == rollout.Running {
			text = wording.Join(": ", string(workload.Phase), wording.Join("; ", progressText(workload.Progress), workload.Reason))
		}
		if line := string(outcome.State) + text; w.shown[outcome.Workload] != line {
			w.shown[outcome.Workload] = line
			env.Notef("%s  %s  %-8s %s\n", term.Dim(clock), fmt.Sprintf("%-*s", width, outcome.Workload), stateStyle(outcome.State), text)
		}
	}
}

func finish(env *term.Env, progress api.Progress) error {
	if err := printAnswer(env, progress, printProgress); err != nil || progress.Succeeded {
		return err
	}
	return term.Exit(term.ExitFailed)
}

func printProgress(env *term.Env, progress api.Progress) error {
	state := outcomeTally(progress.Outcomes)
	if state == "" && progress.Succeeded {
		state = "done"
	} else if state == "" {
		state = "cut short, so it may not have taken effect"
	}
	env.Printf("%s %s, asked at %s (%s): %s\n", progress.Action, progress.ID, minute(progress.At), askedBy(progress.Origin), term.Bold(state))
	table := env.NewTable()
	table.Indent = "  "
	for _, outcome := range progress.Outcomes {
		if outcome.State != rollout.Done || len(progress.Outcomes) <= screenful {
			table.Add(outcome.Workload, stateStyle(outcome.State), outcome.Reason)
		}
	}
	return table.Print()
}

func outcomeTally(outcomes []api.Outcome) string {
	return wording.Tally(outcomes, func(o api.Outcome) rollout.ReceiptState { return o.State })
}
