package control

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/request"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/snapshot"
	"github.com/amiroll/amiroll/internal/store"
)

// roster is what the names in a selector can mean.
type roster struct {
	subjects map[string]request.Subject
	// others are names that may be used although no workload has them.
	others request.Selector
	// unread marks the workloads that have never been read whole, whose groups and aliases are not known.
	unread map[string]bool
}

// recordedRoster holds the workloads as the roller last saw them.
func recordedRoster(state *store.State) roster {
	known := roster{subjects: map[string]request.Subject{}, unread: map[string]bool{}}
	known.others.Policies = slices.Collect(maps.Keys(state.Policies))
	for _, record := range state.Records() {
		if record.Left.IsZero() {
			known.subjects[record.Name] = identified(record.Subject, record.Name, record.Locator)
			known.unread[record.Name] = record.Trouble != nil && len(record.Tracks) == 0
		}
	}
	return known
}

// identified gives a subject its stack or lone group, whose name is the workload's. One that has never
// been read whole has neither, so no selector could name it.
func identified(subject request.Subject, name string, at fleet.Locator) request.Subject {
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

// shownRoster adds the workloads whose records cannot be read, which are known only by name.
func shownRoster(state *store.State) roster {
	known := recordedRoster(state)
	for name, record := range state.Workloads {
		if record == nil {
			known.subjects[name] = request.Subject{Stack: name}
		}
	}
	return known
}

// account is the fleet as it is now.
type account struct {
	*snapshot.Snapshot
	survey *snapshot.Survey
	roster roster
}

func (h *Handler) readAccount(ctx context.Context) (account, error) {
	s, err := h.observer.Begin(ctx)
	if err != nil {
		return account{}, err
	}
	survey, err := s.Survey(ctx, time.Time{})
	if err != nil {
		return account{}, fmt.Errorf("reading the fleet: %w", err)
	}
	known := recordedRoster(s.State)
	known.others.Policies = append(known.others.Policies, s.Policies.Names()...)
	for _, w := range survey.Workloads {
		_, recorded := known.subjects[w.Name]
		switch {
		case len(w.Policies) == 0:
			delete(known.subjects, w.Name)
			delete(known.unread, w.Name)
		case !recorded || (w.Unread == nil && len(w.Policies) == 1):
			known.subjects[w.Name] = identified(rollout.SubjectOf(w, w.Policies[0]), w.Name, w.Locator)
			known.unread[w.Name] = w.Unread != nil
		}
	}
	return account{s, survey, known}, nil
}

// allow lets a selector's names be used.
func (k *roster) allow(s request.Selector) {
	k.others.Stacks, k.others.Groups = append(k.others.Stacks, s.Stacks...), append(k.others.Groups, s.Groups...)
	k.others.Policies, k.others.Aliases = append(k.others.Policies, s.Policies...), append(k.others.Aliases, s.Aliases...)
}

// selection is a checked selector, with the names of the workloads that it picks, sorted.
type selection struct {
	selector request.Selector
	names    []string
}

func (s selection) has(name string) bool {
	_, found := slices.BinarySearch(s.names, name)
	return found
}

// pick checks a request's selector. A request with none picks all.
func (k roster) pick(r api.Request) (selection, error) {
	if err := k.checkNames(r); err != nil {
		return selection{}, err
	}
	picked := selection{selector: r.Selector}
	picked.selector.All = r.All || !r.Selects()
	named := k.selectorOf(r.Workloads)
	picked.selector.Stacks, picked.selector.Groups = slices.Concat(r.Stacks, named.Stacks), slices.Concat(r.Groups, named.Groups)
	for _, name := range slices.Sorted(maps.Keys(k.subjects)) {
		if picked.selector.Matches(k.subjects[name]) {
			picked.names = append(picked.names, name)
		}
	}
	kinds := min(len(r.Stacks)+len(r.Groups)+len(r.Workloads), 1) + min(len(r.Policies), 1) + min(len(r.Aliases), 1)
	if len(picked.names) == 0 && kinds > 1 {
		return selection{}, k.invalid(r, `no workload matches all of the selector: "policies" and "aliases" narrow the choice, so leave one out`)
	}
	return picked, nil
}

// selectorOf picks exactly these workloads.
func (k roster) selectorOf(names []string) (selector request.Selector) {
	for _, name := range names {
		if stack := k.subjects[name].Stack; stack != "" {
			selector.Stacks = append(selector.Stacks, stack)
		} else {
			selector.Groups = append(selector.Groups, k.subjects[name].Groups...)
		}
	}
	return selector
}

func (k roster) checkNames(r api.Request) error {
	stacks, groups, policies, aliases := slices.Clone(k.others.Stacks), slices.Clone(k.others.Groups), slices.Clone(k.others.Policies), slices.Clone(k.others.Aliases)
	workloads := slices.Collect(maps.Keys(k.subjects))
	for _, subject := range k.subjects {
		if subject.Stack != "" {
			stacks = append(stacks, subject.Stack)
		}
		groups, policies, aliases = append(groups, subject.Groups...), append(policies, subject.Policy), append(aliases, subject.Aliases...)
	}
	var mistakes []string
	for _, kind := range []struct {
		missing      string
		given, known []string
	}{
		{"no workload is named %q", r.Workloads, workloads},
		{"no policy selects a stack named %q", r.Stacks, stacks},
		{"no policy selects a group named %q", r.Groups, groups},
		{"no policy is named %q", r.Policies, policies},
		{"no workload follows the alias %q", r.Aliases, aliases},
	} {
		for _, name := range kind.given {
			if len(mistakes) < mostListed && !slices.Contains(kind.known, name) {
				mistakes = append(mistakes, fmt.Sprintf(kind.missing, name)+k.hint(name, kind.known))
			}
		}
	}
	if len(mistakes) > 0 {
		return k.invalid(r, mistakes...)
	}
	return nil
}

func (k roster) invalid(r api.Request, mistakes ...string) error {
	return api.Invalid("%s", strings.Join(append(mistakes, k.unmatchable(r)...), "\n"))
}

// unmatchable warns of the workloads that a selector of groups or aliases may miss.
func (k roster) unmatchable(r api.Request) []string {
	var names []string
	groupsUnknown := slices.ContainsFunc(r.Groups, k.unknownGroup)
	for name, unread := range k.unread {
		subject := k.subjects[name]
		mayMiss := len(r.Aliases) > 0 || (subject.Stack != "" && groupsUnknown)
		if unread && mayMiss && (len(r.Policies) == 0 || slices.Contains(r.Policies, subject.Policy)) {
			names = append(names, name)
		}
	}
	if slices.Sort(names); len(names) == 0 {
		return nil
	}
	return []string{"these have not been read yet, so can be selected only by name or policy: " + listed(names)}
}

func (k roster) unknownGroup(name string) bool {
	for _, subject := range k.subjects {
		if slices.Contains(subject.Groups, name) {
			return false
		}
	}
	return true
}

func (k roster) hint(name string, known []string) string {
	if _, isWorkload := k.subjects[name]; isWorkload {
		return `; it is a workload's name, so give it under "workloads"`
	}
	if len(k.subjects) == 0 && len(known) == 0 {
		return "; amiroll knows of no workload yet, and a doctor request says why"
	}
	return api.Hint(name, known)
}

func (k roster) effects(names []string, note func(name string) string) []api.Effect {
	effects := make([]api.Effect, len(names))
	for i, name := range names {
		effects[i] = api.Effect{Name: name, Policy: k.subjects[name].Policy, Note: note(name)}
	}
	return effects
}
