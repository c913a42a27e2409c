package check

import (
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/sandbox/compute"
)

// checkLaunchable is the part of promise 5 that is about what EC2 shows of new instances: their image has gone, or they keep dying at launch.
func checkLaunchable(r *replay, report reporter) checker {
	// deaths holds when each of a group's launches since its last good one died.
	deaths := map[*group][]time.Time{}
	const tooMany = 4
	return checker{
		fact: func(fact any) {
			switch fact := fact.(type) {
			case compute.InstanceTerminated:
				if g := r.groups[fact.Group]; fact.Why == compute.DiedAtLaunch && !g.workload.rollout.open() {
					deaths[g] = append(deaths[g], r.now)
				}
			case compute.BootEnded:
				if fact.Ending != compute.EndedCutShort {
					delete(deaths, r.groups[fact.Group])
				}
			case compute.InstanceHeld, compute.InstanceInService, compute.LaunchImageChanged, compute.CapacityChanged:
				delete(deaths, r.groups[fact.(interface{ Place() compute.Where }).Place().Group])
			}
		},
		state: func(told *status) {
			for _, said := range told.Workloads {
				w := r.workloads[said.Name]
				if w == nil || said.ActionNeeded || said.inFlight() || w.update != nil || !r.rolls(w, r.noticed()) {
					continue
				}
				for _, g := range w.groups {
					gone := slices.IndexFunc(g.images, func(image string) bool { return r.goneFor(Notice, image, g.aimed) })
					short := g.capacity.Desired > len(slices.DeleteFunc(g.all(), func(i *instance) bool { return !i.serving }))
					switch died := deaths[g]; {
					case len(r.rulesOf(g, r.now)) == 0:
					case gone >= 0:
						report("%s: it launches %s, which has gone, and status calls it %s with no action needed", g.Label(), g.images[gone], said.Phase)
					case short && len(died) >= tooMany && r.calmFor(Notice, died[tooMany-1]) && r.now.Sub(died[len(died)-1]) < Notice:
						report("%s: its instances have died at launch since %s, and status calls it %s with no action needed", g.Label(), clock(died[0]), said.Phase)
					}
				}
			}
		},
	}
}
