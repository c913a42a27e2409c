package evidence

import (
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/hooks"
	"github.com/amiroll/amiroll/internal/wording"
)

// badBootsKept bounds the record where a large batch fails at once.
const badBootsKept = 100

// judgeBoots takes in the gate's verdicts on boots of the target since the start.
func judgeBoots(d *rollout.Draft) {
	ro := d.Record.Rollout
	targets := ro.To.List()
	for _, member := range d.Workload.Members {
		for _, verdict := range slices.Backward(d.Detail.Verdicts[member.Name]) {
			if verdict.Launched.Before(ro.Started.Truncate(time.Second)) || !slices.Contains(targets, verdict.Image) {
				continue
			}
			if ro == d.Record.OnTrial && hooks.StoppedByPool(member, verdict) {
				// Going back would cure nothing.
				continue
			}
			ro.Booted, ro.Waived = true, ro.Waived || verdict.Waived
			known := slices.IndexFunc(ro.BadBoots, func(b rollout.BadBoot) bool { return b.Instance == verdict.Instance })
			if known >= 0 {
				// An instance's latest verdict stands.
				ro.BadBoots = slices.Delete(ro.BadBoots, known, known+1)
			}
			if verdict.Refused() && len(ro.BadBoots) < max(badBootsKept, d.Policy.Gate.MaxFailures) {
				// One that no hook held got in, though it may have been scaled in again since.
				at := slices.IndexFunc(member.Instances, func(i fleet.Instance) bool { return i.ID == verdict.Instance && !i.Leaving() })
				serving := (at < 0 && !verdict.Held) || (at >= 0 && member.Instances[at].InService())
				ro.BadBoots = append(ro.BadBoots, rollout.BadBoot{
					Instance: verdict.Instance, Image: verdict.Image, Reason: verdict.Reason, Remedy: verdict.Remedy, Blames: blames(d, member, verdict), Serving: serving,
					Group: member.Name, Path: member.Path, Launched: verdict.Launched,
				})
				if verdict.Outcome == fleet.Unreachable {
					ro.BadBoots[len(ro.BadBoots)-1].Unseen = verdict.Decided
				}
			}
		}
	}
}

// blames reports whether a refused boot counts against its image. A group of one that terminates first, one that was empty, and one whose stack
// does not wait have no instance to show that a silent agent is the image's fault, so the control boot must: each further attempt would cost them all again.
func blames(d *rollout.Draft, member fleet.Member, verdict fleet.Verdict) bool {
	outrun := member.RolledBy != fleet.ByAmiroll && !verdict.Held
	alone := (member.Capacity.Desired == 1 && d.TerminatesFirst(member)) || d.Record.Rollout == d.Record.OnTrial || outrun
	return (verdict.Blames || (verdict.Unwitnessed && alone)) && !hooks.StoppedByPool(member, verdict) && !spoiltByHook(d, member, verdict)
}

// spoiltByHook reports whether an inline hook held a boot whose scripts cannot work under one, before the gate knew to let it go.
func spoiltByHook(d *rollout.Draft, member fleet.Member, verdict fleet.Verdict) bool {
	return verdict.Held && breaksUnderHook(d, member)
}

// breaksUnderHook goes by the boot's scripts, unless the policy says that they are to be held all the same.
func breaksUnderHook(d *rollout.Draft, member fleet.Member) bool {
	_, ruledOut := member.Boot.RulesOutHook()
	return ruledOut && d.Policy.Gate.Hold != policy.HoldAlways
}

// BadBoots fails the rollout at max_failures, or at the first bad boot that got into service.
func BadBoots(d *rollout.Draft) *rollout.Failure {
	judgeBoots(d)
	boots := d.Record.Rollout.BadBoots
	blamed := slices.DeleteFunc(slices.Clone(boots), func(b rollout.BadBoot) bool { return !b.Blames })
	blameless := slices.DeleteFunc(slices.Clone(boots), func(b rollout.BadBoot) bool { return b.Blames })
	enough := func(boots []rollout.BadBoot) bool {
		return len(boots) >= max(d.Policy.Gate.MaxFailures, 1) || slices.ContainsFunc(boots, func(b rollout.BadBoot) bool { return b.Serving })
	}
	switch {
	case enough(blamed):
		return d.Record.Rollout.BootFailure(rollout.InstancesFailed, DescribeBoots("bad-boots", blamed))
	case slices.ContainsFunc(blameless, func(b rollout.BadBoot) bool { return b.Serving }):
		why := DescribeBoots("gate-blind", blameless)
		why.Remedy += " The rollout is tried again in the next window. To try sooner, run " + d.Record.Command("refresh") + "."
		return rollout.Unjudged.Failure(why)
	case enough(blameless):
		// Those that passed may stay.
		return rollout.Transient.Failure(DescribeBoots("gate-blind", blameless))
	}
	return nil
}

