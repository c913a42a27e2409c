package check

import (
	"slices"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
)

// checkReplacements is promise 6: a rollout that succeeds replaces each instance once.
func checkReplacements(r *replay, report reporter) checker {
	again := map[*rollout][]compute.Subject{}
	// A refresh that AWS or somebody else cut short must be run again, and cannot always skip what it has done.
	cutShort := map[string]bool{}
	return checker{fact: func(fact any) {
		switch fact := fact.(type) {
		case compute.RefreshEnded:
			cutShort[fact.ID] = fact.Status == "Failed"
		case compute.InstanceTerminated:
			g := r.groups[fact.Group]
			w, i := g.workload, g.instances[fact.Instance]
			replaced := fact.Why == compute.Refreshing || fact.Why == compute.RollingUpdate || r.replacesByHand(g, fact)
			if ro := w.rollout; replaced && ours(fact.By) && ro.open() && !ro.undoing && i != nil &&
				(ours(i.cause.By) || fact.Why == compute.ByHand) && i.launched.After(ro.began) && slices.Contains(g.images, i.image) && !cutShort[i.cause.Refresh] &&
				w.meddled.Before(i.launched) && !r.forced(ro) {
				again[ro] = append(again[ro], fact.Subject)
			}
		case ending:
			if twice := again[fact.rollout]; (fact.event == finished || fact.event == lapsed) && len(twice) > 0 {
				report("%s: one rollout launches %d instances and replaces them again, the first being %s", twice[0].Label(), len(twice), twice[0].Instance)
			}
			delete(again, fact.rollout)
		}
	}}
}

// forced reports whether a person may have forced a second refresh upon the rollout.
func (r *replay) forced(ro *rollout) bool {
	return slices.ContainsFunc(r.asked(ro.workload, r.rulesSeen(ro.began), directive.Refresh), func(each *asking) bool {
		return each.Force && each != ro.order
	})
}
