package check

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ssm"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/params"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/sandbox/stacks"
	"github.com/amiroll/amiroll/internal/sandbox/topic"
)

// replay is the account as it stood at the journal's entry that is being read.
type replay struct {
	// nested holds the files of nested stacks, by root stack and name.
	nested  map[string]map[string]nestedFile
	account *account.Account
	tell    func(fact any)
	now     time.Time
	weather
	policies
	requests requests
	patterns *patterns

	groups    map[string]*group
	workloads map[string]*workload
	// order holds the workloads, oldest first.
	order []*workload
	// rollouts holds those of all workloads, oldest first.
	rollouts []*rollout
	// parameters holds the latest write of each, and values all that each has held.
	parameters map[string]params.Written
	values     map[string][]dated[string]
	// heard holds the ids of the endings that have been told, as a crash can repeat one.
	heard map[string]bool
	// written is the parameter whose write the present entry follows from, if any.
	written params.Written
	// edited is when amiroll last edited a launch template or a group, and lastAdded its last version of each template.
	edited    time.Time
	lastAdded map[string]int
	// staged holds the image of that version, and applied when somebody else last added one.
	staged  map[string]dated[string]
	applied map[string]time.Time
}

type dated[T any] struct {
	at    time.Time
	value T
}

// during returns the values that were in force at some time from since on.
func during[T any](history []dated[T], since time.Time) []T {
	var values []T
	for _, each := range slices.Backward(history) {
		if values = append(values, each.value); !each.at.After(since) {
			break
		}
	}
	return values
}

// valueAt returns the value that was in force at a time; the zero value before the first.
func valueAt[T any](history []dated[T], then time.Time) (value T) {
	for _, each := range history {
		if !each.at.After(then) {
			value = each.value
		}
	}
	return value
}

func newReplay(a *account.Account, tell func(any)) *replay {
	r := &replay{
		account: a, tell: tell, now: a.World.Now(),
		groups: map[string]*group{}, workloads: map[string]*workload{},
		parameters: map[string]params.Written{}, values: map[string][]dated[string]{}, heard: map[string]bool{},
		nested:    map[string]map[string]nestedFile{},
		lastAdded: map[string]int{}, staged: map[string]dated[string]{}, applied: map[string]time.Time{}, patterns: newPatterns(a),
	}
	for _, seeded := range a.Compute.Groups() {
		g := r.addGroup(seeded.Where(), seeded.Capacity, seeded.LaunchImages(), seeded.Hooks)
		g.ruledOut = seeded.BootNeeds().Has(hookless)
		for _, i := range seeded.Instances {
			g.instances[i.ID] = &instance{id: i.ID, image: i.Image.ID, group: g, launched: i.Created, serving: !i.Warm()}
			g.known[i.Image.ID], g.workload.run[i.Image.ID] = true, true
			g.slowest, g.ruledOut = max(g.slowest, i.BootTime), g.ruledOut || i.Needs.Has(hookless)
		}
	}
	return r
}

func (r *replay) workload(name string, isStack bool) *workload {
	w := r.workloads[name]
	if w == nil {
		w = &workload{name: name, isStack: isStack, created: r.now, run: map[string]bool{}, tags: []dated[map[string]string]{{}}}
		if stack := r.account.Stacks.Stack(name); isStack && stack != nil {
			w.tags[0].value, w.given = stack.Tags, stack.Parameters
		}
		r.workloads[name], r.order = w, append(r.order, w)
	}
	return w
}

func (r *replay) addGroup(where compute.Where, capacity fleet.Capacity, images []string, hooks []compute.Hook) *group {
	stack := where.Stack
	if live := r.account.Compute.Group(where.Group); stack == "" && live != nil {
		// A group outside a stack moves with the one that has its launch template.
		stack = r.account.Stacks.Owner(live.Launch.Template.ID)
	}
	w := r.workload(cmp.Or(stack, r.loneWorkload(where.Group)), stack != "")
	g := &group{
		Where: where, workload: w, created: r.now, capacity: capacity, images: images, firstImages: images, aimed: r.now,
		instances: map[string]*instance{}, known: map[string]bool{}, lastLive: r.account.Compute.Group(where.Group),
	}
	if old := w.groupAt(where.Path); old != nil {
		g.known, g.tags = old.known, old.tags
	} else if live := r.account.Compute.GroupAt(where.Stack, where.Path); live != nil {
		g.tags = maps.Clone(live.Tags)
		if stack := r.account.Stacks.Stack(where.Stack); stack != nil {
			maps.DeleteFunc(g.tags, func(key, value string) bool { return stack.Tags[key] == value })
		}
	}
	if at := slices.IndexFunc(hooks, isGate); at >= 0 {
		g.hook = &hooks[at]
	}
	for _, image := range images {
		w.run[image] = true
	}
	r.groups[where.Group], w.groups = g, append(w.groups, g)
	return g
}

