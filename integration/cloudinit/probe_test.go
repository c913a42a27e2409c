//go:build integration

package cloudinit_test

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/cloudinit"
)

// files are a root folder's contents by path. Its bin folder comes first on PATH.
type files map[string]string

func (f files) write(t *testing.T) string {
	root := t.TempDir()
	for path, text := range f {
		writeFile(t, filepath.Join(root, path), text)
	}
	return root
}

func (f files) finished() files {
	f["run/cloud-init/result.json"] = "{\n \"v1\": {\n  \"datasource\": \"DataSourceEc2\",\n  \"errors\": []\n }\n}\n"
	f["var/lib/cloud/data/instance-id"] = instance + "\n"
	f["var/lib/cloud/instance/boot-finished"] = ""
	return f
}

func (f files) systemd(system, final string) files {
	f["run/systemd/system/.keep"], f["etc/cloud/cloud.cfg"] = "", ""
	f["bin/systemctl"] = "#!/bin/sh\nif [ $1 = is-failed ]; then echo " + final + "; else echo " + system + "; fi\n"
	return f
}

func probeRoot(t *testing.T, root string, probe cloudinit.Probe) cloudinit.Report {
	t.Helper()
	shell := exec.Command("sh", "-c", probe.Script(cloudinit.Linux))
	shell.Env = []string{"PATH=" + root + "/bin:/usr/bin:/bin", "AMIROLL_ROOT=" + root, "AWS_SSM_INSTANCE_ID=" + instance}
	output, err := shell.Output()
	must(t, err)
	if len(output) >= cloudinit.MaxReport {
		t.Errorf("the report has %d characters", len(output))
	}
	return parse(t, string(output))
}

func verdictOf(r cloudinit.Report) string {
	finding := cloudinit.Judge(r, instance).TimedOut()
	return strings.TrimSpace(string(finding.Outcome) + " " + finding.Cause)
}

func TestProbeNamesEveryStateOfTheSystem(t *testing.T) {
	for name, c := range map[string]struct {
		root        files
		ready, want string
	}{
		"no cloud-init":                {files{}, "", "unsupported nothing-to-ask"},
		"ready command alone":          {files{}, "test '{{ it''s }}' = \"{{ its }}\"\r\n", "passed"},
		"failing ready command alone":  {files{}, "exit 1", "timed-out not-ready"},
		"not started yet":              {files{}.systemd("starting", "inactive"), "true", "timed-out not-started"},
		"left out of the boot":         {files{}.systemd("running", "inactive"), "", "unsupported cloud-init-disabled"},
		"final stage died":             {files{}.systemd("degraded", "failed"), "true", "failed crashed"},
		"shutting down":                {files{}.finished().systemd("stopping", "active"), "", "timed-out rebooting"},
		"disabled after the boot":      {files{"etc/cloud/cloud-init.disabled": ""}.finished(), "", "passed"},
		"power_state is yet to reboot": {files{"var/lib/cloud/instance/cloud-config.txt": "power_state:\n", "run/systemd/shutdown/scheduled": ""}.finished(), "", "timed-out rebooting"},
		"scripts module left out":      {files{"var/lib/cloud/instance/scripts/part-001": goodScript}.finished(), "", "failed scripts-never-ran"},
	} {
		if got := verdictOf(probeRoot(t, c.root.write(t), cloudinit.Probe{ReadyCommand: c.ready})); got != c.want {
			t.Errorf("%s: %q, want %q", name, got, c.want)
		}
	}
}

func TestProbeWaitsABoundedTimeAndRetriesTheReadyCommand(t *testing.T) {
	start := time.Now()
	hung := probeRoot(t, files{"run/cloud-init/status.json": ""}.write(t), cloudinit.Probe{WaitSeconds: 2})
	if took := time.Since(start); hung.State != cloudinit.Running || took < time.Second || took > 15*time.Second {
		t.Errorf("state %s after %s", hung.State, took)
	}
	root := files{}.finished().write(t)
	secondTry := "cd " + root + "; test -e tried || { touch tried; exit 1; }"
	start = time.Now()
	ready := probeRoot(t, root, cloudinit.Probe{WaitSeconds: 100, ReadyCommand: secondTry})
	if took := time.Since(start); ready.Ready != cloudinit.ReadyPassed || took > 15*time.Second {
		t.Errorf("ready %q after %s", ready.Ready, took)
	}
}

