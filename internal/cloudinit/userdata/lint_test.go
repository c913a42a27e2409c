package userdata

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
)

const (
	shell  = "#!/bin/bash -e\n"
	config = "#cloud-config\n"
	jinja  = "## template: jinja\n"
	head   = "Content-Type: multipart/mixed; boundary=B\nMIME-Version: 1.0\n\n"
)

func part(headers, text string) string { return "--B\nContent-Type: " + headers + "\n\n" + text }
func b64(text string) string           { return base64.StdEncoding.EncodeToString([]byte(text)) }

func gz(text string) string {
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	_, _ = writer.Write([]byte(text))
	_ = writer.Close()
	return out.String()
}

// cases give each user data's findings as line:severity:code.
var cases = [][2]string{
	{"", ""},
	{shell + "cd /srv\nnohup ./app &\n", ""},
	{shell + "cat >/x <<'END'\nreboot\nMIME-Version: 1.0\nEND\n", ""},
	{shell + "systemctl enable --now --no-block ecs\n", ""},
	{config + "# nothing yet\n", ""},
	{config + "runcmd:\n  - |\n    set -e\n    \techo a: b\n  - [echo, 1]\n  -\n", ""},
	{jinja + config + "hostname: {{ v1.instance_id }}\n", ""},
	{jinja + "{% if v1.region %}\n" + shell + "{% raw %}${#a}{% endraw %}\n{% endif %}\n", ""},
	{"<powershell>\r\nGet-Date\r\n</powershell>", ""},
	{"\ufeffversion: 1.1\ntasks:\n- task: executeScript\n", ""},
	{"[settings.kubernetes]\ncluster-name = \"a\"\n", ""},
	{head + part("application/node.eks.aws", "kind: NodeConfig\n") + "--B--\n", ""},
	{head + part("text/cloud-config", "runcmd: [a]\n") + part("text/cloud-config\nMerge-Type: list(append)", "runcmd: [b]\n"), ""},

	{"  " + shell, "1:error:blank-before-shebang"},
	{"# about\n" + shell, "2:error:header-not-first"},
	{"# cloud-config\n", "1:error:misspelt-header"},
	{"\ufeff" + config + "runcmd: a\n", "1:error:byte-order-mark 2:error:not-a-list"},
	{"\xfe\xff\x00#\x00!\x00/\x00s\x00h", "1:error:wrong-encoding"},
	{shell + "\necho \xe9\n", "3:error:wrong-encoding"},
	{"#!/bin/sh\rtrue\r", "1:error:line-ends"},
	{"#!bash\n", "1:error:bad-shebang"},
	{"#!/usr/bin/env bash -e\n", "1:error:bad-shebang"},
	{gz(shell)[:15], "1:error:broken-gzip"},
	{gz(config + "runcmd:\n  - yes\n  - echo a: b\n"), "3:error:command-not-text 4:error:command-not-text"},
	{config + "a: 1\n\tb: 2\n", "2:error:invalid-yaml"},
	{config + "hostname: !Ref Name\n", "2:error:invalid-yaml"},
	{config + "hostname: a\n---\nfqdn: b\n", "3:error:invalid-yaml"},
	{config + "runcmd: [a]\nruncmd: [b]\n", "3:error:duplicate-key"},
	{config + "write_files:\n  - content: a\n", "3:error:file-without-path"},
	{config + "- a\n", "2:error:not-a-mapping"},
	{jinja + shell + "{% if a %}\n", "3:error:invalid-jinja"},
	{jinja + "\n" + shell, "2:error:blank-before-shebang"},
	{"#cloud-config-archive\n- type: text/x-shellscript\n  content: |\n    true\n", "4:error:no-shebang"},
	{"\n" + head + part("text/x-shellscript", shell), "1:error:blank-before-mime"},
	{"Content-Type: multipart/mixed; boundary=B\n\n", "1:error:no-mime-version"},
	{head + part("text/x-shellscript", "\n"+shell), "7:error:blank-before-shebang"},
	{head + part("application/gzip\nContent-Transfer-Encoding: base64", b64(gz("true\n"))+"\n"), "8:error:unrecognised"},
	{head + part("text/x-shellscript", shell) + "--B--\n" + part("text/x-shellscript", shell), "8:error:part-after-end"},
	{head + part("text/cloud-config", "runcmd: [a]\n") + part("text/cloud-config", "runcmd: [b]\n"), "11:error:replaces-earlier-part"},
	{head + strings.Repeat(part("text/x-shellscript\nContent-Disposition: attachment; filename=a", shell), 2), "13:error:duplicate-filename"},

	{head + part("text/x-shellscript", shell+"echo ✓\n"), "8:warning:non-ascii-in-mime"},
	{b64(gz(shell)), "1:warning:base64-twice"},
	{shell + strings.Repeat("#", ec2Limit), "1:warning:too-large"},
	{"#!/bin/sh\na\nnohup python3 app.py &\n", "1:warning:no-errexit 3:warning:relative-path"},
	{shell + "systemctl start ecs\ncloud-init status --wait\nreboot\n", "2:warning:waits-for-unit 3:warning:waits-for-cloud-init 4:warning:reboots"},
	{shell + "echo {{ v1.region }}\n", "2:warning:jinja-without-header"},
	{config + "write-files: []\n", "2:warning:unknown-key"},

	{shell + "# was {{ v1.region }}\nls # or {{ ds.meta_data }}\n", ""},
	{shell + "echo \"# {{ v1.region }}\"\n", "2:warning:jinja-without-header"},
	{jinja + shell + "# Jinja reads this {{ too\n", "3:error:invalid-jinja"},
	{config + "runcmd:\n  - a\n\u00a0\u00a0- b\n", "4:error:invalid-yaml"},
	{config + "hostname: a\nruncmd:\n  -\u00a0b\n", "4:error:invalid-yaml"},
	{config + "runcmd:\n  - echo 'a\u00a0b'\n", ""},
	{shell + "aws\u00a0elb help\n", "2:warning:no-break-space"},

	{shell + "make\n" + await + "\n" + protect + "\n", "3:warning:waits-for-in-service 4:warning:fails-under-hook"},
	{config + "runcmd:\n  - set -e\n  - |\n    make\n    " + protect + "\n", "6:warning:fails-under-hook"},
	{powerShell("Get-Date\nEnter-ASStandby"), "3:warning:fails-under-hook"},
	{shell + "make\n" + signal + "\necho done\nexit\n", ""},
	{shell + signal + "\nsystemctl start shop\n", "2:warning:signal-cuts-off"},
	{config + "runcmd:\n  - set -euo pipefail\n  - " + signal + "\n  - make\n", "4:warning:signal-cuts-off"},
	{shell + "set +e\n" + signal + "\nmake\n", ""},
	{shell + signal + " || true\nmake\n", ""},
	{"#!/bin/sh\ncfn-init\n" + signal + " || true\n", "1:warning:no-errexit 3:warning:signal-hides-failure"},
	{shell + "cfn-init || true\n" + signal + "\n", "3:warning:signal-hides-failure"},
}

