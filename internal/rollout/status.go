package rollout

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/request"
)

// Status is what people and programs are told of a workload. A time is null where there is none.
type Status struct {
	Name   string `json:"name"`
	Policy string `json:"policy"`
	Phase  Phase  `json:"phase"`
	Code   string `json:"code"`
	Reason string `json:"reason"`
	Remedy string `json:"remedy"`
	// ActionNeeded is set where nothing will get better until a person acts.
	ActionNeeded bool `json:"action_needed"`
	// Target is the image aimed at; a workload with several has them joined by ", ", and apart in Images.
	Target     string     `json:"target"`
	NextWindow *time.Time `json:"next_window"`
	Since      *time.Time `json:"since"`

	Stack  string         `json:"stack,omitempty"`
	Groups []GroupStatus  `json:"groups"`
	Images []ImageStatus  `json:"images"`
	Runs   []RunningImage `json:"running"`
	// ImageAgeDays is the age of the oldest image that it runs.
	ImageAgeDays *int       `json:"image_age_days"`
	BehindSince  *time.Time `json:"behind_since"`
	Deadline     *time.Time `json:"deadline"`
	Overdue      bool       `json:"overdue"`
	// Forecast is when it should be on its alias's present image; null if it is, or if that takes a person.
	Forecast       *time.Time `json:"forecast"`
	MissesDeadline bool       `json:"misses_deadline"`

	Observing bool            `json:"observing,omitempty"`
	Paused    bool            `json:"paused,omitempty"`
	Bypassed  *time.Time      `json:"bypassed_until,omitempty"`
	Progress  *Progress       `json:"progress,omitempty"`
	Warnings  []fleet.Problem `json:"warnings,omitempty"`
	Receipts  []Receipt       `json:"requests,omitempty"`
}

// GroupStatus says how a group has the gate's hook.
type GroupStatus struct {
	Name string `json:"name"`
	Hook string `json:"hook"`
	// Watched is set where launches are judged in service, and Reason then says why.
	Watched bool   `json:"watched,omitempty"`
	Reason  string `json:"reason,omitempty"`
	// Probation is set while an attached hook has yet to see a launch pass.
	Probation bool `json:"probation,omitempty"`
}

// ImageStatus is where one alias's images stand in a workload.
type ImageStatus struct {
	Alias     string        `json:"alias"`
	Binding   fleet.Binding `json:"binding"`
	Present   string        `json:"present"`
	Target    string        `json:"target"`
	Launching string        `json:"launching"`
	LastGood  string        `json:"last_good"`
	Previous  string        `json:"previous,omitempty"`
}

// Statuses describes each workload that is in a policy, by name. What depends on the time is worked
// out here, so that the passing of time never rewrites a record.
func Statuses(records []*Record, policies map[string]policy.Policy, switches request.Switches, now time.Time) []Status {
	records = slices.DeleteFunc(slices.Clone(records), func(r *Record) bool { return !r.Left.IsZero() })
	forecasts := forecast(records, policies, switches, now)
	windows := map[string]*time.Time{}
	for name, rules := range policies {
		next, _ := rules.Calendar.Next(now)
		windows[name] = optional(next.Opens)
	}
	statuses := make([]Status, len(records))
	for i, r := range records {
		rules := policies[r.Subject.Policy]
		status := describe(r, rules, switches, now)
		status.NextWindow, status.Observing, status.Forecast = windows[r.Subject.Policy], rules.Observe, optional(forecasts[r.Name])
		if !r.BehindSince.IsZero() {
			deadline := r.BehindSince.Add(rules.Deadline)
			status.Deadline, status.Overdue = optional(deadline), now.After(deadline)
			status.MissesDeadline = status.Forecast == nil || status.Forecast.After(deadline)
		}
		statuses[i] = status
	}
	slices.SortFunc(statuses, func(a, b Status) int { return strings.Compare(a.Name, b.Name) })
	return statuses
}

// ShownPhase is the phase that people see. Trouble at rest shows as blocked, though a better image may still roll.
func (r *Record) ShownPhase() Phase {
	if _, troubled := r.TroubleAtRest(); troubled && r.Rollout == nil {
		return Blocked
	}
	return r.Phase
}

// ActionNeeded reports whether the workload needs a person.
func (r *Record) ActionNeeded() bool {
	_, troubled := r.TroubleAtRest()
	return troubled || r.Phase == Blocked || r.Phase == Failed || r.Phase == RolledBack
}

func describe(r *Record, rules policy.Policy, switches request.Switches, now time.Time) Status {
	status := Status{
		Name: r.Name, Policy: r.Subject.Policy, Phase: r.Phase, Code: r.Why.Code, Reason: r.Why.Reason, Remedy: r.Why.Remedy,
		Since: optional(r.Since), Stack: r.Subject.Stack, BehindSince: optional(r.BehindSince), Receipts: r.Receipts,
		Groups: []GroupStatus{}, Images: []ImageStatus{}, Runs: append([]RunningImage{}, r.Running...), Warnings: r.Warnings,
	}
	if trouble := r.Trouble; trouble != nil && *trouble != r.Why {
		status.Warnings = append([]fleet.Problem{*trouble}, r.Warnings...)
		if r.Phase != Failed && r.Phase != Blocked && r.Phase != RolledBack {
			status.Code, status.Reason, status.Remedy = trouble.Code, trouble.Reason, trouble.Remedy
		}
	}
	if trouble, troubled := r.TroubleAtRest(); troubled && r.ShownPhase() == r.Phase {
		status.Warnings = append([]fleet.Problem{trouble.Problem}, status.Warnings...)
	} else if troubled {
		if r.Phase != Current {
			status.Warnings = append([]fleet.Problem{r.Why}, status.Warnings...)
		}
		status.Phase, status.Since = Blocked, optional(trouble.Since)
		status.Code, status.Reason, status.Remedy = trouble.Problem.Code, trouble.Problem.Reason, trouble.Problem.Remedy
	}
	status.ActionNeeded = r.ActionNeeded()
	for _, name := range r.Subject.Groups {
		gate := r.Groups[name]
		why := gate.WhyWatched(rules)
		status.Groups = append(status.Groups, GroupStatus{
			Name: name, Hook: gate.Hook, Watched: why != "", Reason: why, Probation: gate.Hook == HookAttached && gate.OnProbation(rules).Limit > 0,
		})
	}
	targets := Images{}
	for _, t := range r.Tracks {
		if ro := r.Rollout; ro != nil && ro.Undo != nil {
			t.Target = ro.From[t.Handle]
		} else if ro != nil {
			t.Target = cmp.Or(ro.To[t.Handle], t.Target)
		}
		targets[t.Handle] = t.Target
		status.Images = append(status.Images, ImageStatus{t.Alias, t.Binding, t.Present, t.Target, t.Launching, t.Good, t.Previous})
	}
	status.Target = targets.String()
	if oldest := slices.IndexFunc(r.Running, func(image RunningImage) bool { return !image.Created.IsZero() }); oldest >= 0 {
		status.ImageAgeDays = new(max(0, int(now.Sub(r.Running[oldest].Created)/(24*time.Hour))))
	}
	_, status.Paused = switches.Paused(r.Subject)
	if bypass, found := switches.Bypassed(r.Subject, now); found {
		status.Bypassed = optional(bypass.Until)
	}
	if r.Phase.InFlight() {
		status.Progress = new(r.Rollout.Progress)
	}
	return status
}

func optional(at time.Time) *time.Time {
	if at.IsZero() {
		return nil
	}
	return new(at.UTC().Truncate(time.Second))
}
