package compute

import (
	"slices"
	"strings"
)

// Needs is a set of things that a first boot must have if it is to end well.
type Needs uint8

// The needs.
const (
	// NeedsStackOperation is a boot that ends in cfn-signal. A stack at rest refuses it, but the boot is good.
	NeedsStackOperation Needs = 1 << iota
	// NeedsService is a boot that does not finish until its instance is in service.
	NeedsService
	// NeedsNoHook is a boot that fails if a launch hook holds its instance as its script ends.
	NeedsNoHook
	// NeedsToBeAlone is a boot that fails if another instance of its group is in service as its script ends.
	NeedsToBeAlone
)

// needNames are in the order of the bits.
var needNames = []string{"stack-operation", "in-service", "no-hook", "alone"}

// NeedsNamed returns the set with these names, which are a scenario's.
func NeedsNamed(names ...string) Needs {
	var needs Needs
	for bit, name := range needNames {
		if slices.Contains(names, name) {
			needs |= 1 << bit
		}
	}
	return needs
}

// Has reports whether the set holds any of these.
func (n Needs) Has(needs Needs) bool { return n&needs != 0 }

// Names lists the set. It is never nil.
func (n Needs) Names() []string {
	names := []string{}
	for bit, name := range needNames {
		if n.Has(1 << bit) {
			names = append(names, name)
		}
	}
	return names
}

func (n Needs) String() string { return strings.Join(n.Names(), ", ") }

// BootNeeds is what an instance launched now would need.
func (g *Group) BootNeeds() Needs {
	var needs Needs
	sources, _ := g.cloud.sources(g.launch())
	for _, s := range sources {
		needs |= g.cloud.needsOf(g, s.data)
	}
	return needs
}

func (c *Cloud) needsOf(g *Group, data LaunchData) Needs {
	if c.NeedsOf == nil {
		return 0
	}
	return c.NeedsOf(g, data.UserData)
}
