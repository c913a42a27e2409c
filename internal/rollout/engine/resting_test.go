package engine

import (
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/trust"
)

var (
	starts  = do(rollout.AttachHook, rollout.CreateChangeSet)
	started = tell(rollout.EventStarted)
	blocked = tell(rollout.EventBlocked)
)

func launchFault(kind fleet.FaultKind) func(*scene) {
	return func(s *scene) { s.Detail.LaunchFault = &fleet.Fault{Kind: kind, Action: "ec2:RunInstances"} }
}

func TestABlockThatLiftsGetsACloseLookForWhatItHid(t *testing.T) {
	s := newScene(t)
	s.Now, s.member().Suspended = tuesday.Add(time.Hour), []string{"Launch"}
	s.step()
	s.Detail = nil
	if s.step().NeedsDetail {
		t.Error("a block that stands wants a look")
	}
	s.member().Suspended = nil
	if !s.step().NeedsDetail {
		t.Error("it was called unblocked with no dry run")
	}
}

func TestMayItStart(t *testing.T) {
	onTuesday := func(change func(*scene)) func(*scene) {
		return func(s *scene) { s.Now = tuesday.Add(time.Hour); change(s) }
	}
	runTable(t, asIs, []row{
		{name: "in its window, with the hook made strict first", arrange: asIs, phase: rollout.Updating, code: "change-set", actions: starts, events: started,
			also: func(_ *scene, d Decision) bool {
				return d.Actions[0].Value == fleet.Abandon && d.Actions[1].Parameters["Image"] == alias
			}},
		{name: "a second before the window", arrange: func(s *scene) { s.after(-time.Second) }, phase: rollout.Waiting, code: "outside-window", says: "2027-01-10T02:00:00Z"},
		{name: "in the window's last seconds", arrange: func(s *scene) { s.after(4*time.Hour - 10*time.Second) }, phase: rollout.Waiting, code: "outside-window"},
		{name: "in a freeze", arrange: func(s *scene) { s.freeze(tuesday, sunday.Add(22*time.Hour)) }, phase: rollout.Waiting, code: "frozen", says: "2027-01-17"},
		{name: "paused", arrange: (*scene).pause, phase: rollout.Waiting, code: "paused"},
		{name: "with no window", arrange: func(s *scene) { s.Policy.Calendar.Windows = nil }, phase: rollout.Waiting, code: "no-window"},
		{name: "observing", arrange: func(s *scene) { s.Policy.Observe, s.Detail.Hooks = true, nil }, phase: rollout.Waiting, code: "observing"},
		{name: "under a firing alarm", arrange: func(s *scene) { s.alarm(true) }, phase: rollout.Waiting, code: "alarm-firing", says: "web-5xx"},
		{name: "during somebody's stack update", arrange: func(s *scene) { s.Workload.Stack.Status = "UPDATE_IN_PROGRESS" }, phase: rollout.Waiting, code: "stack-busy"},
		{name: "during somebody's refresh", arrange: func(s *scene) { s.Detail.Refreshes[group] = []fleet.Refresh{{ID: "theirs", Status: "InProgress"}} },
			phase: rollout.Waiting, code: "refresh-running", says: "theirs"},
		{name: "too late in the window to fit", arrange: func(s *scene) { s.after(4*time.Hour - 10*time.Minute) }, phase: rollout.Waiting, code: "does-not-fit"},
		{name: "as late, but its own boots are quick", arrange: func(s *scene) { s.after(4*time.Hour - 10*time.Minute); s.record.Boots = []time.Duration{time.Minute} },
			phase: rollout.Updating, code: "change-set", actions: starts, events: started},
		{name: "as late, but held back last week too", arrange: func(s *scene) { s.after(4*time.Hour - 10*time.Minute); s.record.Deferred = sunday.AddDate(0, 0, -7) },
			phase: rollout.Updating, code: "change-set", actions: starts, events: started},
		{name: "too long for any window", arrange: func(s *scene) { s.record.Boots = []time.Duration{3 * time.Hour} },
			phase: rollout.Updating, code: "change-set", actions: starts, events: started,
			also: func(s *scene, _ Decision) bool {
				return len(s.record.Warnings) == 1 && s.record.Warnings[0].Code == "never-fits"
			}},

		{name: "a missing alarm, days ahead", arrange: onTuesday(func(s *scene) { s.Policy.Alarms = []string{"gone"} }), phase: rollout.Blocked, code: "alarm-missing", says: "gone", events: blocked},
		{name: "a suspended launch, days ahead", arrange: onTuesday(func(s *scene) { s.member().Suspended = []string{"Launch"} }), phase: rollout.Blocked, code: "process-suspended", events: blocked},
		{name: "a stuck stack, days ahead", arrange: onTuesday(func(s *scene) { s.Workload.Stack.Status = "UPDATE_ROLLBACK_FAILED" }), phase: rollout.Blocked, code: "stack-not-updatable", events: blocked},
		{name: "declared capacity, days ahead", arrange: onTuesday(func(s *scene) { s.member().Declared.Desired = new(1) }), phase: rollout.Blocked, code: policy.DeclaredCapacity, events: blocked},
		{name: "declared capacity, accepted", arrange: func(s *scene) {
			s.member().Declared.Desired, s.Policy.Accept = new(1), []string{policy.DeclaredCapacity}
		},
			phase: rollout.Updating, code: "change-set", actions: starts, events: started},
		{name: "somebody's change set, days ahead", arrange: onTuesday(func(s *scene) { s.Detail.Pending = []fleet.ChangeSet{{Name: "theirs", ExecutionStatus: "AVAILABLE"}} }),
			phase: rollout.Blocked, code: "change-set-pending", says: "theirs", events: blocked},
		{name: "a denied launch, days ahead", arrange: onTuesday(launchFault(fleet.Denied)), phase: rollout.Blocked, code: "missing-permission", says: "no service role", events: blocked,
			also: func(s *scene, _ Decision) bool { return s.record.Reconciled.Again }},
		{name: "a denied launch, since allowed", arrange: func(s *scene) { launchFault(fleet.Denied)(s); s.step(); s.Detail.LaunchFault = nil },
			phase: rollout.Updating, code: "change-set", actions: starts, events: started},
		{name: "a denied launch, with no update to make", arrange: func(s *scene) { launchFault(fleet.Denied)(s); s.launch(imageB) },
			phase: rollout.Refreshing, code: "replacing", actions: do(rollout.AttachHook, rollout.StartRefresh), events: tell(rollout.EventOutsideChange, rollout.EventStarted)},
		{name: "a dry run with no answer", arrange: launchFault(fleet.Transient), phase: rollout.Waiting, code: (&fleet.Fault{Kind: fleet.Transient}).Problem().Code},
		{name: "a block is announced once", arrange: func(s *scene) { s.member().Suspended = []string{"Launch"}; s.step() }, phase: rollout.Blocked, code: "process-suspended"},
		{name: "an alias that does not exist", arrange: func(s *scene) { delete(s.Values, alias) }, phase: rollout.Blocked, code: "alias-missing", events: blocked},
		{name: "an SSM outage", arrange: func(s *scene) { s.ValueFaults[alias] = &fleet.Fault{Kind: fleet.Transient} }, phase: rollout.Waiting, code: "outside-window",
			also: func(s *scene, _ Decision) bool { return s.record.Trouble.FaultKind() == fleet.Transient }},
		{name: "a denied read", arrange: func(s *scene) { s.Unread = &fleet.Fault{Kind: fleet.Denied, Action: "cloudformation:GetTemplate"} },
			phase: rollout.Blocked, code: "missing-permission", says: "cloudformation:GetTemplate", events: blocked},
		{name: "past its deadline", arrange: func(s *scene) { s.pause(); s.after(10 * 24 * time.Hour) }, phase: rollout.Waiting, code: "paused", events: tell(rollout.EventOverdue)},

		{name: "while another tries the image first", arrange: func(s *scene) { s.peer("api", "other", rollingToB) }, phase: rollout.Waiting, code: "first-trial"},
		{name: "beside another, once a third runs it", arrange: func(s *scene) { s.peer("api", "prod", rollingToB); s.peer("db", "prod", onB) },
			phase: rollout.Updating, code: "change-set", actions: starts, events: started},
		{name: "at max_parallel", arrange: func(s *scene) { s.peer("api", "prod", rollingToB); s.peer("db", "prod", onB); s.Policy.MaxParallel = 1 }, phase: rollout.Waiting, code: "queued"},
		{name: "before its predecessor", arrange: func(s *scene) { s.peer("db", "prod", func(*rollout.Record) {}); s.Policy.Order = []string{"db", "web"} }, phase: rollout.Waiting, code: "in-order"},
		{name: "after its predecessor", arrange: func(s *scene) { s.peer("db", "prod", onB); s.Policy.Order = []string{"db", "web"} },
			phase: rollout.Updating, code: "change-set", actions: starts, events: started},
	})
}

