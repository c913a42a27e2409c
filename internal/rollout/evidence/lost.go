package evidence

import (
	"cmp"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

// NoteBack notes since when launches have had the last good image, as a control may die before the rollback has got further.
// A cancelled rolling update launches it long before its rollback ends.
// A stack's instance refresh may show that image all along, so it is not taken at its word.
func NoteBack(d *rollout.Draft, s *rollout.Suspicion) {
	ro := d.Record.Rollout
	rolling := !slices.ContainsFunc(ControlGroups(d, s), func(m fleet.Member) bool { return m.RolledBy != fleet.ByRollingUpdate })
	if moved := d.MovedBy(); d.AllLaunch(ro.From) && d.Unknown == nil && ro.Arrived.IsZero() && (rolling || moved.Before(d.Now)) {
		s.Back = cmp.Or(s.Back, moved)
	}
}

// lostControls are those that only the group's history shows. It names no image, so without a verdict only what follows the move back counts.
func lostControls(d *rollout.Draft, s *rollout.Suspicion, member fleet.Member) []Control {
	ro := d.Record.Rollout
	since := launchesGoodSince(d, s, member)
	var controls []Control
	for _, launch := range d.Launches(member.Name, since) {
		// The gate's own refusals come with a verdict.
		if launch.Fault != "" && launch.Fault != fleet.LaunchAbandoned {
			controls = append(controls, Control{At: launch.Started, Failed: "it could not be launched: " + launch.Message})
		}
	}
	for _, failure := range []fleet.ActivityFault{fleet.FailedBalancerChecks, fleet.FailedInstanceChecks} {
		for _, ended := range replacedAsUnhealthy(d, member.Name, failure, ro.From.List(), s.Since, since) {
			controls = append(controls, Control{At: ended.Started, Failed: "Auto Scaling replaced " + ended.Instance + " as unhealthy"})
		}
	}
	return controls
}

// launchesGoodSince is the earliest time from which the group's launches are known to have had the last good image.
func launchesGoodSince(d *rollout.Draft, s *rollout.Suspicion, member fleet.Member) time.Time {
	ro := d.Record.Rollout
	// The history gives times to the second. A refresh launches at once, but in the second of a move a launch may have either image.
	since := cmp.Or(s.Back, ro.Arrived, d.Now).Add(time.Second)
	if refreshed := stackRefreshedBack(d, member); !refreshed.IsZero() {
		since = fleet.Earlier(since, refreshed)
	}
	onGood := !slices.ContainsFunc(member.ImageRefs, func(use fleet.ImageRef) bool { return !slices.Contains(ro.From.List(), use.Image) })
	if onGood && s.Group != "" && member.Name != s.Group && member.Created.After(s.Since) {
		// A replacing update has built it to go back.
		since = fleet.Earlier(since, member.Created)
	}
	return since
}

// stackRefreshedBack is when the stack began its second instance refresh of the group in this rollout, which undoes its first.
func stackRefreshedBack(d *rollout.Draft, member fleet.Member) time.Time {
	ro := d.Record.Rollout
	refreshes := slices.DeleteFunc(slices.Clone(d.Detail.Refreshes[member.Name]), func(r fleet.Refresh) bool {
		return r.ID == ro.Refreshes[member.Name].ID || r.Started.Before(ro.Started)
	})
	if member.RolledBy != fleet.ByStackRefresh || len(refreshes) < 2 {
		return time.Time{}
	}
	return refreshes[0].Started
}
