package scenarios

import (
	"fmt"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/params"
)

// These stories shrink a day to two hours: the alias moves at ten past each even hour.

func nth(number int) string { return fmt.Sprintf("ami-1%07d", number) }

// build publishes a newly made image.
func (w *world) build(number int) {
	w.Compute.AddImage(compute.Image{ID: nth(number), Created: w.World.Now()})
	w.publish(nth(number))
}

// days publishes an image a day, calls daily a little later, and ends as the last day does.
func (w *world) days(count int, daily func(day int)) {
	for day := range count {
		w.runTo(fmt.Sprintf("%d:10", 2*day))
		w.build(day)
		if w.RunFor(10 * time.Minute); daily != nil {
			daily(day)
		}
	}
	w.runTo(fmt.Sprintf("%d:05", 2*count))
}

func small(names ...string) string {
	text := "stacks:\n"
	for _, name := range names {
		text += fmt.Sprintf("  %s: {template: plain, parameters: {Size: '1'}}\n", name)
	}
	return text
}

func (w *world) wantNoStall(workloads ...string) {
	w.t.Helper()
	for _, name := range workloads {
		want(w, "stalls of "+name, len(w.told(name, "stalled")), 0)
		w.wantActionNeeded(name, false)
	}
}

func TestAWaveAfterTwoPoliciesGetsAnImageThatBothHaveProved(t *testing.T) {
	w := story(t, small("dev", "qa", "main"), `
policies:
  dev: {select: {stacks: [dev]}, bake: 5m, windows: [{cron: '30 0,4,8 * * ? *', duration: 40m}]}
  qa: {select: {stacks: [qa]}, bake: 5m, windows: [{cron: '30 2,6,10 * * ? *', duration: 40m}]}
  prod: {select: {stacks: [main]}, after: [dev, qa], windows: [{cron: '30 1/2 * * ? *', duration: 20m}]}`)
	w.days(4, nil)
	w.wantOn("main", nth(2))
	for _, name := range []string{"dev", "qa"} {
		want(w, name+" has run it", len(w.tried(nth(2), name)), 1)
	}
	w.wantOn("qa", nth(3))
	w.wantNoStall("dev", "qa", "main")
}

const longBake = `
policies:
  early: {select: {stacks: [canary]}, bake: 4h, windows: [{cron: '30 0/2 * * ? *', duration: 30m}]}
  late: {select: {stacks: [main]}, after: [early], windows: [{cron: '30 1/2 * * ? *', duration: 20m}]}`

func TestABakeGoesOnThroughDeploysThatLeaveTheInstancesAlone(t *testing.T) {
	w := story(t, small("canary", "main"), longBake)
	w.days(3, func(day int) { w.do("update_stack: {name: canary, tags: {build: '%d'}}", day) })
	w.wantOn("main", nth(0))
	w.wantBetween("the end of the bake", w.firstTold("canary", "finished"), at("04:30"), at("04:50"))
	w.wantNoStall("canary", "main")
}

func TestDeploysThatReplaceTheInstancesOfEachBakeAreToldOf(t *testing.T) {
	w := story(t, small("canary", "main"), longBake, "stacks: {canary: {template: stack-refresh}}")
	w.days(4, func(day int) { w.do("update_stack: {name: canary, tags: {build: '%d'}}", day) })
	w.wantUntouched("main")
	w.wantStalled("main", "early", "on a pin")
}

func TestAMinimumAgeThatNoImageLivesToReachNeedsAPerson(t *testing.T) {
	type kind struct {
		text, remedy string
		removes      bool
	}
	each(t, map[string]kind{
		"the group reads the alias": {loneOnAlias, "at a pin", false},
		"images are removed young":  {onAlias, "Keep each image", true},
	}, func(t *testing.T, c kind) {
		w := newWorld(t, c.text, prod("min_image_age: 4h, windows: [{cron: '0 1/2 * * ? *', duration: 20m}]"))
		w.days(3, func(day int) {
			if c.removes && day > 0 {
				want(w, "the error", w.Compute.SetImageState(nth(day-1), "deregistered"), nil)
			}
		})
		w.wantPhase("web", blocked, "never-old-enough", c.remedy)
		w.wantBetween("the message", w.firstTold("web", "blocked"), at("04:10"), at("05:20"))
		w.runTo("09:40")
		w.wantCurrent("web", nth(2))
		w.wantActionNeeded("web", false)
	})
}

