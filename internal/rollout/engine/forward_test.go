package engine

import (
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/directive"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/rollout"
)

var stopped = tell(rollout.EventStopped)

// settled lets a stop run its course.
func settled(arrange func(*scene)) func(*scene) {
	return func(s *scene) {
		arrange(s)
		s.step()
		s.Detail.ChangeSet, s.Detail.Pending = nil, nil
		s.after(2 * time.Minute)
	}
}

func TestUpdatingBeforeTheChangeSetRuns(t *testing.T) {
	ready := func(s *scene) { s.changeSet(alias, imageB) }
	runTable(t, (*scene).toUpdating, []row{
		{name: "executes a change set that passes", arrange: ready, phase: rollout.Updating, code: "stack-updating", actions: do(rollout.ExecuteChangeSet)},
		{name: "waits for one to show", arrange: asIs, phase: rollout.Updating, code: "change-set", also: func(_ *scene, d Decision) bool { return d.Soon }},
		{name: "makes another after a crash", arrange: func(s *scene) { s.after(5 * time.Minute) }, phase: rollout.Updating, code: "change-set", actions: do(rollout.CreateChangeSet)},
		{name: "keeps its target when the alias moves", arrange: func(s *scene) { s.publish(imageC); s.changeSet(alias, imageC) },
			phase: rollout.Updating, code: "writing-pin", actions: do(rollout.WritePin), also: func(_ *scene, d Decision) bool { return d.Actions[0].Value == imageB }},
		{name: "deletes one that touches a database", arrange: func(s *scene) {
			ready(s)
			s.Detail.ChangeSet.Changes = append(s.Detail.ChangeSet.Changes, fleet.Change{Action: "Remove", LogicalID: "Database", Type: "AWS::RDS::DBInstance"})
		}, phase: rollout.Updating, code: "stopping", says: "Database", actions: do(rollout.DeleteChangeSet)},
		{name: "blocks on an empty one", arrange: settled(func(s *scene) {
			ready(s)
			s.Detail.ChangeSet.Status, s.Detail.ChangeSet.Empty = "FAILED", true
		}), phase: rollout.Blocked, code: "no-change", actions: do(rollout.AttachHook), events: tell(rollout.EventStopped, rollout.EventBlocked), also: barsNone},
		{name: "compares capacity again", arrange: func(s *scene) { ready(s); s.member().Declared.Desired, s.member().Capacity.Desired = new(2), 8 },
			phase: rollout.Updating, code: "stopping", actions: do(rollout.DeleteChangeSet)},
		{name: "spares somebody's change set", arrange: func(s *scene) {
			ready(s)
			s.Detail.Pending = append(s.Detail.Pending, fleet.ChangeSet{Name: "theirs", ExecutionStatus: "AVAILABLE"})
		}, phase: rollout.Updating, code: "stopping", says: "theirs", actions: do(rollout.DeleteChangeSet),
			also: func(_ *scene, d Decision) bool { return d.Actions[0].On != "theirs" }},
		{name: "is called off by a pause", arrange: settled(func(s *scene) { ready(s); s.pause() }), phase: rollout.Waiting, code: "paused", actions: do(rollout.AttachHook), events: stopped},
		{name: "is called off when the window has closed", arrange: func(s *scene) { ready(s); s.after(5 * time.Hour) },
			phase: rollout.Waiting, code: "outside-window", actions: do(rollout.AttachHook, rollout.DeleteChangeSet), events: stopped},
		{name: "names a missing permission", arrange: settled(func(s *scene) {
			s.record.NoteFault(rollout.Action{Kind: rollout.CreateChangeSet}, &fleet.Fault{Kind: fleet.Denied, Action: "cloudformation:CreateChangeSet"})
			s.after(time.Minute)
		}), phase: rollout.Blocked, code: "missing-permission", says: "cloudformation:CreateChangeSet", actions: do(rollout.AttachHook), events: tell(rollout.EventStopped, rollout.EventBlocked), also: barsNone},
	})
}

