package rollout

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

// The ways in which a group may have the gate's hook.
const (
	HookNone     = "none"
	HookAttached = "attached"
	HookInline   = "inline"
)

const (
	// trialInstances is how many running instances are probed before a group is taken as unable to pass.
	trialInstances = 3
	imagesKnown    = 5
)

// GroupGate is what is known of the gate on one group.
type GroupGate struct {
	HookState
	// Ran lists images that have served in the group, newest last.
	Ran   []string `json:"ran,omitempty"`
	Trial Trial    `json:"trial,omitzero"`
	// Block is why the hook cannot be attached. It is tried again at RetryAt.
	Block   fleet.Problem `json:"block,omitzero"`
	RetryAt time.Time     `json:"retry_at,omitzero"`
	Tries   int           `json:"tries,omitempty"`

	// Probed is set once an instance has passed the probe, and BootTime is how long the slowest of the latest took to boot.
	Probed   bool          `json:"probed,omitempty"`
	BootTime time.Duration `json:"boot_time,omitempty"`
	// CannotHold is why the boot does not work under a hook, by its scripts or by probation.
	CannotHold fleet.Problem `json:"cannot_hold,omitzero"`
	Probation  Probation     `json:"probation,omitzero"`
	// SlowBoots is set from a boot that outlasted a refresh's warm-up until a rollout finishes.
	SlowBoots bool `json:"slow_boots,omitempty"`
	// JudgedUpTo is the launch time up to which verdicts have been taken in, and AwaitedSince when a later launch was first seen without one.
	JudgedUpTo   time.Time `json:"judged_up_to,omitzero"`
	AwaitedSince time.Time `json:"awaited_since,omitzero"`
	// RestingSince is when the group was enrolled, or its last rollout ended. Only later launches count towards Trouble.
	RestingSince time.Time    `json:"resting_since,omitzero"`
	Trouble      GroupTrouble `json:"trouble,omitzero"`
}

// HookState sums up a group's lifecycle hooks.
type HookState struct {
	Hook    string `json:"hook"`
	Default string `json:"default,omitempty"`
	// Drains is set where the group has a termination hook.
	Drains bool `json:"drains,omitempty"`
}

// Trial is the probing of running instances that comes before attaching the hook.
type Trial struct {
	Started  time.Time `json:"started"`
	Instance string    `json:"instance,omitempty"`
	Asked    time.Time `json:"asked,omitzero"`
}

// HookStateOf sums up hooks.
func HookStateOf(hooks []fleet.Hook) HookState {
	state := HookState{Hook: HookNone}
	for _, hook := range hooks {
		state.Drains = state.Drains || !hook.Launching
		switch {
		case hook.Attached():
			state.Hook, state.Default = HookAttached, hook.DefaultResult
		case hook.Name == fleet.HookName:
			state.Hook, state.Default = HookInline, hook.DefaultResult
		}
	}
	return state
}

func (d *decider) observeGates() {
	for _, member := range d.Workload.Members {
		gate, known := d.r.Groups[member.Name]
		d.needsLook = d.needsLook || (!known && d.Detail == nil)
		for _, instance := range member.Instances {
			// What a rollout puts in service is known only once it has gone well.
			trying := d.r.Rollout != nil && slices.Contains(d.r.Rollout.changed().List(), instance.Image)
			if instance.InService() && instance.Image != "" && !trying && !slices.Contains(gate.Ran, instance.Image) && len(d.r.Running) <= imagesKnown {
				gate.Ran = append(slices.Clone(gate.Ran[max(0, len(gate.Ran)+1-2*imagesKnown):]), instance.Image)
			}
		}
		put(&d.r.Groups, member.Name, gate)
	}
	d.observeHooks()
	for _, member := range d.Workload.Members {
		gate := d.r.Groups[member.Name]
		d.followLaunches(member, &gate)
		d.r.Groups[member.Name] = gate
	}
}

func (d *decider) observeHooks() {
	if d.Detail == nil {
		return
	}
	for name, gate := range d.r.Groups {
		gate.HookState = HookStateOf(d.Detail.Hooks[name])
		d.r.Groups[name] = gate
	}
}

