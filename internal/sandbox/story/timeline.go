package story

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/page"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/window"
	"github.com/amiroll/amiroll/internal/wording"
)

// quietAfter is how long nothing must happen to end a scene.
const quietAfter = time.Hour

// schedulesOf follows each policy through its changes, and also returns every calendar that was ever in force.
func schedulesOf(journal []sim.Entry, until time.Time) (map[string]page.Schedule, []window.Calendar) {
	type term struct {
		calendar window.Calendar
		since    time.Time
	}
	schedules, inForce := map[string]page.Schedule{}, map[string]term{}
	var calendars []window.Calendar
	end := func(policy string, at time.Time) {
		if ending, found := inForce[policy]; found {
			schedules[policy] = schedules[policy].With(ending.calendar, ending.since, at)
			delete(inForce, policy)
		}
	}
	for _, entry := range journal {
		switch f := entry.Fact.(type) {
		case account.PolicySet:
			end(f.Name, entry.At)
			inForce[f.Name], calendars = term{f.Policy.Calendar, entry.At}, append(calendars, f.Policy.Calendar)
		case account.PolicyRemoved:
			end(f.Name, entry.At)
		}
	}
	for policy := range inForce {
		end(policy, until)
	}
	return schedules, calendars
}

// timeline orders the lines into scenes, each summarised if it is long, with the quiet between them.
func (t *teller) timeline(start, end time.Time) []Line {
	openings, idle := t.windows(end)
	lines := append(openings, t.lines...)
	slices.SortStableFunc(lines, func(a, b Line) int { return a.At.Compare(b.At) })
	var told, scene, faults []Line
	last := start
	// pause ends the scene if the next thing comes much later. Faults in between are then only counted.
	pause := func(until time.Time) {
		if until.Sub(last) < quietAfter {
			scene = append(scene, faults...)
		} else {
			told, scene = append(append(told, summarise(scene)...), quiet(last, until, idle, len(faults))), nil
		}
		faults = nil
	}
	for _, line := range lines {
		if line.fault {
			faults = append(faults, line)
			continue
		}
		pause(line.At)
		scene, last = append(scene, line), line.At
	}
	pause(end)
	return append(told, summarise(scene)...)
}

// windows gives a line to each freeze and to each window in which a rollout started, and returns when the others opened.
func (t *teller) windows(end time.Time) (lines []Line, idle []time.Time) {
	starts := map[string][]time.Time{}
	for _, entry := range t.records.history {
		if entry.Kind == rollout.EventStarted && entry.Origin == nil {
			starts[entry.Policy] = append(starts[entry.Policy], entry.At)
		}
	}
	for _, policy := range slices.Sorted(maps.Keys(t.page.Schedules)) {
		schedule := t.page.Schedules[policy]
		for _, opening := range schedule.Windows {
			during := func(at time.Time) bool { return !at.Before(opening.Opens) && at.Before(opening.Closes) }
			if slices.ContainsFunc(starts[policy], during) {
				text := fmt.Sprintf("the window of policy %s opens, for %s", policy, page.Length(opening.Opens, opening.Closes))
				lines = append(lines, Line{At: opening.Opens, Text: text, Tone: page.Busy})
			} else {
				idle = append(idle, opening.Opens)
			}
		}
		for _, freeze := range schedule.Freezes {
			if freeze.From.Before(end) {
				lines = append(lines, Line{At: freeze.From, Text: fmt.Sprintf("policy %s is frozen until %s", policy, t.words.Time(freeze.Until))})
			}
		}
	}
	return lines, idle
}

func quiet(from, until time.Time, idle []time.Time, faults int) Line {
	text := "nothing changes for " + window.FormatDuration(until.Sub(from).Round(time.Minute))
	passed := 0
	for _, opens := range idle {
		if opens.After(from) && opens.Before(until) {
			passed++
		}
	}
	if passed > 0 {
		text += ", through " + wording.Count(passed, "window")
	}
	if faults > 0 {
		text += " (" + wording.Count(faults, "failed invocation") + ")"
	}
	return Line{At: from, Until: until, Text: text, Quiet: true}
}
