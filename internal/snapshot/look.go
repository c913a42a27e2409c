package snapshot

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

const (
	// skew allows for AWS's clock and ours to differ when asking what has happened since a time.
	skew = 2 * time.Minute
	// latestVerdicts is how many of a group's verdicts show how its launches are going.
	latestVerdicts = 25
)

// Look reads one workload afresh, with the detail that acting on it takes. A failed read is the view's Unread.
func (s *Snapshot) Look(ctx context.Context, name string, at fleet.Locator) *rollout.View {
	record := s.Record(name)
	w, err := s.observer.reader.Look(ctx, s.Policies, name, at)
	if err != nil {
		w = fleet.Workload{Name: name, Locator: at, Unread: err}
	}
	var detail *rollout.Detail
	if w.Unread == nil {
		detail, w.Unread = s.readClosely(ctx, w, record)
	}
	if w.Unread != nil {
		return s.view(w, record)
	}
	alarmErr := s.lookAtAlarms(ctx, w, record)
	view := s.view(w, record)
	view.Detail, detail.LaunchFault = detail, s.tryLaunches(ctx, view, record)
	if alarmErr == nil {
		view.Alarms = s.alarms
	} else {
		view.AlarmFault = cloud.FaultOf(alarmErr)
	}
	return view
}

func (s *Snapshot) lookAtAlarms(ctx context.Context, w fleet.Workload, record *rollout.Record) error {
	wanted := names{}
	wanted.add(s.Policies.Policies[s.rulesFor(w, record)].AlarmNames(w.Name)...)
	if err := s.readAlarms(ctx, wanted); err != nil {
		return err
	}
	return s.readAlarmHistory(ctx, record)
}

func (s *Snapshot) readClosely(ctx context.Context, w fleet.Workload, record *rollout.Record) (*rollout.Detail, error) {
	parameters, images := names{}, names{}
	parameters.addFollowed(w)
	eachFeed(w, func(feed *fleet.Feed) { parameters.add(feed.HomeKey, feed.Pin) })
	ro := record.Rollout
	if ro == nil || record.Phase == rollout.Failed {
		parameters.addStackKeys(w)
	}
	if ro != nil {
		parameters.add(slices.Collect(maps.Keys(ro.Pins))...)
	}
	s.readValues(ctx, parameters)
	if err := s.follow(ctx, w); err != nil {
		return nil, err
	}
	// While instances are being replaced, no decision turns on an image that has been read in this pass.
	if s.addImages(images, w, record); record.Phase == rollout.Refreshing {
		maps.DeleteFunc(images, func(id string, _ bool) bool { return s.images[id].ID != "" })
	}
	if err := s.readImages(ctx, images); err != nil {
		return nil, err
	}
	detail := &rollout.Detail{
		Hooks: map[string][]fleet.Hook{}, Refreshes: map[string][]fleet.Refresh{}, Verdicts: map[string][]fleet.Verdict{}, Holding: map[string]bool{},
	}
	if err := s.readGroups(ctx, w, record, detail); err != nil {
		return nil, err
	}
	if err := s.readStack(ctx, w, record, detail); err != nil {
		return nil, err
	}
	if ro == nil || !ro.Begun {
		// A pause sent while this pass was running must hold a rollout that has yet to change anything.
		switches, err := s.observer.table.Switches(ctx)
		if err != nil {
			return nil, err
		}
		s.Switches = switches.Value
		s.Peers.Ledger.Heed(switches.Value)
	}
	return detail, nil
}

func (s *Snapshot) readGroups(ctx context.Context, w fleet.Workload, record *rollout.Record, detail *rollout.Detail) error {
	client := s.observer.cloud
	members, all := names{}, names{}
	for _, member := range w.Members {
		members.add(member.Name)
	}
	all.add(members.list()...)
	all.add(slices.Collect(maps.Keys(record.Groups))...)
	since := s.observer.clock.Now()
	if record.Rollout != nil {
		since = record.Rollout.Started
	}
	for _, group := range all.list() {
		var err error
		if detail.Hooks[group], err = client.Hooks(ctx, group); err != nil {
			return err
		}
		if detail.Refreshes[group], err = client.Refreshes(ctx, group, since.Add(-skew)); err != nil {
			return err
		}
		switch hook := rollout.HookStateOf(detail.Hooks[group]).Hook; {
		case !members[group] && hook == rollout.HookAttached:
			detail.Holding[group], err = s.holding(ctx, group)
		case record.Rollout != nil:
			detail.Verdicts[group], err = s.observer.table.Verdicts(ctx, group, since, 0)
		default:
			detail.Verdicts[group], err = s.recentVerdicts(ctx, group, record)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Snapshot) recentVerdicts(ctx context.Context, group string, record *rollout.Record) ([]fleet.Verdict, error) {
	return s.observer.table.Verdicts(ctx, group, time.Time{}, latestVerdicts+s.Rules(record).Gate.MaxFailures)
}

func (s *Snapshot) holding(ctx context.Context, name string) (bool, error) {
	groups, err := s.observer.cloud.GroupsNamed(ctx, []string{name})
	return slices.ContainsFunc(groups, func(group fleet.Group) bool { return slices.ContainsFunc(group.Instances, fleet.Instance.Held) }), err
}

func (s *Snapshot) readStack(ctx context.Context, w fleet.Workload, record *rollout.Record, detail *rollout.Detail) error {
	ro := record.Rollout
	stackID := StackID(w, record)
	if stackID == "" || (w.Stack == nil && ro == nil && !record.Looked.Again) {
		return nil
	}
	client := s.observer.cloud
	var err error
	if ro != nil && ro.Move != nil {
		if detail.ChangeSet, err = client.ChangeSet(ctx, stackID, ro.Move.ChangeSet); err != nil && w.Stack != nil {
			return err
		}
		if !ro.Move.Executed.IsZero() {
			if detail.Updates, err = client.Updates(ctx, stackID, ro.Move.Created.Add(-skew)); err != nil && w.Stack != nil {
				return err
			}
		}
	}
	if record.Phase == rollout.Refreshing && ro.Stop == nil && ro.Begun && ro.Move == nil && !record.Looked.Again && w.Stack != nil {
		return nil
	}
	// A stack that has gone, or has left its policy and taken amiroll's permissions along, is simply let go.
	if detail.Pending, err = client.PendingChangeSets(ctx, stackID); err != nil && w.Stack != nil {
		return err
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
