package scenarios

import (
	"context"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudformation"

	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
	"github.com/amiroll/amiroll/internal/sandbox/stacks"
)

func TestSomebodysRefreshIsWaitedForAndNeverCancelled(t *testing.T) {
	w := story(t, onPin, "images: {ami-old: {boot_time: 10m}}")
	w.publish(newImage)
	w.runTo("00:55")
	w.do("start_refresh: {stack: web}")
	w.runTo("01:10")
	w.wantPhase("web", waiting, "instance refresh")
	want(w, "updates", w.updatesByAmiroll("web"), 0)
	w.runTo("03:00")
	theirs := facts[compute.RefreshEnded](w)[0]
	want(w, "their refresh", theirs.By+" "+theirs.Status, sim.Outsider+" Successful")
	w.wantCurrent("web", newImage)
}

func TestSomebodysRefreshIsNotCancelledEvenForABadImage(t *testing.T) {
	w := story(t, onPin)
	w.publish(badImage)
	w.runUntil("the update", func() bool { return w.updatesByAmiroll("web") > 0 })
	w.do("start_refresh: {stack: web}")
	w.runTo("03:30")
	want(w, "cancellations", len(facts[compute.RefreshCancelAsked](w)), 0)
	w.wantRolledBack("web")
	w.wantNeverServed("web", badImage)
}

func TestSomebodysUpdateIsWaitedFor(t *testing.T) {
	w := story(t, onPinOf("rolling"), "latencies: {stack-resource: 3m}")
	w.publish(newImage)
	w.runTo("00:59")
	w.do("update_stack: {name: web, parameters: {Snapshot: monday}}")
	w.runTo("01:01")
	w.wantPhase("web", waiting, "somebody else")
	w.runTo("02:30")
	want(w, "cancellations", len(facts[stacks.UpdateCancelled](w)), 0)
	want(w, "their parameter", w.Stacks.Stack("web").Parameters["Snapshot"], "monday")
	w.wantCurrent("web", newImage)
}

func TestAnUnrelatedUpdateInMidRolloutDisturbsNothing(t *testing.T) {
	w := story(t, onPin)
	w.publish(newImage)
	w.runUntilServing("web", newImage, 1)
	w.do("update_stack: {name: web, parameters: {Snapshot: monday}}")
	w.runTo("02:00")
	w.wantCurrent("web", newImage)
	w.wantLaunched("web", 3)
	w.wantEvents("web", "started", "finished")
}

func TestARefreshThatAPersonCancelsWaitsForTheNextWindow(t *testing.T) {
	each(t, movable, func(t *testing.T, text string) {
		w := newWorld(t, text)
		w.publish(newImage)
		w.runUntilServing("web", newImage, 1)
		w.do("cancel_refresh: {%s}", w.target("web"))
		w.runTo("03:00")
		w.wantPhase("web", waiting, "cancelled")
		w.runTo("06:59")
		want(w, "refreshes", len(facts[compute.RefreshStarted](w)), 1)
		w.runTo("08:00")
		w.wantCurrent("web", newImage)
		w.wantEvents("web", "started", "stopped", "started", "finished")
	})
}

// target names a workload's one group in a step.
func (w *world) target(workload string) string {
	if w.group(workload).Stack == "" {
		return "group: " + workload
	}
	return "stack: " + workload
}

func TestAnUpdateThatAPersonCancelsWaitsForTheNextWindow(t *testing.T) {
	each(t, map[string]string{"rolling update": "rolling", "stack refresh": "stack-refresh"}, func(t *testing.T, template string) {
		w := newWorld(t, onPinOf(template))
		w.publish(newImage)
		w.runUntilServing("web", newImage, 1)
		if _, err := w.Stacks.CloudFormation.CancelUpdateStack(context.Background(), &cloudformation.CancelUpdateStackInput{StackName: new("web")}); err != nil {
			t.Fatal(err)
		}
		w.runTo("06:59")
		w.wantPhase("web", waiting)
		w.wantParameter(webPin, oldImage)
		want(w, "updates", w.updatesByAmiroll("web"), 1)
		w.runTo("08:00")
		w.wantCurrent("web", newImage)
	})
}

