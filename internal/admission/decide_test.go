package admission

import (
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/cloudinit"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

var launched = time.Date(2027, 1, 10, 1, 0, 0, 0, time.UTC)

func minute(n float64) time.Time { return launched.Add(time.Duration(n * float64(time.Minute))) }

func found(boot cloudinit.Boot) *cloudinit.Finding {
	const id = "i-0123456789abcdef0"
	return new(cloudinit.Judge(cloudinit.Example(boot, id), id))
}

func heldBoot(eval Evaluation) *Boot {
	eval.Since = fleet.Later(eval.Since, launched)
	return &Boot{Launched: launched, Evaluation: &eval, Hold: &Hold{Timeout: fleet.HookTimeout}}
}

var (
	outage = new((&fleet.Fault{Kind: fleet.Transient, Action: "ssm:SendCommand", Code: "InternalServerError"}).Problem())
	denial = new((&fleet.Fault{Kind: fleet.Denied, Action: "ssm:SendCommand"}).Problem())
)

func TestDeadline(t *testing.T) {
	running := found(cloudinit.BootRunning)
	for name, test := range map[string]struct {
		eval Evaluation
		want float64
	}{
		"not reached":                     {Evaluation{}, 10},
		"reached":                         {Evaluation{Finding: running}, 30},
		"first seen long after the boot":  {Evaluation{Since: minute(600)}, 601.5},
		"back after a gate outage":        {Evaluation{Since: minute(45), Finding: running}, 46.5},
		"an SSM outage":                   {Evaluation{Trouble: outage}, 10},
		"throttled":                       {Evaluation{Trouble: outage, Throttled: true}, 20},
		"SSM recovered long before":       {Evaluation{Trouble: outage, Recovered: minute(2)}, 10},
		"SSM recovered just before":       {Evaluation{Trouble: outage, Recovered: minute(9.5)}, 11},
		"SSM keeps recovering":            {Evaluation{Trouble: outage, Recovered: minute(50)}, 20},
		"SSM fails as a hung boot is due": {Evaluation{Trouble: outage, Finding: running, Heard: minute(29)}, 39},
	} {
		if got := heldBoot(test.eval).Deadline(policy.DefaultGate()); !got.Equal(minute(test.want)) {
			t.Errorf("%s: due after %s, want %v minutes", name, got.Sub(launched), test.want)
		}
	}
}

func TestEnd(t *testing.T) {
	running, probe := found(cloudinit.BootRunning), &Probe{Command: "c"}
	passed, failed := &fleet.Verdict{Outcome: fleet.Passed}, &fleet.Verdict{Outcome: fleet.Failed}
	reportMode := func(r *Rules) { r.Gate.Mode = policy.GateReport }
	readyCommand := func(r *Rules) { r.Gate.ReadyCommand = "true" }
	both := func(r *Rules) { reportMode(r); readyCommand(r) }
	for name, test := range map[string]struct {
		eval   Evaluation
		first  *fleet.Verdict
		change func(*Rules)
		at     float64
		want   fleet.Outcome
		cause  string
		silent bool
	}{
		"a final report ends it at once":    {eval: Evaluation{Finding: found(cloudinit.BootOK)}, at: 1, want: fleet.Passed},
		"a pass counts after the deadline":  {eval: Evaluation{Finding: found(cloudinit.BootOK)}, at: 90, want: fleet.Passed},
		"still booting":                     {eval: Evaluation{Finding: running}, at: 29},
		"overdue but not looked at":         {eval: Evaluation{Finding: running, Heard: minute(29)}, at: 31},
		"the last probe is still out":       {eval: Evaluation{Finding: running, Tried: minute(30), Probe: probe}, at: 30.5},
		"hung at the last look":             {eval: Evaluation{Finding: running, Tried: minute(30), Heard: minute(30)}, at: 30, want: fleet.TimedOut, cause: "still-running"},
		"reached and then silent":           {eval: Evaluation{Finding: running, Tried: minute(30), Heard: minute(2)}, at: 31, want: fleet.TimedOut, silent: true},
		"a look from before a gate outage":  {eval: Evaluation{Since: minute(200), Finding: running, Tried: minute(30), Heard: minute(30)}, at: 202},
		"never registered":                  {eval: Evaluation{Tried: minute(10)}, at: 10, want: fleet.Unreachable, cause: "agent-never-registered", silent: true},
		"registered and silent":             {eval: Evaluation{Tried: minute(10), Accepted: true}, at: 11, want: fleet.Unreachable, cause: "agent-silent", silent: true},
		"a skipped step is no pass":         {eval: Evaluation{Tried: minute(10), Accepted: true, Garbled: true}, at: 10, want: fleet.Unreachable, cause: "no-report", silent: true},
		"denied":                            {eval: Evaluation{Tried: minute(10), Trouble: denial}, at: 10, want: fleet.Unreachable, cause: "missing-permission", silent: true},
		"no self-report":                    {change: reportMode, at: 10, want: fleet.Unreachable, cause: "no-self-report", silent: true},
		"gate off":                          {change: func(r *Rules) { r.Gate.Mode = policy.GateOff }, want: fleet.Unsupported, cause: "gate-off"},
		"bypassed":                          {change: func(r *Rules) { r.Bypassed = true }, want: fleet.Unsupported, cause: "bypassed"},
		"a bypass keeps what was found":     {eval: Evaluation{Finding: found(cloudinit.BootFailed)}, change: func(r *Rules) { r.Bypassed = true }, want: fleet.Failed},
		"a good first boot stands":          {eval: Evaluation{Resumed: true}, first: passed, want: fleet.Passed},
		"a failed first boot stands":        {eval: Evaluation{Resumed: true, Finding: found(cloudinit.BootOK)}, first: failed, change: readyCommand, want: fleet.Failed},
		"an unseen first boot does not":     {eval: Evaluation{Resumed: true}, first: &fleet.Verdict{Outcome: fleet.Unreachable}},
		"ready_command is asked again":      {eval: Evaluation{Resumed: true}, first: passed, change: readyCommand},
		"a restarted instance reports anew": {eval: Evaluation{Resumed: true, Restarted: true}, first: passed, change: both},
		"one that kept running cannot":      {eval: Evaluation{Resumed: true}, first: passed, change: both, want: fleet.Passed},
		"a requested check probes anew":     {first: passed},
	} {
		boot, r := heldBoot(test.eval), Rules{Gate: policy.DefaultGate()}
		boot.Verdict = test.first
		if test.change != nil {
			test.change(&r)
		}
		got, over := boot.End(r, minute(test.at))
		if over != (test.want != "") || got.Outcome != test.want || got.Silent() != test.silent || (test.cause != "" && got.Cause != test.cause) {
			t.Errorf("%s: got %s (%s), over %t, silent %t", name, got.Outcome, got.Cause, over, got.Silent())
		}
	}
}

func TestWeigh(t *testing.T) {
	type result struct{ acceptable, waived, blames bool }
	of := func(outcome fleet.Outcome) Ending {
		if outcome == fleet.Unreachable {
			return Ending{cloudinit.Finding{Outcome: outcome}, Silence}
		}
		return Ending{cloudinit.Finding{Outcome: outcome}, Reported}
	}
	strict := func(r *Rules) { r.Gate.WhenBlind, r.Gate.OnDegraded = policy.Abandon, policy.Abandon }
	for name, test := range map[string]struct {
		ended   Ending
		around  Circumstances
		trouble *fleet.Problem
		change  func(*Rules)
		want    result
	}{
		"passed":                         {ended: of(fleet.Passed), change: strict, want: result{acceptable: true}},
		"degraded":                       {ended: of(fleet.Degraded), want: result{acceptable: true}},
		"degraded under abandon":         {ended: of(fleet.Degraded), change: strict, want: result{blames: true}},
		"failed on a known image":        {ended: of(fleet.Failed), around: Circumstances{Known: true}, want: result{blames: true}},
		"failed after an SSM error":      {ended: of(fleet.Failed), trouble: outage, want: result{blames: true}},
		"hung":                           {ended: of(fleet.TimedOut), around: Circumstances{Known: true}, want: result{blames: true}},
		"hung and then out of touch":     {ended: Ending{cloudinit.Finding{Outcome: fleet.TimedOut}, Silence}},
		"silent on a known image":        {ended: of(fleet.Unreachable), around: Circumstances{Known: true}, want: result{acceptable: true}},
		"silent and known under abandon": {ended: of(fleet.Unreachable), around: Circumstances{Known: true}, change: strict},
		"silent while others answer":     {ended: of(fleet.Unreachable), around: Circumstances{OthersAnswer: true}, want: result{blames: true}},
		"silent like all the others":     {ended: of(fleet.Unreachable)},
		"silent after an SSM error":      {ended: of(fleet.Unreachable), around: Circumstances{OthersAnswer: true}, trouble: outage},
		"a new image with no cloud-init": {ended: of(fleet.Unsupported), want: result{blames: true}},
		"ready_command left out":         {ended: Ending{cloudinit.Finding{Outcome: fleet.Unsupported}, ReadyNotRun}},
		"failed and not enforced":        {ended: of(fleet.Failed), change: func(r *Rules) { r.Gate.Enforce = false }, want: result{waived: true, blames: true}},
		"passed and not enforced":        {ended: of(fleet.Passed), change: func(r *Rules) { r.Gate.Enforce = false }, want: result{acceptable: true}},
		"bypassed":                       {ended: bypassed, change: func(r *Rules) { r.Bypassed = true }, want: result{waived: true}},
		"gate off":                       {ended: gateOff, change: strict, want: result{acceptable: true}},
	} {
		r := Rules{Gate: policy.DefaultGate()}
		if test.change != nil {
			test.change(&r)
		}
		verdict := heldBoot(Evaluation{Trouble: test.trouble}).Weigh("i-0123456789abcdef0", test.ended, r, test.around, launched)
		if got := (result{verdict.Acceptable, verdict.Waived, verdict.Blames}); got != test.want {
			t.Errorf("%s: got %+v, want %+v", name, got, test.want)
		}
	}
}

func TestReportsMayComeInAnyOrder(t *testing.T) {
	var eval Evaluation
	eval.Note(*found(cloudinit.BootHung), minute(2))
	eval.Note(*found(cloudinit.BootRunning), minute(1))
	if eval.Finding.Cause != "waits-for-unit" {
		t.Errorf("an older pending report replaced a newer one: %+v", eval.Finding)
	}
	eval.Note(*found(cloudinit.BootFailed), minute(1.5))
	eval.Note(*found(cloudinit.BootRunning), minute(3))
	eval.Note(*found(cloudinit.BootOK), minute(4))
	if eval.Finding.Outcome != fleet.Failed {
		t.Errorf("a later boot's report replaced the failure: %+v", eval.Finding)
	}
}

func TestAnEndingsBasisDoesNotDependOnItsWords(t *testing.T) {
	reworded := &cloudinit.Finding{Outcome: fleet.Unsupported, Cause: causeReadyNotRun, Reason: "as an earlier release put it"}
	for want, eval := range map[Basis]Evaluation{
		Reported:    {Finding: found(cloudinit.BootFailed)},
		ReadyNotRun: {Finding: reworded},
		Silence:     {Tried: minute(10), Accepted: true},
		NoAgent:     {Tried: minute(10)},
	} {
		got, over := heldBoot(eval).End(Rules{Gate: policy.DefaultGate()}, minute(11))
		if !over || got.Basis != want {
			t.Errorf("%+v: got basis %d, want %d", eval, got.Basis, want)
		}
		if explained := got.WithoutProfile().Cause != got.Cause; explained != (want == NoAgent) {
			t.Errorf("basis %d: explained by a missing profile: %t", want, explained)
		}
	}
}

func TestABootThatWasLetGoLateSaysNothingOfItsImage(t *testing.T) {
	for held, blames := range map[time.Duration]bool{15 * time.Second: true, 5 * time.Minute: false} {
		boot := heldBoot(Evaluation{Released: launched.Add(held)})
		failed := Ending{cloudinit.Finding{Outcome: fleet.Failed}, Reported}
		if got := boot.Weigh("i-0123456789abcdef0", failed, Rules{Gate: policy.DefaultGate()}, Circumstances{}, launched).Blames; got != blames {
			t.Errorf("held for %s: blames is %v", held, got)
		}
	}
}
