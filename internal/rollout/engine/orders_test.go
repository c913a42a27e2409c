package engine

import (
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

func withImage(image string) func(*directive.Order) {
	return func(o *directive.Order) { o.Image = image }
}

func TestOrdersAtRest(t *testing.T) {
	refresh := func(s *scene) { s.order(directive.Refresh) }
	runTable(t, func(s *scene) { s.Now = tuesday.Add(time.Hour) }, []row{
		{name: "go past windows, freezes, age, waves and alarms", arrange: func(s *scene) {
			s.freeze(tuesday, sunday)
			s.Policy.MinImageAge, s.Policy.After = 9*24*time.Hour, []string{"staging"}
			s.peer("api", "staging", rollingToB)
			s.alarm(true)
			refresh(s)
		}, phase: rollout.Updating, code: "change-set", actions: starts, events: started, also: answers(rollout.Running)},
		{name: "never past a quarantine", arrange: func(s *scene) {
			s.Overrides.Quarantined = map[string]directive.Origin{imageB: {At: tuesday}}
			refresh(s)
		},
			phase: rollout.Waiting, code: "quarantined", events: stopped, also: answers(rollout.Refused)},
		{name: "nor past a pause", arrange: func(s *scene) { s.pause(); refresh(s) }, phase: rollout.Waiting, code: "paused", also: answers(rollout.Queued)},
		{name: "and do not fire when it ends hours later", arrange: func(s *scene) { s.pause(); refresh(s); s.step(); s.after(2 * time.Hour); s.Overrides.Pauses = nil },
			phase: rollout.Waiting, code: "outside-window", events: stopped, also: answers(rollout.Expired)},
		{name: "expire if first seen late", arrange: func(s *scene) { refresh(s); s.after(2 * time.Hour) }, phase: rollout.Waiting, code: "outside-window", events: stopped, also: answers(rollout.Expired)},
		{name: "or if the workload cannot be read", arrange: func(s *scene) { refresh(s); s.after(2 * time.Hour); s.Unread = &fleet.Fault{Kind: fleet.Transient} },
			phase: rollout.Waiting, code: "outside-window", events: stopped, also: answers(rollout.Expired)},
		{name: "keep their place in a queue", arrange: func(s *scene) {
			s.Policy.MaxParallel = 1
			s.peer("api", "prod", rollingToB)
			refresh(s)
			s.step()
			s.after(2 * time.Hour)
			s.others = nil
		}, phase: rollout.Updating, code: "change-set", actions: starts, events: started},
		{name: "an image holds against the alias", arrange: func(s *scene) { s.order(directive.Refresh, withImage(imageA)); s.step(); s.Now = sunday },
			phase: rollout.Waiting, code: "held", also: answers(rollout.Done)},
		{name: "until that moves", arrange: func(s *scene) {
			s.order(directive.Refresh, withImage(imageA))
			s.step()
			s.Now = sunday
			s.publish(imageC)
		},
			phase: rollout.Updating, code: "change-set", actions: starts, events: started, also: targets(imageC)},
		{name: "a rollback needs an earlier image", arrange: func(s *scene) { s.order(directive.Rollback) }, phase: rollout.Waiting, code: "outside-window", events: stopped, also: answers(rollout.Refused)},
	})
}

func TestOrdersAfterARollout(t *testing.T) {
	runTable(t, (*scene).toCurrent, []row{
		{name: "a refresh has nothing to do", arrange: func(s *scene) { s.order(directive.Refresh) }, phase: rollout.Current, also: answers(rollout.Done)},
		{name: "force replaces without skip matching", arrange: func(s *scene) { s.order(directive.Refresh, func(o *directive.Order) { o.Force = true }) },
			phase: rollout.Refreshing, code: "replacing", actions: do(rollout.AttachHook, rollout.StartRefresh), events: started,
			also: func(_ *scene, d Decision) bool { return !d.Actions[1].Preferences.SkipMatching }},
		{name: "a rollback bars what it leaves, as no witness", arrange: func(s *scene) { s.order(directive.Rollback) },
			phase: rollout.RollingBack, code: "writing-pin", actions: do(rollout.AttachHook, rollout.WritePin), events: started,
			also: func(s *scene, _ Decision) bool { bar, found := s.record.Bars[imageB]; return found && !bar.Witness }},
		{name: "a rollback from another image is not for it", arrange: func(s *scene) { s.order(directive.Rollback, withImage(imageC)) }, phase: rollout.Current, events: stopped, also: answers(rollout.Refused)},
		{name: "a rollback to an image that has gone changes nothing", arrange: func(s *scene) { delete(s.Images, imageA); s.order(directive.Rollback) }, phase: rollout.Current, events: stopped, also: answers(rollout.Refused)},
	})
}

func TestOrdersInFlight(t *testing.T) {
	cancels := do(rollout.CancelRefresh)
	runTable(t, (*scene).toRefreshing, []row{
		{name: "a refresh to the same image takes it over", arrange: func(s *scene) { s.order(directive.Refresh) }, phase: rollout.Refreshing, code: "replacing", also: answers(rollout.Running)},
		{name: "one to another supersedes it", arrange: func(s *scene) { s.order(directive.Refresh, withImage(imageC)) }, phase: rollout.Refreshing, code: "stopping", actions: cancels, also: answers(rollout.Queued)},
		{name: "and then starts", arrange: settled(func(s *scene) { s.order(directive.Refresh, withImage(imageC)); s.step(); s.refresh("Cancelled") }),
			phase: rollout.Updating, code: "writing-pin", actions: do(rollout.WritePin), events: tell(rollout.EventStopped, rollout.EventStarted), also: answers(rollout.Running)},
		{name: "cancel stops it where it stands", arrange: settled(func(s *scene) { s.order(directive.Cancel); s.step(); s.refresh("Cancelled") }),
			phase: rollout.Waiting, code: "cancelled", actions: do(rollout.AttachHook), events: stopped, also: answers(rollout.Done)},
		{name: "rollback undoes it", arrange: func(s *scene) { s.order(directive.Rollback) }, phase: rollout.RollingBack, code: "rolling-back", actions: cancels, also: answers(rollout.Running)},
	})
}
