package scenarios

import (
	"testing"
	"time"
)

// wantStalled requires one message, and a status that asks for a person and makes no more forecasts.
func (w *world) wantStalled(workload string, phrases ...string) {
	w.t.Helper()
	status := w.wantPhase(workload, waiting, phrases...)
	w.wantActionNeeded(workload, true)
	want(w, "the forecast", status.Forecast, nil)
	want(w, "messages that "+workload+" has stalled", len(w.told(workload, "stalled")), 1)
}

const oneWindowADay = "policies: {prod: {windows: [{cron: '0 1 * * ? *', duration: 30m}]}}"

func TestAWaitThatOutlastsTheForecastNeedsAPerson(t *testing.T) {
	type wait struct {
		begin   func(*world)
		phrases []string
	}
	each(t, map[string]wait{
		"a firing alarm":      {func(w *world) { w.alarm("web-errors", "ALARM") }, []string{"web-errors is firing", "Clear the alarm"}},
		"amiroll was down":    {func(w *world) { w.do("outage: {service: amiroll, for: 80m}") }, []string{"no rollout finished", "amiroll history web"}},
		"a deploy that hangs": {func(w *world) { w.do("update_stack: {name: web, parameters: {Image: /golden/api}}") }, []string{"changing the stack", "CloudFormation"}},
	}, func(t *testing.T, c wait) {
		w := newWorld(t, web("hanging"), oneWindowADay, prod("alarms: ['{workload}-errors']"), "{parameters: {/golden/api: ami-worse}, images: {ami-worse: {boot: hangs}}}")
		w.publish(newImage)
		w.runTo("00:30")
		forecast := w.forecast("web")
		c.begin(w)
		w.World.RunUntil(forecast.Add(50 * time.Minute))
		w.wantNoStall("web")
		w.RunFor(20 * time.Minute)
		w.wantStalled("web", c.phrases...)
	})
}

func TestAStallEndsWithTheRolloutThatCuresIt(t *testing.T) {
	w := story(t, onAlias, prod("alarms: ['{workload}-errors']"))
	w.alarm("web-errors", "ALARM")
	w.publish(newImage)
	w.runTo("03:00")
	w.wantStalled("web")
	w.alarm("web-errors", "OK")
	w.runUntilPhase("web", refreshing)
	w.wantActionNeeded("web", false)
	w.runTo("04:30")
	w.wantEvents("web", "stalled", "started", "finished")
}

func TestWhatAPersonChoseNeedsNobodyUntilTheDeadline(t *testing.T) {
	type choice struct{ policy, request string }
	each(t, map[string]choice{
		"a pause":      {"", "action: pause, all: true"},
		"a quarantine": {"", "action: quarantine, image: ami-new"},
		"a held image": {"", "action: refresh, all: true, image: ami-old"},
		"no window":    {"windows: []", ""},
	}, func(t *testing.T, c choice) {
		w := newWorld(t, small("canary", "main"), "policies: {early: {select: {stacks: [canary]}, deadline: 4h, "+c.policy+"}, late: {select: {stacks: [main]}, deadline: 4h, after: [early]}}")
		w.publish(newImage)
		if w.runTo("00:30"); c.request != "" {
			w.order(c.request)
		}
		w.runTo("04:00")
		w.wantNoStall("canary", "main")
		want(w, "the forecast", w.status("main").Forecast, nil)
		w.runTo("04:30")
		for _, name := range []string{"canary", "main"} {
			w.wantActionNeeded(name, true)
			w.wantEvents(name, "overdue")
		}
	})
}

func TestNeitherObservingNorAFreezeNorAnEditPagesAnybody(t *testing.T) {
	each(t, map[string]string{
		"observing":     "mode: observe, deadline: 1h",
		"a freeze":      "freezes: [{from: '2027-01-04', until: '2027-01-05'}]",
		"later windows": "windows: [{cron: '0 20 * * ? *', duration: 1h}]",
	}, func(t *testing.T, policy string) {
		w := newWorld(t, onAlias)
		w.publish(newImage)
		w.runTo("00:30")
		w.do("set_policy: {name: prod, policy: {%s}}", policy)
		w.runTo("05:00")
		w.wantNoStall("web")
	})
}

func TestAWaveThatNothingWillProveAnImageForSaysSo(t *testing.T) {
	type cause struct{ text, request, by, phrase string }
	each(t, map[string]cause{
		"a bypass":   {"", "action: bypass, stacks: [canary], for: 2h", "02:45", "amiroll refresh canary --force"},
		"empty":      {"stacks: {canary: {parameters: {Size: '0'}}}", "", "04:00", "no instance runs in canary"},
		"only warm":  {"stacks: {canary: {template: warm, parameters: {Size: '0'}}}", "", "04:00", "no instance runs in canary"},
		"a failure":  {"stacks: {canary: {fails_on: [ami-new]}}", "", "02:00", "failed in canary"},
		"observing":  {"policies: {early: {mode: observe}}", "", "00:35", "only observes"},
		"a blockage": {"stacks: {canary: {template: bastion}}", "", "00:35", "amiroll status canary"},
	}, func(t *testing.T, c cause) {
		w := newWorld(t, small("canary", "main"), waves, c.text)
		w.publish(newImage)
		if c.request != "" {
			w.order(c.request)
		}
		w.runTo(c.by)
		w.wantStalled("main", c.phrase)
	})
}

func TestInstancesThatThePolicyLeavesAloneNeedAPerson(t *testing.T) {
	w := story(t, onAlias, prod("refresh: {protected: ignore}"))
	w.do("set_protected: {stack: web, count: 1}")
	w.publish(newImage)
	w.runTo("02:00")
	w.wantStalled("web", "left-behind", "Lift their protection")
}

