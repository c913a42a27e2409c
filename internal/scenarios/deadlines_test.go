package scenarios

import (
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/fleet"
)

func (w *world) forecast(workload string) time.Time {
	w.t.Helper()
	forecast := w.status(workload).Forecast
	if forecast == nil {
		w.t.Fatalf("%s has no forecast", workload)
	}
	return *forecast
}

func TestStatusSaysSinceWhenAWorkloadIsBehindAndUntilWhen(t *testing.T) {
	w := story(t, onAlias)
	want(w, "behind while current", w.status("web").BehindSince, nil)
	w.publish(newImage)
	w.runTo("00:30")
	w.publish(newerImage)
	w.runTo("00:50")
	status, forecast := w.status("web"), w.forecast("web")
	w.wantBetween("behind_since", *status.BehindSince, at("00:10"), at("00:16"))
	want(w, "the running image's age", *status.ImageAgeDays, 34)
	want(w, "misses_deadline", status.MissesDeadline, false)
	w.runUntilServing("web", newerImage, 3)
	w.wantBetween("the forecast", forecast, w.World.Now().Add(-5*time.Minute), w.World.Now().Add(20*time.Minute))
	w.runTo("02:00")
	status = w.status("web")
	want(w, "behind_since", status.BehindSince, nil)
	want(w, "the running image's age", *status.ImageAgeDays, 12)
}

func TestAMissedDeadlineIsForecastAndThenAnnouncedOnce(t *testing.T) {
	w := story(t, onAlias, prod("deadline: 2h, windows: [{cron: '0 5 * * ? *', duration: 1h}]"))
	w.publish(newImage)
	w.runTo("00:30")
	status := w.status("web")
	want(w, "misses_deadline", status.MissesDeadline, true)
	want(w, "overdue", status.Overdue, false)
	w.runTo("04:00")
	want(w, "overdue", w.status("web").Overdue, true)
	w.wantBetween("the announcement", w.firstTold("web", "overdue"), at("02:10"), at("02:25"))
	w.runTo("06:00")
	want(w, "overdue", w.status("web").Overdue, false)
	w.wantEvents("web", "overdue", "started", "finished")
}

func TestWhatNeedsAPersonHasNoForecastAndStillFallsOverdue(t *testing.T) {
	each(t, map[string]string{
		"blocked":     web("ecs"),
		"untraceable": web("fixed"),
		"rolled back": "stacks: {web: {template: plain, fails_on: [ami-new]}}",
		"failed":      "{stacks: {web: {template: constrained, fails_on: [ami-new]}}}",
	}, func(t *testing.T, text string) {
		w := newWorld(t, text, prod("deadline: 3h"))
		w.publish(newImage)
		w.runTo("04:00")
		status := w.status("web")
		want(w, "the forecast", status.Forecast, nil)
		want(w, "misses_deadline", status.MissesDeadline, true)
		want(w, "announcements of being overdue", len(w.told("web", "overdue")), 1)
	})
}

func TestTheForecastAllowsForAgeFreezesAndWaves(t *testing.T) {
	each(t, map[string]string{
		"minimum age": "{images: {ami-new: {created: '2027-01-04T00:00:00Z'}}, policies: {late: {min_image_age: 5h}}}",
		"freeze":      "policies: {late: {freezes: [{from: '2027-01-03', until: '2027-01-03', timezone: America/New_York, reason: stocktaking}]}}",
		"long bake":   "policies: {early: {bake: 4h}}",
	}, func(t *testing.T, text string) {
		w := newWorld(t, several("canary", "main"), waves, text)
		w.publish(newImage)
		w.runTo("00:30")
		forecast := w.forecast("main")
		w.runTo("07:00")
		w.runUntilServing("main", newImage, 2)
		w.wantBetween("the forecast", forecast, at("07:00"), w.World.Now().Add(30*time.Minute))
	})
}

func TestAWorkloadThatTheOrderLeavesOutIsForecastForTheEndOfTheQueue(t *testing.T) {
	each(t, map[string]string{"due the same image": newImage, "due another": newerImage}, forecastOutsideTheOrder)
}

