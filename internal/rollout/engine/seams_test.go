package engine

import (
	"slices"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/evidence"
	"github.com/amiroll/amiroll/internal/rollout/mover"
)

// These tests add to the engine as new code would: with one entry in a list, and no other change.

func listed[T any](t *testing.T, list *[]T, added T) {
	before := *list
	*list = append(slices.Clone(before), added)
	t.Cleanup(func() { *list = before })
}

func TestANewPreconditionHoldsAStartAndCallsOffARollout(t *testing.T) {
	onFire := false
	check := func(*rollout.Draft) *rollout.Obstacle {
		if onFire {
			return rollout.Waits("on-fire", "Put it out.", "the data centre is on fire")
		}
		return nil
	}
	listed(t, &needingTime, rollout.Precondition{Before: check, Again: check, WaivedByRefresh: true})
	ignite := func(*scene) { onFire = true }
	runTable(t, func(*scene) { onFire = false }, []row{
		{name: "holds the start", arrange: ignite, phase: rollout.Waiting, code: "on-fire"},
		{name: "is waived", arrange: func(s *scene) { ignite(s); s.order("refresh") },
			phase: rollout.Updating, code: "change-set", actions: do(rollout.AttachHook, rollout.CreateChangeSet), events: tell(rollout.EventStarted)},
		{name: "is asked again", arrange: func(s *scene) { s.toUpdating(); ignite(s) }, phase: rollout.Updating, code: "stopping", says: "on fire"},
		{name: "but not after the first change", arrange: func(s *scene) { s.toRefreshing(); ignite(s) }, phase: rollout.Refreshing, code: "replacing"},
	})
}

func TestANewKindOfEvidenceBarsAndUndoes(t *testing.T) {
	smoking := false
	listed(t, &evidence.All, func(d *rollout.Draft) *rollout.Failure {
		if smoking {
			return rollout.InstancesFailed.Failure(rollout.Problemf("smoke", "Look.", "its instances smoke"), d.Record.Rollout.To.List()...)
		}
		return nil
	})
	runTable(t, func(*scene) { smoking = false }, []row{
		{name: "in the refresh", arrange: func(s *scene) { s.toRefreshing(); smoking = true },
			phase: rollout.RollingBack, code: "rolling-back", actions: do(rollout.CancelRefresh), says: "smoke", also: barsB},
		{name: "in the bake", arrange: func(s *scene) { s.toBaking(); smoking = true },
			phase: rollout.RollingBack, code: "writing-pin", actions: do(rollout.AttachHook, rollout.WritePin), says: "smoke", also: barsB},
	})
}

// byTag moves an image by a call of its own.
type byTag struct{}

const retag rollout.ActionKind = "retag"

func (byTag) RefName(use fleet.ImageRef) string                            { return use.Path }
func (byTag) Reads(*rollout.Reads, fleet.ImageRef, bool)                   {}
func (byTag) Launches(use fleet.ImageRef, _ map[string]string) string      { return use.Image }
func (byTag) Preconditions() []rollout.Precondition                        { return nil }
func (byTag) BlocksUndo(*rollout.Draft, mover.ImageRefs) *rollout.Obstacle { return nil }
func (byTag) Effects(*rollout.Draft, mover.ImageRefs) rollout.Effects      { return nil }

func (byTag) Follow(*rollout.Draft, mover.ImageRefs, rollout.Images) (bool, *rollout.Failure) {
	return true, nil
}

func (byTag) Step(d *rollout.Draft, refs mover.ImageRefs, to rollout.Images) (bool, *rollout.Failure) {
	for _, ref := range refs {
		if !ref.Launches(ref.Aim(to)) {
			d.Do(rollout.Action{Kind: retag, On: ref.Name, Value: ref.Aim(to)})
			return false, nil
		}
	}
	return true, nil
}

func TestANewMoverRollsForwardAndBack(t *testing.T) {
	listed[mover.Mover](t, &mover.All, byTag{})
	s := newScene(t)
	*s.use() = fleet.ImageRef{Path: "Template", Binding: "tag", Alias: alias, Image: imageA}
	lastCall := func(kind rollout.ActionKind, value string) {
		t.Helper()
		if calls := s.step().Actions; len(calls) == 0 || calls[len(calls)-1].Kind != kind || calls[len(calls)-1].Value != value {
			t.Fatalf("got %v while %s (%s), want %s %s", calls, s.record.Phase, s.record.Why.Reason, kind, value)
		}
	}
	lastCall(retag, imageB)
	s.hook(fleet.Abandon)
	s.use().Image = imageB
	lastCall(rollout.StartRefresh, "")
	s.refresh("InProgress")
	s.after(5 * time.Minute)
	s.badBoots(2, true)
	lastCall(rollout.CancelRefresh, "")
	s.refresh("Cancelled")
	lastCall(retag, imageA)
	s.use().Image = imageA
	s.after(2 * time.Minute)
	s.verdict(fleet.Verdict{Instance: "i-control", Image: imageA, Outcome: fleet.Passed, Acceptable: true, Held: true})
	if s.step(); s.record.Phase != rollout.RolledBack {
		t.Errorf("it is %s: %s", s.record.Phase, s.record.Why.Reason)
	}
}

func TestAFailedRefreshBlamesTheImageByHealthAndNotByItsWords(t *testing.T) {
	fails := func(s *scene) {
		s.refresh("Failed")
		s.Detail.Refreshes[group][0].Reason = "Waiting for instances to pass a health check"
	}
	runTable(t, func(s *scene) { s.toRefreshing(); s.run(imageA, imageB) }, []row{
		{name: "words", arrange: fails, phase: rollout.Refreshing, code: "stopping", also: barsNone},
		{name: "health", arrange: func(s *scene) { s.member().Instances[1].Unhealthy = true; fails(s) },
			phase: rollout.RollingBack, code: "writing-pin", actions: do(rollout.WritePin), also: suspectsB},
	})
}
