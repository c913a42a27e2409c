package store

import (
	"context"
	"time"

	"github.com/amiroll/amiroll/internal/admission"
	"github.com/amiroll/amiroll/internal/directive"
)

// Boot reads the gate's record of an instance. It has the zero value if the gate has not seen the instance.
func (t *Table) Boot(ctx context.Context, instance string) (*Record[admission.Boot], error) {
	return Get[admission.Boot](ctx, t, bootKey(instance))
}

func bootKey(instance string) Key { return Key{BootPartition + instance, "boot"} }

// BlindNotice is the last notification of a blind admission to a group.
type BlindNotice struct {
	Image string    `json:"image"`
	Sent  time.Time `json:"sent"`
}

// BlindNotice reads a group's last such notification.
func (t *Table) BlindNotice(ctx context.Context, group string) (*Record[BlindNotice], error) {
	return Get[BlindNotice](ctx, t, Key{BootPartition + group, "blind-notice"})
}

// FailedProbation reads a group's.
func (t *Table) FailedProbation(ctx context.Context, group string) (*Record[admission.FailedProbation], error) {
	return Get[admission.FailedProbation](ctx, t, failedProbationKey(group))
}

func failedProbationKey(group string) Key { return Key{BootPartition + group, "failed-probation"} }

// GateRecords are the records of some instances and the rules of their groups, less any that cannot be read.
type GateRecords struct {
	Boots    map[string]*Record[admission.Boot]
	Configs  map[string]*Record[GateConfig]
	Failures map[string]*Record[admission.FailedProbation]
	// Overrides is nil if it cannot be read.
	Overrides *Record[directive.Overrides]
}

// GateRecords reads them in one call.
func (t *Table) GateRecords(ctx context.Context, instances, groups []string) (GateRecords, error) {
	keys := []Key{overridesKey}
	for _, instance := range instances {
		keys = append(keys, bootKey(instance))
	}
	for _, group := range groups {
		keys = append(keys, gateConfigKey(group), failedProbationKey(group))
	}
	items, err := t.getMany(ctx, keys)
	if err != nil {
		return GateRecords{}, err
	}
	return GateRecords{
		Boots:     pick[admission.Boot](items, instances, bootKey),
		Configs:   pick[GateConfig](items, groups, gateConfigKey),
		Failures:  pick[admission.FailedProbation](items, groups, failedProbationKey),
		Overrides: pick[directive.Overrides](items, []string{""}, func(string) Key { return overridesKey })[""],
	}, nil
}
