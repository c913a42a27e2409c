package views

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/engine"
	"github.com/amiroll/amiroll/internal/store"
)

const (
	// skew allows for AWS's clock and ours to differ when asking what has happened since a time.
	skew = 2 * time.Minute
	// latestVerdicts is how many of a group's verdicts show how its launches are going.
	latestVerdicts = 25
)

// Look reads one workload afresh, with the detail that acting on it takes. A failed read is the view's Unread.
func (s *Session) Look(ctx context.Context, name string, at fleet.Locator) *rollout.View {
	record := s.Record(name)
	w, err := s.reader.inventory.Look(ctx, s.Policies, name, at)
	if err != nil {
		w = fleet.Workload{Name: name, Locator: at, Unread: err}
	}
	var detail *rollout.Detail
	reads := engine.Reads(w, record, true)
	if w.Unread == nil {
		detail, w.Unread = s.readDetail(ctx, w, record, reads)
	}
	if w.Unread != nil {
		return s.view(w, record)
	}
	alarmErr := s.lookAtAlarms(ctx, w, record, reads.AlarmsSince)
	view := s.view(w, record)
	view.Detail = detail
	view.Health, view.HealthFault = s.readHealth(ctx, view.Policy, reads)
	s.readActivities(ctx, reads, detail)
	if alarmErr == nil {
		view.Alarms = s.alarms
	} else {
		view.AlarmFault = cloud.FaultOf(alarmErr)
	}
	return view
}

func (s *Session) lookAtAlarms(ctx context.Context, w fleet.Workload, record *rollout.Record, since time.Time) error {
	wanted := names{}
	wanted.add(s.Policies.For(s.rulesFor(w, record), w.Name).AlarmNames(w.Name)...)
	if err := s.readAlarms(ctx, wanted); err != nil {
		return err
	}
	return s.readAlarmHistory(ctx, record, since)
}

func (s *Session) readDetail(ctx context.Context, w fleet.Workload, record *rollout.Record, reads rollout.Reads) (*rollout.Detail, error) {
	parameters, images := names{}, names{}
	parameters.add(reads.Parameters...)
	s.readValues(ctx, parameters)
	if err := s.follow(ctx, w); err != nil {
		return nil, err
	}
	if s.addImages(images, w, record); !reads.FreshImages {
		maps.DeleteFunc(images, func(id string, _ bool) bool { return s.images[id].ID != "" })
	}
	if err := s.readImages(ctx, images); err != nil {
		return nil, err
	}
	detail := &rollout.Detail{
		Hooks: map[string][]fleet.Hook{}, Refreshes: map[string][]fleet.Refresh{}, Verdicts: map[string][]fleet.Verdict{}, Holding: map[string]bool{},
	}
	if err := s.readGroups(ctx, w, record, reads, detail); err != nil {
		return nil, err
	}
	s.readECS(ctx, w, record, detail)
	if err := s.readStack(ctx, w, StackID(w, record), reads, detail); err != nil {
		return nil, err
	}
	if reads.Overrides {
		overrides, err := s.reader.table.Overrides(ctx)
		if err != nil {
			return nil, err
		}
		s.Overrides = overrides.Value.At(s.reader.clock.Now())
		s.Peers.Ledger.Heed(overrides.Value)
	}
	return detail, nil
}

func (s *Session) readGroups(ctx context.Context, w fleet.Workload, record *rollout.Record, reads rollout.Reads, detail *rollout.Detail) error {
	client, groups := s.reader.cloud, names{}
	groups.add(reads.Groups...)
	for _, group := range groups.list() {
		var err error
		if detail.Hooks[group], err = client.Hooks(ctx, group); err != nil {
			return err
		}
		if detail.Refreshes[group], err = client.Refreshes(ctx, group, cmp.Or(reads.Since, s.reader.clock.Now()).Add(-skew)); err != nil {
			return err
		}
		isMember := slices.ContainsFunc(w.Members, func(member fleet.Member) bool { return member.Name == group })
		if !isMember && rollout.HookStateOf(detail.Hooks[group]).Hook == rollout.HookAttached {
			if detail.Holding[group], err = s.holding(ctx, group); err != nil {
				return err
			}
		}
		if reads.Since.IsZero() {
			detail.Verdicts[group], err = s.recentVerdicts(ctx, group, record)
		} else if detail.Verdicts[group], err = s.reader.table.Verdicts(ctx, group, reads.Since, 0); store.IsUnreadable(err) {
			detail.VerdictFault, err = cloud.FaultOf(err), nil
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// recentVerdicts does without one that cannot be read, and reports it.
func (s *Session) recentVerdicts(ctx context.Context, group string, record *rollout.Record) ([]fleet.Verdict, error) {
	verdicts, err := s.reader.table.Verdicts(ctx, group, time.Time{}, latestVerdicts+s.Rules(record).Gate.MaxFailures)
	if !store.IsUnreadable(err) {
		return verdicts, err
	}
	if problem := cloud.FaultOf(err).Problem(); !slices.Contains(s.Problems, problem) {
		s.Problems = append(s.Problems, problem)
	}
	return verdicts, nil
}

func (s *Session) holding(ctx context.Context, name string) (bool, error) {
	groups, err := s.reader.cloud.GroupsNamed(ctx, []string{name})
	return slices.ContainsFunc(groups, func(group fleet.Group) bool { return slices.ContainsFunc(group.Instances, fleet.Instance.Held) }), err
}

// readStack lets go of a stack that has gone, or has left its policy and taken amiroll's permissions along.
func (s *Session) readStack(ctx context.Context, w fleet.Workload, stackID string, reads rollout.Reads, detail *rollout.Detail) (err error) {
	if stackID == "" {
		return nil
	}
	client := s.reader.cloud
	if reads.ChangeSet != "" {
		if detail.ChangeSet, err = client.ChangeSet(ctx, stackID, reads.ChangeSet); err != nil && w.Stack != nil {
			return err
		}
	}
	if !reads.UpdatesSince.IsZero() {
		if detail.Updates, err = client.Updates(ctx, stackID, reads.UpdatesSince.Add(-skew)); err != nil && w.Stack != nil {
			return err
		}
	}
	if reads.PendingChangeSets {
		if detail.Pending, err = client.PendingChangeSets(ctx, stackID); err != nil && w.Stack != nil {
			return err
		}
	}
	return nil
}

// StackID is the workload's root stack, or the one that it had before leaving its policy.
func StackID(w fleet.Workload, record *rollout.Record) string {
	switch {
	case w.Stack != nil:
		return w.Stack.ID
	case len(w.Policies) == 0 && len(record.Locator.Stacks) > 0:
		return record.Locator.Stacks[0]
	}
	return ""
}