// changed is told after each fact about a workload's groups, once the replay has taken all of it in.
type changed struct{ workload *workload }

// take reads one entry. Checkers see what begins after it has begun, and what ends before it is forgotten.
func (r *replay) take(entry sim.Entry) {
	r.patternsUntil(entry.At)
	defer r.patternsAfter(entry)
	r.now = entry.At
	r.weather.take(entry)
	r.policies.take(entry)
	r.requests.take(entry)
	r.noteCauses(entry.Fact)
	r.followEdits(entry)
	if _, follows := entry.Fact.(compute.LaunchImageChanged); !follows {
		r.written = params.Written{}
	}
	switch fact := entry.Fact.(type) {
	case params.Written:
		if imageIn(fact.Previous) != "" && !fleet.IsPin(fact.Name) {
			r.spendIdleOrders(fact)
		}
		r.parameters[fact.Name], r.written = fact, fact
		r.values[fact.Name] = append(r.values[fact.Name], dated[string]{r.now, fact.Value})
	case params.Deleted:
		r.values[fact.Name] = append(r.values[fact.Name], dated[string]{at: r.now})
	case stacks.UpdateCancelled:
		if ours(fact.Canceller) {
			r.halt(r.workloads[fact.Stack])
		}
	case stacks.UpdateStarted:
		r.beginUpdate(fact)
	case stacks.UpdateEnded:
		r.endUpdate(fact)
	case *sim.Call:
		for _, i := range r.commanded(fact) {
			i.probed = true
		}
	case topic.Published:
		r.hear(fact)
	case compute.GroupCreated:
		if w, stack := r.workloads[fact.Stack], r.account.Stacks.Stack(fact.Stack); w != nil && stack != nil && w.update == nil {
			// The stack has been made again under its name.
			if w.given = stack.Parameters; len(w.groups) == 0 {
				w.created, w.tags = r.now, append(w.tags, dated[map[string]string]{r.now, stack.Tags})
			}
		}
		r.addGroup(fact.Where, fact.Capacity, fact.Images, fact.Hooks)
	case interface{ Place() compute.Where }:
		// An instance in no group is nobody's concern.
		if g := r.groups[fact.Place().Group]; g != nil {
			r.stir(g.workload)
			r.noteCausesIn(g, fact)
			r.noteWorking(g, fact)
			r.beginIn(g, fact)
			r.followProbation(g, fact)
			r.tell(fact)
			r.endIn(g, fact)
			r.tell(changed{g.workload})
		}
		return
	}
	r.tell(entry.Fact)
}

// commanded returns the instances of groups that a call by amiroll sends a command to.
func (r *replay) commanded(call *sim.Call) []*instance {
	command, sends := call.Input.(*ssm.SendCommandInput)
	if !sends || !ours(call.Principal) {
		return nil
	}
	var found []*instance
	for _, id := range command.InstanceIds {
		if live := r.account.Compute.Instance(id); live != nil && r.groups[live.Group] != nil && r.groups[live.Group].instances[id] != nil {
			found = append(found, r.groups[live.Group].instances[id])
		}
	}
	return found
}

func (r *replay) stir(w *workload) {
	r.lapse(w)
	w.stirred = r.now
}

func (r *replay) beginUpdate(fact stacks.UpdateStarted) {
	w := r.workload(fact.Stack, true)
	r.stir(w)
	w.update, w.given = &fact, fact.Before.Parameters
	if !maps.Equal(fact.Before.Tags, fact.Asked.Tags) {
		w.tags = append(w.tags, dated[map[string]string]{r.now, fact.Asked.Tags})
	}
	sets := imagesSet(fact.Before, fact.Asked)
	maps.DeleteFunc(sets, func(name, _ string) bool { return slices.Contains(fact.Unread, name) })
	if ours(fact.By) {
		r.moved(move{workload: w, what: "a stack update", sets: sets, resizes: len(sets) == 0 && numbersReplaced(fact.Before, fact.Asked) != nil})
		return
	}
	w.meddled = r.now
	for _, g := range w.groups {
		// The update may change the scripts.
		g.passed = time.Time{}
	}
	for name := range sets {
		if key := fact.Asked.Parameters[name]; !w.rollout.open() && fleet.IsPin(key) && ours(r.parameters[key].Principal) {
			// It carries off a pin that amiroll had just written, so amiroll's rollout has begun, and may be undone.
			r.begin(move{workload: w, sets: sets})
			w.rollout.aim(move{sets: sets})
		}
	}
}

