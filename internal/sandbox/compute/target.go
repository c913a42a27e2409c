package compute

import (
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
)

// Balancer is a target group, a classic load balancer or a VPC Lattice target group, as Auto Scaling names its traffic sources.
type Balancer struct{ ID, Type string }

// The types of balancer. The sandbox lists VPC Lattice's, and plays no health for them.
const (
	TargetGroup = "elbv2"
	Classic     = "elb"
	Lattice     = "vpc-lattice"
)

// Balancers lists what the group registers its instances with, however each was attached.
func (spec GroupSpec) Balancers() []Balancer {
	var all []Balancer
	for _, arn := range spec.TargetGroups {
		all = append(all, Balancer{arn, TargetGroup})
	}
	for _, name := range spec.LoadBalancers {
		all = append(all, Balancer{name, Classic})
	}
	return slices.DeleteFunc(append(all, spec.TrafficSources...), func(b Balancer) bool { return b.ID == "" })
}

// Balanced reports whether Elastic Load Balancing checks the group's instances.
func (spec GroupSpec) Balanced() bool {
	return slices.ContainsFunc(spec.Balancers(), func(b Balancer) bool { return b.Type != Lattice })
}

// TargetState is what its balancers make of an instance. They all agree, and it is empty for one that is not registered.
type TargetState string

// The states of a target.
const (
	TargetInitial   TargetState = "initial"
	TargetHealthy   TargetState = "healthy"
	TargetUnhealthy TargetState = "unhealthy"
	TargetDraining  TargetState = "draining"
)

// An application load balancer's defaults. One pass is enough for a target that is still initial.
const (
	failuresToRemove = 2
	passesToRestore  = 5
)

// healthChecks is the run of checks on one target. They are only played while they could change its state.
type healthChecks struct {
	running bool
	// made counts those since it was registered, and streak those in a row that went against its state.
	made, streak int
}

// FailTargets has every target of every image fail its checks for a time, as when a database that they all need is down.
func (c *Cloud) FailTargets(d time.Duration) {
	c.targetsFailUntil = fleet.Later(c.targetsFailUntil, c.world.Now().Add(d))
	recheckAll := func() {
		for _, i := range c.instances.all {
			i.recheck()
		}
	}
	recheckAll()
	c.world.After(d, recheckAll)
}

// Serving reports whether the instance would pass a load balancer's check now.
func (i *Instance) Serving() bool {
	now, image := i.cloud.world.Now(), i.Image
	if image.NeverServes || (image.AwaitsService && i.Entered.IsZero()) || i.Outcome.Ending != EndedWell || !i.booted() || now.Before(i.cloud.targetsFailUntil) {
		return false
	}
	up := now.Sub(i.Outcome.Ended) - image.ServesAfter
	return up >= 0 && (image.ServesFor == 0 || up < image.ServesFor)
}

// planChecks is for a boot that has just ended: it has the target looked at whenever Serving will change.
func (i *Instance) planChecks() {
	world, image := i.cloud.world, i.Image
	for _, after := range []time.Duration{image.ServesAfter, image.ServesAfter + image.ServesFor} {
		if wait := i.Outcome.Ended.Add(after).Sub(world.Now()); wait > 0 {
			world.After(wait, i.recheck)
		}
	}
	i.recheck()
}

func (i *Instance) registered() bool { return i.Target != "" && i.Target != TargetDraining }

// register is for an instance that enters service, which is after its launch hooks have ended.
func (i *Instance) register() {
	if g := i.group; g.Balanced() && !g.suspended("AddToLoadBalancer") {
		i.byHand = nil
		i.beginChecks()
		i.planHealthCheck()
	}
}

func (i *Instance) beginChecks() {
	if !i.registered() {
		i.checks.made, i.checks.streak = 0, 0
		i.setTarget(TargetInitial)
	}
	i.recheck()
}

