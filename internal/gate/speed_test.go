package gate_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/smithy-go/middleware"

	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// surge is what came of many launches, in simulated time.
type surge struct {
	// delays are from cloud-init's end to the hook's answer, sorted, for each instance that the gate admitted.
	delays             []time.Duration
	passed, hookExpiry int
	calls              int
}

// The module's default gate_concurrency in an account with Lambda's usual quota, and in a new one. A call's retries hold one of these places.
const usualAccount, newAccount = 500, 5

// runSurge launches instances at an even pace. Their boots take from 45 seconds to 5 minutes.
func runSurge(t testing.TB, launches int, over time.Duration, faults scenario.Faults, rate float64, concurrency int) surge {
	r := newRig(t, setup{change: func(s *scenario.Scenario, _ *scenario.Group) { s.Faults = faults }})
	r.Queue.MaxConcurrency = concurrency
	if rate > 0 {
		r.limitRate(rate)
	}
	r.Compute.BootOf = func(i *compute.Instance) compute.Boot {
		i.BootTime = 45*time.Second + time.Duration(r.World.Rand.Int64N(int64(255*time.Second)))
		return compute.BootOK
	}
	r.useImage(newImage)
	r.survey()
	for range launches {
		r.check(r.Compute.SetDesired(r.web(), r.web().Capacity.Desired+1))
		r.RunFor(over / time.Duration(launches))
	}
	r.RunFor(45 * time.Minute)
	s := surge{calls: r.refusals}
	for _, entry := range r.World.Journal {
		if answer, ok := entry.Fact.(compute.HookAnswered); ok && answer.By != account.Gate {
			s.hookExpiry++
		} else if ok && answer.Result == fleet.Continue {
			s.delays = append(s.delays, entry.At.Sub(answer.Finished))
		}
	}
	slices.Sort(s.delays)
	verdicts, err := r.table.Verdicts(context.Background(), "web", time.Time{}, 0)
	r.check(err)
	s.passed = len(slices.DeleteFunc(verdicts, func(v fleet.Verdict) bool { return summary(v) != "passed held" }))
	for _, count := range r.Gateway.Counts() {
		s.calls += count
	}
	if launched := len(sim.Facts[compute.InstanceLaunched](r.World.Journal)); launched != launches || s.passed != launches || len(s.delays) != launches {
		t.Errorf("of %d launches, %d passed, %d were admitted and %d outlasted the hook", launched, s.passed, len(s.delays), s.hookExpiry)
	}
	return s
}

func (s surge) report(b *testing.B) {
	count := len(s.delays)
	b.ReportMetric(s.delays[count/2].Seconds(), "median-s")
	b.ReportMetric(s.delays[count*99/100].Seconds(), "p99-s")
	b.ReportMetric(s.delays[count-1].Seconds(), "max-s")
	b.ReportMetric(float64(s.passed), "judged")
	b.ReportMetric(float64(s.hookExpiry), "timed-out")
	b.ReportMetric(float64(s.calls)/float64(count), "calls/launch")
}

func BenchmarkAdmissionWithATenthOfEventsLost(b *testing.B) {
	for range b.N {
		runSurge(b, 1000, time.Hour, scenario.Faults{LoseEvents: 0.1}, 0, newAccount).report(b)
	}
}

func BenchmarkAThousandLaunchesInAMinuteUnderThrottling(b *testing.B) {
	for _, limit := range []struct {
		name         string
		chance, rate float64
		concurrency  int
	}{
		{"30-percent-of-calls", 0.3, 0, usualAccount}, {"new-account", 0.3, 0, newAccount},
		{"20-calls-a-second", 0, 20, usualAccount}, {"5-calls-a-second", 0, 5, usualAccount},
	} {
		b.Run(limit.name, func(b *testing.B) {
			for range b.N {
				runSurge(b, 1000, time.Minute, scenario.Faults{Throttle: limit.chance}, limit.rate, limit.concurrency).report(b)
			}
		})
	}
}

func TestASurgeUnderHeavyThrottlingLosesNoBoot(t *testing.T) {
	runSurge(t, 30, 2*time.Second, scenario.Faults{Throttle: 0.5, LoseEvents: 0.1}, 0, newAccount)
	runSurge(t, 50, 3*time.Second, scenario.Faults{}, 0.25, newAccount)
}

// limitRate gives each call of Auto Scaling, EC2 and Systems Manager a token bucket that holds two seconds' worth.
// It stands above the SDK's retries, so it plays them too.
func (r *rig) limitRate(perSecond float64) {
	step := time.Duration(float64(time.Second) / perSecond)
	fullAt := map[string]time.Time{}
	limiter := middleware.InitializeMiddlewareFunc("RateLimit", func(ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler) (
		middleware.InitializeOutput, middleware.Metadata, error,
	) {
		call := fmt.Sprintf("%T", in.Parameters)
		if service, _, _ := strings.Cut(call, "."); !slices.Contains([]string{"*autoscaling", "*ec2", "*ssm"}, service) {
			return next.HandleInitialize(ctx, in)
		}
		for attempt := range cloud.Attempts {
			if attempt > 0 {
				r.World.Sleep(time.Duration(r.World.Rand.Int64N(int64(min(time.Second<<(attempt-1), 4*time.Second)))))
			}
			if owed := max(fullAt[call].Sub(r.World.Now()), 0); owed < 2*time.Second {
				fullAt[call] = r.World.Now().Add(owed + step)
				return next.HandleInitialize(ctx, in)
			}
			r.refusals++
		}
		return middleware.InitializeOutput{}, middleware.Metadata{}, sim.Refuse("ThrottlingException", "Rate exceeded")
	})
	r.middleware = append(r.middleware, func(stack *middleware.Stack) error { return stack.Initialize.Add(limiter, middleware.Before) })
}
