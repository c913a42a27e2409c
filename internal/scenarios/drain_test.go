package scenarios

import (
	"testing"
	"time"
)

func TestARollbackDoesNotWaitOutALongDrain(t *testing.T) {
	each(t, map[string]string{"that a refresh waits for": "true", "that it does not": "false"}, func(t *testing.T, waits string) {
		w := newWorld(t, loneOnPin, "groups: {web: {hooks: [{name: drain, terminating: true, timeout: 2h, answer_after: 90m}]}}",
			"readings: {refresh-waits-for-drain: "+waits+"}")
		w.publish(newImage)
		w.runUntilServing("web", newImage, 1)
		w.RunFor(2 * time.Minute)
		asked := w.World.Now()
		w.order("action: rollback, groups: [web]")
		w.runUntil("the refresh that goes back", func() bool { return len(w.group("web").Refreshes) == 2 })
		w.wantBetween("the refresh that goes back", w.World.Now(), asked, asked.Add(5*time.Minute))
		w.runTo("06:30")
		w.wantPhase("web", rolledBack)
		w.wantOn("web", oldImage)
		want(w, "the fewest in service", w.tally("web").MinInService, 3)
	})
}