func TestNeitherAFailureNorBeingEmptyCostsMoreThanOneWindow(t *testing.T) {
	each(t, map[string]string{
		"one failure": "stacks: {web: {fails_on: [ami-new]}}",
		"empty":       "stacks: {web: {parameters: {Size: '0'}}}",
	}, func(t *testing.T, text string) {
		w := newWorld(t, small("a", "b", "web"), text, prod("max_parallel: 1, bake: 0s, windows: [{cron: '0 1/2 * * ? *', duration: 1m}]"))
		w.publish(newImage)
		w.order("action: refresh, all: true")
		w.runTo("00:50")
		w.days(4, nil)
		launching := w.group("web").LaunchImages()[0]
		want(w, "web has had another turn", launching != oldImage && launching != newImage, true)
	})
}

func TestPublishToNeverGoesBackWhenTheHistoryIsThinned(t *testing.T) {
	w := story(t, small("web"), prod("publish_to: /proved/web, bake: 0s, windows: []"))
	const taken = 5
	for number := range 206 {
		if w.build(number); number == taken {
			w.order("action: refresh, all: true")
		}
		// The image that is taken lies closest to its neighbours, so its loss would leave the smallest gap.
		if w.RunFor(5 * time.Minute); number != taken && number != taken-1 {
			w.RunFor(5 * time.Minute)
		}
	}
	w.wantParameter("/proved/web", nth(taken))
	want(w, "writes", len(times(w, func(p params.Written) bool { return p.Name == "/proved/web" })), 2)
}

func TestAnAliasThatSlipsBackAndIsCorrectedUnpatchesNobody(t *testing.T) {
	type slip struct{ policy, back, then string }
	each(t, map[string]slip{
		"in an open window":         {"", oldImage, newerImage},
		"in a bake":                 {"bake: 3h", oldImage, newerImage},
		"corrected by a new image":  {"", oldImage, nth(1)},
		"to an image it never knew": {"", nth(2), newerImage},
	}, func(t *testing.T, c slip) {
		w := newWorld(t, onAlias, prod("min_image_age: 7d"), prod(c.policy), fmt.Sprintf(
			"images: {ami-newer: {created: '2027-01-04T00:00:00Z'}, %s: {created: '2027-01-04T00:00:00Z'}, %s: {created: '2026-10-01T00:00:00Z'}}", nth(1), nth(2)))
		w.publish(newImage)
		w.runTo("01:50")
		for _, image := range []string{newerImage, c.back, c.then} {
			w.publish(image)
			w.RunFor(10 * time.Minute)
		}
		w.runTo("07:45")
		w.wantOn("web", newImage)
		w.wantEvents("web", "started", "finished")
	})
}

func TestAnAliasThatStaysBackIsFollowedAfterHalfAnHour(t *testing.T) {
	each(t, map[string]string{"at rest": "", "in a bake": "bake: 3h"}, func(t *testing.T, policy string) {
		w := newWorld(t, onAlias, prod(policy))
		w.publish(newImage)
		w.runTo("01:50")
		w.publish(oldImage)
		w.runTo("02:15")
		w.wantOn("web", newImage)
		w.runTo("03:00")
		w.wantOn("web", oldImage)
	})
}

func TestTheOrderDoesNotWaitForAnImageThatTheEarlierHasPassedOver(t *testing.T) {
	w := story(t, small("a", "b"), "stacks: {b: {fails_on: [ami-newer]}}", prod("order: [a, b]"))
	w.publish(newImage)
	w.runTo("00:30")
	w.publish(newerImage)
	w.runTo("03:30")
	w.wantCurrent("a", newerImage)
	w.wantOn("b", newImage)
}

func TestTheOrderDoesNotWaitForOneBakeAfterAnother(t *testing.T) {
	w := story(t, small("a", "b"), prod("order: [a, b], bake: 2h, windows: [{cron: '30 0/2 * * ? *', duration: 50m}]"))
	w.days(3, nil)
	w.wantOn("b", nth(1))
	w.wantNoStall("a", "b")
}

