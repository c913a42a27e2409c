package scenarios

import (
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
)

const (
	ofWeb, ofAPI       = ", aliases: [/golden/web]", ", aliases: [/golden/api]"
	webGroup, apiGroup = "shop/Web", "shop/Api"
)

// twoAliases is a stack with no windows whose aliases have just moved: /golden/web to ami-new, and /golden/api to ami-newer.
func twoAliases(t *testing.T, text ...string) *world {
	w := newWorld(t, append([]string{"stacks: {shop: {template: two-aliases.yaml}}", prod("windows: []")}, text...)...)
	w.publish(newImage)
	w.Parameters.Set("/golden/api", newerImage, "")
	return w
}

func (w *world) wantImages(web, api string) {
	w.t.Helper()
	w.wantOn(webGroup, web)
	w.wantOn(apiGroup, api)
}

// apiMovedAndWebMoving has finished a refresh of /golden/api, and is in the middle of one of /golden/web.
func apiMovedAndWebMoving(t *testing.T) (_ *world, moving string) {
	w := twoAliases(t)
	w.order("action: refresh" + ofAPI)
	w.runTo("01:00")
	moving = w.order("action: refresh" + ofWeb)
	w.runUntilServing(webGroup, newImage, 1)
	return w, moving
}

func TestASecondOrderTakesOnlyItsOwnAliasesInEveryPhase(t *testing.T) {
	type pair struct {
		first, second, web, api string
		firstEnds               rollout.ReceiptState
	}
	cases := map[string]func(*testing.T){}
	for name, c := range map[string]pair{
		"disjoint":        {"action: refresh" + ofWeb, "action: refresh" + ofAPI, newImage, newerImage, "done"},
		"wider":           {"action: refresh" + ofWeb, refreshAll, newImage, newerImage, "superseded"},
		"narrower":        {refreshAll, "action: refresh" + ofAPI, newImage, newerImage, "done"},
		"another image":   {refreshAll, "action: refresh, image: ami-0000000d" + ofAPI, newImage, "ami-0000000d", "done"},
		"unrelated stop":  {"action: refresh" + ofWeb, "action: cancel" + ofAPI, newImage, oldImage, "done"},
		"narrow rollback": {refreshAll, "action: rollback" + ofAPI, newImage, oldImage, "done"},
	} {
		for _, step := range []phase{updating, refreshing, baking} {
			if name == "another image" && step == refreshing {
				// The checkers allow a request one rollout, and here the first takes a second to finish its other alias.
				continue
			}
			cases[name+" while "+string(step)] = func(t *testing.T) {
				w := twoAliases(t, prod("bake: 20m"), "images: {ami-0000000d: {created: '2026-12-24T00:00:00Z'}}")
				first := w.order(c.first)
				w.runUntil(string(step), func() bool { return w.status("shop").Phase == step })
				second := w.order(c.second)
				w.runTo("02:30")
				w.wantImages(c.web, c.api)
				w.wantOutcome(first, c.firstEnds)
				w.wantOutcome(second, "done")
			}
		}
	}
	each(t, cases, func(t *testing.T, test func(*testing.T)) { test(t) })
}

func TestACancelThatIsOvertakenNeverStartsARollout(t *testing.T) {
	each(t, map[string]string{"by a cancel": "action: cancel" + ofAPI, "by a rollback": "action: rollback" + ofAPI}, func(t *testing.T, later string) {
		w := twoAliases(t)
		w.order(refreshAll)
		w.runUntilServing(webGroup, newImage, 1)
		cancel := w.order("action: cancel, all: true")
		w.RunFor(3 * time.Second)
		second := w.order(later)
		w.runTo("03:00")
		want(w, "rollouts started", len(w.told("shop", "started")), 1)
		w.wantOutcome(cancel, "superseded")
		w.wantOutcome(second, "done")
	})
}

