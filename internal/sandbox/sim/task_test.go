package sim_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

var start = time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC)

func world(t *testing.T) *sim.World {
	w := sim.New(start, 1)
	t.Cleanup(w.Close)
	return w
}

func TestTasksAndTimersInterleaveInTheOrderOfTime(t *testing.T) {
	w := world(t)
	var seen []string
	note := func(name string) { seen = append(seen, fmt.Sprint(name, " ", w.Now().Sub(start))) }
	every := func(name string, d time.Duration) func() {
		return func() {
			for range 2 {
				w.Sleep(d)
				note(name)
			}
		}
	}
	w.Go(0, every("slow", 5*time.Second), nil)
	w.Go(0, every("quick", 2*time.Second), nil)
	w.After(3*time.Second, func() { note("timer") })
	w.RunUntil(start.Add(time.Minute))
	if want := []string{"quick 2s", "timer 3s", "quick 4s", "slow 5s", "slow 10s"}; !slices.Equal(seen, want) {
		t.Errorf("got %v, want %v", seen, want)
	}
}

func TestATaskDoesNotCarryTheClockPastTheEndOfARun(t *testing.T) {
	w, woke := world(t), false
	w.Go(0, func() { w.Sleep(time.Hour); woke = true }, nil)
	w.RunUntil(start.Add(time.Minute))
	if woke || w.Now() != start.Add(time.Minute) {
		t.Fatalf("woke %v at %v", woke, w.Now())
	}
	if w.RunUntil(start.Add(time.Hour)); !woke {
		t.Error("the task never woke")
	}
}

func TestATaskDiesAtItsDeadlineEvenIfItRecovers(t *testing.T) {
	w := world(t)
	var died time.Time
	task := w.Go(0, func() {
		func() {
			defer func() { _ = recover() }()
			w.Sleep(time.Hour)
		}()
		w.Sleep(0)
		t.Error("a dead task went on")
	}, func(*sim.Task) { died = w.Now() })
	task.Deadline = start.Add(time.Minute)
	w.RunUntil(start.Add(2 * time.Hour))
	if task.Death != sim.TimedOut || task.Panic != nil || died != task.Deadline {
		t.Errorf("death %q, panic %v, at %v", task.Death, task.Panic, died)
	}
}

func TestCloseUnwindsASleepingTask(t *testing.T) {
	w, unwound := sim.New(start, 1), false
	w.Go(0, func() {
		defer func() { unwound = true }()
		w.Sleep(time.Hour)
	}, nil)
	w.RunUntil(start.Add(time.Second))
	if w.Close(); !unwound {
		t.Error("the task's coroutine is still parked")
	}
}
