package rollout

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/trust"
)

// lateProof is by how much a proof may be late before the next window is awaited for it.
const lateProof = 6 * time.Hour

// StalledPublication finds a policy whose workloads take newer images than the published one, and prove none.
// They are current, as are the parameter's followers, so no forecast would show it.
func (p *Peers) StalledPublication(rules policy.Policy, history trust.History, published string, now time.Time) fleet.Problem {
	owed := func(image string) bool {
		_, quarantined := p.Ledger.Quarantine(image)
		newer := history.Knows(image) && image != published && !history.Precedes(image, published)
		return newer && !history.Withdrawn(image) && !quarantined && len(p.Ledger.FailedIn(rules.Name, image)) == 0
	}
	var stalled []string
	allEmpty := true
	for _, name := range slices.Sorted(maps.Keys(p.byPolicy[rules.Name])) {
		switch r := p.byPolicy[rules.Name][name]; {
		case r.ActionNeeded():
		case slices.ContainsFunc(r.ImageRefs, func(ref ImageRef) bool {
			return owed(ref.Good) && r.lateToProve(ref, rules, history.Superseded(published), now)
		}):
			stalled, allEmpty = append(stalled, name), allEmpty && r.Empty()
		default:
			return fleet.Problem{}
		}
	}
	if len(stalled) == 0 {
		return fleet.Problem{}
	}
	remedy := "A proof needs an instance that keeps one image for a whole bake, with no alarm and no bypass. If deploys replace the instances, put the stack on a pin or shorten the bake."
	if allEmpty {
		remedy = "They have no instance: let one of them run one."
	}
	return Problemf("publication-stalled", remedy, "%s does not advance: the workloads of the policy %s take newer images, and prove none (%s)", rules.PublishTo, rules.Name, Listed(stalled))
}

// lateToProve reports whether a window has opened since a proof was due. A rollout that began before then may yet bring one.
func (r *Record) lateToProve(ref ImageRef, rules policy.Policy, owedSince, now time.Time) bool {
	due := fleet.Later(owedSince, cmp.Or(ref.UnprovedSince, ref.GoodSince)).Add(rules.Bake + lateProof)
	next, _ := rules.Calendar.Next(due)
	due = fleet.Later(due, next.Opens)
	return now.After(due) && (r.Rollout == nil || r.Rollout.Started.After(due))
}
