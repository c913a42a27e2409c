//go:build integration

package cloudinit_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/cloudinit"
)

// probeWindows runs the folder's probe.ps1 with that folder as every one of the system's.
func probeWindows(t *testing.T, root string) cloudinit.Report {
	shell := exec.Command("pwsh", "-NoProfile", "-NonInteractive", "-File", root+"/probe.ps1")
	shell.Env = append(os.Environ(), "ProgramFiles="+root, "ProgramData="+root, "SystemDrive="+root, "HOME="+root, "AWS_SSM_INSTANCE_ID="+instance,
		"POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1")
	output, err := shell.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return parse(t, string(output))
}

func TestWindowsProbe(t *testing.T) {
	for name, c := range map[string]struct {
		agent, ready, want, tail string
		wait                     int
	}{
		"success":              {agent: "exit 0", want: "passed"},
		"failure":              {agent: "exit 1", ready: "exit 0", want: "failed ec2launch-failed", tail: "script failed"},
		"running":              {agent: "exit 2", want: "timed-out still-running"},
		"unknown":              {agent: "exit 3", want: "timed-out unknown-state"},
		"finishes in the wait": {agent: `test -e "$0.asked" || { touch "$0.asked"; exit 2; }`, wait: 60, want: "passed"},
		"no agent":             {want: "unsupported nothing-to-ask"},
		"ready command alone":  {ready: "Get-Date", want: "passed"},
		"a cmdlet fails":       {agent: "exit 0", ready: "Get-Item /no/such/thing", want: "timed-out not-ready", tail: "ready_command"},
		"a program fails":      {agent: "exit 0", ready: "/bin/sh -c 'exit 4'", want: "timed-out not-ready"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			system := files{
				"probe.ps1":                      cloudinit.Probe{WaitSeconds: c.wait, Tail: true, ReadyCommand: c.ready}.Script(cloudinit.Windows),
				"Amazon/EC2Launch/log/agent.log": "Info: starting\r\nError: script failed\r\n",
			}
			if c.agent != "" {
				system["Amazon/EC2Launch/EC2Launch.exe"] = "#!/bin/sh\ntest \"$*\" = status || exit 9\n" + c.agent + "\n"
			}
			root := system.write(t)
			r := probeWindows(t, root)
			if verdictOf(r) != c.want || !strings.Contains(cloudinit.Judge(r, instance).Tail, c.tail) {
				t.Errorf("%q, want %q with %q, from\n%s", verdictOf(r), c.want, c.tail, r.Encode())
			}
		})
	}
}

// launchAgent stands in for one run of EC2Launch v2: it runs the user data, and logs and keeps its status as that does.
// In it, "resume" is cfn-init after a reboot, and "work" writes what cfn-init has left to do.
const launchAgent = `export STAND_IN=$PWD CFN_LOGS=$PWD/cfn/log PATH=$PWD/bin:$PATH
mkdir -p cfn/log cfn/cfn-init/data Amazon/EC2Launch/log Amazon/EC2Launch/state
echo ` + instance + ` >instance-id; echo CREATE_COMPLETE >stack
say() { echo "$(date '+%F %T') $1" >>Amazon/EC2Launch/log/agent.log; }
helper() { echo "$(date '+%F %T,%3N') [INFO] $1" >>cfn/log/cfn-init.log; }
work() { echo "{$1}" >cfn/cfn-init/resume_db.json; }
until_reboot() { say 'Info: Stage: preReady completed.'; work '"metadata": {}, "commands": []'; helper '---Starting build---'; helper 'Waiting indefinitely for command to reboot'; }
resume() { helper 'Starting resume'; }
launch() {
	temp=$(mktemp -d "$PWD/EC2LaunchXXXX"); cp user-data "$temp/UserScript.ps1"; echo 0 >status
	say 'Info: Stage: preReady completed.'
	say "Info: Script file is created at: $temp/UserScript.ps1"
	say "Info: Error file is created at: $temp/err.tmp"
	if ! sh -c "$1" 2>"$temp/err.tmp"; then
		say "Error: Error running task: failed to run task 'postReadyUserData-executeScript-0': failed to run script"; echo 1 >status
	fi
	touch Amazon/EC2Launch/state/.run-once; say 'Info: EC2Launch stopped'
}
second_boot() { say 'Info: Stage: preReady completed.'; say 'Info: EC2Launch stopped'; echo 0 >status; }
`

func playWindows(t *testing.T, userData, scenario, ready string) (root string) {
	root = files{
		"probe.ps1":                      cloudinit.Probe{ReadyCommand: ready}.Script(cloudinit.Windows),
		"user-data":                      strings.ReplaceAll(userData, "\n", "\r\n"),
		"bin/cfn-signal":                 readFile(t, "testdata/cfn-signal"),
		"bin/cfn-init":                   readFile(t, "testdata/cfn-init"),
		"Amazon/EC2Launch/EC2Launch.exe": "#!/bin/sh\nexit $(cat \"$ProgramData/status\")\n",
	}.write(t)
	play := exec.Command("sh", "-c", launchAgent+scenario)
	play.Dir = root
	if output, err := play.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return root
}