func TestChoosingTheTarget(t *testing.T) {
	barB := func(s *scene) { s.record.Bars = map[string]trust.Bar{imageB: {At: tuesday, Reason: "it failed"}} }
	twoFailures := func(s *scene) { s.peer("api", "prod", failedOnB); s.peer("db", "prod", failedOnB) }
	runTable(t, asIs, []row{
		{name: "too young", arrange: func(s *scene) { s.Policy.MinImageAge = 7 * 24 * time.Hour }, phase: rollout.Waiting, code: "too-young", also: targets(imageA)},
		{name: "the newest that is old enough goes through a pin", arrange: func(s *scene) { s.Policy.MinImageAge = 24 * time.Hour; s.publish(imageC) },
			phase: rollout.Updating, code: "writing-pin", actions: do(rollout.AttachHook, rollout.WritePin), events: started, also: targets(imageB)},
		{name: "withdrawn", arrange: func(s *scene) { s.publish(imageA) }, phase: rollout.Current},
		{name: "withdrawn, and the next too young", arrange: func(s *scene) { s.publish(imageA); s.Policy.MinImageAge = 24 * time.Hour; s.publish(imageC) },
			phase: rollout.Waiting, code: "too-young", also: targets(imageA)},
		{name: "barred", arrange: barB, phase: rollout.RolledBack, code: "barred", says: "it failed", events: tell(rollout.EventBlocked)},
		{name: "barred, then released", arrange: func(s *scene) { barB(s); s.Overrides.Released = map[string]directive.Origin{imageB: {At: sunday}} },
			phase: rollout.Updating, code: "change-set", actions: starts, events: started},
		{name: "one failure elsewhere", arrange: func(s *scene) { s.peer("api", "prod", failedOnB) }, phase: rollout.Updating, code: "change-set", actions: starts, events: started},
		{name: "two failures elsewhere", arrange: twoFailures, phase: rollout.Waiting, code: "quarantined", says: "api, db"},
		{name: "two failures elsewhere, where it already runs well", arrange: func(s *scene) { s.toCurrent(); twoFailures(s) }, phase: rollout.Current},
		{name: "not proved earlier", arrange: func(s *scene) { s.Policy.After = []string{"staging"}; s.peer("api", "staging", rollingToB) }, phase: rollout.Waiting, code: "unproved"},
		{name: "proved earlier", arrange: func(s *scene) { s.Policy.After = []string{"staging"}; s.peer("api", "staging", onB) },
			phase: rollout.Updating, code: "change-set", actions: starts, events: started},
		{name: "proved earlier, but failed there too", arrange: func(s *scene) {
			s.Policy.After = []string{"staging"}
			s.peer("api", "staging", onB)
			s.peer("db", "staging", failedOnB)
		}, phase: rollout.Waiting, code: "failed-earlier"},
		{name: "an alias that no earlier workload uses", arrange: func(s *scene) {
			s.Policy.After = []string{"staging"}
			s.peer("api", "staging", func(r *rollout.Record) { r.Subject.Aliases = []string{"/golden/other"} })
		}, phase: rollout.Updating, code: "change-set", actions: starts, events: started},
		{name: "deregistered", arrange: func(s *scene) { delete(s.Images, imageB) }, phase: rollout.Blocked, code: "image-missing", events: blocked},
		{name: "never back from an image that is newer than the fallback", arrange: func(s *scene) {
			s.launch(imageC)
			s.run(imageC, imageC)
			s.Images["ami-0dddddddddddddddd"] = fleet.Image{State: "pending"}
			s.publish("ami-0dddddddddddddddd")
		}, phase: rollout.Waiting, code: "image-pending", events: tell(rollout.EventOutsideChange), also: targets(imageC)},
		{name: "a template that is ahead of its instances needs only a refresh", arrange: func(s *scene) { s.launch(imageB) },
			phase: rollout.Refreshing, code: "replacing", actions: do(rollout.AttachHook, rollout.StartRefresh), events: tell(rollout.EventOutsideChange, rollout.EventStarted)},
		{name: "an outside update that undoes a rollback", arrange: func(s *scene) { barB(s); s.launch(imageB); s.after(-time.Hour) },
			phase: rollout.Waiting, code: "outside-window", events: tell(rollout.EventOutsideChange),
			also: func(s *scene, _ Decision) bool { return s.record.Warnings[0].Code == "rollback-undone" }},
		{name: "an ignored instance keeps it from being current", arrange: func(s *scene) {
			s.toCurrent()
			s.run(imageA, imageB)
			s.member().Instances[0].Protected, s.Policy.Refresh.Protected = true, "ignore"
		}, phase: rollout.Waiting, code: "left-behind", says: "i-a0"},
	})
}

