package scenarios

import (
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/api"
	"github.com/amiroll/amiroll/internal/rollout"
)

func TestAWorkloadThatDropsOutOfItsPolicyIsToldOfOnce(t *testing.T) {
	w := story(t, small("web", "api", "other"), "stacks: {web: {tags: {patch: weekly}}, api: {tags: {patch: weekly}}, other: {tags: {patch: weekly}}}",
		prod("select: {tags: {patch: weekly}}"))
	w.do("update_stack: {name: web, tags: {patch: Weekly}}")
	w.do("delete_stack: {name: api}")
	w.runTo("00:55")
	w.wantEvents("web", "left")
	w.wantEvents("api")
}

func TestAStackMadeAgainInheritsNoImageAndNoBar(t *testing.T) {
	each(t, map[string]string{"after it was missed": "03:00", "between two surveys": "02:02"}, func(t *testing.T, again string) {
		w := newWorld(t, small("web", "api"), prod("select: {stacks: [web, api]}, bake: 0s"))
		w.publish(newImage)
		w.runTo("01:20")
		w.publish(newerImage)
		w.runTo("01:40")
		w.order("action: rollback, stacks: [web]")
		w.runTo("02:00")
		w.wantPhase("web", rolledBack)
		w.do("delete_stack: {name: web}")
		w.runTo(again)
		w.do("create_stack: {name: web, template: plain}")
		w.runTo("03:30")
		w.wantPhase("web", current)
		want(w, "the image before", w.status("web").Images[0].Previous, "")
		id := w.order("action: rollback, stacks: [web, api]")
		w.runTo("04:00")
		for _, outcome := range ask[api.Status](w, "{action: status, id: '"+id+"'}").Request.Outcomes {
			want(w, "the rollback of "+outcome.Workload+" is refused", outcome.State == rollout.Refused, outcome.Workload == "web")
		}
		want(w, "web's image", w.status("web").Runs[0].ID, newerImage)
	})
}

func TestAGroupThatDropsOutWhileItsStackStaysIsToldOfOnce(t *testing.T) {
	w := story(t, web("two-groups.yaml"), prod("select: {groups: [front, api]}"))
	w.do("set_policy: {name: prod, policy: {select: {groups: [front]}}}")
	w.runTo("00:55")
	w.wantEvents("web", "left")
	w.wantPhase("web", current)
}

func TestTheHookOfABusyGroupThatHasLeftAbandonsNothing(t *testing.T) {
	w := story(t, balancedGroup("max: 40"), "images: {ami-old: {boot_time: 8m}}")
	w.runTo("00:30")
	w.do("set_capacity: {group: web, desired: 4}")
	w.runTo("01:30")
	for n := range 10 {
		w.do("set_capacity: {group: web, desired: %d}", 5+n)
		if w.RunFor(time.Minute); n == 0 {
			w.do("remove_policy: {name: prod}")
		}
		w.RunFor(5 * time.Minute)
	}
	w.runTo("03:30")
	want(w, "abandoned", w.tally("web").Abandoned, 0)
}
