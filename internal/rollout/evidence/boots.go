package evidence

import (
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/hooks"
)

// JudgeBoots takes in the gate's verdicts on boots of the target since the start.
func JudgeBoots(d *rollout.Draft) {
	ro := d.Record.Rollout
	targets := ro.To.List()
	for _, member := range d.Workload.Members {
		verdicts, _ := d.Verdicts(member.Name)
		for _, verdict := range slices.Backward(verdicts) {
			if verdict.Launched.Before(ro.Started.Truncate(time.Second)) || !slices.Contains(targets, verdict.Image) {
				continue
			}
			ro.Booted, ro.Waived = true, ro.Waived || verdict.Waived
			known := slices.IndexFunc(ro.BadBoots, func(b rollout.BadBoot) bool { return b.Instance == verdict.Instance })
			if known >= 0 {
				// An instance's latest verdict stands.
				ro.BadBoots = slices.Delete(ro.BadBoots, known, known+1)
			}
			if verdict.Refused() && len(ro.BadBoots) < max(hooks.BadBootsKept, d.Policy.Gate.MaxFailures) {
				serving := slices.ContainsFunc(member.Instances, func(i fleet.Instance) bool { return i.ID == verdict.Instance && i.InService() })
				ro.BadBoots = append(ro.BadBoots, rollout.BadBoot{
					Instance: verdict.Instance, Image: verdict.Image, Reason: verdict.Reason, Remedy: verdict.Remedy, Blames: verdict.Blames, Serving: serving,
				})
			}
		}
	}
}

// BadBoots fails the rollout at max_failures, or at the first bad boot that got into service.
func BadBoots(d *rollout.Draft) *rollout.Failure {
	boots := d.Record.Rollout.BadBoots
	blamed := slices.DeleteFunc(slices.Clone(boots), func(b rollout.BadBoot) bool { return !b.Blames })
	blameless := slices.DeleteFunc(slices.Clone(boots), func(b rollout.BadBoot) bool { return b.Blames })
	enough := func(boots []rollout.BadBoot) bool {
		return len(boots) >= max(d.Policy.Gate.MaxFailures, 1) || slices.ContainsFunc(boots, func(b rollout.BadBoot) bool { return b.Serving })
	}
	switch {
	case enough(blamed):
		return &rollout.Failure{Ending: rollout.Ending{Problem: DescribeBoots("bad-boots", blamed)}, Blamed: d.BlamedByBoots()}
	case enough(blameless):
		// Instances that serve unjudged must go; otherwise those that passed may stay.
		serving := slices.ContainsFunc(blameless, func(b rollout.BadBoot) bool { return b.Serving })
		found := &rollout.Failure{Ending: rollout.Ending{Problem: DescribeBoots("gate-blind", blameless), Retry: rollout.RetrySpaced}, Undo: serving}
		if serving {
			// Each attempt puts instances in service that nobody can vouch for, so one a window is enough.
			found.Retry = rollout.RetryEdited
		}
		return found
	}
	return nil
}

func DescribeBoots(code string, boots []rollout.BadBoot) fleet.Problem {
	last := boots[len(boots)-1]
	return rollout.Problemf(code, last.Remedy, "%s of %s did not pass the gate; %s: %s", rollout.Count(len(boots), "boot"), last.Image, last.Instance, last.Reason)
}

// unjudged lists new instances that entered service with no verdict, as in a group that has no hook.
func unjudged(d *rollout.Draft) []fleet.Check {
	ro := d.Record.Rollout
	if d.Policy.GateFor(false).Mode == policy.GateOff || d.Detail == nil {
		return nil
	}
	judged := map[string]bool{}
	for _, verdicts := range d.Detail.Verdicts {
		for _, verdict := range verdicts {
			judged[verdict.Instance] = true
		}
	}
	var checks []fleet.Check
	for _, t := range d.Tracks {
		for _, instance := range t.Instances {
			if instance.InService() && instance.Image == ro.To[t.Handle] && instance.Launched.After(ro.Started) && !judged[instance.ID] {
				checks = append(checks, fleet.Check{Kind: fleet.CheckRunning, Instance: instance.ID, Group: instance.Group, NotBefore: ro.Started})
			}
		}
	}
	return checks
}

func AskAboutUnjudged(d *rollout.Draft) {
	ro := d.Record.Rollout
	if checks := unjudged(d); len(checks) > 0 && d.Since(ro.Checked) >= time.Minute {
		ro.Checked = d.Now
		d.Do(rollout.Action{Kind: rollout.AskGate, On: d.Record.Name, Checks: checks})
	}
}

// AllJudged holds the bake back until each new instance has a verdict, and each group that should serve does.
func AllJudged(d *rollout.Draft) bool {
	if checks := unjudged(d); len(checks) > 0 {
		d.Wait(rollout.Problemf("awaiting-verdicts", "None needed, unless the gate is down.",
			"waiting for the gate's verdict on %s that no hook held", rollout.Count(len(checks), "instance")))
		return false
	}
	for _, member := range d.Workload.Members {
		if member.Capacity.Desired > 0 && !slices.ContainsFunc(member.Instances, fleet.Instance.InService) {
			d.Wait(rollout.Problemf("none-in-service", "See the group's activity history.", "%s has no instance in service yet", member.Name))
			return false
		}
	}
	return true
}
