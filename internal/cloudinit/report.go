// Package cloudinit judges a boot. The probe, a script run on the instance, only gathers facts into a
// Report; Judge turns them into a Finding, so that the rules are the same for every platform and transport.
package cloudinit

import (
	"errors"
	"fmt"
	"strings"
)

// The platforms, which are also the names of the probe document's steps.
const (
	Linux   = "linux"
	Windows = "windows"
)

// MaxReport is how much of a command's output Run Command keeps. The probes always print less.
const MaxReport = 24000

const (
	reportMark   = "amiroll-report"
	reportHeader = reportMark + " 1"
	reportEnd    = "end"
)

// State is how far cloud-init, or EC2Launch, has come in this boot.
type State string

// The states.
const (
	Absent     State = "absent"
	Disabled   State = "disabled"
	NotStarted State = "not-started"
	Running    State = "running"
	Stopping   State = "stopping" // the system is going down, or cloud-init has asked it to
	CutShort   State = "cut-short"
	Crashed    State = "crashed"
	Unknown    State = "unknown"
	Finished   State = "finished"
)

// What became of the user's scripts, in Report.Scripts. Empty means that nothing on the instance says.
const (
	ScriptsRan         = "ran"
	ScriptsFailed      = "failed"
	ScriptsInterrupted = "interrupted"
	ScriptsNeverRan    = "never-ran"
)

// The results of ready_command, in Report.Ready. Empty means that none was run.
const (
	ReadyPassed = "passed"
	ReadyFailed = "failed"
)

// What cfn-signal said of the boot, in Report.Signals.
const (
	SignalSuccess = "success"
	SignalFailure = "failure"
)

// How a script that failed ends, in Report.FailedScripts. With any other value, it may have failed anywhere.
const (
	// EndsInSignal means that nothing of consequence follows its cfn-signal.
	EndsInSignal = "signal"
	// EndsInHandledSignal is the same, with a trap or || that runs if cfn-signal fails.
	EndsInHandledSignal = "handled-signal"
)

// How cfn-init's last run failed, in Report.CfnInit. Empty means that it did not.
const (
	InitFailed = "failed"
	// InitResumeFailed is a failure after a reboot, when no script is left to see the exit code.
	InitResumeFailed = "resume-failed"
	// InitFailedAtSignal means that the command that failed was its last, and had called cfn-signal.
	InitFailedAtSignal = "failed-at-signal"
)

// Report is what the probe saw. All of it comes from the instance, so none of it is trusted as text.
type Report struct {
	Platform string
	// Instance is where the probe believes that it ran; empty if it could not tell.
	Instance string
	State    State
	Version  string
	// BootInstance is the instance that cloud-init believes it has set up.
	BootInstance string
	Datasource   string
	// LaterBoot is set when the instance has booted before: after a reboot, or out of a warm pool.
	LaterBoot bool
	// BootSeconds is how long the instance's first boot took; empty if that is not known.
	BootSeconds string
	Scripts     string
	// ScriptFault says why a script cannot be executed: blank-before-shebang, no-shebang or no-interpreter.
	ScriptFault string
	// WaitsFor is what unfinished user data seems to wait for: cloud-init, in-service, unit or cfn-init.
	WaitsFor string
	// Ready is the last result of ready_command, and ReadyExit its exit code.
	Ready     string
	ReadyExit string

	// Signals are what cfn-signal sent or tried to send, in order. Refusals is how many of them a stack at rest refused.
	Signals  []string
	Refusals string
	CfnInit  string
	// FailedScripts says how each script that failed ends. It is given only where there are signals.
	FailedScripts []string

	// Parts are the content types that cloud-init found in the user data.
	Parts []string
	// Errors are this boot's; Warnings go back to the instance's first boot while the log does.
	Errors   []string
	Warnings []string
	// ModuleWarnings each name a module that failed, and then its own among Warnings, counted from 1.
	ModuleWarnings []string
	// ReadyOutput and Tail are the last lines of ready_command's and of the boot's output.
	ReadyOutput []string
	Tail        []string
}

