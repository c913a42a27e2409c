package roller

import (
	"context"
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
	"strconv"

	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/store"
)

// writeGateConfigs tells the gate each group's rules, whenever they change. They are written before the record
// that notes them, so a crash only repeats the work.
func (p *pass) writeGateConfigs(ctx context.Context, before, record *rollout.Record) error {
	for _, group := range slices.Sorted(maps.Keys(before.Groups)) {
		// A hook may outlast its workload's policy, whose ready_command went with the policy's document.
		if _, stays := record.Groups[group]; !stays || !record.Left.IsZero() && record.GateConfigs != "" {
			if err := p.deleteGateConfig(ctx, group, record.Name); err != nil {
				return fmt.Errorf("deleting the gate config of %s: %w", group, err)
			}
		}
	}
	rules, known := p.Policies.Policies[record.Subject.Policy]
	if !record.Left.IsZero() {
		record.GateConfigs = ""
	}
	if !known || !record.Left.IsZero() {
		return nil
	}
	configs := make([]store.GateConfig, len(record.Subject.Groups))
	for i, group := range record.Subject.Groups {
		gate := record.Groups[group]
		configs[i] = store.GateConfig{
			Workload: record.Name, Subject: record.Subject, Gate: gate.Settings(rules), Known: record.Known(group), Probation: gate.ProbationTerms(rules),
		}
	}
	digest := digestOf(configs)
	if digest == record.GateConfigs {
		return nil
	}
	for i, group := range record.Subject.Groups {
		config, err := p.table.GateConfig(ctx, group)
		if err == nil {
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
