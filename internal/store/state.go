package store

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/trust"
)

// The sort keys of the state partition.
const (
	workloadPrefix = "workload#"
	aliasPrefix    = "alias#"
	policyPrefix   = "policy#"
	noticesSort    = "notices"
)

// State is all that the roller remembers, by name. It shares a partition, so that one query reads it.
type State struct {
	Workloads map[string]*Record[rollout.Record]
	Aliases   map[string]*Record[trust.History]
	// Policies holds each policy's last readable text, which outlasts a typo or an SSM outage.
	Policies   map[string]*Record[string]
	Notices    *Record[Notices]
	Unreadable []Unreadable
}

// Notices are the announcements about the install as a whole.
type Notices struct {
	// Told lists the standing conditions that people have been told of.
	Told   []string        `json:"told,omitempty"`
	Events int             `json:"events,omitempty"`
	Outbox []rollout.Event `json:"outbox,omitempty"`
}

// State reads the roller's records.
func (t *Table) State(ctx context.Context) (*State, error) {
	return t.readState(ctx, Range{Partition: StatePartition})
}

// InstallState reads all but the workloads' records, whose keys sort last. ReadWorkloads adds those that are wanted.
func (t *Table) InstallState(ctx context.Context) (*State, error) {
	return t.readState(ctx, Range{Partition: StatePartition, To: workloadPrefix})
}

// ReadWorkloads adds the named workloads' records, where they exist and the state lacks them.
func (t *Table) ReadWorkloads(ctx context.Context, state *State, names []string) error {
	var keys []Key
	for _, name := range names {
		if _, known := state.Workloads[name]; !known {
			keys = append(keys, Key{StatePartition, workloadPrefix + name})
		}
	}
	items, err := t.getMany(ctx, keys)
	for _, key := range keys {
		if found, exists := items[key]; exists {
			file(found, workloadPrefix, state.Workloads, &state.Unreadable)
			delete(items, key)
		}
	}
	return err
}

// ReadOtherWorkloads adds every workload's record that the state lacks.
func (t *Table) ReadOtherWorkloads(ctx context.Context, state *State) error {
	return t.each(ctx, Prefixed(StatePartition, workloadPrefix), func(found item) {
		if _, known := state.Workloads[strings.TrimPrefix(keyOf(found).Sort, workloadPrefix)]; !known {
			file(found, workloadPrefix, state.Workloads, &state.Unreadable)
		}
	})
}

func (t *Table) readState(ctx context.Context, within Range) (*State, error) {
	state := &State{
		Workloads: map[string]*Record[rollout.Record]{},
		Aliases:   map[string]*Record[trust.History]{},
		Policies:  map[string]*Record[string]{},
		Notices:   &Record[Notices]{Key: Key{StatePartition, noticesSort}},
	}
	err := t.each(ctx, within, func(found item) {
		file(found, workloadPrefix, state.Workloads, &state.Unreadable)
		file(found, aliasPrefix, state.Aliases, &state.Unreadable)
		file(found, policyPrefix, state.Policies, &state.Unreadable)
		if keyOf(found).Sort == noticesSort {
			state.Notices = decodeOrNote[Notices](found, &state.Unreadable)
		}
	})
	return state, err
}

// file keeps a nil for a record that cannot be read, so that nobody takes it for missing.
func file[T any](found item, prefix string, into map[string]*Record[T], unreadable *[]Unreadable) {
	if name, matches := strings.CutPrefix(keyOf(found).Sort, prefix); matches {
		into[name] = decodeOrNote[T](found, unreadable)
	}
}

// Workload returns the workload's record, a new one if it has none, or nil if it cannot be read.
func (s *State) Workload(name string) *Record[rollout.Record] {
	return fetch(s.Workloads, workloadPrefix, name)
}

// Alias returns the alias's history, as Workload does a record.
func (s *State) Alias(name string) *Record[trust.History] { return fetch(s.Aliases, aliasPrefix, name) }

// Policy returns the policy's last readable text, as Workload does a record.
func (s *State) Policy(name string) *Record[string] { return fetch(s.Policies, policyPrefix, name) }

func fetch[T any](from map[string]*Record[T], prefix, name string) *Record[T] {
	if _, known := from[name]; !known {
		from[name] = &Record[T]{Key: Key{StatePartition, prefix + name}}
	}
	return from[name]
}

// Records lists the readable workload records, by name.
func (s *State) Records() []*rollout.Record {
	var records []*rollout.Record
	for _, name := range slices.Sorted(maps.Keys(s.Workloads)) {
		if record := s.Workloads[name]; record != nil && record.Value.Name != "" {
			records = append(records, &record.Value)
		}
	}
	return records
}

// History returns what is known of an alias, which is nothing if its record cannot be read.
func (s *State) History(alias string) trust.History {
	if record := s.Aliases[alias]; record != nil {
		return record.Value
	}
	return trust.History{}
}

// Shown is Records, each caught up with its aliases, and a blocked stand-in for each workload whose record cannot be read, so that none drops out of sight.
func (s *State) Shown() []*rollout.Record {
	records := s.Records()
	for i, record := range records {
		records[i] = record.CaughtUp(s.History)
	}
	for _, unreadable := range s.Unreadable {
		if name, matches := strings.CutPrefix(unreadable.Key.Sort, workloadPrefix); matches {
			records = append(records, &rollout.Record{Name: name, Phase: rollout.Blocked, Why: fleet.Problem{
				Code: "record-unreadable", Reason: unreadable.Err.Error(), Remedy: "Deploy the release that wrote it, or a later one.",
			}})
		}
	}
	return records
}

// PolicyTexts returns the last readable text of each policy.
func (s *State) PolicyTexts() map[string]string {
	texts := map[string]string{}
	for name, record := range s.Policies {
		if record != nil && record.Value != "" {
			texts[name] = record.Value
		}
	}
	return texts
}

// PolicySet decodes the policies as the roller last read them.
func (s *State) PolicySet() policy.Set { return policy.Load(s.PolicyTexts()) }
