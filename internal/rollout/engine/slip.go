package engine

import (
	"maps"
	"slices"

	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/evidence"
)

// waitsOutSlip replaces nothing while the alias is back from the target. It reports whether the rollout must wait.
func waitsOutSlip(d *rollout.Draft) bool {
	ro, slip := d.Record.Rollout, evidence.Slip(d)
	waits := slip != nil
	for _, group := range slices.Sorted(maps.Keys(ro.Refreshes)) {
		intent := ro.Refreshes[group]
		if intent.Over || (slip == nil && !intent.Paused) {
			continue
		}
		if !intent.Paused {
			// A round that amiroll cuts short does not count towards the limit.
			intent.Paused, intent.Round = true, intent.Round-1
			ro.Refreshes[group] = intent
		}
		// It is seen to its end even if the alias is corrected meanwhile, or it would be taken for a person's cancellation.
		waits = haltRefresh(d, group) != rollout.Ended || waits
	}
	if slip != nil {
		d.Wait(slip.Problem)
	} else if waits {
		d.Wait(rollout.Problemf("replacing", rollout.NoRemedyNeeded, "the alias is corrected; waiting for the cancelled instance refresh to end"))
	}
	return waits
}
