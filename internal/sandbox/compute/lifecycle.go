package compute

import (
	"strings"
	"time"
)

// move changes the lifecycle state.
func (i *Instance) move(state string) {
	g := i.group
	i.past.Keep(i.cloud.world, i.standing())
	if i.Lifecycle == InService {
		g.tally.leave(i.Image.ID)
	}
	i.Lifecycle = state
	i.moves++
	if state == InService {
		i.Entered = i.cloud.world.Now()
		g.tally.enter(i.Image.ID)
		i.releaseBoot()
		i.register()
	}
	g.wake()
}

// later runs do after the named step, unless the instance has moved on by then.
func (i *Instance) later(step string, usual time.Duration, do func()) {
	moves := i.moves
	i.cloud.world.After(i.cloud.world.Latency(step, usual), func() {
		if i.moves == moves {
			do()
		}
	})
}

// awaitHooks holds an instance that is still in this state for the hooks that the group has now.
func (i *Instance) awaitHooks(state string) {
	if i.Lifecycle != state {
		return
	}
	for _, hook := range i.group.Hooks {
		if hook.Terminating == i.Leaving() && i.death == "" {
			i.queued = append(i.queued, hook.Name)
		}
	}
	if len(i.queued) > 0 {
		i.move(state + ":Wait")
	}
	i.nextHooks()
}

// nextHooks starts the actions that are due, or lets the instance go on when none is left.
func (i *Instance) nextHooks() {
	for len(i.queued) > 0 && (len(i.actions) == 0 || !i.cloud.world.Either(HooksRunInTurn)) {
		hook := i.group.Hook(i.queued[0])
		if i.queued = i.queued[1:]; hook != nil {
			i.hold(*hook)
		}
	}
	if len(i.actions) > 0 {
		i.blameHooks()
		return
	}
	if state, held := strings.CutSuffix(i.Lifecycle, ":Wait"); held {
		i.move(state + ":Proceed")
	}
	switch {
	case i.Leaving():
		i.shutDown(func() {
			i.move(Terminated)
			i.activitySucceeded()
			i.group.forget(i)
		})
	case i.Warm():
		i.later("enter-pool", 5*time.Second, i.enterPool)
	default:
		i.later("enter-service", time.Second, i.enterService)
	}
}

func (i *Instance) enterService() {
	i.move(InService)
	i.activitySucceeded()
	i.cloud.world.Note(InstanceInService{i.subject(), i.group.InService(), i.booted()})
	i.group.launchSucceeded()
}

// enterPool stops the instance whether or not its user data has finished.
func (i *Instance) enterPool() {
	state, booted := i.group.WarmPool.state(), i.booted()
	if state == "Stopped" {
		i.halt()
	}
	if state != "Running" {
		i.setState("stopped")
	}
	i.move(warmed + state)
	i.activitySucceeded()
	i.cloud.world.Note(InstanceWarmed{i.subject(), booted})
	i.group.launchSucceeded()
}

func (i *Instance) leavePool(cause Cause) {
	hibernated := i.Lifecycle == warmed+"Hibernated"
	i.move("Pending")
	i.fromPool = true
	i.beginLaunch(cause)
	i.cloud.world.Note(InstanceLeftPool{i.subject(), cause})
	if i.State == "running" {
		i.awaitHooks("Pending")
		return
	}
	i.start(!hibernated, func() { i.awaitHooks("Pending") })
}

// Terminate takes an instance off its load balancers, then out of the group through its termination hooks. The desired capacity stays.
func (g *Group) Terminate(i *Instance, cause Cause) {
	if i.Leaving() {
		return
	}
	was, state := i.Lifecycle, "Terminating"
	if i.Warm() {
		state = warmed + state
	}
	i.actions, i.queued = nil, nil
	i.move(state)
	g.cloud.world.Note(InstanceTerminated{i.subject(), cause, was, g.InService(), g.Capacity.Desired})
	i.beginTermination(cause)
	i.drain(func() { i.awaitHooks(state) })
}
