package rollout

import (
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

// reaction is how long a verdict may take to be given, and then to have a refresh cancelled.
const reaction = 3 * time.Minute

// WhyWatched says why the group's launches are judged in service; empty if they are not.
func (g GroupGate) WhyWatched(rules policy.Policy) string {
	switch {
	case !g.Settings(rules).Watched():
		return ""
	case rules.Gate.Hold == policy.HoldNever:
		return "the policy's gate.hold is never"
	}
	return g.CannotHold.Reason
}

// guardsByWarmup reports whether only a refresh's warm-up keeps the group's old instances from ending for bad ones.
func (d *decider) guardsByWarmup(group string) bool {
	settings := d.r.Groups[group].Settings(d.Policy)
	return settings.Watched() && settings.Enforce && !d.bypassed()
}

// warmup is how long a refresh must wait after each batch is in service, where the group's own setting will not do.
// Waiting out the gate's timeout in every batch would take hours, so that is done only once a boot has been too slow.
func (d *decider) warmup(member fleet.Member) time.Duration {
	if !d.guardsByWarmup(member.Name) {
		return 0
	}
	gate := d.r.Groups[member.Name]
	verdict := d.Policy.Gate.LongestWait() + reaction
	if ro := d.r.Rollout; !gate.SlowBoots || (ro != nil && ro.Undo != nil) {
		verdict = min(verdict, bootAllowance(slices.Max(append([]time.Duration{gate.BootTime}, d.r.Boots...))))
	}
	return max(verdict+reaction, member.Warmup).Round(time.Second)
}

// outrunsVerdicts finds a refresh of a watched group that is about to end an instance for one that has not been judged.
func (d *decider) outrunsVerdicts() *failure {
	for _, member := range d.Workload.Members {
		refresh := d.ourRefresh(member.Name)
		if refresh == nil || !refresh.Active() || !d.guardsByWarmup(member.Name) {
			continue
		}
		warmup := time.Duration(d.r.Rollout.Refreshes[member.Name].Preferences.Warmup) * time.Second
		if warmup == 0 {
			return &failure{Ending: Ending{Retry: RetrySpaced, Problem: problem("now-watched", "None needed: it is tried again, with a warm-up that covers the boot.",
				"launches of %s are no longer held, and its refresh would not wait for their verdicts", member.Name)}}
		}
		for _, instance := range member.Instances {
			late := d.since(instance.Launched) >= warmup-reaction
			if late && slices.ContainsFunc(d.unjudged(), func(check fleet.Check) bool { return check.Instance == instance.ID }) {
				gate := d.r.Groups[member.Name]
				gate.SlowBoots = true
				d.r.Groups[member.Name] = gate
				return &failure{Ending: Ending{Retry: RetrySpaced, Problem: problem("boot-unjudged", "None needed, unless the gate is down: it is tried again, with a longer warm-up.",
					"%s had no verdict as the warm-up of %s was running out", instance.ID, member.Name)}}
			}
		}
	}
	return nil
}

// unjudgedWhereWatched reports whether the rollout has put an instance in service, in a watched group, that has no verdict.
func (d *decider) unjudgedWhereWatched() bool {
	return slices.ContainsFunc(d.unjudged(), func(check fleet.Check) bool { return d.guardsByWarmup(check.Group) })
}

// terminateSurplus comes just before a watched group's refresh is cancelled. The batch that it launched first is then
// one too many, and Auto Scaling would end old instances to keep these, which have not passed.
func (d *decider) terminateSurplus(group string) {
	found := slices.IndexFunc(d.Workload.Members, func(m fleet.Member) bool { return m.Name == group })
	if found < 0 || !d.guardsByWarmup(group) {
		return
	}
	member, ro := d.Workload.Members[found], d.r.Rollout
	surplus, spare := -member.Capacity.Desired, -member.Capacity.Desired
	var starting, serving []fleet.Instance
	for _, instance := range member.Instances {
		passed := slices.ContainsFunc(d.Detail.Verdicts[group], func(v fleet.Verdict) bool { return v.Instance == instance.ID && v.Good() })
		doubted := !passed && (instance.Image == "" || instance.Launched.After(ro.Started) && slices.Contains(ro.To.List(), instance.Image))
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
		d.do(Action{Kind: Terminate, On: group, Instances: ending})
	}
}
