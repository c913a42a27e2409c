package inventory

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/wording"
)

// mostNamed is how many stacks or groups one problem lists.
const mostNamed = 5

func sameName(name string) fleet.Problem {
	return fleet.Problem{
		Code:   "same-name",
		Reason: fmt.Sprintf("a stack and a group with no stack are both selected and both named %s, and a workload's name must be its own", name),
		Remedy: "Rename the group, or select only one of the two.",
	}
}

// refuseSplit blocks each of the stacks that feed one group: moving any would move only part of it.
func (s *survey) refuseSplit(group *fleet.Group, feeders []*stack) {
	var names []string
	for _, root := range feeders {
		names = append(names, root.Name)
	}
	for _, root := range feeders {
		s.units[root].conflicts = append(s.units[root].conflicts, fleet.Problem{
			Code:   "split-group",
			Reason: fmt.Sprintf("group %s launches from the templates of more than one stack (%s), which cannot move as one", group.Name, wording.Listed(names, mostNamed)),
			Remedy: "Declare all of the group's launch templates in one stack, or in stacks nested under one root.",
		})
	}
}

// pinIn returns the pin that a stack parameter's value or a launch template's image names, if any.
func pinIn(text string) (string, bool) {
	name := strings.TrimPrefix(text, "resolve:ssm:")
	if strings.HasPrefix(name, "arn:") {
		_, name, _ = strings.Cut(name, ":parameter")
	}
	return name, fleet.IsPin(name)
}

// pinReaders holds, by pin, the names of the root stacks and groups that read it.
type pinReaders struct{ stacks, groups map[string][]string }

// checkPins blocks each workload whose pin something else reads, selected or not: writing it would move that too.
func (s *survey) checkPins(ctx context.Context) error {
	readers := pinReaders{stacks: s.stacksOnPins()}
	var unread error
	if slices.ContainsFunc(s.Workloads, livesOnPin) {
		readers.groups, unread = s.groupsOnPins(ctx)
	}
	if listing, failed := errors.AsType[listingError](unread); failed {
		return listing.error
	}
	for i := range s.Workloads {
		w := &s.Workloads[i]
		if unread != nil && livesOnPin(*w) {
			w.Unread = unread
		}
		for _, member := range w.Members {
			for _, ref := range member.ImageRefs {
				if others := readers.besides(w, ref.Pin); len(others) > 0 {
					problem := sharedPin(w.Name, ref.Pin, others)
					w.Problems, w.Locator.Conflicts = addOnce(w.Problems, problem), addOnce(w.Locator.Conflicts, problem)
				}
			}
		}
	}
	return nil
}

// livesOnPin reports whether the owner has put the workload on a pin, as opposed to amiroll borrowing one.
func livesOnPin(w fleet.Workload) bool {
	return slices.ContainsFunc(w.Members, func(member fleet.Member) bool {
		return slices.ContainsFunc(member.ImageRefs, func(ref fleet.ImageRef) bool { return ref.Pin != "" && ref.Pin == ref.HomeKey })
	})
}

func (s *survey) stacksOnPins() map[string][]string {
	readers := map[string][]string{}
	for id, reader := range s.stacks {
		for _, parameter := range reader.Parameters {
			if pin, named := pinIn(parameter.Value); named && s.rootOf(id) != nil {
				readers[pin] = append(readers[pin], s.rootOf(id).Name)
			}
		}
	}
	for pin, names := range readers {
		slices.Sort(names)
		readers[pin] = slices.Compact(names)
	}
	return readers
}

// groupsOnPins reads the launch templates of all groups. It fails if one may be readable later;
// one that stays closed to amiroll is reported, and does not hold the others up for good.
func (s *survey) groupsOnPins(ctx context.Context) (map[string][]string, error) {
	readers := map[string][]string{}
	for _, group := range s.groups {
		for _, ref := range group.Sources {
			if ref.TemplateID == "" || group.Deleting {
				continue
			}
			facts, err := s.sourceOf(ctx, group, ref)
			if _, listing := errors.AsType[listingError](err); listing || transient(err) {
				return nil, fmt.Errorf("checking whether group %s reads a pin: %w", group.Name, err)
			}
			if err != nil {
				s.Problems = addOnce(s.Problems, unreadable("group "+group.Name+" may read a workload's pin", err))
			}
			if facts == nil {
				continue
			}
			if pin, named := pinIn(facts.Image); named && !slices.Contains(readers[pin], group.Name) {
				readers[pin] = append(readers[pin], group.Name)
			}
		}
	}
	return readers, nil
}

// besides names the readers of a pin that are no part of the workload, or enough of them for listed.
func (r pinReaders) besides(w *fleet.Workload, pin string) []string {
	var others []string
	for _, name := range r.stacks[pin] {
		if len(others) > mostNamed {
			break
		}
		if w.Stack == nil || name != w.Stack.Name {
			others = append(others, "stack "+name)
		}
	}
	for _, name := range r.groups[pin] {
		if len(others) > mostNamed {
			break
		}
		if !slices.ContainsFunc(w.Members, func(member fleet.Member) bool { return member.Name == name }) {
			others = append(others, "group "+name)
		}
	}
	return others
}

func sharedPin(workload, pin string, others []string) fleet.Problem {
	return fleet.Problem{
		Code:   "shared-pin",
		Reason: fmt.Sprintf("the pin %s is also read by %s, which a rollout of %s would move", pin, wording.Listed(others, mostNamed), workload),
		Remedy: "Give each workload a pin of its own, and point what is in no policy at the alias.",
	}
}
