package rollout

import (
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
)

// Reads are what must be read, beyond the workload itself, for a decision about it.
type Reads struct {
	// Parameters are SSM's, by name.
	Parameters []string
	// Balancers are read if the policy heeds their targets' health; by a survey, only until the image has worked.
	Balancers []fleet.Balancer

	// The rest is for the Detail, and is zero in a survey.
	Groups []string
	// Launching are those whose activity history matters. Unread is when a trial last read it, which may be longer ago than ActivitiesKept.
	Launching []string
	Unread    time.Time
	// Since is when the rollout started, from when on its groups' refreshes and verdicts count. At rest it is zero.
	Since time.Time
	// AlarmsSince is from when on an alarm that has fired and cleared again counts.
	AlarmsSince time.Time
	// ChangeSet names the one in hand, and UpdatesSince is set once that has been executed.
	ChangeSet         string
	UpdatesSince      time.Time
	PendingChangeSets bool
	// FreshImages asks for those again that this pass has already read.
	FreshImages bool
	// Overrides asks for people's pauses again, as one sent during this pass must hold a rollout that has changed nothing.
	Overrides bool
}
