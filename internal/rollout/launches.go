package rollout

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

const (
	codeLaunchesRefused = "launches-refused"
	codeInlineHook      = "inline-hook-unworkable"
)

// GroupTrouble is something that keeps a group from launching as it should, whatever the rollouts do.
type GroupTrouble struct {
	Problem fleet.Problem `json:"problem"`
	Since   time.Time     `json:"since"`
	// Image is the one whose launches are refused.
	Image string `json:"image,omitempty"`
}

// TroubleAtRest is the trouble of the first group that has any.
func (r *Record) TroubleAtRest() (GroupTrouble, bool) {
	for _, name := range slices.Sorted(maps.Keys(r.Groups)) {
		if trouble := r.Groups[name].Trouble; trouble.Problem.Code != "" && slices.Contains(r.Subject.Groups, name) {
			return trouble, true
		}
	}
	return GroupTrouble{}, false
}

// NeedsVerdicts reports whether a survey must read the group's latest verdicts. A quiet group costs no call.
func (g GroupGate) NeedsVerdicts(member fleet.Member, rules policy.Policy) bool {
	settings := g.Settings(rules)
	if settings.Mode == policy.GateOff {
		return false
	}
	launchedAfter := func(at time.Time) bool {
		return slices.ContainsFunc(member.Instances, func(i fleet.Instance) bool { return i.Launched.After(at) })
	}
	// The gate abandons what it refuses, so such a group is short of instances, or is launching others.
	serving := 0
	for _, instance := range member.Instances {
		if instance.InService() {
			serving += instance.Units()
		}
	}
	return g.Trouble.Problem.Code == codeLaunchesRefused || serving < member.Capacity.Desired ||
		slices.ContainsFunc(member.Instances, fleet.Instance.Starting) ||
		(settings.Watched() && launchedAfter(g.JudgedUpTo)) ||
		(g.Hook == HookAttached && g.OnProbation(rules).Limit > 0 && launchedAfter(g.JudgedUpTo))
}

// verdicts are the group's, newest first, where they were read.
func (d *decider) verdicts(group string) (_ []fleet.Verdict, read bool) {
	if d.Detail != nil {
		return d.Detail.Verdicts[group], true
	}
	verdicts, read := d.RecentVerdicts[group]
	return verdicts, read
}

// followLaunches learns what there is to learn from a group's scripts and launches, in or out of a rollout.
func (d *decider) followLaunches(member fleet.Member, gate *GroupGate) {
	gate.RestingSince, gate.JudgedUpTo = cmp.Or(gate.RestingSince, d.Now), cmp.Or(gate.JudgedUpTo, d.Now)
	gate.Probed = gate.Probed || gate.Hook == HookAttached
	d.readScripts(member, gate)
	verdicts, read := d.verdicts(member.Name)
	gate.noteBootTime(verdicts)
	d.followProbation(member, gate, verdicts)
	trouble := cmp.Or(d.unworkableInlineHook(member, *gate), d.refusedLaunches(member, *gate, verdicts))
	if trouble.Problem.Code == gate.Trouble.Problem.Code {
		trouble.Since = gate.Trouble.Since
	} else if trouble.Problem.Code != "" {
		trouble.Since = d.Now
		d.announce(EventBlocked, trouble.Problem)
	}
	if gate.Trouble = trouble; read && !d.r.Phase.InFlight() {
		d.catchUpOnLaunches(member, gate, verdicts)
	}
}

func (d *decider) unworkableInlineHook(member fleet.Member, gate GroupGate) GroupTrouble {
	if gate.Hook != HookInline || d.Policy.Gate.Hold != policy.HoldAuto || !gate.Settings(d.Policy).Watched() || !gate.Probation.Failed.IsZero() {
		return GroupTrouble{}
	}
	return GroupTrouble{Problem: problem(codeInlineHook,
		"Take the hook out of the group's declaration, or move that call into a unit that cloud-init does not wait for. "+
			"To keep both, set the policy's gate.hold to never.",
		"%s declares the hook %s, under which its boot cannot finish, so the gate lets launches through and judges them in service: %s",
		member.Name, fleet.HookName, gate.CannotHold.Reason)}
}

// refusedLaunches finds max_failures refusals in a row. The trouble lasts until a launch gets in, or the group has left the image.
func (d *decider) refusedLaunches(member fleet.Member, gate GroupGate, verdicts []fleet.Verdict) GroupTrouble {
	launches := func(image string) bool {
		// A call that is denied can keep the gate from learning the image.
		return image == "" || slices.ContainsFunc(member.Feeds, func(feed fleet.Feed) bool { return feed.Image == image || feed.Image == "" })
	}
	standing := gate.Trouble
	if standing.Problem.Code != codeLaunchesRefused || !launches(standing.Image) {
		standing = GroupTrouble{}
	}
	if gate.Settings(d.Policy).Mode == policy.GateOff || gate.Block.Code != "" {
		return GroupTrouble{}
	}
	var refused []fleet.Verdict
	for _, verdict := range verdicts {
		repeat := slices.ContainsFunc(refused, func(v fleet.Verdict) bool { return v.Instance == verdict.Instance })
		if repeat || verdict.Launched.Before(gate.RestingSince) || !launches(verdict.Image) || (verdict.Held && verdict.Probation == fleet.ProbationFailed) {
			continue
		}
		if !verdict.Refused() {
			if len(refused) < d.Policy.Gate.MaxFailures {
				return GroupTrouble{}
			}
			break
		}
		refused = append(refused, verdict)
	}
	if len(refused) < d.Policy.Gate.MaxFailures || d.r.Rollout != nil {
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
	return GroupTrouble{Image: last.Image, Problem: problem(codeLaunchesRefused, remedy+" This clears when a launch passes.",
		"the last %d launches of %s %s; %s, on %s: %s", len(refused), member.Name, fate, last.Instance, last.Image, last.Reason)}
}

// catchUpOnLaunches has the gate judge those launches of a watched group whose events were lost.
func (d *decider) catchUpOnLaunches(member fleet.Member, gate *GroupGate, verdicts []fleet.Verdict) {
	settings := gate.Settings(d.Policy)
	if !settings.Watched() && gate.OnProbation(d.Policy).Limit == 0 {
		return
	}
	newest, outstanding := gate.JudgedUpTo, false
	var checks []fleet.Check
	for _, instance := range member.Instances {
		newest = later(newest, instance.Launched)
		judged := slices.ContainsFunc(verdicts, func(v fleet.Verdict) bool { return v.Instance == instance.ID })
		if judged || instance.Leaving() || !instance.Launched.After(gate.JudgedUpTo) {
			continue
		}
		if outstanding = true; settings.Watched() && instance.InService() && d.since(instance.Launched) >= askAgain {
			checks = append(checks, fleet.Check{Kind: fleet.CheckRunning, Instance: instance.ID, Group: member.Name})
		}
	}
	// A verdict may never show: only the latest are read, and an instance in a warm pool may be stopped.
	if gate.AwaitedSince = cmp.Or(gate.AwaitedSince, d.Now); !outstanding || d.since(gate.AwaitedSince) > settings.LongestWait()+fleet.HookTimeout {
		gate.JudgedUpTo, gate.AwaitedSince = newest, time.Time{}
	}
	if len(checks) > 0 {
		d.lateChecks = append(d.lateChecks, checks...)
	}
}
