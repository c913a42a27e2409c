//go:build integration

package cloudinit_test

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/amiroll/amiroll/internal/cloudinit"
)

const (
	plain   = "#!/bin/bash\n"
	errexit = "#!/bin/bash -e\n"
	signal  = "cfn-signal -e $? --stack web --resource Group"
	// asBuilder boots another instance with the user data that follows it, and leaves its files as an image does.
	asBuilder = `seed=/var/lib/cloud/seed/nocloud/user-data; launch_as i-0000000000000000b; printf '#!/bin/sh\n%s\n' >$seed; boot
		sleep 1; power_cycle; cp /case/user-data $seed; launch_as $instance; `
)

// signalCases run against a stack at rest, unless the scenario gives it another answer.
var signalCases = []struct{ name, userData, scenario, ready, gate string }{
	{name: "A refused SUCCESS", userData: plain + "cfn-init true\n" + signal, gate: "passed"},
	{name: "A refused SUCCESS, `set -e`", userData: errexit + "cfn-init true\n" + signal + "\necho done", gate: "passed"},
	{name: "A refused SUCCESS in `runcmd`", userData: "#cloud-config\nruncmd:\n  - [cfn-signal, -e, '0']\n", gate: "passed"},
	{name: "A refused SUCCESS, output sent elsewhere", userData: errexit + "exec >/var/log/user-data.log 2>&1\n" + signal, gate: "passed"},
	{name: "A refused SUCCESS, no wire log", userData: errexit + "ln -s /dev/null /var/log/cfn-wire.log\n" + signal, gate: "passed"},
	{name: "A refused SUCCESS with its own `--id`", userData: errexit + signal + " --id web-1", gate: "passed"},
	{name: "A refused SUCCESS that sets off a trap's FAILURE", userData: errexit + "trap 'cfn-signal -e 1' ERR\ncfn-init true\ncfn-signal -e 0", gate: "passed"},
	{name: "A refused SUCCESS, and `ready_command` fails", userData: errexit + signal, scenario: "boot; probe now", ready: "false", gate: "timed-out not-ready"},
	{name: "An accepted SUCCESS", userData: errexit + signal, scenario: "stack accepts; boot; probe now", gate: "passed"},
	{name: "An accepted FAILURE", userData: plain + "false\n" + signal, scenario: "stack accepts; boot; probe now", gate: "failed signalled-failure"},
	{name: "A refused FAILURE", userData: plain + "false\n" + signal, gate: "failed signalled-failure"},
	{name: "A refused FAILURE from a trap, `set -e`", userData: errexit + "trap 'cfn-signal -e 1' ERR\nfalse\ncfn-signal -e 0", gate: "failed signalled-failure"},
	{name: "A FAILURE behind `\\|\\| true`", userData: plain + "false\n" + signal + " || true", gate: "failed signalled-failure"},
	{name: "A FAILURE behind `\\|\\| true`, `set -e`", userData: errexit + "false || " + signal + " || true", gate: "failed signalled-failure"},
	{name: "A refused SUCCESS, more work, and a FAILURE", userData: plain + signal + "\nfalse\n" + signal, gate: "failed signal-not-last"},
	{name: "A failed cfn-init", userData: plain + "cfn-init false\n" + signal, gate: "failed cfn-init-failed"},
	{name: "A failed cfn-init, `set -e`", userData: errexit + "cfn-init false\n" + signal, gate: "failed cfn-init-failed"},
	{name: "A failed cfn-init, its FAILURE behind `\\|\\| true`", userData: plain + "cfn-init false\n" + signal + " || true", gate: "failed cfn-init-failed"},
	{name: "A failed cfn-init, and a refused SUCCESS", userData: plain + "cfn-init false\ncfn-signal -e 0", gate: "failed cfn-init-failed"},
	{name: "A failed cfn-init that the script passes over", userData: errexit + "cfn-init false || true", gate: "degraded cfn-init-ignored"},
	{name: "A refused SUCCESS as a command of cfn-init", userData: errexit + "cfn-init 'cfn-signal -e 0'", gate: "failed cfn-init-failed"},
	{name: "`set -e` cuts off work after a refused SUCCESS", userData: errexit + signal + "\n" + mark, gate: "failed signal-not-last"},
	{name: "The same work, no `set -e`", userData: plain + signal + "\n" + mark, gate: "passed"},
	{name: "A later command fails, silently", userData: plain + signal + "\nfalse", gate: "failed signal-not-last"},
	{name: "A later command fails, `set -e`", userData: errexit + signal + " || true\nfalse", gate: "failed signal-not-last"},
	{name: "Another script fails", userData: multipart(script, errexit+signal+"\n", script, plain+"false\n"), gate: "failed script-failed"},
	{name: "Another module fails", userData: multipart(script, errexit+signal+"\n", config, "write_files: [{path: /proc/no/file}]\n"), gate: "failed module-failed"},
	{name: "A SUCCESS that is denied", userData: errexit + signal, scenario: "stack denies; boot; probe now", gate: "failed script-failed"},
	{name: "A SUCCESS with no network", userData: errexit + signal, scenario: "stack unreachable; boot; probe now", gate: "failed script-failed"},
	{name: "Second boot after a refused SUCCESS", userData: errexit + signal, scenario: "boot; power_cycle; boot; probe now", gate: "passed"},
	{name: "Second boot after a hidden FAILURE", userData: plain + "cfn-signal -e 1 || true", scenario: "boot; power_cycle; boot; probe now", gate: "failed signalled-failure"},
	{name: "A refused SUCCESS, logs rotated", userData: errexit + signal, scenario: "boot; rotate_logs; probe now", gate: "passed"},
	{name: "A FAILURE long after the boot", userData: errexit + signal, scenario: "boot; sleep 1; cfn-init false || cfn-signal -e 1 || :; probe now", gate: "passed"},
	{name: "The image holds a FAILURE", userData: errexit + signal,
		scenario: fmt.Sprintf(asBuilder, "cfn-init false; cfn-signal -e 1; cfn-signal -e 1 --id builder") + "boot; probe now", gate: "passed"},
	{name: "The image holds a refusal, and this SUCCESS is denied", userData: errexit + signal,
		scenario: fmt.Sprintf(asBuilder, "cfn-signal -e 0") + "stack denies; boot; probe now", gate: "failed script-failed"},
}