// field ties a key of the text format to one of: a word, a flag, or a list written as a repeated key.
type field struct {
	key  string
	word *string
	flag *bool
	list *[]string
}

// fields lists the format's keys in the order in which the probes print them.
func (r *Report) fields() []field {
	return []field{
		{key: "platform", word: &r.Platform},
		{key: "instance", word: &r.Instance},
		{key: "state", word: (*string)(&r.State)},
		{key: "version", word: &r.Version},
		{key: "boot-instance", word: &r.BootInstance},
		{key: "datasource", word: &r.Datasource},
		{key: "later-boot", flag: &r.LaterBoot},
		{key: "boot-seconds", word: &r.BootSeconds},
		{key: "scripts", word: &r.Scripts},
		{key: "script-fault", word: &r.ScriptFault},
		{key: "waits-for", word: &r.WaitsFor},
		{key: "ready", word: &r.Ready},
		{key: "ready-exit", word: &r.ReadyExit},
		{key: "signal", list: &r.Signals},
		{key: "refusals", word: &r.Refusals},
		{key: "cfn-init", word: &r.CfnInit},
		{key: "failed-script", list: &r.FailedScripts},
		{key: "part", list: &r.Parts},
		{key: "error", list: &r.Errors},
		{key: "warning", list: &r.Warnings},
		{key: "module-warnings", list: &r.ModuleWarnings},
		{key: "ready-output", list: &r.ReadyOutput},
		{key: "tail", list: &r.Tail},
	}
}

// Encode writes the report exactly as the probe prints it.
func (r Report) Encode() string {
	var out strings.Builder
	oneLine := strings.NewReplacer("\r", " ", "\n", " ")
	put := func(key, value string) {
		if value != "" {
			fmt.Fprintf(&out, "%s=%s\n", key, oneLine.Replace(value))
		}
	}
	out.WriteString(reportHeader + "\n")
	for _, f := range r.fields() {
		switch {
		case f.word != nil:
			put(f.key, *f.word)
		case f.list != nil:
			for _, value := range *f.list {
				put(f.key, value)
			}
		case *f.flag:
			put(f.key, "yes")
		}
	}
	out.WriteString(reportEnd + "\n")
	return out.String()
}

// ParseReport reads the probe's output. Anything short of a whole report is an error: the output of a
// skipped step, or one that was cut off. Errors never quote the text.
func ParseReport(output string) (Report, error) {
	if len(output) > 2*MaxReport {
		return Report{}, errors.New("the output is longer than any report of the probe")
	}
	output = strings.ReplaceAll(strings.TrimPrefix(output, "\ufeff"), "\r\n", "\n")
	_, body, found := strings.Cut("\n"+output, "\n"+reportHeader+"\n")
	if !found {
		return Report{}, errors.New("the output holds no report in a format that this version reads")
	}
	body, _, found = strings.Cut(body+"\n", "\n"+reportEnd+"\n")
	if !found {
		return Report{}, errors.New("the report was cut off")
	}

	var r Report
	fields := r.fields()
	for line := range strings.SplitSeq(body, "\n") {
		key, value, _ := strings.Cut(line, "=")
		for _, f := range fields {
			// Unknown keys are passed over: an instance may carry a newer probe.
			if f.key == key && value != "" {
				f.set(value)
			}
		}
	}
	if r.Platform != Linux && r.Platform != Windows {
		return Report{}, errors.New("the report names no known platform")
	}
	if r.State == "" {
		return Report{}, errors.New("the report names no state")
	}
	return r, nil
}

func (f field) set(value string) {
	switch {
	case f.word != nil:
		*f.word = value
	case f.list != nil:
		*f.list = append(*f.list, value)
	default:
		*f.flag = value == "yes"
	}
}
