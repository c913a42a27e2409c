package scenarios

import (
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
)

const refreshAll = "action: refresh, all: true"

func TestARefreshStartsAtOncePastWindowsFreezesAgeAndWaves(t *testing.T) {
	w := story(t, several("canary", "main"), waves, "images: {ami-new: {created: '2027-01-04T00:00:00Z'}}",
		"policies: {late: {min_image_age: 7d, freezes: [{from: '2027-01-01', until: '2027-01-09', reason: holidays}]}}")
	w.publish(newImage)
	w.RunFor(30 * time.Second)
	asked, id := w.World.Now(), w.order("action: refresh, stacks: [main]")
	w.runTo("00:55")
	w.wantBetween("the start", w.firstTold("main", "started"), asked, asked.Add(10*time.Second))
	w.wantCurrent("main", newImage)
	w.wantOutcome(id, "done")
	w.wantUntouched("canary")
}

func TestARefreshNeverGoesPastTheGate(t *testing.T) {
	w := story(t, onAlias)
	id := w.order(refreshAll + ", image: ami-bad")
	w.runTo("02:00")
	w.wantNeverServed("web", badImage)
	w.wantCurrent("web", oldImage)
	w.wantOutcome(id, "failed")
}

func TestARefreshThatCannotStartExpiresAndNeverFiresLater(t *testing.T) {
	each(t, map[string]func(*world) (cure func()){
		"paused": func(w *world) func() {
			w.order("action: pause, all: true")
			return func() { w.order("action: resume, all: true") }
		},
		"at risk": func(w *world) func() {
			w.do("set_capacity: {stack: web, desired: 5}")
			return func() { w.do("set_capacity: {stack: web, desired: 3}") }
		},
		"roller down": func(w *world) func() {
			w.do("outage: {service: roller, for: 2h}")
			return func() {}
		},
	}, func(t *testing.T, hinder func(*world) func()) {
		w := newWorld(t, web("declared"), prod("windows: []"))
		w.publish(newImage)
		cure := hinder(w)
		id := w.order(refreshAll)
		w.runTo("02:00")
		cure()
		w.runTo("04:00")
		w.wantOutcome(id, "expired")
		want(w, "updates", w.updatesByAmiroll("web"), 0)
	})
}

func TestARefreshSupersedesOurOwnRollout(t *testing.T) {
	cases := map[string]string{"stack on an alias": onAlias, "lone group on a pin": loneOnPin, "rolling update": onPinOf("rolling"), "stack refresh": web("stack-refresh")}
	each(t, cases, func(t *testing.T, text string) {
		w := newWorld(t, text)
		w.publish(newImage)
		w.runUntilServing("web", newImage, 1)
		w.publish(newerImage)
		id := w.order(refreshAll)
		w.runTo("02:00")
		w.wantCurrent("web", newerImage)
		w.wantOutcome(id, "done")
		want(w, "the first target reached every instance", len(times(w, func(l compute.InstanceLaunched) bool { return l.Image == newImage })) >= 3, false)
	})
}

func TestARefreshToWhereARolloutIsGoingReplacesNothingTwice(t *testing.T) {
	w := story(t, loneOnPin)
	w.publish(newImage)
	w.runUntilServing("web", newImage, 1)
	id := w.order(refreshAll)
	w.runTo("02:00")
	w.wantCurrent("web", newImage)
	w.wantLaunched("web", 3)
	w.wantOutcome(id, "done")
}

func TestOnlyForceReplacesCurrentInstancesAndARepeatedIDActsOnce(t *testing.T) {
	cases := map[string]string{"stack on an alias": onAlias, "lone group on a pin": loneOnPin, "rolling update": web("rolling")}
	each(t, cases, func(t *testing.T, text string) {
		w := newWorld(t, text)
		w.order(refreshAll)
		w.runTo("00:20")
		w.wantUntouched("web")
		for range 2 {
			w.order(refreshAll + ", force: true, id: twice")
			w.RunFor(40 * time.Minute)
		}
		w.wantCurrent("web", oldImage)
		w.wantLaunched("web", 3)
		w.wantOutcome("twice", "done")
	})
}

