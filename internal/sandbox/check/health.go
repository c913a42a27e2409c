package check

import (
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
)

// health is the part of promise 7 that is about images that fail with no bad boot: they die at launch, never serve, or go.
type health struct {
	*failures
	// died counts each rollout's instances that its image has killed.
	died map[*rollout]int
	// healthy holds the instances that their load balancers call so, and floors what each rollout must leave a group of them.
	healthy map[string]bool
	floors  map[*rollout]map[*group]int
}

func checkHealth(f *failures) checker {
	h := &health{f, map[*rollout]int{}, map[string]bool{}, map[*rollout]map[*group]int{}}
	for _, i := range f.account.Compute.Instances() {
		h.healthy[i.ID] = i.Target == compute.TargetHealthy
	}
	return checker{fact: h.take, state: func(told *status) {
		for _, said := range told.Workloads {
			if w := f.workloads[said.Name]; w != nil && said.Phase != failed {
				h.demandRetreat(w)
			}
		}
	}}
}

func (h *health) take(fact any) {
	switch fact := fact.(type) {
	case compute.RefreshStarted:
		h.setFloor(h.groups[fact.Group], fact)
	case compute.HookAnswered:
		if isGate(fact.Hook) && ours(fact.By) && fact.Result == fleet.Continue {
			h.demandPacing(h.groups[fact.Group], fact)
		}
	case compute.TargetChanged:
		h.healthy[fact.Instance] = fact.Is == compute.TargetHealthy
		g := h.groups[fact.Group]
		if ro := g.workload.rollout; fact.Is == compute.TargetUnhealthy && h.account.Compute.Image(fact.Image).NeverServes &&
			ro.open() && ro.answersFor(g, g.instances[fact.Instance]) && h.seesTargets(g, ro) {
			if h.dooms[ro] == nil {
				h.doom(ro, "a target that never serves", fact.Image)
				h.dooms[ro].byTargets = true
			}
		}
	case compute.InstanceTerminated:
		g := h.groups[fact.Group]
		if fact.Why == compute.DiedAtLaunch {
			h.noteDeath(g, fact)
		} else if h.healthy[fact.Instance] {
			h.demandFloor(g, fact)
			h.demandMonitoring(g, fact)
		}
	}
}

// seesTargets reports whether, all through the rollout, the health of the group's targets has been for amiroll to read and has told of their images.
func (h *health) seesTargets(g *group, ro *rollout) bool {
	since := ro.began.Add(-Notice)
	return every(h.rulesOf(g, since), func(p *policy.Policy) bool { return p.TargetHealth }) && h.rolls(g.workload, since) &&
		h.targetsFailUntil.Before(since) && !h.down(since, "elasticloadbalancing") && !h.denied(since, "elasticloadbalancing:DescribeTargetHealth")
}

func (h *health) noteDeath(g *group, fact compute.InstanceTerminated) {
	ro := g.workload.rollout
	if !ro.open() || !ro.answersFor(g, g.instances[fact.Instance]) || !h.account.Compute.Instance(fact.Instance).DiedOfItsImage() {
		return
	}
	if h.died[ro]++; every(h.gatesOf(g, ro.began), func(gate policy.Gate) bool { return h.died[ro] >= gate.MaxFailures }) && h.dooms[ro] == nil {
		h.doom(ro, "instances that die at launch", fact.Image)
		h.dooms[ro].urgent = true
	}
}

func (h *health) serving(g *group) int {
	count := 0
	for id := range g.instances {
		if h.healthy[id] {
			count++
		}
	}
	return count
}

// setFloor lets a refresh to an image that never serves cost one batch of healthy targets.
func (h *health) setFloor(g *group, fact compute.RefreshStarted) {
	ro := g.workload.rollout
	doomed := every(fact.Images, func(image string) bool {
		return ro != nil && ro.to[image] && h.account.Compute.Image(image).NeverServes
	})
	if !ours(fact.By) || fact.Update != "" || len(fact.Images) == 0 || !doomed || ro.undoing || h.floors[ro] != nil {
		return
	}
	size, bounds := fact.Capacity.Desired, fact.Preferences
	batch := max((size*(bounds.MaxHealthy-bounds.MinHealthy)+99)/100, 1)
	h.floors[ro] = map[*group]int{g: min(h.serving(g), size) - batch}
}