func TestACalledOffRolloutRestoresItsPin(t *testing.T) {
	runTable(t, func(s *scene) { s.onPin(); s.toUpdating() }, []row{
		{name: "by a pause", arrange: settled((*scene).pause), phase: rollout.Updating, code: "stopping", actions: do(rollout.WritePin),
			also: func(_ *scene, d Decision) bool { return d.Actions[0].On == ownPin && d.Actions[0].Value == imageA }},
	})
}

func TestUpdatingAfterTheChangeSetRuns(t *testing.T) {
	rolledBack := func(fault fleet.UpdateFault, failure string) func(*scene) {
		return func(s *scene) { s.update("UPDATE_ROLLBACK_COMPLETE", failure); s.Detail.Updates[0].Fault = fault }
	}
	runTable(t, (*scene).toExecuted, []row{
		{name: "watches the update", arrange: func(s *scene) { s.update("UPDATE_IN_PROGRESS", "") }, phase: rollout.Updating, code: "stack-updating"},
		{name: "executes again if the call was lost", arrange: asIs, phase: rollout.Updating, code: "stack-updating", actions: do(rollout.ExecuteChangeSet)},
		{name: "refreshes, launching first", arrange: func(s *scene) { s.update("UPDATE_COMPLETE", ""); s.launch(imageB) },
			phase: rollout.Refreshing, code: "replacing", actions: do(rollout.StartRefresh), also: func(_ *scene, d Decision) bool {
				p := d.Actions[0].Preferences
				return p.MinHealthy == 100 && p.MaxHealthy == 110 && p.SkipMatching && p.Protected == "Wait" && p.Standby == "Wait"
			}},
		{name: "does not roll twice", arrange: func(s *scene) {
			s.member().RolledBy, s.member().KeptInService = fleet.ByRollingUpdate, 1
			s.update("UPDATE_COMPLETE", "")
			s.launch(imageB)
			s.run(imageB, imageB)
		}, phase: rollout.Baking, code: "baking", actions: do(rollout.AttachHook)},
		{name: "cancels its own rolling update when boots fail", arrange: func(s *scene) {
			s.member().RolledBy = fleet.ByRollingUpdate
			s.update("UPDATE_IN_PROGRESS", "")
			s.badBoots(2, true)
		}, phase: rollout.RollingBack, code: "rolling-back", actions: do(rollout.CancelUpdate), also: suspectsB},
		{name: "never cancels somebody else's", arrange: func(s *scene) {
			s.member().RolledBy = fleet.ByRollingUpdate
			s.update("UPDATE_IN_PROGRESS", "")
			s.Detail.Updates[0].Token = "theirs"
			s.badBoots(2, true)
		}, phase: rollout.RollingBack, code: "rolling-back"},
		{name: "takes success for nothing if the image has not moved", arrange: func(s *scene) { s.update("UPDATE_COMPLETE", ""); s.step(); s.after(2 * time.Minute) },
			phase: rollout.Blocked, code: "image-did-not-move", actions: do(rollout.AttachHook), events: tell(rollout.EventStopped, rollout.EventBlocked)},
		{name: "blames missing signals on the image", arrange: func(s *scene) {
			s.record.Rollout.Booted = true
			rolledBack(fleet.UpdateUnsignalled, "Group: Received 0 SUCCESS signal(s) out of 1")(s)
		}, phase: rollout.RollingBack, code: "control-boot", actions: do(rollout.StartRefresh), also: suspectsB},
		{name: "unless nothing was launched", arrange: rolledBack(fleet.UpdateUnsignalled, "Group: Received 0 SUCCESS signal(s) out of 1"), phase: rollout.RollingBack, code: "verifying", also: barsNone},
		{name: "does not blame a denied call", arrange: rolledBack(fleet.UpdateDenied, "Template: not authorized to perform ec2:CreateLaunchTemplateVersion"),
			phase: rollout.RollingBack, code: "verifying", says: "ec2:CreateLaunchTemplateVersion", also: barsNone},
	})
}

