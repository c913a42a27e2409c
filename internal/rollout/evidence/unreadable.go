package evidence

import "github.com/amiroll/amiroll/internal/rollout"

// unreadableVerdicts ends a rollout with a verdict that cannot be read, which may be the failure that matters.
func unreadableVerdicts(d *rollout.Draft) *rollout.Failure {
	if fault := d.Detail.VerdictFault; fault != nil {
		return rollout.Unjudged.Failure(fault.Problem())
	}
	return nil
}