func (h *health) demandFloor(g *group, fact compute.InstanceTerminated) {
	w := g.workload
	ro := w.rollout
	floor, set := h.floors[ro][g]
	byRollout := fact.Why == compute.ScaleIn || ours(fact.By) && fact.Update == ""
	// Anybody else's change may cost targets too, and trouble in amiroll's way may let the refresh go on unwatched.
	alone := set && g.resized.Before(ro.began) && w.meddled.Before(ro.began) && h.cleared().Before(ro.began) && !h.handedOver(ro) &&
		!w.had(ro.began, h.now, ro.before, badBoot, kept, hindered)
	if left := h.serving(g) - 1; alone && ro.open() && byRollout && left < floor && h.seesTargets(g, ro) {
		h.report("%s: an image that never serves leaves it %d healthy targets, which is more than one batch short", g.Label(), left)
	}
}

// demandMonitoring keeps a replacing update from deleting the old group for an image that never serves, where the policy gives time to see that.
func (h *health) demandMonitoring(g *group, fact compute.InstanceTerminated) {
	ro := g.workload.rollout
	if fact.Why != compute.GroupDeletion || !ours(fact.By) || !ro.open() || ro.undoing || ro.returning || ro.to[fact.Image] {
		return
	}
	doomed := every(slices.Collect(maps.Keys(ro.to)), func(image string) bool { return h.account.Compute.Image(image).NeverServes })
	monitored := every(h.rulesOf(g, ro.began.Add(-Notice)), func(p *policy.Policy) bool { return p.Refresh.MonitoringTime >= Notice })
	// Where the template resets the size to zero, the new group has no target to judge.
	launched := slices.ContainsFunc(g.workload.groups, func(other *group) bool { return other.created.After(ro.began) && other.capacity.Desired > 0 })
	if doomed && monitored && launched && h.cleared().Before(ro.began) && h.seesTargets(g, ro) && !h.blindToTargets(ro) {
		h.report("%s: its healthy targets are deleted for an image that never serves, in spite of the policy's monitoring time", g.Label())
	}
}

// demandPacing keeps a stack that rolls itself from putting an image in service that never serves: none of it, or one batch
// where the gate cannot register what it holds.
func (h *health) demandPacing(g *group, fact compute.HookAnswered) {
	ro, i := g.workload.rollout, g.instances[fact.Instance]
	if !ro.open() || !ro.answersFor(g, i) || i.cause.Update == "" || !ours(i.cause.By) || !ro.halted.IsZero() || !h.account.Compute.Image(fact.Image).NeverServes ||
		h.account.Compute.Instance(i.id).Warm() {
		return
	}
	live := h.liveOf(g)
	// A stack that has ended every old instance has nothing left to keep.
	atStake := g.created.After(ro.began) || g.find(func(old *instance) bool { return old.serving && !ro.to[old.image] }) != nil
	registers := atStake && !sharesLaunch(live) && every(h.gatesOf(g, ro.began), func(gate policy.Gate) bool { return !gate.NeverRegisters }) &&
		!h.denied(ro.began, "elasticloadbalancing:RegisterTargets", "elasticloadbalancing:RegisterInstancesWithLoadBalancer")
	if !live.Balanced() || g.created.After(ro.began) && !registers {
		return
	}
	earlier := g.find(func(other *instance) bool {
		return other.serving && other.image == i.image && other.launched.After(ro.began) && i.launched.Sub(other.launched) > Grace
	})
	inTime := every(h.gatesOf(g, ro.began), func(gate policy.Gate) bool { return h.now.Sub(i.launched) < min(gate.Timeout, Notice)-Grace })
	if (registers || earlier != nil) && inTime && h.cleared().Before(ro.began) && h.seesTargets(g, ro) && !h.ungated(g, ro.began) && !h.mayWatch(g, ro.began) {
		h.report("%s: the gate lets its stack go on with %s, though its image has never been healthy", g.Label(), i.id)
	}
}

func sharesLaunch(g *compute.Group) bool {
	return slices.ContainsFunc(g.Hooks, func(hook compute.Hook) bool { return !hook.Terminating && !isGate(hook) })
}

// demandRetreat reports a rollout whose launch templates are still on a target that has gone.
func (h *health) demandRetreat(w *workload) {
	ro := w.rollout
	if !ro.open() || ro.undoing || ro.returning || !ro.halted.IsZero() || w.update != nil {
		return
	}
	for _, g := range w.groups {
		if at := slices.IndexFunc(g.images, func(image string) bool { return ro.brings(g, image) && h.goneFor(Notice, image, ro.began) }); at >= 0 && w.replacing() {
			h.report("%s: its rollout goes on to %s, which can no longer be launched", g.Label(), g.images[at])
		}
	}
}

// goneFor reports whether the image has been disabled or deregistered for so long, with nothing in amiroll's way, counting from since at the earliest.
func (r *replay) goneFor(d time.Duration, image string, since time.Time) bool {
	live := r.account.Compute.Image(image)
	return live != nil && (live.State == "disabled" || live.State == "deregistered") && r.calmFor(d, latest(live.Changed, since))
}
