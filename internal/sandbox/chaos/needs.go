package chaos

import (
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/sandbox/scenario"
)

// boot is a member's scripts, and what they need.
type boot struct {
	traits traits
	// stated is its boot_needs. It is nil unless some are hidden, so that the sandbox reads the scripts.
	stated []string
}

// addNeeds gives some members boots that a launch hook bears on, and some policies a gate.hold.
func (a *author) addNeeds() {
	for _, m := range a.cast {
		if a.chance(0.3) {
			a.addBoot(m, a.chooseBoot(m))
			a.addScaleOuts(m)
		}
	}
	for _, name := range scenario.Names(a.Policies) {
		a.maybe(0.15, a.Policies[name].(object)["gate"].(object), "hold", "auto", "always", "never", "never")
	}
}

func (a *author) chooseBoot(m member) boot {
	choices := wrappings
	if m.traits == nil {
		choices = wrappings[:len(wrappings)-1]
	}
	b := boot{traits: traits{pick(a, choices...)}}
	protect, await, signal := bootCalls[0], pick(a, bootCalls[1], bootCalls[2]), bootCalls[3]
	var needs []string
	for _, call := range pick(a, []bootCall{signal}, []bootCall{await}, []bootCall{protect}, []bootCall{await, signal}, []bootCall{protect, signal}) {
		if needs = append(needs, call.need); a.chance(0.6) {
			b.traits = append(b.traits, call.trait)
		} else if !b.traits.has("opaque") {
			b.traits = append(b.traits, "opaque")
		}
	}
	if b.traits.has("opaque") {
		b.stated = needs
	}
	return b
}

// addBoot has the member boot so from the start, or from one of its owner's updates, or until one.
func (a *author) addBoot(m member, b boot) {
	entry := a.entryOf(m)
	switch when := pick(a, "always", "always", "always", "from", "from", "until"); {
	case m.traits == nil:
		entry["user_data"] = b.traits.userDataFile()
	case m.traits.has("nested"):
		entry["nested"] = object{"child.json": slices.Concat(m.traits.child(), b.traits).file()}
	case when == "from":
		entry = object{"name": m.name, "template": slices.Concat(m.traits, b.traits).file()}
		a.at(a.moment(), "update_stack", entry)
	default:
		entry["template"] = slices.Concat(m.traits, b.traits).file()
		if when == "until" {
			a.at(a.moment(), "update_stack", object{"name": m.name, "template": m.traits.file(), "boot_needs": []string{}})
		}
	}
	if b.stated != nil {
		entry["boot_needs"] = b.stated
	}
}

// addScaleOuts grows the group before, during and after the first window's rollout, each by chance.
func (a *author) addScaleOuts(m member) {
	size := m.size
	for _, after := range []time.Duration{
		a.between(time.Minute, firstWindow), firstWindow + a.between(0, 8*time.Minute), a.between(firstWindow+35*time.Minute, storm-10*time.Minute),
	} {
		if a.chance(0.5) {
			size++
			a.at(after, "set_capacity", m.target("desired", size))
		}
	}
}
