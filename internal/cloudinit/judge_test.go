package cloudinit

import (
	"os"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/amiroll/amiroll/internal/fleet"
)

const id = "i-0123456789abcdef0"

func TestExamplesSurviveTheFormatAndAreJudged(t *testing.T) {
	for boot, want := range map[Boot]fleet.Outcome{BootRunning: "", BootHung: "", BootOK: fleet.Passed, BootDegraded: fleet.Degraded, BootFailed: fleet.Failed, BootSignalRefused: fleet.Passed} {
		example := Example(boot, id)
		for _, text := range []string{example.Encode(), "\ufeffa banner\r\n" + strings.ReplaceAll(example.Encode(), "\n", "\r\n")} {
			r, err := ParseReport(text)
			if err != nil || !reflect.DeepEqual(r, example) || Judge(r, id).Outcome != want {
				t.Errorf("%s: %v, %+v", boot, err, Judge(r, id))
			}
		}
	}
}

func TestASkippedStepOrACutReportIsNeverAPass(t *testing.T) {
	good := Example(BootOK, id).Encode()
	outputs := []string{"Step execution skipped due to unsatisfied preconditions. Step name: windows", strings.Replace(good, "report 1", "report 2", 1)}
	for cut := range len(good) - 1 {
		outputs = append(outputs, good[:cut])
	}
	for _, output := range outputs {
		if _, err := ParseReport(output); err == nil {
			t.Errorf("%q was taken for a report", output)
		}
	}
}

func TestJudge(t *testing.T) {
	warn := func(text string) func(*Report) { return func(r *Report) { r.Warnings = []string{text} } }
	for name, c := range map[string]struct {
		change func(*Report)
		want   string
	}{
		"an early error is not the end":     {func(r *Report) { r.State, r.Errors = Running, []string{"('bootcmd', x)"} }, "/still-running"},
		"an unknown state is no pass":       {func(r *Report) { r.State = "new" }, "/unknown-state"},
		"never started":                     {func(r *Report) { r.State = NotStarted }, "/not-started"},
		"disabled":                          {func(r *Report) { r.State = Disabled }, "unsupported/cloud-init-disabled"},
		"ready command stands alone":        {func(r *Report) { r.State, r.Ready = Absent, ReadyPassed }, "passed/"},
		"finished is not working":           {func(r *Report) { r.Ready = ReadyFailed }, "/not-ready"},
		"ready does not excuse a failure":   {func(r *Report) { r.Ready, r.Errors = ReadyPassed, []string{"('mounts', x)"} }, "failed/module-failed"},
		"no metadata":                       {func(r *Report) { r.Datasource = "DataSourceNone" }, "failed/no-datasource"},
		"the image's state":                 {func(r *Report) { r.BootInstance = "i-0b" }, "failed/stale-state"},
		"a later boot forgets nothing":      {warn("Running module scripts_user failed"), "failed/script-failed"},
		"a skipped command list":            {warn("Failed to shellify runcmd"), "failed/invalid-cloud-config"},
		"user data not fetched":             {warn("Failed fetching userdata from url"), "failed/user-data-not-fetched"},
		"mere warnings are a policy choice": {warn("Key 'x' is deprecated"), "degraded/warnings"},
		"comments alone lose nothing":       {warn("Failed at merging in cloud config part from part-001: empty cloud config"), "degraded/warnings"},
		"a part handler's own type":         {func(r *Report) { r.Parts = []string{"text/part-handler", "text/ours"} }, "passed/"},
	} {
		r := Example(BootOK, id)
		c.change(&r)
		f := Judge(r, id)
		if got := string(f.Outcome) + "/" + f.Cause; got != c.want || f.Outcome != fleet.Passed && (f.Reason == "" || f.Remedy == "") {
			t.Errorf("%s: %+v, want %s", name, f, c.want)
		}
	}
}

