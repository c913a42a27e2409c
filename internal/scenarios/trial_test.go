package scenarios

import (
	"testing"
	"time"
)

func emptyWeb(template string) string {
	return "stacks: {web: {template: " + template + ", parameters: {Size: '0'}}}"
}

var failingImages = map[string]string{
	"boots fail":       "images: {ami-new: {boot: fails}}",
	"launches die":     "images: {ami-new: {launches: false}}",
	"it never serves ": neverServes,
}

func TestAnEmptyGroupGoesBackWhenItsFirstLaunchesFail(t *testing.T) {
	for _, template := range []string{"balanced", "balanced-inline"} {
		t.Run(template, func(t *testing.T) {
			each(t, failingImages, func(t *testing.T, image string) {
				w := newWorld(t, emptyWeb(template), image)
				w.publish(newImage)
				w.runTo("04:30")
				w.wantCurrent("web", newImage)
				w.wantWarning("web", "on-trial")
				w.do("set_capacity: {stack: web, desired: 3}")
				w.runTo("05:30")
				w.wantRolledBack("web", "barred")
			})
		})
	}
}

func TestAnEmptyGroupGoesBackWhenItsHookRefusesWhatTheGateCannotReach(t *testing.T) {
	each(t, map[string]struct{ image, trouble string }{
		"an image with no agent": {"images: {ami-new: {boot: no-agent}}", "set_faults: {}"},
		"an outage of SSM":       {"{}", "deny: {actions: ['ssm:SendCommand'], for: 2h}"},
	}, func(t *testing.T, c struct{ image, trouble string }) {
		w := newWorld(t, onAlias, c.image)
		w.do("update_stack: {name: web, parameters: {Size: '0'}}")
		w.RunFor(5 * time.Minute)
		w.do("set_capacity: {stack: web, desired: 0}")
		w.publish(newImage)
		w.runTo("04:30")
		w.do("%s", c.trouble)
		w.do("set_capacity: {stack: web, desired: 2}")
		w.runTo("05:45")
		w.wantOn("web", oldImage)
		want(w, "barred", w.status("web").Code == "barred", c.image != "{}")
	})
}

func TestADeployThatReadsTheAliasAgainIsUndoneWhenItsImageFails(t *testing.T) {
	each(t, failingImages, func(t *testing.T, image string) {
		w := newWorld(t, web("balanced"), image, prod("windows: []"))
		w.publish(newImage)
		w.do("update_stack: {name: web, tags: {build: '2'}}")
		w.runTo("01:00")
		w.do("set_capacity: {stack: web, desired: 6}")
		w.runTo("02:00")
		w.wantRolledBack("web", "barred")
		w.wantEvents("web", "outside-change", "started", "rolled-back")
	})
}

func TestTheLaunchesOfALongDeployCountAgainstItsImage(t *testing.T) {
	w := story(t, web("stack-refresh"), "images: {ami-new: {launches: false}}", prod("windows: []"))
	w.publish(newImage)
	w.do("update_stack: {name: web, parameters: {Size: '0'}}")
	w.RunFor(45 * time.Minute)
	// With nothing left to replace, the deploy succeeds.
	w.do("set_capacity: {stack: web, desired: 0}")
	w.runTo("02:00")
	w.wantRolledBack("web", "withheld", "no control boot")
}

func TestATrialEndsWithTheFirstGoodBoot(t *testing.T) {
	w := story(t, emptyWeb("inline"))
	w.publish(newImage)
	w.runTo("04:30")
	w.do("set_capacity: {stack: web, desired: 2}")
	w.runTo("05:00")
	want(w, "warnings", problemsText(w.status("web").Warnings), "")
	w.do("fail_boots: {for: 20m}")
	w.do("set_capacity: {stack: web, desired: 4}")
	w.runTo("06:00")
	w.wantCurrent("web", newImage)
	want(w, "amiroll's updates", w.updatesByAmiroll("web"), 1)
}