// hookTrouble reports whether attaching or detaching some hook has failed, and is being tried again.
func (r *Record) hookTrouble() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(r.Groups)), func(gate GroupGate) bool { return gate.Block.Code != "" })
}

// Known lists the images that the gate may admit blind to the group.
func (r *Record) Known(group string) []string {
	return slices.DeleteFunc(slices.Clone(r.Groups[group].Ran), func(image string) bool {
		_, barred := r.Bars[image]
		return barred
	})
}

// judges reports whether the group's boots are to be judged, under a hook or in service.
func (d *decider) judges(member fleet.Member) bool {
	_, managedByEKS := member.Tags["eks:nodegroup-name"]
	return d.r.Groups[member.Name].Settings(d.Policy).Mode != policy.GateOff && !d.Switches.Retired && !managedByEKS
}

func (d *decider) wantsHook(member fleet.Member) bool {
	return d.judges(member) && !d.r.Groups[member.Name].Settings(d.Policy).Watched()
}

// needsTrial reports whether a running instance has yet to show that the probe works in the group.
func (d *decider) needsTrial(member fleet.Member) bool {
	gate := d.r.Groups[member.Name]
	return d.judges(member) && gate.Hook == HookNone && (d.wantsHook(member) || !gate.Probed)
}

func (d *decider) bypassed() bool {
	_, found := d.Switches.Bypassed(d.r.Subject, d.Now)
	return found
}

// defaultResult is what happens to a launch if the gate does not answer.
func (d *decider) defaultResult() string {
	strict := d.r.Phase.InFlight() || d.Policy.Gate.WhenBlind == policy.Abandon
	if strict && d.Policy.Gate.Enforce && !d.bypassed() {
		return fleet.Abandon
	}
	return fleet.Continue
}

// keepHooks puts its actions first: a hook must be strict before anything moves.
func (d *decider) keepHooks() {
	rest := d.actions
	d.actions = nil
	for _, member := range d.Workload.Members {
		gate := d.r.Groups[member.Name]
		d.keepHook(member, &gate)
		d.r.Groups[member.Name] = gate
	}
	d.dropDepartedGroups()
	if len(d.lateChecks) > 0 {
		d.do(Action{Kind: AskGate, On: d.r.Name, Checks: d.lateChecks})
	}
	d.actions = append(d.actions, rest...)
}

func (d *decider) keepHook(member fleet.Member, gate *GroupGate) {
	wanted := d.wantsHook(member)
	if !d.needsTrial(member) {
		gate.Trial = Trial{}
	}
	waiting := d.Now.Before(gate.RetryAt) && !d.r.Phase.InFlight() && (d.r.Order == nil || d.since(d.r.Order.At) > settle)
	switch {
	case !wanted && gate.Hook == HookAttached:
		// Deleting a hook abandons the instances that it holds.
		if !waiting && d.PolicyProblem == nil && !slices.ContainsFunc(member.Instances, fleet.Instance.Held) {
			d.do(Action{Kind: DetachHook, On: member.Name})
		}
	case !wanted && !d.needsTrial(member), gate.Hook == HookInline, gate.Hook == HookAttached && gate.Default == d.defaultResult():
		gate.Block, gate.RetryAt, gate.Tries = fleet.Problem{}, time.Time{}, 0
	case waiting:
	case gate.Hook == HookAttached:
		d.do(Action{Kind: AttachHook, On: member.Name, Value: d.defaultResult()})
	case len(d.Workload.Policies) == 1 && d.PolicyProblem == nil && (d.Workload.Stack == nil || !d.Workload.Stack.Busy()):
		d.attachAfterTrial(member, gate)
	}
}

