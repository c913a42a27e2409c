package rollout

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
)

const (
	// roundLimit is how many refreshes of one group may succeed and still leave instances behind.
	roundLimit = 3
	// startsWithin is how far a refresh's start time may lie from the attempt that caused it.
	startsWithin = 2 * time.Minute
)

// replace refreshes each group until no instance is stale. It serves a rollout and its rollback alike.
func (d *decider) replace(mayStart bool) (done bool, _ *failure) {
	done = true
	for _, member := range d.Workload.Members {
		replaced, failure := d.replaceIn(member, mayStart)
		if failure != nil {
			return false, failure
		}
		done = done && replaced
	}
	return done, nil
}

func (d *decider) replaceIn(member fleet.Member, mayStart bool) (done bool, _ *failure) {
	ro := d.r.Rollout
	back := ro.Undo != nil
	intent, begun := ro.Refreshes[member.Name]
	if begun && intent.Back != back {
		intent, begun = RefreshIntent{}, false
	}
	if begun && !intent.Over {
		if refresh := d.ourRefresh(member.Name); refresh != nil {
			if over, failure := d.followRefresh(member, *refresh); !over || failure != nil {
				return false, failure
			}
			intent = ro.Refreshes[member.Name]
		} else if d.since(intent.Last) < retryCall || (intent.ID != "" && d.since(intent.Last) < lostAfter) {
			d.soon = d.since(intent.Last) < settle
			return false, nil
		}
	}
	stale, unsettled := d.stale(member)
	if len(stale) == 0 {
		if len(unsettled) > 0 {
			d.wait(problem("instances-starting", noRemedyNeeded, "waiting for %s to enter service or leave", listed(unsettled)))
		}
		return len(unsettled) == 0, nil
	}
	if why := d.activeRefresh(member.Name); why != nil {
		d.wait(why.Problem)
		return false, nil
	}
	// Just after a stack or a refresh has replaced them, the old instances may still be listed.
	if (intent.Over || member.RolledBy != fleet.ByAmiroll || back) && d.since(ro.Stirred) < settle {
		d.wait(problem("verifying", noRemedyNeeded, "checking which image the instances of %s run", member.Name))
		return false, nil
	}
	if !mayStart {
		return false, d.lateToReplace()
	}
	return false, d.startRefresh(member, intent, stale)
}

func (d *decider) lateToReplace() *failure {
	if d.r.Rollout.Undo != nil || d.mayStillReplace() {
		return nil
	}
	return &failure{Ending: Ending{Problem: problem("too-late-to-refresh", "None needed: it goes in the next window.",
		"the time for the rollout ran out before any instance could be replaced")}}
}

func (d *decider) startRefresh(member fleet.Member, intent RefreshIntent, stale []placed) *failure {
	ro := d.r.Rollout
	if why := d.suspended(); why != nil {
		return mend(why.Problem)
	}
	if intent.First.IsZero() || intent.Over || intent.ID != "" {
		if intent.Round >= roundLimit {
			return mend(problem("not-replaced", "Find out what keeps these instances, or terminate them.",
				"%s of %s ended, and still not replaced: %s", count(intent.Round, "refresh round"), member.Name, listed(ids(stale))))
		}
		intent = RefreshIntent{First: d.Now, Round: intent.Round + 1, Back: ro.Undo != nil, Preferences: d.preferences(member, stale)}
		if past := d.Detail.Refreshes[member.Name]; len(past) > 0 {
			intent.After = past[0].ID
		}
	}
	intent.Last = d.Now
	put(&ro.Refreshes, member.Name, intent)
	d.do(Action{Kind: StartRefresh, On: member.Name, Preferences: intent.Preferences})
	d.wait(d.replacing(member))
	return nil
}

func (d *decider) replacing(member fleet.Member) fleet.Problem {
	return problem("replacing", noRemedyNeeded, "an instance refresh is replacing the instances of %s", member.Name)
}

func (d *decider) preferences(member fleet.Member, stale []placed) fleet.RefreshPreferences {
	rules, ro := d.Policy.Refresh, d.r.Rollout
	// Skip matching would pass by an instance that is stale only because a person forced the rollout.
	forced := slices.ContainsFunc(stale, func(i placed) bool { return ro.Undo == nil && slices.Contains(ro.To.List(), i.Image) })
	preferences := fleet.RefreshPreferences{
		MinHealthy: rules.MinHealthy, MaxHealthy: rules.MaxHealthy, SkipMatching: skipsMatching(member) && !forced,
		Warmup: int(d.warmup(member) / time.Second), Protected: capitalised(rules.Protected), Standby: capitalised(rules.Standby),
	}
	// A rollback must not wait an hour, and then fail, for a kept instance that never left the good image.
	if ro.Undo != nil && !slices.ContainsFunc(stale, func(i placed) bool { return i.Protected }) {
		preferences.Protected = "Ignore"
	}
	if ro.Undo != nil && !slices.ContainsFunc(stale, placed.Standby) {
		preferences.Standby = "Ignore"
	}
	if len(rules.Checkpoints) > 0 && ro.Undo == nil {
		preferences.Checkpoints, preferences.CheckpointDelay = rules.Checkpoints, int(rules.CheckpointDelay/time.Second)
	}
	return preferences
}

