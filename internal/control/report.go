package control

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/settings"
	"github.com/amiroll/amiroll/internal/store"
	"github.com/amiroll/amiroll/internal/wording"
)

// reportRun fills one page of a report.
type reportRun struct {
	*Handler
	api.Report
	kept   records
	filter historyFilter
	// from and to are the period, to the instant.
	from, to time.Time
	// endsNow is set where the request gave no end.
	endsNow bool
	room    int
}

// reportPart adds what fits of one of a report's lists, from a place in it. It returns where to go on, if there is more.
type reportPart struct {
	name string
	add  func(ctx context.Context, after string) (next string, _ error)
}

func (h *Handler) report(ctx context.Context, r api.Request) (api.Report, error) {
	run, page, err := h.beginReport(ctx, r)
	if err != nil {
		return api.Report{}, err
	}
	parts := []reportPart{{"overrides", run.addOverrides}, {"earlier", run.addEarlierPatches}, {"patches", run.addPatches}}
	name, after, _ := strings.Cut(page, " ")
	first := slices.IndexFunc(parts, func(part reportPart) bool { return part.name == name })
	if r.Page == "" {
		first = 0
		run.addGaps(r)
		run.addUnmanaged(ctx, r)
	} else if first < 0 {
		return api.Report{}, badPage(r)
	}
	for _, part := range parts[first:] {
		next, err := part.add(ctx, after)
		if err != nil {
			return api.Report{}, fmt.Errorf("reading the history: %w", err)
		}
		if after = ""; next != "" {
			run.Next = strings.Join([]string{run.Now.Format(time.RFC3339), part.name, next}, " ")
			break
		}
	}
	// A name that only the history still knows is no mistake.
	if _, mistake := newHistoryFilter(r, run.kept.State); mistake != nil && r.Page == "" && run.Next == "" && len(run.Patches) == 0 {
		return api.Report{}, mistake
	}
	return run.Report, nil
}

// beginReport takes the time from a page's token, so that every page is about the same period.
func (h *Handler) beginReport(ctx context.Context, r api.Request) (_ *reportRun, page string, err error) {
	now := h.clock.Now().UTC().Truncate(time.Second)
	if at, rest, _ := strings.Cut(r.Page, " "); r.Page != "" {
		if now, err = time.Parse(time.RFC3339, at); err != nil {
			return nil, "", badPage(r)
		}
		page = rest
	}
	from, to, err := r.Period(now)
	if err != nil {
		return nil, "", err
	}
	run := &reportRun{Handler: h, from: fleet.Later(from, now.Add(-store.HistoryLife)), to: fleet.Earlier(to, now), endsNow: !to.Before(now), room: pageSize}
	if from.After(now) {
		return nil, "", api.Invalid(`"since" is later than now: give an earlier one`)
	} else if run.to.Before(run.from) {
		return nil, "", api.Invalid(`the history is kept for 400 days, so holds nothing before %s: give a later "until"`, wording.Timestamp(run.from))
	}
	if run.kept, err = h.readRecords(ctx); err != nil {
		return nil, "", err
	}
	run.filter, _ = newHistoryFilter(r, run.kept.State)
	run.Report = api.Report{
		Install: h.install(), Now: now, Since: run.from, Until: run.to.Truncate(time.Second), Version: settings.Version,
		Patches: []api.Patch{}, Overrides: []api.Override{}, Unmanaged: []api.Unmanaged{}, Gaps: []fleet.Problem{},
	}
	if run.endsNow {
		// Now is to the second, and what happened within it belongs to the period.
		run.to = now.Add(time.Second - time.Millisecond)
	}
	return run, page, nil
}

func (run *reportRun) gap(code, format string, args ...any) {
	if gap := (fleet.Problem{Code: code, Reason: fmt.Sprintf(format, args...)}); !slices.Contains(run.Gaps, gap) {
		run.Gaps = append(run.Gaps, gap)
	}
}

func (run *reportRun) unreadable(records []store.Unreadable) {
	run.Gaps = append(run.Gaps, unreadableProblems(records[:min(len(records), mostListed)])...)
}

func (run *reportRun) addGaps(r api.Request) {
	if asked, _, _ := r.Period(run.Now); r.Since != "" && asked.Before(run.from) {
		run.gap("expired", "the history is kept for 400 days, so the report begins at %s", wording.Timestamp(run.from))
	}
	if first := run.kept.schedule.Unmanaged.First; first.IsZero() {
		run.gap("not-recorded", "the roller has yet to survey the whole fleet under this release, so open patches may be missing")
	} else if first.After(run.from) {
		run.gap("not-recorded", "amiroll began to record patches at %s", wording.Timestamp(first))
	}
	if silence := run.staleRoller(run.kept.schedule, run.Now); silence != nil && run.to.After(run.kept.schedule.Surveyed) {
		run.Gaps = append(run.Gaps, *silence)
	}
	run.unreadable(run.kept.Unreadable)
}
