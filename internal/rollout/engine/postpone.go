package engine

import (
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/evidence"
)

// postponeControl withholds the image until resumeControl.
func postponeControl(d *rollout.Draft, s *rollout.Suspicion) {
	if !s.Postponed {
		s.AfterFailure = d.Record.LastFailed
	}
	s.Postponed, s.Awaited = true, time.Time{}
	d.Uphold(rollout.Untested)
}

func postponed(d *rollout.Draft) bool {
	s := d.Record.Rollout.Suspicion
	return s != nil && s.Postponed && s.Finding == rollout.Untested && slices.ContainsFunc(s.Images, d.Barred)
}

// resumeControl is for a rollback that can go on again. So late a control can still clear the image, but is no witness against it.
func resumeControl(d *rollout.Draft) {
	ro := d.Record.Rollout
	if !postponed(d) || suspended(d) != nil || !controlCanTell(d, ro.Suspicion) || !ro.Suspicion.Awaited.IsZero() {
		return
	}
	ro.Suspicion.Finding = ""
	maps.DeleteFunc(ro.Refreshes, func(_ string, intent rollout.RefreshIntent) bool { return intent.Control && intent.Over })
	weighSuspicion(d)
}

// controlSuspended finds that only a suspended process keeps the control from being launched.
func controlSuspended(d *rollout.Draft) *rollout.Obstacle {
	s := d.Record.Rollout.Suspicion
	if (d.Record.OpenSuspicion() == nil && !postponed(d)) || !controlCanTell(d, s) || evidence.WeighControl(d, s).Underway {
		return nil
	}
	if !slices.ContainsFunc(evidence.ControlGroups(d, s), func(m fleet.Member) bool { return m.Short() || hasRoomForControl(d, m) }) {
		return nil
	}
	return suspended(d)
}
