package commands

import "time"

// SelfReport plays the sender on an instance that has just started: a report early in the boot, one a
// minute while it lasts, and a last one.
func (r *RunCommand) SelfReport(id string, probe Probe, send func(body string)) {
	const interval, givesUpAfter = time.Minute, 2 * time.Hour
	first, _ := r.fleet.Machine(id)
	var report func()
	report = func() {
		machine, _ := r.fleet.Machine(id)
		now := r.world.Now()
		if !machine.Running || machine.Boots != first.Boots || now.Sub(first.Booted) > givesUpAfter {
			return
		}
		send(machine.Report(probe, now).Encode())
		switch ends, ok := machine.probeEnds(probe); {
		case machine.AwaitsService:
			r.whenProbeEnds(id, probe, now.Add(interval), report)
		case !ok:
			r.world.After(interval, report)
		case ends.After(now):
			r.world.After(min(interval, ends.Sub(now)+r.world.Latency("probe", 500*time.Millisecond)), report)
		}
	}
	r.world.After(r.world.Latency("first-report", 15*time.Second), report)
}
