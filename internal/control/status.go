package control

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/status"
	"github.com/amiroll/amiroll/internal/rollout/target"
	"github.com/amiroll/amiroll/internal/settings"
	"github.com/amiroll/amiroll/internal/store"
	"github.com/amiroll/amiroll/internal/window"
	"github.com/amiroll/amiroll/internal/wording"
)

// staleAfter is three missed surveys.
const staleAfter = 15 * time.Minute

func (h *Handler) status(ctx context.Context, r api.Request) (api.Status, error) {
	if r.Brief {
		return h.briefStatus(ctx, r)
	}
	kept, err := h.readRecords(ctx)
	if err != nil {
		return api.Status{}, err
	}
	picked, err := shownWorkloads(kept.State).pick(r)
	if err != nil {
		return api.Status{}, err
	}
	now := h.clock.Now()
	since, _, err := r.Period(now)
	if err != nil {
		return api.Status{}, err
	}
	answer := h.installStatus(kept, now)
	if r.ID != "" {
		asked, err := h.knownRequest(ctx, r.ID)
		if err != nil {
			return api.Status{}, err
		}
		answer.Request = progressOf(asked, kept.State, now)
		picked.names = slices.DeleteFunc(picked.names, func(name string) bool { return !selection{names: asked.Workloads}.has(name) })
	}
	if len(r.Aliases) > 0 {
		answer.Stranded = strandedBy(r, kept.State)
	}
	policies := kept.PolicySet().Policies
	answer.Calendars = calendarsOf(policies)
	statuses := status.Statuses(kept.Shown(), policies, kept.overrides, now)
	statuses = slices.DeleteFunc(statuses, func(s rollout.Status) bool { return !picked.has(s.Name) })
	answer.Workloads, answer.Next = paged(statuses, r, pageSize-sizeOf(answer), func(s rollout.Status) string { return s.Name })
	if len(r.Stacks)+len(r.Groups)+len(r.Workloads) > 0 && len(statuses) <= api.MostDetailed {
		h.addVerdicts(ctx, &answer, since)
	}
	return answer, nil
}

// briefStatus is what a command polls, so its reads do not grow with the fleet.
func (h *Handler) briefStatus(ctx context.Context, r api.Request) (api.Status, error) {
	asked, err := h.knownRequest(ctx, r.ID)
	if err != nil {
		return api.Status{}, err
	}
	state, err := h.table.InstallState(ctx)
	if err == nil && asked.isOrder() {
		err = h.table.ReadWorkloads(ctx, state, asked.Workloads)
	}
	if err != nil {
		return api.Status{}, fmt.Errorf("reading the roller's records: %w", err)
	}
	kept, err := h.withOverrides(ctx, state)
	if err != nil {
		return api.Status{}, err
	}
	now := h.clock.Now()
	answer := h.installStatus(kept, now)
	answer.Request, answer.Quarantines = progressOf(asked, state, now), []api.Quarantine{}
	statuses := status.Unforecast(kept.Shown(), kept.PolicySet().Policies, kept.overrides, now)
	answer.Workloads, answer.Next = paged(statuses, r, pageSize-sizeOf(answer), func(s rollout.Status) string { return s.Name })
	return answer, nil
}

func (h *Handler) installStatus(kept records, now time.Time) api.Status {
	answer := api.Status{
		Install: h.install(), Now: now.UTC().Truncate(time.Second), Version: settings.Version, Problems: []fleet.Problem{}, Quarantines: []api.Quarantine{},
		Pauses: standingPauses(kept.overrides.Pauses, now), Bypasses: standingBypasses(kept.overrides.Bypasses, now),
	}
	if surveyed := kept.schedule.Surveyed; !surveyed.IsZero() {
		answer.Surveyed, answer.Unserved = new(surveyed.UTC().Truncate(time.Second)), kept.schedule.Unserved
	}
	if silence := h.staleRoller(kept.schedule, now); silence != nil {
		answer.Stale, answer.Problems = true, append(answer.Problems, *silence)
	}
	if kept.overrides.Retired {
		answer.Problems = append(answer.Problems, detachedProblem)
	}
	for _, problem := range slices.Concat(unreadableProblems(kept.Unreadable), kept.schedule.Problems) {
		if !slices.Contains(answer.Problems, problem) {
			answer.Problems = append(answer.Problems, problem)
		}
	}
	quarantines := kept.ledger().Quarantines()
	for _, image := range slices.Sorted(maps.Keys(quarantines)) {
		why := target.QuarantineProblem(image, quarantines[image])
		answer.Quarantines = append(answer.Quarantines, api.Quarantine{Image: image, Quarantine: quarantines[image], Reason: why.Reason, Remedy: why.Remedy})
	}
	return answer
}

var detachedProblem = fleet.Problem{
	Code: "detached", Reason: "amiroll has been detached: it attaches no hook and starts no rollout",
	Remedy: "Finish with terraform destroy, or go back with " + wording.Change("detach", "", "--undo") + ".",
}

// staleRoller says that the roller has not surveyed the fleet lately, if it has not.
func (h *Handler) staleRoller(schedule store.Schedule, now time.Time) *fleet.Problem {
	silence := fleet.Problem{
		Code:   "roller-silent",
		Reason: "the roller has never surveyed the whole fleet, so workloads may be missing here",
		Remedy: "A new install needs a few minutes. Otherwise read the log of " + h.settings.Roller + ", and check that its schedule is enabled.",
	}
	if age := now.Sub(schedule.Surveyed); !schedule.Surveyed.IsZero() {
		if age <= staleAfter {
			return nil
		}
		silence.Reason = fmt.Sprintf("the roller last surveyed the fleet %s ago, at %s: its records may be out of date, and nothing may be rolling",
			window.FormatDuration(age.Truncate(time.Minute)), wording.Timestamp(schedule.Surveyed))
		silence.Remedy = "Read the log of " + h.settings.Roller + ", and check that its schedule is enabled and that it is not throttled."
	}
	return &silence
}

func unreadableProblems(unreadable []store.Unreadable) []fleet.Problem {
	var problems []fleet.Problem
	for _, record := range unreadable {
		problems = append(problems, fleet.Problem{
			Code: "record-unreadable", Reason: record.Err.Error() + "; it is left alone, and so is whatever depends on it",
			Remedy: "Deploy the release that wrote it, or a later one.",
		})
	}
	return problems
}

func calendarsOf(policies map[string]policy.Policy) map[string]api.Calendar {
	calendars := map[string]api.Calendar{}
	for name, rules := range policies {
		calendar := api.Calendar{Freezes: rules.Calendar.Freezes}
		for _, w := range rules.Calendar.Windows {
			calendar.Windows = append(calendar.Windows, api.Window{Cron: w.Cron.String(), Duration: window.FormatDuration(w.Duration), Timezone: w.Zone.String()})
		}
		calendars[name] = calendar
	}
	return calendars
}
