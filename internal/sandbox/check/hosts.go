package check

import (
	"github.com/amiroll/amiroll/internal/sandbox/compute"
)

// staysOut reports whether the instance is an ECS host that will not join its cluster, or only late.
func (r *replay) staysOut(id string) bool {
	live := r.account.Compute.Instance(id)
	return live.Cluster() != "" && (live.Image.NeverJoins || live.Unconnected || live.Image.JoinsAfter > slowToServe)
}

// checkHosts is promise 3 for ECS: a host that has not joined its cluster is no replacement. Only the warm-up sees to
// that, so it is owed only while nothing is in amiroll's way.
func checkHosts(r *replay, report reporter) func(fact any) {
	return func(fact any) {
		ended, is := fact.(compute.InstanceTerminated)
		if !is || !ours(ended.By) || ended.Update != "" || ended.Was != compute.InService || (ended.Why != compute.Refreshing && ended.Why != compute.ByHand) {
			return
		}
		g := r.groups[ended.Group]
		ro := g.workload.rollout
		if ro == nil || ro.undoing || ro.returning || r.staysOut(ended.Instance) || !r.account.Compute.Instance(ended.Instance).Seeded ||
			r.cleared().After(ro.began) || r.bypassed(g.workload, r.rulesSeen(ro.began)) || r.rulesChanged(g.workload, r.rulesSeen(ro.began)) {
			return
		}
		out := g.find(func(i *instance) bool {
			return i.serving && i.launched.After(ro.began) && ours(i.cause.By) && r.account.Compute.Instance(i.id).Image.NeverJoins && r.staysOut(i.id)
		})
		if out != nil && (!r.mayTerminateFirst(g) || r.oneByOne(g)) && g.resized.Before(ro.began) {
			report("%s: amiroll drains %s, though %s has not joined its cluster", g.Label(), ended.Instance, out.id)
		}
	}
}
