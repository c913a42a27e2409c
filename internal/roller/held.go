package roller

import (
	"context"
	"fmt"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/inventory"
)

// remindGate stands in for the survey while the lease is taken. A dead pass keeps the lease for minutes,
// and a few in a row would let the hook time out on a good boot whose events were lost. It needs no lease,
// as the gate takes repeats.
func (h *Handler) remindGate(ctx context.Context) error {
	groups, err := h.cloud.AllGroups(ctx, inventory.MaxGroups)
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
	return h.cloud.SendChecks(ctx, h.settings.QueueURL, checks)
}
