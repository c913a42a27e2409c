// Package compute simulates EC2 and Auto Scaling: images, launch templates, instances, groups,
// lifecycle hooks and instance refreshes.
//
// The pointers that it hands out are the world's true present state. Read them freely, and change
// them only through methods, which keep the journal and wake the group.
package compute

import (
	"cmp"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// Lookup reads an SSM parameter by name, name:version or ARN.
type Lookup func(name string) (value string, ok bool)

// Cloud is the account's compute.
type Cloud struct {
	// EC2, AutoScaling and LoadBalancing are the services, with the SDK's signatures.
	EC2           *EC2
	AutoScaling   *AutoScaling
	LoadBalancing *LoadBalancing

	ECS *ECS

	// DefaultImages makes any well-formed image id exist, with defaults, once something launches from it.
	DefaultImages bool
	// HoldsImage, if set, says whether a parameter's data type lets a launch template resolve it.
	HoldsImage func(name string) bool
	// OnBoot is called whenever an instance's operating system starts.
	OnBoot func(*Instance)
	// OnNotify takes the messages of hooks that have a target of their own.
	OnNotify func(target string, body any)
	// BootOf overrides how a new instance boots, unless it is nil or returns "".
	BootOf func(*Instance) Boot
	// NeedsOf, if set, says what a first boot needs. The group is nil for a lone instance.
	NeedsOf func(g *Group, userData string) Needs
	// AcceptsSignal, if set, says whether the group's stack would take a cfn-signal now.
	AcceptsSignal func(*Group) bool

	world  *sim.World
	lookup Lookup
	serial uint64

	images         index[*Image]
	templates      index[*Template]
	templateNames  map[string]*Template
	tokens         map[string]tokenUse
	configurations index[*Configuration]
	groups         index[*Group]
	// instances are those that EC2 lists, and launched is every one there ever was.
	instances index[*Instance]
	launched  map[string]*Instance
	tagged    map[string][]*Instance
	tallies   index[*tally]

	joinsFailUntil time.Time

	// balancers are those that a group has ever named.
	balancers map[Balancer]bool

	hinderedUntil                    map[Hindrance]time.Time
	bootsFailUntil, targetsFailUntil time.Time
}

// New returns an account with nothing in it.
func New(world *sim.World, lookup Lookup) *Cloud {
	c := &Cloud{
		world:         world,
		lookup:        lookup,
		templateNames: map[string]*Template{},
		tokens:        map[string]tokenUse{},
		launched:      map[string]*Instance{},
		tagged:        map[string][]*Instance{},
		balancers:     map[Balancer]bool{},
		hinderedUntil: map[Hindrance]time.Time{},
	}
	c.EC2, c.AutoScaling, c.LoadBalancing = &EC2{c}, &AutoScaling{c}, &LoadBalancing{c}
	c.ECS = &ECS{c}
	return c
}

// EC2 serves EC2's API.
type EC2 struct{ cloud *Cloud }

// AutoScaling serves Auto Scaling's API.
type AutoScaling struct{ cloud *Cloud }

// Shortage leaves EC2 with no capacity for a time.
func (c *Cloud) Shortage(d time.Duration) { c.FailLaunches(NoCapacity, d) }

// The ages of what is seeded.
const (
	seededImageAge    = 30 * 24 * time.Hour
	seededInstanceAge = 7 * 24 * time.Hour
)

// serial is a thing's place in every listing.
type serial uint64

func (s serial) place() uint64 { return uint64(s) }

func (c *Cloud) next() serial {
	c.serial++
	return serial(c.serial)
}

type placed interface {
	comparable
	place() uint64
}

func placeOf[T placed](item T) uint64 { return item.place() }

func byPlace[T placed](a, b T) int { return cmp.Compare(a.place(), b.place()) }

// index holds things by name, and in the order of their creation.
type index[T placed] struct {
	all    []T
	byName map[string]T
}

func (x *index[T]) add(name string, item T) {
	if x.byName == nil {
		x.byName = map[string]T{}
	}
	x.all, x.byName[name] = append(x.all, item), item
}

func (x *index[T]) remove(name string) {
	item, ok := x.byName[name]
	if !ok {
		return
	}
	delete(x.byName, name)
	at, _ := slices.BinarySearchFunc(x.all, item, byPlace)
	x.all = slices.Delete(x.all, at, at+1)
}

// named returns the things with these names in listing order, or all of them for no names.
func (x *index[T]) named(names []string) (found []T, missing []string) {
	if len(names) == 0 {
		return x.all, nil
	}
	for _, name := range names {
		if item, ok := x.byName[name]; ok {
			found = append(found, item)
		} else {
			missing = append(missing, name)
		}
	}
	slices.SortFunc(found, byPlace)
	return slices.Compact(found), missing
}

func invalid(format string, args ...any) error { return sim.Refuse("ValidationError", format, args...) }

// optional returns nil for empty text, as AWS leaves such fields out.
func optional(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func percentUp(count, percent int) int { return (count*percent + 99) / 100 }
