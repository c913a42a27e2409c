package scenarios

import (
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/sandbox/compute"
)

func TestAWindowOpensByTheClocksOfItsZone(t *testing.T) {
	type opening struct{ start, cron, zone, opens string }
	each(t, map[string]opening{
		"New York in winter":    {"2027-01-04T00:00:00Z", "0 22 * * ? *", "America/New_York", "2027-01-04T03:00:00Z"},
		"the hour spring skips": {"2027-03-27T23:00:00Z", "30 2 * * ? *", "Europe/Berlin", "2027-03-28T01:00:00Z"},
		"the hour autumn twins": {"2027-10-30T23:00:00Z", "30 2 * * ? *", "Europe/Berlin", "2027-10-31T00:30:00Z"},
	}, func(t *testing.T, c opening) {
		w := newWorld(t, onAlias, "start: '"+c.start+"'", prod("windows: [{cron: '"+c.cron+"', duration: 30m, timezone: "+c.zone+"}]"))
		opens, err := time.Parse(time.RFC3339, c.opens)
		if err != nil {
			t.Fatal(err)
		}
		w.publish(newImage)
		w.World.RunUntil(opens.Add(40 * time.Minute))
		w.publish(newerImage)
		w.RunFor(3 * time.Hour)
		w.wantBetween("the start", w.firstTold("web", "started"), opens, opens.Add(time.Minute))
		w.wantEvents("web", "started", "finished")
	})
}

func TestAPolicyWithNoWindowRollsOnlyOnRequest(t *testing.T) {
	w := story(t, onAlias, prod("windows: []"))
	w.publish(newImage)
	w.runTo("03:00")
	w.wantPhase("web", waiting, "no window")
	w.wantUntouched("web")
	w.order("action: refresh, all: true")
	w.runTo("04:00")
	w.wantCurrent("web", newImage)
}

const slowBoots = "images: {ami-new: {boot_time: 15m}, ami-newer: {boot_time: 15m}}"

func TestOnlyWhatFitsTheRestOfTheWindowByPastBootsStarts(t *testing.T) {
	each(t, map[string]bool{"quick boots": true, "slow boots": false}, func(t *testing.T, quick bool) {
		text := []string{onAlias}
		if !quick {
			text = append(text, slowBoots)
		}
		w := newWorld(t, text...)
		w.publish(newImage)
		w.runTo("03:30")
		w.publish(newerImage)
		w.runTo("03:45")
		if !quick {
			w.wantPhase("web", waiting, "would take about")
		}
		w.runTo("06:59")
		want(w, "it went in the first window", len(w.tried(newerImage, "web")) == 1, quick)
		w.runTo("09:00")
		w.wantCurrent("web", newerImage)
	})
}

const shortWindows = "policies: {prod: {windows: [{cron: '0 1,3,5,7,9 * * ? *', duration: 10m}]}}"

func TestWhatCanNeverFitStartsAtTheOpeningWithAWarning(t *testing.T) {
	w := story(t, onAlias, slowBoots, shortWindows)
	w.publish(newImage)
	w.runTo("00:30")
	w.wantWarning("web", "longer than any window")
	w.runTo("02:30")
	w.wantBetween("the start", w.firstTold("web", "started"), at("01:00"), at("01:01"))
	w.wantCurrent("web", newImage)
}

func TestAQueueOfLongRolloutsDrainsOverSeveralWindows(t *testing.T) {
	w := story(t, several("a", "b", "c"), slowBoots, shortWindows, prod("max_parallel: 1"))
	w.publish(newImage)
	w.runTo("06:30")
	for _, name := range []string{"a", "b", "c"} {
		w.wantCurrent(name, newImage)
	}
}

func TestStopAtTheCloseResumesWithoutReplacingFinishedInstances(t *testing.T) {
	w := story(t, onAlias, shortWindows, "{stacks: {web: {parameters: {Size: '8'}}}, images: {ami-new: {boot_time: 3m}}}", prod("on_window_close: stop"))
	w.publish(newImage)
	w.runTo("01:20")
	halfway := w.tally("web")
	want(w, "it stopped part-way", halfway.InService[oldImage] > 0 && halfway.InService[newImage] > 0, true)
	w.wantPhase("web", waiting)
	w.runTo("02:59")
	w.wantLaunched("web", halfway.Launched)
	w.runTo("10:00")
	w.wantCurrent("web", newImage)
	w.wantLaunched("web", 8)
}

func TestStopAtTheCloseMakesHeadwayWhenABootOutlastsTheWindow(t *testing.T) {
	w := story(t, onAlias, shortWindows, slowBoots, prod("on_window_close: stop"))
	w.publish(newImage)
	w.runTo("08:00")
	w.wantCurrent("web", newImage)
	w.wantLaunched("web", 3)
}

func TestStopAtTheCloseMakesHeadwayWhereItWouldLoseTheFirstBatch(t *testing.T) {
	each(t, map[string]string{
		"balanced":          web("balanced"),
		"watched":           "{stacks: {web: {template: plain}}, policies: {prod: {gate: {hold: never}}}}",
		"terminating first": "{stacks: {web: {template: plain}}, policies: {prod: {refresh: {strategy: terminate-first}}}}",
	}, func(t *testing.T, text string) {
		w := newWorld(t, text, "images: {ami-new: {boot_time: 8m}}", prod("on_window_close: stop, windows: [{cron: '0 * * * ? *', duration: 5m}]"))
		w.publish(newImage)
		w.runTo("06:00")
		w.wantCurrent("web", newImage)
		want(w, "rollbacks", len(w.told("web", "rolled-back")), 0)
	})
}

func TestWhereSkipMatchingIsUnsupportedARolloutFinishesAndSaysSo(t *testing.T) {
	each(t, map[string]string{"launch-time": loneOnPin, "launch configuration": web("configuration.yaml"), "rolling update": web("rolling")}, func(t *testing.T, text string) {
		w := newWorld(t, text, shortWindows, slowBoots, prod("on_window_close: stop"))
		w.wantWarning("web", "finish even after the window closes")
		w.publish(newImage)
		w.runTo("02:30")
		w.wantCurrent("web", newImage)
		w.wantLaunched("web", 3)
	})
}

func TestAFreezeIncludesBothItsDaysInItsZone(t *testing.T) {
	w := story(t, onAlias, prod("freezes: [{from: '2027-01-03', until: '2027-01-03', timezone: America/Los_Angeles, reason: stocktaking}]"))
	w.publish(newImage)
	w.runTo("07:59")
	status := w.wantPhase("web", waiting, "stocktaking")
	want(w, "the next window", *status.NextWindow, at("08:00"))
	w.wantUntouched("web")
	w.runTo("09:00")
	w.wantCurrent("web", newImage)
}

func TestAWindowMissedInAnOutageIsNotMadeUpFor(t *testing.T) {
	w := story(t, onAlias)
	w.publish(newImage)
	w.do("outage: {service: amiroll, for: 4h30m}")
	w.runTo("06:59")
	w.wantUntouched("web")
	w.runTo("08:00")
	w.wantCurrent("web", newImage)
}

func TestAnOutageAfterTheUpdateDoesNotMoveTheRefreshIntoTheWorkingDay(t *testing.T) {
	w := story(t, onPin)
	w.publish(newImage)
	w.runUntil("the update", func() bool { return w.updatesByAmiroll("web") > 0 })
	w.do("outage: {service: roller, for: 4h30m}")
	w.runTo("06:59")
	want(w, "refreshes", len(facts[compute.RefreshStarted](w)), 0)
	w.runTo("08:00")
	w.wantCurrent("web", newImage)
}
