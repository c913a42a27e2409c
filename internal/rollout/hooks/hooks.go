// Package hooks decides which hook each group should have, and follows how its launches go.
package hooks

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/rollout"
)

const (
	// trialInstances is how many running instances are probed before a group is taken as unable to pass.
	trialInstances = 3
	imagesKnown    = 5
)

// Observe brings what is known of each group's gate up to date.
func Observe(d *rollout.Draft) {
	for _, member := range d.Workload.Members {
		gate := d.Record.Groups[member.Name]
		if member.RolledBy == fleet.ByReplacingUpdate {
			// The group that it replaces may have gone already, so any of the workload's will do.
			gate.SlowTargets = slices.ContainsFunc(slices.Collect(maps.Values(d.Record.Groups)), func(other rollout.GroupGate) bool { return other.SlowTargets })
		}
		for _, instance := range member.Instances {
			// What a rollout puts in service is known only once it has gone well.
			trying := d.Record.Rollout != nil && slices.Contains(d.Record.Rollout.Changed().List(), instance.Image)
			if ro := d.Record.Rollout; trying && instance.InService() && !slices.Contains(ro.Entered, member.Name) {
				ro.Entered = append(slices.Clone(ro.Entered), member.Name)
			}
			if instance.InService() && instance.Image != "" && !trying && !d.Record.IsOnTrialIn(member.Name, instance.Image) && !slices.Contains(gate.Ran, instance.Image) && len(d.Record.Running) <= imagesKnown {
				gate.Ran = append(slices.Clone(gate.Ran[max(0, len(gate.Ran)+1-2*imagesKnown):]), instance.Image)
			}
		}
		rollout.Put(&d.Record.Groups, member.Name, gate)
	}
	ObserveHooks(d)
	for _, member := range d.Workload.Members {
		gate := d.Record.Groups[member.Name]
		followLaunches(d, member, &gate)
		d.Record.Groups[member.Name] = gate
	}
}

// ObserveHooks notes the hooks that the groups have, where they were read.
func ObserveHooks(d *rollout.Draft) {
	if !d.Detailed {
		return
	}
	for name, gate := range d.Record.Groups {
		gate.HookState = rollout.HookStateOf(d.Detail.Hooks[name])
		d.Record.Groups[name] = gate
	}
}

// judges reports whether the group's boots are to be judged, under a hook or in service.
func judges(d *rollout.Draft, member fleet.Member) bool {
	_, managedByEKS := member.Tags["eks:nodegroup-name"]
	return d.Record.Groups[member.Name].Settings(d.Policy).Mode != policy.GateOff && !d.Overrides.Retired && !managedByEKS && member.Operator == ""
}

// WantsHook reports whether the group should have the hook.
func WantsHook(d *rollout.Draft, member fleet.Member) bool {
	return judges(d, member) && !d.Record.Groups[member.Name].Settings(d.Policy).Watched()
}

// needsTrial reports whether a running instance has yet to show that the probe works in the group.
func needsTrial(d *rollout.Draft, member fleet.Member) bool {
	gate := d.Record.Groups[member.Name]
	return judges(d, member) && gate.Hook == rollout.HookNone && (WantsHook(d, member) || !gate.Probed)
}

// defaultResult is what happens to a launch if the gate does not answer.
func defaultResult(d *rollout.Draft, member fleet.Member) string {
	strict := d.Record.Phase.InFlight() || bakesUnbooted(d, member) || holdsRolloutLaunch(d) || d.Policy.Gate.WhenBlind == policy.Abandon
	if strict && d.Policy.Gate.Enforce && !d.Bypassed() {
		return fleet.Abandon
	}
	return fleet.Continue
}

// bakesUnbooted reports whether the rollout found the group empty, so that its first boot of the target is still to come.
func bakesUnbooted(d *rollout.Draft, member fleet.Member) bool {
	ro := d.Record.Rollout
	if d.Record.Phase != rollout.Baking || slices.Contains(ro.Entered, member.Name) {
		return false
	}
	return slices.ContainsFunc(ro.Culprits(d.TargetsOf(member)), func(image string) bool { return !slices.Contains(d.Record.Known(member.Name), image) })
}

// holdsRolloutLaunch reports whether a strict hook still holds an untried image that the last rollout launched.
func holdsRolloutLaunch(d *rollout.Draft) bool {
	return slices.ContainsFunc(d.Workload.Members, func(member fleet.Member) bool {
		gate := d.Record.Groups[member.Name]
		return gate.Hook == rollout.HookAttached && gate.Default == fleet.Abandon && slices.ContainsFunc(member.Instances, func(i fleet.Instance) bool {
			return i.Held() && i.Launched.Before(gate.RestingSince) && !slices.Contains(d.Record.Known(member.Name), i.Image)
		})
	})
}

