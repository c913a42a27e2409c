package scenarios

import (
	"context"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"

	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/scenario"
	"github.com/amiroll/amiroll/internal/sandbox/stacks"
)

const watched = "policies: {prod: {alarms: ['{workload}-errors']}}"

func (w *world) alarm(name, state string) {
	w.t.Helper()
	w.do("set_alarm: {name: %s, state: %s}", name, state)
}

func (w *world) continueRollback(stack string) {
	w.t.Helper()
	if _, err := w.Stacks.CloudFormation.ContinueUpdateRollback(context.Background(), &cloudformation.ContinueUpdateRollbackInput{StackName: &stack}); err != nil {
		w.t.Fatal(err)
	}
}

func TestARollbackGoesThroughTheStackAndRefreshesNothingThatIsGood(t *testing.T) {
	w := story(t, onPin)
	w.publish(badImage)
	w.runTo("02:00")
	w.wantRolledBack("web", badImage, "did not pass the gate")
	w.wantParameter(webPin, oldImage)
	want(w, "the stack's key", w.Stacks.Stack("web").Parameters["Image"], webPin)
	want(w, "updates", w.updatesByAmiroll("web"), 2)
	want(w, "refreshes, with the control boot's", len(facts[compute.RefreshStarted](w)), 2)
	want(w, "native rollbacks", w.calls("autoscaling:RollbackInstanceRefresh"), 0)
	want(w, "abandoned boots, at max_failures 2", w.tally("web").Abandoned, 2)
}

func TestARollbackReplacesTheInstancesThatRunTheBadImage(t *testing.T) {
	each(t, movable, func(t *testing.T, text string) {
		w := newWorld(t, text, watched)
		w.publish(newImage)
		w.runUntilServing("web", newImage, 2)
		w.alarm("web-errors", "ALARM")
		w.runTo("02:30")
		w.wantRolledBack("web", "web-errors")
		want(w, "the fewest in service", w.tally("web").MinInService, 3)
		w.wantEvents("web", "started", "rolled-back")
	})
}

func TestARollbackRunsOutsideWindowsWhilePausedAndUnderItsAlarm(t *testing.T) {
	w := story(t, onAlias, watched, prod("bake: 5h"))
	w.publish(newImage)
	w.runTo("04:30")
	w.order("action: pause, all: true")
	w.alarm("web-errors", "ALARM")
	w.runTo("05:15")
	w.wantRolledBack("web", "web-errors")
}

func TestARollbackSurvivesACrashAnywhere(t *testing.T) {
	t.Parallel()
	failing := func(t *testing.T) *world {
		w := newWorld(t, onPin, watched, "stacks: {web: {parameters: {Size: '2'}}}")
		w.publish(newImage)
		w.runUntilServing("web", newImage, 1)
		w.alarm("web-errors", "ALARM")
		return w
	}
	// A stride keeps this quick; other seeds take other calls.
	for call := 1 + int(*seed%13); call < 300; call += 13 {
		t.Run("", func(t *testing.T) {
			t.Parallel()
			w := failing(t)
			w.troubled = true
			w.SetFaults(scenario.Faults{CrashAt: &scenario.Crash{Call: call, Function: "roller", AfterEffect: call%2 == 0}})
			w.runTo("02:00")
			w.wantRolledBack("web", "web-errors")
			w.wantParameter(webPin, oldImage)
			want(w, "updates", w.updatesByAmiroll("web"), 2)
		})
	}
}

func TestAStackOnAnAliasBorrowsAPinAndGivesItBackWithTheNextImage(t *testing.T) {
	w := story(t, onAlias)
	w.publish(badImage)
	w.runTo("04:30")
	borrowed := w.Stacks.Stack("web").Parameters["Image"]
	w.wantMentions("the stack's key", borrowed, "/amiroll/pins/web/")
	w.wantParameter(borrowed, oldImage)
	w.wantParameter(alias, badImage)
	w.wantWarning("web", "borrowed-pin", alias)
	w.publish(newerImage)
	w.runTo("08:00")
	w.wantCurrent("web", newerImage)
	want(w, "the stack's key", w.Stacks.Stack("web").Parameters["Image"], alias)
	want(w, "warnings", problemsText(w.status("web").Warnings), "")
}

func TestAnAliasThatGoesBackAfterARollbackReplacesNothing(t *testing.T) {
	w := story(t, onAlias)
	w.publish(badImage)
	w.runTo("02:00")
	launched := w.tally("web").Launched
	w.publish(oldImage)
	w.runTo("08:00")
	w.wantCurrent("web", oldImage)
	w.wantLaunched("web", launched)
}

func TestAnAliasThatReturnsToABarredImageIsNews(t *testing.T) {
	w := story(t, onAlias)
	w.publish(badImage)
	w.runTo("02:00")
	w.publish(oldImage)
	w.runTo("05:00")
	w.publish(badImage)
	w.runTo("08:00")
	w.wantActionNeeded("web", true)
	w.wantEvents("web", "started", "rolled-back", "blocked")
}

func TestEveryFailurePathRestoresThePin(t *testing.T) {
	each(t, map[string]string{
		"change set denied": "deny: {actions: ['cloudformation:CreateChangeSet']}",
		"execution denied":  "deny: {actions: ['cloudformation:ExecuteChangeSet']}",
		"update fails":      "deny: {actions: ['ec2:CreateLaunchTemplateVersion']}",
		"refresh denied":    "deny: {actions: ['autoscaling:StartInstanceRefresh']}",
		"no capacity":       "capacity_shortage: {for: 9h}",
	}, func(t *testing.T, step string) {
		w := newWorld(t, onPin)
		w.do("%s", step)
		w.publish(newImage)
		w.runTo("06:30")
		want(w, "a rollout was tried", len(w.told("web", "started")) > 0, true)
		w.wantParameter(webPin, oldImage)
		w.wantOn("web", oldImage)
		w.wantNoChangeSetsLeft()
	})
}

