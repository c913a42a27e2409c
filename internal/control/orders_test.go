package control_test

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/transport"
)

func TestRefreshStartsAtOnceAndMovesOnlyWhatItSelects(t *testing.T) {
	r := newRig(t)
	r.publish(patched)
	answer := r.change("refresh", `"policies":["prod"]`)
	same(t, "workloads", effectNames(answer), []string{"api", "web"})
	r.RunFor(30 * time.Second)
	same(t, "outcomes", r.outcomes(answer.ID), []string{"api running", "web running"})
	r.RunFor(time.Hour)
	same(t, "outcomes", r.outcomes(answer.ID), []string{"api done", "web done"})
	r.runs(patched, "api", "web")
	r.runs(old, "shop")
}

func TestRefreshFindsAWorkloadThatTheRollerHasNotSeen(t *testing.T) {
	r := freshRig(t)
	r.change("refresh", `"workloads":["web"],"image":%q`, hotFix)
	r.RunFor(time.Hour)
	r.runs(hotFix, "web")
}

func TestARequestIsServedThoughTheRollerCannotBeWoken(t *testing.T) {
	r := newRig(t)
	r.Gateway.StartOutage("lambda", time.Minute)
	r.change("refresh", `"stacks":["web"],"image":%q`, hotFix)
	r.RunFor(time.Hour)
	r.runs(hotFix, "web")
}

func TestARequestNeverFiresHoursLater(t *testing.T) {
	r := newRig(t)
	r.change("pause", `"all":true`)
	answer := r.change("refresh", `"stacks":["web"],"image":%q`, hotFix)
	says(t, answer.Workloads[0].Note, "paused", "expires")
	r.RunFor(2 * time.Hour)
	r.change("resume", `"all":true`)
	r.RunFor(time.Hour)
	same(t, "outcomes", r.outcomes(answer.ID), []string{"web expired"})
	r.runs(old, "web")
}

func TestADryRunShowsThePlanAndStoresNothing(t *testing.T) {
	r := newRig(t)
	r.publish(patched)
	before := r.stored()
	payload, err := r.InvokeAlias(account.Control, api.ReadOnlyAlias, []byte(`{"action":"refresh","policies":["prod"],"max_parallel":1,"dry_run":true}`))
	var answer api.Change
	if err != nil || json.Unmarshal(payload, &answer) != nil {
		t.Fatal(err)
	}
	var outcomes []rollout.ReceiptState
	for _, effect := range answer.Workloads {
		same(t, effect.Name, fmt.Sprint(effect.From, effect.To), fmt.Sprint([]string{old}, []string{patched}))
		outcomes = append(outcomes, effect.Outcome)
	}
	same(t, "outcomes", outcomes, []rollout.ReceiptState{rollout.Running, rollout.Queued})
	partial := r.change("refresh", `"all":true,"dry_run":true,"limit":2`)
	same(t, "tried out", []bool{partial.Workloads[1].Outcome != "", partial.Workloads[2].Outcome != ""}, []bool{true, false})
	says(t, partial.Warnings[0], "only the first 2")
	r.RunFor(time.Hour)
	same(t, "table", r.stored(), before)
	r.runs(old, "web", "api")
}

func TestAnImageIsCheckedAgainstEachWorkloadFirst(t *testing.T) {
	r := newRig(t, func(s *scenario.Scenario) {
		follower := s.Groups["api"]
		follower.Image = "resolve:ssm:/golden/web"
		s.Groups["api"] = follower
	})
	refresh := func(image string) string {
		return fmt.Sprintf(`{"action":"refresh","all":true,"image":%q,"reason":"drill"}`, image)
	}
	fails[*api.RefusedError](r, refresh(arm), "3 of the 3", "shop: ", "web: ", "arm64")
	fails[*api.RefusedError](r, refresh(hotFix), "1 of the 3", "api: ", "at each launch")
	fails[*api.InvalidRequestError](r, refresh("ami-01234567"), "EC2 does not list")
	r.change("quarantine", `"image":%q`, patched)
	fails[*api.RefusedError](r, refresh(patched), "quarantined", "release")
}