// Keep puts its actions first, as a hook must be strict before anything moves. But one comes off only after a refresh has been cancelled.
func Keep(d *rollout.Draft) {
	rest := d.Actions
	d.Actions = nil
	for _, member := range d.Workload.Members {
		gate := d.Record.Groups[member.Name]
		keepHook(d, member, &gate)
		catchUpOnLaunches(d, member, &gate)
		askAfterOutage(d, member, gate)
		gate.Pacing = pacing(d, member)
		d.Record.Groups[member.Name] = gate
	}
	DropDepartedGroups(d)
	for _, name := range slices.Sorted(maps.Keys(d.Record.Groups)) {
		// A refusal lasts through the pause before the next try, which is no news.
		if gate := d.Record.Groups[name]; gate.Block.Exists() && gate.Hook == rollout.HookAttached {
			d.AnnounceOnce(rollout.EventBlocked, gate.Block)
		}
	}
	d.Actions = append(d.Actions, rest...)
	if slices.ContainsFunc(rest, func(a rollout.Action) bool { return a.Kind == rollout.CancelRefresh }) {
		detaches := func(a rollout.Action) bool { return a.Kind == rollout.DetachHook }
		last := slices.DeleteFunc(slices.Clone(d.Actions), func(a rollout.Action) bool { return !detaches(a) })
		d.Actions = append(slices.DeleteFunc(d.Actions, detaches), last...)
	}
}

func keepHook(d *rollout.Draft, member fleet.Member, gate *rollout.GroupGate) {
	wanted := WantsHook(d, member)
	if !needsTrial(d, member) {
		gate.Trial = rollout.Trial{}
	}
	waiting := d.Now.Before(gate.RetryAt) && !d.Record.Phase.InFlight() && (d.Record.Order == nil || d.Since(d.Record.Order.At) > rollout.StaleReads)
	switch {
	case !wanted && gate.Hook == rollout.HookAttached:
		// Deleting a hook abandons the instances that it holds.
		if !waiting && d.PolicyProblem == nil && !slices.ContainsFunc(member.Instances, fleet.Instance.Held) {
			d.Do(rollout.Action{Kind: rollout.DetachHook, On: member.Name})
		}
	case !wanted && !needsTrial(d, member), gate.Hook == rollout.HookInline, gate.Hook == rollout.HookAttached && gate.Default == defaultResult(d, member):
		gate.Block, gate.RetryAt, gate.Tries = fleet.Problem{}, time.Time{}, 0
	case waiting:
	case gate.Hook == rollout.HookAttached:
		d.Do(rollout.Action{Kind: rollout.AttachHook, On: member.Name, Value: defaultResult(d, member)})
	case len(d.Workload.Policies) == 1 && d.PolicyProblem == nil && d.StackBusy() == nil:
		attachAfterTrial(d, member, gate)
	}
}

// attachAfterTrial attaches the hook once a running instance has passed: on a group whose instances
// cannot, the hook would abandon every launch.
func attachAfterTrial(d *rollout.Draft, member fleet.Member, gate *rollout.GroupGate) {
	serving := slices.DeleteFunc(slices.Clone(member.Instances), func(i fleet.Instance) bool { return !i.InService() })
	if len(serving) == 0 && d.Policy.Gate.Enforce {
		gate.Trial, gate.Block = rollout.Trial{}, fleet.Problem{}
		return
	}
	gate.Trial.Started = cmp.Or(gate.Trial.Started, d.Now)
	latest := map[string]fleet.Verdict{}
	for _, verdict := range slices.Backward(d.Detail.Verdicts[member.Name]) {
		latest[verdict.Instance] = verdict
	}
	fresh := func(i fleet.Instance) bool { return !latest[i.ID].Decided.Before(gate.Trial.Started) }
	// An instance that reports on itself does so only once.
	passed := func(i fleet.Instance) bool {
		return latest[i.ID].Good() && (fresh(i) || d.Policy.Gate.Mode == policy.GateReport)
	}
	if !d.Policy.Gate.Enforce || slices.ContainsFunc(serving, passed) {
		if WantsHook(d, member) {
			if !gate.Probation.Passed {
				// An instance that has waited in a running warm pool since before now did not boot under the hook.
				gate.Probation.Since = d.Now
			}
			gate.Attached = d.Now
			d.Do(rollout.Action{Kind: rollout.AttachHook, On: member.Name, Value: defaultResult(d, member)})
		} else {
			gate.Probed, gate.Trial, gate.Block = true, rollout.Trial{}, fleet.Problem{}
		}
		return
	}
	slices.SortStableFunc(serving, func(a, b fleet.Instance) int { return b.Launched.Compare(a.Launched) })
	serving = serving[:min(len(serving), trialInstances)]
	next := slices.IndexFunc(serving, func(i fleet.Instance) bool { return !fresh(i) })
	if next < 0 {
		verdict := latest[serving[0].ID]
		blockGate(d, gate, rollout.Problemf("gate-cannot-attach", verdict.Remedy+" Or set the policy's gate.mode to off.",
			"no running instance of %s passes the gate, so new ones could not be judged; %s: %s", member.Name, verdict.Instance, verdict.Reason))
		return
	}
	if id := serving[next].ID; id != gate.Trial.Instance || d.Since(gate.Trial.Asked) >= askAgain {
		gate.Trial.Instance, gate.Trial.Asked = id, d.Now
		check := fleet.BootCheck{Kind: fleet.CheckRunning, Instance: id, Group: member.Name, NotBefore: gate.Trial.Started}
		d.Do(rollout.Action{Kind: rollout.AskGate, On: member.Name, Checks: []fleet.BootCheck{check}})
	}
}