func forecastOutsideTheOrder(t *testing.T, image string) {
	w := newWorld(t, several("a", "b", "other"), "stacks: {a: {parameters: {Size: '8'}}, other: {parameters: {Image: /golden/api}}}", prod("max_parallel: 1, order: [a, b]"))
	// The ordered ones fall behind first, so the other has to wait for the long rollout of a.
	w.publish(newImage)
	w.runTo("00:30")
	w.Parameters.Set("/golden/api", image, "")
	w.runTo("00:50")
	forecast := w.forecast("other")
	want(w, "it is forecast before the first in the order", forecast.Before(w.forecast("a")), false)
	w.runUntilServing("other", image, 2)
	w.wantBetween("its last launch", w.World.Now(), w.firstTold("a", "started"), forecast)
}

func TestTheMostOverdueGoesFirst(t *testing.T) {
	w := story(t, several("a", "b", "z"), "stacks: {z: {parameters: {Image: /golden/api}}}", prod("max_parallel: 1"))
	w.Parameters.Set("/golden/api", newerImage, "")
	w.runTo("00:40")
	w.publish(newImage)
	w.runTo("01:02")
	w.wantEvents("z", "started")
	w.wantEvents("a")
	w.wantEvents("b")
}

func TestAnAliasThatHasStoppedMovingIsFlagged(t *testing.T) {
	w := story(t, onAlias, "images: {ami-old: {created: '2026-08-01T00:00:00Z'}}")
	w.wantPhase("web", current)
	w.wantWarning("web", alias, "stopped moving")
	w.publish(newImage)
	w.runTo("00:20")
	want(w, "warnings", problemsText(w.status("web").Warnings), "")
}

func TestDoctorFindsAPolicyThatCannotMeetItsOwnDeadline(t *testing.T) {
	const weekly, monthly = "windows: [{cron: '0 2 ? * SUN *', duration: 4h}]", "windows: [{cron: '0 2 ? * SUN#1 *', duration: 4h}]"
	type finding struct{ early, late, phrase string }
	each(t, map[string]finding{
		"a week's age and weekly windows": {"", "min_image_age: 7d, " + weekly, ""},
		"a freeze":                        {"", "freezes: [{from: '2027-02-01', until: '2027-03-31'}]", ""},
		"no windows":                      {"", "min_image_age: 20d, windows: []", ""},
		"a longer age":                    {"", "min_image_age: 10d, " + weekly, "may wait 16d20h"},
		"monthly windows":                 {"", monthly, "may wait 34d22h"},
		"monthly windows before it":       {"deadline: 40d, " + monthly, "", "may wait 34d20h"},
		"its own bake":                    {"", "bake: 15d", "may wait 15d"},
		"an age past the deadline":        {"", "min_image_age: 14d", "hold a new image back for 14d"},
		"an earlier bake":                 {"deadline: 40d, min_image_age: 7d, bake: 8d", "", "hold a new image back for 15d"},
	}, func(t *testing.T, c finding) {
		w := newWorld(t, several("canary", "main"),
			"policies: {early: {select: {stacks: [canary]}}, late: {select: {stacks: [main]}, after: [early]}}", "policies: {early: {"+c.early+"}, late: {"+c.late+"}}")
		var found []fleet.Problem
		for _, check := range ask[api.Doctor](w, "{action: doctor}").Checks {
			if check.Code == "deadline-unreachable" {
				found = append(found, check.Problem)
			}
		}
		if want(w, "findings ("+problemsText(found)+")", len(found), min(len(c.phrase), 1)); c.phrase != "" {
			w.wantMentions("the finding", problemsText(found), "the policy late", c.phrase)
		}
	})
}

func TestASlipToTheRunningImageDoesNotPutOffTheDeadline(t *testing.T) {
	each(t, map[string]string{"corrected": newImage, "corrected to a newer image": newerImage}, func(t *testing.T, image string) {
		w := newWorld(t, onPin, prod("deadline: 1d, windows: [{cron: '0 1 ? * SAT *', duration: 3h}]"))
		w.publish(newImage)
		w.runTo("20:00")
		w.publish(oldImage)
		w.RunFor(10 * time.Minute)
		w.publish(image)
		w.runTo("25:00")
		w.wantBetween("the overdue notice", w.firstTold("web", "overdue"), at("24:10"), at("24:20"))
	})
}
