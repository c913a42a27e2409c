package views

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/engine"
	"github.com/amiroll/amiroll/internal/rollout/mover"
)

// names is a set that lists itself in order, so that calls come in the same order every time.
type names map[string]bool

func (n names) add(more ...string) {
	for _, name := range more {
		if name != "" {
			n[name] = true
		}
	}
}

func (n names) list() []string { return slices.Sorted(maps.Keys(n)) }

func eachImageRef(w fleet.Workload, visit func(*fleet.ImageRef)) {
	for _, member := range w.Members {
		for i := range member.ImageRefs {
			visit(&member.ImageRefs[i])
		}
	}
}

func (s *Session) readValues(ctx context.Context, wanted names) {
	var parameters []string
	for _, name := range wanted.list() {
		delete(s.values, name)
		delete(s.valueFaults, name)
		if pattern, isPattern := fleet.ParseImagePattern(name); isPattern {
			s.readPattern(ctx, name, pattern)
		} else {
			parameters = append(parameters, name)
		}
	}
	values, failed := s.reader.cloud.Parameters(ctx, parameters)
	maps.Copy(s.values, values)
	for name, err := range failed {
		s.valueFaults[name] = cloud.FaultOf(err)
	}
}

// follow fills in what each image reference launches, and records where the workload's aliases point now.
func (s *Session) follow(ctx context.Context, w fleet.Workload) error {
	var failure error
	mover.Resolve(w, s.values)
	eachImageRef(w, func(ref *fleet.ImageRef) {
		if ref.Alias = s.aliasOf(*ref); failure == nil && ref.Alias != "" {
			failure = s.observeAlias(ctx, ref.Alias)
		}
	})
	return failure
}

func (s *Session) observeAlias(ctx context.Context, alias string) error {
	record := s.State.Alias(alias)
	if record == nil {
		s.historyFaults[alias] = &fleet.Fault{Kind: fleet.Rejected, Code: fleet.UnreadableRecord, Message: "the record of the history of " + alias + " cannot be read"}
		return nil
	}
	next, changed := s.observed(alias, record.Value)
	if !changed {
		delete(s.offered, alias)
		return nil
	}
	if err := s.ReadAll(ctx); err != nil {
		return err
	}
	before, used, now := record.Value, s.Peers.ImagesInUse(), s.reader.clock.Now()
	for _, rules := range s.Policies.Policies {
		used[s.values[rules.PublishTo]] = true
	}
	// A pattern may have gained several images at once.
	for range max(len(next.Sightings)-len(before.Sightings), 1) {
		next = next.Thinned(func(image string) bool { return used[image] }, now)
	}
	record.Value = next
	if s.AliasMoved != nil {
		if err := s.AliasMoved(ctx, record); err != nil {
			record.Value = before
			return fmt.Errorf("recording the history of %s: %w", alias, err)
		}
	}
	s.histories[alias] = record.Value
	return nil
}

func (s *Session) addImages(wanted names, w fleet.Workload, record *rollout.Record) {
	wanted.add(engine.Images(w, record, s.histories, s.orders[w.Name])...)
}

func (s *Session) readImages(ctx context.Context, wanted names) error {
	if len(wanted) == 0 {
		return nil
	}
	images, err := s.reader.cloud.Images(ctx, wanted.list())
	if err != nil {
		return err
	}
	maps.DeleteFunc(s.images, func(id string, _ fleet.Image) bool { return wanted[id] })
	maps.Copy(s.images, images)
	return nil
}

func (s *Session) readAlarms(ctx context.Context, wanted names) error {
	if len(wanted) == 0 {
		return nil
	}
	alarms, err := s.reader.cloud.Alarms(ctx, wanted.list())
	if err != nil {
		return err
	}
	maps.DeleteFunc(s.alarms, func(name string, _ fleet.Alarm) bool { return wanted[name] })
	maps.Copy(s.alarms, alarms)
	return nil
}

// readAlarmHistory finds an alarm that fired and cleared between two looks.
func (s *Session) readAlarmHistory(ctx context.Context, record *rollout.Record, since time.Time) error {
	if since.IsZero() {
		return nil
	}
	for _, name := range s.Rules(record).AlarmNames(record.Name) {
		alarm, found := s.alarms[name]
		if !found || alarm.Firing || !alarm.Changed.After(since) {
			continue
		}
		fired, err := s.reader.cloud.AlarmFired(ctx, name, since)
		if err != nil {
			return err
		}
		alarm.LastFired = fired
		s.alarms[name] = alarm
	}
	return nil
}

// Alarmed names the baking workloads that have an alarm firing. It takes one call for a hundred alarms.
func (s *Session) Alarmed(ctx context.Context) (map[string]bool, error) {
	baking := slices.DeleteFunc(s.State.Records(), func(r *rollout.Record) bool { return r.Phase != rollout.Baking })
	wanted, alarmed := names{}, map[string]bool{}
	for _, record := range baking {
		wanted.add(s.Rules(record).AlarmNames(record.Name)...)
	}
	if err := s.readAlarms(ctx, wanted); err != nil {
		return nil, err
	}
	for _, record := range baking {
		for _, name := range s.Rules(record).AlarmNames(record.Name) {
			if s.alarms[name].Firing && !slices.Contains(record.Rollout.Firing, name) {
				alarmed[record.Name] = true
			}
		}
	}
	return alarmed, nil
}
