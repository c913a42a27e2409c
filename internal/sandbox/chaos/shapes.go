package chaos

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/sandbox/scenario"
)

// addShapes brings in groups that terminate first, by a policy or by their own, and ECS hosts.
func (a *author) addShapes() {
	if a.chance(0.3) {
		pick(a, a.addQuorum, a.addQuorum, a.addLoneInstance, a.terminateFirst, a.terminateFirst, a.addMaintenance, a.addHosts, a.addHosts)()
	}
}

var oneByOne = object{"strategy": "terminate-first"}

// addShapedPolicy gives new stacks a policy of their own, in the windows of one that the plot has.
func (a *author) addShapedPolicy(members ...member) object {
	var names []string
	for _, m := range members {
		a.addStack(m)
		names = append(names, m.name)
	}
	model := a.Policies[scenario.Names(a.Policies)[0]].(object)
	rules := object{"select": object{"stacks": names}, "windows": model["windows"], "bake": pick(a, "0s", "2m", "10m"), "gate": object{"timeout": "8m", "reach_timeout": "4m"}}
	a.maybe(0.2, rules["gate"].(object), "hold", "never")
	a.Policies["stateful"] = rules
	if a.chance(0.3) {
		a.at(a.moment(), "terminate", pick(a, members...).target("count", 1))
	}
	return rules
}

// addQuorum is one group of three, two groups of one stack, or three stacks, perhaps under the runbook's zero-day request.
func (a *author) addQuorum() {
	node := func(name string) member { return member{name, traits{"ssm"}, 1} }
	stacks := []member{node("node-a"), node("node-b"), node("node-c")}
	members := pick(a, stacks, stacks, []member{{"quorum", traits{"ssm"}, 3}}, []member{{"quorum", traits{"ssm", "twin"}, 1}})
	rules := a.addShapedPolicy(members...)
	rules["refresh"] = pick(a, oneByOne, oneByOne, object{"min_healthy": 0, "max_healthy": 100})
	if len(members) > 1 {
		a.maybe(0.5, rules, "order", []string{"node-c", "node-a", "node-b"})
		a.maybe(0.3, rules, "max_parallel", 1)
	} else if a.chance(0.5) {
		rules["alarms"] = []string{"quorum-lost"}
		fires := a.moment()
		a.at(fires, "set_alarm", object{"name": "quorum-lost", "state": "ALARM"})
		a.at(a.later(fires), "set_alarm", object{"name": "quorum-lost", "state": "OK"})
	}
	if a.chance(0.25) {
		// It launches first, and so takes a place of the policy's without taking the turn.
		a.addStack(member{"clients", traits{"ssm"}, 3})
		selection := rules["select"].(object)
		selection["stacks"] = append(selection["stacks"].([]string), "clients")
		rules["overrides"], rules["max_parallel"] = object{"clients": object{"refresh": object{"strategy": "launch-first"}}}, 1
	}
	if a.chance(0.5) {
		a.ask(pick(a, a.moment(), a.ahead()), "refresh", object{"policies": []string{"stateful"}, "max_parallel": 20})
	}
}

// ahead is a time at which the alias has moved, and no window may yet have opened on it.
func (a *author) ahead() time.Duration {
	if a.long() {
		return pick(a, a.released...) + time.Minute
	}
	return a.between(firstWindow/2, firstWindow)
}

// addLoneInstance attaches a volume at boot. Sometimes nothing says that it must terminate first.
func (a *author) addLoneInstance() {
	m := member{"broker", traits{"ssm", pick(a, wrappings...), "volume"}, 1}
	how := pick(a, "strategy", "strategy", "maintenance", "neither")
	if how == "maintenance" {
		m.traits = append(m.traits, "keep0")
	}
	if rules := a.addShapedPolicy(m); how == "strategy" {
		rules["refresh"] = oneByOne
	}
}

// terminateFirst sets the strategy in a policy that the plot has, whatever it selects and whatever else befalls that.
func (a *author) terminateFirst() {
	rules := a.Policies[pick(a, scenario.Names(a.Policies)...)].(object)
	refresh := maps.Clone(oneByOne)
	if given, has := rules["refresh"].(object); has {
		maps.Copy(refresh, given)
	}
	rules["refresh"] = refresh
}