func TestARollbackToADeregisteredImageFailsAndSaysWhatIsLeft(t *testing.T) {
	each(t, movable, func(t *testing.T, text string) {
		w := newWorld(t, text, watched)
		w.publish(newImage)
		w.runUntilServing("web", newImage, 1)
		w.do("set_image: {id: ami-old, state: deregistered}")
		w.alarm("web-errors", "ALARM")
		w.runTo("04:30")
		phrases := []string{oldImage, "new instances boot " + newImage, "`amiroll refresh web --image AMI --reason WHY`"}
		for _, instance := range w.group("web").Instances {
			if instance.Image.ID == newImage {
				phrases = append(phrases, instance.ID)
			}
		}
		w.wantPhase("web", failed, phrases...)
		want(w, "in service", w.group("web").InService(), 3)
		w.wantEvents("web", "started", "failed")

		w.order("action: refresh, all: true, image: ami-newer")
		w.runTo("05:30")
		w.wantOn("web", newerImage)
	})
}

func TestAFailedWorkloadTakesAFixedImageInItsNextWindow(t *testing.T) {
	w := story(t, onPin)
	w.do("set_image: {id: ami-old, state: deregistered}")
	w.publish(badImage)
	w.runTo("00:30")
	w.wantWarning("web", oldImage, "could not be undone")
	w.runTo("04:30")
	w.wantPhase("web", failed, oldImage)
	w.publish(newerImage)
	w.runTo("06:59")
	w.wantNeverServed("web", newerImage)
	w.runTo("08:00")
	w.wantCurrent("web", newerImage)
}

func TestARollbackGoesOnOnceTheOldImageIsEnabledAgain(t *testing.T) {
	w := story(t, onPin)
	w.do("set_image: {id: ami-old, state: disabled}")
	w.publish(badImage)
	w.runTo("04:30")
	w.wantPhase("web", failed)
	w.do("set_image: {id: ami-old, state: available}")
	w.runTo("05:00")
	w.wantRolledBack("web")
	w.wantParameter(webPin, oldImage)
}

func TestARollbackRestoresTheCapacityThatItsUpdateResets(t *testing.T) {
	each(t, map[string]string{"rolled by amiroll": "declared", "rolling update": "rolling-declared"}, func(t *testing.T, template string) {
		w := newWorld(t, web(template), watched, prod("bake: 1h"))
		w.publish(newImage)
		w.runUntilPhase("web", baking)
		w.do("set_capacity: {stack: web, desired: 8}")
		w.RunFor(10 * time.Minute)
		w.alarm("web-errors", "ALARM")
		w.runTo("04:00")
		w.wantRolledBack("web")
		want(w, "desired capacity", w.group("web").Capacity.Desired, 8)
		want(w, "minimum size", w.group("web").Capacity.Min, 3)
		if template == "declared" {
			reset := times(w, func(c compute.CapacityChanged) bool { return c.After.Desired == 3 })
			restored := times(w, func(c compute.CapacityChanged) bool { return c.Before.Desired == 3 && c.After.Desired == 8 })
			w.wantBetween("the restoration", restored[len(restored)-1], reset[0], reset[0].Add(time.Minute))
		}
	})
}

func TestARollbackLeavesAloneAScaleInThatItDidNotCause(t *testing.T) {
	w := story(t, web("declared"), watched, prod("bake: 1h"))
	w.publish(newImage)
	w.runUntilPhase("web", baking)
	w.do("set_capacity: {stack: web, desired: 8}")
	w.RunFor(10 * time.Minute)
	w.alarm("web-errors", "ALARM")
	w.runUntilServing("web", oldImage, 2)
	w.do("set_capacity: {stack: web, desired: 3}")
	w.runTo("04:00")
	w.wantRolledBack("web")
	want(w, "desired capacity", w.group("web").Capacity.Desired, 3)
}

func TestAStackThatCannotTakeAPinSaysThatItCannotGoBack(t *testing.T) {
	w := story(t, web("constrained"))
	w.publish(badImage)
	w.runTo("02:00")
	w.wantPhase("web", failed, "Image", "pin", "new instances boot "+badImage)
	w.wantNeverServed("web", badImage)
	w.publish(oldImage)
	w.runTo("02:45")
	w.wantCurrent("web", oldImage)
}

func TestOnlyTheStackEverChangesAGroupsLaunchTemplate(t *testing.T) {
	w := story(t, onAlias, watched)
	w.publish(newImage)
	w.runUntilServing("web", newImage, 2)
	w.alarm("web-errors", "ALARM")
	w.runTo("02:30")
	w.wantRolledBack("web")
	refreshes := inputs[*autoscaling.StartInstanceRefreshInput](w)
	want(w, "refreshes", len(refreshes), 2)
	for _, refresh := range refreshes {
		want(w, "a desired configuration was sent", refresh.DesiredConfiguration != nil, false)
		want(w, "automatic rollback was asked for", refresh.Preferences.AutoRollback != nil && *refresh.Preferences.AutoRollback, false)
	}
	want(w, "group updates", w.calls("autoscaling:UpdateAutoScalingGroup"), 0)
	want(w, "template versions written", w.calls("ec2:CreateLaunchTemplateVersion"), 0)
	want(w, "stack updates", len(facts[stacks.UpdateEnded](w)), 2)
}
