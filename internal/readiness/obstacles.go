package readiness

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/binding"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

const unworkableHook = "inline-hook-unworkable"

// sizesTried bounds the sizes tried from each end of a group's range. What holds in between holds near an end too.
const sizesTried = 100

// obstacle is a problem, and a size at which the group has it.
type obstacle struct {
	fleet.Problem
	size fleet.Capacity
}

// sizes lists those that the group may have, starting with its present one and the next.
func (g Group) sizes() []fleet.Capacity {
	sizes, ranges := []fleet.Capacity{g.Capacity}, []fleet.Capacity{g.Capacity}
	if next := g.Capacity; next.Desired < next.Max {
		next.Desired++
		sizes = append(sizes, next)
	}
	for _, scheduled := range g.Scheduled {
		ranges = append(ranges, fleet.Capacity{Min: *cmp.Or(scheduled.Min, &g.Capacity.Min), Max: *cmp.Or(scheduled.Max, &g.Capacity.Max)})
	}
	for _, size := range ranges {
		for step := range min(size.Max-size.Min+1, 2*sizesTried) {
			if size.Desired = size.Min + step; step >= sizesTried {
				size.Desired = size.Max - (step - sizesTried)
			}
			sizes = append(sizes, size)
		}
	}
	return sizes
}

// obstacles asks the roller's checks at each size, and leaves out what the policy accepts.
func (g Group) obstacles(rules policy.Policy) []obstacle {
	var found []obstacle
	for _, problem := range []*fleet.Problem{binding.RollingUpdateInvalid(g.Member), g.unworkableHook(rules)} {
		if problem != nil {
			found = append(found, obstacle{*problem, g.Capacity})
		}
	}
	_, cannotHold := g.Boot.RulesOutHook()
	held := !rules.GateFor(cannotHold).Watched()
	holding := binding.Holding{Balanced: g.Balanced, CannotHold: cannotHold, SharesLaunch: g.SharesLaunch, Inline: g.InlineGate, TimeToJudge: g.timeToJudge()}
	for _, size := range g.sizes() {
		member := g.Member
		if member.Capacity = size; member.ProtectsNew && size.Desired > 0 && len(member.Instances) == 0 {
			member.Instances = []fleet.Instance{{ID: "all, by NewInstancesProtectedFromScaleIn", State: "InService", Protected: true}}
		}
		problems := binding.Risks(member, rules, g.Drains)
		for _, problem := range []*fleet.Problem{binding.TakesSeveral(member, g.all, rules.Refresh, held), binding.OutrunRisk(member, rules, holding)} {
			if problem != nil {
				problems = append(problems, *problem)
			}
		}
		for _, problem := range problems {
			if size != g.Capacity {
				problem.Reason = fmt.Sprintf("once it has scaled to %d, %s", size.Desired, problem.Reason)
			}
			if !rules.Accepts(problem.Code) {
				found = append(found, obstacle{problem, size})
			}
		}
	}
	return found
}

// timeToJudge is the roller's for a group whose boots it has yet to time: the boot, the time to turn healthy, and the cancelling.
func (g Group) timeToJudge() time.Duration {
	return 5*time.Minute + max(5*time.Minute, g.Warmup, g.Grace) + 3*time.Minute
}

// count says at how many sizes the group has a problem.
func (g Group) count(code string, rules policy.Policy) int {
	return len(slices.DeleteFunc(g.obstacles(rules), func(found obstacle) bool { return found.Code != code }))
}

func (g Group) unworkableHook(rules policy.Policy) *fleet.Problem {
	call, ruledOut := g.Boot.RulesOutHook()
	if !ruledOut || !g.InlineGate || rules.Gate.Hold != policy.HoldAuto {
		return nil
	}
	return &fleet.Problem{
		Code:   unworkableHook,
		Reason: "the group declares the hook " + fleet.HookName + ", but " + WhyNoHook(call) + "; the gate lets such launches through at once, and the workload is blocked",
		Remedy: "Remove the hook from LifecycleHookSpecificationList, or set gate.hold in the policy.",
	}
}

// WhyNoHook words a call that rules a launch hook out.
func WhyNoHook(call fleet.BootCall) string {
	if call.Need == fleet.NeedsNoHook {
		return call.Where + " calls " + call.Name + ", which fails under a launch hook"
	}
	return call.Where + " waits for the instance to be in service (" + call.Name + "), which a launch hook would prevent"
}