func TestARollbackDoesNotWaitBehindAPausedRefresh(t *testing.T) {
	t.Parallel()
	w := twoAliases(t)
	w.order("action: refresh" + ofAPI)
	w.runTo("01:00")
	w.order("action: pause, all: true")
	refresh := w.order("action: refresh" + ofWeb)
	w.RunFor(time.Minute)
	rollback := w.order("action: rollback" + ofAPI)
	w.runTo("01:30")
	w.wantImages(oldImage, oldImage)
	w.wantOutcome(rollback, "done")
	w.wantOutcome(refresh, "queued")
}

func TestAPauseExpiresEveryWaitingRefreshWithinTheHour(t *testing.T) {
	t.Parallel()
	w := twoAliases(t)
	w.order("action: pause, all: true")
	first, second := w.order("action: refresh"+ofWeb), w.order("action: refresh"+ofAPI)
	w.runTo("01:40")
	w.order("action: resume, all: true")
	w.runTo("02:30")
	w.wantOutcome(first, "expired")
	w.wantOutcome(second, "expired")
	w.wantImages(oldImage, oldImage)
}

func TestAnOrderBehindALongRolloutSaysSoAndOutlastsAPauseAndAnOutage(t *testing.T) {
	t.Parallel()
	w, moving := apiMovedAndWebMoving(t)
	w.order("action: pause, all: true")
	id := w.order("action: rollback" + ofAPI)
	w.RunFor(30 * time.Second)
	w.wantMentions("the outcome", ask[api.Status](w, "{action: status, id: '"+id+"'}").Request.Outcomes[0].Reason, "its turn")
	w.do("outage: {service: roller, for: 3h}")
	w.runTo("05:30")
	w.wantOutcome(moving, "done")
	w.wantOutcome(id, "done")
	w.wantImages(newImage, oldImage)
}

func TestAWaitingOrderExpiresIfTheRollerIsAwayForHalfADay(t *testing.T) {
	t.Parallel()
	w, _ := apiMovedAndWebMoving(t)
	id := w.order("action: rollback" + ofAPI)
	w.RunFor(30 * time.Second)
	w.do("outage: {service: roller, for: 13h}")
	w.runTo("15:30")
	w.wantOutcome(id, "expired")
	w.wantImages(newImage, newerImage)
}

func TestAWaitingRollbackIsRefusedOnceThePolicyOnlyObserves(t *testing.T) {
	t.Parallel()
	w, _ := apiMovedAndWebMoving(t)
	id := w.order("action: rollback" + ofAPI)
	w.RunFor(10 * time.Second)
	w.do("set_policy: {name: prod, policy: {mode: observe, windows: []}}")
	w.runTo("02:30")
	w.wantOutcome(id, "refused")
	w.wantOn(apiGroup, newerImage)
}

func TestACancelDropsAWaitingOrderOfItsAliasOnly(t *testing.T) {
	t.Parallel()
	w, moving := apiMovedAndWebMoving(t)
	waiting := w.order("action: rollback" + ofAPI)
	w.RunFor(10 * time.Second)
	cancel := w.order("action: cancel" + ofAPI)
	w.runTo("02:00")
	w.wantOutcome(waiting, "superseded")
	w.wantOutcome(cancel, "done")
	w.wantOutcome(moving, "done")
	w.wantImages(newImage, newerImage)
}

func TestUndoingOneAliasLeavesAnotherHalfMoved(t *testing.T) {
	type undone struct {
		order, api string
		ends       rollout.ReceiptState
	}
	each(t, map[string]undone{
		"rollback":       {"action: rollback", oldImage, "done"},
		"failed refresh": {"action: refresh, image: ami-bad", newerImage, "failed"},
	}, func(t *testing.T, c undone) {
		w, _ := apiMovedAndWebMoving(t)
		w.order("action: cancel, all: true")
		w.runTo("01:30")
		id := w.order(c.order + ofAPI)
		w.runTo("02:30")
		w.wantOutcome(id, c.ends)
		w.wantOn(apiGroup, c.api)
		want(w, "what the other group launches", w.group(webGroup).LaunchImages()[0], newImage)
	})
}

