package scenarios

import "testing"

// slowTrials gives slow an earlier deadline, so each first trial, and a rollout that outlasts the window.
const slowTrials = `
stacks: {slow: {parameters: {Size: '4'}}}
policies:
  early: {select: {stacks: [slow]}, bake: 0s, deadline: 1d, windows: [{cron: '30 0/2 * * ? *', duration: 5m}]}
  late: {select: {stacks: [main]}, bake: 0s, windows: [{cron: '30 0/2 * * ? *', duration: 5m}]}`

func TestAFirstTrialThatOutlastsEachWindowLeavesOthersTheImageBefore(t *testing.T) {
	w := story(t, small("slow", "main"), slowTrials)
	w.days(4, nil)
	w.wantOn("slow", nth(3))
	w.wantOn("main", nth(2))
	w.wantNoStall("slow", "main")
}

func TestAFirstTrialThatEndsInTimeIsWaitedFor(t *testing.T) {
	w := story(t, small("slow", "main"), slowTrials, "policies: {late: {windows: [{cron: '30 2 * * ? *', duration: 90m}]}}")
	w.days(2, nil)
	w.wantCurrent("main", nth(1))
	w.wantEvents("main", "started", "finished")
}

func TestTheForecastAllowsForAFirstTrialThatAnEmptyWorkloadCannotMake(t *testing.T) {
	w := story(t, small("empty", "slow", "main"), slowTrials, `
stacks: {empty: {parameters: {Size: '0'}}}
policies:
  early: {select: {stacks: [empty, slow]}}
  a-late: {select: {stacks: [main]}, bake: 0s, windows: [{cron: '30 0/2 * * ? *', duration: 5m}]}
  late: {select: {stacks: [none]}}`)
	w.build(0)
	w.runTo("00:20")
	forecast := w.status("main").Forecast
	w.wantBetween("the forecast", *forecast, at("02:30"), at("03:00"))
	w.World.RunUntil(*forecast)
	w.wantOn("main", nth(0))
}

func TestAFirstTrialEndsThoughItsBootsWereWaived(t *testing.T) {
	w := newWorld(t, several("a", "b", "c", "d"), "images: {ami-new: {boot: fails}}", prod("gate: {enforce: false}, max_parallel: 4"))
	w.publish(newImage)
	w.runTo("05:00")
	want(w, "rollouts at once", w.mostAtOnce(), 3)
}
