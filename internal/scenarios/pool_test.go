package scenarios

import (
	"slices"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/sandbox/compute"
)

func init() {
	variants["checked-with-pool"] = plain + targetGroup + "      HealthCheckType: ELB\n      HealthCheckGracePeriod: 60\n" + runningPool
}

func TestAnOldInstanceFromAWarmPoolThatIsReplacedAsUnhealthyIsNotHeldAgainstTheImage(t *testing.T) {
	// With the gate off there is no verdict to name the instance's image, so only the group's history dates it.
	w := story(t, web("checked-with-pool"), prod("gate: {mode: 'off'}"))
	w.publish(newImage)

	w.runUntil("the rollout", func() bool { return len(w.told("web", "started")) > 0 })
	group := w.group("web")
	sick := group.Instances[slices.IndexFunc(group.Instances, func(i *compute.Instance) bool { return i.Warm() && !i.Leaving() })]
	image := *sick.Image
	image.NeverServes, sick.Image = true, &image
	w.do("set_capacity: {stack: web, desired: 4}")

	w.runUntil("its replacement", sick.Leaving)
	want(w, "its image", sick.Image.ID, oldImage)
	w.wantBetween("its leaving the pool", sick.Entered, w.firstTold("web", "started").Add(time.Second), w.World.Now())
	want(w, "its terminations as unhealthy", len(times(w, func(ended compute.InstanceTerminated) bool {
		return ended.Instance == sick.ID && ended.Why == compute.FailedChecks
	})), 1)
	w.runTo("03:00")
	w.wantCurrent("web", newImage)
	w.wantEvents("web", "started", "finished")
}
