package compute

import (
	"maps"
	"slices"
	"strings"
	"time"
)

// Tally is what happened to one group, and to any that replaced it.
type Tally struct {
	// Stack is nil for a group with no stack, whose LogicalID is its name.
	Stack       *string        `json:"stack"`
	LogicalID   string         `json:"logical_id"`
	LaunchImage string         `json:"launch_image"`
	InService   map[string]int `json:"in_service"`
	// EverInService is sorted.
	EverInService []string   `json:"ever_in_service"`
	MinInService  int        `json:"min_in_service"`
	Launched      int        `json:"launched"`
	Abandoned     int        `json:"abandoned"`
	FirstLaunch   *time.Time `json:"first_launch"`
	LastLaunch    *time.Time `json:"last_launch"`
	// MinServing is the fewest healthy targets; nil for a group behind no load balancer.
	MinServing *int `json:"min_serving"`
	// BootNeeds are those of an instance launched now.
	BootNeeds []string `json:"boot_needs"`
}

type tally struct {
	serial
	groups              []*Group
	inService           map[string]int
	ever                map[string]bool
	total, least        int
	launched, abandoned int
	first, last         *time.Time
	// serving counts healthy targets.
	serving, leastServing int
	balanced              bool
}

func (c *Cloud) tallyFor(g *Group) *tally {
	key := g.Stack + "/" + g.Path
	t := c.tallies.byName[key]
	if t == nil {
		t = &tally{serial: c.next(), inService: map[string]int{}, ever: map[string]bool{}}
		c.tallies.add(key, t)
	}
	t.groups = append(t.groups, g)
	return t
}

func (t *tally) enter(image string) {
	t.inService[image]++
	t.ever[image] = true
	t.total++
}

func (t *tally) seed(image string) {
	t.enter(image)
	t.least = t.total
}

func (t *tally) leave(image string) {
	if t.inService[image]--; t.inService[image] == 0 {
		delete(t.inService, image)
	}
	t.total--
	t.least = min(t.least, t.total)
}

func (t *tally) countTargets(change int) {
	t.serving += change
	t.leastServing = min(t.leastServing, t.serving)
}

func (t *tally) seedTarget() {
	t.serving++
	t.leastServing = t.serving
}

func (t *tally) launch(at time.Time) {
	t.launched++
	if t.last = new(at.UTC()); t.first == nil {
		t.first = t.last
	}
}

// ResetTallies has the tallies count from now.
func (c *Cloud) ResetTallies() {
	for _, t := range c.tallies.all {
		t.least, t.launched, t.abandoned, t.first, t.last = t.total, 0, 0, nil, nil
		t.leastServing = t.serving
		maps.DeleteFunc(t.ever, func(image string, _ bool) bool { return t.inService[image] == 0 })
	}
}

// Tallies returns one tally for each group, in the order of their creation.
func (c *Cloud) Tallies() []Tally {
	tallies := make([]Tally, len(c.tallies.all))
	for at, t := range c.tallies.all {
		tallies[at] = Tally{
			Stack: optional(t.groups[0].Stack), LogicalID: t.groups[0].Path,
			InService: maps.Clone(t.inService), EverInService: append([]string{}, slices.Sorted(maps.Keys(t.ever))...),
			MinInService: t.least, Launched: t.launched, Abandoned: t.abandoned, FirstLaunch: t.first, LastLaunch: t.last, BootNeeds: []string{},
		}
		if t.balanced {
			tallies[at].MinServing = new(t.leastServing)
		}
		for _, g := range t.groups {
			if !g.Deleting {
				tallies[at].LaunchImage, tallies[at].BootNeeds = g.LaunchImage(), g.BootNeeds().Names()
			}
		}
	}
	return tallies
}

func lastSegment(path string) string { return path[strings.LastIndex(path, "/")+1:] }