func TestAnOrderedImageHoldsUntilTheAliasNextMoves(t *testing.T) {
	each(t, movable, func(t *testing.T, text string) {
		w := newWorld(t, text)
		w.order(refreshAll + ", image: ami-new")
		w.runTo("04:30")
		w.wantOn("web", newImage)
		w.wantPhase("web", waiting, "held on "+newImage, "on-call")
		w.publish(newerImage)
		w.runTo("08:00")
		w.wantCurrent("web", newerImage)
		w.wantLaunched("web", 6)
	})
}

func TestARefreshKeepsToItsOwnMaxParallel(t *testing.T) {
	w := story(t, several("a", "b", "c", "d", "e"), prod("max_parallel: 1, windows: []"))
	w.publish(newImage)
	id := w.order(refreshAll + ", max_parallel: 3")
	w.runTo("01:00")
	want(w, "rollouts at once", w.mostAtOnce(), 3)
	w.wantOutcome(id, "done")
}

func TestARefreshOfEverythingStopsAtTheQuarantine(t *testing.T) {
	w := story(t, several("a", "b", "c", "d"), prod("max_parallel: 1"))
	w.publish(badImage)
	w.order(refreshAll)
	w.runTo("02:00")
	want(w, "workloads that tried it", len(w.tried(badImage, "a", "b", "c", "d")), 2)
}

func TestADryRunSaysWhatWouldMoveAndMovesNothing(t *testing.T) {
	w := story(t, onAlias)
	w.publish(newImage)
	effect := ask[api.Change](w, "{reason: drill, dry_run: true, "+refreshAll+"}").Workloads[0]
	want(w, "the move", effect.From[0]+" "+effect.To[0], oldImage+" "+newImage)
	w.runTo("00:59")
	w.wantUntouched("web")
	w.wantEvents("web")
}

func TestCancelStopsWhereItStandsUntilTheNextWindow(t *testing.T) {
	w := story(t, onPin, "stacks: {web: {parameters: {Size: '6'}}}")
	w.publish(newImage)
	w.runUntilServing("web", newImage, 2)
	id := w.order("action: cancel, stacks: [web]")
	w.runTo("06:59")
	w.wantPhase("web", waiting)
	w.wantOutcome(id, "done")
	halfway := w.tally("web").InService
	want(w, "it stopped part-way", halfway[oldImage] >= 3 && halfway[newImage] >= 2, true)
	w.runTo("08:00")
	w.wantCurrent("web", newImage)
	w.wantLaunched("web", 6)
}

func TestCancelOfAStackThatRollsItselfLeavesPinAndStackInAgreement(t *testing.T) {
	w := story(t, onPinOf("rolling"))
	w.publish(newImage)
	w.runUntilServing("web", newImage, 1)
	w.order("action: cancel, stacks: [web]")
	w.runTo("06:59")
	w.wantPhase("web", waiting)
	w.wantParameter(webPin, w.group("web").LaunchImage())
	w.wantEvents("web", "started", "stopped")
	w.runTo("08:00")
	w.wantCurrent("web", newImage)
}

func TestRollbackReturnsToThePreviousImageAndBarsTheOneItLeaves(t *testing.T) {
	moments := map[string]func(*world){
		"in mid-rollout": func(w *world) { w.runUntilServing("web", newImage, 1) },
		"in the bake":    func(w *world) { w.runUntilPhase("web", baking) },
		"hours later":    func(w *world) { w.runTo("04:30") },
	}
	for _, template := range []string{"plain", "rolling", "replacing"} {
		t.Run(template, func(t *testing.T) {
			each(t, moments, func(t *testing.T, reach func(*world)) {
				w := newWorld(t, web(template))
				w.publish(newImage)
				reach(w)
				id := w.order("action: rollback, stacks: [web]")
				w.RunFor(30 * time.Minute)
				w.wantRolledBack("web", newImage)
				w.wantOutcome(id, "done")
				w.runTo("07:30")
				w.wantRolledBack("web", newImage)
				w.wantQuarantined()
			})
		})
	}
}

