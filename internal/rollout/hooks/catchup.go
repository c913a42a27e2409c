package hooks

import (
	"cmp"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

// mostAwaited bounds the record where a large group launches at once.
const mostAwaited = 200

// askAgain is how long a question to the gate may go unanswered before it is repeated.
const askAgain = 3 * time.Minute

// leastAsked is how often it is asked, however long that takes.
const leastAsked = 5

// catchUpOnLaunches has the gate judge those launches of a group, while it was watched, that no event has told it of:
// events get lost, and an instance that leaves a running warm pool sends none.
func catchUpOnLaunches(d *rollout.Draft, member fleet.Member, gate *rollout.GroupGate) {
	settings := gate.Settings(d.Policy)
	// Those that got in before the hook came back are still to be judged.
	unheld := func(i fleet.Instance) bool {
		return settings.Watched() || gate.Hook == rollout.HookNone || (!i.Warm() && i.Launched.Before(gate.Attached.Add(rollout.StaleReads)))
	}
	caughtUp := gate.Hook != rollout.HookNone && len(gate.Awaited) == 0 && !slices.ContainsFunc(member.Instances, func(i fleet.Instance) bool {
		return unheld(i) && i.Launched.After(gate.NotedUpTo)
	})
	if !settings.Watched() && (caughtUp || gate.NotedUpTo.IsZero() || !judges(d, member)) {
		gate.Awaited, gate.NotedUpTo = nil, time.Time{}
		return
	}
	if gate.NotedUpTo.IsZero() {
		gate.NotedUpTo = d.Now
	}
	verdicts, read := d.Verdicts(member.Name)
	noted, before := gate.NotedUpTo, gate.Awaited
	gate.Awaited = nil
	var checks []fleet.BootCheck
	for _, instance := range member.Instances {
		gate.NotedUpTo = fleet.Later(gate.NotedUpTo, instance.Launched)
		wait, awaited := before[instance.ID]
		judged := slices.ContainsFunc(verdicts, func(v fleet.Verdict) bool { return v.Instance == instance.ID })
		// Only the latest verdicts are read, so one may never show. A question is counted before it is sent, and the roller may then go down.
		givenUp := wait.Times >= leastAsked && d.Since(wait.Since) > settings.LongestWait()+fleet.HookTimeout
		isNew := unheld(instance) && (instance.Launched.After(noted) || instance.Warm())
		if (!awaited || instance.Warm()) && !isNew || (judged && !instance.Warm()) || givenUp || instance.Leaving() || len(gate.Awaited) >= mostAwaited {
			continue
		}
		if read && instance.InService() && d.Since(fleet.Later(instance.Launched, wait.Asked)) >= askAgain {
			wait = rollout.AwaitedVerdict{Since: cmp.Or(wait.Since, d.Now), Asked: d.Now, Times: wait.Times + 1}
			checks = append(checks, fleet.BootCheck{Kind: fleet.CheckRunning, Instance: instance.ID, Group: member.Name})
		}
		rollout.Put(&gate.Awaited, instance.ID, wait)
	}
	if len(checks) > 0 {
		d.Do(rollout.Action{Kind: rollout.AskGate, On: member.Name, Checks: checks})
	}
}

// outageOver is how long after an outage hid a boot from the gate it is asked to look again.
const outageOver = 15 * time.Minute

// askAfterOutage keeps a group from staying blocked, until its next launch, for an instance in service that only a failing call kept the gate from.
func askAfterOutage(d *rollout.Draft, member fleet.Member, gate rollout.GroupGate) {
	verdicts, _ := d.Verdicts(member.Name)
	if gate.Trouble.Kind != rollout.LaunchesRefused || len(verdicts) == 0 || d.Record.Rollout != nil {
		return
	}
	last := verdicts[0]
	serves := slices.ContainsFunc(member.Instances, func(i fleet.Instance) bool { return i.ID == last.Instance && i.InService() })
	if serves && fleet.FaultKindOf(last.Cause) != "" && d.Since(last.Decided) >= outageOver {
		check := fleet.BootCheck{Kind: fleet.CheckRunning, Instance: last.Instance, Group: member.Name, NotBefore: last.Decided.Add(time.Second)}
		d.Do(rollout.Action{Kind: rollout.AskGate, On: member.Name, Checks: []fleet.BootCheck{check}})
	}
}
