//go:build integration

package cloudinit_test

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"strings"
)

// bootCase is one kind of user data. Its last command creates /var/tmp/ran.
type bootCase struct {
	name, userData string
	// scenario defaults to watch_boot.
	scenario, ready string
	// status is what cloud-init status --wait answers, if not "done, exit 0". It "hangs" if it gives no answer in 4 seconds.
	status string
	// gate is the outcome and its cause; lint is the worst severity and its code.
	gate, lint string
	ran        bool
	// beyondLint is set where the text is sound, and only the image or the run stops it.
	beyondLint bool
	laterBoot  bool
}

const (
	mark       = "touch /var/tmp/ran\n"
	goodScript = "#!/bin/bash\n" + mark
	goodConfig = "#cloud-config\nruncmd:\n  - " + mark
	badScript  = "#!/bin/bash\nset -e\n" + mark + "echo boom >&2\nexit 3\n"
	heldScript = "#!/bin/bash\nset -e\ntouch /run/held\n"
	nohup      = "#!/bin/bash\nset -e\nmkdir -p /srv/app\necho 'import time; open(\"/run/app.up\", \"w\"); time.sleep(600)' >/srv/app/app.py\nnohup python3 app.py &\n" + mark
)

func compressed(text string) string {
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	_, _ = writer.Write([]byte(text))
	_ = writer.Close()
	return out.String()
}