func capitalised(word string) string {
	word = cmp.Or(word, "wait")
	return strings.ToUpper(word[:1]) + word[1:]
}

// skipsMatching reports whether AWS can tell the group's finished instances from the rest.
func skipsMatching(member fleet.Member) bool {
	return !member.AttributeBased && !slices.ContainsFunc(member.Feeds, func(feed fleet.Feed) bool {
		return feed.Binding == fleet.LaunchTime || feed.Source.Configuration != "" || feed.Source.Image != ""
	})
}

// ourRefresh finds the refresh that the rollout's intent stands for. A refresh carries no token, so one whose
// id was never stored is ours only if it is new since the intent, started then, and has its preferences.
func (d *decider) ourRefresh(group string) *fleet.Refresh {
	intent, found := d.r.Rollout.Refreshes[group]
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
			(!started.After(intent.Last.Add(startsWithin)) || (refresh.Started.IsZero() && d.since(intent.Last) < lostAfter))
		if intent.ID == "" && inTime && !refresh.Reconfigures && samePreferences(refresh.Preferences, intent.Preferences) {
			intent.ID = refresh.ID
			d.r.Rollout.Refreshes[group] = intent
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

func (d *decider) closeRefresh(group string) {
	ro := d.r.Rollout
	intent := ro.Refreshes[group]
	intent.Over = true
	ro.Refreshes[group], ro.Stirred = intent, d.Now
}

func (d *decider) followRefresh(member fleet.Member, refresh fleet.Refresh) (over bool, _ *failure) {
	if refresh.Active() {
		d.wait(d.replacing(member))
		return false, nil
	}
	d.closeRefresh(member.Name)
	// However a repeated attempt ends, that is news.
	d.r.Told = ""
	switch refresh.Status {
	case "Successful":
		return true, nil
	case "Failed":
		found := &failure{blamed: d.blamedByBoots(), Ending: Ending{Retry: RetrySpaced, Problem: problem("refresh-failed",
			"See the group's activity history.", "the instance refresh of %s failed: %s", member.Name, refresh.Reason)}}
		if kept := d.kept(member); len(kept) > 0 && len(found.blamed) == 0 {
			found.Retry, found.Problem.Remedy = RetryMended, keptRemedy
			found.Problem.Reason += "; protected or in standby: " + listed(kept)
		} else if len(d.r.Rollout.BadBoots) == 0 && d.r.Rollout.Booted && mentions(refresh.Reason, "health check") {
			found.blamed = d.r.Rollout.To.List()
		}
		return true, found
	default:
		return true, &failure{Ending: Ending{Problem: cancelledByPerson("the instance refresh of " + member.Name), Retry: RetryNextWindow, InPlace: true}}
	}
}

const keptRemedy = "Lift their protection or return them from standby, or set the policy's refresh.protected or refresh.standby."

// kept names the instances for which a refresh would wait an hour, and then fail.
func (d *decider) kept(member fleet.Member) []string {
	var kept []string
	for _, instance := range member.Instances {
		if (instance.Protected && d.Policy.Refresh.Protected == "wait") || (instance.Standby() && d.Policy.Refresh.Standby == "wait") {
			kept = append(kept, instance.ID)
		}
	}
	return kept
}

func (d *decider) ignored(instance fleet.Instance) bool {
	return (instance.Protected && d.Policy.Refresh.Protected == "ignore") || (instance.Standby() && d.Policy.Refresh.Standby == "ignore")
}

// outdated reports whether the rollout, in its present direction, wants the instance gone.
func (d *decider) outdated(t *track, instance placed) bool {
	ro := d.r.Rollout
	target, aimed := ro.To[t.Handle]
	if ro.Undo != nil {
		return aimed && instance.Image == target && target != ro.From[t.Handle]
	}
	return aimed && (instance.Image != target || (ro.Force && instance.Launched.Before(ro.Started)))
}

// stale lists the group's instances that a refresh must replace, and those about which it is too early to say.
func (d *decider) stale(member fleet.Member) (stale []placed, unsettled []string) {
	for _, t := range d.tracks {
		for _, instance := range t.instances {
			switch {
			case instance.group != member.Name || (instance.Image != "" && !d.outdated(t, instance)):
			case instance.Image == "" || instance.Starting():
				unsettled = append(unsettled, instance.ID)
			case !d.ignored(instance.Instance):
				stale = append(stale, instance)
			}
		}
	}
	return stale, unsettled
}

func (d *decider) noteProgress() {
	ro := d.r.Rollout
	ro.Progress = Progress{}
	for _, t := range d.tracks {
		for _, instance := range t.instances {
			ro.Booted = ro.Booted || (instance.Image == ro.To[t.Handle] && !instance.Launched.Before(ro.Started))
			switch {
			case instance.Held():
				ro.Progress.Held++
			case instance.Starting():
			case d.outdated(t, instance):
				ro.Progress.Total++
			default:
				ro.Progress.Total++
				ro.Progress.Done++
			}
		}
	}
}

func ids(instances []placed) []string {
	names := make([]string, len(instances))
	for i, instance := range instances {
		names[i] = instance.ID
	}
	return names
}