func TestRefreshing(t *testing.T) {
	halfway := func(s *scene) { s.run(imageA, imageB) }
	cancels := do(rollout.CancelRefresh)
	runTable(t, (*scene).toRefreshing, []row{
		{name: "adopts the refresh whose id was lost", arrange: asIs, phase: rollout.Refreshing, code: "replacing",
			also: func(s *scene, _ Decision) bool { return s.record.Rollout.Refreshes[group].ID == "ours" }},
		{name: "only watches one with other preferences", arrange: func(s *scene) { s.Detail.Refreshes[group][0].Preferences.MinHealthy = 90 }, phase: rollout.Refreshing, code: "refresh-running"},
		{name: "only watches one that started later", arrange: func(s *scene) { s.Detail.Refreshes[group][0].Started = s.Now }, phase: rollout.Refreshing, code: "refresh-running"},
		{name: "starts it again if the call was lost", arrange: func(s *scene) { s.Detail.Refreshes[group] = nil }, phase: rollout.Refreshing, code: "replacing", actions: do(rollout.StartRefresh)},
		{name: "bakes when EC2 shows the target, and relaxes the hook", arrange: func(s *scene) { s.refresh("Successful"); s.run(imageB, imageB) },
			phase: rollout.Baking, code: "baking", actions: do(rollout.AttachHook), also: func(_ *scene, d Decision) bool { return d.Actions[0].Value == fleet.Continue }},
		{name: "does not take the refresh's word", arrange: func(s *scene) { s.refresh("Successful"); halfway(s); s.step(); s.after(2 * time.Minute) },
			phase: rollout.Refreshing, code: "replacing", actions: do(rollout.StartRefresh)},
		{name: "asks about instances that no hook held", arrange: func(s *scene) { s.refresh("Successful"); s.run(imageB, imageB); s.Detail.Verdicts = nil },
			phase: rollout.Refreshing, code: "awaiting-verdicts", actions: do(rollout.AskGate)},
		{name: "bears one bad boot", arrange: func(s *scene) { s.badBoots(1, true) }, phase: rollout.Refreshing, code: "replacing"},
		{name: "rolls back at the second", arrange: func(s *scene) { s.badBoots(2, true) }, phase: rollout.RollingBack, code: "rolling-back", says: "a script failed", actions: cancels, also: suspectsB},
		{name: "rolls back at the first that serves", arrange: func(s *scene) { halfway(s); s.verdict(fleet.Verdict{Instance: "i-b1", Image: imageB, Blames: true}) },
			phase: rollout.RollingBack, code: "rolling-back", actions: cancels, also: suspectsB},
		{name: "stops without blame in an SSM outage", arrange: func(s *scene) { s.badBoots(2, false) }, phase: rollout.Refreshing, code: "stopping", actions: cancels, also: barsNone},
		{name: "rolls back on an alarm", arrange: func(s *scene) { halfway(s); s.alarm(true) }, phase: rollout.RollingBack, code: "rolling-back", actions: cancels, also: barsB},
		{name: "does not blame an image that has yet to serve", arrange: func(s *scene) { s.alarm(true) }, phase: rollout.Refreshing, code: "stopping", actions: cancels, also: barsNone},
		{name: "goes back from a withdrawn image", arrange: func(s *scene) { s.publish(imageA) }, phase: rollout.RollingBack, code: "rolling-back", actions: cancels, also: barsNone},
		{name: "goes back from a quarantined one", arrange: func(s *scene) { s.Overrides.Quarantined = map[string]directive.Origin{imageB: {At: s.Now}} },
			phase: rollout.RollingBack, code: "rolling-back", actions: cancels, also: barsNone},
		{name: "goes on when the alias moves on", arrange: func(s *scene) { s.publish(imageC) }, phase: rollout.Refreshing, code: "replacing"},
		{name: "goes on when paused", arrange: (*scene).pause, phase: rollout.Refreshing, code: "replacing"},
		{name: "finishes after the window", arrange: func(s *scene) { halfway(s); s.after(5 * time.Hour) }, phase: rollout.Refreshing, code: "replacing"},
		{name: "or stops with it", arrange: func(s *scene) { halfway(s); s.after(5 * time.Hour); s.Policy.StopAtClose = true }, phase: rollout.Refreshing, code: "stopping", says: "1 of 2", actions: cancels},
		{name: "unless it could not resume", arrange: func(s *scene) {
			halfway(s)
			s.after(5 * time.Hour)
			s.Policy.StopAtClose, s.member().AttributeBased = true, true
		}, phase: rollout.Refreshing, code: "replacing", also: func(s *scene, _ Decision) bool { return s.record.Warnings[0].Code == "cannot-stop" }},
		{name: "does not begin a day late", arrange: func(s *scene) { s.Detail.Refreshes[group] = nil; s.after(24 * time.Hour) }, phase: rollout.RollingBack, code: "writing-pin", actions: do(rollout.WritePin), also: barsNone},
		{name: "is not restarted after a person cancels it", arrange: settled(func(s *scene) { s.refresh("Cancelled") }),
			phase: rollout.Waiting, code: "cancelled", says: "2027-01-10T06:00:00Z", actions: do(rollout.AttachHook), events: stopped},
		{name: "spaces out another try after a shortage", arrange: settled(func(s *scene) { halfway(s); s.refresh("Failed") }),
			phase: rollout.Waiting, code: "refresh-failed", actions: do(rollout.AttachHook), events: stopped,
			also: func(s *scene, d Decision) bool {
				return barsNone(s, d) && s.record.Backoff.NotBefore.Equal(s.Now.Add(15*time.Minute))
			}},
		{name: "and blocks after the third", arrange: settled(func(s *scene) {
			halfway(s)
			s.refresh("Failed")
			s.record.Backoff = &rollout.Backoff{Count: 2, Closes: sunday.Add(4 * time.Hour)}
		}), phase: rollout.Blocked, code: "refresh-failed", actions: do(rollout.AttachHook), events: tell(rollout.EventStopped, rollout.EventBlocked)},
		{name: "gives way to an outside update", arrange: func(s *scene) { s.launch(imageC) }, phase: rollout.Refreshing, code: "stopping", says: imageC, actions: cancels},
	})
}

