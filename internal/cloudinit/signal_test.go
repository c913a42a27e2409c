package cloudinit

import (
	"strings"
	"testing"
	"time"
)

func verdict(f Finding) string { return string(f.Outcome) + "/" + f.Cause }

func TestABootIsJudgedByWhatItSignalled(t *testing.T) {
	echoed := func(r *Report) { r.Signals, r.Refusals = []string{SignalSuccess, SignalFailure}, "2" }
	exitsZero := func(r *Report) { *r = Example(BootOK, id) }
	for name, c := range map[string]struct {
		change func(*Report)
		want   string
	}{
		"a refused SUCCESS":        {func(*Report) {}, "passed/"},
		"on Windows":               {func(r *Report) { r.Platform, r.Errors = Windows, []string{"EC2Launch.exe status exited 1"} }, "passed/"},
		"in a later boot":          {func(r *Report) { r.Errors = nil }, "passed/"},
		"still needs to be ready":  {func(r *Report) { r.Ready = ReadyFailed }, "/not-ready"},
		"keeps other warnings":     {func(r *Report) { r.Warnings = append(r.Warnings, "x is deprecated") }, "degraded/warnings"},
		"not refused, only failed": {func(r *Report) { r.Refusals = "" }, "failed/script-failed"},
		"a refused FAILURE":        {func(r *Report) { r.Signals = []string{SignalFailure} }, "failed/signalled-failure"},
		"a hidden FAILURE":         {func(r *Report) { exitsZero(r); r.Signals = []string{SignalFailure} }, "failed/signalled-failure"},
		"a handler's echo":         {func(r *Report) { echoed(r); r.FailedScripts = []string{EndsInHandledSignal} }, "passed/"},
		"no handler to echo":       {echoed, "failed/signalled-failure"},
		"work after the signal":    {func(r *Report) { r.FailedScripts = []string{"other"} }, "failed/signal-not-last"},
		"two scripts, one signal":  {func(r *Report) { r.FailedScripts = []string{EndsInSignal, EndsInSignal} }, "failed/script-failed"},
		"a script left uncounted":  {func(r *Report) { r.Errors[0] = strings.Replace(r.Errors[0], "1 f", "2 f", 1) }, "failed/script-failed"},
		"another module":           {func(r *Report) { r.Errors = append(r.Errors, "('mounts', x)") }, "failed/module-failed"},
		"an error of no module":    {func(r *Report) { r.Errors = append(r.Errors, "No space left on device") }, "failed/module-failed"},
		"a failed cfn-init":        {func(r *Report) { r.CfnInit = InitFailed }, "failed/cfn-init-failed"},
		"cfn-init passed over":     {func(r *Report) { exitsZero(r); r.CfnInit = InitFailed }, "degraded/cfn-init-ignored"},
		"a failed resume":          {func(r *Report) { exitsZero(r); r.CfnInit = InitResumeFailed }, "failed/cfn-init-failed"},
		"cfn-init's own signal":    {func(r *Report) { r.CfnInit = InitFailedAtSignal }, "passed/"},
		"the same, not refused":    {func(r *Report) { r.CfnInit, r.Refusals = InitFailedAtSignal, "" }, "failed/cfn-init-failed"},
		"cfn-init is to resume":    {func(r *Report) { r.State, r.WaitsFor, r.Ready = Running, "cfn-init", ReadyPassed }, "/cfn-init-unfinished"},
		"a per-boot script signals, and the user's is cut off": {func(r *Report) {
			r.Errors, r.Warnings, r.ModuleWarnings = []string{"('scripts-per-boot', x)"}, nil, nil
		}, "failed/scripts-interrupted"},
	} {
		r := Example(BootSignalRefused, id)
		r.Tail = nil
		c.change(&r)
		if got := verdict(Judge(r, id)); got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}

func TestAnOlderProbesRefusedSignalStillFailsAndSaysWhatToUpdate(t *testing.T) {
	r := Example(BootSignalRefused, id)
	r.Signals, r.Refusals, r.FailedScripts, r.ModuleWarnings = nil, "", nil, nil
	if f := Judge(r, id); verdict(f) != "failed/script-failed" || !strings.Contains(f.Remedy, "cloud-config part") {
		t.Errorf("%+v", f)
	}
}

func TestBootTime(t *testing.T) {
	for seconds, want := range map[string]time.Duration{"95": 95 * time.Second, "": 0, "-5": 0, "soon": 0, "99999999999999": 0} {
		r := Example(BootOK, id)
		r.BootSeconds = seconds
		if got := Judge(r, id).BootTime; got != want {
			t.Errorf("%q: %s", seconds, got)
		}
	}
}
