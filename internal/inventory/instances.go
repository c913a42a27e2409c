package inventory

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
)

// heldTooLong is when the gate should have heard of a launch.
const heldTooLong = time.Minute

// readPools adds each group's warm pool to its instances. A failure stops only that group's workload.
func (p *pass) readPools(ctx context.Context, groups []*fleet.Group) {
	for _, group := range groups {
		if !group.HasWarmPool {
			continue
		}
		pool, err := p.cloud.WarmPool(ctx, group.Name)
		if err != nil {
			p.unreadPools[group.Name] = fmt.Errorf("listing the warm pool of group %s: %w", group.Name, err)
		}
		// An instance that went back into the pool between the two calls is in both lists.
		pooled := make(map[string]bool, len(pool))
		for _, instance := range pool {
			pooled[instance.ID] = true
		}
		group.Instances = append(slices.DeleteFunc(group.Instances, func(i fleet.Instance) bool { return pooled[i.ID] }), pool...)
	}
}

// readLaunches fills in each instance's image and launch time, which only EC2 knows.
func (p *pass) readLaunches(ctx context.Context, groups []*fleet.Group) error {
	var names []string
	for _, group := range groups {
		if len(group.Instances) > 0 {
			names = append(names, group.Name)
		}
	}
	launches, err := p.cloud.Launches(ctx, names)
	if err != nil {
		return fmt.Errorf("listing instances: %w", err)
	}
	// The listing goes by a tag, which can reach an instance late.
	var missed []string
	for _, group := range groups {
		for _, instance := range group.Instances {
			if _, listed := launches[instance.ID]; !listed && !instance.Leaving() {
				missed = append(missed, instance.ID)
			}
		}
	}
	late, err := p.cloud.LaunchesOf(ctx, missed)
	if err != nil {
		return fmt.Errorf("listing instances: %w", err)
	}
	maps.Copy(launches, late)
	for _, group := range groups {
		for i := range group.Instances {
			instance := &group.Instances[i]
			instance.Image, instance.Launched = launches[instance.ID].Image, launches[instance.ID].Time
		}
	}
	return nil
}

func holdsAny(group *fleet.Group) bool {
	return slices.ContainsFunc(group.Instances, fleet.Instance.Held)
}

// held lists the launches whose event may have been lost.
func (p *pass) held() []fleet.BootCheck {
	var checks []fleet.BootCheck
	longAgo := p.clock.Now().Add(-heldTooLong)
	for _, group := range p.groups {
		for _, instance := range group.Instances {
			if instance.Held() && !instance.Launched.IsZero() && instance.Launched.Before(longAgo) {
				checks = append(checks, fleet.BootCheck{Kind: fleet.CheckHeld, Instance: instance.ID, Group: group.Name})
			}
		}
	}
	return checks
}