func TestSignalsWithRealCloudInit(t *testing.T) {
	for _, c := range signalCases {
		t.Run(notPlain.ReplaceAllString(c.name, ""), func(t *testing.T) {
			t.Parallel()
			run := playGuest(t, c.userData+"\n", cmp.Or(c.scenario, "boot; probe now"), c.ready)
			report := parse(t, run.read("report"))
			gate := verdictOf(report)
			report.Tail, report.ReadyOutput = nil, nil
			if gate != c.gate || verdictOf(report) != c.gate {
				t.Errorf("the gate says %q, and %q without the tail; want %q, from\n%s", gate, verdictOf(report), c.gate, run.read("report"))
			}
		})
	}
}

func TestTheSimulatedRefusalIsWhatTheProbePrints(t *testing.T) {
	t.Parallel()
	run := playGuest(t, "#!/bin/bash -xe\n/opt/aws/bin/cfn-signal --exit-code 0 --stack web --resource Group\n", "boot; probe now", "")
	got, want := parse(t, run.read("report")), cloudinit.Example(cloudinit.BootSignalRefused, instance)
	if !strings.Contains(strings.Join(got.Tail, "\n"), strings.Join(want.Tail, "\n")) {
		t.Errorf("the tail lacks %q:\n%s", want.Tail, got.Encode())
	}
	// These differ from one system to the next.
	got.Version, got.Datasource, got.BootSeconds, got.Tail = want.Version, want.Datasource, want.BootSeconds, want.Tail
	if !reflect.DeepEqual(got, want) {
		t.Errorf("the probe prints\n%s\nand the example is\n%s", got.Encode(), want.Encode())
	}
}

