package engine

import (
	"cmp"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/evidence"
	"github.com/amiroll/amiroll/internal/rollout/hooks"
)

// terminateSurplus comes just before a refresh is cancelled whose instances pass only in service. The batch that it launched
// first is then one too many, and Auto Scaling would end old instances to keep these, which have not passed.
// So it might for those that the gate still holds, if the refresh ends atOnce.
func terminateSurplus(d *rollout.Draft, group string, atOnce bool) {
	found := slices.IndexFunc(d.Workload.Members, func(m fleet.Member) bool { return m.Name == group })
	if found < 0 {
		return
	}
	member, ro := d.Workload.Members[found], d.Record.Rollout
	intent, watched := ro.Refreshes[group], hooks.GuardsByWarmup(d, group)
	if !atOnce && !intent.Control && !passesInService(d, member) {
		return
	}
	// Once an instance's warm-up is over, the one that it replaces may have gone, whatever a stale read shows.
	warming := time.Duration(intent.Preferences.Warmup)*time.Second - rollout.StaleReads
	surplus, spare := -member.Capacity.Desired, -member.Capacity.Desired
	var starting, serving []fleet.Instance
	unjoined := evidence.Unjoined(d, member)
	for _, instance := range member.Instances {
		launched := cmp.Or(instance.Launched, d.Now)
		ours := instance.Image == "" || (launched.After(ro.Started) && slices.Contains(ro.To.List(), instance.Image))
		judgedGood := slices.ContainsFunc(d.Detail.Verdicts[group], func(v fleet.Verdict) bool { return v.Instance == instance.ID && v.Good() })
		unwanted := ours && ((watched && !judgedGood) || (atOnce && instance.Starting()) || d.Unready(member, instance.ID) || slices.Contains(unjoined, instance))
		if intent.Control {
			// A control has done its work, whatever it showed, and no instance that serves should end for it.
			// Beside a scale-out it cannot be told from the other launches, so those that have passed are let be.
			passed := instance.InService() && judgedGood && !d.Unready(member, instance.ID) && !slices.Contains(unjoined, instance)
			unwanted = enteredSince(d, member, instance, intent.First) && (!passed || launchesSince(d, member, intent.First) == 1)
		}
		doubted := unwanted && (instance.Starting() || d.Since(cmp.Or(evidence.InServiceFrom(d, group, instance), d.Now)) < warming)
		switch {
		case instance.InService():
			if surplus, spare = surplus+instance.Units(), spare+instance.Units(); doubted && instance.Image != "" {
				serving = append(serving, instance)
			}
		case instance.Starting() && !instance.Warm():
			if surplus += instance.Units(); doubted {
				starting = append(starting, instance)
			}
		}
	}
	var ending []string
	for _, instance := range append(serving, starting...) {
		if instance.Units() > surplus || (instance.InService() && instance.Units() > spare) {
			continue
		}
		if ending, surplus = append(ending, instance.ID), surplus-instance.Units(); instance.InService() {
			spare -= instance.Units()
		}
	}
	if len(ending) > 0 {
		d.Do(rollout.Action{Kind: rollout.Terminate, On: group, Instances: ending})
	}
}

// passesInService reports whether the group's instances have something left to show once they are in service.
func passesInService(d *rollout.Draft, member fleet.Member) bool {
	return hooks.GuardsByWarmup(d, member.Name) || len(d.Balancers(member)) > 0 || evidence.MustJoin(d, member.Name)
}

func launchesSince(d *rollout.Draft, member fleet.Member, since time.Time) int {
	return len(slices.DeleteFunc(slices.Clone(member.Instances), func(i fleet.Instance) bool {
		return i.Warm() || i.Leaving() || !enteredSince(d, member, i, since)
	}))
}

func enteredSince(d *rollout.Draft, member fleet.Member, instance fleet.Instance, since time.Time) bool {
	return cmp.Or(d.Entered(member.Name, instance), d.Now).After(since)
}
