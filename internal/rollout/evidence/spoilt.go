package evidence

import (
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/hooks"
)

// allSpoilt is the failure of instances that do not work because each had a boot that would have gone wrong on any image.
// It is nil if any has another cause.
func allSpoilt(d *rollout.Draft, member fleet.Member, failing ...fleet.Instance) *rollout.Failure {
	if len(failing) == 0 || slices.ContainsFunc(failing, func(i fleet.Instance) bool { return !spoilt(d, member, i).Exists() }) {
		return nil
	}
	return rollout.Unjudged.Failure(spoilt(d, member, failing[0]))
}

func spoilt(d *rollout.Draft, member fleet.Member, instance fleet.Instance) fleet.Problem {
	verdict, _ := VerdictOn(d, member.Name, instance.ID)
	switch {
	case hooks.StoppedByPool(member, verdict):
		return rollout.Problemf("gate-blind", verdict.Remedy,
			"%s does not work, and its boot was cut off in the warm pool of %s, which says nothing of %s: %s", instance.ID, member.Name, instance.Image, verdict.Reason)
	case underUnworkableHook(d, member) && !verdict.Acceptable && !verdict.Blames:
		return rollout.Problemf("gate-blind", "Check that the gate is running, or take the hook out of the group's declaration.",
			"%s does not work, and may have been held by a hook under which no boot of %s can finish, which says nothing of %s", instance.ID, member.Name, instance.Image)
	}
	return fleet.Problem{}
}

// underUnworkableHook reports whether the group's boots fail unless the gate lets them go in time.
func underUnworkableHook(d *rollout.Draft, member fleet.Member) bool {
	return breaksUnderHook(d, member) && d.Record.Groups[member.Name].Hook == rollout.HookInline && !d.Ungated()
}

// MayHaveBeenHeld reports whether only a stack's signal shows the failure, in a group whose hook could have caused it.
func MayHaveBeenHeld(d *rollout.Draft, s *rollout.Suspicion) bool {
	return s.Symptom == rollout.FailsToBoot && len(d.Record.Rollout.BlamedByBoots()) == 0 &&
		slices.ContainsFunc(ControlGroups(d, s), func(member fleet.Member) bool { return underUnworkableHook(d, member) })
}

// sameHold is by how much two holds may differ where the gate lets both go at once.
const sameHold = 15 * time.Second

// HeldLonger names a suspect that a gate which is off was slower to let go than its control. Some boots fail while they are held.
func HeldLonger(d *rollout.Draft, s *rollout.Suspicion) string {
	for _, member := range ControlGroups(d, s) {
		if len(s.Instances) == 0 || !d.Ungated() || d.Record.Groups[member.Name].Hook != rollout.HookInline {
			continue
		}
		took := map[string]time.Duration{}
		for _, launch := range d.Launches(member.Name, d.Record.Rollout.Started) {
			took[launch.Instance] = launch.Ended.Sub(launch.Started)
		}
		control := slices.IndexFunc(member.Instances, func(i fleet.Instance) bool { return isControl(d, s, i.Image, i.Launched) && took[i.ID] > 0 })
		if control >= 0 && !slices.ContainsFunc(s.Instances, func(id string) bool { return took[id] <= took[member.Instances[control].ID]+sameHold }) {
			return s.Instances[0]
		}
	}
	return ""
}
