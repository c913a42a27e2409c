package cloudinit

import "github.com/amiroll/amiroll/internal/fleet"

// cause is one diagnosis. One with no outcome is pending, and becomes timed-out at the deadline.
type cause struct {
	outcome              fleet.Outcome
	code, reason, remedy string
}

func (c cause) finding() Finding {
	return Finding{Outcome: c.outcome, Cause: c.code, Reason: c.reason, Remedy: c.remedy}
}

// CauseWaitsForService is the cause of a boot that seems to wait for its own instance to be in service.
const CauseWaitsForService = "waits-for-in-service"

// CauseSignalNotLast is the cause of a failed script that had work left after a signal which its stack refused.
const CauseSignalNotLast = "signal-not-last"

// CauseScriptsInterrupted is the cause of a script that a reboot or a stop cut off.
const CauseScriptsInterrupted = "scripts-interrupted"

func (c cause) orElse(remedy string) cause {
	c.remedy += " " + remedy
	return c
}

// The ways out of a failure that a boot is meant to have.
const (
	tolerateModule    = "If the instance works without that module, list it in gate.tolerate_modules."
	trustReadyCommand = "If the image reads the user data itself, set gate.ready_command and gate.on_ignored_user_data: ready-command."
)

// Boots that failed.
var (
	blankBeforeShebang = cause{fleet.Failed, "blank-before-shebang",
		"a user data script did not run: a blank line or spaces come before its #!",
		"Make #! the script's first two characters. Look at the heredoc or template that produces it."}
	noShebang = cause{fleet.Failed, "no-shebang",
		"a user data script did not run: it has no #! line",
		"Begin the script with a line such as #!/bin/bash."}
	noInterpreter = cause{fleet.Failed, "no-interpreter",
		"a user data script did not run: the program on its #! line is not in the image",
		"Name an interpreter that the image has, or add it to the image."}
	scriptFailed = cause{fleet.Failed, "script-failed",
		"a user data script failed",
		"Fix the command that failed. Its output is at the end of /var/log/cloud-init-output.log; to see that, run `amiroll status WORKLOAD`."}
	otherScriptFailed = scriptFailed.orElse(tolerateModule)
	boothookFailed    = cause{fleet.Failed, "boothook-failed",
		"a boothook in the user data failed",
		"Fix the boothook. It runs early in every boot, and its output is in /var/log/cloud-init-output.log."}
	moduleFailed = cause{fleet.Failed, "module-failed",
		"a cloud-init module failed",
		"Fix the cloud-config for the module that the verdict names; its detail has cloud-init's error. " + tolerateModule}
	userDataIgnored = cause{fleet.Failed, "user-data-ignored",
		"cloud-init did not recognise the user data, or a part of it, and ignored it",
		"Run `amiroll lint` on it. Usual causes: no #! or #cloud-config line, a byte order mark, base64 applied twice, indented MIME."}
	userDataUnrecognised = userDataIgnored.orElse(trustReadyCommand)
	userDataNotFetched   = cause{fleet.Failed, "user-data-not-fetched",
		"cloud-init could not fetch the user data, or a file that it includes",
		"Check that the metadata service, and any #include address, can be reached early in the boot."}
	invalidCloudConfig = cause{fleet.Failed, "invalid-cloud-config",
		"the cloud-config is invalid, so cloud-init left it out",
		"Run `amiroll lint` on the user data to find the line. Quote commands that contain a colon and a space."}
	invalidTemplate = cause{fleet.Failed, "invalid-template",
		"cloud-init could not render the user data's Jinja template, and left it out",
		"Try the template with `cloud-init devel render`. Its second line must be #! or #cloud-config."}
	scriptsInterrupted = cause{fleet.Failed, CauseScriptsInterrupted,
		"a user data script was cut off, probably by a reboot, and cloud-init does not run it again",
		"Do not reboot from a script. Use cloud-config's power_state or package_reboot_if_required."}
	scriptsNeverRan = cause{fleet.Failed, "scripts-never-ran",
		"cloud-init finished without running the user data's scripts",
		"Put scripts-user back in cloud_final_modules, in the image's cloud.cfg or in the user data. " + trustReadyCommand}
	noDatasource = cause{fleet.Failed, "no-datasource",
		"cloud-init could not reach the metadata service, so it ran no user data",
		"Enable the metadata endpoint in the launch template, and check that the image's cloud-init supports IMDSv2 if that is required."}
	staleState = cause{fleet.Failed, "stale-state",
		"cloud-init took this instance for another one, so it did not run this instance's user data",
		"Run `cloud-init clean` before imaging, and remove manual_cache_clean and any NoCloud seed from the image."}
	crashed = cause{fleet.Failed, "crashed",
		"cloud-init's final stage died without a result",
		"Read `journalctl -u cloud-final` on an instance of this image. Look for lack of memory or disk, or a changed system Python."}
	launchFailed = cause{fleet.Failed, "ec2launch-failed",
		"EC2Launch reports that a task or the user data failed",
		`Read C:\ProgramData\Amazon\EC2Launch\log\agent.log` + ", or its end in `amiroll status WORKLOAD`."}
)