// DescribeBoots words some bad boots by the last of them.
func DescribeBoots(code string, boots []rollout.BadBoot) fleet.Problem {
	last := boots[len(boots)-1]
	return rollout.Problemf(code, last.Remedy, "%s of %s did not pass the gate; %s: %s", wording.Count(len(boots), "boot"), last.Image, last.Instance, last.Reason)
}

// unjudged lists new instances that entered service with no verdict, as in a group that has no hook.
func unjudged(d *rollout.Draft) []fleet.BootCheck {
	ro := d.Record.Rollout
	if d.Policy.GateFor(false).Mode == policy.GateOff || d.Detail == nil {
		return nil
	}
	var checks []fleet.BootCheck
	for _, ref := range d.ImageRefs {
		for _, instance := range ref.Instances {
			verdicts, read := d.Verdicts(instance.Group)
			isNew := instance.InService() && instance.Image == ro.To[ref.Name] && instance.Launched.After(ro.Started)
			if read && isNew && !slices.ContainsFunc(verdicts, func(v fleet.Verdict) bool { return v.Instance == instance.ID }) {
				checks = append(checks, fleet.BootCheck{Kind: fleet.CheckRunning, Instance: instance.ID, Group: instance.Group, NotBefore: ro.Started})
			}
		}
	}
	return checks
}

// lookAgain is how long after the gate has failed to reach an instance it is asked to try again.
const lookAgain = 5 * time.Minute

// unseen lists the instances in service that it is time to try again.
func unseen(d *rollout.Draft) []fleet.BootCheck {
	var checks []fleet.BootCheck
	for _, ref := range d.ImageRefs {
		for _, instance := range ref.Instances {
			verdict, _ := VerdictOn(d, instance.Group, instance.ID)
			awaited := slices.ContainsFunc(d.Record.Rollout.BadBoots, func(boot rollout.BadBoot) bool { return boot.Instance == instance.ID && !boot.Unseen.IsZero() })
			if awaited && instance.InService() && verdict.Instance != "" && d.Since(verdict.Decided) >= lookAgain {
				checks = append(checks, fleet.BootCheck{Kind: fleet.CheckRunning, Instance: instance.ID, Group: instance.Group, NotBefore: verdict.Decided.Add(time.Second)})
			}
		}
	}
	return checks
}

// AskAboutUnjudged has the gate judge them, once a minute.
func AskAboutUnjudged(d *rollout.Draft) {
	ro := d.Record.Rollout
	if checks := append(unjudged(d), unseen(d)...); len(checks) > 0 && d.Since(ro.Checked) >= time.Minute {
		ro.Checked = d.Now
		d.Do(rollout.Action{Kind: rollout.AskGate, On: d.Record.Name, Checks: checks})
	}
}

// RefusalsMadeGood waits, where the gate's last word in a group was against the target, for the launch that takes that one's place.
func RefusalsMadeGood(d *rollout.Draft) bool {
	for _, member := range d.Workload.Members {
		verdicts := d.Detail.Verdicts[member.Name]
		if len(verdicts) == 0 || d.Since(verdicts[0].Decided) > d.Policy.Gate.LongestWait()+rollout.LostAfter {
			continue
		}
		last := verdicts[0].Instance
		refused := slices.ContainsFunc(d.Record.Rollout.BadBoots, func(boot rollout.BadBoot) bool { return boot.Instance == last && boot.Blames })
		if refused && (member.Short() || slices.ContainsFunc(member.Instances, fleet.Instance.Starting)) {
			d.Wait(rollout.Problemf("awaiting-verdicts", rollout.NoRemedyNeeded, "the last boot in %s, of %s, did not pass the gate; waiting for the next", member.Name, last))
			return false
		}
	}
	return true
}

// AllJudged reports whether each new instance has a verdict, and otherwise waits for them.
func AllJudged(d *rollout.Draft) bool {
	if checks := unjudged(d); len(checks) > 0 {
		d.Wait(rollout.Problemf("awaiting-verdicts", "None needed, unless the gate is down.",
			"waiting for the gate's verdict on %s that no hook held", wording.Count(len(checks), "instance")))
		return false
	}
	return true
}