func TestBaking(t *testing.T) {
	undoes := do(rollout.AttachHook, rollout.WritePin)
	runTable(t, (*scene).toBaking, []row{
		{name: "waits", arrange: func(s *scene) { s.after(14 * time.Minute) }, phase: rollout.Baking, code: "baking"},
		{name: "proves the image", arrange: func(s *scene) { s.after(15 * time.Minute) }, phase: rollout.Current, events: tell(rollout.EventFinished), also: func(s *scene, _ Decision) bool {
			ref := s.record.ImageRefs[0]
			return s.record.Proofs[imageB].Equal(s.Now) && ref.Good == imageB && ref.Previous == imageA && s.record.BehindSince.IsZero()
		}},
		{name: "proves nothing that a waiver let in", arrange: func(s *scene) {
			s.verdict(fleet.Verdict{Instance: "i-b0", Image: imageB, Waived: true})
			s.after(15 * time.Minute)
		}, phase: rollout.Current, events: tell(rollout.EventFinished), also: func(s *scene, _ Decision) bool { return s.record.Proofs[imageB].IsZero() }},
		{name: "rolls back on an alarm", arrange: func(s *scene) { s.alarm(true) }, phase: rollout.RollingBack, code: "writing-pin", actions: undoes, also: barsB},
		{name: "even one that has cleared", arrange: func(s *scene) { s.alarm(false); s.Alarms["web-5xx"] = fleet.Alarm{LastFired: s.Now} },
			phase: rollout.RollingBack, code: "writing-pin", actions: undoes, also: barsB},
		{name: "does not end while the alarms cannot be read", arrange: func(s *scene) {
			s.alarm(false)
			s.Alarms, s.AlarmFault = nil, &fleet.Fault{Kind: fleet.Transient}
			s.after(time.Hour)
		}, phase: rollout.Baking, code: "aws-unavailable"},
	})
}
