package scenarios

import (
	"strings"
	"testing"
	"time"
)

const followsOnly = "policies: {prod: {alias: /golden/web, deadline: 2h}}"

func TestWhatCannotBeMovedIsStillJudged(t *testing.T) {
	each(t, map[string][]string{
		"a plain group":            {plainGroup("1", "")},
		"a stack's literal":        {"stacks: {api: {template: fixed}}"},
		"a template that is EKS's": {edits, plainGroup("1", `template_tags: {"eks:nodegroup-name": nodes}`)},
	}, func(t *testing.T, text []string) {
		w := newWorld(t, append(text, followsOnly)...)
		w.runTo("03:00")
		status := w.wantPhase("api", current)
		want(w, "behind, overdue or in need of a person", status.BehindSince != nil || status.Overdue || status.ActionNeeded, false)
		w.wantWarning("api", "would block a rollout")
		w.wantEvents("api")

		w.publish(newImage)
		w.runTo("05:30")
		status = w.wantPhase("api", blocked)
		w.wantBetween("behind_since", *status.BehindSince, at("03:00"), at("03:06"))
		w.wantEvents("api", "blocked", "overdue")
		w.wantUntouched("api")
	})
}

func TestAPlainGroupsRemedySpeaksTerraformAndEndsWithItsOwnersRollout(t *testing.T) {
	w := story(t, followsOnly, plainGroup("$Latest", ""))
	w.publish(newImage)
	w.runTo("00:30")
	status := w.wantPhase("api", blocked, "edit_launch_templates", "image_id", "pin")
	want(w, "a stack is mentioned", strings.Contains(strings.ToLower(status.Reason+status.Remedy), "stack"), false)

	w.do("update_group: {group: api, image: ami-new}")
	w.runTo("01:30")
	w.wantPhase("api", blocked)
	w.wantLaunched("api", 0)
	w.do("start_refresh: {group: api}")
	w.runTo("02:00")
	want(w, "behind", w.wantPhase("api", current).BehindSince != nil, false)
	w.wantEvents("api", "blocked")
}

func TestAGroupThatCannotBeMovedHoldsUpNoWave(t *testing.T) {
	w := story(t, plainGroup("1", ""), `stacks: {web: {template: plain}}
policies: {staging: {select: {groups: [api]}, alias: /golden/web}, prod: {select: {stacks: [web]}, after: [staging]}}`)
	w.publish(newImage)
	w.runTo("02:00")
	w.wantCurrent("web", newImage)
}

func TestTheSettingIsTurnedOnAndThenOffInMidRollout(t *testing.T) {
	w := story(t, followsOnly, plainGroup("1", "}, worker: {launch_template: api, version: $Latest"))
	w.publish(newImage)
	w.runTo("00:20")
	w.do("set_policy: {name: prod, policy: {alias: /golden/web, edit_launch_templates: true}}")
	w.runTo("02:00")
	w.wantCurrent("api", newImage)
	w.wantOn("worker", newImage)
	want(w, "worker has the gate's hook", w.group("worker").Hook("amiroll-gate") != nil, true)

	w.publish(badImage)
	w.runUntil("the bad image", func() bool { return w.group("api").LaunchImage() == badImage })
	w.do("set_policy: {name: prod, policy: {alias: /golden/web}}")
	w.RunFor(time.Hour)
	w.wantPhase("api", failed, "edit_launch_templates", badImage)
	w.wantVersions("api", oldImage, newImage, badImage)
}
