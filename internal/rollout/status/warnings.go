package status

import (
	"cmp"
	"slices"

	"github.com/amiroll/amiroll/internal/binding"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/hooks"
	"github.com/amiroll/amiroll/internal/window"
)

// warningsKept bounds the record of a stack with very many groups.
const warningsKept = 20

// Warnings lists what does not hold the workload up today, but that its owner should know.
func Warnings(d *rollout.Draft) []fleet.Problem {
	warnings := slices.Clone(d.Workload.Warnings)
	if problems := d.Workload.Problems; len(problems) > 0 && d.Record.Phase == rollout.Current {
		warnings = append(warnings, rollout.Problemf(problems[0].Code, problems[0].Remedy, "would block a rollout: %s", problems[0].Reason))
	}
	if len(d.Workload.Problems) > 1 {
		warnings = append(warnings, d.Workload.Problems[1:]...)
	}
	if d.Record.Rollout == nil {
		for _, risk := range Risks(d) {
			if risk != d.Record.Why {
				warnings = append(warnings, rollout.Problemf(risk.Code, risk.Remedy, "would block a rollout: %s", risk.Reason))
			}
		}
	}
	if backoff := d.Record.Backoff; backoff != nil && d.Record.Rollout == nil && backoff.Problem.Code != d.Record.Why.Code {
		warnings = append(warnings, rollout.Problemf(backoff.Problem.Code, backoff.Problem.Remedy, "the last attempt ended early: %s", backoff.Problem.Reason))
	}
	for _, ref := range d.ImageRefs {
		warnings = append(warnings, imageRefWarnings(d, ref)...)
	}
	for _, member := range d.Workload.Members {
		warnings = append(warnings, groupWarnings(d, member)...)
	}
	warnings = append(warnings, windowWarnings(d)...)
	warnings = slices.Compact(warnings)
	return warnings[:min(len(warnings), warningsKept)]
}

// Risks are those that the policy has not accepted, each of which would block a rollout.
func Risks(d *rollout.Draft) []fleet.Problem {
	var all []fleet.Problem
	for _, member := range d.Workload.Members {
		all = append(all, binding.Risks(member, d.Policy, d.Record.Groups[member.Name].Drains)...)
		for _, risk := range []*fleet.Problem{d.TakesSeveral(member), hooks.OutrunRisk(d, member)} {
			if risk != nil {
				all = append(all, *risk)
			}
		}
	}
	return d.Unaccepted(all)
}

func imageRefWarnings(d *rollout.Draft, ref *rollout.LiveImageRef) []fleet.Problem {
	var warnings []fleet.Problem
	if ref.Outside != "" {
		warnings = append(warnings, OutsideChange(d, ref))
	}
	if image := ref.AnyUse().Image; d.Record.Rollout == nil && d.Record.IsOnTrial(image) {
		warnings = append(warnings, rollout.Problemf("on-trial", rollout.NoRemedyNeeded,
			"%s has yet to boot here; if it fails, amiroll goes back to %s at once", image, d.Record.OnTrial.From[ref.Name]))
	}
	if image, listed := d.Images[ref.Present]; listed && d.Policy.StaleAfter > 0 && d.Since(image.Created) > d.Policy.StaleAfter {
		warnings = append(warnings, rollout.Problemf("alias-stopped", "Check the pipeline that publishes to it, or raise the policy's stale_after.",
			"%s seems to have stopped moving: its image was made on %s", ref.Alias, image.Created.UTC().Format("2006-01-02")))
	}
	if fleet.IsImagePattern(ref.Alias) && d.Images[ref.Present].DeprecatedBy(d.Now) {
		warnings = append(warnings, rollout.Problemf("image-deprecated", "Publish a newer image, or correct the policy's image. To leave this one, quarantine it.",
			"%s is deprecated and %s offers nothing newer, so the workload stays on it", ref.Present, ref.Alias))
	}
	if _, listed := d.Images[ref.Good]; ref.Good != "" && !listed {
		warnings = append(warnings, rollout.Problemf("good-image-gone", "Keep each image registered until no workload runs it.",
			"%s can no longer be launched, so a failed rollout could not be undone", ref.Good))
	}
	return warnings
}