// seedTarget registers an instance as if long ago.
func (i *Instance) seedTarget() {
	if !i.group.Balanced() {
		return
	}
	i.Target, i.TargetSince = TargetUnhealthy, i.Entered
	if i.Serving() {
		i.Target = TargetHealthy
		i.group.tally.seedTarget()
	}
	i.planChecks()
	i.planHealthCheck()
}

// drain takes the instance off its balancers, and then goes on. One that is on none goes on at once.
func (i *Instance) drain(then func()) {
	if i.byHand != nil {
		// AWS does not say that a group drains what it has not registered, so the worse is assumed.
		i.byHand = nil
		i.setTarget("")
	}
	if !i.registered() {
		then()
		return
	}
	world := i.cloud.world
	i.setTarget(TargetDraining)
	since := i.TargetSince
	world.After(world.Latency("target-draining", 5*time.Minute), func() {
		if i.Target == TargetDraining && i.TargetSince.Equal(since) {
			i.setTarget("")
		}
		then()
	})
}

// followBalancers registers or drains the instances in service when the group gains its first balancer or loses its last.
func (g *Group) followBalancers(before GroupSpec) {
	g.cloud.noteBalancers(g)
	for _, i := range g.Instances {
		switch {
		case i.Lifecycle != InService:
		case !g.Balanced():
			i.drain(func() {})
		case !before.Balanced():
			i.register()
		default:
			i.planHealthCheck()
		}
	}
}

// noteBalancers makes the balancers that a group names exist from then on.
func (c *Cloud) noteBalancers(g *Group) {
	for _, b := range g.Balancers() {
		c.balancers[b] = true
	}
	g.tally.balanced = g.tally.balanced || g.Balanced()
}

func (i *Instance) setTarget(state TargetState) {
	g, world, was := i.group, i.cloud.world, i.Target
	i.past.Keep(world, i.standing())
	i.Target, i.TargetSince = state, world.Now()
	switch {
	case state == TargetHealthy:
		g.tally.countTargets(+1)
	case was == TargetHealthy:
		g.tally.countTargets(-1)
	}
	world.Note(TargetChanged{i.subject(), was, state, g.tally.serving})
	if g.HeedsBalancers {
		if refresh := g.ActiveRefresh(); refresh != nil && state == TargetHealthy && i.Entered.After(refresh.Requested) {
			refresh.progress()
		}
		i.planHealthCheck()
		g.wake()
	}
}

// recheck starts the checks again, after anything that may have changed their result.
func (i *Instance) recheck() {
	if i.registered() && !i.checks.running {
		i.checks.running = true
		i.cloud.world.After(i.cloud.world.Latency("target-check", 30*time.Second), i.check)
	}
}

func (i *Instance) check() {
	i.checks.running = false
	if !i.registered() {
		return
	}
	i.checks.made++
	passes := i.Serving()
	if passes && i.Target == TargetHealthy || !passes && i.Target == TargetUnhealthy {
		i.checks.streak = 0
		return
	}
	// Registration may take minutes, and until it is over nothing counts against a target.
	if world := i.cloud.world; !passes && i.Target == TargetInitial && world.Now().Sub(i.TargetSince) < world.Latency("target-registration", time.Minute) {
		i.recheck()
		return
	}
	switch i.checks.streak++; {
	case passes && (i.Target == TargetInitial || i.checks.streak >= passesToRestore):
		i.checks.streak = 0
		i.setTarget(TargetHealthy)
	case !passes && i.checks.streak >= failuresToRemove:
		i.checks.streak = 0
		i.setTarget(TargetUnhealthy)
	default:
		i.recheck()
	}
}

// TargetChanged is a change in what the load balancers make of an instance.
type TargetChanged struct {
	Subject
	Was, Is TargetState
	// Serving counts the healthy targets that the group, with any that it replaces, has afterwards.
	Serving int
}

func (f TargetChanged) String() string {
	return f.says("on %s is %s to its load balancer (%d healthy)", f.Image, f.state(), f.Serving)
}

func (f TargetChanged) state() TargetState {
	if f.Is == "" {
		return "unknown"
	}
	return f.Is
}