func (r *replay) endUpdate(fact stacks.UpdateEnded) {
	w := r.workload(fact.Stack, true)
	w.update, w.stirred, w.given = nil, r.now, fact.After.Parameters
	if !maps.Equal(fact.After.Tags, w.tags[len(w.tags)-1].value) {
		w.tags = append(w.tags, dated[map[string]string]{r.now, fact.After.Tags})
	}
	r.endReplacing(w, fact.By, fact.Failure != "")
}

func (r *replay) endReplacing(w *workload, by string, failed bool) {
	if !ours(by) {
		w.meddled = r.now
	} else if ro := w.rollout; ro != nil {
		if ro.replaced = r.now; failed && ro.halted.IsZero() {
			ro.halted = r.now
		}
	}
}

func (r *replay) beginIn(g *group, fact any) {
	w := g.workload
	switch fact := fact.(type) {
	case compute.InstanceLaunched:
		g.instances[fact.Instance] = &instance{id: fact.Instance, image: fact.Image, group: g, launched: r.now, cause: fact.Cause}
		w.launched, g.ruledOut = r.now, g.ruledOut || fact.Needs.Has(hookless)
	case compute.InstanceHeld:
		if i := g.instances[fact.Instance]; i != nil && isGate(fact.Hook) {
			i.held = r.now
		}
	case compute.CapacityChanged:
		g.capacity, g.resized = fact.After, r.now
	case compute.HookPut:
		if isGate(fact.Hook) {
			g.hook = &fact.Hook
		}
	case compute.LaunchImageChanged:
		if fact.By == "" && ours(r.written.Principal) && slices.Contains(fact.After, r.written.Value) {
			r.moved(move{workload: w, what: "the write of " + r.written.Name, sets: map[string]string{r.written.Name: r.written.Value}})
		} else if !ours(fact.By) {
			w.meddled = r.now
			r.carriedOff(g, fact)
		} else {
			r.editMoved(g, fact)
		}
		g.images, g.aimed = fact.After, r.now
		for _, image := range g.images {
			w.run[image] = true
		}
	case compute.RefreshStarted:
		if g.refresh = &fact; !ours(fact.By) {
			w.meddled = r.now
		} else if fact.Update == "" {
			r.moved(move{workload: w, what: "a refresh of " + g.Label(), refreshes: g})
		}
	case compute.InstanceTerminated:
		if r.replacesByHand(g, fact) {
			r.moved(move{workload: w, what: "the termination of " + fact.Instance, refreshes: g})
		} else if fact.Why == compute.ByHand && ours(fact.By) {
			r.halt(w)
		}
	case compute.RefreshCancelAsked:
		if !ours(fact.By) {
			w.meddled = r.now
		} else if ours(fact.Owner) {
			r.halt(w)
		}
	}
}

func (r *replay) endIn(g *group, fact any) {
	switch fact := fact.(type) {
	case compute.InstanceInService:
		if i := g.instances[fact.Instance]; i != nil {
			i.serving, g.known[fact.Image], g.entered = true, true, r.now
		}
	case compute.HookAnswered:
		if isGate(fact.Hook) && fact.How == compute.TimedOut && fact.Result == fleet.Continue {
			g.defaulted = r.now
		} else if isGate(fact.Hook) && fact.Result == fleet.Continue {
			g.admitted = r.now
		}
	case compute.InstanceStandby:
		g.instances[fact.Instance].serving = !fact.Standby
	case compute.TargetChanged:
		if i := g.instances[fact.Instance]; i != nil {
			i.unhealthy = fact.Is == compute.TargetUnhealthy
		}
	case compute.InstanceWarmed:
		g.known[fact.Image] = true
	case compute.InstanceTerminated:
		if delete(g.instances, fact.Instance); fact.Why == compute.Abandoned {
			g.refused = r.now
		}
	case compute.HookDeleted:
		if isGate(fact.Hook) {
			g.hook = nil
		}
	case compute.RefreshEnded:
		g.refresh = nil
		r.endReplacing(g.workload, fact.By, fact.Status == "Failed")
	case compute.GroupDeleted:
		g.deleted = true
		g.workload.groups = slices.DeleteFunc(g.workload.groups, func(other *group) bool { return other == g })
	}
}

// liveOf is the account's own group, or what that last was. A fact is replayed some time after the event.
func (r *replay) liveOf(g *group) *compute.Group {
	return cmp.Or(r.account.Compute.Group(g.Group), g.lastLive, r.account.Compute.GroupAt(g.Stack, g.Path), &compute.Group{})
}
