// Package chaos makes up scenarios from seeds, runs them under faults, and then requires every workload to settle.
package chaos

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/sandbox/scenario"
)

// What every plot has.
const (
	mainAlias  = "/golden/web"
	otherAlias = "/golden/db"
	kindKey    = "/web/kind"
	firstImage = "ami-0aaaaaaaaaaaaaaa0"
	otherImage = "ami-0bbbbbbbbbbbbbbb0"
	// storm is how long faults and mishaps go on. The first window opens after firstWindow, and then one each hour.
	storm       = 2 * time.Hour
	firstWindow = 15 * time.Minute
)

var start = time.Date(2027, 1, 4, 8, 45, 0, 0, time.UTC)

// Plot is a scenario in the making. Its text is an ordinary scenario, whose templates Template writes.
type Plot struct {
	Seed                          uint64
	RunFor                        time.Duration
	Images, Parameters, DataTypes object
	Stacks, Groups, Policies      object
	Faults, Latencies             object
	Timeline                      []object
}

// Text is the plot as YAML, with a line for each thing in it.
func (p Plot) Text() string {
	var text strings.Builder
	fmt.Fprintf(&text, "start: %s\nrun_for: %s\nseed: %d\n", start.Format(time.RFC3339), seconds(p.RunFor), p.Seed)
	for _, part := range []struct {
		key     string
		entries object
	}{
		{"images", p.Images}, {"parameters", p.Parameters}, {"data_types", p.DataTypes},
		{"stacks", p.Stacks}, {"groups", p.Groups}, {"policies", p.Policies}, {"faults", p.Faults}, {"latencies", p.Latencies},
	} {
		for i, name := range scenario.Names(part.entries) {
			if i == 0 {
				text.WriteString(part.key + ":\n")
			}
			fmt.Fprintf(&text, "  %s: %s\n", name, inline(part.entries[name]))
		}
	}
	for i, step := range p.Timeline {
		if i == 0 {
			text.WriteString("timeline:\n")
		}
		fmt.Fprintf(&text, "  - %s\n", inline(step))
	}
	return text.String()
}

// Scenario reads the plot's text.
func (p Plot) Scenario() (*scenario.Scenario, error) { return scenario.Parse(p.Text(), Template) }

func inline(value any) []byte {
	text, _ := json.Marshal(value) // a plot holds only maps, lists, text and numbers
	return text
}

func seconds(d time.Duration) string { return d.Truncate(time.Second).String() }

// author writes one plot.
type author struct {
	Plot
	rand *rand.Rand
	cast []member
	// published holds each alias's images, oldest first.
	published map[string][]string
	steps     []timed

	// A long plot's main alias moves at a cadence, and released holds when it does.
	cadence  time.Duration
	released []time.Duration
	waves    []wave
}

type timed struct {
	after time.Duration
	step  object
}

func newAuthor(seed, stream uint64) *author {
	return &author{
		rand:      rand.New(rand.NewPCG(seed, stream)),
		published: map[string][]string{mainAlias: {firstImage}, otherAlias: {otherImage}},
		Plot: Plot{
			Seed: seed, RunFor: storm, Images: object{firstImage: object{}, otherImage: object{}},
			Parameters: object{mainAlias: firstImage, otherAlias: otherImage, kindKey: "t3.small"},
			DataTypes:  object{}, Stacks: object{}, Groups: object{}, Policies: object{}, Faults: object{}, Latencies: object{},
		},
	}
}

// Generate makes up the plot of a seed: two hours of trouble. The seed also chooses the reading of each unconfirmed fact.
func Generate(seed uint64) Plot {
	a := newAuthor(seed, 0x6368616f73)
	a.addFleet()
	a.addPolicies()
	a.addImages()
	a.addMishaps()
	a.addFaults()
	// Last, so that a seed's other draws do not depend on these.
	a.addNeeds()
	return a.finish()
}

func (a *author) finish() Plot {
	a.addDraws()
	slices.SortStableFunc(a.steps, func(x, y timed) int { return cmp.Compare(x.after, y.after) })
	for _, each := range a.steps {
		step := maps.Clone(each.step)
		step["after"] = seconds(each.after)
		a.Timeline = append(a.Timeline, step)
	}
	return a.Plot
}

func (a *author) chance(p float64) bool { return a.rand.Float64() < p }

// pick takes one of the choices; one that is listed twice is twice as likely.
func pick[T any](a *author, choices ...T) T { return choices[a.rand.IntN(len(choices))] }

func (a *author) between(least, most time.Duration) time.Duration {
	return least + time.Duration(a.rand.Int64N(int64(most-least)))
}

// maybe sets a key by chance.
func (a *author) maybe(p float64, into object, key string, choices ...any) {
	if a.chance(p) {
		into[key] = pick(a, choices...)
	}
}

func (a *author) at(after time.Duration, action string, detail any) {
	a.steps = append(a.steps, timed{after, object{action: detail}})
}

func (a *author) addFaults() {
	if !a.chance(0.1) {
		a.Faults = a.someFaults(storm)
		a.maybe(0.3, a.Latencies, "stale-read", "10s", "20s")
	}
}

func (a *author) someFaults(until time.Duration) object {
	faults := object{"until": seconds(until)}
	for _, kind := range []string{"lose_events", "repeat_events", "late_events", "stale_reads", "short_pages"} {
		a.maybe(0.6, faults, kind, 0.1, 0.3, 0.6)
	}
	a.maybe(0.5, faults, "throttle", 0.05, 0.2, 0.4)
	a.maybe(0.6, faults, "crash", 0.002, 0.005, 0.02)
	a.maybe(0.5, faults, "lose_answers", 0.02, 0.1)
	a.maybe(0.15, faults, "timeout", 0.001, 0.005)
	return faults
}
