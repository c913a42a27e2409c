// Package views builds the rollout.View that a decision is made on, from the roller's records,
// people's orders, the policies and the account. It writes nothing: the roller stores what a session learns.
package views

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/inventory"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/settings"
	"github.com/amiroll/amiroll/internal/store"
	"github.com/amiroll/amiroll/internal/trust"
)

// Reader begins sessions, and keeps what they share. It is for one goroutine.
type Reader struct {
	cloud     *cloud.Client
	table     *store.Table
	clock     settings.Clock
	inventory *inventory.Reader
	// decoded spares decoding the same policies on every pass.
	decoded struct {
		texts map[string]string
		set   policy.Set
	}
}

// New returns a reader that finds workloads through the inventory. It paces the client, as a survey may read thousands of pins.
func New(client *cloud.Client, table *store.Table, clock settings.Clock, workloads *inventory.Reader) *Reader {
	client.PaceParameterReads(clock)
	return &Reader{cloud: client, table: table, clock: clock, inventory: workloads}
}

// Session is what one pass has read so far. Survey and Look add the account to it.
type Session struct {
	State     *store.State
	Overrides directive.Overrides
	Policies  policy.Set
	Peers     *rollout.Peers
	// Problems belong to no one workload.
	Problems []fleet.Problem
	// PolicyTexts is the last readable text of each policy that exists, unless PoliciesUnread is set.
	PolicyTexts    map[string]string
	PoliciesUnread bool
	// Unread is the roster of the workloads that State lacks; nil if it has them all.
	Unread *rollout.Roster
	// AliasMoved, if set, is given an alias's history before any decision sees its new image. An error undoes the change.
	AliasMoved func(context.Context, *store.Record[trust.History]) error

	reader         *Reader
	policyProblems map[string]*fleet.Problem
	// policyOutage is set where SSM is failing for now.
	policyOutage  bool
	historyFaults map[string]*fleet.Fault
	orders        map[string][]directive.Order
	histories     map[string]trust.History
	values        map[string]string
	valueFaults   map[string]*fleet.Fault
	images        map[string]fleet.Image
	alarms        map[string]fleet.Alarm
	// clusters is nil until a group needs it.
	clusters *cloud.Clusters
	// listings holds the images of each pattern, and offered those for each alias until its history has them.
	listings map[string]listing
	offered  map[string][]string
}

// Begin reads the records, the orders and the policies.
func (r *Reader) Begin(ctx context.Context) (*Session, error) {
	state, err := r.table.State(ctx)
	if err != nil {
		return nil, fmt.Errorf("reading the roller's records: %w", err)
	}
	return r.begin(ctx, state)
}

func (r *Reader) begin(ctx context.Context, state *store.State) (*Session, error) {
	asked, err := r.table.Orders(ctx)
	if err != nil {
		return nil, fmt.Errorf("reading orders and pauses: %w", err)
	}
	asked.Overrides = asked.Overrides.At(r.clock.Now())
	s := &Session{
		State: state, Overrides: asked.Overrides, Peers: rollout.NewPeers(asked.Overrides), reader: r,
		policyProblems: map[string]*fleet.Problem{}, orders: map[string][]directive.Order{}, histories: map[string]trust.History{},
		historyFaults: map[string]*fleet.Fault{}, listings: map[string]listing{}, offered: map[string][]string{},
		values: map[string]string{}, valueFaults: map[string]*fleet.Fault{}, images: map[string]fleet.Image{}, alarms: map[string]fleet.Alarm{},
	}
	for _, unreadable := range slices.Concat(state.Unreadable, asked.Unreadable) {
		s.Problems = append(s.Problems, fleet.Problem{
			Code: "record-unreadable", Reason: unreadable.Err.Error() + "; it is left alone, and so is whatever depends on it",
			Remedy: "Deploy the release that wrote it, or a later one.",
		})
		s.Peers.Partial = true
	}
	for _, order := range asked.Orders {
		s.addOrder(order)
	}
	s.tellPeers()
	for alias, record := range state.Aliases {
		if record != nil {
			s.histories[alias] = record.Value
		}
	}
	s.readPolicies(ctx)
	s.Peers.Policies, s.Peers.Histories = s.Policies.Policies, s.histories
	return s, nil
}

func (s *Session) addOrder(order directive.Order) {
	if s.reader.clock.Now().Sub(order.At) <= rollout.OrderMemory {
		for _, name := range order.Workloads {
			s.orders[name] = append(s.orders[name], order)
		}
	}
}

