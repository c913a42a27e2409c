package engine

import (
	"fmt"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/trust"
)

const imageD = "ami-0dddddddddddddddd"

// withDatabase adds a second group, on its own alias, that is current on D.
func withDatabase(s *scene) {
	s.Images[imageD] = fleet.Image{ID: imageD, State: "available", Architecture: "x86_64", Created: tuesday}
	s.Values["/golden/db"], s.Histories["/golden/db"] = imageD, trust.History{}.Observe(imageD, tuesday)
	s.Workload.Members = append(s.Workload.Members, fleet.Member{
		Group: fleet.Group{Name: "db", Instances: []fleet.Instance{{ID: "i-db", Image: imageD, State: "InService"}}},
		Path:  "Db", RolledBy: fleet.ByAmiroll,
		ImageRefs: []fleet.ImageRef{{Binding: fleet.LaunchTime, Key: ownPin, HomeKey: ownPin, Pin: ownPin, Alias: "/golden/db", Image: imageD}},
	})
	s.Values[ownPin], s.Detail.Hooks["db"] = imageD, []fleet.Hook{{Name: fleet.HookName, Launching: true}}
}

func TestAWorkloadWithTwoAliases(t *testing.T) {
	runTable(t, withDatabase, []row{
		{name: "refuses an image that could be either's", arrange: func(s *scene) { s.after(-time.Hour); s.order(directive.Refresh, withImage(imageC)) },
			phase: rollout.Waiting, code: "outside-window", events: stopped, also: answers(rollout.Refused)},
		{name: "gives it to the alias named", arrange: func(s *scene) {
			s.order(directive.Refresh, withImage(imageC), func(o *directive.Order) { o.Aliases = []string{alias} })
		}, phase: rollout.Updating, code: "writing-pin", actions: do(rollout.AttachHook, rollout.WritePin), events: started,
			also: func(s *scene, _ Decision) bool {
				return len(s.record.Rollout.To) == 1 && s.record.Rollout.To["Image"] == imageC
			}},
		{name: "stops, without blame, when the unchanged image fails to boot", arrange: func(s *scene) {
			s.toRefreshing()
			for i := range 2 {
				s.Detail.Verdicts["db"] = append(s.Detail.Verdicts["db"], fleet.Verdict{Instance: fmt.Sprint(i), Image: imageD, Launched: s.Now, Blames: true})
			}
			s.step()
		}, phase: rollout.Refreshing, code: "stopping", actions: do(rollout.CancelRefresh), also: barsNone},
	})
}