func TestANameThatMatchesNothingIsAnErrorWithNearMatches(t *testing.T) {
	r := newRig(t)
	for _, action := range []string{"refresh", "rollback", "cancel", "pause", "resume"} {
		for selector, phrase := range map[string]string{
			`"stacks":["web","shpo"]`:                `"shpo"; did you mean "shop"?`,
			`"workloads":["Web"]`:                    `did you mean "web"`,
			`"policies":["production"]`:              `did you mean "prod"?`,
			`"aliases":["/golden/wbe"]`:              `did you mean "/golden/web"?`,
			`"stacks":["api"]`:                       `give it under "workloads"`,
			`"stacks":["web"],"policies":["retail"]`: "narrow the choice",
		} {
			fails[*api.InvalidRequestError](r, fmt.Sprintf(`{"action":%q,%s,"reason":"drill"}`, action, selector), phrase)
		}
	}
	for _, action := range []string{"status", "plan", "doctor", "history"} {
		fails[*api.InvalidRequestError](r, fmt.Sprintf(`{"action":%q,"stacks":["shpo"]}`, action), `did you mean "shop"?`)
	}
}

func TestRollbackOfAnImageTouchesOnlyThoseThatMovedToIt(t *testing.T) {
	r := newRig(t)
	r.change("refresh", `"policies":["prod"],"image":%q`, patched)
	r.change("refresh", `"stacks":["shop"],"image":%q`, hotFix)
	r.RunFor(time.Hour)
	fails[*api.InvalidRequestError](r, `{"action":"rollback","all":true,"image":"`+old+`","reason":"drill"}`, "the one to leave")
	plan := r.change("rollback", `"all":true,"image":%q,"max_parallel":1,"dry_run":true`, patched)
	same(t, "planned", effectNames(plan), []string{"api", "web"})
	for _, effect := range plan.Workloads {
		same(t, effect.Name, fmt.Sprint(effect.From, effect.To), fmt.Sprint([]string{patched}, []string{old}))
	}
	answer := r.change("rollback", `"all":true,"image":%q`, patched)
	r.RunFor(time.Hour)
	same(t, "outcomes", r.outcomes(answer.ID), []string{"api done", "web done"})
	r.runs(old, "api", "web")
	r.runs(hotFix, "shop")
}

func TestOperatorsKeepControlThroughAnSSMOutage(t *testing.T) {
	r := newRig(t)
	r.change("refresh", `"stacks":["web"],"image":%q`, slow)
	r.until("web is refreshing", func() bool { return r.group("web").ActiveRefresh() != nil })
	r.Gateway.StartOutage("ssm", 20*time.Minute)
	r.RunFor(6 * time.Minute)
	began := r.World.Now()
	r.change("pause", `"stacks":["web"]`)
	r.change("bypass", `"stacks":["web"],"for":"1h"`)
	r.change("cancel", `"all":true,"dry_run":true`)
	cancel := r.change("cancel", `"stacks":["web"]`)
	same(t, "paused", r.paused(), []string{"web"})
	if took := r.World.Now().Sub(began); took > 5*time.Second {
		t.Errorf("the requests took %s, so they waited on SSM", took)
	}
	r.RunFor(3 * time.Minute)
	same(t, "active refresh", r.group("web").ActiveRefresh(), nil)
	says(t, r.workload("web").Reason, "cancelled")
	r.RunFor(20 * time.Minute)
	same(t, "outcome", r.outcomes(cancel.ID), []string{"web done"})
}

