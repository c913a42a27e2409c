package scenarios

import (
	"strings"
	"testing"
	"time"
)

func TestADeployThatPutsAnOldImageBackKeepsTheDeadlineRunning(t *testing.T) {
	w := story(t, onID, prod("deadline: 3h, bake: 0s, windows: [{cron: '0 1 * * ? *', duration: 1h}]"))
	w.build(0)
	w.runTo("02:30")
	w.do("update_stack: {name: web, parameters: {Image: ami-old}}")
	w.runTo("05:00")
	w.build(1)
	w.runTo("06:00")
	want(w, "overdue", w.status("web").Overdue, true)
	w.wantBetween("the time that it fell behind", *w.status("web").BehindSince, at("02:30"), at("02:40"))
}

func init() {
	twin := strings.NewReplacer("  Group:", "  Twin:", "!Ref Size", "0").Replace(plain[strings.Index(plain, "  Group:"):])
	variants["id-and-empty-twin"] = variants["id"] + twin
}

func TestAnEmptyGroupIsAsFarBehindAsItsLaunchTemplate(t *testing.T) {
	w := story(t, onID, web("id-and-empty-twin"), prod("deadline: 3h, bake: 0s, windows: [{cron: '0 1 * * ? *', duration: 1h}]"))
	w.runTo("00:10")
	w.build(0)
	w.runTo("04:00")
	want(w, "overdue while current", w.status("web").Overdue, false)
	w.do("update_stack: {name: web, parameters: {Image: ami-old}}")
	w.runTo("04:15")
	want(w, "overdue", w.status("web").Overdue, true)
}

func TestTheDeadlineRunsWhileARollbackHasFailedAndTheAliasNamesNothing(t *testing.T) {
	w := story(t, onAlias, prod("deadline: 3h, bake: 2h"))
	w.publish(newImage)
	w.runUntilPhase("web", baking)
	for _, image := range []string{oldImage, newImage} {
		w.do("set_image: {id: %s, state: deregistered}", image)
	}
	w.runUntilPhase("web", failed)
	w.do("delete_parameter: {name: %s}", alias)
	w.RunFor(4 * time.Hour)
	want(w, "overdue", w.status("web").Overdue, true)
}
