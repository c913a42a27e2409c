package scenarios

import (
	"testing"
	"time"
)

func TestAnImageThatDiesAtLaunchIsUndoneWithinMinutesAndBarred(t *testing.T) {
	each(t, map[string]string{"a stack": onAlias, "a pin": loneOnPin, "a rolling update": web("rolling"), "no gate": "{stacks: {web: {template: plain}}, policies: {prod: {gate: {mode: 'off'}}}}"},
		func(t *testing.T, text string) {
			w := newWorld(t, text, "images: {ami-new: {launches: false}}")
			w.publish(newImage)
			w.runTo("01:20")
			w.wantRolledBack("web", "barred", "died at launch")
			w.runTo("08:00")
			w.wantEvents("web", "started", "rolled-back")
		})
}

func TestWhatKeepsEveryImageFromLaunchingIsNamedAndBlamesNothing(t *testing.T) {
	each(t, map[string][2]string{
		"no capacity":   {"no-capacity", "no capacity"},
		"a vCPU quota":  {"vcpu-quota", "Service Quotas"},
		"a disk quota":  {"volume-quota", "Service Quotas"},
		"a full subnet": {"full-subnet", "subnet is full"},
	}, func(t *testing.T, c [2]string) {
		w := newWorld(t, onAlias)
		w.publish(newImage)
		w.do("fail_launches: {for: 2h30m, because: %s}", c[0])
		w.runTo("01:06")
		w.wantPhase("web", refreshing, c[1])
		w.runTo("02:15")
		w.wantPhase("web", waiting, c[1])
		w.runTo("04:00")
		w.wantCurrent("web", newImage)
	})
}

func TestAGroupWhoseLaunchesDieIsNotCurrent(t *testing.T) {
	w := story(t, onAlias)
	w.do("fail_launches: {for: 1h, because: disabled-key}")
	w.do("set_capacity: {stack: web, desired: 5}")
	w.RunFor(30 * time.Minute)
	want(w, "action needed", w.wantPhase("web", blocked, "launches-die").ActionNeeded, true)
	w.runTo("02:00")
	w.wantCurrent("web", oldImage)
	w.wantEvents("web", "blocked")
}

func TestAShortageAtRestIsAWarning(t *testing.T) {
	w := story(t, onAlias)
	w.do("fail_launches: {for: 1h, because: full-subnet}")
	w.do("set_capacity: {stack: web, desired: 5}")
	w.RunFor(30 * time.Minute)
	w.wantWarning("web", "cannot-launch", "subnet is full")
	w.runTo("02:00")
	want(w, "warnings", problemsText(w.status("web").Warnings), "")
}

func TestALaunchTemplateOnAnImageThatHasGoneNeedsAPersonAtOnce(t *testing.T) {
	each(t, map[string]string{"disabled": "disabled", "deregistered": "deregistered"}, func(t *testing.T, state string) {
		w := newWorld(t, onAlias)
		w.do("set_image: {id: ami-old, state: %s}", state)
		w.RunFor(6 * time.Minute)
		want(w, "action needed", w.wantPhase("web", blocked, "launch-image-gone", oldImage).ActionNeeded, true)
		w.publish(newImage)
		w.runTo("02:00")
		w.wantCurrent("web", newImage)
		w.wantEvents("web", "blocked", "started", "finished")
	})
}

func TestATargetThatGoesIsUndoneAtOnceAndNotBarred(t *testing.T) {
	each(t, map[string]phase{"in the refresh": refreshing, "in the bake": baking}, func(t *testing.T, when phase) {
		w := newWorld(t, onAlias, prod("bake: 1h"))
		w.publish(newImage)
		w.runUntilPhase("web", when)
		w.do("set_image: {id: ami-new, state: disabled}")
		w.RunFor(8 * time.Minute)
		want(w, "what it launches", w.group("web").LaunchImage(), oldImage)
		w.RunFor(20 * time.Minute)
		w.wantOn("web", oldImage)
		w.do("set_image: {id: ami-new, state: available}")
		w.runTo("09:00")
		w.wantCurrent("web", newImage)
	})
}

func TestInstancesThatSomebodyEndsLongAfterTheirLaunchHaveNotDiedOfTheirImage(t *testing.T) {
	w := story(t, web("plain"), prod("gate: {mode: 'off'}, bake: 2h"))
	w.publish(newImage)
	w.runUntilPhase("web", baking)
	w.RunFor(30 * time.Minute)
	w.do("terminate: {stack: web, count: 2}")
	w.RunFor(3 * time.Hour)
	w.wantEvents("web", "started", "finished")
}
