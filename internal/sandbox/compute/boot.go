package compute

import "time"

// Boot is how an instance's first boot truly goes.
type Boot string

// The ways to boot. BootNoAgent boots well, but its SSM agent never registers.
const (
	BootOK       Boot = "ok"
	BootDegraded Boot = "degraded"
	BootFails    Boot = "fails"
	BootHangs    Boot = "hangs"
	BootNoAgent  Boot = "no-agent"
)

// Works reports whether user data runs to a good end.
func (b Boot) Works() bool { return b != BootFails && b != BootHangs }

// Ending is how a first boot ended.
type Ending string

// The endings. A boot that hangs or still waits is cut short when its instance stops, restarts or terminates.
const (
	EndedWell     Ending = "well"
	EndedBadly    Ending = "badly"
	EndedCutShort Ending = "cut short"
)

// Outcome is what has truly come of an instance's first boot so far.
type Outcome struct {
	// Ending is empty until the boot ends, at Ended.
	Ending Ending
	Ended  time.Time
	// SignalRefused marks a good boot whose cfn-signal found its stack at rest.
	SignalRefused bool
	// Unmet is the need that failed an otherwise good boot, or that it waits for, or waited for until it was cut short.
	Unmet Needs
	// Hooks are the launch hooks that kept that need from being met. Without them, the boot would have worked.
	Hooks []string
}

// Finished says when cloud-init ends in the present boot. A first boot has no end if it hangs,
// nor yet if it needs a service that its instance has not entered.
func (i *Instance) Finished() (at time.Time, ok bool) {
	switch {
	case i.State != "running":
		return time.Time{}, false
	case i.Boots > 1:
		// User data runs once, so later boots are short, and none hangs.
		return i.LastBoot.Add(i.cloud.world.Latency("second-boot", 20*time.Second)), true
	}
	at = i.FirstBoot.Add(i.BootTime)
	if i.Boot.Works() && i.seenInService.After(at) {
		at = i.seenInService
	}
	return at, i.Boot != BootHangs && !i.AwaitsService()
}

// AwaitsService reports whether the end of its first boot hangs on when it enters service.
func (i *Instance) AwaitsService() bool {
	return i.Needs.Has(NeedsService) && i.Boot.Works() && i.Outcome.Ending == "" && i.seenInService.IsZero()
}

// booted reports whether cloud-init has ended in the present boot, well or badly.
func (i *Instance) booted() bool {
	at, ends := i.Finished()
	return ends && !at.After(i.cloud.world.Now())
}

func (i *Instance) boot() {
	i.LastBoot = i.cloud.world.Now()
	if i.Boots++; i.Boots == 1 {
		i.FirstBoot = i.LastBoot
		if i.FirstBoot.Before(i.cloud.bootsFailUntil) && i.Boot.Works() {
			i.Boot = BootFails
			i.cloud.world.Note(BootSpoilt{i.subject()})
		}
		i.cloud.world.After(i.BootTime, i.runLastCommands)
	} else if at, _ := i.Finished(); i.registered() {
		i.recheck()
		i.cloud.world.After(at.Sub(i.LastBoot), i.recheck)
	}
	if i.cloud.OnBoot != nil {
		i.cloud.OnBoot(i)
	}
}

// runLastCommands is the end of the user data, where its needs are put to the test.
func (i *Instance) runLastCommands() {
	switch hooks := i.launchHooks(); {
	case i.Outcome.Ending != "" || i.Boot == BootHangs:
	case i.Boot == BootFails:
		i.endBoot(EndedBadly)
	case i.Needs.Has(NeedsToBeAlone) && i.hasPeerInService():
		i.failBoot(NeedsToBeAlone, nil)
	case i.Needs.Has(NeedsNoHook) && len(hooks) > 0:
		i.failBoot(NeedsNoHook, hooks)
	case i.AwaitsService():
		if i.Warm() {
			// Its hooks keep it from the pool, not from service.
			hooks = nil
		}
		i.noteUnmet(NeedsService, hooks)
	default:
		i.finishIfDue()
	}
}

// launchHooks names the launch hooks that hold it now.
func (i *Instance) launchHooks() []string {
	var names []string
	for _, a := range i.actions {
		if !a.hook.Terminating {
			names = append(names, a.hook.Name)
		}
	}
	return names
}

func (i *Instance) hasPeerInService() bool {
	return i.group != nil && i.group.Count(func(other *Instance) bool { return other != i && other.Lifecycle == InService }) > 0
}

func (i *Instance) noteUnmet(need Needs, hooks []string) {
	i.Outcome.Unmet, i.Outcome.Hooks = need, hooks
	i.cloud.world.Note(NeedUnmet{i.subject(), need, hooks})
}

func (i *Instance) failBoot(need Needs, hooks []string) {
	i.Boot, i.seenInService = BootFails, time.Time{}
	i.noteUnmet(need, hooks)
	i.endBoot(EndedBadly)
}

// blameHooks is for a boot that already waits for service when the hooks that hold it change.
func (i *Instance) blameHooks() {
	if hooks := i.launchHooks(); i.Outcome.Unmet == NeedsService && i.AwaitsService() && !i.Warm() && len(hooks) > 0 {
		i.noteUnmet(NeedsService, hooks)
	}
}

// releaseBoot lets a boot that waits for service go on, once its load balancer has had time to call it healthy.
func (i *Instance) releaseBoot() {
	if !i.AwaitsService() {
		return
	}
	world := i.cloud.world
	delay := world.Latency("seen-in-service", 15*time.Second)
	i.seenInService = world.Now().Add(delay)
	i.Outcome.Unmet, i.Outcome.Hooks = 0, nil
	if !i.seenInService.Before(i.FirstBoot.Add(i.BootTime)) {
		world.After(delay, i.finishIfDue)
	}
}

func (i *Instance) finishIfDue() {
	if i.Outcome.Ending != "" || !i.Boot.Works() || i.seenInService.After(i.cloud.world.Now()) {
		return
	}
	accepted := i.group != nil && i.cloud.AcceptsSignal != nil && i.cloud.AcceptsSignal(i.group)
	i.Outcome.SignalRefused = i.Needs.Has(NeedsStackOperation) && !accepted
	i.endBoot(EndedWell)
}

func (i *Instance) endBoot(ending Ending) {
	if i.Outcome.Ending == "" {
		i.Outcome.Ending, i.Outcome.Ended = ending, i.cloud.world.Now()
		i.cloud.world.Note(BootEnded{i.subject(), i.Outcome})
		i.planChecks()
	}
}

// halt ends the present boot, finished or not.
func (i *Instance) halt() {
	if i.Boots == 1 && !i.booted() {
		i.Interrupted = true
		i.endBoot(EndedCutShort)
	}
}

// Reboot restarts a running instance's operating system.
func (c *Cloud) Reboot(i *Instance) {
	if i.State == "running" {
		i.halt()
		i.boot()
	}
}
