package scenarios

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

const publishing = "{policies: {prod: {publish_to: /proved/web, bake: 2d, windows: [{cron: '0 1 * * ? *', duration: 1h}]}}, parameters: {/proved/web: ami-old}, latencies: {idle-tick: 1h}}"

func (w *world) wantPublicationStalled(stalled bool, phrases ...string) {
	w.t.Helper()
	text := problemsText(w.fleetStatus().Problems)
	want(w, "a stalled publication in "+text, strings.Contains(text, "publication-stalled"), stalled)
	w.wantMentions("the problems", text, phrases...)
}

func TestDeploysThatEndEveryBakeStallThePublication(t *testing.T) {
	w := story(t, web("rolling"), publishing, "images: {ami-bad: {boot: ok}, ami-worse: {boot: ok}}")
	w.runTo("50:00")
	for day, image := range []string{newImage, badImage, worseImage, newerImage} {
		w.runTo(fmt.Sprintf("%d:00", 24*day+60))
		w.wantPublicationStalled(day == 3)
		w.publish(image)
		w.do("update_stack: {name: web, tags: {build: '%d'}}", day)
	}
	w.RunFor(2 * time.Hour)
	w.wantPublicationStalled(true, "/proved/web", "pin")
	w.RunFor(50 * time.Hour)
	w.wantParameter("/proved/web", newerImage)
	w.wantPublicationStalled(false)
}

func TestAPolicyWithNoInstanceStallsThePublication(t *testing.T) {
	w := story(t, emptyWeb("plain"), publishing)
	w.publish(newImage)
	w.runTo("40:00")
	w.wantPublicationStalled(false)
	w.runTo("84:00")
	w.wantPublicationStalled(true, "no instance")
}

func TestAPublicationThatIsOnItsWayIsNoProblem(t *testing.T) {
	w := story(t, onAlias, publishing)
	for _, image := range []string{newImage, newerImage} {
		w.publish(image)
		for range 12 {
			w.RunFor(6 * time.Hour)
			w.wantPublicationStalled(false)
		}
		w.wantParameter("/proved/web", image)
	}
}

func TestARolloutThatBeginsBeforeTheFirstProofIsOnItsWay(t *testing.T) {
	w := story(t, onAlias, prod("publish_to: /proved/web, bake: 3d, windows: [{cron: '0 1 * * ? *', duration: 1h}]"), "latencies: {idle-tick: 1h}")
	w.runTo("40:00")
	w.publish(newImage)
	for range 15 {
		w.RunFor(6 * time.Hour)
		w.wantPublicationStalled(false)
	}
	w.wantParameter("/proved/web", newImage)
}

func TestNoProofIsLateBeforeOneIsOwed(t *testing.T) {
	w := story(t, "groups: {web: {image: 'resolve:ssm:/golden/web', desired: 0, max: 9}}", publishing, prod("bake: 1h"))
	w.runTo("58:00")
	w.publish(newImage)
	w.do("set_capacity: {group: web, desired: 2}")
	w.runTo("58:20")
	w.wantPublicationStalled(false)
}

func TestAnImageThatHadSlippedIsUnpublishedOnceTheAliasStaysBehindIt(t *testing.T) {
	w := story(t, onPin, dailyWindow, prod("publish_to: /proved/web"))
	w.runTo("00:40")
	w.publish(newImage)
	w.runTo("04:30")
	for _, image := range []string{oldImage, newerImage, oldImage} {
		w.publish(image)
		w.RunFor(12 * time.Minute)
	}
	w.runTo("30:00")
	w.wantCurrent("web", oldImage)
	w.wantParameter("/proved/web", oldImage)
}
