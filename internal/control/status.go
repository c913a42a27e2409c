package control

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/request"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/settings"
	"github.com/amiroll/amiroll/internal/store"
	"github.com/amiroll/amiroll/internal/trust"
	"github.com/amiroll/amiroll/internal/window"
	"github.com/amiroll/amiroll/internal/wording"
)

const (
	// staleAfter is three missed surveys.
	staleAfter    = 15 * time.Minute
	verdictsShown = 5
)

// records is what the table holds. Reading it needs no other service, so works through their outages.
type records struct {
	*store.State
	switches request.Switches
	agenda   store.Agenda
}

func (h *Handler) readRecords(ctx context.Context) (records, error) {
	state, err := h.table.State(ctx)
	if err != nil {
		return records{}, fmt.Errorf("reading the roller's records: %w", err)
	}
	switches, err := h.table.Switches(ctx)
	if err != nil {
		return records{}, fmt.Errorf("reading pauses, bypasses and quarantines: %w", err)
	}
	agenda, err := h.table.Agenda(ctx)
	if err != nil {
		return records{}, fmt.Errorf("reading the roller's agenda: %w", err)
	}
	identifyAll(state)
	return records{state, switches.Value, agenda}, nil
}

func (k records) ledger() *trust.Ledger {
	peers := rollout.NewPeers(k.switches)
	for _, record := range k.Records() {
		peers.Set(record)
	}
	return peers.Ledger
}

func (h *Handler) status(ctx context.Context, r api.Request) (api.Status, error) {
	kept, err := h.readRecords(ctx)
	if err != nil {
		return api.Status{}, err
	}
	picked, err := shownRoster(kept.State).pick(r)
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
	policies := kept.PolicySet().Policies
	answer.Calendars = calendarsOf(policies)
	statuses := rollout.Statuses(kept.Shown(), policies, kept.switches, now)
	statuses = slices.DeleteFunc(statuses, func(s rollout.Status) bool { return !picked.has(s.Name) })
	answer.Workloads, answer.Next = paged(statuses, r, pageSize-sizeOf(answer), func(s rollout.Status) string { return s.Name })
	if len(r.Stacks)+len(r.Groups)+len(r.Workloads) > 0 && len(statuses) <= api.MostDetailed {
		h.addVerdicts(ctx, &answer, since)
	}
	return answer, nil
}

func (h *Handler) installStatus(kept records, now time.Time) api.Status {
	answer := api.Status{
		Now: now.UTC().Truncate(time.Second), Version: settings.Version, Problems: []fleet.Problem{}, Quarantines: []api.Quarantine{},
		Pauses: standingPauses(kept.switches.Pauses, now), Bypasses: standingBypasses(kept.switches.Bypasses, now),
	}
	if surveyed := kept.agenda.Surveyed; !surveyed.IsZero() {
		answer.Surveyed = new(surveyed.UTC().Truncate(time.Second))
	}
	if silence := h.rollerSilence(kept.agenda, now); silence != nil {
		answer.Stale, answer.Problems = true, append(answer.Problems, *silence)
	}
	if kept.switches.Retired {
		answer.Problems = append(answer.Problems, retired)
	}
	for _, problem := range slices.Concat(unreadableProblems(kept.Unreadable), kept.agenda.Problems) {
		if !slices.Contains(answer.Problems, problem) {
			answer.Problems = append(answer.Problems, problem)
		}
	}
	quarantines := kept.ledger().Quarantines()
	for _, image := range slices.Sorted(maps.Keys(quarantines)) {
		why := rollout.Quarantined(image, quarantines[image])
		answer.Quarantines = append(answer.Quarantines, api.Quarantine{Image: image, Quarantine: quarantines[image], Reason: why.Reason, Remedy: why.Remedy})
	}
	return answer
}

var retired = fleet.Problem{
	Code: "detached", Reason: "amiroll has been detached: it attaches no hook and starts no rollout",
	Remedy: "Finish with terraform destroy, or go back with: amiroll detach --undo",
}

// rollerSilence says that the roller has not surveyed the fleet lately, if it has not.
func (h *Handler) rollerSilence(agenda store.Agenda, now time.Time) *fleet.Problem {
	silence := fleet.Problem{
		Code:   "roller-silent",
		Reason: "the roller has never surveyed the whole fleet, so workloads may be missing here",
		Remedy: "A new install needs a few minutes. Otherwise read the log of " + h.settings.Roller + ", and check that its schedule is enabled.",
	}
	if age := now.Sub(agenda.Surveyed); !agenda.Surveyed.IsZero() {
		if age <= staleAfter {
			return nil
		}
		silence.Reason = fmt.Sprintf("the roller last surveyed the fleet %s ago, at %s: its records may be out of date, and nothing may be rolling",
			window.FormatDuration(age.Truncate(time.Minute)), wording.Timestamp(agenda.Surveyed))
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

// addVerdicts lets the rest of the status through where verdicts cannot be read.
func (h *Handler) addVerdicts(ctx context.Context, answer *api.Status, since time.Time) {
	answer.Verdicts = map[string][]fleet.Verdict{}
	for _, workload := range answer.Workloads {
		var verdicts []fleet.Verdict
		for _, group := range workload.Groups {
			const searched = 100
			found, err := h.table.Verdicts(ctx, group.Name, since, searched)
			if err != nil {
				problem := cloud.FaultOf(err).Problem()
				problem.Reason = "the verdicts on " + group.Name + " cannot be read: " + err.Error()
				answer.Problems = append(answer.Problems, problem)
			}
			verdicts = append(verdicts, found...)
		}
		slices.SortStableFunc(verdicts, func(a, b fleet.Verdict) int { return b.Decided.Compare(a.Decided) })
		if since.IsZero() {
			verdicts = telling(verdicts)
		}
		answer.Verdicts[workload.Name] = withinSize(verdicts)
	}
}

// withinSize drops the log tails of all but the latest few, and the oldest verdicts of very many, as these are not paged.
func withinSize(verdicts []fleet.Verdict) []fleet.Verdict {
	const most = 200
	verdicts = append([]fleet.Verdict{}, verdicts[:min(len(verdicts), most)]...)
	tails := 0
	for i := range verdicts {
		if verdicts[i].Tail == "" {
			continue
		}
		if tails++; tails > verdictsShown+1 {
			verdicts[i].Tail = ""
		}
	}
	return verdicts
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

// telling keeps the latest verdicts, and the latest bad one, which the good boots of a rollback would push out.
func telling(verdicts []fleet.Verdict) []fleet.Verdict {
	shown := append([]fleet.Verdict{}, verdicts[:min(len(verdicts), verdictsShown)]...)
	if bad := slices.IndexFunc(verdicts, func(v fleet.Verdict) bool { return !v.Acceptable }); bad >= verdictsShown {
		shown = append(shown, verdicts[bad])
	}
	return shown
}
