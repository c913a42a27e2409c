package gate

import (
	"context"
	"time"

	"github.com/amiroll/amiroll/internal/admission"
	"github.com/amiroll/amiroll/internal/fleet"
)

// conclude turns an evaluation that is over into a verdict and an answer, and stores them.
func (v *visit) conclude(ctx context.Context, ended admission.Ending, rules admission.Rules, limit time.Time) error {
	if ended.Outcome == fleet.Passed {
		return v.storeVerdict(ctx, ended, rules, admission.Circumstances{}, limit)
	}
	// Anything but a pass is decided on the rules and the instance as they are now.
	v.rulebook.forget(v.boot.Group)
	rules, waiting, err := v.readRules(ctx)
	if err != nil {
		return err
	}
	ended, over := v.boot.End(rules, v.clock.Now())
	if !over || (waiting && !rules.Bypassed) {
		return nil
	}
	if why := v.boot.ReleaseDue(rules, v.clock.Now()); why != admission.KeepHolding {
		return v.letGo(ctx, why, rules, limit)
	}
	ended, gone, err := v.confirm(ctx, ended)
	if err != nil || gone {
		return err
	}
	ended, around, err := v.circumstances(ctx, ended, rules)
	if err != nil {
		return err
	}
	return v.storeVerdict(ctx, ended, rules, around, limit)
}

func (v *visit) storeVerdict(ctx context.Context, ended admission.Ending, rules admission.Rules, around admission.Circumstances, limit time.Time) error {
	verdict := v.boot.Weigh(v.msg.instance, ended, rules, around, v.clock.Now())
	if admission.FailsHook(verdict) {
		if err := v.failProbation(ctx, rules); err != nil {
			return err
		}
	}
	v.boot.Conclude(verdict, rules)
	return v.saveTracked(ctx, limit)
}

// confirm looks at the instance before a bad verdict: one that is being shut down fails through no fault of its own.
func (v *visit) confirm(ctx context.Context, ended admission.Ending) (_ admission.Ending, gone bool, err error) {
	if ended.StoodAside() {
		return ended, false, nil
	}
	seen, err := v.sightAfresh(ctx)
	if err != nil {
		return ended, false, err
	}
	if why := seen.gone(); why != "" {
		// One that is still held has stopped itself, or has been started more lately than EC2 shows.
		if v.boot.Held() && (!seen.listed() || seen.machine.State == "stopped") {
			if active, err := v.cloud.Heartbeat(ctx, v.action()); err != nil || active {
				return ended, false, err
			}
		}
		v.giveUp(ctx, why)
		return ended, true, nil
	}
	if !seen.machine.HasProfile {
		ended = ended.WithoutProfile()
	}
	return ended, false, nil
}