func TestTheReadOnlyAliasRefusesEveryChange(t *testing.T) {
	r := newRig(t)
	before := r.stored()
	for name, request := range samples(t) {
		decoded, _ := api.Decode(request)
		if !decoded.Changes() || decoded.DryRun {
			continue
		}
		if _, err := r.InvokeAlias(account.Control, api.ReadOnlyAlias, request); err == nil {
			t.Errorf("%s went through", name)
		} else {
			says(t, err.Error(), "read-only refuses")
		}
	}
	same(t, "table", r.stored(), before)
}

func TestARepeatedIDActsOnce(t *testing.T) {
	r := newRig(t)
	const fields = `"workloads":["web","api"],"force":true,"id":"rotate"`
	first := r.change("refresh", fields)
	same(t, "repeated", first.Repeated, false)
	same(t, "policy in a repeat", r.change("refresh", fields).Workloads[0].Policy, first.Workloads[0].Policy)
	for _, pause := range []time.Duration{time.Minute, time.Hour, 72 * time.Hour} {
		r.RunFor(pause)
		same(t, "repeated", r.change("refresh", `"workloads":["api","web"],"force":true,"id":"rotate","by":"another"`).Repeated, true)
	}
	r.RunFor(time.Hour)
	same(t, "launched", r.tally("web").Launched, 2)
	fails[*api.InvalidRequestError](r, `{"action":"refresh","all":true,"id":"rotate","reason":"drill"}`, "another request", "new id")
}

// crashes runs a test once for a crash before and after each of control's calls, until a request gets through.
func crashes(t *testing.T, request string, then func(r rig)) {
	for call, crashed := 1, true; crashed; call++ {
		for _, after := range []bool{false, true} {
			t.Run(fmt.Sprint(call, after), func(t *testing.T) {
				r := newRig(t)
				r.Gateway.Faults.CrashAt = &transport.CrashPoint{Call: call, Function: account.Control, AfterEffect: after}
				_, err := r.Request(request)
				crashed, r.Gateway.Faults.CrashAt = err != nil && call < 100, nil
				if call == 1 && !crashed {
					t.Fatal("control did not crash")
				}
				r.RunFor(10 * time.Minute)
				then(r)
			})
		}
	}
}

func TestARefreshActsOnceWhereverControlDies(t *testing.T) {
	const request = `{"action":"refresh","groups":["api"],"force":true,"id":"rotate","reason":"drill"}`
	crashes(t, request, func(r rig) {
		ask[api.Change](r, request)
		r.RunFor(30 * time.Minute)
		same(r.t, "launched", r.tally("api").Launched, 2)
		same(r.t, "history", kinds(ask[api.History](r, `{"action":"history","id":"rotate"}`)), []string{"finished", "started", "request"})
	})
}

func TestAPauseThatWasCutShortNeverOverrulesALaterResume(t *testing.T) {
	const request = `{"action":"pause","all":true,"id":"hold","reason":"drill"}`
	crashes(t, request, func(r rig) {
		_, unknown := r.Request(`{"action":"status","id":"hold"}`)
		r.change("resume", `"stacks":["web"]`)
		ask[api.Change](r, request)
		if unknown == nil {
			same(r.t, "paused", r.paused(), []string{"api", "shop"})
		} else {
			same(r.t, "paused", r.paused(), []string{"api", "shop", "web"})
		}
	})
}

func TestARequestCutShortLongAgoIsNotFinished(t *testing.T) {
	r := newRig(t)
	const request = `{"action":"pause","all":true,"id":"hold","reason":"drill"}`
	r.Gateway.Permit = func(principal, action string, _ any) error {
		if principal == account.Control && action == "dynamodb:PutItem" && len(r.Table.Items("requests")) == 2 {
			return fmt.Errorf("denied")
		}
		return nil
	}
	_, err := r.Request(request)
	says(t, fmt.Sprint(err), "cut short", "the id hold is safe")
	r.Gateway.Permit = nil
	same(t, "unconfirmed", ask[api.History](r, `{"action":"history"}`).Entries[0].Unconfirmed, true)
	r.RunFor(2 * time.Hour)
	fails[*api.RefusedError](r, request, "too long ago", "new id")
}