func TestProbeReadsHowAScriptEnds(t *testing.T) {
	const ends, handled, other = cloudinit.EndsInSignal, cloudinit.EndsInHandledSignal, "other"
	for text, want := range map[string]string{
		"setup\r\n/opt/aws/bin/cfn-signal -e $? \\\r\n  --stack web # done; go\r\n\r\n# end\r\n":   ends,
		"setup && \"/opt/aws/bin/cfn-signal\" --success true\nexit $?":                             ends,
		"cfn-signal -e 0\necho \"done at $(date)\" >>/var/log/boot.log\nexit 0":                    ends,
		"(\n  set +e\n  setup\n  cfn-signal -e $?\n)":                                              ends,
		"if setup; then\n\tcfn-signal -e 0\nelse\n\tundo\n\tcfn-signal -e 1\n\texit 1\nfi":         ends,
		"setup\nif [ $? -ne 0 ]; then cfn-signal -e $rc; exit 1; fi\nmore\ncfn-signal -e 0":        ends,
		"case $1 in\na)\n  cfn-signal -e 0\n  ;;\n*)\n  undo\n  ;;\nesac":                          ends,
		"finish() {\n  cfn-signal -e \"${1}\"\n}\nsetup\nfinish $?":                                ends,
		"function fail {\n  cfn-signal -e $1\n  exit 1\n}\nsetup || fail 1\nmore\ncfn-signal -e 0": ends,
		"cat >/etc/hook <<'END'\ncfn-signal -e 0\nEND\nsetup\ncfn-signal -e 0":                     ends,
		"ln -s /usr/bin/cfn-signal /opt/aws/bin/cfn-signal\nsetup\ncfn-signal -e 0":                ends,
		"setup\nbash -x /opt/signals.sh web":                                                       ends,
		"cfn-signal -e 0 ||\n  { echo no; exit 1; }":                                               handled,
		"trap 'cfn-signal -e $?' EXIT\nsetup":                                                      handled,
		"function bye(){\nrc=$?\ncfn-signal -e $rc\n}\ntrap bye EXIT\nsetup":                       handled,

		"trap 'cfn-signal -e 0' EXIT\nsetup":               other,
		"trap 'cfn-signal -e $?' EXIT\ncfn-signal -e 0\na": other,
		"cfn-signal -e 0; false":                           other,
		"cfn-signal -e 0 && systemctl start app":           other,
		"cfn-signal -e 0\nexit 1":                          other,
		"cfn-signal -e 0\necho yes >/etc/ready":            other,
		"cfn-signal -e 0\necho $(systemctl start app)":     other,
		"cfn-signal -e 0\nsetup\ncfn-signal -e 0":          other,
		"if a; then\n  cfn-signal -e 0\nfi\nsetup":         other,
		"finish() { cfn-signal -e 0; }\nfinish\nsetup":     other,
		"finish() {\ncfn-signal -e 0\nsetup\n}\nfinish":    other,
		"setup\n# cfn-signal -e 0":                         other,
		"/opt/signals.sh\nsetup":                           other,
		"/opt/works-on.sh":                                 other,
		"signal":                                           other,
	} {
		root := files{
			"var/lib/cloud/instance/scripts/part-001": errexit + text + "\n",
			"opt/signals.sh":       errexit + "cfn-signal -e 0\n",
			"opt/works-on.sh":      errexit + "cfn-signal -e 0\nsetup\n",
			"var/log/cfn-init.log": "2020-01-01 00:00:00,000 [DEBUG] Signaling resource G in stack web with unique ID " + instance + " and status SUCCESS\n",
			"var/log/cloud-init.log": "main.py[DEBUG]: [net] init will now be targeting instance id: " + instance + ". new=True\n" +
				"Command: ['/var/lib/cloud/instance/scripts/part-001']\n",
		}.finished().write(t)
		if got := probeRoot(t, root, cloudinit.Probe{}).FailedScripts; !slices.Equal(got, []string{want}) {
			t.Errorf("%q: %q, want %q", text, got, want)
		}
	}
}

func TestARefusedSignalWhereTheLogIsGoneAndTheErrorNamesNoScript(t *testing.T) {
	root := files{
		"var/lib/cloud/instance/scripts/part-001":        errexit + signal + "\n",
		"var/lib/cloud/instance/sem/config_scripts_user": "",
		"var/log/cfn-init.log":                           "2020-01-01 00:00:00,000 [DEBUG] Signaling resource G in stack web with unique ID " + instance + " and status SUCCESS\n",
		"var/log/cloud-init-output.log":                  "ValidationError: Stack web is in UPDATE_COMPLETE state and cannot be signaled\n",
	}.finished()
	root["run/cloud-init/result.json"] = "  \"errors\": [\n   \"('scripts-user', RuntimeError('Runparts: 1 failures in 1 attempted commands',))\"\n  ]\n"
	if r := probeRoot(t, root.write(t), cloudinit.Probe{}); verdictOf(r) != "passed" {
		t.Errorf("%s from\n%s", verdictOf(r), r.Encode())
	}
	root["var/lib/cloud/instance/scripts/runcmd"] = "#!/bin/sh\nsetup\n"
	if r := probeRoot(t, root.write(t), cloudinit.Probe{}); verdictOf(r) != "failed script-failed" {
		t.Errorf("with a second script, %s from\n%s", verdictOf(r), r.Encode())
	}
}
