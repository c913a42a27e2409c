package status

import (
	"cmp"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

// These bound a record. Of too many open patches, the oldest say how late a workload is, and the newest what it will take.
const (
	oldestKept, newestKept = 20, 80
	closedKept             = 5
)

// patchBook is a workload's Patching while one decision brings it up to date.
type patchBook struct {
	*rollout.Draft
	rollout.Patching
}

// NotePatches ends a decision: it opens a patch for each image that the workload should take, and closes those that it has.
func NotePatches(d *rollout.Draft, before rollout.Patching) {
	b := patchBook{d, before}
	b.Aliases, b.Open, b.Delays = slices.Clone(b.Aliases), slices.Clone(b.Open), slices.Clone(b.Delays)
	if d.Record.Left.IsZero() {
		b.followAliases()
		b.noteUntraced()
		b.noteTooOld()
		b.setDues()
	} else {
		b.Aliases = nil
		b.drop(rollout.Unfollowed, func(rollout.Patch) bool { return true })
	}
	b.closeEnded()
	b.noteDelay()
	d.Record.Patching = b.Patching
}

func (b *patchBook) drop(why rollout.Dropped, ended func(rollout.Patch) bool) {
	for i, patch := range b.Open {
		if patch.Patched.IsZero() && ended(patch) {
			b.Open[i].Dropped = why
		}
	}
}

// noteUntraced keeps a workload that is behind, but has no image to take, from dropping out of the report.
func (b *patchBook) noteUntraced() {
	untraced := func(p rollout.Patch) bool { return p.Kind == rollout.Untraced }
	owed := slices.ContainsFunc(b.Open, func(p rollout.Patch) bool { return p.Kind == rollout.NewImage })
	switch since := b.Record.BehindSince; {
	case since.IsZero() || owed:
		b.drop(rollout.Traced, untraced)
	case b.Record.Phase == rollout.Blocked && !slices.ContainsFunc(b.Open, untraced):
		b.Open = append(b.Open, rollout.Patch{Kind: rollout.Untraced, Available: since, Opened: b.Now})
	}
}

// setDues counts as the deadline in status does. One that has passed stays missed, whatever the policy says later.
func (b *patchBook) setDues() {
	for i, patch := range b.Open {
		if patch.Kind != rollout.TooOld && b.Policy.Deadline > 0 && (patch.Due.IsZero() || (patch.Patched.IsZero() && !b.Now.After(patch.Due))) {
			b.Open[i].Due = fleet.Later(patch.Available, b.Record.BehindSince).Add(b.Policy.Deadline)
		}
	}
}

// closeEnded waits for the end of a rollout, which may yet be undone.
func (b *patchBook) closeEnded() {
	closed := rollout.ClosedPatches{At: b.Now, Workload: b.Record.Name, Policy: b.Record.Subject.Policy, Delays: slices.Clone(b.Delays)}
	over := b.Record.Rollout == nil || !b.Record.Left.IsZero()
	var open []rollout.Patch
	for _, patch := range b.Open {
		if patch.Dropped != "" || (over && !patch.Patched.IsZero()) {
			closed.Patches = append(closed.Patches, patch)
		} else {
			open = append(open, patch)
		}
	}
	if b.Open = open; len(closed.Patches) > 0 {
		b.Outbox = append(slices.Clone(b.Outbox[max(0, len(b.Outbox)+1-closedKept):]), closed)
	}
}

func (b *patchBook) noteDelay() {
	const delaysKept, longestReason = 12, 400
	if len(b.Open) == 0 {
		b.Delays = nil
		return
	}
	why := cmp.Or(b.Record.Trouble, &b.Record.Why)
	now := rollout.Delay{Since: b.Now, Code: why.Code, Reason: why.Reason}
	if ro := b.Record.Rollout; ro != nil && ro.Undo == nil {
		now.Code, now.Reason = "rolling", "rolling to "+ro.To.String()
	}
	if runes := []rune(now.Reason); len(runes) > longestReason {
		now.Reason = string(runes[:longestReason]) + "..."
	}
	if last := len(b.Delays) - 1; now.Code == "" || (last >= 0 && b.Delays[last].Code == now.Code) {
		return
	}
	if b.Delays = append(b.Delays, now); len(b.Delays) > delaysKept {
		lasted := func(i int) time.Duration { return b.Delays[i+1].Since.Sub(b.Delays[i].Since) }
		briefest := 0
		for i := range delaysKept {
			if lasted(i) < lasted(briefest) {
				briefest = i
			}
		}
		b.Delays = slices.CompactFunc(slices.Delete(b.Delays, briefest, briefest+1), func(x, y rollout.Delay) bool { return x.Code == y.Code })
	}
}
