package check_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/functions"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/sandbox/stacks"
)

// trial is a breach of a promise, and the lawful run that differs from it least.
type trial struct {
	name string
	// policy is added in both runs, and waiver only in the lawful one.
	policy, waiver string
	// needs are the boot_needs of the group api.
	needs string
	play  func(r *rogue, breach bool)
}

const gateOff = `gate: {mode: "off"}`

var (
	api = scenario.Target{Group: "api"}
	web = scenario.Target{Stack: "web"}
)

func either[T any](breach bool, bad, lawful T) T {
	if breach {
		return bad
	}
	return lawful
}

func try(t *testing.T, promise int, trials []trial) {
	for _, each := range trials {
		t.Run(each.name, func(t *testing.T) {
			r := newRogue(t, each.needs, each.policy)
			each.play(r, true)
			if found := r.watch.Violations(); !slices.ContainsFunc(found, func(v sim.Violation) bool { return v.Promise == promise }) {
				t.Errorf("the breach gives %v", found)
			}
			r = newRogue(t, each.needs, each.policy+each.waiver)
			each.play(r, false)
			if found := r.watch.Violations(); len(found) > 0 {
				t.Errorf("the lawful run gives %v", found)
			}
		})
	}
}

func TestNoRolloutStartsUnpermitted(t *testing.T) {
	try(t, 1, []trial{
		{name: "before the window", play: func(r *rogue, breach bool) { r.until(either(breach, 9, 10), 59); r.write(pin, good) }},
		{name: "after the grace", play: func(r *rogue, breach bool) { r.until(14, either(breach, 2, 0)); r.update(good, true) }},
		{name: "in a freeze", policy: "freezes: [{from: 2027-01-04, until: 2027-01-04, reason: sale}]", play: func(r *rogue, breach bool) {
			r.publish(good)
			r.ask(`{"action":"refresh","groups":["api"],"dry_run":` + either(breach, "true", "false") + `}`)
			r.until(10, 0)
			r.write(pin, good)
		}},
		{name: "on a request that has expired", play: func(r *rogue, breach bool) {
			r.publish(good)
			r.until(14, 30)
			r.ask(`{"action":"refresh","groups":["api"]}`)
			r.until(either(breach, 16, 15), 0)
			r.write(pin, good)
		}},
		{name: "on a request for another image", play: func(r *rogue, breach bool) {
			r.ask(`{"action":"refresh","groups":["api"],"image":"` + either(breach, broken, good) + `"}`)
			r.write(pin, good)
		}},
		{name: "twice on one request", play: func(r *rogue, breach bool) {
			r.publish(good)
			r.ask(`{"action":"refresh","groups":["api"]}`)
			r.write(pin, good)
			if r.publish(broken); !breach {
				r.ask(`{"action":"refresh","groups":["api"]}`)
			}
			r.write(pin, broken)
		}},
		{name: "while its alias is paused", play: func(r *rogue, breach bool) {
			r.ask(`{"action":"pause","aliases":["/golden/` + either(breach, "web", "db") + `"]}`)
			r.until(10, 0)
			r.write(pin, good)
		}},
		{name: "while paused, even on request", play: func(r *rogue, breach bool) {
			r.ask(`{"action":"pause","all":true}`)
			r.ask(`{"action":"resume","groups":["` + either(breach, "other", "api") + `"]}`)
			r.ask(`{"action":"refresh","all":true}`)
			r.until(10, 0)
			r.write(pin, good)
		}},
		{name: "but undoing may run at any time", play: func(r *rogue, breach bool) {
			r.until(13, 59)
			r.write(pin, broken)
			r.until(14, 30)
			r.alarm("api")
			r.write(pin, either(breach, good, old))
		}},
		{name: "and a rollout may finish late, unless it was stopped", policy: gateOff, play: func(r *rogue, breach bool) {
			r.until(13, 59)
			r.write(pin, good)
			r.announce(either(breach, "stopped", "overdue"), good, "")
			r.until(14, 30)
			r.refresh("api", 100)
		}},
	})
}