// attachAfterTrial attaches the hook once a running instance has passed: on a group whose instances
// cannot, the hook would abandon every launch.
func (d *decider) attachAfterTrial(member fleet.Member, gate *GroupGate) {
	serving := slices.DeleteFunc(slices.Clone(member.Instances), func(i fleet.Instance) bool { return !i.InService() })
	if len(serving) == 0 && d.Policy.Gate.Enforce {
		gate.Trial, gate.Block = Trial{}, fleet.Problem{}
		return
	}
	if d.Detail == nil {
		d.needsLook = true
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
		if d.wantsHook(member) {
			d.do(Action{Kind: AttachHook, On: member.Name, Value: d.defaultResult()})
		} else {
			gate.Probed, gate.Trial, gate.Block = true, Trial{}, fleet.Problem{}
		}
		return
	}
	slices.SortStableFunc(serving, func(a, b fleet.Instance) int { return b.Launched.Compare(a.Launched) })
	serving = serving[:min(len(serving), trialInstances)]
	next := slices.IndexFunc(serving, func(i fleet.Instance) bool { return !fresh(i) })
	if next < 0 {
		verdict := latest[serving[0].ID]
		d.blockGate(gate, problem("gate-cannot-attach", verdict.Remedy+" Or set the policy's gate.mode to off.",
			"no running instance of %s passes the gate, so new ones could not be judged; %s: %s", member.Name, verdict.Instance, verdict.Reason))
		return
	}
	if id := serving[next].ID; id != gate.Trial.Instance || d.since(gate.Trial.Asked) >= askAgain {
		gate.Trial.Instance, gate.Trial.Asked = id, d.Now
		check := fleet.Check{Kind: fleet.CheckRunning, Instance: id, Group: member.Name, NotBefore: gate.Trial.Started}
		d.do(Action{Kind: AskGate, On: member.Name, Checks: []fleet.Check{check}})
	}
}

func (d *decider) blockGate(gate *GroupGate, why fleet.Problem) {
	const firstPause, longestPause = 10 * time.Minute, time.Hour
	gate.Trial, gate.Block = Trial{}, why
	gate.RetryAt = d.Now.Add(min(firstPause<<gate.Tries, longestPause))
	gate.Tries = min(gate.Tries+1, 3)
	if d.r.Rollout == nil && len(d.Workload.Problems) == 0 && !d.bypassed() {
		d.block(why)
	}
}

// hookRefused lets nothing go forward without its hook, but never holds up a rollback.
func (d *decider) hookRefused(why fleet.Problem) {
	isHook := func(a Action) bool { return a.Kind == AttachHook || a.Kind == DetachHook }
	for _, action := range d.actions {
		if gate, known := d.r.Groups[action.On]; known && isHook(action) {
			d.blockGate(&gate, why)
			d.r.Groups[action.On] = gate
		}
	}
	d.actions = slices.DeleteFunc(d.actions, isHook)
	d.announceOnce(EventBlocked, why)
	if step := d.step(); step == Updating || step == Refreshing {
		d.actions = nil
		d.stop(Ending{Problem: why, Retry: RetryMended})
	}
}

// dropDepartedGroups detaches from groups that are no longer the workload's, and then forgets them.
func (d *decider) dropDepartedGroups() {
	for _, name := range slices.Sorted(maps.Keys(d.r.Groups)) {
		gate := d.r.Groups[name]
		switch {
		case slices.ContainsFunc(d.Workload.Members, func(m fleet.Member) bool { return m.Name == name }):
		case gate.Hook != HookAttached || d.Peers.claimed(name, d.r.Name):
			delete(d.r.Groups, name)
		case d.Now.Before(gate.RetryAt) || (d.Workload.Stack != nil && d.Workload.Stack.Busy()):
		case d.Detail == nil || !d.Detail.Holding[name]:
			d.do(Action{Kind: DetachHook, On: name})
		}
	}
}

func (d *decider) gateBlock() *obstacle {
	return firstOf(d.Workload.Members, func(member fleet.Member) *obstacle {
		if block := d.r.Groups[member.Name].Block; block.Code != "" && d.judges(member) && !d.bypassed() {
			return &obstacle{block, Blocked}
		}
		return nil
	})
}

const codeGatePending = "gate-pending"

func (d *decider) gateWait() *obstacle {
	return firstOf(d.Workload.Members, func(member fleet.Member) *obstacle {
		if !d.needsTrial(member) || d.bypassed() || !slices.ContainsFunc(member.Instances, fleet.Instance.InService) {
			return nil
		}
		return waits(codeGatePending, "None needed, unless the gate is down.", "probing a running instance of %s, to see that its boots can be judged", member.Name)
	})
}
