// Package inventory turns batched reads of an account into workloads, with errors kept per workload.
package inventory

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/settings"
	"github.com/amiroll/amiroll/internal/store"
)

// MaxGroups is the most Auto Scaling groups, selected or not, in an account and region that can be surveyed.
const MaxGroups = 5000

// Reader reads workloads, and remembers between calls what cannot have changed. It is for one goroutine.
type Reader struct {
	// SaveCache stores what is learnt in the table. Without it a reader writes nothing.
	SaveCache bool

	cloud *cloud.Client
	clock settings.Clock
	cache cache
}

// New returns a reader whose cache is in the table; with none, only in memory.
func New(client *cloud.Client, table *store.Table, clock settings.Clock) *Reader {
	return &Reader{cloud: client, clock: clock, cache: cache{table: table, loaded: table == nil, records: map[string]*store.Record[entry]{}}}
}

// errLate stands in for a read that was put off for lack of time.
var errLate = errors.New("the survey ran out of time")

// pass is one Survey or Look: what has been listed, and what has been worked out from it.
type pass struct {
	*Reader
	policies []policy.Policy
	// until is when uncached reads stop; zero for never.
	until time.Time
	// whole is set when every stack and group of the account has been listed.
	whole bool

	groups []*fleet.Group
	stacks map[string]*stack
	// owners says where each indexed resource is declared.
	owners map[physical]declaration
	// heads is nil until a launch template's $Latest or $Default is needed.
	heads map[string]cloud.LaunchTemplate
	// unreadPools holds, by group, why its warm pool could not be listed.
	unreadPools map[string]error
	// unsaved is why the table would not take a cache entry.
	unsaved *fleet.Fault
}

func (r *Reader) newPass(set policy.Set) *pass {
	p := &pass{Reader: r, stacks: map[string]*stack{}, owners: map[physical]declaration{}, unreadPools: map[string]error{}}
	for _, name := range set.Names() {
		p.policies = append(p.policies, set.Policies[name])
	}
	return p
}

// inTime goes before each read whose result is cached.
func (p *pass) inTime() error {
	if !p.until.IsZero() && p.clock.Now().After(p.until) {
		return errLate
	}
	return nil
}

// setGroups keeps each group once, in order of name.
func (p *pass) setGroups(listed []fleet.Group) {
	p.groups = make([]*fleet.Group, len(listed))
	for i := range listed {
		p.groups[i] = &listed[i]
	}
	slices.SortStableFunc(p.groups, func(a, b *fleet.Group) int { return cmp.Compare(a.Name, b.Name) })
	p.groups = slices.CompactFunc(p.groups, func(a, b *fleet.Group) bool { return a.Name == b.Name })
}

// transient reports whether a later pass may well not meet the error.
func transient(err error) bool {
	return err != nil && (errors.Is(err, errLate) || cloud.FaultOf(err).Kind == fleet.Transient)
}

// addOnce appends a problem that the list does not hold yet.
func addOnce(problems []fleet.Problem, problem fleet.Problem) []fleet.Problem {
	if slices.Contains(problems, problem) {
		return problems
	}
	return append(problems, problem)
}
