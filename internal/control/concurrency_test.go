package control_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/sandbox/transport"
)

const askConcurrency = `{"action":"concurrency"}`

func TestTheGateGetsHalfOfWhatIsUnreserved(t *testing.T) {
	r := freshRig(t)
	for _, c := range []struct{ quota, reserved, gate int }{{10, 0, 5}, {1000, 0, 500}, {1000, 900, 50}, {30000, 0, 1000}, {3, 0, 2}} {
		r.Lambda.Quota, r.Lambda.Reserved = c.quota, c.reserved
		got := ask[api.Concurrency](r, askConcurrency)
		same(t, "quota, unreserved and gate", []int{got.Quota, got.Unreserved, got.Gate}, []int{c.quota, c.quota - c.reserved, c.gate})
	}
}

func TestTheQuotaIsReadOnceANewPermissionHasArrived(t *testing.T) {
	r := freshRig(t)
	granted := r.World.Now().Add(30 * time.Second)
	r.Gateway.Permit = func(_, action string, _ any) error {
		if action == "lambda:GetAccountSettings" && r.World.Now().Before(granted) {
			return sim.Refuse("AccessDeniedException", "not yet")
		}
		return nil
	}
	same(t, "the gate's share", ask[api.Concurrency](r, askConcurrency).Gate, 500)

	r.Gateway.Deny(transport.Denial{Actions: []string{"lambda:GetAccountSettings"}})
	_, err := r.Request(askConcurrency)
	says(t, fmt.Sprint(err), "set the module's gate_concurrency")
}

func TestDoctorWeighsTheGatesConcurrency(t *testing.T) {
	const raise = `In Service Quotas, raise Lambda's "Concurrent executions" from 10 to 42 or more. Then set the module's gate_concurrency = 21.`
	for name, c := range map[string]struct {
		quota, limit, groupMax int
		want                   string
	}{
		"a new account":          {10, 5, 10, "ok gate-concurrency"},
		"a large fleet":          {1000, 500, 2000, "ok gate-concurrency"},
		"more than half":         {1000, 900, 10, "ok gate-concurrency"},
		"all of a new account's": {10, 10, 10, "warning gate-concurrency-high Set the module's gate_concurrency = 5."},
		"no limit":               {10, 0, 10, "warning gate-concurrency-high Set the module's gate_concurrency = 5."},
		"a quota since raised":   {1000, 5, 2000, "warning gate-concurrency-low Set the module's gate_concurrency = 500."},
		"too small a quota":      {10, 5, 2000, "warning gate-concurrency-low " + raise},
		"both":                   {10, 50, 2000, "warning gate-concurrency-high " + raise + " Until then, set it to 5."},
	} {
		t.Run(name, func(t *testing.T) {
			r := freshRig(t)
			r.Lambda.Quota, r.Queue.MaxConcurrency = c.quota, c.limit
			if err := r.Compute.Group("api").Update(compute.Cause{}, func(spec *compute.GroupSpec) { spec.Capacity.Max = c.groupMax }); err != nil {
				t.Fatal(err)
			}
			var found []string
			for _, check := range ask[api.Doctor](r, `{"action":"doctor"}`).Checks {
				if strings.HasPrefix(check.Code, "gate-concurrency") {
					found = append(found, strings.TrimSpace(fmt.Sprint(check.Level, " ", check.Code, " ", check.Remedy)))
				}
			}
			same(t, "findings", found, []string{c.want})
		})
	}
}
