package gate

import (
	"context"
	"time"

	"github.com/amiroll/amiroll/internal/admission"
	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

// evaluate takes one step towards the verdict.
func (v *visit) evaluate(ctx context.Context, rules admission.Rules, waiting bool, limit time.Time) error {
	if err := v.beat(ctx, limit); err != nil || !v.boot.Judging() {
		return err
	}
	if !v.boot.StandsAside(rules) {
		if waiting {
			v.log.WarnContext(ctx, "waiting for the group's policy", "instance", v.msg.instance, "group", v.boot.Group, "error", rules.Unreadable)
			return nil
		}
		if rules.Gate.Mode == policy.GateProbe {
			v.probe(ctx, rules)
		}
		if why := v.boot.ReleaseDue(rules, v.clock.Now()); why != admission.KeepHolding {
			return v.letGo(ctx, why, rules, limit)
		}
	}
	ended, over := v.boot.End(rules, v.clock.Now())
	if !over {
		return nil
	}
	if waits, err := v.awaitsHealth(ctx, ended, rules); waits || err != nil {
		return err
	}
	return v.conclude(ctx, ended, rules, limit)
}

// beat keeps the hook from timing out, but not past the time by which a working gate has answered.
func (v *visit) beat(ctx context.Context, limit time.Time) error {
	hold, now := v.boot.Hold, v.clock.Now()
	if !v.boot.Held() || !beatDue(*hold, v.msg.kind == commandEnded, now) || now.After(limit) {
		return nil
	}
	// Written first, so that a gate that cannot write lets the hook's default result apply.
	last := hold.Beat
	hold.Beat = now
	if err := v.saveTracked(ctx, limit); err != nil {
		hold.Beat = last
		return err
	}
	active, err := v.cloud.Heartbeat(ctx, v.action())
	if err != nil {
		hold.Beat = last
		if cloud.FaultOf(err).Kind != fleet.Transient {
			return err
		}
		v.batch.noteFault(err)
		v.log.WarnContext(ctx, "a heartbeat failed", "instance", v.msg.instance, "error", err)
		return nil
	}
	if active {
		return nil
	}
	hold.Over = true
	v.log.InfoContext(ctx, "the hook no longer holds the instance", "instance", v.msg.instance, "group", v.boot.Group)
	seen, err := v.sightAfresh(ctx)
	if err == nil && seen.gone() != "" {
		v.giveUp(ctx, seen.gone())
	}
	return err
}

func (v *visit) giveUp(ctx context.Context, why string) {
	v.log.InfoContext(ctx, "no verdict", "instance", v.msg.instance, "group", v.boot.Group, "why", why)
	v.boot.GiveUp(v.msg.instance, why, v.clock.Now())
}
