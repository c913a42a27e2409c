package page

import (
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/window"
	"github.com/amiroll/amiroll/internal/wording"
)

const (
	// LookBack is how much of a real install's past the page shows.
	LookBack = 14 * day
	// LookAhead is the furthest that the timeline reaches past now.
	LookAhead = 35 * day
)

// Live is what a real install's control function has answered.
type Live struct {
	Source
	Status api.Status
	// History holds the entries of the last LookBack, in any order.
	History []api.Entry
}

// Status draws the page of one real install, or of several.
func Status(w io.Writer, lives ...Live) error {
	status, history := merge(lives)
	var sources []Source
	for _, live := range lives {
		sources = append(sources, live.Source)
	}
	r := Report{
		Title: titleOf(sources), Sources: sources, Status: status, History: history, From: status.Now.Add(-LookBack),
		Schedules: map[string]Schedule{},
		Gaps: fmt.Sprintf("Past windows are drawn from the policies as they are now. Boots are those with a verdict, in %d of the %s.",
			len(status.Verdicts), wording.Count(len(status.Workloads), "workload")),
	}
	var calendars []window.Calendar
	for _, name := range slices.Sorted(maps.Keys(status.Calendars)) {
		calendar, err := calendarOf(status.Calendars[name])
		if err != nil {
			r.Status.Problems = append(slices.Clip(r.Status.Problems), fleet.Problem{
				Reason: "of policy " + name + ", only the next window is drawn: " + err.Error(), Remedy: "Use the command of the install's own release.",
			})
			continue
		}
		calendars = append(calendars, calendar)
		r.Schedules[name] = Schedule{}.With(calendar, r.From, status.Now.Add(LookAhead))
	}
	names := map[string]string{}
	for _, workload := range status.Workloads {
		maps.Copy(names, workload.ImageNames)
	}
	for id, image := range r.images() {
		names[id] = image.Name
	}
	r.Words = NewWords(calendars, names)
	for _, workload := range slices.Sorted(maps.Keys(status.Verdicts)) {
		for _, verdict := range status.Verdicts[workload] {
			if !verdict.Decided.Before(r.From) {
				r.Boots = append(r.Boots, bootOf(workload, verdict))
			}
		}
	}
	return Write(w, r)
}

func calendarOf(given api.Calendar) (window.Calendar, error) {
	calendar := window.Calendar{Freezes: given.Freezes}
	for _, each := range given.Windows {
		read, err := window.New(each.Cron, each.Duration, each.Timezone)
		if err != nil {
			return window.Calendar{}, err
		}
		calendar.Windows = append(calendar.Windows, read)
	}
	return calendar, nil
}

func bootOf(workload string, verdict fleet.Verdict) Boot {
	boot := Boot{workload, verdict.Instance, verdict.Image, verdict.Launched, verdict.Decided, Admitted, &verdict}
	switch {
	case !verdict.Held:
		// It may have been launched months ago: what counts is when it was looked at.
		boot.Fate, boot.From = NotHeld, verdict.Decided
	case verdict.Refused():
		boot.Fate = Abandoned
	}
	if boot.From.IsZero() {
		boot.From = boot.Until
	}
	return boot
}

// WantsVerdicts names the workloads whose verdicts the page has most use for, as many as it draws rollouts.
func WantsVerdicts(live Live) []string {
	rollouts := Report{Status: live.Status, History: live.History}.events().rollouts
	var names []string
	for _, ro := range slices.SortedStableFunc(slices.Values(rollouts), byInterest) {
		names = append(names, ro.Workload)
	}
	rank := func(name string) int {
		if at := slices.Index(names, name); at >= 0 {
			return at
		}
		return len(names)
	}
	// Only workloads that still exist may be asked for.
	var wanted []string
	for _, workload := range byUrgency(live.Status.Workloads) {
		wanted = append(wanted, workload.Name)
	}
	slices.SortStableFunc(wanted, func(a, b string) int { return rank(a) - rank(b) })
	return wanted[:min(len(wanted), cardsDrawn)]
}
