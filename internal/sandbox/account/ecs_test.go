package account_test

import (
	"context"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/expect"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

func TestARefreshMeetsManagedProtectionAsAWSDescribes(t *testing.T) {
	for _, c := range []struct {
		provider, protected, status string
		replaced, drained           int
	}{
		{"protection: true", "Wait", "Failed", 0, 0},
		{"protection: true", "Ignore", "Successful", 0, 0},
		{"protection: true", "Refresh", "Successful", 2, 2},
		{"protection: true, draining: false", "Refresh", "Successful", 2, 0},
		{"", "Wait", "Successful", 2, 2},
	} {
		b := newBalanced(t, "", "capacity_provider: {"+c.provider+"}")
		expect.Must(b.client.StartRefresh(context.Background(), "api", fleet.RefreshPreferences{MinHealthy: 100, MaxHealthy: 110, Protected: c.protected}))
		b.RunFor(2 * time.Hour)
		refresh := b.Compute.Group("api").Refreshes[0]
		b.Same([]any{refresh.Status, refresh.Replaced, len(sim.Facts[compute.InstanceHeld](b.World.Journal))}, []any{c.status, c.replaced, c.drained})
	}
}

func TestAHostJoinsOnlyAfterABootThatEndedWell(t *testing.T) {
	for image, joined := range map[string]int{"": 3, "joins: false": 2, "boot: fails": 2, "joins_after: 5m": 2} {
		b := newBalanced(t, image, "cluster: shop", scaleOut)
		hosts := func(after time.Duration) int {
			b.World.RunUntil(b.Scenario.Start.Add(after))
			var ids []string
			for _, instance := range b.group().Instances {
				ids = append(ids, instance.ID)
			}
			return len(expect.Must(b.client.Hosts(context.Background(), "shop", ids)))
		}
		b.Same([]int{hosts(110 * time.Second), hosts(3 * time.Minute)}, []int{2, joined})
	}
}