func TestAnEmptyGroupGoesBackPastEveryImageThatItNeverBooted(t *testing.T) {
	w := story(t, emptyWeb("inline"))
	w.publish(badImage)
	w.runTo("04:00")
	w.publish(worseImage)
	w.runTo("10:30")
	w.do("set_capacity: {stack: web, desired: 2}")
	w.runTo("11:30")
	w.wantOn("web", oldImage)
}

func TestAnEmptyGroupLeavesAnImageThatFailsNextDoor(t *testing.T) {
	each(t, map[string]string{
		"in the same window": "{}",
		"in a later one":     "policies: {first: {select: {stacks: [web]}}, later: {select: {stacks: [api]}, windows: [{cron: '0 5 * * ? *', duration: 1h}]}}",
	}, func(t *testing.T, policies string) {
		w := newWorld(t, emptyWeb("inline"), several("api"), policies)
		w.publish(badImage)
		w.runTo("06:00")
		w.wantOn("web", oldImage)
		w.runTo("08:00")
		w.wantPhase("web", waiting, "failed-elsewhere", "api")
		w.wantOn("web", oldImage)
	})
}

func TestAnImageThatSomebodyChoseIsOnlyReported(t *testing.T) {
	w := story(t, onID, prod("windows: []"))
	w.do("update_stack: {name: web, parameters: {Image: ami-bad}}")
	w.RunFor(10 * time.Minute)
	w.do("set_capacity: {stack: web, desired: 5}")
	w.runTo("02:00")
	w.wantPhase("web", blocked, "launches-refused")
	want(w, "amiroll's updates", w.updatesByAmiroll("web"), 0)
}

func TestHostsOnTrialMustJoinTheirCluster(t *testing.T) {
	w := story(t, web("provider"), neverJoins, prod("windows: [], publish_to: /proved/web"))
	w.publish(newImage)
	w.do("update_stack: {name: web, tags: {build: '2'}}")
	w.runTo("01:00")
	w.do("set_capacity: {stack: web, desired: 5}")
	w.runTo("03:00")
	w.wantRolledBack("web", "had not joined")
	w.wantParameter("/proved/web", oldImage)
}

func TestOneGroupsGoodBootDoesNotEndAnothersTrial(t *testing.T) {
	w := story(t, emptyWeb("balanced-and-worker"), neverServes)
	w.publish(newImage)
	w.runTo("04:30")
	w.do("set_capacity: {stack: web, logical_id: Worker, desired: 1}")
	w.runTo("05:00")
	w.do("set_capacity: {stack: web, logical_id: Group, desired: 2}")
	w.runTo("06:00")
	w.wantPhase("web", rolledBack, "barred")
	w.wantOn("web/Group", oldImage)
}

func TestAnImageOnTrialMustStayHealthyForABake(t *testing.T) {
	w := story(t, emptyWeb("balanced-inline"), "images: {ami-new: {serves_for: 8m}}")
	w.publish(newImage)
	w.runTo("04:30")
	w.do("set_capacity: {stack: web, desired: 2}")
	w.runTo("05:45")
	w.wantRolledBack("web", "barred")
}

func TestAGroupThatReadsAnImageThatDoesNotServeNeedsAPersonAndProvesNothing(t *testing.T) {
	w := story(t, "groups: {web: {image: 'resolve:ssm:/golden/web', desired: 0, target_groups: [shop]}}", neverServes, prod("windows: [], publish_to: /proved/web"))
	w.publish(newImage)
	w.RunFor(10 * time.Minute)
	w.do("set_capacity: {group: web, desired: 2}")
	w.runTo("02:00")
	want(w, "action needed", w.wantPhase("web", blocked, "no-healthy-target").ActionNeeded, true)
	w.wantParameter("/proved/web", "")
}

