package bus

import "time"

// Schedule fires a payload at the roller at each time that next gives, until it gives none.
// The returned function deletes the schedule.
func (b *Bus) Schedule(payload string, next func(after time.Time) (time.Time, bool)) (cancel func()) {
	return b.ScheduleIf(func() bool { return true }, payload, next)
}

// ScheduleIf is Schedule, less the times at which wanted is false.
func (b *Bus) ScheduleIf(wanted func() bool, payload string, next func(after time.Time) (time.Time, bool)) (cancel func()) {
	cancelled, body := false, []byte(payload)
	var plan func(after time.Time)
	plan = func(after time.Time) {
		due, ok := next(after)
		if !ok {
			return
		}
		// Scheduler fires some time within the minute.
		b.world.After(due.Sub(b.world.Now())+b.world.Latency("scheduler", time.Second), func() {
			if cancelled {
				return
			}
			if wanted() {
				b.Carry(Roller, body)
			}
			plan(due)
		})
	}
	plan(b.world.Now().Add(-time.Nanosecond))
	return func() { cancelled = true }
}

// Every gives the times of a schedule with a fixed rate that starts at first.
func Every(period time.Duration, first time.Time) func(time.Time) (time.Time, bool) {
	return func(after time.Time) (time.Time, bool) {
		if after.Before(first) {
			return first, true
		}
		return after.Add(period), true
	}
}