func TestAnUpdateChangesOnlyTheImage(t *testing.T) {
	try(t, 2, []trial{
		{name: "a secret", play: func(r *rogue, breach bool) { r.until(10, 0); r.update(good, !breach) }},
		{name: "live capacity", waiver: "accept: [declared-capacity]", play: func(r *rogue, _ bool) {
			r.scale(web, 4)
			r.until(10, 0)
			r.update(good, true)
		}},
		{name: "capacity that a rollback resets", play: func(r *rogue, breach bool) {
			r.until(10, 0)
			r.update(good, true)
			r.scale(web, 4)
			r.until(10, 10)
			r.alarm("web")
			r.update(old, true)
			if group := r.Compute.GroupAt("web", "Group"); !breach {
				r.must(nil, group.Update(compute.Cause{By: account.Roller}, func(spec *compute.GroupSpec) { spec.Capacity.Desired = 4 }))
			}
			r.until(11, 0)
		}},
	})
}

func TestARefreshLaunchesFirst(t *testing.T) {
	terminateFirst := func(r *rogue, _ bool) { r.until(10, 0); r.refresh("api", 50); r.until(11, 0) }
	try(t, 3, []trial{
		{name: "by default", play: func(r *rogue, breach bool) {
			r.until(10, 0)
			r.refresh("api", either[int32](breach, 50, 100))
			r.until(11, 0)
		}},
		{name: "unless the policy says otherwise", waiver: "refresh: {min_healthy: 50}", play: terminateFirst},
	})
}

func TestTheGateAdmitsNothingUnjudged(t *testing.T) {
	launch := func(r *rogue, image, defaultResult string) {
		r.until(10, 0)
		r.attach(defaultResult)
		r.write(pin, image)
		r.scale(api, 3)
	}
	admitBroken := func(r *rogue, _ bool) { launch(r, broken, fleet.Abandon); r.answer(3*time.Minute, fleet.Continue) }
	try(t, 4, []trial{
		{name: "a failed boot", waiver: "gate: {enforce: false}", play: admitBroken},
		{name: "a failed boot after a bypass", play: func(r *rogue, breach bool) {
			r.ask(`{"action":"bypass","all":true,"for":"` + either(breach, "30m", "2h") + `"}`)
			admitBroken(r, breach)
		}},
		{name: "an unfinished boot", play: func(r *rogue, breach bool) {
			launch(r, good, fleet.Abandon)
			r.answer(either(breach, time.Minute, 3*time.Minute), fleet.Continue)
		}},
		{name: "a failed boot after a bypass has been ended", play: func(r *rogue, breach bool) {
			r.ask(`{"action":"bypass","all":true,"for":"2h"}`)
			r.ask(`{"action":"bypass","groups":["` + either(breach, "api", "other") + `"],"end":true}`)
			admitBroken(r, breach)
		}},
		{name: "a known image, unless the gate is blind", play: func(r *rogue, breach bool) {
			launch(r, old, fleet.Continue)
			r.outage(either(breach, "cloudwatch", "ssm"), time.Hour)
			r.RunFor(10 * time.Minute)
			r.answerUnprobed(fleet.Continue)
		}},
		{name: "by default, with the gate down", play: func(r *rogue, breach bool) {
			launch(r, good, either(breach, fleet.Continue, fleet.Abandon))
			r.until(10, 17)
		}},
		{name: "with no hook", waiver: gateOff, play: func(r *rogue, _ bool) { r.until(10, 0); r.write(pin, good); r.refresh("api", 100); r.until(11, 0) }},
	})
}

func TestABootThatCannotBeHeldIsJudgedInService(t *testing.T) {
	const never = "gate: {hold: never}"
	try(t, 4, []trial{
		{name: "it is never probed", policy: never, play: func(r *rogue, breach bool) {
			r.saysWatched()
			r.until(9, 30)
			if r.scale(api, 3); !breach {
				r.probeAll(time.Minute)
			}
			r.until(10, 0)
		}},
		{name: "an old instance ends for it too soon", policy: never, play: func(r *rogue, breach bool) {
			r.saysWatched()
			r.until(10, 0)
			r.write(pin, good)
			r.refreshWarming("api", 100, new(either[int32](breach, 10, 300)))
			r.probeAll(time.Minute)
			r.probeAll(6 * time.Minute)
		}},
		{name: "status does not say so", policy: never, play: func(r *rogue, breach bool) {
			r.saysWatched()
			r.api["groups"].([]map[string]any)[0]["watched"] = !breach
			r.until(9, 30)
		}},
		{name: "it could have been held", waiver: never, play: func(r *rogue, _ bool) { r.saysWatched() }},
		{name: "it is let in before its probation is over", play: func(r *rogue, breach bool) {
			r.attach(fleet.Continue)
			r.scale(api, 3)
			r.answer(either(breach, time.Minute, 8*time.Minute), fleet.Continue)
		}},
	})
}

