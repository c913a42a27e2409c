package operate

import (
	"context"
	"errors"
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

// replaced is the stage at which only the bake is left.
const replaced = "replaced"

// missesAllowed is how many polls in a row may go unanswered.
const missesAllowed = 10

// watch follows a request through the workloads' receipts, so an earlier success never passes for this one's.
type watch struct {
	on bool
	// goal is how far to wait; empty for the end.
	goal     string
	interval time.Duration
	shown    map[string]string
}

func addWatch(command *cobra.Command) *watch {
	w := &watch{shown: map[string]string{}}
	command.Flags().BoolVar(&w.on, "wait", false, "show each workload's progress, and exit with the outcome")
	command.Flags().StringVar(&w.goal, "wait-for", "", "as --wait, up to this `stage`: replaced, which leaves the bake to go on unwatched, or done")
	command.Flags().DurationVar(&w.interval, "interval", 5*time.Second, "how often --wait looks")
	return w
}

func (w *watch) check() error {
	if w.goal != "" && w.goal != replaced && w.goal != string(rollout.Done) {
		return term.BadInput("--wait-for is %q: give replaced or done", w.goal)
	}
	w.on = w.on || w.goal != ""
	return nil
}

func followCommand(id string) string { return wording.Command("status", "", "--id", id, "--wait") }

// reached reports whether the wait is over, and whether it has ended well.
func (w *watch) reached(progress api.Progress) (over, well bool) {
	if progress.Final || w.goal != replaced {
		return progress.Final, progress.Succeeded
	}
	over, well = true, true
	for _, outcome := range progress.Outcomes {
		over, well = over && (outcome.Replaced || outcome.State.Final()), well && (outcome.Replaced || outcome.State == rollout.Done)
	}
	return over, well
}

func (w *watch) follow(ctx context.Context, env *term.Env, c *client, id string) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	poll := api.Request{Action: api.ActionStatus, ID: id, Brief: true}
	for misses := 0; ; {
		status, err := readStatus(ctx, c, poll)
		if poll.Brief && errors.Is(err, errEarlierRelease) {
			poll.Brief = false
			continue
		}
		switch {
		case ctx.Err() != nil:
			return fmt.Errorf("stopped watching. The request goes on: %s follows it, and %s stops a rollout",
				followCommand(id), wording.Change("cancel", "WORKLOAD"))
		case unanswered(err) && misses < missesAllowed:
			misses++
			env.Notef("%s %s\n", term.Yellow("still trying:"), err)
		case unanswered(err):
			return fmt.Errorf("%w\nThe request goes on: %s follows it", err, followCommand(id))
		case err != nil:
			return err
		case status.Request == nil:
			return fmt.Errorf("%s does not report on requests: is it the same release as this command?", c.function())
		default:
			misses = 0
			w.show(env, status)
			if over, well := w.reached(*status.Request); over {
				return finish(env, *status.Request, well)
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
		workload, text := workloads[outcome.Workload], outcome.Reason
		if outcome.State == rollout.Running {
			text = wording.Join(": ", string(workload.Phase), wording.Join("; ", progressText(workload.Progress), workload.Reason))
		}
		if line := stateOf(outcome) + text; w.shown[outcome.Workload] != line {
			w.shown[outcome.Workload] = line
			columns := fmt.Sprintf("%-*s  %-8s", width, outcome.Workload, stateOf(outcome))
			toStderr(env).SayRow(term.Dim(clock+" "), columns, stateStyle(outcome)(namesOf(workload).in(text)), term.Dim(outcome.Remedy))
		}
	}
}

func finish(env *term.Env, progress api.Progress, well bool) error {
	if err := printAnswer(env, progress, printProgress); err != nil || well {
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
	env.Say(term.Plain(""), term.Bold(fmt.Sprintf("%s %s, asked at %s (%s): %s", progress.Action, progress.ID, minute(progress.At), askedBy(progress.Origin), state)))
	table := env.NewTable()
	table.Indent = "  "
	for _, outcome := range progress.Outcomes {
		if outcome.State != rollout.Done || len(progress.Outcomes) <= screenful {
			table.Add(outcome.Workload, stateStyle(outcome)(stateOf(outcome)), outcome.Reason)
			table.Note(term.Dim(outcome.Remedy))
		}
	}
	return table.Print()
}

func outcomeTally(outcomes []api.Outcome) string {
	return wording.Tally(outcomes, stateOf)
}

// stateOf tells apart the states that a person would not take for queued or running.
func stateOf(outcome api.Outcome) string {
	switch {
	case outcome.Blocked:
		return string(rollout.Blocked)
	case outcome.Replaced:
		return replaced
	}
	return string(outcome.State)
}

func stateStyle(outcome api.Outcome) func(string) term.Styled {
	switch {
	case outcome.State == rollout.Done || outcome.Replaced:
		return term.Green
	case outcome.State.Final() || outcome.Blocked:
		return term.Red
	}
	return term.Plain
}
