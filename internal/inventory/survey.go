package inventory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

// Fleet is what a survey found.
type Fleet struct {
	// Workloads are those that a usable policy selects, by name.
	Workloads []fleet.Workload
	// Problems belong to no workload, such as a policy that names a stack that does not exist.
	Problems []fleet.Problem
	// Unselected names the groups that are in none of them.
	Unselected []string
	// Held are the instances, of any group, that a launch hook has held for over a minute.
	Held []fleet.BootCheck
	// Complete is false if some workloads may be missing, for lack of time or because a stack
	// that might own them could not be read just now. The next survey goes on from there.
	Complete bool
}

// survey is a pass over the whole account.
type survey struct {
	*pass
	Fleet
	// roots are in order of name.
	roots []*stack
	// units holds each root stack's unit, selected or not.
	units map[*stack]*unit
	// unsure is set while some stack's resources are unknown, so that a source with no known owner may have one.
	unsure bool
	// closedStack names a stack whose resources stay unknown.
	closedStack string
}

// Survey reads every workload that the policies select. After until, unless that is zero, it reads
// nothing that it could cache, and returns the workloads that are whole without.
func (r *Reader) Survey(ctx context.Context, set policy.Set, until time.Time) (Fleet, error) {
	s := &survey{pass: r.newPass(set), Fleet: Fleet{Complete: true}, units: map[*stack]*unit{}}
	s.until, s.whole = until, true
	if err := s.list(ctx); err != nil {
		return Fleet{}, err
	}
	s.indexStacks(ctx)
	chosen := s.chooseUnits(s.joinSharers(ctx, s.placeGroups()))
	s.checkSharedRules(chosen)
	s.findTemplateUsers(chosen)
	if err := s.readInstances(ctx, chosen); err != nil {
		return Fleet{}, err
	}
	for _, u := range chosen {
		w := s.build(ctx, u)
		if listing, failed := errors.AsType[listingError](w.Unread); failed {
			return Fleet{}, listing.error
		}
		s.Workloads = append(s.Workloads, w)
	}
	if err := s.checkPins(ctx); err != nil {
		return Fleet{}, err
	}
	s.checkTemplatePins()
	s.Workloads = slices.DeleteFunc(s.Workloads, func(w fleet.Workload) bool { return errors.Is(w.Unread, errLate) })
	s.Complete = s.Complete && len(s.Workloads) == len(chosen)
	s.reportUnmatched()
	if s.unsaved != nil {
		s.Problems = append(s.Problems, s.unsaved.Problem())
	}
	s.Held, s.Unselected = s.held(), s.unselected(chosen)
	return s.Fleet, nil
}

// list reads the stacks before the groups, so that a stack seen at rest has already changed its groups.
func (s *survey) list(ctx context.Context) error {
	if len(s.policies) > 0 {
		if err := s.cache.load(ctx, s.clock.Now()); err != nil {
			return err
		}
		stacks, err := s.cloud.AllStacks(ctx)
		if err != nil {
			return fmt.Errorf("listing stacks: %w", err)
		}
		for _, listed := range stacks {
			if s.stacks[listed.ID] != nil {
				continue
			}
			s.stacks[listed.ID] = &stack{Stack: listed}
			if listed.RootID == "" {
				s.roots = append(s.roots, s.stacks[listed.ID])
			}
		}
		slices.SortFunc(s.roots, func(a, b *stack) int { return cmp.Compare(a.Name, b.Name) })
	}
	groups, err := s.cloud.AllGroups(ctx, MaxGroups)
	if tooMany, refused := errors.AsType[cloud.TooManyGroupsError](err); refused {
		return &fleet.Fault{Kind: fleet.Rejected, Action: "autoscaling:DescribeAutoScalingGroups", Code: fleet.TooManyGroups, Message: tooMany.Error()}
	}
	if err != nil {
		return fmt.Errorf("listing groups: %w", err)
	}
	s.setGroups(groups)
	return nil
}

