package page

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/wording"
)

// state is where a workload stands, for one who must decide what to look at first.
type state struct {
	Label string
	Tone  Tone
	rank  int
}

// The states, most urgent first.
var (
	failed     = state{"failed", Bad, 0}
	blocked    = state{"blocked", Bad, 1}
	rolledBack = state{"rolled back", Bad, 2}
	overdue    = state{"overdue", Warn, 3}
	rolling    = state{"rolling", Busy, 4}
	behind     = state{"behind", Plain, 5}
	current    = state{"current", Good, 6}
)

func stateOf(w rollout.Status) state {
	switch {
	case w.Phase == rollout.Failed:
		return failed
	case w.Phase == rollout.Blocked:
		return blocked
	case w.Phase == rollout.RolledBack:
		return rolledBack
	case underWay(w.Phase):
		return rolling
	case w.Overdue:
		return overdue
	case w.Phase == rollout.Current:
		return current
	}
	return behind
}

func ageOf(w rollout.Status) int {
	if w.ImageAgeDays == nil {
		return -1
	}
	return *w.ImageAgeDays
}

func byUrgency(workloads []rollout.Status) []rollout.Status {
	return slices.SortedStableFunc(slices.Values(workloads), func(a, b rollout.Status) int {
		return cmp.Or(stateOf(a).rank-stateOf(b).rank, ageOf(b)-ageOf(a), cmp.Compare(a.Name, b.Name))
	})
}

func spaced(word string) string { return strings.ReplaceAll(word, "-", " ") }

type fleetView struct {
	Headline string
	Tiles    []tile
	Notices  []notice
	// Cohorts are shown, and MoreCohorts folded away.
	Cohorts, MoreCohorts []*cohort
	Images               []*imageRow
}

type tile struct {
	Count int
	state
}

type notice struct {
	Tone                  Tone
	Label, Reason, Remedy string
}

// cohort is the workloads of which the table would say the same.
type cohort struct {
	standing
	Names    []string
	Warnings []fleet.Problem
}

type standing struct {
	state
	Flags, Policy, Runs, Age string
	Reason, Remedy           string
	Outlook, Deadline        string
	Late                     bool
}

// imageRow is the workloads whose oldest image is one and the same.
type imageRow struct {
	Name, ID, Age string
	Width         string
	Workloads     []square
	days          int
}

type square struct {
	Tone Tone
	Tip  string
}

func (r Report) fleet() fleetView {
	const cohortsShown = 14
	workloads := byUrgency(r.Status.Workloads)
	view := fleetView{Headline: r.headline(), Notices: r.notices(), Images: r.imageRows(workloads)}
	for _, each := range []state{failed, blocked, rolledBack, overdue, rolling, behind, current} {
		view.Tiles = append(view.Tiles, tile{state: each})
	}
	var cohorts []*cohort
	found := map[standing]*cohort{}
	for _, w := range workloads {
		key := r.standing(w)
		view.Tiles[key.rank].Count++
		if found[key] == nil {
			found[key] = &cohort{standing: key}
			cohorts = append(cohorts, found[key])
		}
		same := found[key]
		same.Names = append(same.Names, w.Name)
		for _, warning := range w.Warnings {
			if warning.Reason = r.Words.Text(warning.Reason); !slices.Contains(same.Warnings, warning) {
				same.Warnings = append(same.Warnings, warning)
			}
		}
	}
	view.Cohorts, view.MoreCohorts = firstOf(cohorts, cohortsShown)
	return view
}

func (r Report) headline() string {
	all, urgent, pending := len(r.Status.Workloads), 0, 0
	for _, w := range r.Status.Workloads {
		if rank := stateOf(w).rank; rank <= overdue.rank {
			urgent++
		} else if rank < current.rank {
			pending++
		}
	}
	of := func(n int, singular, plural string) string {
		if all == 1 {
			return r.Status.Workloads[0].Name + " " + singular
		}
		if n == 1 {
			plural = singular
		}
		return fmt.Sprintf("%d of %s %s", n, wording.Count(all, "workload"), plural)
	}
	switch {
	case r.Status.Stale:
		return "This may be out of date"
	case all == 0:
		return "No workloads"
	case urgent > 0:
		return of(urgent, "needs attention", "need attention")
	case pending > 0:
		return of(pending, "is not current yet", "are not current yet")
	}
	return of(all, "is current", "are current")
}

