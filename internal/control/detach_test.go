package control_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/inventory"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
)

func terraform(action string) string {
	return `{"action":"detach","reason":"terraform destroy","tf":{"action":"` + action + `","prev_input":null}}`
}

func (r rig) hooked() (count int) {
	for _, group := range r.Compute.Groups() {
		if group.Hook(fleet.HookName) != nil {
			count++
		}
	}
	return count
}

func TestDestroyDetachesForGoodAndANewInstallAttachesAgain(t *testing.T) {
	r := newRig(t, withGroup("batch", old, scenario.Hook{Name: fleet.HookName, DefaultResult: fleet.Continue}))
	before := r.stored()
	ask[api.Change](r, "%s", terraform("create"))
	same(t, "after create", []any{r.stored(), r.hooked()}, []any{before, 4})

	answer := ask[api.Change](r, "%s", terraform("delete"))
	same(t, "detached", []int{len(answer.Groups), r.hooked()}, []int{3, 1})
	says(t, answer.Warnings[0], "batch")
	r.RunFor(time.Hour)
	same(t, "hooks an hour later", r.hooked(), 1)
	fails[*api.RefusedError](r, `{"action":"refresh","all":true,"reason":"drill"}`, "detached")

	ask[api.Change](r, "%s", terraform("create"))
	r.RunFor(time.Hour)
	same(t, "hooks of the new install", r.hooked(), 4)
}

func TestDetachRefusesWhatWouldStrandAGroupOrARollout(t *testing.T) {
	r := newRig(t, withGroup("batch", old, scenario.Hook{Name: fleet.HookName, DefaultResult: fleet.Abandon}))
	r.change("refresh", `"stacks":["web"],"image":%q`, slow)
	r.RunFor(5 * time.Minute)
	fails[*api.RefusedError](r, terraform("delete"), "the group batch declares", "the workload web is refreshing")
	same(t, "hooks", r.hooked(), 4)
}

func TestDetachAbandonsNoHeldInstance(t *testing.T) {
	for _, gateIsDown := range []bool{false, true} {
		r := newRig(t)
		if gateIsDown {
			r.Gateway.StartOutage("gate", time.Hour)
		}
		r.scale("api", 4)
		r.until("a launch is held", func() bool {
			return slices.ContainsFunc(r.group("api").Instances, func(i *compute.Instance) bool { return i.HeldBy(fleet.HookName) })
		})
		ask[api.Change](r, "%s", terraform("delete"))
		r.RunFor(time.Minute)
		same(t, "hooks, abandoned, in service", []int{r.hooked(), r.tally("api").Abandoned, r.group("api").InService()}, []int{0, 0, 4})
	}
}

// hookedRig has so many more groups with amiroll's hook, which only control can take off.
func hookedRig(t *testing.T, groups int, edits ...func(*scenario.Scenario)) rig {
	name := func(i int) string { return fmt.Sprintf("g%04d", i) }
	for i := range groups {
		edits = append(edits, withGroup(name(i), old))
	}
	r := freshRig(t, edits...)
	r.Gateway.StartOutage("roller", r.Scenario.RunFor)
	for i := range groups {
		r.Compute.Group(name(i)).Hooks = []compute.Hook{{Name: fleet.HookName, DefaultResult: fleet.Continue, Timeout: fleet.HookTimeout, Metadata: fleet.AttachedMark}}
	}
	return r
}

func slowCalls(s *scenario.Scenario) {
	s.Latencies = map[string]time.Duration{"autoscaling": 5 * time.Second}
}

const partialDestroy = `{"action":"detach","reason":"terraform destroy","partial":true,"tf":{"action":"delete"}}`

func TestADestroyFinishesForTheLargestFleet(t *testing.T) {
	// terraform/modules/removal has these before the last.
	const partialTurns = 12
	r := hookedRig(t, inventory.MaxGroups-len(freshRig(t).Compute.Groups()))
	r.Gateway.Faults.Throttle = 0.05
	began, turns := r.World.Now(), 1
	for range partialTurns {
		if ask[api.Change](r, partialDestroy).Unfinished {
			turns++
		}
	}
	says(t, ask[api.Change](r, "%s", terraform("delete")).Summary, "nothing to do")
	same(t, "groups and hooks", []int{len(r.Compute.Groups()), r.hooked()}, []int{inventory.MaxGroups, 0})
	t.Logf("%d turns in %s", turns, r.World.Now().Sub(began).Round(time.Second))
}

