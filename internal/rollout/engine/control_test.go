package engine

import (
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

func TestTheControlBoot(t *testing.T) {
	control := func(outcome fleet.Outcome, acceptable bool) func(*scene) {
		return func(s *scene) {
			s.verdict(fleet.Verdict{Instance: "i-control", Image: imageA, Outcome: outcome, Acceptable: acceptable, Held: true})
			s.step()
			s.after(2 * time.Minute)
		}
	}
	relaxes, ends := do(rollout.AttachHook), tell(rollout.EventRolledBack)
	runTable(t, (*scene).toStackBack, []row{
		{name: "is one instance, launched first", arrange: asIs, phase: rollout.RollingBack, code: "control-boot", actions: do(rollout.StartRefresh),
			also: func(s *scene, d Decision) bool {
				asked := d.Actions[0].Preferences
				return suspectsB(s, d) && asked.MinHealthy == 100 && asked.MaxHealthy == 100 && len(asked.Checkpoints) == 1 && asked.Checkpoints[0] == 1
			}},
		{name: "bars the image by passing", arrange: control(fleet.Passed, true), phase: rollout.RolledBack, code: "barred", actions: relaxes, events: ends, also: barsB},
		{name: "is no witness after an earlier failure", arrange: func(s *scene) { s.record.LastFailed = true; control(fleet.Passed, true)(s) },
			phase: rollout.RolledBack, code: "barred", actions: relaxes, events: ends, also: func(s *scene, d Decision) bool { return !barsB(s, d) }},
		{name: "clears it by failing", arrange: control(fleet.Failed, false), phase: rollout.Waiting, code: "control-failed", actions: relaxes, events: ends, also: barsNone},
		{name: "clears it if it is let in unseen", arrange: control(fleet.Unreachable, true), phase: rollout.Waiting, code: "control-failed", actions: relaxes, events: ends, also: barsNone},
		{name: "is not an instance from before the failure", arrange: func(s *scene) {
			s.verdict(fleet.Verdict{Instance: "i-early", Image: imageA, Outcome: fleet.Passed, Acceptable: true, Held: true})
			s.Detail.Verdicts[group][0].Launched = s.Now.Add(-time.Hour)
		}, phase: rollout.RollingBack, code: "control-boot", actions: do(rollout.StartRefresh), also: suspectsB},
		{name: "is not launched where that ends an instance", arrange: func(s *scene) { s.Policy.Refresh.Strategy = "terminate-first"; s.step(); s.after(2 * time.Minute) },
			phase: rollout.RolledBack, code: "withheld", says: "no control boot", actions: relaxes, events: ends,
			also: func(s *scene, _ Decision) bool {
				return s.record.Bars[imageB].Untested && !s.record.Bars[imageB].Witness
			}},
	})
}