func TestAttachingTheHook(t *testing.T) {
	probed := func(outcome fleet.Outcome, instances ...string) func(*scene) {
		return func(s *scene) {
			s.step()
			for _, instance := range instances {
				s.verdict(fleet.Verdict{Instance: instance, Outcome: outcome, Acceptable: true, Reason: "no answer"})
			}
		}
	}
	runTable(t, func(s *scene) { s.Detail.Hooks[group] = nil }, []row{
		{name: "probes first", arrange: asIs, phase: rollout.Waiting, code: "gate-pending", actions: do(rollout.AskGate)},
		{name: "attaches once one has passed", arrange: probed(fleet.Passed, "i-a1"), phase: rollout.Waiting, code: "gate-pending", actions: do(rollout.AttachHook)},
		{name: "tries another instance", arrange: probed(fleet.Unreachable, "i-a0"), phase: rollout.Waiting, code: "gate-pending", actions: do(rollout.AskGate)},
		{name: "blocks when none passes", arrange: probed(fleet.Unreachable, "i-a0", "i-a1"), phase: rollout.Blocked, code: "gate-cannot-attach", says: "no answer", events: blocked},
		{name: "leaves an inline hook alone", arrange: func(s *scene) { s.hook(fleet.Continue); s.Detail.Hooks[group][0].Metadata = "" },
			phase: rollout.Updating, code: "change-set", actions: do(rollout.CreateChangeSet), events: started},
		{name: "rolls an empty group, and says what it needs", arrange: func(s *scene) { s.run(); s.member().Capacity = fleet.Capacity{} },
			phase: rollout.Updating, code: "change-set", actions: do(rollout.CreateChangeSet), events: started,
			also: func(s *scene, _ Decision) bool { return s.record.Warnings[0].Code == "needs-inline-hook" }},
		{name: "detaches when the gate is turned off", arrange: func(s *scene) { s.hook(fleet.Continue); s.Policy.Gate.Mode = policy.GateOff; s.pause() },
			phase: rollout.Waiting, code: "paused", actions: do(rollout.DetachHook)},
		{name: "detaches when it leaves its policy", arrange: func(s *scene) { s.hook(fleet.Continue); s.Workload = fleet.Workload{Name: "web"} },
			phase: rollout.Waiting, code: "left", actions: do(rollout.DetachHook), events: tell(rollout.EventLeft)},
		{name: "but not while an instance is held", arrange: func(s *scene) {
			s.hook(fleet.Continue)
			s.Workload, s.Detail.Holding = fleet.Workload{Name: "web"}, map[string]bool{group: true}
		}, phase: rollout.Waiting, code: "left", events: tell(rollout.EventLeft)},
	})
}

func TestASurveyAloneChangesNothing(t *testing.T) {
	s := newScene(t)
	s.Detail, s.Now = nil, tuesday.Add(time.Hour)
	before := encoded(t, s.record)
	if decision := s.step(); decision.NeedsDetail || encoded(t, s.record) != before {
		t.Errorf("a quiet survey wants a look (%v) or a write:\n%s\n%s", decision.NeedsDetail, before, encoded(t, s.record))
	}
	s.Now = sunday
	if decision := s.step(); !decision.NeedsDetail || decision.Record != nil {
		t.Error("a rollout started without a reconcile")
	}
}