func TestTheForecastHoldsForEachOfAQueueThatTakesSeveralWindows(t *testing.T) {
	names := []string{"a", "b", "c", "d"}
	w := story(t, small(names...), "stacks: {c: {parameters: {Size: '3'}}, d: {parameters: {Size: '4'}}}",
		prod("max_parallel: 1, bake: 0s, windows: [{cron: '0 1/2 * * ? *', duration: 1m}]"))
	w.publish(newImage)
	w.runTo("00:30")
	forecasts := map[string]time.Time{}
	for _, name := range names {
		forecasts[name] = w.forecast(name)
	}
	w.runTo("08:00")
	for _, name := range names {
		w.wantBetween("the end of "+name, w.firstTold(name, "finished"), forecasts[name].Add(-time.Hour), forecasts[name].Add(5*time.Minute))
	}
}

func TestTheForecastHoldsWhileTheAliasOutrunsAgesAndBakes(t *testing.T) {
	w := story(t, small("canary", "main"), longBake, "policies: {late: {min_image_age: 9h, bake: 3h}}")
	w.days(11, nil)
	want(w, "main has moved", w.group("main").LaunchImages()[0] != oldImage, true)
	w.wantNoStall("canary", "main")
}

func TestTheDeadlineRunsDuringABake(t *testing.T) {
	w := story(t, onAlias, prod("bake: 5h, deadline: 2h"))
	w.publish(newImage)
	w.runTo("01:40")
	want(w, "behind_since", w.wantPhase("web", baking).BehindSince, nil)
	w.publish(newerImage)
	w.runTo("03:55")
	want(w, "overdue", w.wantPhase("web", baking).Overdue, true)
	w.wantBetween("the announcement", w.firstTold("web", "overdue"), at("03:40"), at("03:51"))
	w.wantBetween("the forecast", w.forecast("web"), at("07:00"), at("07:30"))
}

func TestAPauseWithAnEndInAnEarlierWaveMovesTheForecastAndPagesNobody(t *testing.T) {
	w := story(t, small("canary", "main"), waves)
	w.publish(newImage)
	w.runTo("00:30")
	w.order("action: pause, stacks: [canary], for: 6h")
	w.runTo("06:00")
	w.wantBetween("the forecast", w.forecast("main"), at("08:00"), at("08:45"))
	w.wantNoStall("canary", "main")
}

func TestARiskThatWillBlockTheRolloutIsToldOfWhileTheImageComesOfAge(t *testing.T) {
	w := story(t, web("declared"), "images: {ami-new: {created: '2027-01-04T00:00:00Z'}}", prod("min_image_age: 7d"))
	w.do("set_capacity: {stack: web, desired: 5}")
	w.publish(newImage)
	w.runTo("00:40")
	w.wantStalled("web", "will be blocked", "DesiredCapacity")
}

func TestTheForecastHoldsWhereAnOrderMovesOneWorkloadAWindow(t *testing.T) {
	w := story(t, small("a", "b", "c"), prod("order: [a, b, c], bake: 30m, windows: [{cron: '0 1/2 * * ? *', duration: 1m}]"))
	w.days(9, nil)
	w.wantNoStall("a", "b", "c")
	want(w, "c has moved", w.group("c").LaunchImages()[0] != oldImage, true)
}

func TestTakingAnOlderImageDoesNotMeetTheForecastForANewer(t *testing.T) {
	w := story(t, small("canary", "main"), waves, "policies: {early: {min_image_age: 1d}, late: {windows: [{cron: '0 9 * * ? *', duration: 1h}]}}")
	w.publish(newImage)
	w.runTo("04:30")
	w.publish(badImage)
	w.runTo("07:00")
	w.runUntilPhase("canary", "rolling-back")
	w.build(1)
	w.runTo("11:00")
	w.wantOn("main", newImage)
	w.wantStalled("main")
}

func TestTheForecastForAnImageThatTheAliasWentBackToOutlastsItsNextMove(t *testing.T) {
	type recall struct {
		movesOn string
		stalls  int
	}
	each(t, map[string]recall{"after a slip": {"05:15", 0}, "after a recall": {"06:30", 1}}, func(t *testing.T, c recall) {
		w := newWorld(t, loneOnAlias, prod("min_image_age: 2d"), "images: {ami-newer: {created: '2027-01-04T05:00:00Z'}}")
		w.publish(newImage)
		w.runTo("05:00")
		w.publish(oldImage)
		w.runTo(c.movesOn)
		w.publish(newerImage)
		w.runTo("10:00")
		want(w, "messages that it has stalled", len(w.told("web", "stalled")), c.stalls)
		w.wantActionNeeded("web", c.stalls > 0)
	})
}

func TestAWorkloadThatBakesHasNoHeadStartForItsNextRollout(t *testing.T) {
	w := story(t, small("a", "b"), prod("max_parallel: 1, bake: 5h, windows: [{cron: '0 1 * * ? *', duration: 2m}]"))
	w.publish(newImage)
	w.runTo("02:00")
	w.wantPhase("a", baking)
	w.publish(newerImage)
	w.runTo("02:30")
	// The one that is further behind takes the next window.
	w.wantBetween("the forecast of b", w.forecast("b"), at("25:00"), at("26:00"))
	w.wantBetween("the forecast of a", w.forecast("a"), at("49:00"), at("50:00"))
	w.runTo("50:00")
	w.wantNoStall("a", "b")
	w.wantOn("a", newerImage)
}