func TestAGroupThatReadsAnAliasWhichOutrunsTheEarlierWaveNeedsAPerson(t *testing.T) {
	w := story(t, small("canary"), loneOnAlias, `
policies:
  early: {select: {stacks: [canary]}, bake: 4h, windows: [{cron: '0 20 * * ? *', duration: 1h}]}
  late: {select: {groups: [web]}, after: [early]}`)
	w.days(3, nil)
	w.wantPhase("web", blocked, "never-proved", "early", "at a pin")
	w.wantEvents("web", "blocked")
}

func slipInMidRefresh(t *testing.T, group string) *world {
	w := newWorld(t, "stacks: {web: {template: "+group+", parameters: {Size: '8'}}}")
	w.publish(newImage)
	w.runUntilServing("web", newImage, 2)
	w.publish(oldImage)
	w.RunFor(10 * time.Minute)
	w.wantPhase("web", refreshing, "alias-went-back", "amiroll rollback")
	return w
}

func TestARefreshWaitsOutAnAliasThatSlipsBack(t *testing.T) {
	each(t, map[string]string{"plain": "plain", "balanced": "balanced"}, func(t *testing.T, group string) {
		w := slipInMidRefresh(t, group)
		launched := w.tally("web").Launched
		w.RunFor(5 * time.Minute)
		w.wantLaunched("web", launched)
		w.publish(newImage)
		w.runTo("04:00")
		w.wantCurrent("web", newImage)
		w.wantEvents("web", "started", "finished")
		want(w, "launches of the old image", w.launchesOf(oldImage), 0)
	})
}

func TestARefreshIsUndoneOnceItsAliasHasStayedBack(t *testing.T) {
	w := slipInMidRefresh(t, "plain")
	w.RunFor(40 * time.Minute)
	w.wantCurrent("web", oldImage)
	w.wantEvents("web", "started", "rolled-back")
}

func TestARefreshIsUndoneIfItsWithdrawnImageIsSuperseded(t *testing.T) {
	w := slipInMidRefresh(t, "plain")
	w.publish(newerImage)
	w.runTo("04:00")
	w.wantCurrent("web", newerImage)
	w.wantEvents("web", "started", "rolled-back", "started", "finished")
}

func TestAWindowThatClosesInASlipDoesNotLeaveTheWithdrawnImage(t *testing.T) {
	w := story(t, ofEight("balanced"), prod("on_window_close: stop, windows: [{cron: '0 1 ? * MON *', duration: 25m}]"))
	w.publish(newImage)
	w.runTo("01:20")
	w.publish(oldImage)
	w.runTo("03:00")
	w.wantCurrent("web", oldImage)
}

func TestARefreshThatAPersonCancelsInASlipIsUndone(t *testing.T) {
	w := story(t, ofEight("plain"))
	w.publish(newImage)
	w.runUntilServing("web", newImage, 2)
	w.publish(oldImage)
	w.do("cancel_refresh: {stack: web, logical_id: Group}")
	w.RunFor(20 * time.Minute)
	w.wantCurrent("web", oldImage)
}

func TestASlipWhoseCorrectionAnOutageHidesUnpatchesNobody(t *testing.T) {
	w := story(t, onAlias, prod("min_image_age: 7d"), "images: {ami-newer: {created: '2027-01-04T00:00:00Z'}}")
	w.troubled = true
	w.publish(newImage)
	w.runTo("04:30")
	w.publish(oldImage)
	w.RunFor(2 * time.Minute)
	w.do("outage: {service: ssm, for: 40m}")
	w.RunFor(8 * time.Minute)
	w.publish(newerImage)
	w.runTo("07:45")
	w.wantOn("web", newImage)
}

func TestASlipWhoseCorrectionAnOutageHidesUndoesNoBake(t *testing.T) {
	w := story(t, onPin, prod("bake: 2d"))
	w.troubled = true
	w.publish(newImage)
	w.runTo("04:30")
	w.publish(oldImage)
	w.RunFor(7 * time.Minute)
	w.do("outage: {service: ssm, for: 50m}")
	w.RunFor(3 * time.Minute)
	w.publish(newImage)
	w.runTo("06:50")
	w.wantOn("web", newImage)
}
