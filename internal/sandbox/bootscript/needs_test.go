package bootscript_test

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"strings"
	"testing"

	"github.com/amiroll/amiroll/internal/cfn"
	"github.com/amiroll/amiroll/internal/sandbox/bootscript"
)

const (
	signal  = "/opt/aws/bin/cfn-signal -e $? --stack web --resource Group"
	await   = `aws --region us-east-1 elbv2 wait target-in-service --targets "Id=$SELF"`
	ask     = "aws elb describe-instance-health --instances $(cat /id)"
	protect = "aws autoscaling set-instance-protection --protected-from-scale-in"
)

const template = `Resources:
  Plain:
    Type: AWS::EC2::LaunchTemplate
    Metadata:
      AWS::CloudFormation::Init:
        config:
          files:
            /opt/await.sh: {content: !Sub 'until ` + ask + ` ${Unknown.Name}; do sleep 5; done'}
            /opt/unused.sh: {content: '` + signal + `'}
          commands:
            a: {command: [bash, /opt/await.sh]}
            b: {command: '` + protect + `', ignoreErrors: true}
  Sets:
    Type: AWS::EC2::LaunchTemplate
    Metadata:
      AWS::CloudFormation::Init:
        configSets: {default: [quiet], all: [{ConfigSet: default}, {ConfigSet: late}], late: loud, endless: [{ConfigSet: endless}]}
        quiet: {commands: {a: {command: "true"}}}
        loud: {commands: {a: {command: '` + protect + `'}}}
`

func needs(t testing.TB, userData string) string {
	parsed, err := cfn.Parse([]byte(template))
	if err != nil {
		t.Fatal(err)
	}
	bound := parsed.Bind(cfn.Env{})
	return bootscript.Needs(userData, func(_, logicalID string) cfn.Value {
		resource, _ := bound.Resource(logicalID)
		return bound.Eval(resource.Metadata)
	}).String()
}

func TestOnlyCallsThatRunAndCountAreNeeds(t *testing.T) {
	for want, scripts := range map[string][]string{
		"stack-operation": {
			signal, "cfn-signal \\\n  --stack=web --resource=Group", "finish() {\n" + signal + "\n}\ntrap finish EXIT",
			"cfn-signal https://example.com/handle\n" + signal, "echo it\\'s # don't\n" + signal + " 2>&1 >/var/log/signal",
		},
		"in-service": {
			await, "sudo timeout 600 " + await, await + " || exit 1", "die() { echo no; exit 1; }\n" + await + " || die",
			"until [ \"$s\" = InService ]; do s=$(" + ask + " || true); sleep 5; done", "for i in 1 2; do\n s=`" + ask + "`\ndone",
			"while ! aws autoscaling describe-auto-scaling-instances | grep -q InService; do sleep 1; done",
			"cat > /opt/a.sh <<'EOF'\n" + await + "\nEOF\n/opt/a.sh", "bash -ec '" + await + "'", "cfn-init -s web -r Plain",
			"cfn-init --resource Plain || true", "case $x in\n a) " + await + ";;\nesac",
		},
		"no-hook":                              {protect, "true && " + protect, "if true; then\n" + protect + "\nfi", "cfn-init --resource Sets --configsets all"},
		"alone":                                {"aws ec2 attach-volume --volume-id vol-0123 --device /dev/sdf"},
		"stack-operation, in-service, no-hook": {protect + "; " + await + "; " + signal},
		"": {
			"# " + await, "true # " + protect, "echo '" + await + "'", `echo "` + protect + `"`, signal + " || true", protect + " || echo failed",
			await + " &", "(\n" + await + "\n) >/dev/null 2>&1 &", "if " + protect + "; then echo yes; fi", ask, "false || " + signal,
			"unused() {\n" + await + "\n}", "cat <<EOF > /opt/a.sh\n" + await + "\nEOF", "cfn-signal -e 0 https://example.com/handle",
			"aws ec2 attach-volume --volume-id $MADE", "cfn-init --resource Sets", "cfn-init --resource Sets -c endless", "cfn-init --resource Gone",
			"f() { f; f; }; f || f", strings.Repeat("$(", 500), strings.Repeat("{ ", 500),
		},
	} {
		for _, script := range scripts {
			if got := needs(t, "#!/bin/bash\n"+script+"\n"); got != want {
				t.Errorf("got %q, want %q, of:\n%s", got, want, script)
			}
		}
	}
}

func zipped(text string) string {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write([]byte(text))
	_ = writer.Close()
	return packed.String()
}

func TestEveryWrappingIsOpened(t *testing.T) {
	script := "#!/bin/sh\n" + await + "\n"
	encoded := base64.StdEncoding.EncodeToString([]byte(zipped(script)))
	multipart := func(headers, body string) string {
		return "Content-Type: multipart/mixed; boundary=\"B\"\n\n--B\nContent-Type: text/cloud-config\n\npackages: [jq]\n--B\n" + headers + "\n\n" + body + "\n--B--\n"
	}
	for _, userData := range []string{
		zipped(script), strings.ReplaceAll(script, "\n", "\r\n"), "## template: jinja\n" + script,
		multipart("Content-Type: text/x-shellscript", script), zipped(multipart("Content-Type: text/plain", script)),
		multipart("Content-Type: application/gzip\nContent-Transfer-Encoding: base64", encoded),
		"#cloud-config\nruncmd:\n- " + await, "#cloud-config\nbootcmd:\n- [sh, -c, '" + await + "']",
		"#cloud-config\nruncmd: [/opt/a]\nwrite_files: [{path: /opt/a, encoding: gz+b64, content: " + encoded + "}]",
		"<powershell>\ndo {\n $s = Get-ELB2TargetHealth -TargetGroupArn $arn\n} while ($s -ne 'healthy')\n</powershell>",
		"<script>\nrem " + protect + "\nC:\\bin\\cfn-init.exe -r Plain\n</script>",
	} {
		if got := needs(t, userData); got != "in-service" {
			t.Errorf("got %q of:\n%q", got, userData)
		}
	}
	for _, inert := range []string{await, "#cloud-config\nwrite_files: [{path: /opt/a, content: '" + await + "'}]", "#cloud-config\nruncmd: {"} {
		if got := needs(t, inert); got != "" {
			t.Errorf("got %q of what never runs:\n%q", got, inert)
		}
	}
}

func FuzzAnyScriptIsReadToItsEnd(f *testing.F) {
	f.Add("f() { cat <<E | sh\n$(a `b` \"c\")\nE\n}; until f || ! g & do :; done")
	f.Fuzz(func(t *testing.T, script string) { needs(t, "#!/bin/sh\n"+script) })
}
