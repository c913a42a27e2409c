package engine

import (
	"slices"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/rollout/status"
)

func TestForecast(t *testing.T) {
	const week = 7 * 24 * time.Hour
	for _, c := range []struct {
		name    string
		arrange func(s *scene, policies map[string]policy.Policy)
		want    time.Time
		misses  bool
	}{
		{"the next window", func(*scene, map[string]policy.Policy) {}, sunday.Add(14 * time.Minute), false},
		{"after a freeze", func(s *scene, _ map[string]policy.Policy) { s.freeze(tuesday, sunday.Add(week+24*time.Hour)) }, sunday.Add(2*week + 14*time.Minute), true},
		{"once old enough", func(s *scene, _ map[string]policy.Policy) { s.Policy.MinImageAge = week; s.step() }, sunday.Add(week + 14*time.Minute), false},
		{"never while paused", func(s *scene, _ map[string]policy.Policy) { s.pause() }, time.Time{}, true},
		{"behind one that fills the window", func(s *scene, _ map[string]policy.Policy) {
			s.peer("api", "prod", func(r *rollout.Record) {
				r.Running, r.BehindSince, r.Estimate, r.ImageRefs[0].Present = s.record.Running, tuesday.Add(-time.Hour), 235*time.Minute, imageB
			})
		}, sunday.Add(week + 14*time.Minute), false},
		{"behind the first trial, which one that is blocked does not make", func(s *scene, _ map[string]policy.Policy) {
			s.record.LastFailed = true
			s.peer("api", "prod", func(r *rollout.Record) {
				r.Running, r.BehindSince, r.Estimate, r.ImageRefs[0].Present, r.ImageRefs[0].Target = s.record.Running, tuesday.Add(time.Minute), 235*time.Minute, imageB, imageB
			})
			s.peer("stuck", "prod", func(r *rollout.Record) {
				r.Running, r.BehindSince, r.Phase, r.ImageRefs[0].Present = s.record.Running, tuesday.Add(-time.Hour), rollout.Blocked, imageB
			})
			s.peer("immovable", "prod", func(r *rollout.Record) {
				r.Running, r.BehindSince, r.Phase, r.ImageRefs = s.record.Running, tuesday.Add(-2*time.Hour), rollout.Blocked, nil
			})
		}, sunday.Add(week + 14*time.Minute), false},
		{"after another policy's first trial, where its own first in order failed last", func(s *scene, policies map[string]policy.Policy) {
			other := s.Policy
			other.Name, s.Policy.Order, s.record.LastFailed = "other", []string{s.record.Name, "second"}, true
			policies["other"] = other
			behind := func(r *rollout.Record) {
				r.Running, r.BehindSince, r.Estimate, r.ImageRefs[0].Present, r.ImageRefs[0].Target = s.record.Running, tuesday.Add(-time.Hour), time.Hour, imageB, imageB
			}
			s.peer("second", "prod", behind)
			s.peer("api", "other", func(r *rollout.Record) { behind(r); r.LastFailed = true })
		}, sunday.Add(104 * time.Minute), false},
		{"no earlier than the one whose miss would be told of", func(s *scene, _ map[string]policy.Policy) {
			s.record.Outlook.Forecasts = []rollout.Forecast{{Made: tuesday, By: sunday.Add(week), Images: s.record.Presents()}}
		}, sunday.Add(week), false},
		{"after an earlier wave's bake", func(s *scene, policies map[string]policy.Policy) {
			staging := s.Policy
			staging.Name, staging.Bake, s.Policy.After = "staging", 48*time.Hour, []string{"staging"}
			policies["staging"] = staging
			s.peer("api", "staging", func(r *rollout.Record) {
				r.BehindSince, r.Estimate, r.ImageRefs[0].Present = tuesday, time.Hour, imageB
			})
		}, sunday.Add(week + 14*time.Minute), false},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newScene(t)
			s.Now = tuesday.Add(time.Hour)
			policies := map[string]policy.Policy{}
			c.arrange(s, policies)
			policies["prod"] = s.Policy
			statuses := status.Statuses(append(s.others, s.record), policies, s.Overrides, s.Now)
			last := statuses[len(statuses)-1]
			if got := encoded(t, last.Forecast); got != encoded(t, status.Optional(c.want)) || last.MissesDeadline != c.misses {
				t.Errorf("forecast %s, misses %v; want %s, %v", got, last.MissesDeadline, c.want, c.misses)
			}
			if !last.BehindSince.Equal(tuesday) || *last.ImageAgeDays != 30 {
				t.Errorf("behind since %s on an image of %d days", last.BehindSince, *last.ImageAgeDays)
			}
		})
	}
}

func TestAnAliasThatHasStoppedIsFlagged(t *testing.T) {
	s := newScene(t)
	s.toCurrent()
	s.after(60 * 24 * time.Hour)
	if s.step(); s.record.Phase != rollout.Current || len(s.record.Warnings) != 1 || s.record.Warnings[0].Code != "alias-stopped" {
		t.Errorf("%s with warnings %v", s.record.Phase, s.record.Warnings)
	}
}

func TestTheMostOverdueGoFirst(t *testing.T) {
	record := func(name string, behind time.Duration, change func(*rollout.Record)) *rollout.Record {
		r := &rollout.Record{Name: name, Phase: rollout.Waiting, BehindSince: sunday.Add(-behind), Running: []rollout.RunningImage{{ID: imageA}}}
		change(r)
		return r
	}
	records := []*rollout.Record{
		record("failed last time", 90*time.Hour, func(r *rollout.Record) { r.LastFailed = true }),
		record("empty", 80*time.Hour, func(r *rollout.Record) { r.Running = nil }),
		record("short", 85*time.Hour, func(r *rollout.Record) { r.ShortSince = sunday.Add(-time.Hour) }),
		record("recent", time.Hour, func(*rollout.Record) {}),
		record("recent, and lost the last window", time.Hour, func(r *rollout.Record) { r.QueuedUntil = sunday.Add(-time.Minute) }),
		record("recent, and lost two", time.Hour, func(r *rollout.Record) { r.QueuedUntil = sunday.Add(-time.Hour) }),
		record("overdue", 70*time.Hour, func(*rollout.Record) {}),
		record("ordered", 0, func(r *rollout.Record) { r.Order = &rollout.QueuedOrder{} }),
		record("in flight", 0, rollingToB),
	}
	want := slices.Clone(records)
	slices.Reverse(want)
	if slices.SortFunc(records, rollout.NewPeers(directive.Overrides{}).ByUrgency(nil, sunday)); !slices.Equal(records, want) {
		t.Errorf("got %s", encoded(t, records))
	}
}
