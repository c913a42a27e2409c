package control

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/wording"
)

const (
	// recently covers the gap between two wait requests in a row. A bad verdict from before may have been cured.
	recently = time.Minute
	askAgain = time.Minute
	// refusalsCount is for how long a refused boot counts towards a group's max_failures.
	refusalsCount = 2 * time.Hour
)

// bootState is how far one instance has come. With neither passed nor bad set, a verdict is awaited.
type bootState struct {
	passed    bool
	bad, last *fleet.Verdict
	progress  string
}

// boot reads the gate's record of an instance, and asks for a verdict where none that tells is there or on its way.
func (w *waiter) boot(ctx context.Context, instance, group string) (bootState, error) {
	if w.passed[instance] {
		return bootState{passed: true}, nil
	}
	record, err := w.table.Boot(ctx, instance)
	if err != nil {
		return bootState{}, err
	}
	boot, last := record.Value, record.Value.Verdict
	if last != nil && !last.Good() {
		last = new(w.shown(ctx, *last))
	}
	state := bootState{last: last, progress: boot.Progress()}
	check := fleet.BootCheck{Kind: fleet.CheckRunning, Instance: instance, Group: group}
	switch {
	case boot.Judging():
		return state, nil
	case last == nil:
	case last.Good():
		w.passed[instance], state.passed = true, true
		return state, nil
	case last.Decided.After(w.started.Add(-recently)) && last.Cause != fleet.CauseBypassed:
		state.bad = last
		return state, nil
	default:
		check.NotBefore, state.progress = w.clock.Now(), "asking for a new verdict; the last was "+string(last.Outcome)
	}
	if w.clock.Now().Sub(w.asked[instance]) >= askAgain {
		if may, err := w.mayProbe(ctx, instance, group); !may {
			return state, err
		}
		w.checks = append(w.checks, check)
	}
	return state, nil
}

// checkRefusals gives up on a group that replaces one refused boot with another, as a rollout would.
func (w *waiter) checkRefusals(ctx context.Context, group string) error {
	const searched = 50
	verdicts, err := w.table.Verdicts(ctx, group, w.started.Add(-refusalsCount), searched)
	if err != nil {
		return err
	}
	if good := slices.IndexFunc(verdicts, fleet.Verdict.Good); good >= 0 {
		verdicts = verdicts[:good]
	}
	verdicts = slices.DeleteFunc(verdicts, func(v fleet.Verdict) bool { return !v.Refused() })
	if len(verdicts) == 0 {
		delete(w.refusals, group)
		return nil
	}
	latest, instances := w.shown(ctx, verdicts[0]), map[string]bool{}
	w.refusals[group] = latest
	if !latest.Decided.After(w.started.Add(-recently)) {
		return nil
	}
	for _, verdict := range verdicts {
		instances[verdict.Instance] = true
	}
	config, err := w.table.GateConfig(ctx, group)
	if err != nil {
		return err
	}
	rules := policy.DefaultGate()
	if config.Exists() {
		rules = config.Value.Gate
	}
	if len(instances) < rules.MaxFailures {
		return nil
	}
	return notReady("the gate has refused %s of %s in a row\n%s", wording.Count(len(instances), "boot"), group, evidence(latest))
}

func (w *waiter) latestRefusal() string {
	if len(w.refusals) == 0 {
		return ""
	}
	group := slices.Min(slices.Collect(maps.Keys(w.refusals)))
	return "\nThe latest refused boot of " + group + ":\n" + evidence(w.refusals[group])
}

func evidence(v fleet.Verdict) string {
	lines := []string{fmt.Sprintf("%s (%s) at %s: %s: %s", v.Instance, v.Image, wording.Timestamp(v.Decided), v.Outcome, v.Reason)}
	if v.Cause == fleet.CauseGateOff {
		v.Remedy = "A wait needs verdicts: give the group's policy the mode roll, and a gate.mode other than off."
	}
	for _, part := range []struct{ label, text string }{
		{"Remedy: ", v.Remedy}, {"Module: ", v.Module}, {"Detail: ", v.Detail}, {"The end of its log:\n", v.Tail},
	} {
		if part.text != "" {
			lines = append(lines, part.label+part.text)
		}
	}
	return strings.Join(lines, "\n")
}

// notReady takes amiroll's own words in the first line, and text from an instance only after it.
func notReady(format string, args ...any) error {
	return &api.NotReadyError{Message: fmt.Sprintf(format, args...)}
}

func isNotReady(err error) bool {
	_, is := errors.AsType[*api.NotReadyError](err)
	return is
}
