package scenarios

import (
	"flag"
	"fmt"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/api"
)

var emergency = flag.Int("emergency", 100, "how many workloads the throttled emergency has")

func TestSurveysFinishAndStatusStaysTrueInAThrottledEmergency(t *testing.T) {
	names, tags := make([]string, *emergency), "stacks:\n"
	for i := range names {
		names[i] = fmt.Sprintf("s%04d", i)
		tags += "  " + names[i] + ": {tags: {roll: all}}\n"
	}
	w := story(t, several(names...), prod("select: {tags: {roll: all}}, max_parallel: 50, windows: []"), tags)
	w.troubled = true
	w.runUntil("all to be enrolled", func() bool {
		w.RunFor(5 * time.Minute)
		return w.calls("autoscaling:PutLifecycleHook") >= len(names)
	})
	w.do("set_faults: {throttle: 0.3}")
	w.publish(newImage)
	w.order("action: refresh, all: true")
	began, oldest := w.World.Now(), time.Duration(0)
	for left := len(names); left > 0 && w.World.Now().Sub(began) < time.Duration(min(len(names)/2, 120))*time.Minute; {
		w.RunFor(4 * time.Minute)
		// The test's own questions would be throttled too.
		w.do("set_faults: {throttle: 0}")
		status := w.wholeStatus()
		w.do("set_faults: {throttle: 0.3}")
		oldest, left = max(oldest, w.World.Now().Sub(*status.Surveyed)), 0
		for _, workload := range status.Workloads {
			if workload.Runs[0].ID == oldImage {
				left++
				want(w, workload.Name+" is current on the old image", workload.Phase == current, false)
			}
		}
		t.Logf("after %s: %d on the old image, %d unserved, surveyed %s ago", w.World.Now().Sub(began), left, status.Unserved, w.World.Now().Sub(*status.Surveyed))
	}
	want(w, "the last survey was always recent (at worst "+oldest.String()+")", oldest <= 15*time.Minute, true)
}

// wholeStatus follows the pages.
func (w *world) wholeStatus() api.Status {
	status := ask[api.Status](w, "{action: status}")
	for next := status.Next; next != ""; {
		page := ask[api.Status](w, "{action: status, page: '"+next+"'}")
		status.Workloads, next = append(status.Workloads, page.Workloads...), page.Next
	}
	return status
}
