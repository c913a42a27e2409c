package rollout

import (
	"fmt"

	"github.com/amiroll/amiroll/internal/fleet"
)

// NoRemedyNeeded is the remedy for a wait that ends by itself.
const NoRemedyNeeded = "None needed."

// Obstacle is a problem, and the phase that it leaves a workload in.
type Obstacle struct {
	fleet.Problem
	Phase Phase
	// Queue is set where the workload waits only for its turn.
	Queue bool
}

// Problemf words a problem.
func Problemf(code, remedy, format string, args ...any) fleet.Problem {
	return fleet.Problem{Code: code, Reason: fmt.Sprintf(format, args...), Remedy: remedy}
}

// Waits is an obstacle that needs nobody.
func Waits(code, remedy, format string, args ...any) *Obstacle {
	return &Obstacle{Problem: Problemf(code, remedy, format, args...), Phase: Waiting}
}

// Blocks is an obstacle that needs a person.
func Blocks(code, remedy, format string, args ...any) *Obstacle {
	return BlockedBy(Problemf(code, remedy, format, args...))
}

// BlockedBy is Blocks for a problem that has been worded.
func BlockedBy(problem fleet.Problem) *Obstacle { return &Obstacle{Problem: problem, Phase: Blocked} }

// FaultObstacle waits out a failed call, unless repeating it cannot help.
func FaultObstacle(fault *fleet.Fault) *Obstacle {
	if fault.Kind == fleet.Transient {
		return &Obstacle{Problem: fault.Problem(), Phase: Waiting}
	}
	return BlockedBy(fault.Problem())
}

func queues(code, remedy, format string, args ...any) *Obstacle {
	return &Obstacle{Problem: Problemf(code, remedy, format, args...), Phase: Waiting, Queue: true}
}

// FirstOf is the first obstacle that any of the items has.
func FirstOf[T any](items []T, check func(T) *Obstacle) *Obstacle {
	for _, item := range items {
		if why := check(item); why != nil {
			return why
		}
	}
	return nil
}

// ObstacleFinder finds an obstacle, or nil.
type ObstacleFinder func(*Draft) *Obstacle

// Precondition is something that must hold for a rollout to start.
type Precondition struct {
	// Before, if set, is asked before the start.
	Before ObstacleFinder
	// WaivedByRefresh lets a person's refresh request go past it.
	WaivedByRefresh bool
	// Again, if set, is asked up to the rollout's first change, or with Throughout until its instances are replaced.
	Again      ObstacleFinder
	Throughout bool
	// Cause is that of a rollout which Again ends; CalledOff by default.
	Cause Cause
}

// WhileStackIdle is for a check whose answer means nothing in the middle of an update, which may be amiroll's own.
func WhileStackIdle(check ObstacleFinder) ObstacleFinder {
	return func(d *Draft) *Obstacle {
		if d.StackBusy() != nil || d.JustExecuted() {
			return nil
		}
		return check(d)
	}
}
