package control

import (
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/store"
)

func TestAnOrderThatTheRollerMayStillTakeIsNotShownAsExpired(t *testing.T) {
	asked := entry{Workloads: []string{"seen", "unseen"}}
	asked.Origin, asked.Request.Action = directive.Origin{ID: "cve", At: time.Date(2027, 1, 4, 0, 0, 0, 0, time.UTC)}, directive.Refresh
	for _, c := range []struct {
		elsewhere, want rollout.ReceiptState
		age             time.Duration
	}{
		{rollout.Done, rollout.Queued, 2 * time.Hour},
		{rollout.Done, rollout.Expired, 13 * time.Hour},
		{rollout.Refused, rollout.Expired, 2 * time.Hour},
	} {
		state := &store.State{Workloads: map[string]*store.Record[rollout.Record]{
			"seen": {Value: rollout.Record{Name: "seen", Receipts: []rollout.Receipt{{ID: "cve", State: c.elsewhere}}}},
		}}
		if got := progressOf(asked, state, asked.Origin.At.Add(c.age)).Outcomes[1].State; got != c.want {
			t.Errorf("%s elsewhere, after %s: got %s, want %s", c.elsewhere, c.age, got, c.want)
		}
	}
}
