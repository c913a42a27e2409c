package commands

import (
	"strconv"
	"time"

	"github.com/amiroll/amiroll/internal/cloudinit"
)

// Machine is an instance as its own operating system would see it, in its present boot.
type Machine struct {
	ID      string
	Running bool
	Windows bool
	// Booted is when the system started; zero if it has not. Boots counts its starts.
	Booted time.Time
	Boots  int
	// HasAgent is false for an image whose SSM agent never registers.
	HasAgent bool
	// Ends is how cloud-init ends, at Finished. A hung boot has no Finished.
	Ends     cloudinit.Boot
	Finished time.Time
	// AwaitsService is set while there is no Finished only because the instance has yet to enter service.
	AwaitsService bool
	// SignalRefused is set once a boot that Ends well has had its cfn-signal refused.
	SignalRefused bool
	// Interrupted is set if the first boot was stopped before it had finished.
	Interrupted bool
	// Ready is when a ready_command first passes; zero for never.
	Ready time.Time
}

// Probe is the choice of what the probe script does.
type Probe struct{ ReadyCommand, Tail bool }

func (m Machine) finished(now time.Time) bool { return !m.Finished.IsZero() && !now.Before(m.Finished) }

// probeEnds returns when the probe has nothing more to wait for.
func (m Machine) probeEnds(probe Probe) (time.Time, bool) {
	if probe.ReadyCommand && m.Ends != cloudinit.BootFailed {
		return m.Ready, !m.Ready.IsZero()
	}
	return m.Finished, !m.Finished.IsZero()
}

// Report is what the probe prints on the machine now.
func (m Machine) Report(probe Probe, now time.Time) cloudinit.Report {
	boot := m.Ends
	if m.AwaitsService || !m.Finished.IsZero() && !m.finished(now) {
		boot = cloudinit.BootRunning
	}
	report := cloudinit.Example(boot, m.ID)
	if m.SignalRefused && m.finished(now) {
		warnings := report.Warnings
		report = cloudinit.Example(cloudinit.BootSignalRefused, m.ID)
		// These go last, as ModuleWarnings refers to the others by number.
		report.Warnings = append(report.Warnings, warnings...)
	}
	report.LaterBoot = m.Boots > 1
	if m.finished(now) && !report.LaterBoot {
		report.BootSeconds = strconv.Itoa(int(m.Finished.Sub(m.Booted).Seconds()))
	}
	if m.Interrupted && m.finished(now) {
		report.Scripts = cloudinit.ScriptsInterrupted
	}
	if m.Windows {
		report.Platform, report.Version, report.Parts, report.Datasource = cloudinit.Windows, "", nil, ""
	}
	if probe.ReadyCommand && m.finished(now) && boot != cloudinit.BootFailed {
		report.Ready, report.ReadyExit = cloudinit.ReadyPassed, "0"
		if m.Ready.IsZero() || now.Before(m.Ready) {
			report.Ready, report.ReadyExit = cloudinit.ReadyFailed, "7"
			report.ReadyOutput = []string{"curl: (7) Failed to connect to localhost port 80"}
		}
	}
	if !probe.Tail {
		report.Tail, report.ReadyOutput = nil, nil
	}
	return report
}
