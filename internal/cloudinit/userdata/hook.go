package userdata

import (
	"github.com/amiroll/amiroll/internal/cloudinit/userdata/calls"
	"github.com/amiroll/amiroll/internal/fleet"
)

// The codes of the calls that rule a launch hook out.
const (
	waitsForService = "waits-for-in-service"
	failsUnderHook  = "fails-under-hook"
)

const (
	watched    = "the group is watched: amiroll attaches no hook and judges each launch in service, unless gate.hold is always"
	holdRemedy = "Nothing has to change. To have launches held, move the step into a systemd unit started with --no-block."
)

var signalTraps = map[calls.Trap]struct{ code, message, remedy string }{
	calls.CutsOff: {
		"signal-cuts-off", "a stack at rest refuses this signal, so set -e skips the commands after it at every launch outside a stack operation",
		`Make the signal the last command, or put "|| true" after it.`,
	},
	calls.HidesFailure: {
		"signal-hides-failure", `"|| true" lets the script end well whatever has failed; the gate learns only of a failure that the signal itself reports`,
		`Add "set -e"; or, if the signal is the last command, remove "|| true", as the gate understands a refused signal.`,
	},
	calls.AlwaysSuccess: {
		"signal-hides-failure", `the "|| true" before this signal makes $? zero, so it always reports SUCCESS`,
		`Remove "|| true", or keep the status with "|| status=$?" and signal that.`,
	},
}

// hookFindings reports what the scripts do that bears on the gate.
func (l *linter) hookFindings() {
	for _, step := range l.boot.Steps {
		switch line := max(step.Line, 1); {
		case step.Need() == fleet.NeedsNoHook:
			l.warn(line, failsUnderHook, step.Call+" fails while a launch hook holds the instance, so "+watched, holdRemedy)
		case step.Need() != fleet.NeedsService:
		case step.Call == calls.TargetState:
			l.warn(line, waitsForService, "this waits for the target lifecycle state InService, which an instance bound for a warm pool lacks; with a warm pool, "+watched, holdRemedy)
		default:
			l.warn(line, waitsForService, "this waits for the instance to be in service ("+step.Call+"), so "+watched, holdRemedy)
		}
	}
	for _, note := range l.scripts.Notes() {
		trap := signalTraps[note.Trap]
		l.warn(note.Line, trap.code, trap.message, trap.remedy)
	}
}