func TestASecondRollbackDoesNotReturnToTheBadImage(t *testing.T) {
	w := story(t, onPin)
	w.publish(newImage)
	w.runTo("02:00")
	w.order("action: rollback, all: true")
	w.runTo("03:00")
	id := w.order("action: rollback, all: true")
	w.runTo("04:00")
	w.wantOutcome(id, "refused")
	w.wantRolledBack("web")
}

func TestAPauseHoldsOnlyWhatItSelectsUntilItIsResumed(t *testing.T) {
	w := story(t, several("a", "b"))
	w.publish(newImage)
	w.order("action: pause, stacks: [a]")
	w.runTo("02:00")
	w.wantPhase("a", waiting, "paused", "on-call", "drill")
	w.wantUntouched("a")
	w.wantCurrent("b", newImage)
	w.order("action: resume, stacks: [a]")
	w.runTo("03:00")
	w.wantCurrent("a", newImage)
}

func TestARunningRolloutGoesOnThroughAPause(t *testing.T) {
	w := story(t, onAlias)
	w.publish(newImage)
	w.runUntilServing("web", newImage, 1)
	w.order("action: pause, all: true")
	w.runTo("02:00")
	w.wantCurrent("web", newImage)
}

func TestAQuarantineHoldsAnImageUntilItIsReleased(t *testing.T) {
	w := story(t, onAlias)
	w.publish(newImage)
	w.order("action: quarantine, image: ami-new")
	w.runTo("01:30")
	// Whether control or the roller refuses it does not matter.
	_, _ = w.Request(`{"action": "refresh", "all": true, "reason": "drill"}`)
	w.runTo("02:00")
	w.wantPhase("web", waiting, "quarantined", "on-call")
	w.wantUntouched("web")
	w.wantEvents("", "quarantined")
	w.order("action: release, image: ami-new")
	w.runTo("03:00")
	w.wantCurrent("web", newImage)
	w.wantQuarantined()
}

func TestAWorkloadHeldOffAQuarantinedImageIsNotToldToRefresh(t *testing.T) {
	w := story(t, onAlias)
	w.publish(newImage)
	w.runTo("04:10")
	w.order("action: quarantine, image: ami-new")
	w.order("action: rollback, all: true, image: ami-new")
	w.runTo("05:00")
	w.wantPhase("web", rolledBack, "held", "amiroll release")
	w.order("action: release, image: ami-new")
	w.runTo("05:10")
	w.wantPhase("web", waiting, "held", "amiroll refresh")
}

func TestAQuarantineInMidRolloutUndoesIt(t *testing.T) {
	w := story(t, onAlias)
	w.publish(newImage)
	w.runUntilServing("web", newImage, 1)
	w.order("action: quarantine, image: ami-new")
	w.runTo("02:00")
	w.wantOn("web", oldImage)
}

func TestReleaseLiftsBarsAndAFreshFailureBarsAgain(t *testing.T) {
	w := story(t, several("a", "b"))
	fixed := false
	w.Compute.BootOf = func(i *compute.Instance) compute.Boot {
		if i.Image.ID == newImage && (!fixed || i.Group == w.group("b").Name) {
			return compute.BootFails
		}
		return ""
	}
	w.publish(newImage)
	w.runTo("02:00")
	w.wantQuarantined(newImage)
	fixed = true
	w.order("action: release, image: ami-new")
	w.runTo("08:00")
	w.wantCurrent("a", newImage)
	w.wantRolledBack("b")
	w.wantEvents("b", "started", "rolled-back", "started", "rolled-back")
	w.wantQuarantined()
}
