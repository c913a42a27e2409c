package scenarios

import (
	"slices"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"

	"github.com/amiroll/amiroll/internal/sandbox/compute"
)

func TestAFiringAlarmHoldsTheStartUntilItClears(t *testing.T) {
	w := story(t, onAlias, watched)
	w.publish(newImage)
	w.alarm("web-errors", "ALARM")
	w.runTo("02:00")
	w.wantPhase("web", waiting, "web-errors")
	w.wantUntouched("web")
	w.alarm("web-errors", "OK")
	w.runTo("03:00")
	w.wantCurrent("web", newImage)
}

func TestAnAlarmInTheBakeRollsBackWithinMinutes(t *testing.T) {
	each(t, map[string]string{"metric": "false", "composite": "true"}, func(t *testing.T, composite string) {
		w := newWorld(t, onAlias, watched)
		w.alarm("web-errors", "deleted")
		w.do("set_alarm: {name: web-errors, state: OK, composite: %s}", composite)
		w.publish(newImage)
		w.runUntilPhase("web", baking)
		w.RunFor(10 * time.Minute)
		w.alarm("web-errors", "ALARM")
		w.RunFor(2 * time.Minute)
		want(w, "the launch image", w.group("web").LaunchImage(), oldImage)
		w.runTo("08:00")
		w.wantRolledBack("web", "web-errors")
		w.wantEvents("web", "started", "rolled-back")
	})
}

func TestAnAlarmThatFiresAndClearsUnseenStillCounts(t *testing.T) {
	w := story(t, onAlias, watched)
	w.publish(newImage)
	w.runUntilPhase("web", baking)
	w.do("outage: {service: roller, for: 30m}")
	w.RunFor(2 * time.Minute)
	w.alarm("web-errors", "ALARM")
	w.RunFor(time.Minute)
	w.alarm("web-errors", "OK")
	w.runTo("03:00")
	w.wantRolledBack("web", "web-errors")
}

func TestAnAlarmAfterTheBakeIsNotBlamedOnTheImage(t *testing.T) {
	w := story(t, onAlias, watched)
	w.publish(newImage)
	w.runTo("02:00")
	w.alarm("web-errors", "ALARM")
	w.runTo("03:00")
	w.wantCurrent("web", newImage)
}

func TestAnAlarmBeforeTheImageServesIsNotBlamedOnIt(t *testing.T) {
	w := story(t, onAlias, watched, "images: {ami-new: {boot_time: 8m}}")
	w.publish(newImage)
	w.runUntil("a new instance", func() bool { return w.tally("web").Launched > 0 })
	w.alarm("web-errors", "ALARM")
	w.RunFor(3 * time.Minute)
	w.alarm("web-errors", "OK")
	w.runTo("03:30")
	w.wantCurrent("web", newImage)
}

func TestOnlyTheWorkloadsOwnAlarmConcernsIt(t *testing.T) {
	w := story(t, several("a", "b"), watched)
	w.alarm("a-errors", "ALARM")
	w.alarm("b-errors", "INSUFFICIENT_DATA")
	w.publish(newImage)
	w.runTo("02:00")
	w.wantUntouched("a")
	w.wantCurrent("b", newImage)
}

func TestAMissingAlarmBlocksByNameAheadOfTheWindow(t *testing.T) {
	w := story(t, onAlias, watched)
	w.alarm("web-errors", "deleted")
	w.publish(newImage)
	w.runTo("00:20")
	w.wantPhase("web", blocked, "web-errors")
	w.runTo("02:00")
	w.wantUntouched("web")
	w.alarm("web-errors", "OK")
	w.runTo("03:00")
	w.wantCurrent("web", newImage)
	w.wantEvents("web", "blocked", "started", "finished")
}

func TestABakeWithoutItsAlarmProvesNothing(t *testing.T) {
	each(t, map[string]string{
		"deleted":    "set_alarm: {name: web-errors, state: deleted}",
		"unreadable": "outage: {service: cloudwatch, for: 3h}",
	}, func(t *testing.T, step string) {
		w := newWorld(t, onAlias, watched, prod("publish_to: /proved/web"))
		w.publish(newImage)
		w.runUntilPhase("web", baking)
		w.do("%s", step)
		w.runTo("03:00")
		w.wantParameter("/proved/web", oldImage)
		want(w, "finished", len(w.told("web", "finished")), 0)
		w.runTo("04:30")
		w.alarm("web-errors", "OK")
		w.runTo("05:30")
		w.wantParameter("/proved/web", newImage)
		w.wantLaunched("web", 3)
	})
}

const checkpoints = "{stacks: {web: {parameters: {Size: '4'}}}, policies: {prod: {refresh: {checkpoints: [25, 100], checkpoint_delay: 20m}}}}"

func TestARefreshPausesAtItsCheckpoints(t *testing.T) {
	w := story(t, onAlias, checkpoints)
	w.publish(newImage)
	w.runTo("03:00")
	w.wantCurrent("web", newImage)
	sent := inputs[*autoscaling.StartInstanceRefreshInput](w)[0].Preferences
	want(w, "the checkpoints were sent", slices.Equal(sent.CheckpointPercentages, []int32{25, 100}), true)
	launches := times(w, func(compute.InstanceLaunched) bool { return true })
	w.wantBetween("the second launch", launches[1], launches[0].Add(20*time.Minute), launches[0].Add(30*time.Minute))
}

func TestAnAlarmAtACheckpointCostsOnlyTheFirstBatch(t *testing.T) {
	w := story(t, onAlias, checkpoints, watched)
	w.publish(newImage)
	w.runUntilServing("web", newImage, 1)
	w.RunFor(10 * time.Minute)
	w.alarm("web-errors", "ALARM")
	w.RunFor(25 * time.Minute)
	w.wantRolledBack("web")
	want(w, "launches of the new image", len(times(w, func(l compute.InstanceLaunched) bool { return l.Image == newImage })), 1)
}

func TestAnAlarmBlamesNoImageThatAnotherHookWasStillHolding(t *testing.T) {
	w := story(t, "readings: {hooks-run-in-turn: false}", editedGroups, prod("alarms: [web-5xx]"),
		"groups: {web: {image: ami-old, desired: 3, max: 9, hooks: [{name: register, answer_after: 6m, timeout: 15m}]}}")
	w.publish(newImage)
	w.runTo("01:04")
	w.wantNeverServed("web", newImage)
	w.do("set_alarm: {name: web-5xx, state: ALARM}")
	w.runTo("01:05")
	w.do("set_alarm: {name: web-5xx, state: OK}")
	w.runTo("10:00")
	w.wantCurrent("web", newImage)
}
