package rollout

import (
	"cmp"
	"reflect"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
)

// Resumable reports whether a stopped rollout could go on later without replacing finished instances.
func (d *Draft) Resumable() bool {
	return !slices.ContainsFunc(d.Workload.Members, func(m fleet.Member) bool {
		return m.RolledBy != fleet.ByAmiroll || (!SkipsMatching(m) && !d.OneByOne(m))
	})
}

const (
	// MissLimit is how many change sets may come to nothing before amiroll stops making them.
	MissLimit = 5
	// LostAfter is how long a change set, a pin or an update's first event may take to show.
	LostAfter = 15 * time.Minute
)

const (
	// RoundLimit is how many refreshes of one group may succeed and still leave instances behind.
	RoundLimit = 3
	// startsWithin is how far a refresh's start time may lie from the attempt that caused it.
	startsWithin = 2 * time.Minute
)

// SkipsMatching reports whether AWS can tell the group's finished instances from the rest.
func SkipsMatching(member fleet.Member) bool {
	return !member.AttributeBased && !slices.ContainsFunc(member.ImageRefs, func(use fleet.ImageRef) bool {
		return use.Binding == fleet.LaunchTime || use.Source.Configuration != "" || use.Source.Image != ""
	})
}

// OurRefresh finds the refresh that the rollout's intent stands for. A refresh carries no token, so one whose
// id was never stored is ours only if it is new since the intent, started then, and has its preferences.
func (d *Draft) OurRefresh(group string) *fleet.Refresh {
	intent, found := d.Record.Rollout.Refreshes[group]
	if !found || intent.Over {
		return nil
	}
	refreshes := d.Detail.Refreshes[group]
	for i, refresh := range refreshes {
		if refresh.ID == intent.ID {
			return &refreshes[i]
		}
		if refresh.ID == intent.After {
			break
		}
		started := cmp.Or(refresh.Started, d.Now)
		inTime := !started.Before(intent.First.Add(-startsWithin)) &&
			(!started.After(intent.Last.Add(startsWithin)) || (refresh.Started.IsZero() && d.Since(intent.Last) < LostAfter))
		if intent.ID == "" && inTime && !refresh.Reconfigures && samePreferences(refresh.Preferences, intent.Preferences) {
			intent.ID = refresh.ID
			d.Record.Rollout.Refreshes[group] = intent
			return &refreshes[i]
		}
	}
	return nil
}

func samePreferences(a, b fleet.RefreshPreferences) bool {
	if len(a.Checkpoints)+len(b.Checkpoints) == 0 {
		a.Checkpoints, a.CheckpointDelay = b.Checkpoints, b.CheckpointDelay
	}
	if b.Warmup == 0 {
		// AWS fills it in from the group.
		a.Warmup = 0
	}
	return reflect.DeepEqual(a, b)
}

const KeptRemedy = "Lift their protection or return them from standby, or set the policy's refresh.protected or refresh.standby."

// Kept names the instances for which a refresh would wait an hour, and then fail.
func (d *Draft) Kept(member fleet.Member) []string {
	var kept []string
	for _, instance := range member.Instances {
		if (instance.Protected && d.Policy.Refresh.ForProtected(member.Provider) == "wait") || (instance.Standby() && d.Policy.Refresh.Standby == "wait") {
			kept = append(kept, instance.ID)
		}
	}
	return kept
}

// RollsItself reports whether the stack replaces the instances of some group.
func (d *Draft) RollsItself() bool {
	return slices.ContainsFunc(d.Workload.Members, func(m fleet.Member) bool { return m.RolledBy != fleet.ByAmiroll })
}

// Ignored reports whether the policy tells refreshes to pass the instance by.
func (d *Draft) Ignored(instance fleet.Instance) bool {
	return (instance.Protected && d.Policy.Refresh.Protected == "ignore") || (instance.Standby() && d.Policy.Refresh.Standby == "ignore")
}

// AnyRefresh finds an active refresh of any of the workload's groups.
func (d *Draft) AnyRefresh() *Obstacle {
	return FirstOf(d.Workload.Members, func(member fleet.Member) *Obstacle { return d.ActiveRefresh(member.Name) })
}

// ActiveRefresh finds one of the group.
func (d *Draft) ActiveRefresh(group string) *Obstacle {
	return FirstOf(d.Detail.Refreshes[group], func(refresh fleet.Refresh) *Obstacle {
		if !refresh.Active() {
			return nil
		}
		return Waits("refresh-running", "None needed: amiroll waits for it.", "the instance refresh %s of %s has yet to end", refresh.ID, group)
	})
}
