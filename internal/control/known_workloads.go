package control

import (
	"maps"
	"slices"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/store"
)

// knownWorkloads is what the names in a selector can mean.
type knownWorkloads struct {
	subjects map[string]directive.Subject
	// others are names that may be used although no workload has them.
	others directive.Selector
	// unread marks the workloads that have never been read whole, whose groups and aliases are not known.
	unread map[string]bool
}

// recordedWorkloads holds the workloads as the roller last saw them.
func recordedWorkloads(state *store.State) knownWorkloads {
	known := knownWorkloads{subjects: map[string]directive.Subject{}, unread: map[string]bool{}}
	known.others.Policies = slices.Collect(maps.Keys(state.Policies))
	for _, record := range state.Records() {
		if record.Left.IsZero() {
			known.subjects[record.Name] = identified(record.Subject, record.Name, record.Locator)
			known.unread[record.Name] = record.Trouble != nil && len(record.ImageRefs) == 0
		}
	}
	return known
}

// identified gives a subject its stack or lone group, whose name is the workload's. One that has never
// been read whole has neither, so no selector could name it.
func identified(subject directive.Subject, name string, at fleet.Locator) directive.Subject {
	switch {
	case subject.Stack != "":
	case len(at.Stacks) > 0:
		subject.Stack = name
	case len(subject.Groups) == 0:
		subject.Groups = []string{name}
	}
	return subject
}

// identifyAll lets a status show which pauses and bypasses cover the workloads that have never been read.
func identifyAll(state *store.State) {
	for _, record := range state.Records() {
		record.Subject = identified(record.Subject, record.Name, record.Locator)
	}
}

// shownWorkloads adds the workloads whose records cannot be read, which are known only by name.
func shownWorkloads(state *store.State) knownWorkloads {
	known := recordedWorkloads(state)
	for name, record := range state.Workloads {
		if record == nil {
			known.subjects[name] = directive.Subject{Stack: name}
		}
	}
	return known
}

// allow lets a selector's names be used.
func (k *knownWorkloads) allow(s directive.Selector) {
	k.others.Stacks, k.others.Groups = append(k.others.Stacks, s.Stacks...), append(k.others.Groups, s.Groups...)
	k.others.Policies, k.others.Aliases = append(k.others.Policies, s.Policies...), append(k.others.Aliases, s.Aliases...)
}

func (k knownWorkloads) effects(names []string, note func(name string) string) []api.Effect {
	effects := make([]api.Effect, len(names))
	for i, name := range names {
		effects[i] = api.Effect{Name: name, Policy: k.subjects[name].Policy, Note: note(name)}
	}
	return effects
}
