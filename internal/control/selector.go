package control

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/directive"
)

// selection is a checked selector, with the names of the workloads that it picks, sorted.
type selection struct {
	selector directive.Selector
	names    []string
}

func (s selection) has(name string) bool {
	_, found := slices.BinarySearch(s.names, name)
	return found
}

// pick checks a request's selector. A request with none picks all.
func (k knownWorkloads) pick(r api.Request) (selection, error) {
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
func (k knownWorkloads) selectorOf(names []string) (selector directive.Selector) {
	for _, name := range names {
		if stack := k.subjects[name].Stack; stack != "" {
			selector.Stacks = append(selector.Stacks, stack)
		} else {
			selector.Groups = append(selector.Groups, k.subjects[name].Groups...)
		}
	}
	return selector
}

func (k knownWorkloads) checkNames(r api.Request) error {
	stacks, groups, policies, aliases := slices.Clone(k.others.Stacks), slices.Clone(k.others.Groups), slices.Clone(k.others.Policies), slices.Clone(k.others.Aliases)
	workloads := slices.Collect(maps.Keys(k.subjects))
	for _, subject := range k.subjects {
		if subject.Stack != "" {
			stacks = append(stacks, subject.Stack)
		}
		groups, policies, aliases = append(groups, subject.Groups...), append(policies, subject.Policy), append(aliases, subject.Aliases...)
	}
	for _, word := range r.Aliases {
		if slices.ContainsFunc(aliases, func(alias string) bool { return directive.NamesAlias([]string{word}, alias) }) {
			aliases = append(aliases, word)
		}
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

func (k knownWorkloads) invalid(r api.Request, mistakes ...string) error {
	return api.Invalid("%s", strings.Join(append(mistakes, k.unmatchable(r)...), "\n"))
}

// unmatchable warns of the workloads that a selector of groups or aliases may miss.
func (k knownWorkloads) unmatchable(r api.Request) []string {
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

func (k knownWorkloads) unknownGroup(name string) bool {
	for _, subject := range k.subjects {
		if slices.Contains(subject.Groups, name) {
			return false
		}
	}
	return true
}

func (k knownWorkloads) hint(name string, known []string) string {
	if _, isWorkload := k.subjects[name]; isWorkload {
		return `; it is a workload's name, so give it under "workloads"`
	}
	if len(k.subjects) == 0 && len(known) == 0 {
		return "; amiroll knows of no workload yet, and `amiroll doctor` says why"
	}
	return api.Hint(name, known)
}
