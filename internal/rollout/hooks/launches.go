package hooks

import (
	"cmp"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/rollout"
)

// followLaunches learns what there is to learn from a group's scripts and launches, in or out of a rollout.
func followLaunches(d *rollout.Draft, member fleet.Member, gate *rollout.GroupGate) {
	gate.RestingSince, gate.JudgedUpTo = cmp.Or(gate.RestingSince, d.Now), cmp.Or(gate.JudgedUpTo, d.Now)
	gate.Probed = gate.Probed || gate.Hook == rollout.HookAttached
	readScripts(d, member, gate)
	verdicts, _ := d.Verdicts(member.Name)
	gate.NoteBootTime(verdicts)
	followProbation(d, member, gate, verdicts)
	trouble := cmp.Or(unworkableInlineHook(d, member, *gate), refusedLaunches(d, member, *gate, verdicts))
	if trouble.Kind == gate.Trouble.Kind {
		trouble.Since = gate.Trouble.Since
	} else if trouble.Kind != "" {
		trouble.Since = d.Now
		d.Announce(rollout.EventBlocked, trouble.Problem)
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

// refusedLaunches finds max_failures refusals in a row. The trouble lasts until a launch gets in, or the group has left the image.
func refusedLaunches(d *rollout.Draft, member fleet.Member, gate rollout.GroupGate, verdicts []fleet.Verdict) rollout.GroupTrouble {
	launches := func(image string) bool {
		// A denied call can keep the gate from learning the image, and a stack's refresh launches one that the group does not show yet.
		return image == "" || d.StackBusy() != nil || slices.ContainsFunc(member.Feeds, func(feed fleet.Feed) bool { return feed.Image == image || feed.Image == "" })
	}
	standing := gate.Trouble
	if standing.Kind != rollout.LaunchesRefused || !launches(standing.Image) {
		standing = rollout.GroupTrouble{}
	}
	if gate.Settings(d.Policy).Mode == policy.GateOff || gate.Block.Exists() {
		return rollout.GroupTrouble{}
	}
	var refused []fleet.Verdict
	for _, verdict := range verdicts {
		repeat := slices.ContainsFunc(refused, func(v fleet.Verdict) bool { return v.Instance == verdict.Instance })
		if repeat || verdict.Launched.Before(gate.RestingSince) || !launches(verdict.Image) || (verdict.Held && verdict.Probation == fleet.ProbationFailed) {
			continue
		}
		if !verdict.Refused() {
			if len(refused) < d.Policy.Gate.MaxFailures {
				return rollout.GroupTrouble{}
			}
			break
		}
		refused = append(refused, verdict)
	}
	if len(refused) < d.Policy.Gate.MaxFailures || d.Record.Rollout != nil {
		return standing
	}
	last, fate := refused[0], "were refused by the gate"
	if !last.Held {
		fate = "failed the gate's check, with no hook holding them"
	}
	remedy := last.Remedy
	if last.Held && !gate.Probation.Passed {
		remedy += " If the boot waits to be in service, or cannot run under a launch hook, set the policy's gate.hold to never."
	}
	return rollout.GroupTrouble{Kind: rollout.LaunchesRefused, Image: last.Image, Problem: rollout.Problemf("launches-refused", remedy+" This clears when a launch passes.",
		"the last %d launches of %s %s; %s, on %s: %s", len(refused), member.Name, fate, last.Instance, last.Image, last.Reason)}
}

// catchUpOnLaunches has the gate judge those launches of a watched group whose events were lost.
func catchUpOnLaunches(d *rollout.Draft, member fleet.Member, gate *rollout.GroupGate) {
	settings := gate.Settings(d.Policy)
	verdicts, read := d.Verdicts(member.Name)
	if !read || d.Record.Phase.InFlight() || (!settings.Watched() && !gate.OnProbation(d.Policy)) {
		return
	}
	newest, outstanding := gate.JudgedUpTo, false
	var checks []fleet.BootCheck
	for _, instance := range member.Instances {
		newest = rollout.Later(newest, instance.Launched)
		judged := slices.ContainsFunc(verdicts, func(v fleet.Verdict) bool { return v.Instance == instance.ID })
		if judged || instance.Leaving() || !instance.Launched.After(gate.JudgedUpTo) {
			continue
		}
		if outstanding = true; settings.Watched() && instance.InService() && d.Since(instance.Launched) >= askAgain {
			checks = append(checks, fleet.BootCheck{Kind: fleet.CheckRunning, Instance: instance.ID, Group: member.Name})
		}
	}
	// A verdict may never show: only the latest are read, and an instance in a warm pool may be stopped.
	if gate.AwaitedSince = cmp.Or(gate.AwaitedSince, d.Now); !outstanding || d.Since(gate.AwaitedSince) > settings.LongestWait()+fleet.HookTimeout {
		gate.JudgedUpTo, gate.AwaitedSince = newest, time.Time{}
	}
	if len(checks) > 0 {
		d.Do(rollout.Action{Kind: rollout.AskGate, On: member.Name, Checks: checks})
	}
}

const (
	// askAgain is how long a question to the gate may go unanswered before it is repeated.
	askAgain = 3 * time.Minute
	// BadBootsKept bounds the record where a large batch fails at once.
	BadBootsKept = 100
)
