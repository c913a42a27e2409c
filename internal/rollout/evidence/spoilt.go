package evidence

import (
	"slices"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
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
	case breaksUnderHook(d, member) && d.Record.Groups[member.Name].Hook == rollout.HookInline && d.Policy.Gate.Mode != policy.GateOff &&
		!verdict.Acceptable && !verdict.Blames && !d.Bypassed():
		return rollout.Problemf("gate-blind", "Check that the gate is running, or take the hook out of the group's declaration.",
			"%s does not work, and may have been held by a hook under which no boot of %s can finish, which says nothing of %s", instance.ID, member.Name, instance.Image)
	}
	return fleet.Problem{}
}
