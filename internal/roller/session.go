package roller

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/store"
	"github.com/amiroll/amiroll/internal/trust"
)

// begin opens the pass's session, and stores what that learns of policies and aliases. With no roster it reads every record.
func (p *pass) begin(ctx context.Context, roster *rollout.Roster) (err error) {
	if roster != nil {
		p.Session, err = p.reader.BeginFrom(ctx, *roster)
	} else {
		p.Session, err = p.reader.Begin(ctx)
	}
	if err != nil {
		return err
	}
	p.AliasMoved = func(ctx context.Context, history *store.Record[trust.History]) error {
		return store.Save(ctx, p.table, history)
	}
	return p.keepPolicies(ctx)
}

// keepPolicies stores the copies that outlast a typo or an SSM outage.
func (p *pass) keepPolicies(ctx context.Context) error {
	if p.PoliciesUnread {
		return nil
	}
	for _, name := range p.Policies.Names() {
		if record := p.State.Policy(name); record != nil {
			record.Value = p.PolicyTexts[name]
			if err := store.Save(ctx, p.table, record); err != nil {
				return fmt.Errorf("keeping a copy of policy %s: %w", name, err)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.State.Policies)) {
		if _, exists := p.PolicyTexts[name]; !exists && p.State.Policies[name] != nil {
			if err := store.Delete(ctx, p.table, p.State.Policies[name]); err != nil {
				return fmt.Errorf("dropping the copy of policy %s: %w", name, err)
			}
		}
	}
	return nil
}
