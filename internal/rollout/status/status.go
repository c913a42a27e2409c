// Package status words a workload for people: its status, forecast and warnings. It also says when a wait needs a person. Nothing that moves a workload reads any of it.
package status

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/rollout"
)

// Statuses describes each workload that is in a policy, by name. What depends on the time is worked
// out here, so that the passing of time never rewrites a record.
func Statuses(records []*rollout.Record, policies map[string]policy.Policy, overrides directive.Overrides, now time.Time) []rollout.Status {
	records = slices.DeleteFunc(slices.Clone(records), func(r *rollout.Record) bool { return !r.Left.IsZero() })
	prospects := forecast(records, policies, overrides, now)
	windows := map[string]*time.Time{}
	for name, rules := range policies {
		next, _ := rules.Calendar.Next(now)
		windows[name] = Optional(next.Opens)
	}
	statuses := make([]rollout.Status, len(records))
	for i, r := range records {
		rules := policies[r.Subject.Policy].For(r.Name)
		status := describe(r, rules, overrides, now)
		status.NextWindow, status.Observing = windows[r.Subject.Policy], rules.Observe
		// After a miss, the same reckoning would only promise the next window again.
		if !r.Stalled() || r.Outlook.Stall.Missed.By.IsZero() {
			status.Forecast = Optional(heldTo(r, prospects[r.Name].by))
		}
		if !r.BehindSince.IsZero() {
			deadline := r.BehindSince.Add(rules.Deadline)
			status.Deadline, status.Overdue = Optional(deadline), now.After(deadline)
			status.MissesDeadline = status.Forecast == nil || status.Forecast.After(deadline)
		}
		showAge(&status, r, now)
		statuses[i] = status
	}
	slices.SortFunc(statuses, func(a, b rollout.Status) int { return strings.Compare(a.Name, b.Name) })
	return statuses
}

// Unforecast is Statuses for some of the workloads. A forecast takes them all.
func Unforecast(records []*rollout.Record, policies map[string]policy.Policy, overrides directive.Overrides, now time.Time) []rollout.Status {
	statuses := Statuses(records, policies, overrides, now)
	for i := range statuses {
		statuses[i].Forecast, statuses[i].MissesDeadline = nil, false
	}
	return statuses
}

func describe(r *rollout.Record, rules policy.Policy, overrides directive.Overrides, now time.Time) rollout.Status {
	status := rollout.Status{
		Name: r.Name, Policy: r.Subject.Policy, Phase: r.Phase, Code: r.Why.Code, Reason: r.Why.Reason, Remedy: r.Why.Remedy,
		Since: Optional(r.Since), Stack: r.Subject.Stack, BehindSince: Optional(r.BehindSince), Receipts: r.Receipts,
		Groups: []rollout.GroupStatus{}, Images: []rollout.ImageStatus{}, Runs: append([]rollout.RunningImage{}, r.Running...), Warnings: r.Warnings,
	}
	if trouble := r.Trouble; trouble != nil && *trouble != r.Why {
		status.Warnings = append([]fleet.Problem{*trouble}, r.Warnings...)
		if r.Phase != rollout.Failed && r.Phase != rollout.Blocked && r.Phase != rollout.RolledBack {
			status.Code, status.Reason, status.Remedy = trouble.Code, trouble.Reason, trouble.Remedy
		}
	}
	if trouble, troubled := r.TroubleAtRest(); troubled && r.ShownPhase() == r.Phase {
		status.Warnings = append([]fleet.Problem{trouble.Problem}, status.Warnings...)
	} else if troubled {
		if r.Phase != rollout.Current {
			status.Warnings = append([]fleet.Problem{r.Why}, status.Warnings...)
		}
		status.Phase, status.Since = rollout.Blocked, Optional(trouble.Since)
		status.Code, status.Reason, status.Remedy = trouble.Problem.Code, trouble.Problem.Reason, trouble.Problem.Remedy
	}
	if status.ActionNeeded = r.ActionNeeded(); status.ActionNeeded && !r.NeedsPerson() {
		explainStall(&status, r.Outlook.Stall.Problem)
	}
	for _, name := range r.Subject.Groups {
		gate := r.Groups[name]
		why := gate.WhyWatched(rules)
		status.Groups = append(status.Groups, rollout.GroupStatus{
			Name: name, Hook: gate.Hook, Watched: why != "", Reason: why, Probation: gate.Hook == rollout.HookAttached && gate.OnProbation(rules),
		})
	}
	targets := rollout.Images{}
	for _, ref := range r.ImageRefs {
		if ro := r.Rollout; ro != nil && ro.Undo != nil {
			ref.Target = ro.From[ref.Name]
		} else if ro != nil {
			ref.Target = cmp.Or(ro.To[ref.Name], ref.Target)
		}
		targets[ref.Name] = ref.Target
		status.Images = append(status.Images, rollout.ImageStatus{
			Alias: ref.Alias, Binding: ref.Binding, Present: ref.Present, Target: ref.Target, Launching: ref.Launching, LastGood: ref.Good, Previous: ref.Previous,
		})
	}
	status.Target, status.ImageNames = targets.String(), r.ImageNames()
	if oldest := slices.IndexFunc(r.Running, func(image rollout.RunningImage) bool { return !image.Created.IsZero() }); oldest >= 0 {
		status.ImageAgeDays = new(max(0, int(now.Sub(r.Running[oldest].Created)/(24*time.Hour))))
	}
	_, status.Paused = overrides.Paused(r.Subject)
	if bypass, found := overrides.Bypassed(r.Subject, now); found {
		status.Bypassed = Optional(bypass.Until)
	}
	if r.Phase.InFlight() {
		status.Progress = new(r.Rollout.Progress.Shown())
	}
	return status
}

// explainStall keeps the code, and what the workload waits for now.
func explainStall(status *rollout.Status, stall fleet.Problem) {
	switch status.Remedy = stall.Remedy; {
	case strings.Contains(stall.Reason, status.Reason):
		status.Reason = stall.Reason
	case !strings.Contains(status.Reason, stall.Reason):
		status.Reason = stall.Reason + "; " + status.Reason
	}
}

func Optional(at time.Time) *time.Time {
	if at.IsZero() {
		return nil
	}
	return new(at.UTC().Truncate(time.Second))
}
