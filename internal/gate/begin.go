package gate

import (
	"time"

	"github.com/amiroll/amiroll/internal/store"
)

// recent is the longest that a boot's start may precede the hook that holds it.
const recent = 15 * time.Minute

// openHold puts a live action in the record, with a watch for its verdict. It reports false if the
// action was there already and only its token is new.
func openHold(boot *store.Boot, hold store.Hold, m message, seen sighting) bool {
	if old := boot.Hold; boot.Held() && old.Token == "" && old.Warm == hold.Warm && boot.Image == seen.image() {
		old.Token, old.Beat = hold.Token, hold.Beat
		return false
	}
	now := hold.Beat
	same := sameRootVolume(*boot, m, seen, now)
	if underWay := same && boot.Hold == nil && boot.Judging() && !m.fromPool; !underWay {
		watch := newWatch(*boot, now)
		watch.Resumed = same && boot.Verdict != nil
		watch.Restarted = seen.machine.Launched.After(watch.After)
		boot.Watch, boot.Launched = watch, began(*boot, m, seen)
	}
	if !same {
		boot.Verdict = nil
	}
	describe(boot, m.group, seen)
	boot.Hold, boot.Pooled = &hold, boot.Pooled || hold.Warm || m.fromPool
	return true
}

// sameRootVolume reports whether what the record says is about the boot, or the first boot, of what is now held.
func sameRootVolume(boot store.Boot, m message, seen sighting, now time.Time) bool {
	switch {
	case m.newRootDisk || boot.Image != seen.image():
		return false
	case boot.Pooled || m.fromPool:
		// Auto Scaling replaces no root volumes in a group with a warm pool.
		return true
	}
	return boot.Hold == nil && now.Sub(boot.Launched) < recent
}

// began is when a held boot started. EC2's launch time is long past for an instance that was
// attached, ran in a warm pool or had its root volume replaced.
func began(boot store.Boot, m message, seen sighting) time.Time {
	launched := seen.machine.Launched
	if m.newRootDisk || m.sent.Sub(launched) > recent || (boot.Hold != nil && !launched.After(boot.Launched)) {
		return m.sent
	}
	return launched
}

// openWatch begins the work towards a verdict on an instance that no hook holds.
func openWatch(boot *store.Boot, seen sighting, now time.Time) {
	if why := seen.gone(); why != "" {
		boot.Gone, boot.GoneAt = why, now
		return
	}
	boot.Watch = newWatch(*boot, now)
	if boot.Image != seen.image() {
		boot.Verdict = nil
	}
	if seen.machine.Launched.After(boot.Launched) {
		boot.Launched = seen.machine.Launched
	}
	describe(boot, seen.member.Group, seen)
	boot.Pooled = boot.Pooled || warm(seen.member)
}

func newWatch(boot store.Boot, now time.Time) *store.Watch {
	watch := &store.Watch{Since: now}
	if boot.Verdict != nil {
		watch.After = boot.Verdict.Decided
	}
	return watch
}

func describe(boot *store.Boot, group string, seen sighting) {
	boot.Group, boot.Image, boot.Windows = group, seen.image(), seen.machine.Windows
	boot.Source, boot.Gone, boot.GoneAt = seen.member.Source, "", time.Time{}
}
