package control

import (
	"context"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/wording"
)

// A wait may name any instance of the account, and viewers may wait. Outside the groups that policies select, they
// get a probe only of an instance that may still be booting, and nothing of its log.

// stillBooting is longer than the longest wait of the module ready.
const stillBooting = 3 * time.Hour

const askAsOperator = api.NeedsOperator + ": use `amiroll wait`, or set as_operator on the module ready"

func (h *Handler) beyondViewer(ctx context.Context, group string) (bool, error) {
	if viewer := throughReadOnlyAlias(ctx); !viewer || group == "" {
		return viewer, nil
	}
	config, err := h.table.GateConfig(ctx, group)
	return err != nil || !config.Exists(), err
}

// mayProbe reports false, with no error, for an instance that EC2 does not list yet.
func (h *Handler) mayProbe(ctx context.Context, instance, group string) (bool, error) {
	if beyond, err := h.beyondViewer(ctx, group); err != nil || !beyond {
		return err == nil, err
	}
	machines, err := h.cloud.Machines(ctx, []string{instance})
	machine, exists := machines[instance]
	if exists && h.clock.Now().Sub(machine.Launched) > stillBooting {
		return false, notReady("%s is in no policy and has run since %s, so probing it %s", instance, wording.Timestamp(machine.Launched), askAsOperator)
	}
	return exists, err
}

// shown is as much of a verdict as the caller may read. In doubt that is little.
func (h *Handler) shown(ctx context.Context, v fleet.Verdict) fleet.Verdict {
	if beyond, _ := h.beyondViewer(ctx, v.Group); beyond && v.Detail+v.Tail != "" {
		v.Detail, v.Tail = "the instance is in no policy, so its log "+askAsOperator, ""
	}
	return v
}
