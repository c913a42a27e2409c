package control

import (
	"context"
	"fmt"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/fleet"
)

const (
	// The range of an event source mapping's maximum concurrency.
	leastConcurrency, mostConcurrency = 2, 1000
	// spareConcurrency is what the gate must leave to the roller, control and the account's other functions.
	spareConcurrency = 5
	// launchesPerInvocation has a margin: under heavy throttling, hooks time out from between two and three times as many.
	launchesPerInvocation = 100

	// grantDelay is how long IAM is given to pass on a permission that the same apply has granted.
	grantDelay, grantPoll = 2 * time.Minute, 5 * time.Second
)

// gateShare is the default limit on the gate's invocations.
func gateShare(unreserved int) int { return min(max(unreserved/2, leastConcurrency), mostConcurrency) }

// concurrency answers the module, as its provider cannot ask Lambda for the quota and Service Quotas may not know it.
func (h *Handler) concurrency(ctx context.Context) (api.Concurrency, error) {
	for giveUp := h.clock.Now().Add(grantDelay); ; {
		quota, err := h.cloud.ConcurrencyQuota(ctx)
		if err == nil {
			return api.Concurrency{Install: h.install(), Quota: quota.Total, Unreserved: quota.Unreserved, Gate: gateShare(quota.Unreserved)}, nil
		}
		if cloud.FaultOf(err).Kind != fleet.Denied || !h.clock.Now().Before(giveUp) || h.clock.Sleep(ctx, grantPoll) != nil {
			return api.Concurrency{}, fmt.Errorf("the account's Lambda concurrency cannot be read, so apply again or set the module's gate_concurrency: %w", err)
		}
	}
}

// checkConcurrency compares the gate's limit with the account's quota, and with how many instances the selected groups may launch.
func (e *doctorRun) checkConcurrency(ctx context.Context, live liveFleet) {
	quota, err := e.cloud.ConcurrencyQuota(ctx)
	if err != nil {
		e.unread(api.Warning, "", "the account's Lambda concurrency", err)
		return
	}
	limit, mapped, err := e.cloud.QueueConcurrency(ctx, e.settings.Prefix+"-gate")
	if err != nil {
		e.unread(api.Warning, "", "the gate's event source mapping", err)
		return
	}
	if !mapped {
		e.add(api.Error, "", fleet.Problem{Code: "gate-unmapped", Reason: "no event source mapping takes the queue's messages to the gate", Remedy: "Apply the module again."})
		return
	}
	if limit == 0 {
		limit = mostConcurrency
	}
	instances := mostInstances(live)
	needed := min((instances+launchesPerInvocation-1)/launchesPerInvocation, mostConcurrency)
	share := gateShare(quota.Unreserved)
	room := max(quota.Unreserved-spareConcurrency, share)
	remedy := fmt.Sprintf("Set the module's gate_concurrency = %d.", max(share, needed))
	if needed > room {
		remedy = fmt.Sprintf("In Service Quotas, raise Lambda's \"Concurrent executions\" from %d to %d or more. Then set the module's gate_concurrency = %d.",
			quota.Total, quota.Total-quota.Unreserved+2*needed, needed)
	}
	switch {
	case limit > room:
		if needed > room {
			remedy += fmt.Sprintf(" Until then, set it to %d.", room)
		}
		e.add(api.Warning, "", fleet.Problem{
			Code: "gate-concurrency-high", Remedy: remedy,
			Reason: fmt.Sprintf("the gate may run %d invocations at once and the account's unreserved Lambda concurrency is %d, so a scale-out could throttle the roller and other functions", limit, quota.Unreserved),
		})
	case limit < needed:
		e.add(api.Warning, "", fleet.Problem{
			Code: "gate-concurrency-low", Remedy: remedy,
			Reason: fmt.Sprintf("the gate runs at most %d invocations at once and the selected groups may grow to %d instances, so hooks could time out if AWS throttles a large scale-out", limit, instances),
		})
	default:
		e.ok("gate-concurrency", "the gate runs at most %d invocations at once, of the account's %d", limit, quota.Unreserved)
	}
}

func mostInstances(live liveFleet) (instances int) {
	for _, w := range live.survey.Workloads {
		if len(w.Policies) == 0 {
			continue
		}
		for _, member := range w.Members {
			instances += member.Capacity.Max
		}
	}
	return instances
}
