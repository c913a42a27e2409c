package check

import (
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/transport"
)

// handedOver reports whether a person has taken a rollout out of amiroll's hands.
func (r *replay) handedOver(ro *rollout) bool {
	w, since := ro.workload, ro.began.Add(-Grace)
	later := slices.ContainsFunc(r.asked(w, r.rulesSeen(ro.began), directive.Cancel, directive.Refresh, directive.Rollback), func(each *asking) bool {
		if each != ro.order {
			return !each.spent[w] || each.asked.After(since)
		}
		return ro.returning || r.mayHaveOvertaken(ro)
	})
	return later || w.had(since, r.now, nil, takenOver) || r.rulesChanged(w, since) || r.detached(w, since) || len(w.groups) == 0
}

// mayHaveOvertaken reports whether the request that a rollout is put down to may instead have overtaken one that a window had begun.
func (r *replay) mayHaveOvertaken(ro *rollout) bool {
	since := ro.began.Add(-Grace)
	return ro.order != nil && !ro.returning && (ro.order.Force || ro.order.Image != "") &&
		slices.ContainsFunc(r.rulesFor(ro.workload, since), func(p *policy.Policy) bool { return allows(p, since) || allows(p, ro.began) })
}

// hasCause reports whether the account shows any reason for a rollout not to have gone through.
func (r *replay) hasCause(ro *rollout) bool { return r.hasOwnCause(ro) || r.quarantined(ro) }

// hasOwnCause leaves out a quarantine, which other workloads may have caused.
func (r *replay) hasOwnCause(ro *rollout) bool {
	// A rollout is decided on some time before its first change.
	w, since := ro.workload, ro.began.Add(-Notice)
	unmoved := map[string]bool{}
	// A rollout that stops takes back what no instance has booted.
	unbooted := true
	for _, g := range w.groups {
		for _, image := range g.images {
			unmoved[image] = every(ro.from[g.Path], func(from string) bool { return from == image })
		}
		for image := range ro.to {
			unbooted = unbooted && (!ro.brings(g, image) || g.worked[image].IsZero())
		}
	}
	return w.had(since, r.now, ro.to, badBoot, withdrawn, alarmed, unreplaced, hindered) || w.had(ro.began, r.now, unmoved, badBoot) && (ro.ending == stopped && !ro.undoing || unbooted) || ro.onTrial || ro.outrun || r.handedOver(ro) || r.blindToTargets(ro) || r.blindToHosts(ro) ||
		r.pausedAtStart(ro) || r.keptFromEnding(ro) || r.onlyClearsUp(ro) || r.lostItsBypass(ro) || r.failedBeside(ro) || r.blinded(ro) || r.ranOutOfTime(ro) || r.outlastedMonitoring(ro) ||
		slices.ContainsFunc(r.denials, func(d transport.Denial) bool { return d.Until.After(since) })
}

// keptFromEnding reports whether a group that terminates first has had an instance that amiroll may not terminate.
func (r *replay) keptFromEnding(ro *rollout) bool {
	return ro.workload.had(ro.began, r.now, nil, kept) && slices.ContainsFunc(ro.workload.groups, r.mayTerminateFirst)
}

// onlyClearsUp reports whether amiroll has only replaced instances of an image that failed, after somebody else moved the launch templates back.
func (r *replay) onlyClearsUp(ro *rollout) bool {
	w, left := ro.workload, map[string]bool{}
	for image := range ro.before {
		left[image] = !ro.to[image] && ro.served(image)
	}
	return len(ro.sets) == 0 && ro.ending == rolledBack && w.had(w.created, r.now, left, badBoot)
}

// blindToTargets reports whether the health of a load balancer that the rollout needs may have been out of reach.
func (r *replay) blindToTargets(ro *rollout) bool {
	return r.lostSightOf(ro, "elasticloadbalancing", func(g *compute.Group) bool { return len(g.Balancers()) > 0 })
}

// blindToHosts reports whether ECS may have been out of reach when a host of the rollout had to be seen to join.
func (r *replay) blindToHosts(ro *rollout) bool {
	return r.lostSightOf(ro, "ecs", func(g *compute.Group) bool { return g.LaunchCluster() != "" })
}

func (r *replay) lostSightOf(ro *rollout, service string, needs func(*compute.Group) bool) bool {
	return r.down(ro.began.Add(-Grace), service) && slices.ContainsFunc(ro.workload.groups, func(g *group) bool {
		return needs(r.liveOf(g))
	})
}

