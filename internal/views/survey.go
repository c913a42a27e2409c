package views

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/engine"
)

// Survey is the whole fleet, read in batches.
type Survey struct {
	// Workloads are the selected ones, and those that no longer are, the most urgent first.
	Workloads []fleet.Workload
	// Unselected names the groups that are in no policy.
	Unselected []string
	// Held are instances that a launch hook has held for a while.
	Held []fleet.BootCheck
	// Complete is false if some workloads may be missing.
	Complete bool

	withAlarms map[string]bool
	verdicts   map[string][]fleet.Verdict
	news       map[string]string
	health     map[string]surveyedHealth
}

// Survey reads the fleet. After until, unless that is zero, it leaves out workloads that it has never read.
func (s *Session) Survey(ctx context.Context, until time.Time) (*Survey, error) {
	found, err := s.reader.inventory.Survey(ctx, s.Policies, until)
	if err != nil {
		return nil, err
	}
	s.Problems = append(s.Problems, found.Problems...)
	s.Problems = append(s.Problems, s.deadWaves()...)
	s.Peers.Partial = s.Peers.Partial || !found.Complete
	survey := &Survey{Unselected: found.Unselected, Held: found.Held, Complete: found.Complete, withAlarms: map[string]bool{}, verdicts: map[string][]fleet.Verdict{}}
	survey.Workloads = slices.DeleteFunc(found.Workloads, func(w fleet.Workload) bool { return s.Record(w.Name) == nil })
	if err := s.readFollowed(ctx, survey); err != nil {
		return nil, err
	}
	s.readSurveyAlarms(ctx, survey)
	if survey.news, err = s.reader.table.VerdictNews(ctx); err != nil {
		return nil, err
	}
	s.readSurveyVerdicts(ctx, survey)
	s.readSurveyHealth(ctx, survey)
	s.introduce(survey)
	if found.Complete {
		s.addLeavers(survey)
	}
	s.sort(survey.Workloads)
	return survey, nil
}

// deadWaves finds policies that wait for one that will never prove anything.
func (s *Session) deadWaves() []fleet.Problem {
	var problems []fleet.Problem
	for _, name := range s.Policies.Names() {
		rules := s.Policies.Policies[name]
		for _, earlier := range rules.After {
			if !rules.Observe && s.Policies.Policies[earlier].Observe {
				problems = append(problems, fleet.Problem{
					Code: "after-observes", Reason: "the policy " + name + " comes after " + earlier + ", which only observes and so proves no image",
					Remedy: "Set " + earlier + "'s mode to roll, or take it out of after.",
				})
			}
		}
	}
	return problems
}

func (s *Session) readFollowed(ctx context.Context, survey *Survey) error {
	parameters, images := names{}, names{}
	for _, name := range s.Policies.Names() {
		parameters.add(s.Policies.Policies[name].PublishTo)
	}
	for _, w := range survey.Workloads {
		parameters.add(engine.Reads(w, s.Record(w.Name), false).Parameters...)
	}
	s.readValues(ctx, parameters)
	for i, w := range survey.Workloads {
		survey.Workloads[i].Unread = cmp.Or(w.Unread, s.follow(ctx, w))
		s.addImages(images, w, s.Record(w.Name))
	}
	return s.readImages(ctx, images)
}

// readSurveyAlarms leaves a failure to each workload's reconcile, which reports it there.
func (s *Session) readSurveyAlarms(ctx context.Context, survey *Survey) {
	wanted := names{}
	var readers []fleet.Workload
	for _, w := range survey.Workloads {
		record := s.Record(w.Name)
		if rules := s.Policies.For(s.rulesFor(w, record), w.Name); len(rules.Alarms) > 0 && record.NeedsAlarms() {
			wanted.add(rules.AlarmNames(w.Name)...)
			readers = append(readers, w)
		}
	}
	if s.readAlarms(ctx, wanted) != nil {
		return
	}
	for _, w := range readers {
		record := s.Record(w.Name)
		survey.withAlarms[w.Name] = s.readAlarmHistory(ctx, record, engine.Reads(w, record, false).AlarmsSince) == nil
	}
}

// readSurveyVerdicts reads those of the groups that have news. A rollout in flight reads its own.
func (s *Session) readSurveyVerdicts(ctx context.Context, survey *Survey) {
	for i, w := range survey.Workloads {
		record := s.Record(w.Name)
		for _, member := range w.Members {
			gate, known := record.Groups[member.Name]
			if !known || w.Unread != nil || record.Phase.InFlight() || !gate.NeedsVerdicts(member, s.Rules(record), survey.news[member.Name]) {
				continue
			}
			var err error
			if survey.verdicts[member.Name], err = s.recentVerdicts(ctx, member.Name, record); err != nil {
				survey.Workloads[i].Unread = err
				break
			}
		}
	}
}

// introduce makes new workloads known to their peers before any is decided, so that no later wave runs ahead.
func (s *Session) introduce(survey *Survey) {
	for _, w := range survey.Workloads {
		record := s.Record(w.Name)
		if record.Name != "" && record.Left.IsZero() && record.Subject.Policy == s.rulesFor(w, record) {
			continue
		}
		stub := *record
		stub.Name, stub.Left, stub.Subject.Policy = w.Name, time.Time{}, s.rulesFor(w, record)
		if len(stub.Subject.Aliases) == 0 && w.Unread == nil {
			eachImageRef(w, func(ref *fleet.ImageRef) { stub.Subject.Aliases = append(stub.Subject.Aliases, ref.Alias) })
			stub.Subject.Groups = []string{w.Name}
		}
		s.Peers.Set(&stub)
	}
}

func (s *Session) addLeavers(survey *Survey) {
	selected := names{}
	for _, w := range survey.Workloads {
		selected.add(w.Name)
	}
	for _, record := range s.State.Records() {
		if !selected[record.Name] {
			survey.Workloads = append(survey.Workloads, fleet.Workload{Name: record.Name, Locator: record.Locator})
		}
	}
}

func (s *Session) sort(workloads []fleet.Workload) {
	byUrgency := s.Peers.ByUrgency(s.Policies.Policies, s.reader.clock.Now())
	type ranked struct {
		workload fleet.Workload
		record   *rollout.Record
	}
	ranks := make([]ranked, len(workloads))
	for i, w := range workloads {
		ranks[i] = ranked{w, s.Record(w.Name)}
		if record := ranks[i].record; record.Name == "" {
			ranks[i].record = &rollout.Record{Name: w.Name}
			ranks[i].record.Subject.Policy = s.rulesFor(w, record)
		} else if unanswered := s.unanswered(record); unanswered >= 0 {
			ranks[i].record = new(*record)
			ranks[i].record.Order = &rollout.QueuedOrder{Order: s.orders[w.Name][unanswered]}
		}
	}
	slices.SortFunc(ranks, func(a, b ranked) int { return byUrgency(a.record, b.record) })
	for i := range ranks {
		workloads[i] = ranks[i].workload
	}
}

func (s *Session) unanswered(record *rollout.Record) int {
	for i, order := range s.orders[record.Name] {
		if _, answered := record.Receipt(order.ID); !answered {
			return i
		}
	}
	return -1
}

// View is what the survey alone shows of a workload.
func (s *Session) View(survey *Survey, w fleet.Workload) *rollout.View {
	view := s.view(w, s.Record(w.Name))
	view.RecentVerdicts, view.News = survey.verdicts, survey.news
	view.Health, view.HealthFault = survey.health[w.Name].health, survey.health[w.Name].fault
	if survey.withAlarms[w.Name] {
		view.Alarms = s.alarms
	}
	return view
}
