package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/binding"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/evidence"
	"github.com/amiroll/amiroll/internal/rollout/hooks"
)

// controlBoot is the last step of undoing: where nothing has launched the last good image, a refresh launches one instance of it.
// It reports whether the suspicion is closed.
func controlBoot(d *rollout.Draft) (closed bool) {
	s := d.Record.OpenSuspicion()
	if s == nil {
		return true
	}
	s.Awaited = cmp.Or(s.Awaited, d.Now)
	groups := evidence.ControlGroups(d, s)
	short := slices.ContainsFunc(groups, func(m fleet.Member) bool { return m.Short() })
	own := slices.IndexFunc(groups, func(m fleet.Member) bool { return mayLaunchControl(d, m) })
	underway := evidence.WeighControl(d, s).Underway || short
	// The time may have passed while amiroll was down.
	unasked := !underway && own >= 0 && !askedForControl(d, groups[own]) && cmp.Or(d.StackBusy(), d.AnyRefresh()) == nil
	switch {
	case !controlCanTell(d, s):
		d.Uphold(rollout.Untested)
	case controlOverdue(d, s) && !unasked:
		acquit(d, s, "no instance of the last good image was seen to do better")
	case underway || own < 0 && (d.JustChanged() || d.AnyRefresh() != nil):
		d.Wait(awaitingControl(d))
	case own < 0 && excused(d, s, signOfPassingTrouble(d, s)):
	case own < 0:
		d.Uphold(rollout.Untested)
	case suspended(d) != nil:
		postponeControl(d, s)
	default:
		startControl(d, groups[own])
	}
	return s.Finding != ""
}

func controlOverdue(d *rollout.Draft, s *rollout.Suspicion) bool {
	return d.Since(s.Awaited) > d.Policy.Gate.LongestWait()+fleet.HookTimeout+s.Allowed
}

// askedForControl is false again long after a call that came to nothing.
func askedForControl(d *rollout.Draft, member fleet.Member) bool {
	intent := d.Record.Rollout.Refreshes[member.Name]
	return intent.Control && d.Since(intent.Last) < rollout.LostAfter
}

// controlCanTell is false where nothing would judge the control, and where a person's request must not wait for it.
func controlCanTell(d *rollout.Draft, s *rollout.Suspicion) bool {
	judged := s.Symptom != rollout.FailsToBoot || (d.Policy.Gate.Mode != policy.GateOff && !d.Bypassed())
	awaited := slices.ContainsFunc(d.Record.Orders(), func(order *rollout.QueuedOrder) bool {
		return order.Accepted && (order != d.Record.Order || !d.Record.Serving())
	})
	return judged && !awaited && !d.Policy.Observe && !d.Overrides.Retired
}

// mayLaunchControl is false once that has been tried.
func mayLaunchControl(d *rollout.Draft, member fleet.Member) bool {
	intent, refused := d.Record.Rollout.Refreshes[member.Name], d.Record.Refused
	return hasRoomForControl(d, member) && (!intent.Control || intent.ID == "") && (refused == nil || refused.Kind != rollout.StartRefresh)
}

// hasRoomForControl is false for a group that would lose an instance for it.
func hasRoomForControl(d *rollout.Draft, member fleet.Member) bool {
	replaceable := func(i fleet.Instance) bool {
		return i.InService() && (!i.Protected || d.Policy.Refresh.ForProtected(member.Provider) == "refresh")
	}
	// A stack that launches first runs old and new side by side in any case.
	overlaps := binding.StackLaunchesFirst(member) || !d.MayTerminateFirst(member)
	return overlaps && slices.ContainsFunc(member.Instances, replaceable)
}

func awaitingControl(d *rollout.Draft) fleet.Problem {
	return rollout.Problemf("control-boot", rollout.NoRemedyNeeded, "waiting for a control boot of %s, to see whether the image is at fault", d.Record.Rollout.From)
}

// startControl asks for a refresh that ends at its first checkpoint, so that it replaces one instance at most even if amiroll is down.
func startControl(d *rollout.Draft, member fleet.Member) {
	ro := d.Record.Rollout
	if why := cmp.Or(d.StackBusy(), d.ActiveRefresh(member.Name)); why != nil {
		d.Wait(why.Problem)
		return
	}
	intent := ro.Refreshes[member.Name]
	if !askedForControl(d, member) {
		ro.Suspicion.Awaited = d.Now
	}
	if !intent.Control || intent.Over {
		intent = rollout.RefreshIntent{First: d.Now, Back: true, Control: true, Preferences: fleet.RefreshPreferences{
			MinHealthy: 100, MaxHealthy: 100, Checkpoints: []int{1}, CheckpointDelay: int(time.Minute / time.Second),
			Warmup: int(max(hooks.ControlWarmup(d, member), evidence.JoinWarmup(d, member)) / time.Second), Protected: "Ignore", Standby: "Ignore",
		}}
		if d.Policy.Refresh.ForProtected(member.Provider) == "refresh" {
			intent.Preferences.Protected = "Refresh"
		}
		if past := d.Detail.Refreshes[member.Name]; len(past) > 0 {
			intent.After = past[0].ID
		}
	}
	intent.Last = d.Now
	rollout.Put(&ro.Refreshes, member.Name, intent)
	d.Do(rollout.Action{Kind: rollout.StartRefresh, On: member.Name, Preferences: intent.Preferences})
	d.Wait(awaitingControl(d))
}

// followControl sees the control's refresh to its end, which is as soon as it has shown something. It reports whether none is left.
func followControl(d *rollout.Draft) (over bool) {
	ro := d.Record.Rollout
	for _, group := range slices.Sorted(maps.Keys(ro.Refreshes)) {
		intent := ro.Refreshes[group]
		if !intent.Control || intent.Over {
			continue
		}
		if s := d.Record.OpenSuspicion(); s != nil && d.OurRefresh(group) == nil && intent.ID == "" && d.Since(intent.Last) >= rollout.RetryCall {
			// The call may have been lost, or refused.
			if controlBoot(d); s.Finding == "" {
				return false
			}
		} else if s != nil && controlRuns(d, group) {
			if d.Wait(awaitingControl(d)); !controlCanTell(d, s) {
				d.Uphold(rollout.Untested)
			} else if suspended(d) != nil {
				postponeControl(d, s)
			} else if controlOverdue(d, s) {
				acquit(d, s, fmt.Sprintf("no instance of the last good image was seen to do better in %s", group))
			} else {
				return false
			}
		}
		if haltRefresh(d, group) != rollout.Ended {
			d.Wait(rollout.Problemf("control-boot", rollout.NoRemedyNeeded, "ending the control boot in %s", group))
			return false
		}
	}
	return true
}

func controlRuns(d *rollout.Draft, group string) bool {
	if refresh := d.OurRefresh(group); refresh != nil {
		return refresh.Active()
	}
	return d.Since(d.Record.Rollout.Refreshes[group].Last) < rollout.LostAfter
}
