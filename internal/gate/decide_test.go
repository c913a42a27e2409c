package gate

import (
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/cloudinit"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/store"
)

var launched = time.Date(2027, 1, 10, 1, 0, 0, 0, time.UTC)

func minute(n float64) time.Time { return launched.Add(time.Duration(n * float64(time.Minute))) }

func found(boot cloudinit.Boot) *cloudinit.Finding {
	const id = "i-0123456789abcdef0"
	return new(cloudinit.Judge(cloudinit.Example(boot, id), id))
}

func heldBoot(watch store.Watch) store.Boot {
	watch.Since = later(watch.Since, launched)
	return store.Boot{Launched: launched, Watch: &watch, Hold: &store.Hold{Timeout: fleet.HookTimeout}}
}

var (
	outage = new((&fleet.Fault{Kind: fleet.Transient, Action: "ssm:SendCommand", Code: "InternalServerError"}).Problem())
	denial = new((&fleet.Fault{Kind: fleet.Denied, Action: "ssm:SendCommand"}).Problem())
)

func TestDeadline(t *testing.T) {
	running := found(cloudinit.BootRunning)
	for name, test := range map[string]struct {
		watch store.Watch
		want  float64
	}{
		"not reached":                     {store.Watch{}, 10},
		"reached":                         {store.Watch{Finding: running}, 30},
		"first seen long after the boot":  {store.Watch{Since: minute(600)}, 601.5},
		"back after a gate outage":        {store.Watch{Since: minute(45), Finding: running}, 46.5},
		"an SSM outage":                   {store.Watch{Trouble: outage}, 10},
		"throttled":                       {store.Watch{Trouble: outage, Throttled: true}, 20},
		"SSM recovered long before":       {store.Watch{Trouble: outage, Recovered: minute(2)}, 10},
		"SSM recovered just before":       {store.Watch{Trouble: outage, Recovered: minute(9.5)}, 11},
		"SSM keeps recovering":            {store.Watch{Trouble: outage, Recovered: minute(50)}, 20},
		"SSM fails as a hung boot is due": {store.Watch{Trouble: outage, Finding: running, Heard: minute(29)}, 39},
	} {
		if got := deadline(heldBoot(test.watch), policy.DefaultGate()); !got.Equal(minute(test.want)) {
			t.Errorf("%s: due after %s, want %v minutes", name, got.Sub(launched), test.want)
		}
	}
}

