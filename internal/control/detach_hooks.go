package control

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/fleet"
)

// releaseMargin is the time kept, before the deadline, for letting held instances go and detaching.
const releaseMargin = time.Minute

// detachAll leaves a hook on while it holds an instance, which deleting it would abandon. The gate has most of
// the turn to answer; then the instance gets what any launch gets from now on, which is no check.
func (d *detachment) detachAll(ctx context.Context, groups []string) error {
	var holding []string
	for len(groups)+len(holding) > 0 {
		late := d.clock.Now().After(d.stopBy.Add(-releaseMargin))
		if len(groups) == 0 && !late {
			if err := d.clock.Sleep(ctx, pollEvery); err != nil {
				return err
			}
		}
		if len(holding) > 0 && (len(groups) == 0 || late) {
			groups, holding = slices.Concat(holding, groups), nil
		}
		if d.progress.Next = groups[0]; len(holding) > 0 {
			d.progress.Next = holding[0]
		}
		if d.outOfTime() {
			return errOutOfTime
		}
		detached, err := d.detachOne(ctx, groups[0], late)
		if err != nil {
			return err
		}
		if !detached {
			holding = append(holding, groups[0])
		}
		groups = groups[1:]
	}
	return nil
}

func (d *detachment) detachOne(ctx context.Context, group string, late bool) (detached bool, _ error) {
	hook, err := d.gateHook(ctx, group)
	if err != nil || !hook.Attached() {
		return true, err
	}
	held, err := d.heldIn(ctx, group)
	if err != nil || (len(held) > 0 && !late) {
		return false, err
	}
	for _, instance := range held {
		boot, err := d.table.Boot(ctx, instance)
		if err != nil {
			return false, err
		}
		result := fleet.Continue
		if boot.Value.Held() && boot.Value.Hold.Answer == fleet.Abandon {
			result = fleet.Abandon
		}
		if _, err := d.cloud.Complete(ctx, cloud.LifecycleAction{Group: group, Instance: instance}, result); err != nil {
			return false, fmt.Errorf("letting %s go: %w", instance, err)
		}
	}
	if err := d.cloud.DetachHook(ctx, group); err != nil {
		return false, fmt.Errorf("taking the hook off %s: %w", group, err)
	}
	return true, nil
}

// heldIn includes the instances that are about to be held.
func (d *detachment) heldIn(ctx context.Context, name string) ([]string, error) {
	groups, err := d.cloud.GroupsNamed(ctx, []string{name})
	if err != nil || len(groups) == 0 {
		return nil, err
	}
	instances := groups[0].Instances
	if groups[0].HasWarmPool {
		pooled, err := d.cloud.WarmPool(ctx, name)
		if err != nil {
			return nil, err
		}
		instances = append(instances, pooled...)
	}
	var held []string
	for _, instance := range instances {
		if instance.Starting() {
			held = append(held, instance.ID)
		}
	}
	return held, nil
}
