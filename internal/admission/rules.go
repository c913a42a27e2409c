package admission

import (
	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

// Rules say how one group's boots are judged now.
type Rules struct {
	Workload string
	Subject  directive.Subject
	Gate     policy.Gate
	// Configured is set where the roller has written the group's gate config. Known, the images that the group has run, comes from that.
	Configured bool
	Known      []string
	Bypassed   bool
	Pacing     fleet.Pacing
	// Probation is zero where the hook is on none. Failed is the last that a launch has failed.
	Probation fleet.Probation
	Failed    FailedProbation
	// Unreadable is why the group's policy is not known. The gate is then the default one.
	Unreadable error
}

// Document names the SSM document that probes the group's instances.
func (r Rules) Document(prefix string) string {
	return r.Gate.ProbeDocument(prefix, r.Subject.Policy)
}
