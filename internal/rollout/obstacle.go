package rollout

import (
	"fmt"

	"github.com/amiroll/amiroll/internal/fleet"
)

// Codes that the forecast reads.
const (
	CodePaused    = "paused"
	CodeNoWindow  = "no-window"
	CodeObserving = "observing"
)

const CodeGatePending = "gate-pending"

// The codes of a workload that waits only for others.
const (
	CodeQueued = "queued"
	CodeCanary = "first-trial"
	CodeOrder  = "in-order"
)

// IsQueue reports whether the code is that of a workload waiting for its turn.
func IsQueue(code string) bool { return code == CodeQueued || code == CodeCanary || code == CodeOrder }

func FirstOf[T any](items []T, check func(T) *Obstacle) *Obstacle {
	for _, item := range items {
		if why := check(item); why != nil {
			return why
		}
	}
	return nil
}

// Obstacle is a problem, and the phase that it leaves a workload in.
type Obstacle struct {
	fleet.Problem
	Phase Phase
}

func Waits(code, remedy, format string, args ...any) *Obstacle {
	return &Obstacle{Problemf(code, remedy, format, args...), Waiting}
}

func Blocks(code, remedy, format string, args ...any) *Obstacle {
	return &Obstacle{Problemf(code, remedy, format, args...), Blocked}
}

const NoRemedyNeeded = "None needed."

func Problemf(code, remedy, format string, args ...any) fleet.Problem {
	return fleet.Problem{Code: code, Reason: fmt.Sprintf(format, args...), Remedy: remedy}
}