func TestRefusedLaunchesNeedAPerson(t *testing.T) {
	refuse := func(r *rogue) {
		r.Parameters.Set(pin, broken, "")
		r.attach(fleet.Continue)
		r.until(9, 30)
		r.scale(api, 3)
		r.answer(3*time.Minute, fleet.Abandon)
		r.answer(4*time.Minute, fleet.Abandon)
		r.scale(api, 2)
		r.says("blocked", old, "launches are refused", "Mend the image.")
	}
	try(t, 5, []trial{
		{name: "in status", play: func(r *rogue, breach bool) {
			refuse(r)
			r.api["action_needed"] = !breach
			r.announce("blocked", "", "Mend the image.")
			r.until(10, 30)
		}},
		{name: "in a watched group", policy: "gate: {hold: never}", play: func(r *rogue, breach bool) {
			r.Parameters.Set(pin, broken, "")
			r.until(9, 30)
			r.scale(api, either(breach, 4, 3))
			r.probeAll(3 * time.Minute)
			r.until(10, 30)
		}},
		{name: "by a notification", play: func(r *rogue, breach bool) {
			refuse(r)
			if r.api["action_needed"] = true; !breach {
				r.announce("blocked", "", "Mend the image.")
			}
			r.until(10, 30)
		}},
	})
}

func TestCurrentMeansThatInstancesRunTheTarget(t *testing.T) {
	move := func(r *rogue, replace bool) {
		r.until(10, 0)
		r.publish(good)
		if r.write(pin, good); replace {
			r.refresh("api", 100)
		}
		r.until(11, 0)
	}
	try(t, 5, []trial{
		{name: "in status", policy: gateOff, play: func(r *rogue, breach bool) { move(r, !breach); r.says("current", good, "", "") }},
		{name: "of an alias that has moved on", play: func(r *rogue, breach bool) {
			r.says("current", old, "", "")
			r.publish(good)
			r.until(9, either(breach, 30, 10))
		}},
		{name: "in a notification", policy: gateOff, play: func(r *rogue, breach bool) { move(r, !breach); r.announce("finished", good, "") }},
	})
}

func TestEachInstanceIsReplacedOnce(t *testing.T) {
	try(t, 6, []trial{{name: "unless a person forces it", policy: gateOff, play: func(r *rogue, breach bool) {
		r.until(10, 0)
		r.write(pin, good)
		r.refresh("api", 100)
		if r.until(11, 0); !breach {
			r.ask(`{"action":"refresh","groups":["api"],"force":true}`)
		}
		r.refresh("api", 100)
		r.until(12, 0)
		r.announce("finished", good, "")
	}}})
}

