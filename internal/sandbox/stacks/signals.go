package stacks

import (
	"time"

	"github.com/amiroll/amiroll/internal/sandbox/compute"
)

// stabilizeFor is how long new instances have to enter service.
const stabilizeFor = time.Hour

// signals says what a stack waits for once instances are in service.
type signals struct {
	// count is how many must signal within timeout. With none, timeout is just a pause.
	count   int
	timeout time.Duration
	// tolerated is how many may fail or stay silent.
	tolerated int
}

func (s *step) creationSignals() (signals, error) {
	policy := s.bound.Eval(s.declared.CreationPolicy)
	count := wholeOr(policy.Get("ResourceSignal", "Count"), 1)
	if !present(policy.Get("ResourceSignal")) || count == 0 {
		return signals{}, nil
	}
	timeout, err := period(policy.Get("ResourceSignal", "Timeout"), 5*time.Minute)
	return signals{count, timeout, tolerated(count, wholeOr(policy.Get("AutoScalingCreationPolicy", "MinSuccessfulInstancesPercent"), 100))}, err
}

func tolerated(count, percentNeeded int) int { return count * (100 - percentNeeded) / 100 }

// arrival waits for a group's new instances to enter service, and then to signal.
type arrival struct {
	signals
	step *step
	// earlier are the instances that were in service when the wait began.
	earlier, heard map[*compute.Instance]bool
	stable         bool
	deadline       time.Time
	good, bad      int
}

func (s *step) await(expected signals) *arrival {
	a := &arrival{signals: expected, step: s, earlier: map[*compute.Instance]bool{}, heard: map[*compute.Instance]bool{}}
	for _, i := range s.next.group.Instances {
		a.earlier[i] = i.Lifecycle == compute.InService
	}
	a.allow(stabilizeFor)
	return a
}

func (a *arrival) now() time.Time { return a.step.op.service.world.Now() }

func (a *arrival) allow(d time.Duration) {
	a.deadline = a.now().Add(d)
	a.step.next.group.WakeAfter(d)
}

// check reports whether the wait is over, given how many instances should be in service.
func (a *arrival) check(wanted int) (bool, error) {
	g := a.step.next.group
	if !a.stable && g.InService() >= wanted {
		a.stable = true
		a.allow(a.timeout)
	}
	expired := !a.now().Before(a.deadline)
	switch {
	case !a.stable && expired:
		return true, invalid("Group did not stabilize. {current/minSize/maxSize} group size = {%d/%d/%d}.", g.InService(), g.Capacity.Min, g.Capacity.Max)
	case !a.stable:
		return false, nil
	case a.count == 0:
		return expired, nil
	}
	a.listen()
	if expired {
		a.bad = max(a.count-a.good, 0)
	}
	switch {
	case a.bad > a.tolerated && expired:
		return true, invalid("Received %d SUCCESS signal(s) out of %d. Unable to satisfy the MinSuccessfulInstancesPercent requirement", a.good, a.count)
	case a.bad > a.tolerated:
		return true, invalid("Received %d FAILURE signal(s) out of %d. Unable to satisfy the MinSuccessfulInstancesPercent requirement", a.bad, a.count)
	}
	return a.good+a.bad >= a.count, nil
}

// listen takes a signal from each new instance whose user data has ended. One that hangs sends none.
func (a *arrival) listen() {
	s := a.step
	for _, i := range s.next.group.Instances {
		at, ends := i.Finished()
		switch {
		case a.earlier[i] || a.heard[i] || i.Lifecycle != compute.InService || !ends || i.Outcome.SignalRefused:
		case at.After(a.now()):
			s.next.group.WakeAfter(at.Sub(a.now()))
		case i.Boot.Works():
			a.heard[i], a.good = true, a.good+1
			s.op.record(s.stack, s.next, s.next.status, "Received SUCCESS signal with UniqueId "+i.ID)
		case s.op.service.world.Either(FailedBootSignals):
			a.heard[i], a.bad = true, a.bad+1
			s.op.record(s.stack, s.next, s.next.status, "Received FAILURE signal with UniqueId "+i.ID)
		}
	}
}
