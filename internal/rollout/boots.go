package rollout

import (
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

const (
	// askAgain is how long a question to the gate may go unanswered before it is repeated.
	askAgain = 3 * time.Minute
	// badBootsKept bounds the record where a large batch fails at once.
	badBootsKept = 100
)

// judgeBoots takes in the gate's verdicts on boots of the target since the start.
func (d *decider) judgeBoots() {
	ro := d.r.Rollout
	targets := ro.To.List()
	for _, member := range d.Workload.Members {
		verdicts, _ := d.verdicts(member.Name)
		for _, verdict := range slices.Backward(verdicts) {
			if verdict.Launched.Before(ro.Started.Truncate(time.Second)) || !slices.Contains(targets, verdict.Image) {
				continue
			}
			ro.Booted, ro.Waived = true, ro.Waived || verdict.Waived
			known := slices.IndexFunc(ro.BadBoots, func(b BadBoot) bool { return b.Instance == verdict.Instance })
			if known >= 0 {
				// An instance's latest verdict stands.
				ro.BadBoots = slices.Delete(ro.BadBoots, known, known+1)
			}
			if verdict.Refused() && len(ro.BadBoots) < max(badBootsKept, d.Policy.Gate.MaxFailures) {
				serving := slices.ContainsFunc(member.Instances, func(i fleet.Instance) bool { return i.ID == verdict.Instance && i.InService() })
				ro.BadBoots = append(ro.BadBoots, BadBoot{verdict.Instance, verdict.Image, verdict.Reason, verdict.Remedy, verdict.Blames, serving})
			}
		}
	}
}

func (d *decider) blamedByBoots() []string {
	var images []string
	for _, boot := range d.r.Rollout.BadBoots {
		if boot.Blames {
			images = append(images, boot.Image)
		}
	}
	return images
}

// badBoots fails the rollout at max_failures, or at the first bad boot that got into service.
func (d *decider) badBoots() *failure {
	boots := d.r.Rollout.BadBoots
	blamed := slices.DeleteFunc(slices.Clone(boots), func(b BadBoot) bool { return !b.Blames })
	blameless := slices.DeleteFunc(slices.Clone(boots), func(b BadBoot) bool { return b.Blames })
	enough := func(boots []BadBoot) bool {
		return len(boots) >= max(d.Policy.Gate.MaxFailures, 1) || slices.ContainsFunc(boots, func(b BadBoot) bool { return b.Serving })
	}
	switch {
	case enough(blamed):
		return &failure{Ending: Ending{Problem: describeBoots("bad-boots", blamed)}, blamed: d.blamedByBoots()}
	case enough(blameless):
		// Instances that serve unjudged must go; otherwise those that passed may stay.
		serving := slices.ContainsFunc(blameless, func(b BadBoot) bool { return b.Serving })
		found := &failure{Ending: Ending{Problem: describeBoots("gate-blind", blameless), Retry: RetrySpaced}, undo: serving}
		if serving {
			// Each attempt puts instances in service that nobody can vouch for, so one a window is enough.
			found.Retry = RetryEdited
		}
		return found
	}
	return nil
}

func describeBoots(code string, boots []BadBoot) fleet.Problem {
	last := boots[len(boots)-1]
	return problem(code, last.Remedy, "%s of %s did not pass the gate; %s: %s", count(len(boots), "boot"), last.Image, last.Instance, last.Reason)
}

// unjudged lists new instances that entered service with no verdict, as in a group that has no hook.
func (d *decider) unjudged() []fleet.Check {
	ro := d.r.Rollout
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
	for _, t := range d.tracks {
		for _, instance := range t.instances {
			if instance.InService() && instance.Image == ro.To[t.Handle] && instance.Launched.After(ro.Started) && !judged[instance.ID] {
				checks = append(checks, fleet.Check{Kind: fleet.CheckRunning, Instance: instance.ID, Group: instance.group, NotBefore: ro.Started})
			}
		}
	}
	return checks
}

func (d *decider) askAboutUnjudged() {
	ro := d.r.Rollout
	if checks := d.unjudged(); len(checks) > 0 && d.since(ro.Checked) >= time.Minute {
		ro.Checked = d.Now
		d.do(Action{Kind: AskGate, On: d.r.Name, Checks: checks})
	}
}

// allJudged holds the bake back until each new instance has a verdict, and each group that should serve does.
func (d *decider) allJudged() bool {
	if checks := d.unjudged(); len(checks) > 0 {
		d.wait(problem("awaiting-verdicts", "None needed, unless the gate is down.",
			"waiting for the gate's verdict on %s that no hook held", count(len(checks), "instance")))
		return false
	}
	for _, member := range d.Workload.Members {
		if member.Capacity.Desired > 0 && !slices.ContainsFunc(member.Instances, fleet.Instance.InService) {
			d.wait(problem("none-in-service", "See the group's activity history.", "%s has no instance in service yet", member.Name))
			return false
		}
	}
	return true
}
