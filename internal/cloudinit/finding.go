package cloudinit

import (
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
)

// Finding is the judgement of one report.
type Finding struct {
	// Outcome is empty while the boot is still under way. The other fields then say what it waits for.
	Outcome fleet.Outcome `json:"outcome,omitempty"`
	Cause   string        `json:"cause,omitempty"`
	// Reason and Remedy are amiroll's own words, with nothing from the instance.
	Reason string `json:"reason,omitempty"`
	Remedy string `json:"remedy,omitempty"`
	// Module, Detail and Tail come from the instance: bounded, cleaned and masked, but not for notifications.
	Module string `json:"module,omitempty"`
	Detail string `json:"detail,omitempty"`
	Tail   string `json:"tail,omitempty"`
	// BootTime is how long a first boot took from the system's start to its end; zero if that is not known.
	BootTime time.Duration `json:"boot_time,omitempty"`
	// LaterBoot is set where the instance had booted before.
	LaterBoot bool `json:"later_boot,omitempty"`
}

// Pending reports whether it is too early for a verdict.
func (f Finding) Pending() bool { return f.Outcome == "" }

// TimedOut turns the last pending finding, or the zero Finding, into the verdict at the deadline.
func (f Finding) TimedOut() Finding {
	if !f.Pending() {
		return f
	}
	if f.Cause == "" {
		f = stillRunning.finding()
	}
	f.Outcome = fleet.TimedOut
	return f
}

// WithoutTail drops the output of the boot and of ready_command.
func (f Finding) WithoutTail() Finding {
	f.Tail = ""
	return f
}

// Unreadable is the pending finding on a command that ended without a report, as when a reboot cuts it off.
func Unreadable() Finding { return noReport.finding() }

// Silence is what the gate knows about an instance that never answered.
type Silence struct {
	// SelfReport is set when the instance was to send its own report.
	SelfReport bool
	// Registered is set when Systems Manager accepted a command for it.
	Registered bool
	// NoProfile is set when it is known to have no instance profile.
	NoProfile bool
}

// Unreachable is the verdict on an instance that never answered, with the likely reasons.
func Unreachable(s Silence) Finding {
	switch {
	case s.SelfReport:
		return noSelfReport.finding()
	case s.Registered:
		return agentSilent.finding()
	case s.NoProfile:
		return noProfile.finding()
	}
	return agentNeverRegistered.finding()
}
