package scenarios

import (
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/sandbox/compute"
)

func TestARollbackDoesNotWaitForAProtectedInstanceThatIsAlreadyGood(t *testing.T) {
	w := story(t, onAlias, watched)
	w.publish(newImage)
	w.runUntil("the refresh to start", func() bool { return len(facts[compute.RefreshStarted](w)) > 0 })
	w.do("set_protected: {stack: web, count: 1}")
	w.runUntilServing("web", newImage, 2)
	w.alarm("web-errors", "ALARM")
	w.runTo("03:00")
	w.wantRolledBack("web")
	w.wantEvents("web", "started", "rolled-back")
}

func TestARollbackClearsTheBadImageFromTheWarmPoolToo(t *testing.T) {
	each(t, map[string]string{"rolled by amiroll": "warm", "rolling update": "rolling-warm", "stack refresh": "stack-refresh-warm"}, func(t *testing.T, template string) {
		w := newWorld(t, web(template), watched)
		w.publish(newImage)
		w.runUntilPhase("web", baking)
		w.alarm("web-errors", "ALARM")
		w.runTo("03:00")
		w.wantRolledBack("web")
	})
}

func TestAnAlarmBringsBackEveryStackThatRollsItself(t *testing.T) {
	each(t, selfRolling, func(t *testing.T, c selfRoller) {
		w := newWorld(t, onPinOf(c.template), watched)
		w.publish(newImage)
		w.runUntilServing("web", newImage, 1)
		w.alarm("web-errors", "ALARM")
		w.runTo("02:30")
		w.wantRolledBack("web", "web-errors")
		w.wantParameter(webPin, oldImage)
	})
}

func TestAHungBootUnderAStackThatRollsItselfIsBlamedOnTheImage(t *testing.T) {
	each(t, selfRolling, func(t *testing.T, c selfRoller) {
		w := newWorld(t, web(c.template), "images: {ami-new: {boot: hangs}}")
		w.publish(newImage)
		w.runTo("04:00")
		w.wantRolledBack("web", newImage)
		w.wantEvents("web", "started", "rolled-back")
	})
}

func TestMissingCapacityUnderAStackThatAwaitsSignalsIsNotBlamedOnTheImage(t *testing.T) {
	each(t, map[string]string{"rolling update": "signalled", "replacing update": "replacing-signals"}, func(t *testing.T, template string) {
		w := newWorld(t, web(template))
		w.publish(newImage)
		w.runUntil("a new instance", func() bool { return w.tally("web").Launched > 0 })
		w.do("capacity_shortage: {for: 65m}")
		w.runTo("08:30")
		w.wantCurrent("web", newImage)
	})
}

func TestARollbackThatIsDeniedSaysSoAndGoesOnOnceItIsAllowed(t *testing.T) {
	w := story(t, onAlias)
	w.publish(badImage)
	w.runUntil("a new instance", func() bool { return w.tally("web").Launched > 0 })
	w.do("deny: {actions: ['ssm:PutParameter'], for: 2h}")
	w.runTo("02:55")
	w.wantPhase("web", failed, "ssm:PutParameter", "new instances boot "+badImage)
	w.runTo("04:00")
	w.wantRolledBack("web")
	w.wantEvents("web", "started", "failed", "rolled-back")
}

func TestARollbackWaitsOutAShortageOfCapacity(t *testing.T) {
	w := story(t, onPin, watched)
	w.publish(newImage)
	w.runUntilPhase("web", baking)
	w.do("capacity_shortage: {for: 2h}")
	w.alarm("web-errors", "ALARM")
	w.runTo("05:00")
	w.wantRolledBack("web")
	want(w, "the fewest in service", w.tally("web").MinInService, 3)
}

func TestAScaleOutAfterARollbackBootsTheGoodImage(t *testing.T) {
	each(t, movable, func(t *testing.T, text string) {
		w := newWorld(t, text)
		w.publish(badImage)
		w.runTo("01:30")
		w.do("set_capacity: {%s, desired: 5}", w.target("web"))
		w.runTo("01:50")
		w.wantRolledBack("web")
		want(w, "in service", w.tally("web").InService[oldImage], 5)
	})
}

func TestARollbackGoesToTheLastGoodImageAfterSeveralReleases(t *testing.T) {
	each(t, movable, func(t *testing.T, text string) {
		w := newWorld(t, text)
		for _, image := range []string{newImage, badImage, worseImage} {
			w.publish(image)
			w.RunFor(75 * time.Minute)
		}
		w.runTo("04:30")
		w.wantPhase("web", rolledBack, worseImage)
		w.wantOn("web", newImage)
		w.wantEvents("web", "started", "finished", "started", "rolled-back", "started", "rolled-back")
	})
}

func TestATargetDeregisteredInMidRolloutIsNotLeftInTheLaunchTemplate(t *testing.T) {
	each(t, movable, func(t *testing.T, text string) {
		w := newWorld(t, text)
		w.publish(newImage)
		w.runUntilServing("web", newImage, 1)
		w.do("set_image: {id: ami-new, state: deregistered}")
		w.runTo("03:00")
		w.wantOn("web", oldImage)
		w.wantPhase("web", blocked, newImage)
	})
}

func TestAnInstanceOfAnOldImageThatAppearsLaterIsReplacedInTheNextWindow(t *testing.T) {
	w := story(t, onAlias, prod("refresh: {standby: ignore}"))
	w.do("set_capacity: {stack: web, desired: 4}")
	w.RunFor(5 * time.Minute)
	w.do("set_standby: {stack: web, count: 1}")
	w.publish(newImage)
	w.runTo("04:30")
	w.do("set_standby: {stack: web, count: 0}")
	w.runTo("08:00")
	w.wantCurrent("web", newImage)
	want(w, "new instances replaced again", len(times(w, func(f compute.InstanceTerminated) bool { return f.Image == newImage })), 0)
}

func TestAnAliasThatMayNotBeReadBlocksAndNamesThePermission(t *testing.T) {
	w := story(t, onPin)
	w.troubled = true
	w.do("deny: {actions: ['ssm:GetParameters'], for: 2h}")
	w.publish(newImage)
	w.runTo("01:30")
	w.wantPhase("web", blocked, "ssm:GetParameters")
	w.runTo("03:00")
	w.wantCurrent("web", newImage)
}
