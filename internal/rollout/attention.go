package rollout

import (
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/policy"
)

// NeedsReconcile reports whether the workload must be reconciled every minute, and not only in surveys.
func (r *Record) NeedsReconcile(now time.Time) bool {
	for _, gate := range r.Groups {
		if !gate.Trial.Started.IsZero() {
			return true
		}
	}
	if r.Phase == Baking {
		return !now.Before(r.Rollout.BakeEnds) || r.Rollout.Doubtful(now)
	}
	return r.Phase.InFlight() || (r.Rollout == nil && r.OnTrial != nil && r.OnTrial.Booted && now.Sub(r.OnTrial.LastLaunch) < ActivitiesKept)
}

// Due is when the workload next needs a pass; zero if the surveys will do.
func (r *Record) Due(rules policy.Policy, now time.Time) time.Time {
	switch {
	case r.NeedsReconcile(now), r.Phase == Baking && len(rules.Alarms) > 0:
		return now
	case r.Phase == Baking:
		return r.Rollout.BakeEnds
	}
	return time.Time{}
}

// AwaitsProof reports whether the workload has run, for a bake's length, an image that got there without a rollout.
func (r *Record) AwaitsProof(rules policy.Policy, now time.Time) bool {
	return r.Rollout == nil && !rules.Observe && !r.Empty() && slices.ContainsFunc(r.ImageRefs, func(ref ImageRef) bool {
		_, proved := r.Proofs[ref.Good]
		return !proved && ref.Good != "" && ref.Good != ref.Doubted && now.Sub(ref.GoodSince) >= rules.Bake
	})
}

// NeedsAlarms reports whether a decision may depend on the workload's alarms.
func (r *Record) NeedsAlarms() bool {
	for _, ref := range r.ImageRefs {
		if _, proved := r.Proofs[ref.Good]; !proved && ref.Good != ref.Doubted && !r.Empty() {
			return true
		}
	}
	return r.Phase != Current
}

// TroubleAtRest is the trouble of the first group that has any.
func (r *Record) TroubleAtRest() (GroupTrouble, bool) {
	for _, name := range slices.Sorted(maps.Keys(r.Groups)) {
		if trouble := r.Groups[name].Trouble; trouble.Kind != "" && slices.Contains(r.Subject.Groups, name) {
			return trouble, true
		}
	}
	return GroupTrouble{}, false
}

// keptAfterLeaving is how long a departed workload's failures and proofs still count.
const keptAfterLeaving = 30 * 24 * time.Hour

// Departed reports whether the workload has left its policy, and amiroll has cleared up after itself.
func (r *Record) Departed() bool {
	return !r.Left.IsZero() && r.Rollout == nil && len(r.Groups) == 0 && !r.Reconciled.Again
}

// Forgettable reports whether the record may be deleted.
func (r *Record) Forgettable(now time.Time) bool {
	return r.Departed() && len(r.Outbox) == 0 && now.Sub(r.Left) > keptAfterLeaving
}

// ShownPhase is the phase that people see. Trouble at rest shows as blocked, though a better image may still roll.
func (r *Record) ShownPhase() Phase {
	if _, troubled := r.TroubleAtRest(); (troubled && r.Rollout == nil) || (r.Aging.Stalled && r.Phase == Current) {
		return Blocked
	}
	return r.Phase
}

// ActionNeeded reports whether the workload needs a person.
func (r *Record) ActionNeeded() bool { return r.NeedsPerson() || r.Stalled() }

// NeedsPerson is ActionNeeded for any cause but a long wait.
func (r *Record) NeedsPerson() bool {
	_, troubled := r.TroubleAtRest()
	return troubled || r.Aging.Stalled || r.Phase == Blocked || r.Phase == Failed || r.Phase == RolledBack || r.cannotCancel()
}

// cannotCancel reports whether an instance refresh that should have stopped is still going.
func (r *Record) cannotCancel() bool {
	return r.Rollout != nil && slices.ContainsFunc(slices.Collect(maps.Values(r.Rollout.Refreshes)), func(intent RefreshIntent) bool {
		return intent.CancelRefused && !intent.Over
	})
}
