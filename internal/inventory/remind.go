package inventory

import (
	"context"
	"fmt"

	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/fleet"
)

// RemindGate has the gate look at each instance that a launch hook holds, outside warm pools. Repeats are harmless.
func RemindGate(ctx context.Context, client *cloud.Client, queueURL string) error {
	groups, err := client.AllGroups(ctx, MaxGroups)
	if err != nil {
		return fmt.Errorf("looking for held instances: %w", err)
	}
	var checks []fleet.BootCheck
	for _, group := range groups {
		for _, instance := range group.Instances {
			if instance.Held() {
				checks = append(checks, fleet.BootCheck{Kind: fleet.CheckHeld, Instance: instance.ID, Group: group.Name})
			}
		}
	}
	return client.SendChecks(ctx, queueURL, checks)
}
