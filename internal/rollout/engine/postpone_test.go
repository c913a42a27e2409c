package engine

import (
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

func TestAPostponedControlBoot(t *testing.T) {
	suspend := func(s *scene) { s.member().Suspended = []string{"InstanceRefresh"} }
	postpone := func(s *scene) { suspend(s); s.step(); s.after(10 * time.Minute); s.member().Suspended = nil }
	relaxes, ends := do(rollout.AttachHook), tell(rollout.EventRolledBack)
	runTable(t, (*scene).toStackBack, []row{
		{name: "needs a person", arrange: suspend, phase: rollout.Failed, code: "process-suspended", actions: relaxes, events: tell(rollout.EventFailed)},
		{name: "is not awaited where none could be launched anyway", arrange: func(s *scene) {
			s.Policy.Refresh.Strategy = "terminate-first"
			suspend(s)
			s.step()
			s.after(2 * time.Minute)
		}, phase: rollout.RolledBack, code: "withheld", says: "no control boot", actions: relaxes, events: ends},
		{name: "is launched once it can be", arrange: postpone, phase: rollout.RollingBack, code: "control-boot", actions: do(rollout.StartRefresh)},
		{name: "is any boot since, and no witness", arrange: func(s *scene) {
			postpone(s)
			s.verdict(fleet.Verdict{Instance: "i-control", Image: imageA, Outcome: fleet.Passed, Acceptable: true, Held: true})
			s.after(5 * time.Minute)
		}, phase: rollout.RolledBack, code: "barred", actions: relaxes, events: ends, also: func(s *scene, _ Decision) bool {
			return !s.record.Bars[imageB].Witness && !s.record.Bars[imageB].Untested
		}},
		{name: "clears the image by failing, and the next attempt waits", arrange: func(s *scene) {
			postpone(s)
			s.verdict(fleet.Verdict{Instance: "i-control", Image: imageA, Outcome: fleet.Failed, Held: true})
			s.after(5 * time.Minute)
		}, phase: rollout.Waiting, code: "control-failed", actions: relaxes, events: ends, also: func(s *scene, _ Decision) bool {
			return len(s.record.Bars) == 0 && !s.record.LastFailed && s.record.FailedControls == 1
		}},
		{name: "that is excused counts as one attempt", arrange: func(s *scene) {
			s.peer("api", "prod", onB)
			suspend(s)
			s.step()
			s.after(2 * time.Minute)
		}, phase: rollout.Blocked, code: "process-suspended", actions: relaxes, events: tell(rollout.EventRolledBack, rollout.EventBlocked), also: func(s *scene, _ Decision) bool {
			return s.record.Backoff.Count == 1 && s.record.FailedControls == 1
		}},
	})
}