func (r Report) notices() []notice {
	var notices []notice
	for _, problem := range r.Status.Problems {
		notices = append(notices, notice{Bad, "problem", r.Words.Text(problem.Reason), problem.Remedy})
	}
	for _, quarantine := range r.Status.Quarantines {
		notices = append(notices, notice{Bad, "quarantine", r.Words.Text(quarantine.Reason), quarantine.Remedy})
	}
	for _, bypass := range r.Status.Bypasses {
		notices = append(notices, notice{Tone: Warn, Label: "bypass", Reason: "the gate admits unchecked until " + r.Words.Time(bypass.Until) + ": " + bypass.Reason})
	}
	for _, pause := range r.Status.Pauses {
		if !pause.Resume {
			notices = append(notices, notice{Tone: Warn, Label: "pause", Reason: "since " + r.Words.Time(pause.At) + ": " + pause.Reason})
		}
	}
	return notices
}

func (r Report) standing(w rollout.Status) standing {
	s := standing{state: stateOf(w), Policy: w.Policy, Runs: strings.Join(r.running(w), "\n"), Reason: r.Words.Text(w.Reason), Late: w.MissesDeadline || w.Overdue}
	if w.Phase == rollout.Current && w.Reason == "" {
		s.Reason = "on the alias's present image"
	}
	if w.ImageAgeDays != nil {
		s.Age = wording.Count(*w.ImageAgeDays, "day") + " old"
	}
	if s.state != current && s.state != rolling {
		s.Remedy = w.Remedy
	}
	var flags []string
	flag := func(set bool, text string) {
		if set {
			flags = append(flags, text)
		}
	}
	flag(s.state == rolling, spaced(string(w.Phase)))
	flags = append(flags, progressOf(w)...)
	flag(w.Overdue && s.state != overdue, "overdue")
	flag(w.Paused, "paused")
	flag(w.Observing, "observed only")
	flag(w.Bypassed != nil, "gate bypassed")
	s.Flags = strings.Join(flags, "\n")
	// Days, not minutes, so that workloads that wait for the same window share a row.
	switch {
	case w.Forecast != nil:
		s.Outlook = "current by " + r.Words.Format(*w.Forecast, "Mon 2 Jan")
	case w.BehindSince != nil:
		s.Outlook = "no forecast"
	case w.NextWindow != nil:
		s.Outlook = "window " + r.Words.Time(*w.NextWindow)
	}
	if w.Deadline != nil {
		s.Deadline = "deadline " + r.Words.Format(*w.Deadline, "Mon 2 Jan")
		if w.Overdue {
			s.Deadline = "missed " + s.Deadline
		} else if w.MissesDeadline {
			s.Deadline += " at risk"
		}
	}
	return s
}

func progressOf(w rollout.Status) (parts []string) {
	if p := w.Progress; p != nil && p.Total > 0 {
		parts = append(parts, fmt.Sprintf("%d of %d done", p.Done, p.Total))
	}
	if p := w.Progress; p != nil && p.Held > 0 {
		parts = append(parts, fmt.Sprintf("%d held", p.Held))
	}
	return parts
}

func (r Report) running(w rollout.Status) []string {
	var names []string
	for _, image := range w.Runs {
		names = append(names, r.Words.Name(image.ID))
	}
	return names
}

func (r Report) imageRows(workloads []rollout.Status) []*imageRow {
	rows, oldest := map[string]*imageRow{}, 1
	for _, w := range workloads {
		row := &imageRow{Name: "no image seen running", days: -1}
		if len(w.Runs) > 0 {
			image := slices.MinFunc(w.Runs, func(a, b rollout.RunningImage) int { return r.created(a).Compare(r.created(b)) })
			row = &imageRow{Name: r.Words.Name(image.ID), ID: image.ID, Age: "age unknown", days: ageOf(w)}
		}
		if rows[row.ID] == nil {
			rows[row.ID] = row
		}
		row, oldest = rows[row.ID], max(oldest, row.days)
		row.Workloads = append(row.Workloads, square{stateOf(w).Tone, w.Name + ": " + stateOf(w).Label})
	}
	for _, row := range rows {
		if row.Width = percent(max(0, float64(row.days)/float64(oldest))); row.days >= 0 {
			row.Age = wording.Count(row.days, "day")
		}
	}
	return slices.SortedFunc(maps.Values(rows), func(a, b *imageRow) int { return cmp.Or(b.days-a.days, cmp.Compare(a.ID, b.ID)) })
}

// created puts an image of unknown age last.
func (r Report) created(image rollout.RunningImage) time.Time {
	if image.Created.IsZero() {
		return r.Status.Now.Add(day)
	}
	return image.Created
}
