package admission

import (
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
)

// recent is the longest that a boot's start may precede the hook that holds it.
const recent = 15 * time.Minute

// Instance is what Auto Scaling and EC2 say of an instance.
type Instance struct {
	Group, Image, Source string
	Windows, Warm        bool
	// Launched is when EC2 last started it.
	Launched time.Time
	// Gone says why it cannot be judged; empty if it can.
	Gone string
}

// Launch is what the message that led to a hold says of it.
type Launch struct {
	Group                   string
	Sent                    time.Time
	FromPool, NewRootVolume bool
}

// OpenHold puts a live action in the record, with an evaluation for its verdict. It reports false if the
// action was there already and only its token is new.
func (b *Boot) OpenHold(hold Hold, launch Launch, seen Instance) bool {
	if old := b.Hold; b.Held() && old.Token == "" && old.Warm == hold.Warm && b.Image == seen.Image {
		old.Token, old.Beat = hold.Token, hold.Beat
		return false
	}
	now := hold.Beat
	same := b.sameRootVolume(launch, seen, now)
	if underWay := same && b.Hold == nil && b.Judging() && !launch.FromPool; !underWay {
		eval := b.newEvaluation(now)
		eval.Resumed = same && b.Verdict != nil
		eval.Restarted = seen.Launched.After(eval.After)
		b.Evaluation, b.Launched = eval, b.began(launch, seen)
	}
	if !same {
		b.Verdict = nil
	}
	b.describe(launch.Group, seen)
	b.Evaluation.Started = seen.Launched
	b.Hold, b.Pooled = &hold, b.Pooled || hold.Warm || launch.FromPool
	return true
}

// sameRootVolume reports whether what the record says is about the boot, or the first boot, of what is now held.
func (b *Boot) sameRootVolume(launch Launch, seen Instance, now time.Time) bool {
	switch {
	case launch.NewRootVolume || b.Image != seen.Image:
		return false
	case b.Pooled || launch.FromPool:
		// Auto Scaling replaces no root volumes in a group with a warm pool.
		return true
	}
	return b.Hold == nil && now.Sub(b.Launched) < recent
}

// began is when a held boot started. EC2's launch time is long past for an instance that was
// attached, ran in a warm pool or had its root volume replaced.
func (b *Boot) began(launch Launch, seen Instance) time.Time {
	if launch.NewRootVolume || launch.Sent.Sub(seen.Launched) > recent || (b.Hold != nil && !seen.Launched.After(b.Launched)) {
		return launch.Sent
	}
	return seen.Launched
}

// OpenEvaluation begins the work towards a verdict on an instance that no hook holds, unless that is under way.
func (b *Boot) OpenEvaluation(seen Instance, now time.Time) {
	if b.Judging() {
		return
	}
	if seen.Gone != "" {
		b.Gone, b.GoneAt = seen.Gone, now
		return
	}
	b.Evaluation = b.newEvaluation(now)
	if b.Image != seen.Image {
		b.Verdict = nil
	}
	b.Launched = fleet.Later(b.Launched, seen.Launched)
	b.describe(seen.Group, seen)
	b.Pooled = b.Pooled || seen.Warm
}

func (b *Boot) newEvaluation(now time.Time) *Evaluation {
	eval := &Evaluation{Since: now}
	if b.Verdict != nil {
		eval.After = b.Verdict.Decided
	}
	return eval
}

func (b *Boot) describe(group string, seen Instance) {
	b.Group, b.Image, b.Windows = group, seen.Image, seen.Windows
	b.Source, b.Gone, b.GoneAt = seen.Source, "", time.Time{}
}
