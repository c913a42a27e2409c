package rollout

import (
	"slices"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/window"
)

// warningsKept bounds the record of a stack with very many groups.
const warningsKept = 20

// warnings lists what does not hold the workload up today, but that its owner should know.
func (d *decider) warnings() []fleet.Problem {
	warnings := slices.Clone(d.Workload.Warnings)
	if len(d.Workload.Problems) > 1 {
		warnings = append(warnings, d.Workload.Problems[1:]...)
	}
	if d.r.Rollout == nil {
		for _, risk := range d.risks(true) {
			if risk != d.r.Why {
				warnings = append(warnings, problem(risk.Code, risk.Remedy, "would block a rollout: %s", risk.Reason))
			}
		}
	}
	if setback := d.r.Setback; setback != nil && d.r.Rollout == nil && setback.Problem.Code != d.r.Why.Code {
		warnings = append(warnings, problem(setback.Problem.Code, setback.Problem.Remedy, "the last attempt ended early: %s", setback.Problem.Reason))
	}
	for _, t := range d.tracks {
		warnings = append(warnings, d.trackWarnings(t)...)
	}
	for _, member := range d.Workload.Members {
		warnings = append(warnings, d.groupWarnings(member)...)
	}
	warnings = append(warnings, d.windowWarnings()...)
	warnings = slices.Compact(warnings)
	return warnings[:min(len(warnings), warningsKept)]
}

func (d *decider) trackWarnings(t *track) []fleet.Problem {
	var warnings []fleet.Problem
	if t.Outside != "" {
		warnings = append(warnings, d.outsideChange(t))
	}
	if image, listed := d.Images[t.Present]; listed && d.Policy.StaleAfter > 0 && d.since(image.Created) > d.Policy.StaleAfter {
		warnings = append(warnings, problem("alias-stopped", "Check the pipeline that publishes to it, or raise the policy's stale_after.",
			"%s seems to have stopped moving: its image was made on %s", t.Alias, image.Created.UTC().Format("2006-01-02")))
	}
	if _, listed := d.Images[t.Good]; t.Good != "" && !listed {
		warnings = append(warnings, problem("good-image-gone", "Keep each image registered until no workload runs it.",
			"%s can no longer be launched, so a failed rollout could not be undone", t.Good))
	}
	return warnings
}

const inlineRemedy = "Declare the hook " + fleet.HookName + " inline: LifecycleHookSpecificationList, or Terraform's initial_lifecycle_hook."

func (d *decider) groupWarnings(member fleet.Member) []fleet.Problem {
	var warnings []fleet.Problem
	gate := d.r.Groups[member.Name]
	switch {
	case d.guardsByWarmup(member.Name) && member.RolledBy != fleet.ByAmiroll:
		warnings = append(warnings, problem("stack-outruns-verdicts", "None needed, if the stack waits for each instance's signal.",
			"%s is watched, and its stack replaces instances without waiting for their verdicts", member.Name))
	case !d.wantsHook(member) || gate.Hook == HookInline:
	case member.RolledBy == fleet.ByReplacingUpdate:
		warnings = append(warnings, problem("needs-inline-hook", inlineRemedy,
			"its stack replaces %s, so new instances serve before they are probed", member.Name))
	case gate.Hook == HookNone && member.Capacity.Desired == 0:
		warnings = append(warnings, problem("needs-inline-hook", inlineRemedy,
			"%s is empty, so the hook cannot be attached, and its first instances serve before they are probed", member.Name))
	}
	if kept := d.kept(member); len(kept) > 0 && d.r.Estimate > 0 && member.RolledBy == fleet.ByAmiroll {
		warnings = append(warnings, problem("instances-kept", keptRemedy,
			"a refresh of %s waits an hour for these protected or standby instances, and then fails: %s", member.Name, listed(kept)))
	}
	return warnings
}

func (d *decider) windowWarnings() []fleet.Problem {
	var warnings []fleet.Problem
	windows := d.Policy.Calendar.Windows
	if len(windows) > 0 && !slices.ContainsFunc(windows, func(w window.Window) bool { return w.Duration >= d.r.Estimate }) {
		warnings = append(warnings, problem("never-fits", "Lengthen the window, or raise the policy's refresh.max_healthy.",
			"a rollout takes about %s, longer than any window; it starts at the opening", window.FormatDuration(d.r.Estimate)))
	}
	if d.Policy.StopAtClose && !d.resumable() {
		warnings = append(warnings, problem("cannot-stop", "None needed, if finishing after the window is acceptable.",
			"its rollouts finish even after the window closes: they could not go on later without replacing finished instances"))
	}
	return warnings
}
