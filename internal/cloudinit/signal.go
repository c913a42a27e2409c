package cloudinit

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/amiroll/amiroll/internal/fleet"
)

func count(values []string, wanted string) (n int) {
	for _, value := range values {
		if value == wanted {
			n++
		}
	}
	return n
}

// refusedSuccesses is how many SUCCESS signals a stack at rest is sure to have refused.
func (r Report) refusedSuccesses() int {
	refusals, _ := strconv.Atoi(r.Refusals)
	return max(0, min(count(r.Signals, SignalSuccess), refusals-count(r.Signals, SignalFailure)))
}

var scriptsInError = regexp.MustCompile(`Runparts: (\d+) failures`)

// onlySignalsFailed reports whether each script that failed got as far as a last SUCCESS, which was refused.
func (r Report) onlySignalsFailed() bool {
	failed, reported := len(r.FailedScripts), 0
	for _, match := range scriptsInError.FindAllStringSubmatch(strings.Join(r.Errors, "\n"), -1) {
		n, _ := strconv.Atoi(match[1])
		reported += n
	}
	return failed > 0 && failed >= reported && failed <= r.refusedSuccesses() && failed == r.endingInSignal()
}

func (r Report) endingInSignal() int {
	return count(r.FailedScripts, EndsInSignal) + count(r.FailedScripts, EndsInHandledSignal)
}

// withoutRefusedSuccess is the report as it would be had the stack taken the boot's SUCCESS.
func (r Report) withoutRefusedSuccess() Report {
	if r.CfnInit == InitFailedAtSignal && r.refusedSuccesses() > 0 {
		r.CfnInit = ""
	}
	if r.CfnInit != "" || !r.onlySignalsFailed() {
		return r
	}
	r.Signals = withoutEchoes(r.Signals, count(r.FailedScripts, EndsInHandledSignal))
	if r.Platform == Windows {
		r.Errors = nil
		return r
	}
	// Scripts that were cut off fail with no word of their module.
	if r.Scripts == ScriptsFailed && r.blames(userScripts) {
		r.Scripts = ScriptsRan
	}
	return r.withoutFailuresOf(runsScripts)
}

func (r Report) blames(module string) bool {
	return slices.ContainsFunc(r.Errors, func(e string) bool { return moduleNamed(moduleInError, e) == module }) ||
		slices.ContainsFunc(r.Warnings, func(w string) bool { return moduleNamed(moduleInWarning, w) == module })
}

// withoutEchoes drops the FAILURE that each of so many error handlers sent because its SUCCESS was refused.
func withoutEchoes(signals []string, handlers int) []string {
	var kept []string
	for i, signal := range signals {
		if handlers > 0 && i > 0 && signal == SignalFailure && signals[i-1] == SignalSuccess {
			handlers--
			continue
		}
		kept = append(kept, signal)
	}
	return kept
}

// withCloudFormation adds what cfn-signal and cfn-init say to the finding on the rest of the boot.
func withCloudFormation(r Report, f Finding) Finding {
	scriptsFailed := f.Cause == scriptFailed.code && runsScripts(f.Module) || f.Cause == launchFailed.code
	if f.Outcome == fleet.Failed && !scriptsFailed {
		return f
	}
	because := func(c cause) Finding {
		named := c.finding()
		if scriptsFailed {
			named.Module, named.Detail = f.Module, f.Detail
		}
		return named
	}
	saidFailure := slices.Contains(r.Signals, SignalFailure)
	passedOver := r.CfnInit == InitFailed && !scriptsFailed && !saidFailure
	// A FAILURE that comes after the refusal may be no more than an error handler's answer to it.
	cutOff := r.refusedSuccesses() > 0 && r.Signals[0] == SignalSuccess && len(r.FailedScripts) > 0 && r.endingInSignal() == 0
	switch {
	case r.CfnInit != "" && !passedOver:
		return because(initFailed)
	case scriptsFailed && cutOff:
		return because(signalNotLast)
	case saidFailure:
		return because(signalledFailure)
	case passedOver && f.Outcome != fleet.Unsupported:
		return because(initFailureIgnored)
	case scriptsFailed && len(r.Signals) == 0 && strings.Contains(strings.Join(r.Tail, "\n"), "cannot be signaled"):
		f.Remedy += unreadSignal
	}
	return f
}
