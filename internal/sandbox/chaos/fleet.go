package chaos

import (
	"strconv"

	"github.com/amiroll/amiroll/internal/fleet"
)

// member is a stack or a lone group of the plot.
type member struct {
	name string
	// traits is nil for a lone group.
	traits traits
	size   int
}

func (m member) selector() object {
	if m.traits == nil {
		return object{"groups": []string{m.name}}
	}
	return object{"stacks": []string{m.name}}
}

// target names its group for a step, with more fields if any.
func (m member) target(key string, value any) object {
	target := object{"stack": m.name, "logical_id": "Group"}
	if m.traits == nil {
		target = object{"group": m.name}
	}
	if key != "" {
		target[key] = value
	}
	return target
}

// entryOf is a member's part of the scenario.
func (a *author) entryOf(m member) object {
	if m.traits == nil {
		return a.Groups[m.name].(object)
	}
	return a.Stacks[m.name].(object)
}

func (a *author) addFleet() {
	for _, name := range []string{"web", "api", "jobs"}[:pick(a, 1, 1, 1, 1, 2, 2, 3)] {
		m := member{name: name, size: pick(a, 0, 1, 1, 1, 2, 2, 2, 2, 3)}
		if a.chance(0.25) {
			a.addGroup(m)
		} else {
			m.traits = a.chooseTraits()
			a.addStack(m)
		}
		a.cast = append(a.cast, m)
	}
	if a.chance(0.15) {
		a.addStack(member{"unselected", traits{"ssm"}, 1})
	}
}

func (a *author) chooseTraits() traits {
	if a.chance(0.06) {
		return traits{pick(a, "fixed", "dynamic")}
	}
	t := traits{pick(a, "ssm", "ssm", "ssm", "ssm", "id", "id", "launch")}
	add := func(p float64, choices ...string) {
		if a.chance(p) {
			t = append(t, pick(a, choices...))
		}
	}
	add(0.45, "rolling", "signals", "replacing", "refresh")
	if !t.has("launch") && !t.has("refresh") {
		add(0.08, "config")
	}
	add(0.25, "hook")
	add(0.15, "declared")
	if !t.has("config") {
		add(0.2, "warm", "warm", "mixed")
	}
	add(0.25, "kind", "twin", "dual", "nested")
	return t
}

// key chooses between the alias and a pin of the workload's own.
func (a *author) key(name string, pinned float64) string {
	if !a.chance(pinned) {
		return mainAlias
	}
	pin := fleet.PinPath + name + "/golden.web"
	a.Parameters[pin] = firstImage
	return pin
}

func (a *author) addStack(m member) {
	image := firstImage
	switch {
	case m.traits.has("ssm"):
		image = a.key(m.name, 0.4)
	case m.traits.has("launch"):
		image = a.key(m.name, 0.7)
		a.DataTypes[image] = "aws:ec2:image"
	}
	stack := object{"template": m.traits.file(), "parameters": object{"Image": image, "Size": strconv.Itoa(m.size), "Secret": "s3cret"}}
	if m.traits.has("nested") {
		stack["nested"] = object{"child.json": m.traits.child().file()}
	}
	a.maybe(0.3, stack, "role", "arn:aws:iam::123456789012:role/deployer")
	a.maybe(0.3, stack, "tags", object{"team": "shop"})
	a.Stacks[m.name] = stack
}

func (a *author) addGroup(m member) {
	group := object{"image": "resolve:ssm:" + a.key(m.name, 0.7), "desired": m.size}
	a.maybe(0.2, group, "warm_pool", object{"min": 1, "max_prepared": 0}, object{"min": 1, "max_prepared": 0, "state": "Running"})
	a.maybe(0.35, group, "hooks",
		[]object{{"name": fleet.HookName, "timeout": "15m"}},
		[]object{{"name": fleet.HookName, "timeout": "15m", "default_result": "CONTINUE", "direct": true}},
		[]object{{"name": "register", "answer_after": "40s"}},
		[]object{{"name": "drain", "terminating": true, "answer_after": "2m"}})
	a.Groups[m.name] = group
}

func (a *author) addPolicies() {
	split := len(a.cast)
	if split > 1 && a.chance(0.4) {
		split = 1
	}
	a.Policies["first"] = a.policyFor(a.cast[:split])
	if later := a.cast[split:]; len(later) > 0 {
		rules := a.policyFor(later)
		a.maybe(0.6, rules, "after", []string{"first"})
		a.Policies["second"] = rules
	}
}

// addSelection has the rules select the members, by name or by a tag, and returns their names.
func (a *author) addSelection(rules object, members []member) (names []string) {
	var stacks, groups []string
	for _, m := range members {
		if names = append(names, m.name); m.traits == nil {
			groups = append(groups, m.name)
		} else {
			stacks = append(stacks, m.name)
		}
		if m.traits.has("id") {
			rules["alias"] = mainAlias
		}
	}
	selection := object{}
	for key, listed := range map[string][]string{"stacks": stacks, "groups": groups} {
		if len(listed) > 0 {
			selection[key] = listed
		}
	}
	if a.chance(0.15) {
		selection = object{"tags": object{"wave": names[0]}}
		for _, m := range members {
			a.entryOf(m)["tags"] = selection["tags"]
		}
	}
	rules["select"] = selection
	return names
}

func (a *author) policyFor(members []member) object {
	rules := object{"bake": pick(a, "0s", "2m", "5m", "10m"), "gate": a.gate()}
	names := a.addSelection(rules, members)
	rules["windows"] = []object{{"cron": "0 * * * ? *", "duration": pick(a, "5m", "20m", "40m", "40m", "55m")}}
	a.maybe(0.4, rules, "alarms", []string{"{workload}-5xx"})
	a.maybe(0.2, rules, "max_parallel", 1)
	a.maybe(0.15, rules, "on_window_close", "stop")
	a.maybe(0.1, rules, "min_image_age", "30m")
	a.maybe(0.1, rules, "accept", []string{"declared-capacity"})
	a.maybe(0.05, rules, "publish_to", "/proved/"+names[0])
	a.maybe(0.02, rules, "mode", "observe")
	a.maybe(0.03, rules, "freezes", []object{{"from": "2027-01-04", "until": "2027-01-04", "timezone": "Pacific/Kiritimati", "reason": "a sale"}})
	a.maybe(0.25, rules, "refresh", object{"max_healthy": 200}, object{"min_healthy": 50, "max_healthy": 100},
		object{"checkpoints": []int{50, 100}, "checkpoint_delay": "2m"}, object{"protected": "refresh", "standby": "terminate"},
		object{"protected": "ignore", "standby": "ignore"})
	if len(names) > 1 {
		a.maybe(0.25, rules, "order", names)
	}
	return rules
}

func (a *author) gate() object {
	gate := object{"timeout": "8m", "reach_timeout": "4m"}
	a.maybe(0.08, gate, "mode", "report", "report", "off")
	a.maybe(0.04, gate, "enforce", false)
	a.maybe(0.1, gate, "when_blind", "abandon")
	a.maybe(0.2, gate, "on_degraded", "abandon")
	a.maybe(0.2, gate, "max_failures", 1, 3)
	a.maybe(0.1, gate, "ready_command", "curl -f localhost")
	return gate
}