func TestAFloodOfOutputFitsTheReportAndHidesNoFailure(t *testing.T) {
	var log, noise string
	for i := range 200 {
		line := strconv.Itoa(i) + strings.Repeat("x\x00\xff\x1b[1m", 300)
		log, noise = log+"util.py[WARNING]: "+line+"\n", noise+line+"\nend\n"
	}
	root := files{
		"var/log/cloud-init.log": "main.py[DEBUG]: [net] init will now be targeting instance id: " + instance + ". new=True\n" +
			log + "util.py[WARNING]: Failed loading yaml blob.\n",
		"var/log/cloud-init-output.log": noise,
	}.finished().write(t)
	probe := cloudinit.Probe{Tail: true, ReadyCommand: "cat " + root + "/var/log/cloud-init-output.log; false"}
	if r := probeRoot(t, root, probe); verdictOf(r) != "failed invalid-cloud-config" || len(r.Tail) == 0 || len(r.ReadyOutput) == 0 {
		t.Errorf("%s from %+v", verdictOf(r), r)
	}
	probe.Tail = false
	if r := probeRoot(t, root, probe); len(r.Tail)+len(r.ReadyOutput) > 0 {
		t.Errorf("output left the instance with tails off: %+v", r)
	}
}

func TestAReportWithEveryListFullFits(t *testing.T) {
	log := "main.py[DEBUG]: [net] init will now be targeting instance id: " + instance + ". new=True\n"
	var signals, errors, output string
	var parts []string
	for i := range 50 {
		name, long := strconv.Itoa(i)+strings.Repeat("m", 90), strconv.Itoa(i)+strings.Repeat("x", 500)
		log += "handlers.py[DEBUG]: start: modules-final/config-" + name + ": running\nCommand: ['/var/lib/cloud/instance/scripts/part-001']\n" +
			"util.py[WARNING]: Running module " + long + " (<module 'm'>) failed\n"
		signals += "2020-01-01 00:00:00,000 [DEBUG] Signaling resource G in stack web with unique ID " + instance + " and status SUCCESS\n"
		errors, output, parts = errors+`"`+long+"\",\n", output+long+"\n", append(parts, "text/"+name, "text\n")
	}
	system := files{
		"var/log/cloud-init.log": log, "var/log/cfn-init.log": signals, "var/log/cloud-init-output.log": output,
		"var/lib/cloud/instance/user-data.txt": "text", "var/lib/cloud/instance/user-data.txt.i": multipart(parts...),
		"var/lib/cloud/instance/scripts/part-001": errexit + signal + " || exit 1\n",
	}.finished()
	system["run/cloud-init/result.json"] = "\"errors\": [\n" + errors + "]\n"
	root := system.write(t)
	r := probeRoot(t, root, cloudinit.Probe{Tail: true, ReadyCommand: "cat " + root + "/var/log/cloud-init-output.log; false"})
	t.Logf("%d characters", len(r.Encode()))
	got := []int{len(r.Signals), len(r.FailedScripts), len(r.Parts), len(r.Errors), len(r.Warnings), len(r.ModuleWarnings), len(r.ReadyOutput), len(r.Tail)}
	if want := []int{20, 10, 16, 8, 20, 6, 10, 40}; !slices.Equal(got, want) {
		t.Errorf("the lists have %d lines, want %d", got, want)
	}
}

func TestScriptsPassShellcheck(t *testing.T) {
	check := exec.Command("shellcheck", "../../terraform/files/probe.sh", "../../terraform/files/report.sh", "testdata/isolate.sh", "testdata/guest.sh",
		"testdata/cfn-signal", "testdata/cfn-init")
	if output, err := check.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
