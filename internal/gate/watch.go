package gate

import (
	"context"
	"errors"
	"time"

	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/cloudinit"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/store"
)

// watch takes one step towards the verdict.
func (v *visit) watch(ctx context.Context) error {
	rules, err := v.rulebook.rules(ctx, v.boot.Group, v.boot.Source)
	if err != nil {
		return err
	}
	rules = withinProbation(*v.boot, rules)
	waiting := awaitRules(v.boot.Watch, rules.unreadable != nil, v.clock.Now())
	v.limit = lastChance(*v.boot, rules.gate)
	if err := v.beat(ctx); err != nil || !v.boot.Judging() {
		return err
	}
	if _, aside := standAside(*v.boot, rules); !aside {
		if waiting {
			v.log.WarnContext(ctx, "waiting for the group's policy", "instance", v.instance, "group", v.boot.Group, "error", rules.unreadable)
			return nil
		}
		if _, over := end(*v.boot, rules, v.clock.Now()); !over && rules.gate.Mode == policy.GateProbe {
			v.collect(ctx, rules)
			v.send(ctx, rules)
		}
		if why := releaseOf(*v.boot, rules, v.clock.Now()); why != keepHolding {
			return v.letGo(ctx, why, rules)
		}
	}
	if _, over := end(*v.boot, rules, v.clock.Now()); !over {
		return nil
	}
	return v.conclude(ctx, rules)
}

// beat keeps the hook from timing out, but not past the time by which a working gate has answered.
func (v *visit) beat(ctx context.Context) error {
	hold, now := v.boot.Hold, v.clock.Now()
	if !v.boot.Held() || !beatDue(*hold, now) || now.After(v.limit) {
		return nil
	}
	// Written first, so that a gate that cannot write lets the hook's default result apply.
	last := hold.Beat
	hold.Beat = now
	v.track()
	if err := v.save(ctx); err != nil {
		hold.Beat = last
		return err
	}
	active, err := v.cloud.Heartbeat(ctx, v.action())
	if err != nil {
		hold.Beat = last
		if cloud.FaultOf(err).Kind != fleet.Transient {
			return err
		}
		v.noteFault(err)
		v.log.WarnContext(ctx, "a heartbeat failed", "instance", v.instance, "error", err)
		return nil
	}
	if active {
		return nil
	}
	hold.Over = true
	v.log.InfoContext(ctx, "the hook no longer holds the instance", "instance", v.instance, "group", v.boot.Group)
	seen, err := v.sightAfresh(ctx)
	if err == nil && seen.gone() != "" {
		v.giveUp(ctx, seen.gone())
	}
	return err
}

func (v *visit) giveUp(ctx context.Context, why string) {
	v.log.InfoContext(ctx, "no verdict", "instance", v.instance, "group", v.boot.Group, "why", why)
	if v.boot.Judging() && v.boot.Watch.FailedProbation {
		// The roller learns of a failed probation only from a verdict.
		v.boot.Verdict, v.boot.Unfiled = &fleet.Verdict{
			Instance: v.instance, Group: v.boot.Group, Image: v.boot.Image, Launched: v.boot.Launched, Decided: v.clock.Now(),
			Outcome: fleet.Unsupported, Cause: "gone", Reason: "the boot was not judged: " + why, Acceptable: true, Probation: fleet.ProbationFailed,
		}, true
	}
	v.boot.Watch, v.boot.Gone, v.boot.GoneAt = nil, why, v.clock.Now()
	if v.boot.Held() {
		v.boot.Hold.Over = true
	}
}

// collect reads the result of the stored command. Its event says only that there may be one.
func (v *visit) collect(ctx context.Context, rules rules) {
	watch := v.boot.Watch
	probe := watch.Probe
	if probe == nil {
		return
	}
	if probe.Document != rules.document(v.settings.Prefix) {
		watch.Probe, watch.Tried = nil, time.Time{}
		return
	}
	step := cloudinit.Linux
	if v.boot.Windows {
		step = cloudinit.Windows
	}
	var result cloud.CommandResult
	ok := v.callSSM(ctx, rules, func() (err error) {
		result, err = v.cloud.CommandResult(ctx, probe.Command, v.instance, step)
		return err
	})
	now := v.clock.Now()
	if !ok || (!result.Final && now.Before(probe.Until.Add(probeSlack))) {
		return
	}
	watch.Probe = nil
	asOf := probe.Until
	if now.Before(probe.Until) {
		asOf, watch.Tried = now, time.Time{}
		// A probe that ends at once, as in a shutdown, must not set off a chain of them.
		v.resting = now.Sub(probe.Sent) < poll
	}
	if report, err := cloudinit.ParseReport(result.Output); err == nil {
		note(watch, judgeReport(report, v.instance, rules.gate), asOf)
	} else if result.Ran {
		watch.Garbled = true
		v.log.WarnContext(ctx, "a probe printed no report", "instance", v.instance, "command", probe.Command, "error", err)
	}
}

// send starts a probe, which waits on the instance so that its end is the news of the boot's.
func (v *visit) send(ctx context.Context, rules rules) {
	watch, now := v.boot.Watch, v.clock.Now()
	if _, over := end(*v.boot, rules, now); over || watch.Probe != nil || v.resting {
		return
	}
	due := deadline(*v.boot, rules.gate)
	wait, document := probeWait(due, now), rules.document(v.settings.Prefix)
	var command string
	v.callSSM(ctx, rules, func() (err error) {
		command, err = v.cloud.SendProbe(ctx, v.instance, document, wait, rules.gate.LogTail)
		if errors.Is(err, cloud.ErrUnregistered) {
			return nil
		}
		return err
	})
	covered := v.clock.Now()
	if command != "" {
		covered = covered.Add(wait)
		watch.Probe, watch.Accepted = &store.Probe{Command: command, Document: document, Sent: v.clock.Now(), Until: covered}, true
	}
	if !covered.Before(due) {
		watch.Tried = covered
	}
}

// callSSM notes a failure in the watch, where it becomes evidence, and reports whether the call worked.
func (v *visit) callSSM(ctx context.Context, rules rules, call func() error) bool {
	err := v.ssmDown
	if err == nil {
		err = call()
	}
	watch, now := v.boot.Watch, v.clock.Now()
	if err == nil {
		if watch.Failing() {
			watch.Recovered = now
		}
		return true
	}
	v.noteFault(err)
	fault := cloud.FaultOf(err)
	if fault.Kind == fleet.Transient {
		v.ssmDown = err
	}
	if !watch.Failing() {
		v.log.WarnContext(ctx, "Run Command is failing", "instance", v.instance, "error", err)
	}
	problem := fault.Problem()
	watch.Trouble, watch.Throttled, watch.Recovered = &problem, cloud.IsThrottle(err), time.Time{}
	if !now.Before(deadline(*v.boot, rules.gate)) {
		watch.Tried = now
	}
	return false
}
