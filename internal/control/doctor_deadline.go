package control

import (
	"fmt"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/window"
	"github.com/amiroll/amiroll/internal/wording"
)

// checkDeadlines finds policies whose own rules keep an image waiting past their deadline, however well all goes.
func (e *doctorRun) checkDeadlines(policies policy.Set) {
	for _, name := range policies.Names() {
		if problem, found := deadlineProblem(policies.Policies, name, e.now); found {
			e.add(api.Warning, "", problem)
		}
	}
}

func deadlineProblem(policies map[string]policy.Policy, name string, now time.Time) (fleet.Problem, bool) {
	const remedy = "Raise its deadline, lower min_image_age or bake, or add a window."
	rules := policies[name]
	start := func(published time.Time) time.Time {
		return earliestStart(policies, name, published, map[string]time.Time{})
	}
	deadline := window.FormatDuration(rules.Deadline)
	if least := leastWait(policies, name, map[string]time.Duration{}); least >= rules.Deadline && len(rules.Calendar.Windows) > 0 {
		return fleet.Problem{Code: "deadline-unreachable", Remedy: remedy, Reason: fmt.Sprintf(
			"the policy %s cannot meet its deadline of %s: minimum ages and earlier policies' bakes hold a new image back for %s", name, deadline, window.FormatDuration(least))}, true
	}
	published, wait := longestWait(start, now.Truncate(time.Hour), rules.Deadline)
	return fleet.Problem{Code: "deadline-unreachable", Remedy: remedy, Reason: fmt.Sprintf(
		"the policy %s cannot always meet its deadline of %s: by its windows, minimum age, bakes and earlier policies, an image that is new at %s may wait %s for a rollout",
		name, deadline, wording.Timestamp(published), window.FormatDuration(wait.Truncate(time.Minute)))}, !published.IsZero()
}

// leastWait is how long a new image is held back, whatever the windows.
func leastWait(policies map[string]policy.Policy, name string, known map[string]time.Duration) time.Duration {
	if _, found := known[name]; !found {
		known[name] = policies[name].MinImageAge
		for _, earlier := range policies[name].After {
			known[name] = max(known[name], leastWait(policies, earlier, known)+policies[earlier].Bake)
		}
	}
	return known[name]
}

// earliestStart is when an image can first be rolled, if the one before it has only just begun to bake; zero if no window comes.
// Freezes are left out: they are meant to hold things up.
func earliestStart(policies map[string]policy.Policy, name string, published time.Time, known map[string]time.Time) time.Time {
	if at, found := known[name]; found {
		return at
	}
	known[name] = time.Time{}
	rules := policies[name]
	calendar := window.Calendar{Windows: rules.Calendar.Windows}
	ready := published.Add(rules.MinImageAge)
	if _, open := calendar.Open(published); open {
		ready = fleet.Later(ready, published.Add(rules.Bake))
	}
	for _, earlier := range rules.After {
		if at := earliestStart(policies, earlier, published, known); !at.IsZero() {
			ready = fleet.Later(ready, at.Add(policies[earlier].Bake))
		}
	}
	if _, open := calendar.Open(ready); !open {
		next, _ := calendar.Next(ready)
		ready = next.Opens
	}
	known[name] = ready
	return ready
}

// longestWait searches a year, to the hour, for the worst time to publish; zero if none waits for longer than the limit.
// A later image starts no sooner, which rules out most stretches by their ends.
func longestWait(start func(time.Time) time.Time, from time.Time, limit time.Duration) (worst time.Time, wait time.Duration) {
	var search func(first time.Time, hours int)
	search = func(first time.Time, hours int) {
		at := start(first.Add(time.Duration(hours-1) * time.Hour))
		switch {
		case at.IsZero() && hours == 1, !at.IsZero() && at.Sub(first) <= max(wait, limit), at.IsZero() && start(first).IsZero():
		case hours == 1:
			worst, wait = first, at.Sub(first)
		default:
			search(first, hours/2)
			search(first.Add(time.Duration(hours/2)*time.Hour), hours-hours/2)
		}
	}
	search(from, 366*24)
	return worst, wait
}