func TestADeployThatBringsAFailedImageBackToAnEmptyGroupIsUndoneAtOnce(t *testing.T) {
	type failure struct {
		text  []string
		image string
	}
	each(t, map[string]failure{
		"it never booted":            {[]string{onAlias}, badImage},
		"it served before it failed": {[]string{web("balanced"), "images: {ami-new: {serves_for: 4m}}"}, newImage},
	}, func(t *testing.T, c failure) {
		w := newWorld(t, c.text...)
		w.publish(c.image)
		w.runTo("04:30")
		w.do("update_stack: {name: web, parameters: {Size: '0'}}")
		w.RunFor(5 * time.Minute)
		w.do("set_capacity: {stack: web, logical_id: Group, desired: 0}")
		w.runTo("05:30")
		want(w, "the launch image", w.group("web").LaunchImages()[0], oldImage)
		want(w, "rollbacks", len(w.told("web", "rolled-back")), 2)
	})
}

func TestUndoingATrialInAnEmptyGroupWaitsForNoFreePlace(t *testing.T) {
	w := story(t, web("stack-refresh"), "stacks: {idle: {template: plain, parameters: {Size: '0'}}}", prod(terminateFirst+", max_parallel: 1"))
	w.publish(newImage)
	w.RunFor(10 * time.Minute)
	w.publish(badImage)
	w.do("update_stack: {name: idle, tags: {build: '1'}}")
	w.runTo("03:00")
	w.wantOn("web", newImage)
	w.wantBetween("the undoing", w.firstTold("idle", "rolled-back"), w.firstTold("web", "rolled-back"), at("01:30"))
}

const editedGroups = "policies: {prod: {alias: /golden/web, edit_launch_templates: true}}"

func TestAnEmptyClusterGoesBackWhenItsFirstHostsDoNotJoin(t *testing.T) {
	w := story(t, "groups: {web: {image: ami-old, desired: 0, max: 9, capacity_provider: {}}}", editedGroups, prod("publish_to: /proved/web"), "images: {ami-new: {joins: false}}")
	w.publish(newImage)
	w.runTo("04:30")
	w.do("set_capacity: {group: web, desired: 3}")
	w.runTo("06:30")
	w.wantRolledBack("web", "barred", "joined")
	if published, _ := w.Parameters.Lookup("/proved/web"); published == newImage {
		t.Error("the image is published as proved")
	}
}

func TestADeployThatHasRolledToAnImageThatDoesNotServeIsTimedFromFirstSight(t *testing.T) {
	w := story(t, ofEight("balanced-rolling"), neverServes)
	w.publish(newImage)
	w.do("update_stack: {name: web, tags: {build: '2'}}")
	w.runUntilServing("web", newImage, 8)
	deployed := w.World.Now()
	w.runTo("00:59")
	w.wantBetween("the undoing", w.firstTold("web", "started"), deployed, deployed.Add(8*time.Minute))
}

func TestAnEmptyGroupThatReadsTheAliasNeedsAPersonOnceItsImageHasFailedElsewhere(t *testing.T) {
	w := story(t, "groups: {web: {image: ami-old, desired: 2}, ci: {image: 'resolve:ssm:/golden/web', desired: 0, max: 9}}", editedGroups)
	w.publish(badImage)
	w.runTo("03:00")
	w.wantPhase("ci", blocked, "failed-elsewhere", badImage)
	w.troubled = true
	w.do("outage: {service: ssm, for: 7m}")
	w.RunFor(20 * time.Minute)
	w.wantEvents("ci", "blocked")
	w.publish(newImage)
	w.runTo("03:40")
	w.wantActionNeeded("ci", false)
}

func TestAWarmedInstanceIsAControlForLaunchesThatDie(t *testing.T) {
	w := story(t, "groups: {web: {image: ami-old, desired: 0, max: 3, warm_pool: {min: 2}}}", editedGroups, "images: {ami-new: {launches: false}}")
	w.publish(newImage)
	w.runTo("01:30")
	w.wantRolledBack("web", "barred")
}