func TestADetachThatRunsOutOfTimeGoesOnWhenSentAgain(t *testing.T) {
	r := hookedRig(t, 60, slowCalls)
	says(t, ask[api.Change](r, `{"action":"detach","dry_run":true}`).Warnings[0], "has checked", "of 63 groups")
	const request = `{"action":"detach","reason":"drill","id":"once"}`
	turns := 1
	for _, err := r.Request(request); err != nil; _, err = r.Request(request) {
		if turns++; turns > 6 || !strings.HasPrefix(err.Error(), api.DetachUnfinished) {
			t.Fatalf("turn %d: %v", turns-1, err)
		}
	}
	same(t, "took several turns, hooks", []any{turns > 3, r.hooked()}, []any{true, 0})
}

func TestALaterTurnRefusesBeforeAnyHookIsOff(t *testing.T) {
	r := hookedRig(t, 60, slowCalls, withGroup("zebra", old, scenario.Hook{Name: fleet.HookName, DefaultResult: fleet.Abandon}))
	// The second destroy must not take up the first one's check.
	for range 2 {
		same(t, "the first turn is unfinished", ask[api.Change](r, partialDestroy).Unfinished, true)
		_, err := r.Request(partialDestroy)
		says(t, fmt.Sprint(err), "the group zebra declares")
		same(t, "hooks", r.hooked(), 61)
	}
}

func TestAnOldCheckIsNotTrusted(t *testing.T) {
	r := hookedRig(t, 60, slowCalls)
	ask[api.Change](r, partialDestroy)
	r.RunFor(time.Hour)
	r.Compute.Group("g0000").Hooks = []compute.Hook{{Name: fleet.HookName, DefaultResult: fleet.Abandon, Timeout: fleet.HookTimeout}}
	_, err := r.Request(partialDestroy)
	says(t, fmt.Sprint(err), "the group g0000 declares")
}

func TestASecondDestroySoonAfterAnApplyDetachesAgain(t *testing.T) {
	r := newRig(t)
	ask[api.Change](r, partialDestroy)
	ask[api.Change](r, "%s", terraform("create"))
	r.until("a hook is attached", func() bool { return r.hooked() > 0 })
	ask[api.Change](r, partialDestroy)
	same(t, "hooks", r.hooked(), 0)
}

func TestAnApplyThatMakesTheTurnsUndoesOnlyADestroysDetach(t *testing.T) {
	const turnMade = `{"action":"detach","reason":"terraform destroy","partial":true,"tf":{"action":"create"}}`
	for detach, hooks := range map[string]int{`{"action":"detach","reason":"an incident"}`: 0, partialDestroy: 3} {
		r := newRig(t)
		ask[api.Change](r, "%s", detach)
		r.RunFor(time.Hour)
		ask[api.Change](r, turnMade)
		r.RunFor(time.Hour)
		same(t, "hooks after "+detach, r.hooked(), hooks)
	}
}

func TestALaterTurnAbandonsNoHeldInstance(t *testing.T) {
	r := hookedRig(t, 40, slowCalls)
	r.Gateway.StartOutage("gate", 2*time.Hour)
	ask[api.Change](r, partialDestroy)
	r.scale("g0010", 1)
	r.until("a launch is held", func() bool {
		return slices.ContainsFunc(r.group("g0010").Instances, func(i *compute.Instance) bool { return i.HeldBy(fleet.HookName) })
	})
	for range 4 {
		ask[api.Change](r, partialDestroy)
	}
	same(t, "hooks, abandoned, in service", []int{r.hooked(), r.tally("g0010").Abandoned, r.group("g0010").InService()}, []int{0, 0, 1})
}

func TestDestroyingAnotherInvocationDoesNotRepeatIt(t *testing.T) {
	r := newRig(t)
	r.change("pause", `"stacks":["web"],"tf":{"action":"create","prev_input":null}`)
	says(t, r.change("pause", `"all":true,"tf":{"action":"delete","prev_input":{}}`).Summary, "nothing to do")
	same(t, "paused", r.paused(), []string{"web"})
}