const inlineRemedy = "Declare the hook " + fleet.HookName + " inline: LifecycleHookSpecificationList, or Terraform's initial_lifecycle_hook."

func groupWarnings(d *rollout.Draft, member fleet.Member) []fleet.Problem {
	var warnings []fleet.Problem
	gate := d.Record.Groups[member.Name]
	if why := outrunsHealth(d, member); why.Exists() {
		warnings = append(warnings, why)
	}
	if gate.Hindered.Exists() {
		warnings = append(warnings, gate.Hindered)
	}
	switch {
	case hooks.GuardsByWarmup(d, member.Name) && member.RolledBy != fleet.ByAmiroll:
		warnings = append(warnings, rollout.Problemf("stack-outruns-verdicts", "None needed, if the stack waits for each instance's signal.",
			"%s is watched, and its stack replaces instances without waiting for their verdicts", member.Name))
	case !hooks.WantsHook(d, member) || gate.Hook == rollout.HookInline:
	case member.RolledBy == fleet.ByReplacingUpdate:
		warnings = append(warnings, rollout.Problemf("needs-inline-hook", inlineRemedy,
			"its stack replaces %s, so new instances serve before they are probed", member.Name))
	case gate.Hook == rollout.HookNone && member.Capacity.Desired == 0:
		warnings = append(warnings, rollout.Problemf("needs-inline-hook", inlineRemedy,
			"%s is empty, so the hook cannot be attached, and its first instances serve before they are probed", member.Name))
	}
	if d.Policy.Refresh.Strategy == policy.TerminateFirst && binding.StackLaunchesFirst(member) && d.TakesSeveral(member) == nil {
		warnings = append(warnings, rollout.Problemf("strategy-unused", "Remove the group's UpdatePolicy, so that amiroll replaces its instances.",
			"its stack replaces the instances of %s, and launches first", member.Name))
	}
	return warnings
}

func windowWarnings(d *rollout.Draft) []fleet.Problem {
	var warnings []fleet.Problem
	windows := d.Policy.Calendar.Windows
	if len(windows) > 0 && !slices.ContainsFunc(windows, func(w window.Window) bool { return w.Duration >= d.Record.Estimate }) {
		warnings = append(warnings, rollout.Problemf("never-fits", "Lengthen the window, or raise the policy's refresh.max_healthy.",
			"a rollout takes about %s, longer than any window; it starts at the opening", window.FormatDuration(d.Record.Estimate)))
	}
	if d.Policy.StopAtClose && !d.Resumable() {
		warnings = append(warnings, rollout.Problemf("cannot-stop", "None needed, if finishing after the window is acceptable.",
			"its rollouts finish even after the window closes: they could not go on later without replacing finished instances"))
	}
	return warnings
}

// OutsideChange words an image that somebody else has put in the launch template.
func OutsideChange(d *rollout.Draft, ref *rollout.LiveImageRef) fleet.Problem {
	if d.Barred(ref.Outside) {
		return rollout.Problemf("rollback-undone",
			"To move it back now, run "+d.Record.Command("rollback")+"; otherwise amiroll does in the next window. "+
				cmp.Or(ref.ApplyRemedy(), "Put the stack on a pin so that it cannot recur."),
			"an outside update undid the rollback: new instances boot %s again, which failed here", ref.Outside)
	}
	remedy := "None needed if that was meant. "
	if d.UndoesOnTrial("", ref.Outside) {
		remedy += "The image is on trial, and amiroll goes back if it fails. "
	}
	return rollout.Problemf("outside-change",
		remedy+cmp.Or(ref.ApplyRemedy(), "A stack on a pin takes a new AMI only from amiroll."),
		"an outside update changed the image of new instances to %s", ref.Outside)
}