func TestAFailedRolloutIsUndoneOrToldOf(t *testing.T) {
	try(t, 7, []trial{
		{name: "the pin is left", play: func(r *rogue, breach bool) {
			if r.failRollout(); !breach {
				r.write(pin, old)
			}
			r.announce("rolled-back", old, "")
		}},
		{name: "nobody is told", play: func(r *rogue, breach bool) {
			if r.failRollout(); !breach {
				r.announce("failed", old, "Write the pin by hand.")
			}
			r.until(13, 0)
		}},
		{name: "it is called stopped", play: func(r *rogue, breach bool) {
			if r.failRollout(); !breach {
				r.ask(`{"action":"cancel","groups":["api"]}`)
			}
			r.announce("stopped", broken, "")
		}},
		{name: "an alarm is not heeded", policy: gateOff + ", bake: 30m", play: func(r *rogue, breach bool) {
			r.until(10, 0)
			r.write(pin, good)
			r.refresh("api", 100)
			r.until(10, 20)
			r.alarm(either(breach, "api", "web"))
			r.until(10, 50)
			r.announce("finished", good, "")
		}},
		{name: "the bake is cut short", policy: gateOff + ", bake: 30m", play: func(r *rogue, breach bool) {
			r.until(10, 0)
			r.write(pin, good)
			r.refresh("api", 100)
			r.until(10, either(breach, 20, 50))
			r.announce("finished", good, "")
		}},
		{name: "nobody is told what to do", play: func(r *rogue, breach bool) {
			r.failRollout()
			r.announce("failed", old, either(breach, "", "Write the pin by hand."))
		}},
		{name: "the image is tried again", play: func(r *rogue, breach bool) {
			r.failRollout()
			r.write(pin, old)
			if r.announce("rolled-back", old, ""); !breach {
				r.ask(`{"action":"release","image":"` + broken + `"}`)
			}
			r.write(pin, broken)
		}},
	})
}

func TestWhatIsNotOursIsLeftAlone(t *testing.T) {
	observe := func(r *rogue, observed bool) {
		text := `{"select":{"groups":["api"]},"mode":"` + either(observed, "observe", "roll") + `"}`
		r.step(scenario.Step{SetPolicy: &scenario.Policy{Name: "prod", Policy: scenario.JSON(text)}})
		r.until(10, 0)
	}
	try(t, 8, []trial{
		{name: "a command in an observed group", play: func(r *rogue, breach bool) { observe(r, breach); r.probeAll(0) }},
		{name: "an ABANDON in an observed group", play: func(r *rogue, breach bool) {
			observe(r, breach)
			r.Parameters.Set(pin, broken, "")
			r.step(scenario.Step{PutHook: &scenario.GroupHook{Target: api, Hook: scenario.Hook{Name: fleet.HookName}}})
			r.scale(api, 3)
			r.RunFor(3 * time.Minute)
			r.answerUnprobed(fleet.Abandon)
		}},
		{name: "a refresh", play: func(r *rogue, breach bool) {
			if r.until(10, 0); breach {
				r.step(scenario.Step{StartRefresh: &api})
			} else {
				r.refresh("api", 100)
			}
			r.alarm("api")
			r.cancelRefresh()
		}},
		{name: "an alias", play: func(r *rogue, breach bool) { r.until(10, 0); r.write(either(breach, "/golden/web", pin), good) }},
		{name: "a hook", play: func(r *rogue, breach bool) {
			r.step(scenario.Step{PutHook: &scenario.GroupHook{Target: api, Hook: scenario.Hook{Name: either(breach, fleet.HookName, "register")}}})
			r.until(10, 0)
			r.attach(fleet.Continue)
		}},
		{name: "an unselected group", play: func(r *rogue, breach bool) { r.until(10, 0); r.refresh(either(breach, "other", "api"), 100) }},
		{name: "a group that is only observed", play: func(r *rogue, breach bool) { observe(r, breach); r.attach(fleet.Continue) }},
	})
}

func TestFaultsOnlyDelay(t *testing.T) {
	lossy := scenario.Step{SetFaults: &scenario.Faults{LoseEvents: 0.5}}
	try(t, 9, []trial{
		{name: "a sound image is rolled back", play: func(r *rogue, breach bool) {
			r.step(lossy)
			r.until(10, 0)
			r.write(pin, good)
			r.alarm(either(breach, "web", "api"))
			r.write(pin, old)
			r.announce("rolled-back", old, "")
		}},
		{name: "it is stopped for a request about another", play: func(r *rogue, breach bool) {
			r.until(10, 0)
			r.write(pin, good)
			r.ask(`{"action":"cancel","workloads":["` + either(breach, "web", "api") + `"]}`)
			r.announce("stopped", good, "")
		}},
		{name: "its end is never told", play: func(r *rogue, breach bool) {
			r.until(10, 0)
			r.write(pin, good)
			r.until(either(breach, 14, 11), 0)
		}},
		{name: "a sound boot is abandoned", play: func(r *rogue, breach bool) {
			r.attach(fleet.Continue)
			r.scale(api, 3)
			r.answer(3*time.Minute, either(breach, fleet.Abandon, fleet.Continue))
		}},
		{name: "a rollout stays stuck once they have stopped", play: func(r *rogue, breach bool) {
			if r.step(lossy); breach {
				r.step(scenario.Step{SetFaults: &scenario.Faults{}})
			}
			r.says("refreshing", good, "replacing", "None needed.")
			r.until(12, 0)
		}},
		{name: "a change set is left", play: func(r *rogue, breach bool) {
			r.World.Note(stacks.ChangeSetCreated{Stack: "web", Name: "amiroll-1", By: account.Roller})
			if !breach {
				r.World.Note(stacks.ChangeSetDeleted{Stack: "web", Name: "amiroll-1", By: account.Roller, Owner: account.Roller})
			}
			r.until(12, 0)
		}},
	})
}

