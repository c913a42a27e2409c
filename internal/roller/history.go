package roller

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/store"
)

// relistEvery keeps a list of groups in the history, which would otherwise expire unchanged.
const relistEvery = 30 * 24 * time.Hour

// filePatches puts closed patches in the history, and returns how many are done. The rest wait for the next pass.
func (p *pass) filePatches(ctx context.Context, outbox []rollout.ClosedPatches) int {
	for filed, closed := range outbox {
		if err := p.table.AddPatches(ctx, closed); err != nil {
			p.fail(closed.Workload, fmt.Errorf("recording its patches: %w", err))
			return filed
		}
	}
	return len(outbox)
}

// fileUnmanaged puts the groups that are in no policy in the history, whenever they change.
func (p *pass) fileUnmanaged(ctx context.Context, groups []string) {
	log, now, digest := p.schedule.Unmanaged, p.clock.Now(), digestOf(groups)
	if digest == log.Digest && now.Sub(log.Last) < relistEvery {
		return
	}
	if err := p.table.AddUnmanaged(ctx, store.Unmanaged{At: now, Groups: groups}); err != nil {
		p.failures = append(p.failures, fmt.Errorf("recording the groups in no policy: %w", err))
		return
	}
	p.schedule.Unmanaged = store.UnmanagedLog{First: cmp.Or(log.First, now), Last: now, Digest: digest}
}
