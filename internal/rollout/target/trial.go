package target

import (
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

// aroundTrial lists the eligible images, but only those that have been tried if another workload's first trial of the best will use up
// this window. With a busy alias, each window would otherwise go the same way.
func aroundTrial(d *rollout.Draft, ref *rollout.LiveImageRef) []string {
	all := eligible(d, ref, func(string) bool { return true })
	// A new target would end a backoff.
	backingOff := d.Record.Backoff != nil && d.Now.Before(d.Record.Backoff.NotBefore)
	if len(all) == 0 || backingOff || !trialOutlastsWindow(d, all[0]) {
		return all
	}
	tried := eligible(d, ref, func(image string) bool { return d.Peers.Ledger.Running(image) || d.Peers.Ledger.Proved(image, "") })
	if len(tried) == 0 || tried[0] == ref.Good || tried[0] == all[0] {
		return all
	}
	return tried
}

func trialOutlastsWindow(d *rollout.Draft, image string) bool {
	ends, underWay := d.Peers.TrialEnds(image, d.Record.Name)
	if !underWay {
		return false
	}
	closes, open := rollout.Closing(d.Policy.Calendar, d.Now)
	return open && fleet.Later(ends, d.Now.Add(time.Minute)).Add(rollout.WindowMargin).After(closes)
}
