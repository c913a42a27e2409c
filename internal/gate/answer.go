package gate

import (
	"context"
	"time"

	"github.com/amiroll/amiroll/internal/admission"
)

// decision says whether the stored answer is this visit's own, or may be long out of date.
type decision int

const (
	decidedEarlier decision = iota
	decidedNow
)

// answering reports whether an answer is stored, and has yet to be given.
func answering(boot admission.Boot) bool { return boot.Held() && boot.Hold.Answer != "" }

// carryOut acts on a stored verdict: it is filed, and only then is the hook answered. Each step can be repeated.
func (v *visit) carryOut(ctx context.Context, when decision, limit time.Time) error {
	boot := v.boot
	answering := answering(*boot)
	if !boot.Unfiled && !answering {
		return nil
	}
	if answering && boot.Judging() {
		return v.release(ctx, when)
	}
	verdict := *boot.Verdict
	if boot.Unfiled {
		if err := v.table.AddVerdict(ctx, verdict); err != nil {
			return err
		}
		boot.Unfiled = false
	}
	if answering {
		if err := v.complete(ctx, when); err != nil {
			return err
		}
		if err := v.notify(ctx, verdict); err != nil {
			return err
		}
		boot.Hold.Over = true
	}
	if err := v.saveTracked(ctx, limit); err != nil {
		return err
	}
	v.log.InfoContext(ctx, "verdict", "instance", v.msg.instance, "group", verdict.Group, "image", verdict.Image, "outcome", verdict.Outcome,
		"cause", verdict.Cause, "held", verdict.Held, "refused", verdict.Refused(), "waived", verdict.Waived, "blames", verdict.Blames)
	if answering {
		v.measure(ctx, verdict)
	}
	return nil
}

// release answers the hook for an instance whose verdict is still to come.
func (v *visit) release(ctx context.Context, when decision) error {
	if err := v.complete(ctx, when); err != nil {
		return err
	}
	v.boot.Hold.Over = true
	v.log.InfoContext(ctx, "let go, to be judged in service", "instance", v.msg.instance, "group", v.boot.Group)
	return v.save(ctx)
}

func (v *visit) complete(ctx context.Context, when decision) error {
	hold := v.boot.Hold
	if hold.Token == "" && when == decidedEarlier {
		// Without a token, a late answer would go to whichever action holds the instance by now.
		seen, err := v.sightAfresh(ctx)
		if err != nil {
			return err
		}
		if held(seen.member) && (warm(seen.member) != hold.Warm || (seen.listed() && seen.image() != v.boot.Image)) {
			return nil
		}
	}
	active, err := v.cloud.Complete(ctx, v.action(), hold.Answer)
	if err == nil && !active {
		v.log.InfoContext(ctx, "the lifecycle action was over already", "instance", v.msg.instance, "group", v.boot.Group)
	}
	return err
}
