package check

import (
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/params"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/sandbox/stacks"
)

// ownership is promise 8: amiroll undoes nothing of anybody else's, and moves no unselected group.
//
// Cancelling takes no id, and executing a change set or putting a hook has no condition. So what somebody began
// within the grace before such a call is a race that no caller can win, provided that amiroll had its own to cancel.
type ownership struct {
	*replay
	report reporter
	// began is when somebody else made a thing, and ended when amiroll's own last refresh or update there ended.
	began, ended map[string]time.Time
}

func checkOwnership(r *replay, report reporter) checker {
	o := &ownership{r, report, map[string]time.Time{}, map[string]time.Time{}}
	return checker{fact: func(fact any) {
		o.operations(fact)
		o.settings(fact)
		o.boots(fact)
		o.templates(fact)
	}}
}

func (o *ownership) recent(times map[string]time.Time, key string) bool {
	return o.now.Sub(times[key]) <= Grace
}

func (o *ownership) operations(fact any) {
	switch fact := fact.(type) {
	case compute.RefreshEnded:
		if ours(fact.By) {
			o.ended["refresh "+fact.Group] = o.now
		}
	case compute.RefreshCancelAsked:
		if ours(fact.By) && !ours(fact.Owner) && !o.recent(o.ended, "refresh "+fact.Group) {
			o.report("%s: amiroll cancels somebody else's refresh", fact.Label())
		}
	case stacks.UpdateEnded:
		if ours(fact.By) {
			o.ended["update "+fact.Stack] = o.now
		}
	case stacks.UpdateCancelled:
		if ours(fact.Canceller) && !ours(fact.By) && !o.recent(o.ended, "update "+fact.Stack) {
			o.report("%s: amiroll cancels somebody else's stack update", fact.Stack)
		}
	case stacks.UpdateStarted:
		o.stackMustBeSelected(fact.Stack, fact.By, "updates")
	case stacks.ChangeSetCreated:
		o.stackMustBeSelected(fact.Stack, fact.By, "makes a change set for")
		o.began["change set "+fact.Stack+" "+fact.Name] = o.now
	case stacks.ChangeSetDeleted:
		harmless := fact.ByExecution && (!fact.Usable || o.recent(o.began, "change set "+fact.Stack+" "+fact.Name))
		if ours(fact.By) && !ours(fact.Owner) && !harmless {
			o.report("%s: amiroll deletes somebody else's change set, %s", fact.Stack, fact.Name)
		}
	case compute.HookAnswered:
		if ours(fact.By) && !isGate(fact.Hook) {
			o.report("%s: amiroll answers somebody else's hook, %s", fact.Label(), fact.Hook.Name)
		}
	case compute.InstanceTerminated:
		g := o.groups[fact.Group]
		ro, i := g.workload.rollout, g.instances[fact.Instance]
		// A control boot has the last good image, and comes from a refresh that amiroll began while undoing.
		control := ro != nil && i != nil && g.refresh != nil && ours(g.refresh.By) && i.cause.Refresh == g.refresh.ID
		if o.replacesByHand(g, fact) {
			o.mustBeSelected(fact.Where, fact.By, "terminates an instance of")
		} else if fact.Why == compute.ByHand && ours(fact.By) && !control && (ro == nil || !ro.to[fact.Image]) {
			o.report("%s: amiroll terminates %s, which no rollout of its own brought", fact.Label(), fact.Instance)
		}
	case compute.RefreshStarted:
		o.mustBeSelected(fact.Where, fact.By, "refreshes")
	}
}

