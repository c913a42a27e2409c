package check

import (
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/stacks"
)

// workload is a root stack with its groups, or a lone group.
type workload struct {
	name    string
	isStack bool
	created time.Time
	groups  []*group
	tags    []dated[map[string]string]
	// given are its stack's parameters, as of the last time that it was at rest.
	given map[string]string
	// run holds each image that it has run or launched from.
	run map[string]bool
	// update is the stack update under way, if any.
	update *stacks.UpdateStarted
	// rollout is the last of its rollouts, if it has had any.
	rollout   *rollout
	rollouts  []*rollout
	announced []*announcement
	causes    []cause
	// launched is when it last launched an instance.
	launched time.Time
	// meddled is when somebody else last changed its images or replaced its instances, and stirred when anything happened.
	meddled, stirred time.Time
}

type group struct {
	compute.Where
	workload *workload
	created  time.Time
	deleted  bool
	// lastLive is the account's own group, kept for its settings once the account has forgotten it.
	lastLive *compute.Group
	// tags are its own, without its stack's.
	tags     map[string]string
	capacity fleet.Capacity
	// images are those that it launches, since aimed.
	images  []string
	aimed   time.Time
	aliases []string
	// firstImages are those that it was made with.
	firstImages []string
	instances   map[string]*instance
	// known holds the images that have served here, or in a group that this one replaced.
	known map[string]bool
	// worked says when each image that was launched in the run first worked here.
	worked  map[string]time.Time
	hook    *compute.Hook
	refresh *compute.RefreshStarted
	// entered is when an instance last entered service, and refused when one was last abandoned.
	entered, refused time.Time
	// defaulted is when a hook last let one in for want of an answer, and admitted when the gate last did.
	defaulted, admitted time.Time
	// resized is when its capacity last changed.
	resized time.Time
	// listed is when status was first seen to show it, and calledWatched since when it has said that.
	listed, calledWatched time.Time
	probation
	// ruledOut is set once it has had scripts that rule a hook out.
	ruledOut bool
}

func (i *instance) isServing() bool { return i != nil && i.serving }

// instance is one that has not begun to terminate.
type instance struct {
	id, image string
	group     *group
	launched  time.Time
	cause     compute.Cause
	serving   bool
	// unhealthy is set while a load balancer calls it so.
	unhealthy bool
	// held is when the gate's hook last took it; zero if it never has.
	held time.Time
	// probed is set once it has been sent a command, whether or not it could answer.
	probed bool
}

// groupAt returns the newest group at a place in the stack that still exists, or nil.
func (w *workload) groupAt(path string) *group {
	for _, g := range slices.Backward(w.groups) {
		if g.Path == path {
			return g
		}
	}
	return nil
}

// busy reports whether anybody is updating its stack or refreshing its groups.
func (w *workload) busy() bool {
	return w.update != nil || slices.ContainsFunc(w.groups, func(g *group) bool { return g.refresh != nil })
}

// replacing reports whether amiroll is updating its stack or refreshing its groups.
func (w *workload) replacing() bool {
	return w.update != nil && ours(w.update.By) || slices.ContainsFunc(w.groups, func(g *group) bool { return g.refresh != nil && ours(g.refresh.By) })
}

// find returns the first instance, by id, that passes the test.
func (g *group) find(test func(*instance) bool) *instance {
	var found *instance
	for _, i := range g.instances {
		if test(i) && (found == nil || i.id < found.id) {
			found = i
		}
	}
	return found
}

func (g *group) all() []*instance { return slices.Collect(maps.Values(g.instances)) }

func isGate(hook compute.Hook) bool { return hook.Name == fleet.HookName }

func isAttached(hook compute.Hook) bool { return isGate(hook) && hook.Metadata == fleet.AttachedMark }
