package scenarios

import (
	"testing"
	"time"
)

func TestAStackThatIsMadeAgainMayTryAnImageThatFailedInItsNamesake(t *testing.T) {
	w := story(t, onID)
	w.publish(badImage)
	w.runTo("04:30")
	w.do("delete_stack: {name: web}")
	w.runTo("06:01")
	w.do("create_stack: {name: web, template: id}")
	w.RunFor(time.Minute)
	want(w, "violations before the next survey", len(w.Report().Violations), 0)
	w.runTo("09:00")
	want(w, "rollbacks", len(w.told("web", "rolled-back")), 2)
}

func TestAGroupThatIsDeletedHasStillWaivedLaunchingFirst(t *testing.T) {
	w := story(t, web("keeps-half"))
	w.publish(newImage)
	w.runTo("03:00")
	w.wantOn("web", newImage)
	want(w, "the fewest in service", w.tally("web").MinInService < 3, true)
	w.do("delete_stack: {name: web}")
	w.runTo("04:00")
}

func TestAStackThatIsMadeAgainIsSelectedByItsOwnTags(t *testing.T) {
	w := story(t, onAlias, "stacks: {web: {tags: {wave: misspelt}}}", prod("select: {tags: {wave: web}}"))
	w.do("delete_stack: {name: web}")
	want(w, "violations", len(w.Report().Violations), 0)
	w.runTo("00:40")
	w.do("create_stack: {name: web, template: plain, tags: {wave: web}}")
	w.publish(newImage)
	w.runTo("02:00")
	w.wantCurrent("web", newImage)
}
