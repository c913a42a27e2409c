package compute

import (
	"slices"
	"time"
)

// wake has the group look at itself shortly. An idle group has no timer.
func (g *Group) wake() {
	if g.awake || g.Deleted {
		return
	}
	g.awake = true
	world := g.cloud.world
	world.After(world.Latency("group-reacts", time.Second), func() {
		g.awake = false
		g.reconcile()
	})
}

// WakeAfter has the group, and whoever steers it, look again after a time.
func (g *Group) WakeAfter(d time.Duration) {
	world := g.cloud.world
	due := world.Now().Add(d).UnixNano()
	if g.wakeups[due] {
		return
	}
	g.wakeups[due] = true
	world.After(d, func() {
		delete(g.wakeups, due)
		g.wake()
	})
}

func (g *Group) reconcile() {
	if g.Deleting && len(g.Instances) == 0 && !g.Deleted {
		g.Deleted = true
		g.cloud.groups.remove(g.Name)
	}
	g.protectHosts()
	if refresh := g.ActiveRefresh(); refresh != nil {
		refresh.step()
	}
	if g.steering != nil {
		g.steering.Step()
	}
	if !g.Deleting {
		g.replaceUnhealthy()
		g.scaleOut()
		g.scaleIn()
		g.sizePool()
	}
}

// wanted is the desired capacity, plus the replacements that are being launched first.
func (g *Group) wanted() int {
	wanted := g.Capacity.Desired
	if refresh := g.ActiveRefresh(); refresh != nil {
		wanted += refresh.surge
	}
	if g.steering != nil {
		wanted += g.steering.Surge
	}
	return wanted
}

// replacing returns the refresh or stack update that is at work on the group, if one is.
func (g *Group) replacing() (Cause, bool) {
	if refresh := g.ActiveRefresh(); refresh != nil && refresh.Status != "Pending" {
		return refresh.cause(), true
	}
	if g.steering != nil {
		return g.steering.Cause, true
	}
	return Cause{Why: ScaleOut}, false
}

func (g *Group) mayLaunch() bool {
	return !g.suspended("Launch") && !g.cloud.world.Now().Before(g.retryAt)
}

func (g *Group) scaleOut() {
	for missing := g.wanted() - g.Count((*Instance).Active); missing > 0 && g.mayLaunch(); missing-- {
		cause, _ := g.replacing()
		if i := g.readyInPool(); i != nil {
			i.leavePool(cause)
		} else {
			g.launchInstance("Pending", cause)
		}
	}
}

// readyInPool returns the warm instance to use next. Plain scale-out takes one on any image.
func (g *Group) readyInPool() *Instance {
	if g.WarmPool == nil {
		return nil
	}
	unfit := func(*Instance) bool { return false }
	if refresh := g.ActiveRefresh(); refresh != nil {
		unfit = refresh.stale()
	} else if g.steering != nil {
		unfit = g.Outdated()
	}
	for _, i := range g.Instances {
		if i.pooled() && !i.Starting() && !unfit(i) {
			return i
		}
	}
	return nil
}

// scaleIn follows the default termination policy: outdated versions first, then the oldest.
// It waits for starting instances, so never takes the group below what is wanted in service.
func (g *Group) scaleIn() {
	excess := g.InService() - g.wanted()
	if excess <= 0 || g.suspended("Terminate") {
		return
	}
	outdated, cause := g.Outdated(), Cause{Why: ScaleIn}
	for _, onlyOutdated := range []bool{true, false} {
		for _, i := range g.Instances {
			if excess > 0 && i.Lifecycle == InService && !i.Protected && (outdated(i) || !onlyOutdated) {
				g.Terminate(i, cause)
				excess--
			}
		}
	}
}

func (g *Group) sizePool() {
	missing := g.poolSize() - g.Count((*Instance).pooled)
	for ; missing > 0 && g.mayLaunch(); missing-- {
		cause, _ := g.replacing()
		if cause.Why == ScaleOut {
			cause.Why = PoolSize
		}
		g.launchInstance(warmed+"Pending", cause)
	}
	for _, i := range g.Instances {
		if missing < 0 && i.pooled() && !g.suspended("Terminate") {
			g.Terminate(i, Cause{Why: PoolSize})
			missing++
		}
	}
}

// newInstance takes a mixed-instances policy's overrides in turn, and passes over any that cannot launch.
func (g *Group) newInstance() (i *Instance, err error) {
	sources, err := g.cloud.sources(g.launch())
	for range sources {
		i, err = g.cloud.newInstance(sources[g.turn%len(sources)], g)
		if g.turn++; err == nil {
			break
		}
	}
	return i, err
}

func (g *Group) launchInstance(state string, cause Cause) {
	world := g.cloud.world
	i, err := g.newInstance()
	if err != nil {
		world.Note(LaunchFailed{g.Where(), cause, g.LaunchImage(), Message(err)})
		g.launchRefused(cause, Message(err))
		g.launchFailed(Message(err))
		return
	}
	i.Lifecycle = state
	g.tally.launch(world.Now())
	world.Note(InstanceLaunched{i.subject(), cause, i.Warm()})
	i.beginLaunch(cause)
	i.start(true, func() { i.awaitHooks(state) })
}

// launchFailed slows the group's launches, by twice as long each time.
func (g *Group) launchFailed(reason string) {
	world := g.cloud.world
	if g.failures == 0 {
		g.failingSince = world.Now()
	}
	// Launches that fail together count once.
	if !world.Now().Before(g.retryAt) {
		pause := world.Latency("launch-retry", 30*time.Second) << min(g.failures, 5)
		g.failures, g.retryAt = g.failures+1, world.Now().Add(pause)
		g.WakeAfter(pause)
	}
	if refresh := g.ActiveRefresh(); refresh != nil {
		refresh.launchFailed(reason)
	}
	if world.Now().Sub(g.failingSince) > 24*time.Hour && g.InService() == 0 && world.Either(FailingGroupIsSuspended) {
		g.cloud.Suspend(g, "Launch")
	}
}

func (g *Group) launchSucceeded() {
	g.failures, g.retryAt = 0, time.Time{}
	// Where it heeds load balancers, a refresh has got somewhere only once a new target is healthy.
	if refresh := g.ActiveRefresh(); refresh != nil && (!g.HeedsBalancers || !g.Balanced()) {
		refresh.progress()
	}
}

func (g *Group) forget(i *Instance) {
	g.Instances = slices.DeleteFunc(slices.Clone(g.Instances), func(other *Instance) bool { return other == i })
	g.wake()
}