func (o *ownership) settings(fact any) {
	switch fact := fact.(type) {
	case params.Written:
		if ours(fact.Principal) && !fleet.IsPin(fact.Name) && !o.published(fact.Name) {
			o.report("amiroll overwrites %s, which is not a pin", fact.Name)
		}
	case compute.HookPut:
		switch key := "hook " + fact.Group; {
		case !ours(fact.By):
			o.began[key] = o.now
		case fact.Update != "":
		case fact.Before == nil && !o.selected(o.groups[fact.Group], o.noticed()):
			o.report("%s: amiroll attaches a hook to a group that no policy rolls", fact.Label())
		case fact.Before != nil && !isAttached(*fact.Before) && !o.recent(o.began, key):
			o.report("%s: amiroll overwrites the owner's hook %s", fact.Label(), fact.Hook.Name)
		}
	case compute.HookDeleted:
		if ours(fact.By) && fact.Update == "" && !isAttached(fact.Hook) && !o.recent(o.began, "hook "+fact.Group) {
			o.report("%s: amiroll deletes the owner's hook %s", fact.Label(), fact.Hook.Name)
		}
	case compute.LaunchImageChanged:
		if fact.By == "" {
			fact.By = o.written.Principal
		}
		o.mustBeSelected(fact.Where, fact.By, "changes the image of")
	case compute.CapacityChanged:
		o.mustBeSelected(fact.Where, fact.By, "resizes")
	case compute.GroupDeleted:
		o.mustBeSelected(fact.Where, fact.By, "replaces")
	}
}

func (o *ownership) mustBeSelected(where compute.Where, by, does string) {
	if ours(by) && !o.mayMove(o.groups[where.Group]) {
		o.report("%s: amiroll %s a group that no policy rolls", where.Label(), does)
	}
}

// boots keeps the gate off the instances of a group that is only observed, or that has neither a policy nor the hook.
func (o *ownership) boots(fact any) {
	switch fact := fact.(type) {
	case *sim.Call:
		for _, i := range o.commanded(fact) {
			g := i.group
			stranger := len(o.rulesOf(g, time.Time{})) == 0 && g.hook == nil && i.held.IsZero()
			if (stranger || o.onlyObserved(g)) && len(o.asked(g.workload, o.now.Add(-Undo), "wait")) == 0 {
				o.report("%s: amiroll sends a command to an instance of a group that no policy rolls", g.Label())
			}
		}
	case compute.HookAnswered:
		if g := o.groups[fact.Group]; ours(fact.By) && fact.Result == fleet.Abandon && o.onlyObserved(g) {
			o.report("%s: amiroll abandons %s, in a group that is only observed", g.Label(), fact.Instance)
		}
	}
}

func (o *ownership) onlyObserved(g *group) bool {
	rules := o.rulesOf(g, o.noticed())
	return len(rules) > 0 && every(rules, func(p *policy.Policy) bool { return p.Observe }) && !o.rulesChanged(g.workload, o.noticed())
}

func (o *ownership) stackMustBeSelected(name, by, does string) {
	if w := o.workloads[name]; ours(by) && (w == nil || !slices.ContainsFunc(w.groups, o.mayMove)) {
		o.report("%s: amiroll %s a stack that no policy rolls", name, does)
	}
}

// mayMove lets a rollout that began under a policy finish, or be undone, after its group has left.
func (o *ownership) mayMove(g *group) bool {
	w, since := g.workload, o.now
	if ro := w.rollout; ro != nil && (ro.open() || ro.ending == failed || w.replacing() || ro.ended.After(o.noticed())) {
		if since = ro.began; ro.returning {
			since = ro.order.asked
		}
	}
	return o.selected(g, since.Add(-Grace))
}

// selected takes any group at the same place, as one that a stack has replaced has a new name.
func (o *ownership) selected(g *group, since time.Time) bool {
	return slices.ContainsFunc(append([]*group{g}, g.workload.groups...), func(other *group) bool {
		return other.Path == g.Path && slices.ContainsFunc(o.rulesOf(other, since), func(p *policy.Policy) bool { return !p.Observe })
	})
}

func (o *ownership) published(name string) bool {
	return slices.ContainsFunc(o.names, func(each string) bool {
		return slices.ContainsFunc(during(o.versions[each], o.noticed()), func(p *policy.Policy) bool {
			return p != nil && p.PublishTo == name && !p.Observe
		})
	})
}
