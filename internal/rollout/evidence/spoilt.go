package evidence

import (
	"slices"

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