// Boots that CloudFormation's helpers show to have failed.
var (
	signalledFailure = cause{fleet.Failed, "signalled-failure",
		"the boot reported its own failure with cfn-signal",
		"Fix the step before the signal. Read cfn-init.log on an instance of this image, or the end of the boot log in `amiroll status WORKLOAD`."}
	initFailed = cause{fleet.Failed, "cfn-init-failed",
		"cfn-init failed",
		"Read cfn-init.log and cfn-init-cmd.log on an instance of this image. If one of its commands calls cfn-signal, " +
			"which a stack at rest refuses, give that command ignoreErrors: true."}
	signalNotLast = cause{fleet.Failed, CauseSignalNotLast,
		"a stack at rest refused cfn-signal, and a script failed that does not end there: it was cut short, or something else failed",
		"Make cfn-signal the script's last command, or add `|| true` to it, so that set -e skips nothing. Then fix what else the boot log shows, in `amiroll status WORKLOAD`."}
)

// unreadSignal is added to the remedy where only the boot's output shows a refused signal.
const unreadSignal = " The output shows a refused cfn-signal, but the report does not say what was signalled: " +
	"apply the module, and in report mode put its present cloud-config part in the user data."

// Boots that finished with harmless warnings.
var (
	initFailureIgnored = cause{fleet.Degraded, "cfn-init-ignored",
		"cfn-init failed, but the user data carried on and did not signal a failure",
		"Read cfn-init.log. To have such a boot refused, follow cfn-init directly with `cfn-signal -e $?`, or set gate.on_degraded: abandon."}
	schemaWarning = cause{fleet.Degraded, "schema-warning",
		"cloud-init finished, but the cloud-config does not match its schema",
		"Run `amiroll lint` on the user data: cloud-init skips a misspelt key."}
	otherWarning = cause{fleet.Degraded, "warnings",
		"cloud-init finished with warnings",
		"Read the verdict's detail. gate.on_degraded decides whether such a boot is admitted."}
)

// Boots that are not over.
var (
	stillRunning = cause{"", "still-running",
		"the boot has not finished",
		"See where it stands in the boot log, and raise gate.timeout if it is only slow. For the log, run `amiroll status WORKLOAD`."}
	notStarted = cause{"", "not-started",
		"cloud-init has not started",
		"Check that its units are enabled in the image, and with `systemctl list-jobs` that nothing holds them up."}
	waitsForCloudInit = cause{"", "waits-for-cloud-init",
		"the user data seems to wait for cloud-init, which cannot finish until the user data does",
		"Remove `cloud-init status --wait`, or the wait for boot-finished, from the user data."}
	waitsForInService = cause{"", CauseWaitsForService,
		"the user data seems to wait for its instance to be in service, which it cannot be while a launch hook holds it",
		"Set gate.hold: never, so that each launch is judged in service. Or move that step into a systemd unit started with --no-block, " +
			"or read target-lifecycle-state from the metadata service instead."}
	initUnfinished = cause{"", "cfn-init-unfinished",
		"cfn-init has not ended: it is still at work, or has yet to resume after a reboot",
		"Allow for every reboot in gate.timeout. Check that each command with waitAfterCompletion: forever does restart the instance."}
	waitsForUnit = cause{"", "waits-for-unit",
		"the user data is waiting for a systemd unit to start",
		"Start it with `systemctl start --no-block`. A unit ordered after cloud-final, such as ecs, cannot start until the user data ends."}
	rebooting = cause{"", "rebooting",
		"the instance is shutting down or about to reboot",
		"Allow for the reboot in gate.timeout, and check that the instance comes back from it."}
	cutShort = cause{"", "cut-short",
		"cloud-init was stopped before the end of its final stage",
		"Find what stops it: usually a reboot or a restart of cloud-final from the user data."}
	unknownState = cause{"", "unknown-state",
		"the launch agent cannot say how the boot went",
		"Read the agent's log on an instance of this image, or its end in `amiroll status WORKLOAD`."}
	notReady = cause{"", "not-ready",
		"ready_command has not succeeded",
		"Read its output in `amiroll status WORKLOAD`. User data runs in /, so a service started with a relative path dies unnoticed."}
	noReport = cause{"", "no-report",
		"the probe ended without a report",
		"Read the command's output in Run Command's history. Look for a reboot, a full disk, or a platform other than Linux and Windows."}
)

// Boots that cannot be seen.
var (
	noAgent = cause{fleet.Unsupported, "nothing-to-ask",
		"the image has neither cloud-init nor EC2Launch v2",
		"Set gate.ready_command, which then decides alone."}
	agentDisabled = cause{fleet.Unsupported, "cloud-init-disabled",
		"cloud-init is disabled, so no user data ran",
		"Enable it in the image (look for /etc/cloud/cloud-init.disabled), or set gate.ready_command, which then decides alone."}
	agentNeverRegistered = cause{fleet.Unreachable, "agent-never-registered",
		"the instance's SSM agent never registered",
		"Likely reasons: the image has no agent or does not boot; the instance's role lacks AmazonSSMManagedInstanceCore; " +
			"the subnet has no route to the ssm and ssmmessages endpoints; the agent is backing off after a failed first try " +
			"(raise gate.reach_timeout). For an image with no agent, use gate.mode report."}
	noProfile = cause{fleet.Unreachable, "no-instance-profile",
		"the instance's SSM agent never registered, and the instance has no instance profile",
		"Give the launch template an instance profile with AmazonSSMManagedInstanceCore, or turn on Default Host Management."}
	agentSilent = cause{fleet.Unreachable, "agent-silent",
		"the instance's SSM agent registered, but returned no report",
		"Check that the user data does not stop the agent or cut its network, and that the disk is not full."}
	noSelfReport = cause{fleet.Unreachable, "no-self-report",
		"the instance sent no report",
		"Likely reasons: the module's cloud-config is not the user data's last cloud-config part; the instance's role lacks " +
			"sqs:SendMessage on the gate's queue or is not in gate.report_roles; the subnet has no route to SQS; the image does not boot."}
)