// indexStacks indexes the stacks that are selected or hold a selected group. Launch templates do
// not say which stack owns them, so if that leaves one unaccounted for, it indexes all the rest.
func (s *survey) indexStacks(ctx context.Context) {
	for _, root := range s.roots {
		if s.selectsStack(root) {
			s.index(ctx, root)
		}
	}
	for _, group := range s.groups {
		if s.selectsGroup(group) {
			s.index(ctx, s.rootOf(group.Tags[fleet.StackIDTag]))
		}
	}
	if !slices.ContainsFunc(s.groups, s.unaccounted) {
		return
	}
	for _, root := range s.roots {
		s.index(ctx, root)
		if root.err == nil || !slices.ContainsFunc(root.family, func(member *stack) bool { return member.facts == nil }) {
			continue
		}
		if transient(root.err) {
			s.unsure = true
			continue
		}
		s.closedStack = cmp.Or(s.closedStack, root.Name)
		s.Problems = append(s.Problems, unreadable("stack "+root.Name+" may own the launch template of a selected group", root.err))
	}
}

// unaccounted reports whether a group that may be selected launches from something with no known owner.
func (s *survey) unaccounted(group *fleet.Group) bool {
	feeders, unowned := s.feedersOf(group)
	if !unowned || group.Deleting {
		return false
	}
	holder := s.holderOf(group)
	if holder != nil && holder.err != nil {
		// Its own stack is the likely owner, and its workload is unread anyway.
		return false
	}
	return s.selectsGroup(group) || s.selectsStack(holder) || slices.ContainsFunc(feeders, s.selectsStack)
}

// placeGroups puts each group with the stack that feeds it; failing that, with the stack that
// holds it; failing that, by itself. It returns the units of stacks first.
func (s *survey) placeGroups() []*unit {
	var units []*unit
	for _, root := range s.roots {
		if root.root != nil {
			s.units[root] = &unit{name: root.Name, root: root}
			units = append(units, s.units[root])
		}
	}
	for _, group := range s.groups {
		if group.Deleting {
			continue
		}
		feeders, _ := s.feedersOf(group)
		if len(feeders) > 1 {
			s.refuseSplit(group, feeders)
		}
		if holder := s.holderOf(group); holder != nil && !slices.Contains(feeders, holder) {
			feeders = append(feeders, holder)
		}
		if len(feeders) == 0 {
			units = append(units, &unit{name: group.Name, groups: []*fleet.Group{group}})
			continue
		}
		s.units[feeders[0]].groups = append(s.units[feeders[0]].groups, group)
		for _, other := range feeders[1:] {
			s.units[other].foreign = append(s.units[other].foreign, group.Name)
		}
	}
	return units
}

// chooseUnits returns, in order of name, the units that are workloads.
func (s *survey) chooseUnits(units []*unit) []*unit {
	var chosen []*unit
	named := map[string]*unit{}
	for _, u := range units {
		s.choose(u)
		unread := u.root != nil && u.root.err != nil
		switch {
		case len(u.policies) == 0, len(u.members) == 0 && !unread:
		case len(u.members) == 0 && transient(u.root.err), s.unsure && slices.ContainsFunc(u.members, s.unaccounted):
			// Whether this is a workload at all, or part of another, is not known yet.
			s.Complete = false
		case named[u.name] != nil:
			named[u.name].conflicts = append(named[u.name].conflicts, sameName(u.name))
		default:
			named[u.name], chosen = u, append(chosen, u)
		}
	}
	slices.SortFunc(chosen, func(a, b *unit) int { return cmp.Compare(a.name, b.name) })
	return chosen
}

// readInstances completes the instances of the selected groups, and of any other that may hold a launch.
func (s *survey) readInstances(ctx context.Context, chosen []*unit) error {
	s.readPools(ctx, s.groups)
	selected := map[*fleet.Group]bool{}
	for _, u := range chosen {
		for _, group := range u.members {
			selected[group] = true
		}
	}
	wanted := slices.DeleteFunc(slices.Clone(s.groups), func(group *fleet.Group) bool { return !selected[group] && !holdsAny(group) })
	return s.readLaunches(ctx, wanted)
}
