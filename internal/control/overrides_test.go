package control_test

import (
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
)

func TestAResumeMayCoverPartOfAPause(t *testing.T) {
	r := newRig(t, func(s *scenario.Scenario) { s.Start = time.Date(2027, 1, 10, 1, 0, 0, 0, time.UTC) })
	r.publish(patched)
	r.change("pause", `"all":true,"id":"hold"`)
	r.change("resume", `"workloads":["api"]`)
	r.change("pause", `"all":true,"id":"hold"`)
	same(t, "paused", r.paused(), []string{"shop", "web"})
	r.RunFor(2 * time.Hour)
	r.runs(patched, "api")
	r.runs(old, "shop", "web")
}

func TestAWorkloadCanBePausedBeforeTheRollerHasSeenIt(t *testing.T) {
	r := freshRig(t)
	r.Gateway.StartOutage("roller", time.Minute)
	r.change("pause", `"workloads":["web"]`)
	r.RunFor(5 * time.Minute)
	same(t, "paused", r.paused(), []string{"web"})
}

func TestAPauseCanBeEndedAfterItsPolicyHasGone(t *testing.T) {
	r := newRig(t)
	r.change("pause", `"stacks":["shop"]`)
	r.do(scenario.Step{RemovePolicy: &scenario.Named{Name: "retail"}})
	r.RunFor(time.Hour)
	r.change("resume", `"stacks":["shop"]`)
	same(t, "pauses", len(r.status().Pauses), 0)
}

func TestABypassAdmitsAtOnceUntilItIsEnded(t *testing.T) {
	r := newRig(t)
	scale := func(desired int) int {
		r.do(scenario.Step{SetCapacity: &scenario.Capacity{Target: scenario.Target{Group: "api"}, Desired: desired}})
		r.RunFor(3 * time.Minute)
		return r.group("api").InService()
	}
	r.Gateway.StartOutage("ssm", time.Hour)
	r.change("bypass", `"workloads":["api"],"for":"2h"`)
	same(t, "in service under the bypass", scale(3), 3)
	r.change("bypass", `"all":true,"end":true`)
	r.RunFor(time.Minute)
	same(t, "in service after it", scale(4), 3)
	same(t, "bypasses", len(r.status().Bypasses), 0)
}

func TestABypassReachesWhatIsHeldAlreadyInSeconds(t *testing.T) {
	r := newRig(t)
	r.Compute.BootOf = func(*compute.Instance) compute.Boot { return compute.BootHangs }
	r.do(scenario.Step{SetCapacity: &scenario.Capacity{Target: scenario.Target{Group: "api"}, Desired: 3}})
	r.RunFor(50 * time.Second)
	same(t, "in service before the bypass", r.group("api").InService(), 2)
	r.change("bypass", `"workloads":["api"],"for":"2h"`)
	r.RunFor(5 * time.Second)
	same(t, "in service after it", r.group("api").InService(), 3)
}

func TestAGroupInNoPolicyCanBeBypassedButNotPaused(t *testing.T) {
	r := newRig(t, withGroup("batch", old, scenario.Hook{Name: "amiroll-gate"}))
	says(t, r.change("bypass", `"groups":["batch"],"for":"10m"`).Summary, "batch")
	fails[*api.InvalidRequestError](r, `{"action":"pause","groups":["batch"],"reason":"drill"}`, "no policy selects")
	fails[*api.InvalidRequestError](r, `{"action":"bypass","groups":["nothing"],"for":"10m","reason":"drill"}`, "nothing")
}

func TestAQuarantineHoldsUntilTheRelease(t *testing.T) {
	r := newRig(t)
	says(t, r.change("quarantine", `"image":%q`, patched).Warnings[0], "check the id")
	r.publish(patched)
	r.RunFor(10 * time.Minute)
	same(t, "code", r.workload("web").Code, "quarantined")
	same(t, "quarantine", r.status().Quarantines[0].Image, patched)
	fails[*api.InvalidRequestError](r, `{"action":"release","image":"ami-0bbbbbbbbbbbbbbbc","reason":"drill"}`, "neither quarantined nor barred", patched)
	r.change("release", `"image":%q`, patched)
	r.change("refresh", `"stacks":["web"]`)
	r.RunFor(time.Hour)
	r.runs(patched, "web")
	same(t, "quarantines", len(r.status().Quarantines), 0)
}

func TestAReleaseLiftsBarsAndTheQuarantineThatTheyCaused(t *testing.T) {
	r := newRig(t)
	r.publish(broken)
	r.change("refresh", `"policies":["prod"]`)
	r.RunFor(time.Hour)
	same(t, "witnesses", r.status().Quarantines[0].Witnesses, []string{"api", "web"})
	same(t, "lifted", effectNames(r.change("release", `"image":%q`, broken)), []string{"api", "web"})
	// A later release tidies up, and must keep this one while the bars are on record.
	r.RunFor(3 * time.Hour)
	r.change("quarantine", `"image":%q`, arm)
	r.change("release", `"image":%q`, arm)
	r.RunFor(10 * time.Minute)
	same(t, "quarantines", len(r.status().Quarantines), 0)
	same(t, "phase", r.workload("web").Phase, rollout.Waiting)
}