func TestARefreshThatCannotRollYetLeavesABakeToRun(t *testing.T) {
	each(t, map[string]func(*world){
		"paused":             func(w *world) { w.order("action: pause, all: true") },
		"nothing to replace": func(w *world) { w.Parameters.Set("/golden/api", oldImage, "") },
	}, func(t *testing.T, hinder func(*world)) {
		w := twoAliases(t, prod("bake: 30m"))
		first := w.order("action: refresh" + ofWeb)
		w.runUntilPhase("shop", baking)
		hinder(w)
		w.order("action: refresh" + ofAPI)
		w.RunFor(10 * time.Minute)
		w.wantPhase("shop", baking)
		w.wantOutcome(first, "running")
	})
}

func TestARunningRollbackOutlastsLaterOrders(t *testing.T) {
	type later struct {
		order, image string
		ends         rollout.ReceiptState
	}
	each(t, map[string]later{
		"cancel":  {"action: cancel, all: true", oldImage, "refused"},
		"refresh": {refreshAll + ", image: ami-newer", newerImage, "done"},
	}, func(t *testing.T, c later) {
		w := newWorld(t, onAlias, prod("windows: []"))
		w.publish(newImage)
		w.order(refreshAll)
		w.runTo("01:00")
		rollback := w.order("action: rollback, all: true")
		w.runUntilServing("web", oldImage, 1)
		id := w.order(c.order)
		w.runTo("02:30")
		w.wantOutcome(rollback, "done")
		w.wantOutcome(id, c.ends)
		w.wantOn("web", c.image)
	})
}

func TestARollbackNeedsNoAlias(t *testing.T) {
	each(t, movable, func(t *testing.T, text string) {
		w := newWorld(t, text)
		w.publish(newImage)
		w.runTo("02:00")
		w.do("delete_parameter: {name: /golden/web}")
		w.runTo("02:10")
		id := w.order("action: rollback, all: true")
		w.runTo("03:00")
		w.wantOutcome(id, "done")
		w.wantOn("web", oldImage)
	})
}

func TestARollbackByImageFindsItBehindALaterMove(t *testing.T) {
	t.Parallel()
	w, _ := apiMovedAndWebMoving(t)
	w.runTo("02:00")
	id := w.order("action: rollback, all: true, image: ami-newer")
	w.runTo("03:00")
	w.wantOutcome(id, "done")
	w.wantImages(newImage, oldImage)
}

func TestACancelStopsTheReplacingWhileSystemsManagerIsDown(t *testing.T) {
	w := story(t, onPin)
	w.publish(newImage)
	w.runUntilServing("web", newImage, 1)
	w.do("outage: {service: ssm, for: 2h}")
	id := w.order("action: cancel, all: true")
	w.RunFor(90 * time.Minute)
	want(w, "how the refresh ended", facts[compute.RefreshEnded](w)[0].Status, "Cancelled")
	w.wantOutcome(id, "running")
	w.RunFor(45 * time.Minute)
	w.wantOutcome(id, "done")
}

func TestADryRunBehindAnotherOrderSaysThatItWouldWait(t *testing.T) {
	t.Parallel()
	w, moving := apiMovedAndWebMoving(t)
	effect := ask[struct{ Workloads []api.Effect }](w, "{action: rollback, dry_run: true"+ofAPI+"}").Workloads[0]
	want(w, "the outcome", effect.Outcome, "queued")
	w.wantMentions("the note", effect.Note, "its turn")
	w.runTo("02:00")
	w.wantOutcome(moving, "done")
	w.wantImages(newImage, newerImage)
}

func TestACancelOfOneAliasOutlastsARefreshOfAnother(t *testing.T) {
	t.Parallel()
	w := twoAliases(t, prod("windows: [{cron: '0 1 * * ? *', duration: 3h}]"))
	w.runTo("00:59")
	w.order(refreshAll)
	w.runUntilServing(apiGroup, newerImage, 1)
	w.order("action: cancel" + ofAPI)
	w.runTo("02:30")
	w.wantOn(webGroup, newImage)
	want(w, "the cancelled group keeps old instances", w.tally(apiGroup).InService[oldImage] > 0, true)
	w.runTo("26:00")
	w.wantImages(newImage, newerImage)
}