func TestWindowsProbeWithCloudFormationsHelpers(t *testing.T) {
	const (
		signals    = "cfn-init.exe -s web\n& 'C:\\cfn\\cfn-signal.exe' -e $LASTEXITCODE `\n  --stack web\n# done\nexit $LASTEXITCODE\n"
		initOnly   = "cfn-init.exe -s web\n"
		succeeds   = "launch 'cfn-init true; cfn-signal -e $?'; "
		rebooted   = "until_reboot; launch true; second_boot; "
		resumeEnds = "cfn-signal -e 0; helper 'Unhandled exception during resume: Command signal failed'; "
		nextImage  = "sleep 1; rm Amazon/EC2Launch/state/.run-once; echo " + instance + " >instance-id; "
	)
	for name, c := range map[string]struct{ userData, scenario, ready, want string }{
		"a refused SUCCESS":          {signals, succeeds, "", "passed"},
		"in a batch file":            {"cfn-signal.exe -e %ERRORLEVEL% ^\n --stack web\necho done\n", succeeds, "", "passed"},
		"with a catch":               {"try {\n  setup\n  cfn-signal.exe -e 0\n} catch {\n  cfn-signal.exe -e 1\n  exit 1\n}\n", "launch 'cfn-signal -e 0 || cfn-signal -e 1'", "", "passed"},
		"work between two signals":   {"cfn-signal.exe -e 0\nStart-Service app\ncfn-signal.exe -e 0\n", "launch 'cfn-signal -e 0; false'", "", "failed signal-not-last"},
		"with no wire log":           {signals, succeeds + "rm cfn/log/cfn-wire.log", "", "passed"},
		"and not ready":              {signals, succeeds, "exit 1", "timed-out not-ready"},
		"a denied SUCCESS":           {signals, "echo denies >stack; " + succeeds, "", "failed ec2launch-failed"},
		"a refused FAILURE":          {signals, "launch 'cfn-signal -e 1'", "", "failed signalled-failure"},
		"a hidden FAILURE":           {signals, "launch 'cfn-signal -e 1 || true'; second_boot", "", "failed signalled-failure"},
		"a failed cfn-init":          {signals, "launch 'cfn-init false; cfn-signal -e $?'", "", "failed cfn-init-failed"},
		"a later command fails":      {"cfn-signal.exe -e 0\nStart-Service app\n", "launch 'cfn-signal -e 0; false'", "", "failed signal-not-last"},
		"another task fails":         {signals, succeeds + `sed -i "/Error running/{p;s/executeScript/setHostName/}" Amazon/EC2Launch/log/agent.log`, "", "failed ec2launch-failed"},
		"the image's FAILURE":        {signals, "echo i-0b >instance-id; launch 'cfn-init false; cfn-signal -e 1 --id own; cfn-signal -e 1'; " + nextImage + "launch true", "", "passed"},
		"the image's refusal":        {signals, "echo i-0b >instance-id; " + succeeds + nextImage + "echo denies >stack; " + succeeds, "", "failed ec2launch-failed"},
		"the image's unended work":   {signals, "until_reboot; launch true; " + nextImage + "launch true", "", "passed"},
		"cfn-init signals last":      {initOnly, `work '"metadata": {}'; launch "cfn-init 'cfn-signal -e 0'"`, "", "passed"},
		"cfn-init awaits the reboot": {initOnly, "until_reboot; launch true", "exit 0", "timed-out cfn-init-unfinished"},
		"has yet to resume":          {initOnly, "" + rebooted, "exit 0", "timed-out cfn-init-unfinished"},
		"has resumed":                {initOnly, rebooted + "resume", "", "timed-out cfn-init-unfinished"},
		"waits for its balancer":     {initOnly, rebooted + "resume; echo 'aws elbv2 wait target-in-service' >cfn/cfn-init/data/metadata.json", "", "timed-out waits-for-in-service"},
		"has ended":                  {initOnly, rebooted + "resume; work ''; helper 'Resume completed'", "", "passed"},
		"has ended unlogged":         {initOnly, "" + rebooted + "work ''", "", "passed"},
		"failed after the reboot":    {initOnly, rebooted + "resume; helper 'Unhandled exception during resume: Command b failed'", "", "failed cfn-init-failed"},
		"resumed and signals last":   {initOnly, rebooted + `resume; work '"metadata": {}'; ` + resumeEnds, "", "passed"},
		"the signal cut off work":    {initOnly, rebooted + "resume; " + resumeEnds, "", "failed cfn-init-failed"},
		"with no EC2Launch v2":       {initOnly, "until_reboot; rm -r Amazon", "exit 0", "timed-out cfn-init-unfinished"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if r := probeWindows(t, playWindows(t, c.userData, c.scenario, c.ready)); verdictOf(r) != c.want {
				t.Errorf("%q, want %q, from\n%s", verdictOf(r), c.want, r.Encode())
			}
		})
	}
}

func TestWindowsBootTimeIsTheFirstBootsOrUnknown(t *testing.T) {
	t.Parallel()
	root := playWindows(t, "", "launch true; cut -d . -f 1 /proc/uptime >uptime", "")
	seconds, err := strconv.Atoi(strings.TrimSpace(readFile(t, filepath.Join(root, "uptime"))))
	must(t, err)
	if got := cloudinit.Judge(probeWindows(t, root), instance).BootTime; (got - time.Duration(seconds)*time.Second).Abs() > 3*time.Second {
		t.Errorf("%s, want %d seconds", got, seconds)
	}
	for name, scenario := range map[string]string{
		"a second run":                "launch true; second_boot",
		"a run in an earlier boot":    "launch true; sed -i 's/^..../2001/' Amazon/EC2Launch/log/agent.log; touch -d 2001-01-01 Amazon/EC2Launch/state/.run-once",
		"the first run's log is gone": "launch true; : >Amazon/EC2Launch/log/agent.log; touch -d 2001-01-01 Amazon/EC2Launch/state/.run-once; second_boot",
	} {
		if got := probeWindows(t, playWindows(t, "", scenario, "")).BootSeconds; got != "" {
			t.Errorf("%s: %s seconds", name, got)
		}
	}
}