func TestTheDeadlineKeepsTheLastDiagnosis(t *testing.T) {
	f := Judge(Example(BootHung, id), id).TimedOut()
	if f.Outcome != fleet.TimedOut || f.Cause != "waits-for-unit" || f.Tail == "" || f.WithoutTail().Tail != "" {
		t.Errorf("%+v", f)
	}
	if f := (Finding{}).TimedOut(); f.Outcome != fleet.TimedOut || f.Remedy == "" {
		t.Errorf("%+v", f)
	}
}

func TestASilentAgentIsUnreachableWithLikelyReasons(t *testing.T) {
	for silence, hint := range map[Silence]string{
		{}: "ssmmessages", {NoProfile: true}: "instance profile", {Registered: true}: "stop the agent", {SelfReport: true}: "sqs:SendMessage",
	} {
		if f := Unreachable(silence); f.Outcome != fleet.Unreachable || !strings.Contains(f.Remedy, hint) {
			t.Errorf("%+v: %+v", silence, f)
		}
	}
}

func TestASelfReportMustComeFromItsInstanceAndAKnownRole(t *testing.T) {
	body := Example(BootOK, id).Encode()
	sent, err := ParseSelfReport(body, "AROAWEB:"+id)
	if err != nil || !sent.From([]string{"AROAWEB"}) || sent.From([]string{"AROAOTHER"}) || !IsReport(body) || IsReport(`{"amiroll":"held"}`) {
		t.Errorf("%+v, %v", sent, err)
	}
	for _, sender := range []string{"AROAWEB:i-0b", "AROAWEB:admin", "AIDAUSER", ""} {
		if _, err := ParseSelfReport(body, sender); err == nil {
			t.Errorf("%q may report on %s", sender, id)
		}
	}
}

func TestCleanMasksSecretsAndKeepsEvidence(t *testing.T) {
	for _, text := range []string{
		"+ export DB_PASSWORD=hunter2", `{"apiKey": "a hunter2"}`, "pass\x1b[0mword: hunter2", "postgres://app:hunter2@db/x",
		"-H 'Authorization: Basic hunter2'", "kubeadm join --token hunter2", "curl -u me:hunter2 x", "mysql -u me -phunter2",
		"-----BEGIN RSA PRIVATE KEY-----\nhunter2", "?X-Amz-Signature=hunter2", "Zm9vYmFyQkFaMTIzNDU2hunter2QUJDREVGR0g=",
	} {
		if got := Clean(text); strings.Contains(got, "hunter2") || !strings.Contains(got, masked) {
			t.Errorf("%q became %q", text, got)
		}
	}
	const evidence = "python3: can't open file '/var/lib/cloud/instances/current/scripts/app.py'\nexit 2"
	if got := Clean("\x1b[31m\u202e\a" + evidence + "\r"); got != evidence {
		t.Errorf("got %q", got)
	}
}

func FuzzFindingsAreBoundedAndCleanWithTheirOwnWords(f *testing.F) {
	f.Add("\x1b]0;title\a\x00\xff" + strings.Repeat("é ", 4000))
	own := Judge(Report{State: Crashed}, id)
	f.Fuzz(func(t *testing.T, text string) {
		got := Judge(Report{State: Crashed, Warnings: []string{text}, Tail: []string{text}}, id)
		kept := got.Detail + got.Tail
		if len(got.Detail) > maxDetail || len(got.Tail) > maxTail || !utf8.ValidString(kept) || strings.ContainsAny(kept, "\x00\x1b\r\a") ||
			got.Reason != own.Reason || got.Remedy != own.Remedy {
			t.Errorf("%+v", got)
		}
	})
}

func TestTheModuleHasTheSameProbes(t *testing.T) {
	for name, script := range map[string]string{"probe.sh": linuxProbe, "probe.ps1": windowsProbe} {
		if copied, err := os.ReadFile("../../terraform/files/" + name); err != nil || string(copied) != script {
			t.Errorf("copy internal/cloudinit/%s to terraform/files (%v)", name, err)
		}
		if strings.Contains(script, "{{") {
			t.Errorf("Systems Manager would read the {{ in %s as a parameter", name)
		}
	}
}