func summary(userData string) string {
	var words []string
	for _, f := range Lint([]byte(userData)) {
		words = append(words, fmt.Sprintf("%d:%s:%s", f.Line, f.Severity, f.Code))
	}
	return strings.Join(words, " ")
}

func TestLintFindsEachFaultAtItsLineWithEitherLineEnd(t *testing.T) {
	for _, c := range cases {
		forms := []string{c[0]}
		if !strings.HasPrefix(c[0], gzipMagic) && !strings.Contains(c[0], "\r") {
			forms = append(forms, strings.ReplaceAll(c[0], "\n", "\r\n"))
		}
		for _, form := range forms {
			if got := summary(form); got != c[1] {
				t.Errorf("%.200q: %q, want %q", form, got, c[1])
			}
		}
	}
}

func TestFindingsNeverQuoteTheUserData(t *testing.T) {
	for _, text := range []string{"hunter2", "#!/hunter2\n", config + "hunter2: 1\n", config + "a: *hunter2\n", head + part("text/hunter2", "a")} {
		if findings := Lint([]byte(text)); len(findings) == 0 || strings.Contains(fmt.Sprint(findings), "hunter2") {
			t.Errorf("%q: %v", text, findings)
		}
	}
}

func TestOrchestrator(t *testing.T) {
	for text, want := range map[string]string{
		gz(shell + "echo ECS_CLUSTER=a >>/etc/ecs/ecs.config\n"):                                                     ECS,
		"[settings.ecs]\ncluster = \"a\"\n":                                                                          ECS,
		head + part("text/x-shellscript\nContent-Transfer-Encoding: base64", b64(shell+"/etc/eks/bootstrap.sh a\n")): Kubernetes,
		"apiVersion: node.eks.aws/v1alpha1\n":                                                                        Kubernetes,
		shell + "# no ECS_CLUSTER here\n":                                                                            "",
	} {
		if got := Orchestrator([]byte(text)); got != want {
			t.Errorf("%q: %q, want %q", text, got, want)
		}
	}
}

func FuzzLintGivesWholeFindingsOnAnyInput(f *testing.F) {
	for _, c := range cases {
		f.Add([]byte(c[0][:min(len(c[0]), 500)]))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		for _, finding := range Lint(raw) {
			if finding.Line < 1 || finding.Message == "" || finding.Remedy == "" {
				t.Errorf("%+v", finding)
			}
		}
	})
}
