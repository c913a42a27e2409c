package rollout

import (
	"cmp"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

// ByUrgency orders records as the roller serves them: what is in flight, people's orders, then the most
// overdue. Those whose last rollout failed or stopped at the close, that have no instance, or that are short and so may end none,
// would tell little of a new image, so go last: but only until some workload runs it, and not if that has cost them a window already.
func (p *Peers) ByUrgency(policies map[string]policy.Policy, now time.Time) func(a, b *Record) int {
	inTurn := p.ByTurn(policies, now)
	underway := func(r *Record) bool { return r.Rollout != nil && r.Phase != Failed }
	return func(a, b *Record) int {
		switch {
		case underway(a) == underway(b):
			return inTurn(a, b)
		case underway(a):
			return -1
		}
		return 1
	}
}

// ByTurn is the order of their next rollouts. A bake is looked at early, but gives the rollout after it no head start.
func (p *Peers) ByTurn(policies map[string]policy.Policy, now time.Time) func(a, b *Record) int {
	return byTurn(policies, now, func(r *Record) bool {
		return slices.ContainsFunc(r.ImageRefs, func(ref ImageRef) bool {
			next := ref.Target
			if r.Estimate == 0 && r.Outlook.Length > 0 {
				next = ref.Present
			}
			return next != "" && !p.Ledger.Running(next)
		})
	})
}

// ByTurnOnceTried is the order that follows the first trials.
func ByTurnOnceTried(policies map[string]policy.Policy, now time.Time) func(a, b *Record) int {
	return byTurn(policies, now, func(*Record) bool { return false })
}

// NextLength is the estimate of its next rollout, whether or not that is due yet; zero if it is not behind.
func (r *Record) NextLength() time.Duration { return cmp.Or(r.Estimate, r.Outlook.Length) }

func (r *Record) halfMoved() bool {
	return slices.ContainsFunc(r.ImageRefs, func(ref ImageRef) bool { return ref.Stray != "" })
}

func byTurn(policies map[string]policy.Policy, now time.Time, untried func(*Record) bool) func(a, b *Record) int {
	rank := func(r *Record) int {
		switch {
		case r.Rollout != nil && r.Phase != Failed && r.Phase != Baking:
			return 0
		case r.Order != nil:
			return 1
		case !r.QueuedUntil.IsZero() && now.After(r.QueuedUntil):
		case r.Backoff != nil && r.Backoff.Blocks:
			return 4
		case r.NextLength() > 0 && !untried(r):
		case r.LastFailed:
			return 4
		case r.Empty() && r.Phase != "", !r.ShortSince.IsZero(), policies[r.Subject.Policy].StopAtClose && r.halfMoved():
			return 3
		}
		return 2
	}
	// Of those that are due together, the first to lose a window goes first, so that no few can take every turn.
	passedOver := func(r *Record) time.Time { return fleet.Earlier(cmp.Or(r.QueuedUntil, now), now) }
	due := func(r *Record) time.Time { return cmp.Or(r.BehindSince, now).Add(policies[r.Subject.Policy].Deadline) }
	place := func(r *Record) int { return slices.Index(policies[r.Subject.Policy].Order, r.Name) }
	// The quickest makes an image's first trial, which all wait for. After that the longest go first, while they still fit.
	length := func(r *Record) time.Duration {
		if untried(r) {
			return r.NextLength()
		}
		return -r.NextLength()
	}
	return func(a, b *Record) int {
		if by := cmp.Or(rank(a)-rank(b), due(a).Compare(due(b)), passedOver(a).Compare(passedOver(b))); by != 0 {
			return by
		}
		return cmp.Or(place(a)-place(b), cmp.Compare(length(a), length(b)), cmp.Compare(a.Name, b.Name))
	}
}