func TestEnd(t *testing.T) {
	running, probe := found(cloudinit.BootRunning), &store.Probe{Command: "c"}
	passed, failed := &fleet.Verdict{Outcome: fleet.Passed}, &fleet.Verdict{Outcome: fleet.Failed}
	reportMode := func(r *rules) { r.gate.Mode = policy.GateReport }
	readyCommand := func(r *rules) { r.gate.ReadyCommand = "true" }
	both := func(r *rules) { reportMode(r); readyCommand(r) }
	for name, test := range map[string]struct {
		watch  store.Watch
		first  *fleet.Verdict
		change func(*rules)
		at     float64
		want   fleet.Outcome
		cause  string
		silent bool
	}{
		"a final report ends it at once":    {watch: store.Watch{Finding: found(cloudinit.BootOK)}, at: 1, want: fleet.Passed},
		"a pass counts after the deadline":  {watch: store.Watch{Finding: found(cloudinit.BootOK)}, at: 90, want: fleet.Passed},
		"still booting":                     {watch: store.Watch{Finding: running}, at: 29},
		"overdue but not looked at":         {watch: store.Watch{Finding: running, Heard: minute(29)}, at: 31},
		"the last probe is still out":       {watch: store.Watch{Finding: running, Tried: minute(30), Probe: probe}, at: 30.5},
		"hung at the last look":             {watch: store.Watch{Finding: running, Tried: minute(30), Heard: minute(30)}, at: 30, want: fleet.TimedOut, cause: "still-running"},
		"reached and then silent":           {watch: store.Watch{Finding: running, Tried: minute(30), Heard: minute(2)}, at: 31, want: fleet.TimedOut, silent: true},
		"a look from before a gate outage":  {watch: store.Watch{Since: minute(200), Finding: running, Tried: minute(30), Heard: minute(30)}, at: 202},
		"never registered":                  {watch: store.Watch{Tried: minute(10)}, at: 10, want: fleet.Unreachable, cause: "agent-never-registered", silent: true},
		"registered and silent":             {watch: store.Watch{Tried: minute(10), Accepted: true}, at: 11, want: fleet.Unreachable, cause: "agent-silent", silent: true},
		"a skipped step is no pass":         {watch: store.Watch{Tried: minute(10), Accepted: true, Garbled: true}, at: 10, want: fleet.Unreachable, cause: "no-report", silent: true},
		"denied":                            {watch: store.Watch{Tried: minute(10), Trouble: denial}, at: 10, want: fleet.Unreachable, cause: "missing-permission", silent: true},
		"no self-report":                    {change: reportMode, at: 10, want: fleet.Unreachable, cause: "no-self-report", silent: true},
		"gate off":                          {change: func(r *rules) { r.gate.Mode = policy.GateOff }, want: fleet.Unsupported, cause: "gate-off"},
		"bypassed":                          {change: func(r *rules) { r.bypassed = true }, want: fleet.Unsupported, cause: "bypassed"},
		"a bypass keeps what was found":     {watch: store.Watch{Finding: found(cloudinit.BootFailed)}, change: func(r *rules) { r.bypassed = true }, want: fleet.Failed},
		"a good first boot stands":          {watch: store.Watch{Resumed: true}, first: passed, want: fleet.Passed},
		"a failed first boot stands":        {watch: store.Watch{Resumed: true, Finding: found(cloudinit.BootOK)}, first: failed, change: readyCommand, want: fleet.Failed},
		"an unseen first boot does not":     {watch: store.Watch{Resumed: true}, first: &fleet.Verdict{Outcome: fleet.Unreachable}},
		"ready_command is asked again":      {watch: store.Watch{Resumed: true}, first: passed, change: readyCommand},
		"a restarted instance reports anew": {watch: store.Watch{Resumed: true, Restarted: true}, first: passed, change: both},
		"one that kept running cannot":      {watch: store.Watch{Resumed: true}, first: passed, change: both, want: fleet.Passed},
		"a requested check probes anew":     {first: passed},
	} {
		boot, r := heldBoot(test.watch), rules{gate: policy.DefaultGate()}
		boot.Verdict = test.first
		if test.change != nil {
			test.change(&r)
		}
		got, over := end(boot, r, minute(test.at))
		if over != (test.want != "") || got.Outcome != test.want || got.silent != test.silent || (test.cause != "" && got.Cause != test.cause) {
			t.Errorf("%s: got %s (%s), over %t, silent %t", name, got.Outcome, got.Cause, over, got.silent)
		}
	}
}

func TestWeigh(t *testing.T) {
	type result struct{ acceptable, waived, blames bool }
	of := func(outcome fleet.Outcome) ending {
		return ending{cloudinit.Finding{Outcome: outcome}, outcome == fleet.Unreachable}
	}
	strict := func(r *rules) { r.gate.WhenBlind, r.gate.OnDegraded = policy.Abandon, policy.Abandon }
	for name, test := range map[string]struct {
		ended   ending
		around  circumstances
		trouble *fleet.Problem
		change  func(*rules)
		want    result
	}{
		"passed":                         {ended: of(fleet.Passed), change: strict, want: result{acceptable: true}},
		"degraded":                       {ended: of(fleet.Degraded), want: result{acceptable: true}},
		"degraded under abandon":         {ended: of(fleet.Degraded), change: strict, want: result{blames: true}},
		"failed on a known image":        {ended: of(fleet.Failed), around: circumstances{known: true}, want: result{blames: true}},
		"failed after an SSM error":      {ended: of(fleet.Failed), trouble: outage, want: result{blames: true}},
		"hung":                           {ended: of(fleet.TimedOut), around: circumstances{known: true}, want: result{blames: true}},
		"hung and then out of touch":     {ended: ending{cloudinit.Finding{Outcome: fleet.TimedOut}, true}},
		"silent on a known image":        {ended: of(fleet.Unreachable), around: circumstances{known: true}, want: result{acceptable: true}},
		"silent and known under abandon": {ended: of(fleet.Unreachable), around: circumstances{known: true}, change: strict},
		"silent while others answer":     {ended: of(fleet.Unreachable), around: circumstances{othersAnswer: true}, want: result{blames: true}},
		"silent like all the others":     {ended: of(fleet.Unreachable)},
		"silent after an SSM error":      {ended: of(fleet.Unreachable), around: circumstances{othersAnswer: true}, trouble: outage},
		"a new image with no cloud-init": {ended: of(fleet.Unsupported), want: result{blames: true}},
		"ready_command left out":         {ended: ending{Finding: readyNotRun}},
		"failed and not enforced":        {ended: of(fleet.Failed), change: func(r *rules) { r.gate.Enforce = false }, want: result{waived: true, blames: true}},
		"passed and not enforced":        {ended: of(fleet.Passed), change: func(r *rules) { r.gate.Enforce = false }, want: result{acceptable: true}},
		"bypassed":                       {ended: ending{Finding: bypassed}, change: func(r *rules) { r.bypassed = true }, want: result{waived: true}},
		"gate off":                       {ended: ending{Finding: gateOff}, change: strict, want: result{acceptable: true}},
	} {
		r := rules{gate: policy.DefaultGate()}
		if test.change != nil {
			test.change(&r)
		}
		verdict := weigh(heldBoot(store.Watch{Trouble: test.trouble}), test.ended, r, test.around)
		if got := (result{verdict.Acceptable, verdict.Waived, verdict.Blames}); got != test.want {
			t.Errorf("%s: got %+v, want %+v", name, got, test.want)
		}
	}
}

