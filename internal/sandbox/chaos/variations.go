package chaos

import (
	"slices"
	"strconv"
	"time"

	"github.com/amiroll/amiroll/internal/sandbox/scenario"
)

// addVariations has some workloads differ from their policy, leaves some out, and lets some keep their capacity.
func (a *author) addVariations() {
	for _, m := range a.cast {
		if rules := a.policyOf(m); a.chance(0.12) {
			a.addOverride(m, rules)
		}
		if m.traits != nil && !m.traits.has("declared") && a.chance(0.15) {
			a.addKeptCapacity(m, a.policyOf(m))
		}
	}
	if a.chance(0.1) {
		a.addException(a.Policies[pick(a, scenario.Names(a.Policies)...)].(object))
	}
}

// policyOf finds the policy that selects a member.
func (a *author) policyOf(m member) object {
	tags, _ := a.entryOf(m)["tags"].(object)
	for _, name := range scenario.Names(a.Policies) {
		rules := a.Policies[name].(object)
		selection := rules["select"].(object)
		stacks, _ := selection["stacks"].([]string)
		groups, _ := selection["groups"].([]string)
		wave, _ := selection["tags"].(object)
		if slices.Contains(stacks, m.name) || slices.Contains(groups, m.name) || wave != nil && wave["wave"] == tags["wave"] {
			return rules
		}
	}
	return object{}
}

func overrideOf(m member, rules object) object {
	if rules["overrides"] == nil {
		rules["overrides"] = object{}
	}
	overrides := rules["overrides"].(object)
	if overrides[m.name] == nil {
		overrides[m.name] = object{}
	}
	return overrides[m.name].(object)
}

func (a *author) addOverride(m member, rules object) {
	own := overrideOf(m, rules)
	a.maybe(0.6, own, "gate", object{"max_failures": 1}, object{"ready_command": "test -e /run/ready"}, object{"hold": "never"},
		object{"when_blind": "abandon", "on_degraded": "abandon"}, object{"enforce": false})
	a.maybe(0.5, own, "refresh", object{"min_healthy": 100, "max_healthy": 200}, object{"protected": "refresh", "standby": "terminate"})
	a.maybe(0.3, own, "alarms", []string{}, []string{"{workload}-5xx"})
	a.maybe(0.2, own, "accept", []string{}, []string{"declared-capacity"})
}

// addKeptCapacity declares the group's desired capacity by a parameter of its own, and scales the group out.
func (a *author) addKeptCapacity(m member, rules object) {
	a.addTraits(m, "sized")
	a.entryOf(m)["parameters"].(object)["Desired"] = strconv.Itoa(m.size)
	switch pick(a, "policy", "policy", "override", "override", "neither") {
	case "policy":
		rules["keep_capacity"] = true
	case "override":
		overrideOf(m, rules)["keep_capacity"] = true
	}
	a.at(a.between(time.Minute, firstWindow), "set_capacity", m.target("desired", m.size+pick(a, 1, 2)))
	for range pick(a, 0, 1, 2) {
		a.at(a.moment(), "set_capacity", m.target("desired", m.size+pick(a, 0, 1, 3)))
	}
}

// addException adds a stack that the policy would select by its tags, were it not left out.
func (a *author) addException(rules object) {
	selection := rules["select"].(object)
	if selection["tags"] == nil {
		selection["tags"] = object{"wave": "legacy"}
	}
	selection["except"] = []string{"legacy"}
	a.addStack(member{"legacy", traits{"ssm"}, 1})
	a.Stacks["legacy"].(object)["tags"] = selection["tags"]
}

// addDesired gives a sized template its parameter, and has the group or the nested stack take it.
func addDesired(parameters, resources object) {
	parameters["Desired"] = object{"Type": "Number"}
	if child, nested := resources["Child"].(object); nested {
		child["Properties"].(object)["Parameters"].(object)["Desired"] = ref("Desired")
	} else {
		resources["Group"].(object)["Properties"].(object)["DesiredCapacity"] = ref("Desired")
	}
}
