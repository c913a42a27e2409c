package control

import (
	"slices"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/store"
	"github.com/amiroll/amiroll/internal/trust"
)

func TestARollbackInMidWaveSparesThoseThatHaveNotMoved(t *testing.T) {
	lastWeek, today := time.Date(2027, 1, 3, 0, 0, 0, 0, time.UTC), time.Date(2027, 1, 10, 0, 0, 0, 0, time.UTC)
	on := func(good, previous string, since time.Time) rollout.Record {
		return rollout.Record{ImageRefs: []rollout.ImageRef{{Name: "Image", Alias: "/golden/web", Present: "new", Good: good, Previous: previous, GoodSince: since}}}
	}
	rolling, undone := on("old", "older", lastWeek), on("old", "older", lastWeek)
	rolling.Rollout = &rollout.Rollout{Started: today, From: rollout.Images{"Image": "old"}, To: rollout.Images{"Image": "new"}}
	undone.Bars = map[string]trust.Bar{"new": {At: today}}
	state := &store.State{Workloads: map[string]*store.Record[rollout.Record]{
		"done": {Value: on("new", "old", today)}, "rolling": {Value: rolling}, "queued": {Value: on("old", "older", lastWeek)}, "undone": {Value: undone},
	}}
	var all, unmoved proposal
	all.Workloads, unmoved.Workloads = []string{"done", "queued", "rolling", "undone"}, []string{"queued", "undone"}
	if err := all.narrowToLatestMove(state); err != nil || !slices.Equal(all.Workloads, []string{"done", "rolling"}) {
		t.Errorf("got %v, %v", all.Workloads, err)
	}
	if err := unmoved.narrowToLatestMove(state); err == nil {
		t.Errorf("%v would go back from the good image", unmoved.Workloads)
	}
}
