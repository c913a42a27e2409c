package cloudinit

// Boot is a kind of boot that Example can describe.
type Boot string

// The kinds of boot.
const (
	BootRunning  Boot = "running"
	BootOK       Boot = "ok"
	BootDegraded Boot = "degraded"
	BootFailed   Boot = "failed"
	BootHung     Boot = "hung"
	// BootSignalRefused ends in a cfn-signal of SUCCESS that a stack at rest refuses, so the script exits 1.
	BootSignalRefused Boot = "signal-refused"
)

// Example is the report that the Linux probe gives on such a boot, for simulated instances.
func Example(boot Boot, instance string) Report {
	r := Report{
		Platform: Linux, Instance: instance, State: Running, Version: "22.2.2",
		BootInstance: instance, Parts: []string{"text/x-shellscript"},
		Tail: []string{"Cloud-init v. 22.2.2 running 'modules:final'", "+ dnf install -y nginx"},
	}
	switch boot {
	case BootOK:
		r.State, r.Scripts, r.Tail = Finished, ScriptsRan, nil
	case BootDegraded:
		r.State, r.Scripts = Finished, ScriptsRan
		r.Warnings = []string{"Invalid cloud-config provided: Please run 'sudo cloud-init schema --system' to see the schema errors."}
	case BootFailed:
		r.State, r.Scripts = Finished, ScriptsFailed
		r.Errors = []string{"('scripts-user', RuntimeError('Runparts: 1 failures (part-001) in 1 attempted commands'))"}
		r.Warnings = []string{"Failed to run module scripts-user (scripts in /var/lib/cloud/instance/scripts)"}
		r.Tail = append(r.Tail, "+ systemctl start nginx", "Job for nginx.service failed because the control process exited with error code.")
	case BootSignalRefused:
		r = Example(BootFailed, instance)
		r.Signals, r.Refusals, r.FailedScripts = []string{SignalSuccess}, "1", []string{EndsInSignal}
		r.Warnings = append([]string{"Running module scripts-user failed"}, r.Warnings...)
		r.ModuleWarnings = []string{"scripts-user 1 2"}
		r.Tail = []string{"+ /opt/aws/bin/cfn-signal --exit-code 0 --stack web --resource Group",
			"ValidationError: Stack web is in CREATE_COMPLETE state and cannot be signaled"}
	case BootHung:
		r.WaitsFor = "unit"
		r.Tail = append(r.Tail, "+ systemctl start app")
	}
	if r.State == Finished {
		r.Datasource = "DataSourceEc2"
	}
	return r
}