func TestAStacksRefreshThatAPersonCancelsWaitsForTheNextWindow(t *testing.T) {
	w := story(t, web("stack-refresh"))
	w.publish(newImage)
	w.runUntilServing("web", newImage, 1)
	w.do("cancel_refresh: {stack: web}")
	w.runTo("06:59")
	want(w, "updates", w.updatesByAmiroll("web"), 1)
	w.runTo("08:00")
	w.wantCurrent("web", newImage)
}

func TestAnOutsideUpdateThatMovesTheImageIsReportedAndItsInstancesFollowInTheWindow(t *testing.T) {
	w := story(t, onAlias)
	w.publish(newImage)
	w.do("update_stack: {name: web, parameters: {Snapshot: monday}}")
	w.runTo("00:59")
	w.wantPhase("web", waiting)
	w.wantWarning("web", "outside update", newImage)
	w.wantLaunched("web", 0)
	w.runTo("02:00")
	w.wantCurrent("web", newImage)
	want(w, "change sets, with the stack already there", w.calls("cloudformation:CreateChangeSet"), 0)
	w.wantEvents("web", "outside-change", "started", "finished")
}

func TestABadImageBroughtByAnOutsideUpdateIsStillRolledBack(t *testing.T) {
	w := story(t, onAlias)
	w.publish(badImage)
	w.do("update_stack: {name: web, parameters: {Snapshot: monday}}")
	w.runTo("02:00")
	w.wantRolledBack("web")
}

func TestAnOutsideUpdateThatUndoesARollbackIsReportedAndFixed(t *testing.T) {
	w := story(t, onAlias)
	w.publish(badImage)
	w.runTo("04:30")
	w.do("update_stack: {name: web, parameters: {Snapshot: monday}}")
	w.runTo("04:40")
	w.wantWarning("web", "undid the rollback", badImage)
	want(w, "reports", len(w.told("web", "outside-change")), 1)
	launched := w.tally("web").Launched
	w.runTo("08:00")
	w.wantRolledBack("web")
	w.wantLaunched("web", launched)
}

func TestTheRemedyForAnUndoneRollbackWorksAtOnce(t *testing.T) {
	w := story(t, onAlias)
	w.publish(badImage)
	w.runTo("04:30")
	w.do("update_stack: {name: web, parameters: {Snapshot: monday}}")
	w.runTo("04:40")
	id := w.order("action: rollback, stacks: [web]")
	w.runTo("04:50")
	w.wantOutcome(id, "done")
	w.wantRolledBack("web")
}

func TestAStackOnAPinIsImmuneToOutsideUpdates(t *testing.T) {
	w := story(t, onPin)
	w.publish(badImage)
	w.runTo("04:30")
	w.do("update_stack: {name: web, parameters: {Snapshot: monday}}")
	w.runTo("05:00")
	w.wantRolledBack("web")
	w.wantEvents("web", "started", "rolled-back")
}

func TestAnApplyThatPutsTheOldIDBackInMidRolloutIsNotFought(t *testing.T) {
	w := story(t, onID)
	w.publish(newImage)
	w.runUntilServing("web", newImage, 1)
	w.do("update_stack: {name: web, parameters: {Image: ami-old}}")
	w.runTo("06:59")
	want(w, "updates", w.updatesByAmiroll("web"), 1)
	w.wantPhase("web", waiting)
	want(w, "reports", len(w.told("web", "outside-change")), 1)
}

func TestSomebodysPendingChangeSetBlocksAndSurvives(t *testing.T) {
	w := story(t, onPin)
	w.do("create_change_set: {stack: web, name: review-me, parameters: {Snapshot: monday}}")
	w.publish(newImage)
	w.runTo("00:20")
	w.wantPhase("web", blocked, "review-me")
	w.runTo("02:00")
	w.wantUntouched("web")
	want(w, "deleted change sets", len(facts[stacks.ChangeSetDeleted](w)), 0)
	_, err := w.Stacks.CloudFormation.DeleteChangeSet(context.Background(), &cloudformation.DeleteChangeSetInput{StackName: new("web"), ChangeSetName: new("review-me")})
	if err != nil {
		t.Fatal(err)
	}
	w.runTo("03:00")
	w.wantCurrent("web", newImage)
}

func TestScalingInMidRolloutIsLeftAlone(t *testing.T) {
	w := story(t, onAlias)
	w.publish(newImage)
	w.runUntilServing("web", newImage, 1)
	w.do("set_capacity: {stack: web, desired: 7}")
	w.RunFor(time.Hour)
	w.wantCurrent("web", newImage)
	w.wantLaunched("web", 7)
}
