package page

import (
	"fmt"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/wording"
)

type fleetView struct {
	Headline string
	Tiles    []tile
	Notices  []notice
	// Rows are shown, and MoreRows folded away.
	Rows, MoreRows []*fleetRow
	Images         []*imageRow
}

type tile struct {
	Count int
	state
}

type notice struct {
	Tone                  Tone
	Label, Reason, Remedy string
}

// fleetRow is the workloads of which the table would say the same.
type fleetRow struct {
	rowText
	Names    []string
	Warnings []fleet.Problem
	// Watched says which of their groups are watched, and why.
	Watched []string
}

type rowText struct {
	state
	Flags, Policy, Runs, Age string
	Reason, Remedy           string
	Outlook, Deadline        string
	Late                     bool
}

func (r Report) fleet() fleetView {
	const rowsShown = 14
	workloads := byUrgency(r.Status.Workloads)
	view := fleetView{Headline: r.headline(), Notices: r.notices(), Images: r.imageRows(workloads)}
	for _, each := range states {
		view.Tiles = append(view.Tiles, tile{state: each})
	}
	var rows []*fleetRow
	found := map[rowText]*fleetRow{}
	for _, w := range workloads {
		key := r.rowText(w)
		// One that is blocked or rolling may be overdue too.
		if view.Tiles[api.UrgencyOf(w)].Count++; w.Overdue && api.UrgencyOf(w) != api.Overdue {
			view.Tiles[api.Overdue].Count++
		}
		if found[key] == nil {
			found[key] = &fleetRow{rowText: key}
			rows = append(rows, found[key])
		}
		same := found[key]
		same.Names, same.Watched = append(same.Names, w.Name), append(same.Watched, watchedOf(w)...)
		for _, warning := range w.Warnings {
			if warning.Reason = r.Words.Text(warning.Reason); !slices.Contains(same.Warnings, warning) {
				same.Warnings = append(same.Warnings, warning)
			}
		}
	}
	view.Rows, view.MoreRows = firstOf(rows, rowsShown)
	return view
}

func (r Report) headline() string {
	all, urgent, pending := len(r.Status.Workloads), 0, 0
	for _, w := range r.Status.Workloads {
		if api.NeedsAttention(w) {
			urgent++
		} else if api.UrgencyOf(w) != api.Current {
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
	switch missing := unreachedHeadline(r.Sources); {
	case missing != "":
		return missing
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
	notices := installNotices(r.Sources)
	for _, problem := range r.Status.Problems {
		notices = append(notices, notice{Bad, "problem", r.Words.Text(problem.Reason), problem.Remedy})
	}
	for _, quarantine := range r.Status.Quarantines {
		notices = append(notices, notice{Bad, "quarantine", r.Words.Text(quarantine.Reason), quarantine.Remedy})
	}
	for _, found := range r.Status.Stranded {
		notices = append(notices, notice{Bad, "not covered", r.Words.Text(found.String()), found.Remedy})
	}
	for _, bypass := range r.Status.Bypasses {
		// One that has ended is listed only where it makes an exception to an earlier one.
		if whom := api.Selected(bypass.Selector); bypass.Until.After(r.Status.Now) {
			notices = append(notices, notice{Tone: Warn, Label: "bypass", Reason: "the gate admits unchecked for " + whom + ", until " + r.Words.Time(bypass.Until) + ": " + bypass.Reason})
		} else {
			notices = append(notices, notice{Tone: Plain, Label: "bypass ended", Reason: "for " + whom + ": " + bypass.Reason})
		}
	}
	for _, pause := range r.Status.Pauses {
		shown := notice{Tone: Warn, Label: "pause", Reason: api.Selected(pause.Selector) + ", since " + r.Words.Time(pause.At)}
		if pause.Resume {
			shown.Tone, shown.Label = Plain, "resumed"
		} else if !pause.Until.IsZero() {
			shown.Reason += " and until " + r.Words.Time(pause.Until)
		}
		shown.Reason += ": " + pause.Reason
		notices = append(notices, shown)
	}
	return notices
}

func (r Report) rowText(w rollout.Status) rowText {
	s := rowText{state: stateOf(w), Policy: w.Policy, Runs: strings.Join(r.running(w), "\n"), Reason: r.Words.Text(w.Reason), Late: w.MissesDeadline || w.Overdue}
	urgency := api.UrgencyOf(w)
	if urgency == api.Current && w.Reason == "" {
		s.Reason = "on the alias's present image"
	}
	if w.ImageAgeDays != nil {
		s.Age = wording.Count(*w.ImageAgeDays, "day") + " old"
	}
	if urgency != api.Current && urgency != api.Rolling {
		s.Remedy = w.Remedy
	}
	s.Flags = strings.Join(flagsOf(w), ",\n")
	s.Outlook, s.Deadline = r.outlook(w), r.deadline(w)
	return s
}

// outlook gives days, not minutes, so that workloads that wait for the same window share a row.
func (r Report) outlook(w rollout.Status) string {
	switch {
	case w.Forecast != nil:
		return "current by " + r.Words.Format(*w.Forecast, "Mon 2 Jan")
	case w.BehindSince != nil:
		return "no forecast"
	case w.NextWindow != nil:
		return "window " + r.Words.Time(*w.NextWindow)
	}
	return ""
}

func (r Report) deadline(w rollout.Status) string {
	if w.Deadline == nil {
		return ""
	}
	text := "deadline " + r.Words.Format(*w.Deadline, "Mon 2 Jan")
	switch {
	case w.Overdue:
		return "missed " + text
	case w.MissesDeadline:
		return text + " at risk"
	}
	return text
}

func flagsOf(w rollout.Status) (flags []string) {
	flag := func(set bool, text string) {
		if set {
			flags = append(flags, text)
		}
	}
	flag(w.ActionNeeded, "needs a person")
	flag(api.UrgencyOf(w) == api.Rolling, spaced(string(w.Phase)))
	flags = append(flags, progressOf(w)...)
	flag(w.Overdue && api.UrgencyOf(w) != api.Overdue, "overdue")
	flag(len(watchedOf(w)) > 0, "watched")
	flag(w.Paused, "paused")
	flag(w.Observing, "observed only")
	flag(w.Bypassed != nil, "gate bypassed")
	return flags
}

func watchedOf(w rollout.Status) (lines []string) {
	for _, group := range w.Groups {
		if group.Watched {
			lines = append(lines, group.Name+" is watched: "+group.Reason)
		}
	}
	return lines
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