// readPolicies falls back on the last readable copy of a policy, under which running rollouts end but none starts.
func (s *Session) readPolicies(ctx context.Context) {
	r, kept := s.reader, s.State.PolicyTexts()
	texts, err := r.cloud.Policies(ctx)
	if err != nil {
		fault := cloud.FaultOf(err)
		problem := fault.Problem()
		s.PoliciesUnread, s.policyOutage = true, fault.Kind == fleet.Transient
		problem.Reason = "the policies cannot be read: " + problem.Reason
		s.Problems, s.Policies = append(s.Problems, problem), r.load(kept)
		for name := range kept {
			s.policyProblems[name] = &problem
		}
		return
	}
	s.Policies = r.load(texts)
	if len(s.Policies.Broken) > 0 {
		texts = s.withLastReadable(texts, kept)
	}
	s.PolicyTexts = texts
}

func (s *Session) withLastReadable(texts, kept map[string]string) map[string]string {
	texts = maps.Clone(texts)
	for _, name := range slices.Sorted(maps.Keys(s.Policies.Broken)) {
		problem := fleet.Problem{
			Code: "policy-broken", Reason: s.Policies.Broken[name].Error(),
			Remedy: "Correct the policy and apply it. No rollout starts under it until then.",
		}
		s.Problems, s.policyProblems[name] = append(s.Problems, problem), &problem
		if delete(texts, name); kept[name] != "" {
			texts[name] = kept[name]
		}
	}
	s.Policies = policy.Load(texts)
	for name := range s.Policies.Broken {
		// One that only comes after a policy that has gone must still see its running rollouts to their end.
		if rules, err := policy.Decode(name, []byte(texts[name])); err == nil && s.policyProblems[name] != nil {
			s.Policies.Policies[name] = rules
			delete(s.Policies.Broken, name)
		}
	}
	return texts
}

func (r *Reader) load(texts map[string]string) policy.Set {
	if r.decoded.texts == nil || !maps.Equal(r.decoded.texts, texts) {
		r.decoded.texts, r.decoded.set = texts, policy.Load(texts)
	}
	return r.decoded.set
}

// Record returns the workload's record, which is empty for a new one and nil if it cannot be read.
func (s *Session) Record(name string) *rollout.Record {
	if record := s.State.Workload(name); record != nil {
		return &record.Value
	}
	return nil
}

// Rules returns the policy that a record was last under, as it holds for that workload.
func (s *Session) Rules(record *rollout.Record) policy.Policy {
	return s.Policies.For(record.Subject.Policy, record.Name)
}

// History returns what is known of an alias.
func (s *Session) History(alias string) trust.History { return s.histories[alias] }

// Image returns one that has been read; zero if EC2 does not list it.
func (s *Session) Image(id string) fleet.Image { return s.images[id] }

// Value returns a parameter that a survey has read; empty if it does not exist.
func (s *Session) Value(name string) (string, error) {
	if fault := s.valueFaults[name]; fault != nil {
		return "", fault
	}
	return s.values[name], nil
}

// Adopt makes a decided record the one that later decisions see.
func (s *Session) Adopt(record *rollout.Record) {
	s.State.Workload(record.Name).Value = *record
	s.Peers.Set(record)
}

// rulesFor picks a workload's policy. Where several select it, it stays under the one that it had.
func (s *Session) rulesFor(w fleet.Workload, record *rollout.Record) string {
	if len(w.Policies) == 0 || slices.Contains(w.Policies, record.Subject.Policy) {
		return record.Subject.Policy
	}
	return w.Policies[0]
}

func (s *Session) view(w fleet.Workload, record *rollout.Record) *rollout.View {
	name := s.rulesFor(w, record)
	view := &rollout.View{
		Now: s.reader.clock.Now(), Workload: w, Unread: cloud.FaultOf(w.Unread),
		Policy: s.Policies.For(name, w.Name), PolicyProblem: s.policyProblems[name], PolicyOutage: s.policyOutage && s.policyProblems[name] != nil,
		Values: s.values, ValueFaults: s.valueFaults, Images: s.images, Histories: s.histories, HistoryFaults: s.historyFaults,
		Overrides: s.Overrides, Orders: s.orders[w.Name], Peers: s.Peers,
	}
	if _, usable := s.Policies.Policies[name]; !usable && view.PolicyProblem != nil {
		// Nothing selects it only because its policy is broken; that is no reason to let go of it.
		view.Unread = &fleet.Fault{Kind: fleet.Rejected, Action: "the policy " + name, Message: view.PolicyProblem.Reason}
	}
	if len(view.Policy.Alarms) == 0 {
		view.Alarms = s.alarms
	}
	return view
}