func encoded(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

// multipart takes content types and texts in turn.
func multipart(parts ...string) string {
	message := "Content-Type: multipart/mixed; boundary=\"PART\"\nMIME-Version: 1.0\n\n"
	for i := 0; i < len(parts); i += 2 {
		message += "--PART\nContent-Type: " + parts[i] + "\n\n" + parts[i+1]
	}
	return message + "--PART--\n"
}

const script, config = "text/x-shellscript", "text/cloud-config"

var bootCases = []bootCase{
	{name: "A script", userData: goodScript, gate: "passed", ran: true},
	{name: "No user data", gate: "passed", beyondLint: true},
	{name: "CRLF line ends", userData: strings.ReplaceAll(goodScript, "\n", "\r\n"), gate: "passed", ran: true},
	{name: "Gzipped MIME with two parts", userData: compressed(multipart(config, "runcmd: [date]\n", script, goodScript)), gate: "passed", ran: true},
	{name: "Blank line before `#cloud-config`", userData: "\n" + goodConfig, gate: "passed", ran: true},
	{name: "A Jinja template", userData: "## template: jinja\n#!/bin/sh\ntest {{ v1.instance_id }} = " + instance + " && " + mark, gate: "passed", ran: true},
	{name: "MIME with an EKS NodeConfig part", userData: multipart("application/node.eks.aws", "apiVersion: node.eks.aws/v1alpha1\n", script, goodScript), gate: "passed", ran: true},
	{name: "`cloud_final_modules` without final-message", userData: goodConfig + "cloud_final_modules:\n  - [scripts-user, always]\n", gate: "passed", ran: true},
	{name: "A failure mid-script, no `set -e`", userData: "#!/bin/bash\nfalse\n" + mark, gate: "passed", lint: "warning no-errexit", ran: true},
	{name: "A value against the schema", userData: goodConfig + "timezone: 5\n", gate: "degraded schema-warning", ran: true},
	{name: "A misspelt key", userData: "#cloud-config\nruncmds:\n  - " + mark, gate: "passed", lint: "warning unknown-key", beyondLint: true},

	{name: "Blank line before `#!`", status: "error, exit 1", userData: "\n" + goodScript, gate: "failed blank-before-shebang", lint: "error blank-before-shebang"},
	{name: "No `#!`", userData: mark, gate: "failed user-data-ignored", lint: "error unrecognised"},
	{name: "A byte order mark", userData: "\ufeff" + goodScript, gate: "failed user-data-ignored", lint: "error byte-order-mark"},
	{name: "UTF-16", userData: "\xff\xfe" + strings.Join(strings.Split(goodScript, ""), "\x00") + "\x00", gate: "failed user-data-ignored", lint: "error wrong-encoding"},
	{name: "Latin-1", userData: goodScript + "# caf\xe9\n", gate: "failed user-data-ignored", lint: "error wrong-encoding"},
	{name: "Base64 twice", userData: encoded(goodScript), gate: "failed user-data-ignored", lint: "warning base64-twice", beyondLint: true},
	{name: "Truncated gzip", userData: compressed(goodScript)[:24], gate: "failed user-data-ignored", lint: "error broken-gzip"},
	{name: "`#!/bin/bash -euo pipefail`", status: "error, exit 1", userData: "#!/bin/bash -euo pipefail\n" + mark, gate: "failed script-failed", lint: "error bad-shebang"},
	{name: "A missing interpreter", status: "error, exit 1", userData: "#!/bin/bsah\n" + mark, gate: "failed no-interpreter", lint: "warning unusual-interpreter", beyondLint: true},
	{name: "A script that exits 3", status: "error, exit 1", userData: badScript, gate: "failed script-failed", ran: true},
	{name: "A failing bootcmd", status: "error, exit 1", userData: goodConfig + "bootcmd: [exit 7]\n", gate: "failed script-failed", ran: true},
	{name: "A failing boothook", userData: "#cloud-boothook\n#!/bin/sh -e\n" + mark + "exit 5\n", gate: "failed boothook-failed", ran: true},
	{name: "Invalid YAML", userData: goodConfig + " oops: [\n", gate: "failed invalid-cloud-config", lint: "error invalid-yaml"},
	{name: "A tab after a YAML value", userData: goodConfig + "timezone: UTC\t\n", gate: "failed invalid-cloud-config", lint: "error invalid-yaml"},
	{name: "An unquoted colon in runcmd", status: "error, exit 1", userData: goodConfig + "  - echo state: up\n", gate: "failed invalid-cloud-config", lint: "error command-not-text"},
	{name: "`${#name}` in a Jinja template", userData: "## template: jinja\n#!/bin/bash\necho ${#PATH} && " + mark, gate: "failed invalid-template", lint: "error invalid-jinja"},
	{name: "Indented MIME", userData: "  " + strings.ReplaceAll(multipart(script, goodScript), "\n", "\n  "), gate: "failed user-data-ignored", lint: "error indented-mime"},
	{name: "MIME whose boundary differs", userData: strings.Replace(multipart(script, goodScript), "PART", "OTHER", 1), gate: "failed user-data-ignored", lint: "error no-mime-parts"},
	{name: "A misspelt MIME type", userData: multipart("text/x-shell-script", goodScript), gate: "failed user-data-ignored", lint: "error unknown-content-type"},
	{name: "An accent in a MIME part", userData: multipart(script, goodScript+"# café\n"), gate: "failed user-data-ignored", lint: "error non-ascii-in-mime"},
	{name: "A MIME script without `#!`", status: "error, exit 1", userData: multipart(script, mark), gate: "failed no-shebang", lint: "error no-shebang"},

	{name: "`nohup` with a relative path", userData: nohup, gate: "passed", lint: "warning relative-path", ran: true},
	{name: "The same, with `ready_command`", userData: nohup, scenario: "boot; look", ready: "test -e /run/app.up", gate: "timed-out not-ready", lint: "warning relative-path", ran: true},
	{name: "The same, with a full path", userData: strings.Replace(nohup, "3 app.py", "3 /srv/app/app.py", 1), ready: "test -e /run/app.up", gate: "passed", ran: true},
	{name: "User data waits for cloud-init", status: "hangs", userData: heldScript + "cloud-init status --wait\n" + mark, scenario: "boot_until_held; look_at_hung_boot",
		gate: "timed-out waits-for-cloud-init", lint: "warning waits-for-cloud-init", beyondLint: true},
	{name: "User data waits to be InService", status: "hangs", scenario: "boot_until_held; look_at_hung_boot",
		userData: heldScript + "aws() { echo Pending:Wait; }\nuntil aws autoscaling describe-auto-scaling-instances | grep -q InService; do sleep 5; done\n" + mark,
		gate:     "timed-out waits-for-in-service", lint: "warning waits-for-in-service", beyondLint: true},
	{name: "Second boot after a failed script", userData: badScript, scenario: "boot; power_cycle; watch_boot", gate: "failed script-failed", ran: true, laterBoot: true},
	{name: "Second boot after a reboot mid-script", userData: heldScript + "sleep 600\n" + mark, scenario: "boot_until_held; kill_boot TERM; power_cycle; watch_boot",
		gate: "failed scripts-interrupted", beyondLint: true, laterBoot: true},
	{name: "Second boot after power loss mid-script", userData: heldScript + "sleep 600\n" + mark, scenario: "boot_until_held; kill_boot KILL; power_cycle; watch_boot",
		gate: "failed scripts-interrupted", beyondLint: true, laterBoot: true},
	{name: "Second boot, logs rotated", userData: goodScript, scenario: "boot; rotate_logs; power_cycle; watch_boot", gate: "passed", ran: true, laterBoot: true},
	{name: "An image made from a failed boot", userData: goodScript, gate: "passed", ran: true,
		scenario: `seed=/var/lib/cloud/seed/nocloud/user-data; printf '#!/bin/sh\nexit 1\n' >$seed; launch_as i-0000000000000000b; boot
			power_cycle; cp /case/user-data $seed; launch_as $instance; watch_boot`},
	{name: "cloud-init disabled", status: "disabled, exit 0", userData: goodScript, scenario: "touch /etc/cloud/cloud-init.disabled; mkdir -p /run/systemd/system; status 60; rm -r /run/systemd; probe now",
		gate: "unsupported cloud-init-disabled", beyondLint: true},
}
