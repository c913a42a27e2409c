package stacks_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/sandbox/stacks"
)

const seeds = 100

// Whatever people do to it, and in whatever order, the sandbox must come to rest: a stuck one would be blamed on amiroll.
func TestEverythingSettlesAfterRandomMeddling(t *testing.T) {
	policies := []string{"", rolling, signalled, replacing, refresh, "AutoScalingRollingUpdate: {MinInstancesInService: 6, MaxBatchSize: 2}"}
	const hook = "  Hook: {Type: AWS::AutoScaling::LifecycleHook, Properties: {AutoScalingGroupName: !Ref Group, LifecycleTransition: 'autoscaling:EC2_INSTANCE_%s'}}\n"
	extras := []string{"", pool, fmt.Sprintf(hook, "LAUNCHING") + pool, fmt.Sprintf(hook, "TERMINATING")}
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			dice := rand.New(rand.NewPCG(seed, 0))
			a := nestedAccount(t, withPolicy(policies[dice.IntN(len(policies))])+extras[dice.IntN(len(extras))])
			for _, name := range stacks.Readings {
				a.world.Readings[name] = dice.IntN(2) == 0
			}
			a.cloud.AddImage(compute.Image{ID: imageB, Boot: []compute.Boot{compute.BootOK, compute.BootFails, compute.BootHangs}[dice.IntN(3)]})
			for range 25 {
				a.meddle(dice)
				a.run(time.Duration(dice.IntN(1<<dice.IntN(11))) * time.Second)
			}
			a.run(24 * time.Hour)
			g, facts := a.group(), len(a.world.Journal)
			a.run(15 * 24 * time.Hour)
			a.Same([]any{a.Stack("web").Busy(), g.ActiveRefresh() == nil, len(a.cloud.Groups()), len(a.world.Journal)}, []any{false, true, 1, facts})
			a.Same([]int{g.InService(), g.Count((*compute.Instance).Starting), g.Count((*compute.Instance).Leaving)}, []int{g.Capacity.Desired, 0, 0})
			a.Same(a.tally().InService[imageA]+a.tally().InService[imageB], g.InService())
		})
	}
}

// meddle does one thing at random. Many are refused, which is part of the test.
func (a *account) meddle(dice *rand.Rand) {
	g := a.group()
	switch dice.IntN(9) {
	case 0, 1:
		a.parameters[alias] = []string{imageA, imageB}[dice.IntN(2)]
		_ = a.Apply("web", stacks.Change{})
	case 2:
		_ = a.cancel()
	case 3:
		_ = a.cloud.SetDesired(g, 4+dice.IntN(6))
	case 4:
		_, _ = g.StartRefresh(compute.Cause{By: sim.Outsider}, types.RefreshPreferences{
			MinHealthyPercentage: new(int32(50 + 50*dice.IntN(2))), MaxHealthyPercentage: new(int32(100 + dice.IntN(50))),
			SkipMatching: new(dice.IntN(2) == 0), CheckpointPercentages: []int32{50, 100}[dice.IntN(2):], CheckpointDelay: new(int32(60)),
		}, nil)
	case 5:
		if r := g.ActiveRefresh(); r != nil {
			r.Cancel(sim.Outsider, dice.IntN(2) == 0)
		}
	case 6:
		a.cloud.Shortage(time.Duration(dice.IntN(90)) * time.Minute)
	default:
		if len(g.Instances) == 0 {
			return
		}
		if i := g.Instances[dice.IntN(len(g.Instances))]; dice.IntN(2) == 0 {
			a.cloud.Kill(i)
		} else {
			a.cloud.SetStandby(i, i.Lifecycle == compute.InService)
		}
	}
}
