package status

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/rollout"
)

// UsualRollout stands in for a rollout that is not yet due, and so has no estimate.
const UsualRollout = 30 * time.Minute

// forecaster plays each policy's queue forward through its windows, as the roller would serve it.
type forecaster struct {
	policies  map[string]policy.Policy
	overrides directive.Overrides
	now       time.Time
	queues    map[string][]*rollout.Record
	played    map[string]bool
	// ends is when each workload's instances will be on the present image.
	ends map[string]time.Time
	// firstRun is when some workload will first run an image.
	firstRun map[string]time.Time
}

func forecast(records []*rollout.Record, policies map[string]policy.Policy, overrides directive.Overrides, now time.Time) map[string]time.Time {
	f := forecaster{policies, overrides, now, map[string][]*rollout.Record{}, map[string]bool{}, map[string]time.Time{}, map[string]time.Time{}}
	peers := rollout.NewPeers(overrides)
	for _, r := range records {
		peers.Set(r)
	}
	for _, r := range slices.SortedFunc(slices.Values(records), peers.ByUrgency(policies, now)) {
		f.queues[r.Subject.Policy] = append(f.queues[r.Subject.Policy], r)
		for _, image := range r.Running {
			f.firstRun[image.ID] = now
		}
	}
	for _, name := range slices.Sorted(maps.Keys(f.queues)) {
		f.play(name)
	}
	return f.ends
}

func (f *forecaster) play(name string) {
	if f.played[name] {
		return
	}
	f.played[name] = true
	rules := f.policies[name]
	for _, earlier := range rules.After {
		f.play(earlier)
	}
	queue := f.queues[name]
	lanes := make([]time.Time, max(min(rules.MaxParallel, len(queue)), 1))
	// Those in the policy's order come after the ones that they wait for.
	slices.SortStableFunc(queue, func(a, b *rollout.Record) int {
		return slices.Index(rules.Order, a.Name) - slices.Index(rules.Order, b.Name)
	})
	// Those that terminate first share one more lane.
	turnFree := map[bool]time.Time{}
	for _, r := range queue {
		lane := slices.Index(lanes, slices.MinFunc(lanes, time.Time.Compare))
		if end := f.end(r, rules.For(r.Name), fleet.Later(lanes[lane], turnFree[r.TerminatesFirst])); !end.IsZero() {
			f.ends[r.Name], lanes[lane] = end, end
			if r.TerminatesFirst {
				turnFree[true] = fleet.Later(turnFree[true], end)
				if r.Order != nil && slices.Contains(rules.Order, r.Name) {
					turnFree[true] = turnFree[true].Add(rules.Bake)
				}
			}
			for _, ref := range r.ImageRefs {
				f.firstRun[ref.Present] = cmp.Or(f.firstRun[ref.Present], end)
			}
		}
	}
}

func (f *forecaster) end(r *rollout.Record, rules policy.Policy, laneFree time.Time) time.Time {
	if r.BehindSince.IsZero() || (r.Phase != rollout.Waiting && r.Rollout == nil) || (r.Rollout != nil && r.Rollout.Undo != nil) {
		return time.Time{}
	}
	length := cmp.Or(r.Estimate, UsualRollout)
	ready := fleet.Later(f.now, laneFree)
	if ro := r.Rollout; ro != nil {
		finish := fleet.Later(ro.Started.Add(r.Estimate), f.now.Add(time.Minute))
		if !slices.ContainsFunc(r.ImageRefs, func(ref rollout.ImageRef) bool { return ro.To[ref.Name] != ref.Present }) {
			return finish
		}
		ready = fleet.Later(ro.BakeEnds, finish.Add(rules.Bake))
	} else if r.Order != nil && r.Queued {
		return ready.Add(length)
	}
	allowed, possible := f.allowed(r, rules)
	if !possible {
		return time.Time{}
	}
	return fitted(rules, fleet.Later(ready, allowed), length)
}

// allowed is when nothing but the windows will hold the workload back, unless it needs a person.
func (f *forecaster) allowed(r *rollout.Record, rules policy.Policy) (at time.Time, possible bool) {
	_, paused := f.overrides.Paused(r.Subject)
	needsPerson := []string{"paused", "no-window", "held", "quarantined", "failed-earlier", "left-behind"}
	if paused || rules.Observe || slices.Contains(needsPerson, r.Why.Code) {
		return at, false
	}
	at = r.EligibleAt
	if r.Backoff != nil {
		at = fleet.Later(at, r.Backoff.NotBefore)
	}
	for _, ref := range r.ImageRefs {
		at = fleet.Later(at, f.firstRun[ref.Present])
		for _, earlier := range rules.After {
			proved, possible := f.proved(earlier, ref)
			if at = fleet.Later(at, proved); !possible {
				return at, false
			}
		}
	}
	before := rules.Order[:max(slices.Index(rules.Order, r.Name), 0)]
	for _, other := range f.queues[rules.Name] {
		if other.BehindSince.IsZero() || !slices.Contains(before, other.Name) {
			continue
		}
		if end, known := f.ends[other.Name]; known {
			at = fleet.Later(at, end.Add(rules.Bake))
		} else if other.Estimate > 0 || slices.ContainsFunc(r.ImageRefs, func(ref rollout.ImageRef) bool { return slices.Contains(other.Subject.Aliases, ref.Alias) }) {
			return at, false
		}
	}
	return at, true
}

// proved is when the first workload of an earlier policy will have proved the image reference's present image.
func (f *forecaster) proved(earlier string, ref rollout.ImageRef) (at time.Time, possible bool) {
	followed := false
	for _, other := range f.queues[earlier] {
		if !slices.Contains(other.Subject.Aliases, ref.Alias) {
			continue
		}
		followed = true
		when, done := other.Proofs[ref.Present]
		switch end, behind := f.ends[other.Name]; {
		case done:
		case behind:
			when = end.Add(f.policies[earlier].Bake)
		case other.Phase == rollout.Baking:
			when = other.Rollout.BakeEnds
		case other.Phase == rollout.Current:
			when = f.now.Add(f.policies[earlier].Bake)
		default:
			continue
		}
		if at.IsZero() || when.Before(at) {
			at = when
		}
	}
	return at, !followed || !at.IsZero()
}

// fitted is the end of a rollout that starts at the first moment from ready on at which it fits a window.
func fitted(rules policy.Policy, ready time.Time, length time.Duration) time.Time {
	opening, _ := rules.Calendar.Open(ready)
	if closes, open := rollout.Closing(rules.Calendar, ready); open && rollout.Fits(length, ready, opening.Opens, closes) {
		return ready.Add(length)
	}
	if next, found := rules.Calendar.Next(ready); found {
		return next.Opens.Add(length)
	}
	return time.Time{}
}
