package rollout

import (
	"maps"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/fleet"
)

// Alongside lists the policies that some later one comes after together with this one. It needs an image that all of them have proved.
func (p *Peers) Alongside(policy string) []string {
	var others []string
	for _, later := range p.Policies {
		if !later.Observe && slices.Contains(later.After, policy) {
			others = append(others, later.After...)
		}
	}
	slices.Sort(others)
	return slices.DeleteFunc(slices.Compact(others), func(other string) bool { return other == policy })
}

// Proving reports whether the policy has proved the image, or has a rollout under way that would.
func (p *Peers) Proving(policy, image string) bool {
	return p.Ledger.ProvedIn(policy, image) || p.trying[trying{policy, image}] > 0
}

// CannotProve says why none of a policy's workloads, as they are now, would prove the image.
func (p *Peers) CannotProve(policy, alias, image string) (why fleet.Problem, found bool) {
	able := func(r *Record) bool {
		return slices.Contains(r.Subject.Aliases, alias) && !r.Empty() && !r.Doubts(image)
	}
	for _, r := range p.byPolicy[policy] {
		if able(r) || r.Phase == "" {
			return why, false
		}
	}
	var empty []string
	for _, name := range slices.Sorted(maps.Keys(p.byPolicy[policy])) {
		if r := p.byPolicy[policy][name]; r.Doubts(image) {
			return r.Doubt(image), true
		} else if slices.Contains(r.Subject.Aliases, alias) {
			empty = append(empty, name)
		}
	}
	if slices.ContainsFunc(empty, isStandIn) {
		p.needAll()
	}
	return Problemf("unproved", "Let one of them run an instance, or take "+policy+" out of after.",
		"the policy %s cannot prove %s, as no instance runs in %s", policy, image, Listed(empty)), len(empty) > 0
}

// Empty reports whether the workload has no instance that could prove an image.
func (r *Record) Empty() bool { return len(r.Running) == 0 || r.OnlyWarm }

// Doubts reports whether the image got here in a way that proves nothing.
func (r *Record) Doubts(image string) bool {
	return r.Rollout == nil && slices.ContainsFunc(r.ImageRefs, func(ref ImageRef) bool { return ref.Doubted == image && ref.Good == image })
}

// Doubt words that for a later policy.
func (r *Record) Doubt(image string) fleet.Problem {
	return Problemf("unproved", "Once its boots can be judged, run "+r.Command("refresh", "--force")+".",
		"%s is not proved in the policy %s, as %s took it without good verdicts, under a bypass for instance", image, r.Subject.Policy, r.Name)
}

// Presents lists its aliases' present images, as one comparable text.
func (r *Record) Presents() string {
	var images []string
	for _, ref := range r.ImageRefs {
		images = append(images, ref.Present)
	}
	return strings.Join(images, " ")
}
