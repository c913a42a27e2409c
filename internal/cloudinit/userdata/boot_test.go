package userdata

import (
	"encoding/json"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/amiroll/amiroll/internal/cloudinit/userdata/calls"
)

const (
	signal  = "/opt/aws/bin/cfn-signal -e $? --stack web --resource Group"
	await   = `aws elbv2 wait target-in-service --targets "Id=$SELF"`
	health  = "aws --region eu-west-1 elb describe-instance-health --load-balancer-name web"
	protect = "aws autoscaling set-instance-protection --protected-from-scale-in"
	state   = "aws autoscaling describe-auto-scaling-instances --query 'AutoScalingInstances[0].LifecycleState'"
	python  = "#!/usr/bin/env python3\n"
)

func powerShell(text string) string { return "<powershell>\n" + text + "\n</powershell>\n" }
func written(name, text string) string {
	return "cat >" + name + " <<'END'\n" + text + "\nEND\n"
}

// boots give what each user data needs, in the order of its calls.
var boots = [][2]string{
	{shell + signal, "stack-operation"},
	{shell + await + "\n" + signal, "in-service stack-operation"},
	{shell + "aws cloudformation signal-resource --status SUCCESS", "stack-operation"},
	{shell + "trap '" + signal + "' EXIT", "stack-operation"},
	{shell + "finish() { " + signal + "; }\ntrap finish EXIT", "stack-operation"},
	{shell + "BIN=/opt/aws/bin\nSIGNAL=\"$BIN/cfn-signal --stack web\"\n$SIGNAL -e 0", "stack-operation"},
	{shell + "make || cfn-signal -e 1 --stack web", ""},
	{shell + signal + " || true", ""},
	{shell + "command -v cfn-signal\nln -s /opt/aws/bin/cfn-signal /usr/bin/cfn-signal\ncfn-signal --help", ""},

	{shell + "sudo -u app env A=b timeout -s KILL 600 /usr/bin/aws --profile elb \\\n  elbv2 wait \\\n  target-in-service", "in-service"},
	{shell + "$AWS $OPTIONS elb wait instance-in-service", "in-service"},
	{shell + "until [ \"$s\" = InService ]; do s=$(" + health + " || true); sleep 5; done", "in-service"},
	{shell + "for i in $(seq 60); do " + health + " && break; sleep 5; done", "in-service"},
	{shell + "check() { " + health + "; }\nawait() { while ! check; do :; done; }\nawait", "in-service"},
	{shell + "retry() { until \"$@\"; do sleep 1; done; }\nretry " + health, "in-service"},
	{shell + health + " | grep -q InService", "in-service"},
	{shell + "timeout 600 bash -ec 'until " + health + "; do sleep 1; done'", "in-service"},
	{shell + "bash <<END\n" + await + "\nEND\n", "in-service"},
	{shell + "while [ $(" + state + ") != InService ]; do sleep 5; done", "in-service"},
	{shell + "own() { " + state + "; }\nuntil own | grep InService; do sleep 5; done", "in-service"},
	{shell + await + " &\npid=$!\nmake\nwait $pid", "in-service"},
	{shell + await + " &\nmake &\nwait $!", ""},
	{shell + health + " >/var/log/health", ""},
	{shell + "for b in a b; do " + health + "; done", ""},
	{shell + "until g=$(aws autoscaling describe-auto-scaling-instances); do sleep 1; done", ""},
	{shell + "for peer in $(aws autoscaling describe-auto-scaling-groups | grep InService); do sleep 1; done", ""},
	{shell + "# " + await + "\necho '" + await + "'\necho " + protect + "\n: <<END\n" + protect + "\nEND\n", ""},
	{shell + "unused() { " + await + "; }", ""},
	{shell + "(" + await + "; " + protect + ") &\nnohup sh -c '" + protect + "' &", ""},

	{shell + protect, "no-hook"},
	{"#!/bin/sh\naws autoscaling enter-standby\ntrue", "no-hook"},
	{shell + protect + " || { echo no; exit 1; }", "no-hook"},
	{shell + "if ! " + protect + "; then exit 1; fi", "no-hook"},
	{shell + "echo \"$(" + protect + ")\"", "no-hook"},
	{shell + protect + " || true\n" + await + " || echo late\nif ! " + protect + "; then echo no; fi", ""},
	{shell + "keep() { " + protect + "; }\nkeep || :", ""},
	{shell + "a() { b; }\nb() { a; " + protect + "; }\na", "no-hook"},
	{shell + protect + "\nbash <<NEVER || make\n", "no-hook"},
	{shell + "echo ${a b} ${x.y}\n" + protect + "\n# " + await + "\n", "no-hook"},

	{shell + written("/opt/keep", protect) + "chmod +x /opt/keep", ""},
	{shell + written("/opt/keep", protect) + "cd /opt\n./keep", "no-hook"},
	{shell + written("/etc/cron.hourly/keep", protect) + "/opt/keep", ""},
	{shell + "echo '* * * * * root " + protect + "' >/etc/cron.d/keep", ""},
	{shell + "cat <<END | sudo tee /opt/keep.sh\n" + protect + "\nEND\nbash -x /opt/keep.sh", "no-hook"},
	{shell + written("/etc/systemd/system/a.service", "Type=oneshot\nExecStart="+await) + "systemctl enable --now a", "in-service"},
	{shell + written("/etc/systemd/system/a.service", "Type=oneshot\nExecStart="+await) + "systemctl enable a\nsystemctl start --no-block a", ""},
	{shell + written("/etc/systemd/system/a.service", "ExecStart="+await) + "systemctl start a.service", ""},

	{gz(shell + protect), "no-hook"},
	{head + part("text/x-shellscript\nContent-Transfer-Encoding: base64", b64(shell+await)+"\n") + part("text/cloud-boothook", protect+"\n"), "in-service no-hook"},
	{config + "bootcmd:\n  - [cloud-init-per, once, keep, aws, autoscaling, enter-standby]\nruncmd:\n  - until " + health + "; do\n  - sleep 1\n  - done\n", "no-hook in-service"},
	{config + "runcmd: [/opt/a]\nwrite_files:\n  - {path: /opt/a, encoding: gz+b64, content: " + b64(gz(shell+await)) + "}\n  - {path: /opt/b, content: " + protect + "}\n", "in-service"},
	{config + "write_files:\n  - {path: /var/lib/cloud/scripts/per-instance/a, content: " + protect + "}\n", "no-hook"},
	{jinja + shell + "{% if v1.region %}\n" + protect + "\n{% endif %}\n", "no-hook"},
	{protect, ""},

	{python + "import boto3\nboto3.client('elbv2').get_waiter(\n  'target_in_service').wait()\n", "in-service"},
	{python + "def well():\n    return elb.describe_target_health()\n\nwhile not well():\n    pass\n", "in-service"},
	{python + "elb.describe_target_health()\n# asg.enter_standby()\nprint('asg.enter_standby()')\ndef unused():\n  asg.enter_standby()\n", ""},
	{python + "try:\n  asg.set_instance_protection()\nexcept Exception:\n  pass\n", ""},
	{python + "try:\n  asg.set_instance_protection()\nexcept Exception:\n  raise\ncfn.signal_resource()\n", "no-hook stack-operation"},
	{python + "subprocess.run(['aws', 'autoscaling', 'enter-standby'])\n", "no-hook"},
	{shell + "python3 - <<END\nasg.set_instance_protection()\nEND\n", "no-hook"},

	{powerShell("set-asinstanceprotection -InstanceId $id `\n -ProtectedFromScaleIn $true\n& 'C:\\Program Files\\Amazon\\cfn-bootstrap\\cfn-signal.exe' -e $LASTEXITCODE"), "no-hook stack-operation"},
	{powerShell("do\n{\n  $h = Get-ELB2TargetHealth -TargetGroupArn $arn\n} until ($h.State -eq 'healthy')"), "in-service"},
	{powerShell("while ((Get-ASAutoScalingInstance -InstanceId $id).LifecycleState -ne 'InService')\n{ Start-Sleep 5 }"), "in-service"},
	{powerShell("function Keep($id) {\n Enter-ASStandby $id\n}\nKeep i-1"), "no-hook"},
	{powerShell("try { Enter-ASStandby } catch { throw }"), "no-hook"},
	{powerShell("$s = @'\nEnter-ASStandby\n'@\nSet-Content -Path C:\\a.ps1 -Value $s\npowershell.exe -ExecutionPolicy Bypass -File C:\\a.ps1"), "no-hook"},
	{powerShell("# Enter-ASStandby\n<#\nEnter-ASStandby\n#>\nWrite-Host 'Enter-ASStandby'\n'Enter-ASStandby'\nfunction Keep { Enter-ASStandby }\nGet-ELBInstanceHealth"), ""},
	{powerShell("try { Enter-ASStandby }\ncatch { Write-Host no }\nStart-Job { Enter-ASStandby }\nEnter-ASStandby -ErrorAction SilentlyContinue"), ""},
	{powerShell("Enter-ASStandby") + "<detach>true</detach>", ""},
	{"<script>\nrem " + protect + "\n:again\n" + health + " | find \"InService\"\nif errorlevel 1 goto again\ncfn-signal.exe -e %ERRORLEVEL% ^\n --stack web\n</script>", "in-service stack-operation"},
	{"version: 1.1\ntasks:\n- task: executeScript\n  inputs:\n  - {type: powershell, content: Send-CFNResourceSignal}\n  - {type: powershell, detach: true, content: Enter-ASStandby}\n", "stack-operation"},
}