// lostItsBypass reports whether a rollout may have begun under a bypass, and outlasted it: with no warm-up in a watched group,
// or with no hook where the running instances have never reported on themselves.
func (r *replay) lostItsBypass(ro *rollout) bool {
	w := ro.workload
	return slices.ContainsFunc(w.groups, func(g *group) bool {
		return r.bypassed(w, ro.began) && r.mayWatch(g, ro.began) || r.bypassed(w, ro.began.Add(-directive.StartWithin)) && g.hook == nil &&
			r.anyGate(g, ro.began, func(gate policy.Gate) bool { return gate.Mode == policy.GateReport })
	})
}

// pausedAtStart reports whether a pause came so near the first change that amiroll could not tell which was first.
func (r *replay) pausedAtStart(ro *rollout) bool {
	return slices.ContainsFunc(r.asked(ro.workload, ro.began.Add(-Grace), "pause"), func(each *asking) bool { return each.asked.Before(ro.began.Add(Grace)) })
}

func (r *replay) quarantined(ro *rollout) bool {
	for image := range ro.to {
		if r.isQuarantined(image) {
			return true
		}
	}
	return false
}

// isQuarantined reports whether a person has quarantined the image, or it has failed in two workloads.
func (r *replay) isQuarantined(image string) bool {
	witnesses := slices.DeleteFunc(slices.Clone(r.order), func(w *workload) bool { return !r.failedIn(w, image, badBoot, alarmed, unreplaced) })
	return len(witnesses) >= 2 || slices.ContainsFunc(r.requests, func(each *asking) bool {
		return each.Action == "quarantine" && each.Image == image && !r.released(image, each.asked, r.noticed())
	})
}

// released reports whether a release of the image was asked for after since, and granted by until.
func (r *replay) released(image string, since, until time.Time) bool {
	return slices.ContainsFunc(r.requests, func(each *asking) bool {
		return each.Action == "release" && each.Image == image && each.asked.After(since.Add(Grace)) && !each.granted.IsZero() && !each.granted.After(until)
	})
}

// failedIn reports whether a rollout of the workload to the image met a cause of one of these kinds.
func (r *replay) failedIn(w *workload, image string, kinds ...causeKind) bool {
	return slices.ContainsFunc(w.rollouts, func(ro *rollout) bool {
		since := ro.began.Add(-Notice)
		if ro.onTrial {
			// Its failure came first, and faults may have put off its undoing.
			since = ro.triedFrom.Add(-Notice)
		}
		return ro.to[image] && w.had(since, ro.lastedUntil(r.now), map[string]bool{image: true}, kinds...)
	})
}

// blinded reports whether the rollout has launched instances that the gate may have had no way to reach.
func (r *replay) blinded(ro *rollout) bool {
	w := ro.workload
	return w.launched.After(ro.began) && slices.ContainsFunc(w.groups, func(g *group) bool {
		return r.anyGate(g, ro.began, func(gate policy.Gate) bool { return r.cutOff(g, gate, ro.began) })
	})
}

// ranOutOfTime reports whether a rollout may have been put off to the next window: by its policy, or by a long delay.
func (r *replay) ranOutOfTime(ro *rollout) bool {
	late := r.now.Sub(ro.began) > Undo && r.cleared().After(ro.began)
	return slices.ContainsFunc(r.rulesFor(ro.workload, ro.began), func(rules *policy.Policy) bool {
		opening, _ := rules.Calendar.Open(ro.began)
		return (rules.StopAtClose || late) && opening.Closes.Before(r.now)
	})
}

// outlastedMonitoring reports whether amiroll cancelled a replacing update as its monitoring time ended, with a slow boot or an outage in the way of a verdict.
func (r *replay) outlastedMonitoring(ro *rollout) bool {
	const reaction, toServe = 3 * time.Minute, 5 * time.Minute
	return slices.ContainsFunc(r.rulesFor(ro.workload, ro.began), func(rules *policy.Policy) bool {
		length := rules.Refresh.MonitoringTime
		slow := slices.ContainsFunc(slices.Collect(maps.Keys(ro.to)), func(image string) bool { return r.account.Compute.Image(image).BootTime+toServe+reaction > length })
		return length > 0 && ro.halted.After(ro.began.Add(length-reaction)) && (slow || r.cleared().After(ro.began))
	})
}
