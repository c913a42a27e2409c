package gate

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/amiroll/amiroll/internal/admission"
	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/store"
)

const (
	recordLife = 30 * 24 * time.Hour
	// A first boot cannot be judged again once its instance has left a warm pool, or where it has no agent.
	longRecordLife = 400 * 24 * time.Hour
)

// visit is one delivery of one message, and the record of the instance that it names.
type visit struct {
	*Handler
	batch *batch
	msg   message
	// group is the message's, until Auto Scaling has said which holds the instance.
	group  string
	record *store.Record[admission.Boot]
	boot   *admission.Boot
	// rules is nil until they have been read.
	rules *admission.Rules
}

// progress is what a visit has learnt about when its message is wanted again.
type progress struct {
	// early is set when the message came before there was anything to do.
	early bool
	// limit is the latest that the evaluation can end; zero where the rules were not read.
	limit time.Time
}

// run returns how soon the message is wanted again.
func (v *visit) run(ctx context.Context) (time.Duration, error) {
	record, err := v.readRecord(ctx)
	if err != nil {
		return 0, err
	}
	v.record, v.boot = record, &record.Value
	if v.msg.kind == commandEnded && !v.awaitsCommand() && v.boot.Tracker != v.msg.id {
		return 0, nil
	}
	if eval, now := v.boot.Evaluation, v.clock.Now(); eval != nil && !tracked(*v.boot, now) && now.After(eval.Since) {
		// The gate has been away. What happened meanwhile must be looked at before any deadline counts.
		eval.Since = now
	}
	made, err := v.advance(ctx)
	if errors.Is(err, store.ErrConflict) {
		return 0, err
	}
	again := sooner(v.track(made.limit), v.retry(made.early))
	if saveErr := v.save(ctx); saveErr != nil {
		return 0, saveErr
	}
	v.seen.put(v.msg.instance, *v.boot, v.clock.Now(), seenAge)
	return again, err
}

// sooner is the shorter of two pauses, of which zero is none.
func sooner(a, b time.Duration) time.Duration { return cmp.Or(min(a, b), a, b) }

// advance takes the record as far as it can go now. Its progress counts even beside an error.
func (v *visit) advance(ctx context.Context) (made progress, err error) {
	// What an earlier visit decided comes first: a new action must not overwrite it.
	if err := v.carryOut(ctx, decidedEarlier, made.limit); err != nil {
		return made, err
	}
	if made.early, err = v.discover(ctx); err != nil || !v.boot.Judging() || (!v.drives() && v.msg.kind != checkHeld) {
		return made, err
	}
	// A check is how a bypass reaches an instance between two deliveries of its tracker.
	rules, waiting, err := v.readRules(ctx)
	if err != nil || (!v.drives() && !v.boot.StandsAside(rules)) {
		return made, err
	}
	made.limit = v.boot.LastChance(rules.Gate)
	if err := v.evaluate(ctx, rules, waiting, made.limit); err != nil {
		return made, err
	}
	return made, v.carryOut(ctx, decidedNow, made.limit)
}

// readRules returns the rules for this boot, and whether to wait for a policy that cannot be read.
func (v *visit) readRules(ctx context.Context) (rules admission.Rules, waiting bool, err error) {
	if rules, err = v.rulebook.rules(ctx, v.boot.Group, v.boot.Source); err != nil {
		return rules, false, err
	}
	rules = v.boot.WithinProbation(rules)
	v.rules = &rules
	return rules, v.boot.Evaluation.AwaitRules(rules, v.clock.Now()), nil
}

func (v *visit) awaitsCommand() bool {
	eval := v.boot.Evaluation
	return eval != nil && eval.Probe != nil && eval.Probe.Command == v.msg.command
}

// drives reports whether this message is to carry the evaluation on. A mere repeat leaves that to the tracker.
func (v *visit) drives() bool {
	return v.msg.kind == commandEnded || v.msg.kind == selfReport || v.boot.Tracker == v.msg.id || !tracked(*v.boot, v.clock.Now())
}

// track keeps one message in the queue for as long as there is work: this one, unless another is coming back.
// It returns how soon that needs this message again, or zero.
func (v *visit) track(limit time.Time) time.Duration {
	boot, now := v.boot, v.clock.Now()
	if !boot.Unfinished() {
		boot.Tracker, boot.Due = "", time.Time{}
		return 0
	}
	look := now
	if boot.Judging() && v.rules != nil && !boot.Unfiled && !answering(*boot) {
		look = boot.NextLook(*v.rules, now)
	}
	again := pause(v.msg.receives, *boot, now, look, limit)
	// The end of a probe can leave work that must not wait for an idle tracker.
	takesOver := v.msg.kind == commandEnded && again < idlePoll
	if boot.Tracker != v.msg.id && tracked(*boot, now) && !takesOver {
		return 0
	}
	back := now.Add(again)
	if boot.Judging() && boot.Evaluation.Probe != nil {
		// No deadline counts while a probe waits, so the deliveries until then need write nothing.
		back = fleet.Later(back, boot.Evaluation.Probe.Until)
	}
	if boot.Tracker = v.msg.id; back.After(boot.Due) {
		boot.Due = fleet.Later(back, now.Add(dueMargin))
	}
	return again
}

// retry is how soon a message that is not the tracker is wanted again, or zero.
func (v *visit) retry(early bool) time.Duration {
	switch {
	case early:
		return poll
	case v.msg.kind == commandEnded && v.awaitsCommand() && v.msg.receives <= resultReceives:
		// The event can arrive before the result can be read.
		return atOnce
	}
	return 0
}

// saveTracked stores the record with a tracker, so that work is never stored without a message to finish it.
func (v *visit) saveTracked(ctx context.Context, limit time.Time) error {
	v.track(limit)
	return v.save(ctx)
}

// save writes the record if it has changed. An instance that is none of the gate's business gets none.
func (v *visit) save(ctx context.Context) error {
	if !v.record.Exists() && *v.boot == (admission.Boot{}) {
		return nil
	}
	life := recordLife
	if v.boot.Pooled || v.boot.Reports {
		life = longRecordLife
	}
	v.record.Expires = v.clock.Now().Add(life)
	return store.Save(ctx, v.table, v.record)
}

func (v *visit) action() cloud.LifecycleAction {
	return cloud.LifecycleAction{Group: v.boot.Group, Instance: v.msg.instance, Token: v.boot.Hold.Token}
}