func needsOf(userData string) string {
	var needs []string
	for _, call := range calls.Follow(Script([]byte(userData)), func(calls.InitRun) map[string]calls.Init { return nil }).Calls {
		needs = append(needs, string(call.Need))
	}
	return strings.Join(needs, " ")
}

func TestABootNeedsOnlyWhatItRunsAndWaitsForWithEitherLineEnd(t *testing.T) {
	for _, c := range boots {
		forms := []string{c[0]}
		if !strings.HasPrefix(c[0], gzipMagic) {
			forms = append(forms, strings.ReplaceAll(c[0], "\n", "\r\n"))
		}
		for _, form := range forms {
			if got := needsOf(form); got != c[1] {
				t.Errorf("%q: %q, want %q", form, got, c[1])
			}
		}
	}
}

func TestTheDigestFollowsTheScriptsAndNotTheirWrappingOrTheAMI(t *testing.T) {
	digest := func(text string) string { return Script([]byte(text)).Digest }
	const text = shell + "echo ami-0aaaaaaaaaaaaaaaa\n"
	if digest(text) != digest(gz(strings.ReplaceAll(text, "aaaa", "bbbb"))) {
		t.Error("it changed with the AMI")
	}
	for _, start := range []string{text, config + "packages: [a]\n", powerShell("a"), "[settings.ecs]\n", "version: 1.1\ntasks: []\n"} {
		if digest(start) == digest(start+"# more\n") {
			t.Errorf("it did not change with %q", start)
		}
	}
}

