package compute

import (
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// action is one hook's hold on one instance.
type action struct {
	instance *Instance
	// hook is as it was when the action began.
	hook           Hook
	token          string
	began, expires time.Time
}

func (i *Instance) action(hook string) *action {
	for _, a := range i.actions {
		if a.hook.Name == hook {
			return a
		}
	}
	return nil
}

// HeldBy reports whether the named hook holds the instance now.
func (i *Instance) HeldBy(hook string) bool { return i.action(hook) != nil }

func (a *action) outstanding() bool { return slices.Contains(a.instance.actions, a) }

func (i *Instance) hold(hook Hook) {
	g, world := i.group, i.cloud.world
	a := &action{instance: i, hook: hook, token: world.UUID(), began: world.Now()}
	i.actions = append(i.actions, a)
	a.extend()
	if hook.AnswerAfter > 0 {
		world.After(hook.AnswerAfter, func() { a.finish(fleet.Continue, sim.Outsider, Completed) })
	}
	world.Note(InstanceHeld{i.subject(), hook, i.Lifecycle})

	origin, destination := i.route()
	detail := map[string]any{
		"LifecycleActionToken": a.token, "AutoScalingGroupName": g.Name, "LifecycleHookName": hook.Name,
		"EC2InstanceId": i.ID, "LifecycleTransition": hook.transition(), "Origin": origin, "Destination": destination,
	}
	if hook.Metadata != "" {
		detail["NotificationMetadata"] = hook.Metadata
	}
	detailType := "EC2 Instance-launch Lifecycle Action"
	if hook.Terminating {
		detailType = "EC2 Instance-terminate Lifecycle Action"
	}
	g.emit(detailType, detail)
	g.notify(hook, detail)
}

func (i *Instance) route() (origin, destination string) {
	home := "AutoScalingGroup"
	if i.Warm() {
		home = "WarmPool"
	}
	switch {
	case i.Leaving():
		return home, "EC2"
	case i.fromPool:
		return "WarmPool", home
	}
	return "EC2", home
}

// extend restarts the timeout, as a heartbeat does.
func (a *action) extend() {
	world := a.instance.cloud.world
	left := min(a.hook.Timeout, a.began.Add(a.hook.globalTimeout()).Sub(world.Now()))
	a.expires = world.Now().Add(left)
	world.After(left, func() {
		if a.outstanding() && !world.Now().Before(a.expires) {
			a.finish(a.defaultResult(), "", TimedOut)
		}
	})
}

func (a *action) defaultResult() string {
	now := a.instance.group.Hook(a.hook.Name)
	if now != nil && now.DefaultResult != a.hook.DefaultResult && a.instance.cloud.world.Either(HookChangeReachesHeld) {
		return now.DefaultResult
	}
	return a.hook.DefaultResult
}

func (a *action) finish(result, principal string, how Answer) {
	if !a.outstanding() {
		return
	}
	i, g, world := a.instance, a.instance.group, a.instance.cloud.world
	i.actions = slices.DeleteFunc(i.actions, func(other *action) bool { return other == a })
	fact := HookAnswered{
		Subject: i.subject(), Hook: a.hook, State: i.Lifecycle, Result: result, By: principal, How: how,
		Held: world.Now().Sub(a.began), Boots: i.Boots,
	}
	if i.booted() {
		fact.Finished, _ = i.Finished()
	}
	world.Note(fact)
	switch {
	case result == fleet.Continue:
		i.nextHooks()
	case i.Leaving():
		// Abandoning a termination only skips the remaining hooks.
		i.actions, i.queued = nil, nil
		i.nextHooks()
	default:
		g.tally.abandoned++
		i.launchAbandoned(a.token, how)
		cause, _ := g.replacing()
		g.Terminate(i, Cause{Why: Abandoned, By: principal, Refresh: cause.Refresh, Update: cause.Update})
		g.launchFailed("Lifecycle Action with token " + a.token + " was abandoned")
	}
}
