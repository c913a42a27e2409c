package status

import (
	"cmp"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/wording"
)

var leftBehind = rollout.Problemf("left-behind", rollout.KeptRemedy, "the policy tells refreshes to pass by protected or standby instances")

func deliberately(why fleet.Problem) *rollout.Impasse {
	return &rollout.Impasse{Problem: why, Deliberate: true}
}

// noWindow is deliberate in a policy that has none, which rolls only on request.
func noWindow(r *rollout.Record, rules policy.Policy) *rollout.Impasse {
	why := rollout.Problemf("no-window", "Add a window to the policy, or run "+r.Command("refresh")+".", "the policy has no window to come")
	return &rollout.Impasse{Problem: why, Deliberate: len(rules.Calendar.Windows) == 0}
}

// allowed is when nothing but the windows will hold the workload back from the present images.
func (f *forecaster) allowed(r *rollout.Record, rules policy.Policy) (at time.Time, _ *rollout.Impasse) {
	pause, paused := f.overrides.Paused(r.Subject)
	switch {
	case rules.Observe:
		return at, deliberately(rollout.Problemf("observing", "Set the policy's mode to roll.", "the policy only observes"))
	case f.overrides.Retired:
		return at, deliberately(r.Why)
	case paused && pause.Until.IsZero():
		return at, deliberately(rollout.Problemf("paused", "Run "+r.Command("resume")+".", "paused %s", rollout.Asked(pause.Origin)))
	case r.Outlook.Impasse != nil:
		return at, r.Outlook.Impasse
	case r.Why.Code == "left-behind":
		return at, &rollout.Impasse{Problem: r.Why}
	}
	at = fleet.Later(r.EligibleAt, pause.Until)
	if r.Backoff != nil {
		at = fleet.Later(at, r.Backoff.NotBefore)
	}
	for _, ref := range r.ImageRefs {
		if ref.Present == ref.Good {
			continue
		}
		at = fleet.Later(at, f.trials[ref.Present].end)
		for _, earlier := range rules.After {
			proof := f.proof(earlier, ref)
			if proof.impasse != nil {
				return at, proof.impasse
			}
			at = fleet.Later(at, proof.end)
			// If the alias moves first, the earlier policy proves a younger image, which must come of age here.
			if newest := proof.start.Add(-f.policies[earlier].MinImageAge); !ref.NextMove.IsZero() && newest.After(ref.NextMove) && proof.start.After(f.now) {
				at = fleet.Later(at, newest.Add(rules.MinImageAge))
			}
		}
	}
	cleared, impasse := f.cleared(r, rules)
	return fleet.Later(at, cleared), impasse
}

// cleared is when those before it in the policy's order will have baked the present images.
func (f *forecaster) cleared(r *rollout.Record, rules policy.Policy) (at time.Time, _ *rollout.Impasse) {
	before := rules.Order[:max(slices.Index(rules.Order, r.Name), 0)]
	if len(before) == 0 {
		return at, nil
	}
	for _, other := range f.queues[rules.Name] {
		if !slices.Contains(before, other.Name) {
			continue
		}
		shares := slices.ContainsFunc(r.ImageRefs, func(ref rollout.ImageRef) bool {
			return slices.Contains(other.Subject.Aliases, ref.Alias) && ref.Present != ref.Good && !hasGood(other, ref.Present)
		})
		switch p := f.prospects[other.Name]; {
		case !p.end.IsZero():
			at = fleet.Later(at, p.end.Add(rules.Bake))
		case other.Step() == rollout.Baking && aimsAtPresent(other):
			at = fleet.Later(at, other.Rollout.BakeEnds)
		case p.impasse != nil && (other.Estimate > 0 || shares):
			return at, waitsOn(other, p.impasse, "in-order", "goes first by the policy's order")
		}
	}
	return at, nil
}

func hasGood(r *rollout.Record, image string) bool {
	return slices.ContainsFunc(r.ImageRefs, func(ref rollout.ImageRef) bool { return ref.Good == image })
}

// proof is when the first workload of an earlier policy will have proved the present image, and when its rollout starts.
func (f *forecaster) proof(earlier string, ref rollout.ImageRef) prospect {
	key := [3]string{earlier, ref.Alias, ref.Present}
	if known, found := f.proofs[key]; found {
		return known
	}
	var first, blocked prospect
	for _, other := range f.queues[earlier] {
		if !slices.Contains(other.Subject.Aliases, ref.Alias) && (len(other.Subject.Groups) > 0 || other.Trouble == nil) {
			continue
		}
		switch p := f.proofBy(other, ref); {
		case p.impasse != nil && (blocked.impasse == nil || p.impasse.Deliberate):
			blocked = p
		case p.impasse == nil && (first.end.IsZero() || p.end.Before(first.end)):
			first = p
		}
	}
	f.proofs[key] = cmp.Or(first, blocked)
	return f.proofs[key]
}

// proofBy counts on an empty workload: many scale up by day, and the forecast's passing shows one that does not.
func (f *forecaster) proofBy(other *rollout.Record, ref rollout.ImageRef) prospect {
	rules, own := f.policies[other.Subject.Policy], f.prospects[other.Name]
	role := "must first prove " + ref.Present + " for the policy " + rules.Name
	switch when, done := other.Proofs[ref.Present]; {
	case done:
		return prospect{end: when}
	case rules.Observe:
		return prospect{impasse: &rollout.Impasse{Problem: rollout.Problemf("unproved", "Set "+rules.Name+"'s mode to roll, or take it out of after.",
			"the policy %s only observes, and so proves no image", rules.Name)}}
	case other.Doubts(ref.Present), other.Step() == rollout.Baking && other.Rollout.Waived && slices.Contains(other.Rollout.To.List(), ref.Present):
		return prospect{impasse: &rollout.Impasse{Problem: other.Doubt(ref.Present)}}
	case other.Step() == rollout.Baking && slices.Contains(other.Rollout.To.List(), ref.Present):
		return prospect{end: other.Rollout.BakeEnds}
	case !own.end.IsZero():
		return prospect{start: own.start, end: own.end.Add(rules.Bake)}
	case own.impasse != nil:
		return prospect{impasse: waitsOn(other, own.impasse, "unproved", role)}
	case other.ActionNeeded():
		return prospect{impasse: waitsOn(other, &rollout.Impasse{Problem: fleet.Problem{Reason: "it needs a person"}}, "unproved", role)}
	case slices.ContainsFunc(other.ImageRefs, func(own rollout.ImageRef) bool { return own.Alias == ref.Alias && own.Offered == ref.Present }):
		return prospect{impasse: &rollout.Impasse{Problem: rollout.Problemf("unproved", "Publish a newer image, or take "+rules.Name+" out of after.",
			"%s %s, but stays on a newer image that is deprecated", other.Name, role)}}
	}
	since := f.now
	if found := slices.IndexFunc(other.ImageRefs, func(own rollout.ImageRef) bool { return own.Good == ref.Present }); found >= 0 {
		since = other.ImageRefs[found].GoodSince
	}
	return prospect{end: fleet.Later(f.now, since.Add(rules.Bake))}
}

// waitsOn passes another workload's impasse on.
func waitsOn(other *rollout.Record, impasse *rollout.Impasse, code, role string) *rollout.Impasse {
	why := rollout.Problemf(code, "See "+wording.Command("status", other.Name)+", and clear what holds that up.", "%s %s, and is not moving: %s", other.Name, role, impasse.Problem.Reason)
	return &rollout.Impasse{Problem: why, Deliberate: impasse.Deliberate}
}