// repeats are texts that would make a careless reader recurse deeply, or go over them again and again.
var repeats = []string{
	"(", "$(", "{ ", "`", "\"", "${a", "((", "a|", "a||", "a&&", "a &\nwait $b\n", "a=$a$a;", "f() { f; g; }\nf\n", "while a; do ", "if a; then ",
	"eval ", "sudo ", "bash -c ", "bash <<E\n", "echo a >b;./b\n", "aws ", "cfn-init -r a\n", protect + "\n", signal + "\n", "\\\n",
	"do {", "do {} while (a)\n", "try {} catch {throw}", "<#", "@'\n", "'a'", "$a='a';$a=\"$a$a\";", ":a\ngoto a\n", "<script>", "run('a');", " if a:\n", "'''",
}

var starts = []string{shell, python, "<powershell>", "<script>", config + "runcmd:\n- "}

func TestReadingTakesLinearWorkOnAnyRepeat(t *testing.T) {
	// Bytes allocated stand in for time, which a busy machine would blur.
	work := func(text string) uint64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		needsOf(text)
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	for _, start := range starts {
		for _, repeat := range repeats {
			n := ec2Limit / 2 / len(repeat)
			if small, large := work(start+strings.Repeat(repeat, n/4)), work(start+strings.Repeat(repeat, n)); large > 8*small+1<<20 {
				t.Errorf("%q and %q: %d bytes, and %d for four times as much", start, repeat, small, large)
			}
		}
	}
}

func FuzzABootIsReadFromAnyInput(f *testing.F) {
	for _, c := range boots {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		script := Script([]byte(text))
		stored, err := json.Marshal(script)
		var loaded calls.Script
		if err != nil || json.Unmarshal(stored, &loaded) != nil || script.Digest == "" {
			t.Fatalf("%s, %v", stored, err)
		}
		none := func(calls.InitRun) map[string]calls.Init { return nil }
		if fresh, cached := calls.Follow(script, none), calls.Follow(loaded, none); !reflect.DeepEqual(fresh, cached) {
			t.Errorf("%+v, but from the cache %+v", fresh, cached)
		}
	})
}

func TestAScriptHoldsNothingOfTheText(t *testing.T) {
	stored, err := json.Marshal(Script([]byte(shell + written("/hunter2/hunter2", protect+" hunter2") + "hunter2\ncfn-init -s hunter2 -r Template --secret-key hunter2\n")))
	if err != nil || strings.Contains(string(stored), "hunter2") || !strings.Contains(string(stored), "Template") {
		t.Errorf("%s, %v", stored, err)
	}
}