// maintenancePolicies are by trait.
var maintenancePolicies = map[string][2]int{"keep0": {0, 100}, "keep50": {50, 100}, "keep90": {90, 120}, "keep100": {100, 150}}

func (a *author) addMaintenance() {
	for _, m := range a.cast {
		if trait := pick(a, scenario.Names(maintenancePolicies)...); m.traits != nil {
			a.addTraits(m, trait)
		} else {
			a.entryOf(m)["maintenance"] = object{"min_healthy": maintenancePolicies[trait][0], "max_healthy": maintenancePolicies[trait][1]}
		}
	}
}

// addHosts hands groups to ECS, and spoils some images or some time for joining. A stack cannot replace a group that ECS has.
func (a *author) addHosts() {
	for _, m := range a.cast {
		switch protects := a.chance(0.6); {
		case m.traits == nil:
			a.entryOf(m)["capacity_provider"] = object{"protection": protects}
		case m.traits.has("replacing"):
		case protects && !slices.ContainsFunc([]string{"rolling", "signals", "refresh"}, m.traits.has):
			a.addTraits(m, "ecs", "managed")
		default:
			a.addTraits(m, "ecs")
		}
	}
	for _, id := range a.published[mainAlias][1:] {
		a.maybe(0.25, a.Images[id].(object), "joins", false)
	}
	if a.chance(0.2) {
		after := a.moment()
		if length := seconds(a.later(after) - after); a.chance(0.5) {
			a.at(after, "fail_joins", object{"for": length})
		} else {
			a.at(after, "outage", object{"service": "ecs", "for": length})
		}
	}
}

// addShape gives a group its maintenance policy or its capacity provider.
func (t traits) addShape(resources, group object, id string) {
	for trait, bounds := range maintenancePolicies {
		if t.has(trait) {
			group["InstanceMaintenancePolicy"] = object{"MinHealthyPercentage": bounds[0], "MaxHealthyPercentage": bounds[1]}
		}
	}
	if !t.has("ecs") {
		return
	}
	provider := object{"AutoScalingGroupArn": ref(id)}
	if t.has("managed") {
		group["NewInstancesProtectedFromScaleIn"] = true
		provider["ManagedTerminationProtection"], provider["ManagedScaling"] = "ENABLED", object{"Status": "ENABLED"}
	}
	resources[id+"Provider"] = object{"Type": "AWS::ECS::CapacityProvider", "Properties": object{"AutoScalingGroupProvider": provider}}
}

// shapeExcused is excused for the waits of workloads that terminate first.
func (w *workload) shapeExcused(code string) bool {
	beside := func(test func(other *workload) bool) bool {
		return slices.ContainsFunc(w.all, func(other *workload) bool {
			return other != w && other.rules != nil && other.rules.Name == w.rules.Name && test(other)
		})
	}
	switch code {
	case "cannot-overlap":
		return w.traits().has("volume") && !w.traits().has("keep0") && w.rules.Refresh.Strategy == ""
	case "several-at-once":
		// A stack's own refreshes terminate first if the groups' maintenance policy says so, and it may run them side by side.
		t := w.traits()
		return w.rules.Refresh.Strategy == "terminate-first" || t.has("refresh") && len(w.groups) > 1 && slices.ContainsFunc([]string{"keep0", "keep50"}, t.has)
	case "failed-beside":
		// The image may be one that it has fallen back to.
		image, _, _ := strings.Cut(w.Reason, " ")
		images := append(w.Named(), image)
		return beside(func(other *workload) bool {
			return slices.ContainsFunc(images, other.Failed) || slices.ContainsFunc(images, other.RolledBack)
		})
	case "one-at-a-time":
		return beside((*workload).short)
	case "group-short":
		return w.Phase == "failed" && w.short() && w.Refusing()
	}
	return false
}

func (w *workload) short() bool {
	for _, g := range w.groups {
		if g.InService() < g.Capacity.Desired {
			return true
		}
	}
	return false
}
