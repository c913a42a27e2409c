package reads

import (
	"time"

	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// AsOf returns the instant that one call's answer describes: now, or by chance a little earlier.
func AsOf(w *sim.World) time.Time {
	if w.Chance(w.StaleReads) {
		return w.Now().Add(-lag(w))
	}
	return w.Now()
}

func lag(w *sim.World) time.Duration { return w.Latency("stale-read", 3*time.Second) }

// Past holds what a value was before its latest changes, for as long as a read may lag.
type Past[T any] struct{ replaced []replaced[T] }

type replaced[T any] struct {
	until time.Time
	value T
}

// Keep records the value that is about to be replaced.
func (p *Past[T]) Keep(w *sim.World, old T) {
	horizon := w.Now().Add(-lag(w))
	for len(p.replaced) > 0 && !p.replaced[0].until.After(horizon) {
		p.replaced = p.replaced[1:]
	}
	p.replaced = append(p.replaced, replaced[T]{w.Now(), old})
}

// At returns the value as it was then, given what it is now.
func (p *Past[T]) At(then time.Time, present T) T {
	for _, old := range p.replaced {
		if old.until.After(then) {
			return old.value
		}
	}
	return present
}