func TestABlipWhenADeploysImageIsFirstSeenUndoesNothing(t *testing.T) {
	w := story(t, ofEight("balanced-rolling"))
	w.publish(newImage)
	w.do("update_stack: {name: web, tags: {build: '2'}}")
	w.runTo("00:23")
	w.do("fail_targets: {for: 3m}")
	w.runTo("00:59")
	w.wantEvents("web", "outside-change")
}

func TestAGroupThatHasRunTheImageIsNotBlockedAtEachScaleIn(t *testing.T) {
	w := story(t, "groups: {web: {image: ami-old, desired: 2, fails_on: [ami-new]}, ci: {image: 'resolve:ssm:/golden/web', desired: 0, max: 9}}", editedGroups, prod("bake: 1d"))
	w.publish(newImage)
	w.runTo("03:00")
	for _, size := range []int{1, 0, 1, 0} {
		w.do("set_capacity: {group: ci, desired: %d}", size)
		w.RunFor(30 * time.Minute)
	}
	w.wantEvents("ci", "blocked")
	w.wantActionNeeded("ci", false)
}

func TestAnImageThatServedInItsBakeIsOnNoTrialThoughTheGroupHasEmptied(t *testing.T) {
	w := story(t, "groups: {web: {image: ami-old, desired: 0, min: 0, max: 9, target_groups: [shop]}}", editedGroups, prod("bake: 4h"))
	w.publish(newImage)
	w.runTo("02:00")
	w.do("set_capacity: {group: web, desired: 2}")
	w.runTo("04:00")
	w.do("set_capacity: {group: web, desired: 0}")
	w.runTo("06:00")
	w.wantNoWarning("on-trial")
}

func TestOneFailedBootDoesNotClearAnImageThatHasFailedElsewhere(t *testing.T) {
	w := story(t, "groups: {web: {image: ami-old, desired: 2}, ci: {image: 'resolve:ssm:/golden/web', desired: 0, max: 9}}", editedGroups)
	w.publish(badImage)
	w.runTo("03:00")
	w.do("set_capacity: {group: ci, desired: 1}")
	w.RunFor(12 * time.Minute)
	w.do("set_capacity: {group: ci, desired: 0}")
	w.runTo("06:00")
	w.wantActionNeeded("ci", true)
}

func TestABadDeployEarlyInABakeGoesBackPastTheImageThatWasBaking(t *testing.T) {
	w := story(t, ofEight("balanced-rolling"), prod("bake: 2d"), "images: {ami-newer: {serves: false}}")
	w.publish(newImage)
	w.runUntilPhase("web", baking)
	w.publish(newerImage)
	w.do("update_stack: {name: web, tags: {build: '2'}}")
	w.runUntil("the undoing", func() bool { return len(w.told("web", "rolled-back")) > 0 })
	w.wantOn("web", oldImage)
}

func TestAGroupThatEmptiesBeforeItsImageHasServedKeepsItOnTrial(t *testing.T) {
	w := story(t, "groups: {web: {image: ami-old, desired: 2, min: 0, max: 9, target_groups: [shop]}}", editedGroups, neverServes)
	w.publish(newImage)
	w.runUntilServing("web", newImage, 1)
	w.do("set_capacity: {group: web, desired: 0}")
	w.runTo("04:30")
	w.do("set_capacity: {group: web, desired: 3}")
	w.runTo("06:00")
	w.wantRolledBack("web", "barred")
}

func TestABadDeployInABakeGoesBackToTheImageThatWasBaking(t *testing.T) {
	w := story(t, ofEight("balanced-rolling"), prod("bake: 2d"), "images: {ami-newer: {serves: false}}")
	w.publish(newImage)
	w.runTo("04:10")
	w.publish(newerImage)
	w.do("update_stack: {name: web, tags: {build: '2'}}")
	w.runTo("06:30")
	w.wantOn("web", newImage)
}