func TestNothingLoopsOrStarves(t *testing.T) {
	failed := trust.Bar{At: tuesday, Witness: true}
	runTable(t, asIs, []row{
		{name: "one bad image falls back on the one before", arrange: func(s *scene) { s.publish(imageC); s.record.Bars = map[string]trust.Bar{imageC: failed} },
			phase: rollout.Updating, code: "writing-pin", actions: do(rollout.AttachHook, rollout.WritePin), events: started, also: targets(imageB)},
		{name: "two end the search", arrange: func(s *scene) {
			s.publish(imageC)
			s.publish(imageD)
			since := failed
			since.At = s.Now
			s.record.Bars = map[string]trust.Bar{imageC: since, imageD: since}
		}, phase: rollout.RolledBack, code: "barred", events: tell(rollout.EventBlocked), also: targets(imageA)},
		{name: "a held image that is quarantined is let go", arrange: func(s *scene) {
			s.publish(imageA)
			s.record.ImageRefs[0].Chosen = rollout.ImageChoice{Image: imageC, While: imageA}
			for _, name := range []string{"api", "db"} {
				s.peer(name, "prod", func(r *rollout.Record) { r.Bars = map[string]trust.Bar{imageC: failed} })
			}
		}, phase: rollout.Current},
		{name: "an ordered image stays the target, though too young", arrange: func(s *scene) {
			s.Policy.MinImageAge = 30 * 24 * time.Hour
			s.order(directive.Refresh)
			s.step()
			s.record.Rollout, s.record.Order = nil, nil
		}, phase: rollout.Updating, code: "change-set", actions: starts, events: started, also: targets(imageB)},
		{name: "a service that always fails holds up no later wave", arrange: func(s *scene) {
			s.Policy.After = []string{"staging"}
			s.peer("api", "staging", onB)
			s.peer("broken", "staging", func(r *rollout.Record) { r.Bars = map[string]trust.Bar{imageB: {At: tuesday}} })
		}, phase: rollout.Updating, code: "change-set", actions: starts, events: started},
		{name: "a follower takes what its predecessor has been through", arrange: func(s *scene) {
			s.publish(imageC)
			s.Policy.Order = []string{"db", "web"}
			s.peer("db", "prod", onB)
		}, phase: rollout.Updating, code: "writing-pin", actions: do(rollout.AttachHook, rollout.WritePin), events: started, also: targets(imageB)},
		{name: "a stack that stays busy still goes overdue", arrange: func(s *scene) {
			s.record.BehindSince, s.Workload.Stack.Status = time.Time{}, "UPDATE_IN_PROGRESS"
			s.after(10 * 24 * time.Hour)
		}, phase: rollout.Waiting, code: "stack-busy", events: tell(rollout.EventOverdue)},
		{name: "a pin that may not be written ends the rollout", arrange: settled(func(s *scene) {
			s.Policy.MinImageAge = 24 * time.Hour
			s.publish(imageC)
			s.step()
			s.record.NoteFault(rollout.Action{Kind: rollout.WritePin}, &fleet.Fault{Kind: fleet.Denied, Action: "ssm:PutParameter"})
			s.after(time.Minute)
		}), phase: rollout.Blocked, code: "missing-permission", events: tell(rollout.EventStopped, rollout.EventBlocked)},
		{name: "a rollback gives up after three refreshes", arrange: func(s *scene) {
			s.toMovedBack()
			s.run(imageA, imageB)
			for range 3 {
				s.Detail.Refreshes[group] = nil
				s.step()
				s.refresh("Failed")
				s.step()
				s.after(2 * time.Hour)
			}
			s.hook(fleet.Continue)
		}, phase: rollout.Failed, code: "refresh-failed"},
		{name: "an alarm added in the bake, and firing since before, is not the image's", arrange: func(s *scene) {
			s.toBaking()
			s.alarm(true)
			s.Alarms["web-5xx"] = fleet.Alarm{Firing: true, Changed: tuesday}
			s.after(time.Hour)
		}, phase: rollout.Current, events: tell(rollout.EventFinished), also: func(s *scene, d Decision) bool { return barsNone(s, d) && s.record.Proofs[imageB].IsZero() }},
		{name: "a scale-out does not license a refresh a day late", arrange: settled(func(s *scene) {
			s.toRefreshing()
			s.Detail.Refreshes[group] = nil
			s.after(24 * time.Hour)
			s.run(imageA, imageA, imageB)
		}), phase: rollout.Waiting, code: "outside-window", actions: do(rollout.AttachHook), events: stopped},
	})
}

func TestTheQuickestMakesTheFirstTrialAndThenTheLongestGoes(t *testing.T) {
	due := func(name string, estimate time.Duration) *rollout.Record {
		return &rollout.Record{Name: name, Estimate: estimate, ImageRefs: []rollout.ImageRef{{Target: imageB}}}
	}
	quick, long, peers := due("z", time.Minute), due("a", time.Hour), rollout.NewPeers(directive.Overrides{})
	if peers.ByUrgency(nil, sunday)(quick, long) >= 0 {
		t.Error("the long one makes the first trial")
	}
	done := due("done", 0)
	onB(done)
	if peers.Set(done); peers.ByUrgency(nil, sunday)(long, quick) >= 0 {
		t.Error("the long one is left until it no longer fits")
	}
}
