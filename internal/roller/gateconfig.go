package roller

import (
	"context"
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
	"strconv"

	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/store"
)

// writeGateConfigs tells the gate each group's rules, whenever they change. They are written before the record
// that notes them, so a crash only repeats the work.
func (p *pass) writeGateConfigs(ctx context.Context, stored *store.Record[rollout.Record], record *rollout.Record) error {
	for _, group := range slices.Sorted(maps.Keys(stored.Value.Groups)) {
		if _, stays := record.Groups[group]; !stays {
			if err := p.deleteGateConfig(ctx, group, record.Name); err != nil {
				return fmt.Errorf("deleting the gate config of %s: %w", group, err)
			}
		}
	}
	rules, known := p.Policies.Policies[record.Subject.Policy]
	rules = rules.For(record.Name)
	groups, left := record.Subject.Groups, !record.Left.IsZero()
	if left {
		// Until an attached hook is off, its probation still applies. The policy's ready_command went with its document.
		rules, groups = policy.Policy{Gate: policy.DefaultGate()}, slices.Sorted(maps.Keys(record.Groups))
	} else if !known {
		return nil
	}
	configs := make([]store.GateConfig, len(groups))
	for i, group := range groups {
		gate := record.Groups[group]
		configs[i] = store.GateConfig{
			Workload: record.Name, Subject: record.Subject, Gate: gate.Settings(rules), Known: record.Known(group), Probation: record.ProbationTerms(group, rules),
			Pacing: gate.Pacing,
		}
	}
	digest := digestOf(configs)
	if digest == record.GateConfigs {
		return nil
	}
	if stored.Value.GateConfigs != "" {
		// Otherwise, if the pass ended here and the rules then changed back, the old digest would vouch for the new configs.
		stored.Value.GateConfigs = ""
		if err := store.Save(ctx, p.table, stored); err != nil {
			return fmt.Errorf("storing its record: %w", err)
		}
	}
	for i, group := range groups {
		config, err := p.table.GateConfig(ctx, group)
		if err == nil && (!left || config.Value.Workload == record.Name) {
			config.Value = configs[i]
			err = store.Save(ctx, p.table, config)
		}
		if store.IsUnreadable(err) {
			// It is left alone, and must not keep the workload's record from being stored.
			p.Problems, digest = append(p.Problems, cloud.FaultOf(err).Problem()), ""
		} else if err != nil {
			return fmt.Errorf("writing the gate config of %s: %w", group, err)
		}
	}
	record.GateConfigs = digest
	return nil
}

func (p *pass) deleteGateConfig(ctx context.Context, group, workload string) error {
	config, err := p.table.GateConfig(ctx, group)
	if store.IsUnreadable(err) {
		return nil
	}
	if err != nil || config.Value.Workload != workload {
		return err
	}
	return store.Delete(ctx, p.table, config)
}

func digestOf(value any) string {
	hash := fnv.New64a()
	fmt.Fprintln(hash, value)
	return strconv.FormatUint(hash.Sum64(), 36)
}
