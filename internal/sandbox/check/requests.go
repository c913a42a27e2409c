package check

import (
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/functions"
	"github.com/amiroll/amiroll/internal/sandbox/params"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/sandbox/transport"
	"github.com/amiroll/amiroll/internal/window"
)

// requests are the changes that people have asked for, oldest first. One that was refused is dropped.
type requests []*asking

type asking struct {
	directive.Selector
	Workloads          []string
	Action, Image, For string
	Force, End, Undo   bool
	DryRun             bool `json:"dry_run"`
	// TF is set where Terraform sent it.
	TF *struct{ Action string }

	text string
	// granted is zero until control has answered; if it died instead, the request may or may not hold.
	asked, granted time.Time
	// spent holds the workloads that have had what it asked for.
	spent map[*workload]bool
}

func (all *requests) take(entry sim.Entry) {
	switch fact := entry.Fact.(type) {
	case account.Requested:
		asked := &asking{text: string(fact.Request), asked: entry.At, spent: map[*workload]bool{}}
		if json.Unmarshal(fact.Request, asked) != nil || asked.DryRun || fact.Qualifier == account.ReadOnlyAlias {
			return
		}
		// When Terraform deletes a request, only a detach acts; at any other time it takes a detach back.
		deleted := asked.TF != nil && asked.TF.Action == "delete"
		if asked.Undo = asked.Undo || asked.TF != nil && !deleted; !deleted || asked.Action == "detach" {
			*all = append(*all, asked)
		}
	case account.Answered:
		at := slices.IndexFunc(*all, func(a *asking) bool { return a.text == string(fact.Request) && a.asked.Equal(fact.Asked) })
		_, died := errors.AsType[*functions.Failure](fact.Err)
		switch {
		case at < 0 || died:
		case fact.Err == nil:
			(*all)[at].granted = entry.At
		case !mayHaveStored(fact.Err) && (*all)[at].Action != "detach":
			// A detach acts before it knows whether it can finish.
			*all = slices.Delete(*all, at, at+1)
		}
	}
}

// mayHaveStored reports whether control failed on a call to AWS, which may have had its effect.
func mayHaveStored(err error) bool {
	_, called := errors.AsType[interface {
		error
		Operation() string
	}](err)
	return called
}

// concerns reports whether a request is about the workload. One with no selector is about all.
func (r *replay) concerns(asked *asking, w *workload) bool {
	subject, selector := directive.Subject{}, asked.Selector
	if w.isStack {
		subject.Stack = w.name
	}
	for _, g := range w.groups {
		if subject.Groups = append(subject.Groups, g.Group); len(selector.Aliases) > 0 {
			subject.Aliases = append(subject.Aliases, r.aliasesOf(g)...)
		}
	}
	if len(asked.Workloads) > 0 {
		selector.Stacks, selector.Groups = slices.Concat(selector.Stacks, asked.Workloads), slices.Concat(selector.Groups, asked.Workloads)
	}
	if len(selector.Policies) == 0 {
		return selector.Empty() || selector.Matches(subject)
	}
	return slices.ContainsFunc(r.rulesFor(w, r.rulesSeen(asked.asked)), func(rules *policy.Policy) bool {
		subject.Policy = rules.Name
		return selector.Matches(subject)
	})
}

// asked returns the requests of these kinds for the workload, made from since on, oldest first.
func (r *replay) asked(w *workload, since time.Time, actions ...string) []*asking {
	var found []*asking
	for _, each := range r.requests {
		if !each.asked.Before(since) && slices.Contains(actions, each.Action) && r.concerns(each, w) {
			found = append(found, each)
		}
	}
	return found
}

// longestAbsence is how long a request may wait for a roller that cannot run.
const longestAbsence = 12 * time.Hour

// orderFor returns the oldest refresh or rollback that may still start a rollout of the workload; nil if none.
func (r *replay) orderFor(w *workload, action string, fits func(*asking) bool) *asking {
	for _, each := range r.asked(w, time.Time{}, action) {
		if !each.spent[w] && fits(each) && !r.expired(each) {
			return each
		}
	}
	return nil
}

// expired reports whether a request has waited too long for anything but its turn, which is while some rollout runs,
// or for the roller to come back.
func (r *replay) expired(order *asking) bool {
	life := directive.StartWithin + Notice
	if r.cleared().After(order.asked) {
		// What has started in time may take as long again to make its first change.
		life = 2 * directive.StartWithin
	}
	turn := order.asked
	if r.down(order.asked, transport.Everything, account.Roller, "dynamodb") {
		turn = earliest(r.outageEnd, order.asked.Add(longestAbsence))
	}
	for _, ro := range r.rollouts {
		if ro.began.Before(turn.Add(life)) {
			turn = latest(turn, ro.lastedUntil(r.now))
		}
	}
	return r.now.Sub(turn) > life
}

// spendIdleOrders uses up each refresh that had found nothing to do before the alias moved.
func (r *replay) spendIdleOrders(moved params.Written) {
	for _, each := range r.requests {
		if each.Action != directive.Refresh || each.Force || each.Image != "" || !each.asked.Before(r.noticed()) {
			continue
		}
		for _, w := range r.order {
			if every(w.groups, func(g *group) bool { return g.onlyOn(imageIn(moved.Previous)) }) {
				each.spent[w] = true
			}
		}
	}
}

// paused reports whether a pause has surely held the workload for all of the grace.
func (r *replay) paused(w *workload) bool {
	for _, each := range slices.Backward(r.asked(w, time.Time{}, "pause", "resume")) {
		if each.Action == "resume" {
			return false
		}
		length, err := window.ParseDuration(each.For)
		if over := err == nil && !r.now.Before(each.asked.Add(length)); !over && r.surelyHolds(each, w, r.now) {
			return true
		}
	}
	return false
}

// surelyHolds reports whether a request that concerns the workload had been in force for the grace at then.
func (r *replay) surelyHolds(asked *asking, w *workload, then time.Time) bool {
	byPolicy := len(asked.Policies)+len(asked.Aliases) > 0
	return !asked.granted.IsZero() && then.Sub(asked.granted) > Grace && (!byPolicy || !r.rulesChanged(w, r.rulesSeen(asked.asked)))
}

// switchedOn reports whether, of a kind of request of which the latest decides, one may have been on from since on.
func (r *replay) switchedOn(w *workload, action string, since time.Time, isOn func(*asking) bool) bool {
	for _, each := range slices.Backward(r.asked(w, time.Time{}, action)) {
		if isOn(each) {
			return true
		}
		if r.surelyHolds(each, w, since) {
			break
		}
	}
	return false
}

// bypassed reports whether a bypass may have covered the workload at some time from since on.
func (r *replay) bypassed(w *workload, since time.Time) bool {
	return r.switchedOn(w, "bypass", since, func(each *asking) bool {
		length, err := window.ParseDuration(each.For)
		return !each.End && err == nil && latest(each.asked, each.granted).Add(length+Grace).After(since)
	})
}

// detached reports whether amiroll may have been on its way out at some time from since on.
func (r *replay) detached(w *workload, since time.Time) bool {
	return r.switchedOn(w, "detach", since, func(each *asking) bool { return !each.Undo })
}

// ungated reports whether a setting or request may have told the gate to admit anything, from since on.
func (r *replay) ungated(g *group, since time.Time) bool {
	return r.bypassed(g.workload, since) || r.detached(g.workload, since) ||
		slices.ContainsFunc(r.gatesOf(g, r.rulesSeen(since)), func(gate policy.Gate) bool { return !gate.Enforce })
}