func blockGate(d *rollout.Draft, gate *rollout.GroupGate, why fleet.Problem) {
	gate.Trial, gate.Block = rollout.Trial{}, why
	gate.Tries = min(gate.Tries+1, rollout.AttemptsPerWindow)
	gate.RetryAt = d.Now.Add(rollout.RetryDelay(gate.Tries))
	if d.Record.Rollout == nil && len(d.Workload.Problems) == 0 && !d.Bypassed() {
		d.Block(why)
	}
}

// Refused lets nothing go forward without its hook, but never holds up a rollback.
func Refused(d *rollout.Draft, call rollout.RefusedCall) {
	why := call.Problem
	for _, action := range d.Actions {
		if gate, known := d.Record.Groups[action.On]; known && action.OnHook() {
			blockGate(d, &gate, why)
			d.Record.Groups[action.On] = gate
		}
	}
	d.Actions = slices.DeleteFunc(d.Actions, rollout.Action.OnHook)
	d.AnnounceOnce(rollout.EventBlocked, why)
	if step := d.Record.Step(); step == rollout.Updating || step == rollout.Refreshing {
		d.Actions = nil
		d.Stop(call.Cause.Ending(why))
	}
}

// DropDepartedGroups detaches from groups that are no longer the workload's, and then forgets them.
func DropDepartedGroups(d *rollout.Draft) {
	for _, name := range slices.Sorted(maps.Keys(d.Record.Groups)) {
		gate, stays := d.Record.Groups[name], slices.ContainsFunc(d.Workload.Members, func(m fleet.Member) bool { return m.Name == name })
		if gate.Departed = cmp.Or(gate.Departed, d.Now); stays {
			gate.Departed = time.Time{}
		}
		d.Record.Groups[name] = gate
		switch {
		case stays:
		case gate.Hook != rollout.HookAttached || d.Peers.Claimed(name, d.Record.Name):
			delete(d.Record.Groups, name)
		case d.Now.Before(gate.RetryAt) || d.StackBusy() != nil:
		case d.Since(gate.Departed) > policy.DefaultGate().LongestWait() && refusedLast(d.Detail.Verdicts[name], gate.Departed):
			// Where no boot can finish under the hook, some launch is always held.
			d.Do(rollout.Action{Kind: rollout.DetachHook, On: name})
		case slices.ContainsFunc(d.Detail.Refreshes[name], func(r fleet.Refresh) bool { return r.Status == "Cancelling" }):
			// Its last launch has yet to meet the hook, and an old instance would end for it.
		case !d.Detail.Holding[name]:
			d.Do(rollout.Action{Kind: rollout.DetachHook, On: name})
		}
	}
}

// refusedLast reports whether the gate's latest verdict, given since a time, abandoned a launch.
func refusedLast(verdicts []fleet.Verdict, since time.Time) bool {
	return len(verdicts) > 0 && verdicts[0].Held && verdicts[0].Refused() && verdicts[0].Decided.After(since)
}

// Blocked finds a group whose boots could not be judged, or whose hook AWS refuses.
func Blocked(d *rollout.Draft) *rollout.Obstacle {
	return rollout.FirstOf(d.Workload.Members, func(member fleet.Member) *rollout.Obstacle {
		if block := d.Record.Groups[member.Name].Block; block.Exists() && judges(d, member) && !d.Bypassed() {
			return &rollout.Obstacle{Problem: block, Phase: rollout.Blocked}
		}
		return nil
	})
}

// Pending finds a group whose trial has yet to end.
func Pending(d *rollout.Draft) *rollout.Obstacle {
	return rollout.FirstOf(d.Workload.Members, func(member fleet.Member) *rollout.Obstacle {
		// An empty group that is just scaling out will have an instance to probe in a moment.
		probeable := func(i fleet.Instance) bool {
			return i.InService() || (i.Starting() && !i.Warm() && d.Record.Rollout == nil)
		}
		if !needsTrial(d, member) || d.Bypassed() || !slices.ContainsFunc(member.Instances, probeable) {
			return nil
		}
		return rollout.Waits("gate-pending", "None needed, unless the gate is down.", "probing a running instance of %s, to see that its boots can be judged", member.Name)
	})
}
