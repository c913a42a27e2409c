package hooks

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/amiroll/amiroll/internal/cloudinit"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/rollout"
)

// followLaunches learns what there is to learn from a group's scripts and launches, in or out of a rollout.
func followLaunches(d *rollout.Draft, member fleet.Member, gate *rollout.GroupGate) {
	gate.RestingSince = cmp.Or(gate.RestingSince, d.Now)
	gate.Probed = gate.Probed || gate.Hook == rollout.HookAttached
	verdicts, read := d.Verdicts(member.Name)
	readScripts(d, member, gate, verdicts)
	if read {
		gate.NewsRead = cmp.Or(d.News[member.Name], gate.NewsRead)
	}
	gate.NoteBootTime(verdicts)
	if good := slices.IndexFunc(verdicts, fleet.Verdict.Good); good >= 0 {
		gate.BootedWell = verdicts[good].Image
	}
	noteRefusal(d, verdicts)
	followProbation(d, member, gate, verdicts)
	for _, verdict := range verdicts {
		if verdict.Blames && slices.Contains(d.Record.Known(member.Name), verdict.Image) {
			d.LiftUntestedBars(verdict.Decided)
		}
	}
	if standing := gate.Trouble; standing.Kind == rollout.LaunchesRefused && slices.ContainsFunc(verdicts, func(v fleet.Verdict) bool {
		return v.Good() && v.Held && v.Decided.After(standing.Since)
	}) {
		// A launch has passed, so refusals since then are news, however soon they followed.
		gate.Trouble = rollout.GroupTrouble{}
	}
	followHistory(d, member, gate)
	followTargets(d, member, gate)
	trouble := cmp.Or(imageGone(d, member), deployFails(d, member, *gate), unworkableInlineHook(d, member, *gate), dyingLaunches(d, member, *gate),
		refusedLaunches(d, member, *gate, verdicts), notServing(d, member, *gate), notJoining(d, member, *gate), imageFailed(d, member, *gate))
	if gate.Trouble.Kind == rollout.NotServing && trouble.Kind == "" && member.Capacity.Desired == 0 {
		gate.LetOff = gate.Trouble.Image
	}
	if trouble.Kind == gate.Trouble.Kind {
		trouble.Since = gate.Trouble.Since
	} else if trouble.Kind != "" {
		trouble.Since = d.Now
		d.Announce(rollout.EventBlocked, trouble.Problem)
		noteFailedDeploy(d, member, trouble, verdicts)
	}
	gate.Trouble = trouble
}

func unworkableInlineHook(d *rollout.Draft, member fleet.Member, gate rollout.GroupGate) rollout.GroupTrouble {
	if gate.Hook != rollout.HookInline || d.Policy.Gate.Hold != policy.HoldAuto || !gate.Settings(d.Policy).Watched() || !gate.Probation.Failed.IsZero() {
		return rollout.GroupTrouble{}
	}
	return rollout.GroupTrouble{Kind: rollout.UnworkableHook, Problem: rollout.Problemf("inline-hook-unworkable",
		"Take the hook out of the group's declaration, or move that call into a unit that cloud-init does not wait for. "+
			"To keep both, set the policy's gate.hold to never.",
		"%s declares the hook %s, under which its boot cannot finish, so the gate lets launches through and judges them in service: %s",
		member.Name, fleet.HookName, gate.CannotHold.Reason)}
}

// refusedLaunches finds max_failures refusals in a row, or one that no launch will follow. The trouble lasts until a launch gets in, or the group has left the image.
func refusedLaunches(d *rollout.Draft, member fleet.Member, gate rollout.GroupGate, verdicts []fleet.Verdict) rollout.GroupTrouble {
	launches := func(image string) bool {
		// A denied call can keep the gate from learning the image, and a stack's refresh launches one that the group does not show yet.
		return image == "" || d.StackBusy() != nil || slices.ContainsFunc(member.ImageRefs, func(use fleet.ImageRef) bool { return use.Image == image || use.Image == "" })
	}
	standing := gate.Trouble
	if standing.Kind != rollout.LaunchesRefused || !launches(standing.Image) {
		standing = rollout.GroupTrouble{}
	}
	if gate.Settings(d.Policy).Mode == policy.GateOff {
		return rollout.GroupTrouble{}
	}
	if gate.Block.Exists() {
		// That has been told of, and must not make the same refusals news again when it lifts.
		return standing
	}
	var refused []fleet.Verdict
	enough := func() bool {
		return len(refused) >= d.Policy.Gate.MaxFailures || len(refused) > 0 && failsUntried(member, gate, refused[0])
	}
	for _, verdict := range verdicts {
		repeat := slices.ContainsFunc(refused, func(v fleet.Verdict) bool { return v.Instance == verdict.Instance })
		if repeat || gate.DealtWith(verdict) || !launches(verdict.Image) || (verdict.Held && verdict.Probation == fleet.ProbationFailed) {
			continue
		}
		if !verdict.Refused() {
			if !enough() {
				return rollout.GroupTrouble{}
			}
			break
		}
		refused = append(refused, verdict)
	}
	if !enough() || d.Record.Rollout != nil || (d.UndoesOnTrial(member.Name, refused[0].Image) && !StoppedByPool(member, refused[0])) {
		return standing
	}
	last, launched, fate := refused[0], fmt.Sprintf("the last %d launches", len(refused)), "were refused by the gate"
	if len(refused) == 1 {
		launched, fate = "the last launch", "was refused by the gate"
	}
	if !last.Held {
		fate = "failed the gate's check, with no hook in the way"
	}
	remedy := last.Remedy
	if last.Held && !gate.Probation.Passed {
		remedy += " If the boot waits to be in service, or cannot run under a launch hook, set the policy's gate.hold to never."
	}
	return rollout.GroupTrouble{Kind: rollout.LaunchesRefused, Image: last.Image, Problem: rollout.Problemf("launches-refused", remedy+" This clears when a launch passes.",
		"%s of %s %s; %s, on %s: %s", launched, member.Name, fate, last.Instance, last.Image, last.Reason)}
}

// failsUntried reports whether a boot has failed in service, on an image that the group has not booted well before it.
func failsUntried(member fleet.Member, gate rollout.GroupGate, verdict fleet.Verdict) bool {
	return verdict.Blames && gate.BootedWell != verdict.Image && !StoppedByPool(member, verdict) &&
		slices.ContainsFunc(member.Instances, func(i fleet.Instance) bool { return i.ID == verdict.Instance && i.InService() })
}

// StoppedByPool reports whether a warm pool may have stopped the instance in mid-boot, as it does on any image with no hook to wait for.
func StoppedByPool(member fleet.Member, verdict fleet.Verdict) bool {
	return member.HasWarmPool && verdict.Cause == cloudinit.CauseScriptsInterrupted
}
