// Package story tells a simulated run as a timeline and as a page, from the sandbox's journal and amiroll's own answers.
package story

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/page"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/wording"
)

// Story is a run in words. Its text is not escaped.
type Story struct {
	// Before and After say how things stood at the start and at the end.
	Before, Timeline, After []Line
	// Page is the same run, to be drawn. It has no title yet.
	Page page.Report
}

// Line is one thing that happened, or several alike.
type Line struct {
	// At is zero outside the timeline. Until is the time of the last of several.
	At, Until time.Time
	// Who is empty for what concerns the whole account.
	Who, Text string
	Tone      page.Tone
	// Remedy is amiroll's advice, if it gave any.
	Remedy string
	// Quiet marks a line that stands for a stretch in which nothing happened.
	Quiet bool

	// several words many lines alike, after their count; such lines are those with the same several and Tone.
	// A line without it is like only those with the same Text.
	several string
	// whole is set where Who is a workload, not a group.
	whole bool
	// fault is set for a function that died, which by itself does not end a quiet stretch.
	fault bool
	// detail is set where a summary can do without the line.
	detail bool
}

// teller reads the journal once, in order.
type teller struct {
	*cast
	account *account.Account
	records records
	words   page.Words
	page    page.Report
	lines   []Line

	// lineOf is the latest line about each instance, for a fact that completes it.
	lineOf map[string]int
	// holds and steps are those not yet ended, as places in the page's lists.
	holds, steps map[string]int
}

// Tell puts a run into words. The account comes from sandbox.New, which sets the checkers going, and must not be closed yet.
func Tell(a *account.Account, report account.Report) Story {
	t := &teller{account: a, records: readRecords(a), lineOf: map[string]int{}, holds: map[string]int{}, steps: map[string]int{}}
	t.cast = newCast(a, t.records.status)
	schedules, calendars := schedulesOf(a.World.Journal, report.End.Add(page.LookAhead))
	t.words = page.NewWords(calendars, t.names)
	t.page = page.Report{
		Status: t.records.status, From: report.Start, History: t.records.history, Schedules: schedules, Words: t.words,
		Gaps: fmt.Sprintf("Simulated with seed %d; no AWS account was used.", report.Seed),
	}
	t.page.Status.Now = report.End
	for _, entry := range a.World.Journal {
		t.tell(entry)
	}
	t.tellProbes()
	t.page.Simulation = t.simulation(report)
	return Story{Before: t.before(), Timeline: t.timeline(report.Start, report.End), After: t.after(), Page: t.page}
}

func (t *teller) simulation(report account.Report) *page.Simulation {
	run := &page.Simulation{Finding: "The promise checkers found nothing: no violations.", Warnings: slices.Concat(report.Warnings, t.records.failures)}
	for _, violation := range report.Violations {
		run.Violations = append(run.Violations, t.words.Time(violation.At)+": "+t.words.Text(violation.String()))
	}
	if len(run.Violations) > 0 {
		run.Finding = "The checkers found " + wording.Count(len(run.Violations), "violation") + "."
	}
	return run
}

// say adds a line, with ids and times put as people say them.
func (t *teller) say(line Line) {
	line.Text, line.several = t.words.Text(line.Text), t.words.Text(line.several)
	t.lines = append(t.lines, line)
}

func (t *teller) before() []Line {
	var lines []Line
	for _, who := range slices.Sorted(maps.Keys(t.seeded)) {
		line := Line{Who: who, Text: t.serving(t.seeded[who])}
		if t.pooled[who] {
			line.Text += ", warm pool included"
		}
		lines = append(lines, line)
	}
	lines = foldState(lines)
	for _, entry := range t.account.World.Journal {
		if set, ok := entry.Fact.(account.PolicySet); ok && entry.At.Equal(t.page.From) {
			lines = append(lines, Line{Who: "policy " + set.Name, Text: t.describePolicy(set, entry.At)})
		}
	}
	if len(t.page.Boots) > 0 {
		lines = append(lines, Line{Who: "the gate", Text: "a lifecycle hook that holds each new instance until cloud-init has been checked"})
	}
	return lines
}

func (t *teller) serving(byImage map[string]int) string {
	var parts []string
	for _, image := range slices.Sorted(maps.Keys(byImage)) {
		parts = append(parts, wording.Count(byImage[image], "instance")+" on "+t.words.Name(image))
	}
	if len(parts) == 0 {
		return "no instances"
	}
	return strings.Join(parts, ", ")
}

// after gives the account's own view of each group first, and then amiroll's.
func (t *teller) after() []Line {
	var groups []Line
	for _, tally := range t.account.Compute.Tallies() {
		where := compute.Where{Group: tally.LogicalID}
		if tally.Stack != nil {
			where = compute.Where{Stack: *tally.Stack, Path: tally.LogicalID}
		}
		text := t.serving(tally.InService)
		if tally.Launched > 0 {
			text += fmt.Sprintf("; %d launched, %d abandoned, never fewer than %d in service", tally.Launched, tally.Abandoned, tally.MinInService)
			if tally.MinServing != nil {
				text += fmt.Sprintf(" or %d healthy", *tally.MinServing)
			}
		}
		if len(tally.InService) != 1 || tally.InService[tally.LaunchImage] == 0 {
			text += "; new instances boot " + t.words.Name(tally.LaunchImage)
		}
		groups = append(groups, Line{Who: t.label(where), Text: text})
	}
	for _, stack := range t.account.Stacks.Summaries() {
		if strings.HasSuffix(stack.Status, "_FAILED") || strings.HasSuffix(stack.Status, "_IN_PROGRESS") {
			groups = append(groups, Line{Who: stack.Name, whole: true, Text: "the stack is " + stack.Status, Tone: page.Warn})
		}
	}
	return slices.Concat(foldState(groups), t.neverServed(), foldState(t.statusLines(time.Time{}, t.records.status)))
}

// neverServed names the images that were launched, but of which no instance entered service.
func (t *teller) neverServed() []Line {
	launches := map[string]int{}
	for _, boot := range t.page.Boots {
		if boot.Fate == page.Abandoned {
			launches[boot.Image]++
		}
	}
	for _, tally := range t.account.Compute.Tallies() {
		for _, image := range tally.EverInService {
			delete(launches, image)
		}
	}
	var lines []Line
	for _, image := range slices.Sorted(maps.Keys(launches)) {
		lines = append(lines, Line{Who: t.words.Name(image), Text: "never served: " + wording.Count(launches[image], "instance") + " stopped at the gate"})
	}
	return lines
}
