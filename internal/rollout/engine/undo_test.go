package engine

import (
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

var failedEvent = tell(rollout.EventFailed)

func TestRollingBack(t *testing.T) {
	pinned := func(s *scene) { s.step(); s.Values[borrow] = imageA }
	runTable(t, (*scene).toRollingBack, []row{
		{name: "borrows a pin for the last good image", arrange: asIs, phase: rollout.RollingBack, code: "writing-pin", actions: do(rollout.WritePin),
			also: func(_ *scene, d Decision) bool { return d.Actions[0].On == borrow && d.Actions[0].Value == imageA }},
		{name: "does not wait for a cancellation to finish", arrange: func(s *scene) { s.refresh("Cancelling") }, phase: rollout.RollingBack, code: "writing-pin", actions: do(rollout.WritePin)},
		{name: "switches the stack to the pin", arrange: pinned, phase: rollout.RollingBack, code: "change-set", actions: do(rollout.CreateChangeSet),
			also: func(_ *scene, d Decision) bool { return d.Actions[0].Parameters["Image"] == borrow }},
		{name: "heeds no window, pause, alarm or risk", arrange: func(s *scene) {
			pinned(s)
			s.step()
			s.changeSet(borrow, imageA)
			s.after(6 * time.Hour)
			s.pause()
			s.alarm(true)
			s.member().Declared.Desired = new(1)
		}, phase: rollout.RollingBack, code: "stack-updating", actions: do(rollout.ExecuteChangeSet)},
		{name: "fails if the old image has gone", arrange: func(s *scene) { s.run(imageA, imageB); delete(s.Images, imageA) },
			phase: rollout.Failed, code: "good-image-gone", says: "new instances boot " + imageB + "; 1 instance on " + imageB + " (i-b1)", actions: do(rollout.AttachHook), events: failedEvent},
		{name: "fails if the stack is stuck, with the pin restored", arrange: func(s *scene) { pinned(s); s.Workload.Stack.Status = "UPDATE_ROLLBACK_FAILED" },
			phase: rollout.Failed, code: "stack-not-updatable", actions: do(rollout.AttachHook), events: failedEvent},
		{name: "fails rather than delete somebody's change set", arrange: func(s *scene) {
			pinned(s)
			s.Detail.Pending = []fleet.ChangeSet{{Name: "theirs", ExecutionStatus: "AVAILABLE"}}
		}, phase: rollout.Failed, code: "change-set-pending", actions: do(rollout.AttachHook), events: failedEvent},
	})
}

func TestRollingBackOnceTheStackIsBack(t *testing.T) {
	runTable(t, (*scene).toMovedBack, []row{
		{name: "refreshes nothing if no instance runs the bad image", arrange: asIs, phase: rollout.RolledBack, code: "barred", actions: do(rollout.AttachHook), events: tell(rollout.EventRolledBack)},
		{name: "refreshes if one does", arrange: func(s *scene) { s.run(imageA, imageB) }, phase: rollout.RollingBack, code: "replacing", actions: do(rollout.StartRefresh)},
		{name: "keeps the hook strict while one is held", arrange: func(s *scene) { s.run(imageA, imageA, imageB); s.member().Instances[2].State = "Pending:Wait" },
			phase: rollout.RollingBack, code: "instances-starting"},
		{name: "leaves a size that the owner has since declared", arrange: func(s *scene) { s.member().Declared.Desired, s.member().Capacity.Desired = new(1), 1 },
			phase: rollout.RolledBack, code: "barred", actions: do(rollout.AttachHook), events: tell(rollout.EventRolledBack)},
		{name: "switches back to the alias with the next image", arrange: func(s *scene) { s.step(); s.publish(imageC) }, phase: rollout.Updating, code: "change-set",
			actions: do(rollout.CreateChangeSet), events: started, also: func(_ *scene, d Decision) bool { return d.Actions[0].Parameters["Image"] == alias }},
	})
}

func TestRollingBackAGroupOfDeclaredSize(t *testing.T) {
	runTable(t, func(s *scene) {
		s.Policy.Accept, s.member().Declared.Desired = []string{"declared-capacity"}, new(1)
		s.member().Capacity.Min = 1
		s.toMovedBack()
	}, []row{
		{name: "restores capacity that its update reset", arrange: func(s *scene) { s.member().Capacity.Desired = 1 },
			phase: rollout.RollingBack, code: "restoring-capacity", actions: do(rollout.SetCapacity), also: func(_ *scene, d Decision) bool { return d.Actions[0].Capacity.Desired == 2 }},
		{name: "leaves other scaling alone", arrange: func(s *scene) { s.member().Capacity.Desired = 5 },
			phase: rollout.RolledBack, code: "barred", actions: do(rollout.AttachHook), events: tell(rollout.EventRolledBack)},
	})
}

func TestFailed(t *testing.T) {
	runTable(t, func(s *scene) {
		s.toRollingBack()
		delete(s.Images, imageA)
		s.step()
		s.hook(fleet.Continue)
		s.after(5 * time.Minute)
	}, []row{
		{name: "stays, and tells nobody twice", arrange: asIs, phase: rollout.Failed, code: "good-image-gone"},
		{name: "goes on once it can", arrange: func(s *scene) { s.Images[imageA] = fleet.Image{ID: imageA, State: "available"} },
			phase: rollout.RollingBack, code: "writing-pin", actions: do(rollout.AttachHook, rollout.WritePin)},
		{name: "takes a fixed image in a window", arrange: func(s *scene) { s.publish(imageC) }, phase: rollout.Updating, code: "change-set", actions: starts, events: started},
		{name: "but not outside one", arrange: func(s *scene) { s.publish(imageC); s.after(24 * time.Hour) }, phase: rollout.Failed, code: "good-image-gone"},
		{name: "unless a person asks", arrange: func(s *scene) { s.publish(imageC); s.after(24 * time.Hour); s.order(directive.Refresh) },
			phase: rollout.Updating, code: "change-set", actions: starts, events: started, also: answers(rollout.Running)},
	})
}