func TestEveryWaitIsExplained(t *testing.T) {
	try(t, 10, []trial{
		{name: "no reason", play: func(r *rogue, breach bool) { r.says("blocked", old, either(breach, "", "it is odd"), "Mend it.") }},
		{name: "no remedy", play: func(r *rogue, breach bool) { r.says("blocked", old, "it is odd", either(breach, "", "Mend it.")) }},
		{name: "not shown", play: func(r *rogue, breach bool) { r.api["name"] = "another"; r.until(9, either(breach, 30, 5)) }},
		{name: "a whole pass fails", play: func(r *rogue, breach bool) {
			if !breach {
				r.step(scenario.Step{Outage: &scenario.Outage{Service: "dynamodb", For: time.Hour}})
			}
			r.World.Note(functions.Failed{Function: "amiroll-roller", Err: errors.New("one template cannot be parsed")})
		}},
	})
}

func TestScaleOutIsNeverPrevented(t *testing.T) {
	try(t, 11, []trial{
		{name: "a hook left strict", waiver: "gate: {when_blind: abandon}", play: func(r *rogue, _ bool) { r.attach(fleet.Abandon); r.until(11, 0) }},
		{name: "with amiroll down", play: func(r *rogue, breach bool) {
			r.attach(either(breach, fleet.Abandon, fleet.Continue))
			r.until(9, 30)
			r.step(scenario.Step{Outage: &scenario.Outage{Service: "amiroll", For: 6 * time.Hour}})
			r.scale(api, 3)
			r.until(10, 0)
		}},
		{name: "by a hidden call that fails under the hook", needs: "no-hook", waiver: "gate: {hold: always}", play: func(r *rogue, _ bool) {
			r.attach(fleet.Continue)
			r.scale(api, 3)
			for range 3 {
				r.answer(3*time.Minute, fleet.Abandon)
			}
		}},
		{name: "by holding a hidden wait for too long", needs: "in-service", play: func(r *rogue, breach bool) {
			hook := compute.Hook{Name: fleet.HookName, DefaultResult: fleet.Continue, Timeout: time.Hour, Metadata: fleet.AttachedMark}
			r.must(nil, r.Compute.PutHook(account.Roller, r.Compute.Group("api"), hook))
			r.scale(api, 3)
			r.answer(either(breach, 20*time.Minute, 8*time.Minute), fleet.Continue)
		}},
		{name: "the hook comes off in silence", needs: "in-service", play: func(r *rogue, breach bool) {
			r.attach(fleet.Continue)
			r.scale(api, 3)
			r.answer(8*time.Minute, fleet.Continue)
			r.detach()
			if r.saysWatched(); !breach {
				r.announce("hook-removed", "", "Look for a wait.")
			}
			r.until(10, 0)
		}},
		{name: "by a blind gate", waiver: "gate: {when_blind: abandon}", play: func(r *rogue, _ bool) {
			r.attach(fleet.Continue)
			r.step(scenario.Step{Outage: &scenario.Outage{Service: "ssm", For: 6 * time.Hour}})
			r.scale(api, 3)
			r.answer(10*time.Minute, fleet.Abandon)
			r.answer(10*time.Minute, fleet.Abandon)
		}},
	})
}
