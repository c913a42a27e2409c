package chaos

import (
	"maps"
	"slices"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
)

// addStackPace has most owners accept a stack that cannot be held, so that those still roll, and some keep a replaced group for a while.
func (a *author) addStackPace() {
	accepts, monitoring := a.chance(0.7), pick(a, "", "", "3m", "20m")
	var all []object
	for _, name := range scenario.Names(a.Policies) {
		all = append(all, a.Policies[name].(object))
	}
	for _, each := range a.steps {
		if set, is := each.step["set_policy"].(object); is {
			if rules, readable := set["policy"].(object); readable {
				all = append(all, rules)
			}
		}
	}
	for _, rules := range all {
		if accepted, _ := rules["accept"].([]string); accepts && !slices.Contains(accepted, policy.OutrunsHealth) {
			rules["accept"] = append(slices.Clone(accepted), policy.OutrunsHealth)
		}
		if refresh, _ := rules["refresh"].(object); monitoring != "" {
			// Policies may share that part with other plots.
			own := object{"monitoring_time": monitoring}
			maps.Copy(own, refresh)
			rules["refresh"] = own
		}
	}
}

// outrunsHealth reports whether the stack rolls a balanced group that no hook of the gate's holds alone, or replaces one with nothing to make it wait.
func (w *workload) outrunsHealth() bool {
	t := w.traits()
	inBatches := t.has("rolling") || t.has("signals") || t.has("refresh") && !t.has("heeds")
	unmonitored := t.has("replacing") && w.rules.Refresh.MonitoringTime == 0
	return (inBatches || unmonitored) && w.ActionNeeded && !w.rules.Accepts(policy.OutrunsHealth) && w.any(func(g *compute.Group) bool {
		shared := slices.ContainsFunc(g.Hooks, func(hook compute.Hook) bool { return !hook.Terminating && hook.Name != fleet.HookName })
		return g.Balanced() && g.Capacity.Desired > 1 && (g.Hook(fleet.HookName) == nil || unmonitored && !t.has("hook") || shared || w.CannotHold())
	})
}