func TestReportsMayComeInAnyOrder(t *testing.T) {
	var watch store.Watch
	note(&watch, *found(cloudinit.BootHung), minute(2))
	note(&watch, *found(cloudinit.BootRunning), minute(1))
	if watch.Finding.Cause != "waits-for-unit" {
		t.Errorf("an older pending report replaced a newer one: %+v", watch.Finding)
	}
	note(&watch, *found(cloudinit.BootFailed), minute(1.5))
	note(&watch, *found(cloudinit.BootRunning), minute(3))
	note(&watch, *found(cloudinit.BootOK), minute(4))
	if watch.Finding.Outcome != fleet.Failed {
		t.Errorf("a later boot's report replaced the failure: %+v", watch.Finding)
	}
}

func TestTheLongestWaitFitsInTheQueuesReceiveCount(t *testing.T) {
	for _, hook := range []time.Duration{shortestHook, 5 * time.Minute, fleet.HookTimeout, 2 * time.Hour} {
		boot := store.Boot{Hold: &store.Hold{Timeout: hook, Beat: launched}}
		receives, last := 1, launched.Add(min(policy.MaxHold, 100*hook))
		for now := launched; now.Before(last); receives++ {
			if now.Sub(boot.Hold.Beat) >= hook {
				t.Fatalf("a hook of %s expired after %s", hook, now.Sub(launched))
			}
			if beatDue(*boot.Hold, now) {
				boot.Hold.Beat = now
			}
			now = now.Add(pause(receives, last.Sub(now), boot))
		}
		if receives >= 1000 {
			t.Errorf("a hook of %s took %d deliveries", hook, receives)
		}
	}
}

func TestChoosingAPolicyForAGroupWithNoGateConfig(t *testing.T) {
	const web = `"select": {"groups": ["web"]}`
	for name, test := range map[string]struct {
		texts      map[string]string
		policy     string
		mode       string
		unreadable bool
	}{
		"unselected":                  {texts: map[string]string{"a": `{"select": {"groups": ["api"]}, "gate": {"mode": "off"}}`}, mode: "probe"},
		"selected":                    {texts: map[string]string{"a": `{` + web + `, "gate": {"mode": "off"}}`}, policy: "a", mode: "off"},
		"observed":                    {texts: map[string]string{"a": `{` + web + `, "mode": "observe"}`}, policy: "a", mode: "off"},
		"of two, the one enforcing":   {texts: map[string]string{"a": `{` + web + `, "gate": {"enforce": false}}`, "b": `{` + web + `}`}, policy: "b", mode: "probe"},
		"its own is broken":           {texts: map[string]string{"a": `{` + web + `, "gaet": {}}`}, mode: "probe", unreadable: true},
		"a broken one might be its":   {texts: map[string]string{"a": `{"select": `}, mode: "probe", unreadable: true},
		"another group's is broken":   {texts: map[string]string{"a": `{"select": {"groups": ["api"]}, "gaet": {}}`}, mode: "probe"},
		"a good one beside a garbled": {texts: map[string]string{"a": `{`, "b": `{` + web + `}`}, policy: "b", mode: "probe"},
	} {
		got := policyTexts{test.texts, policy.Load(test.texts)}.choose(rules{gate: policy.DefaultGate()},
			func(s policy.Select) bool { return s.MatchesGroup("web", nil) })
		if got.subject.Policy != test.policy || got.gate.Mode != test.mode || (got.unreadable != nil) != test.unreadable {
			t.Errorf("%s: got policy %q, mode %s, unreadable: %v", name, got.subject.Policy, got.gate.Mode, got.unreadable)
		}
	}
}
