package page

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/wording"
)

// Audit is one install's answer to report.
type Audit struct {
	Source
	api.Report
}

type patchingView struct {
	Title, Period, Headline, Footer string
	Tiles                           []tile
	Notices                         []notice
	Patches                         []patchRow
	Overrides                       []overrideRow
	Unmanaged                       []unmanagedRow
	// ListsUnmanaged is false where having none says nothing.
	ListsUnmanaged bool
}

type patchRow struct {
	state
	Workload, Policy, Image, ID   string
	Available, Due, Patched, Days string
	Why                           string
}

type overrideRow struct{ When, By, What, Workloads, Reason string }

type unmanagedRow struct{ Name, Image, ID, Age string }

// Patching draws a report for an auditor. Nothing on it is folded away, so that it prints whole.
func Patching(w io.Writer, audits ...Audit) error {
	view := patchingView{ListsUnmanaged: true}
	var sources []Source
	var patches []api.Patch
	for _, audit := range audits {
		sources, patches = append(sources, audit.Source), append(patches, audit.Patches...)
		view.ListsUnmanaged = view.ListsUnmanaged && audit.ListsUnmanaged()
		if !audit.Now.IsZero() {
			view.Period = instant(&audit.Since) + " to " + instant(&audit.Until) + " · times are UTC"
			view.Footer = "Made at " + instant(&audit.Now) + " by version " + audit.Version + "."
		}
		view.add(audit)
	}
	view.Title, view.Notices = titleOf(sources), append(installNotices(sources), view.Notices...)
	slices.SortStableFunc(view.Patches, func(a, b patchRow) int { return worseFirst(a.Tone, b.Tone) })
	slices.SortStableFunc(view.Overrides, func(a, b overrideRow) int { return cmp.Compare(a.When, b.When) })
	summary := api.Summarize(patches)
	view.Tiles = []tile{
		{summary.Overdue, state{"overdue", Bad}}, {summary.Late, state{"late", Warn}}, {summary.Open, state{"open", Busy}},
		{summary.InTime, state{"in time", Good}}, {summary.Dropped + summary.Undated, state{"not judged", Plain}},
	}
	view.Headline = patchingHeadline(summary, sources)
	if summary.MedianDays != nil {
		view.Footer = fmt.Sprintf("The median time to patch is %.1f days. %s", *summary.MedianDays, view.Footer)
	}
	return execute(w, "patching.html", view)
}

func patchingHeadline(summary api.Summary, sources []Source) string {
	judged := summary.InTime + summary.Late + summary.Overdue
	if missing := unreachedHeadline(sources); missing != "" {
		return missing
	} else if judged == 0 {
		return "No patch is known to have been made or fallen due"
	}
	return fmt.Sprintf("%d of %d patched in time", summary.InTime, judged)
}

func unreachedHeadline(sources []Source) string {
	if n := len(slices.DeleteFunc(slices.Clone(sources), func(s Source) bool { return s.Unreached == nil })); n > 0 {
		return fmt.Sprintf("%d of %s could not be reached", n, wording.Count(len(sources), "install"))
	}
	return ""
}

func (v *patchingView) add(audit Audit) {
	for _, gap := range audit.Gaps {
		v.Notices = append(v.Notices, notice{Warn, "incomplete", audit.says(gap.Reason), audit.aim(gap.Remedy)})
	}
	names := map[string]string{}
	for _, patch := range audit.Patches {
		names[patch.Image] = cmp.Or(patch.ImageName, names[patch.Image])
	}
	words := NewWords(nil, names)
	for _, patch := range audit.Patches {
		row := patchRow{
			state: state{string(patch.State), patchTone(patch)}, Workload: audit.own(patch.Workload), Policy: patch.Policy, Image: patch.Subject(), ID: patch.Image,
			Available: instant(patch.Available), Due: instant(patch.Due), Patched: instant(patch.Patched), Days: "–", Why: words.Text(patch.Explanation()),
		}
		if patch.Days != nil {
			row.Days = fmt.Sprintf("%.1f", *patch.Days)
		}
		v.Patches = append(v.Patches, row)
	}
	for _, override := range audit.Overrides {
		v.Overrides = append(v.Overrides, overrideRow{
			instant(&override.At), cmp.Or(override.By, "no name given"), audit.says(override.Summary), strings.Join(override.Workloads, ", "), override.Reason,
		})
	}
	for _, group := range audit.Unmanaged {
		row := unmanagedRow{audit.own(group.Name), cmp.Or(group.ImageName, group.Image, "–"), group.Image, "–"}
		if group.ImageAgeDays != nil {
			row.Age = wording.Count(*group.ImageAgeDays, "day")
		}
		v.Unmanaged = append(v.Unmanaged, row)
	}
}

func patchTone(patch api.Patch) Tone {
	switch {
	case patch.State == api.PatchOverdue:
		return Bad
	case patch.Missed():
		return Warn
	case patch.State == api.PatchOpen:
		return Busy
	case patch.Met != nil:
		return Good
	}
	return Plain
}

func instant(at *time.Time) string {
	if at == nil {
		return "–"
	}
	return at.UTC().Format("2006-01-02 15:04")
}
